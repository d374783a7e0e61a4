/* Sievelet for C++11: "have I seen this packet before?" in a fixed number of bytes, with no heap.
 *
 * Copy this file and sievelet.h. They need no standard library and no exceptions.
 *
 *     sievelet::TimedDedup<1000, 100000, 600000> heard;    // last, one in, within
 *
 *     heard.reset(seed);
 *     if (heard.is_new(packet_id, now)) forward(packet);
 *
 * Each method passes its call on to sievelet.h, whose top gives the contracts. An object starts empty,
 * with seed 0, and a global one lies in .bss. The code for one type is linked once for all files.
 *
 * The types come last. The namespace `detail` has their methods, and its names are not for you to use.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */

#ifndef SIEVELET_HPP
#define SIEVELET_HPP

#include "sievelet.h"

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

namespace sievelet {

/* A value that takes no bytes in a record. */
typedef sievelet_nothing Nothing;

/* These do not convert to bool, so that no test can be written the wrong way round. */
enum class Verdict { Duplicate = SIEVELET_DUPLICATE, New = SIEVELET_NEW };
enum class Refusal {
    Accepted = SIEVELET_ACCEPTED,
    Seen = SIEVELET_SEEN,
    TooOld = SIEVELET_TOO_OLD,
    Full = SIEVELET_FULL
};

namespace detail {

/* Wide enough that a number out of range meets its own message. */
typedef long long Number;
constexpr Number no_clock = -0x7FFFFFFFFFFFFFFF;

template <class Value> struct Stored { enum { bytes = sizeof(Value) }; };
template <> struct Stored<Nothing> { enum { bytes = 0 }; };

/* ---- The C macros, as members of structs. ---- */

#define SIEVELET_MEMBER_(signature, ...) static SIEVELET_NEVER_ signature { __VA_ARGS__ }

#define SIEVELET_WINDOW_STRUCT_(Name, KIND, ...)                                                   \
    template <Number Last, Number OneIn, Number Within, Number BucketSize = 4> struct Name {       \
        SIEVELET_##KIND##_TYPE_(static constexpr, sieve, __VA_ARGS__)                              \
        SIEVELET_##KIND##_CALLS_(SIEVELET_MEMBER_, sieve)                                          \
    };                                                                                             \
    template <Number Last, Number OneIn, Number Within, Number BucketSize>                         \
    constexpr sievelet_shape_ Name<Last, OneIn, Within, BucketSize>::sieve_shape_;                 \
    template <Number Last, Number OneIn, Number Within, Number BucketSize>                         \
    constexpr sievelet_layout_ Name<Last, OneIn, Within, BucketSize>::sieve_layout_

SIEVELET_WINDOW_STRUCT_(Dedup, DEDUP, Last, OneIn, BucketSize);
SIEVELET_WINDOW_STRUCT_(DedupU32, DEDUP_EXACT_U32, Last);
SIEVELET_WINDOW_STRUCT_(DedupU64, DEDUP_EXACT_U64, Last);
SIEVELET_WINDOW_STRUCT_(TimedDedup, TIMED_DEDUP, Last, OneIn, Within, BucketSize);
SIEVELET_WINDOW_STRUCT_(TimedDedupU32, TIMED_DEDUP_EXACT_U32, Last, Within);
SIEVELET_WINDOW_STRUCT_(TimedDedupU64, TIMED_DEDUP_EXACT_U64, Last, Within);

template <class Key, class Value, Number Last> struct History {
    SIEVELET_ANY_HISTORY_(SIEVELET_FIXED_, sieve, Key, Value, Stored<Value>::bytes, Last, 0)
    SIEVELET_HISTORY_CALLS_(SIEVELET_MEMBER_, sieve)
};

template <class Key, class Value, Number Last, Number Within> struct TimedHistory {
    SIEVELET_ANY_HISTORY_(SIEVELET_FIXED_, sieve, Key, Value, Stored<Value>::bytes, Last, Within)
    SIEVELET_CLOCK_STEPS_(sieve, Within)
    SIEVELET_TIMED_HISTORY_CALLS_(SIEVELET_MEMBER_, sieve)
};

template <class Key, class Value, Number Most> struct HistoryInBuffer {
    SIEVELET_ANY_HISTORY_(SIEVELET_IN_BUFFER_, sieve, Key, Value, Stored<Value>::bytes, Most, 0)
    SIEVELET_HISTORY_IN_BUFFER_CALLS_(SIEVELET_MEMBER_, sieve)
};

template <class Key, class Value, Number Most, Number Within> struct TimedHistoryInBuffer {
    SIEVELET_ANY_HISTORY_(SIEVELET_IN_BUFFER_, sieve, Key, Value, Stored<Value>::bytes, Most, Within)
    SIEVELET_CLOCK_STEPS_(sieve, Within)
    SIEVELET_TIMED_HISTORY_IN_BUFFER_CALLS_(SIEVELET_MEMBER_, sieve)
};

template <class Key, class Value, Number Senders, Number Within> struct Changes {
    SIEVELET_ANY_CHANGES_(sieve, Key, Value, Stored<Value>::bytes, Senders, Within)
    SIEVELET_CHANGES_CALLS_(SIEVELET_MEMBER_, sieve)
};

template <class Key, class Counter, Number Bits, Number Senders, Number Within> struct Sequences {
    SIEVELET_SEQUENCES_TYPE_(static constexpr, sieve, Key, Counter, Bits, Senders, Within)
    SIEVELET_SEQUENCES_CALLS_(SIEVELET_MEMBER_, sieve)
};

template <class Key, class Counter, Number Senders> struct ReplayGuard {
    SIEVELET_REPLAY_GUARD_TYPE_(static constexpr, sieve, Key, Counter, Senders)
    SIEVELET_REPLAY_GUARD_CALLS_(SIEVELET_MEMBER_, sieve)
};

/* ---- The methods. `C` is one of those structs. `Now` is uint32_t with a clock, and else nothing. ---- */

template <class C> class Filter {
  public:
    void reset(uint32_t seed) { C::sieve_reset(&f_, seed); }
    void clear() { C::sieve_clear(&f_); }
    uint32_t len() const { return C::sieve_len(&f_); }
    uint32_t pushed_out() const { return C::sieve_pushed_out(&f_); }

    /* Only with a clock. */
    void advance(uint32_t now) { C::sieve_advance(&f_, now); }
    void resume(uint32_t ticks_off) { C::sieve_resume(&f_, ticks_off); }

    static constexpr size_t snapshot_bytes() { return C::sieve_snapshot_bytes; }
    sievelet_status save(void *buffer, size_t size) const { return C::sieve_save(&f_, buffer, size); }
    sievelet_status restore(const void *snapshot, size_t size) { return C::sieve_restore(&f_, snapshot, size); }

    /* `write` is a function or a lambda: bool (uint32_t offset, const void *bytes, size_t length). */
    template <class Write> sievelet_status save_to(Write write) const
    {
        return C::sieve_save_to(&f_, call<Write, const void *>, &write);
    }

    /* `read` is a function or a lambda: bool (uint32_t offset, void *bytes, size_t length). It must seek. */
    template <class Read> sievelet_status restore_from(Read read)
    {
        return C::sieve_restore_from(&f_, call<Read, void *>, &read);
    }

  protected:
    typename C::sieve_t f_ = {};

  private:
    template <class Callback, class Bytes> static bool call(void *callback, uint32_t offset, Bytes bytes, size_t length)
    {
        return (*static_cast<Callback *>(callback))(offset, bytes, length);
    }
};

/* An integer of up to four bytes is the key of a `_u32` call, and one of eight that of a `_u64` call. */
template <size_t Bytes> struct Integer { typedef uint32_t Type; };
template <> struct Integer<8> { typedef uint64_t Type; };

template <class Key> struct IsInteger {
    template <class K> static char test(decltype(K() | 0) *);
    template <class K> static long test(...);
    static constexpr bool answer = sizeof(test<Key>(nullptr)) == 1;
};

template <class Key> typename Integer<sizeof(Key)>::Type integer(Key key)
{
    static_assert(IsInteger<Key>::answer && sizeof(Key) <= 8, "a key is an integer, or bytes followed by their length");
    return static_cast<typename Integer<sizeof(Key)>::Type>(key);
}

/* A method for integers and one for bytes. `call` is the name in C. */
#define SIEVELET_KEY_METHODS_(method, call, CONST)                                                 \
  private:                                                                                         \
    bool method##_(uint32_t key, Now... now) CONST { return C::sieve_##call##_u32(&this->f_, key, now...); } \
    bool method##_(uint64_t key, Now... now) CONST                                                 \
    {                                                                                              \
        static_assert(C::sieve_exact_width_ != 4, "this exact window takes only 32 bits");         \
        return C::sieve_##call##_u64(&this->f_, key, now...);                                      \
    }                                                                                              \
                                                                                                   \
  public:                                                                                          \
    template <class Key> bool method(Key key, Now... now) CONST { return method##_(integer(key), now...); } \
    bool method(const void *key, size_t length, Now... now) CONST                                  \
    {                                                                                              \
        static_assert(C::sieve_exact_width_ == 0, "an exact window takes only integers");          \
        return C::sieve_##call(&this->f_, key, length, now...);                                    \
    }

template <class C, class... Now> class Window : public Filter<C> {
    SIEVELET_KEY_METHODS_(is_new, is_new, )
    SIEVELET_KEY_METHODS_(forget, forget, )
    uint32_t refused() const { return C::sieve_refused(&this->f_); }
};

template <class C, class... Now> class UntimedWindow : public Window<C> {
    SIEVELET_KEY_METHODS_(contains, contains, const)
};

/* Asked through a `const` reference, it gives the same answer and does not move its clock. */
template <class C, class... Now> class TimedWindow : public Window<C, Now...> {
    SIEVELET_KEY_METHODS_(contains, contains, )
    SIEVELET_KEY_METHODS_(contains, peek, const)
};

/* A record. `T` is the C type, and is `const` for a record that can only be read. */
template <class C, class T> class Entry {
  public:
    Entry(T *history, sievelet_entry entry) : f_(history), entry_(entry) {}

    /* False if there is no such record. Its methods then change nothing, and give zeros. */
    explicit operator bool() const { return entry_.exists; }
    bool is_new() const { return entry_.is_new; }
    typename C::sieve_key_ key() const { return C::sieve_entry_key(f_, entry_); }
    uint32_t age() const { return C::sieve_entry_age(f_, entry_); }
    Entry older() const { return Entry(f_, C::sieve_older(f_, entry_)); }
    Entry newer() const { return Entry(f_, C::sieve_newer(f_, entry_)); }

    /* It gives a copy. To change the value, use `set` or `update`. */
    template <class D = C> typename D::sieve_value_ get() const { return C::sieve_entry_get(f_, entry_); }
    template <class D = C> void set(const typename D::sieve_value_ &value) { C::sieve_entry_set(f_, entry_, value); }
    void renew() { C::sieve_entry_renew(f_, entry_); }
    void remove() { C::sieve_entry_remove(f_, entry_); }

    /* `change` is a function or a lambda: void (Value &). */
    template <class Change> void update(Change change)
    {
        typename C::sieve_value_ value = get();
        change(value);
        set(value);
    }

  private:
    T *f_;
    sievelet_entry entry_;
};

template <class C, class... Now> class Records : public Filter<C> {
  public:
    typedef detail::Entry<C, typename C::sieve_t> Entry;
    typedef detail::Entry<C, const typename C::sieve_t> ConstEntry;

    uint32_t capacity() const { return C::sieve_capacity(&this->f_); }
    Entry newest(Now... now) { return Entry(&this->f_, C::sieve_newest(&this->f_, now...)); }
    Entry oldest(Now... now) { return Entry(&this->f_, C::sieve_oldest(&this->f_, now...)); }

    /* Only with no clock. */
    ConstEntry newest(Now... now) const { return ConstEntry(&this->f_, C::sieve_newest(&this->f_, now...)); }
    ConstEntry oldest(Now... now) const { return ConstEntry(&this->f_, C::sieve_oldest(&this->f_, now...)); }
};

/* A `Value *` may be null. The `const` methods do not move the clock. */
template <class C, class... Now> class Values : public Records<C, Now...> {
  public:
    typedef typename C::sieve_key_ Key;
    typedef typename C::sieve_value_ Value;

    bool get(const Key &key, Value *value, Now... now) { return C::sieve_get(&this->f_, key, value, now...); }
    bool get(const Key &key, Value *value, Now... now) const { return peek(key, value, now...); }
    bool peek(const Key &key, Value *value, Now... now) const { return C::sieve_peek(&this->f_, key, value, now...); }
    bool contains(const Key &key, Now... now) { return get(key, nullptr, now...); }
    bool contains(const Key &key, Now... now) const { return peek(key, nullptr, now...); }
};

template <class C, class... Now> class AnyHistory : public Values<C, Now...> {
  public:
    typedef typename C::sieve_key_ Key;
    typedef typename C::sieve_value_ Value;
    typedef typename Records<C, Now...>::Entry Entry;
    typedef typename Records<C, Now...>::ConstEntry ConstEntry;

    Entry entry(const Key &key, Now... now) { return Entry(&this->f_, C::sieve_entry(&this->f_, key, now...)); }
    Entry try_entry(const Key &key, Now... now) { return Entry(&this->f_, C::sieve_try_entry(&this->f_, key, now...)); }
    Entry find(const Key &key, Now... now) { return Entry(&this->f_, C::sieve_find(&this->f_, key, now...)); }
    bool remove(const Key &key, Now... now) { return remove(key, nullptr, now...); }
    bool remove(const Key &key, Value *value, Now... now) { return C::sieve_remove(&this->f_, key, value, now...); }

    /* Only with no clock. */
    ConstEntry find(const Key &key, Now... now) const
    {
        return ConstEntry(&this->f_, C::sieve_find(&this->f_, key, now...));
    }
};

template <class C, class... Now> class AnyHistoryInBuffer : public AnyHistory<C, Now...> {
  public:
    /* A copy would share the buffer. */
    AnyHistoryInBuffer() = default;
    AnyHistoryInBuffer(const AnyHistoryInBuffer &) = delete;
    AnyHistoryInBuffer &operator=(const AnyHistoryInBuffer &) = delete;

    /* What `init` needs, if the buffer's address is a multiple of 4. */
    static constexpr uint32_t buffer_bytes(uint32_t last) { return SIEVELET_BUFFER_BYTES_(last, C::sieve_record_bytes); }
    sievelet_status init(void *buffer, size_t size, uint32_t last)
    {
        return C::sieve_init(&this->f_, buffer, size, last);
    }
    uint32_t snapshot_size() const { return C::sieve_snapshot_size(&this->f_); }
};

} // namespace detail

/* ==== Windows: reset, clear, is_new, contains, forget, len and refused, and the calls for snapshots.
 * With a clock, also advance, resume and pushed_out. A key is an integer, or bytes and their length.
 * A BucketSize of 2 or 1 makes calls quicker, and the window larger. */

template <detail::Number Last, detail::Number OneIn, detail::Number BucketSize = 4>
class Dedup : public detail::UntimedWindow<detail::Dedup<Last, OneIn, 0, BucketSize>> {};

template <detail::Number Last, detail::Number OneIn, detail::Number Within, detail::Number BucketSize = 4>
class TimedDedup : public detail::TimedWindow<detail::TimedDedup<Last, OneIn, Within, BucketSize>, uint32_t> {};

/* These have no false positives, and take only integers that they can hold whole. */
template <detail::Number Last> class DedupExactU32 : public detail::UntimedWindow<detail::DedupU32<Last, 0, 0>> {};
template <detail::Number Last> class DedupExactU64 : public detail::UntimedWindow<detail::DedupU64<Last, 0, 0>> {};

template <detail::Number Last, detail::Number Within>
class TimedDedupExactU32 : public detail::TimedWindow<detail::TimedDedupU32<Last, 0, Within>, uint32_t> {};

template <detail::Number Last, detail::Number Within>
class TimedDedupExactU64 : public detail::TimedWindow<detail::TimedDedupU64<Last, 0, Within>, uint32_t> {};

/* ==== History: entry, try_entry, find, oldest and newest give a record. It also has get, peek, contains,
 * remove, len and capacity. A new record's value is all zeros, whatever the type's own defaults are.
 * With a fourth number, the horizon, it has a clock, and its calls take `now`. */

template <class Key, class Value, detail::Number Last, detail::Number Within = detail::no_clock>
class History : public detail::AnyHistory<detail::TimedHistory<Key, Value, Last, Within>, uint32_t> {};

template <class Key, class Value, detail::Number Last>
class History<Key, Value, Last, detail::no_clock> : public detail::AnyHistory<detail::History<Key, Value, Last>> {};

/* Up to `Most` records in your buffer. It holds nothing until `init` succeeds. */
template <class Key, class Value, detail::Number Most, detail::Number Within = detail::no_clock>
class HistoryInBuffer
    : public detail::AnyHistoryInBuffer<detail::TimedHistoryInBuffer<Key, Value, Most, Within>, uint32_t> {};

template <class Key, class Value, detail::Number Most>
class HistoryInBuffer<Key, Value, Most, detail::no_clock>
    : public detail::AnyHistoryInBuffer<detail::HistoryInBuffer<Key, Value, Most>> {};

/* ==== A record for each sender ==== */

template <class Key, class Value, detail::Number Senders, detail::Number Within>
class Changes : public detail::Values<detail::Changes<Key, Value, Senders, Within>, uint32_t> {
    typedef detail::Changes<Key, Value, Senders, Within> C;

