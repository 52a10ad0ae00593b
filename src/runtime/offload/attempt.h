/* What is known and decided about one entry into a loop. */
#ifndef SITU_RUNTIME_OFFLOAD_ATTEMPT_H
#define SITU_RUNTIME_OFFLOAD_ATTEMPT_H

#include "runtime/offload/offered_method.h"

enum { REASON_BYTES = 512, OBSTACLE_BYTES = 256, MOST_OBSTACLES = 6 };

typedef struct {
    char reason[OBSTACLE_BYTES];
    const char *remedy; /* lasts for ever; if NULL, remedies.c finds one by the reason's words */
} obstacle;

typedef struct {
    offered_loop *loop;
    nest_frame frame;
    const nest_facts *facts;    /* of the whole nest, once they are known */
    bool is_resumed;            /* devices have had this entry before, and left the rest of it */
    int64_t earlier_iterations; /* that they ran then; the attempt adds its own */
    bool follows_producer;      /* it is the only consumer of what a nest left on the devices */

    loop_outcome outcome;
    char reason[REASON_BYTES];          /* may be empty if there are obstacles */
    obstacle obstacles[MOST_OBSTACLES]; /* further reasons why it stays; see outcome_notes_add_obstacle */
    size_t obstacle_count;
    char sizes[OBSTACLE_BYTES]; /* what `explain` shows of a loop without facts; may be empty */
    bool touches_no_array;      /* no resident one, so the user is not told of it */
    uint64_t bytes_before;      /* see outcome_notes_begin */
    nest_cost on_host, on_devices;
    size_t device_count, range_count;
    size_t step_count;  /* if it runs in phases, whose cost `on_devices` then is; else 0 */
    bool is_complete;   /* devices ran all of the iterations */
    bool is_unfinished; /* they ended at a limit of compiler/nests/budget.c, so the rest is to be offered */
    double completed_share; /* of the iterations, before a stop */
} attempt;

static inline offloader *attempt_owner(const attempt *self)
{
    return self->loop->method->owner;
}

#endif
