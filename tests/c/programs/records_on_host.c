/* Follows the script in standard input, whose length is the argument. It prints how many calls agreed. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

uint32_t follow(const uint8_t *script, const uint8_t *end, uint32_t *memory);

int main(int count, char **arguments)
{
    static uint64_t memory[1 << 20];
    size_t length = count == 2 ? strtoul(arguments[1], NULL, 10) : 0;
    uint8_t *script = malloc(length);
    if (script == NULL || fread(script, 1, length, stdin) != length) return EXIT_FAILURE;
    printf("%lu", (unsigned long)follow(script, script + length, (uint32_t *)memory));
    return EXIT_SUCCESS;
}
