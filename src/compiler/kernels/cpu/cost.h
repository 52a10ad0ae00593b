/* How long a native kernel will take, closely enough to decide where a nest runs. */
#ifndef SITU_COMPILER_KERNELS_CPU_COST_H
#define SITU_COMPILER_KERNELS_CPU_COST_H

#include "compiler/kernels/request.h"

/* For one outer iteration on one core. */
situ_status cpu_cost_seconds(const kernel_request *request, double *out, situ_error *error);

/* Of one NEST_MATH, for each element of a vectorised loop. */
double cpu_cost_math_seconds(const nest_node *node);

#endif
