/*
 * Java methods as LLVM functions. Up to IR_MAX_ARGUMENTS words are passed as arguments; more than that as a
 * pointer to them, in the caller's frame.
 */
#ifndef SITU_COMPILER_METHODS_FUNCTIONS_H
#define SITU_COMPILER_METHODS_FUNCTIONS_H

#include "compiler/methods/unit.h"

enum { FUNCTION_MAX_PARAMETERS = 256 };

/* Private to the unit. */
LLVMValueRef function_declare(compiler_unit *unit, const java_method *method);
LLVMValueRef function_add(compiler_unit *unit, const char *name, LLVMTypeRef type);

/* Starts the body. Its calls belong to no Java frame until a place is set. */
void function_begin(compiler_unit *unit, LLVMValueRef function);

/* What follows belongs to that instruction. */
void function_set_place(compiler_unit *unit, const java_method *method, uint32_t offset);

/* One value for each of the method's parameters, in the function being built. */
void function_parameters(compiler_unit *unit, const java_method *method, LLVMValueRef *values);
LLVMValueRef function_call(compiler_unit *unit, const java_method *method, LLVMValueRef code,
                           LLVMValueRef *values);
void function_return(compiler_unit *unit, java_kind kind, LLVMValueRef value);

/* Between a method's arguments and adjacent 32-bit words. The stored words are in the current frame. */
void function_load_words(compiler_unit *unit, const java_method *method, LLVMValueRef words,
                         LLVMValueRef *values);
LLVMValueRef function_store_words(compiler_unit *unit, const java_method *method, LLVMValueRef *values);

#endif
