/* What static initialisers may do that the rest of the program could notice. */
#ifndef SITU_BYTECODE_ANALYSIS_INITIALIZERS_H
#define SITU_BYTECODE_ANALYSIS_INITIALIZERS_H

#include "bytecode/classfile/class.h"

/* True if initialising the class may use something that can change, in static fields of other classes. */
bool initializers_reach_others(const java_class *class);

/*
 * True if the class has an initialiser of its own that only computes its own static fields, such as a table.
 */
bool initializer_only_computes(const java_class *class);

#endif
