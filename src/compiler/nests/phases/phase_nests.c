/*
 * A value that crosses from one phase to a later one goes through an array with an element for each cell, and
 * so does each variable of a sweep. An even phase keeps the cell loops as they are. In a sweep's phase they
 * move inside the sweep, so that it reads rows as they are stored, and its innermost loop carries nothing:
 *
 *     for (c ...) {                    0:  for (c ...) S[c] = 0;
 *         s = 0;                       1:  for (each tile of cells)
 *         for (d ...) s += t[d][c];            for (d in the window)
 *         mean[c] = s / n;                         for (c in the tile) S[c] += t[d][c];
 *     }                                2:  for (c ...) mean[c] = S[c] / n;
 *
 * Each cell sees its own operations in Java's order. Tiles are what threads share. Where cells may skip the
 * sweep or leave it early, one more array tells which are still in it.
 *
 * The phases are built from the last to the first, so each knows which of its values the later ones ask for.
 */
#include "compiler/nests/phases/phase_nests.h"

#include "compiler/nests/lift/predicates.h"

/* What a node of the original has become in the phase being built. */
typedef struct {
    nest_node *value;
    bool is_entered;    /* a cell loop with something of this phase */
    nest_loop *loop;    /* of such a loop */
    nest_node *counter; /* its iteration, from 0 */
} copied_node;

typedef struct {
    const nest_phasing *phasing;
    const nest *source;
    phase_nests *out;
    uint32_t *partial_of; /* by number: an array's number, or 0. A sweep's tells which cells are in it. */

    uint32_t phase;
    graph nodes;
    copied_node *copies;
    nest_node *step;      /* the sweep's iteration */
    nest_node *is_active; /* the predicate that the cell makes that iteration */
} builder;

static const node_phase *phase_of(const builder *self, const nest_node *node)
{
    return &self->phasing->nodes[node->number];
}

static const node_facts *facts_of(const builder *self, const nest_node *node)
{
    return &self->phasing->facts->nodes[node->number];
}

static copied_node *copy_of(const builder *self, const nest_node *node)
{
    return &self->copies[node->number];
}

static bool is_built(const builder *self, const nest_node *node)
{
    const node_phase *known = phase_of(self, node);
    return facts_of(self, node)->is_needed && (known->is_cheap || known->phase == self->phase);
}

static nest_node *constant(builder *self, java_kind kind, int64_t bits)
{
    return graph_constant(&self->nodes, kind, kind == JAVA_INT ? (int32_t)bits : bits);
}

static nest_node *compute(builder *self, nest_operation operation, nest_node *left, nest_node *right)
{
    return graph_compute(&self->nodes, operation, left->kind, left, right);
}

static nest_node *input(builder *self, phase_input which)
{
    return graph_share(&self->nodes, (nest_node){NEST_INPUT, JAVA_INT,
                                                 .index = (uint32_t)self->source->inputs.count + which});
}

static nest_node *less(builder *self, nest_node *left, nest_node *right)
{
    return graph_compute(&self->nodes, NEST_LESS, JAVA_BOOLEAN, left, right);
}

static nest_node *choose(builder *self, nest_node *predicate, nest_node *then, nest_node *otherwise)
{
    return predicate_choose(&self->nodes, (alternative){predicate, then},
                            (alternative){predicate_not(&self->nodes, predicate), otherwise});
}

/* Arrays hold a boolean as an int. */
static nest_node *as_number(builder *self, nest_node *value)
{
    if (value->kind != JAVA_BOOLEAN)
        return value;
    bool is_predicate = value->operation == NEST_CONSTANT || value->operation == NEST_CHOOSE;
    return choose(self, is_predicate ? value : predicate_of(&self->nodes, value), constant(self, JAVA_INT, 1),
                  constant(self, JAVA_INT, 0));
}

static nest_node *as_condition(builder *self, nest_node *number)
{
    return less(self, constant(self, JAVA_INT, 0), number);
}

