/*
 * Kernels on DPUs, under either engine: the runtime's order to run a function starts them.
 *
 * A kernel is made in three steps, and the caller stops as soon as it has what it needs. The plan gives the
 * cost, by which `auto` decides. Building the IR gives the name, by which code that is loaded already is
 * found. Only a kernel that is new goes on to be optimised.
 */
#include "compiler/kernels/dpu/kernel.h"
#include "compiler/kernels/dpu/planner.h"
#include "compiler/kernels/dpu/survey.h"
#include "dpu/link/linker.h"
#include "dpu/sim/timing.h"
#include "runtime/core/exchange.h"
#include "runtime/offload/target.h"

enum {
    BLOCK_BYTES = 64 << 10, /* what the host's cache fetches at once in a scan */
    BULK_BYTES = 1 << 20,
    ORDER_BYTES = 16,
    MOST_FACTOR_SETS = 8,
};

/* The factors and divisors for which one nest has kernels of their own. */
typedef struct factor_history {
    struct factor_history *next;
    const java_method *method;
    uint32_t start;
    uint64_t hashes[MOST_FACTOR_SETS];
} factor_history;

typedef struct {
    kernel_target base;
    kernel_factory factory;
    uint32_t workspace;
    sim_timing timing;
    factor_history *histories;
} dpu_target;

typedef struct {
    planned_kernel base;
    dpu_plan plan;
    compiler_unit *unit; /* once it is named */
} dpu_kernel;

static situ_status plan(kernel_target *base, const host_thread *user, const kernel_request *request,
                        planned_kernel **out)
{
    const dpu_target *self = (dpu_target *)base;
    dpu_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return situ_fail_memory(user->error);
    situ_status status = dpu_plan_create(request, &self->timing, self->workspace, &kernel->plan, user->error);
    if (status != SITU_OK) {
        free(kernel);
        return status;
    }
    kernel->base = (planned_kernel){.workers = kernel->plan.tasklets,
                                    .shares_sums = true,
                                    .seconds = kernel->plan.cycles * (1e-6 / self->timing.clock_megahertz)};
    *out = &kernel->base;
    return SITU_OK;
}

static factor_history *history_of(dpu_target *self, const host_thread *user, const nest *source)
{
    factor_history *history = self->histories;
    while (history && (history->method != source->method || history->start != source->start))
        history = history->next;
    if (!history && (history = ARENA_NEW(&user->session->memory, factor_history, 1))) {
        *history = (factor_history){self->histories, source->method, source->start, {0}};
        self->histories = history;
    }
    return history;
}

/* A nest whose factors keep changing gets one kernel for all further values. */
static bool may_fix_factors(dpu_target *self, const host_thread *user, const dpu_plan *plan)
{
    uint64_t hash = dpu_hash_fixed_factors(plan);
    factor_history *history = hash ? history_of(self, user, plan->source) : NULL;
    for (size_t i = 0; history && i < MOST_FACTOR_SETS; i++) {
        if (!history->hashes[i] || history->hashes[i] == hash) {
            history->hashes[i] = hash;
            return true;
        }
    }
    return false;
}

static situ_status name(kernel_target *self, const host_thread *user, planned_kernel *planned)
{
    dpu_kernel *kernel = (dpu_kernel *)planned;
    if (kernel->unit)
        return SITU_OK;
    kernel->plan.fixes_factors = may_fix_factors((dpu_target *)self, user, &kernel->plan);
    compiler_unit *unit;
    SITU_TRY(dpu_kernel_build(&((dpu_target *)self)->factory, &kernel->plan, NULL, &unit, user->error));
    kernel->unit = unit;
    planned->symbol = unit->symbol;
    return SITU_OK;
}

/* LLVM may interleave unrolled iterations, and spill more than the plan has left room for. */
static situ_status generate(kernel_target *self, const host_thread *user, planned_kernel *planned,
                            compiler_product **out)
{
    kernel_factory *factory = &((dpu_target *)self)->factory;
    dpu_kernel *kernel = (dpu_kernel *)planned;
    situ_status status = dpu_kernel_generate(kernel->unit, out, user->error);
    if (status != SITU_UNSUPPORTED || !dpu_plan_stop_unrolling(&kernel->plan))
        return status;
    compiler_unit *rolled;
    SITU_TRY(dpu_kernel_build(factory, &kernel->plan, planned->symbol, &rolled, user->error));
    status = dpu_kernel_generate(rolled, out, user->error);
    unit_destroy(rolled);
    return status;
}

static void discard(planned_kernel *planned)
{
    dpu_kernel *kernel = (dpu_kernel *)planned;
    if (kernel->unit)
        unit_destroy(kernel->unit);
    dpu_plan_release(&kernel->plan);
    free(kernel);
}

static situ_status launch(kernel_target *self, const host_thread *user, const kernel_launch *launch)
{
    (void)self;
    for (size_t i = 0; i < launch->device_count; i++)
        exchange_order(launch->devices[i], VM_ORDER_RUN, 0, (uint32_t[]){(uint32_t)launch->addresses[i], 0},
                       2);
    return exchange_run(user, launch->devices, launch->device_count);
}

static double bytes_per_second(const sim_timing *timing, sim_spread spread, size_t bytes_each)
{
    return 1e6 * (double)(spread.dpus * bytes_each) /
           sim_transfer_micros(timing, spread, DPU_MRAM, SIM_READ, bytes_each);
}

/* The words go in and out through MRAM, which changes its owner twice, and the order through WRAM. */
static double launch_micros(const sim_timing *timing, sim_spread all)
{
    return sim_launch_micros(timing, all.ranks) + 2 * sim_handover_micros(timing, all.ranks) +
           2 * sim_transfer_micros(timing, all, DPU_MRAM, SIM_WRITE, ORDER_BYTES) +
           2 * sim_transfer_micros(timing, all, DPU_WRAM, SIM_WRITE, ORDER_BYTES);
}

/* The simulator's model is fitted to hardware, so it serves for both. */
static situ_status estimate_speeds(dpu_target *self, const host_thread *user)
{
    const situ_session *session = user->session;
    const dpu_chip *chip;
    SITU_TRY(dpu_chip_find(session->options.devices.chip, &chip, user->error));
    SITU_TRY(sim_timing_load(chip, session->options.devices.timing_path, &self->timing, user->error));
    sim_spread all = {session->facts.count, (session->facts.count + DPU_RANK_SIZE - 1) / DPU_RANK_SIZE};
    self->base.cached_bytes_per_second = bytes_per_second(&self->timing, (sim_spread){1, 1}, BLOCK_BYTES);
    self->base.bulk_bytes_per_second = bytes_per_second(&self->timing, all, BULK_BYTES);
    self->base.launch_seconds = 1e-6 * launch_micros(&self->timing, all);
    return SITU_OK;
}

situ_status target_create_dpu(const host_thread *user, kernel_target **out)
{
    static const target_operations operations = {plan, name, generate, discard, launch, NULL};
    loader *code = user->session->code;
    dpu_target *self = ARENA_NEW(&user->session->memory, dpu_target, 1);
    if (!self)
        return situ_fail_memory(user->error);
    uint64_t stack_end;
    SITU_TRY(
        code->operations->address(code, LOADER_RUNTIME_UNIT, LINKER_STACK_END, 0, &stack_end, user->error));
    SITU_TRY(estimate_speeds(self, user));
    self->base.operations = &operations;
    self->factory.target = COMPILE_FOR_DPU;
    self->workspace = (uint32_t)stack_end;
    *out = &self->base;
    return SITU_OK;
}
