/*
 * Compiles Java methods in units. A unit has one function that others may call, its root, and private copies
 * of a bounded set of the root's callees. It reaches all other code by asking the host for it at run time, so
 * units never refer to each other. Not thread-safe.
 */
#ifndef SITU_COMPILER_METHODS_COMPILER_H
#define SITU_COMPILER_METHODS_COMPILER_H

#include "compiler/ir/product.h"
#include "compiler/methods/unit.h"

typedef struct method_compiler method_compiler;

/* `features` is as for compiler_create. It lasts as long as the process. */
situ_status method_compiler_create(java_world *world, compiler_target target, const char *features,
                                   method_compiler **out, situ_error *error);

/* Calls and casts get fast paths for the classes that are known to have instances. */
situ_status method_compiler_note_instance(method_compiler *self, java_class *class, situ_error *error);

typedef struct {
    java_method *method;
    java_class *receiver; /* if set, the code is only for receivers of exactly this class */
    bool is_entry;        /* a vm_entry that calls the method */
    uint32_t serial;      /* makes the symbol unique */
    uint32_t array_forms; /* the vm_array_forms that it and all that it calls may meet, in a general loop */
    example_source *examples; /* or NULL */
} compiler_request;

/* The quick half: bytecode to IR. The caller destroys the unit. */
situ_status method_unit_translate(method_compiler *self, const compiler_request *request, method_unit **out,
                                  situ_error *error);
void method_unit_destroy(method_unit *unit);

/* The slow half, unless the disk cache has its result. The caller frees the product. */
situ_status method_unit_generate(method_unit *unit, compiler_product **out, situ_error *error);

#endif
