/*
 * A cpu device is a region of this process's memory, with its own copy of the in-memory JVM, linked so that
 * the symbol vm_memory is that region. A transfer is a copy, and a launch is a call of the device's entry
 * point. The devices of one launch, and the calls of one device_run, run on a pool of threads.
 *
 *     | stack, with its reserve | memory_bytes of DEVICE_MEMORY | BYTES_ABOVE |
 *                               ^ address 0, a multiple of MEMORY_ALIGNMENT
 *
 * A device address is an offset from there, modulo 2^64. So a file that is mapped anywhere in the process has
 * a device address too, and kernels use it in place. An address outside the memory is taken for one in a
 * mapped file, and a transfer to it goes through files/mappings.h, which checks it.
 */
#include "device/cpu/cpu.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/copy.h"
#include "base/workers.h"
#include "device/cpu/linker.h"
#include "device/cpu/watch.h"
#include "device/files/host_files.h"
#include "device/files/local_file.h"
#include "device/files/mappings.h"
#include "vm/cpu/layout.h"
#include "vm/cpu/loop_protocol.h"

/*
 * Below the memory: the stack, its reserve, and room to align them. Above: compiled code reads a little past.
 */
enum { MEMORY_ALIGNMENT = 2 * VM_CPU_STACK_BYTES, BYTES_BELOW = 2 * MEMORY_ALIGNMENT, BYTES_ABOVE = 4096 };

static const uint64_t least_memory_bytes = 2 * VM_PRIVATE_AREA;
static const uint64_t most_memory_bytes = (uint64_t)UINT32_MAX << VM_CPU_REF_SHIFT & -(uint64_t)BYTES_ABOVE;

typedef struct {
    void *mapping;
    uint8_t *memory;
    cpu_namespace *names;
    uint8_t *control; /* NULL until the runtime is loaded */
    void (*launch)(void), (*give_up)(void);
} cpu_device;

typedef struct {
    device_set base;
    cpu_linker *linker;
    workers *pool;
    file_mappings *mappings;
    bool are_workers; /* of another set, whose mappings they use */
    file_site site;
    cpu_device devices[];
} cpu_set;

typedef struct {
    const cpu_set *set;
    const uint32_t *devices;
    guard_outcome outcome;
    _Atomic bool needs_host;
} launch_job;

typedef struct {
    const device_call *calls;
    guard_outcome outcome;
} run_job;

/* The first program that a device loads is its runtime. */
static situ_status find_runtime(cpu_set *cpus, cpu_device *device, situ_error *error)
{
    void *launch, *give_up, *control;
    SITU_TRY(cpu_linker_find(cpus->linker, device->names, "vm_cpu_give_up", &give_up, error));
    SITU_TRY(cpu_linker_find(cpus->linker, device->names, "vm_cpu_launch", &launch, error));
    SITU_TRY(cpu_linker_find(cpus->linker, device->names, "vm_control", &control, error));
    device->launch = (void (*)(void))launch;
    device->give_up = (void (*)(void))give_up;
    device->control = control;
    return SITU_OK;
}

static situ_status load(device_set *set, const uint32_t *devices, size_t count, const void *program,
                        size_t size_bytes, situ_error *error)
{
    cpu_set *cpus = (cpu_set *)set;
    for (size_t i = 0; i < count; i++) {
        cpu_device *device = &cpus->devices[devices[i]];
        SITU_TRY(cpu_linker_add_object(cpus->linker, device->names, program, size_bytes, error));
        counter_add(set->counters, COUNTER_BYTES_TO_DEVICE, size_bytes);
        if (!device->control)
            SITU_TRY(find_runtime(cpus, device, error));
    }
    return SITU_OK;
}

static situ_status require_runtime(const cpu_set *cpus, uint32_t device, situ_error *error)
{
    if (!cpus->devices[device].control)
        return situ_fail(error, SITU_INVALID, "cpu %u has no program", device);
    return SITU_OK;
}

