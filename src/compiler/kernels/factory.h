/*
 * Begins and names the unit of a kernel. The name is a hash of the IR, so whoever has loaded a kernel of that
 * name need not generate it again.
 */
#ifndef SITU_COMPILER_KERNELS_FACTORY_H
#define SITU_COMPILER_KERNELS_FACTORY_H

#include "compiler/ir/product.h"
#include "compiler/ir/unit.h"

/* It sets LLVM up only when the first kernel is begun. */
typedef struct {
    compiler_target target;
    const char *features; /* for compiler_create */
    compiler *compiler;   /* NULL until then */
} kernel_factory;

/* An empty unit, for the caller to destroy. */
situ_status kernel_begin(kernel_factory *self, compiler_unit **out, situ_error *error);

/*
 * Exports the function under a hash of the finished IR, which becomes the unit's symbol. Gives its failure.
 */
situ_status kernel_name(compiler_unit *unit, LLVMValueRef function, situ_error *error);

#endif
