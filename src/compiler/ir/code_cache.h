/*
 * Keeps byte strings between runs, one file each, in the user's cache folder. A cache only saves time: what
 * cannot be read, is damaged or cannot be written is a miss, and never an error. Any number of threads and
 * processes may use one folder at once.
 */
#ifndef SITU_COMPILER_IR_CODE_CACHE_H
#define SITU_COMPILER_IR_CODE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct code_cache code_cache;

enum { CODE_CACHE_DEFAULT_BYTES = 256 << 20 };

/*
 * The folder is $SITU_CODE_CACHE ("off" for none), else situ under $XDG_CACHE_HOME or ~/.cache. Past the
 * limit, the entries that were used longest ago go. Gives NULL when there is no usable folder; the other
 * functions take NULL as a cache that keeps nothing.
 */
code_cache *code_cache_open(uint64_t limit_bytes);
void code_cache_close(code_cache *cache);

/* A key is any bytes. Entries of another build of Situ are not found. The caller frees the value. */
bool code_cache_get(const code_cache *cache, const void *key, size_t key_bytes, void **value,
                    size_t *value_bytes);
void code_cache_put(const code_cache *cache, const void *key, size_t key_bytes, const void *value,
                    size_t value_bytes);

#endif
