/*
 * A linear form gives an integer as a constant plus multiples of the iteration numbers of the loops around
 * it. The inputs are known, so they are constants too. In
 *
 *     for (i = 5; i < 15; i++) for (j = 0; j <= i; j++) ... a[100 * i + j]
 *
 * with iterations p and q, i is 5 + p, j is q, and the subscript is 500 + 100 p + q.
 *
 * The range of a form comes from putting in the loops' limits, innermost first: q is at most 5 + p, and then
 * p at most 9. That is exact for triangular nests too. A value keeps its form only if that range fits its
 * type, so a form never hides an overflow. A value with no form gets its range from those of its operands
 * (intervals.h).
 */
#include "compiler/nests/forms.h"

bool form_add(linear_form *sum, const linear_form *term, int64_t factor)
{
    wide constant = sum->constant + (wide)term->constant * factor;
    bool fits = constant == (int64_t)constant;
    sum->constant = (int64_t)constant;
    for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++) {
        wide coefficient = sum->coefficients[depth] + (wide)term->coefficients[depth] * factor;
        fits &= coefficient <= FORM_MOST_COEFFICIENT && coefficient >= -FORM_MOST_COEFFICIENT;
        sum->coefficients[depth] = (int64_t)coefficient;
    }
    return fits;
}

wide form_extreme(const range_finder *self, const linear_form *original, int sign)
{
    linear_form form = {0};
    for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++)
        form.coefficients[depth] = original->coefficients[depth] * sign;
    wide total = (wide)original->constant * sign;
    for (size_t depth = NEST_MAX_DEPTH; depth-- > 0;) {
        const loop_bounds *bounds = &self->bounds[depth];
        int64_t coefficient = form.coefficients[depth];
        if (!coefficient)
            continue;
        linear_form without = form;
        if (coefficient > 0 && bounds->has_limit && form_add(&without, &bounds->limit, coefficient))
            form = without;
        else
            total += (wide)coefficient * (coefficient > 0 ? bounds->last : bounds->first);
    }
    return total + form.constant;
}

nest_range range_of_form(const range_finder *self, const linear_form *form, java_kind kind)
{
    nest_range all = interval_of_kind(kind);
    wide least = -form_extreme(self, form, -1);
    wide most = form_extreme(self, form, 1);
    if (least < all.least || most > all.most || least > all.most || most < all.least)
        return all;
    /* Where a loop never runs, the limits can cross. */
    return (nest_range){true, *form, (int64_t)least, (int64_t)(most < least ? least : most)};
}

static nest_range exactly(int64_t value)
{
    return (nest_range){true, {.constant = value}, value, value};
}

static bool is_constant(const nest_range *range)
{
    return range->is_linear && form_is_constant(&range->form);
}

static bool find_form(const nest_node *node, const nest_range *operands, linear_form *form)
{
    const nest_range *left = &operands[0];
    const nest_range *right = &operands[1];
    *form = (linear_form){0};
    if (!left->is_linear || (node->operand_count > 1 && !right->is_linear))
        return false;
    int64_t distance = right->least & (node->kind == JAVA_LONG ? 63 : 31);
    switch (node->operation) {
    case NEST_ADD:
    case NEST_SUBTRACT:
        *form = left->form;
        return form_add(form, &right->form, node->operation == NEST_ADD ? 1 : -1);
    case NEST_NEGATE:
    case NEST_CONVERT:
        return form_add(form, &left->form, node->operation == NEST_CONVERT ? 1 : -1);
    case NEST_MULTIPLY:
        return is_constant(right) ? form_add(form, &left->form, right->least)
                                  : is_constant(left) && form_add(form, &right->form, left->least);
    case NEST_SHIFT_LEFT:
        return is_constant(right) && distance < 63 && form_add(form, &left->form, (int64_t)1 << distance);
    default:
        return false;
    }
}

/* Intervals lose these even when both operands are known. */
static bool fold(const nest_node *node, const nest_range *operands, nest_range *out)
{
    int64_t left = operands[0].least;
    int64_t right = operands[1].least;
    switch (node->operation) {
    case NEST_AND:
        *out = exactly(left & right);
        return true;
    case NEST_OR:
        *out = exactly(left | right);
        return true;
    case NEST_REMAINDER:
        *out = exactly(right > 0 ? left % right : 0);
        return right > 0;
    default:
        *out = interval_of_operation(node, operands);
        if (out->least == out->most)
            *out = exactly(out->least);
        return true;
    }
}

