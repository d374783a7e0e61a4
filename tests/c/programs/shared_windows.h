/* One type of each macro, declared as firmware declares those that several files use. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The standard headers come first, because they need to know the compiler. */
#ifdef AS_ANOTHER_COMPILER
#undef __GNUC__
#define __attribute__(list) only_for_gnu_c
#define __builtin_assume_aligned only_for_gnu_c
#endif

#include "sievelet.h"

/* Under -Wshadow, the macros' own names must hide none of these. */
extern int f, h, key, value, now, seed, size, buffer, length, entry, snapshot, context, counter, last;

SIEVELET_DEDUP(recent, 100, 1000);
SIEVELET_DEDUP_EXACT_U32(narrow, 1);
SIEVELET_DEDUP_EXACT_U64(wide, 70000);
SIEVELET_TIMED_DEDUP(heard, 1 << 10, 100 * 1000L, 10 * 60000UL);
SIEVELET_TIMED_DEDUP_EXACT_U32(timed_narrow, 32, 9000);
SIEVELET_TIMED_DEDUP_EXACT_U64(timed_wide, 300u, 1073741824);

typedef struct {
    uint32_t sender, id;
} packet_key;

typedef struct {
    uint8_t hops;
    uint16_t next_hop;
} route;

SIEVELET_HISTORY(packets, packet_key, route, 240);
SIEVELET_TIMED_HISTORY(neighbours, uint16_t, sievelet_nothing, 300u, 1 << 30);
SIEVELET_HISTORY_IN_BUFFER(lent, packet_key, route, 1000);
SIEVELET_TIMED_HISTORY_IN_BUFFER(timed_lent, uint64_t, int8_t, 10, 500);
SIEVELET_CHANGES(doors, uint16_t, bool, 8, 60000);
SIEVELET_SEQUENCES(frames, uint16_t, uint16_t, 12, 8, 9000);
SIEVELET_REPLAY_GUARD(guard, uint8_t, uint64_t, 8);

/* other_file.c defines their calls. */
SIEVELET_DECLARE(TIMED_DEDUP, common_window, 100, 1000, 9000);
SIEVELET_DECLARE(TIMED_HISTORY, common_history, packet_key, route, 4, 9000);

bool is_new_in_the_other_file(heard_t *window, uint32_t id);
