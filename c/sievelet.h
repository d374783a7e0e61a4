/* Sievelet: "have I seen this packet before?" in a fixed number of bytes, with no heap.
 *
 * This one file is all that you need. It is C99, and also C++11. sievelet.hpp adds templates.
 *
 *     SIEVELET_TIMED_DEDUP(heard, 1000, 100000, 600000);
 *     static heard_t seen;
 *
 *     heard_reset(&seen, seed);
 *     if (heard_is_new(&seen, key, key_length, now)) forward(packet);
 *
 * It gives the verdicts of the Rust crate `sievelet`, and reads and writes the same snapshots. The
 * manual is docs/c.md in Sievelet's repository, and docs/format.md specifies the bytes.
 *
 * The interface comes first. Names that end in an underscore are not part of it.
 *
 * In the repository, edit the files in c/parts, and join them with `cat c/parts/[0-9]* > c/sievelet.h`.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */

#ifndef SIEVELET_H
#define SIEVELET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIEVELET_VERSION_MAJOR 0
#define SIEVELET_VERSION_MINOR 1
#define SIEVELET_VERSION_PATCH 0
/* As one number, for `#if`: 1.2.3 is 10203. */
#define SIEVELET_VERSION (SIEVELET_VERSION_MAJOR * 10000 + SIEVELET_VERSION_MINOR * 100 + SIEVELET_VERSION_PATCH)

/* ==== What differs between compilers. Skip this part. ========================================== */

/* In C++, the linker keeps one copy of an inline function for all files. */
#if defined(__cplusplus)
#define SIEVELET_LINKAGE_ inline
#define SIEVELET_EXTERN_ extern "C"
#define SIEVELET_AS_(Type, x) static_cast<Type>(x)
#define SIEVELET_UNCONST_(Type, pointer) const_cast<Type>(pointer)
#define SIEVELET_NULL_ nullptr
#else
#define SIEVELET_LINKAGE_ static inline
#define SIEVELET_EXTERN_
#define SIEVELET_AS_(Type, x) ((Type)(x))
#define SIEVELET_UNCONST_(Type, pointer) ((Type)(uintptr_t)(pointer))
#define SIEVELET_NULL_ NULL
#endif

#if defined(__GNUC__)
#define SIEVELET_UNUSED_ __attribute__((unused))
/* Lets the compiler join the bytes of a number into one load or store. */
#define SIEVELET_ALIGNED_(bytes, size) __builtin_assume_aligned(bytes, size)
/* These two warnings are about your code. The macros, which expand there, give neither. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#if defined(__cplusplus)
#pragma GCC diagnostic ignored "-Wold-style-cast"
#endif
#if !defined(__clang__)
/* Under its sanitizers, gcc loses track of a key's length, and warns of reads that never happen. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#else
#define SIEVELET_UNUSED_
#define SIEVELET_ALIGNED_(bytes, size) (bytes)
#endif

/* Inlined, the steps of a call fold its constant shape away. Unoptimised, that would only multiply
 * flash and stack, and gcc would keep an unused function that is not inline. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define SIEVELET_ALWAYS_ __attribute__((always_inline))
#if defined(__cplusplus) && !defined(__clang__)
/* A clone would belong to one file. */
#define SIEVELET_NEVER_ __attribute__((noinline, noclone))
#else
#define SIEVELET_NEVER_ __attribute__((noinline))
#endif
#define SIEVELET_LOCAL_OUT_OF_LINE_ static SIEVELET_UNUSED_ SIEVELET_NEVER_
#else
#define SIEVELET_ALWAYS_
#define SIEVELET_NEVER_
#define SIEVELET_LOCAL_OUT_OF_LINE_ SIEVELET_LOCAL_
#endif

#define SIEVELET_FUNCTION_ SIEVELET_LINKAGE_ SIEVELET_UNUSED_
#define SIEVELET_INLINE_ SIEVELET_FUNCTION_ SIEVELET_ALWAYS_
#if defined(__cplusplus)
#define SIEVELET_OUT_OF_LINE_ SIEVELET_FUNCTION_ SIEVELET_NEVER_
#else
#define SIEVELET_OUT_OF_LINE_ SIEVELET_LOCAL_OUT_OF_LINE_
#endif
/* The functions that a macro makes belong to their file, or to their class. */
#define SIEVELET_LOCAL_ static inline SIEVELET_UNUSED_
#define SIEVELET_LOCAL_INLINE_ SIEVELET_LOCAL_ SIEVELET_ALWAYS_
#define SIEVELET_CONSTANT_ static const SIEVELET_UNUSED_

/* For a loop over the words of a key, which gcc would keep at -Os. */
#if defined(__GNUC__) && __GNUC__ >= 8 && defined(__OPTIMIZE__)
#define SIEVELET_UNROLL_ _Pragma("GCC unroll 4")
#else
#define SIEVELET_UNROLL_
#endif

/* ==== Windows ====================================================================================
 *
 * Each macro declares the type `name_t` and its calls. Use it outside any function, with constants.
 *
 *   last    The window: how many of the latest new keys are remembered, from 1 to 2^24.
 *   one_in  A new key is taken for a duplicate at most once in this many, from 2 to 10^9.
 *   within  The horizon in your own ticks, from 1 to 2^30. A key is remembered at least that long,
 *           and less than a quarter longer. `now` may wrap, but only at 2^32.
 *   bucket_size  It may come last in a window with `one_in`. It is 4 if left out. With 2 or 1, calls
 *           are quicker and the window is larger.
 *
 * A `name_t` that is all zeros is empty, and has seed 0. `now` is only for a timed window.
 *
 *   void name_reset(name_t *, uint32_t seed)      Forgets every key, and takes a new seed.
 *   void name_clear(name_t *)                     Forgets every key, and keeps the seed.
 *   bool name_is_new(name_t *, KEY, now)          Whether the key is new. If so, it is remembered.
 *   bool name_contains(name_t *, KEY, now)        Whether the key is there. It remembers nothing.
 *   bool name_forget(name_t *, KEY, now)          Forgets the key. False if it is not there.
 *   uint32_t name_len(const name_t *)             How much of the window is taken.
 *   uint32_t name_refused(const name_t *)         Keys that met a full chain: a sign of an attack.
 *   The calls for snapshots, which are listed further down.
 *
 * A timed window also has these:
 *
 *   bool name_peek(const name_t *, KEY, now)      As `contains`, but it does not move the clock.
 *   void name_advance(name_t *, uint32_t now)     Tells the time, with no key.
 *   void name_resume(name_t *, uint32_t ticks_off)  Carries on after the clock has restarted.
 *   uint32_t name_pushed_out(const name_t *)      Keys that left a full window too early.
 *
 * KEY is `const void *key, size_t length`. With `_u32` or `_u64` after the call's name, it is one
 * integer. An exact window has no false positives, and takes only integers that it can hold whole.
 */

#define SIEVELET_DEDUP(name, last, /* one_in, and any bucket_size */...)                           \
    SIEVELET_WHOLE_(DEDUP_, name, last, __VA_ARGS__)
#define SIEVELET_DEDUP_EXACT_U32(name, last)                                                       \
    SIEVELET_WHOLE_(DEDUP_EXACT_U32_, name, last)
#define SIEVELET_DEDUP_EXACT_U64(name, last)                                                       \
    SIEVELET_WHOLE_(DEDUP_EXACT_U64_, name, last)
#define SIEVELET_TIMED_DEDUP(name, last, one_in, /* within, and any bucket_size */...)             \
    SIEVELET_WHOLE_(TIMED_DEDUP_, name, last, one_in, __VA_ARGS__)
#define SIEVELET_TIMED_DEDUP_EXACT_U32(name, last, within)                                         \
    SIEVELET_WHOLE_(TIMED_DEDUP_EXACT_U32_, name, last, within)
#define SIEVELET_TIMED_DEDUP_EXACT_U64(name, last, within)                                         \
    SIEVELET_WHOLE_(TIMED_DEDUP_EXACT_U64_, name, last, within)

/* ==== Records ====================================================================================
 *
 * These types store whole keys, so they have no false positives.
 *
 *   Key     Your type of key: an integer, or a struct with no padding. Wrap an array in a struct.
 *   Value   Your type of value, or `sievelet_nothing`. A key and a value each have at most 1,024 bytes.
 *   last    The number of records, or of `senders`, from 1 to 65,535.
 *   within  From 1 to 2^30 ticks. A record is there while its age is at most this. The age counts
 *           from when it was made or last renewed. `now` may wrap at 2^32. A step backwards of up
 *           to `within` holds the clock, and a longer one counts as a long step forwards.
 *
 * A `name_t` that is all zeros is empty, and has seed 0. `now` is only for a type with `within`.
 * They all have `reset`, `clear` and the calls for snapshots, and with `within` also `advance` and
 * `resume`. They all have these too:
 *
 *   uint32_t name_len(const name_t *)             The number of records, at the time of the last call.
 *   uint32_t name_capacity(const name_t *)        The most records that it holds.
 *   uint32_t name_pushed_out(const name_t *)      Records that had to make room for a new key.
 *   sievelet_entry name_newest(name_t *, now)     With the next, these list the records.
 *   sievelet_entry name_older(const name_t *, sievelet_entry)
 *   sievelet_entry name_oldest(name_t *, now)     The record that would leave next.
 *   sievelet_entry name_newer(const name_t *, sievelet_entry)
 *   Key name_entry_key(const name_t *, sievelet_entry)
 */

/* Stands for a record, until a call adds a key, removes this record, or moves the clock. After that
 * it may reach another record or disorder the history, but it never writes outside the table. */
typedef struct {
    uint16_t place_;
    /* If this is false, calls with the entry change nothing, and give zeros. */
    bool exists;
    /* Whether `entry` or `try_entry` has just made the record. */
    bool is_new;
} sievelet_entry;

/* A value that takes no bytes in a record. */
typedef struct {
    char unused_;
} sievelet_nothing;

/* A History keeps a value with each key. When it is full, a new key pushes out the oldest record.
 *
 *   sievelet_entry name_entry(name_t *, Key, now)      The key's record. A new one's value is zeros.
 *   sievelet_entry name_try_entry(name_t *, Key, now)  The same, but it pushes nothing out.
 *   sievelet_entry name_find(name_t *, Key, now)       It makes no record.
 *   bool name_contains(name_t *, Key, now)
 *   bool name_get(name_t *, Key, Value *, now)         False if there is no record.
 *   bool name_peek(const name_t *, Key, Value *, now)  The same, but it does not move the clock.
 *   bool name_remove(name_t *, Key, Value *, now)      In these three, `Value *` may be null.
 *
 *   Value name_entry_get(const name_t *, sievelet_entry)
 *   void name_entry_set(name_t *, sievelet_entry, Value)
 *   void name_entry_renew(name_t *, sievelet_entry)    Makes it the newest record, with the age 0.
 *   void name_entry_remove(name_t *, sievelet_entry)
 *   uint32_t name_entry_age(const name_t *, sievelet_entry)   Only with `within`.
 */
#define SIEVELET_HISTORY(name, Key, Value, last)                                                   \
    SIEVELET_WHOLE_(HISTORY_, name, Key, Value, last)
#define SIEVELET_TIMED_HISTORY(name, Key, Value, last, within)                                     \
    SIEVELET_WHOLE_(TIMED_HISTORY_, name, Key, Value, last, within)

/* A History whose number of records, up to `most`, is chosen at run time. It holds nothing until
 * `init` succeeds. If `most` is over 255, each record takes 4 bytes more, however few there are.
 * Do not copy a `name_t`: the copy would share the buffer.
 *
 *   uint32_t name_buffer_bytes(uint32_t last)     What `init` needs, if the buffer's address is a
 *                                                 multiple of 4. Otherwise it needs 3 bytes more.
 *   sievelet_status name_init(name_t *, void *buffer, size_t size, uint32_t last)
 *                                                 Makes it empty, with seed 0. It gives TOO_SHORT, or
 *                                                 OTHER_SHAPE if `last` is not from 1 to `most`.
 *   uint32_t name_snapshot_size(const name_t *)   In place of `name_snapshot_bytes`.
 */
#define SIEVELET_HISTORY_IN_BUFFER(name, Key, Value, most)                                         \
    SIEVELET_WHOLE_(HISTORY_IN_BUFFER_, name, Key, Value, most)
#define SIEVELET_TIMED_HISTORY_IN_BUFFER(name, Key, Value, most, within)                           \
    SIEVELET_WHOLE_(TIMED_HISTORY_IN_BUFFER_, name, Key, Value, most, within)

typedef enum { SIEVELET_DUPLICATE, SIEVELET_NEW } sievelet_verdict;

/* Changes tells whether a reading differs from the sender's last report, or that report has expired.
 * Its values must have no padding either. It has a History's `get`, `peek`, `entry_get` and `entry_age`.
 *
 *   sievelet_verdict name_observe(name_t *, Key, Value, now)
 *   bool name_forget(name_t *, Key, now)
 */
#define SIEVELET_CHANGES(name, Key, Value, senders, within)                                        \
    SIEVELET_WHOLE_(CHANGES_, name, Key, Value, senders, within)

/* Sequences drops copies by each sender's counter. `Counter` is uint8_t, uint16_t or uint32_t. It
 * wraps at `bits`, which is from 7 up to its width.
 *
 *   sievelet_verdict name_observe(name_t *, Key, Counter, now)
 *   bool name_forget(name_t *, Key, now)
 */
#define SIEVELET_SEQUENCES(name, Key, Counter, bits, senders, within)                              \
    SIEVELET_WHOLE_(SEQUENCES_, name, Key, Counter, bits, senders, within)

/* Compare it with SIEVELET_ACCEPTED, which is 0. */
typedef enum {
    SIEVELET_ACCEPTED = 0,
    SIEVELET_SEEN,    /* This counter has been accepted before. */
    SIEVELET_TOO_OLD, /* It is 32 or more behind the sender's highest. */
    SIEVELET_FULL     /* The sender is new and every place is taken, or the guard is shut. */
} sievelet_refusal;

/* A ReplayGuard never accepts a sender's counter twice. `Counter` is uint32_t or uint64_t, never
 * wraps, and must be authenticated. What came since the last save can be replayed after a reboot.
 *
 *   sievelet_refusal name_check(const name_t *, Key, Counter)   Ask this before you authenticate.
 *   sievelet_refusal name_accept(name_t *, Key, Counter)        Checks again, and remembers it.
 *   bool name_forget(name_t *, Key)               Only when the sender's secret has changed.
 *   void name_shut(name_t *)                      Refuses everything until it is reset or restored.
 *   bool name_is_shut(const name_t *)
 */
#define SIEVELET_REPLAY_GUARD(name, Key, Counter, senders)                                         \
    SIEVELET_WHOLE_(REPLAY_GUARD_, name, Key, Counter, senders)

/* ==== One type in several files ==================================================================
 *
 * The macros above make `static` calls, so each file that uses them links its own copy. To link one
 * copy, put the first of these lines in a header of yours, and the second in one file that includes it.
 *
 *     SIEVELET_DECLARE(TIMED_DEDUP, heard, 1000, 100000, 600000);
 *     SIEVELET_DEFINE(TIMED_DEDUP, heard);
 */

#define SIEVELET_DECLARE(KIND, name, ...)                                                          \
    SIEVELET_##KIND##_TYPE_(SIEVELET_CONSTANT_, name, __VA_ARGS__)                                 \
    SIEVELET_##KIND##_CALLS_(SIEVELET_DECLARED_, name) struct name##_end_
#define SIEVELET_DEFINE(KIND, name) SIEVELET_##KIND##_CALLS_(SIEVELET_DEFINED_, name) struct name##_end_

/* ==== Snapshots ==================================================================================
 *
 *   sievelet_status name_save(const name_t *, void *buffer, size_t size)
 *                                                 Writes a snapshot of `name_snapshot_bytes` bytes.
 *   sievelet_status name_restore(name_t *, const void *snapshot, size_t size)
 *                                                 On an error, the filter is untouched.
 *   sievelet_status name_save_to(const name_t *, sievelet_writer *, void *context)
 *   sievelet_status name_restore_from(name_t *, sievelet_reader *, void *context)
 *
 * The last two need no buffer. A restore reads the snapshot twice, first to check it. Only if the
 * second reading fails or differs does an error leave the filter empty, or a guard shut.
 */

/* Writes the next piece, which starts `offset` bytes into the snapshot. Each is a multiple of 4 bytes. */
typedef bool sievelet_writer(void *context, uint32_t offset, const void *bytes, size_t length);
/* Reads exactly `length` bytes, from `offset` bytes into the snapshot. The offsets come in any order,
 * so a file needs a seek. Both callbacks return false if they fail. */
typedef bool sievelet_reader(void *context, uint32_t offset, void *bytes, size_t length);

/* Why a snapshot cannot be written or read. */
typedef enum {
    SIEVELET_OK = 0,
    SIEVELET_TOO_SHORT,      /* The input ends early, the buffer is too small, or a callback failed. */
    SIEVELET_NOT_A_SNAPSHOT, /* The input does not begin as a snapshot does. */
    SIEVELET_NEWER_FORMAT,   /* It has a version or a hash that this file lacks. */
    SIEVELET_BAD_CHECKSUM,   /* It was damaged after it was written. */
    SIEVELET_OTHER_KIND,     /* It holds another kind of filter. */
    SIEVELET_OTHER_SHAPE,    /* It holds the right kind of filter, with other numbers. */
    SIEVELET_OTHER_KEY_TYPE, /* It is tagged with another type of key. */
    SIEVELET_COMPRESSED,     /* A compressed set cannot be queried where it lies. */
    SIEVELET_INCONSISTENT    /* No filter has this shape, length or state. */
} sievelet_status;

/* ==== Sets in flash ==============================================================================
 *
 *     sievelet_set allowed;
 *     if (sievelet_open_xor(&allowed, bytes, sizeof bytes, SIEVELET_KEY_U32) != SIEVELET_OK) fail();
 *     if (sievelet_contains_u32(&allowed, id)) admit(id);
 *
 * Opening checks the whole snapshot, which may lie at any address and must stay there. A set that
 * is all zeros, or that failed to open, contains nothing.
 */

/* The type that you will ask with. A snapshot with no tag suits any. From 128 up, tags are yours. */
enum {
    SIEVELET_KEY_ANY = 0,
    SIEVELET_KEY_STRING = 1,
    SIEVELET_KEY_BYTES = 2,
    SIEVELET_KEY_U32 = 3,
    SIEVELET_KEY_U64 = 4
};

typedef struct sievelet_set_ sievelet_set;

/* Each opens one kind, and links only the code for that. */
SIEVELET_FUNCTION_ sievelet_status sievelet_open_bloom(sievelet_set *set, const void *snapshot,
                                                       size_t size, uint8_t key_type);
SIEVELET_FUNCTION_ sievelet_status sievelet_open_blocked_bloom(sievelet_set *set, const void *snapshot,
                                                               size_t size, uint8_t key_type);
SIEVELET_FUNCTION_ sievelet_status sievelet_open_cuckoo(sievelet_set *set, const void *snapshot,
                                                        size_t size, uint8_t key_type);
SIEVELET_FUNCTION_ sievelet_status sievelet_open_xor(sievelet_set *set, const void *snapshot,
                                                     size_t size, uint8_t key_type);

/* False if the key is certainly absent; true if it is probably present. */
SIEVELET_FUNCTION_ bool sievelet_contains(const sievelet_set *set, const void *key, size_t length);
SIEVELET_FUNCTION_ bool sievelet_contains_u32(const sievelet_set *set, uint32_t key);
SIEVELET_FUNCTION_ bool sievelet_contains_u64(const sievelet_set *set, uint64_t key);

/* ==== The interface ends here. ===================================================================
 *
 * The rest follows the Rust, whose files are named in the headings. An `int` may have 16 bits or
 * 64, so a result that can wrap is stored in a `uint32_t` before it is used.
 */

/* ---- Numbers in bytes: fields.rs ---- */

SIEVELET_INLINE_ uint32_t sievelet_multiply_(uint32_t x, uint32_t y)
{
    return (uint32_t)(1u * x * y);
}

SIEVELET_INLINE_ uint32_t sievelet_min_(uint32_t x, uint32_t y)
{
    return x < y ? x : y;
}

/* From 1 to 32 low bits. */
SIEVELET_INLINE_ uint32_t sievelet_mask_(uint32_t bits)
{
    return UINT32_MAX >> (32 - bits);
}

/* Shifts by 0 to 32 bits. */
SIEVELET_INLINE_ uint32_t sievelet_shift_down_(uint32_t x, uint32_t bits)
{
    return bits < 32 ? x >> bits : 0;
}

SIEVELET_INLINE_ uint32_t sievelet_shift_up_(uint32_t x, uint32_t bits)
{
    return bits < 32 ? (uint32_t)(x << bits) : 0;
}

SIEVELET_INLINE_ uint32_t sievelet_rotate_right_(uint32_t x, uint32_t bits)
{
    return (uint32_t)(x >> (bits & 31) | x << ((32 - bits) & 31));
}

