/*
 * Many DPUs behind one host: spreads the work over the cores, and charges each call's simulated time
 * (timing.h). DPUs share nothing, so each runs a launch to its end on one thread, and the launch takes the
 * cycles of the slowest. A rank's MRAM belongs either to the host or to its DPUs, and the call that needs it
 * on the other side pays for the handover.
 */
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/workers.h"
#include "dpu/sim/executor.h"
#include "dpu/sim/memories.h"
#include "dpu/sim/scheduler.h"
#include "dpu/sim/sim.h"

enum { PARALLEL_BYTES = 1 << 20 }; /* less is copied sooner than another thread wakes */

typedef uint64_t rank_set;
_Static_assert(SIM_MAX_DPUS <= DPU_RANK_SIZE * 64, "a rank_set has a bit for each rank");

struct sim_system {
    sim_model model;
    situ_counters *counters;
    workers *pool;
    _Atomic rank_set ranks_owning_mram; /* the others' MRAM belongs to the host */
    sim_dpu *dpus[];
};

static situ_status populate(sim_system *system, situ_error *error)
{
    sim_model *model = &system->model;
    SITU_TRY(dpu_chip_find(model->options.chip, &model->chip, error));
    SITU_TRY(sim_timing_load(model->chip, model->options.timing_path, &model->timing, error));
    if (model->options.garbage)
        SITU_TRY(sim_make_garbage(&model->garbage_file, error));
    model->decoder = sim_decoder_create(sim_choose_handler);
    system->pool = workers_create(model->options.threads);
    if (!model->decoder || !system->pool)
        return situ_fail_memory(error);
    for (uint32_t i = 0; i < model->options.count; i++) {
        system->dpus[i] = sim_dpu_create(model, i);
        if (!system->dpus[i])
            return situ_fail(error, SITU_NO_MEMORY,
                             "the host has address space for only %" PRIu32 " simulated DPUs, of 65 MiB each",
                             i);
    }
    return SITU_OK;
}

situ_status sim_create(const sim_options *options, situ_counters *counters, sim_system **out,
                       situ_error *error)
{
    if (options->count < 1 || options->count > SIM_MAX_DPUS)
        return situ_fail(error, SITU_LIMIT, "the simulator has 1 to %d DPUs, not %" PRIu32, SIM_MAX_DPUS,
                         options->count);
    sim_system *system = calloc(1, sizeof *system + (options->count * sizeof(sim_dpu *)));
    if (!system)
        return situ_fail_memory(error);
    system->model.options = *options;
    system->model.garbage_file = -1;
    system->counters = counters;
    situ_status status = populate(system, error);
    if (status != SITU_OK) {
        sim_destroy(system);
        return status;
    }
    *out = system;
    return SITU_OK;
}

void sim_destroy(sim_system *system)
{
    if (!system)
        return;
    for (uint32_t i = 0; i < system->model.options.count; i++)
        sim_dpu_destroy(system->dpus[i]);
    if (system->model.garbage_file >= 0)
        close(system->model.garbage_file);
    workers_destroy(system->pool);
    sim_decoder_destroy(system->model.decoder);
    free(system);
}

const dpu_chip *sim_chip(const sim_system *system)
{
    return system->model.chip;
}

static rank_set rank_of(uint32_t dpu)
{
    return (rank_set)1 << (dpu / DPU_RANK_SIZE);
}

static rank_set ranks_of(const uint32_t *dpus, size_t count)
{
    rank_set ranks = 0;
    for (size_t i = 0; i < count; i++)
        ranks |= rank_of(dpus[i]);
    return ranks;
}

static size_t count_ranks(rank_set ranks)
{
    return (size_t)__builtin_popcountll(ranks);
}

static void charge(const sim_system *system, counter_kind kind, double micros)
{
    counter_add(system->counters, kind, (uint64_t)llround(micros * 1e3));
}

static void charge_transfer(sim_system *system, rank_set ranks, size_t count, dpu_memory memory,
                            sim_direction direction, size_t size_bytes)
{
    const sim_timing *timing = &system->model.timing;
    double micros =
        sim_transfer_micros(timing, (sim_spread){count, count_ranks(ranks)}, memory, direction, size_bytes);
    if (memory == DPU_MRAM)
        micros += sim_handover_micros(
            timing, count_ranks(atomic_fetch_and(&system->ranks_owning_mram, ~ranks) & ranks));
    charge(system, COUNTER_SIMULATED_TRANSFER_NANOS, micros);
}

static void copy_for_each(const sim_system *system, size_t count, size_t bytes_each, worker_task *task,
                          void *job)
{
    if (count * bytes_each >= PARALLEL_BYTES) {
        workers_run(system->pool, count, task, job);
        return;
    }
    for (size_t i = 0; i < count; i++)
        task(job, i);
}

typedef struct {
    const sim_system *system;
    const uint32_t *dpus;
    const dpu_program *program;
    const dpu_symbol *clock;
} load_job;

static void load_one(void *context, size_t item)
{
    const load_job *job = context;
    sim_dpu *dpu = job->system->dpus[job->dpus[item]];
    for (size_t i = 0; i < job->program->segment_count; i++) {
        const dpu_segment *segment = &job->program->segments[i];
        sim_dpu_write(dpu, segment->memory, segment->address, segment->bytes, segment->size_bytes);
        sim_dpu_write(dpu, segment->memory, segment->address + segment->size_bytes, NULL,
                      segment->zero_bytes);
    }
    uint32_t hertz = (uint32_t)llround(job->system->model.timing.clock_megahertz * 1e6);
    if (job->clock && !job->clock->hidden && job->clock->memory == DPU_WRAM &&
        job->clock->address <= dpu->wram_bytes - sizeof hertz)
        sim_dpu_write(dpu, DPU_WRAM, job->clock->address, &hertz, sizeof hertz);
}