static situ_status locate(const cpu_set *cpus, uint32_t device, device_space space, uint64_t address,
                          size_t size_bytes, uint8_t **out, situ_error *error)
{
    if (space == DEVICE_MEMORY) {
        SITU_TRY(device_check_range(&cpus->base, address, size_bytes, error));
        *out = cpus->devices[device].memory + address;
        return SITU_OK;
    }
    SITU_TRY(require_runtime(cpus, device, error));
    uint64_t offset = address - VM_CONTROL_ADDRESS;
    if (offset > sizeof(vm_control_block) || size_bytes > sizeof(vm_control_block) - offset)
        return situ_fail(error, SITU_INVALID, "%zu bytes at %" PRIu64 " are outside a cpu's control block",
                         size_bytes, address);
    *out = cpus->devices[device].control + offset;
    return SITU_OK;
}

static situ_status transfer(cpu_set *cpus, device_space space, uint64_t address, size_t size_bytes,
                            const device_transfer *one, bool writes, situ_error *error)
{
    if (space == DEVICE_MEMORY && address > cpus->base.facts.memory_bytes) {
        uintptr_t place = (uintptr_t)cpus->devices[one->device].memory + address;
        return mappings_copy(cpus->mappings, place, one->buffer, size_bytes, writes, error);
    }
    uint8_t *place;
    SITU_TRY(locate(cpus, one->device, space, address, size_bytes, &place, error));
    memcpy(writes ? place : one->buffer, writes ? one->buffer : place, size_bytes);
    return SITU_OK;
}

static situ_status write_bytes(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                               const device_transfer *transfers, size_t count, situ_error *error)
{
    for (size_t i = 0; i < count; i++)
        SITU_TRY(transfer((cpu_set *)set, space, address, size_bytes, &transfers[i], true, error));
    return SITU_OK;
}

static situ_status read_bytes(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                              const device_transfer *transfers, size_t count, situ_error *error)
{
    for (size_t i = 0; i < count; i++)
        SITU_TRY(transfer((cpu_set *)set, space, address, size_bytes, &transfers[i], false, error));
    return SITU_OK;
}

static situ_status move_ranges(device_set *set, uint32_t device, const range_transfer *transfer,
                               situ_error *error)
{
    cpu_set *cpus = (cpu_set *)set;
    uint8_t *memory = cpus->devices[device].memory, *data = transfer->data;
    uint64_t limit = set->facts.memory_bytes;
    for (size_t i = 0; i < transfer->count; data += transfer->ranges[i++].size_bytes) {
        uint64_t address = transfer->base + transfer->ranges[i].address,
                 size_bytes = transfer->ranges[i].size_bytes;
        if (address > limit || size_bytes > limit - address)
            SITU_TRY(mappings_copy(cpus->mappings, (uintptr_t)memory + address, data, size_bytes,
                                   transfer->writes, error));
        else
            copy_small(transfer->writes ? memory + address : data, transfer->writes ? data : memory + address,
                       size_bytes);
    }
    counter_add(set->counters, COUNTER_MESSAGES, 1);
    counter_add(set->counters, transfer->writes ? COUNTER_BYTES_TO_DEVICE : COUNTER_BYTES_FROM_DEVICE,
                data - (uint8_t *)transfer->data);
    return SITU_OK;
}

/* UBSan would look before the function for a mark that only instrumented code has. */
__attribute__((no_sanitize("function"))) static void enter_device(const void *context)
{
    ((const cpu_device *)context)->launch();
}

/* A worker that is done without an outcome has stopped. */
static bool needs_host(const cpu_device *worker)
{
    const vm_reply *reply = &((const vm_control_block *)worker->control)->reply;
    return reply->kind != VM_REPLY_DONE || !(reply->words[0] | reply->words[1]);
}

