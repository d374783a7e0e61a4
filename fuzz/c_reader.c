/* A libFuzzer target for the parts of c/sievelet.h that read snapshots.
 * See docs/contributing/testing.md. */

#include <stdlib.h>
#include <string.h>

#include "../c/sievelet.h"

enum { LENGTH_AT = 8, SHAPE_AT = 16, SHAPE_BYTES = 12, KIND_AT = 5, FRAME_BYTES = 32, CALLS = 24 };

static void require(bool condition)
{
    if (!condition) abort();
}

static void store_word(uint8_t *bytes, uint32_t word)
{
    for (int index = 0; index < 4; index++) bytes[index] = (uint8_t)(word >> 8 * index);
}

/* Makes the length and the checksum right, and keeps the bit that marks compression. */
static void seal(uint8_t *bytes, size_t size)
{
    store_word(bytes + LENGTH_AT, (uint32_t)size | (uint32_t)(bytes[LENGTH_AT + 3] >> 7) << 31);
    store_word(bytes + size - 4, sievelet_checksum_(0, bytes, (uint32_t)size - 4));
}

typedef sievelet_status opener(sievelet_set *, const void *, size_t, uint8_t);

static void try_sets(const uint8_t *bytes, size_t size)
{
    static opener *const openers[] = {sievelet_open_bloom, sievelet_open_blocked_bloom,
                                      sievelet_open_cuckoo, sievelet_open_xor};
    for (size_t kind = 0; kind < sizeof openers / sizeof *openers; kind++) {
        sievelet_set set;
        bool is_open = openers[kind](&set, bytes, size, SIEVELET_KEY_U64) == SIEVELET_OK;
        for (uint32_t key = 0; key < (is_open ? CALLS : 1); key++) {
            int found = sievelet_contains_u32(&set, key) + sievelet_contains_u64(&set, key)
                + sievelet_contains(&set, bytes, key < size ? key : size);
            require(is_open || found == 0);
        }
    }
}

#define UNTIMED(key, now) ((void)now, key)
#define TIMED(key, now) key, now

