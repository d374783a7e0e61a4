/* A router's use of `reset`, `entry`, `get`, `set` and `renew`. Each is linked alone, for its size. */

#include "history.h"

#define ROUTER(name, ...)                                                                          \
    void name##_start(name##_t *history, uint32_t seed) { name##_reset(history, seed); }           \
    bool name##_hear(name##_t *history, const two_words *key, uint32_t now)                        \
    {                                                                                              \
        const sievelet_entry record = name##_entry(history, __VA_ARGS__);                          \
        two_words value = name##_entry_get(history, record);                                       \
        value.low += now;                                                                          \
        value.high++;                                                                              \
        name##_entry_set(history, record, value);                                                  \
        name##_entry_renew(history, record);                                                       \
        return record.is_new;                                                                      \
    }

ROUTER(timed, *key, now)
ROUTER(untimed, *key)
