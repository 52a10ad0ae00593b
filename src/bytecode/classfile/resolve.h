/* Turns the entries of constant pools into the fields, methods and constants that they name. */
#ifndef SITU_BYTECODE_CLASSFILE_RESOLVE_H
#define SITU_BYTECODE_CLASSFILE_RESOLVE_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

/* An index into the pool of `from`. Results are remembered. */
situ_status java_resolve_field(java_class *from, uint16_t index, java_field **out, situ_error *error);

/* The same for code that runs on a device, whose stand-ins for objects of the host have no fields. */
situ_status java_resolve_device_field(java_class *from, uint16_t index, java_field **out, situ_error *error);

typedef struct {
    java_method *method;
    java_class *named; /* the class that the call names: every receiver is one of these */
    bool dispatched;   /* false if `method` is the target whatever the receiver */
} java_call;

/*
 * For any of the five invoke instructions. An invokedynamic (lambda, concatenation, record method, switch)
 * becomes a call of a static method that Situ makes, with the same descriptor and plain bytecode. So does an
 * access through a variable handle, with the handle as its first parameter.
 */
situ_status java_resolve_call(java_class *from, uint8_t opcode, uint16_t index, java_call *out,
                              situ_error *error);

typedef struct {
    java_kind kind;
    uint64_t bits;     /* of a number */
    const char *text;  /* of a string; the same pointer for the same text, in any class */
    java_class *class; /* of a class literal */
} java_constant;

situ_status java_resolve_constant(java_class *from, uint16_t index, java_constant *out, situ_error *error);

#endif