/* The host runs a worker's iteration itself, and so throws where the program may catch it. */
__attribute__((no_sanitize("function"))) static void launch_one(void *context, size_t item)
{
    launch_job *job = context;
    const cpu_device *device = &job->set->devices[job->devices[item]];
    if (!mappings_guard(enter_device, device)) {
        if (job->set->are_workers && mappings_met_broken_chunk())
            device->give_up();
        else
            mappings_note_abandoned(&job->outcome);
    }
    if (job->set->are_workers && needs_host(device))
        job->needs_host = true;
}

static void tick_one(void *context, size_t item)
{
    const launch_job *job = context;
    *(_Atomic uint32_t *)(job->set->devices[job->devices[item]].memory + VM_LOOP_TICK) =
        job->needs_host ? VM_LOOP_HURRIED : VM_LOOP_TICKED;
}

static situ_status launch(device_set *set, const uint32_t *devices, size_t count, situ_error *error)
{
    cpu_set *cpus = (cpu_set *)set;
    for (size_t i = 0; i < count; i++)
        SITU_TRY(require_runtime(cpus, devices[i], error));
    launch_job job = {.set = cpus, .devices = devices};
    if (cpus->are_workers)
        watch_run(cpus->pool, count, launch_one, tick_one, &job);
    else
        workers_run(cpus->pool, count, launch_one, &job);
    return job.outcome.is_abandoned ? mappings_settle(cpus->mappings, &job.outcome, error) : SITU_OK;
}

__attribute__((no_sanitize("function"))) static void make_call(const void *context)
{
    const device_call *call = context;
    ((void (*)(uint64_t))call->code)(call->argument);
}

static void run_one(void *context, size_t item)
{
    run_job *job = context;
    if (!mappings_guard(make_call, &job->calls[item]))
        mappings_note_abandoned(&job->outcome);
}

static situ_status run(device_set *set, const device_call *calls, size_t count, const file_use *files,
                       size_t file_count, situ_error *error)
{
    cpu_set *cpus = (cpu_set *)set;
    run_job job = {.calls = calls};
    workers_run(cpus->pool, count, run_one, &job);
    for (size_t i = 0; i < file_count; i++)
        SITU_TRY(mappings_check(cpus->mappings,
                                (uintptr_t)cpus->devices[files[i].device].memory + files[i].address, error));
    return mappings_settle(cpus->mappings, &job.outcome, error);
}

static situ_status find_symbol(device_set *set, uint32_t device, const char *symbol, uint64_t *out,
                               situ_error *error)
{
    cpu_set *cpus = (cpu_set *)set;
    void *found;
    SITU_TRY(cpu_linker_find(cpus->linker, cpus->devices[device].names, symbol, &found, error));
    *out = (uintptr_t)found;
    return SITU_OK;
}

static uintptr_t memory_of(const device_set *set, uint32_t device)
{
    return (uintptr_t)((const cpu_set *)set)->devices[device].memory;
}

static situ_status open_file(device_set *set, const device_file_request *request, device_file **out,
                             situ_error *error)
{
    return local_file_open(request, &((cpu_set *)set)->site, out, error);
}

static size_t mapping_bytes(const cpu_set *cpus)
{
    return BYTES_BELOW + cpus->base.facts.memory_bytes + BYTES_ABOVE;
}

static void close_set(device_set *set)
{
    cpu_set *cpus = (cpu_set *)set;
    if (cpus->pool)
        workers_destroy(cpus->pool);
    if (!cpus->are_workers)
        mappings_destroy(cpus->mappings);
    cpu_linker_destroy(cpus->linker);
    for (uint32_t i = 0; i < set->facts.count && cpus->devices[i].mapping; i++)
        munmap(cpus->devices[i].mapping, mapping_bytes(cpus));
    free(cpus);
}

