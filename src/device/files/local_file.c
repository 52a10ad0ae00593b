/*
 * A device_file for a file that this process opens. Ranges move by pread and pwrite, or through the file's
 * mapping where there is no descriptor (held_file.h) or a write has very many small ranges. No access goes
 * past the size that the file had when it was opened.
 *
 * All opens of one file by one name are one object, with a count. Thousands of arrays may lie in a large
 * file, and the process has neither the descriptors nor the addresses to hold it for each. An open after the
 * file's size or mode has changed, or after a sync has failed, gets a new object.
 */
#include "device/files/local_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/clock.h"
#include "base/table.h"
#include "device/files/decoded_file.h"
#include "device/files/held_file.h"
#include "device/files/local_folder.h"
#include "device/files/system_file.h"
#include "formats/kinds/strangers.h"

/* So many ranges are written through the mapping, if a page has several of them. */
enum { MANY_RANGES = 256, DENSE_RANGE_BYTES = 512 };

/* Small ranges that lie this near are read with the gaps between them, up to a limit. */
enum { NEAR_RANGE_BYTES = 1024, MOST_JOINED_BYTES = 32 << 10 };

enum { DIGESTED_BYTES = 1 << 20 };

/* What two opens must agree in. */
typedef struct {
    file_identity identity;
    uint64_t size_bytes, mode, name_hash;
    const file_site *site;
} file_key;

typedef struct {
    device_file base;
    const file_site *site;
    held_file held;
    atomic_int sync_failure; /* the system tells of it only once */
    file_key key;
    size_t open_count;
    char names[];
} local_file;

/* It also guards each file's count, and the changes to how it is held. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static table open_files;

typedef struct {
    uint8_t *start;
    const range_transfer *transfer;
} mapped_transfer;

static situ_status change_hold(local_file *self, situ_status (*change)(held_file *, situ_error *),
                               situ_error *error)
{
    pthread_mutex_lock(&lock);
    situ_status status = change(&self->held, error);
    pthread_mutex_unlock(&lock);
    return status;
}

static situ_status make_writable(device_file *file, situ_error *error)
{
    return change_hold((local_file *)file, held_file_make_writable, error);
}

static situ_status fail_missing(uint64_t offset, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "the file is cut short: it has no byte %" PRIu64, offset);
}

static situ_status move_range(int descriptor, bool writes, uint64_t offset, char *data, size_t size_bytes,
                              situ_error *error)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t moved = writes ? pwrite(descriptor, data + done, size_bytes - done, (off_t)(offset + done))
                               : pread(descriptor, data + done, size_bytes - done, (off_t)(offset + done));
        if (moved == 0)
            return fail_missing(offset + done, error);
        if (moved < 0 && errno != EINTR)
            return system_fail(writes ? "write the file" : "read the file", errno, error);
        done += moved > 0 ? moved : 0;
    }
    return SITU_OK;
}

/* How many of the ranges one system call is to move. */
static size_t count_near(const byte_range *ranges, size_t count)
{
    size_t near = 1;
    while (near < count && ranges[near].address - ranges[near - 1].address <= NEAR_RANGE_BYTES &&
           ranges[near].address - ranges[near - 1].address >= ranges[near - 1].size_bytes &&
           ranges[near].address + ranges[near].size_bytes - ranges->address <= MOST_JOINED_BYTES)
        near++;
    return near;
}

static situ_status read_joined(int descriptor, uint64_t base, const byte_range *ranges, size_t count,
                               char *data, situ_error *error)
{
    size_t size_bytes = ranges[count - 1].address + ranges[count - 1].size_bytes - ranges->address;
    char *all = malloc(size_bytes + 1);
    situ_status status = all ? move_range(descriptor, false, base + ranges->address, all, size_bytes, error)
                             : situ_fail_memory(error);
    for (size_t i = 0; status == SITU_OK && i < count; data += ranges[i++].size_bytes)
        memcpy(data, all + (ranges[i].address - ranges->address), ranges[i].size_bytes);
    free(all);
    return status;
}

static situ_status move_each(int descriptor, const range_transfer *transfer, situ_error *error)
{
    char *data = transfer->data;
    for (size_t next = 0; next < transfer->count;) {
        const byte_range *ranges = &transfer->ranges[next];
        size_t count = transfer->writes ? 1 : count_near(ranges, transfer->count - next);
        SITU_TRY(count > 1 ? read_joined(descriptor, transfer->base, ranges, count, data, error)
                           : move_range(descriptor, transfer->writes, transfer->base + ranges->address, data,
                                        ranges->size_bytes, error));
        for (; count; count--)
            data += transfer->ranges[next++].size_bytes;
    }
    return SITU_OK;
}

