/*
 * A linear form is over iteration numbers, so each variable with a constant step has one. Its range comes
 * from putting in the loops' own limits, innermost first, which is exact for triangular nests too.
 */
#include "partition/ranges.h"

typedef __int128 wide;

static const int64_t largest_coefficient = (int64_t)1 << 40;
static const int64_t uncounted = (int64_t)1 << 62;
enum { GUESSED_ITERATIONS = 16 };

/* The iterations of a loop run from `first` to `last`, and also to at most `limit`. */
typedef struct {
    int64_t first, last;
    bool has_limit;
    linear_form limit;
} loop_bounds;

typedef struct {
    const nest *nest;
    const nest_binding *binding;
    const index_span *stretch;
    node_facts *nodes;
    loop_bounds bounds[NEST_MAX_DEPTH];
    int64_t outer_iterations;
} finder;

node_facts *ranges_allocate(const nest *source, arena *memory)
{
    node_facts *nodes = ARENA_NEW(memory, node_facts, source->nodes.count);
    for (size_t i = 0; nodes && i < source->nodes.count; i++) {
        if (nest_is_access(source->nodes.items[i]) &&
            !(nodes[i].subscripts = ARENA_NEW(memory, value_range, NEST_MAX_RANK)))
            return NULL;
        if (source->nodes.items[i]->inner &&
            !(nodes[i].caps = ARENA_NEW(memory, linear_form, FACTS_MAX_CAPS)))
            return NULL;
    }
    return nodes;
}

/* Adds a multiple of one form to another. False if that grows too large. */
static bool form_add(linear_form *sum, const linear_form *term, int64_t factor)
{
    wide constant = sum->constant + (wide)term->constant * factor;
    bool fits = constant == (int64_t)constant;
    sum->constant = (int64_t)constant;
    for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++) {
        wide coefficient = sum->coefficients[depth] + (wide)term->coefficients[depth] * factor;
        fits &= coefficient <= largest_coefficient && coefficient >= -largest_coefficient;
        sum->coefficients[depth] = (int64_t)coefficient;
    }
    return fits;
}

/* The most that the form times the sign can be. */
static wide extreme(const finder *self, const linear_form *original, int sign)
{
    linear_form form = {0};
    if (!form_add(&form, original, sign))
        return (wide)INT64_MAX + 1;
    wide total = 0;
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

static value_range range_of_form(const finder *self, const linear_form *form, java_kind kind)
{
    value_range all = interval_of_kind(kind);
    wide least = -extreme(self, form, -1);
    wide most = extreme(self, form, 1);
    if (least < all.least || most > all.most || least > all.most || most < all.least)
        return all;
    /* Where a loop never runs, the limits can cross. */
    return (value_range){true, *form, (int64_t)least, (int64_t)(most < least ? least : most)};
}

static value_range exactly(int64_t value)
{
    return (value_range){true, {.constant = value}, value, value};
}

static bool is_constant(const value_range *range)
{
    return range->is_linear && form_is_constant(&range->form);
}

static value_range *range_of(const finder *self, const nest_node *node)
{
    return &self->nodes[node->number].range;
}

static bool find_form(const nest_node *node, const value_range *operands, linear_form *form)
{
    const value_range *left = &operands[0];
    const value_range *right = &operands[1];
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
static bool fold(const nest_node *node, const value_range *operands, value_range *out)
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
static value_range range_of_comparison(const finder *self, const nest_node *node, const value_range *operands)
{
    value_range unknown = {.least = 0, .most = 1};
    if (nest_is_floating(node->operands[0]->kind))
        return unknown;
    wide least = (wide)operands[0].least - operands[1].most;
    wide most = (wide)operands[0].most - operands[1].least;
    linear_form difference = operands[0].form;
    if (operands[0].is_linear && operands[1].is_linear && form_add(&difference, &operands[1].form, -1)) {
        least = -extreme(self, &difference, -1);
        most = extreme(self, &difference, 1);
    }
    if (node->operation == NEST_EQUAL)
        return least > 0 || most < 0 ? exactly(0) : !least && !most ? exactly(1) : unknown;
    return most < 0 ? exactly(1) : least >= 0 ? exactly(0) : unknown;
}

static value_range range_of_operation(const finder *self, const nest_node *node)
{
    value_range operands[NEST_MAX_RANK] = {0};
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
    value_range range;
    if (find_form(node, operands, &form))
        return range_of_form(self, &form, node->kind);
    return are_constant && fold(node, operands, &range) ? range : interval_of_operation(node, operands);
}

/* What `node` adds to the carried variable, if that is the same in every iteration. */
static bool find_step(const finder *self, const nest_node *carried, const nest_node *node, wide *step)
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
    return *step <= largest_coefficient && *step >= -largest_coefficient;
}

static value_range range_of_carried(const finder *self, const nest_node *node)
{
    const value_range *first = range_of(self, node->operands[0]);
    wide step;
    if (!first->is_linear || !find_step(self, node, node->next, &step))
        return interval_of_kind(node->kind);
    linear_form form = first->form;
    form.coefficients[node->loop->depth] = (int64_t)step;
    return range_of_form(self, &form, node->kind);
}

/* Nothing goes on from a load that is out of range. */
static value_range range_of_load(const finder *self, const nest_node *node)
{
    const array_binding *array = &self->binding->arrays[self->binding->arrays[node->index].identity];
    const value_range *subscript = range_of(self, node->operands[0]);
    int64_t first = subscript->least > 0 ? subscript->least : 0;
    int64_t last = subscript->most < array->dimensions[0] ? subscript->most : array->dimensions[0] - 1;
    if (!array->ascending || !nest_is_true(node->guard) || first > last)
        return interval_of_kind(self->nest->arrays.items[node->index].element);
    return (value_range){.least = array->ascending[first], .most = array->ascending[last]};
}

static value_range range_of_value(const finder *self, const nest_node *node)
{
    if (nest_is_floating(node->kind) || node->kind == JAVA_REFERENCE)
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
        return node->kind == JAVA_BOOLEAN ? (value_range){.most = 1} : interval_of_kind(node->kind);
    default:
        return range_of_operation(self, node);
    }
}

