/*
 * Carries out the calls of device.h, file.h and folder.h on a set that is open. Each call is checked, passed
 * to the operations of the set's kind (backend.h), counted, and shown to the watcher (watch.h). So every kind
 * refuses the same mistakes, and counts in the same way.
 */
#include <inttypes.h>

#include "device/backend.h"
#include "device/batch.h"

enum { MEMORY_ALIGNMENT = 8 };

void device_set_close(device_set *set)
{
    if (set)
        set->operations->close(set);
}

const device_facts *device_set_facts(const device_set *set)
{
    return &set->facts;
}

/* NULL for DPUs. */
static const native_operations *native(const device_set *set)
{
    bool is_native = set->facts.architecture == DEVICE_ARCHITECTURE_CPU;
    return is_native ? (const native_operations *)set->operations : NULL;
}

static situ_status show(const device_set *set, situ_status status, const device_event *event)
{
    return device_batch_hold(set, event) ? status : device_watch_end(set, status, event);
}

static situ_status check_device(const device_set *set, uint32_t device, situ_error *error)
{
    if (device >= set->facts.count)
        return situ_fail(error, SITU_INVALID, "there is no device %" PRIu32 " among %" PRIu32, device,
                         set->facts.count);
    return SITU_OK;
}

typedef struct {
    uint64_t words[DEVICE_LIMIT / 64];
} device_marks;

static situ_status mark(const device_set *set, uint32_t device, device_marks *named, situ_error *error)
{
    SITU_TRY(check_device(set, device, error));
    uint64_t bit = UINT64_C(1) << (device % 64);
    if (named->words[device / 64] & bit)
        return situ_fail(error, SITU_INVALID, "one call names device %" PRIu32 " twice", device);
    named->words[device / 64] |= bit;
    return SITU_OK;
}

static situ_status check_devices(const device_set *set, const uint32_t *devices, size_t count,
                                 situ_error *error)
{
    device_marks named = {0};
    for (size_t i = 0; i < count; i++)
        SITU_TRY(mark(set, devices[i], &named, error));
    return SITU_OK;
}

situ_status device_load(device_set *set, const uint32_t *devices, size_t count, const void *program,
                        size_t size_bytes, situ_error *error)
{
    SITU_TRY(check_devices(set, devices, count, error));
    if (count == 0)
        return SITU_OK;
    counter_add(set->counters, COUNTER_MESSAGES, 1);
    device_event event = {DEVICE_LOAD, device_watch_begin(set), devices, sizeof *devices, count, 0};
    return show(set, set->operations->load(set, devices, count, program, size_bytes, error), &event);
}

situ_status device_check_range(const device_set *set, uint64_t address, size_t size_bytes, situ_error *error)
{
    uint64_t limit = set->facts.memory_bytes;
    if ((address | size_bytes) % MEMORY_ALIGNMENT)
        return situ_fail(error, SITU_INVALID,
                         "%zu bytes at device address 0x%" PRIx64 ": both must be multiples of %d",
                         size_bytes, address, MEMORY_ALIGNMENT);
    if (address > limit || size_bytes > limit - address)
        return situ_fail(error, SITU_INVALID,
                         "%zu bytes at device address 0x%" PRIx64 " go past its %" PRIu64 " bytes",
                         size_bytes, address, limit);
    return SITU_OK;
}

static situ_status move(device_set *set, device_mover *mover, counter_kind traffic, device_space space,
                        uint64_t address, size_t size_bytes, const device_transfer *transfers, size_t count,
                        situ_error *error)
{
    device_marks named = {0};
    for (size_t i = 0; i < count; i++)
        SITU_TRY(mark(set, transfers[i].device, &named, error));
    if (space == DEVICE_MEMORY && !native(set))
        SITU_TRY(device_check_range(set, address, size_bytes, error));
    if (count == 0 || size_bytes == 0)
        return SITU_OK;
    device_action action = traffic == COUNTER_BYTES_TO_DEVICE ? DEVICE_WRITE : DEVICE_READ;
    device_event event = {action, device_watch_begin(set), transfers, sizeof *transfers, count, size_bytes};
    SITU_TRY(mover(set, space, address, size_bytes, transfers, count, error));
    counter_add(set->counters, COUNTER_MESSAGES, 1);
    counter_add(set->counters, traffic, count * size_bytes);
    return show(set, SITU_OK, &event);
}

situ_status device_write(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                         const device_transfer *transfers, size_t count, situ_error *error)
{
    return move(set, set->operations->write, COUNTER_BYTES_TO_DEVICE, space, address, size_bytes, transfers,
                count, error);
}

situ_status device_read(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                        const device_transfer *transfers, size_t count, situ_error *error)
{
    return move(set, set->operations->read, COUNTER_BYTES_FROM_DEVICE, space, address, size_bytes, transfers,
                count, error);
}