static void copy_each(const void *context)
{
    const mapped_transfer *job = context;
    const range_transfer *transfer = job->transfer;
    uint8_t *data = transfer->data;
    for (size_t i = 0; i < transfer->count; data += transfer->ranges[i++].size_bytes) {
        uint8_t *mapped = job->start + transfer->base + transfer->ranges[i].address;
        memcpy(transfer->writes ? mapped : data, transfer->writes ? data : mapped,
               transfer->ranges[i].size_bytes);
    }
}

static situ_status move_mapped(local_file *self, int descriptor, const range_transfer *transfer,
                               situ_error *error)
{
    if (transfer->writes && !self->held.mapping.writable)
        return system_fail("write the file", EBADF, error);
    if (mappings_guard(copy_each, &(mapped_transfer){self->held.mapping.start, transfer}))
        return SITU_OK;
    SITU_TRY(held_file_check_size(&self->held, descriptor, error));
    return situ_fail(error, SITU_UNAVAILABLE,
                     "the file could not be read or written: its disk is full or faulty");
}

/* What DPUs changed in an array may be every other element, which is too many for a system call each. */
static bool is_dense_write(const local_file *self, const range_transfer *transfer)
{
    if (self->site || !transfer->writes || transfer->count < MANY_RANGES)
        return false;
    uint64_t spread_bytes = transfer->ranges[transfer->count - 1].address - transfer->ranges[0].address;
    return spread_bytes / transfer->count < DENSE_RANGE_BYTES;
}

/* A write past the end of a file that has shrunk would fill the gap with zeros. */
static situ_status move_with(local_file *self, int descriptor, const range_transfer *transfer,
                             situ_error *error)
{
    if (transfer->writes)
        SITU_TRY(held_file_check_size(&self->held, descriptor, error));
    if (descriptor < 0 ||
        (is_dense_write(self, transfer) && change_hold(self, held_file_map, error) == SITU_OK))
        return move_mapped(self, descriptor, transfer, error);
    return move_each(descriptor, transfer, error);
}

static situ_status check_ranges(const device_file *file, const range_transfer *transfer, situ_error *error)
{
    for (const byte_range *range = transfer->ranges; range < transfer->ranges + transfer->count; range++) {
        uint64_t start = transfer->base + range->address;
        if (range->size_bytes > file->size_bytes || start > file->size_bytes - range->size_bytes)
            return fail_missing(start > file->size_bytes ? start : file->size_bytes, error);
    }
    return SITU_OK;
}

static situ_status move(device_file *file, const range_transfer *transfer, situ_error *error)
{
    local_file *self = (local_file *)file;
    int descriptor;
    SITU_TRY(check_ranges(file, transfer, error));
    SITU_TRY(held_file_begin_use(&self->held, &descriptor, error));
    situ_status status = move_with(self, descriptor, transfer, error);
    held_file_end_use(&self->held, descriptor);
    if (status == SITU_OK)
        file_site_count(self->site, transfer);
    return status;
}

/* On Linux, fdatasync also writes the pages that were changed through a mapping. */
static situ_status sync_file(device_file *file, situ_error *error)
{
    local_file *self = (local_file *)file;
    int descriptor;
    SITU_TRY(held_file_begin_use(&self->held, &descriptor, error));
    if ((descriptor >= 0 ? fdatasync(descriptor)
                         : msync(self->held.mapping.start, file->size_bytes, MS_SYNC)) != 0)
        self->sync_failure = errno;
    situ_status status = self->sync_failure ? system_fail("write the file", self->sync_failure, error)
                                            : held_file_check_size(&self->held, descriptor, error);
    if (status == SITU_OK && held_file_is_replaced(&self->held, descriptor))
        status = situ_fail(error, SITU_NOT_FOUND,
                           "another file has taken its name since it was opened, and lacks its writes");
    held_file_end_use(&self->held, descriptor);
    return status;
}

static situ_status map(device_file *file, uint32_t device, uint64_t *address, situ_error *error)
{
    local_file *self = (local_file *)file;
    if (!self->site)
        return situ_fail(error, SITU_UNSUPPORTED, "a DPU cannot map a file");
    SITU_TRY(change_hold(self, held_file_map, error));
    *address = (uintptr_t)self->held.mapping.start - self->site->memory_of(self->site->set, device);
    return SITU_OK;
}

static void close_file(device_file *file)
{
    local_file *self = (local_file *)file;
    pthread_mutex_lock(&lock);
    bool is_last = --self->open_count == 0;
    if (is_last && table_get(&open_files, &self->key, sizeof self->key) == self)
        table_remove(&open_files, &self->key, sizeof self->key);
    pthread_mutex_unlock(&lock);
    if (!is_last)
        return;
    held_file_release(&self->held);
    free(self);
}

