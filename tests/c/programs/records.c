/* Follows a script of calls on the types that keep records, and compares what each shows with what
 * Rust's showed. It needs no C library, so it also runs on a chip.
 * tests/header/support/record_script.rs writes the scripts. */

#include "sievelet.h"

enum call {
    SELECT, RESET, CLEAR, SAVE, SAVE_TO, RESTORE, RESTORE_FROM, ADVANCE, RESUME,
    ENTRY, TRY_ENTRY, FIND, OLDEST, CONTAINS, GET, PEEK, REMOVE, LIST, LIST_BACKWARDS,
    OBSERVE, CHECK, FORGET, SHUT
};
/* What is done with a record: the low bits of the request's number. */
enum { SETS = 1, RENEWS = 2, REMOVES = 12 };
enum { REQUEST_BYTES = 28 };

typedef struct {
    uint32_t call, now;
    uint64_t key, number;
    /* Of a snapshot, which has `number` bytes. */
    const uint8_t *bytes;
    /* The type's `name_t`, and then room for a buffer or a snapshot. */
    uint8_t *filter, *spare;
    /* A hash of all that the call has shown. */
    uint32_t shown;
} request;

static void show_bytes(request *r, const void *bytes, size_t length)
{
    for (size_t index = 0; index < length; index++) r->shown = (r->shown ^ ((const uint8_t *)bytes)[index]) * 16777619u;
}

static void show(request *r, uint32_t number) { show_bytes(r, &number, sizeof number); }

/* A key or a value of any width. */
static void spread(void *variable, size_t length, uint64_t number)
{
    for (size_t index = 0; index < length; index++) ((uint8_t *)variable)[index] = (uint8_t)((number >> index % 8 * 8) + index / 8);
}

static bool take_piece(void *context, uint32_t offset, const void *bytes, size_t length)
{
    request *r = context;
    show_bytes(r, bytes, length);
    r->key += length;
    return offset + length == r->key && length % 4 == 0;
}

static bool give_piece(void *context, uint32_t offset, void *bytes, size_t length)
{
    const request *r = context;
    if (offset + length > r->number) return false;
    for (size_t index = 0; index < length; index++) ((uint8_t *)bytes)[index] = r->bytes[offset + index];
    return true;
}

#define TIMED_NOW , r->now
#define UNTIMED_NOW
#define TIMED_AGE(name, entry) name##_entry_age(f, entry)
#define UNTIMED_AGE(name, entry) 0
#define UNTIMED_CALLS(name)
#define TIMED_CALLS(name)                                                                          \
    case ADVANCE: name##_advance(f, r->now); break;                                                \
    case RESUME: name##_resume(f, r->now); break;

