/*
 * Little is known of a general loop before it runs, so `auto` goes by the data: a loop goes if it may touch
 * enough to pay for the launches, and its objects are smaller than that. Afterwards the bytes that the
 * workers did touch tell whether it paid, and a loop that did not is offered ever less often. No clock has a
 * say, so a loop runs in the same place however busy the machine is.
 *
 * A loop with nests inside is different. Those run on all threads and devices, and their kernels are faster,
 * so long ones should go on their own. The host therefore runs one iteration first, as a *sample*, and the
 * loop follows only if its nests stayed, were short, or moved much. One that opens its own arrays needs no
 * sample until it comes to a large one.
 */
#include "runtime/offload/general_attempt.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "runtime/loops/loop_run.h"
#include "runtime/offload/outcome_notes.h"

enum { LEAST_BYTES = 256 << 10, SPARE_STATE_BYTES = 16 << 20, STATE_PER_BYTE = 4 };
enum {
    LAUNCHES_PER_LONG_NEST = 20,
    BYTES_PER_MOVED_BYTE = 100,
    LONG_LOOP = 128,
    LARGE_ARRAY_BYTES = 16 << 20
};
enum { BYTES_PER_ACCESS = 16, BYTES_PER_SCATTERED_READ = 256, LEAST_BYTES_PER_SCATTERED_READ = 16 };
enum { FREE_WASTED_RUNS = 2, MOST_DOUBLINGS = 20 };

/* What a round costs the host besides its launches, and the bytes that a loop is taken to read in a second.
 */
static const double round_seconds = 100e-6, object_seconds = 0.7e-6, read_bytes_per_second = 1e9;

static const char input_output_remedy[] =
    "collect the results in an array or a list, and print or write them after the loop; or, if that is "
    "seldom, call a method of your own for it";
static const char threads_remedy[] =
    "use plain variables and objects in the loop, and share its results afterwards";
static const char host_remedy[] = "move that out of the loop, or to a branch that is seldom taken";

typedef struct {
    attempt *notes;
    offered_loop *loop;
    offloader *owner;
    const host_thread *user;
    int64_t distance;
    general_verdict *verdict;
} general_entry;

static bool has_inner_loops(const offered_loop *loop)
{
    return loop_number(loop) + 1 < loop->method->loop_count && loop[1].bytecode.start < loop->bytecode.end;
}

static situ_status survey_locked(offered_loop *loop, situ_error *error)
{
    offered_method *method = loop->method;
    bytecode_loop *all = ARENA_NEW(&method->memory, bytecode_loop, method->loop_count);
    general_loop general = {method->code, loop_number(loop), loop->locals,
                            .is_independent = loop->is_independent};
    if (!all ||
        !loop_locals_find(method->code, loop->bytecode, loop->locals, &method->memory, &general.locals))
        return situ_fail(error, SITU_UNSUPPORTED, "its code cannot be followed");
    for (size_t i = 0; i < method->loop_count; i++)
        all[i] = method->loops[i].bytecode;
    if (loop_is_stream(loop))
        loop->survey = (loop_survey){.arrays = LOOP_MAY_USE_ARRAYS};
    else
        SITU_TRY(loop_survey_make(method->code, all, method->loop_count, loop_number(loop),
                                  general.locals.counter, &loop->survey, error));
    general.forms = loop->survey.opens_arrays ? VM_SOME_OPENED : 0;
    loop->general = general;
    return SITU_OK;
}

static situ_status survey(const general_entry *self)
{
    session_lock(self->user->session);
    situ_status status = self->loop->general.method ? SITU_OK : survey_locked(self->loop, self->user->error);
    session_unlock(self->user->session);
    return status;
}

static void judge(const general_entry *self, loop_outcome outcome, const char *reason)
{
    self->verdict->is_judged = true;
    self->notes->outcome = outcome == OUTCOME_HOST && has_inner_loops(self->loop) ? OUTCOME_INSIDE : outcome;
    self->notes->facts = NULL;
    text_format(self->notes->reason, sizeof self->notes->reason, "%s", reason);
}

static void name_obstacle(const general_entry *self, const loop_obstacle *found)
{
    static const char *const remedies[] = {input_output_remedy, threads_remedy, host_remedy};
    static const char *const verbs[] = {"does input or output", "synchronises with other threads",
                                        "needs the host"};
    int32_t line = java_method_line(self->loop->method->code, found->offset);
    if (found->class_name)
        outcome_notes_add_obstacle(self->notes, remedies[found->kind], "line %" PRId32 " %s, with %s.%s",
                                   line, verbs[found->kind], java_name_in_package(found->class_name),
                                   found->member_name);
    else
        outcome_notes_add_obstacle(self->notes, threads_remedy, "line %" PRId32 " %s, with a lock", line,
                                   verbs[found->kind]);
}

