/* Machine code for a unit, generated only if the disk cache lacks it. */
#ifndef SITU_RUNTIME_ENGINE_PRODUCTS_H
#define SITU_RUNTIME_ENGINE_PRODUCTS_H

#include "compiler/ir/compiler.h"
#include "runtime/engine/code_cache.h"

typedef situ_status product_generator(compiler_unit *unit, compiler_product **out, situ_error *error);

/* The caller frees the product. */
situ_status product_of(const code_cache *cache, compiler_unit *unit, product_generator *generate,
                       compiler_product **out, situ_error *error);

#endif
