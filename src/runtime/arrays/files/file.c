#include "runtime/arrays/files/file.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "device/watch.h"

static situ_status name_shard(const array_file *file, situ_status status, situ_error *error)
{
    if (status == SITU_OK || !file->names_itself)
        return status;
    return situ_error_prefix(error, "shard %s", file->path);
}

uint64_t file_clock(void)
{
    static _Atomic uint64_t ticks;
    return ++ticks;
}

situ_status file_adopt(device_set *set, const char *path, const device_file_request *request,
                       device_file *handle, array_file **out, situ_error *error)
{
    array_file *file = malloc(sizeof *file);
    char *name = strdup(path);
    if (!file || !name) {
        free(file);
        free(name);
        handle->operations->close(handle);
        return situ_fail_memory(error);
    }
    *file = (array_file){.set = set,
                         .path = name,
                         .device = request->device,
                         .size_bytes = handle->size_bytes,
                         .writable = request->creates,
                         .is_changed = request->creates,
                         .handle = handle};
    file->opened_at = file->measured_at = file_clock();
    *out = file;
    return SITU_OK;
}

situ_status file_open(device_set *set, const char *path, const device_file_request *request, array_file **out,
                      situ_error *error)
{
    device_file *handle;
    SITU_TRY(device_file_open(set, request, &handle, error));
    return file_adopt(set, path, request, handle, out, error);
}

void file_keep(array_file *file)
{
    file->keeper_count++;
}

void file_close(array_file *file)
{
    if (!file || file->keeper_count-- > 0)
        return;
    file->handle->operations->close(file->handle);
    free(file->path);
    free(file);
}

situ_status file_make_writable(array_file *file, situ_error *error)
{
    if (!file->writable)
        SITU_TRY(name_shard(file, file->handle->operations->make_writable(file->handle, error), error));
    file->writable = file->is_changed = true;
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
    if (offset < file->start_bytes && size_bytes <= file->start_bytes - offset) {
        memcpy(to, file->start + offset, size_bytes);
        return SITU_OK;
    }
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
    if (file->device != DEVICE_FILE_SHARED)
        return device == file->device;
    const device_file_operations *operations = file->handle->operations;
    return file->is_changed ? operations->is_coherent(file->handle, device)
                            : operations->has_same_bytes(file->handle, device);
}

situ_status file_address(array_file *file, uint32_t device, uint64_t *address, situ_error *error)
{
    if (!file_reaches(file, device))
        return situ_fail(error, SITU_UNSUPPORTED, "device %" PRIu32 " cannot reach %s", device, file->path);
    return name_shard(file, file->handle->operations->map(file->handle, device, address, error), error);
}
