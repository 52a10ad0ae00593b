/*
 * The steps, of which each may leave the loop to the host:
 *
 *   1. Find the nest's facts for these inputs, unless its plan has them from an earlier entry.
 *   2. See whether it would do better in phases (phased_plan.c), which then take the place of the parts
 *      below, or as the loops inside it (decision.c).
 *   3. Split off any statements that had better stay with the host's arrays. They run as a kernel too,
 *      on a cpu device in this process.
 *   4. Decide between host and devices (decision.c).
 *   5. Lease the resident arrays, and give device copies to host arrays that only one later loop uses
 *      (joining.c).
 *   6. Prepare a schedule and a job for each part. Only then run them, and advance the loop's variables.
 *
 * Until the first job runs, nothing has happened that the program could see, so the host can still take over.
 * After that, any failure is an error.
 */
#include "runtime/offload/attempt_run.h"

#include "compiler/nests/distribution.h"
#include "runtime/arrays/consistency.h"
#include "runtime/offload/decision.h"
#include "runtime/offload/joining.h"
#include "runtime/offload/passes.h"
#include "runtime/offload/phased_run.h"
#include "runtime/offload/row_offsets.h"

/* The run of a whole nest, or of the statements that a split gives to the devices or to the host. */
typedef struct {
    nest_plan *plan;
    kernel_devices *devices;
    schedule work;
    nest_job job;
    uint64_t variables[NEST_MAX_CARRIED];
} part_run;

static situ_status update_plan(const attempt *self, nest_part *part)
{
    const nest_frame *frame = &self->frame;
    const device_facts *devices = &frame->user->session->facts;
    nest_binding binding = {frame->inputs,
                            frame->bindings,
                            self->loop->is_independent,
                            self->loop->may_reorder,
                            devices->count * devices->threads == 1,
                            .earlier_iterations = self->earlier_iterations};
    return plan_update(&part->plan, part->source, &binding, frame->arrays, frame->user->error);
}

static situ_status make_part(const attempt *self, nest_part *part, const bool *is_for_host, bool is_host)
{
    SITU_TRY(loop_lift(self->loop, &part->source, self->frame.user->error));
    if (part->source->nodes.count != self->facts->nest->nodes.count ||
        part->source->inputs.count != self->facts->nest->inputs.count)
        return situ_fail(self->frame.user->error, SITU_UNSUPPORTED,
                         "a class that it uses was initialised meanwhile");
    distribution_keep(part->source, self->facts, is_for_host, is_host);
    SITU_TRY(update_plan(self, part));
    const nest_facts *facts = part->plan.facts;
    bool can_run = !facts->may_stop;
    for (size_t i = 0; is_host && i < facts->nest->arrays.count; i++) {
        bool is_used = facts->arrays[i].is_read || facts->arrays[i].is_written;
        can_run &= !is_used || !operand_is_transposed(&self->frame.arrays[i]);
    }
    return can_run ? SITU_OK : situ_fail(self->frame.user->error, SITU_UNSUPPORTED, "it cannot be split");
}

static situ_status distribute(const attempt *self)
{
    offered_loop *loop = self->loop;
    nest_plan *plan = &loop->whole.plan;
    situ_error *error = self->frame.user->error;
    if (plan->is_distributed)
        return SITU_OK;
    nest_part_release(&loop->on_devices);
    nest_part_release(&loop->on_host);
    bool *is_for_host = ARENA_NEW(&plan->facts->memory, bool, plan->facts->nest->nodes.count);
    bool splits = false;
    if (!is_for_host)
        return situ_fail_memory(error);
    if (attempt_owner(self)->session->options.offload.mode != OFFLOAD_ALWAYS)
        SITU_TRY(distribution_find(plan->facts, is_for_host, &splits, error));
    if (splits && (make_part(self, &loop->on_devices, is_for_host, false) != SITU_OK ||
                   make_part(self, &loop->on_host, is_for_host, true) != SITU_OK)) {
        nest_part_release(&loop->on_devices);
        nest_part_release(&loop->on_host);
    }
    plan->is_distributed = true;
    return SITU_OK;
}

