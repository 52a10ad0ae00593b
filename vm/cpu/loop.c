/*
 * A worker runs only whole iterations of a loop. It calls the loop's method for a *stretch* of them at a
 * time, and takes a checkpoint after each. Whatever goes wrong in a stretch, the worker can go back to the
 * checkpoint, and replay as many iterations as the method had counted. It then stands just before the one
 * that the host has to run.
 *
 * Stretches grow until checkpoints cost little, and no further, so that little is ever replayed and the log
 * of writes stays small. So their ends depend on the clock. Where the loop goes back to the host must not, so
 * the survivors are weighed only after counts of iterations that follow from earlier weights.
 */
#include <time.h>

#include "vm/answers.h"
#include "vm/cpu/loop_calls.h"
#include "vm/cpu/loop_log.h"
#include "vm/cpu/loop_state.h"
#include "vm/object.h"
#include "vm/orders.h"

enum {
    NANOS_PER_SECOND = 1000000000,
    WANTED_STRETCH_NANOS = 4000000,
    STRETCH_PER_CHECKPOINT = 32,
    WANTED_LOG_ENTRIES = 1 << 17,
    MOST_GROWTH = 64,
    COPIED_BYTES_PER_HOST_CALL = 128 << 10,
};

static const double least_weighing_growth = 1.25, most_weighing_growth = 4;

bool vm_is_worker;

static struct {
    vm_loop_outcome outcome;
    uint64_t waited_nanos, suspended_at, resumed_at, patience_nanos;
} run;

/* It stands still while the worker waits for the host. */
static uint64_t running_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOS_PER_SECOND + (uint64_t)now.tv_nsec - run.waited_nanos;
}

void vm_loop_suspend(void)
{
    run.suspended_at = running_nanos();
}

void vm_loop_resume(void)
{
    run.waited_nanos += running_nanos() - run.suspended_at;
    run.resumed_at = run.suspended_at;
    run.patience_nanos = VM_TASK->patience_nanos;
    vm_state_catch_up();
}

void vm_loop_poll(void)
{
    _Atomic uint32_t *tick = (_Atomic uint32_t *)(vm_memory + VM_LOOP_TICK);
    uint64_t patience_nanos = *tick == VM_LOOP_HURRIED ? VM_LOOP_HURRIED_NANOS : run.patience_nanos;
    *tick = 0;
    if (run.patience_nanos && running_nanos() - run.resumed_at > patience_nanos)
        run.patience_nanos = vm_request(VM_REPLY_PAUSE);
}

static uint64_t *progress(void)
{
    return (uint64_t *)(vm_memory + VM_LOOP_PROGRESS + VM_ELEMENTS_OFFSET);
}

static int64_t *counter(void)
{
    return (int64_t *)(vm_memory + vm_address_of(VM_TASK->bits) + VM_ELEMENTS_OFFSET) + VM_TASK->counter;
}

static _Noreturn void reply(uint64_t outcome_bytes)
{
    vm_control.reply.words[0] = (uint32_t)outcome_bytes;
    vm_control.reply.words[1] = vm_high(outcome_bytes);
    vm_finish(VM_REPLY_DONE);
    vm_stop();
}

void vm_native_stop(int32_t ending, int32_t view, int64_t position)
{
    run.outcome.ending = (uint16_t)ending;
    run.outcome.view = (uint32_t)view / sizeof(vm_array_view);
    run.outcome.position = position;
    reply(0);
}

/* Gives how the method ended. */
static uint32_t call_method(uint64_t iterations)
{
    const vm_loop_task *task = VM_TASK;
    uint32_t arguments[] = {task->bits, task->references, VM_LOOP_PROGRESS >> VM_REF_SHIFT,
                            (uint32_t)iterations, vm_high(iterations)};
    uint32_t ending;
    *progress() = *vm_touched_bytes() = 0;
    vm_log_clear();
    vm_log_windows(*counter(), iterations);
    vm_entry_of(task->entry)(arguments, &ending, 1);
    if (ending == VM_LOOP_LEAVES)
        vm_native_stop(VM_LOOP_LEAVES, 0, 0);
    return ending;
}

/* Gives the number of host calls since the last. */
static uint64_t take_checkpoint(uint64_t started)
{
    vm_state_save();
    run.outcome.iterations += *progress();
    run.outcome.written_count += vm_log_count();
    run.outcome.touched_bytes += *vm_touched_bytes();
    run.outcome.nanos += running_nanos() - started;
    return vm_calls_note_checkpoint();
}

