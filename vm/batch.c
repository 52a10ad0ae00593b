/*
 * A batch is groups of calls, each group of one method (vm/protocol.h). The calls must act as if made in
 * order, but calls that only read can be made in any order, and more than once. Nobody says beforehand which
 * those are, so a group is simply tried on all tasklets.
 *
 * A group runs in *chunks* of an even number of calls, so that a chunk's arguments and results are whole
 * granules, fit for a DMA. Tasklets take chunks in order. A call that cannot go on beside others stops them
 * all (sharing.c). None has written anything but its own new objects, so the calls from the first unfinished
 * chunk on are made again: for a while on one tasklet, and then on all once more. If chunks 0, 1 and 3
 * finished and 2 stopped, the work goes on from 2.
 */
#include "vm/batch.h"

#include "vm/answers.h"
#include "vm/heap.h"
#include "vm/orders.h"
#include "vm/sharing.h"

enum {
    CHUNK_CALLS = 32,
    CHUNK_ARGUMENT_WORDS = 2 * VM_MAX_BATCH_ARGUMENT_WORDS,
    CHUNK_RESULT_WORDS = 2 * CHUNK_CALLS,
    FEWEST_CHUNKS = VM_TASKLETS > 1 ? 64 : 1, /* so that tasklets end together */
    FEWEST_SHARED_CALLS = 4,
};

typedef struct {
    _Alignas(8) uint32_t arguments[CHUNK_ARGUMENT_WORDS];
    uint32_t results[CHUNK_RESULT_WORDS];
} chunk_buffer;

/* A call of the group, with the addresses of its arguments and its result. */
typedef struct {
    uint32_t call, arguments, results;
} position;

static struct {
    _Alignas(8) vm_batch_group group;
    uint32_t group_index;
    vm_entry *entry;
    position start, end;
    position next; /* the first call that no tasklet has taken */
    position step; /* from one chunk to the next */
} batch;

/* A lone tasklet's stack may move out of reach of a pointer, so it uses the order, which is a root. */
static chunk_buffer *lone_buffer(void)
{
    return (chunk_buffer *)&vm_control.order.words[1];
}

/* With padding. */
__attribute__((noinline)) static uint32_t bytes_of(uint32_t calls, uint32_t words)
{
    return (calls * words * 4 + 7) & ~7U;
}

static position after(position from, uint32_t calls)
{
    return (position){from.call + calls, from.arguments + bytes_of(calls, batch.group.argument_words),
                      from.results + bytes_of(calls, batch.group.result_words)};
}

static void advance(void)
{
    batch.next.call += batch.step.call;
    batch.next.arguments += batch.step.arguments;
    batch.next.results += batch.step.results;
}

static uint32_t calls_in_chunk(position chunk)
{
    return vm_minimum(batch.step.call, batch.end.call - chunk.call);
}

static void store_results(const chunk_buffer *buffer, position chunk)
{
    if (batch.step.results)
        vm_write(chunk.results, buffer->results,
                 vm_minimum(batch.step.results, batch.end.results - chunk.results));
}

__attribute__((always_inline)) static inline void run_chunk(chunk_buffer *buffer, position chunk)
{
    uint32_t count = calls_in_chunk(chunk);
    if (batch.step.arguments)
        vm_read(buffer->arguments, chunk.arguments, batch.step.arguments);
    vm_self()->calls_left = count;
    batch.entry(buffer->arguments, buffer->results, count);
    store_results(buffer, chunk);
}

static void run_alone(uint32_t chunks)
{
    for (; chunks && batch.next.call < batch.end.call; chunks--, advance())
        run_chunk(lone_buffer(), batch.next);
}

#if VM_TASKLETS > 1

/* The first call of each tasklet's last chunk. */
static uint32_t running[VM_TASKLETS];

/* No tasklet takes a chunk from this call on. */
static uint32_t shared_end;

/* A bit for the entries whose last try to share was stopped, by their questions' low bits. */
static uint32_t doubtful_entries;

