/* Finds the facts of a nest for one binding of its inputs. */
#ifndef SITU_COMPILER_NESTS_ANALYSIS_H
#define SITU_COMPILER_NESTS_ANALYSIS_H

#include "compiler/nests/facts.h"

/* SITU_UNSUPPORTED says why the nest cannot run on a device. The facts keep a copy of the binding. */
situ_status facts_find(const nest *source, const nest_binding *binding, nest_facts **out, situ_error *error);
void facts_destroy(nest_facts *facts);

#endif