static uint64_t next_stretch(uint64_t last, uint64_t loop_nanos, uint64_t checkpoint_nanos)
{
    double wanted_nanos = WANTED_STRETCH_NANOS + STRETCH_PER_CHECKPOINT * (double)checkpoint_nanos;
    double by_time = wanted_nanos / (double)(loop_nanos + 1);
    double wanted_entries = WANTED_LOG_ENTRIES + (double)checkpoint_nanos;
    double by_log = wanted_entries / (double)(vm_log_count() + 1);
    double growth = by_time < by_log ? by_time : by_log;
    return (uint64_t)((double)last * (growth < MOST_GROWTH ? growth : MOST_GROWTH)) + 1;
}

/* A replay would make each host call again, and one of those costs more than a small checkpoint. */
static uint64_t longest_stretch(uint64_t last, uint64_t host_calls)
{
    if (!host_calls)
        return UINT64_MAX;
    uint64_t stretch = last * (1 + vm_state_bytes() / COPIED_BYTES_PER_HOST_CALL) / host_calls;
    return stretch ? stretch : 1;
}

/* After how many iterations the survivors are weighed next: about when they should reach their limit. */
static uint64_t next_weighing(void)
{
    double growth = (double)VM_TASK->most_survivor_bytes / (double)(vm_state_survivor_bytes() + 1);
    growth = growth < least_weighing_growth ? least_weighing_growth : growth;
    growth = growth > most_weighing_growth ? most_weighing_growth : growth;
    return (uint64_t)((double)run.outcome.iterations * growth) + 1;
}

static uint64_t lesser(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static void run_stretches(void)
{
    const vm_loop_task *task = VM_TASK;
    uint64_t most = task->most_iterations, stretch = task->is_speculative ? most : 1;
    uint64_t weighing = task->most_survivor_bytes == UINT64_MAX ? most : stretch;
    uint32_t ending = VM_LOOP_AT_LIMIT;
    while (ending == VM_LOOP_AT_LIMIT && run.outcome.iterations < most &&
           run.outcome.nanos <= task->most_nanos) {
        uint64_t started = running_nanos();
        stretch = lesser(stretch, lesser(weighing, most) - run.outcome.iterations);
        ending = call_method(stretch);
        uint64_t ended = running_nanos();
        uint64_t host_calls = take_checkpoint(started);
        if (run.outcome.iterations >= weighing) {
            if (vm_state_survivor_bytes() > task->most_survivor_bytes)
                break;
            weighing = next_weighing();
        }
        stretch = lesser(next_stretch(stretch, ended - started, running_nanos() - ended),
                         longest_stretch(stretch, host_calls));
    }
    run.outcome.ending = (uint16_t)ending;
}

static void start(void)
{
    const vm_loop_task *task = VM_TASK;
    vm_is_worker = true;
    run.outcome = (vm_loop_outcome){.ending = VM_LOOP_FAILED};
    for (uint32_t i = 0; i < task->answer_count; i++)
        vm_set_answer(task->answers[i].key, task->answers[i].value);
    const vm_loop_lesson *lessons = (const vm_loop_lesson *)(task->answers + task->answer_count);
    for (uint32_t i = 0; i < task->lesson_count; i++)
        vm_set_answer(lessons[i].key, vm_pair(lessons[i].words[0], lessons[i].words[1]));
    vm_store_pair(VM_LOOP_PROGRESS, vm_pair(VM_CLASS_LONG_ARRAY, 1));
    vm_log_clear();
    vm_calls_forget();
    vm_state_start();
    if (task->is_speculative)
        *counter() = task->counter_value;
}

/* The outcome keeps the ending that made it necessary. */
static void go_back(bool replays)
{
    uint64_t whole = *progress(), started = running_nanos();
    vm_log_undo();
    vm_state_restore();
    vm_calls_note_checkpoint();
    if (replays && whole) {
        call_method(whole);
        take_checkpoint(started);
    }
}

void vm_loop_order(void)
{
    vm_loop_action action = vm_control.order.words[2];
    run.resumed_at = running_nanos();
    run.patience_nanos = action == VM_LOOP_RUN ? VM_TASK->patience_nanos : 0;
    if (action == VM_LOOP_RUN) {
        start();
        run_stretches();
    } else {
        go_back(action == VM_LOOP_REPLAY);
    }
    vm_loop_outcome *outcome = (vm_loop_outcome *)(vm_memory + vm_region_address(VM_REGION_OUTCOME));
    *outcome = run.outcome;
    outcome->closed_views = vm_calls_take_closed();
    vm_state_report(outcome, !VM_TASK->patience_nanos);
    reply(sizeof *outcome + outcome->change_bytes + outcome->survivor_bytes);
}