/* A little-endian number of 8, 16 or 32 bits. */
SIEVELET_INLINE_ uint32_t sievelet_load_(const uint8_t *bytes, uint32_t bits)
{
    uint32_t value = bytes[0];
    if (bits > 8) value |= (uint32_t)bytes[1] << 8;
    if (bits > 16) value |= (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return value;
}

SIEVELET_INLINE_ void sievelet_store_(uint8_t *bytes, uint32_t bits, uint32_t value)
{
    bytes[0] = (uint8_t)value;
    if (bits > 8) bytes[1] = (uint8_t)(value >> 8);
    if (bits > 16) {
        bytes[2] = (uint8_t)(value >> 16);
        bytes[3] = (uint8_t)(value >> 24);
    }
}

/* Word `index` of bytes at any address. */
SIEVELET_FUNCTION_ uint32_t sievelet_word_(const uint8_t *bytes, uint32_t index)
{
    return sievelet_load_(bytes + 4 * index, 32);
}

/* Number `index` of a packed array at any address. It reads only that number's bytes. */
SIEVELET_FUNCTION_ uint32_t sievelet_packed_(const uint8_t *bytes, uint32_t bits, uint32_t index)
{
    uint32_t bit = index * bits, have = 8 - (bit & 7);
    const uint8_t *byte = bytes + (bit >> 3);
    uint32_t value = (uint32_t)*byte >> (bit & 7);
    for (; have < bits; have += 8) value |= (uint32_t)((uint32_t)*++byte << have);
    return value & sievelet_mask_(bits);
}

/* Where an array lies in a window's table, which is aligned. */
typedef struct {
    uint32_t first_word, bits;
} sievelet_fields_;

/* For 8, 16 or 32 bits. */
SIEVELET_INLINE_ uint32_t sievelet_get_unit_(const uint32_t *words, uint32_t bits, uint32_t index)
{
    const uint8_t *unit = (const uint8_t *)words + index * (bits >> 3);
    if (bits == 8) return *unit;
    if (bits == 16) return sievelet_load_((const uint8_t *)SIEVELET_ALIGNED_(unit, 2), 16);
    return sievelet_load_((const uint8_t *)SIEVELET_ALIGNED_(unit, 4), 32);
}

SIEVELET_INLINE_ void sievelet_set_unit_(uint32_t *words, uint32_t bits, uint32_t index, uint32_t value)
{
    uint8_t *unit = (uint8_t *)words + index * (bits >> 3);
    if (bits == 8) *unit = (uint8_t)value;
    else if (bits == 16) sievelet_store_((uint8_t *)SIEVELET_ALIGNED_(unit, 2), 16, value);
    else sievelet_store_((uint8_t *)SIEVELET_ALIGNED_(unit, 4), 32, value);
}

/* For 0 to 32 bits. A packed array is never the last in its table, so the next word can be read. */
SIEVELET_INLINE_ uint32_t sievelet_get_(const uint32_t *table, sievelet_fields_ fields, uint32_t index)
{
    uint32_t bits = fields.bits, shift = index * bits & 31, low, high;
    const uint32_t *words = table + fields.first_word;
    if (bits == 0) return 0;
    if (bits == 8 || bits == 16 || bits == 32) return sievelet_get_unit_(words, bits, index);
    words += index * bits >> 5;
    low = sievelet_get_unit_(words, 32, 0) >> shift;
    high = (uint32_t)(sievelet_get_unit_(words, 32, 1) << 1);
    return (uint32_t)(low | high << (31 - shift)) & sievelet_mask_(bits);
}

SIEVELET_INLINE_ void sievelet_set_field_(uint32_t *table, sievelet_fields_ fields, uint32_t index,
                                          uint32_t value)
{
    uint32_t bits = fields.bits, shift = index * bits & 31, old;
    uint32_t *words = table + fields.first_word;
    if (bits == 0) return;
    if (bits == 8 || bits == 16 || bits == 32) {
        sievelet_set_unit_(words, bits, index, value);
        return;
    }
    words += index * bits >> 5;
    old = sievelet_get_unit_(words, 32, 0);
    sievelet_set_unit_(words, 32, 0, (uint32_t)((old & ~(sievelet_mask_(bits) << shift)) | value << shift));
    if (shift > 32 - bits) {
        uint32_t done = 32 - shift;
        old = sievelet_get_unit_(words, 32, 1);
        sievelet_set_unit_(words, 32, 1, (old & ~(sievelet_mask_(bits) >> done)) | value >> done);
    }
}

SIEVELET_INLINE_ void sievelet_count_(uint32_t *counter)
{
    if (*counter != UINT32_MAX) ++*counter;
}

SIEVELET_FUNCTION_ void sievelet_zero_(void *memory, size_t size)
{
    uint8_t *bytes = (uint8_t *)memory;
    while (size != 0) bytes[--size] = 0;
}

SIEVELET_FUNCTION_ void sievelet_copy_(uint8_t *to, const uint8_t *from, uint32_t length)
{
    while (length-- != 0) *to++ = *from++;
}

/* ---- The hash: hash.rs ---- */

#define SIEVELET_GOLDEN_ UINT32_C(0x9E3779B9)
#define SIEVELET_GOLDEN_INVERSE_ UINT32_C(0x144CBC89)

typedef struct {
    uint32_t first, second;
} sievelet_digest_;

/* Filters keep their seeds spread out like this. */
SIEVELET_INLINE_ uint32_t sievelet_spread_(uint32_t seed)
{
    return sievelet_multiply_(seed, SIEVELET_GOLDEN_);
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_absorb_(sievelet_digest_ state, uint32_t word)
{
    uint32_t x = state.first ^ word;
    x = sievelet_multiply_(x ^ x >> 15, UINT32_C(0x85EBCA77));
    x = sievelet_multiply_(x ^ x >> 13, UINT32_C(0xC2B2AE3D));
    state.first = x ^ x >> 16;
    state.second = sievelet_spread_(sievelet_rotate_right_(state.second, 17) ^ state.first);
    return state;
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_finish_(sievelet_digest_ state, uint32_t length)
{
    uint32_t mark = sievelet_multiply_((uint32_t)(length + 1), UINT32_C(0x25252525));
    state.first += mark;
    state.second = (uint32_t)((state.second ^ state.second >> 16) + mark);
    return state;
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_hash_u32_(uint32_t spread_seed, uint32_t key)
{
    sievelet_digest_ state = {spread_seed, 0};
    return sievelet_finish_(sievelet_absorb_(state, key), 4);
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_hash_u64_(uint32_t spread_seed, uint64_t key)
{
    sievelet_digest_ state = {spread_seed, 0};
    state = sievelet_absorb_(state, (uint32_t)key);
    return sievelet_finish_(sievelet_absorb_(state, (uint32_t)(key >> 32)), 8);
}

SIEVELET_FUNCTION_ sievelet_digest_ sievelet_hash_(uint32_t spread_seed, const void *key, size_t length)
{
    const uint8_t *bytes = (const uint8_t *)key;
    sievelet_digest_ state = {spread_seed, 0};
    size_t left = length;
    while (left != 0) {
        uint32_t word = 0, shift = 0;
        if (left >= 4) {
            word = sievelet_load_(bytes, 32);
            bytes += 4;
            left -= 4;
        } else {
            for (; left != 0; shift += 8, left--) word |= (uint32_t)*bytes++ << shift;
        }
        state = sievelet_absorb_(state, word);
    }
    return sievelet_finish_(state, (uint32_t)length);
}

/* From 1 to 32 bits that have nothing to do with the bucket. */
SIEVELET_INLINE_ uint32_t sievelet_fingerprint_(sievelet_digest_ digest, uint32_t buckets, uint32_t bits)
{
    bool needs_two_lanes = buckets > sievelet_shift_down_(UINT32_C(1) << 28, bits);
    return needs_two_lanes ? digest.second >> (32 - bits) : digest.first & sievelet_mask_(bits);
}

/* ---- From a hash to an index: range.rs ---- */

/* The indices below `length`, which is an odd number of `odd_bits` bits and then `zeros` zeros. */
typedef struct {
    uint32_t length;
    uint8_t odd_bits, zeros;
} sievelet_range_;

SIEVELET_FUNCTION_ uint32_t sievelet_bit_length_(uint32_t x)
{
    uint32_t bits = 0;
    for (; x != 0; x >>= 1) bits++;
    return bits;
}

SIEVELET_FUNCTION_ sievelet_range_ sievelet_range_of_(uint32_t length)
{
    sievelet_range_ range;
    range.length = length;
    range.zeros = (uint8_t)(sievelet_bit_length_(length ^ (length - 1)) - 1);
    range.odd_bits = (uint8_t)sievelet_bit_length_(length >> range.zeros);
    return range;
}

SIEVELET_INLINE_ uint32_t sievelet_high_product_(uint32_t x, uint32_t y)
{
    return (uint32_t)((uint64_t)x * y >> 32);
}

/* Every length below this is small. */
#define SIEVELET_SMALL_RANGE_ 8192u

/* A small range leaves out low bits of the hash, so that one 32-bit product gives the index. */
SIEVELET_INLINE_ uint32_t sievelet_reduce_small_(const sievelet_range_ *range, uint32_t hash)
{
    uint32_t odd_bits = range->odd_bits, bits = odd_bits + range->zeros;
    return (hash >> odd_bits) * (range->length >> range->zeros) >> (32 - bits);
}

SIEVELET_INLINE_ uint32_t sievelet_reduce_(const sievelet_range_ *range, uint32_t hash)
{
    bool is_small = 2 * range->odd_bits + range->zeros <= 26;
    return is_small ? sievelet_reduce_small_(range, hash) : sievelet_high_product_(hash, range->length);
}

/* ---- Snapshots: the crate sievelet-snapshot ---- */

/* The kinds of filter, as they are stored. */
enum {
    SIEVELET_BLOOM_KIND_ = 1,
    SIEVELET_BLOCKED_BLOOM_KIND_ = 2,
    SIEVELET_CUCKOO_KIND_ = 4,
    SIEVELET_DEDUP_KIND_ = 5,
    SIEVELET_TIMED_DEDUP_KIND_ = 6,
    SIEVELET_HISTORY_KIND_ = 7,
    SIEVELET_XOR_KIND_ = 8
};

/* The places of a header's bytes, and then of its words. */
enum { SIEVELET_VERSION_AT_ = 4, SIEVELET_KIND_AT_, SIEVELET_HASH_AT_, SIEVELET_KEY_TYPE_AT_ };
enum { SIEVELET_LENGTH_WORD_ = 2, SIEVELET_SEED_WORD_, SIEVELET_SHAPE_WORD_ };

#define SIEVELET_MAGIC_ UINT32_C(0x544C5653) /* "SVLT" */
#define SIEVELET_IS_COMPRESSED_ (UINT32_C(1) << 31)
#define SIEVELET_HEADER_BYTES_ 28u
/* The header and the checksum. */
#define SIEVELET_FRAME_BYTES_ 32u
#define SIEVELET_MOST_REGISTERS_ 17u

/* zlib's CRC-32, a bit at a time, because a table would take a kilobyte of flash. It starts at 0. */
SIEVELET_FUNCTION_ uint32_t sievelet_checksum_(uint32_t so_far, const uint8_t *bytes, uint32_t length)
{
    uint32_t crc = so_far ^ UINT32_MAX, bit;
    while (length-- != 0) {
        crc ^= *bytes++;
        for (bit = 0; bit < 8; bit++) crc = (crc & 1) != 0 ? crc >> 1 ^ UINT32_C(0xEDB88320) : crc >> 1;
    }
    return crc ^ UINT32_MAX;
}

SIEVELET_FUNCTION_ uint32_t sievelet_length_(const uint8_t *snapshot)
{
    return sievelet_word_(snapshot, SIEVELET_LENGTH_WORD_) & (SIEVELET_IS_COMPRESSED_ - 1);
}

SIEVELET_FUNCTION_ bool sievelet_is_compressed_(const uint8_t *snapshot)
{
    return sievelet_word_(snapshot, SIEVELET_LENGTH_WORD_) >= SIEVELET_IS_COMPRESSED_;
}

/* What a header shows before the checksum is known, of an input of `size` bytes. */
SIEVELET_FUNCTION_ sievelet_status sievelet_check_start_(const uint8_t *header, size_t size)
{
    if (sievelet_word_(header, 0) != SIEVELET_MAGIC_ || header[SIEVELET_VERSION_AT_] == 0)
        return SIEVELET_NOT_A_SNAPSHOT;
    if (header[SIEVELET_VERSION_AT_] != 1) return SIEVELET_NEWER_FORMAT;
    if (sievelet_length_(header) > size) return SIEVELET_TOO_SHORT;
    return sievelet_length_(header) < SIEVELET_FRAME_BYTES_ ? SIEVELET_BAD_CHECKSUM : SIEVELET_OK;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_check_kind_(const uint8_t *header, uint32_t kind)
{
    if (header[SIEVELET_HASH_AT_] != 1) return SIEVELET_NEWER_FORMAT;
    return header[SIEVELET_KIND_AT_] == kind ? SIEVELET_OK : SIEVELET_OTHER_KIND;
}

/* What a snapshot says of its filter's type. */
typedef struct {
    uint32_t kind, parameters[3], table_bytes, registers;
} sievelet_layout_;

SIEVELET_INLINE_ uint32_t sievelet_overhead_(const sievelet_layout_ *layout)
{
    return SIEVELET_FRAME_BYTES_ + 4 * layout->registers;
}

/* ---- Writing a snapshot, to a buffer or in pieces ---- */

typedef struct {
    sievelet_writer *write;
    void *context;
    size_t room;
    uint32_t offset, checksum;
    bool has_failed;
} sievelet_sink_;

SIEVELET_FUNCTION_ bool sievelet_write_to_buffer_(void *buffer, uint32_t offset, const void *bytes, size_t length)
{
    sievelet_copy_((uint8_t *)buffer + offset, (const uint8_t *)bytes, (uint32_t)length);
    return true;
}

SIEVELET_FUNCTION_ void sievelet_emit_(sievelet_sink_ *sink, const uint8_t *bytes, uint32_t length)
{
    if (sink->has_failed || length == 0) return;
    sink->has_failed = !sink->write(sink->context, sink->offset, bytes, (size_t)length);
    sink->checksum = sievelet_checksum_(sink->checksum, bytes, length);
    sink->offset += length;
}

SIEVELET_FUNCTION_ void sievelet_emit_word_(sievelet_sink_ *sink, uint32_t word)
{
    uint8_t bytes[4];
    sievelet_store_(bytes, 32, word);
    sievelet_emit_(sink, bytes, 4);
}

/* With too little `room`, nothing at all is written. */
SIEVELET_FUNCTION_ void sievelet_begin_(sievelet_sink_ *sink, const sievelet_layout_ *layout, uint32_t spread_seed)
{
    const uint32_t version = 1, hash = 1, length = layout->table_bytes + sievelet_overhead_(layout);
    uint32_t index;
    sink->offset = sink->checksum = 0;
    sink->has_failed = sink->room < length;
    sievelet_emit_word_(sink, SIEVELET_MAGIC_);
    sievelet_emit_word_(sink, version | layout->kind << 8 | hash << 16);
    sievelet_emit_word_(sink, length);
    sievelet_emit_word_(sink, sievelet_multiply_(spread_seed, SIEVELET_GOLDEN_INVERSE_));
    for (index = 0; index < 3; index++) sievelet_emit_word_(sink, layout->parameters[index]);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_end_(sievelet_sink_ *sink)
{
    sievelet_emit_word_(sink, sink->checksum);
    return sink->has_failed ? SIEVELET_TOO_SHORT : SIEVELET_OK;
}

SIEVELET_INLINE_ void sievelet_aim_sink_(sievelet_sink_ *sink, sievelet_writer *write, void *context, size_t room)
{
    sink->write = write;
    sink->context = context;
    sink->room = room;
}

/* ---- Reading a snapshot, from memory or in pieces ---- */

#define SIEVELET_UNLIMITED_ (~SIEVELET_AS_(size_t, 0))

typedef struct {
    sievelet_reader *read;
    void *context;
    size_t size;
    bool has_failed;
} sievelet_source_;

SIEVELET_FUNCTION_ bool sievelet_read_from_buffer_(void *buffer, uint32_t offset, void *bytes, size_t length)
{
    sievelet_copy_((uint8_t *)bytes, (const uint8_t *)buffer + offset, (uint32_t)length);
    return true;
}

SIEVELET_INLINE_ void sievelet_aim_source_(sievelet_source_ *source, sievelet_reader *read, const void *context,
                                           size_t size)
{
    source->read = read;
    source->context = SIEVELET_UNCONST_(void *, context);
    source->size = size;
    source->has_failed = false;
}

/* Once a read has failed, it gives zeros. */
SIEVELET_FUNCTION_ void sievelet_fetch_(sievelet_source_ *source, uint32_t offset, uint8_t *bytes, uint32_t length)
{
    if (!source->has_failed) source->has_failed = !source->read(source->context, offset, bytes, (size_t)length);
    if (source->has_failed) sievelet_zero_(bytes, (size_t)length);
}

/* A number of 0 to 4 bytes. */
SIEVELET_FUNCTION_ uint32_t sievelet_fetch_number_(sievelet_source_ *source, uint32_t offset, uint32_t length)
{
    uint8_t bytes[4];
    sievelet_store_(bytes, 32, 0);
    if (length != 0) sievelet_fetch_(source, offset, bytes, length);
    return sievelet_word_(bytes, 0);
}

/* All of a snapshot but its table. */
typedef struct {
    sievelet_source_ source;
    uint8_t header[SIEVELET_HEADER_BYTES_];
    /* The registers, and then the checksum. */
    uint8_t trailer[4 * SIEVELET_MOST_REGISTERS_ + 4];
    /* The length of the table as it is stored. */
    uint32_t stored_bytes;
} sievelet_stored_;

SIEVELET_FUNCTION_ uint32_t sievelet_register_(const sievelet_stored_ *stored, uint32_t index)
{
    return sievelet_word_(stored->trailer, index);
}

SIEVELET_FUNCTION_ uint32_t sievelet_stored_seed_(const sievelet_stored_ *stored)
{
    return sievelet_spread_(sievelet_word_(stored->header, SIEVELET_SEED_WORD_));
}

/* The bits of a compressed table, lowest first. */
typedef struct {
    sievelet_stored_ *stored;
    uint32_t bit, checksum;
    uint8_t byte;
} sievelet_codes_;

/* Beyond the end, the bits are zeros. */
SIEVELET_FUNCTION_ uint32_t sievelet_take_bits_(sievelet_codes_ *codes, uint32_t count)
{
    uint32_t value = 0, taken;
    for (taken = 0; taken < count; taken++, codes->bit++) {
        if ((codes->bit & 7) == 0 && codes->bit >> 3 < codes->stored->stored_bytes) {
            sievelet_fetch_(&codes->stored->source, SIEVELET_HEADER_BYTES_ + (codes->bit >> 3), &codes->byte, 1);
            codes->checksum = sievelet_checksum_(codes->checksum, &codes->byte, 1);
        }
        value |= (uint32_t)(codes->byte & 1u) << taken;
        codes->byte = (uint8_t)(codes->byte >> 1);
    }
    return value;
}

/* Sets the bits of `table`, which began as zeros. With a null `table` it only checks the codes. */
SIEVELET_FUNCTION_ bool sievelet_decompress_(sievelet_stored_ *stored, uint8_t *table, uint32_t table_bytes,
                                             uint32_t *checksum)
{
    const uint32_t widest = 10, table_bits = 8 * table_bytes, length = stored->stored_bytes;
    uint32_t width, position = 0;
    sievelet_codes_ codes;
    codes.stored = stored;
    codes.checksum = *checksum;
    codes.bit = codes.byte = 0;
    if (length <= table_bytes >> widest || length >= table_bytes) return false;
    width = sievelet_take_bits_(&codes, 8);
    if (width > widest) return false;
    while (position < table_bits) {
        if (codes.bit >= 8 * length) return false;
        if (sievelet_take_bits_(&codes, 1) == 0) {
            position += UINT32_C(1) << width;
            continue;
        }
        position += sievelet_take_bits_(&codes, width);
        if (position >= table_bits) return false;
        if (table != NULL) table[position >> 3] = (uint8_t)(table[position >> 3] | 1u << (position & 7));
        position++;
    }
    *checksum = codes.checksum;
    /* Only zeros may follow, and no whole byte. */
    return (codes.bit + 7) >> 3 == length && codes.byte == 0;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_check_whole_(sievelet_stored_ *stored, uint32_t kind)
{
    sievelet_source_ *source = &stored->source;
    uint32_t offset, piece, end, checksum = 0;
    sievelet_status status;
    if (source->size < SIEVELET_FRAME_BYTES_) return SIEVELET_TOO_SHORT;
    sievelet_fetch_(source, 0, stored->header, SIEVELET_HEADER_BYTES_);
    status = sievelet_check_start_(stored->header, source->size);
    if (status != SIEVELET_OK) return status;
    end = sievelet_length_(stored->header) - 4;
    checksum = sievelet_checksum_(0, stored->header, SIEVELET_HEADER_BYTES_);
    /* The trailer is not in use yet, so it serves as the buffer. */
    for (offset = SIEVELET_HEADER_BYTES_; offset < end && !source->has_failed; offset += piece) {
        piece = sievelet_min_(end - offset, sizeof stored->trailer);
        sievelet_fetch_(source, offset, stored->trailer, piece);
        checksum = sievelet_checksum_(checksum, stored->trailer, piece);
    }
    if (checksum != sievelet_fetch_number_(source, end, 4)) return SIEVELET_BAD_CHECKSUM;
    return sievelet_check_kind_(stored->header, kind);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_check_layout_(sievelet_stored_ *stored, const sievelet_layout_ *layout)
{
    uint32_t index, checksum = 0, length = sievelet_length_(stored->header);
    for (index = 0; index < 3; index++)
        if (sievelet_word_(stored->header, SIEVELET_SHAPE_WORD_ + index) != layout->parameters[index])
            return SIEVELET_OTHER_SHAPE;
    if (length < sievelet_overhead_(layout)) return SIEVELET_INCONSISTENT;
    stored->stored_bytes = length - sievelet_overhead_(layout);
    sievelet_fetch_(&stored->source, SIEVELET_HEADER_BYTES_ + stored->stored_bytes, stored->trailer,
                    4 * layout->registers + 4);
    if (sievelet_is_compressed_(stored->header) ? !sievelet_decompress_(stored, NULL, layout->table_bytes, &checksum)
                                                : stored->stored_bytes != layout->table_bytes)
        return SIEVELET_INCONSISTENT;
    return SIEVELET_OK;
}

/* The first reading. It checks all but the meaning of the registers, and changes no filter. */
SIEVELET_FUNCTION_ sievelet_status sievelet_inspect_(sievelet_stored_ *stored, const sievelet_layout_ *layout)
{
    sievelet_status status = sievelet_check_whole_(stored, layout->kind);
    if (status == SIEVELET_OK) status = sievelet_check_layout_(stored, layout);
    return stored->source.has_failed ? SIEVELET_TOO_SHORT : status;
}

/* The second reading. After an error, the table holds anything. */
SIEVELET_FUNCTION_ sievelet_status sievelet_load_table_(sievelet_stored_ *stored, const sievelet_layout_ *layout,
                                                        uint8_t *table)
{
    /* A device may give other bytes the second time. Memory does not, so it is spared the checksum. */
    bool is_in_memory = stored->source.size != SIEVELET_UNLIMITED_, is_decoded = true;
    uint32_t checksum = sievelet_checksum_(0, stored->header, SIEVELET_HEADER_BYTES_);
    if (sievelet_is_compressed_(stored->header)) {
        sievelet_zero_(table, (size_t)layout->table_bytes);
        is_decoded = sievelet_decompress_(stored, table, layout->table_bytes, &checksum);
    } else {
        sievelet_fetch_(&stored->source, SIEVELET_HEADER_BYTES_, table, layout->table_bytes);
        if (is_in_memory) return SIEVELET_OK;
        checksum = sievelet_checksum_(checksum, table, layout->table_bytes);
    }
    if (stored->source.has_failed) return SIEVELET_TOO_SHORT;
    checksum = sievelet_checksum_(checksum, stored->trailer, 4 * layout->registers);
    return is_decoded && checksum == sievelet_register_(stored, layout->registers) ? SIEVELET_OK
                                                                                   : SIEVELET_BAD_CHECKSUM;
}

/* ---- A ring of fingerprints, chained by bucket: dedup/ring.rs ----
 *
 * The newest record has age 0, and a record is live while its age is under `live`. A link is the
 * number of records between a record and the next older one of its bucket.
 */

#define SIEVELET_MAX_CHAIN_ 24

typedef struct {
    uint32_t last;
    sievelet_range_ buckets;
    sievelet_fields_ slots, rests, heads;
    uint32_t tag_bits;
    /* One head is swept for every 2^`sweep_shift` records, in a round of 2^`round_bits`. */
    uint32_t sweep_shift, round_bits;
    /* The bytes of an exact key, or 0. */
    uint32_t exact_width;
} sievelet_shape_;

typedef struct {
    uint32_t spread_seed;
    /* The number of records ever made, and the slot of age 0. */
    uint32_t serial, newest;
    uint32_t live, refused;
} sievelet_ring_;

typedef enum { SIEVELET_FOUND_, SIEVELET_ABSENT_, SIEVELET_CHAIN_FULL_ } sievelet_outcome_;

/* A key as the ring knows it, and what a walk along its chain found. */
typedef struct {
    uint32_t bucket, tag, rest;
    /* The age of the chain's newest record. */
    uint32_t head;
    /* The slot of the record that matched, and of the one before it in the chain or `last`. */
    uint32_t slot, newer;
} sievelet_lookup_;

SIEVELET_INLINE_ uint32_t sievelet_head_age_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                             const uint32_t *table, uint32_t bucket)
{
    uint32_t age = ring->serial - sievelet_get_(table, shape->heads, bucket);
    return age & sievelet_mask_(shape->heads.bits);
}

SIEVELET_INLINE_ void sievelet_set_head_age_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                             uint32_t *table, uint32_t bucket, uint32_t age)
{
    sievelet_set_field_(table, shape->heads, bucket, ring->serial - age);
}

/* The longest link leads out of the window from any age, and so ends a chain. */
SIEVELET_INLINE_ void sievelet_set_slot_(const sievelet_shape_ *shape, uint32_t *table, uint32_t slot,
                                         uint32_t link, uint32_t tag)
{
    link = sievelet_min_(link, shape->last - 1);
    sievelet_set_field_(table, shape->slots, slot, sievelet_shift_up_(link, shape->tag_bits) | tag);
}

SIEVELET_INLINE_ void sievelet_mark_(const sievelet_shape_ *shape, sievelet_digest_ digest,
                                     sievelet_lookup_ *lookup)
{
    uint32_t remainder = digest.first;
    lookup->bucket = sievelet_reduce_(&shape->buckets, digest.first);
    /* The digest of an exact key is a bijection of it, and all of that is kept. */
    lookup->rest = shape->exact_width == 8 ? digest.second : 0;
    if (shape->exact_width == 0) {
        remainder = sievelet_fingerprint_(digest, shape->buckets.length, shape->tag_bits + shape->rests.bits);
        lookup->rest = sievelet_shift_down_(remainder, shape->tag_bits);
    }
    lookup->tag = remainder & sievelet_mask_(shape->tag_bits);
}

SIEVELET_INLINE_ sievelet_outcome_ sievelet_search_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                                    const uint32_t *table, sievelet_digest_ digest,
                                                    sievelet_lookup_ *lookup)
{
    uint32_t slot, end = ring->newest + ring->live, room = SIEVELET_MAX_CHAIN_;
    sievelet_mark_(shape, digest, lookup);
    lookup->head = sievelet_head_age_(shape, ring, table, lookup->bucket);
    lookup->slot = lookup->newer = shape->last;
    slot = ring->newest + sievelet_min_(lookup->head, UINT32_C(1) << 31);
    while (slot < end) {
        uint32_t record;
        if (slot >= shape->last) {
            slot -= shape->last;
            end -= shape->last;
        }
        record = sievelet_get_(table, shape->slots, slot);
        if ((record & sievelet_mask_(shape->tag_bits)) == lookup->tag
            && sievelet_get_(table, shape->rests, slot) == lookup->rest) {
            lookup->slot = slot;
            return SIEVELET_FOUND_;
        }
        if (shape->exact_width == 0 && --room == 0) return SIEVELET_CHAIN_FULL_;
        lookup->newer = slot;
        slot += 1 + sievelet_shift_down_(record, shape->tag_bits);
    }
    return SIEVELET_ABSENT_;
}

/* Holds one stale head just outside the window, before its age can wrap and look young. */
SIEVELET_INLINE_ void sievelet_sweep_(const sievelet_shape_ *shape, const sievelet_ring_ *ring, uint32_t *table)
{
    if ((ring->serial & ((UINT32_C(1) << shape->sweep_shift) - 1)) == 0) {
        uint32_t bucket = ring->serial >> shape->sweep_shift & ((UINT32_C(1) << shape->round_bits) - 1);
        if (bucket < shape->buckets.length && sievelet_head_age_(shape, ring, table, bucket) > shape->last)
            sievelet_set_head_age_(shape, ring, table, bucket, shape->last);
    }
}

SIEVELET_INLINE_ void sievelet_record_(const sievelet_shape_ *shape, sievelet_ring_ *ring, uint32_t *table,
                                       const sievelet_lookup_ *lookup)
{
    uint32_t slot = (ring->newest == 0 ? shape->last : ring->newest) - 1;
    ring->newest = slot;
    ring->serial++;
    if (ring->live < shape->last) ring->live++;
    sievelet_set_head_age_(shape, ring, table, lookup->bucket, 0);
    sievelet_set_slot_(shape, table, slot, lookup->head, lookup->tag);
    sievelet_set_field_(table, shape->rests, slot, lookup->rest);
    sievelet_sweep_(shape, ring, table);
}

/* Whether the key is absent. A key that meets a full chain is not. */
SIEVELET_INLINE_ bool sievelet_is_absent_(const sievelet_shape_ *shape, sievelet_ring_ *ring,
                                          const uint32_t *table, sievelet_digest_ digest,
                                          sievelet_lookup_ *lookup)
{
    sievelet_outcome_ outcome = sievelet_search_(shape, ring, table, digest, lookup);
    if (outcome == SIEVELET_CHAIN_FULL_) sievelet_count_(&ring->refused);
    return outcome == SIEVELET_ABSENT_;
}

SIEVELET_INLINE_ bool sievelet_observe_(const sievelet_shape_ *shape, sievelet_ring_ *ring, uint32_t *table,
                                        sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    if (!sievelet_is_absent_(shape, ring, table, digest, &lookup)) return false;
    sievelet_record_(shape, ring, table, &lookup);
    return true;
}

SIEVELET_INLINE_ bool sievelet_holds_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                      const uint32_t *table, sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    return sievelet_search_(shape, ring, table, digest, &lookup) == SIEVELET_FOUND_;
}

/* Takes the key's record out of its chain. Its slot stays taken until the ring comes round. */
SIEVELET_INLINE_ bool sievelet_forget_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                       uint32_t *table, sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    uint32_t skipped, record;
    if (sievelet_search_(shape, ring, table, digest, &lookup) != SIEVELET_FOUND_) return false;
    skipped = 1 + sievelet_shift_down_(sievelet_get_(table, shape->slots, lookup.slot), shape->tag_bits);
    if (lookup.newer == shape->last) {
        uint32_t age = sievelet_min_(lookup.head + skipped, shape->last);
        sievelet_set_head_age_(shape, ring, table, lookup.bucket, age);
        return true;
    }
    record = sievelet_get_(table, shape->slots, lookup.newer);
    sievelet_set_slot_(shape, table, lookup.newer, sievelet_shift_down_(record, shape->tag_bits) + skipped,
                       record & sievelet_mask_(shape->tag_bits));
    return true;
}

/* `filter` is the whole filter, which starts with its ring. */
SIEVELET_INLINE_ void sievelet_reset_(void *filter, size_t size, uint32_t spread_seed)
{
    sievelet_zero_(filter, size);
    ((sievelet_ring_ *)filter)->spread_seed = spread_seed;
}

/* ---- Expiry with no time stamp on each record: clock.rs and timed_dedup/epochs.rs ----
 *
 * Records are counted in epochs that each span a quarter of the horizon. When the oldest epoch
 * ends, the ring's live length shrinks to what the others hold.
 */

#define SIEVELET_EPOCHS_ 5

typedef struct {
    /* The filter's own time at its first record, and its records. With none, it is unused. */
    uint32_t start, records;
} sievelet_epoch_;

typedef struct {
    sievelet_ring_ ring;
    uint32_t pushed_out;
    /* The caller's time at the last step forwards, and whether there was one. */
    uint32_t clock, clock_is_set;
    /* The filter's own time at which an epoch next closes or ends, and the ticks until then. */
    uint32_t next_change, quiet_ticks;
    /* Newest first. Only the first takes records, and it is unused between a span and the next. */
    sievelet_epoch_ epochs[SIEVELET_EPOCHS_];
} sievelet_timed_ring_;

SIEVELET_INLINE_ uint32_t sievelet_span_(uint32_t horizon)
{
    return (horizon + 3) >> 2;
}

SIEVELET_INLINE_ uint32_t sievelet_now_(const sievelet_timed_ring_ *timed)
{
    return (uint32_t)(timed->next_change - timed->quiet_ticks);
}

/* Closes the first epoch if its span is over, ends those that have lived their time, and works out
 * when either is next due. */
SIEVELET_OUT_OF_LINE_ void sievelet_age_by_(sievelet_timed_ring_ *timed, uint32_t ticks, uint32_t horizon)
{
    uint32_t span = sievelet_span_(horizon), lifetime = horizon + span;
    /* No epoch outlives a lifetime, so a longer step changes nothing more, and no age wraps. */
    uint32_t now = sievelet_now_(timed) + sievelet_min_(ticks, lifetime);
    uint32_t age = now - timed->epochs[0].start, quiet_ticks = span, records = 0;
    sievelet_epoch_ *epoch;
    if (timed->epochs[0].records != 0 && age < span) {
        quiet_ticks = span - age;
    } else if (timed->epochs[0].records != 0) {
        /* The last epoch started four spans earlier still, so it has ended. */
        for (epoch = timed->epochs + SIEVELET_EPOCHS_ - 1; epoch != timed->epochs; epoch--) {
            epoch->start = epoch[-1].start;
            epoch->records = epoch[-1].records;
        }
        epoch->records = 0;
    }
    for (epoch = timed->epochs; epoch != timed->epochs + SIEVELET_EPOCHS_; epoch++) {
        age = now - epoch->start;
        if (age >= lifetime) epoch->records = 0;
        if (epoch->records != 0) quiet_ticks = sievelet_min_(quiet_ticks, lifetime - age);
        records += epoch->records;
    }
    timed->ring.live = sievelet_min_(timed->ring.live, records);
    timed->next_change = now + quiet_ticks;
    timed->quiet_ticks = quiet_ticks;
}

SIEVELET_INLINE_ void sievelet_set_time_(sievelet_timed_ring_ *timed, uint32_t now, uint32_t horizon)
{
    uint32_t step = now - timed->clock;
    if (step < timed->quiet_ticks) {
        timed->clock = now;
        timed->quiet_ticks -= step;
        return;
    }
    /* A step backwards of up to the horizon holds the clock. A restored epoch may still have to close. */
    if (timed->clock_is_set != 0 && step > UINT32_MAX - horizon) now = timed->clock;
    sievelet_age_by_(timed, timed->clock_is_set != 0 ? now - timed->clock : 0, horizon);
    timed->clock = now;
    timed->clock_is_set = 1;
}

SIEVELET_FUNCTION_ void sievelet_resume_(sievelet_timed_ring_ *timed, uint32_t ticks_off, uint32_t horizon)
{
    sievelet_age_by_(timed, ticks_off, horizon);
    timed->next_change = sievelet_now_(timed);
    timed->clock = timed->clock_is_set = timed->quiet_ticks = 0;
}

SIEVELET_INLINE_ bool sievelet_observe_timed_(const sievelet_shape_ *shape, sievelet_timed_ring_ *timed,
                                              uint32_t *table, sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    sievelet_epoch_ *first = timed->epochs;
    if (!sievelet_is_absent_(shape, &timed->ring, table, digest, &lookup)) return false;
    if (timed->ring.live >= shape->last) sievelet_count_(&timed->pushed_out);
    if (first->records == 0) first->start = sievelet_now_(timed);
    if (first->records < shape->last) first->records++;
    sievelet_record_(shape, &timed->ring, table, &lookup);
    return true;
}

/* Makes `copy` what the ring would be at `now`. */
SIEVELET_FUNCTION_ void sievelet_foresee_(sievelet_timed_ring_ *copy, const sievelet_timed_ring_ *timed,
                                          uint32_t now, uint32_t horizon)
{
    sievelet_copy_((uint8_t *)copy, (const uint8_t *)timed, sizeof *copy);
    sievelet_set_time_(copy, now, horizon);
}

/* ---- The registers of a window. `timed` is null for an untimed one. ---- */

#define SIEVELET_RING_REGISTERS_ 4u
#define SIEVELET_TIMED_REGISTERS_ 17u
#define SIEVELET_FIRST_EPOCH_REGISTER_ 7u

/* The filter's time has no meaning of its own, so epochs are stored by their ages. */
SIEVELET_FUNCTION_ void sievelet_emit_epochs_(sievelet_sink_ *sink, const sievelet_timed_ring_ *timed)
{
    uint32_t unused = timed->epochs[0].records == 0 ? 1u : 0u, index;
    sievelet_emit_word_(sink, timed->pushed_out);
    sievelet_emit_word_(sink, timed->clock);
    sievelet_emit_word_(sink, timed->clock_is_set);
    for (index = unused; index < unused + SIEVELET_EPOCHS_; index++) {
        uint32_t records = index < SIEVELET_EPOCHS_ ? timed->epochs[index].records : 0;
        sievelet_emit_word_(sink, records != 0 ? sievelet_now_(timed) - timed->epochs[index].start : 0);
        sievelet_emit_word_(sink, records);
    }
}

SIEVELET_FUNCTION_ sievelet_status sievelet_save_window_(const sievelet_layout_ *layout, const sievelet_ring_ *ring,
                                                         const sievelet_timed_ring_ *timed, const uint32_t *table,
                                                         sievelet_sink_ *sink)
{
    sievelet_begin_(sink, layout, ring->spread_seed);
    sievelet_emit_(sink, (const uint8_t *)table, layout->table_bytes);
    sievelet_emit_word_(sink, ring->serial);
    sievelet_emit_word_(sink, ring->newest);
    sievelet_emit_word_(sink, ring->live);
    sievelet_emit_word_(sink, ring->refused);
    if (timed != NULL) sievelet_emit_epochs_(sink, timed);
    return sievelet_end_(sink);
}

/* Whether a timed window could have these registers. */
SIEVELET_FUNCTION_ bool sievelet_clock_is_possible_(const sievelet_layout_ *layout, const uint8_t *registers)
{
    uint32_t last = layout->parameters[0], horizon = layout->parameters[2];
    uint32_t span = sievelet_span_(horizon), youngest = 0, total = 0, index;
    uint32_t clock = sievelet_word_(registers, 5), clock_is_set = sievelet_word_(registers, 6);
    if (clock_is_set != 1 && (clock | clock_is_set) != 0) return false;
    for (index = SIEVELET_FIRST_EPOCH_REGISTER_; index < SIEVELET_TIMED_REGISTERS_; index += 2) {
        uint32_t age = sievelet_word_(registers, index), records = sievelet_word_(registers, index + 1);
        if ((age | records) == 0) {
            youngest = UINT32_MAX;
            continue;
        }
        if (age < youngest || age >= horizon + span || records == 0 || records > last) return false;
        youngest = age + span;
        total += records;
    }
    return sievelet_word_(registers, 2) == sievelet_min_(total, last);
}

SIEVELET_FUNCTION_ void sievelet_load_clock_(sievelet_timed_ring_ *timed, const uint8_t *registers)
{
    uint32_t index;
    timed->pushed_out = sievelet_word_(registers, 4);
    timed->clock = sievelet_word_(registers, 5);
    timed->clock_is_set = sievelet_word_(registers, 6);
    timed->next_change = timed->quiet_ticks = 0;
    for (index = 0; index < SIEVELET_EPOCHS_; index++) {
        timed->epochs[index].start = 0u - sievelet_word_(registers, SIEVELET_FIRST_EPOCH_REGISTER_ + 2 * index);
        timed->epochs[index].records = sievelet_word_(registers, SIEVELET_FIRST_EPOCH_REGISTER_ + 2 * index + 1);
    }
}

SIEVELET_FUNCTION_ sievelet_status sievelet_restore_window_(const sievelet_layout_ *layout, sievelet_ring_ *ring,
                                                            sievelet_timed_ring_ *timed, uint32_t *table,
                                                            sievelet_stored_ *stored)
{
    uint32_t last = layout->parameters[0];
    sievelet_status status = sievelet_inspect_(stored, layout);
    if (status != SIEVELET_OK) return status;
    if (sievelet_register_(stored, 1) >= last || sievelet_register_(stored, 2) > last
        || (timed != NULL && !sievelet_clock_is_possible_(layout, stored->trailer)))
        return SIEVELET_INCONSISTENT;

    status = sievelet_load_table_(stored, layout, (uint8_t *)table);
    if (status != SIEVELET_OK) {
        sievelet_zero_(table, (size_t)layout->table_bytes);
        sievelet_reset_(ring, timed != NULL ? sizeof *timed : sizeof *ring, ring->spread_seed);
        return status;
    }
    ring->spread_seed = sievelet_stored_seed_(stored);
    ring->serial = sievelet_register_(stored, 0);
    ring->newest = sievelet_register_(stored, 1);
    ring->live = sievelet_register_(stored, 2);
    ring->refused = sievelet_register_(stored, 3);
    if (timed != NULL) sievelet_load_clock_(timed, stored->trailer);
    return SIEVELET_OK;
}

/* ---- The bytes of the user's keys and values: plain/ ----
 *
 * `alignment` is what is known of an address: it is a multiple of that.
 */

#if defined(__GNUC__) && defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define SIEVELET_HAS_UNITS_ 1
typedef uint16_t __attribute__((may_alias)) sievelet_any_half_;
typedef uint32_t __attribute__((may_alias)) sievelet_any_word_;
#else
#define SIEVELET_HAS_UNITS_ 0
typedef uint16_t sievelet_any_half_;
typedef uint32_t sievelet_any_word_;
#endif

/* The little-endian number in the first four of `length` bytes, of which there is at least one. */
SIEVELET_INLINE_ uint32_t sievelet_read_(const void *from, uint32_t length, uint32_t alignment)
{
    const uint8_t *bytes = (const uint8_t *)from;
    const sievelet_any_half_ *halves;
    uint32_t low;
    if (SIEVELET_HAS_UNITS_ && alignment >= 4 && length >= 4) return *(const sievelet_any_word_ *)from;
    if (length == 1) return bytes[0];
    if (SIEVELET_HAS_UNITS_ && alignment >= 2) {
        halves = (const sievelet_any_half_ *)from;
        if (length >= 4) return halves[0] | (uint32_t)halves[1] << 16;
        low = halves[0];
    } else {
        if (length >= 4) return sievelet_load_(bytes, 32);
        low = sievelet_load_(bytes, 16);
    }
    return length == 3 ? low | (uint32_t)bytes[2] << 16 : low;
}

SIEVELET_INLINE_ void sievelet_write_(void *to, uint32_t length, uint32_t alignment, uint32_t value)
{
    uint8_t *bytes = (uint8_t *)to;
    if (SIEVELET_HAS_UNITS_ && alignment >= 4 && length >= 4) {
        *(sievelet_any_word_ *)to = value;
    } else if (SIEVELET_HAS_UNITS_ && alignment >= 2 && length >= 2) {
        sievelet_any_half_ *halves = (sievelet_any_half_ *)to;
        halves[0] = (uint16_t)value;
        if (length >= 4) halves[1] = (uint16_t)(value >> 16);
    } else {
        sievelet_store_(bytes, length >= 4 ? 32 : length >= 2 ? 16 : 8, value);
    }
    if (length == 3) bytes[2] = (uint8_t)(value >> 16);
}

/* A key or a value, in a record or in the user's variable. */
typedef struct {
    uint8_t *bytes;
    uint32_t length, alignment;
} sievelet_data_;

SIEVELET_INLINE_ sievelet_data_ sievelet_data_at_(const void *bytes, uint32_t length, uint32_t alignment)
{
    sievelet_data_ data;
    data.bytes = (uint8_t *)SIEVELET_UNCONST_(void *, bytes);
    data.length = length;
    data.alignment = alignment;
    return data;
}

SIEVELET_INLINE_ uint32_t sievelet_word_at_(sievelet_data_ data, uint32_t offset)
{
    return sievelet_read_(data.bytes + offset, data.length - offset, data.alignment);
}

SIEVELET_INLINE_ void sievelet_set_word_at_(sievelet_data_ data, uint32_t offset, uint32_t word)
{
    sievelet_write_(data.bytes + offset, data.length - offset, data.alignment, word);
}

SIEVELET_INLINE_ void sievelet_assign_(sievelet_data_ to, sievelet_data_ from)
{
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < from.length; offset += 4) sievelet_set_word_at_(to, offset, sievelet_word_at_(from, offset));
}

SIEVELET_INLINE_ void sievelet_erase_(sievelet_data_ data)
{
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < data.length; offset += 4) sievelet_set_word_at_(data, offset, 0);
}

SIEVELET_INLINE_ bool sievelet_are_equal_(sievelet_data_ one, sievelet_data_ other)
{
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < one.length; offset += 4)
        if (sievelet_word_at_(one, offset) != sievelet_word_at_(other, offset)) return false;
    return true;
}

SIEVELET_INLINE_ uint32_t sievelet_hash_data_(uint32_t spread_seed, sievelet_data_ key)
{
    sievelet_digest_ state = {spread_seed, 0};
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < key.length; offset += 4) state = sievelet_absorb_(state, sievelet_word_at_(key, offset));
    return sievelet_finish_(state, key.length).first;
}