/* The node lies in a cell loop, or directly in a sweep. */
static nest_node partial_access(builder *self, const nest_node *node)
{
    partial_array array = {node->kind == JAVA_BOOLEAN || node->inner ? JAVA_INT : node->kind,
                           phase_of(self, node->loop->node)->is_cell_loop ? node->loop : node->loop->outer};
    uint32_t *number = &self->partial_of[node->number];
    if (!*number && graph_check_memory(&self->nodes, vector_push(&self->out->partials, array)))
        *number = (uint32_t)(self->source->arrays.count + self->out->partials.count - 1);
    nest_node access = {NEST_LOAD,
                        array.element,
                        *number,
                        array.loop->depth + 1,
                        .loop = copy_of(self, array.loop->node)->loop,
                        .predicate = constant(self, JAVA_BOOLEAN, true),
                        .is_in_bounds = true};
    for (const nest_loop *loop = array.loop; loop; loop = loop->outer)
        access.operands[loop->depth] = copy_of(self, loop->node)->counter;
    return access;
}

/* It goes into the cell loop that the value belongs to, which is still open. */
static nest_node *load_partial(builder *self, const nest_node *node)
{
    nest_loop *current = self->nodes.loop;
    nest_node load = partial_access(self, node);
    self->nodes.loop = load.loop;
    nest_node *added = graph_add(&self->nodes, load);
    self->nodes.loop = current;
    return added;
}

static void store_partial(builder *self, const nest_node *node, nest_node *value)
{
    nest_node store = partial_access(self, node);
    store.operation = NEST_STORE;
    store.kind = JAVA_VOID;
    store.stored = as_number(self, value);
    graph_add(&self->nodes, store);
}

static nest_node *value_of(builder *self, const nest_node *node);

static nest_node with_operands(builder *self, const nest_node *node,
                               nest_node *operand_of(builder *, const nest_node *))
{
    nest_node made = {node->operation, node->kind, node->index, node->operand_count, .bits = node->bits};
    for (uint32_t i = 0; i < node->operand_count; i++)
        made.operands[i] = operand_of(self, node->operands[i]);
    return made;
}

/* A predicate is computed anew from what its conditions compare. */
static nest_node *value_of(builder *self, const nest_node *node)
{
    nest_node **value = &copy_of(self, node)->value;
    if (*value)
        return *value;
    bool is_predicate = node->kind == JAVA_BOOLEAN && node->operation != NEST_RESULT;
    if (is_predicate || phase_of(self, node)->is_cheap || phase_of(self, node)->phase == self->phase)
        return *value = graph_share(&self->nodes, with_operands(self, node, value_of));
    *value = load_partial(self, node);
    return *value = node->kind == JAVA_BOOLEAN ? as_condition(self, *value) : *value;
}

static nest_node *predicate_in_phase(builder *self, const nest_node *effect)
{
    nest_node *own = value_of(self, effect->predicate);
    bool is_in_sweep = effect->loop && effect->loop == phasing_sweep(self->phasing, self->phase);
    return is_in_sweep ? predicate_and(&self->nodes, self->is_active, own) : own;
}

static nest_node *combine(builder *self, carry_kind kind, nest_node *earlier, nest_node *later)
{
    graph *nodes = &self->nodes;
    switch (kind) {
    case CARRY_LAST:
        return later;
    case CARRY_LAST_IF_SET: {
        nest_node *unset = constant(self, later->kind, (int64_t)carry_identity(kind, later->kind));
        return choose(self, predicate_of(nodes, less(self, unset, later)), later, earlier);
    }
    case CARRY_LESSER:
        return choose(self, predicate_of(nodes, less(self, later, earlier)), later, earlier);
    case CARRY_GREATER:
        return choose(self, predicate_of(nodes, less(self, earlier, later)), later, earlier);
    default:
        return compute(self, carry_operation(kind), earlier, later);
    }
}

/* A node as a sweep of an earlier phase left it. Its header follows from its variables. */
static nest_node *left_by_sweep(builder *self, const nest_node *node)
{
    const node_phase *known = phase_of(self, node);
    nest_node **value = &copy_of(self, node)->value;
    if (*value || known->phase % 2 == 0)
        return value_of(self, node);
    if (nest_is_in_header(node))
        return *value = graph_share(&self->nodes, with_operands(self, node, left_by_sweep));
    *value = load_partial(self, node);
    if (known->is_reduced)
        *value = combine(self, known->reduction, value_of(self, node->operands[0]), *value);
    return *value =
               node->kind == JAVA_BOOLEAN ? predicate_of(&self->nodes, as_condition(self, *value)) : *value;
}

