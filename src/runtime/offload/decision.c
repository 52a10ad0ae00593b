/*
 * The first question is whether this loop is the right one to send. A loop of time steps goes over the same
 * rows in each iteration, while a loop inside it goes along them. Sent as a whole it would use few devices,
 * or copy the array to each. So it may stay on the host and offer its inner loops, at the price of a launch
 * for each entry into one.
 *
 * Otherwise --offload chooses the rule:
 *
 *     always            every nest that can run on the devices does
 *     sizes, elements   a nest goes if it filters: a statement reads over --filter-ratio times as much as
 *                       it writes (the two strategies of the paper that docs/partitioning.md names)
 *     auto              a nest goes if cost.c expects it to be faster there
 *
 * A nest that consumes what another has left on the devices (joining.c) follows it there even if it does not
 * filter, or under `auto` if it is only a little slower.
 */
#include "runtime/offload/decision.h"

#include <math.h>
#include <stdarg.h>

#include "runtime/offload/joining.h"

/* A serial loop stays on the host if each of its iterations takes as long as this many launches. */
enum { LAUNCHES_WORTH_SPREADING = 20 };

/* A consumer joins its producer if that costs no more than this many launches. */
enum { LAUNCHES_WORTH_JOINING = 16 };

static const double default_filter_ratio = 8;

__attribute__((format(printf, 3, 4))) static void decide(attempt *self, loop_outcome outcome,
                                                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->reason, sizeof self->reason, format, arguments);
    va_end(arguments);
    self->outcome = outcome;
}

static const offload_options *options_of(const attempt *self)
{
    return &attempt_owner(self)->session->options.offload;
}

/* How often an inner loop that goes along the array's rows is entered; 0 if there is none. */
static double inner_sweeps(const nest_facts *facts, size_t array)
{
    double sweeps = 0;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!nest_is_access(*node) || facts_array_of(facts, *node) != array)
            continue;
        const nest_range *row = facts->nodes[(*node)->number].subscripts;
        for (const nest_loop *loop = (*node)->loop; row->is_linear && loop->depth; loop = loop->outer) {
            if (row->form.coefficients[loop->depth] && facts->nodes[loop->node->number].is_counted)
                sweeps = fmax(sweeps, facts->nodes[loop->node->number].runs);
        }
    }
    return sweeps;
}

/* The loop goes over the same rows again and again, as a time step does. */
static bool is_better_inside(const attempt *self, const array_operand *array, double sweeps)
{
    const offloader *owner = attempt_owner(self);
    const kernel_target *target = owner->devices->target;
    const nest_facts *facts = self->facts;
    double devices = owner->session->facts.count;
    bool is_narrow = facts->serial_reason || (double)facts->iterations < fmax(devices, 2);
    if (operand_shard_count(array) > 1) {
        double copied_bytes = devices * (double)operand_bytes(array, operand_all_rows(array));
        return is_narrow || sweeps * target->launch_seconds < copied_bytes / target->bulk_bytes_per_second;
    }
    offload_mode mode = options_of(self)->mode;
    return is_narrow && (mode == OFFLOAD_SIZES || mode == OFFLOAD_ELEMENTS ||
                         self->on_host.seconds > sweeps * LAUNCHES_WORTH_SPREADING * target->launch_seconds);
}

/* A loop that stays on the host counts the entries that it passes over among its refusals. */
void decision_survey(attempt *self)
{
    const kernel_devices *devices = attempt_owner(self)->devices;
    const array_operand *arrays = self->frame.arrays;
    offered_loop *loop = self->loop;
    loop_history *history = &loop->history;
    double entries = loop->refusals > history->refusals ? loop->refusals - history->refusals : 1;
    history->refusals = loop->refusals;
    for (size_t i = 0; i < self->facts->nest->arrays.count && i < HISTORY_ARRAYS; i++) {
        if (arrays[i].resident && !kernel_devices_are_dpus(devices))
            footprint_visit(&history->visits[i], self->facts, &arrays[i], i, &devices->session->caching,
                            entries);
    }
    self->on_host = cost_on_host(self->facts, arrays, history, devices->target);
}

bool decision_descends(attempt *self)
{
    const nest_facts *facts = self->facts;
    size_t count = facts->nest->arrays.count;
    const array_operand *arrays = self->frame.arrays;
    index_span *scratch = ARENA_NEW(&self->frame.memory, index_span, count);
    bool descends = false;
    for (size_t i = 0; scratch && i < count; i++) {
        if (!arrays[i].resident)
            continue;
        if (schedule_sweeps(facts, i, scratch))
            return false;
        double sweeps = inner_sweeps(facts, i);
        descends |= sweeps > 0 && is_better_inside(self, &arrays[i], sweeps);
    }
    if (descends)
        decide(self, OUTCOME_INSIDE, "it goes over the same rows again and again");
    return descends;
}

