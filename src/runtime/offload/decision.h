/* Chooses where a nest runs, and sets the attempt's outcome and reason. */
#ifndef SITU_RUNTIME_OFFLOAD_DECISION_H
#define SITU_RUNTIME_OFFLOAD_DECISION_H

#include "runtime/offload/attempt.h"

/* It comes first, once for each attempt, and finds the cost on the host. */
void decision_survey(attempt *self);

/* True if the loop is to stay on the host and offer the loops inside it. */
bool decision_descends(attempt *self);

/* The plan is that of the statements which would go to the devices. */
situ_status decision_make(attempt *self, nest_plan *plan);

#endif
