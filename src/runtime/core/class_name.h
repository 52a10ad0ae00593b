/* A class's name as Java shows it, with dots, for messages. */
#ifndef SITU_RUNTIME_CORE_CLASS_NAME_H
#define SITU_RUNTIME_CORE_CLASS_NAME_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

typedef struct {
    char text[SITU_MESSAGE_BYTES / 2];
} class_name;

/* The text lasts to the end of the full expression. */
class_name class_name_of(const java_class *class);

#endif