/* A predicate's range is within 0 to 1. */
static nest_range range_of_comparison(const range_finder *self, const nest_node *node,
                                      const nest_range *operands)
{
    nest_range unknown = {.least = 0, .most = 1};
    if (java_kind_is_floating(node->operands[0]->kind))
        return unknown;
    wide least = (wide)operands[0].least - operands[1].most;
    wide most = (wide)operands[0].most - operands[1].least;
    linear_form difference = operands[0].form;
    if (operands[0].is_linear && operands[1].is_linear && form_add(&difference, &operands[1].form, -1)) {
        least = -form_extreme(self, &difference, -1);
        most = form_extreme(self, &difference, 1);
    }
    if (node->operation == NEST_EQUAL)
        return least > 0 || most < 0 ? exactly(0) : !least && !most ? exactly(1) : unknown;
    return most < 0 ? exactly(1) : least >= 0 ? exactly(0) : unknown;
}

static nest_range range_of_operation(const range_finder *self, const nest_node *node)
{
    nest_range operands[NEST_MAX_RANK] = {0};
    bool are_constant = true;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        operands[i] = *range_of(self, node->operands[i]);
        are_constant &= is_constant(&operands[i]);
    }
    if (node->operation >= NEST_EQUAL && node->operation <= NEST_LESS_OR_EQUAL)
        return range_of_comparison(self, node, operands);
    if (node->operation == NEST_CHOOSE && is_constant(&operands[0]))
        return operands[operands[0].least ? 1 : 2];
    linear_form form;
    nest_range range;
    if (find_form(node, operands, &form))
        return range_of_form(self, &form, node->kind);
    return are_constant && fold(node, operands, &range) ? range : interval_of_operation(node, operands);
}

bool form_find_step(const range_finder *self, const nest_node *carried, const nest_node *node, wide *step)
{
    *step = 0;
    while (node != carried) {
        if (node->operation != NEST_ADD && node->operation != NEST_SUBTRACT)
            return false;
        bool is_swapped = node->operation == NEST_ADD && node->operands[1]->loop == carried->loop;
        const nest_node *amount = node->operands[!is_swapped];
        if (amount->loop == carried->loop || !is_constant(range_of(self, amount)))
            return false;
        *step += (wide)range_of(self, amount)->least * (node->operation == NEST_ADD ? 1 : -1);
        node = node->operands[is_swapped];
    }
    return *step <= FORM_MOST_COEFFICIENT && *step >= -FORM_MOST_COEFFICIENT;
}

static nest_range range_of_carried(const range_finder *self, const nest_node *node)
{
    const nest_range *first = range_of(self, node->operands[0]);
    wide step;
    if (!first->is_linear || !form_find_step(self, node, node->next, &step))
        return interval_of_kind(node->kind);
    linear_form form = first->form;
    form.coefficients[node->loop->depth] = (int64_t)step;
    return range_of_form(self, &form, node->kind);
}

/* Nothing goes on from a load that is out of range. */
static nest_range range_of_load(const range_finder *self, const nest_node *node)
{
    const array_binding *array = &self->binding->arrays[self->binding->arrays[node->index].identity];
    const nest_range *subscript = range_of(self, node->operands[0]);
    int64_t first = subscript->least > 0 ? subscript->least : 0;
    int64_t last = subscript->most < array->dimensions[0] ? subscript->most : array->dimensions[0] - 1;
    if (!array->ascending || !nest_is_true(node->predicate) || first > last)
        return interval_of_kind(self->nest->arrays.items[node->index].element);
    return (nest_range){.least = array->ascending[first], .most = array->ascending[last]};
}

nest_range range_of_value(const range_finder *self, const nest_node *node)
{
    if (java_kind_is_floating(node->kind) || node->kind == JAVA_REFERENCE)
        return interval_of_kind(JAVA_LONG);
    switch (node->operation) {
    case NEST_CONSTANT:
        return exactly((int64_t)node->bits);
    case NEST_INPUT:
        return exactly((int64_t)self->binding->inputs[node->index]);
    case NEST_CARRIED:
        return range_of_carried(self, node);
    case NEST_LOAD:
        return range_of_load(self, node);
    case NEST_RESULT:
        return node->kind == JAVA_BOOLEAN ? (nest_range){.most = 1} : interval_of_kind(node->kind);
    default:
        return range_of_operation(self, node);
    }
}
