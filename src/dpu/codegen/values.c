/*
 * Rules that use the DPU's wide immediates, its shifted operands and its many comparisons:
 *
 *     fold_constant    t = 0x12345678;  a = a ^ t     ->    a = a ^ 0x12345678
 *     fold_offset      t = p + 4096;  a = load t+4    ->    a = load p+4100
 *     fold_shift       t = i << 5;  a = p + t         ->    a = p + (i << 5)
 *     fold_test        t = a < b;  a = t ^ 1          ->    a = a >= b
 *     skip_copy        t = a + b;  c = t              ->    c = a + b
 *
 * A rule builds the step that it would like, and step_replace refuses one that has no encoding. So no rule
 * needs to know how wide an immediate may be. A constant that nobody reads any more goes in the next sweep.
 */
#include "dpu/codegen/dataflow.h"
#include "dpu/codegen/rules.h"

static int32_t wrapping_sum(int32_t first, int32_t second)
{
    return (int32_t)((uint32_t)first + (uint32_t)second);
}

static void exchange_sources(dpu_instruction *code)
{
    uint8_t first = code->ra;
    code->ra = code->rb;
    code->rb = first;
}

static bool commutes(dpu_opcode opcode)
{
    return opcode == DPU_ADD || opcode == DPU_AND || opcode == DPU_OR || opcode == DPU_XOR ||
           opcode == DPU_NXOR;
}

static bool only_compares(const dpu_instruction *code)
{
    return code->opcode == DPU_SUB && (code->sets || code->rc == DPU_ZERO) &&
           condition_mirrored(code->condition) != DPU_IF_FALSE;
}

bool rule_remove_dead(module *self, function *owner, step *at)
{
    (void)self;
    bool idle = step_is_move(at) && at->code.ra == at->code.rc;
    if (!idle && (!step_is_pure(at) || at->live & step_writes(at)))
        return false;
    function_remove(owner, at);
    return true;
}

/* A result that is only copied can go straight to the copy. This holds inside a carry chain too. */
bool rule_skip_copy(module *self, function *owner, step *at)
{
    (void)self;
    step *value = step_is_move(at) ? producer_of(at, at->code.ra) : NULL;
    register_set both = step_reads(at) | step_writes(at);
    if (!value || value->target || step_writes(value) != step_reads(at) || at->live & step_reads(at) ||
        (read_between(value, at) | written_between(value, at)) & both ||
        (value->fixed && !step_writes_carry(value)))
        return false;
    value->code.rc = at->code.rc;
    for (step *each = value; each != at; each = each->next)
        each->live |= both;
    function_remove(owner, at);
    return true;
}

/* Puts the constant in place of rb. */
static bool take_as_second(step *at, step model, const step *constant)
{
    dpu_instruction *code = &model.code;
    if (step_stores(at) && constant->symbol)
        return false;
    code->source = DPU_SOURCE_IMMEDIATE;
    code->rb = DPU_ZERO;
    code->immediate = constant->code.immediate;
    if (constant->symbol)
        model.symbol = constant->symbol;
    if (step_is(&model, DPU_SUB, DPU_SOURCE_IMMEDIATE) && !model.symbol) {
        code->opcode = DPU_ADD;
        code->immediate = wrapping_sum(~code->immediate, 1);
    }
    return step_replace(at, &model);
}

/* Puts the constant in place of ra. */
static bool take_as_first(step *at, const step *constant)
{
    step model = *at;
    if (step_is(at, DPU_ADD, DPU_SOURCE_IMMEDIATE) && !(at->symbol && constant->symbol)) {
        model = step_of_immediate(DPU_OR, at->code.rc, DPU_ZERO,
                                  wrapping_sum(at->code.immediate, constant->code.immediate));
        model.symbol = at->symbol ? at->symbol : constant->symbol;
        return step_replace(at, &model);
    }
    if (step_is(at, DPU_LSL_ADD, DPU_SOURCE_REGISTER) && !constant->symbol) {
        model = step_of_immediate(DPU_ADD, at->code.rc, at->code.rb,
                                  (int32_t)((uint32_t)constant->code.immediate << at->code.immediate));
        return step_replace(at, &model);
    }
    if (at->code.source != DPU_SOURCE_REGISTER)
        return false;
    exchange_sources(&model.code);
    if (only_compares(&model.code))
        model.code.condition = condition_mirrored(model.code.condition);
    if (commutes(model.code.opcode) || only_compares(&model.code))
        return take_as_second(at, model, constant);
    if (!step_is(at, DPU_SUB, DPU_SOURCE_REGISTER))
        return false;
    model = step_of_immediate(DPU_SUB, at->code.rc, at->code.rb, constant->code.immediate);
    model.code.source = DPU_SOURCE_IMMEDIATE_FIRST;
    model.symbol = constant->symbol;
    return step_replace(at, &model);
}

/* Indexing a table: shift first and add the address last, where a load can take it as its offset. */
static bool add_constant_last(module *self, function *owner, step *at, step *constant)
{
    step sum = step_of_immediate(DPU_ADD, at->code.rc, at->code.rc, constant->code.immediate);
    sum.symbol = constant->symbol;
    sum.live = at->live;
    step shift = step_of_immediate(DPU_LSL, at->code.rc, at->code.ra, at->code.immediate);
    step_replace(at, &shift);
    function_remove(owner, constant);
    function_insert(self, owner, at, &sum);
    return true;
}

