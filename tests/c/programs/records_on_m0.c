/* Follows the script that the tests link in, for bench/c/microbit.c. */

#include <stddef.h>
#include <stdint.h>

#include "script.h"

uint32_t follow(const uint8_t *script, const uint8_t *end, uint32_t *memory);

const char *first_failure(void)
{
    uint32_t memory[3000];
    return follow(script, script + sizeof script, memory) == CALLS ? NULL : "C and Rust disagree";
}

/* The compiler may call these to copy or clear a struct, even with no C library. */
void *memcpy(void *to, const void *from, size_t length)
{
    while (length-- != 0) ((volatile uint8_t *)to)[length] = ((const uint8_t *)from)[length];
    return to;
}

void *memset(void *to, int byte, size_t length)
{
    while (length-- != 0) ((volatile uint8_t *)to)[length] = (uint8_t)byte;
    return to;
}
