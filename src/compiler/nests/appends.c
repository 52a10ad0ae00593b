/*
 * An array is appended to if nothing uses it but stores, and those write just the elements that a variable of
 * the outer loop counts off, in order and with no gap:
 *
 *     for (i ...) for (j ...) if (a[i][j] > 0) { at[n++] = i; at[n++] = j; }
 *
 * Iterations that take n from 10 to 14 have then written at[10] to at[13]. So ranges that know their first n
 * write apart, nothing of the array need go to a device, and only those elements come back.
 *
 * The proof walks every path through one outer iteration, and keeps the place of the next element as a
 * variable plus a constant. Each store must be at that place, and moves it on. An inner loop is walked for
 * one iteration: one of its variables must start at the place, and be there again if the loop goes on. If the
 * path leaves the loop instead, the loop's results are that iteration's values. A path decides a condition
 * only when the walk asks for it, so conditions that do not bear on the counter cost nothing.
 */
#include "compiler/nests/appends.h"

#include "compiler/nests/intervals.h"

enum { MAX_DECISIONS = 32, MAX_PATHS = 4096, MAX_LOOPS = 32, MOST_OFFSET = 1 << 16 };

typedef struct {
    const nest_node *base;
    int64_t offset;
} place;

typedef enum { LOOP_UNSEEN, LOOP_SKIPPED, LOOP_LEFT_AT_TEST, LOOP_LEFT_AT_END } loop_exit;
typedef enum { PATH_GOES_ON, PATH_IS_RIGHT, PATH_IS_WRONG } path_state;

/* All stores to an array, or only one. */
typedef struct {
    uint32_t array;
    const nest_node *only;
} store_set;

typedef struct {
    const nest_facts *facts;
    store_set stores;
    int64_t shift;

    /* The path. */
    struct {
        const nest_node *condition;
        bool holds;
    } decisions[MAX_DECISIONS];
    size_t decision_count;
    bool is_too_long;
    struct {
        const nest_node *loop;
        loop_exit exit;
    } exits[MAX_LOOPS];
    size_t exit_count;
    place next;
} walker;

static loop_exit exit_of(const walker *self, const nest_node *loop)
{
    for (size_t i = 0; i < self->exit_count; i++) {
        if (self->exits[i].loop == loop)
            return self->exits[i].exit;
    }
    return LOOP_UNSEEN;
}

/* True if the path has walked the result's loop, and computed the value there. */
static bool is_computed(const walker *self, const nest_node *result)
{
    const nest_node *value = result->operands[1];
    loop_exit exit = exit_of(self, result->operands[0]);
    bool precedes_test = value->operation == NEST_CARRIED || nest_is_in_header(value);
    return exit == LOOP_LEFT_AT_END || (exit == LOOP_LEFT_AT_TEST && precedes_test) ||
           (exit != LOOP_UNSEEN && value->loop != result->operands[0]->inner);
}

static bool holds(walker *self, const nest_node *node)
{
    if (node->operation == NEST_CONSTANT)
        return node->bits;
    if (node->operation == NEST_CHOOSE)
        return holds(self, node->operands[holds(self, node->operands[0]) ? 1 : 2]);
    if (node->operation == NEST_RESULT && exit_of(self, node->operands[0]) != LOOP_UNSEEN)
        return is_computed(self, node) && holds(self, node->operands[1]);
    for (size_t i = 0; i < self->decision_count; i++) {
        if (self->decisions[i].condition == node)
            return self->decisions[i].holds;
    }
    self->is_too_long |= self->decision_count == MAX_DECISIONS;
    if (!self->is_too_long) {
        self->decisions[self->decision_count].condition = node;
        self->decisions[self->decision_count++].holds = true;
    }
    return true;
}

static place place_of(walker *self, const nest_node *node)
{
    for (int64_t offset = 0;;) {
        const nest_node *right = node->operands[1];
        bool shifts = (node->operation == NEST_ADD || node->operation == NEST_SUBTRACT) &&
                      right->operation == NEST_CONSTANT && right->bits < MOST_OFFSET;
        if (shifts) {
            offset += node->operation == NEST_ADD ? (int64_t)right->bits : -(int64_t)right->bits;
            node = node->operands[0];
        } else if (node->operation == NEST_CHOOSE) {
            node = node->operands[holds(self, node->operands[0]) ? 1 : 2];
        } else if (node->operation == NEST_RESULT && is_computed(self, node)) {
            node = right;
        } else {
            return (place){node, offset};
        }
    }
}

static bool is_at_next(walker *self, const nest_node *node, int64_t shift)
{
    place found = place_of(self, node);
    return found.base == self->next.base && found.offset == self->next.offset + shift;
}

static bool is_among(const nest_facts *facts, const nest_node *node, store_set stores)
{
    return node->operation == NEST_STORE && facts_array_of(facts, node) == stores.array &&
           (!stores.only || node == stores.only);
}

/* How many stores an iteration of the loop can make. */
static wide most_stores(const nest_facts *facts, const nest_loop *loop, store_set stores)
{
    wide count = 0;
    VECTOR_EACH (node, &loop->body) {
        if ((*node)->inner)
            count += most_stores(facts, (*node)->inner, stores) *
                     ((wide)facts->nodes[(*node)->number].most_iterations + 1);
        count = wide_lesser(count + is_among(facts, *node, stores), SPAN_LIMIT);
    }
    return count;
}

