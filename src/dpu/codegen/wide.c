/*
 * Rules for 64 bits at a time. Two loads, stores or moves of the halves of a pair of registers become one.
 * And where RV32, which has no flags, computes a carry by comparing, the DPU uses its carry flag:
 *
 *     low = a0 + b0;  c = low < a0;  t = a1 + b1;  high = t + c
 *         ->    low = a0 + b0;  high = a1 + b1 + carry
 *
 * Every addition and subtraction sets that flag, so any that stand between the two are first moved away. Both
 * steps then become `fixed`, which keeps later rules from parting them.
 */
#include "dpu/codegen/dataflow.h"
#include "dpu/codegen/rules.h"

static bool are_pair(unsigned high, unsigned low)
{
    return high < DPU_ZERO && high % 2 == 0 && low == high + 1;
}

/* Only these two bases are known to be aligned. */
static bool pair_accesses(const step *low, const step *high, step *out)
{
    const dpu_instruction *first = &low->code;
    const dpu_instruction *second = &high->code;
    if ((first->ra != REGISTER_SP && first->ra != REGISTER_TP) || first->ra != second->ra || low->symbol ||
        high->symbol || first->offset % 8 || second->offset - (int64_t)first->offset != 4)
        return false;
    bool loads = first->opcode == DPU_LW;
    *out = step_of_memory(loads ? DPU_LD : DPU_SD, loads ? second->rc : second->rb, first->ra, first->offset);
    if (loads)
        return are_pair(second->rc, first->rc);
    if (first->rb == DPU_ZERO && second->rb == DPU_ZERO)
        return !first->immediate && !second->immediate;
    return are_pair(second->rb, first->rb);
}

static bool pair_steps(const step *low, const step *high, step *out)
{
    if (low->kind != STEP_PLAIN || high->kind != STEP_PLAIN || low->fixed || high->fixed ||
        low->code.opcode != high->code.opcode)
        return false;
    if (low->code.opcode == DPU_LW || low->code.opcode == DPU_SW)
        return pair_accesses(low, high, out);
    *out = step_of_registers(DPU_MOVD, high->code.rc, DPU_ZERO, high->code.ra);
    return step_is_move(low) && step_is_move(high) && are_pair(high->code.rc, low->code.rc) &&
           are_pair(high->code.ra, low->code.ra);
}

bool rule_pair(module *self, function *owner, step *at)
{
    (void)self;
    step *before = at->previous;
    step both;
    if ((!pair_steps(before, at, &both) && !pair_steps(at, before, &both)) || !step_replace(at, &both))
        return false;
    function_remove(owner, before);
    return true;
}

static bool is_comparison(const step *each, dpu_condition condition)
{
    return each && each->code.opcode == DPU_SUB && each->code.sets && each->code.condition == condition &&
           each->code.source != DPU_SOURCE_IMMEDIATE_FIRST && !each->symbol;
}

/* Whether the step can change places with all from `first` up to `end`. If so, its registers live there. */
static bool may_pass(const step *moving, step *first, const step *end)
{
    register_set written = step_writes(moving);
    register_set used = step_reads(moving) | written;
    for (const step *each = first; each != end; each = each->next)
        if (each->target || step_writes(each) & used || step_reads(each) & written)
            return false;
    for (step *each = first->previous; each != end; each = each->next)
        each->live |= used;
    return true;
}

/* Moves each other step that would change the flag out from between the two. */
static bool clear_way(function *owner, step *from, step *to, const step *gone, const step *also_gone)
{
    for (step *each = from->next, *next; each != to; each = next) {
        next = each->next;
        if (each == gone || each == also_gone || (!step_writes_carry(each) && !each->fixed))
            continue;
        if (!step_is_pure(each) || each->code.rc == REGISTER_SP)
            return false;
        step *place = may_pass(each, next, to->next) ? to
                      : may_pass(each, from, each)   ? from->previous
                                                     : NULL;
        if (!place)
            return false;
        function_remove(owner, each);
        function_link(owner, place, each);
        each->live = place->live;
    }
    return true;
}

