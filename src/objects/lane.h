/* The queued calls of one device, kept in the form that it reads (vm_batch_group). */
#ifndef SITU_OBJECTS_LANE_H
#define SITU_OBJECTS_LANE_H

#include "objects/arguments.h"

/* Calls take at most the first half of the batch area, and their results the second. */
enum { LANE_BYTES = VM_BATCH_BYTES / 2 };

typedef struct {
    const call_target *target;
    size_t header_word;
    uint32_t call_count;
    vm_result_windows windows; /* freight.h; zero if there are none */
    size_t windows_offset;     /* among the freight that returns */
} lane_group;

typedef struct {
    jint slot;
    uint32_t sequence; /* among the calls of all lanes */
} lane_call;

typedef VECTOR(uint32_t) word_list;

/* Zeroed but for its parcel's device, a lane is empty and ready. */
typedef struct {
    parcel cargo;
    word_list words;
    VECTOR(size_t) links; /* the words that refer into the parcel */
    VECTOR(lane_group) groups;
    VECTOR(lane_call) calls;
    size_t result_words;
    word_list results;

    /* freight.h */
    vm_cargo freight;
    uint16_t freight_granule; /* where it is among the words; 0 if there is none */
    size_t freight_bytes;     /* that follow the results */
} lane;

/* Leaves the lane as it was on failure. */
situ_status lane_add(const actor *self, lane *queue, const call_words *call, lane_call origin);
bool lane_is_full(const lane *queue);

/* Ends the last group. */
void lane_seal(lane *queue);

/* Completes the words, once the parcel has its address. */
void lane_link(lane *queue);

/* In parallel, with little padding: the words go to the devices, the results come from them. */
situ_status lanes_send(const actor *self, lane **lanes, size_t count);
situ_status lanes_receive(const actor *self, lane **lanes, size_t count, size_t calls_bytes);

void lane_clear(const actor *self, lane *queue);
void lane_release(const actor *self, lane *queue);

static inline size_t lane_even(size_t words)
{
    return words + words % 2;
}

#endif
