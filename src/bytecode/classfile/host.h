/* Where a world gets its classes. A token stands for one class of the host, always as the same pointer. */
#ifndef SITU_BYTECODE_CLASSFILE_HOST_H
#define SITU_BYTECODE_CLASSFILE_HOST_H

#include "base/arena.h"
#include "base/error.h"
#include "bytecode/classfile/class.h"

/* An array class has a component, any other class bytes. */
typedef struct {
    void *component;
    const uint8_t *bytes; /* a class file that the host has verified */
    size_t size_bytes;
    uint64_t loader; /* equal for the classes of one loader */
    bool is_platform, is_hidden;
} java_definition;

/* A method handle has all four members; an int, a class and a method type have only their own. */
typedef struct {
    int32_t value; /* the int, or a handle's reference kind */
    void *class;   /* the class, or the one that a handle names */
    const char *name, *descriptor;
} java_argument;

/* A call site whose bootstrap method is one of LambdaMetafactory's. */
typedef struct {
    void *caller;
    const char *bootstrap, *name, *descriptor;
    const java_argument *arguments;
    uint16_t argument_count;
} java_lambda_site;

/* An operation leaves a Java exception pending only if it gives SITU_JAVA_EXCEPTION. */
typedef struct {
    void *context;
    /* As the loader of `from` sees the name, which is no array's; with no `from`, as Situ's loader does. */
    situ_status (*find)(void *context, void *from, const char *name, void **out, situ_error *error);
    situ_status (*array_of)(void *context, void *component, void **out, situ_error *error);
    situ_status (*primitive)(void *context, java_kind kind, void **out, situ_error *error);
    /* The bytes go into `memory`. */
    situ_status (*define)(void *context, void *class, arena *memory, java_definition *out, situ_error *error);
    /* Gives the class of the site's lambdas. Its one constructor takes the captured values. */
    situ_status (*link_lambda)(void *context, const java_lambda_site *site, void **out, situ_error *error);
    bool (*is_initialized)(void *context, void *class);
    /* A primitive static field of an initialised class; an int or narrower is extended to 32 bits. */
    bool (*read_static)(void *context, const java_field *field, uint64_t *bits);
    bool is_for_loops;
} java_host;

#endif
