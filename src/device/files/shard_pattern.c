/*
 * Finds which shards of a pattern exist. A shard is one of the numbered files over which an array is spread.
 * The folder in which the first "{node}" stands is listed. Each name there suggests some numbers, and a
 * number counts only if the whole path with that number exists.
 *
 * For "data/part-{node}/a.npy", the folder "data" is listed. The name "part-12" suggests 1 and 12, so
 * "data/part-1/a.npy" and "data/part-12/a.npy" are tried. The numbers that were found are given as runs: 0,
 * 1, 2 and 12 become [0, 3) and [12, 13).
 */
#include "device/files/shard_pattern.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/vector.h"
#include "device/files/system_file.h"

static const char placeholder[] = "{node}";

enum { MOST_DIGITS = 9 };

typedef struct {
    const char *pattern;
    const char *prefix; /* what a name has before the number */
    size_t prefix_bytes;
    uint64_t least_number;
    VECTOR(uint64_t) numbers;
} shard_search;

bool path_is_pattern(const char *path)
{
    return strstr(path, placeholder) != NULL;
}

char *pattern_path(const char *pattern, uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    char *path = malloc((strlen(pattern) / strlen(placeholder) + 1) * sizeof digits), *end = path;
    if (!path)
        return NULL;
    for (const char *at; (at = strstr(pattern, placeholder)); pattern = at + strlen(placeholder))
        end = stpcpy(mempcpy(end, pattern, (size_t)(at - pattern)), digits);
    memcpy(end, pattern, strlen(pattern) + 1);
    return path;
}

static situ_status try_number(shard_search *self, uint64_t number, situ_error *error)
{
    char *path = pattern_path(self->pattern, number);
    if (!path)
        return situ_fail_memory(error);
    struct stat facts;
    bool exists = lstat(path, &facts) == 0;
    free(path);
    return !exists || vector_push(&self->numbers, number) ? SITU_OK : situ_fail_memory(error);
}

/* The pattern may go on with digits of its own, so the number may end after any of them. */
static situ_status try_name(shard_search *self, const char *name, situ_error *error)
{
    if (strncmp(name, self->prefix, self->prefix_bytes) != 0)
        return SITU_OK;
    const char *digits = name + self->prefix_bytes;
    uint64_t number = 0;
    for (size_t i = 0; i < MOST_DIGITS && digits[i] >= '0' && digits[i] <= '9'; i++) {
        number = 10 * number + (uint64_t)(digits[i] - '0');
        if (number >= self->least_number)
            SITU_TRY(try_number(self, number, error));
    }
    return SITU_OK;
}

static situ_status try_names(shard_search *self, DIR *folder, shard_runs *out, situ_error *error)
{
    struct stat facts;
    int descriptor = dirfd(folder);
    if (descriptor < 0 || fstat(descriptor, &facts) != 0)
        return system_fail("list the folder of the shards", errno, error);
    out->folder = system_identity(&facts);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            return errno ? system_fail("list the folder of the shards", errno, error) : SITU_OK;
        SITU_TRY(try_name(self, entry->d_name, error));
    }
}

static int compare_numbers(const void *one, const void *other)
{
    uint64_t left = *(const uint64_t *)one, right = *(const uint64_t *)other;
    return (left > right) - (left < right);
}

static void take_lowest_runs(shard_search *self, shard_run *runs)
{
    if (!self->numbers.count)
        return;
    qsort(self->numbers.items, self->numbers.count, sizeof(uint64_t), compare_numbers);
    size_t count = 0;
    VECTOR_EACH (number, &self->numbers) {
        if (count == 0 || *number > runs[count - 1].end) {
            if (count == MOST_SHARD_RUNS)
                return;
            runs[count++].first = (uint32_t)*number;
        }
        runs[count - 1].end = (uint32_t)*number + 1;
    }
}

situ_status pattern_find_shards(const char *pattern, uint64_t least_number, shard_runs *out,
                                situ_error *error)
{
    *out = (shard_runs){0};
    const char *number = strstr(pattern, placeholder);
    if (!number)
        return SITU_OK;
    const char *slash = memrchr(pattern, '/', (size_t)(number - pattern)),
               *prefix = slash ? slash + 1 : pattern;
    char *path = strndup(pattern, (size_t)(prefix - pattern));
    if (!path)
        return situ_fail_memory(error);
    DIR *folder = opendir(slash ? path : ".");
    int failure = errno;
    free(path);
    if (!folder)
        return failure == ENOENT ? SITU_OK : system_fail("list the folder of the shards", failure, error);
    shard_search search = {pattern, prefix, (size_t)(number - prefix), least_number, {0}};
    situ_status status = try_names(&search, folder, out, error);
    closedir(folder);
    take_lowest_runs(&search, out->runs);
    vector_release(&search.numbers);
    return status;
}