/* Padding may hold anything, so equal keys would look different. C++ can ask whether a type has any.
 * In C, gcc can clear it. With optimisation it then also knows whether that changed a byte. */
#if defined(__cplusplus) && defined(__clang__)
#define SIEVELET_IS_DENSE_(Type) __has_unique_object_representations(Type)
#elif defined(__cplusplus) && defined(__GNUC__) && __GNUC__ >= 7
#define SIEVELET_IS_DENSE_(Type) __has_unique_object_representations(Type)
#else
#define SIEVELET_IS_DENSE_(Type) 1
#endif

#if !defined(__cplusplus) && defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
void sievelet_refuse_padding_(void)
    __attribute__((error("a key, or a value of Changes, must have no padding: reorder its fields, or add some")));

SIEVELET_INLINE_ void sievelet_expect_ones_(const void *probe, size_t size)
{
    unsigned int all = 0xFF;
    size_t index;
#if defined(__OPTIMIZE__)
#pragma GCC unroll 1024
#endif
    for (index = 0; index < size; index++) all &= ((const uint8_t *)probe)[index];
    if (__builtin_constant_p(all) && all != 0xFF) sievelet_refuse_padding_();
}

#define SIEVELET_DROP_PADDING_(pointer)                                                            \
    {                                                                                              \
        __typeof__(*(pointer)) probe_;                                                             \
        __builtin_memset(&probe_, 0xFF, sizeof probe_);                                            \
        __builtin_clear_padding(&probe_);                                                          \
        sievelet_expect_ones_(&probe_, sizeof probe_);                                             \
        __builtin_clear_padding(pointer);                                                          \
    }
