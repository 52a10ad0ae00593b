/* A unit of methods: what the translation of bytecode adds to a compiler_unit. */
#ifndef SITU_COMPILER_METHODS_UNIT_H
#define SITU_COMPILER_METHODS_UNIT_H

#include "base/table.h"
#include "base/vector.h"
#include "bytecode/classfile/class.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/examples.h"

/* The classes that are known to have instances. */
typedef struct {
    VECTOR(java_class *) list;
    table by_number;
} known_classes;

typedef struct {
    java_method *method;
    java_class *receiver; /* NULL if it is not known exactly */
} unit_callee;

typedef struct {
    unit_callee target;
    java_body body;
    const uint8_t *marks;      /* of its bytecode: bytecode/analysis/flow.h */
    bool in_loop;              /* some caller has it in one */
    const example **arguments; /* those of its first caller */
    LLVMValueRef value;
} unit_function;

typedef struct {
    compiler_unit base;
    java_world *world;
    known_classes *instantiated; /* shared by all units */
    example_source *examples;    /* or NULL */
    uint32_t array_forms;        /* as in compiler_request */

    VECTOR(unit_function *) functions; /* the root is first */
    table function_of_target;
    int64_t spent_bytes; /* of the budget of bytecode */
    bool is_cold;        /* the code being built seldom runs, so it should be small */

    VECTOR(java_frame) places; /* in the bytecode; the product's sites refer to them */
    LLVMDIBuilderRef debug_builder;
    LLVMMetadataRef debug_file;
    LLVMMetadataRef unrolled_loop; /* NULL until some loop asks for it */
} method_unit;

/* Each compiler_unit in this folder is the base of one. */
static inline method_unit *method_unit_of(const compiler_unit *unit)
{
    return (method_unit *)unit;
}

#endif
