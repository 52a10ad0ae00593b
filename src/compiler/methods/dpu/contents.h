/*
 * Which object each DMA buffer holds. Stores go through to MRAM, so a buffer can be dropped at any time.
 *
 * Where paths meet, a block may expect an object that only some of them bring. The others fetch it on the
 * way, so any choice is correct, and a good one fetches each object of a linked structure once.
 */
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