static void note_subscripts(const finder *self, const nest_node *access)
{
    node_facts *facts = &self->nodes[access->number];
    for (uint32_t i = 0; i < access->operand_count; i++)
        facts->subscripts[i] = *range_of(self, access->operands[i]);
    linear_form offset = facts->subscripts[0].form;
    offset.coefficients[0] = 0;
    facts->row_offset =
        facts->subscripts[0].is_linear ? range_of_form(self, &offset, JAVA_LONG) : (value_range){0};
}

static void visit_loop(finder *self, const nest_loop *loop, double runs);

/* With `runs` negative it only looks again at the values, and leaves loops and subscripts as they are. */
static void visit(finder *self, const nest_nodes *nodes, size_t from, size_t to, double runs)
{
    for (size_t i = from; i < to; i++) {
        const nest_node *node = nodes->items[i];
        node_facts *facts = &self->nodes[node->number];
        if (node->kind != JAVA_VOID)
            facts->range = range_of_value(self, node);
        if (runs < 0)
            continue;
        facts->runs = runs;
        if (nest_is_access(node))
            note_subscripts(self, node);
        if (node->inner)
            visit_loop(self, node->inner, runs);
    }
}

static void visit_header(finder *self, const nest_loop *loop, loop_bounds bounds, double runs)
{
    self->bounds[loop->depth] = bounds;
    visit(self, &loop->carried, 0, loop->carried.count, runs);
    visit(self, &loop->body, 0, loop->header_count, runs);
}

/* A loop's test, or that a stop is not taken, as "this form is not negative". */
static bool form_of_test(const finder *self, const nest_node *test, linear_form *form)
{
    bool is_stop = test->operation == NEST_STOP;
    test = is_stop ? test->guard : test;
    if (test->operation != NEST_CHOOSE || test->operands[0]->operation == NEST_RESULT ||
        test->operands[1]->operation != NEST_CONSTANT || test->operands[2]->operation != NEST_CONSTANT)
        return false;
    const nest_node *comparison = test->operands[0];
    const value_range *left = range_of(self, comparison->operands[0]);
    const value_range *right = range_of(self, comparison->operands[1]);
    bool holds = nest_is_true(test->operands[1]) != is_stop;
    *form = (linear_form){0};
    if (!left->is_linear || !right->is_linear || !form_add(form, &right->form, 1) ||
        !form_add(form, &left->form, -1))
        return false;
    int sign = holds ? 1 : -1;
    if (comparison->operation == NEST_EQUAL) {
        /* `i != n` counts like `i < n` or `i > n`, if i moves towards n one at a time. */
        int64_t step = test->loop ? form->coefficients[test->loop->depth] : 0;
        linear_form start = *form;
        start.coefficients[test->loop ? test->loop->depth : 0] = 0;
        if (holds || (step != 1 && step != -1) || extreme(self, &start, (int)step) > 0)
            return false;
        sign = (int)-step;
    }
    linear_form difference = *form;
    *form = (linear_form){.constant = comparison->operation == NEST_EQUAL || holds ? -1 : 0};
    return form_add(form, &difference, sign);
}

