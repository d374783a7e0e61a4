/* The histories that the benchmark measures, behind the calls of its firmware's `in_c.rs`. */

#include "history.h"

#define SUBJECT(name, ...)                                                                         \
    const uint32_t c_##name##_bytes = sizeof(name##_t);                                            \
    void c_##name##_reset(name##_t *history, uint32_t seed) { name##_reset(history, seed); }       \
    bool c_##name##_insert(name##_t *history, const two_words *key, uint32_t now)                  \
    {                                                                                              \
        const sievelet_entry record = name##_entry(history, __VA_ARGS__);                          \
        const two_words value = {now, ~now};                                                       \
        if (record.is_new) name##_entry_set(history, record, value);                               \
        else name##_entry_renew(history, record);                                                  \
        return record.is_new;                                                                      \
    }                                                                                              \
    bool c_##name##_contains(name##_t *history, const two_words *key, uint32_t now)                \
    {                                                                                              \
        (void)now;                                                                                 \
        return name##_contains(history, __VA_ARGS__);                                              \
    }

SUBJECT(timed, *key, now)
SUBJECT(untimed, *key)
