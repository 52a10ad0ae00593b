/* From the IR of a unit of methods to its product. */
#ifndef SITU_COMPILER_METHODS_GENERATE_H
#define SITU_COMPILER_METHODS_GENERATE_H

#include "compiler/ir/product.h"
#include "compiler/ir/unit.h"

/* A product_generator. */
situ_status generate_methods(compiler_unit *unit, compiler_product **out, situ_error *error);

#endif
