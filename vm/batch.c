/*
 * A group runs in chunks of an even number of calls, so that a chunk's arguments and results are whole
 * granules. Tasklets take chunks in order. A call that cannot go on beside others stops them all; having
 * written nothing but their own new objects, the calls from the first unfinished chunk on are simply made
 * again.
 */
#include "vm/batch.h"

#include "vm/answers.h"
#include "vm/heap.h"
#include "vm/orders.h"

enum {
    CHUNK_CALLS = 16,
    CHUNK_ARGUMENT_WORDS = 2 * VM_MAX_BATCH_ARGUMENT_WORDS,
    CHUNK_RESULT_WORDS = 2 * CHUNK_CALLS,
    CHUNKS_PER_TASKLET = 4, /* chunks shrink until there are this many, so that tasklets end together */
    FEWEST_SHARED_CALLS = 4,
};

typedef struct {
    _Alignas(8) uint32_t arguments[CHUNK_ARGUMENT_WORDS];
    uint32_t results[CHUNK_RESULT_WORDS];
} chunk_buffer;

static struct {
    _Alignas(8) vm_batch_group group;
    uint32_t group_index;
    uint32_t arguments, results; /* where the group's are */
    vm_entry *entry;
    uint32_t chunk_calls;
    uint32_t next; /* the first call that no tasklet has taken */
} batch;

/* A lone tasklet's stack may move out of reach of a pointer, so it borrows the order, which is a root. */
static chunk_buffer *lone_buffer(void)
{
    return (chunk_buffer *)&vm_control.order.words[1];
}

/* With padding. */
static uint32_t bytes_of(uint32_t calls, uint32_t words)
{
    return (calls * words * 4 + 7) & ~7U;
}

static uint32_t calls_in_chunk(uint32_t first)
{
    return vm_minimum(batch.chunk_calls, batch.group.call_count - first);
}

static void store_results(const chunk_buffer *buffer, uint32_t first, uint32_t count)
{
    uint32_t words = batch.group.result_words;
    if (words && count)
        vm_write(batch.results + bytes_of(first, words), buffer->results, bytes_of(count, words));
}

static void run_chunk(chunk_buffer *buffer, uint32_t first)
{
    uint32_t count = calls_in_chunk(first);
    uint32_t words = batch.group.argument_words;
    if (words)
        vm_read(buffer->arguments, batch.arguments + bytes_of(first, words), bytes_of(count, words));
    vm_self()->entry = batch.group.question;
    vm_self()->calls_left = count;
    batch.entry(buffer->arguments, buffer->results, count);
    store_results(buffer, first, count);
}

static void run_alone(uint32_t chunks)
{
    for (; chunks && batch.next < batch.group.call_count; chunks--, batch.next += batch.chunk_calls)
        run_chunk(lone_buffer(), batch.next);
}

#if VM_TASKLETS > 1

static struct {
    volatile bool stopped;
    uint32_t tasklet_count;
    uint32_t running[VM_TASKLETS]; /* the first call of each one's last chunk */
} sharing;

void vm_work(void)
{
    chunk_buffer buffer;
    vm_lock();
    uint32_t *running = &sharing.running[sharing.tasklet_count++];
    for (;;) {
        uint32_t first = batch.next;
        *running = first;
        if (sharing.stopped || first >= batch.group.call_count)
            break;
        batch.next = first + batch.chunk_calls;
        vm_unlock();
        run_chunk(&buffer, first);
        vm_lock();
    }
    vm_unlock();
}

void vm_run_alone(void)
{
    sharing.stopped = true;
    vm_retire();
}

static void run_shared(void)
{
    sharing.stopped = false;
    sharing.tasklet_count = 0;
    vm_heap_begin_sharing();
    vm_share();
    for (uint32_t i = 0; i < sharing.tasklet_count; i++)
        batch.next = vm_minimum(batch.next, sharing.running[i]);
}

/* Each vain attempt to share doubles the time until the next, so a group that writes makes few. */
static void run_group(void)
{
    uint32_t patience = 1;
    while (batch.next + FEWEST_SHARED_CALLS <= batch.group.call_count) {
        uint32_t first = batch.next;
        run_shared();
        if (batch.next - first >= VM_TASKLETS * batch.chunk_calls)
            patience = 1;
        run_alone(patience);
        patience *= 2;
    }
    run_alone(UINT32_MAX);
}

#else

void vm_run_alone(void)
{
    __builtin_trap();
}

static void run_group(void)
{
    run_alone(UINT32_MAX);
}

#endif

static uint32_t choose_chunk_calls(void)
{
    uint32_t calls = CHUNK_CALLS;
    while (calls > 2 && (bytes_of(calls, batch.group.argument_words) > 4 * CHUNK_ARGUMENT_WORDS ||
                         calls * VM_TASKLETS * CHUNKS_PER_TASKLET > batch.group.call_count))
        calls /= 2;
    return calls;
}

static void clear_lone_buffer(void)
{
    uint32_t *words = (uint32_t *)lone_buffer();
    for (uint32_t i = 0; i < sizeof(chunk_buffer) / 4; i++)
        words[i] = 0;
}

void vm_run_batch(uint32_t group_count, uint32_t call_bytes)
{
    batch.arguments = VM_BATCH_AREA;
    batch.results = VM_BATCH_AREA + call_bytes;
    for (batch.group_index = 0; batch.group_index < group_count; batch.group_index++) {
        vm_read(&batch.group, batch.arguments, sizeof batch.group);
        batch.arguments += sizeof batch.group;
        batch.next = 0;
        batch.chunk_calls = choose_chunk_calls();
        vm_self()->calls_left = calls_in_chunk(0); /* the host may throw in place of the entry */
        batch.entry = vm_entry_of(batch.group.question);
        run_group();
        batch.arguments += bytes_of(batch.group.call_count, batch.group.argument_words);
        batch.results += bytes_of(batch.group.call_count, batch.group.result_words);
    }
    clear_lone_buffer();
}

void vm_end_batch_early(uint32_t *group, uint32_t *call)
{
    uint32_t done = calls_in_chunk(batch.next) - vm_self()->calls_left;
    store_results(lone_buffer(), batch.next, done);
    clear_lone_buffer();
    *group = batch.group_index;
    *call = batch.next + done;
}

uint32_t vm_batch_used_bytes(void)
{
    return batch.results + bytes_of(batch.next, batch.group.result_words) - VM_BATCH_AREA;
}
