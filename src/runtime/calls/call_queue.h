/* The queued calls of one device, kept in the form that it reads (vm_batch_group). */
#ifndef SITU_RUNTIME_CALLS_CALL_QUEUE_H
#define SITU_RUNTIME_CALLS_CALL_QUEUE_H

#include "runtime/calls/arguments.h"

/* Calls take at most the first half of the batch area, and their results the second. */
enum { CALL_QUEUE_BYTES = VM_BATCH_BYTES / 2 };

typedef struct {
    const call_target *target;
    size_t header_word;
    uint32_t call_count;
    vm_result_prefix prefix; /* batch_payload.h; zero if its results have none */
    size_t prefixes_offset;  /* among the payload that returns */
} call_group;

typedef struct {
    jint slot;
    uint32_t sequence; /* among the calls of all queues */
} queued_call;

typedef VECTOR(uint32_t) word_list;

/* Zeroed but for its heap image's device, a queue is empty and ready. */
typedef struct {
    heap_image image;
    word_list words;
    VECTOR(size_t) links; /* the words that refer into the heap image */
    VECTOR(call_group) groups;
    VECTOR(queued_call) calls;
    size_t result_words;
    word_list results;

    /* batch_payload.h */
    vm_batch_payload payload;
    uint16_t payload_granule; /* where it is among the words; 0 if there is none */
    size_t payload_bytes;     /* that follow the results */
} call_queue;

/* Leaves the queue as it was on failure. */
situ_status call_queue_add(const host_thread *self, call_queue *queue, const call_words *call,
                           queued_call origin);
bool call_queue_is_full(const call_queue *queue);

/* Ends the last group. */
void call_queue_seal(call_queue *queue);

/* Completes the words, once the heap image has its address. */
void call_queue_link(call_queue *queue);

/* In parallel, with little padding: the words go to the devices, the results come from them. */
situ_status call_queues_send(const host_thread *self, call_queue **queues, size_t count);
situ_status call_queues_receive(const host_thread *self, call_queue **queues, size_t count,
                                size_t calls_bytes);

void call_queue_clear(const host_thread *self, call_queue *queue);
void call_queue_release(const host_thread *self, call_queue *queue);

static inline size_t call_queue_even(size_t words)
{
    return words + words % 2;
}

#endif
