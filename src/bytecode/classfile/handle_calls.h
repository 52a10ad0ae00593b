/* Turns an access through a variable handle into a static method with plain bytecode. */
#ifndef SITU_BYTECODE_CLASSFILE_HANDLE_CALLS_H
#define SITU_BYTECODE_CLASSFILE_HANDLE_CALLS_H

#include "bytecode/classfile/pool.h"

/* For a method's entry whose class is resolved. */
bool java_is_handle_call(const pool_entry *call);

/* The method takes the handle, and then the call's arguments. */
situ_status java_desugar_handle_call(java_class *from, const pool_entry *call, java_method **out,
                                     situ_error *error);

#endif