situ_status device_launch(device_set *set, const uint32_t *devices, size_t count, situ_error *error)
{
    SITU_TRY(check_devices(set, devices, count, error));
    if (count == 0)
        return SITU_OK;
    counter_add(set->counters, COUNTER_LAUNCHES, 1);
    device_event event = {DEVICE_LAUNCH, device_watch_begin(set), devices, sizeof *devices, count, 0};
    return show(set, set->operations->launch(set, devices, count, error), &event);
}

static situ_status check_native(const device_set *set, uint32_t device, situ_error *error)
{
    if (!native(set))
        return situ_fail(error, SITU_UNSUPPORTED, "a DPU runs no native code");
    return check_device(set, device, error);
}

situ_status device_symbol(device_set *set, uint32_t device, const char *symbol, uint64_t *out,
                          situ_error *error)
{
    SITU_TRY(check_native(set, device, error));
    return native(set)->symbol(set, device, symbol, out, error);
}

situ_status device_run(device_set *set, const device_call *calls, size_t count, const file_use *files,
                       size_t file_count, situ_error *error)
{
    for (size_t i = 0; i < count; i++)
        SITU_TRY(check_native(set, calls[i].device, error));
    for (size_t i = 0; i < file_count; i++)
        SITU_TRY(check_native(set, files[i].device, error));
    if (count + file_count == 0)
        return SITU_OK;
    counter_add(set->counters, COUNTER_LAUNCHES, 1);
    device_event event = {DEVICE_LAUNCH, device_watch_begin(set), calls, sizeof *calls, count, 0};
    return show(set, native(set)->run(set, calls, count, files, file_count, error), &event);
}

static situ_status move_ranges(device_set *set, uint32_t device, const range_transfer *transfer,
                               situ_error *error)
{
    SITU_TRY(check_native(set, device, error));
    device_event event = {
        transfer->writes ? DEVICE_WRITE : DEVICE_READ, device_watch_begin(set), &device, sizeof device, 1, 0};
    for (size_t i = 0; set->watcher && i < transfer->count; i++)
        event.bytes_each += transfer->ranges[i].size_bytes;
    return show(set, native(set)->move_ranges(set, device, transfer, error), &event);
}

situ_status device_gather(device_set *set, uint32_t device, const byte_range *ranges, size_t count, void *to,
                          situ_error *error)
{
    return move_ranges(set, device, &(range_transfer){false, 0, ranges, count, to}, error);
}

situ_status device_scatter(device_set *set, uint32_t device, const byte_range *ranges, size_t count,
                           const void *from, situ_error *error)
{
    return move_ranges(set, device, &(range_transfer){true, 0, ranges, count, (void *)from}, error);
}

situ_status device_open_workers(device_set *set, uint32_t threads, uint64_t memory_bytes, device_set **out,
                                situ_error *error)
{
    SITU_TRY(check_native(set, 0, error));
    if (!threads || threads > DEVICE_MOST_WORKERS || threads * set->facts.count > DEVICE_LIMIT)
        return situ_fail(error, SITU_LIMIT, "a device cannot have %" PRIu32 " workers", threads);
    return native(set)->open_workers(set, threads, memory_bytes, out, error);
}

void device_link(device_set *set, double *bytes_per_second, double *round_trip_seconds)
{
    *bytes_per_second = *round_trip_seconds = 0;
    if (native(set) && native(set)->link)
        native(set)->link(set, bytes_per_second, round_trip_seconds);
}

situ_status device_file_open(device_set *set, const device_file_request *request, device_file **out,
                             situ_error *error)
{
    if (request->device != DEVICE_FILE_SHARED)
        SITU_TRY(check_device(set, request->device, error));
    device_file_request wanted = *request;
    if (wanted.may_be_plain && !set->operations->has_own_folders)
        wanted.decoding = NULL;
    return set->operations->open_file(set, &wanted, out, error);
}

void device_files_open(device_set *set, device_file_attempt *attempts, size_t count)
{
    if (set->operations->open_files) {
        set->operations->open_files(set, attempts, count);
        return;
    }
    for (device_file_attempt *next = attempts; next < attempts + count; next++)
        next->error.status = device_file_open(set, &next->request, &next->file, &next->error);
}

situ_status device_use_folder(device_set *set, const folder_request *request, folder_result *out,
                              situ_error *error)
{
    if (request->device != DEVICE_FILE_SHARED)
        SITU_TRY(check_device(set, request->device, error));
    return set->operations->use_folder(set, request, out, error);
}

uint32_t device_folder_view_count(const device_set *set)
{
    return set->operations->has_own_folders ? set->facts.count : 1;
}
