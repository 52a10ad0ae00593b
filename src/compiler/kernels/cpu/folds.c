/*
 * Each routine tries a shortcut with vectors, and proves from the same terms that it was exact. If it cannot,
 * it runs the plain chain of updates.
 *
 * A sum. While a value s stays between two neighbouring powers of two, it is a multiple of one unit u, and
 * `s + x` is s plus x rounded to a multiple of u. That rounding does not need s: it is `(c + x) - c`, for the
 * c halfway between those powers. And multiples of u add up exactly, in any order. An addition moves s by at
 * most twice its term, so the sums of the negative and of the positive terms show that s stays in its range.
 *
 * Only a tie, a term halfway between two multiples, depends on s, since it is rounded to make s even. So is
 * c, and the shortcut is therefore one unit off just at the ties that find s odd. As each tie leaves s even,
 * those are the ties with an odd number of odd terms since the tie before. They are found 64 at a time, with
 * a bit for each term.
 *
 * A short sum leaves its range too often for that. But floats that are added up in a double have bits to
 * spare: if s and all terms are multiples of the unit of a range that the sum cannot reach, then nothing is
 * rounded.
 *
 * A minimum or a maximum does not depend on the order, but for which NaN or which zero wins.
 */
#include "compiler/kernels/cpu/folds.h"

#include <math.h>
#include <stdio.h>

#include "compiler/ir/ir.h"

enum { VECTOR_BITS = 8 * FOLD_ALIGNMENT_BYTES, FLOAT_FRACTION_BITS = 23, DOUBLE_FRACTION_BITS = 52 };

typedef struct {
    compiler_unit *unit;
    LLVMBuilderRef builder;
    carry_kind kind;
    LLVMTypeRef type, bits_type;
    unsigned lanes, fraction_bits;
    LLVMValueRef value, buffer, count;
    LLVMBasicBlockRef chain;
} folder;

static bool takes_less(carry_kind kind)
{
    return kind == CARRY_MIN || kind == CARRY_LESSER;
}

LLVMValueRef fold_neutral(carry_kind kind, LLVMTypeRef type)
{
    return LLVMConstReal(type, kind == CARRY_SUM ? -0.0 : takes_less(kind) ? INFINITY : -INFINITY);
}

static LLVMValueRef apply(const folder *self, LLVMOpcode operation, LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildBinOp(self->builder, operation, left, right, "");
}

static LLVMValueRef apply_number(const folder *self, LLVMOpcode operation, LLVMValueRef left, uint64_t right)
{
    return apply(self, operation, left, LLVMConstInt(LLVMTypeOf(left), right, false));
}

static LLVMValueRef times(const folder *self, LLVMValueRef value, double factor)
{
    return apply(self, LLVMFMul, value, LLVMConstReal(self->type, factor));
}

static LLVMValueRef compare(const folder *self, LLVMValueRef left, LLVMRealPredicate predicate,
                            LLVMValueRef right)
{
    return LLVMBuildFCmp(self->builder, predicate, left, right, "");
}

static LLVMValueRef choose(const folder *self, LLVMValueRef condition, LLVMValueRef one, LLVMValueRef other)
{
    return LLVMBuildSelect(self->builder, condition, one, other, "");
}

/* The challenger if it compares so with the holder, which is one instruction on most processors. */
static LLVMValueRef winner(const folder *self, LLVMValueRef challenger, LLVMRealPredicate predicate,
                           LLVMValueRef holder)
{
    return choose(self, compare(self, challenger, predicate, holder), challenger, holder);
}

static LLVMValueRef magnitude(const folder *self, LLVMValueRef value)
{
    return ir_intrinsic(self->unit, "llvm.fabs", IR_VALUES(value));
}

static LLVMValueRef bits_of(const folder *self, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMBuildBitCast(
        self->builder, value,
        type == self->type ? self->bits_type : LLVMVectorType(self->bits_type, LLVMGetVectorSize(type)), "");
}

