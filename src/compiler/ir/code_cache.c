/*
 * An entry is a checksum and the value, in a file named after the key's hash. It appears whole, by a rename.
 * The files are spread over shelves, each with an equal part of the limit, so a write looks at only a few.
 */
#include "compiler/ir/code_cache.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <xxhash.h>

#include "base/vector.h"

enum { SHELF_COUNT = 64, BLOCK_BYTES = 4096, NAME_DIGITS = 32 };

struct code_cache {
    int folder;
    uint64_t shelf_bytes;
    uint64_t build;
};

typedef struct {
    char shelf[sizeof "3f"];
    char path[sizeof "3f/" + NAME_DIGITS];
    uint64_t seed; /* of the checksum, which so also tells whose value it is */
} place;

typedef struct {
    char name[NAME_MAX + 1];
    uint64_t size_bytes;
    double used_at;
} stored_file;

typedef VECTOR(stored_file) stored_files;

static bool name_folder(char path[PATH_MAX])
{
    const char *chosen = getenv("SITU_CODE_CACHE");
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (chosen && *chosen)
        return strcmp(chosen, "off") != 0 && snprintf(path, PATH_MAX, "%s/", chosen) < PATH_MAX;
    if (caches && *caches == '/')
        return snprintf(path, PATH_MAX, "%s/situ/", caches) < PATH_MAX;
    return home && *home == '/' && snprintf(path, PATH_MAX, "%s/.cache/situ/", home) < PATH_MAX;
}

/* The entries are code that will run, so nobody else may be able to write them. */
static int open_private_folder(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return -1;
    struct stat facts;
    if (fstat(folder, &facts) == 0 && facts.st_uid == geteuid() && !(facts.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    close(folder);
    return -1;
}

/* The file that holds this code stands for the build. */
static bool identify_build(uint64_t *out)
{
    static const char version[] = SITU_VERSION;
    Dl_info library;
    struct stat facts;
    if (!dladdr(version, &library) || stat(library.dli_fname, &facts) != 0)
        return false;
    const int64_t marks[] = {facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
    *out = XXH3_64bits_withSeed(marks, sizeof marks, XXH3_64bits(version, sizeof version));
    return true;
}

code_cache *code_cache_open(uint64_t limit_bytes)
{
    char path[PATH_MAX];
    code_cache *cache = malloc(sizeof *cache);
    if (cache && name_folder(path) && identify_build(&cache->build)) {
        cache->shelf_bytes = limit_bytes / SHELF_COUNT;
        cache->folder = open_private_folder(path);
        if (cache->folder >= 0)
            return cache;
    }
    free(cache);
    return NULL;
}

void code_cache_close(code_cache *cache)
{
    if (cache)
        close(cache->folder);
    free(cache);
}

static place place_of(const code_cache *cache, const void *key, size_t key_bytes)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(key, key_bytes, cache->build);
    place where = {.seed = hash.high64};
    snprintf(where.shelf, sizeof where.shelf, "%02x", (unsigned)(hash.low64 % SHELF_COUNT));
    snprintf(where.path, sizeof where.path, "%s/%016" PRIx64 "%016" PRIx64, where.shelf, hash.high64,
             hash.low64);
    return where;
}

static void *read_value(int file, const place *where, size_t value_bytes)
{
    uint64_t checksum;
    void *value = malloc(value_bytes + 1);
    struct iovec parts[] = {{&checksum, sizeof checksum}, {value, value_bytes}};
    if (value && readv(file, parts, 2) == (ssize_t)(sizeof checksum + value_bytes) &&
        checksum == XXH3_64bits_withSeed(value, value_bytes, where->seed))
        return value;
    free(value);
    return NULL;
}

bool code_cache_get(const code_cache *cache, const void *key, size_t key_bytes, void **value,
                    size_t *value_bytes)
{
    if (!cache)
        return false;
    place where = place_of(cache, key, key_bytes);
    int file = openat(cache->folder, where.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat facts;
    size_t size_bytes = fstat(file, &facts) == 0 ? facts.st_size - sizeof(uint64_t) : SIZE_MAX;
    void *found = size_bytes < cache->shelf_bytes ? read_value(file, &where, size_bytes) : NULL;
    if (found) {
        (void)futimens(file, NULL);
        *value = found;
        *value_bytes = size_bytes;
    }
    close(file);
    return found != NULL;
}

static uint64_t room_taken(uint64_t size_bytes)
{
    return (size_bytes / BLOCK_BYTES + 1) * BLOCK_BYTES;
}

/* Entries, and what a run that was killed left of one. The folder may be the user's, with other files. */
static void list_entries(DIR *shelf, stored_files *files)
{
    int folder = dirfd(shelf);
    for (const struct dirent *entry = readdir(shelf); entry && folder >= 0; entry = readdir(shelf)) {
        struct stat facts;
        if (strspn(entry->d_name, "0123456789abcdef") != NAME_DIGITS ||
            fstatat(folder, entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        stored_file file = {.size_bytes = room_taken(facts.st_size),
                            .used_at = (double)facts.st_mtim.tv_sec + (double)facts.st_mtim.tv_nsec * 1e-9};
        snprintf(file.name, sizeof file.name, "%s", entry->d_name);
        if (!vector_push(files, file))
            return;
    }
}

static int latest_first(const void *left, const void *right)
{
    double difference = ((const stored_file *)right)->used_at - ((const stored_file *)left)->used_at;
    return (difference > 0) - (difference < 0);
}

static void make_room(const code_cache *cache, const place *where, uint64_t needed_bytes)
{
    (void)mkdirat(cache->folder, where->shelf, S_IRWXU);
    int folder = openat(cache->folder, where->shelf, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    DIR *shelf = fdopendir(folder);
    if (!shelf) {
        close(folder);
        return;
    }
    stored_files files = {0};
    list_entries(shelf, &files);
    if (files.items)
        qsort(files.items, files.count, sizeof *files.items, latest_first);
    VECTOR_EACH (file, &files) {
        needed_bytes += file->size_bytes;
        if (needed_bytes > cache->shelf_bytes)
            (void)unlinkat(folder, file->name, 0);
    }
    vector_release(&files);
    closedir(shelf);
}

void code_cache_put(const code_cache *cache, const void *key, size_t key_bytes, const void *value,
                    size_t value_bytes)
{
    size_t file_bytes = sizeof(uint64_t) + value_bytes;
    if (!cache || room_taken(file_bytes) > cache->shelf_bytes)
        return;
    place where = place_of(cache, key, key_bytes);
    make_room(cache, &where, room_taken(file_bytes));
    char draft[sizeof where.path + sizeof ".-2147483648"];
    snprintf(draft, sizeof draft, "%s.%d", where.path, gettid());
    int file = openat(cache->folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    uint64_t checksum = XXH3_64bits_withSeed(value, value_bytes, where.seed);
    struct iovec parts[] = {{&checksum, sizeof checksum}, {(void *)value, value_bytes}};
    bool written = writev(file, parts, 2) == (ssize_t)file_bytes;
    if (close(file) != 0 || !written || renameat(cache->folder, draft, cache->folder, where.path) != 0)
        (void)unlinkat(cache->folder, draft, 0);
}
