/*
 * Lifting runs through the bytecode once, in the order of its offsets, as an interpreter would whose values
 * are nodes. It follows both ways of a branch: the path that jumps waits at its target, and is merged with
 * the current path when the walk gets there (branches.c). So every jump must go forward, or back to the start
 * of its own loop.
 *
 * A loop's body and a helper's body are each walked once, by a recursive call. All the recursion of lifting
 * is in this file. Whatever a nest cannot express refuses it, with a reason for the user, and ends the walk.
 */
#include "compiler/nests/lift/walk.h"

#include "compiler/nests/lift/branches.h"
#include "compiler/nests/lift/calls.h"
#include "compiler/nests/lift/fields.h"
#include "compiler/nests/lift/loops.h"
#include "compiler/nests/lift/memory.h"
#include "compiler/nests/lift/values.h"

static void walk(lifter *self, uint32_t offset, uint32_t end);

static void walk_call(lifter *self)
{
    lifter helper;
    if (!lift_call(self, &helper))
        return;
    walk(&helper, 0, helper.method->code_bytes);
    lift_return_from(self, &helper);
}

static void refuse_instruction(lifter *self)
{
    java_opcode opcode = self->instruction.opcode;
    if ((opcode >= BC_NEW && opcode <= BC_ANEWARRAY) || opcode == BC_MULTIANEWARRAY)
        lifter_refuse(self, "allocates", "");
    else
        lifter_refuse(self, "works on objects, with the instruction", java_opcodes[opcode].name);
}

static void lift_nothing(lifter *self)
{
    (void)self;
}

static void lift_instruction(lifter *self)
{
    /* Each family starts after the one before it. */
    static const struct {
        java_opcode last;
        void (*lift)(lifter *self);
    } families[] = {
        {BC_NOP, lift_nothing},
        {BC_ACONST_NULL, refuse_instruction},
        {BC_LDC2_W, lift_constant},
        {BC_ALOAD_3, lift_local},
        {BC_SALOAD, lift_host_array},
        {BC_ASTORE_3, lift_local},
        {BC_SASTORE, lift_host_array},
        {BC_SWAP, lift_shuffle},
        {BC_LXOR, lift_arithmetic},
        {BC_IINC, lift_local},
        {BC_I2S, lift_conversion},
        {BC_IF_ICMPLE, lift_if},
        {BC_IF_ACMPNE, refuse_instruction},
        {BC_GOTO, lift_jump},
        {BC_RET, refuse_instruction},
        {BC_LOOKUPSWITCH, lift_jump},
        {BC_RETURN, lift_return},
        {BC_PUTFIELD, lift_field},
        {BC_INVOKEDYNAMIC, walk_call},
        {BC_ANEWARRAY, refuse_instruction},
        {BC_ARRAYLENGTH, lift_host_array},
        {JAVA_OPCODE_COUNT, refuse_instruction},
    };
    size_t family = 0;
    while (self->instruction.opcode > families[family].last)
        family++;
    families[family].lift(self);
}

static const bytecode_loop *inner_loop_at(const lifter *self, uint32_t offset)
{
    for (const bytecode_loop *loop = self->loops; loop < self->loops + self->loop_count; loop++) {
        if (loop->start == offset && !(self->loop && self->loop->code.start == offset))
            return loop;
    }
    return NULL;
}

static void walk(lifter *self, uint32_t offset, uint32_t end)
{
    while (offset < end && !graph_failed(self->graph)) {
        java_instruction instruction = java_decode(self->method, offset);
        if (!branches_leave(self->loop, offset)) {
            branches_merge(self, &self->current, self->waiting[offset]);
            self->waiting[offset] = NULL;
        }
        const bytecode_loop *inner = self->current ? inner_loop_at(self, offset) : NULL;
        self->instruction = instruction;
        if (!self->caller)
            self->graph->offset = offset;
        if (inner)
            walk_loop(self, *inner);
        else if (self->current)
            lift_instruction(self);
        offset = inner ? instruction.next : self->instruction.next;
        branches_fall_through(self, offset);
    }
}

void walk_loop(lifter *self, bytecode_loop code)
{
    open_loop open;
    self->instruction = java_decode(self->method, code.start);
    if (!lift_open_loop(self, code, &open))
        return;
    walk(self, code.start, code.end);
    lift_close_loop(self, &open);
}
