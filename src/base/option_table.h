/*
 * The options of a run: their keys, and the devices and modes in which each has an effect. Elsewhere an
 * option is refused, not ignored. What a value means is in runtime/core/options.c.
 */
#ifndef SITU_BASE_OPTION_TABLE_H
#define SITU_BASE_OPTION_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

#define RUN_OPTION_KEYS(X)            \
    X(DEVICE, "device")               \
    X(COUNT, "count")                 \
    X(HOSTS, "hosts")                 \
    X(VIA, "via")                     \
    X(MEMORY, "memory")               \
    X(DECODE_MEMORY, "decode-memory") \
    X(SCRATCH, "scratch")             \
    X(CHIP, "chip")                   \
    X(TIMING, "timing")               \
    X(CYCLE_LIMIT, "cycle-limit")     \
    X(ENGINE, "engine")               \
    X(OVERLAYS, "overlays")           \
    X(CODE_BYTES, "code-bytes")       \
    X(DUMP, "dump")                   \
    X(CACHE, "cache")                 \
    X(COLLECT, "collect")             \
    X(OFFLOAD, "offload")             \
    X(FILTER_RATIO, "filter-ratio")   \
    X(FLOAT_ORDER, "float-order")     \
    X(MATH, "math")                   \
    X(CHECK_ROWS, "check-rows")       \
    X(EXPLAIN, "explain")             \
    X(STATS, "stats")                 \
    X(REPORT, "report")               \
    X(TRACE, "trace")                 \
    X(SUMMARY, "summary")

#define AS_OPTION_KEY(name, text) OPTION_KEY_##name,
typedef enum { RUN_OPTION_KEYS(AS_OPTION_KEY) } option_key;

bool option_key_find(const char *text, option_key *out);

/* Only of the options that others depend on: the offload mode, and the device, which "via" implies. */
const char *option_default(option_key key, const char *const *settings, size_t count);

/* Each setting is "key=value", and the last of a key counts. A message puts `prefix` before each key. */
situ_status option_scope_check(const char *const *settings, size_t count, const char *prefix,
                               situ_error *error);

#endif
