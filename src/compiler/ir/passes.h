/* The steps from a unit's IR to its product. Each does nothing once the unit has failed. */
#ifndef SITU_COMPILER_IR_PASSES_H
#define SITU_COMPILER_IR_PASSES_H

#include "compiler/ir/product.h"
#include "compiler/ir/unit.h"

/* For lists of passes. Without the option, LLVM ends the process if one run leaves something to combine. */
#define PASS_COMBINE "instcombine<no-verify-fixpoint>"

void unit_verify(compiler_unit *unit);

/* `passes` is a pipeline, as LLVM's `opt -passes` takes it. */
void unit_run_passes(compiler_unit *unit, const char *passes);

/* The last step. `sites` is NULL for none. The caller frees the product. */
situ_status unit_emit(compiler_unit *unit, const compiler_sites *sites, compiler_product **out,
                      situ_error *error);

/* Runs passes and ends with unit_emit. Its product must depend only on the unit's identity. */
typedef situ_status product_generator(compiler_unit *unit, compiler_product **out, situ_error *error);

/* Takes the product from the disk cache, or else generates it and leaves it there. The caller frees it. */
situ_status unit_product(compiler_unit *unit, product_generator *generate, compiler_product **out,
                         situ_error *error);

#endif
