/*
 * Phases serve a nest whose inner loop goes along the rows of its largest array. If that array has shards,
 * the partial results travel in place of the rows. On a single device, the nest reads the array as it is
 * stored, in place of a cache line for each element.
 *
 * A nest that may stop runs its early phases for cells that Java may never reach. So all that it writes must
 * then be held, and can be dropped; or it must write only in its last phase, which stops like any nest.
 */
#include "runtime/offload/phased_plan.h"

#include <math.h>
#include <string.h>

#include "compiler/nests/rows.h"
#include "compiler/nests/sets.h"
#include "runtime/offload/chunk_order.h"

enum {
    TILE_BYTES = 256 << 10, /* of held arrays, so that they stay in a core's cache */
    LINE_BYTES = 64,
    FOLLOWED_SHARE = 4, /* a sweep may go along an array that is so many times smaller than the largest */
    FEW_ENTRIES = 16,

    /* For a single device to gain. */
    LEAST_BYTES = 4 << 20,
    LEAST_SWEEP = 16,
    LEAST_NEIGHBOURS = 8,
};

/* To analyse a step and name its kernel. */
static const double planning_seconds = 0.5e-3;

static double touched_bytes(const attempt *entry, uint32_t array)
{
    double elements = 0;
    VECTOR_EACH (node, &entry->facts->nest->nodes) {
        if (entry->frame.arrays[array].resident && facts_moves_element_of(entry->facts, *node, array))
            elements = fmax(elements, sets_estimate(entry->facts, *node));
    }
    return elements * entry->frame.arrays[array].layout.size_bytes;
}

/* The large resident arrays. */
typedef struct {
    bool *is_followed;
    double bytes; /* that the nest touches of the largest */
    bool has_shards;
} followed_arrays;

/* False if the outer loop goes along one, so that it can be shared out as it is. */
static bool find_followed(const attempt *entry, arena *memory, followed_arrays *out)
{
    size_t count = entry->facts->nest->arrays.count;
    index_span *scratch = ARENA_NEW(memory, index_span, count);
    *out = (followed_arrays){.is_followed = ARENA_NEW(memory, bool, count)};
    if (!scratch || !out->is_followed)
        return false;
    for (uint32_t i = 0; i < count; i++)
        out->bytes = fmax(out->bytes, touched_bytes(entry, i));
    for (uint32_t i = 0; i < count; i++) {
        const array_operand *array = &entry->frame.arrays[i];
        if (!array->resident || touched_bytes(entry, i) * FOLLOWED_SHARE < out->bytes)
            continue;
        bool moves_with_outer_loop = schedule_sweeps(entry->facts, i, scratch);
        if (moves_with_outer_loop && touched_bytes(entry, i) == out->bytes)
            return false;
        out->is_followed[i] = !moves_with_outer_loop && !operand_is_transposed(array);
        out->has_shards |= out->is_followed[i] && operand_shard_count(array) > 1;
    }
    return true;
}

/* True if the sweep strides over the array, while neighbouring cells read neighbouring elements. */
static bool crosses_storage(const attempt *entry, const nest_loop *sweep, const nest_node *node)
{
    const nest_facts *facts = entry->facts;
    int64_t step = windows_row_step(facts, sweep, node);
    if (!step)
        return false;
    const nest_range *last = &facts->nodes[node->number].subscripts[node->operand_count - 1];
    const array_operand *array = &entry->frame.arrays[node->index];
    return array->resident && (double)llabs(step) * (double)array->row_bytes >= LINE_BYTES &&
           last->is_linear && llabs(last->form.coefficients[sweep->outer->depth]) == 1;
}

