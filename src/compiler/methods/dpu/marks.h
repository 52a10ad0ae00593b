/*
 * How the IR that this folder's passes take tells the heap from other memory.
 *
 * A DPU cannot load from its heap, which is in MRAM: it must first copy the bytes into WRAM, by a DMA. But
 * LLVM optimises plain loads and stores far better than DMAs. So the translator writes plain ones, through
 * pointers whose address space is a mark, and dma.c replaces them at the end.
 *
 * A pointer to an array's element is its address in MRAM, in HEAP_ELEMENT_SPACE. A pointer to a field is the
 * object's reference itself, in the space HEAP_FIELD_SPACE + the field's offset. LLVM then never mixes up two
 * fields, and the object and the offset can still be read off whatever LLVM makes of the code.
 */
#ifndef SITU_COMPILER_METHODS_DPU_MARKS_H
#define SITU_COMPILER_METHODS_DPU_MARKS_H

#include "compiler/ir/ir.h"

enum { HEAP_ELEMENT_SPACE = 1, HEAP_FIELD_SPACE = 16 };

/* Two calls that take an object. The first says that it is new, and all zero. */
#define HEAP_ZEROED "situ.zeroed"

/* This one comes before each store. It stands in for the check of a write, until expansion.c defines it. */
#define HEAP_WRITING "situ.writing"

static inline bool heap_is_element_access(LLVMValueRef instruction)
{
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    return pointer && LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == HEAP_ELEMENT_SPACE;
}

/* Of a load or store. NULL if it may overlap any other. */
static inline LLVMValueRef heap_alias_set_of(const compiler_unit *unit, LLVMValueRef instruction)
{
    static const char kind[] = "tbaa";
    return LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, kind, sizeof kind - 1));
}

#endif
