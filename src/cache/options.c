#include "cache/options.h"

#include <errno.h>
#include <stdlib.h>

static situ_status check_range(const char *what, size_t value, size_t least, size_t most, situ_error *error)
{
    if (value < least || value > most)
        return situ_fail(error, SITU_INVALID, "the cache's %s is %zu, and must be from %zu to %zu", what,
                         value, least, most);
    return SITU_OK;
}

situ_status cache_options_check(const cache_options *options, situ_error *error)
{
    SITU_TRY(
        check_range("block size", options->block_bytes, CACHE_MIN_BLOCK_BYTES, CACHE_MAX_BLOCK_BYTES, error));
    if (options->block_bytes & (options->block_bytes - 1))
        return situ_fail(error, SITU_INVALID, "the cache's block size is %zu, and must be a power of two",
                         options->block_bytes);
    SITU_TRY(check_range("number of blocks", options->block_count, 1, CACHE_MAX_BLOCKS, error));
    SITU_TRY(check_range("packet size", options->packet_bytes, 1, CACHE_MAX_PACKET_BYTES, error));
    return check_range("readahead", options->readahead, 0, CACHE_MAX_READAHEAD, error);
}

static situ_status read_variable(const char *name, size_t *value, situ_error *error)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return SITU_OK;
    char *end;
    errno = 0;
    unsigned long long number = strtoull(text, &end, 10);
    if (errno || *end || *text < '0' || *text > '9')
        return situ_fail(error, SITU_INVALID, "%s is '%s', which is not a whole number", name, text);
    *value = number;
    return SITU_OK;
}

situ_status cache_options_from_environment(cache_options *options, situ_error *error)
{
    size_t enabled = 1;
    SITU_TRY(read_variable("SITU_CACHE", &enabled, error));
    options->enabled = options->enabled && enabled;
    SITU_TRY(read_variable("SITU_CACHE_BLOCK_BYTES", &options->block_bytes, error));
    SITU_TRY(read_variable("SITU_CACHE_BLOCKS", &options->block_count, error));
    SITU_TRY(read_variable("SITU_CACHE_PACKET_BYTES", &options->packet_bytes, error));
    SITU_TRY(read_variable("SITU_CACHE_READAHEAD", &options->readahead, error));
    return cache_options_check(options, error);
}
