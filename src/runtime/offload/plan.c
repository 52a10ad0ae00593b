/*
 * A plan is made in two steps. The first finds the nest's facts, which is slow, so they are kept for as long
 * as the inputs that are not floating-point, the arrays' sizes and layouts, and the way in which the arrays
 * coincide stay the same. The second chooses the passes (passes.c) and asks the target for a kernel for each.
 * That only estimates: code is generated when a job installs it.
 *
 * Every pass must cut a piece into the same iteration ranges, so all use the fewest workers that any of the
 * kernels has.
 */
#include "runtime/offload/plan.h"

#include <string.h>

#include "compiler/nests/analysis.h"

static void discard_kernels(nest_plan *plan)
{
    for (planned_pass *pass = plan->passes; pass < plan->passes + KERNEL_MODE_COUNT; pass++) {
        if (pass->kernel)
            plan->devices->target->operations->discard(pass->kernel);
        pass->kernel = NULL;
    }
    plan->devices = NULL;
}

void plan_release(nest_plan *plan)
{
    discard_kernels(plan);
    facts_destroy(plan->facts);
    *plan = (nest_plan){0};
}

static bool have_same_offsets(const array_binding *one, const array_binding *other)
{
    if (!one->ascending || !other->ascending)
        return one->ascending == other->ascending;
    return memcmp(one->ascending, other->ascending, (size_t)one->dimensions[0] * sizeof(int32_t)) == 0;
}

/* No fact depends on a floating-point input. */
static bool is_made_for(const nest_plan *plan, const nest_binding *binding, const array_operand *arrays)
{
    const nest *source = plan->facts->nest;
    const nest_binding *known = &plan->facts->binding;
    if (known->earlier_iterations != binding->earlier_iterations)
        return false;
    for (size_t i = 0; i < source->inputs.count; i++) {
        if (!java_kind_is_floating(source->inputs.items[i].kind) && known->inputs[i] != binding->inputs[i])
            return false;
    }
    for (size_t i = 0; i < source->arrays.count; i++) {
        const array_binding *array = &binding->arrays[i];
        if (known->arrays[i].identity != array->identity ||
            memcmp(known->arrays[i].dimensions, array->dimensions, sizeof array->dimensions) != 0 ||
            memcmp(&plan->layouts[i], &arrays[i].layout, sizeof *plan->layouts) != 0 ||
            !have_same_offsets(&known->arrays[i], array))
            return false;
    }
    return true;
}

static bool describe(nest_plan *plan, const array_operand *arrays)
{
    nest_facts *facts = plan->facts;
    plan->layouts = ARENA_NEW(&facts->memory, element_layout, plan_array_count(plan));
    if (!plan->layouts)
        return false;
    for (size_t i = 0; i < plan_array_count(plan); i++) {
        plan->layouts[i] = arrays[i].layout;
        plan->writes_resident |= facts->arrays[i].is_written && facts->nest->arrays.items[i].is_resident;
    }
    plan->stops_only_when_full = true;
    VECTOR_EACH (node, &facts->nest->nodes) {
        const node_facts *known = &facts->nodes[(*node)->number];
        if (facts_is_append(facts, *node)
                ? known->subscripts[0].least < 0
                : known->needs_check || ((*node)->operation == NEST_STOP && known->is_needed))
            plan->stops_only_when_full = false;
    }
    return true;
}

situ_status plan_update(nest_plan *plan, const nest *source, const nest_binding *binding,
                        const array_operand *arrays, situ_error *error)
{
    if (plan->facts && is_made_for(plan, binding, arrays))
        return SITU_OK;
    plan_release(plan);
    SITU_TRY(facts_find(source, binding, &plan->facts, error));
    if (describe(plan, arrays))
        return SITU_OK;
    plan_release(plan);
    return situ_fail_memory(error);
}

static bool find_uses(nest_plan *plan, planned_pass *pass)
{
    nest_facts *facts = plan->facts;
    bool *is_marked = ARENA_NEW(&facts->memory, bool, facts->nest->nodes.count);
    pass->uses = ARENA_NEW(&facts->memory, bool, plan_array_count(plan));
    if (!is_marked || !pass->uses)
        return false;
    kernel_mark(&pass->request, is_marked);
    VECTOR_EACH (node, &facts->nest->nodes) {
        bool loads = (*node)->operation == NEST_LOAD && is_marked[(*node)->number];
        if (loads || kernel_stores(&pass->request, *node))
            pass->uses[facts_array_of(facts, *node)] = true;
    }
    return true;
}