#else
#define SIEVELET_DROP_PADDING_(pointer)
#endif

/* ---- Records in hash chains, and in a ring in order of age: history/records.rs and ring.rs ----
 *
 * Going newer, the ring runs from `oldest` to `newest`, and then through the free places. The ring's
 * links need no checks: a restore has checked them, and the calls write only places below `used`.
 * A stale entry can tangle the chains, so walks along those are counted.
 */

#define SIEVELET_NOWHERE_ 0xFFFFu
#define SIEVELET_FREED_PER_CALL_ 8u

typedef struct {
    uint32_t spread_seed, newest, oldest;
    /* The records, with those that have expired but are not yet freed; and the places in the ring. */
    uint32_t records, used, pushed_out;
} sievelet_age_ring_;

/* The words of a history's clock. It stamps records with its own time, which has two. No record
 * expires within the quiet ticks. */
enum {
    SIEVELET_TIME_,
    SIEVELET_IS_SET_,
    SIEVELET_ELAPSED_,
    SIEVELET_ELAPSED_HIGH_,
    SIEVELET_QUIET_TICKS_,
    SIEVELET_CLOCK_WORDS_
};

/* A place's links. The first two hold a place plus one. Any other number ends a chain. */
enum { SIEVELET_HEAD_, SIEVELET_CHAIN_, SIEVELET_NEWER_, SIEVELET_OLDER_, SIEVELET_LINKS_ };

/* A history and its shape. With no clock, `horizon` and `stamp_bytes` are 0. */
typedef struct {
    sievelet_age_ring_ *ring;
    uint32_t *clock;
    uint8_t *table;
    sievelet_range_ places;
    uint32_t most, horizon, stamp_bytes, link_bytes, key_bytes, value_bytes;
} sievelet_records_;

#define SIEVELET_RECORD_BYTES_(stamp_bytes, link_bytes, content_bytes)                             \
    ((stamp_bytes) + 4 * (link_bytes) + ((content_bytes) + 3) / 4 * 4)

SIEVELET_INLINE_ uint32_t sievelet_record_bytes_(const sievelet_records_ *h)
{
    return SIEVELET_RECORD_BYTES_(h->stamp_bytes, h->link_bytes, h->key_bytes + h->value_bytes);
}

SIEVELET_INLINE_ uint32_t sievelet_link_offset_(const sievelet_records_ *h, uint32_t link)
{
    return h->stamp_bytes + link * h->link_bytes;
}

SIEVELET_INLINE_ uint8_t *sievelet_place_(const sievelet_records_ *h, uint32_t place)
{
    return h->table + place * sievelet_record_bytes_(h);
}

SIEVELET_INLINE_ uint32_t sievelet_link_(const sievelet_records_ *h, const uint8_t *record, uint32_t link)
{
    return sievelet_read_(record + sievelet_link_offset_(h, link), h->link_bytes, h->link_bytes);
}

SIEVELET_INLINE_ void sievelet_set_link_(const sievelet_records_ *h, uint8_t *record, uint32_t link, uint32_t to)
{
    sievelet_write_(record + sievelet_link_offset_(h, link), h->link_bytes, h->link_bytes, to);
}

SIEVELET_INLINE_ sievelet_data_ sievelet_key_in_(const sievelet_records_ *h, const uint8_t *record)
{
    return sievelet_data_at_(record + sievelet_link_offset_(h, SIEVELET_LINKS_), h->key_bytes, 4);
}

SIEVELET_INLINE_ sievelet_data_ sievelet_value_in_(const sievelet_records_ *h, const uint8_t *record)
{
    uint32_t alignment = (h->key_bytes & 3) == 0 ? 4 : (h->key_bytes & 1) == 0 ? 2 : 1;
    return sievelet_data_at_(sievelet_key_in_(h, record).bytes + h->key_bytes, h->value_bytes, alignment);
}

/* The place that holds the head of the key's chain. */
SIEVELET_INLINE_ uint8_t *sievelet_bucket_(const sievelet_records_ *h, sievelet_data_ key)
{
    uint32_t hash = sievelet_hash_data_(h->ring->spread_seed, key);
    return sievelet_place_(h, h->most < SIEVELET_SMALL_RANGE_ ? sievelet_reduce_small_(&h->places, hash)
                                                              : sievelet_reduce_(&h->places, hash));
}

/* The key's record, even if it has expired, or null. */
SIEVELET_INLINE_ uint8_t *sievelet_seek_(const sievelet_records_ *h, sievelet_data_ key, const uint8_t *bucket,
                                         uint32_t *place)
{
    uint32_t next = sievelet_link_(h, bucket, SIEVELET_HEAD_) - 1, steps = h->places.length;
    while (next < h->places.length) {
        uint8_t *record = sievelet_place_(h, next);
        if (sievelet_are_equal_(sievelet_key_in_(h, record), key)) {
            *place = next;
            return record;
        }
        if (--steps == 0) break;
        next = sievelet_link_(h, record, SIEVELET_CHAIN_) - 1;
    }
    return NULL;
}

SIEVELET_INLINE_ void sievelet_unchain_(const sievelet_records_ *h, uint32_t place, const uint8_t *record)
{
    uint8_t *from = sievelet_bucket_(h, sievelet_key_in_(h, record)) + sievelet_link_offset_(h, SIEVELET_HEAD_);
    uint32_t next, steps = h->places.length;
    while ((next = sievelet_read_(from, h->link_bytes, h->link_bytes) - 1) != place) {
        if (next >= h->places.length || --steps == 0) return;
        from = sievelet_place_(h, next) + sievelet_link_offset_(h, SIEVELET_CHAIN_);
    }
    sievelet_write_(from, h->link_bytes, h->link_bytes, sievelet_link_(h, record, SIEVELET_CHAIN_));
}

SIEVELET_INLINE_ void sievelet_stamp_(const sievelet_records_ *h, uint8_t *record)
{
    if (h->stamp_bytes != 0) sievelet_write_(record, 4, 4, h->clock[SIEVELET_ELAPSED_]);
    if (h->stamp_bytes == 8) sievelet_write_(record + 4, 4, 4, h->clock[SIEVELET_ELAPSED_HIGH_]);
}

/* An age that does not fit is UINT32_MAX. */
SIEVELET_INLINE_ uint32_t sievelet_age_(const sievelet_records_ *h, const uint8_t *record)
{
    uint32_t now, stamp;
    if (h->stamp_bytes == 0) return 0;
    now = h->clock[SIEVELET_ELAPSED_];
    stamp = sievelet_read_(record, 4, 4);
    if (h->stamp_bytes == 8
        && (uint32_t)(h->clock[SIEVELET_ELAPSED_HIGH_] - sievelet_read_(record + 4, 4, 4)) != (now < stamp ? 1u : 0u))
        return UINT32_MAX;
    return (uint32_t)(now - stamp);
}

SIEVELET_INLINE_ bool sievelet_is_live_(const sievelet_records_ *h, const uint8_t *record)
{
    return sievelet_age_(h, record) <= h->horizon;
}

/* Puts a place in the ring, just newer than the newest, and makes it the newest. */
SIEVELET_INLINE_ void sievelet_splice_(const sievelet_records_ *h, uint32_t place, uint8_t *record)
{
    uint32_t newest = h->ring->newest, next;
    uint8_t *before = sievelet_place_(h, newest);
    h->ring->newest = place;
    sievelet_set_link_(h, record, SIEVELET_OLDER_, newest);
    next = sievelet_link_(h, before, SIEVELET_NEWER_);
    sievelet_set_link_(h, before, SIEVELET_NEWER_, place);
    sievelet_set_link_(h, record, SIEVELET_NEWER_, next);
    sievelet_set_link_(h, sievelet_place_(h, next), SIEVELET_OLDER_, place);
}

SIEVELET_INLINE_ void sievelet_renew_(const sievelet_records_ *h, uint32_t place, uint8_t *record)
{
    uint32_t older, newer;
    sievelet_stamp_(h, record);
    if (place == h->ring->newest) return;
    older = sievelet_link_(h, record, SIEVELET_OLDER_);
    newer = sievelet_link_(h, record, SIEVELET_NEWER_);
    if (place == h->ring->oldest) h->ring->oldest = newer;
    sievelet_set_link_(h, sievelet_place_(h, older), SIEVELET_NEWER_, newer);
    sievelet_set_link_(h, sievelet_place_(h, newer), SIEVELET_OLDER_, older);
    sievelet_splice_(h, place, record);
}

/* Frees any record, by way of the newest end. Its value stays in the place. */
SIEVELET_INLINE_ void sievelet_free_(const sievelet_records_ *h, uint32_t place, uint8_t *record)
{
    sievelet_unchain_(h, place, record);
    sievelet_renew_(h, place, record);
    h->ring->newest = sievelet_link_(h, record, SIEVELET_OLDER_);
    if (h->ring->records != 0) h->ring->records--;
}

/* Returns its place. */
SIEVELET_INLINE_ uint8_t *sievelet_drop_oldest_(const sievelet_records_ *h)
{
    uint32_t place = h->ring->oldest;
    uint8_t *record = sievelet_place_(h, place);
    h->ring->oldest = sievelet_link_(h, record, SIEVELET_NEWER_);
    sievelet_unchain_(h, place, record);
    return record;
}

SIEVELET_INLINE_ bool sievelet_is_full_(const sievelet_records_ *h)
{
    return h->ring->records == h->places.length;
}

/* Makes the newest record, for a key that has none. Its value is anything. */
SIEVELET_INLINE_ uint8_t *sievelet_append_(const sievelet_records_ *h, sievelet_data_ key, uint8_t *bucket)
{
    sievelet_age_ring_ *ring = h->ring;
    uint8_t *record;
    if (sievelet_is_full_(h)) {
        sievelet_count_(&ring->pushed_out);
        ring->newest = ring->oldest;
        record = sievelet_drop_oldest_(h);
    } else if (ring->records++ == ring->used) {
        record = sievelet_place_(h, ring->used);
        sievelet_splice_(h, ring->used++, record);
    } else {
        ring->newest = sievelet_link_(h, sievelet_place_(h, ring->newest), SIEVELET_NEWER_);
        record = sievelet_place_(h, ring->newest);
    }
    sievelet_stamp_(h, record);
    sievelet_assign_(sievelet_key_in_(h, record), key);
    sievelet_set_link_(h, record, SIEVELET_CHAIN_, sievelet_link_(h, bucket, SIEVELET_HEAD_));
    sievelet_set_link_(h, bucket, SIEVELET_HEAD_, ring->newest + 1);
    return record;
}

/* The clock follows the ring. So does the table, unless it lies in a buffer. */
SIEVELET_INLINE_ void sievelet_reset_records_(const sievelet_records_ *h, uint32_t spread_seed)
{
    size_t state_bytes = sizeof *h->ring + (h->horizon != 0 ? 4u * SIEVELET_CLOCK_WORDS_ : 0);
    size_t table_bytes = (size_t)(h->places.length * sievelet_record_bytes_(h));
    if (h->table == (uint8_t *)h->ring + state_bytes) state_bytes += table_bytes;
    else sievelet_zero_(h->table, table_bytes);
    sievelet_zero_(h->ring, state_bytes);
    h->ring->spread_seed = spread_seed;
}

/* ---- The expiry of records: clock.rs and history/ring.rs ---- */

SIEVELET_INLINE_ void sievelet_elapse_(const sievelet_records_ *h, uint32_t ticks)
{
    h->clock[SIEVELET_ELAPSED_] += ticks;
    if (h->stamp_bytes == 8 && h->clock[SIEVELET_ELAPSED_] < ticks) h->clock[SIEVELET_ELAPSED_HIGH_]++;
}

/* Moves the clock, if that is a step forwards in which no record can expire. */
SIEVELET_INLINE_ bool sievelet_step_quietly_(const sievelet_records_ *h, uint32_t now)
{
    uint32_t ticks = now - h->clock[SIEVELET_TIME_];
    if (ticks >= h->clock[SIEVELET_QUIET_TICKS_]) return false;
    h->clock[SIEVELET_TIME_] = now;
    h->clock[SIEVELET_QUIET_TICKS_] -= ticks;
    sievelet_elapse_(h, ticks);
    return true;
}

/* No time has passed at the first call, or after a step backwards of up to the horizon. */
SIEVELET_INLINE_ uint32_t sievelet_ticks_until_(const sievelet_records_ *h, uint32_t now)
{
    uint32_t ticks = now - h->clock[SIEVELET_TIME_];
    return h->clock[SIEVELET_IS_SET_] != 0 && ticks <= UINT32_MAX - h->horizon ? ticks : 0;
}

/* Lets time pass, frees some expired records, and notes when the next one expires. */
SIEVELET_INLINE_ void sievelet_expire_(const sievelet_records_ *h, uint32_t ticks)
{
    uint32_t freed;
    /* A longer step would expire nothing more, and could make an age wrap. */
    sievelet_elapse_(h, sievelet_min_(ticks, h->horizon + 1));
    h->clock[SIEVELET_QUIET_TICKS_] = 0;
    for (freed = 0; freed < SIEVELET_FREED_PER_CALL_; freed++) {
        uint32_t age = h->ring->records != 0 ? sievelet_age_(h, sievelet_place_(h, h->ring->oldest)) : 0;
        if (age <= h->horizon) {
            h->clock[SIEVELET_QUIET_TICKS_] = h->horizon - age + 1;
            return;
        }
        h->ring->records--;
        sievelet_drop_oldest_(h);
    }
}

SIEVELET_INLINE_ void sievelet_step_clock_(const sievelet_records_ *h, uint32_t now)
{
    uint32_t ticks = sievelet_ticks_until_(h, now);
    if (ticks != 0 || h->clock[SIEVELET_IS_SET_] == 0) h->clock[SIEVELET_TIME_] = now;
    h->clock[SIEVELET_IS_SET_] = 1;
    sievelet_expire_(h, ticks);
}

SIEVELET_INLINE_ void sievelet_resume_records_(const sievelet_records_ *h, uint32_t ticks_off)
{
    sievelet_expire_(h, ticks_off);
    h->clock[SIEVELET_TIME_] = h->clock[SIEVELET_IS_SET_] = h->clock[SIEVELET_QUIET_TICKS_] = 0;
}

/* ---- The calls of a History: history/calls.rs and entry.rs. The clock has been moved before. ---- */

SIEVELET_INLINE_ sievelet_entry sievelet_entry_at_(uint32_t place, bool exists, bool is_new)
{
    sievelet_entry entry;
    entry.place_ = (uint16_t)place;
    entry.exists = exists;
    entry.is_new = is_new;
    return entry;
}

SIEVELET_INLINE_ sievelet_entry sievelet_no_entry_(void)
{
    return sievelet_entry_at_(SIEVELET_NOWHERE_, false, false);
}

/* Whatever the entry holds, a place that passes this lies in the ring. */
SIEVELET_INLINE_ bool sievelet_reaches_(const sievelet_records_ *h, sievelet_entry entry)
{
    return entry.exists && entry.place_ < h->ring->used;
}

/* A history that has had no `init` has no places. */
SIEVELET_INLINE_ uint8_t *sievelet_locate_(const sievelet_records_ *h, sievelet_data_ key, uint32_t *place)
{
    return h->places.length != 0 ? sievelet_seek_(h, key, sievelet_bucket_(h, key), place) : NULL;
}

SIEVELET_INLINE_ sievelet_entry sievelet_enter_(const sievelet_records_ *h, sievelet_data_ key, bool may_push_out)
{
    uint8_t *bucket, *record;
    uint32_t place = 0;
    if (h->places.length == 0) return sievelet_no_entry_();
    bucket = sievelet_bucket_(h, key);
    record = sievelet_seek_(h, key, bucket, &place);
    if (record != NULL) {
        if (sievelet_is_live_(h, record)) return sievelet_entry_at_(place, true, false);
        sievelet_renew_(h, place, record);
    } else {
        if (!may_push_out && sievelet_is_full_(h)) return sievelet_no_entry_();
        record = sievelet_append_(h, key, bucket);
    }
    sievelet_erase_(sievelet_value_in_(h, record));
    return sievelet_entry_at_(h->ring->newest, true, true);
}