/* 0 if it is not known. */
static double expected_iterations(const general_entry *self)
{
    const loop_locals *locals = &self->loop->general.locals;
    return locals->is_counted ? fabs((double)self->distance / (double)locals->step) : 0;
}

/* An upper bound, and 0 if it reaches no resident array. */
static situ_status expected_bytes(const general_entry *self, double *out)
{
    JNIEnv *env = self->user->env;
    const nest_frame_bridge *java = &self->owner->java;
    const loop_survey *found = &self->loop->survey;
    jobjectArray locals = found->arrays == LOOP_USES_ARRAYS ? NULL : self->notes->frame.references;
    *out = found->opens_arrays
               ? INFINITY
               : (double)(*env)->CallStaticLongMethod(env, java->host_arrays, java->resident_bytes, locals,
                                                      (jboolean)(found->arrays == LOOP_MAY_ITERATE));
    if (found->arrays == LOOP_USES_ARRAYS && !found->has_more_accesses && expected_iterations(self) > 0)
        *out = fmin(*out, expected_iterations(self) * (found->own_accesses * BYTES_PER_ACCESS +
                                                       found->scattered_reads * BYTES_PER_SCATTERED_READ));
    return host_thread_check(self->user);
}

static bool has_inner_nest(const offered_loop *loop)
{
    const offered_method *method = loop->method;
    bool found = false;
    for (const offered_loop *inner = loop + 1;
         !found && inner < method->loops + method->loop_count && inner->bytecode.start < loop->bytecode.end;
         inner++) {
        nest *lifted = NULL;
        situ_error ignored;
        if (!inner->locals || loop_lift(inner, &lifted, &ignored) != SITU_OK)
            continue;
        VECTOR_EACH (array, &lifted->arrays)
            found |= array->is_resident;
        nest_destroy(lifted);
    }
    return found;
}

static bool may_have_nests(const general_entry *self)
{
    const loop_survey *found = &self->loop->survey;
    if (loop_is_stream(self->loop) && self->loop->is_independent) /* Workers use all threads for it too. */
        return false;
    bool calls_others = found->has_accesses_in_callees || found->arrays == LOOP_MAY_USE_ARRAYS;
    return (calls_others && !found->own_accesses) || has_inner_nest(self->loop);
}

static bool were_nests_long(const general_entry *self)
{
    const nest_totals *before = &self->loop->nests_before_sample, *after = &self->owner->nests;
    double count = after->count - before->count;
    return count > 0 &&
           after->host_seconds - before->host_seconds >
               count * LAUNCHES_PER_LONG_NEST * self->owner->devices->target->launch_seconds &&
           (after->moved_bytes - before->moved_bytes) * BYTES_PER_MOVED_BYTE <
               after->host_bytes - before->host_bytes;
}

/* The sample of a long loop is too little data to be worth compiling the loops inside it, unless it is far.
 */
static bool is_in_long_sample(const offered_loop *loop)
{
    for (const offered_loop *outer = loop->method->loops; outer < loop; outer++)
        if (outer->sample == SAMPLE_OF_LONG_LOOP && outer->bytecode.end >= loop->bytecode.end)
            return true;
    return false;
}

static void begin_sample(const general_entry *self)
{
    session_lock(self->user->session);
    self->loop->sample = expected_iterations(self) >= LONG_LOOP && !self->loop->survey.opens_arrays
                             ? SAMPLE_OF_LONG_LOOP
                             : SAMPLE_UNDER_WAY;
    self->loop->nests_before_sample = self->owner->nests;
    self->verdict->is_pending = self->verdict->is_repeated = true;
    session_unlock(self->user->session);
}

static void take_sample(const general_entry *self)
{
    offered_loop *loop = self->loop;
    session_lock(self->user->session);
    if (loop->sample == SAMPLE_UNDER_WAY || loop->sample == SAMPLE_OF_LONG_LOOP) {
        loop->sample = were_nests_long(self) ? SAMPLE_HAD_LONG_NESTS : SAMPLE_DONE;
    } else if (loop->sample == SAMPLE_NOT_TAKEN) {
        if (!may_have_nests(self))
            loop->sample = SAMPLE_DONE;
        else if (loop->survey.opens_arrays)
            loop->sample = SAMPLE_AWAITS_LARGE_ARRAY;
        else
            begin_sample(self);
    }
    session_unlock(self->user->session);
}

