/* Simulated DPUs as devices. */
#include "dpu/sim/sim.h"

#include <stdlib.h>

#include "device/dpu/dpus.h"
#include "device/files/host_files.h"
#include "device/watch.h"

typedef struct {
    device_set set;
    sim_system *system;
} sim_set;

static sim_system *system_of(const device_set *set)
{
    return ((const sim_set *)set)->system;
}

static situ_status load(device_set *set, const uint32_t *devices, size_t count, const void *file,
                        size_t size_bytes, situ_error *error)
{
    arena memory = {0};
    dpu_program program;
    situ_status status = dpu_program_read(file, size_bytes, &memory, &program, error);
    if (status == SITU_OK)
        status = sim_load(system_of(set), devices, count, &program, error);
    if (status == SITU_OK)
        counter_add(set->counters, COUNTER_BYTES_TO_DEVICE, count * dpu_program_bytes(&program));
    arena_release(&memory);
    return status;
}

static situ_status move(device_set *set, sim_direction direction, device_space space, uint64_t address,
                        size_t size_bytes, const device_transfer *transfers, size_t count, situ_error *error)
{
    sim_transfer *converted = malloc(count * sizeof *converted);
    if (!converted)
        return situ_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        converted[i] = (sim_transfer){transfers[i].device, transfers[i].buffer};
    situ_status status = sim_move(system_of(set), direction, dpu_memory_for(space), address, size_bytes,
                                  converted, count, error);
    free(converted);
    return status;
}

static situ_status write_memory(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                                const device_transfer *transfers, size_t count, situ_error *error)
{
    return move(set, SIM_WRITE, space, address, size_bytes, transfers, count, error);
}

static situ_status read_memory(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                               const device_transfer *transfers, size_t count, situ_error *error)
{
    return move(set, SIM_READ, space, address, size_bytes, transfers, count, error);
}

static situ_status launch(device_set *set, const uint32_t *devices, size_t count, situ_error *error)
{
    return sim_launch(system_of(set), devices, count, error);
}

static void close_set(device_set *set)
{
    sim_destroy(system_of(set));
    free(set);
}

situ_status device_open_sim(const device_options *options, situ_counters *counters, device_set **out,
                            situ_error *error)
{
    static const device_operations operations = {.load = load,
                                                 .write = write_memory,
                                                 .read = read_memory,
                                                 .launch = launch,
                                                 .close = close_set,
                                                 .open_file = host_files_open,
                                                 .use_folder = host_files_use_folder};
    sim_set *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    sim_options settings = {.count = options->count,
                            .chip = options->chip,
                            .timing_path = options->timing_path,
                            .cycle_limit = options->cycle_limit,
                            .profiler = options->watcher && options->watcher->profiler.locate
                                            ? &options->watcher->profiler
                                            : NULL};
    situ_status status = sim_create(&settings, counters, &self->system, error);
    if (status != SITU_OK) {
        free(self);
        return status;
    }
    self->set =
        (device_set){&operations, dpu_facts(sim_chip(self->system), options->count, true), counters, NULL};
    *out = &self->set;
    return SITU_OK;
}
