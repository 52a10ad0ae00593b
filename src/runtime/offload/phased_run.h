/* Runs the steps of a nest in phases. The caller has leased the arrays and entered the devices. */
#ifndef SITU_RUNTIME_OFFLOAD_PHASED_RUN_H
#define SITU_RUNTIME_OFFLOAD_PHASED_RUN_H

#include "runtime/offload/phased_plan.h"

/* Gives the devices scratch memory and code, which has no effect that the program can see. */
situ_status phased_prepare(phased_plan *self);

/*
 * As passes_run, for the last step's job. If a stop makes it give up, it clears `*has_run`, and nothing has
 * happened that the program could see.
 */
situ_status phased_run(phased_plan *self, uint64_t *variables, bool *has_run);

static inline nest_job *phased_last_job(const phased_plan *self)
{
    return &self->steps[self->windows.count - 1].job;
}

#endif
