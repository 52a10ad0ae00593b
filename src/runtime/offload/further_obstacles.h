/* Lifting a loop to a nest ends at the first obstacle. This finds more, so that the user can see them all. */
#ifndef SITU_RUNTIME_OFFLOAD_FURTHER_OBSTACLES_H
#define SITU_RUNTIME_OFFLOAD_FURTHER_OBSTACLES_H

#include "runtime/offload/offered_method.h"

typedef void obstacle_visitor(void *context, const char *reason);

/* Visits the first of each kind, in the words of the lifter. The caller has the session's lock. */
void further_obstacles_find(const offered_loop *loop, obstacle_visitor *visit, void *context);

#endif
