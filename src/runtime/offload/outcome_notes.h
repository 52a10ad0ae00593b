/* Puts the outcome of an entry into words, for `situ explain` and the report. */
#ifndef SITU_RUNTIME_OFFLOAD_OUTCOME_NOTES_H
#define SITU_RUNTIME_OFFLOAD_OUTCOME_NOTES_H

#include "runtime/offload/attempt.h"

void outcome_notes_take(const attempt *self);

#endif