static nest_node *copy_value(builder *self, const nest_node *node)
{
    if (node->operation != NEST_RESULT || phase_of(self, node->operands[0])->phase % 2 == 0 ||
        phase_of(self, node)->phase % 2)
        return value_of(self, node);
    nest_node *left = left_by_sweep(self, node->operands[1]);
    return node->kind == JAVA_BOOLEAN ? as_condition(self, as_number(self, left)) : left;
}

static nest_node *copy_effect(builder *self, const nest_node *node)
{
    nest_node made = with_operands(self, node, value_of);
    made.predicate = predicate_in_phase(self, node);
    made.stored = node->stored ? value_of(self, node->stored) : NULL;
    made.is_in_bounds = !facts_of(self, node)->needs_check;
    return graph_add(&self->nodes, made);
}

/* NULL if memory ran out. */
static nest_loop *open_loop(builder *self)
{
    graph *nodes = &self->nodes;
    nest_loop *loop = graph_allocate(nodes, 1, sizeof *loop);
    if (!loop || !graph_check_memory(nodes, vector_push(&nodes->nest->loops, loop)))
        return NULL;
    *loop = (nest_loop){.outer = nodes->loop,
                        .depth = nodes->loop ? nodes->loop->depth + 1 : 0,
                        .again = constant(self, JAVA_BOOLEAN, true)};
    return nodes->loop = loop;
}

static nest_node *close_loop(builder *self, nest_node *predicate)
{
    nest_loop *loop = self->nodes.loop;
    self->nodes.loop = loop->outer;
    return loop->node = graph_add(&self->nodes,
                                  (nest_node){NEST_LOOP, JAVA_VOID, .predicate = predicate, .inner = loop});
}

static nest_node *add_variable(builder *self, nest_node *first)
{
    return graph_add(&self->nodes, (nest_node){NEST_CARRIED, first->kind, 0, 1, .operands = {first}});
}

static nest_node *step_of(builder *self, const nest_node *variable)
{
    return constant(self, variable->kind,
                    facts_of(self, variable)->range.form.coefficients[variable->loop->depth]);
}

/* Of a linear variable, before that iteration of its loop. */
static nest_node *value_at(builder *self, const nest_node *variable, nest_node *iteration)
{
    if (variable->kind != JAVA_INT)
        iteration = graph_compute(&self->nodes, NEST_CONVERT, variable->kind, iteration, NULL);
    return compute(self, NEST_ADD, value_of(self, variable->operands[0]),
                   compute(self, NEST_MULTIPLY, iteration, step_of(self, variable)));
}

static void copy_nodes(builder *self, const nest_loop *loop, size_t from, size_t to);

static void keep_for_later(builder *self, const nest_node *node)
{
    if (self->phase % 2 == 0 && self->partial_of[node->number])
        store_partial(self, node, copy_of(self, node)->value);
}

static void close_variables(builder *self, const nest_loop *loop)
{
    VECTOR_EACH (each, &loop->carried) {
        nest_node *variable = copy_of(self, *each)->value;
        if (is_built(self, *each))
            variable->next = phase_of(self, *each)->is_cheap
                                 ? compute(self, NEST_ADD, variable, step_of(self, *each))
                                 : value_of(self, (*each)->next);
    }
    nest_node *counter = copy_of(self, loop->node)->counter;
    if (counter)
        counter->next = compute(self, NEST_ADD, counter, constant(self, JAVA_INT, 1));
}

static void copy_loop(builder *self, const nest_loop *loop)
{
    copied_node *copy = copy_of(self, loop->node);
    nest_node *predicate = predicate_in_phase(self, loop->node);
    if (!(copy->loop = open_loop(self)))
        return;
    VECTOR_EACH (each, &loop->carried) {
        if (is_built(self, *each))
            copy_of(self, *each)->value = add_variable(self, value_of(self, (*each)->operands[0]));
    }
    if (copy->is_entered)
        copy->counter = add_variable(self, input(self, PHASE_ZERO));
    copy_nodes(self, loop, 0, loop->header_count);
    copy->loop->test = value_of(self, loop->test);
    copy->loop->header_count = copy->loop->body.count;
    VECTOR_EACH (each, &loop->carried) {
        if (is_built(self, *each))
            keep_for_later(self, *each);
    }
    copy_nodes(self, loop, loop->header_count, loop->body.count);
    copy->loop->again = value_of(self, loop->again);
    close_variables(self, loop);
    copy->value = close_loop(self, predicate);
}

