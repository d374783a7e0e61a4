/* 240 records, each with a key and a value of 8 bytes. */

#include "sievelet.h"

typedef struct {
    uint32_t low, high;
} two_words;

SIEVELET_TIMED_HISTORY(timed, two_words, two_words, 240, 2000);
SIEVELET_HISTORY(untimed, two_words, two_words, 240);
