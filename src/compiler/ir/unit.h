/*
 * A unit is one LLVM module on its way to machine code: a method with its callees, or the kernel of a loop
 * nest. It exports one function and refers to no other unit.
 *
 * The first failure is kept in the unit. Whatever builds or changes the unit goes on harmlessly after that,
 * so only the last step has to look.
 */
#ifndef SITU_COMPILER_IR_UNIT_H
#define SITU_COMPILER_IR_UNIT_H

#include <llvm-c/Core.h>

#include "base/arena.h"
#include "compiler/ir/compiler.h"

typedef struct {
    compiler *owner;
    bool for_dpu;
    arena memory;
    situ_error failure;
    const char *symbol; /* of the function that it exports */

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMMemoryBufferRef identity;
    LLVMTypeRef void_type, byte_type, short_type, int_type, long_type, pointer_type;
    LLVMTypeRef intptr_type; /* an integer as wide as a pointer */
} compiler_unit;

/*
 * An empty module for the compiler's machine, or NULL when memory runs out. `size_bytes` is that of a
 * compiler_unit, or of a larger struct that starts with one; the rest of that starts as zeros.
 */
compiler_unit *unit_create(compiler *owner, size_t size_bytes);
void unit_destroy(compiler_unit *unit);

/* Lets a loader find the function. */
void unit_export(const compiler_unit *unit, LLVMValueRef function);

typedef struct {
    const void *bytes;
    size_t size_bytes;
} compiler_bytes;

/* The module as it was at the first call. Units of equal identity have equal products. The unit owns it. */
compiler_bytes unit_identity(compiler_unit *unit);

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

/* Gives the unit's status, and describes a failure. */
static inline situ_status unit_status(const compiler_unit *unit, situ_error *error)
{
    if (unit_failed(unit))
        *error = unit->failure;
    return unit->failure.status;
}

#endif
