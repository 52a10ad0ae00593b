/* Drops what only served the optimiser, and defines the placeholders of runtime.h for inlining. */
#ifndef SITU_COMPILER_METHODS_EXPANSION_H
#define SITU_COMPILER_METHODS_EXPANSION_H

#include "compiler/ir/unit.h"

void pass_expand(compiler_unit *unit);

#endif
