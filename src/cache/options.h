/* The settings of a cache, and their limits. */
#ifndef SITU_CACHE_OPTIONS_H
#define SITU_CACHE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum {
    CACHE_MIN_BLOCK_BYTES = 8,
    CACHE_MAX_BLOCK_BYTES = 1 << 16,
    CACHE_MAX_BLOCKS = 1 << 24,
    CACHE_MAX_PACKET_BYTES = 1 << 20,
    CACHE_MAX_READAHEAD = 256,
};

typedef struct {
    bool enabled;        /* if not, each access is one message, and is waited for */
    size_t block_bytes;  /* a power of two; the least that is fetched is a line: 1/64 of it, or 8 bytes */
    size_t block_count;  /* at least 1 */
    size_t packet_bytes; /* a packet leaves when its ranges and data reach this size */
    size_t readahead;    /* the most blocks in one message of readahead; 0 for none */
    bool is_far; /* a message takes long however short it is, so readahead asks for more, and sooner */
} cache_options;

#define CACHE_DEFAULT_OPTIONS               \
    ((cache_options){.enabled = true,       \
                     .block_bytes = 4096,   \
                     .block_count = 2048,   \
                     .packet_bytes = 32768, \
                     .readahead = CACHE_MAX_READAHEAD})

situ_status cache_options_check(const cache_options *options, situ_error *error);

/* Changes the options for which SITU_CACHE or a SITU_CACHE_* variable is set. */
situ_status cache_options_from_environment(cache_options *options, situ_error *error);

#endif
