/* Uses every macro of the header, in the common subset of C and C++. It exits with 0 if they work. */

#include "shared_windows.h"

#define UNTIMED(...) __VA_ARGS__
#define TIMED(...) __VA_ARGS__, 5

#define KEY_CALLS(name, suffix, ...)                                                               \
    (name##_is_new##suffix(&name, __VA_ARGS__) && name##_contains##suffix(&name, __VA_ARGS__)      \
     && name##_forget##suffix(&name, __VA_ARGS__))
#define EXACT_U32(name, CLOCK) KEY_CALLS(name, _u32, CLOCK(7))
#define EXACT_U64(name, CLOCK) (EXACT_U32(name, CLOCK) && KEY_CALLS(name, _u64, CLOCK(8)))
#define ANY_KEY(name, CLOCK) (EXACT_U64(name, CLOCK) && KEY_CALLS(name, , CLOCK("key", 3)))

#define UNTIMED_CALLS(name) true
#define TIMED_CALLS(name) (name##_advance(&name, 6), name##_resume(&name, 1), name##_pushed_out(&name) == 0)

#define TRIAL(name, KEYS, CLOCK)                                                                   \
    static name##_t name;                                                                          \
    static bool name##_works(void)                                                                 \
    {                                                                                              \
        static uint8_t saved[name##_snapshot_bytes];                                            \
        name##_reset(&name, 1);                                                                    \
        if (!KEYS(name, CLOCK) || !CLOCK##_CALLS(name)) return false;                              \
        if (name##_save(&name, saved, sizeof saved) != SIEVELET_OK) return false;            \
        name##_clear(&name);                                                                       \
        return name##_restore(&name, saved, sizeof saved) == SIEVELET_OK                     \
            && name##_len(&name) != 0 && name##_refused(&name) == 0;                               \
    }

TRIAL(common_window, ANY_KEY, TIMED)
TRIAL(recent, ANY_KEY, UNTIMED)
TRIAL(narrow, EXACT_U32, UNTIMED)
TRIAL(wide, EXACT_U64, UNTIMED)
TRIAL(heard, ANY_KEY, TIMED)
TRIAL(timed_narrow, EXACT_U32, TIMED)
TRIAL(timed_wide, EXACT_U64, TIMED)

static bool records_work(void)
{
    static packets_t packets;
    static neighbours_t neighbours;
    static lent_t lent;
    static timed_lent_t timed_lent;
    static common_history_t common;
    static uint32_t room[100];
    const packet_key packet = {7, 1};
    const route three_hops = {3, 9};
    route found = {0, 0};
    packets_entry_set(&packets, packets_entry(&packets, packet), three_hops);
    common_history_entry_set(&common, common_history_entry(&common, packet, 0), three_hops);
    return packets_peek(&packets, packet, &found) && found.next_hop == 9
        && common_history_entry_get(&common, common_history_oldest(&common, 9000)).hops == 3
        && neighbours_entry(&neighbours, 7, 0).is_new && neighbours_contains(&neighbours, 7, 5)
        /* Before `init`, and after one that fails, there is no record. */
        && !lent_entry(&lent, packet).exists && lent_save(&lent, room, sizeof room) == SIEVELET_OTHER_SHAPE
        && lent_init(&lent, room, lent_buffer_bytes(20) - 1, 20) == SIEVELET_TOO_SHORT
        && lent_init(&lent, room, sizeof room, 0) == SIEVELET_OTHER_SHAPE && !lent_contains(&lent, packet)
        && timed_lent_init(&timed_lent, room, sizeof room, 11) == SIEVELET_OTHER_SHAPE
        && !timed_lent_try_entry(&timed_lent, 7, 0).exists && !timed_lent_oldest(&timed_lent, 9).exists
        && lent_init(&lent, room, lent_buffer_bytes(20), 20) == SIEVELET_OK && lent_entry(&lent, packet).is_new;
}

static bool senders_work(void)
{
    static doors_t doors;
    static frames_t frames;
    static guard_t guard;
    return doors_observe(&doors, 7, true, 0) == SIEVELET_NEW && doors_observe(&doors, 7, true, 1) == SIEVELET_DUPLICATE
        && frames_observe(&frames, 7, 5, 0) == SIEVELET_NEW && frames_observe(&frames, 7, 4096 + 5, 0) == SIEVELET_DUPLICATE
        && guard_accept(&guard, 7, 5) == SIEVELET_ACCEPTED && guard_check(&guard, 7, 5) == SIEVELET_SEEN;
}

#if SIEVELET_VERSION < 100
#error "the version must be usable in #if"
#endif

/* Not constant, so that the compiler keeps the code that would read it. */
uint8_t blank_flash[64];

static bool sets_refuse_blank_flash(void)
{
    sievelet_set set;
    return sievelet_open_bloom(&set, blank_flash, sizeof blank_flash, SIEVELET_KEY_ANY) != SIEVELET_OK
        && sievelet_open_blocked_bloom(&set, blank_flash, sizeof blank_flash, SIEVELET_KEY_BYTES) != SIEVELET_OK
        && sievelet_open_cuckoo(&set, blank_flash, sizeof blank_flash, SIEVELET_KEY_U32) != SIEVELET_OK
        && sievelet_open_xor(&set, blank_flash, sizeof blank_flash, SIEVELET_KEY_U64) != SIEVELET_OK
        && !sievelet_contains(&set, "key", 3) && !sievelet_contains_u32(&set, 7)
        && !sievelet_contains_u64(&set, 8);
}

int main(void)
{
    bool works = recent_works() && narrow_works() && wide_works() && heard_works() && timed_narrow_works()
        && timed_wide_works() && common_window_works() && records_work() && senders_work()
        && sets_refuse_blank_flash();
    works = works && is_new_in_the_other_file(&heard, 9) && !heard_is_new_u32(&heard, 9, 0);
    return works ? 0 : 1;
}