static path_state walk_inner_loop(walker *self, const nest_loop *loop);

static path_state walk(walker *self, const nest_loop *loop, size_t from, size_t to)
{
    path_state state = PATH_GOES_ON;
    for (size_t i = from; i < to && state == PATH_GOES_ON; i++) {
        const nest_node *node = loop->body.items[i];
        if (node->inner && most_stores(self->facts, node->inner, self->stores)) {
            state = walk_inner_loop(self, node->inner);
        } else if (is_among(self->facts, node, self->stores) && holds(self, node->predicate)) {
            state = is_at_next(self, node->operands[0], self->shift) ? PATH_GOES_ON : PATH_IS_WRONG;
            self->next.offset++;
        }
    }
    return state;
}

static path_state leave(walker *self, const nest_loop *loop, loop_exit exit)
{
    if (self->exit_count == MAX_LOOPS)
        return PATH_IS_WRONG;
    self->exits[self->exit_count].loop = loop->node;
    self->exits[self->exit_count++].exit = exit;
    return PATH_GOES_ON;
}

static path_state walk_iteration(walker *self, const nest_node *counter)
{
    const nest_loop *loop = counter->loop;
    self->next = (place){counter, 0};
    path_state state = walk(self, loop, 0, loop->header_count);
    if (state != PATH_GOES_ON)
        return state;
    if (loop->depth && !holds(self, loop->test))
        return leave(self, loop, LOOP_LEFT_AT_TEST);
    state = walk(self, loop, loop->header_count, loop->body.count);
    if (state != PATH_GOES_ON)
        return state;
    if (!holds(self, loop->again))
        return leave(self, loop, LOOP_LEFT_AT_END);
    return is_at_next(self, counter->next, 0) ? PATH_IS_RIGHT : PATH_IS_WRONG;
}

static path_state walk_inner_loop(walker *self, const nest_loop *loop)
{
    if (!holds(self, loop->node->predicate))
        return leave(self, loop, LOOP_SKIPPED);
    VECTOR_EACH (variable, &loop->carried) {
        if ((*variable)->kind == self->next.base->kind && is_at_next(self, (*variable)->operands[0], 0))
            return walk_iteration(self, *variable);
    }
    return PATH_IS_WRONG;
}

static bool counts_off(const nest_facts *facts, store_set stores, const nest_node *counter, int64_t shift)
{
    walker self = {facts, stores, .shift = shift};
    for (size_t paths = 0; paths < MAX_PATHS; paths++) {
        self.exit_count = 0;
        if (walk_iteration(&self, counter) != PATH_IS_RIGHT || self.is_too_long)
            return false;
        while (self.decision_count && !self.decisions[self.decision_count - 1].holds)
            self.decision_count--;
        if (!self.decision_count)
            return true;
        self.decisions[self.decision_count - 1].holds = false;
    }
    return false;
}

/* 0 if the array has any other access, even one that only a stop needs. */
static size_t count_stores(const nest_facts *facts, uint32_t array)
{
    size_t count = 0;
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!nest_is_access(*node) || facts_array_of(facts, *node) != array)
            continue;
        if ((*node)->operation != NEST_STORE || (*node)->operand_count != 1)
            return 0;
        count++;
    }
    return count;
}

/* Whether the subscript is written as the counter itself, or as the counter plus 1. */
static bool is_plain(const nest_node *store, const append_facts *append)
{
    const nest_node *subscript = store->operands[0];
    if (!append->shift)
        return subscript == append->counter;
    return subscript->operation == NEST_ADD && subscript->operands[0] == append->counter;
}

static append_facts find_counter(const nest_facts *facts, store_set stores)
{
    const nest_loop *outer = facts->nest->loop;
    for (uint32_t i = 0; i < outer->carried.count; i++) {
        const nest_node *counter = outer->carried.items[i];
        if (java_kind_is_floating(counter->kind) || facts->nodes[counter->number].range.is_linear)
            continue;
        for (uint32_t shift = 0; shift <= 1; shift++) {
            if (counts_off(facts, stores, counter, shift))
                return (append_facts){counter, i, shift, (int64_t)most_stores(facts, outer, stores)};
        }
    }
    return (append_facts){0};
}

/* A store that follows a counter has a range even if its array has other uses, as in `a[n++] = a[i]`. */
static void note_store(nest_facts *facts, const nest_node *store)
{
    uint32_t array = facts_array_of(facts, store);
    node_facts *known = &facts->nodes[store->number];
    append_facts append = facts->arrays[array].append;
    if (append.counter)
        known->appends = count_stores(facts, array) == 1 && !store->loop->depth && is_plain(store, &append);
    else if (!known->subscripts[0].is_linear)
        append = find_counter(facts, (store_set){array, store});
    if (!append.counter)
        return;
    wide first = (wide)facts->nodes[append.counter->operands[0]->number].range.least + append.shift;
    known->subscripts[0] = interval_between(append.counter->kind, first,
                                            first + (wide)facts->iterations * append.most_per_iteration - 1);
}

void appends_find(nest_facts *facts)
{
    for (uint32_t array = 0; array < facts->nest->arrays.count; array++) {
        if (count_stores(facts, array))
            facts->arrays[array].append = find_counter(facts, (store_set){.array = array});
    }
    VECTOR_EACH (node, &facts->nest->nodes) {
        if ((*node)->operation == NEST_STORE && (*node)->operand_count == 1)
            note_store(facts, *node);
    }
}
