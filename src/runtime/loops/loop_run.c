/*
 * An entry into a loop is a series of rounds, and each round's ending says what the next must do otherwise:
 * go to the device that has a row, allow writes to an array, cut that array in another way, or take more
 * objects along. It ends when the loop does, or at an iteration that no worker can run.
 *
 * A loop whose locals allow it first runs a few iterations on one worker. If those look independent, the rest
 * is dealt out to all workers, and whatever turns out to be wrong is done again. Those few also tell whether
 * it writes most of its rows, which are then saved ahead (vm/cpu/loop_log.c).
 */
#include "runtime/loops/loop_run.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "runtime/loops/examples.h"
#include "runtime/loops/independence.h"
#include "runtime/loops/recollection.h"
#include "runtime/loops/requests.h"
#include "runtime/loops/round_run.h"
#include "runtime/loops/shares.h"
#include "runtime/loops/tasks.h"

enum { LOCAL_REFERENCES = 32, PROBED_SHARE = 256, LEAST_SHARES_TO_PROBE = 8, MOST_FAILED_ROUNDS = 3 };

enum { POSITIONS_PER_DENSE_WRITE = 8, LEAST_POSITIONS_WITHOUT_LOG = 32 << 20 };

/* A byte of a new object costs the host about as much as four of an array. */
enum { FREE_SURVIVOR_BYTES = 2 << 20, BYTES_PER_SURVIVOR_BYTE = 4 };

/* If the program has other threads, a round holds its arrays for about so long. */
enum { TURN_NANOS = NANOS_PER_SECOND };

/* Restarts are few, since each takes more along. Moves between devices without progress need not be. */
enum { MOST_IDLE_ROUNDS = 200, MOST_IDLE_MOVES = 2, FREE_MOVES = 8 };

typedef struct {
    const host_thread *self;
    general_loop *loop;
    const loop_request *request;
    loop_result *result;
    expected_counter counter;
    uint32_t device;
    bool is_device_known;     /* a worker has stopped at one of its rows */
    bool was_round_cut_short; /* the last one, by a limit on its length, which may be a time */
    bool is_probing, must_run_alone, is_over;
    uint64_t turn_nanos;
    unsigned idle_rounds, idle_moves, moves;
} loop_entry;

situ_status loop_run_open(const host_thread *home, worker_pool **out)
{
    return pool_open(home, &worker_request_handlers, out);
}

static situ_status compile(const host_thread *self, general_loop *loop, uint32_t forms,
                           jobjectArray references)
{
    char name[sizeof "situ$loop$4294967295$4294967295"];
    java_class *owner;
    snprintf(name, sizeof name, "situ$loop$%u$%u", (unsigned)(loop->method - loop->method->owner->methods),
             loop->number);
    SITU_TRY(jvm_class_of(self->session->host, jvm_class_handle(loop->method->owner), &owner, self->error));
    java_method *outlined = java_own_method(owner, name, "([J[Ljava/lang/Object;[JJ)I");
    if (!outlined)
        return situ_fail(self->error, SITU_UNSUPPORTED, "its code cannot be outlined");
    java_question entry = {QUESTION_ENTRY, ++pool_of(self)->entry_count << QUESTION_FORM_BITS | forms,
                           .method = outlined};
    SITU_TRY(java_question_number(self->session->world, &entry, &loop->entry, self->error));
    SITU_TRY(examples_compile(self, loop, &entry, references));
    if (!loop->outlined)
        loop->serial_reason = independence_of_locals(loop);
    loop->outlined = outlined;
    loop->compiled_forms = forms;
    return SITU_OK;
}

static int64_t read_counter(const loop_entry *entry)
{
    jlong value = 0;
    JNIEnv *env = entry->self->env;
    if (entry->loop->locals.is_counted)
        (*env)->GetLongArrayRegion(env, entry->request->bits, (jsize)entry->loop->locals.counter, 1, &value);
    return value;
}

static uint64_t iterations_left(const loop_entry *entry)
{
    expected_counter counter = entry->counter;
    return counter.end > counter.first
               ? ((uint64_t)counter.end - (uint64_t)counter.first) / (uint64_t)entry->loop->locals.step
               : 0;
}

static double positions_per_iteration(const loop_entry *entry, const loop_round *round)
{
    double positions = 0;
    VECTOR_EACH (array, &round->arrays.all)
        positions += (double)views_positions_per_count(array, entry->counter.end);
    return positions * (double)entry->loop->locals.step;
}