static LLVMValueRef spread(const folder *self, LLVMValueRef value, unsigned lanes)
{
    LLVMValueRef none = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
    LLVMValueRef first = LLVMBuildInsertElement(self->builder, none, value, ir_int(self->unit, 0), "");
    return LLVMBuildShuffleVector(self->builder, first, none,
                                  LLVMConstNull(LLVMVectorType(self->unit->int_type, lanes)), "");
}

static LLVMValueRef sum_of_lanes(const folder *self, LLVMValueRef vector)
{
    LLVMValueRef half = vector;
    for (unsigned width = self->lanes / 2; width; width /= 2) {
        LLVMValueRef partners[VECTOR_BITS / IR_INT_BITS];
        for (unsigned lane = 0; lane < self->lanes; lane++)
            partners[lane] = ir_int(self->unit, lane ^ width);
        half = apply(
            self, LLVMFAdd, half,
            LLVMBuildShuffleVector(self->builder, half, half, LLVMConstVector(partners, self->lanes), ""));
    }
    return LLVMBuildExtractElement(self->builder, half, ir_int(self->unit, 0), "");
}

/* No lane is NaN. */
static LLVMValueRef extreme_of_lanes(const folder *self, LLVMValueRef vector, bool is_least)
{
    LLVMValueRef extreme = ir_intrinsic(
        self->unit, is_least ? "llvm.vector.reduce.fmin" : "llvm.vector.reduce.fmax", IR_VALUES(vector));
    LLVMSetFastMathFlags(extreme, LLVMFastMathNoNaNs);
    return extreme;
}

static void return_if(const folder *self, LLVMValueRef condition, LLVMValueRef result)
{
    LLVMBasicBlockRef returning = ir_new_block(self->unit);
    ir_branch_if(self->unit, condition, returning);
    LLVMBasicBlockRef rest = ir_here(self->unit);
    ir_go_to(self->unit, returning);
    LLVMBuildRet(self->builder, result);
    ir_go_to(self->unit, rest);
}

/* A loop over the buffer, which takes `lanes` terms at a time. */
typedef struct {
    LLVMBasicBlockRef entry, top;
    unsigned lanes;
    LLVMValueRef position;
} sweep;

/* A variable of the loop. All come before its other instructions. */
static LLVMValueRef sweep_carry(const folder *self, const sweep *loop, LLVMValueRef first)
{
    LLVMValueRef phi = LLVMBuildPhi(self->builder, LLVMTypeOf(first), "");
    LLVMBasicBlockRef entry = loop->entry;
    LLVMAddIncoming(phi, &first, &entry, 1);
    return phi;
}

/* Gives `next`, which after the loop is the variable's last value. */
static LLVMValueRef sweep_update(const folder *self, LLVMValueRef variable, LLVMValueRef next)
{
    LLVMBasicBlockRef here = ir_here(self->unit);
    LLVMAddIncoming(variable, &next, &here, 1);
    return next;
}

static sweep sweep_begin(const folder *self, unsigned lanes)
{
    sweep loop = {ir_here(self->unit), ir_new_block(self->unit), lanes, NULL};
    LLVMBuildBr(self->builder, loop.top);
    ir_go_to(self->unit, loop.top);
    loop.position = sweep_carry(self, &loop, LLVMConstNull(self->unit->long_type));
    return loop;
}

static LLVMValueRef place_of(const folder *self, LLVMValueRef position)
{
    return LLVMBuildInBoundsGEP2(self->builder, self->type, self->buffer, &position, 1, "");
}

static LLVMValueRef sweep_terms(const folder *self, const sweep *loop)
{
    LLVMTypeRef type = loop->lanes == 1 ? self->type : LLVMVectorType(self->type, loop->lanes);
    LLVMValueRef terms = LLVMBuildLoad2(self->builder, type, place_of(self, loop->position), "");
    if (loop->lanes > 1)
        LLVMSetAlignment(terms, FOLD_ALIGNMENT_BYTES);
    return terms;
}

