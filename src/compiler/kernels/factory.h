/*
 * The way from a kernel's IR to a loader. A kernel is a compiler unit with no bytecode, so compiler/ir/ir.h
 * builds it: begin, build, name, generate, and then compiler_unit_destroy.
 */
#ifndef SITU_COMPILER_KERNELS_FACTORY_H
#define SITU_COMPILER_KERNELS_FACTORY_H

#include "compiler/ir/unit.h"
#include "runtime/engine/loader.h"
#include "runtime/engine/products.h"

/* It starts as zeros but for its target and features, and sets LLVM up only when the first kernel is begun.
 */
typedef struct {
    compiler_target target;
    const char *features; /* for compiler_create */
    compiler *compiler;
    code_cache *cache;
} kernel_factory;

void kernel_factory_release(kernel_factory *self);

/* An empty unit, for the caller to destroy. */
situ_status kernel_begin(kernel_factory *self, compiler_unit **out, situ_error *error);

/* Exports the function under a hash of the finished IR, which becomes the unit's symbol. Gives its failure.
 */
situ_status kernel_name(compiler_unit *unit, LLVMValueRef function, situ_error *error);

/* Adds the named unit's code to the loader. `generate` runs passes and ends with unit_emit. */
situ_status kernel_generate(const kernel_factory *self, compiler_unit *unit, product_generator *generate,
                            loader *code, uint32_t *number, situ_error *error);

#endif
