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

