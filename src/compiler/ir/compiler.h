/*
 * What all units for one kind of device share: LLVM's back end for it, and the disk cache. Not thread-safe.
 */
#ifndef SITU_COMPILER_IR_COMPILER_H
#define SITU_COMPILER_IR_COMPILER_H

#include <llvm-c/TargetMachine.h>

#include "base/error.h"
#include "compiler/ir/code_cache.h"

typedef enum { COMPILE_FOR_DPU, COMPILE_FOR_CPU } compiler_target;

typedef struct {
    compiler_target target;
    LLVMTargetMachineRef machine;
    code_cache *cache;
} compiler;

/* Code for a cpu uses these features, as LLVM spells them; NULL stands for the host's. */
situ_status compiler_create(compiler_target target, const char *features, compiler **out, situ_error *error);
void compiler_destroy(compiler *self);

#endif