static bool is_counter(const builder *self, const nest_node *variable)
{
    return facts_of(self, variable)->range.is_linear && phase_of(self, variable->operands[0])->is_cheap;
}

/* Gives the arrays of the next phase's sweep their first values. */
static void start_sweep(builder *self, const nest_loop *sweep)
{
    if (self->partial_of[sweep->node->number])
        store_partial(self, sweep->node, value_of(self, sweep->node->predicate));
    VECTOR_EACH (each, &sweep->carried) {
        const node_phase *known = phase_of(self, *each);
        java_kind kind = (*each)->kind;
        if (self->partial_of[(*each)->number])
            store_partial(self, *each,
                          known->is_reduced
                              ? constant(self, kind, (int64_t)carry_identity(known->reduction, kind))
                              : value_of(self, (*each)->operands[0]));
    }
    VECTOR_EACH (each, &sweep->body) {
        if (self->partial_of[(*each)->number])
            store_partial(self, *each, constant(self, (*each)->kind, 0));
    }
}

static void store_partial_if(builder *self, nest_node *predicate, const nest_node *node, nest_node *value)
{
    nest_node *old = nest_is_true(predicate) ? NULL : load_partial(self, node);
    store_partial(self, node, old ? choose(self, predicate, as_number(self, value), old) : value);
}

/* A cell that leaves keeps its variables as they were, and the results of that iteration. */
static void end_iteration(builder *self, const nest_loop *sweep)
{
    graph *nodes = &self->nodes;
    nest_node *again = value_of(self, sweep->again);
    nest_node *goes_on = predicate_and(nodes, self->is_active, again);
    nest_node *leaves = predicate_and(nodes, self->is_active, predicate_not(nodes, again));
    VECTOR_EACH (each, &sweep->carried) {
        if (self->partial_of[(*each)->number])
            store_partial_if(self, goes_on, *each, value_of(self, (*each)->next));
    }
    VECTOR_EACH (each, &sweep->body) {
        if (self->partial_of[(*each)->number])
            store_partial_if(self, leaves, *each, value_of(self, *each));
    }
    if (self->partial_of[sweep->node->number])
        store_partial(self, sweep->node, goes_on);
}

/* One iteration of the sweep for one cell. */
static void copy_iteration(builder *self, const nest_loop *sweep)
{
    graph *nodes = &self->nodes;
    VECTOR_EACH (each, &sweep->carried) {
        if (is_built(self, *each))
            copy_of(self, *each)->value =
                is_counter(self, *each) ? value_at(self, *each, self->step) : load_partial(self, *each);
    }
    self->is_active = constant(self, JAVA_BOOLEAN, true);
    if (!phasing_is_uniform(self->phasing->facts, sweep)) {
        nest_node *is_inside = predicate_of(nodes, as_condition(self, load_partial(self, sweep->node)));
        self->is_active = predicate_and(nodes, is_inside, value_of(self, sweep->test));
    }
    copy_nodes(self, sweep, 0, sweep->body.count);
    end_iteration(self, sweep);
}

static void copy_inner_loop(builder *self, const nest_node *node)
{
    const node_phase *known = phase_of(self, node);
    if (node->inner != phasing_sweep(self->phasing, known->phase)) {
        if (known->is_cell_loop ? copy_of(self, node)->is_entered : is_built(self, node))
            copy_loop(self, node->inner);
    } else if (known->phase == self->phase) {
        copy_iteration(self, node->inner);
    } else if (known->phase == self->phase + 1) {
        start_sweep(self, node->inner);
    }
}

static void copy_nodes(builder *self, const nest_loop *loop, size_t from, size_t to)
{
    for (size_t i = from; i < to && !graph_failed(&self->nodes); i++) {
        const nest_node *node = loop->body.items[i];
        self->nodes.offset = node->offset;
        if (node->inner) {
            copy_inner_loop(self, node);
        } else if (is_built(self, node)) {
            copy_of(self, node)->value = node->predicate ? copy_effect(self, node) : copy_value(self, node);
            keep_for_later(self, node);
        }
    }
}