  public:
    Verdict observe(const Key &sender, const Value &reading, uint32_t now)
    {
        return static_cast<Verdict>(C::sieve_observe(&this->f_, sender, reading, now));
    }
    bool forget(const Key &sender, uint32_t now) { return C::sieve_forget(&this->f_, sender, now); }
};

template <class Key, class Counter, detail::Number Senders, detail::Number Within, detail::Number Bits = 8 * sizeof(Counter)>
class Sequences : public detail::Records<detail::Sequences<Key, Counter, Bits, Senders, Within>, uint32_t> {
    typedef detail::Sequences<Key, Counter, Bits, Senders, Within> C;

  public:
    Verdict observe(const Key &sender, Counter counter, uint32_t now)
    {
        return static_cast<Verdict>(C::sieve_observe(&this->f_, sender, counter, now));
    }
    bool forget(const Key &sender, uint32_t now) { return C::sieve_forget(&this->f_, sender, now); }
};

template <class Key, class Counter, detail::Number Senders>
class ReplayGuard : public detail::Records<detail::ReplayGuard<Key, Counter, Senders>> {
    typedef detail::ReplayGuard<Key, Counter, Senders> C;

  public:
    Refusal check(const Key &sender, Counter counter) const
    {
        return static_cast<Refusal>(C::sieve_check(&this->f_, sender, counter));
    }
    Refusal accept(const Key &sender, Counter counter)
    {
        return static_cast<Refusal>(C::sieve_accept(&this->f_, sender, counter));
    }
    bool forget(const Key &sender) { return C::sieve_forget(&this->f_, sender); }
    void shut() { C::sieve_shut(&this->f_); }
    bool is_shut() const { return C::sieve_is_shut(&this->f_); }
};

/* ==== A set in flash. It contains nothing until it is opened. ==== */

class Set {
  public:
    sievelet_status open_bloom(const void *snapshot, size_t size, uint8_t key_type)
    {
        return sievelet_open_bloom(&set_, snapshot, size, key_type);
    }
    sievelet_status open_blocked_bloom(const void *snapshot, size_t size, uint8_t key_type)
    {
        return sievelet_open_blocked_bloom(&set_, snapshot, size, key_type);
    }
    sievelet_status open_cuckoo(const void *snapshot, size_t size, uint8_t key_type)
    {
        return sievelet_open_cuckoo(&set_, snapshot, size, key_type);
    }
    sievelet_status open_xor(const void *snapshot, size_t size, uint8_t key_type)
    {
        return sievelet_open_xor(&set_, snapshot, size, key_type);
    }

    template <class Key> bool contains(Key key) const { return contains_(detail::integer(key)); }
    bool contains(const void *key, size_t length) const { return sievelet_contains(&set_, key, length); }

  private:
    bool contains_(uint32_t key) const { return sievelet_contains_u32(&set_, key); }
    bool contains_(uint64_t key) const { return sievelet_contains_u64(&set_, key); }

    sievelet_set set_ = {};
};

} // namespace sievelet

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#endif /* SIEVELET_HPP */
