#ifndef SITU_TESTS_CLASSFILE_USE_H
#define SITU_TESTS_CLASSFILE_USE_H

#include "bytecode/classfile/class.h"

/* Asks all that an engine or an analysis would, and counts the call sites that became methods. */
unsigned use_method(java_method *method);

#endif