/* Declares `try_NAME`, and `disguise_as_NAME`, which gives a snapshot this window's kind and shape. */
#define TRIALS(name, AT)                                                                           \
    static void try_##name(const uint8_t *bytes, size_t size)                                      \
    {                                                                                              \
        name##_t filter, before;                                                                   \
        uint8_t saved[name##_snapshot_bytes];                                                      \
        uint32_t now = 0;                                                                          \
        memset(&filter, 0xA5, sizeof filter);                                                      \
        before = filter;                                                                           \
        if (name##_restore(&filter, bytes, size) != SIEVELET_OK) {                                 \
            require(memcmp(&filter, &before, sizeof filter) == 0);                                 \
            return;                                                                                \
        }                                                                                          \
        for (uint32_t call = 0; call < CALLS; call++) {                                            \
            uint32_t key = bytes[size - 1 - call];                                                 \
            now += key - 100;                                                                      \
            if (name##_is_new_u32(&filter, AT(key, now)))                                          \
                require(name##_contains_u32(&filter, AT(key, now)));                               \
            name##_forget_u32(&filter, AT(bytes[call], now));                                      \
        }                                                                                          \
        require(name##_save(&filter, saved, sizeof saved) == SIEVELET_OK);                         \
        require(name##_restore(&filter, saved, sizeof saved) == SIEVELET_OK);                      \
    }                                                                                              \
    static void disguise_as_##name(uint8_t *bytes, size_t size)                                    \
    {                                                                                              \
        static name##_t empty;                                                                     \
        static uint8_t own[name##_snapshot_bytes];                                                 \
        if (own[0] == 0) name##_save(&empty, own, sizeof own);                                     \
        bytes[KIND_AT] = own[KIND_AT];                                                             \
        memcpy(bytes + SHAPE_AT, own + SHAPE_AT, SHAPE_BYTES);                                     \
        seal(bytes, size);                                                                         \
    }

/* The first two have the shapes of the golden snapshots. */
SIEVELET_DEDUP(golden, 60, 10000);
SIEVELET_TIMED_DEDUP(timed_golden, 60, 10000, 4000);
SIEVELET_DEDUP(single, 1, 2);
SIEVELET_DEDUP_EXACT_U32(narrow, 5);
SIEVELET_TIMED_DEDUP_EXACT_U64(wide, 3, 100);
SIEVELET_TIMED_DEDUP(strict, 200, 1000000000, 1073741824);

#define WINDOWS(X)                                                                                 \
    X(golden, UNTIMED) X(timed_golden, TIMED) X(single, UNTIMED) X(narrow, UNTIMED) X(wide, TIMED) \
    X(strict, TIMED)
WINDOWS(TRIALS)

static bool read_piece(void *input, uint32_t offset, void *piece, size_t length)
{
    const uint8_t *const *ends = input;
    if (offset + length > (size_t)(ends[1] - ends[0])) return false;
    memcpy(piece, ends[0] + offset, length);
    return true;
}

/* The same for a type with records. A restore in pieces must agree with one from memory. `START`
 * prepares the filter `f`, and `USE` makes calls with `key`, `now` and the stale entry `kept`. */
#define RECORD_TRIALS(name, START, USE)                                                            \
    static void try_##name(const uint8_t *bytes, size_t size)                                      \
    {                                                                                              \
        uint8_t saved[2][2048] = {{0}};                                                            \
        const uint8_t *ends[] = {bytes, bytes + size};                                             \
        sievelet_entry kept = {0, false, false};                                                   \
        uint32_t now = 0, len;                                                                     \
        sievelet_status status;                                                                    \
        name##_t filter = {0}, *f = &filter;                                                       \
        START;                                                                                     \
        status = name##_restore_from(f, read_piece, ends);                                         \
        require(name##_save(f, saved[0], sizeof saved[0]) == SIEVELET_OK);                         \
        name##_reset(f, 0);                                                                        \
        require(name##_restore(f, bytes, size) == status || size < FRAME_BYTES);                   \
        require(name##_save(f, saved[1], sizeof saved[1]) == SIEVELET_OK);                         \
        require(memcmp(saved[0], saved[1], sizeof saved[0]) == 0);                                 \
        if (status != SIEVELET_OK) return;                                                         \
        for (uint32_t call = 0; call < 2 * CALLS; call++) {                                        \
            uint8_t key = bytes[size - 1 - call % CALLS];                                          \
            now += key - 100u;                                                                     \
            USE;                                                                                   \
            if (call != CALLS - 1) continue;                                                       \
            /* Until now no entry was stale, so the table must still be sound. */                  \
            len = name##_len(f);                                                                   \
            require(name##_save(f, saved[0], sizeof saved[0]) == SIEVELET_OK);                     \
            require(name##_restore(f, saved[0], sizeof saved[0]) == SIEVELET_OK && name##_len(f) == len); \
            kept.exists = true;                                                                    \
        }                                                                                          \
    }                                                                                              \
    static void disguise_as_##name(uint8_t *bytes, size_t size)                                    \
    {                                                                                              \
        static uint8_t own[2048];                                                                  \
        if (own[0] == 0) {                                                                         \
            name##_t filter = {0}, *f = &filter;                                                   \
            START;                                                                                 \
            name##_save(f, own, sizeof own);                                                       \
        }                                                                                          \
        bytes[KIND_AT] = own[KIND_AT];                                                             \
        memcpy(bytes + SHAPE_AT, own + SHAPE_AT, SHAPE_BYTES);                                     \
        seal(bytes, size);                                                                         \
    }

#define USE_HISTORY(name, AT)                                                                      \
    kept.place_ = key;                                                                             \
    name##_entry_renew(f, name##_entry(f, AT(key, now)));                                          \
    require(kept.exists || name##_contains(f, AT(key, now)));                                      \
    if (key % 4 == 0) name##_entry_remove(f, name##_older(f, name##_find(f, AT(key, now))));       \
    if (key % 3 == 0) name##_entry_remove(f, kept);                                                \
    else name##_entry_renew(f, kept)

typedef struct {
    uint8_t bytes[3];
} three_bytes;

/* The first two have the shapes of the golden snapshots. */
SIEVELET_TIMED_HISTORY(history, uint64_t, three_bytes, 60, 4000);
SIEVELET_REPLAY_GUARD(guard, uint16_t, uint32_t, 40);
SIEVELET_HISTORY(tiny, uint8_t, sievelet_nothing, 3);
SIEVELET_TIMED_HISTORY_IN_BUFFER(lent, uint8_t, uint8_t, 1000, 1 << 30);
SIEVELET_SEQUENCES(heard, uint8_t, uint8_t, 7, 2, 300);

/* Exactly four records, with wider stamps and links than their snapshot has. */
static uint32_t lent_buffer[4 * lent_record_bytes / 4];

RECORD_TRIALS(history, (void)f, USE_HISTORY(history, TIMED))
RECORD_TRIALS(tiny, (void)f, USE_HISTORY(tiny, UNTIMED))
RECORD_TRIALS(lent, lent_init(f, lent_buffer, sizeof lent_buffer, 4), USE_HISTORY(lent, TIMED))
RECORD_TRIALS(heard, (void)f, (void)kept; heard_observe(f, key % 4, key, now))
RECORD_TRIALS(guard, (void)f,
              (void)kept; guard_accept(f, key % 16, now); require(guard_check(f, key % 16, now) != SIEVELET_ACCEPTED))

#define RECORDS(X) X(history, ) X(tiny, ) X(lent, ) X(heard, ) X(guard, )

#define TRY(name, AT) try_##name(bytes, size);
#define TRY_DISGUISED(name, AT) disguise_as_##name(sealed, size), try_##name(sealed, size);

static void try_all(const uint8_t *bytes, size_t size)
{
    try_sets(bytes, size);
    WINDOWS(TRY)
    RECORDS(TRY)
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    uint8_t *sealed;
    try_all(bytes, size);
    if (size < FRAME_BYTES) return 0;
    sealed = malloc(size);
    require(sealed != NULL);
    memcpy(sealed, bytes, size);
    seal(sealed, size);
    try_all(sealed, size);
    WINDOWS(TRY_DISGUISED)
    RECORDS(TRY_DISGUISED)
    free(sealed);
    return 0;
}