situ_status sim_load(sim_system *system, const uint32_t *dpus, size_t count, const dpu_program *program,
                     situ_error *error)
{
    SITU_TRY(dpu_program_check(program, system->model.chip, error));
    if (count == 0)
        return SITU_OK;
    rank_set ranks = ranks_of(dpus, count);
    for (size_t i = 0; i < program->segment_count; i++) {
        size_t size_bytes = (size_t)program->segments[i].size_bytes + program->segments[i].zero_bytes;
        charge_transfer(system, ranks, count, program->segments[i].memory, SIM_BROADCAST, size_bytes);
    }
    charge(system, COUNTER_SIMULATED_TRANSFER_NANOS,
           sim_load_micros(&system->model.timing, count_ranks(ranks)));
    load_job job = {system, dpus, program, dpu_program_symbol(program, "CLOCKS_PER_SEC")};
    copy_for_each(system, count, dpu_program_bytes(program), load_one, &job);
    return SITU_OK;
}

typedef struct {
    const sim_system *system;
    sim_direction direction;
    dpu_memory memory;
    uint32_t address;
    size_t size_bytes;
    const sim_transfer *transfers;
} move_job;

static void move_one(void *context, size_t item)
{
    const move_job *job = context;
    sim_dpu *dpu = job->system->dpus[job->transfers[item].dpu];
    if (job->direction == SIM_READ)
        memcpy(job->transfers[item].buffer, sim_dpu_memory(dpu, job->memory) + job->address, job->size_bytes);
    else
        sim_dpu_write(dpu, job->memory, job->address, job->transfers[item].buffer, job->size_bytes);
}

situ_status sim_move(sim_system *system, sim_direction direction, dpu_memory memory, uint64_t address,
                     size_t size_bytes, const sim_transfer *transfers, size_t count, situ_error *error)
{
    SITU_TRY(dpu_chip_check_range(system->model.chip, memory, address, size_bytes, error));
    if (count == 0 || size_bytes == 0)
        return SITU_OK;
    rank_set ranks = 0;
    for (size_t i = 0; i < count; i++)
        ranks |= rank_of(transfers[i].dpu);
    charge_transfer(system, ranks, count, memory, direction, size_bytes);
    move_job job = {system, direction, memory, (uint32_t)address, size_bytes, transfers};
    copy_for_each(system, count, size_bytes, move_one, &job);
    return SITU_OK;
}

typedef struct {
    const sim_system *system;
    const uint32_t *dpus;
    pthread_mutex_t lock;
    size_t first_failure;
    situ_error *error;
} launch_job;

static void launch_one(void *context, size_t item)
{
    launch_job *job = context;
    situ_error error;
    if (sim_dpu_run(job->system->dpus[job->dpus[item]], &error) == SITU_OK)
        return;
    pthread_mutex_lock(&job->lock);
    if (item < job->first_failure) {
        job->first_failure = item;
        *job->error = error;
    }
    pthread_mutex_unlock(&job->lock);
}

static void charge_launch(sim_system *system, const uint32_t *dpus, size_t count)
{
    sim_work total = {0};
    for (size_t i = 0; i < count; i++) {
        const sim_work *work = &system->dpus[dpus[i]]->work;
        total.instructions += work->instructions;
        total.dma_count += work->dma_count;
        total.dma_bytes += work->dma_bytes;
        total.cycles = work->cycles > total.cycles ? work->cycles : total.cycles;
    }
    counter_add(system->counters, COUNTER_INSTRUCTIONS, total.instructions);
    counter_add(system->counters, COUNTER_DMA_COUNT, total.dma_count);
    counter_add(system->counters, COUNTER_DMA_BYTES, total.dma_bytes);
    counter_add(system->counters, COUNTER_CYCLES, total.cycles);
    const sim_timing *timing = &system->model.timing;
    charge(system, COUNTER_SIMULATED_COMPUTE_NANOS, (double)total.cycles / timing->clock_megahertz);
    rank_set ranks = ranks_of(dpus, count);
    rank_set handed_over = ranks & ~atomic_fetch_or(&system->ranks_owning_mram, ranks);
    charge(system, COUNTER_SIMULATED_LAUNCH_NANOS,
           sim_launch_micros(timing, count_ranks(ranks)) +
               sim_handover_micros(timing, count_ranks(handed_over)));
}

situ_status sim_launch(sim_system *system, const uint32_t *dpus, size_t count, situ_error *error)
{
    launch_job job = {system, dpus, PTHREAD_MUTEX_INITIALIZER, count, error};
    workers_run(system->pool, count, launch_one, &job);
    charge_launch(system, dpus, count);
    return job.first_failure < count ? situ_error_prefix(error, "DPU %" PRIu32, dpus[job.first_failure])
                                     : SITU_OK;
}

bool sim_faulted(const sim_system *system, uint32_t dpu, uint32_t *pc)
{
    *pc = system->dpus[dpu]->fault_pc;
    return system->dpus[dpu]->faulted;
}

const uint8_t *sim_memory(const sim_system *system, uint32_t dpu, dpu_memory memory)
{
    return sim_dpu_memory(system->dpus[dpu], memory);
}

bool sim_tasklet_pc(const sim_system *system, uint32_t dpu, uint32_t tasklet, uint32_t *pc)
{
    *pc = system->dpus[dpu]->tasklets[tasklet].pc;
    return system->dpus[dpu]->booted >> tasklet & 1;
}