/* The key's record, if that is still live after `ticks` more. */
SIEVELET_INLINE_ sievelet_entry sievelet_find_(const sievelet_records_ *h, sievelet_data_ key, uint32_t ticks)
{
    uint32_t place = 0;
    const uint8_t *record = sievelet_locate_(h, key, &place);
    bool exists = record != NULL && ticks <= h->horizon && sievelet_age_(h, record) <= h->horizon - ticks;
    return exists ? sievelet_entry_at_(place, true, false) : sievelet_no_entry_();
}

SIEVELET_INLINE_ sievelet_entry sievelet_if_live_(const sievelet_records_ *h, uint32_t place)
{
    bool exists = h->ring->records != 0 && sievelet_is_live_(h, sievelet_place_(h, place));
    return exists ? sievelet_entry_at_(place, true, false) : sievelet_no_entry_();
}

/* `link` is NEWER or OLDER. */
SIEVELET_INLINE_ sievelet_entry sievelet_neighbour_(const sievelet_records_ *h, sievelet_entry entry, uint32_t link)
{
    uint32_t end = link == SIEVELET_NEWER_ ? h->ring->newest : h->ring->oldest;
    if (!sievelet_reaches_(h, entry) || entry.place_ == end) return sievelet_no_entry_();
    return sievelet_if_live_(h, sievelet_link_(h, sievelet_place_(h, entry.place_), link));
}

/* Steps over the expired records that are not yet freed. Returns how many records are live. */
SIEVELET_INLINE_ uint32_t sievelet_skip_expired_(const sievelet_records_ *h, uint32_t *oldest)
{
    uint32_t live = h->ring->records;
    *oldest = h->ring->oldest;
    for (; live != 0 && !sievelet_is_live_(h, sievelet_place_(h, *oldest)); live--)
        *oldest = sievelet_link_(h, sievelet_place_(h, *oldest), SIEVELET_NEWER_);
    return live;
}

SIEVELET_INLINE_ uint32_t sievelet_live_records_(const sievelet_records_ *h)
{
    uint32_t oldest;
    return sievelet_skip_expired_(h, &oldest);
}

SIEVELET_INLINE_ sievelet_entry sievelet_oldest_(const sievelet_records_ *h)
{
    uint32_t oldest;
    return sievelet_skip_expired_(h, &oldest) != 0 ? sievelet_entry_at_(oldest, true, false) : sievelet_no_entry_();
}

SIEVELET_INLINE_ void sievelet_entry_key_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ key)
{
    if (sievelet_reaches_(h, entry)) sievelet_assign_(key, sievelet_key_in_(h, sievelet_place_(h, entry.place_)));
    else sievelet_erase_(key);
}

/* `value` is the user's whole variable, which for `sievelet_nothing` is longer than the record's. */
SIEVELET_INLINE_ void sievelet_entry_get_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ value)
{
    if (sievelet_reaches_(h, entry) && h->value_bytes != 0)
        sievelet_assign_(value, sievelet_value_in_(h, sievelet_place_(h, entry.place_)));
    else sievelet_erase_(value);
}

/* Writes the value only if there is a record, and a variable for it. */
SIEVELET_INLINE_ bool sievelet_hand_over_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ value)
{
    if (entry.exists && value.bytes != NULL) sievelet_entry_get_(h, entry, value);
    return entry.exists;
}

SIEVELET_INLINE_ void sievelet_entry_set_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ value)
{
    if (sievelet_reaches_(h, entry) && h->value_bytes != 0)
        sievelet_assign_(sievelet_value_in_(h, sievelet_place_(h, entry.place_)), value);
}

SIEVELET_INLINE_ uint32_t sievelet_entry_age_(const sievelet_records_ *h, sievelet_entry entry)
{
    return sievelet_reaches_(h, entry) ? sievelet_age_(h, sievelet_place_(h, entry.place_)) : 0;
}

SIEVELET_INLINE_ void sievelet_entry_renew_(const sievelet_records_ *h, sievelet_entry entry)
{
    if (sievelet_reaches_(h, entry)) sievelet_renew_(h, entry.place_, sievelet_place_(h, entry.place_));
}

SIEVELET_INLINE_ bool sievelet_entry_remove_(const sievelet_records_ *h, sievelet_entry entry)
{
    if (sievelet_reaches_(h, entry)) sievelet_free_(h, entry.place_, sievelet_place_(h, entry.place_));
    return entry.exists;
}

/* Gives a history its places in the caller's buffer, or changes nothing. */
SIEVELET_FUNCTION_ sievelet_status sievelet_lend_(uint8_t **table, sievelet_range_ *places, uint32_t most,
                                                  uint32_t record_bytes, void *buffer, size_t size, uint32_t last)
{
    uint32_t skipped = (uint32_t)((0u - (uintptr_t)buffer) & 3u);
    if (last == 0 || last > most) return SIEVELET_OTHER_SHAPE;
    if (buffer == NULL || size < skipped + last * record_bytes) return SIEVELET_TOO_SHORT;
    *table = (uint8_t *)buffer + skipped;
    *places = sievelet_range_of_(last);
    return SIEVELET_OK;
}

/* ---- A record for each sender: changes/, sequences/, replay_guard/ and trail.rs ---- */

SIEVELET_INLINE_ sievelet_verdict sievelet_observe_reading_(const sievelet_records_ *h, sievelet_data_ sender,
                                                            sievelet_data_ reading)
{
    sievelet_entry entry = sievelet_enter_(h, sender, true);
    uint8_t *record = sievelet_place_(h, entry.place_);
    reading.length = h->value_bytes;
    if (!entry.is_new && sievelet_are_equal_(sievelet_value_in_(h, record), reading)) return SIEVELET_DUPLICATE;
    sievelet_assign_(sievelet_value_in_(h, record), reading);
    sievelet_renew_(h, entry.place_, record);
    return SIEVELET_NEW;
}

/* A value is the highest counter, and then its trail: bit n stands for the counter n below that.
 * The highest has come, whatever bit 0 says. */
#define SIEVELET_TRAIL_LENGTH_ 32u

SIEVELET_INLINE_ sievelet_data_ sievelet_highest_in_(const sievelet_records_ *h, const uint8_t *record)
{
    sievelet_data_ highest = sievelet_value_in_(h, record);
    highest.length -= 4;
    return highest;
}

SIEVELET_INLINE_ sievelet_data_ sievelet_trail_in_(const sievelet_records_ *h, const uint8_t *record)
{
    sievelet_data_ highest = sievelet_highest_in_(h, record);
    return sievelet_data_at_(highest.bytes + highest.length, 4, sievelet_min_(highest.alignment, highest.length));
}

/* A counter this far ahead becomes the highest. */
SIEVELET_INLINE_ void sievelet_move_up_(sievelet_data_ trail, uint32_t ahead)
{
    sievelet_set_word_at_(trail, 0, sievelet_shift_up_(sievelet_word_at_(trail, 0) | 1, ahead) | 1);
}

SIEVELET_INLINE_ bool sievelet_has_come_(sievelet_data_ trail, uint32_t behind)
{
    return ((sievelet_word_at_(trail, 0) | 1) >> behind & 1) != 0;
}

SIEVELET_INLINE_ void sievelet_fill_in_(sievelet_data_ trail, uint32_t behind)
{
    sievelet_set_word_at_(trail, 0, sievelet_word_at_(trail, 0) | UINT32_C(1) << behind);
}

SIEVELET_INLINE_ sievelet_verdict sievelet_observe_counter_(const sievelet_records_ *h, sievelet_data_ sender,
                                                            uint32_t counter, uint32_t bits)
{
    sievelet_entry entry = sievelet_enter_(h, sender, true);
    uint8_t *record = sievelet_place_(h, entry.place_);
    sievelet_data_ highest = sievelet_highest_in_(h, record), trail = sievelet_trail_in_(h, record);
    uint32_t behind = (uint32_t)(sievelet_word_at_(highest, 0) - counter) & sievelet_mask_(bits);
    if (entry.is_new || behind >= SIEVELET_TRAIL_LENGTH_) {
        /* A restart needs no case of its own: like a long leap, it leaves no bit of the trail. */
        sievelet_move_up_(trail, entry.is_new ? SIEVELET_TRAIL_LENGTH_ : (0u - behind) & sievelet_mask_(bits));
        sievelet_set_word_at_(highest, 0, counter);
    } else {
        if (sievelet_has_come_(trail, behind)) return SIEVELET_DUPLICATE;
        sievelet_fill_in_(trail, behind);
    }
    sievelet_renew_(h, entry.place_, record);
    return SIEVELET_NEW;
}

/* Once a guard has lost records, a sender that seems new may be one of those. */
SIEVELET_INLINE_ bool sievelet_is_shut_(const sievelet_records_ *h)
{
    return h->ring->pushed_out != 0;
}

SIEVELET_INLINE_ void sievelet_shut_(const sievelet_records_ *h)
{
    sievelet_reset_records_(h, h->ring->spread_seed);
    h->ring->pushed_out = 1;
}

SIEVELET_INLINE_ uint64_t sievelet_highest_(const sievelet_records_ *h, const uint8_t *record)
{
    sievelet_data_ highest = sievelet_highest_in_(h, record);
    return sievelet_word_at_(highest, 0) | (highest.length == 8 ? (uint64_t)sievelet_word_at_(highest, 4) << 32 : 0);
}

/* `record` is the sender's, or null. */
SIEVELET_INLINE_ sievelet_refusal sievelet_judge_(const sievelet_records_ *h, const uint8_t *record, uint64_t counter)
{
    uint64_t highest;
    if (record == NULL) return sievelet_is_full_(h) || sievelet_is_shut_(h) ? SIEVELET_FULL : SIEVELET_ACCEPTED;
    highest = sievelet_highest_(h, record);
    if (counter > highest) return SIEVELET_ACCEPTED;
    if (highest - counter >= SIEVELET_TRAIL_LENGTH_) return SIEVELET_TOO_OLD;
    return sievelet_has_come_(sievelet_trail_in_(h, record), (uint32_t)(highest - counter)) ? SIEVELET_SEEN
                                                                                            : SIEVELET_ACCEPTED;
}

SIEVELET_INLINE_ sievelet_refusal sievelet_check_counter_(const sievelet_records_ *h, sievelet_data_ sender,
                                                          uint64_t counter)
{
    uint32_t place;
    return sievelet_judge_(h, sievelet_locate_(h, sender, &place), counter);
}

SIEVELET_INLINE_ sievelet_refusal sievelet_accept_(const sievelet_records_ *h, sievelet_data_ sender, uint64_t counter)
{
    uint32_t place, ahead = SIEVELET_TRAIL_LENGTH_;
    uint8_t *bucket = sievelet_bucket_(h, sender), *record = sievelet_seek_(h, sender, bucket, &place);
    sievelet_refusal refusal = sievelet_judge_(h, record, counter);
    if (refusal != SIEVELET_ACCEPTED) return refusal;
    if (record == NULL) {
        record = sievelet_append_(h, sender, bucket);
    } else {
        uint64_t highest = sievelet_highest_(h, record);
        if (counter < highest) {
            sievelet_fill_in_(sievelet_trail_in_(h, record), (uint32_t)(highest - counter));
            return SIEVELET_ACCEPTED;
        }
        if (counter - highest < ahead) ahead = (uint32_t)(counter - highest);
    }
    sievelet_move_up_(sievelet_trail_in_(h, record), ahead);
    sievelet_set_word_at_(sievelet_highest_in_(h, record), 0, (uint32_t)counter);
    if (sievelet_highest_in_(h, record).length == 8)
        sievelet_set_word_at_(sievelet_highest_in_(h, record), 4, (uint32_t)(counter >> 32));
    return SIEVELET_ACCEPTED;
}

/* ---- Whether a stored table of records is sound: history/stored.rs. docs/format.md has the rules. ---- */

enum {
    SIEVELET_NEWEST_REGISTER_,
    SIEVELET_OLDEST_REGISTER_,
    SIEVELET_RECORDS_REGISTER_,
    SIEVELET_USED_REGISTER_,
    SIEVELET_PUSHED_OUT_REGISTER_,
    /* The first four words of the clock follow. */
    SIEVELET_CLOCK_REGISTER_,
    SIEVELET_HISTORY_REGISTERS_ = 9
};

/* A table that starts at `start` in a source. Only the shape of `h` is used. */
typedef struct {
    const sievelet_records_ *h;
    const sievelet_stored_ *stored;
    sievelet_source_ *source;
    uint32_t start;
} sievelet_image_;

SIEVELET_FUNCTION_ uint32_t sievelet_clock_register_(const sievelet_stored_ *stored, uint32_t word)
{
    return sievelet_register_(stored, SIEVELET_CLOCK_REGISTER_ + word);
}

SIEVELET_FUNCTION_ bool sievelet_registers_suit_(const sievelet_records_ *h, const sievelet_stored_ *stored)
{
    uint32_t used = sievelet_register_(stored, SIEVELET_USED_REGISTER_), places = used != 0 ? used : 1;
    uint32_t is_set = sievelet_clock_register_(stored, SIEVELET_IS_SET_);
    return sievelet_register_(stored, SIEVELET_NEWEST_REGISTER_) < places
        && sievelet_register_(stored, SIEVELET_OLDEST_REGISTER_) < places
        && sievelet_register_(stored, SIEVELET_RECORDS_REGISTER_) <= used && used <= h->places.length
        && (is_set == 1 || (is_set | sievelet_clock_register_(stored, SIEVELET_TIME_)) == 0)
        && (h->stamp_bytes == 8 || sievelet_clock_register_(stored, SIEVELET_ELAPSED_HIGH_) == 0)
        && (h->stamp_bytes != 0 || (is_set | sievelet_clock_register_(stored, SIEVELET_ELAPSED_)) == 0);
}

/* A device may give other bytes at each reading, so every place is checked here. */
SIEVELET_FUNCTION_ uint32_t sievelet_field_(const sievelet_image_ *image, uint32_t place, uint32_t offset,
                                            uint32_t length)
{
    if (place >= image->h->places.length) return SIEVELET_NOWHERE_;
    return sievelet_fetch_number_(image->source, image->start + place * sievelet_record_bytes_(image->h) + offset,
                                  sievelet_min_(length, 4));
}

SIEVELET_FUNCTION_ uint32_t sievelet_stored_link_(const sievelet_image_ *image, uint32_t place, uint32_t link)
{
    return sievelet_field_(image, place, sievelet_link_offset_(image->h, link), image->h->link_bytes);
}

SIEVELET_FUNCTION_ uint32_t sievelet_stored_key_(const sievelet_image_ *image, uint32_t place, uint32_t offset)
{
    const sievelet_records_ *h = image->h;
    return sievelet_field_(image, place, sievelet_link_offset_(h, SIEVELET_LINKS_) + offset, h->key_bytes - offset);
}

/* Where each link is matched by the link back, a walk meets no place twice before it returns. */
SIEVELET_FUNCTION_ bool sievelet_ring_is_closed_(const sievelet_image_ *image)
{
    uint32_t newest = sievelet_register_(image->stored, SIEVELET_NEWEST_REGISTER_), place = newest;
    uint32_t used = sievelet_register_(image->stored, SIEVELET_USED_REGISTER_), length = used != 0 ? used : 1, left;
    for (left = length; left != 0; left--) {
        uint32_t older = sievelet_stored_link_(image, place, SIEVELET_OLDER_);
        if (older >= length || sievelet_stored_link_(image, older, SIEVELET_NEWER_) != place
            || (older == newest) != (left == 1))
            return false;
        place = older;
    }
    return true;
}

SIEVELET_FUNCTION_ bool sievelet_chains_are_as_long_(const sievelet_image_ *image)
{
    uint32_t left = sievelet_register_(image->stored, SIEVELET_RECORDS_REGISTER_), bucket;
    for (bucket = 0; bucket < image->h->places.length; bucket++) {
        uint32_t link = sievelet_stored_link_(image, bucket, SIEVELET_HEAD_);
        for (; link - 1 < image->h->places.length; link = sievelet_stored_link_(image, link - 1, SIEVELET_CHAIN_))
            if (left-- == 0) return false;
    }
    return left == 0;
}

SIEVELET_FUNCTION_ bool sievelet_is_reached_(const sievelet_image_ *image, uint32_t place)
{
    const sievelet_records_ *h = image->h;
    sievelet_digest_ state = {0, 0};
    uint32_t offset, link, steps = h->places.length;
    state.first = sievelet_stored_seed_(image->stored);
    for (offset = 0; offset < h->key_bytes; offset += 4)
        state = sievelet_absorb_(state, sievelet_stored_key_(image, place, offset));
    link = sievelet_reduce_(&h->places, sievelet_finish_(state, h->key_bytes).first);
    link = sievelet_stored_link_(image, link, SIEVELET_HEAD_);
    for (; link != place + 1; link = sievelet_stored_link_(image, link - 1, SIEVELET_CHAIN_)) {
        offset = 0;
        while (offset < h->key_bytes
               && sievelet_stored_key_(image, link - 1, offset) == sievelet_stored_key_(image, place, offset))
            offset += 4;
        if (link - 1 >= h->places.length || offset >= h->key_bytes || --steps == 0) return false;
    }
    return true;
}

/* The age, in the width of a stamp. */
SIEVELET_FUNCTION_ uint64_t sievelet_stored_age_(const sievelet_image_ *image, uint32_t place)
{
    uint64_t now = sievelet_clock_register_(image->stored, SIEVELET_ELAPSED_);
    uint64_t stamp = sievelet_field_(image, place, 0, image->h->stamp_bytes);
    if (image->h->stamp_bytes != 8) return (uint32_t)(now - stamp);
    now |= (uint64_t)sievelet_clock_register_(image->stored, SIEVELET_ELAPSED_HIGH_) << 32;
    return now - (stamp | (uint64_t)sievelet_field_(image, place, 4, 4) << 32);
}

/* It looks each key up, so keys that all share a chain take a time that grows with their square. */
SIEVELET_FUNCTION_ bool sievelet_is_sound_(const sievelet_image_ *image)
{
    uint32_t place = sievelet_register_(image->stored, SIEVELET_NEWEST_REGISTER_);
    uint32_t left = sievelet_register_(image->stored, SIEVELET_RECORDS_REGISTER_);
    uint64_t previous_age = 0;
    if (!sievelet_ring_is_closed_(image) || !sievelet_chains_are_as_long_(image)) return false;
    for (; left != 0; left--, place = sievelet_stored_link_(image, place, SIEVELET_OLDER_)) {
        /* Each call until the record is freed may age it by the horizon and a tick. */
        uint32_t calls = (left - 1) / SIEVELET_FREED_PER_CALL_ + 1;
        uint64_t age = sievelet_stored_age_(image, place), greatest = ~(uint64_t)0 >> 1;
        if (image->h->stamp_bytes != 8) greatest = UINT32_MAX - sievelet_multiply_(calls, image->h->horizon + 1);
        if (age < previous_age || age > greatest || !sievelet_is_reached_(image, place)) return false;
        previous_age = age;
    }
    return sievelet_stored_link_(image, place, SIEVELET_NEWER_)
        == sievelet_register_(image->stored, SIEVELET_OLDEST_REGISTER_);
}

/* ---- Saving and restoring records ----
 *
 * In a caller's buffer, the widths of stamps and links follow from `most`. In a snapshot they follow
 * from `last`, so they may be narrower there.
 */

#define SIEVELET_LINK_BYTES_(last) ((last) <= 255 ? 1 : 2)
/* From the bit lengths of ceil(last / 8) and of the horizon. */
#define SIEVELET_STAMP_BYTES_(call_bits, horizon_bits) ((horizon_bits) == 0 ? 0 : (call_bits) + (horizon_bits) <= 32 ? 4 : 8)

/* Gives `narrow` the shape that is stored for `h`. */
SIEVELET_FUNCTION_ void sievelet_describe_(const sievelet_records_ *h, sievelet_records_ *narrow,
                                           sievelet_layout_ *layout)
{
    uint32_t last = h->places.length, horizon_bits = sievelet_bit_length_(h->horizon);
    sievelet_copy_((uint8_t *)narrow, (const uint8_t *)h, sizeof *h);
    narrow->link_bytes = SIEVELET_LINK_BYTES_(last);
    narrow->stamp_bytes = SIEVELET_STAMP_BYTES_(sievelet_bit_length_((last + 7) / 8), horizon_bits);
    layout->kind = SIEVELET_HISTORY_KIND_;
    layout->parameters[0] = last;
    layout->parameters[1] = h->key_bytes | h->value_bytes << 16;
    layout->parameters[2] = h->horizon;
    layout->table_bytes = last * sievelet_record_bytes_(narrow);
    layout->registers = SIEVELET_HISTORY_REGISTERS_;
}

SIEVELET_FUNCTION_ uint32_t sievelet_snapshot_size_(const sievelet_records_ *h)
{
    sievelet_records_ narrow;
    sievelet_layout_ layout;
    sievelet_describe_(h, &narrow, &layout);
    return layout.table_bytes + sievelet_overhead_(&layout);
}

