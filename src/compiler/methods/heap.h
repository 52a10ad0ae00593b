/* The heap as plain loads and stores, with no checks. For a DPU they carry the marks of dpu/marks.h. */
#ifndef SITU_COMPILER_METHODS_HEAP_H
#define SITU_COMPILER_METHODS_HEAP_H

#include "compiler/methods/unit.h"

/* Places in different alias sets never overlap. */
typedef struct {
    LLVMValueRef object;
    LLVMValueRef pointer;
    java_kind kind;
    LLVMMetadataRef alias_set;
} heap_place;

LLVMValueRef heap_pointer(compiler_unit *unit, LLVMValueRef object, uint32_t offset);

/* For a static field, the object is its cell. */
heap_place heap_field(compiler_unit *unit, LLVMValueRef object, const java_field *field);
heap_place heap_element(compiler_unit *unit, LLVMValueRef array, LLVMValueRef index, java_kind kind);
LLVMValueRef heap_load(compiler_unit *unit, heap_place place);
void heap_store(compiler_unit *unit, heap_place place, LLVMValueRef value);

LLVMValueRef heap_class(compiler_unit *unit, LLVMValueRef object);
LLVMValueRef heap_length(compiler_unit *unit, LLVMValueRef array);

LLVMValueRef heap_new_instance(compiler_unit *unit, java_class *class);
LLVMValueRef heap_new_array(compiler_unit *unit, const java_class *class, LLVMValueRef length);

/* True if the value is what one of these two gave. */
bool heap_is_new(LLVMValueRef object);

/* Tells LLVM that the object is not null, and has exactly that class. */
void heap_assume_class(compiler_unit *unit, LLVMValueRef object, const java_class *class);

#endif
