/* Reads a class file. */
#ifndef SITU_BYTECODE_CLASSFILE_PARSE_H
#define SITU_BYTECODE_CLASSFILE_PARSE_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

#define CLASS_FILE_MAGIC 0xcafebabeU

/* The class keeps pointers into the bytes. */
situ_status java_parse(java_class *class, const uint8_t *bytes, size_t size_bytes, situ_error *error);

#endif
