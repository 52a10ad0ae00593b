/*
 * Walks a nest, and bounds each loop before it looks at the values inside (forms.h).
 *
 * A loop is counted if its test can be written as "this linear form is not negative", with a form that falls
 * in each iteration. For `for (i = 5; i < 15; i += 2)` that is 9 - 2 p, so the last iteration p is 4. But a
 * form holds only if nothing overflows, which depends on the bounds. So the test is read first for iteration
 * 0 alone, and then again under the bounds that this gave. `for (i = 0; i <= Integer.MAX_VALUE; i++)` fails
 * the second reading, and is not counted.
 *
 * An inner loop that is not counted may still have caps: `j < Math.min(n, first + 8)` runs only while j is
 * below each of the two. With no caps either, it may run any number of times, and its counter has no form.
 */
#include "compiler/nests/value_ranges.h"

#include "compiler/nests/forms.h"

static const int64_t uncounted = SPAN_LIMIT - 2; /* with room for the header and an exit */
enum { GUESSED_ITERATIONS = 16 };

node_facts *ranges_allocate(const nest *source, arena *memory)
{
    node_facts *nodes = ARENA_NEW(memory, node_facts, source->nodes.count);
    for (size_t i = 0; nodes && i < source->nodes.count; i++) {
        if (nest_is_access(source->nodes.items[i]) &&
            !(nodes[i].subscripts = ARENA_NEW(memory, nest_range, NEST_MAX_RANK)))
            return NULL;
        if (source->nodes.items[i]->inner &&
            !(nodes[i].caps = ARENA_NEW(memory, linear_form, FACTS_MAX_CAPS)))
            return NULL;
    }
    return nodes;
}

static void note_subscripts(const range_finder *self, const nest_node *access)
{
    node_facts *facts = &self->nodes[access->number];
    for (uint32_t i = 0; i < access->operand_count; i++)
        facts->subscripts[i] = *range_of(self, access->operands[i]);
    linear_form offset = facts->subscripts[0].form;
    offset.coefficients[0] = 0;
    facts->row_offset =
        facts->subscripts[0].is_linear ? range_of_form(self, &offset, JAVA_LONG) : (nest_range){0};
}

static void visit_loop(range_finder *self, const nest_loop *loop, double runs);

/* With `runs` negative it only looks again at the values, and leaves loops and subscripts as they are. */
static void visit(range_finder *self, const nest_nodes *nodes, size_t from, size_t to, double runs)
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

static void visit_header(range_finder *self, const nest_loop *loop, loop_bounds bounds, double runs)
{
    self->bounds[loop->depth] = bounds;
    visit(self, &loop->carried, 0, loop->carried.count, runs);
    visit(self, &loop->body, 0, loop->header_count, runs);
}

