/*
 * A reference is a 32-bit integer, and null is 0. On a DPU it is the object's address in MRAM. On a cpu it
 * counts longs from the start of the device's memory.
 *
 * LLVM is told what Java guarantees, so that it can share and move accesses. Each field, and the elements of
 * each type, are an alias set of their own: a store to `a.x` cannot change `b.y` or any `int[]`. An object's
 * class and an array's length never change, and those of a new object are known.
 */
#include "compiler/methods/heap.h"

#include <stdio.h>

#include "compiler/ir/ir.h"
#include "compiler/methods/dpu/marks.h"
#include "compiler/methods/guess.h"
#include "compiler/methods/runtime.h"
#include "vm/protocol.h"

static LLVMValueRef index_by(compiler_unit *unit, LLVMTypeRef type, LLVMValueRef pointer, LLVMValueRef index)
{
    index = LLVMBuildIntCast2(unit->builder, index, unit->intptr_type, false, "");
    return LLVMBuildInBoundsGEP2(unit->builder, type, pointer, &index, 1, "");
}

static LLVMValueRef pointer_in_space(compiler_unit *unit, LLVMValueRef object, unsigned space)
{
    return LLVMBuildIntToPtr(unit->builder, object, LLVMPointerTypeInContext(unit->context, space), "");
}

LLVMValueRef heap_pointer(compiler_unit *unit, LLVMValueRef object, uint32_t offset)
{
    _Static_assert(1 << VM_CPU_REF_SHIFT == sizeof(int64_t), "a cpu's reference counts longs");
    if (unit->for_dpu)
        return pointer_in_space(unit, object, HEAP_FIELD_SPACE + offset);
    return ir_offset(unit, index_by(unit, unit->long_type, runtime_symbol(unit, "vm_memory"), object),
                     offset);
}

static LLVMMetadataRef alias_set(compiler_unit *unit, unsigned class, unsigned member)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%u.%u", class, member);
    return ir_alias_set(unit, "heap", name);
}

static LLVMTypeRef stored_type(const compiler_unit *unit, java_kind kind)
{
    unsigned shift = java_kind_shift(kind);
    return shift < 2 ? LLVMIntTypeInContext(unit->context, 8U << shift) : ir_type(unit, kind);
}

heap_place heap_field(compiler_unit *unit, LLVMValueRef object, const java_field *field)
{
    uint32_t offset = field->access & JAVA_STATIC ? VM_ELEMENTS_OFFSET : field->offset;
    return (heap_place){object, heap_pointer(unit, object, offset), field->kind,
                        alias_set(unit, field->owner->number, (unsigned)(field - field->owner->fields))};
}

heap_place heap_element(compiler_unit *unit, LLVMValueRef array, LLVMValueRef index, java_kind kind)
{
    LLVMValueRef first =
        unit->for_dpu ? ir_offset(unit, pointer_in_space(unit, array, HEAP_ELEMENT_SPACE), VM_ELEMENTS_OFFSET)
                      : heap_pointer(unit, array, VM_ELEMENTS_OFFSET);
    return (heap_place){array, index_by(unit, stored_type(unit, kind), first, index), kind,
                        alias_set(unit, 0, kind)};
}

LLVMValueRef heap_load(compiler_unit *unit, heap_place place)
{
    LLVMValueRef value = LLVMBuildLoad2(unit->builder, stored_type(unit, place.kind), place.pointer, "");
    ir_set_metadata(unit, value, "tbaa", place.alias_set);
    if (java_kind_shift(place.kind) >= 2)
        return value;
    return LLVMBuildIntCast2(unit->builder, value, unit->int_type,
                             place.kind == JAVA_BYTE || place.kind == JAVA_SHORT, "");
}

void heap_store(compiler_unit *unit, heap_place place, LLVMValueRef value)
{
    if (unit->for_dpu) {
        LLVMValueRef check = ir_call(unit, HEAP_WRITING, unit->int_type, &place.object, 1);
        ir_set_attribute(unit, check, "memory", IR_MEMORY_NONE);
        ir_set_text_attribute(unit, check, "call-inline-cost", "0");
    }
    if (java_kind_shift(place.kind) < 2)
        value = LLVMBuildTrunc(unit->builder, value, stored_type(unit, place.kind), "");
    ir_set_metadata(unit, LLVMBuildStore(unit->builder, value, place.pointer), "tbaa", place.alias_set);
}