static void take_chunks(uint32_t tasklet)
{
    chunk_buffer buffer;
    vm_self()->entry = batch.group.question;
    vm_lock();
    for (;;) {
        position chunk = batch.next;
        running[tasklet] = chunk.call;
        if (vm_sharing_stopped || chunk.call >= shared_end)
            break;
        advance();
        vm_unlock();
        run_chunk(&buffer, chunk);
        vm_lock();
    }
    vm_unlock();
}

/* False if a call stopped them. */
static bool run_shared(uint32_t tasklets, uint32_t end)
{
    shared_end = vm_minimum(end, batch.end.call);
    vm_heap_begin_sharing();
    vm_run_shared(take_chunks, tasklets, 0);
    uint32_t unfinished = batch.next.call;
    for (uint32_t i = 0; i < tasklets; i++)
        unfinished = vm_minimum(unfinished, running[i]);
    batch.next = after(batch.start, unfinished);
    return !vm_sharing_stopped;
}

/* Starting all tasklets in vain is costly, so one first tries a chunk of an entry that is in doubt. */
static void try_sharing(void)
{
    uint32_t bit = 1U << batch.group.question % 32;
    if (doubtful_entries & bit && !run_shared(1, batch.next.call + batch.step.call))
        return;
    doubtful_entries &= ~bit;
    if (!run_shared(VM_TASKLETS, batch.end.call))
        doubtful_entries |= bit;
}

/* Each vain attempt to share doubles the time until the next, so a group that writes makes few. */
static void run_group(void)
{
    uint32_t patience = 1;
    /* A call with no result is made for what it writes. */
    while (batch.group.result_words && batch.next.call + FEWEST_SHARED_CALLS <= batch.end.call) {
        uint32_t first = batch.next.call;
        try_sharing();
        if (batch.next.call - first >= VM_TASKLETS * batch.step.call)
            patience = 1;
        run_alone(patience);
        patience *= 2;
    }
    run_alone(UINT32_MAX);
}

#else

static void run_group(void)
{
    run_alone(UINT32_MAX);
}

#endif

static uint32_t choose_chunk_calls(void)
{
    uint32_t calls = vm_minimum(CHUNK_CALLS, batch.group.call_count / FEWEST_CHUNKS);
    while (bytes_of(calls, batch.group.argument_words) > 4 * CHUNK_ARGUMENT_WORDS)
        calls /= 2;
    return vm_maximum(calls & ~1U, 2);
}

static void clear_lone_buffer(void)
{
    uint32_t *words = (uint32_t *)lone_buffer();
    for (uint32_t i = 0; i < sizeof(chunk_buffer) / 4; i++)
        words[i] = 0;
}

void vm_run_batch(uint32_t group_count, uint32_t call_bytes)
{
    batch.end = (position){0, VM_BATCH_AREA, VM_BATCH_AREA + call_bytes};
    for (batch.group_index = 0; batch.group_index < group_count; batch.group_index++) {
        vm_read(&batch.group, batch.end.arguments, sizeof batch.group);
        batch.start = (position){0, batch.end.arguments + sizeof batch.group, batch.end.results};
        batch.next = batch.start;
        batch.end = after(batch.start, batch.group.call_count);
        batch.step = after((position){0}, choose_chunk_calls());
        vm_self()->entry = batch.group.question;
        vm_self()->calls_left = calls_in_chunk(batch.start); /* the host may throw in place of the entry */
        batch.entry = vm_entry_of(batch.group.question);
        run_group();
    }
    clear_lone_buffer();
}

void vm_end_batch_early(uint32_t *group, uint32_t *call)
{
    store_results(lone_buffer(), batch.next);
    clear_lone_buffer();
    *group = batch.group_index;
    *call = batch.next.call + calls_in_chunk(batch.next) - vm_self()->calls_left;
}

uint32_t vm_batch_used_bytes(void)
{
    return batch.next.results - VM_BATCH_AREA;
}
