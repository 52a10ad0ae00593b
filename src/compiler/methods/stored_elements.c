/*
 * An address counts from the start of the device's memory, modulo 2^64, so it may lie in a mapped file. A
 * file promises no alignment. Each width is an alias set of its own, apart from all of the heap.
 */
#include "compiler/methods/stored_elements.h"

#include "compiler/methods/heap.h"
#include "compiler/methods/runtime.h"

static heap_place place_of(compiler_unit *unit, java_kind kind, LLVMValueRef *arguments)
{
    unsigned shift = java_kind_shift(kind);
    LLVMValueRef first =
        LLVMBuildGEP2(unit->builder, unit->byte_type, runtime_symbol(unit, "vm_memory"), arguments, 1, "");
    LLVMTypeRef type = LLVMIntTypeInContext(unit->context, 8U << shift);
    return (heap_place){.pointer = LLVMBuildGEP2(unit->builder, type, first, arguments + 1, 1, ""),
                        .kind = kind,
                        .alias_set = ir_alias_set(unit, "heap", (const char[]){(char)kind, 0})};
}

LLVMValueRef stored_read(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments)
{
    LLVMValueRef value = heap_load(unit, place_of(unit, method->result, arguments));
    LLVMSetAlignment(LLVMIsALoadInst(value) ? value : LLVMGetOperand(value, 0), 1);
    return value;
}

LLVMValueRef stored_write(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments)
{
    heap_store(unit, place_of(unit, (java_kind)method->parameters[2], arguments), arguments[2]);
    LLVMValueRef store = LLVMGetLastInstruction(ir_here(unit));
    LLVMSetAlignment(store, 1);
    return store;
}