#define FIXED_SIZE(name) name##_snapshot_bytes
#define FIXED_START(name)
#define IN_BUFFER_SIZE(name) name##_snapshot_size(f)
/* The buffer starts at an odd address. */
#define IN_BUFFER_START(name)                                                                      \
    show(r, name##_init(f, r->spare + 1, 3 + name##_buffer_bytes((uint32_t)r->key), (uint32_t)r->key));

#define SHOWS_RECORDS(name, CLOCK)                                                                 \
    static void show_##name(const name##_t *f, sievelet_entry entry, request *r)                   \
    {                                                                                              \
        const name##_key_ key = name##_entry_key(f, entry);                                        \
        const name##_value_ value = name##_entry_get(f, entry);                                    \
        show_bytes(r, &key, sizeof key);                                                           \
        show_bytes(r, &value, name##_value_bytes_);                                                \
        show(r, CLOCK##_AGE(name, entry));                                                         \
    }

#define VALUE_CALLS(name, CLOCK)                                                                   \
    case GET: SHOW_VALUE(name, name##_get(f, key, &value CLOCK##_NOW))                             \
    case LIST:                                                                                     \
        for (entry = name##_newest(f CLOCK##_NOW); entry.exists; entry = name##_older(f, entry))   \
            show_##name(f, entry, r);                                                              \
        break;                                                                                     \
    case LIST_BACKWARDS:                                                                           \
        for (entry = name##_oldest(f CLOCK##_NOW); entry.exists; entry = name##_newer(f, entry))   \
            show_##name(f, entry, r);                                                              \
        break;
#define SHOW_VALUE(name, call)                                                                     \
    if (call) show_bytes(r, &value, name##_value_bytes_);                                          \
    else show(r, UINT32_MAX);                                                                      \
    break;

#define HISTORY_STEPS(name, CLOCK)                                                                 \
    SHOWS_RECORDS(name, CLOCK)                                                                     \
    static void use_##name(name##_t *f, sievelet_entry entry, name##_value_ value, request *r)     \
    {                                                                                              \
        show(r, entry.exists + 2u * entry.is_new);                                                 \
        if (entry.exists) show_##name(f, entry, r);                                                \
        if ((r->number & SETS) != 0) name##_entry_set(f, entry, value);                            \
        if ((r->number & RENEWS) != 0) name##_entry_renew(f, entry);                               \
        if ((r->number & REMOVES) == REMOVES) name##_entry_remove(f, entry);                       \
    }
#define HISTORY_VARIABLES(name) sievelet_entry entry; name##_value_ value; spread(&value, sizeof value, r->number);
#define HISTORY_CALLS(name, CLOCK)                                                                 \
    VALUE_CALLS(name, CLOCK)                                                                       \
    case ENTRY: use_##name(f, name##_entry(f, key CLOCK##_NOW), value, r); break;                  \
    case TRY_ENTRY: use_##name(f, name##_try_entry(f, key CLOCK##_NOW), value, r); break;          \
    case FIND: use_##name(f, name##_find(f, key CLOCK##_NOW), value, r); break;                    \
    case OLDEST: use_##name(f, name##_oldest(f CLOCK##_NOW), value, r); break;                     \
    case CONTAINS: show(r, name##_contains(f, key CLOCK##_NOW)); break;                            \
    case PEEK: SHOW_VALUE(name, name##_peek(f, key, &value CLOCK##_NOW))                           \
    case REMOVE: SHOW_VALUE(name, name##_remove(f, key, &value CLOCK##_NOW))

#define CHANGES_STEPS SHOWS_RECORDS
#define CHANGES_VARIABLES HISTORY_VARIABLES
#define CHANGES_CALLS(name, CLOCK)                                                                 \
    VALUE_CALLS(name, CLOCK)                                                                       \
    case OBSERVE: show(r, name##_observe(f, key, value, r->now)); break;                           \
    case FORGET: show(r, name##_forget(f, key, r->now)); break;

#define SEQUENCES_STEPS(name, CLOCK)
#define SEQUENCES_VARIABLES(name) const name##_counter_ counter = (name##_counter_)r->number;
#define SEQUENCES_CALLS(name, CLOCK)                                                               \
    case OBSERVE: show(r, name##_observe(f, key, counter, r->now)); break;                         \
    case FORGET: show(r, name##_forget(f, key, r->now)); break;

#define GUARD_STEPS(name, CLOCK)
#define GUARD_VARIABLES SEQUENCES_VARIABLES
#define GUARD_CALLS(name, CLOCK)                                                                   \
    case OBSERVE: show(r, name##_accept(f, key, counter)); break;                                  \
    case CHECK: show(r, name##_check(f, key, counter) + 4u * name##_is_shut(f)); break;            \
    case FORGET: show(r, name##_forget(f, key)); break;                                            \
    case SHUT: name##_shut(f); break;

#define CALLER(name, KIND, CLOCK, STORAGE)                                                         \
    KIND##_STEPS(name, CLOCK)                                                                      \
    static void call_##name(request *r)                                                            \
    {                                                                                              \
        name##_t *f = (void *)r->filter;                                                           \
        uint8_t *saved = r->spare + 5 + name##_capacity(f) * name##_record_bytes;                  \
        name##_key_ key;                                                                           \
        KIND##_VARIABLES(name)                                                                     \
        spread(&key, sizeof key, r->key);                                                          \
        switch (r->call) {                                                                         \
        case SELECT: STORAGE##_START(name) show(r, name##_capacity(f)); break;                     \
        case RESET: name##_reset(f, r->now); break;                                                \
        case CLEAR: name##_clear(f); break;                                                        \
        case SAVE:                                                                                 \
            show(r, name##_save(f, saved, STORAGE##_SIZE(name) - 1));                              \
            show(r, name##_save(f, saved, STORAGE##_SIZE(name)));                                  \
            show_bytes(r, saved, STORAGE##_SIZE(name));                                            \
            break;                                                                                 \
        case SAVE_TO: r->key = 0; show(r, name##_save_to(f, take_piece, r)); break;                \
        case RESTORE: show(r, name##_restore(f, r->bytes, (size_t)r->number)); break;              \
        case RESTORE_FROM: show(r, name##_restore_from(f, give_piece, r)); break;                  \
        CLOCK##_CALLS(name)                                                                        \
        KIND##_CALLS(name, CLOCK)                                                                  \
        default: show(r, UINT32_MAX);                                                              \
        }                                                                                          \
        show(r, name##_len(f));                                                                    \
        show(r, name##_pushed_out(f));                                                             \
    }
#define ROW(name, KIND, CLOCK, STORAGE) {sizeof(name##_t), call_##name},

/* The tests write this. It declares the types, and lists them in TYPES. */
#include "types.h"

TYPES(CALLER)

static const struct type {
    size_t size;
    void (*call)(request *);
} types[] = {TYPES(ROW)};

static uint64_t number_at(const uint8_t *bytes, size_t length)
{
    uint64_t number = 0;
    while (length != 0) number = number << 8 | bytes[--length];
    return number;
}

/* How many calls agreed. `memory` must hold the largest type, a buffer for it, and its snapshot. */
uint32_t follow(const uint8_t *script, const uint8_t *end, uint32_t *memory)
{
    const struct type *type = types;
    uint32_t agreed = 0;
    for (; script != end; agreed++) {
        request r;
        r.call = (uint32_t)number_at(script, 4);
        r.now = (uint32_t)number_at(script + 4, 4);
        r.key = number_at(script + 8, 8);
        r.number = number_at(script + 16, 8);
        r.bytes = script + REQUEST_BYTES;
        r.filter = (uint8_t *)memory;
        r.shown = 1;
        if (r.call == SELECT) {
            type = &types[r.number];
            for (size_t index = 0; index < type->size; index++) r.filter[index] = 0;
        }
        r.spare = r.filter + type->size;
        type->call(&r);
        if (r.shown != number_at(script + 24, 4)) break;
        script = r.bytes + (r.call == RESTORE || r.call == RESTORE_FROM ? r.number : 0);
    }
    return agreed;
}
