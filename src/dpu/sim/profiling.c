/*
 * Each place in IRAM has a cost, and the places that have been charged are listed, so that handing them to
 * the profiler takes no scan of IRAM. That happens at the end of a launch, and before other code is loaded
 * over them.
 */
#include "dpu/sim/profiling.h"

#include "dpu/sim/executor.h"

void sim_profile_add(sim_dpu *dpu, uint32_t pc, sim_work work)
{
    if (pc >= dpu->instruction_limit)
        return;
    sim_cost *cost = &dpu->costs[pc];
    if (!cost->located) {
        const sim_profiler *profiler = dpu->model->options.profiler;
        cost->address = profiler->locate(profiler->context, dpu->wram, pc);
        cost->located = true;
    }
    if (cost->work.instructions == 0 && cost->work.dma_count == 0)
        dpu->costly_pcs[dpu->costly_count++] = (uint16_t)pc;
    sim_work_add(&cost->work, &work);
}

uint32_t sim_profile_execute(sim_dpu *dpu, sim_tasklet *tasklet, uint32_t budget, uint64_t cycles_each)
{
    for (uint32_t count = 0; count < budget; count++) {
        sim_profile_add(dpu, tasklet->pc, (sim_work){.instructions = 1, .cycles = cycles_each});
        if (sim_execute(dpu, tasklet, 1) == 0)
            return count;
    }
    return budget;
}

void sim_profile_flush(sim_dpu *dpu, const sim_work *launch)
{
    const sim_profiler *profiler = dpu->model->options.profiler;
    profiler->collect(profiler->context, dpu->number, dpu->costs, dpu->costly_pcs, dpu->costly_count, launch);
    for (uint32_t i = 0; i < dpu->costly_count; i++)
        dpu->costs[dpu->costly_pcs[i]].work = (sim_work){0};
    dpu->costly_count = 0;
}

void sim_profile_forget(sim_dpu *dpu, size_t first_pc, size_t end_pc)
{
    if (dpu->costly_count > 0)
        sim_profile_flush(dpu, NULL);
    for (size_t pc = first_pc; pc < end_pc; pc++)
        dpu->costs[pc].located = false;
}
