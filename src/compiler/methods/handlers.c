/*
 * A throw never returns to its caller, so calls need no test after them and only methods with handlers pay.
 * Such a method calls vm_handler_enter once, as it starts, and so joins a chain. Like setjmp, that call
 * returns again whenever something is thrown beneath the method.
 *
 * To know then where it was, the method is cut into regions: parts of its bytecode that the same handlers
 * cover. A volatile slot always holds the number of the current region, or 0 outside all; frame_edge sets it
 * on each jump into another. `try { f(); } catch (E e) { g(); }` becomes:
 *
 *     region = 0;
 *     if (vm_handler_enter(&handler)) {
 *         was = region; region = 0;
 *         if (was == 1 && thrown instanceof E) goto caught;
 *         vm_handler_leave(&handler); vm_throw(thrown);
 *     }
 *     region = 1; f(); region = 0; goto done;
 *     caught: g();
 *     done: vm_handler_leave(&handler);
 */
#include "compiler/methods/handlers.h"

#include "bytecode/classfile/world.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/runtime.h"
#include "compiler/methods/subtypes.h"
#include "vm/platform.h"

/* A region runs from one end of a handler's range to the next. Its number is its first offset plus 1. */
static void number_regions(frame *self)
{
    const java_method *method = self->method;
    int32_t *changes = UNIT_NEW(self->unit, int32_t, method->code_bytes + 1);
    if (!changes)
        return;
    for (const java_handler *handler = method->handlers; handler < method->handlers + method->handler_count;
         handler++) {
        changes[handler->start]++;
        changes[handler->end]--;
        self->regions[handler->start] = self->regions[handler->end] = 1;
    }
    int32_t covering = 0;
    uint32_t region = 0;
    for (uint32_t offset = 0; offset <= method->code_bytes; offset++) {
        covering += changes[offset];
        if (self->regions[offset])
            region = covering ? offset + 1 : 0;
        self->regions[offset] = region;
    }
}

/* Tries the handlers that cover the offset, in order. */
static void try_handlers(frame *self, uint32_t offset, LLVMValueRef class, LLVMBasicBlockRef unhandled)
{
    compiler_unit *unit = self->unit;
    const java_method *method = self->method;
    for (const java_handler *handler = method->handlers; handler < method->handlers + method->handler_count;
         handler++) {
        java_class *wanted;
        situ_error cause;
        if (!java_handler_covers(handler, offset))
            continue;
        if (!handler->class_index) {
            unhandled = frame_edge(self, handler->target);
            break;
        }
        /* A class that does not load has no instances to catch, unless it may load later. */
        situ_status status = java_resolve_class(method->owner, handler->class_index, &wanted, &cause);
        if (unit_check_memory(unit, status != SITU_NO_MEMORY) && status == SITU_OK) {
            LLVMValueRef matches = subtype_test(unit, class, wanted);
            ir_branch_if(unit, matches, frame_edge(self, handler->target));
        }
    }
    LLVMBuildBr(unit->builder, unhandled);
}

static void dispatch(frame *self)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef thrown =
        ir_load_volatile(unit, unit->int_type, runtime_tasklet(unit, offsetof(vm_tasklet, thrown)));
    LLVMValueRef class = heap_class(unit, thrown);
    LLVMValueRef region = ir_load_volatile(unit, unit->int_type, self->region);
    ir_store_volatile(unit, ir_int(unit, 0), self->region);
    LLVMBasicBlockRef unhandled = ir_new_block(unit);
    LLVMValueRef choice = LLVMBuildSwitch(unit->builder, region, unhandled, 0);
    frame_push(self, thrown);
    for (uint32_t offset = 0; offset < self->method->code_bytes; offset++) {
        if (self->regions[offset] != offset + 1)
            continue;
        ir_go_to(unit, ir_new_block(unit));
        LLVMAddCase(choice, ir_int(unit, offset + 1), ir_here(unit));
        try_handlers(self, offset, class, unhandled);
    }
    self->depth = 0;
    ir_go_to(unit, unhandled);
    handlers_leave(self);
    runtime_raise(unit, "vm_throw", &thrown, 1);
}

LLVMBasicBlockRef handlers_enter(frame *self)
{
    compiler_unit *unit = self->unit;
    if (!self->method->handler_count)
        return NULL;
    number_regions(self);
    self->instruction.offset = self->method->code_bytes; /* in no region */
    self->region = ir_frame_slot(unit, unit->int_type);
    self->handler = ir_frame_slot(
        unit, LLVMArrayType2(unit->intptr_type, unit->for_dpu ? VM_DPU_HANDLER_WORDS : VM_CPU_HANDLER_WORDS));
    LLVMSetAlignment(self->handler, 8);
    ir_store_volatile(unit, ir_int(unit, 0), self->region);

    LLVMValueRef entered = ir_call(unit, "vm_handler_enter", unit->int_type, &self->handler, 1);
    ir_set_attribute(unit, LLVMGetCalledValue(entered), "returns_twice", 0);
    ir_set_attribute(unit, entered, "returns_twice", 0);
    ir_set_attribute(unit, ir_function(unit), "noinline", 0);
    LLVMBasicBlockRef caught = ir_new_block(unit);
    ir_branch_rarely_if(unit, ir_compare(unit, LLVMIntNE, entered, 0), caught);

    LLVMBasicBlockRef start = ir_here(unit);
    ir_go_to(unit, caught);
    method_unit_of(unit)->is_cold = true;
    dispatch(self);
    ir_go_to(unit, start);
    return caught;
}

void handlers_finish(frame *self, LLVMBasicBlockRef caught)
{
    if (!caught)
        return;
    LLVMPositionBuilderBefore(self->unit->builder, LLVMGetFirstInstruction(caught));
    frame_reload(self);
}

void handlers_leave(frame *self)
{
    if (self->handler)
        ir_call(self->unit, "vm_handler_leave", self->unit->void_type, &self->handler, 1);
}
