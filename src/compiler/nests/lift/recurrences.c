/*
 * Two rewritings, each of which keeps the nest's results.
 *
 * In `a[i] = a[i - 1] + x` the load gives what the iteration before stored, which looks like a dependence. It
 * becomes a carried variable that starts with the host's reading of the first element: `t = t + x; a[i] = t`.
 * That is a sum like any other, and the array is only written. The store must be made in every iteration, and
 * be the only one that could touch the array.
 *
 * After `for (j = first; j < end; j++) k += step`, k is its first value plus (max(end, first) - first) *
 * step. Unlike a loop's result, that formula can have a linear form.
 */
#include "compiler/nests/lift/recurrences.h"

#include <string.h>

/* A variable of the outer loop, plus a constant. */
typedef struct {
    const nest_node *variable;
    int64_t offset;
} shifted;

static shifted shifted_of(const nest_node *node)
{
    enum { MOST_OFFSET = 1 << 16 };
    bool shifts = node->operation == NEST_ADD || node->operation == NEST_SUBTRACT;
    if (!shifts || node->operands[1]->operation != NEST_CONSTANT ||
        node->operands[1]->bits + MOST_OFFSET > (uint64_t)2 * MOST_OFFSET)
        return (shifted){node, 0};
    int64_t offset = (int64_t)node->operands[1]->bits;
    return (shifted){node->operands[0], node->operation == NEST_ADD ? offset : -offset};
}

static bool is_plain_access(const nest *source, const nest_node *node)
{
    return node->loop == source->loop && node->operand_count == 1 && nest_is_true(node->predicate);
}

/* NULL if there is another store whose array might turn out to be the same. */
static const nest_node *only_store(const nest *source, uint32_t array)
{
    const nest_array *mine = &source->arrays.items[array];
    const nest_node *found = NULL;
    VECTOR_EACH (node, &source->nodes) {
        const nest_array *other =
            (*node)->operation == NEST_STORE ? &source->arrays.items[(*node)->index] : NULL;
        if (!other || other->element != mine->element || other->is_resident != mine->is_resident)
            continue;
        if (found || other != mine)
            return NULL;
        found = *node;
    }
    return found;
}

/* A narrow element would not give back all of what was stored. */
static const nest_node *store_before(const nest *source, const nest_node *load)
{
    const nest_node *store = is_plain_access(source, load) ? only_store(source, load->index) : NULL;
    if (!store || !is_plain_access(source, store) || source->arrays.items[load->index].element != load->kind)
        return NULL;
    shifted read = shifted_of(load->operands[0]);
    shifted written = shifted_of(store->operands[0]);
    if (read.variable != written.variable || read.variable->operation != NEST_CARRIED ||
        source->inputs.items[read.variable->operands[0]->index].source != NEST_FROM_LOCAL)
        return NULL;
    shifted next = shifted_of(read.variable->next);
    return next.variable == read.variable && next.offset && read.offset + next.offset == written.offset
               ? store
               : NULL;
}

/* Gives the place that it had. */
static size_t move_to_front(nest_nodes *nodes, nest_node *node)
{
    size_t place = 0;
    while (nodes->items[place] != node)
        place++;
    memmove((void *)(nodes->items + 1), (const void *)nodes->items, place * sizeof *nodes->items);
    nodes->items[0] = node;
    return place;
}

static void carry(graph *nodes, size_t position, const nest_node *store)
{
    nest *built = nodes->nest;
    nest_nodes *body = &built->loop->body;
    nest_node *load = body->items[position];
    shifted read = shifted_of(load->operands[0]);
    nest_node *first = graph_input(nodes, (nest_input){.source = NEST_FROM_ELEMENT,
                                                       .kind = load->kind,
                                                       .index = read.variable->operands[0]->index,
                                                       .parent = built->arrays.items[load->index].input,
                                                       .offset = (int32_t)read.offset});
    if (graph_failed(nodes) || !graph_check_memory(nodes, vector_push(&built->loop->carried, load)))
        return;
    move_to_front(&built->before, first);
    for (size_t number = move_to_front(&built->nodes, first) + 1; number-- > 0;)
        built->nodes.items[number]->number = (uint32_t)number;
    memmove((void *)(body->items + position), (const void *)(body->items + position + 1),
            (--body->count - position) * sizeof *body->items);
    load->operation = NEST_CARRIED;
    load->operands[0] = first;
    load->predicate = NULL;
    load->next = store->stored;
}

void lift_recurrences(graph *nodes)
{
    const nest *built = nodes->nest;
    for (size_t i = built->loop->body.count; i-- > 0 && built->loop->carried.count < NEST_MAX_CARRIED;) {
        const nest_node *node = built->loop->body.items[i];
        const nest_node *store = node->operation == NEST_LOAD ? store_before(built, node) : NULL;
        if (store)
            carry(nodes, i, store);
    }
}

/* What each iteration adds to the variable, if its loop does not change that. */
static nest_node *step_of(const nest_node *variable)
{
    const nest_node *next = variable->operation == NEST_CARRIED ? variable->next : NULL;
    bool steps = next && !java_kind_is_floating(variable->kind) && next->operation == NEST_ADD &&
                 next->operands[0] == variable && next->operands[1]->loop != variable->loop;
    return steps ? next->operands[1] : NULL;
}

static nest_node *widened(graph *nodes, nest_node *value, java_kind kind)
{
    return value->kind == kind ? value : graph_compute(nodes, NEST_CONVERT, kind, value, NULL);
}

/* So that `out[k++]` in a loop `for (j = first; j < end; j++)` is linear in the loops around that too. */
nest_node *lift_closed_form(graph *nodes, const nest_node *variable)
{
    const nest_loop *loop = variable->loop;
    const nest_node *sides[2];
    java_kind kind = variable->kind;
    nest_node *step = step_of(variable);
    if (!step || !nest_is_true(loop->again) || nest_test_sides(loop, sides) != 1 || sides[0]->loop != loop ||
        sides[0]->kind != JAVA_INT || sides[1]->loop == loop)
        return NULL;
    const nest_node *one = step_of(sides[0]);
    nest_node *first = sides[0]->operands[0];
    if (!one || one->operation != NEST_CONSTANT || one->bits != 1 || variable == sides[0])
        return NULL;
    nest_node *end = graph_compute(nodes, NEST_MAX, JAVA_INT, loop->test->operands[0]->operands[1], first);
    nest_node *count =
        graph_compute(nodes, NEST_SUBTRACT, kind, widened(nodes, end, kind), widened(nodes, first, kind));
    return graph_compute(nodes, NEST_ADD, kind, variable->operands[0],
                         graph_compute(nodes, NEST_MULTIPLY, kind, count, step));
}
