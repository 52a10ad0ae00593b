/*
 * Calls into the device's runtime, vm/runtime.h.
 *
 * What only the host knows, such as where a method's code or a string is, compiled code gets by asking a
 * numbered question. The device keeps the answers in a cache. The usual cases of asking and of allocating are
 * inline. But while the code is optimised they are calls of placeholders, which are functions with no body
 * yet, so that LLVM can share and move each as a whole. expansion.c then gives the placeholders their bodies.
 */
#ifndef SITU_COMPILER_METHODS_RUNTIME_H
#define SITU_COMPILER_METHODS_RUNTIME_H

#include "bytecode/classfile/question.h"
#include "compiler/methods/unit.h"

#define PLACEHOLDER_ASK "situ.ask"           /* (class, question) */
#define PLACEHOLDER_ALLOCATE "situ.allocate" /* (class, size in the units of a reference) */
#define PLACEHOLDER_POLL "situ.poll"
#define PLACEHOLDER_VIEW "situ.view" /* (a resident array, the offset of its field `view`, a word) */

/* A call that keeps its place in backtraces. */
LLVMValueRef runtime_call(compiler_unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                          size_t count);

/* Ends the block with a call that does not return. */
void runtime_raise(compiler_unit *unit, const char *name, LLVMValueRef *arguments, size_t count);
void runtime_raise_if(compiler_unit *unit, LLVMValueRef condition, const char *name, LLVMValueRef *arguments,
                      size_t count);

/* Ends the block: a call that gets here fails with that error. */
void runtime_fail(compiler_unit *unit, const situ_error *error);

LLVMValueRef runtime_question(compiler_unit *unit, java_question question);
LLVMValueRef runtime_key(compiler_unit *unit, LLVMValueRef class, LLVMValueRef question);

/* The answer, as 32 bits or as a pointer to code. `class` is a number, or NULL. */
LLVMValueRef runtime_ask(compiler_unit *unit, LLVMValueRef class, LLVMValueRef question);
LLVMValueRef runtime_ask_code(compiler_unit *unit, LLVMValueRef class, java_question question);

/* Does nothing if the class is initialised by now. */
void runtime_initialize(compiler_unit *unit, java_class *class);

/* The address of a member of the running vm_tasklet. */
LLVMValueRef runtime_tasklet(compiler_unit *unit, size_t offset);

/* A variable of the runtime's. */
LLVMValueRef runtime_symbol(compiler_unit *unit, const char *name);

#endif