/* A search that most cells leave early reads less as it is. */
static bool gains_from_order(const attempt *entry, const nest_phasing *phasing)
{
    const nest_facts *facts = entry->facts;
    bool gains = false;
    for (uint32_t i = 0; i < phasing->sweep_count; i++) {
        const nest_loop *sweep = phasing->sweeps[i];
        if (!nest_is_true(sweep->again) || facts->nodes[sweep->node->number].most_iterations < LEAST_SWEEP ||
            facts->nodes[sweep->outer->node->number].most_iterations < LEAST_NEIGHBOURS)
            return false;
        VECTOR_EACH (node, &facts->nest->nodes)
            gains |= crosses_storage(entry, sweep, *node);
    }
    return gains;
}

static bool describe_arrays(phased_plan *self, const nest_frame *frame)
{
    size_t own = frame->source->arrays.count;
    self->array_count = own + self->built.partials.count;
    self->arrays = ARENA_NEW(&self->memory, array_operand, self->array_count);
    self->bindings = ARENA_NEW(&self->memory, array_binding, self->array_count);
    self->held_rows = ARENA_NEW(&self->memory, index_span, self->array_count);
    if (!self->arrays || !self->bindings || !self->held_rows)
        return false;
    memcpy(self->arrays, frame->arrays, own * sizeof *self->arrays);
    memcpy(self->bindings, frame->bindings, own * sizeof *self->bindings);
    for (size_t i = own; i < self->array_count; i++) {
        const partial_array *partial = &self->built.partials.items[i - own];
        array_operand *array = &self->arrays[i];
        *array =
            (array_operand){.element = partial->element, .rank = partial->loop->depth + 1, .is_held = true};
        self->bindings[i] = (array_binding){(uint32_t)i, .is_one_copy = true, .is_apart = true};
        double elements = 1;
        for (const nest_loop *loop = partial->loop; loop; loop = loop->outer) {
            int64_t size = self->phasing.facts->nodes[loop->node->number].most_iterations;
            array->dimensions[loop->depth] = self->bindings[i].dimensions[loop->depth] = size;
            elements *= (double)size;
        }
        if (elements > (double)FORM_MOST_COEFFICIENT)
            return false;
        operand_describe_host(array);
    }
    return true;
}

static bool is_early(const phased_plan *self, const nest_node *store)
{
    return self->phasing.nodes[store->number].phase < phasing_last(&self->phasing);
}

/* An array whose rows go along with a sweep is better staged, a window at a time. */
static bool choose_held(phased_plan *self)
{
    const nest_facts *facts = self->phasing.facts;
    VECTOR_EACH (node, &facts->nest->nodes)
        self->stores_early |= (*node)->operation == NEST_STORE && is_early(self, *node);
    VECTOR_EACH (node, &facts->nest->nodes) {
        if ((*node)->operation != NEST_STORE)
            continue;
        uint32_t array = facts_array_of(facts, *node);
        const nest_loop *sweep = phasing_sweep(&self->phasing, self->phasing.nodes[(*node)->number].phase);
        bool must = self->stores_early && facts->may_stop;
        bool can = !self->arrays[array].resident && !facts_is_appended(facts, array);
        if (must && !can)
            return false;
        if (must || (can && is_early(self, *node) && !(sweep && windows_row_step(facts, sweep, *node))))
            self->arrays[array].is_held = self->bindings[array].is_one_copy = true;
    }
    return true;
}

static void lay_out_held(phased_plan *self)
{
    const nest_facts *facts = self->phasing.facts;
    index_span iterations = {0, self->iterations};
    facts_rows(facts, iterations, self->held_rows);
    self->held_bytes = 0;
    for (size_t i = 0; i < self->array_count; i++) {
        array_operand *array = &self->arrays[i];
        if (!array->is_held)
            continue;
        if (i >= facts->nest->arrays.count)
            self->held_rows[i] = iterations;
        array->held_offset =
            self->held_bytes - operand_bytes(array, (index_span){0, self->held_rows[i].first});
        self->held_bytes += (phased_held_bytes(self, i) / LINE_BYTES + 1) * LINE_BYTES;
    }
}