static situ_status deal(loop_entry *entry, loop_round *round)
{
    const general_loop *loop = entry->loop;
    size_t worker_count = entry->self->session->facts.count;
    if (!entry->is_device_known)
        entry->device = shares_likely_device(round, entry->counter, entry->device);
    bool may_share = worker_count > 1 && !loop->serial_reason && !entry->must_run_alone;
    entry->is_probing =
        may_share && !loop->is_probed && iterations_left(entry) >= LEAST_SHARES_TO_PROBE * worker_count;
    bool learns_writes = loop->writes == WRITES_UNKNOWN && positions_per_iteration(entry, round) > 0;
    if (entry->is_probing || (learns_writes && !may_share))
        return shares_deal_one(entry->self, round, entry->device,
                               iterations_left(entry) / PROBED_SHARE / worker_count + 1);
    if (may_share)
        SITU_TRY(shares_deal_many(entry->self, round, entry->counter));
    return round->shares.count ? SITU_OK : shares_deal_one(entry->self, round, entry->device, INT64_MAX);
}

static void note_writes(general_loop *loop, double writes, double positions)
{
    loop->writes_per_iteration = writes;
    if (loop->writes == WRITES_UNKNOWN && positions > 0)
        loop->writes = writes * POSITIONS_PER_DENSE_WRITE >= positions ? WRITES_DENSE : WRITES_SPARSE;
}

static void add_up(loop_entry *entry, const loop_round *round)
{
    loop_result *result = entry->result;
    uint32_t threads = pool_of(entry->self)->threads;
    uint64_t iterations = 0, written_count = 0, nanos = 0;
    size_t device_count = 0;
    for (const loop_share *share = round->shares.items; share < round->shares.items + round->valid_count;
         share++) {
        iterations += share->changes.outcome->iterations;
        written_count += share->changes.outcome->written_count;
        nanos += share->changes.outcome->nanos;
        result->touched_bytes += share->changes.outcome->touched_bytes;
        result->survivor_bytes += share->changes.outcome->survivor_bytes;
        device_count += share == round->shares.items || share->worker / threads != share[-1].worker / threads;
    }
    result->iterations += iterations;
    entry->turn_nanos += nanos;
    if (!result->round_count || !entry->was_round_cut_short) {
        result->round_count++;
        result->object_count += image_of(entry->self, round->shares.items->worker)->objects.count;
    }
    result->device_count = device_count > result->device_count ? device_count : result->device_count;
    result->worker_count =
        round->valid_count > result->worker_count ? round->valid_count : result->worker_count;
    entry->idle_rounds = iterations ? 0 : entry->idle_rounds + 1;
    entry->idle_moves = iterations ? 0 : entry->idle_moves;
    if (!iterations)
        return;
    entry->loop->nanos_per_iteration = (double)nanos / (double)iterations;
    note_writes(entry->loop, (double)written_count / (double)iterations,
                positions_per_iteration(entry, round));
}

static void leave_to_host(loop_entry *entry, const char *reason)
{
    entry->is_over = entry->result->needs_host = true;
    text_format(entry->result->reason, sizeof entry->result->reason, "%s", reason);
}

/* Side by side, a worker may only have met the edge of its slice. */
static void follow_access(loop_entry *entry, const loop_round *round, const vm_loop_outcome *outcome)
{
    const loop_array *array =
        outcome->view < round->arrays.all.count ? &round->arrays.all.items[outcome->view] : NULL;
    uint32_t here = round->shares.items->worker / pool_of(entry->self)->threads;
    uint32_t owner = array && array->resident && !array->lease
                         ? arrays_device_of(array->resident, outcome->position)
                         : UINT32_MAX;
    bool is_elsewhere = owner != UINT32_MAX && owner != here;
    if (round->shares.count > 1 && !is_elsewhere) {
        if (array && array->is_written && outcome->view < LOOP_REMEMBERED_ARRAYS)
            entry->loop->arrays[outcome->view].cut++;
        else
            entry->must_run_alone = true;
    } else if (!is_elsewhere) {
        leave_to_host(entry, "it uses an array wrongly, or an element that no device has in place");
    } else if (++entry->idle_moves > MOST_IDLE_MOVES) {
        leave_to_host(entry, "an iteration needs the rows of several devices");
    } else if (++entry->moves > FREE_MOVES * pool_of(entry->self)->home->facts.count) {
        leave_to_host(entry, "it keeps going back and forth between the rows of several devices");
    } else {
        entry->device = owner;
        entry->is_device_known = entry->must_run_alone = true;
    }
}