/*
 * Makes `at`, which combines `high` with a flag in a register, take the flag that `source` leaves. It also
 * does the work of the step that made `high`, if that is of its own kind.
 */
static bool take_flag(function *owner, step *at, unsigned high, step *source, const step *test)
{
    dpu_opcode plain = at->code.opcode;
    step *sum = movable_producer_of(at, high);
    if (sum == source ||
        (!step_is(sum, plain, DPU_SOURCE_REGISTER) && !step_is(sum, plain, DPU_SOURCE_IMMEDIATE)))
        sum = NULL;
    step model = sum ? *sum : step_of_immediate(plain, 0, high, 0);
    model.code.opcode = plain == DPU_ADD ? DPU_ADDC : DPU_SUBC;
    model.code.rc = at->code.rc;
    if (!clear_way(owner, source, at, test, sum) || (sum && !movable_producer_of(at, high)) ||
        !step_replace(at, &model))
        return false;
    if (sum)
        step_absorb(owner, sum, at);
    at->fixed = source->fixed = true;
    return true;
}

/* The addition whose carry the test computes: as sum < addend, or as sum == 0 after adding 1. */
static step *addition_behind(const step *test)
{
    bool by_zero = is_comparison(test, DPU_IF_Z) && test->code.rb == DPU_ZERO && !test->code.immediate;
    if (!by_zero && (!is_comparison(test, DPU_IF_LTU) || test->code.rb == DPU_ZERO))
        return NULL;
    step *low = producer_of(test, test->code.ra);
    if (!step_is(low, DPU_ADD, DPU_SOURCE_IMMEDIATE) && !step_is(low, DPU_ADD, DPU_SOURCE_REGISTER))
        return NULL;
    if (by_zero)
        return low->code.rb == DPU_ZERO && low->code.immediate == 1 && !low->symbol ? low : NULL;
    register_set unchanged = step_reads(low) & ~step_writes(low) & ~written_between(low, test);
    return unchanged & register_bit(test->code.rb) ? low : NULL;
}

static bool carry_from(function *owner, step *at, unsigned carry, unsigned high)
{
    step *test = private_producer_of(at, carry);
    step *low = addition_behind(test);
    if (!low || !take_flag(owner, at, high, low, test))
        return false;
    function_remove(owner, test);
    return true;
}

bool rule_carry(module *self, function *owner, step *at)
{
    (void)self;
    return step_is(at, DPU_ADD, DPU_SOURCE_REGISTER) && (carry_from(owner, at, at->code.rb, at->code.ra) ||
                                                         carry_from(owner, at, at->code.ra, at->code.rb));
}

/* The subtraction of the low halves usually comes last. It can take the place of the comparison. */
static void raise_low_half(function *owner, step *test, const step *at)
{
    step *low = at->next;
    if (!step_is(low, DPU_SUB, DPU_SOURCE_REGISTER) || low->code.ra != test->code.ra ||
        low->code.rb != test->code.rb || written_between(test, low) & (step_reads(low) | step_writes(low)) ||
        read_between(test, low) & step_writes(low))
        return;
    test->code.rc = low->code.rc;
    for (step *each = test; each != low; each = each->next)
        each->live |= step_writes(low);
    function_remove(owner, low);
}

bool rule_borrow(module *self, function *owner, step *at)
{
    (void)self;
    step *test = step_is(at, DPU_SUB, DPU_SOURCE_REGISTER) ? private_producer_of(at, at->code.rb) : NULL;
    if (!is_comparison(test, DPU_IF_LTU) || !take_flag(owner, at, at->code.ra, test, NULL))
        return false;
    test->code.rc = DPU_ZERO;
    test->code.sets = false;
    test->code.condition = DPU_IF_FALSE;
    raise_low_half(owner, test, at);
    return true;
}