static void sweep_end(const folder *self, const sweep *loop)
{
    LLVMValueRef next =
        sweep_update(self, loop->position, apply_number(self, LLVMAdd, loop->position, loop->lanes));
    ir_branch_if(self->unit, LLVMBuildICmp(self->builder, LLVMIntULT, next, self->count, ""), loop->top);
}

static void pad(const folder *self, unsigned lanes)
{
    LLVMValueRef neutral = spread(self, fold_neutral(self->kind, self->type), lanes);
    LLVMSetAlignment(LLVMBuildStore(self->builder, neutral, place_of(self, self->count)), 1);
}

static LLVMValueRef updated(const folder *self, LLVMValueRef value, LLVMValueRef term)
{
    if (self->kind == CARRY_SUM)
        return apply(self, LLVMFAdd, value, term);
    if (self->kind == CARRY_LESSER || self->kind == CARRY_GREATER)
        return winner(self, term, takes_less(self->kind) ? LLVMRealOLT : LLVMRealOGT, value);
    /* The shortcut of Math.min and Math.max fails only at a NaN, and then the first of them wins. */
    return choose(self, compare(self, value, LLVMRealUNO, value), value, term);
}

static void build_chain(const folder *self)
{
    sweep loop = sweep_begin(self, 1);
    LLVMValueRef value = sweep_carry(self, &loop, self->value);
    value = sweep_update(self, value, updated(self, value, sweep_terms(self, &loop)));
    sweep_end(self, &loop);
    LLVMBuildRet(self->builder, value);
}

/* The range in which a sum's magnitude must stay. */
typedef struct {
    LLVMValueRef power; /* its lower end */
    LLVMValueRef middle, unit, half_unit;
} sum_range;

static sum_range range_of(const folder *self, LLVMValueRef value)
{
    LLVMValueRef exponent =
        apply_number(self, LLVMAnd, bits_of(self, magnitude(self, value)), UINT64_MAX << self->fraction_bits);
    sum_range range = {.power = LLVMBuildBitCast(self->builder, exponent, self->type, "")};
    range.middle = times(self, range.power, 1.5);
    range.unit = times(self, range.power, ldexp(1, -(int)self->fraction_bits));
    range.half_unit = times(self, range.unit, 0.5);
    return range;
}

/*
 * Given the sums of the negative and of the positive terms. Three times those covers their own rounding too.
 * A sum that is zero, subnormal or infinite has no room.
 */
static LLVMValueRef stays_in_range(const folder *self, const sum_range *range, LLVMValueRef falls,
                                   LLVMValueRef rises)
{
    LLVMValueRef is_negative = compare(self, self->value, LLVMRealOLT, LLVMConstNull(self->type));
    LLVMValueRef inwards = times(self, magnitude(self, choose(self, is_negative, rises, falls)), 3);
    LLVMValueRef outwards = times(self, magnitude(self, choose(self, is_negative, falls, rises)), 3);
    LLVMValueRef inner_room = apply(self, LLVMFSub, magnitude(self, self->value), range->power);
    LLVMValueRef outer_room = apply(self, LLVMFSub, range->power, inner_room);
    return apply(self, LLVMAnd, compare(self, inwards, LLVMRealOLE, inner_room),
                 compare(self, outwards, LLVMRealOLT, outer_room));
}

static LLVMValueRef as_mask(const folder *self, LLVMValueRef conditions)
{
    return LLVMBuildBitCast(self->builder, conditions, self->unit->long_type, "");
}

static LLVMValueRef count_bits(const folder *self, LLVMValueRef mask)
{
    return ir_intrinsic(self->unit, "llvm.ctpop", IR_VALUES(mask));
}

