/* Chooses the functions of a unit: what its root is likely to run, within a budget of bytecode. */
#ifndef SITU_COMPILER_METHODS_CALLEES_H
#define SITU_COMPILER_METHODS_CALLEES_H

#include "compiler/methods/unit.h"

/*
 * Each declares the function and adds it to those to be translated. NULL if the unit has failed. `arguments`
 * has an example or NULL for each parameter, or is NULL itself.
 */
unit_function *callees_add_root(compiler_unit *unit, unit_callee target, const example *const *arguments);

/* NULL also if the unit is better off without it. */
unit_function *callees_add(compiler_unit *unit, unit_callee target, const example *const *arguments,
                           bool in_loop);

/* Whether a call of it is cold code, wherever it stands. */
bool callees_is_slow_path(const java_method *method);

#endif
