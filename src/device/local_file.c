#include "device/local_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device/backend.h"

typedef struct {
    device_file base;
    const file_site *site;
    file_mapping mapping; /* it has the descriptor even while nothing is mapped */
    char path[];
} local_file;

static situ_status fail_system(const char *action, int number, situ_error *error)
{
    situ_status status = number == ENOENT ? SITU_NOT_FOUND : SITU_UNAVAILABLE;
    return situ_fail(error, status, "cannot %s: %s", action, strerror(number));
}

/* Opens the same file again, whatever has become of its name. The descriptor keeps its number. */
static situ_status make_writable(device_file *file, situ_error *error)
{
    local_file *self = (local_file *)file;
    struct stat facts;
    /* The system would let root write it. */
    if (fstat(self->mapping.descriptor, &facts) == 0 && !(facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return fail_system("write to a read-only file", EACCES, error);
    char link[sizeof "/proc/self/fd/2147483647"];
    snprintf(link, sizeof link, "/proc/self/fd/%d", self->mapping.descriptor);
    int descriptor = open(link, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return fail_system("write to a read-only file", errno, error);
    int failure = dup3(descriptor, self->mapping.descriptor, O_CLOEXEC) < 0 ? errno : 0;
    close(descriptor);
    if (failure)
        return fail_system("open the file for writing", failure, error);
    self->mapping.writable = true;
    return self->mapping.start ? mappings_map(self->site->mappings, &self->mapping, error) : SITU_OK;
}

static situ_status move_range(int descriptor, bool writes, uint64_t offset, char *data, size_t size_bytes,
                              situ_error *error)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t moved = writes ? pwrite(descriptor, data + done, size_bytes - done, (off_t)(offset + done))
                               : pread(descriptor, data + done, size_bytes - done, (off_t)(offset + done));
        if (moved == 0)
            return situ_fail(error, SITU_INVALID, "the file is cut short: it has no byte %" PRIu64,
                             offset + done);
        if (moved < 0 && errno != EINTR)
            return fail_system(writes ? "write the file" : "read the file", errno, error);
        done += moved > 0 ? moved : 0;
    }
    return SITU_OK;
}

static situ_status move(device_file *file, const range_transfer *transfer, situ_error *error)
{
    local_file *self = (local_file *)file;
    char *data = transfer->data;
    for (size_t i = 0; i < transfer->count; data += transfer->ranges[i++].size_bytes)
        SITU_TRY(move_range(self->mapping.descriptor, transfer->writes,
                            transfer->base + transfer->ranges[i].address, data,
                            transfer->ranges[i].size_bytes, error));
    if (self->site) {
        situ_counters *counters = self->site->set->counters;
        counter_add(counters, COUNTER_MESSAGES, 1);
        counter_add(counters, transfer->writes ? COUNTER_BYTES_TO_DEVICE : COUNTER_BYTES_FROM_DEVICE,
                    data - (char *)transfer->data);
    }
    return SITU_OK;
}

/* On Linux this also writes the pages that were changed through a mapping. */
static situ_status sync_file(device_file *file, situ_error *error)
{
    if (fdatasync(((local_file *)file)->mapping.descriptor) != 0)
        return fail_system("write the file", errno, error);
    return SITU_OK;
}

static bool is_coherent(const device_file *file, uint32_t device)
{
    (void)file;
    (void)device;
    return true;
}

static situ_status map(device_file *file, uint32_t device, uint64_t *address, situ_error *error)
{
    local_file *self = (local_file *)file;
    if (!self->site)
        return situ_fail(error, SITU_UNSUPPORTED, "a DPU cannot map a file");
    if (!self->mapping.start)
        SITU_TRY(mappings_map(self->site->mappings, &self->mapping, error));
    *address = (uintptr_t)self->mapping.start - self->site->memory_of(self->site->set, device);
    return SITU_OK;
}

static void close_file(device_file *file)
{
    local_file *self = (local_file *)file;
    if (self->mapping.start)
        mappings_unmap(self->site->mappings, &self->mapping);
    if (self->mapping.descriptor >= 0)
        close(self->mapping.descriptor);
    free(self);
}

/* A file that cannot have its space does not stay behind. */
static situ_status reserve(const local_file *self, uint64_t size_bytes, situ_error *error)
{
    int failure = size_bytes > INT64_MAX ? EFBIG : 0;
    if (!failure && size_bytes)
        failure = posix_fallocate(self->mapping.descriptor, 0, (off_t)size_bytes);
    if (!failure)
        return SITU_OK;
    if (ftruncate(self->mapping.descriptor, 0) == 0)
        unlink(self->path);
    return situ_fail(error, SITU_UNAVAILABLE, "cannot make a file of %" PRIu64 " bytes: %s", size_bytes,
                     strerror(failure));
}

/* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
static situ_status open_descriptor(local_file *self, const device_file_request *request, situ_error *error)
{
    int flags = O_CLOEXEC | O_NONBLOCK | (request->creates ? O_RDWR | O_CREAT | O_TRUNC : O_RDONLY);
    self->mapping.descriptor = open(self->path, flags, DEFFILEMODE);
    struct stat facts;
    if (self->mapping.descriptor < 0 || fstat(self->mapping.descriptor, &facts) != 0)
        return fail_system(request->creates ? "create the file" : "open the file", errno, error);
    if (!S_ISREG(facts.st_mode))
        return situ_fail(error, SITU_INVALID, "it is not a regular file");
    if (request->creates)
        SITU_TRY(reserve(self, request->size_bytes, error));
    self->mapping.size_bytes = request->creates ? request->size_bytes : (uint64_t)facts.st_size;
    self->base.size_bytes = self->mapping.size_bytes;
    self->base.identity = (file_identity){0, facts.st_dev, facts.st_ino};
    return SITU_OK;
}

situ_status local_file_open(const device_file_request *request, const file_site *site, device_file **out,
                            situ_error *error)
{
    static const device_file_operations operations = {make_writable, move, sync_file,
                                                      is_coherent,   map,  close_file};
    size_t path_bytes = strlen(request->path) + 1;
    local_file *self = malloc(sizeof *self + path_bytes);
    if (!self)
        return situ_fail_memory(error);
    *self = (local_file){.base = {.operations = &operations},
                         .site = site,
                         .mapping = {.path = self->path, .writable = request->creates}};
    memcpy(self->path, request->path, path_bytes);
    situ_status status = open_descriptor(self, request, error);
    if (status != SITU_OK) {
        close_file(&self->base);
        return status;
    }
    *out = &self->base;
    return SITU_OK;
}
