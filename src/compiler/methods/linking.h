/* Linking at an instruction. What cannot be linked fails only if the instruction is reached. */
#ifndef SITU_COMPILER_METHODS_LINKING_H
#define SITU_COMPILER_METHODS_LINKING_H

#include "bytecode/classfile/world.h"
#include "compiler/methods/frame.h"
#include "compiler/methods/runtime.h"

/* If the status is a failure, ends the block with it and gives false. */
static inline bool link_succeeded(frame *self, situ_status status, const situ_error *error)
{
    if (status != SITU_OK)
        runtime_fail(self->unit, error);
    return status == SITU_OK;
}

/* The class that the instruction names. NULL if the block has ended with a failure. */
static inline java_class *link_class(frame *self)
{
    java_class *class;
    situ_error error;
    situ_status status = java_resolve_class(self->method->owner, self->instruction.index, &class, &error);
    return link_succeeded(self, status, &error) ? class : NULL;
}

/* A worker has copies, which exclude no other thread. False if the block has ended with that failure. */
static inline bool link_may_synchronise(frame *self, const char *what)
{
    situ_error error;
    if (!java_world_is_for_loops(self->method->owner->world))
        return true;
    return link_succeeded(
        self, situ_fail(&error, SITU_INVALID, "%s, and so synchronises with other threads", what), &error);
}

/* A method runs only once its own class and those above it are initialised. */
static inline void link_initialize(frame *self, java_class *class)
{
    for (const java_class *own = self->function->target.method->owner; own; own = own->super) {
        if (own == class)
            return;
    }
    runtime_initialize(self->unit, class);
}

#endif