/* Copies a record's stamp and links to other widths, and to any address. A wider stamp gets the high
 * word that gives it the same age at the time `now`. */
SIEVELET_FUNCTION_ void sievelet_convert_(const sievelet_records_ *to, uint8_t *start, const sievelet_records_ *from,
                                          const uint8_t *record, uint32_t now)
{
    uint32_t link;
    sievelet_copy_(start, record, sievelet_min_(to->stamp_bytes, from->stamp_bytes));
    if (to->stamp_bytes > from->stamp_bytes) sievelet_store_(start + 4, 32, sievelet_word_(record, 0) > now ? UINT32_MAX : 0);
    for (link = 0; link < SIEVELET_LINKS_; link++)
        sievelet_store_(start + sievelet_link_offset_(to, link), 8 * to->link_bytes,
                        sievelet_load_(record + sievelet_link_offset_(from, link), 8 * from->link_bytes));
}

#define SIEVELET_LONGEST_START_ 16

SIEVELET_FUNCTION_ void sievelet_emit_narrowed_(sievelet_sink_ *sink, const sievelet_records_ *h,
                                                const sievelet_records_ *narrow)
{
    uint32_t place, start_bytes = sievelet_link_offset_(narrow, SIEVELET_LINKS_);
    uint8_t start[SIEVELET_LONGEST_START_];
    for (place = 0; place < h->places.length; place++) {
        const uint8_t *record = sievelet_place_(h, place);
        sievelet_convert_(narrow, start, h, record, 0);
        sievelet_emit_(sink, start, start_bytes);
        sievelet_emit_(sink, sievelet_key_in_(h, record).bytes, sievelet_record_bytes_(narrow) - start_bytes);
    }
}

/* The last record moves first, so that none is overwritten before it has moved. */
SIEVELET_FUNCTION_ void sievelet_widen_(const sievelet_records_ *h, const sievelet_records_ *narrow, uint32_t now)
{
    uint32_t place = h->places.length, start_bytes = sievelet_link_offset_(h, SIEVELET_LINKS_);
    uint8_t start[SIEVELET_LONGEST_START_];
    while (place-- != 0) {
        uint8_t *to = sievelet_place_(h, place), *from = sievelet_place_(narrow, place);
        uint32_t left = sievelet_record_bytes_(h) - start_bytes;
        sievelet_convert_(h, start, narrow, from, now);
        while (left-- != 0) to[start_bytes + left] = sievelet_key_in_(narrow, from).bytes[left];
        sievelet_copy_(to, start, start_bytes);
    }
}

SIEVELET_FUNCTION_ sievelet_status sievelet_save_records_(const sievelet_records_ *h, sievelet_sink_ *sink)
{
    sievelet_records_ narrow;
    sievelet_layout_ layout;
    uint32_t word;
    if (h->places.length == 0) return SIEVELET_OTHER_SHAPE;
    sievelet_describe_(h, &narrow, &layout);
    sievelet_begin_(sink, &layout, h->ring->spread_seed);
    if (sievelet_record_bytes_(h) == sievelet_record_bytes_(&narrow)) sievelet_emit_(sink, h->table, layout.table_bytes);
    else sievelet_emit_narrowed_(sink, h, &narrow);
    sievelet_emit_word_(sink, h->ring->newest);
    sievelet_emit_word_(sink, h->ring->oldest);
    sievelet_emit_word_(sink, h->ring->records);
    sievelet_emit_word_(sink, h->ring->used);
    sievelet_emit_word_(sink, h->ring->pushed_out);
    for (word = 0; word < SIEVELET_QUIET_TICKS_; word++) {
        bool is_stored = narrow.stamp_bytes >= (word == SIEVELET_ELAPSED_HIGH_ ? 8u : 4u);
        sievelet_emit_word_(sink, is_stored ? h->clock[word] : 0);
    }
    return sievelet_end_(sink);
}

SIEVELET_FUNCTION_ void sievelet_take_registers_(const sievelet_records_ *h, const sievelet_stored_ *stored)
{
    uint32_t word;
    h->ring->spread_seed = sievelet_stored_seed_(stored);
    h->ring->newest = sievelet_register_(stored, SIEVELET_NEWEST_REGISTER_);
    h->ring->oldest = sievelet_register_(stored, SIEVELET_OLDEST_REGISTER_);
    h->ring->records = sievelet_register_(stored, SIEVELET_RECORDS_REGISTER_);
    h->ring->used = sievelet_register_(stored, SIEVELET_USED_REGISTER_);
    h->ring->pushed_out = sievelet_register_(stored, SIEVELET_PUSHED_OUT_REGISTER_);
    if (h->horizon == 0) return;
    for (word = 0; word < SIEVELET_QUIET_TICKS_; word++) h->clock[word] = sievelet_clock_register_(stored, word);
    h->clock[SIEVELET_QUIET_TICKS_] = 0;
}

/* As in Rust, an unsound table leaves a history empty. For a guard it is an error. */
SIEVELET_FUNCTION_ sievelet_status sievelet_restore_records_(const sievelet_records_ *h, bool is_guard,
                                                             sievelet_stored_ *stored)
{
    sievelet_records_ narrow;
    sievelet_layout_ layout;
    sievelet_source_ loaded;
    sievelet_image_ image;
    sievelet_status status;
    if (h->places.length == 0) return SIEVELET_OTHER_SHAPE;
    sievelet_describe_(h, &narrow, &layout);
    status = sievelet_inspect_(stored, &layout);
    if (status != SIEVELET_OK) return status;
    if (!sievelet_registers_suit_(&narrow, stored)) return SIEVELET_INCONSISTENT;
    image.h = &narrow;
    image.stored = stored;
    image.source = &stored->source;
    image.start = SIEVELET_HEADER_BYTES_;
    if (is_guard && !sievelet_is_compressed_(stored->header) && !sievelet_is_sound_(&image))
        status = SIEVELET_INCONSISTENT;
    if (stored->source.has_failed) return SIEVELET_TOO_SHORT;
    if (status != SIEVELET_OK) return status;

    status = sievelet_load_table_(stored, &layout, h->table);
    sievelet_aim_source_(&loaded, sievelet_read_from_buffer_, h->table, (size_t)layout.table_bytes);
    image.source = &loaded;
    image.start = 0;
    if (status == SIEVELET_OK && sievelet_is_sound_(&image)) {
        if (sievelet_record_bytes_(h) != sievelet_record_bytes_(&narrow))
            sievelet_widen_(h, &narrow, sievelet_clock_register_(stored, SIEVELET_ELAPSED_));
        sievelet_take_registers_(h, stored);
        return SIEVELET_OK;
    }
    sievelet_reset_records_(h, status == SIEVELET_OK ? sievelet_stored_seed_(stored) : h->ring->spread_seed);
    if (!is_guard) return status;
    sievelet_shut_(h);
    return status == SIEVELET_OK ? SIEVELET_INCONSISTENT : status;
}

/* ---- Sets: bloom/, blocked_bloom/, cuckoo/ and xor/ ---- */

#define SIEVELET_MAX_KEYS_ (UINT32_C(1) << 30)
#define SIEVELET_MAX_WORDS_ (UINT32_C(1) << 26)

typedef bool sievelet_lookup_function_(const sievelet_set *set, uint32_t first, uint32_t second);

struct sievelet_set_ {
    /* Null until the set is open. A pointer, so that only the kinds that are opened are linked. */
    sievelet_lookup_function_ *holds_;
    const uint8_t *table_;
    uint32_t table_bytes_, spread_seed_;
    /* The shape's three words. docs/format.md gives their meaning for each kind. */
    uint32_t keys_, size_, details_;
    /* What a hash chooses from. */
    sievelet_range_ range_;
};

/* Byte `index` of the shape's last word. */
SIEVELET_INLINE_ uint32_t sievelet_detail_(const sievelet_set *set, uint32_t index)
{
    return set->details_ >> 8 * index & 0xFF;
}

SIEVELET_INLINE_ bool sievelet_is_between_(uint32_t x, uint32_t least, uint32_t most)
{
    return least <= x && x <= most;
}

/* Checks that the input starts with an intact snapshot of this kind. */
SIEVELET_FUNCTION_ sievelet_status sievelet_check_(const uint8_t *snapshot, size_t size, uint32_t kind)
{
    uint32_t end;
    sievelet_status status = size < SIEVELET_FRAME_BYTES_ ? SIEVELET_TOO_SHORT : sievelet_check_start_(snapshot, size);
    if (status != SIEVELET_OK) return status;
    end = sievelet_length_(snapshot) - 4;
    if (sievelet_checksum_(0, snapshot, end) != sievelet_word_(snapshot + end, 0)) return SIEVELET_BAD_CHECKSUM;
    return sievelet_check_kind_(snapshot, kind);
}

/* The part of opening that all kinds share. The set still contains nothing. */
SIEVELET_FUNCTION_ sievelet_status sievelet_read_header_(sievelet_set *set, const void *input, size_t size,
                                                         uint32_t kind, uint8_t key_type)
{
    const uint8_t *snapshot = (const uint8_t *)input;
    sievelet_status status = sievelet_check_(snapshot, size, kind);
    uint8_t tag;
    sievelet_zero_(set, sizeof *set);
    set->holds_ = NULL;
    if (status != SIEVELET_OK) return status;
    if (sievelet_is_compressed_(snapshot)) return SIEVELET_COMPRESSED;
    tag = snapshot[SIEVELET_KEY_TYPE_AT_];
    if (tag != key_type && tag != SIEVELET_KEY_ANY && key_type != SIEVELET_KEY_ANY) return SIEVELET_OTHER_KEY_TYPE;
    set->table_ = snapshot + SIEVELET_HEADER_BYTES_;
    set->table_bytes_ = sievelet_length_(snapshot) - SIEVELET_FRAME_BYTES_;
    set->spread_seed_ = sievelet_spread_(sievelet_word_(snapshot, SIEVELET_SEED_WORD_));
    set->keys_ = sievelet_word_(snapshot, SIEVELET_SHAPE_WORD_);
    set->size_ = sievelet_word_(snapshot, SIEVELET_SHAPE_WORD_ + 1);
    set->details_ = sievelet_word_(snapshot, SIEVELET_SHAPE_WORD_ + 2);
    return SIEVELET_OK;
}

/* The last step of opening, for a valid shape whose table has `table_bits` before its padding. */
SIEVELET_FUNCTION_ sievelet_status sievelet_admit_(sievelet_set *set, uint32_t table_bits, uint32_t choices,
                                                   sievelet_lookup_function_ *holds)
{
    if (set->table_bytes_ != ((table_bits + 31) >> 5) * 4) return SIEVELET_INCONSISTENT;
    set->range_ = sievelet_range_of_(choices);
    set->holds_ = holds;
    return SIEVELET_OK;
}

/* Returns a Bloom type's next probe, and steps on. */
SIEVELET_INLINE_ uint32_t sievelet_next_probe_(const sievelet_set *set, uint32_t *probe, uint32_t second)
{
    uint32_t hash = *probe, increment = sievelet_detail_(set, 1) != 0 ? second | 1 : 0;
    *probe = sievelet_multiply_(hash, UINT32_C(0x93D765DD)) + increment;
    return hash;
}

SIEVELET_FUNCTION_ bool sievelet_bloom_holds_(const sievelet_set *set, uint32_t probe, uint32_t second)
{
    uint32_t left;
    for (left = sievelet_detail_(set, 0); left != 0; left--) {
        uint32_t cell = sievelet_reduce_(&set->range_, sievelet_next_probe_(set, &probe, second));
        if ((set->table_[cell >> 3] >> (cell & 7) & 1) == 0) return false;
    }
    return true;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_bloom(sievelet_set *set, const void *snapshot, size_t size,
                                                       uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_BLOOM_KIND_, key_type);
    uint32_t words = set->size_, probes = sievelet_detail_(set, 0);
    if (status != SIEVELET_OK) return status;
    if (!sievelet_is_between_(set->keys_, 1, SIEVELET_MAX_KEYS_) || !sievelet_is_between_(probes, 1, 32)
        || !sievelet_is_between_(words, 1, SIEVELET_MAX_WORDS_) || set->details_ >> 8 > 1)
        return SIEVELET_INCONSISTENT;
    return sievelet_admit_(set, 32 * words, 32 * words, sievelet_bloom_holds_);
}

SIEVELET_FUNCTION_ bool sievelet_blocked_bloom_holds_(const sievelet_set *set, uint32_t probe, uint32_t second)
{
    uint32_t words = set->size_, turn_bits = 5 * sievelet_detail_(set, 0), segment;
    for (segment = 0; segment < sievelet_detail_(set, 2); segment++) {
        uint32_t index = sievelet_reduce_(&set->range_, sievelet_next_probe_(set, &probe, second));
        uint32_t turns = index, mask = 0, shift;
        /* In a small filter, one hash chooses both the word and its bits. */
        if (set->range_.length != words) index >>= turn_bits;
        else turns = sievelet_next_probe_(set, &probe, second) >> (32 - turn_bits);
        for (shift = 0; shift < turn_bits; shift += 5) mask = sievelet_rotate_right_(mask | 1, turns >> shift & 31);
        if ((sievelet_word_(set->table_, segment * words + index) & mask) != mask) return false;
    }
    return true;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_blocked_bloom(sievelet_set *set, const void *snapshot,
                                                               size_t size, uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_BLOCKED_BLOOM_KIND_, key_type);
    uint32_t words = set->size_, probes = sievelet_detail_(set, 0), segments = set->details_ >> 16, choices = words;
    if (status != SIEVELET_OK) return status;
    if (!sievelet_is_between_(set->keys_, 1, SIEVELET_MAX_KEYS_) || !sievelet_is_between_(probes, 1, 5)
        || !sievelet_is_between_(segments, 1, 4) || sievelet_detail_(set, 1) > 1
        || !sievelet_is_between_(words, 1, SIEVELET_MAX_WORDS_) || words * segments > SIEVELET_MAX_WORDS_)
        return SIEVELET_INCONSISTENT;
    if (sievelet_bit_length_(words) + 5 * probes <= 26) choices = words << 5 * probes;
    return sievelet_admit_(set, 32 * words * segments, choices, sievelet_blocked_bloom_holds_);
}

SIEVELET_FUNCTION_ bool sievelet_bucket_holds_(const sievelet_set *set, uint32_t bucket, uint32_t fingerprint)
{
    uint32_t bits = sievelet_detail_(set, 0), slots = sievelet_detail_(set, 1), slot;
    for (slot = bucket * slots; slot < (bucket + 1) * slots; slot++)
        if (sievelet_packed_(set->table_, bits, slot) == fingerprint) return true;
    return false;
}

SIEVELET_FUNCTION_ bool sievelet_cuckoo_holds_(const sievelet_set *set, uint32_t first, uint32_t second)
{
    sievelet_digest_ digest = {first, second};
    uint32_t buckets = set->size_, bucket = sievelet_reduce_(&set->range_, first), x, sum;
    uint32_t fingerprint = sievelet_fingerprint_(digest, buckets, sievelet_detail_(set, 0));
    if (fingerprint == 0) fingerprint = 1; /* 0 marks an empty slot. */
    if (sievelet_bucket_holds_(set, bucket, fingerprint)) return true;
    /* A key's two buckets add up to an odd number, modulo an even one. */
    x = fingerprint + set->spread_seed_;
    sum = sievelet_reduce_(&set->range_, sievelet_spread_(sievelet_multiply_(x, x))) | 1;
    return sievelet_bucket_holds_(set, sum >= bucket ? sum - bucket : sum + buckets - bucket, fingerprint);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_cuckoo(sievelet_set *set, const void *snapshot, size_t size,
                                                        uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_CUCKOO_KIND_, key_type);
    uint32_t buckets = set->size_, bits = sievelet_detail_(set, 0), bucket_size = sievelet_detail_(set, 1), slots;
    if (status != SIEVELET_OK) return status;
    if (!sievelet_is_between_(buckets, 2, UINT32_C(1) << 28) || (buckets & 1) != 0
        || !sievelet_is_between_(bits, 6, 32) || (bucket_size != 2 && bucket_size != 4 && bucket_size != 8)
        || set->details_ >> 16 == 0)
        return SIEVELET_INCONSISTENT;
    slots = buckets * bucket_size;
    /* First roughly, so that the product cannot wrap. */
    if (!sievelet_is_between_(set->keys_, 1, sievelet_min_(slots, SIEVELET_MAX_KEYS_))
        || (slots >> 5) * bits > SIEVELET_MAX_WORDS_ || slots * bits > 32 * SIEVELET_MAX_WORDS_)
        return SIEVELET_INCONSISTENT;
    return sievelet_admit_(set, slots * bits, buckets, sievelet_cuckoo_holds_);
}

SIEVELET_FUNCTION_ bool sievelet_xor_holds_(const sievelet_set *set, uint32_t first, uint32_t second)
{
    uint32_t bits = set->details_, shard = sievelet_high_product_(first, set->range_.length);
    uint32_t entry = sievelet_word_(set->table_, shard), salt = entry & 0xFF, start = entry >> 8;
    uint32_t slots = ((sievelet_word_(set->table_, shard + 1) >> 8) - start) & 0xFFFF;
    uint32_t x = second + salt, sum = 0, round;
    if (slots == 0 || (start + slots) * bits > 8 * set->table_bytes_) return false;
    for (round = 0; round < 4; round++) {
        x = sievelet_multiply_(x, first | salt);
        sum ^= sievelet_packed_(set->table_, bits, start + ((x >> 16) * slots >> 16));
    }
    return sum == second >> (32 - bits);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_xor(sievelet_set *set, const void *snapshot, size_t size,
                                                     uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_XOR_KIND_, key_type);
    uint32_t keys = set->keys_, slots = set->size_, bits = set->details_;
    uint32_t shards = keys == 0 ? 1 : ((keys - 1) >> 8) + 1;
    if (status != SIEVELET_OK) return status;
    if (keys > UINT32_C(15000000) || slots >= UINT32_C(1) << 24 || !sievelet_is_between_(bits, 4, 32)
        || slots * bits < 32 * (shards + 1) + keys * bits)
        return SIEVELET_INCONSISTENT;
    return sievelet_admit_(set, slots * bits, shards, sievelet_xor_holds_);
}

SIEVELET_INLINE_ bool sievelet_set_holds_(const sievelet_set *set, sievelet_digest_ digest)
{
    return set->holds_ != NULL && set->holds_(set, digest.first, digest.second);
}

SIEVELET_FUNCTION_ bool sievelet_contains(const sievelet_set *set, const void *key, size_t length)
{
    return sievelet_set_holds_(set, sievelet_hash_(set->spread_seed_, key, length));
}

SIEVELET_FUNCTION_ bool sievelet_contains_u32(const sievelet_set *set, uint32_t key)
{
    return sievelet_set_holds_(set, sievelet_hash_u32_(set->spread_seed_, key));
}

SIEVELET_FUNCTION_ bool sievelet_contains_u64(const sievelet_set *set, uint64_t key)
{
    return sievelet_set_holds_(set, sievelet_hash_u64_(set->spread_seed_, key));
}

/* ---- What the macros of all types share ----
 *
 * Small results are named in enums, so that each is worked out once. Large ones stay expressions,
 * because an enum may have only 16 bits.
 */

/* Stops the build unless the condition holds. The compiler's message shows the name. */
#if defined(__cplusplus)
#define SIEVELET_REQUIRE_(name, condition) static_assert(condition, #name);
#else
#define SIEVELET_REQUIRE_(name, condition) typedef char name[(condition) ? 1 : -1];
#endif
#define SIEVELET_FROM_TO_(x, least, most) (SIEVELET_AS_(long long, x) >= (least) && SIEVELET_AS_(long long, x) <= (most))

#define SIEVELET_BITS_4_(x, n) (((x) >> (n) != 0) + ((x) >> (n) > 1) + ((x) >> (n) > 3) + ((x) >> (n) > 7))
#define SIEVELET_BITS_16_(x, n)                                                                    \
    (SIEVELET_BITS_4_(x, n) + SIEVELET_BITS_4_(x, n + 4) + SIEVELET_BITS_4_(x, n + 8)              \
     + SIEVELET_BITS_4_(x, n + 12))
#define SIEVELET_BIT_LENGTH_(x) (SIEVELET_BITS_16_(SIEVELET_AS_(uint32_t, x), 0) + SIEVELET_BITS_16_(SIEVELET_AS_(uint32_t, x), 16))
#define SIEVELET_WORDS_(count, bits) ((SIEVELET_AS_(uint32_t, count) * SIEVELET_AS_(uint32_t, bits) + 31) / 32)

/* Each kind has a macro for its type and one for its calls. The second gives each call's signature and
 * body to one of these. The names of parameters end in an underscore, so that they shadow none of yours. */
#define SIEVELET_STATIC_(signature, ...) SIEVELET_LOCAL_ signature { __VA_ARGS__ }
#define SIEVELET_DECLARED_(signature, ...) SIEVELET_EXTERN_ signature;
#define SIEVELET_DEFINED_(signature, ...) SIEVELET_EXTERN_ signature { __VA_ARGS__ }

