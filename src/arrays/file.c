#include "arrays/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/watch.h"

static const char placeholder[] = "{node}";

bool file_is_sharded(const char *path)
{
    return strstr(path, placeholder) != NULL;
}

/* No device's number is longer than the placeholder. */
static char *path_for(uint32_t device, const char *pattern)
{
    char *path = strdup(pattern);
    char number[sizeof placeholder];
    snprintf(number, sizeof number, "%" PRIu32, device);
    size_t digits = strlen(number);
    for (char *at = path; at && device != FILE_SHARED && (at = strstr(at, placeholder)); at += digits) {
        const char *rest = at + strlen(placeholder);
        memmove(mempcpy(at, number, digits), rest, strlen(rest) + 1);
    }
    return path;
}

static situ_status name_shard(const array_file *file, situ_status status, situ_error *error)
{
    if (status == SITU_OK || file->device == FILE_SHARED)
        return status;
    return situ_error_prefix(error, "shard %s", file->path);
}

static situ_status open_as(device_set *set, device_file_request request, array_file **out, situ_error *error)
{
    array_file *file = malloc(sizeof *file);
    if (!file)
        return situ_fail_memory(error);
    *file = (array_file){.set = set,
                         .path = path_for(request.device, request.path),
                         .device = request.device,
                         .writable = request.creates};
    request.path = file->path;
    situ_status status = file->path
                             ? name_shard(file, device_file_open(set, &request, &file->handle, error), error)
                             : situ_fail_memory(error);
    if (status != SITU_OK) {
        file_close(file);
        return status;
    }
    file->size_bytes = file->handle->size_bytes;
    *out = file;
    return SITU_OK;
}

situ_status file_open(device_set *set, uint32_t device, const char *path, array_file **out, situ_error *error)
{
    return open_as(set, (device_file_request){.path = path, .device = device}, out, error);
}

situ_status file_create(device_set *set, uint32_t device, const char *path, uint64_t size_bytes,
                        array_file **out, situ_error *error)
{
    return open_as(set, (device_file_request){path, device, true, size_bytes}, out, error);
}

void file_close(array_file *file)
{
    if (!file)
        return;
    if (file->handle)
        file->handle->operations->close(file->handle);
    free(file->path);
    free(file);
}

situ_status file_make_writable(array_file *file, situ_error *error)
{
    if (!file->writable)
        SITU_TRY(name_shard(file, file->handle->operations->make_writable(file->handle, error), error));
    file->writable = true;
    return SITU_OK;
}

static situ_status move(const array_file *file, range_transfer transfer, situ_error *error)
{
    device_event event = {.action = DEVICE_FILE_ACCESS, .start_nanos = device_watch_begin(file->set)};
    situ_status status = file->handle->operations->move(file->handle, &transfer, error);
    return name_shard(file, device_watch_end(file->set, status, &event), error);
}

situ_status file_read_ranges(const array_file *file, uint64_t base, const byte_range *ranges, size_t count,
                             void *to, situ_error *error)
{
    return move(file, (range_transfer){false, base, ranges, count, to}, error);
}

situ_status file_write_ranges(const array_file *file, uint64_t base, const byte_range *ranges, size_t count,
                              const void *from, situ_error *error)
{
    return move(file, (range_transfer){true, base, ranges, count, (void *)from}, error);
}

situ_status file_read(const array_file *file, uint64_t offset, void *to, size_t size_bytes, situ_error *error)
{
    return file_read_ranges(file, offset, &(byte_range){0, size_bytes}, 1, to, error);
}

situ_status file_write(const array_file *file, uint64_t offset, const void *from, size_t size_bytes,
                       situ_error *error)
{
    return file_write_ranges(file, offset, &(byte_range){0, size_bytes}, 1, from, error);
}

situ_status file_sync(const array_file *file, situ_error *error)
{
    return name_shard(file, file->handle->operations->sync(file->handle, error), error);
}

bool file_reaches(const array_file *file, uint32_t device)
{
    if (file->device != FILE_SHARED)
        return device == file->device;
    return !file->writable || file->handle->operations->is_coherent(file->handle, device);
}

situ_status file_address(array_file *file, uint32_t device, uint64_t *address, situ_error *error)
{
    if (!file_reaches(file, device))
        return situ_fail(error, SITU_UNSUPPORTED, "device %" PRIu32 " cannot reach %s", device, file->path);
    return name_shard(file, file->handle->operations->map(file->handle, device, address, error), error);
}