situ_status local_file_digest(device_file *file, uint64_t *out, situ_error *error)
{
    uint8_t *buffer = malloc(DIGESTED_BYTES);
    situ_status status = buffer ? SITU_OK : situ_fail_memory(error);
    *out = 0;
    for (uint64_t done = 0; status == SITU_OK && done < file->size_bytes; done += DIGESTED_BYTES) {
        byte_range range = {done, file->size_bytes - done < DIGESTED_BYTES ? file->size_bytes - done
                                                                           : DIGESTED_BYTES};
        status = file->operations->move(file, &(range_transfer){false, 0, &range, 1, buffer}, error);
        if (status == SITU_OK)
            *out = XXH3_64bits_withSeed(buffer, range.size_bytes, *out);
    }
    free(buffer);
    return status;
}

static situ_status create(const device_file_request *request, int *descriptor, situ_error *error)
{
    SITU_TRY(local_folder_add(request, descriptor, error));
    int failure = request->size_bytes > INT64_MAX ? EFBIG : 0;
    if (!failure && request->size_bytes)
        failure = posix_fallocate(*descriptor, 0, (off_t)request->size_bytes);
    return failure ? situ_fail(error, system_status(failure), "cannot make a file of %" PRIu64 " bytes: %s",
                               request->size_bytes, strerror(failure))
                   : SITU_OK;
}

/* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
static situ_status open_descriptor(local_file *self, const device_file_request *request, int *descriptor,
                                   situ_error *error)
{
    if (request->creates)
        SITU_TRY(create(request, descriptor, error));
    else
        *descriptor = open(request->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*descriptor < 0 && errno == ENOENT)
        return situ_fail(error, SITU_NOT_FOUND, "cannot open the file: %s%s", strerror(ENOENT),
                         strangers_path_hint(request->path));
    struct stat facts;
    if (*descriptor < 0 || fstat(*descriptor, &facts) != 0)
        return system_fail("open the file", errno, error);
    if (!S_ISREG(facts.st_mode))
        return situ_fail(error, S_ISDIR(facts.st_mode) ? SITU_UNSUPPORTED : SITU_INVALID,
                         "it is not a regular file");
    self->base.size_bytes = self->held.mapping.size_bytes = (uint64_t)facts.st_size;
    self->base.identity = self->held.identity = system_identity(&facts);
    self->base.times =
        (file_times){(int64_t)timespec_to_nanos(facts.st_mtim), (int64_t)timespec_to_nanos(facts.st_ctim)};
    self->key = (file_key){self->base.identity, self->base.size_bytes, facts.st_mode,
                           XXH3_64bits(request->path, strlen(request->path)), self->site};
    return SITU_OK;
}

static local_file *make_named(const device_file_request *request, const file_site *site)
{
    static const device_file_operations operations = {
        make_writable, move, sync_file, file_site_reaches, file_site_has_same_bytes, map, close_file, NULL};
    const char *target = request->target ? request->target : "";
    local_file *self = malloc(sizeof *self + strlen(request->path) + strlen(target) + 2);
    if (!self)
        return NULL;
    *self = (local_file){.base.operations = &operations, .site = site, .open_count = 1};
    char *second = stpcpy(self->names, request->path) + 1;
    memcpy(second, target, strlen(target) + 1);
    self->held = (held_file){
        .mapping = {.path = *second ? second : self->names, .descriptor = -1, .writable = request->creates},
        .mappings = site ? site->mappings : NULL,
        .names = {self->names, *second ? second : NULL}};
    return self;
}

/* Takes over the descriptor. Gives the file that is open already, or else this one. */
static situ_status hold(local_file *self, int descriptor, device_file **out, situ_error *error)
{
    local_file *known = table_get(&open_files, &self->key, sizeof self->key);
    if (known && !known->sync_failure) {
        close(descriptor);
        known->open_count++;
        known->base.times = self->base.times;
        *out = &known->base;
        return SITU_OK;
    }
    self->held.mapping.descriptor = descriptor;
    SITU_TRY(held_file_take(&self->held, error));
    if (!table_put(&open_files, &self->key, sizeof self->key, self))
        return situ_fail_memory(error);
    *out = &self->base;
    return SITU_OK;
}

situ_status local_file_open(const device_file_request *request, const file_site *site, device_file **out,
                            situ_error *error)
{
    if (request->decoding)
        return decoded_file_open(request, site, out, error);
    local_file *self = make_named(request, site);
    if (!self)
        return situ_fail_memory(error);
    int descriptor = -1;
    situ_status status = open_descriptor(self, request, &descriptor, error);
    if (status == SITU_OK) {
        pthread_mutex_lock(&lock);
        status = hold(self, descriptor, out, error);
        pthread_mutex_unlock(&lock);
    } else if (descriptor >= 0) {
        close(descriptor);
    }
    if (status != SITU_OK && request->creates && descriptor >= 0)
        unlink(request->path);
    if (status != SITU_OK || *out != &self->base)
        close_file(&self->base);
    return status;
}