static situ_status prepare(const attempt *self, part_run *part)
{
    const host_thread *user = self->frame.user;
    part->work = (schedule){.plan = part->plan,
                            .arrays = self->frame.arrays,
                            .is_beside_arrays = part->devices->session == user->session};
    part->job = (nest_job){
        .home = user, .work = &part->work, .inputs = self->frame.inputs, .least_budget = self->loop->budget};
    SITU_TRY(plan_kernels(part->plan, part->devices, user));
    SITU_TRY(schedule_make(&part->work, user->error));
    return job_prepare(&part->job);
}

static void note_progress(attempt *self, const nest_job *job)
{
    const nest_facts *facts = job_facts(job);
    bool ran_all = job->limit == facts->iterations;
    bool needs_budget = job->spent_budget && job->spent_budget < job_most_budget(job);
    if (needs_budget)
        self->loop->budget = (int64_t)wide_lesser((wide)job->spent_budget * FACTS_LIMIT_GROWTH, INT64_MAX);
    self->earlier_iterations += job->limit;
    self->is_unfinished = ran_all ? facts->is_shortened : needs_budget;
    self->is_complete = ran_all && !facts->is_shortened && !nest_ends_by_stop(facts->nest);
    self->completed_share = self->is_unfinished ? 1 : (double)job->limit / (double)facts->iterations;
    counter_add(&self->frame.user->session->counters, COUNTER_OFFLOADED_NESTS, !self->is_resumed);
}

/* Those that the nest writes may have only some of its writes. */
static void note_lost_writes(const attempt *self)
{
    for (size_t i = 0; i < self->frame.source->arrays.count; i++) {
        if (self->facts->arrays[i].is_written && self->frame.arrays[i].resident)
            array_note_lost_writes(self->frame.arrays[i].resident);
    }
}

/* Once a job has begun, the host cannot take over. */
static situ_status fail_midway(const attempt *self)
{
    situ_error *error = self->frame.user->error;
    note_lost_writes(self);
    return error->status == SITU_UNSUPPORTED ? error->status = SITU_INTERNAL : error->status;
}

static situ_status run_entered(attempt *self, part_run *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        SITU_TRY(prepare(self, &parts[i]));
    for (size_t i = 0; i < count; i++) {
        if (passes_run(&parts[i].job, parts[i].variables) != SITU_OK)
            return fail_midway(self);
        SITU_TRY(nest_frame_advance(&self->frame, parts[i].plan->facts->nest, parts[i].variables));
    }
    self->device_count = parts->work.devices.count;
    self->range_count = parts->work.range_count;
    note_progress(self, &parts->job);
    self->loop->history.kept_share = job_kept_share(&parts->job, parts->variables);
    return SITU_OK;
}

static situ_status run_parts(attempt *self, part_run *parts, size_t count)
{
    size_t entered = 0;
    situ_status status = SITU_OK;
    while (entered < count &&
           (status = kernel_devices_enter(parts[entered].devices, self->frame.user)) == SITU_OK)
        entered++;
    if (status == SITU_OK)
        status = run_entered(self, parts, count);
    if (status == SITU_DEVICE_FAULT) /* also before a launch, since the loop can never be completed */
        note_lost_writes(self);
    while (entered--) {
        job_release(&parts[entered].job);
        schedule_release(&parts[entered].work);
        kernel_devices_leave(parts[entered].devices, self->frame.user);
    }
    return status;
}

/* The host has read that element from its own array, which is stale while another stands in for it. */
static bool starts_from_device_copy(const nest_frame *frame, size_t array)
{
    const nest_array *named = &frame->source->arrays.items[array];
    VECTOR_EACH (input, &frame->source->inputs) {
        if (input->source == NEST_FROM_ELEMENT && input->parent == named->input)
            return frame->arrays[array].resident && !named->is_resident;
    }
    return false;
}

/* A part may add in parallel where the whole nest would run in order. */
static bool is_summed(const attempt *self, size_t array)
{
    const offered_loop *loop = self->loop;
    if (self->outcome != OUTCOME_SPLIT)
        return self->facts->arrays[array].is_summed;
    return loop->on_devices.plan.facts->arrays[array].is_summed ||
           loop->on_host.plan.facts->arrays[array].is_summed;
}

