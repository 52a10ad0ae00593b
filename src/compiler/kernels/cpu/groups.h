/*
 * A nest that adds each row of an array to the same cells spends most of its time moving the cells. So it
 * runs its outer iterations in *groups*, whose innermost bodies follow each other for one cell at a time:
 *
 *     for (t ...; t++)                        for (t ...; t += 4)
 *         for (c ...) s[c] += a[t][c];            for (c ...) { s[c] += a[t][c]; ... s[c] += a[t + 3][c]; }
 *
 * Each cell still sees its own updates in order. The processor also reads several rows faster than one.
 */
#ifndef SITU_COMPILER_KERNELS_CPU_GROUPS_H
#define SITU_COMPILER_KERNELS_CPU_GROUPS_H

#include "compiler/kernels/request.h"

enum { GROUP_ITERATIONS = 4 };

/*
 * Given the nodes that the kernel computes. Gives the innermost loop, or NULL if the nest is to be left as it
 * is. The loops around that one then compute only counters and what follows from them, and nothing stops.
 */
const nest_loop *group_find_loop(const kernel_request *request, const bool *is_marked, arena *memory);

#endif
