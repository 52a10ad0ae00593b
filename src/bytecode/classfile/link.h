/* Lays out a class's instances, its vtable and the list of all its interfaces. */
#ifndef SITU_BYTECODE_CLASSFILE_LINK_H
#define SITU_BYTECODE_CLASSFILE_LINK_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

/* The superclass and the interfaces are set, and linked. */
situ_status java_link(java_class *class, situ_error *error);

#endif