static situ_status lease_arrays(attempt *self)
{
    nest_frame *frame = &self->frame;
    size_t count = frame->source->arrays.count;
    bool *is_written = ARENA_NEW(&frame->memory, bool, count);
    if (!is_written)
        return situ_fail_memory(frame->user->error);
    for (size_t i = 0; i < count; i++) {
        is_written[i] = self->facts->arrays[i].is_written;
        if (starts_from_device_copy(frame, i))
            return situ_fail(frame->user->error, SITU_UNSUPPORTED,
                             "it goes on from an element of what it consumes");
        if (is_written[i])
            SITU_TRY(operand_check_writes(&frame->arrays[i], is_summed(self, i), frame->user->error));
        if (is_written[i] && self->facts->may_stop && frame->arrays[i].resident &&
            !frame->source->arrays.items[i].is_resident)
            return situ_fail(frame->user->error, SITU_UNSUPPORTED,
                             "it changes what it consumes, and may stop early");
    }
    return nest_frame_lease(frame, is_written);
}

/* Devices with no room for the phases may still have it for the whole nest. */
static situ_status run_entered_phases(attempt *self, phased_plan *phases, bool *has_run)
{
    uint64_t variables[NEST_MAX_CARRIED];
    situ_status status = phased_prepare(phases);
    if (status == SITU_DEVICE_FAULT)
        note_lost_writes(self);
    if (status != SITU_OK)
        return status == SITU_UNSUPPORTED ? SITU_OK : status;
    if (phased_run(phases, variables, has_run) != SITU_OK)
        return fail_midway(self);
    if (!*has_run)
        return SITU_OK;
    note_progress(self, phased_last_job(phases));
    return nest_frame_advance(&self->frame, job_facts(phased_last_job(phases))->nest, variables);
}

static situ_status offer_phases(attempt *self, phased_plan *phases, bool *is_settled)
{
    kernel_devices *devices = attempt_owner(self)->devices;
    self->step_count = phases->windows.count;
    self->on_devices = phases->cost;
    SITU_TRY(decision_make(self, &self->loop->whole.plan));
    if ((*is_settled = self->outcome != OUTCOME_DEVICES))
        return SITU_OK;
    SITU_TRY(lease_arrays(self));
    SITU_TRY(kernel_devices_enter(devices, self->frame.user));
    situ_status status = run_entered_phases(self, phases, is_settled);
    kernel_devices_leave(devices, self->frame.user);
    return status;
}

/* Unless `*is_settled`, the nest is still to be considered as it is. */
static situ_status try_phases(attempt *self, bool *is_settled)
{
    nest_plan *whole = &self->loop->whole.plan;
    phased_plan phases = {0};
    situ_status status = SITU_OK;
    if (!whole->has_no_phases && phased_plan_make(self, &phases))
        status = offer_phases(self, &phases, is_settled);
    phased_plan_release(&phases);
    if (!*is_settled) {
        whole->has_no_phases = true;
        self->step_count = 0;
    }
    return status;
}

situ_status attempt_run(attempt *self)
{
    offered_loop *loop = self->loop;
    offloader *owner = attempt_owner(self);
    SITU_TRY(row_offsets_bind(&self->frame));
    SITU_TRY(update_plan(self, &loop->whole));
    self->facts = loop->whole.plan.facts;
    if (!self->facts->iterations)
        return situ_fail(self->frame.user->error, SITU_UNSUPPORTED, "it has no iterations");
    decision_survey(self);
    bool is_settled = false;
    SITU_TRY(try_phases(self, &is_settled));
    if (is_settled || decision_descends(self))
        return SITU_OK;
    SITU_TRY(distribute(self));
    bool splits = loop->on_host.source != NULL;
    nest_plan *plan = splits ? &loop->on_devices.plan : &loop->whole.plan;
    SITU_TRY(decision_make(self, plan));
    if (self->outcome != OUTCOME_DEVICES)
        return SITU_OK;
    if (splits) {
        SITU_TRY(offloader_open_host(owner, self->frame.user));
        self->outcome = OUTCOME_SPLIT;
    }
    SITU_TRY(lease_arrays(self));
    SITU_TRY(joining_add_copies(self, plan->facts));
    part_run parts[] = {{.plan = plan, .devices = owner->devices},
                        {.plan = &loop->on_host.plan, .devices = owner->host}};
    return run_parts(self, parts, 1 + splits);
}
