/* Loads and links classes, and resolves their constant pools. Classes come from a host: HotSpot, or a test.
 */
#ifndef SITU_BYTECODE_CLASSFILE_WORLD_H
#define SITU_BYTECODE_CLASSFILE_WORLD_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

typedef struct java_host java_host; /* bytecode/classfile/host.h */

situ_status java_world_create(const java_host *host, java_world **out, situ_error *error);
void java_world_destroy(java_world *world);

/* As the loader of `from` sees the name; with no `from`, a class of the JDK or of Situ. */
situ_status java_load_class(java_world *world, const java_class *from, const char *name, java_class **out,
                            situ_error *error);
situ_status java_array_of(java_class *component, java_class **out, situ_error *error);
java_class *java_primitive_class(java_world *world, java_kind kind);

/* NULL if no class has that number. */
java_class *java_class_numbered(const java_world *world, uint32_t number);

/* An index into the pool of `from`. Results are remembered. */
situ_status java_resolve_class(java_class *from, uint16_t index, java_class **out, situ_error *error);
situ_status java_resolve_field(java_class *from, uint16_t index, java_field **out, situ_error *error);

typedef struct {
    java_method *method;
    java_class *named; /* the class that the call names: every receiver is one of these */
    bool dispatched;   /* false if `method` is the target whatever the receiver */
} java_call;

/*
 * For any of the five invoke instructions. An invokedynamic (lambda, concatenation, record method, switch)
 * becomes a call of a static method that Situ makes, with the same descriptor and plain bytecode.
 */
situ_status java_resolve_call(java_class *from, uint8_t opcode, uint16_t index, java_call *out,
                              situ_error *error);

/* The target of a dispatched call on an instance of exactly `receiver`. */
situ_status java_select_method(const java_class *receiver, const java_method *method, java_method **out,
                               situ_error *error);

typedef struct {
    java_kind kind;
    uint64_t bits;     /* of a number */
    const char *text;  /* of a string; the same pointer for the same text, in any class */
    java_class *class; /* of a class literal */
} java_constant;

situ_status java_resolve_constant(java_class *from, uint16_t index, java_constant *out, situ_error *error);

/* True if using the class now would run a static initialiser on the host, or fail because one did. */
bool java_needs_initialization(java_class *class);

/* True if initialising the class may change static fields of the application's other classes. */
bool java_initialization_writes_others(const java_class *class);

/* Gives true, and the value, for a static final field of primitive type whose class is initialised. */
bool java_static_constant(const java_field *field, uint64_t *bits);

typedef enum {
    JAVA_BODY_BYTECODE,    /* `method` has it: the method itself or a substitute with the same `parameters` */
    JAVA_BODY_RUNTIME,     /* the function vm_native_NAME in vm/, where `method` is NAME in situ.device.Vm */
    JAVA_BODY_HOST,        /* `method` runs on the host, its arguments and result crossing by value */
    JAVA_BODY_UNSUPPORTED, /* `reason` says why */
} java_body_kind;

typedef struct {
    java_body_kind kind;
    java_method *method;
    const char *reason;
} java_body;

/* What a device runs for a method. */
situ_status java_method_body(java_method *method, java_body *out, situ_error *error);

/* HotSpot's message for a NullPointerException at that instruction. False if it would have none. */
bool java_null_message(const java_method *method, uint32_t offset, char *text, size_t size_bytes);

#endif