bool rule_fold_constant(module *self, function *owner, step *at)
{
    dpu_opcode opcode = at->code.opcode;
    step *second = producer_of(at, at->code.rb);
    if (step_is_constant(second)) {
        if (step_is(at, DPU_LSL_ADD, DPU_SOURCE_REGISTER) && private_producer_of(at, at->code.rb))
            return add_constant_last(self, owner, at, second);
        if ((commutes(opcode) || opcode == DPU_SUB || opcode == DPU_ANDN || opcode == DPU_ORN ||
             (step_stores(at) && opcode != DPU_SD)) &&
            take_as_second(at, *at, second))
            return true;
    }
    const step *first = producer_of(at, at->code.ra);
    return step_is_constant(first) && take_as_first(at, first);
}

bool rule_fold_offset(module *self, function *owner, step *at)
{
    (void)self;
    bool adds = step_is(at, DPU_ADD, DPU_SOURCE_IMMEDIATE);
    if ((!adds && !step_loads(at) && !step_stores(at)) || at->code.ra == REGISTER_SP)
        return false;
    step *base = movable_producer_of(at, at->code.ra);
    if (!base || (base->symbol && at->symbol) ||
        (!step_is(base, DPU_ADD, DPU_SOURCE_IMMEDIATE) && !step_is_constant(base) && !step_is_move(base)))
        return false;
    step model = *at;
    int32_t *offset = adds ? &model.code.immediate : &model.code.offset;
    *offset = wrapping_sum(*offset, base->code.immediate);
    model.code.ra = base->code.ra;
    model.symbol = at->symbol ? at->symbol : base->symbol;
    if (!step_replace(at, &model))
        return false;
    step_absorb(owner, base, at);
    return true;
}

/* The bits that the register may have set, as far as its producer shows. */
static uint32_t possible_bits(const step *at, unsigned number)
{
    const step *producer = producer_of(at, number);
    if (!producer || producer->symbol || producer->fixed)
        return UINT32_MAX;
    uint32_t immediate = (uint32_t)producer->code.immediate;
    if (producer->code.sets)
        return 1;
    if (step_is(producer, DPU_LSL, DPU_SOURCE_IMMEDIATE))
        return UINT32_MAX << immediate % 32;
    if (step_is(producer, DPU_LSR, DPU_SOURCE_IMMEDIATE))
        return UINT32_MAX >> immediate % 32;
    if (step_is(producer, DPU_AND, DPU_SOURCE_IMMEDIATE))
        return immediate;
    dpu_opcode opcode = producer->code.opcode;
    return opcode == DPU_LBU ? UINT8_MAX : opcode == DPU_LHU || opcode == DPU_EXTUH ? UINT16_MAX : UINT32_MAX;
}

static bool fold_shift_of(function *owner, step *at, unsigned shifted, unsigned other)
{
    step *shift = movable_producer_of(at, shifted);
    bool left = step_is(shift, DPU_LSL, DPU_SOURCE_IMMEDIATE);
    bool subtracts = at->code.opcode == DPU_SUB;
    if (!left && (subtracts || !step_is(shift, DPU_LSR, DPU_SOURCE_IMMEDIATE)))
        return false;
    step model = step_of_registers(subtracts ? DPU_LSL_SUB
                                   : left    ? DPU_LSL_ADD
                                             : DPU_LSR_ADD,
                                   at->code.rc, shift->code.ra, other);
    model.code.immediate = shift->code.immediate;
    if (other >= DPU_ZERO || !step_replace(at, &model))
        return false;
    step_absorb(owner, shift, at);
    return true;
}

bool rule_fold_shift(module *self, function *owner, step *at)
{
    (void)self;
    unsigned ra = at->code.ra;
    unsigned rb = at->code.rb;
    if (step_is(at, DPU_SUB, DPU_SOURCE_REGISTER))
        return fold_shift_of(owner, at, rb, ra);
    bool adds =
        step_is(at, DPU_ADD, DPU_SOURCE_REGISTER) ||
        (step_is(at, DPU_OR, DPU_SOURCE_REGISTER) && !(possible_bits(at, ra) & possible_bits(at, rb)));
    return adds && (fold_shift_of(owner, at, rb, ra) || fold_shift_of(owner, at, ra, rb));
}

/* RV32 makes most booleans in two steps: an operation and a test for zero, or a comparison and a flip. */
bool rule_fold_test(module *self, function *owner, step *at)
{
    (void)self;
    const dpu_instruction *code = &at->code;
    bool flips = step_is(at, DPU_XOR, DPU_SOURCE_IMMEDIATE) && code->immediate == 1;
    bool tests = code->sets && code->opcode == DPU_SUB && code->source == DPU_SOURCE_IMMEDIATE &&
                 !code->immediate && (code->condition == DPU_IF_Z || code->condition == DPU_IF_NZ);
    step *value = (flips || tests) && !at->symbol ? movable_producer_of(at, code->ra) : NULL;
    if (!value || flips != value->code.sets)
        return false;
    step model = *value;
    model.code.rc = code->rc;
    model.code.sets = true;
    model.code.condition = flips ? condition_negated(value->code.condition) : code->condition;
    if (!step_replace(at, &model))
        return false;
    step_absorb(owner, value, at);
    return true;
}
