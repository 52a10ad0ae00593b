/* Which object each buffer holds, at each point of a function. */
#ifndef SITU_COMPILER_METHODS_DPU_CONTENTS_H
#define SITU_COMPILER_METHODS_DPU_CONTENTS_H

#include "compiler/methods/dpu/accesses.h"

/* Sets every block's at_start and at_end. */
void contents_plan(const access_graph *graph);

bool contents_hold(const buffer_contents *contents, const object_buffer *buffer, LLVMValueRef object);

/* The contents after the access. */
void contents_apply(buffer_contents *contents, const heap_access *access);

/* What a value that a block expects is called at the end of a predecessor. */
LLVMValueRef contents_on_edge(LLVMValueRef object, const access_block *from, const access_block *to);

#endif