/* The ties at which the sum is odd. The low bit of `parity` is that of the sum before the first term. */
static LLVMValueRef find_odd_ties(const folder *self, LLVMValueRef ties, LLVMValueRef odd_terms,
                                  LLVMValueRef parity)
{
    LLVMValueRef running = apply(self, LLVMXor, odd_terms, apply_number(self, LLVMAnd, parity, 1));
    for (unsigned distance = 1; distance < IR_LONG_BITS; distance *= 2)
        running = apply(self, LLVMXor, running, apply_number(self, LLVMShl, running, distance));
    /* A carry takes each tie's bit over the other terms, to the next tie. */
    LLVMValueRef at_tie_before = apply(self, LLVMAdd, LLVMBuildNot(self->builder, ties, ""),
                                       apply_number(self, LLVMShl, apply(self, LLVMAnd, running, ties), 1));
    return apply(self, LLVMAnd, apply(self, LLVMXor, running, at_tie_before), ties);
}

/* What the ties add to the sum of the rounded terms. */
static LLVMValueRef correct_ties(const folder *self, const sum_range *range)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef long_type = self->unit->long_type;
    pad(self, FOLD_PADDING_TERMS);
    LLVMValueRef middle = spread(self, range->middle, IR_LONG_BITS);
    LLVMValueRef half = spread(self, range->half_unit, IR_LONG_BITS);
    LLVMValueRef first_parity = LLVMBuildIntCast2(builder, bits_of(self, self->value), long_type, false, "");
    sweep loop = sweep_begin(self, IR_LONG_BITS);
    LLVMValueRef parity = sweep_carry(self, &loop, first_parity);
    LLVMValueRef units = sweep_carry(self, &loop, LLVMConstNull(long_type));
    LLVMValueRef terms = sweep_terms(self, &loop);
    LLVMValueRef moved = apply(self, LLVMFAdd, middle, terms);
    LLVMValueRef error = apply(self, LLVMFSub, terms, apply(self, LLVMFSub, moved, middle));
    LLVMValueRef ups = as_mask(self, compare(self, error, LLVMRealOEQ, half));
    LLVMValueRef downs = as_mask(self, compare(self, error, LLVMRealOEQ, LLVMBuildFNeg(builder, half, "")));
    LLVMValueRef odd_terms =
        as_mask(self, LLVMBuildTrunc(builder, bits_of(self, moved),
                                     LLVMTypeOf(compare(self, terms, LLVMRealOEQ, terms)), ""));
    LLVMValueRef odd_ties = find_odd_ties(self, apply(self, LLVMXor, ups, downs), odd_terms, parity);
    LLVMValueRef change = apply(self, LLVMSub, count_bits(self, apply(self, LLVMAnd, odd_ties, ups)),
                                count_bits(self, apply(self, LLVMAnd, odd_ties, downs)));
    sweep_update(self, parity,
                 apply(self, LLVMAdd, parity, count_bits(self, apply(self, LLVMOr, odd_terms, odd_ties))));
    units = sweep_update(self, units, apply(self, LLVMAdd, units, change));
    sweep_end(self, &loop);
    return apply(self, LLVMFMul, LLVMBuildSIToFP(builder, units, self->type, ""), range->unit);
}

static LLVMValueRef rounded_to_unit(const folder *self, LLVMValueRef value, LLVMValueRef middle)
{
    return apply(self, LLVMFSub, apply(self, LLVMFAdd, middle, value), middle);
}

static LLVMValueRef is_between_units(const folder *self, LLVMValueRef value, LLVMValueRef middle)
{
    return compare(self, rounded_to_unit(self, value, middle), LLVMRealUNE, value);
}

