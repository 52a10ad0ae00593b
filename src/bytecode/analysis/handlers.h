/* What may become of the exception of a call, in the method that makes the call. */
#ifndef SITU_BYTECODE_ANALYSIS_HANDLERS_H
#define SITU_BYTECODE_ANALYSIS_HANDLERS_H

#include "bytecode/classfile/class.h"

/* Each takes in those before it. Java has the same order in situ.internal.Handling. */
typedef enum {
    HANDLES_NOTHING,
    HANDLES_SOME,   /* a catch, a finally or the end of a lock; an error of Situ's own gets through */
    HANDLES_ERRORS, /* a catch of any error, or a static initialiser, which fails for good */
} handling;

handling handling_of(const java_method *method, const java_handler *handler);

/* By the method's own handlers. */
handling handling_at(const java_method *method, uint32_t offset);

/*
 * For a frame of the host's stack, whose offset is of no use, since the agent has moved the code. The frame
 * is in the method at that line, which is negative if unknown, and has called a method of that name.
 */
handling handling_in_frame(const java_method *method, int32_t line, const char *callee);

#endif
