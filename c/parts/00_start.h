/* Sievelet: "have I seen this packet before?" in a fixed number of bytes, with no heap.
 *
 * This one file is all that you need. It is C99, and also C++11. sievelet.hpp adds templates.
 *
 *     SIEVELET_TIMED_DEDUP(heard, 1000, 100000, 600000);
 *     static heard_t seen;
 *
 *     heard_reset(&seen, seed);
 *     if (heard_is_new(&seen, key, key_length, now)) forward(packet);
 *
 * It gives the verdicts of the Rust crate `sievelet`, and reads and writes the same snapshots. The
 * manual is docs/c.md in Sievelet's repository, and docs/format.md specifies the bytes.
 *
 * The interface comes first. Names that end in an underscore are not part of it.
 *
 * In the repository, edit the files in c/parts, and join them with `cat c/parts/[0-9]* > c/sievelet.h`.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */

#ifndef SIEVELET_H
#define SIEVELET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIEVELET_VERSION_MAJOR 0
#define SIEVELET_VERSION_MINOR 1
#define SIEVELET_VERSION_PATCH 0
/* As one number, for `#if`: 1.2.3 is 10203. */
#define SIEVELET_VERSION (SIEVELET_VERSION_MAJOR * 10000 + SIEVELET_VERSION_MINOR * 100 + SIEVELET_VERSION_PATCH)