static bool fit_held(phased_plan *self, const kernel_devices *devices)
{
    for (self->iterations = self->phasing.facts->iterations;; self->iterations = (self->iterations + 1) / 2) {
        lay_out_held(self);
        bool fits = (double)self->held_bytes <= schedule_staging_room(devices);
        if (fits || self->iterations == 1)
            return fits;
    }
}

/*
 * Each thread gets as many tiles as the others. A tile goes through all rows before the next begins, so in a
 * chunked array it takes whole chunks, which then need not be kept for the next.
 */
static int64_t tile_of(const phased_plan *self, int64_t threads)
{
    int64_t tiles = ((int64_t)self->held_bytes / TILE_BYTES / threads + 1) * threads;
    double chunk_iterations =
        chunk_order_row_share(self->arrays, self->array_count) * (double)self->phasing.facts->iterations;
    if (chunk_iterations >= 1)
        return (int64_t)fmin(round(chunk_iterations), ceil((double)self->iterations / (double)threads));
    return (self->iterations + tiles - 1) / tiles;
}

static bool is_idle(const nest_facts *facts)
{
    bool acts = facts->may_stop;
    for (size_t i = 0; i < facts->nest->arrays.count; i++)
        acts |= facts->arrays[i].is_written;
    for (size_t i = 0; i < facts->nest->loop->carried.count; i++)
        acts |= facts->carried[i].kind != CARRY_LINEAR;
    return !acts;
}

static situ_status check_arrays(const phased_plan *self, const phase_step *step, situ_error *error)
{
    for (size_t i = 0; i < self->array_count; i++) {
        const array_facts *known = &step->plan.facts->arrays[i];
        if (self->arrays[i].resident && !store_admits(operand_store(&self->arrays[i]), step->work.device))
            return situ_fail(error, SITU_UNSUPPORTED, "a device cannot reach one of its files");
        if (known->is_written)
            SITU_TRY(operand_check_writes(&self->arrays[i], known->is_summed, error));
    }
    return SITU_OK;
}

static situ_status plan_step(phased_plan *self, const attempt *entry, const phase_window *window,
                             phase_step *step)
{
    const host_thread *user = entry->frame.user;
    size_t own = entry->frame.source->inputs.count;
    uint32_t threads = user->session->facts.threads;
    uint64_t *inputs = ARENA_NEW(&self->memory, uint64_t, own + PHASE_INPUT_COUNT);
    if (!inputs)
        return situ_fail_memory(user->error);
    memcpy(inputs, entry->frame.inputs, own * sizeof *inputs);
    inputs[own + PHASE_ITERATIONS] = (uint64_t)self->iterations;
    inputs[own + PHASE_TILE] = (uint64_t)tile_of(self, threads);
    inputs[own + PHASE_FIRST] = (uint64_t)window->iterations.first;
    inputs[own + PHASE_END] = (uint64_t)window->iterations.end;
    nest_binding binding = entry->facts->binding;
    binding.inputs = inputs;
    binding.arrays = self->bindings;
    binding.has_one_worker = threads == 1;
    binding.most_iterations = self->iterations;
    step->work = (schedule){.plan = &step->plan,
                            .arrays = self->arrays,
                            .is_beside_arrays = true,
                            .has_one_device = true,
                            .device = window->device,
                            .held_bytes = self->held_bytes,
                            .kept_share = entry->loop->history.kept_share};
    step->job =
        (nest_job){.home = user, .work = &step->work, .inputs = inputs, .least_budget = entry->loop->budget};
    SITU_TRY(plan_update(&step->plan, self->built.nests[window->phase], &binding, self->arrays, user->error));
    step->is_idle = is_idle(step->plan.facts);
    SITU_TRY(check_arrays(self, step, user->error));
    SITU_TRY(plan_kernels(&step->plan, attempt_owner(entry)->devices, user));
    return schedule_make(&step->work, user->error);
}