/* Opens `for (i = first; i < end; i += step)`, and gives i; NULL if memory ran out. */
static nest_node *open_counted(builder *self, nest_node *first, nest_node *end, nest_node *step)
{
    nest_loop *loop = open_loop(self);
    if (!loop)
        return NULL;
    nest_node *counter = add_variable(self, first);
    loop->test = predicate_of(&self->nodes, less(self, counter, end));
    loop->header_count = loop->body.count;
    counter->next = compute(self, NEST_ADD, counter, step);
    return counter;
}

static void build_tiles(builder *self)
{
    const nest_loop *outer = self->source->loop;
    copied_node *cells = copy_of(self, outer->node);
    nest_node *one = constant(self, JAVA_INT, 1);
    nest_node *all = input(self, PHASE_ITERATIONS);
    nest_node *first = open_counted(self, input(self, PHASE_ZERO), all, input(self, PHASE_TILE));
    if (!first || !(self->step = open_counted(self, input(self, PHASE_FIRST), input(self, PHASE_END), one)) ||
        !(cells->counter = open_counted(self, first, compute(self, NEST_MIN, first->next, all), one)))
        return;
    cells->loop = self->nodes.loop;
    VECTOR_EACH (each, &outer->carried) {
        if (is_built(self, *each))
            copy_of(self, *each)->value = value_at(self, *each, cells->counter);
    }
    copy_nodes(self, outer, 0, outer->body.count);
    while (self->nodes.loop)
        close_loop(self, constant(self, JAVA_BOOLEAN, true));
}

static void enter(const builder *self, const nest_loop *loop)
{
    for (; loop; loop = loop->outer)
        copy_of(self, loop->node)->is_entered = phase_of(self, loop->node)->is_cell_loop;
}

static void find_entered_loops(const builder *self)
{
    const nest_loop *next_sweep =
        self->phase < phasing_last(self->phasing) ? phasing_sweep(self->phasing, self->phase + 1) : NULL;
    enter(self, next_sweep ? next_sweep : self->source->loop);
    VECTOR_EACH (node, &self->source->nodes) {
        const node_phase *known = phase_of(self, *node);
        if (is_built(self, *node) && !known->is_cheap && !known->is_cell_loop)
            enter(self, (*node)->operation == NEST_RESULT ? (*node)->operands[0]->inner : (*node)->loop);
    }
}

static bool build_phase(builder *self)
{
    nest *built = self->out->nests[self->phase] = calloc(1, sizeof *built);
    if (!built || !(self->copies = ARENA_NEW(&built->memory, copied_node, self->source->nodes.count)))
        return false;
    self->nodes = (graph){built, .spare = {.kind = JAVA_INT}};
    built->method = self->source->method;
    find_entered_loops(self);
    if (self->phase % 2)
        build_tiles(self);
    else
        copy_loop(self, self->source->loop);
    table_release(&self->nodes.shared);
    built->loop = graph_failed(&self->nodes) ? NULL : built->loops.items[0];
    return built->loop;
}

static bool declare(const nest *source, const phase_nests *all, nest *built)
{
    bool fits = true;
    VECTOR_EACH (each, &source->inputs)
        fits = fits && vector_push(&built->inputs, *each);
    for (size_t i = 0; i < PHASE_INPUT_COUNT; i++)
        fits = fits && vector_push(&built->inputs, (nest_input){NEST_FROM_NOWHERE, .kind = JAVA_INT});
    VECTOR_EACH (each, &source->arrays)
        fits = fits && vector_push(&built->arrays, *each);
    VECTOR_EACH (each, &all->partials)
        fits = fits && vector_push(&built->arrays,
                                   (nest_array){.element = each->element, .rank = each->loop->depth + 1});
    return fits;
}

bool phase_nests_build(const nest_phasing *phasing, phase_nests *out)
{
    const nest *source = phasing->facts->nest;
    builder self = {phasing, source, out, .partial_of = calloc(source->nodes.count, sizeof(uint32_t))};
    bool is_whole = self.partial_of;
    for (self.phase = phasing_last(phasing) + 1; is_whole && self.phase-- > 0;)
        is_whole = build_phase(&self);
    for (uint32_t phase = 0; is_whole && phase <= phasing_last(phasing); phase++)
        is_whole = declare(source, out, out->nests[phase]);
    free(self.partial_of);
    return is_whole;
}

void phase_nests_release(phase_nests *self)
{
    for (size_t i = 0; i < PHASING_MAX_PHASES; i++)
        nest_destroy(self->nests[i]);
    vector_release(&self->partials);
}
