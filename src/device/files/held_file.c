/*
 * A file is held in one of two ways. While the held files use no more than half of the process's limit of
 * descriptors, a new one keeps its descriptor. After that, a new one is mapped and its descriptor is closed;
 * the mapping keeps the file alive even if it is renamed or removed.
 *
 * Such a file gets a descriptor for each use by opening one of its names again. The invariant is that this
 * never reaches another file: the identity (device and inode) is compared before and after the open. If no
 * name leads to the file any more, its user must make do with the mapping.
 */
#include "device/files/held_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "device/files/system_file.h"

enum { USUAL_MAPPING_LIMIT = 65530, JVM_MAPPINGS = 4096 };

/* The limits are the process's. */
static atomic_size_t descriptor_count, mapping_count;
static pthread_once_t limit_read = PTHREAD_ONCE_INIT;
static size_t most_mappings;

/*
 * A JVM that cannot map memory crashes, so some are left to it. An array's cache may take one beside its
 * file.
 */
static void read_mapping_limit(void)
{
    char line[32];
    FILE *file = fopen("/proc/sys/vm/max_map_count", "re");
    size_t limit = file && fgets(line, sizeof line, file) ? strtoul(line, NULL, 10) : USUAL_MAPPING_LIMIT;
    most_mappings = limit > JVM_MAPPINGS ? (limit - JVM_MAPPINGS) / 2 : 0;
    if (file)
        fclose(file);
}

static bool may_keep_descriptor(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) != 0 || descriptor_count <= limit.rlim_cur / 2;
}

/* The mappings that only the host uses. */
static file_mappings *host_mappings(void)
{
    static file_mappings *_Atomic shared;
    file_mappings *none = NULL, *made = shared ? NULL : mappings_create();
    if (made && !atomic_compare_exchange_strong(&shared, &none, made))
        mappings_destroy(made);
    return shared;
}

situ_status held_file_map(held_file *self, situ_error *error)
{
    if (self->mapping.start)
        return SITU_OK;
    pthread_once(&limit_read, read_mapping_limit);
    if (mapping_count >= most_mappings)
        return situ_fail(
            error, SITU_LIMIT,
            "%zu files are mapped, which is the limit; close some arrays, or raise vm.max_map_count",
            most_mappings);
    if (!self->mappings && !(self->mappings = host_mappings()))
        return situ_fail_memory(error);
    SITU_TRY(mappings_map(self->mappings, &self->mapping, error));
    mapping_count++;
    return SITU_OK;
}

static void close_descriptor(held_file *self)
{
    close(self->mapping.descriptor);
    self->mapping.descriptor = -1;
    descriptor_count--;
}

static situ_status check_mapped_size(const file_mapping *mapping, situ_error *error)
{
    const held_file *self = (const held_file *)mapping;
    int descriptor;
    situ_status status = held_file_begin_use(self, &descriptor, error);
    if (status == SITU_OK)
        status = held_file_check_size(self, descriptor, error);
    held_file_end_use(self, descriptor);
    return status == SITU_OK ? SITU_OK : situ_error_prefix(error, "%s", mapping->path);
}

situ_status held_file_take(held_file *self, situ_error *error)
{
    self->mapping.check_size = check_mapped_size;
    descriptor_count++;
    if (may_keep_descriptor())
        return SITU_OK;
    SITU_TRY(held_file_map(self, error));
    close_descriptor(self);
    return SITU_OK;
}

void held_file_release(held_file *self)
{
    if (self->mapping.start) {
        mappings_unmap(self->mappings, &self->mapping);
        mapping_count--;
    }
    if (self->mapping.descriptor >= 0)
        close_descriptor(self);
}

static bool is_this_file(const held_file *self, const struct stat *facts)
{
    return file_identity_equals(system_identity(facts), self->identity);
}

/* A name that has passed to another file is not opened, unless that happens at this very moment. */
static situ_status open_by_name(const held_file *self, bool writes, int *descriptor, situ_error *error)
{
    *descriptor = -1;
    for (size_t i = 0; i < sizeof self->names / sizeof *self->names && self->names[i]; i++) {
        struct stat facts;
        if (stat(self->names[i], &facts) != 0 || !is_this_file(self, &facts))
            continue;
        int opened = open(self->names[i], (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
        if (opened < 0 && errno == ENOENT)
            continue; /* another thread has just given it its second name */
        if (opened < 0)
            return system_fail(writes ? "open the file for writing" : "open the file", errno, error);
        if (fstat(opened, &facts) == 0 && is_this_file(self, &facts)) {
            *descriptor = opened;
            break;
        }
        close(opened);
    }
    return SITU_OK;
}

situ_status held_file_begin_use(const held_file *self, int *descriptor, situ_error *error)
{
    *descriptor = self->mapping.descriptor;
    return *descriptor >= 0 ? SITU_OK : open_by_name(self, self->mapping.writable, descriptor, error);
}

void held_file_end_use(const held_file *self, int descriptor)
{
    if (descriptor >= 0 && descriptor != self->mapping.descriptor)
        close(descriptor);
}

/* Opens the same file again, and gives the new descriptor the number of the old. */
static situ_status reopen_for_writing(int descriptor, situ_error *error)
{
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && system_is_read_only(&facts))
        return system_fail("write to a read-only file", EACCES, error);
    char link[sizeof "/proc/self/fd/-2147483648"];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    int opened = open(link, O_RDWR | O_CLOEXEC);
    if (opened < 0)
        return system_fail(system_status(errno) == SITU_LIMIT ? "open the file for writing"
                                                              : "write to a read-only file",
                           errno, error);
    int failure = dup3(opened, descriptor, O_CLOEXEC) < 0 ? errno : 0;
    close(opened);
    return failure ? system_fail("open the file for writing", failure, error) : SITU_OK;
}

situ_status held_file_make_writable(held_file *self, situ_error *error)
{
    if (self->mapping.writable)
        return SITU_OK;
    file_mapping again = {
        .size_bytes = self->mapping.size_bytes, .writable = true, .start = self->mapping.start};
    SITU_TRY(held_file_begin_use(self, &again.descriptor, error));
    if (again.descriptor < 0)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "the file was moved or replaced, and too many are open to write such a one; raise "
                         "ulimit -n");
    situ_status status = reopen_for_writing(again.descriptor, error);
    if (status == SITU_OK && again.start)
        status = mappings_map(self->mappings, &again, error);
    held_file_end_use(self, again.descriptor);
    self->mapping.writable = status == SITU_OK;
    return status;
}

situ_status held_file_check_size(const held_file *self, int descriptor, situ_error *error)
{
    struct stat facts;
    if (descriptor < 0 || fstat(descriptor, &facts) != 0 ||
        (uint64_t)facts.st_size >= self->mapping.size_bytes)
        return SITU_OK;
    return situ_fail(error, SITU_INVALID, "the file was cut short, from %" PRIu64 " bytes to %jd",
                     self->mapping.size_bytes, (intmax_t)facts.st_size);
}

bool held_file_is_replaced(const held_file *self, int descriptor)
{
    struct stat facts;
    return descriptor >= 0 && fstat(descriptor, &facts) == 0 && facts.st_nlink == 0 &&
           stat(self->mapping.path, &facts) == 0 && !is_this_file(self, &facts);
}