static void allow_writes(loop_entry *entry, const loop_round *round, uint32_t number)
{
    if (number >= LOOP_REMEMBERED_ARRAYS || number >= round->arrays.all.count ||
        round->arrays.all.items[number].lease || !round->arrays.all.items[number].resident)
        leave_to_host(entry, "it writes an array that it has opened itself, or that is closed");
    else
        entry->loop->arrays[number].is_written = true;
}

static void log_writes(loop_entry *entry, const loop_round *round, uint32_t number)
{
    for (size_t i = 0; i < round->arrays.all.count && i < LOOP_REMEMBERED_ARRAYS; i++)
        entry->loop->arrays[i].is_logged |=
            number >= round->arrays.all.count ||
            round->arrays.all.items[i].resident == round->arrays.all.items[number].resident;
}

static void follow_first(loop_entry *entry, const loop_round *round)
{
    const vm_loop_outcome *outcome = round->shares.items->changes.outcome;
    if (outcome->ending == VM_LOOP_OUTSIDE)
        follow_access(entry, round, outcome);
    else if (outcome->ending == VM_LOOP_NOT_LEASED)
        allow_writes(entry, round, outcome->view);
    else if (outcome->ending == VM_LOOP_NOT_SAVED)
        log_writes(entry, round, outcome->view);
    else if (outcome->ending == VM_LOOP_LOG_FULL && entry->loop->writes == WRITES_DENSE &&
             !outcome->iterations)
        entry->loop->writes = WRITES_SPARSE;
    else if (outcome->ending == VM_LOOP_LOG_FULL && !outcome->iterations)
        leave_to_host(entry, "one iteration writes too many elements to take them back");
    else if (outcome->ending == VM_LOOP_FAILED && round->shares.count > 1 && !round->needs_restart)
        entry->must_run_alone = true;
    else if (outcome->ending == VM_LOOP_FAILED && !round->needs_restart)
        leave_to_host(entry, round->reason);
}

/* After a share that was not right, one worker goes as far as it gets. */
static void judge_sharing(loop_entry *entry, const loop_round *round)
{
    general_loop *loop = entry->loop;
    bool was_first_complete = round->shares.items->changes.outcome->ending == VM_LOOP_AT_LIMIT;
    loop->is_probed |= was_first_complete;
    if (round->dependence)
        loop->serial_reason = round->dependence;
    if (round->valid_count == round->shares.count) {
        loop->failed_rounds -= loop->failed_rounds && round->shares.count > 1;
    } else if (was_first_complete && !round->needs_restart) {
        entry->must_run_alone = true;
        if (++loop->failed_rounds >= MOST_FAILED_ROUNDS && !loop->serial_reason)
            loop->serial_reason = "its iterations keep stopping when they run side by side";
    }
}

/* Independent iterations each keep about as much as those before them. */
static bool keeps_too_much(const loop_entry *entry, const loop_round *round)
{
    double bytes = (double)entry->result->survivor_bytes;
    if (entry->is_probing && !round->dependence && entry->result->iterations)
        bytes += (bytes - (double)entry->request->survivor_bytes) * (double)iterations_left(entry) /
                 (double)entry->result->iterations;
    return bytes > (double)round->most_survivor_bytes;
}

static void follow(loop_entry *entry, const loop_round *round)
{
    vm_loop_ending last = round->shares.items[round->valid_count - 1].changes.outcome->ending;
    add_up(entry, round);
    entry->counter.first = read_counter(entry);
    entry->was_round_cut_short =
        last == VM_LOOP_AT_LIMIT && !entry->is_probing && round->valid_count == round->shares.count;
    if (entry->is_probing || round->shares.count > 1)
        judge_sharing(entry, round);
    entry->result->opens_large_array = round->opens_large_array;
    entry->is_over = last == VM_LOOP_FINISHED || last == VM_LOOP_LEAVES;
    follow_first(entry, round);
    if ((!entry->is_over || entry->result->needs_host) && keeps_too_much(entry, round)) {
        leave_to_host(entry, "the objects that it keeps would cost more to bring than its data");
        entry->result->is_final = true;
    }
    if (!entry->is_over && entry->idle_rounds > MOST_IDLE_ROUNDS)
        leave_to_host(entry, "it keeps reaching more of the host's objects");
}