/* Resident arrays are written only once it is known how far Java gets. A cpu's files may change meanwhile. */
static kernel_request request_for(const nest_plan *plan, kernel_mode mode)
{
    const nest_facts *facts = plan->facts;
    bool is_certain = mode == KERNEL_WHOLE && plan->writes_resident;
    return (kernel_request){facts,
                            mode,
                            plan->layouts,
                            .has_budget = facts->has_budget && !is_certain,
                            .trusts_loads = is_certain && kernel_devices_are_dpus(plan->devices),
                            .checks_rows = plan->devices->session->options.offload.checks_rows};
}

static situ_status plan_pass(nest_plan *plan, const host_thread *self, kernel_mode mode)
{
    planned_pass *pass = &plan->passes[mode];
    kernel_target *target = plan->devices->target;
    pass->request = request_for(plan, mode);
    if (!find_uses(plan, pass))
        return situ_fail_memory(self->error);
    SITU_TRY(target->operations->plan(target, self, &pass->request, &pass->kernel));
    if (pass->kernel->workers < plan->workers)
        plan->workers = pass->kernel->workers;
    return SITU_OK;
}

/* True if each iteration sets all the variables of level 1 anew. */
static bool only_remembers(const nest_facts *facts)
{
    for (size_t i = 0; i < facts->nest->loop->carried.count; i++) {
        if (facts->carried[i].level == 1 && facts->carried[i].kind != CARRY_LAST)
            return false;
    }
    return facts->counting_passes;
}

/*
 * True if no store needs a variable's true value, beyond what peeking gives, but as the place of an append.
 */
static bool counts_only_to_append(const nest_plan *plan)
{
    const nest_facts *facts = plan->facts;
    const nest *source = facts->nest;
    bool *is_used = calloc(source->nodes.count, sizeof *is_used);
    bool only_appends = is_used && plan_counts_instead_of_trying(plan);
    VECTOR_EACH (node, &source->nodes) {
        if (!only_appends || (*node)->operation != NEST_STORE)
            continue;
        is_used[(*node)->predicate->number] = is_used[(*node)->stored->number] = true;
        is_used[(*node)->loop->node->number] |= (*node)->loop->depth > 0;
        is_used[(*node)->number] = !facts_is_append(facts, *node);
    }
    if (only_appends)
        nest_mark_uses(source, is_used);
    for (size_t i = 0; only_appends && i < source->loop->carried.count; i++)
        only_appends =
            facts->carried[i].level + is_used[source->loop->carried.items[i]->number] <= 1U + plan->peeks;
    free(is_used);
    return only_appends;
}

/*
 * Gathered rows pass through the host. They would anyway if the array is the host's, or is spread over DPUs,
 * where few are appended on the DPU that is to hold them. Each range needs room for all that it could append.
 */
static bool is_gathered(const nest_plan *plan)
{
    enum { MOST_PER_ITERATION = 1 << 16, MOST_ON_DPU = 1 };
    const nest_facts *facts = plan->facts;
    for (size_t i = 0; i < plan_array_count(plan); i++) {
        if (facts_most_appends(facts, i, 1) >
            (kernel_devices_are_dpus(plan->devices) ? MOST_ON_DPU : MOST_PER_ITERATION))
            return false;
        if (facts->arrays[i].is_written && facts->nest->arrays.items[i].is_resident &&
            (plan_appends(plan, i) ? !kernel_devices_are_dpus(plan->devices) : facts->may_stop))
            return false;
    }
    return facts->counting_passes > plan->peeks && counts_only_to_append(plan);
}

situ_status plan_kernels(nest_plan *plan, kernel_devices *devices, const host_thread *user)
{
    if (plan->devices == devices)
        return SITU_OK;
    const host_thread self = kernel_devices_thread(devices, user);
    const nest_facts *facts = plan->facts;
    discard_kernels(plan);
    plan->devices = devices;
    plan->workers = facts->serial_reason ? 1 : UINT32_MAX;
    /* Both hide what comes before an iteration that gives up, and so whether Java would reach it. */
    plan->peeks = !facts->has_budget && only_remembers(facts);
    plan->gathers = !facts->has_budget && is_gathered(plan);
    plan->counting_passes = plan->gathers ? plan->peeks : facts->counting_passes;
    session_lock(devices->session);
    situ_status status = plan_pass(plan, &self, KERNEL_WHOLE);
    if (status == SITU_OK && plan->counting_passes)
        status = plan_pass(plan, &self, KERNEL_COUNTING);
    if (status == SITU_OK && facts->may_stop && plan->writes_resident && !plan->gathers)
        status = plan_pass(plan, &self, KERNEL_TRYING);
    session_unlock(devices->session);
    if (status != SITU_OK)
        discard_kernels(plan);
    return status;
}
