/* Callbacks that fail or lie, and entries that have gone stale. It exits with 0 if no harm comes. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sievelet.h"

#define REQUIRE(condition) do { if (!(condition)) exit((puts(#condition), 1)); } while (0)

SIEVELET_TIMED_DEDUP(window, 40, 1000, 9000);
SIEVELET_REPLAY_GUARD(guard, uint16_t, uint32_t, 6);
SIEVELET_TIMED_HISTORY_IN_BUFFER(history, uint16_t, uint32_t, 300, 50);

/* Its call number `bad_call` fails, or gives one wrong bit. */
typedef struct {
    uint8_t bytes[1024];
    int calls, bad_call;
    bool lies;
} device;

static bool write_to(void *context, uint32_t offset, const void *bytes, size_t length)
{
    device *to = context;
    REQUIRE(to->bad_call < 0 || to->calls <= to->bad_call);
    memcpy(to->bytes + offset, bytes, length);
    return to->calls++ != to->bad_call;
}

static bool read_from(void *context, uint32_t offset, void *bytes, size_t length)
{
    device *from = context;
    if (offset + length > sizeof from->bytes) return false;
    memcpy(bytes, from->bytes + offset, length);
    if (from->calls++ != from->bad_call) return true;
    ((uint8_t *)bytes)[length / 2] ^= 2;
    return from->lies;
}

/* After each fault the filter is the saved one, the one before, or `is_emptied`. */
#define TRY_EVERY_FAULT(name, saved, before, is_emptied)                                           \
    {                                                                                              \
        device flash = {{0}, 0, -1, false};                                                        \
        int calls, untouched = 0, emptied = 0;                                                     \
        name##_t f = before;                                                                       \
        REQUIRE(name##_save_to(&saved, write_to, &flash) == SIEVELET_OK);                          \
        for (calls = flash.calls, flash.bad_call = 0; flash.bad_call < calls; flash.bad_call++)    \
            REQUIRE((flash.calls = 0, name##_save_to(&saved, write_to, &flash)) == SIEVELET_TOO_SHORT); \
        flash.calls = 0, flash.bad_call = -1;                                                      \
        REQUIRE(name##_restore_from(&f, read_from, &flash) == SIEVELET_OK);                        \
        const name##_t restored = f;                                                               \
        calls = flash.calls;                                                                       \
        for (int fault = 0; fault < 2 * calls; fault++) {                                          \
            f = before, flash.calls = 0, flash.bad_call = fault / 2, flash.lies = fault % 2 != 0;  \
            sievelet_status status = name##_restore_from(&f, read_from, &flash);                   \
            REQUIRE(flash.lies || status == SIEVELET_TOO_SHORT);                                   \
            if (status == SIEVELET_OK) REQUIRE(memcmp(&f, &restored, sizeof f) == 0);              \
            else if (memcmp(&f, &before, sizeof f) == 0) untouched++;                              \
            else REQUIRE((emptied++, is_emptied));                                                 \
        }                                                                                          \
        REQUIRE(untouched > 8 && emptied >= 2 && emptied <= 3);                                    \
    }

static void callbacks(void)
{
    static window_t saved_window, old_window;
    static guard_t saved_guard, old_guard;
    for (uint16_t id = 0; id < 5; id++)
        REQUIRE(window_is_new_u32(&saved_window, id, id) && guard_accept(&saved_guard, id, 9) == SIEVELET_ACCEPTED);
    REQUIRE(window_is_new_u32(&old_window, 99, 0) && guard_accept(&old_guard, 99, 1) == SIEVELET_ACCEPTED);
    TRY_EVERY_FAULT(window, saved_window, old_window, window_len(&f) == 0 && !window_contains_u32(&f, 4, 4))
    TRY_EVERY_FAULT(guard, saved_guard, old_guard, guard_is_shut(&f))
}

/* The buffer is exactly as large as the table, so that the sanitizer sees any access beyond it. */
static void stale_entries(void)
{
    static history_t f;
    sievelet_entry kept[8] = {{0, false, false}};
    uint32_t now = 0;
    void *buffer = NULL;
    srand(22);
    for (int step = 0; step < 400000; step++) {
        sievelet_entry *entry = &kept[rand() % 8];
        uint16_t key = (uint16_t)(rand() % 40);
        if (step % 500 == 0) {
            uint32_t last = 1 + (uint32_t)rand() % 20;
            free(buffer);
            buffer = malloc(history_buffer_bytes(last));
            REQUIRE(history_init(&f, buffer, history_buffer_bytes(last), last) == SIEVELET_OK);
        }
        now += (uint32_t)(rand() % 3 + (rand() % 200 == 0 ? 60 : 0));
        switch (rand() % 9) {
        case 0: history_entry_renew(&f, *entry); break;
        case 1: history_entry_remove(&f, *entry); break;
        case 2: history_entry_set(&f, *entry, history_entry_get(&f, *entry) + history_entry_age(&f, *entry)); break;
        case 3: *entry = history_older(&f, history_newer(&f, *entry)); break;
        case 4: history_remove(&f, history_entry_key(&f, history_oldest(&f, now)), NULL, now); break;
        case 5: entry->place_ = (uint16_t)(rand() % 30); break;
        default: *entry = history_entry(&f, key, now);
        }
        REQUIRE(history_len(&f) <= history_capacity(&f));
    }
    free(buffer);
}

int main(void)
{
    callbacks();
    stale_entries();
    return 0;
}
