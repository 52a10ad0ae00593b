/*
 * The payload of a batch on several DPUs is the objects that travel with its calls and results: the heap
 * image on the way there, and copied arrays and the objects of results on the way back.
 */
#ifndef SITU_RUNTIME_CALLS_BATCH_PAYLOAD_H
#define SITU_RUNTIME_CALLS_BATCH_PAYLOAD_H

#include "runtime/calls/call_queue.h"
#include "runtime/marshal/heap_reader.h"

/*
 * Places the heap image of a sealed queue, one of so many, or appends it to the words; and plans what
 * returns.
 */
situ_status batch_payload_plan(const host_thread *self, call_queue *queue, size_t queue_count);

/* Once a queue's results are in, these show the reader what came with them: copied arrays, and one result. */
void batch_payload_show_arrays(const call_queue *queue, heap_reader *source);
void batch_payload_show_result(const call_queue *queue, const call_group *group, uint32_t call,
                               heap_reader *source);

/* Adds what the reader wanted of the last result to the target's record. */
void batch_payload_note_result(const call_group *group, const heap_reader *source);

/* After a launch, sizes the prefixes of the queue's targets by their records. */
void batch_payload_learn(const call_queue *queue);

#endif
