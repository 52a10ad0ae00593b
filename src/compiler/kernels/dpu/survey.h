/* What a plan needs to know of a nest's nodes, loops and arrays. */
#ifndef SITU_COMPILER_KERNELS_DPU_SURVEY_H
#define SITU_COMPILER_KERNELS_DPU_SURVEY_H

#include "compiler/kernels/dpu/plan.h"

/* Fills in what does not depend on the room in WRAM. False if memory ran out. */
bool dpu_survey(dpu_plan *self);

/* True if that operand is a factor or a divisor that the nest does not change, but another run may. */
bool dpu_is_fixed_factor(const dpu_plan *self, const nest_node *node, uint32_t number);

/* A hash of the values of all those that are worth a kernel of their own; 0 if there are none. */
uint64_t dpu_hash_fixed_factors(const dpu_plan *self);

#endif
