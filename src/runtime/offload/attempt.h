/* One entry into a loop: decides where it runs, and runs what falls to the devices. */
#ifndef SITU_RUNTIME_OFFLOAD_ATTEMPT_H
#define SITU_RUNTIME_OFFLOAD_ATTEMPT_H

#include "runtime/offload/offered_method.h"

enum { REASON_BYTES = 512 };

typedef struct {
    offered_loop *loop;
    nest_frame frame;
    const nest_facts *facts;    /* of the whole nest, once they are known */
    bool is_resumed;            /* devices have had this entry before, and left the rest of it */
    int64_t earlier_iterations; /* that they ran then; the attempt adds its own */
    bool follows_producer;      /* it is the only consumer of what a nest left on the devices */

    loop_outcome outcome;
    char reason[REASON_BYTES];
    nest_cost on_host, on_devices;
    size_t device_count, range_count;
    bool is_complete;   /* devices ran all of the iterations */
    bool is_unfinished; /* they ended at a limit of compiler/nests/budget.c, so the rest is to be offered */
    double completed_share; /* of the iterations, before a stop */
} attempt;

/* The frame is bound. SITU_UNSUPPORTED says why no device can run the nest, which then had no effect. */
situ_status attempt_run(attempt *self);

/* decision.c: sets the outcome and the reason. The first is true if the loops inside are to be offered. */
bool decision_descends(attempt *self);
situ_status decision_make(attempt *self, nest_plan *plan);

/* joining.c: keeps the arrays between a producer and its consumer on the devices. */
void joining_adopt(attempt *self);
bool joining_keeps(const attempt *self, const nest_facts *facts, size_t array);
situ_status joining_stand_in(attempt *self, const nest_facts *facts);

/* After any entry, whatever its outcome: what the host is going to use goes back to it. */
situ_status joining_settle(const attempt *self);

/* notes.c: records the outcome for `situ explain` and the report. */
void outcome_notes_take(const attempt *self);

static inline offloader *attempt_owner(const attempt *self)
{
    return self->loop->method->owner;
}

#endif
