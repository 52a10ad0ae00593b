/*
 * A window is a part of an array in WRAM, through which a DPU's loop walks the array. It moves when the index
 * leaves it. Each access checks that, so a window that was a bad choice costs only time.
 *
 * If the loop stores to no array of that type, a window is a plain copy, and moves by one DMA. Otherwise the
 * runtime moves it, and keeps the windows coherent with each other and with MRAM (vm/runtime.h).
 *
 * The functions here build IR where the builder stands, as calls that are to be inlined.
 */
#ifndef SITU_COMPILER_METHODS_DPU_WINDOWS_H
#define SITU_COMPILER_METHODS_DPU_WINDOWS_H

#include "compiler/ir/unit.h"

typedef struct {
    LLVMValueRef array;
    LLVMValueRef index;
    int64_t displacement; /* of the element from the index */
    LLVMValueRef alias_set;
    uint32_t element_shift;
    uint32_t number; /* those of the runtime come first */
    bool is_copy, writes;
    bool array_varies;
} array_window;

typedef struct {
    LLVMValueRef instruction;
    array_window wanted; /* its array is NULL if the address does not show it */
    bool walks;
    array_window *window;
} element_access;

/* What the windows of one loop show, which lives in registers. */
typedef struct {
    compiler_unit *unit;
    LLVMValueRef state;
    uint32_t size_bytes; /* of each */
} window_frame;

window_frame window_frame_create(compiler_unit *unit, size_t window_count);

/* The WRAM pointer to the element that the window is for. */
LLVMValueRef window_reach(const window_frame *self, const array_window *window);

/* True for the call that window_reach makes. */
bool window_is_reach(LLVMValueRef instruction);

/* How many elements the window holds above, or below, the one that it is for. */
LLVMValueRef window_room(const window_frame *self, const array_window *window, bool above);

/* Makes every window miss at its next use. */
void window_forget_all(const window_frame *self);

/* Has the runtime write back and close its windows. */
void window_close_all(const window_frame *self);

/* Does both of these if the runtime's window may be on this array. */
void window_avoid(const window_frame *self, const array_window *window, LLVMValueRef array);

/* True for the calls of the runtime that these make, which leave the buffers for objects alone. */
bool window_is_call(LLVMValueRef instruction);

#endif