/* Given the sum of the terms' magnitudes. If the range is infinite, all lie between units, as a NaN does. */
static void build_exact_sum(const folder *self, LLVMValueRef reach)
{
    reach = apply(self, LLVMFAdd, reach, magnitude(self, self->value));
    LLVMValueRef middle = range_of(self, times(self, reach, 8)).middle;
    ir_branch_if(self->unit, is_between_units(self, self->value, middle), self->chain);
    middle = spread(self, middle, self->lanes);
    LLVMValueRef neutral = spread(self, fold_neutral(self->kind, self->type), self->lanes);
    sweep loop = sweep_begin(self, self->lanes);
    LLVMValueRef total = sweep_carry(self, &loop, neutral);
    LLVMValueRef terms = sweep_terms(self, &loop);
    ir_branch_if(
        self->unit,
        ir_intrinsic(self->unit, "llvm.vector.reduce.or", IR_VALUES(is_between_units(self, terms, middle))),
        self->chain);
    total = sweep_update(self, total, apply(self, LLVMFAdd, total, terms));
    sweep_end(self, &loop);
    LLVMBuildRet(self->builder, apply(self, LLVMFAdd, self->value, sum_of_lanes(self, total)));
}

/* A term that is NaN counts in no bound, and makes the total NaN. */
static void build_sum(const folder *self)
{
    sum_range range = range_of(self, self->value);
    LLVMValueRef middle = spread(self, range.middle, self->lanes);
    LLVMValueRef zeros = LLVMConstNull(LLVMTypeOf(middle));
    sweep loop = sweep_begin(self, self->lanes);
    LLVMValueRef total = sweep_carry(self, &loop, zeros);
    LLVMValueRef falls = sweep_carry(self, &loop, zeros);
    LLVMValueRef rises = sweep_carry(self, &loop, zeros);
    LLVMValueRef worst = sweep_carry(self, &loop, zeros);
    LLVMValueRef terms = sweep_terms(self, &loop);
    LLVMValueRef rounded = rounded_to_unit(self, terms, middle);
    LLVMValueRef error = magnitude(self, apply(self, LLVMFSub, terms, rounded));
    total = sweep_update(self, total, apply(self, LLVMFAdd, total, rounded));
    falls = sweep_update(self, falls, apply(self, LLVMFAdd, falls, winner(self, terms, LLVMRealOLT, zeros)));
    rises = sweep_update(self, rises, apply(self, LLVMFAdd, rises, winner(self, terms, LLVMRealOGT, zeros)));
    worst = sweep_update(self, worst, winner(self, error, LLVMRealOGT, worst));
    sweep_end(self, &loop);

    falls = sum_of_lanes(self, falls);
    rises = sum_of_lanes(self, rises);
    LLVMBasicBlockRef in_range = ir_new_block(self->unit);
    ir_branch_if(self->unit, stays_in_range(self, &range, falls, rises), in_range);
    build_exact_sum(self, apply(self, LLVMFSub, rises, falls));
    ir_go_to(self->unit, in_range);
    total = sum_of_lanes(self, total);
    return_if(self, compare(self, extreme_of_lanes(self, worst, false), LLVMRealOLT, range.half_unit),
              apply(self, LLVMFAdd, self->value, total));
    total = apply(self, LLVMFAdd, total, correct_ties(self, &range));
    LLVMBuildRet(self->builder, apply(self, LLVMFAdd, self->value, total));
}

/* `if (x < least) least = x` keeps the first zero that it meets, whatever its sign. */
static void build_comparing_extreme(const folder *self)
{
    LLVMValueRef first = spread(self, self->value, self->lanes);
    sweep loop = sweep_begin(self, self->lanes);
    LLVMValueRef best = sweep_carry(self, &loop, first);
    best = sweep_update(self, best, updated(self, best, sweep_terms(self, &loop)));
    sweep_end(self, &loop);
    best = extreme_of_lanes(self, best, takes_less(self->kind));
    return_if(self, compare(self, best, LLVMRealOEQ, self->value), self->value);
    ir_branch_if(self->unit, compare(self, best, LLVMRealOEQ, LLVMConstNull(self->type)), self->chain);
    LLVMBuildRet(self->builder, best);
}