static LLVMValueRef load_header(compiler_unit *unit, LLVMTypeRef type, LLVMValueRef object, uint32_t offset)
{
    LLVMValueRef value = LLVMBuildLoad2(unit->builder, type, heap_pointer(unit, object, offset), "");
    ir_set_invariant(unit, value);
    ir_set_metadata(unit, value, "tbaa", alias_set(unit, 0, offset));
    return value;
}

LLVMValueRef heap_class(compiler_unit *unit, LLVMValueRef object)
{
    return LLVMBuildZExt(unit->builder, load_header(unit, unit->short_type, object, VM_CLASS_OFFSET),
                         unit->int_type, "");
}

LLVMValueRef heap_length(compiler_unit *unit, LLVMValueRef array)
{
    LLVMValueRef length = load_header(unit, unit->int_type, array, VM_LENGTH_OFFSET);
    LLVMMetadataRef not_negative[] = {LLVMValueAsMetadata(ir_int(unit, 0)),
                                      LLVMValueAsMetadata(ir_int(unit, INT32_MIN))};
    ir_set_metadata(unit, length, "range", LLVMMDNodeInContext2(unit->context, not_negative, 2));
    return length;
}

static void assume_equal(compiler_unit *unit, LLVMValueRef left, LLVMValueRef right)
{
    LLVMValueRef is_equal = LLVMBuildICmp(unit->builder, LLVMIntEQ, left, right, "");
    ir_intrinsic(unit, "llvm.assume", &is_equal, 1);
}

void heap_assume_class(compiler_unit *unit, LLVMValueRef object, const java_class *class)
{
    ir_intrinsic(unit, "llvm.assume", IR_VALUES(ir_compare(unit, LLVMIntNE, object, 0)));
    assume_equal(unit, heap_class(unit, object), ir_int(unit, class->number));
}

static LLVMValueRef describe_allocation(compiler_unit *unit, LLVMValueRef call, const java_class *class)
{
    /* The collector reads the heap, and changes nothing that the program can see. */
    ir_set_attribute(unit, call, "memory", IR_MEMORY_READ_AND_OWN_STATE);
    ir_set_not_zero(unit, LLVMGetCalledValue(call), LLVMAttributeReturnIndex);
    assume_equal(unit, heap_class(unit, call), ir_int(unit, class->number));
    return call;
}

LLVMValueRef heap_new_instance(compiler_unit *unit, java_class *class)
{
    if (!unit_failed(unit) && !method_unit_of(unit)->is_cold)
        (void)guess_note_instance(method_unit_of(unit)->instantiated, class, &unit->failure);
    if (class->has_one_instance) {
        LLVMValueRef sole =
            runtime_ask(unit, ir_int(unit, class->number), ir_int(unit, VM_ASK_SOLE_INSTANCE));
        heap_assume_class(unit, sole, class);
        return sole;
    }
    uint32_t size = class->instance_bytes >> (unit->for_dpu ? VM_DPU_REF_SHIFT : VM_CPU_REF_SHIFT);
    LLVMValueRef call = runtime_call(unit, PLACEHOLDER_ALLOCATE, unit->int_type,
                                     IR_VALUES(ir_int(unit, class->number), ir_int(unit, size)));
    if (method_unit_of(unit)->is_cold)
        ir_set_attribute(unit, call, "noinline", 0);
    return describe_allocation(unit, call, class);
}

LLVMValueRef heap_new_array(compiler_unit *unit, const java_class *class, LLVMValueRef length)
{
    LLVMValueRef shift = ir_int(unit, java_kind_shift(class->component->kind));
    LLVMValueRef call = runtime_call(unit, "vm_new_array", unit->int_type,
                                     IR_VALUES(ir_int(unit, class->number), length, shift));
    assume_equal(unit, heap_length(unit, call), length);
    return describe_allocation(unit, call, class);
}

bool heap_is_new(LLVMValueRef object)
{
    return ir_is_call_of(object, PLACEHOLDER_ALLOCATE) || ir_is_call_of(object, "vm_new_array");
}