static situ_status open_pool(const general_entry *self)
{
    session_lock(self->user->session);
    situ_status status = self->owner->workers ? SITU_OK : loop_run_open(self->user, &self->owner->workers);
    session_unlock(self->user->session);
    if (status == SITU_OK || status == SITU_JAVA_EXCEPTION)
        return status;
    self->verdict->is_hopeless = true;
    situ_error_prefix(self->user->error, "no workers can be started");
    return SITU_UNSUPPORTED;
}

/* That the workers' iterations would have taken the host, by the bytes that its cache would have fetched. */
static double host_seconds(const general_entry *self, const loop_result *result)
{
    double bytes =
        fmax((double)result->touched_bytes, (double)result->iterations * self->loop->survey.scattered_reads *
                                                LEAST_BYTES_PER_SCATTERED_READ);
    return bytes / read_bytes_per_second + bytes / self->owner->devices->target->cached_bytes_per_second;
}

static void describe_run(const general_entry *self, const loop_result *result)
{
    attempt *notes = self->notes;
    const char *serial_reason = self->loop->general.serial_reason;
    uint64_t iterations = self->loop->entry_iterations;
    char how[REASON_BYTES];
    if (result->worker_count > 1)
        text_format(how, sizeof how, "parallel, on %zu threads of %zu device%s", result->worker_count,
                    result->device_count, result->device_count == 1 ? "" : "s");
    else
        text_format(how, sizeof how, "serial%s%s", serial_reason ? ", since " : "",
                    serial_reason ? serial_reason : "");
    judge(self, OUTCOME_DEVICES, "");
    text_format(notes->reason, sizeof notes->reason, "it goes to its data as a general loop; %s%s%s", how,
                result->is_final     ? "; the host ran the rest, since "
                : result->needs_host ? "; the host ran an iteration, since "
                                     : "",
                result->reason);
    text_format(notes->sizes, sizeof notes->sizes, "%" PRIu64 " iteration%s", iterations,
                iterations == 1 ? "" : "s");
    notes->on_host.seconds = host_seconds(self, result) * (double)iterations / (double)result->iterations;
}

static bool has_paid(const general_entry *self, const loop_result *result)
{
    const kernel_target *target = self->owner->devices->target;
    double spent = (double)result->round_count * (round_seconds + 2 * target->launch_seconds) +
                   (double)result->object_count * object_seconds;
    bool is_forced = self->user->session->options.offload.mode == OFFLOAD_ALWAYS && !result->needs_host;
    return is_forced || (result->iterations && !result->is_final && host_seconds(self, result) > spent);
}

static void take_result(const general_entry *self, const loop_result *result)
{
    offered_loop *loop = self->loop;
    loop->wasted_runs = has_paid(self, result) ? 0 : loop->wasted_runs + (loop->wasted_runs < MOST_DOUBLINGS);
    loop->has_run_generally |= result->iterations > 0;
    loop->entry_survivor_bytes = result->survivor_bytes;
    loop->entry_iterations = result->iterations + (self->notes->is_resumed ? loop->entry_iterations : 0);
    bool may_be_nest_next = loop->whole.source && result->is_final && !result->iterations;
    self->verdict->skips = loop->wasted_runs > FREE_WASTED_RUNS && !may_be_nest_next
                               ? 1 << (loop->wasted_runs - FREE_WASTED_RUNS)
                               : 0;
    self->verdict->is_repeated =
        result->needs_host && !result->is_final && (loop->has_run_generally || !self->verdict->skips);
    if (result->iterations) {
        describe_run(self, result);
        outcome_notes_drop_refusal(loop);
        counter_add(&self->user->session->counters, COUNTER_OFFLOADED_NESTS, !self->notes->is_resumed);
        if (result->is_final) { /* The rest is a stay of its own, on which its bytes are put. */
            outcome_notes_take(self->notes);
            judge(self, OUTCOME_UNABLE, result->reason);
        }
    } else if (result->needs_host &&
               !(self->notes->is_resumed && self->verdict->is_repeated && !self->verdict->skips)) {
        judge(self, OUTCOME_UNABLE, result->reason);
    } else {
        self->verdict->is_pending = true;
    }
    loop->is_half_run =
        result->needs_host && !result->is_final && (result->iterations || self->notes->is_resumed);
}