static bool plan_steps(phased_plan *self, const attempt *entry)
{
    if (!windows_find(&self->phasing, self->arrays, &self->windows) ||
        !(self->steps = ARENA_NEW(&self->memory, phase_step, self->windows.count)))
        return false;
    for (size_t i = 0; i < self->windows.count; i++) {
        if (plan_step(self, entry, &self->windows.items[i], &self->steps[i]) != SITU_OK)
            return false;
    }
    return true;
}

/* A move between devices goes through the host. An array of the host's also goes out and comes back. */
static double crossings_of_held(const phased_plan *self, size_t array)
{
    double crossings = self->arrays[array].object ? 2 : 0;
    const phase_step *previous = NULL;
    for (const phase_step *step = self->steps; step < self->steps + self->windows.count; step++) {
        if (!phased_step_holds(self, step, array))
            continue;
        crossings += previous && previous->work.device != step->work.device ? 2 : 0;
        previous = step;
    }
    return previous ? crossings : 0;
}

static nest_cost estimate(const phased_plan *self, const kernel_target *target)
{
    nest_cost cost = {0};
    for (size_t i = 0; i < self->array_count; i++)
        cost.bytes += crossings_of_held(self, i) * (double)phased_held_bytes(self, i);
    cost.seconds = cost.bytes / target->bulk_bytes_per_second;
    for (const phase_step *step = self->steps; step < self->steps + self->windows.count; step++) {
        nest_cost own = step->is_idle ? (nest_cost){0} : cost_of_schedule(&step->work);
        cost = (nest_cost){cost.seconds + own.seconds + planning_seconds, cost.bytes + own.bytes};
    }
    double repeats = (double)self->phasing.facts->iterations / (double)self->iterations;
    return (nest_cost){cost.seconds * repeats, cost.bytes * repeats};
}

/* Short sweeps have more partial results than rows. A few long ones do better on all devices at once. */
static bool pays(const phased_plan *self, const followed_arrays *followed, const kernel_devices *devices)
{
    const nest_phasing *phasing = &self->phasing;
    double entries = 0;
    for (uint32_t i = 0; i < phasing->sweep_count; i++)
        entries += phasing->facts->nodes[phasing->sweeps[i]->node->number].runs;
    double launch_seconds = entries * devices->session->facts.count * devices->target->launch_seconds;
    return !followed->has_shards || (self->cost.bytes < followed->bytes * devices->session->facts.count &&
                                     (entries > FEW_ENTRIES || launch_seconds > self->cost.seconds));
}

bool phased_plan_make(const attempt *entry, phased_plan *out)
{
    const kernel_devices *devices = attempt_owner(entry)->devices;
    followed_arrays followed;
    if (kernel_devices_are_dpus(devices) || !find_followed(entry, &out->memory, &followed) ||
        (!followed.has_shards && (devices->session->facts.count > 1 || followed.bytes < LEAST_BYTES)) ||
        !phasing_find(entry->facts, followed.is_followed, &out->memory, &out->phasing) ||
        (!followed.has_shards && !gains_from_order(entry, &out->phasing)))
        return false;
    if (!phase_nests_build(&out->phasing, &out->built) || !describe_arrays(out, &entry->frame) ||
        !choose_held(out) || !fit_held(out, devices) || !plan_steps(out, entry))
        return false;
    out->cost = estimate(out, devices->target);
    return devices->session->options.offload.mode == OFFLOAD_ALWAYS || pays(out, &followed, devices);
}

void phased_plan_release(phased_plan *self)
{
    for (size_t i = 0; self->steps && i < self->windows.count; i++) {
        job_release(&self->steps[i].job);
        schedule_release(&self->steps[i].work);
        plan_release(&self->steps[i].plan);
    }
    vector_release(&self->windows);
    phase_nests_release(&self->built);
    arena_release(&self->memory);
}