/* As Math.min, whose result has a minus sign if any value has one, and Math.max, if all have. */
static void build_extreme(const folder *self)
{
    bool is_least = takes_less(self->kind);
    LLVMValueRef first = spread(self, self->value, self->lanes);
    LLVMValueRef first_signs = bits_of(self, first);
    LLVMValueRef none = compare(self, first, LLVMRealPredicateFalse, first);
    sweep loop = sweep_begin(self, self->lanes);
    LLVMValueRef best = sweep_carry(self, &loop, first);
    LLVMValueRef signs = sweep_carry(self, &loop, first_signs);
    LLVMValueRef nans = sweep_carry(self, &loop, none);
    LLVMValueRef terms = sweep_terms(self, &loop);
    best = sweep_update(self, best, winner(self, terms, is_least ? LLVMRealOLT : LLVMRealOGT, best));
    signs = sweep_update(self, signs, apply(self, is_least ? LLVMOr : LLVMAnd, signs, bits_of(self, terms)));
    nans = sweep_update(self, nans, apply(self, LLVMOr, nans, compare(self, terms, LLVMRealUNO, terms)));
    sweep_end(self, &loop);
    ir_branch_if(self->unit, ir_intrinsic(self->unit, "llvm.vector.reduce.or", IR_VALUES(nans)), self->chain);
    signs = ir_intrinsic(self->unit, is_least ? "llvm.vector.reduce.or" : "llvm.vector.reduce.and",
                         IR_VALUES(signs));
    LLVMBuildRet(self->builder,
                 ir_intrinsic(self->unit, "llvm.copysign",
                              IR_VALUES(extreme_of_lanes(self, best, is_least),
                                        LLVMBuildBitCast(self->builder, signs, self->type, ""))));
}

static void define(compiler_unit *unit, LLVMValueRef function, carry_kind kind)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, 0));
    bool is_float = LLVMGetTypeKind(type) == LLVMFloatTypeKind;
    ir_begin_function(unit, function);
    folder self = {.unit = unit,
                   .builder = unit->builder,
                   .kind = kind,
                   .type = type,
                   .bits_type = is_float ? unit->int_type : unit->long_type,
                   .lanes = VECTOR_BITS / (is_float ? IR_INT_BITS : IR_LONG_BITS),
                   .fraction_bits = is_float ? FLOAT_FRACTION_BITS : DOUBLE_FRACTION_BITS,
                   .value = LLVMGetParam(function, 0),
                   .buffer = LLVMGetParam(function, 1),
                   .count = LLVMGetParam(function, 2),
                   .chain = ir_new_block(unit)};
    return_if(&self, compare(&self, self.value, LLVMRealUNO, self.value), self.value);
    pad(&self, self.lanes);
    if (kind == CARRY_SUM)
        build_sum(&self);
    else if (kind == CARRY_MIN || kind == CARRY_MAX)
        build_extreme(&self);
    else
        build_comparing_extreme(&self);
    ir_go_to(unit, self.chain);
    build_chain(&self);
}

LLVMValueRef fold_buffer(compiler_unit *unit, carry_kind kind, LLVMValueRef value, LLVMValueRef buffer,
                         LLVMValueRef count)
{
    char name[32];
    snprintf(name, sizeof name, "fold.%d.%s", (int)kind,
             LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind ? "float" : "double");
    LLVMValueRef result = ir_call(unit, name, LLVMTypeOf(value), IR_VALUES(value, buffer, count));
    LLVMValueRef function = LLVMGetCalledValue(result);
    if (LLVMIsDeclaration(function)) {
        LLVMBasicBlockRef caller = ir_here(unit);
        LLVMSetLinkage(function, LLVMInternalLinkage);
        ir_set_attribute(unit, function, "noinline", 0);
        ir_set_text_attribute(unit, function, "min-legal-vector-width", "0");
        define(unit, function, kind);
        ir_go_to(unit, caller);
    }
    return result;
}
