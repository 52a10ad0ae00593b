/* A method's exception handlers. */
#ifndef SITU_COMPILER_METHODS_HANDLERS_H
#define SITU_COMPILER_METHODS_HANDLERS_H

#include "compiler/methods/frame.h"

/* Gives the empty block that a throw comes to, or NULL if the method has no handlers. */
LLVMBasicBlockRef handlers_enter(frame *self);

/* Once all code is translated: fills in that block's beginning. */
void handlers_finish(frame *self, LLVMBasicBlockRef caught);

/* Before a return. */
void handlers_leave(frame *self);

#endif
