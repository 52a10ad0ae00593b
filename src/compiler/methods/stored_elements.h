/* The natives of situ.device.Stored, by which code on a cpu reaches the elements of resident arrays. */
#ifndef SITU_COMPILER_METHODS_STORED_ELEMENTS_H
#define SITU_COMPILER_METHODS_STORED_ELEMENTS_H

#include "compiler/methods/unit.h"

/* For JDK_READ_STORED: (address, index). */
LLVMValueRef stored_read(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments);

/* For JDK_WRITE_STORED: (address, index, value). */
LLVMValueRef stored_write(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments);

/* Whether the instruction came from one of those two, whatever the optimiser has made of it. */
bool stored_is_access(compiler_unit *unit, LLVMValueRef instruction);

/* For JDK_READ_VIEW: (a resident array, the number of a word of its vm_array_view). */
LLVMValueRef stored_read_view(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments);

/* The body of PLACEHOLDER_VIEW. */
LLVMValueRef stored_expand_view(compiler_unit *unit);

#endif
