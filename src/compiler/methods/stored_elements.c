/*
 * An address counts from the start of the device's memory, modulo 2^64, so it may lie in a mapped file. A
 * file promises no alignment. Each width is an alias set of its own, apart from all of the heap.
 */
#include "compiler/methods/stored_elements.h"

#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/runtime.h"
#include "vm/cpu/loop_protocol.h"

enum { VIEW_OFFSET_MASK = 0x7fff8 };

static LLVMMetadataRef alias_set_of(compiler_unit *unit, java_kind kind)
{
    return ir_alias_set(unit, "heap", (const char[]){(char)kind, 0});
}

static heap_place place_of(compiler_unit *unit, java_kind kind, LLVMValueRef *arguments)
{
    unsigned shift = java_kind_shift(kind);
    LLVMValueRef first =
        LLVMBuildGEP2(unit->builder, unit->byte_type, runtime_symbol(unit, "vm_memory"), arguments, 1, "");
    LLVMTypeRef type = LLVMIntTypeInContext(unit->context, 8U << shift);
    return (heap_place){.pointer = LLVMBuildGEP2(unit->builder, type, first, arguments + 1, 1, ""),
                        .kind = kind,
                        .alias_set = alias_set_of(unit, kind)};
}

static void describe(const java_method *method, LLVMValueRef access)
{
    LLVMSetAlignment(access, 1);
    LLVMSetVolatile(access, strstr(method->name, "InOrder") != NULL);
}

LLVMValueRef stored_read(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments)
{
    LLVMValueRef value = heap_load(unit, place_of(unit, method->result, arguments));
    describe(method, LLVMIsALoadInst(value) ? value : LLVMGetOperand(value, 0));
    return value;
}

LLVMValueRef stored_write(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments)
{
    heap_store(unit, place_of(unit, (java_kind)method->parameters[2], arguments), arguments[2]);
    LLVMValueRef store = LLVMGetLastInstruction(ir_here(unit));
    describe(method, store);
    return store;
}

bool stored_is_access(compiler_unit *unit, LLVMValueRef instruction)
{
    static const char name[] = "tbaa";
    static const java_kind kinds[] = {JAVA_BYTE, JAVA_SHORT, JAVA_INT, JAVA_LONG};
    LLVMValueRef set =
        LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, name, sizeof name - 1));
    for (size_t i = 0; set && i < sizeof kinds / sizeof *kinds; i++)
        if (LLVMValueAsMetadata(set) == alias_set_of(unit, kinds[i]))
            return true;
    return false;
}

/* A view does not change while code runs, so LLVM may read it anywhere, and takes it out of all loops. */
LLVMValueRef stored_read_view(compiler_unit *unit, const java_method *method, LLVMValueRef *arguments)
{
    java_class *resident;
    if (java_load_class(method->owner->world, NULL, "situ/internal/array/ResidentArray", &resident,
                        &unit->failure) != SITU_OK)
        return LLVMConstNull(unit->long_type);
    LLVMValueRef offset = ir_int(unit, java_own_field(resident, "view", "I")->offset);
    LLVMValueRef call =
        ir_call(unit, PLACEHOLDER_VIEW, unit->long_type, IR_VALUES(arguments[0], offset, arguments[1]));
    ir_set_pure(unit, call);
    ir_set_pure(unit, LLVMGetCalledValue(call));
    ir_set_attribute(unit, LLVMGetCalledValue(call), "speculatable", 0);
    ir_set_text_attribute(unit, call, "call-inline-cost", "0");
    return call;
}

static LLVMValueRef moved_by(compiler_unit *unit, LLVMTypeRef type, LLVMValueRef pointer, LLVMValueRef count)
{
    count = LLVMBuildZExt(unit->builder, count, unit->long_type, "");
    return LLVMBuildGEP2(unit->builder, type, pointer, &count, 1, "");
}

/* It may be read before a test for null or of the class, so any object must give some harmless address. */
LLVMValueRef stored_expand_view(compiler_unit *unit)
{
    LLVMValueRef parameters[3];
    LLVMGetParams(ir_function(unit), parameters);
    LLVMValueRef field = moved_by(unit, unit->byte_type, heap_pointer(unit, parameters[0], 0), parameters[1]);
    LLVMValueRef offset =
        LLVMBuildAnd(unit->builder, LLVMBuildLoad2(unit->builder, unit->int_type, field, ""),
                     ir_int(unit, VIEW_OFFSET_MASK), "");
    LLVMValueRef views = ir_offset(unit, runtime_symbol(unit, "vm_memory"), VM_LOOP_VIEWS);
    LLVMValueRef word =
        moved_by(unit, unit->long_type, moved_by(unit, unit->byte_type, views, offset), parameters[2]);
    return LLVMBuildLoad2(unit->builder, unit->long_type, word, "");
}