/* Code without a log is another compilation, which only many writes pay for. */
static uint32_t choose_forms(const loop_entry *entry, const loop_round *round)
{
    general_loop *loop = entry->loop;
    if (loop->writes == WRITES_DENSE)
        loop->dense_positions += positions_per_iteration(entry, round) * (double)iterations_left(entry);
    for (size_t i = 0; i < round->arrays.all.count; i++) {
        const loop_array *array = &round->arrays.all.items[i];
        loop->forms |= views_forms(array);
        loop->needs_log |=
            loop->dense_positions > 0 && array->is_written && !tasks_positions_per_count(round, i);
    }
    return loop->forms |
           (!loop->needs_log && loop->dense_positions > LEAST_POSITIONS_WITHOUT_LOG ? VM_ALL_SAVED : 0);
}

static situ_status set_limits(const loop_entry *entry, loop_round *round)
{
    bool has_threads;
    SITU_TRY(pool_has_other_threads(entry->self, &has_threads));
    round->most_nanos = has_threads ? TURN_NANOS : UINT64_MAX;
    round->most_survivor_bytes =
        entry->request->keeps_little
            ? FREE_SURVIVOR_BYTES + round->arrays.total_bytes / BYTES_PER_SURVIVOR_BYTE
            : UINT64_MAX;
    return SITU_OK;
}

static situ_status run_round(loop_entry *entry, loop_round *round)
{
    const host_thread *self = entry->self;
    uint64_t unsent_bytes;
    general_loop *loop = entry->loop;
    SITU_TRY(loop_round_begin(self, round, entry->device));
    uint32_t forms = choose_forms(entry, round);
    if (!examples_still_hold(self, loop, round->references))
        loop->compiled_forms = UINT32_MAX;
    if (!loop->outlined || forms != loop->compiled_forms) { /* The next image follows the code's fields. */
        recollection_save(self, loop);
        SITU_TRY(compile(self, loop, forms, round->references));
        recollection_replay(self, loop, &pool_of(self)->devices[entry->device].image);
        return SITU_OK;
    }
    SITU_TRY(set_limits(entry, round));
    SITU_TRY(deal(entry, round));
    SITU_TRY(loop_round_prepare(self, round, &unsent_bytes));
    if (!entry->result->round_count && unsent_bytes > entry->request->most_sent_bytes)
        return situ_fail(self->error, SITU_UNSUPPORTED, "sending its objects would cost more than it saves");
    SITU_TRY(loop_round_run(self, round));
    follow(entry, round);
    return SITU_OK;
}

static situ_status take_round(loop_entry *entry)
{
    const host_thread *self = entry->self;
    const loop_request *request = entry->request;
    if ((*self->env)->PushLocalFrame(self->env, LOCAL_REFERENCES) != JNI_OK)
        return host_thread_check(self);
    loop_round round = {entry->loop,
                        request->bits,
                        request->references,
                        request->most_state_bytes,
                        request->most_opened_bytes,
                        .counter_end = entry->counter.end};
    situ_status status = run_round(entry, &round);
    if (status != SITU_OK && !round.has_started) { /* The host meets a dead node itself, if it needs it. */
        (*self->env)->ExceptionClear(self->env);
        leave_to_host(entry, self->error->message);
        entry->result->is_final = true;
        status = SITU_OK;
    }
    loop_round_end(self, &round);
    (*self->env)->PopLocalFrame(self->env, NULL);
    return status;
}

situ_status loop_run(const host_thread *home, worker_pool *pool, general_loop *loop,
                     const loop_request *request, loop_result *out)
{
    host_thread self;
    *out = (loop_result){.survivor_bytes = request->survivor_bytes};
    SITU_TRY(pool_enter(pool, home, &self));
    loop_entry entry = {&self, loop, request, .result = out};
    entry.counter.first = read_counter(&entry);
    bool has_end = loop->locals.is_counted && loop->locals.step > 0 && request->distance < 0 &&
                   !__builtin_sub_overflow(entry.counter.first, request->distance, &entry.counter.end);
    entry.must_run_alone = !has_end;
    entry.counter.end = has_end ? entry.counter.end : 0;
    situ_status status = SITU_OK;
    while (status == SITU_OK && !entry.is_over) {
        if (entry.turn_nanos >= TURN_NANOS) {
            pool_yield(&self);
            entry.turn_nanos = 0;
        }
        status = take_round(&entry);
    }
    recollection_save(&self, loop);
    pool_leave(&self);
    return status;
}