static int64_t floor_divide(wide dividend, int64_t divisor)
{
    wide quotient = dividend / divisor - (dividend % divisor < 0);
    return quotient < -1 ? -1 : quotient > uncounted ? uncounted : (int64_t)quotient;
}

/* Solves the test for the loop's own iteration. */
static bool bounds_of_test(const finder *self, const nest_loop *loop, const nest_node *condition,
                           linear_form *test, loop_bounds *out)
{
    if (!form_of_test(self, condition, test) || test->coefficients[loop->depth] >= 0)
        return false;
    int64_t step = -test->coefficients[loop->depth];
    linear_form rest = *test;
    rest.coefficients[loop->depth] = 0;
    *out = (loop_bounds){.last = floor_divide(extreme(self, &rest, 1), step),
                         .has_limit = !form_is_constant(&rest)};
    out->limit.constant = (int64_t)((wide)rest.constant / step - (rest.constant % step < 0));
    for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++) {
        out->has_limit &= rest.coefficients[depth] % step == 0;
        out->limit.coefficients[depth] = rest.coefficients[depth] / step;
    }
    return true;
}

/* The header runs once more than the rest; and at least once, which no limit that may be negative tells. */
static loop_bounds of_header(loop_bounds bounds)
{
    return (loop_bounds){.last = bounds.last + 1};
}

/* The test is first read as if nothing could overflow, and then again with the bounds that this gave. */
static bool count_by(finder *self, const nest_loop *loop, const nest_node *test, loop_bounds *out)
{
    linear_form *limit = &self->nodes[loop->node->number].limit;
    size_t end = test == loop->test ? loop->header_count : loop->body.count;
    visit_header(self, loop, (loop_bounds){0}, -1);
    visit(self, &loop->body, loop->header_count, end, -1);
    if (!bounds_of_test(self, loop, test, limit, out))
        return false;
    visit_header(self, loop, of_header(*out), -1);
    visit(self, &loop->body, loop->header_count, end, -1);
    linear_form again;
    return form_of_test(self, test, &again);
}

static bool count_loop(finder *self, const nest_loop *loop, loop_bounds *out)
{
    if (loop->depth || !nest_ends_by_stop(self->nest))
        return count_by(self, loop, loop->test, out);
    VECTOR_EACH (node, &loop->body) {
        if ((*node)->operation == NEST_STOP && count_by(self, loop, *node, out))
            return true;
    }
    return false;
}

/* In `i < n && i < first + size`, the second condition is a way out that may bound the loop far better. */
static void bound_by_exit(finder *self, const nest_loop *loop, loop_bounds *bounds)
{
    linear_form form;
    loop_bounds passing;
    visit_header(self, loop, *bounds, -1);
    visit(self, &loop->body, loop->header_count, loop->body.count, -1);
    if (bounds_of_test(self, loop, loop->again, &form, &passing) && passing.last + 1 < bounds->last)
        *bounds = (loop_bounds){.last = passing.last + 1};
}

static double guess_iterations(const finder *self, const loop_bounds *bounds)
{
    double most = (double)(bounds->last - bounds->first + 1);
    double least = bounds->has_limit ? (double)(1 - extreme(self, &bounds->limit, -1)) : most;
    return (most + (least > 0 ? least : 0)) / 2;
}

/* Adds a cap for each linear value that the node is at most, or with a negative sign at least. */
static void add_caps(const finder *self, const nest_node *node, int sign, linear_form cap, node_facts *loop)
{
    enum { MAX_NESTING = FACTS_MAX_CAPS };
    const nest_node *pending[MAX_NESTING + 1] = {node};
    for (size_t count = 1, opened = 0; count && loop->cap_count < FACTS_MAX_CAPS;) {
        node = pending[--count];
        loop->caps[loop->cap_count] = cap;
        if (range_of(self, node)->is_linear) {
            loop->cap_count += form_add(&loop->caps[loop->cap_count], &range_of(self, node)->form, sign);
        } else if (nest_extreme_of(node) == (sign > 0 ? NEST_MIN : NEST_MAX) && opened++ < MAX_NESTING) {
            pending[count++] = node->operands[node->operand_count - 1];
            pending[count++] = node->operands[node->operand_count - 2];
        }
    }
}

