/* Lists a unit's sites, by which the host finds the Java frames of an address in its code. */
#ifndef SITU_COMPILER_METHODS_SITES_H
#define SITU_COMPILER_METHODS_SITES_H

#include "compiler/ir/product.h"
#include "compiler/ir/unit.h"

/* Each call's line, and on a DPU each instruction's, becomes the number of its site. */
void pass_number_sites(compiler_unit *unit, compiler_sites *sites);

#endif
