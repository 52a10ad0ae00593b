/*
 * The state that the compiler's passes share. A failure is kept in the unit, and passes go on harmlessly
 * until the driver looks at it.
 */
#ifndef SITU_COMPILER_IR_UNIT_H
#define SITU_COMPILER_IR_UNIT_H

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/TargetMachine.h>

#include "base/arena.h"
#include "base/table.h"
#include "base/vector.h"
#include "bytecode/classfile/world.h"
#include "compiler/ir/compiler.h"

struct compiler {
    java_world *world;
    compiler_target target;
    LLVMTargetMachineRef machine;
    VECTOR(java_class *) instantiated;
    table is_instantiated;
};

typedef struct {
    java_method *method;
    java_class *receiver; /* NULL if it is not known exactly */
} unit_callee;

typedef struct {
    unit_callee target;
    java_body body;
    const uint8_t *marks; /* of its bytecode: flow.h */
    bool in_loop;         /* some caller has it in one */
    LLVMValueRef value;
} unit_function;

struct compiler_unit {
    compiler *owner;
    bool for_dpu;
    arena memory;
    situ_error failure;

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMDIBuilderRef debug_builder;
    LLVMMetadataRef debug_file;
    LLVMMetadataRef unrolled_loop; /* NULL until some loop asks for it */
    LLVMMemoryBufferRef identity;
    LLVMTypeRef void_type, byte_type, short_type, int_type, long_type, pointer_type, answer_type;

    bool is_cold;        /* the code being built seldom runs, so it should be small */
    bool has_windows;    /* whose code is yet to be inlined */
    int64_t spent_bytes; /* of the budget of bytecode */
    const char *symbol;
    VECTOR(unit_function *) functions; /* the root is first */
    table function_of_target;
    VECTOR(java_frame) places;
};

/* An empty module for the compiler's machine, with no debug information. NULL when memory runs out. */
compiler_unit *unit_create(compiler *owner);

/* The steps of generating, which do nothing once the unit has failed. */
void unit_verify(compiler_unit *unit);
void unit_run_passes(compiler_unit *unit, const char *passes);

/* The last step, for a unit that has no call sites. The caller frees the product. */
situ_status unit_emit(compiler_unit *unit, compiler_product **out, situ_error *error);

static inline bool unit_failed(const compiler_unit *unit)
{
    return unit->failure.status != SITU_OK;
}

/* Gives `succeeded`; if that is false, the unit has failed for lack of memory. */
static inline bool unit_check_memory(compiler_unit *unit, bool succeeded)
{
    if (!succeeded && !unit_failed(unit))
        (void)situ_fail_memory(&unit->failure);
    return succeeded;
}

static inline void *unit_allocate(compiler_unit *unit, size_t count, size_t element_bytes)
{
    void *memory = arena_allocate(&unit->memory, count, element_bytes);
    unit_check_memory(unit, memory != NULL);
    return memory;
}

#define UNIT_NEW(unit, type, count) ((type *)unit_allocate((unit), (count), sizeof(type)))

#endif