/* Gives the last iteration that they allow. */
static int64_t find_caps(const finder *self, const nest_loop *loop)
{
    node_facts *known = &self->nodes[loop->node->number];
    const nest_node *sides[2];
    int64_t last = uncounted;
    int gap = nest_test_sides(loop, sides);
    known->cap_count = 0;
    for (int side = 0; side < 2 && gap >= 0; side++) {
        linear_form cap = {.constant = -gap};
        const value_range *other = range_of(self, sides[!side]);
        if (other->is_linear && form_add(&cap, &other->form, side ? -1 : 1))
            add_caps(self, sides[side], side ? 1 : -1, cap, known);
    }
    for (uint32_t i = 0; i < known->cap_count; i++) {
        linear_form rest = known->caps[i];
        int64_t step = -rest.coefficients[loop->depth];
        rest.coefficients[loop->depth] = 0;
        if (step > 0 && floor_divide(extreme(self, &rest, 1), step) < last)
            last = floor_divide(extreme(self, &rest, 1), step);
    }
    return last;
}

/* As count_loop, for an inner loop such as a tile's, which ends at the lesser of two bounds. */
static bool cap_loop(finder *self, const nest_loop *loop, loop_bounds *out)
{
    visit_header(self, loop, (loop_bounds){0}, -1);
    *out = (loop_bounds){.last = find_caps(self, loop)};
    visit_header(self, loop, of_header(*out), -1);
    return out->last < uncounted && find_caps(self, loop) <= out->last;
}

/* A variable that climbs while it is below a bound lies between its first value and that, whatever they are.
 */
static void bound_climber(const finder *self, const nest_loop *loop)
{
    const nest_node *sides[2];
    int gap = nest_test_sides(loop, sides);
    if (gap < 0)
        return;
    const nest_node *variable = sides[0];
    wide most = (wide)range_of(self, sides[1])->most - gap;
    wide step;
    if (variable->operation != NEST_CARRIED || variable->loop != loop ||
        range_of(self, variable)->is_linear || !find_step(self, variable, variable->next, &step) ||
        step <= 0 || most + step > interval_of_kind(variable->kind).most)
        return;
    int64_t least = range_of(self, variable->operands[0])->least;
    *range_of(self, variable) = (value_range){.least = least, .most = most < least ? least : (int64_t)most};
}

static void visit_loop(finder *self, const nest_loop *loop, double runs)
{
    loop_bounds bounds;
    bool is_counted = self->nodes[loop->node->number].is_counted = count_loop(self, loop, &bounds);
    bool is_capped = !is_counted && loop->depth && cap_loop(self, loop, &bounds);
    if (!is_capped)
        self->nodes[loop->node->number].cap_count = 0;
    if (!is_counted && !is_capped)
        bounds = (loop_bounds){.last = uncounted};
    else if (!nest_is_true(loop->again))
        bound_by_exit(self, loop, &bounds);
    if (!loop->depth)
        self->outer_iterations = is_counted ? bounds.last + 1 : -1;
    if (!loop->depth && self->stretch)
        bounds = (loop_bounds){.first = self->stretch->first, .last = self->stretch->end - 1};
    runs *= is_counted || is_capped ? guess_iterations(self, &bounds) : GUESSED_ITERATIONS;
    visit_header(self, loop, loop->depth ? of_header(bounds) : bounds, runs);

    /* What the header computed has a narrower range in the rest. */
    if (bounds.last < bounds.first)
        bounds.last = bounds.first;
    visit_header(self, loop, bounds, -1);
    if (!is_counted)
        bound_climber(self, loop);
    visit(self, &loop->body, loop->header_count, loop->body.count, runs);
    self->bounds[loop->depth] = (loop_bounds){0};
}

int64_t ranges_find(const nest *source, const nest_binding *binding, const index_span *stretch,
                    node_facts *nodes)
{
    finder self = {.nest = source, .binding = binding, .stretch = stretch, .nodes = nodes};
    visit(&self, &source->before, 0, source->before.count, 1);
    return self.outer_iterations;
}