static situ_status run(const general_entry *self, double bytes)
{
    bool is_forced = self->user->session->options.offload.mode == OFFLOAD_ALWAYS || isinf(bytes);
    loop_request request = {self->notes->frame.bits,
                            self->notes->frame.references,
                            self->distance,
                            is_forced ? UINT64_MAX : SPARE_STATE_BYTES + STATE_PER_BYTE * (uint64_t)bytes,
                            is_forced ? UINT64_MAX : (uint64_t)bytes,
                            self->loop->sample == SAMPLE_AWAITS_LARGE_ARRAY ? LARGE_ARRAY_BYTES : UINT64_MAX,
                            !is_forced,
                            self->notes->is_resumed ? self->loop->entry_survivor_bytes : 0};
    loop_result result;
    (*self->user->env)
        ->CallStaticVoidMethod(self->user->env, self->owner->java.host_arrays,
                               self->owner->java.complete_calls);
    SITU_TRY(host_thread_check(self->user));
    SITU_TRY(open_pool(self));
    SITU_TRY(loop_run(self->user, self->owner->workers, &self->loop->general, &request, &result));
    if (result.iterations || !result.opens_large_array)
        take_result(self, &result);
    if (result.opens_large_array)
        begin_sample(self);
    self->verdict->is_pending &= !result.iterations;
    return SITU_OK;
}

static situ_status decide_and_run(const general_entry *self)
{
    double bytes;
    SITU_TRY(expected_bytes(self, &bytes));
    self->notes->touches_no_array = bytes == 0;
    if (bytes == 0 || (bytes < LEAST_BYTES && self->user->session->options.offload.mode == OFFLOAD_AUTO)) {
        judge(self, OUTCOME_HOST,
              "transfers and a launch would cost more than they save: it touches little data");
        return SITU_OK;
    }
    if (!self->user->session->facts.is_remote && is_in_long_sample(self->loop)) {
        self->verdict->is_pending = true;
        return SITU_OK;
    }
    take_sample(self);
    if (self->loop->sample == SAMPLE_HAD_LONG_NESTS)
        judge(self, OUTCOME_INSIDE, "the nests inside it do better on their own");
    return self->verdict->is_pending || self->verdict->is_judged ? SITU_OK : run(self, bytes);
}

static bool allows_general_loops(const situ_session *session)
{
    offload_mode mode = session->options.offload.mode;
    return session->facts.architecture == DEVICE_ARCHITECTURE_CPU &&
           (mode == OFFLOAD_AUTO || mode == OFFLOAD_ALWAYS);
}

static situ_status try_entry(const general_entry *self)
{
    const loop_survey *found = &self->loop->survey;
    SITU_TRY(survey(self));
    self->notes->touches_no_array = found->arrays == LOOP_USES_NO_ARRAY;
    self->verdict->is_hopeless = self->notes->touches_no_array || !allows_general_loops(self->user->session);
    if (self->verdict->is_hopeless && !self->notes->touches_no_array && found->arrays != LOOP_USES_ARRAYS) {
        double bytes;
        SITU_TRY(expected_bytes(self, &bytes));
        self->notes->touches_no_array = bytes == 0;
    }
    if (!self->notes->touches_no_array && self->user->session->options.offload.mode == OFFLOAD_NEVER)
        judge(self, OUTCOME_HOST, "--offload never");
    if (self->verdict->is_hopeless)
        return SITU_OK;
    if (!found->obstacle_count)
        return decide_and_run(self);
    judge(self, OUTCOME_UNABLE, "");
    for (size_t i = 0; i < found->obstacle_count; i++)
        name_obstacle(self, &found->obstacles[i]);
    self->verdict->is_hopeless = true;
    return SITU_OK;
}

bool general_attempt_is_possible(attempt *self)
{
    const general_entry entry = {self, self->loop, attempt_owner(self), .user = self->frame.user};
    return allows_general_loops(entry.user->session) && survey(&entry) == SITU_OK &&
           !self->loop->survey.obstacle_count;
}

situ_status general_attempt_make(attempt *self, int64_t distance, general_verdict *out)
{
    const general_entry entry = {self, self->loop, attempt_owner(self), self->frame.user, distance, out};
    *out = (general_verdict){0};
    self->is_resumed |= self->loop->is_half_run;
    self->loop->is_half_run = false;
    situ_status status = try_entry(&entry);
    if (status != SITU_UNSUPPORTED)
        return status;
    judge(&entry, OUTCOME_UNABLE, entry.user->error->message);
    return SITU_OK;
}
