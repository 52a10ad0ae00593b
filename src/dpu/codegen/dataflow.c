/*
 * The *producer* of a register is the nearest earlier step that writes it. The search stops at a label or a
 * call, so what it finds holds on every path. It passes conditional jumps, whose targets count as readers.
 */
#include "dpu/codegen/dataflow.h"

/* How far back a rule looks, which keeps the work linear. */
enum { LOOK_BACK_STEPS = 24 };

step *producer_of(const step *at, unsigned number)
{
    step *each = at->previous;
    for (int left = LOOK_BACK_STEPS; left && register_bit(number) && each->kind == STEP_PLAIN; left--) {
        if (step_writes(each) & register_bit(number))
            return each;
        each = each->previous;
    }
    return NULL;
}

step *private_producer_of(const step *at, unsigned number)
{
    register_set bit = register_bit(number);
    if (at->live & bit & ~step_writes(at) || (at->code.ra == number && at->code.rb == number))
        return NULL;
    step *producer = producer_of(at, number);
    if (!producer || !step_is_pure(producer) || step_writes(producer) != bit ||
        read_between(producer, at) & bit)
        return NULL;
    return producer;
}

step *movable_producer_of(const step *at, unsigned number)
{
    step *producer = private_producer_of(at, number);
    return producer && !step_loads(producer) && !(written_between(producer, at) & step_reads(producer))
               ? producer
               : NULL;
}

register_set written_between(const step *first, const step *last)
{
    register_set written = 0;
    for (const step *each = first->next; each != last; each = each->next)
        written |= step_writes(each);
    return written;
}

register_set read_between(const step *first, const step *last)
{
    register_set read = 0;
    for (const step *each = first->next; each != last; each = each->next)
        read |= step_reads(each) | (each->target ? each->target->live : 0);
    return read;
}

bool step_replace(step *at, const step *model)
{
    if (!step_encodes(model))
        return false;
    at->code = model->code;
    at->symbol = model->symbol;
    at->target = model->target;
    return true;
}

void step_absorb(function *owner, step *producer, const step *at)
{
    for (step *each = producer->next; each != at; each = each->next)
        each->live |= step_reads(producer);
    function_remove(owner, producer);
}

/* With no condition. */
bool step_is(const step *self, dpu_opcode opcode, dpu_source source)
{
    return self && self->kind == STEP_PLAIN && !self->fixed && self->code.opcode == opcode &&
           self->code.source == source && self->code.condition == DPU_IF_FALSE &&
           self->code.extension == DPU_PLAIN;
}

bool step_is_constant(const step *self)
{
    return step_is(self, DPU_OR, DPU_SOURCE_IMMEDIATE) && self->code.ra == DPU_ZERO;
}

bool step_is_move(const step *self)
{
    return step_is(self, DPU_OR, DPU_SOURCE_IMMEDIATE) && !self->code.immediate && !self->symbol;
}

static const struct {
    dpu_condition negated;
    dpu_condition mirrored;
} comparisons[DPU_CONDITION_COUNT] = {
    [DPU_IF_Z] = {DPU_IF_NZ, DPU_IF_Z},      [DPU_IF_NZ] = {DPU_IF_Z, DPU_IF_NZ},
    [DPU_IF_LTU] = {DPU_IF_GEU, DPU_IF_GTU}, [DPU_IF_GEU] = {DPU_IF_LTU, DPU_IF_LEU},
    [DPU_IF_LEU] = {DPU_IF_GTU, DPU_IF_GEU}, [DPU_IF_GTU] = {DPU_IF_LEU, DPU_IF_LTU},
    [DPU_IF_LTS] = {DPU_IF_GES, DPU_IF_GTS}, [DPU_IF_GES] = {DPU_IF_LTS, DPU_IF_LES},
    [DPU_IF_LES] = {DPU_IF_GTS, DPU_IF_GES}, [DPU_IF_GTS] = {DPU_IF_LES, DPU_IF_LTS},
    [DPU_IF_PL] = {DPU_IF_MI, DPU_IF_FALSE}, [DPU_IF_MI] = {DPU_IF_PL, DPU_IF_FALSE},
};

dpu_condition condition_negated(dpu_condition condition)
{
    return comparisons[condition].negated;
}

dpu_condition condition_mirrored(dpu_condition condition)
{
    return comparisons[condition].mirrored;
}