/* A page costs memory only once it is touched. */
static situ_status open_device(cpu_set *cpus, uint32_t number, situ_error *error)
{
    uint64_t memory_bytes = cpus->base.facts.memory_bytes;
    uint8_t *mapping = mmap(NULL, mapping_bytes(cpus), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot map %" PRIu64 " MB for cpu %u: %s",
                         memory_bytes >> 20, number, strerror(errno));
    cpu_device *device = &cpus->devices[number];
    device->mapping = mapping;
    device->memory = mapping + BYTES_BELOW - (uintptr_t)mapping % MEMORY_ALIGNMENT;
    (void)madvise(device->memory + VM_PRIVATE_AREA, memory_bytes - VM_PRIVATE_AREA, MADV_HUGEPAGE);
    return cpu_linker_add_namespace(cpus->linker, number, device->memory, &device->names, error);
}

static situ_status open_devices(cpu_set *cpus, const cpu_set *parent, situ_error *error)
{
    cpus->are_workers = parent != NULL;
    cpus->pool = workers_create(parent ? cpus->base.facts.count + 1 : 0);
    cpus->mappings = parent ? parent->mappings : mappings_create();
    if (!cpus->pool || !cpus->mappings)
        return situ_fail_memory(error);
    cpus->site = (file_site){&cpus->base, cpus->mappings, memory_of};
    SITU_TRY(cpu_linker_create(&cpus->linker, error));
    for (uint32_t i = 0; i < cpus->base.facts.count; i++)
        SITU_TRY(open_device(cpus, i, error));
    return SITU_OK;
}

/* Half of the machine's, so that a full heap is an OutOfMemoryError before it is the kernel's concern. */
uint64_t cpu_default_memory_bytes(void)
{
    uint64_t half = (uint64_t)sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
    return half < most_memory_bytes ? half : most_memory_bytes;
}

static situ_status open_workers(device_set *set, uint32_t threads, uint64_t memory_bytes, device_set **out,
                                situ_error *error);

static situ_status open_set(const device_options *options, const cpu_set *parent, situ_counters *counters,
                            device_set **out, situ_error *error)
{
    static const native_operations operations = {.common = {.load = load,
                                                            .write = write_bytes,
                                                            .read = read_bytes,
                                                            .launch = launch,
                                                            .close = close_set,
                                                            .open_file = open_file,
                                                            .use_folder = host_files_use_folder},
                                                 .symbol = find_symbol,
                                                 .run = run,
                                                 .move_ranges = move_ranges,
                                                 .open_workers = open_workers};
    uint64_t memory_bytes = options->memory_bytes ? options->memory_bytes : cpu_default_memory_bytes();
    if (memory_bytes < least_memory_bytes || memory_bytes > most_memory_bytes)
        return situ_fail(error, SITU_LIMIT,
                         "a cpu has from %" PRIu64 " to %" PRIu64 " MB of memory, not %" PRIu64 " bytes",
                         least_memory_bytes >> 20, most_memory_bytes >> 20, memory_bytes);
    cpu_set *cpus = calloc(1, sizeof *cpus + options->count * sizeof *cpus->devices);
    if (!cpus)
        return situ_fail_memory(error);
    device_facts facts = {.architecture = DEVICE_ARCHITECTURE_CPU,
                          .count = options->count,
                          .memory_bytes = memory_bytes - memory_bytes % BYTES_ABOVE,
                          .threads = (workers_core_count() + options->count - 1) / options->count,
                          .machines = 1};
    cpus->base = (device_set){&operations.common, facts, counters, NULL};
    situ_status status = open_devices(cpus, parent, error);
    if (status != SITU_OK) {
        close_set(&cpus->base);
        return status;
    }
    *out = &cpus->base;
    return SITU_OK;
}

static situ_status open_workers(device_set *set, uint32_t threads, uint64_t memory_bytes, device_set **out,
                                situ_error *error)
{
    device_options options = {.count = set->facts.count * threads, .memory_bytes = memory_bytes};
    return open_set(&options, (const cpu_set *)set, set->counters, out, error);
}

situ_status device_open_cpu(const device_options *options, situ_counters *counters, device_set **out,
                            situ_error *error)
{
    return open_set(options, NULL, counters, out, error);
}