/* A loop's test, or that a stop is not taken, as "this form is not negative". */
static bool form_of_test(const range_finder *self, const nest_node *test, linear_form *form)
{
    bool is_stop = test->operation == NEST_STOP;
    test = is_stop ? test->predicate : test;
    if (test->operation != NEST_CHOOSE || test->operands[0]->operation == NEST_RESULT ||
        test->operands[1]->operation != NEST_CONSTANT || test->operands[2]->operation != NEST_CONSTANT)
        return false;
    const nest_node *comparison = test->operands[0];
    const nest_range *left = range_of(self, comparison->operands[0]);
    const nest_range *right = range_of(self, comparison->operands[1]);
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
        if (holds || (step != 1 && step != -1) || form_extreme(self, &start, (int)step) > 0)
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
static bool bounds_of_test(const range_finder *self, const nest_loop *loop, const nest_node *condition,
                           linear_form *test, loop_bounds *out)
{
    if (!form_of_test(self, condition, test) || test->coefficients[loop->depth] >= 0)
        return false;
    int64_t step = -test->coefficients[loop->depth];
    linear_form rest = *test;
    rest.coefficients[loop->depth] = 0;
    *out = (loop_bounds){.last = floor_divide(form_extreme(self, &rest, 1), step),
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

/* Finds the ranges of the header, and of the body up to `end`, under bounds that are only supposed. */
static void try_bounds(range_finder *self, const nest_loop *loop, loop_bounds bounds, size_t end)
{
    visit_header(self, loop, bounds, -1);
    visit(self, &loop->body, loop->header_count, end, -1);
}

/* The test is first read as if nothing could overflow, and then again with the bounds that this gave. */
static bool count_by(range_finder *self, const nest_loop *loop, const nest_node *test, loop_bounds *out)
{
    linear_form *limit = &self->nodes[loop->node->number].limit;
    size_t end = test == loop->test ? loop->header_count : loop->body.count;
    try_bounds(self, loop, (loop_bounds){0}, end);
    if (!bounds_of_test(self, loop, test, limit, out))
        return false;
    try_bounds(self, loop, of_header(*out), end);
    linear_form again;
    return form_of_test(self, test, &again);
}

static bool count_loop(range_finder *self, const nest_loop *loop, loop_bounds *out)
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
static void bound_by_exit(range_finder *self, const nest_loop *loop, loop_bounds *bounds)
{
    linear_form form;
    loop_bounds passing;
    try_bounds(self, loop, *bounds, loop->body.count);
    if (bounds_of_test(self, loop, loop->again, &form, &passing) && passing.last + 1 < bounds->last)
        *bounds = (loop_bounds){.last = passing.last + 1};
}

static double guess_iterations(const range_finder *self, const loop_bounds *bounds)
{
    double most = (double)(bounds->last - bounds->first + 1);
    double least = bounds->has_limit ? (double)(1 - form_extreme(self, &bounds->limit, -1)) : most;
    return (most + (least > 0 ? least : 0)) / 2;
}

/* Adds a cap for each linear value that the node is at most, or with a negative sign at least. */
static void add_caps(const range_finder *self, const nest_node *node, int sign, linear_form cap,
                     node_facts *loop)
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
static int64_t find_caps(const range_finder *self, const nest_loop *loop)
{
    node_facts *known = &self->nodes[loop->node->number];
    const nest_node *sides[2];
    int64_t last = uncounted;
    int gap = nest_test_sides(loop, sides);
    known->cap_count = 0;
    for (int side = 0; side < 2 && gap >= 0; side++) {
        linear_form cap = {.constant = -gap};
        const nest_range *other = range_of(self, sides[!side]);
        if (other->is_linear && form_add(&cap, &other->form, side ? -1 : 1))
            add_caps(self, sides[side], side ? 1 : -1, cap, known);
    }
    for (uint32_t i = 0; i < known->cap_count; i++) {
        linear_form rest = known->caps[i];
        int64_t step = -rest.coefficients[loop->depth];
        rest.coefficients[loop->depth] = 0;
        if (step > 0 && floor_divide(form_extreme(self, &rest, 1), step) < last)
            last = floor_divide(form_extreme(self, &rest, 1), step);
    }
    return last;
}

/* As count_loop, for an inner loop such as a tile's, which ends at the lesser of two bounds. */
static bool cap_loop(range_finder *self, const nest_loop *loop, loop_bounds *out)
{
    visit_header(self, loop, (loop_bounds){0}, -1);
    *out = (loop_bounds){.last = find_caps(self, loop)};
    visit_header(self, loop, of_header(*out), -1);
    return out->last < uncounted && find_caps(self, loop) <= out->last;
}

/*
 * A variable that climbs while it is below a bound lies between its first value and that, whatever they are.
 */
static void bound_climber(const range_finder *self, const nest_loop *loop)
{
    const nest_node *sides[2];
    int gap = nest_test_sides(loop, sides);
    if (gap < 0)
        return;
    const nest_node *variable = sides[0];
    wide most = (wide)range_of(self, sides[1])->most - gap;
    wide step;
    if (variable->operation != NEST_CARRIED || variable->loop != loop ||
        range_of(self, variable)->is_linear || !form_find_step(self, variable, variable->next, &step) ||
        step <= 0 || most + step > interval_of_kind(variable->kind).most)
        return;
    int64_t least = range_of(self, variable->operands[0])->least;
    *range_of(self, variable) = (nest_range){.least = least, .most = most < least ? least : (int64_t)most};
}

static void visit_loop(range_finder *self, const nest_loop *loop, double runs)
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
    self->nodes[loop->node->number].most_iterations = bounds.last + 1;
    if (!loop->depth)
        self->outer_iterations = is_counted ? bounds.last + 1 : -1;
    if (!loop->depth && self->iteration_range)
        bounds = (loop_bounds){.first = self->iteration_range->first, .last = self->iteration_range->end - 1};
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

int64_t ranges_find(const nest *source, const nest_binding *binding, const index_span *iteration_range,
                    node_facts *nodes)
{
    range_finder self = {
        .nest = source, .binding = binding, .iteration_range = iteration_range, .nodes = nodes};
    visit(&self, &source->before, 0, source->before.count, 1);
    return self.outer_iterations;
}