/* The paper's constant: the largest dimension of the largest array. */
static double largest_dimension(const attempt *self)
{
    double most_elements = 0;
    double largest = 0;
    for (size_t i = 0; i < self->facts->nest->arrays.count; i++) {
        const array_operand *array = &self->frame.arrays[i];
        double elements = 1;
        double dimension = 0;
        for (uint32_t k = 0; k < array->rank; k++) {
            elements *= (double)array->dimensions[k];
            dimension = fmax(dimension, (double)array->dimensions[k]);
        }
        largest = elements > most_elements ? dimension : largest;
        most_elements = fmax(most_elements, elements);
    }
    return largest;
}

static situ_status decide_by_filtering(attempt *self, nest_plan *plan)
{
    const offload_options *options = options_of(self);
    bool by_sizes = options->mode == OFFLOAD_SIZES;
    if (!plan->has_statement)
        SITU_TRY(filtering_find(plan->facts, by_sizes ? FILTER_BY_SIZES : FILTER_BY_ELEMENTS,
                                &plan->statement, self->frame.user->error));
    plan->has_statement = true;
    const filter_statement *best = &plan->statement;
    double ratio = options->ratio_is_largest ? largest_dimension(self)
                   : options->filter_ratio   ? options->filter_ratio
                                             : default_filter_ratio;
    bool filters = best->target && ratio * best->written < best->read;
    if (!filters && self->follows_producer)
        decide(self, OUTCOME_DEVICES, "it is the only consumer of what a filtering nest produced");
    else if (!best->target)
        decide(self, OUTCOME_HOST, "it does not filter: no statement reads a resident array");
    else
        decide(self, filters ? OUTCOME_DEVICES : OUTCOME_HOST, "it %s by Strategy %s: %g * %.0f %s %.0f %s",
               filters ? "filters" : "does not filter", by_sizes ? "I" : "II", ratio, best->written,
               filters ? "<" : ">=", best->read, by_sizes ? "elements in the arrays" : "distinct elements");
    return SITU_OK;
}

static situ_status estimate(attempt *self, nest_plan *plan)
{
    SITU_TRY(plan_kernels(plan, attempt_owner(self)->devices, self->frame.user));
    schedule work = {.plan = plan,
                     .arrays = self->frame.arrays,
                     .is_beside_arrays = true,
                     .kept_share = self->loop->history.kept_share};
    situ_status status = schedule_make(&work, self->frame.user->error);
    for (size_t i = 0; status == SITU_OK && i < plan_array_count(plan); i++) {
        if (joining_keeps(self, plan->facts, i))
            work.staged_bytes[i] = 0;
    }
    if (status == SITU_OK)
        self->on_devices = cost_of_schedule(&work);
    schedule_release(&work);
    return status;
}

static situ_status decide_by_cost(attempt *self, nest_plan *plan)
{
    const kernel_target *target = attempt_owner(self)->devices->target;
    const nest_cost *host = &self->on_host;
    const nest_cost *devices = &self->on_devices;
    self->on_host = cost_on_host(plan->facts, self->frame.arrays, &self->loop->history, target);
    if (host->seconds < target->launch_seconds && !self->follows_producer) {
        decide(
            self, OUTCOME_HOST,
            "transfers and a launch would cost more than they save: about %.2g ms on the host, and %.2g ms "
            "for a launch alone (modelled)",
            host->seconds * 1e3, target->launch_seconds * 1e3);
        return SITU_OK;
    }
    if (!self->step_count)
        SITU_TRY(estimate(self, plan));
    bool pays = devices->seconds < host->seconds;
    bool follows = self->follows_producer &&
                   devices->seconds < host->seconds + LAUNCHES_WORTH_JOINING * target->launch_seconds;
    decide(self, pays || follows ? OUTCOME_DEVICES : OUTCOME_HOST,
           "%s: about %.2f ms and %.0f bytes on the devices, against %.2f ms and %.0f bytes on the host "
           "(modelled)",
           follows ? "it is the only consumer of what a nest left on the devices"
           : pays  ? "it is faster there"
                   : "transfers, launches and slower processors would cost more than they save",
           devices->seconds * 1e3, devices->bytes, host->seconds * 1e3, host->bytes);
    return SITU_OK;
}

situ_status decision_make(attempt *self, nest_plan *plan)
{
    switch (options_of(self)->mode) {
    case OFFLOAD_AUTO:
        return decide_by_cost(self, plan);
    case OFFLOAD_ALWAYS:
        decide(self, OUTCOME_DEVICES, "--offload always");
        return SITU_OK;
    default:
        return decide_by_filtering(self, plan);
    }
}
