/*
 * Each launch starts in vm_main with a new order, or goes on in vm_request, where the device was suspended
 * (vm/protocol.h). While a request waits, the host may give orders that run no Java, such as for room in the
 * heap for its answer; these are served on top of the waiting call's stack. A reply overwrites the first
 * words of the order, which may be that call's arguments, so they are kept and put back.
 */
#include "vm/orders.h"

#include <stddef.h>

#include "vm/answers.h"
#include "vm/batch.h"
#include "vm/batch_payload.h"
#include "vm/collector.h"
#include "vm/heap.h"
#include "vm/twins.h"
#ifdef VM_RUNS_LOOPS
#include "vm/cpu/loop.h"
#include "vm/cpu/loop_calls.h"
#endif

/* Arguments that stayed in the order would be roots in later calls. Few calls have more. */
enum { CLEARED_WORDS = 7 };

const vm_frame_walker *vm_own_frames;
uint32_t vm_hash_salt;

static struct {
    vm_address start, next;
} trace;

static void write_frame(uintptr_t word)
{
    vm_store_pair(trace.next, word);
    trace.next += 8;
}

uint32_t vm_write_trace(vm_address to, uint32_t limit)
{
    trace.start = trace.next = to;
    if (vm_own_frames)
        vm_own_frames->walk_frames(write_frame, limit);
    else
        vm_walk_frames(write_frame, limit);
    return (uint32_t)(trace.next - trace.start) / 8;
}

static void reply_bytes(uint32_t *words, vm_granule granules)
{
    words[0] = granules << VM_GRANULE_SHIFT;
    words[1] = granules >> (32 - VM_GRANULE_SHIFT);
}

static vm_granule granules_for(uint64_t bytes)
{
    uint64_t granules = (bytes + 7) >> VM_GRANULE_SHIFT;
    return vm_high(granules) ? UINT32_MAX : (vm_granule)granules;
}

/* The orders that run no Java. */
__attribute__((noinline)) static void serve(uint32_t command, uint64_t argument)
{
    const uint32_t *order = vm_control.order.words;
    uint32_t *reply = vm_control.reply.words;
    vm_granule size = vm_maximum(granules_for(argument), 1);
    if (command == VM_ORDER_START) {
        vm_hash_salt = order[5];
        vm_answers_start();
        vm_heap_start(size, granules_for(vm_pair(order[2], order[3])), order[4] & VM_OPTION_COLLECT_ALWAYS);
    } else if (command == VM_ORDER_RESERVE) {
        reply[0] = vm_heap_reserve(size);
        reply_bytes(&reply[1], reply[0] ? size : 0);
    } else if (command == VM_ORDER_COMPARE) {
        reply[0] = vm_compare_twins((uint32_t)argument, vm_high(argument));
    } else if (command == VM_ORDER_COLLECT) {
        reply_bytes(reply, vm_heap_collect(false));
    } else {
        reply[0] = vm_write_trace(VM_EXCHANGE_AREA, VM_MAX_TRACE_FRAMES);
    }
    vm_control.reply.kind = VM_REPLY_DONE;
}

uint64_t vm_request(vm_reply_kind kind)
{
    _Static_assert(VM_RESUME_WORDS == 3, "the host overwrites the words that are kept here");
    vm_order *order = &vm_control.order;
    uint16_t waiting = order->command;
    uint32_t first = order->words[0];
    uint32_t second = order->words[1];
    uint32_t third = order->words[2];
    vm_control.reply.kind = kind;
    for (;;) {
        vm_suspend();
        uint32_t command = order->command & ~VM_RESUME;
        uint64_t argument = vm_pair(order->words[0], order->words[1]);
        order->command = waiting;
        order->words[0] = first;
        order->words[1] = second;
        order->words[2] = third;
        if (command == VM_ORDER_ANSWER)
            return argument;
        if (command == VM_ORDER_THROW)
            vm_throw((vm_ref)argument);
        serve(command, argument);
    }
}

uint64_t vm_request_words(vm_reply_kind kind, uint32_t first, uint32_t second, uint32_t third)
{
    vm_be_alone();
    vm_control.reply.words[0] = first;
    vm_control.reply.words[1] = second;
    vm_control.reply.words[2] = third;
    return vm_request(kind);
}

uint64_t vm_call_host(uint32_t question, const uint32_t *arguments, uint32_t word_count)
{
    vm_be_alone();
    vm_control.reply.words[0] = question;
    for (uint32_t i = 0; i < word_count; i++)
        vm_control.reply.words[1 + i] = arguments[i];
#ifdef VM_RUNS_LOOPS
    if (vm_is_worker)
        return vm_calls_make(1 + word_count);
#endif
    return vm_request(VM_REPLY_HOST_CALL);
}

void vm_finish(vm_reply_kind kind)
{
    vm_control.reply.kind = kind;
    vm_self()->thrown = 0;
#pragma clang loop unroll(full)
    for (uint32_t i = 0; i < CLEARED_WORDS; i++)
        vm_control.order.words[i] = 0;
}

void vm_main(void)
{
    const vm_order *order = &vm_control.order;
    vm_own_frames = NULL;
    if (order->command == VM_ORDER_CALL) {
        vm_self()->entry = order->question;
        vm_entry_of(order->question)(order->words, vm_control.reply.words, 1);
        vm_finish(VM_REPLY_DONE);
    } else if (order->command == VM_ORDER_BATCH) {
        if (order->question)
            vm_run_batch_with_payload(order->words[0], order->words[1], order->words[2], order->question);
        else
            vm_run_batch(order->words[0], order->words[1]);
        vm_finish(VM_REPLY_DONE);
    } else if (order->command == VM_ORDER_RUN) {
        ((void (*)(void))(uintptr_t)vm_pair(order->words[0], order->words[1]))();
        vm_control.reply.kind = VM_REPLY_DONE;
    } else {
        serve(order->command, vm_pair(order->words[0], order->words[1]));
    }
}