/* It ends in a declaration for the user's semicolon. */
#define SIEVELET_WHOLE_(KIND, name, ...)                                                           \
    SIEVELET_##KIND##TYPE_(SIEVELET_CONSTANT_, name, __VA_ARGS__)                                  \
    SIEVELET_##KIND##CALLS_(SIEVELET_STATIC_, name) struct name##_end_

/* What a clock adds to a call. */
#define SIEVELET_TIMED_NOW_ , uint32_t now_
#define SIEVELET_TIMED_PASS_ , now_
#define SIEVELET_TIMED_TELL_(name) name##_tell_time_(f_, now_);
#define SIEVELET_TIMED_CONST_
#define SIEVELET_UNTIMED_NOW_
#define SIEVELET_UNTIMED_PASS_
#define SIEVELET_UNTIMED_TELL_(name)
#define SIEVELET_UNTIMED_CONST_ const

#define SIEVELET_REQUIRE_HORIZON_(name, within)                                                    \
    SIEVELET_REQUIRE_(name##_error_the_horizon_must_be_from_1_to_1073741824_ticks,                 \
                      SIEVELET_FROM_TO_(within, 1, 1073741824))

/* The type has the steps `name_write_` and `name_read_`. */
#define SIEVELET_SNAPSHOT_CALLS_(CALL, name)                                                       \
    CALL(sievelet_status name##_save(const name##_t *f_, void *buffer_, size_t size_),             \
         sievelet_sink_ sink_;                                                                     \
         sievelet_aim_sink_(&sink_, sievelet_write_to_buffer_, buffer_, size_);                    \
         return name##_write_(f_, &sink_);)                                                        \
    CALL(sievelet_status name##_save_to(const name##_t *f_, sievelet_writer *write_, void *context_), \
         sievelet_sink_ sink_;                                                                     \
         sievelet_aim_sink_(&sink_, write_, context_, SIEVELET_UNLIMITED_);                        \
         return name##_write_(f_, &sink_);)                                                        \
    CALL(sievelet_status name##_restore(name##_t *f_, const void *snapshot_, size_t size_),        \
         sievelet_stored_ stored_;                                                                 \
         sievelet_aim_source_(&stored_.source, sievelet_read_from_buffer_, snapshot_, size_);      \
         return name##_read_(f_, &stored_);)                                                       \
    CALL(sievelet_status name##_restore_from(name##_t *f_, sievelet_reader *read_, void *context_), \
         sievelet_stored_ stored_;                                                                 \
         sievelet_aim_source_(&stored_.source, read_, context_, SIEVELET_UNLIMITED_);              \
         return name##_read_(f_, &stored_);)

/* ---- Sizing a window at compile time: dedup/shape.rs ---- */

/* A bad window is taken as 1 here, so that its own error is the only one. */
#define SIEVELET_LAST_(last) (SIEVELET_FROM_TO_(last, 1, 16777216) ? SIEVELET_AS_(uint32_t, last) : UINT32_C(1))
#define SIEVELET_SHARE_(name, last) (((SIEVELET_LAST_(last) << name##_halvings_) + 3) / 4)
#define SIEVELET_BUCKETS_(name, last)                                                              \
    (name##_exact_width_ == 0 ? SIEVELET_SHARE_(name, last) : UINT32_C(1) << name##_link_bits_)

/* With remainders of r bits, the rate is last / buckets / 2^r * 501 / 500 + 3 / 250,000,000,000. That
 * is at most 1 / one_in if DEMAND + FULL_CHAINS <= 500 * SUPPLY. Nothing here passes 64 bits. */
#define SIEVELET_DEMAND_(last, one_in) (UINT64_C(501) * SIEVELET_LAST_(last) * SIEVELET_AS_(uint32_t, one_in))
#define SIEVELET_SUPPLY_(name, last, bits) (SIEVELET_AS_(uint64_t, SIEVELET_SHARE_(name, last)) << (bits))
#define SIEVELET_FULL_CHAINS_(supply, one_in)                                                      \
    ((supply) / 500000000 * 3 * SIEVELET_AS_(uint32_t, one_in)                                     \
     + ((supply) % 500000000 * 3 * SIEVELET_AS_(uint32_t, one_in) + 499999999) / 500000000)

#define SIEVELET_REQUIRE_WINDOW_(name, last)                                                       \
    SIEVELET_REQUIRE_(name##_error_the_window_must_be_from_1_to_16777216_keys,                     \
                      SIEVELET_FROM_TO_(last, 1, 16777216))

#define SIEVELET_SIZE_FOR_RATE_(name, last, one_in, bucket_size)                                   \
    SIEVELET_REQUIRE_WINDOW_(name, last)                                                           \
    SIEVELET_REQUIRE_(name##_error_the_rate_must_be_one_in_2_to_one_in_1000000000,                 \
                      SIEVELET_FROM_TO_(one_in, 2, 1000000000))                                    \
    SIEVELET_REQUIRE_(name##_error_the_bucket_size_must_be_1_2_or_4,                               \
                      SIEVELET_FROM_TO_(bucket_size, 1, 2) || SIEVELET_FROM_TO_(bucket_size, 4, 4)) \
    enum {                                                                                         \
        name##_halvings_ = SIEVELET_FROM_TO_(bucket_size, 1, 2) + SIEVELET_FROM_TO_(bucket_size, 1, 1), \
        name##_exact_width_ = 0,                                                                   \
        name##_link_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_LAST_(last) - 1),                        \
        name##_slot_bits_ = name##_link_bits_ <= 14 ? 16 : 32,                                     \
        name##_tag_bits_ = name##_slot_bits_ - name##_link_bits_,                                  \
        name##_least_bits_ =                                                                       \
            SIEVELET_BIT_LENGTH_((SIEVELET_DEMAND_(last, one_in) - 1) / 500 / SIEVELET_SHARE_(name, last)), \
        name##_needed_bits_ = name##_least_bits_                                                   \
            + (SIEVELET_DEMAND_(last, one_in)                                                      \
                   + SIEVELET_FULL_CHAINS_(SIEVELET_SUPPLY_(name, last, name##_least_bits_), one_in) \
               > 500 * SIEVELET_SUPPLY_(name, last, name##_least_bits_)),                          \
        name##_rest_bits_ =                                                                        \
            name##_needed_bits_ > name##_tag_bits_ ? name##_needed_bits_ - name##_tag_bits_ : 0,   \
        name##_details_ = name##_tag_bits_ + name##_rest_bits_                                     \
    };

#define SIEVELET_SIZE_EXACT_(name, last, width)                                                    \
    SIEVELET_REQUIRE_WINDOW_(name, last)                                                           \
    enum {                                                                                         \
        name##_halvings_ = 0,                                                                      \
        name##_exact_width_ = width,                                                               \
        name##_link_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_LAST_(last) - 1),                        \
        name##_slot_bits_ = 32,                                                                    \
        name##_tag_bits_ = 32 - name##_link_bits_,                                                 \
        name##_rest_bits_ = 8 * (width - 4),                                                       \
        name##_details_ = width << 8                                                               \
    };

#define SIEVELET_RESTS_START_(name, last) SIEVELET_WORDS_(SIEVELET_LAST_(last), name##_slot_bits_)
#define SIEVELET_HEADS_START_(name, last)                                                          \
    (SIEVELET_RESTS_START_(name, last) + SIEVELET_WORDS_(SIEVELET_LAST_(last), name##_rest_bits_))
#define SIEVELET_TABLE_WORDS_(name, last)                                                          \
    (SIEVELET_HEADS_START_(name, last) + SIEVELET_WORDS_(SIEVELET_BUCKETS_(name, last), name##_head_bits_))

/* A head must be swept before its age, at most `last` after a sweep, can wrap. */
#define SIEVELET_SHAPE_(CONSTANT, name, last, horizon, State, kind, registers)                     \
    enum {                                                                                         \
        name##_bucket_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_BUCKETS_(name, last)),                 \
        name##_bucket_zeros_ =                                                                     \
            SIEVELET_BIT_LENGTH_(SIEVELET_BUCKETS_(name, last) ^ (SIEVELET_BUCKETS_(name, last) - 1)) - 1, \
        name##_round_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_BUCKETS_(name, last) - 1),              \
        name##_age_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_LAST_(last) + (UINT32_C(1) << name##_round_bits_)), \
        name##_head_bits_ = name##_age_bits_ <= 8 ? 8 : name##_age_bits_ <= 16 ? 16 : 32,          \
        name##_sweep_shift_ =                                                                      \
            SIEVELET_BIT_LENGTH_((UINT32_MAX >> (32 - name##_head_bits_)) - SIEVELET_LAST_(last))  \
            - name##_round_bits_ - 1                                                               \
    };                                                                                             \
    typedef struct {                                                                               \
        State state_;                                                                              \
        uint32_t table_[SIEVELET_TABLE_WORDS_(name, last)];                                        \
    } name##_t;                                                                                    \
    enum { name##_snapshot_bytes = SIEVELET_FRAME_BYTES_ + 4 * (SIEVELET_TABLE_WORDS_(name, last) + registers) }; \
    CONSTANT sievelet_shape_ name##_shape_ = {                                                     \
        SIEVELET_LAST_(last),                                                                      \
        {SIEVELET_BUCKETS_(name, last), name##_bucket_bits_ - name##_bucket_zeros_, name##_bucket_zeros_}, \
        {0, name##_slot_bits_},                                                                    \
        {SIEVELET_RESTS_START_(name, last), name##_rest_bits_},                                    \
        {SIEVELET_HEADS_START_(name, last), name##_head_bits_},                                    \
        name##_tag_bits_, name##_sweep_shift_, name##_round_bits_, name##_exact_width_};           \
    CONSTANT sievelet_layout_ name##_layout_ = {                                                   \
        kind,                                                                                      \
        {SIEVELET_LAST_(last), name##_details_ | SIEVELET_AS_(uint32_t, name##_halvings_) << 16,   \
         SIEVELET_AS_(uint32_t, horizon)},                                                         \
        4 * SIEVELET_TABLE_WORDS_(name, last), registers};

/* ---- The calls of one window, which only pass its constants on ---- */

/* `ring` and `timed` name those parts of the filter `f_`. */
#define SIEVELET_WINDOW_STEPS_(name, ring, timed)                                                  \
    SIEVELET_LOCAL_ void name##_reset(name##_t *f_, uint32_t seed_)                                \
    { sievelet_reset_(f_, sizeof *f_, sievelet_spread_(seed_)); }                                  \
    SIEVELET_LOCAL_ void name##_clear(name##_t *f_)                                                \
    { sievelet_reset_(f_, sizeof *f_, ring.spread_seed); }                                         \
    SIEVELET_LOCAL_ uint32_t name##_len(const name##_t *f_) { return ring.live; }                  \
    SIEVELET_LOCAL_ uint32_t name##_refused(const name##_t *f_) { return ring.refused; }           \
    SIEVELET_LOCAL_ sievelet_status name##_write_(const name##_t *f_, sievelet_sink_ *sink_)       \
    { return sievelet_save_window_(&name##_layout_, &ring, timed, f_->table_, sink_); }            \
    SIEVELET_LOCAL_ sievelet_status name##_read_(name##_t *f_, sievelet_stored_ *stored_)          \
    { return sievelet_restore_window_(&name##_layout_, &ring, timed, f_->table_, stored_); }       \
    SIEVELET_LOCAL_ bool name##_holds_(const name##_t *f_, const sievelet_ring_ *ring_, sievelet_digest_ digest_) \
    { return sievelet_holds_(&name##_shape_, ring_, f_->table_, digest_); }                        \
    SIEVELET_LOCAL_ bool name##_forget_(name##_t *f_, sievelet_digest_ digest_)                    \
    { return sievelet_forget_(&name##_shape_, &ring, f_->table_, digest_); }

#define SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)                                             \
    SIEVELET_SHAPE_(CONSTANT, name, last, 0, sievelet_ring_, SIEVELET_DEDUP_KIND_, SIEVELET_RING_REGISTERS_) \
    SIEVELET_WINDOW_STEPS_(name, f_->state_, SIEVELET_NULL_)                                       \
    SIEVELET_LOCAL_ bool name##_observe_(name##_t *f_, sievelet_digest_ digest_)                   \
    { return sievelet_observe_(&name##_shape_, &f_->state_, f_->table_, digest_); }

#define SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)                                       \
    SIEVELET_REQUIRE_HORIZON_(name, within)                                                        \
    SIEVELET_SHAPE_(CONSTANT, name, last, within, sievelet_timed_ring_, SIEVELET_TIMED_DEDUP_KIND_, \
                    SIEVELET_TIMED_REGISTERS_)                                                     \
    SIEVELET_WINDOW_STEPS_(name, f_->state_.ring, &f_->state_)                                     \
    SIEVELET_LOCAL_ void name##_tell_time_(name##_t *f_, uint32_t now_)                            \
    { sievelet_set_time_(&f_->state_, now_, name##_layout_.parameters[2]); }                       \
    SIEVELET_LOCAL_ uint32_t name##_pushed_out(const name##_t *f_) { return f_->state_.pushed_out; } \
    SIEVELET_LOCAL_ bool name##_observe_(name##_t *f_, sievelet_digest_ digest_)                   \
    { return sievelet_observe_timed_(&name##_shape_, &f_->state_, f_->table_, digest_); }

#define SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name) SIEVELET_SNAPSHOT_CALLS_(CALL, name)
#define SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)                                                   \
    SIEVELET_SNAPSHOT_CALLS_(CALL, name)                                                           \
    CALL(void name##_advance(name##_t *f_, uint32_t now_), name##_tell_time_(f_, now_);)           \
    CALL(void name##_resume(name##_t *f_, uint32_t ticks_off_),                                    \
         sievelet_resume_(&f_->state_, ticks_off_, name##_layout_.parameters[2]);)

/* The calls for one form of key. `arguments` are in brackets, and the parameters follow them. */
#define SIEVELET_ARGUMENTS_(...) __VA_ARGS__
#define SIEVELET_DIGEST_(ring, hash, arguments) hash(ring.spread_seed, SIEVELET_ARGUMENTS_ arguments)

#define SIEVELET_UNTIMED_KEY_CALLS_(CALL, name, form, hash, arguments, ...)                        \
    CALL(bool name##_is_new##form(name##_t *f_, __VA_ARGS__),                                      \
         return name##_observe_(f_, SIEVELET_DIGEST_(f_->state_, hash, arguments));)               \
    CALL(bool name##_contains##form(const name##_t *f_, __VA_ARGS__),                              \
         return name##_holds_(f_, &f_->state_, SIEVELET_DIGEST_(f_->state_, hash, arguments));)    \
    CALL(bool name##_forget##form(name##_t *f_, __VA_ARGS__),                                      \
         return name##_forget_(f_, SIEVELET_DIGEST_(f_->state_, hash, arguments));)

#define SIEVELET_TIMED_KEY_CALLS_(CALL, name, form, hash, arguments, ...)                          \
    CALL(bool name##_is_new##form(name##_t *f_, __VA_ARGS__, uint32_t now_),                       \
         name##_tell_time_(f_, now_);                                                              \
         return name##_observe_(f_, SIEVELET_DIGEST_(f_->state_.ring, hash, arguments));)          \
    CALL(bool name##_contains##form(name##_t *f_, __VA_ARGS__, uint32_t now_),                     \
         name##_tell_time_(f_, now_);                                                              \
         return name##_holds_(f_, &f_->state_.ring, SIEVELET_DIGEST_(f_->state_.ring, hash, arguments));) \
    CALL(bool name##_peek##form(const name##_t *f_, __VA_ARGS__, uint32_t now_),                   \
         sievelet_timed_ring_ then_;                                                               \
         sievelet_foresee_(&then_, &f_->state_, now_, name##_layout_.parameters[2]);               \
         return name##_holds_(f_, &then_.ring, SIEVELET_DIGEST_(then_.ring, hash, arguments));)    \
    CALL(bool name##_forget##form(name##_t *f_, __VA_ARGS__, uint32_t now_),                       \
         name##_tell_time_(f_, now_);                                                              \
         return name##_forget_(f_, SIEVELET_DIGEST_(f_->state_.ring, hash, arguments));)

/* The forms of key that a window takes. */
#define SIEVELET_ANY_KEY_(CALLS, CALL, name)                                                       \
    CALLS(CALL, name, , sievelet_hash_, (key_, length_), const void *key_, size_t length_)         \
    CALLS(CALL, name, _u32, sievelet_hash_u32_, (key_), uint32_t key_)                             \
    CALLS(CALL, name, _u64, sievelet_hash_u64_, (key_), uint64_t key_)

#define SIEVELET_EXACT_U32_(CALLS, CALL, name) CALLS(CALL, name, _u32, sievelet_hash_u32_, (key_), uint32_t key_)

/* A narrower key is padded with zeros. */
#define SIEVELET_EXACT_U64_(CALLS, CALL, name)                                                     \
    CALLS(CALL, name, _u32, sievelet_hash_u64_, (key_), uint32_t key_)                             \
    CALLS(CALL, name, _u64, sievelet_hash_u64_, (key_), uint64_t key_)

/* The bucket size may be left out, so its default follows the user's numbers. */
#define SIEVELET_DEDUP_TYPE_(...) SIEVELET_ANY_DEDUP_(__VA_ARGS__, 4, too_few_numbers_, ~)
#define SIEVELET_ANY_DEDUP_(CONSTANT, name, last, one_in, bucket_size, ...)                        \
    SIEVELET_SIZE_FOR_RATE_(name, last, one_in, bucket_size) SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)
#define SIEVELET_DEDUP_CALLS_(CALL, name) SIEVELET_ANY_KEY_(SIEVELET_UNTIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_DEDUP_EXACT_U32_TYPE_(CONSTANT, name, last)                                       \
    SIEVELET_SIZE_EXACT_(name, last, 4) SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)
#define SIEVELET_DEDUP_EXACT_U32_CALLS_(CALL, name) SIEVELET_EXACT_U32_(SIEVELET_UNTIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_DEDUP_EXACT_U64_TYPE_(CONSTANT, name, last)                                       \
    SIEVELET_SIZE_EXACT_(name, last, 8) SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)
#define SIEVELET_DEDUP_EXACT_U64_CALLS_(CALL, name) SIEVELET_EXACT_U64_(SIEVELET_UNTIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_TIMED_DEDUP_TYPE_(...) SIEVELET_ANY_TIMED_DEDUP_(__VA_ARGS__, 4, too_few_numbers_, ~)
#define SIEVELET_ANY_TIMED_DEDUP_(CONSTANT, name, last, one_in, within, bucket_size, ...)          \
    SIEVELET_SIZE_FOR_RATE_(name, last, one_in, bucket_size) SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)
#define SIEVELET_TIMED_DEDUP_CALLS_(CALL, name) SIEVELET_ANY_KEY_(SIEVELET_TIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_TIMED_DEDUP_EXACT_U32_TYPE_(CONSTANT, name, last, within)                         \
    SIEVELET_SIZE_EXACT_(name, last, 4) SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)
#define SIEVELET_TIMED_DEDUP_EXACT_U32_CALLS_(CALL, name) SIEVELET_EXACT_U32_(SIEVELET_TIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_TIMED_DEDUP_EXACT_U64_TYPE_(CONSTANT, name, last, within)                         \
    SIEVELET_SIZE_EXACT_(name, last, 8) SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)
#define SIEVELET_TIMED_DEDUP_EXACT_U64_CALLS_(CALL, name) SIEVELET_EXACT_U64_(SIEVELET_TIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)

/* ---- The type of one history: history/shape.rs ---- */

/* sizeof(Value), or 0 if it is written `sievelet_nothing`. */
#define SIEVELET_SECOND_(first, second, ...) second
#define SIEVELET_SECOND_OF_(...) SIEVELET_SECOND_(__VA_ARGS__)
#define SIEVELET_EMPTY_sievelet_nothing ~, 0
#define SIEVELET_VALUE_BYTES_(Value) SIEVELET_SECOND_OF_(SIEVELET_EMPTY_##Value, sizeof(Value), ~)

#if defined(__cplusplus) && defined(__GNUC__) && (__GNUC__ >= 5 || defined(__clang__))
#define SIEVELET_IS_PLAIN_(Type) __is_trivially_copyable(Type)
#else
#define SIEVELET_IS_PLAIN_(Type) 1
#endif

/* A bad number is taken as 1 here, so that its own error is the only one. */
#define SIEVELET_PLACES_(last) (SIEVELET_FROM_TO_(last, 1, 65535) ? SIEVELET_AS_(uint32_t, last) : UINT32_C(1))

/* Declares `name_part_`, and `name_part_data_`, which gives the bytes of such a variable. */
#define SIEVELET_USER_TYPE_(name, part, Type)                                                      \
    typedef Type name##_##part##_;                                                                 \
    typedef struct { char before_; name##_##part##_ aligned_; } name##_##part##_probe_;            \
    SIEVELET_REQUIRE_(name##_error_a_##part##_may_take_at_most_1024_bytes, sizeof(Type) <= 1024)   \
    SIEVELET_REQUIRE_(name##_error_a_##part##_must_be_plain_data, SIEVELET_IS_PLAIN_(name##_##part##_)) \
    SIEVELET_LOCAL_INLINE_ sievelet_data_ name##_##part##_data_(name##_##part##_ *variable_)       \
    { return sievelet_data_at_(variable_, sizeof(Type), sizeof(name##_##part##_probe_) - sizeof(Type)); }

/* The same for a type whose bytes are compared. `name_part_dense_` makes them fit for that. */
#define SIEVELET_COMPARED_TYPE_(name, part, Type)                                                  \
    SIEVELET_USER_TYPE_(name, part, Type)                                                          \
    SIEVELET_REQUIRE_(name##_error_a_##part##_must_have_no_padding_and_no_float,                   \
                      SIEVELET_IS_DENSE_(name##_##part##_) || !SIEVELET_IS_PLAIN_(name##_##part##_)) \
    SIEVELET_LOCAL_INLINE_ sievelet_data_ name##_##part##_dense_(name##_##part##_ *variable_)      \
    { SIEVELET_DROP_PADDING_(variable_) return name##_##part##_data_(variable_); }

/* A horizon of 0 stands for no clock. */
#define SIEVELET_WIDTHS_(name, Key, value_bytes, most, horizon)                                    \
    SIEVELET_REQUIRE_(name##_error_the_number_of_records_must_be_from_1_to_65535, SIEVELET_FROM_TO_(most, 1, 65535)) \
    SIEVELET_COMPARED_TYPE_(name, key, Key)                                                        \
    enum {                                                                                         \
        name##_value_bytes_ = SIEVELET_AS_(int, value_bytes),                                      \
        name##_call_bits_ = SIEVELET_BIT_LENGTH_((SIEVELET_PLACES_(most) + 7) / 8),                \
        name##_horizon_bits_ = SIEVELET_BIT_LENGTH_(horizon),                                      \
        name##_stamp_bytes_ = SIEVELET_STAMP_BYTES_(name##_call_bits_, name##_horizon_bits_),      \
        name##_link_bytes_ = SIEVELET_LINK_BYTES_(SIEVELET_PLACES_(most)),                         \
        name##_clock_words_ = name##_horizon_bits_ != 0 ? +SIEVELET_CLOCK_WORDS_ : 0,              \
        name##_record_bytes = SIEVELET_RECORD_BYTES_(name##_stamp_bytes_, name##_link_bytes_,      \
                                                     SIEVELET_AS_(int, sizeof(Key)) + name##_value_bytes_) \
    };

/* `name_records_` gives the history `f_` with its shape. The arguments are the table and its range. */
#define SIEVELET_RECORDS_OF_(name, most, horizon, ...)                                             \
    SIEVELET_LOCAL_INLINE_ sievelet_records_ name##_records_(const name##_t *history_)             \
    {                                                                                              \
        name##_t *f_ = SIEVELET_UNCONST_(name##_t *, history_);                                    \
        const sievelet_records_ h_ = {                                                             \
            &f_->ring_, f_->words_, __VA_ARGS__, SIEVELET_PLACES_(most), SIEVELET_AS_(uint32_t, horizon), \
            name##_stamp_bytes_, name##_link_bytes_, sizeof(name##_key_), name##_value_bytes_};    \
        return h_;                                                                                 \
    }

/* `words_` holds any clock, and then the table. */
#define SIEVELET_FIXED_(name, Key, value_bytes, last, horizon)                                     \
    SIEVELET_WIDTHS_(name, Key, value_bytes, last, horizon)                                        \
    enum {                                                                                         \
        name##_zeros_ = SIEVELET_BIT_LENGTH_(SIEVELET_PLACES_(last) ^ (SIEVELET_PLACES_(last) - 1)) - 1, \
        name##_odd_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_PLACES_(last)) - name##_zeros_            \
    };                                                                                             \
    enum { name##_snapshot_bytes = SIEVELET_FRAME_BYTES_ + 4 * SIEVELET_HISTORY_REGISTERS_ + SIEVELET_PLACES_(last) * name##_record_bytes }; \
    typedef struct {                                                                               \
        sievelet_age_ring_ ring_;                                                                  \
        uint32_t words_[name##_clock_words_ + SIEVELET_PLACES_(last) * name##_record_bytes / 4];   \
    } name##_t;                                                                                    \
    SIEVELET_RECORDS_OF_(name, last, horizon,                                                      \
                         SIEVELET_AS_(uint8_t *, SIEVELET_AS_(void *, f_->words_ + name##_clock_words_)), \
                         {SIEVELET_PLACES_(last), name##_odd_bits_, name##_zeros_})

#define SIEVELET_IN_BUFFER_(name, Key, value_bytes, most, horizon)                                 \
    SIEVELET_WIDTHS_(name, Key, value_bytes, most, horizon)                                        \
    typedef struct {                                                                               \
        sievelet_age_ring_ ring_;                                                                  \
        uint32_t words_[name##_clock_words_ != 0 ? +name##_clock_words_ : 1];                      \
        sievelet_range_ places_;                                                                   \
        uint8_t *table_;                                                                           \
    } name##_t;                                                                                    \
    SIEVELET_LOCAL_INLINE_ uint32_t name##_most_(void) { return SIEVELET_PLACES_(most); }          \
    SIEVELET_RECORDS_OF_(name, most, horizon, f_->table_, {f_->places_.length, f_->places_.odd_bits, f_->places_.zeros})

#define SIEVELET_REQUIRE_COUNTER_(name, Counter, words, condition)                                 \
    typedef Counter name##_counter_;                                                               \
    SIEVELET_REQUIRE_(name##_error_the_counter_must_be_##words,                                    \
                      SIEVELET_AS_(Counter, -1) > 1 && SIEVELET_AS_(Counter, 1) / 2 == 0 && (condition))

/* ---- The calls of one history, which only pass its constants on. CLOCK is TIMED or UNTIMED. ---- */

#define SIEVELET_VIEW_(name) const sievelet_records_ h_ = name##_records_(f_);
#define SIEVELET_KEY_(name) name##_key_dense_(&key_)

#define SIEVELET_RECORD_STEPS_(name, is_guard)                                                     \
    SIEVELET_LOCAL_ uint32_t name##_capacity(const name##_t *f_) { return name##_records_(f_).places.length; } \
    SIEVELET_LOCAL_ uint32_t name##_pushed_out(const name##_t *f_) { return f_->ring_.pushed_out; } \
    SIEVELET_LOCAL_ sievelet_status name##_write_(const name##_t *f_, sievelet_sink_ *sink_)       \
    { SIEVELET_VIEW_(name) return sievelet_save_records_(&h_, sink_); }                            \
    SIEVELET_LOCAL_ sievelet_status name##_read_(name##_t *f_, sievelet_stored_ *stored_)          \
    { SIEVELET_VIEW_(name) return sievelet_restore_records_(&h_, is_guard, stored_); }             \
    SIEVELET_LOCAL_INLINE_ name##_key_ name##_entry_key(const name##_t *f_, sievelet_entry entry_) \
    { name##_key_ key_; SIEVELET_VIEW_(name) sievelet_entry_key_(&h_, entry_, name##_key_data_(&key_)); return key_; }

#define SIEVELET_VALUE_STEPS_(name)                                                                \
    SIEVELET_LOCAL_INLINE_ name##_value_ name##_entry_get(const name##_t *f_, sievelet_entry entry_) \
    { name##_value_ value_; SIEVELET_VIEW_(name) sievelet_entry_get_(&h_, entry_, name##_value_data_(&value_)); return value_; }

/* The rare step of the clock is out of line, so that the calls share it. */
#define SIEVELET_CLOCK_STEPS_(name, within)                                                        \
    SIEVELET_REQUIRE_HORIZON_(name, within)                                                        \
    SIEVELET_LOCAL_OUT_OF_LINE_ void name##_step_clock_(name##_t *f_, uint32_t now_)               \
    { SIEVELET_VIEW_(name) sievelet_step_clock_(&h_, now_); }                                      \
    SIEVELET_LOCAL_INLINE_ void name##_tell_time_(name##_t *f_, uint32_t now_)                     \
    { SIEVELET_VIEW_(name) if (!sievelet_step_quietly_(&h_, now_)) name##_step_clock_(f_, now_); } \
    SIEVELET_LOCAL_ uint32_t name##_entry_age(const name##_t *f_, sievelet_entry entry_)           \
    { SIEVELET_VIEW_(name) return sievelet_entry_age_(&h_, entry_); }

#define SIEVELET_UNTIMED_TICKS_ 0
#define SIEVELET_TIMED_TICKS_ sievelet_ticks_until_(&h_, now_)
#define SIEVELET_UNTIMED_CLOCK_CALLS_(CALL, name)
#define SIEVELET_TIMED_CLOCK_CALLS_(CALL, name)                                                    \
    CALL(void name##_advance(name##_t *f_, uint32_t now_), name##_tell_time_(f_, now_);)           \
    CALL(void name##_resume(name##_t *f_, uint32_t ticks_off_),                                    \
         SIEVELET_VIEW_(name) sievelet_resume_records_(&h_, ticks_off_);)

#define SIEVELET_RECORD_CALLS_(CALL, name, CLOCK)                                                  \
    SIEVELET_SNAPSHOT_CALLS_(CALL, name)                                                           \
    CLOCK##CLOCK_CALLS_(CALL, name)                                                                \
    CALL(void name##_reset(name##_t *f_, uint32_t seed_),                                          \
         SIEVELET_VIEW_(name) sievelet_reset_records_(&h_, sievelet_spread_(seed_));)              \
    CALL(void name##_clear(name##_t *f_), SIEVELET_VIEW_(name) sievelet_reset_records_(&h_, f_->ring_.spread_seed);) \
    CALL(uint32_t name##_len(const name##_t *f_), SIEVELET_VIEW_(name) return sievelet_live_records_(&h_);) \
    CALL(sievelet_entry name##_newest(CLOCK##CONST_ name##_t *f_ CLOCK##NOW_),                     \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_if_live_(&h_, f_->ring_.newest);) \
    CALL(sievelet_entry name##_oldest(CLOCK##CONST_ name##_t *f_ CLOCK##NOW_),                     \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_oldest_(&h_);)                    \
    CALL(sievelet_entry name##_older(const name##_t *f_, sievelet_entry entry_),                   \
         SIEVELET_VIEW_(name) return sievelet_neighbour_(&h_, entry_, SIEVELET_OLDER_);)           \
    CALL(sievelet_entry name##_newer(const name##_t *f_, sievelet_entry entry_),                   \
         SIEVELET_VIEW_(name) return sievelet_neighbour_(&h_, entry_, SIEVELET_NEWER_);)

#define SIEVELET_FOUND_IN_(name, ticks) sievelet_find_(&h_, SIEVELET_KEY_(name), ticks)

#define SIEVELET_VALUE_CALLS_(CALL, name, CLOCK)                                                   \
    CALL(bool name##_get(CLOCK##CONST_ name##_t *f_, name##_key_ key_, name##_value_ *value_ CLOCK##NOW_), \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name)                                                   \
         return sievelet_hand_over_(&h_, SIEVELET_FOUND_IN_(name, 0), name##_value_data_(value_));) \
    CALL(bool name##_peek(const name##_t *f_, name##_key_ key_, name##_value_ *value_ CLOCK##NOW_), \
         SIEVELET_VIEW_(name)                                                                      \
         return sievelet_hand_over_(&h_, SIEVELET_FOUND_IN_(name, CLOCK##TICKS_), name##_value_data_(value_));)

#define SIEVELET_FORGET_CALL_(CALL, name, CLOCK)                                                   \
    CALL(bool name##_forget(name##_t *f_, name##_key_ key_ CLOCK##NOW_),                           \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_entry_remove_(&h_, SIEVELET_FOUND_IN_(name, 0));)

/* ---- History. STORAGE is FIXED or IN_BUFFER. ---- */

#define SIEVELET_ANY_HISTORY_(STORAGE, name, Key, Value, value_bytes, last, horizon)               \
    STORAGE(name, Key, value_bytes, last, horizon)                                                 \
    SIEVELET_USER_TYPE_(name, value, Value)                                                        \
    SIEVELET_RECORD_STEPS_(name, false)                                                            \
    SIEVELET_VALUE_STEPS_(name)                                                                    \
    SIEVELET_LOCAL_INLINE_ void name##_entry_set(name##_t *f_, sievelet_entry entry_, name##_value_ value_) \
    { SIEVELET_VIEW_(name) sievelet_entry_set_(&h_, entry_, name##_value_data_(&value_)); }

#define SIEVELET_ANY_HISTORY_CALLS_(CALL, name, CLOCK)                                             \
    SIEVELET_RECORD_CALLS_(CALL, name, CLOCK)                                                      \
    SIEVELET_VALUE_CALLS_(CALL, name, CLOCK)                                                       \
    CALL(sievelet_entry name##_entry(name##_t *f_, name##_key_ key_ CLOCK##NOW_),                  \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_enter_(&h_, SIEVELET_KEY_(name), true);) \
    CALL(sievelet_entry name##_try_entry(name##_t *f_, name##_key_ key_ CLOCK##NOW_),              \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_enter_(&h_, SIEVELET_KEY_(name), false);) \
    CALL(sievelet_entry name##_find(CLOCK##CONST_ name##_t *f_, name##_key_ key_ CLOCK##NOW_),     \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return SIEVELET_FOUND_IN_(name, 0);)              \
    CALL(bool name##_contains(CLOCK##CONST_ name##_t *f_, name##_key_ key_ CLOCK##NOW_),           \
         return name##_find(f_, key_ CLOCK##PASS_).exists;)                                        \
    CALL(void name##_entry_renew(name##_t *f_, sievelet_entry entry_),                             \
         SIEVELET_VIEW_(name) sievelet_entry_renew_(&h_, entry_);)                                 \
    CALL(void name##_entry_remove(name##_t *f_, sievelet_entry entry_),                            \
         SIEVELET_VIEW_(name) sievelet_entry_remove_(&h_, entry_);)                                \
    CALL(bool name##_remove(name##_t *f_, name##_key_ key_, name##_value_ *value_ CLOCK##NOW_),    \
         const sievelet_entry entry_ = name##_find(f_, key_ CLOCK##PASS_);                         \
         SIEVELET_VIEW_(name) name##_entry_remove(f_, entry_);                                     \
         return sievelet_hand_over_(&h_, entry_, name##_value_data_(value_));)

/* A number that `init` refuses must not wrap round to a small size. */
#define SIEVELET_BUFFER_BYTES_(last, record_bytes) (((last) < 65536 ? (last) : 65536) * (record_bytes))

#define SIEVELET_BUFFER_CALLS_(CALL, name)                                                         \
    CALL(uint32_t name##_buffer_bytes(uint32_t last_), return SIEVELET_BUFFER_BYTES_(last_, name##_record_bytes);) \
    CALL(uint32_t name##_snapshot_size(const name##_t *f_), SIEVELET_VIEW_(name) return sievelet_snapshot_size_(&h_);) \
    CALL(sievelet_status name##_init(name##_t *f_, void *buffer_, size_t size_, uint32_t last_),   \
         const sievelet_status status_ = sievelet_lend_(&f_->table_, &f_->places_, name##_most_(), \
                                                        name##_record_bytes, buffer_, size_, last_); \
         if (status_ == SIEVELET_OK) name##_reset(f_, 0);                                          \
         return status_;)

#define SIEVELET_HISTORY_TYPE_(CONSTANT, name, Key, Value, last)                                   \
    SIEVELET_ANY_HISTORY_(SIEVELET_FIXED_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), last, 0)
#define SIEVELET_HISTORY_CALLS_(CALL, name) SIEVELET_ANY_HISTORY_CALLS_(CALL, name, SIEVELET_UNTIMED_)

#define SIEVELET_TIMED_HISTORY_TYPE_(CONSTANT, name, Key, Value, last, within)                     \
    SIEVELET_ANY_HISTORY_(SIEVELET_FIXED_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), last, within) \
    SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_TIMED_HISTORY_CALLS_(CALL, name) SIEVELET_ANY_HISTORY_CALLS_(CALL, name, SIEVELET_TIMED_)

#define SIEVELET_HISTORY_IN_BUFFER_TYPE_(CONSTANT, name, Key, Value, most)                         \
    SIEVELET_ANY_HISTORY_(SIEVELET_IN_BUFFER_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), most, 0)
#define SIEVELET_HISTORY_IN_BUFFER_CALLS_(CALL, name) SIEVELET_HISTORY_CALLS_(CALL, name) SIEVELET_BUFFER_CALLS_(CALL, name)

#define SIEVELET_TIMED_HISTORY_IN_BUFFER_TYPE_(CONSTANT, name, Key, Value, most, within)           \
    SIEVELET_ANY_HISTORY_(SIEVELET_IN_BUFFER_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), most, within) \
    SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_TIMED_HISTORY_IN_BUFFER_CALLS_(CALL, name)                                        \
    SIEVELET_TIMED_HISTORY_CALLS_(CALL, name) SIEVELET_BUFFER_CALLS_(CALL, name)

/* ---- Changes, Sequences and ReplayGuard ---- */

#define SIEVELET_CHANGES_TYPE_(CONSTANT, name, Key, Value, senders, within)                        \
    SIEVELET_ANY_CHANGES_(name, Key, Value, SIEVELET_VALUE_BYTES_(Value), senders, within)
#define SIEVELET_ANY_CHANGES_(name, Key, Value, value_bytes, senders, within)                      \
    SIEVELET_FIXED_(name, Key, value_bytes, senders, within)                                       \
    SIEVELET_COMPARED_TYPE_(name, value, Value)                                                    \
    SIEVELET_RECORD_STEPS_(name, false) SIEVELET_VALUE_STEPS_(name) SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_CHANGES_CALLS_(CALL, name)                                                        \
    SIEVELET_RECORD_CALLS_(CALL, name, SIEVELET_TIMED_)                                            \
    SIEVELET_VALUE_CALLS_(CALL, name, SIEVELET_TIMED_)                                             \
    SIEVELET_FORGET_CALL_(CALL, name, SIEVELET_TIMED_)                                             \
    CALL(sievelet_verdict name##_observe(name##_t *f_, name##_key_ key_, name##_value_ value_, uint32_t now_), \
         SIEVELET_VIEW_(name) name##_tell_time_(f_, now_);                                         \
         return sievelet_observe_reading_(&h_, SIEVELET_KEY_(name), name##_value_dense_(&value_));)

#define SIEVELET_SEQUENCES_TYPE_(CONSTANT, name, Key, Counter, bits, senders, within)              \
    SIEVELET_REQUIRE_COUNTER_(name, Counter, uint8_t_or_uint16_t_or_uint32_t, sizeof(Counter) <= 4) \
    SIEVELET_REQUIRE_(name##_error_the_bits_must_be_from_7_up_to_the_width_of_the_counter,         \
                      SIEVELET_FROM_TO_(bits, 7, 8 * SIEVELET_AS_(int, sizeof(Counter))))          \
    enum { name##_bits_ = SIEVELET_AS_(int, bits) };                                               \
    SIEVELET_FIXED_(name, Key, sizeof(Counter) + 4, senders, within)                               \
    SIEVELET_RECORD_STEPS_(name, false) SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_SEQUENCES_CALLS_(CALL, name)                                                      \
    SIEVELET_RECORD_CALLS_(CALL, name, SIEVELET_TIMED_)                                            \
    SIEVELET_FORGET_CALL_(CALL, name, SIEVELET_TIMED_)                                             \
    CALL(sievelet_verdict name##_observe(name##_t *f_, name##_key_ key_, name##_counter_ counter_, uint32_t now_), \
         SIEVELET_VIEW_(name) name##_tell_time_(f_, now_);                                         \
         return sievelet_observe_counter_(&h_, SIEVELET_KEY_(name), SIEVELET_AS_(uint32_t, counter_), \
                                          SIEVELET_AS_(uint32_t, name##_bits_));)

#define SIEVELET_REPLAY_GUARD_TYPE_(CONSTANT, name, Key, Counter, senders)                         \
    SIEVELET_REQUIRE_COUNTER_(name, Counter, uint32_t_or_uint64_t, sizeof(Counter) == 4 || sizeof(Counter) == 8) \
    SIEVELET_FIXED_(name, Key, sizeof(Counter) + 4, senders, 0)                                    \
    SIEVELET_RECORD_STEPS_(name, true)
#define SIEVELET_REPLAY_GUARD_CALLS_(CALL, name)                                                   \
    SIEVELET_RECORD_CALLS_(CALL, name, SIEVELET_UNTIMED_)                                          \
    SIEVELET_FORGET_CALL_(CALL, name, SIEVELET_UNTIMED_)                                           \
    CALL(sievelet_refusal name##_check(const name##_t *f_, name##_key_ key_, name##_counter_ counter_), \
         SIEVELET_VIEW_(name) return sievelet_check_counter_(&h_, SIEVELET_KEY_(name), counter_);) \
    CALL(sievelet_refusal name##_accept(name##_t *f_, name##_key_ key_, name##_counter_ counter_), \
         SIEVELET_VIEW_(name) return sievelet_accept_(&h_, SIEVELET_KEY_(name), counter_);)        \
    CALL(void name##_shut(name##_t *f_), SIEVELET_VIEW_(name) sievelet_shut_(&h_);)                \
    CALL(bool name##_is_shut(const name##_t *f_), SIEVELET_VIEW_(name) return sievelet_is_shut_(&h_);)

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#endif /* SIEVELET_H */
