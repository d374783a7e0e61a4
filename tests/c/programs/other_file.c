/* Shares a window with every_call.c, and leaves the other declarations unused. */

#include "shared_windows.h"

SIEVELET_DEFINE(TIMED_DEDUP, common_window);
SIEVELET_DEFINE(TIMED_HISTORY, common_history);

bool is_new_in_the_other_file(heard_t *window, uint32_t id)
{
    return heard_is_new_u32(window, id, 0);
}
