/* Branches and loops. */
#include <string.h>

#include "bytecode/classfile/world.h"
#include "compiler/nests/lift/lifter.h"

typedef struct {
    uint32_t target;
    path *leaving;
} loop_exit;

struct open_loop {
    bytecode_loop range;
    const bool *members;
    nest_loop *loop;
    path *back;
    VECTOR(loop_exit) exits; /* the test's first, if it has one */
};

static size_t value_count(const lifter *self)
{
    return lifter_stack_base(self) + self->method->max_stack;
}

static path *copy_path(lifter *self, const path *source, nest_node *predicate)
{
    size_t size_bytes = sizeof(path) + value_count(self) * sizeof(nest_node *);
    path *copy = graph_allocate(self->graph, 1, size_bytes);
    if (copy && source)
        memcpy(copy, source, size_bytes);
    if (copy)
        copy->predicate = predicate;
    return copy;
}

bool lifter_create(graph *target, const java_method *method, const lifter *caller, lifter *out)
{
    *out =
        (lifter){.graph = target, .method = method, .caller = caller, .loads = caller ? caller->loads : NULL};
    out->waiting = (path **)graph_allocate(target, method->code_bytes + 1, sizeof(path *));
    out->current = copy_path(
        out, NULL, caller ? caller->current->predicate : graph_constant(target, JAVA_BOOLEAN, true));
    graph_check_memory(target, loops_find(method, &target->nest->memory, &out->loops, &out->loop_count));
    return !graph_failed(target);
}

static void merge(lifter *self, path **into, path *other)
{
    path *one = *into;
    if (!one || !other) {
        *into = one ? one : other;
        return;
    }
    for (size_t i = 0; i < lifter_stack_base(self) + one->depth; i++) {
        nest_node *mine = one->values[i];
        nest_node *theirs = other->values[i];
        if (mine == theirs)
            continue;
        bool can_choose = mine && theirs && mine->kind == theirs->kind && mine->kind != JAVA_REFERENCE;
        one->values[i] = can_choose ? graph_choose(self->graph, (alternative){one->predicate, mine},
                                                   (alternative){other->predicate, theirs})
                                    : NULL;
    }
    one->predicate = predicate_or(self->graph, one->predicate, other->predicate);
}

static bool leaves(const open_loop *loop, uint32_t target)
{
    return loop && (target < loop->range.start || target >= loop->range.end ||
                    !loop->members[target - loop->range.start]);
}

static bool builds_exception(const lifter *self, uint32_t offset)
{
    if (offset >= self->method->code_bytes)
        return false;
    java_instruction instruction = java_decode(self->method, offset);
    java_class *class = NULL;
    situ_error ignored;
    if (instruction.opcode == BC_NEW)
        (void)java_resolve_class(self->method->owner, instruction.index, &class, &ignored);
    while (class && strcmp(class->name, "java/lang/Throwable") != 0)
        class = class->super;
    return class != NULL;
}

static bool stops(const lifter *self, uint32_t target)
{
    return (leaves(self->loop, target) && !self->loop->loop->depth) || builds_exception(self, target);
}

static void add_stop(lifter *self, nest_node *guard)
{
    if (!predicate_is_false(guard))
        graph_add(self->graph, (nest_node){NEST_STOP, JAVA_VOID, .guard = guard});
}

void lift_stop_if(lifter *self, nest_node *predicate)
{
    add_stop(self, predicate_and(self->graph, self->current->predicate, predicate));
}

static void go_to(lifter *self, path *moving, uint32_t target)
{
    if (!moving || predicate_is_false(moving->predicate))
        return;
    if (stops(self, target))
        add_stop(self, moving->predicate);
    else if (leaves(self->loop, target))
        graph_check_memory(self->graph, vector_push(&self->loop->exits, (loop_exit){target, moving}));
    else if (self->loop && target == self->loop->range.start)
        merge(self, &self->loop->back, moving);
    else if (target > self->instruction.offset)
        merge(self, &self->waiting[target], moving);
    else
        lifter_refuse(self, "jumps into a loop", "");
}

/* The outer loop's header has no effects; and a flag, as in `!found && i < n`, cannot count it. */
static bool suits_outer_loop(const nest_loop *loop, const nest_node *leaving)
{
    VECTOR_EACH (node, &loop->body) {
        if ((*node)->guard)
            return false;
    }
    const nest_node *condition = leaving->operation == NEST_CHOOSE ? leaving->operands[0] : leaving;
    return condition->operation != NEST_EQUAL || condition->operands[1]->operation != NEST_CONSTANT ||
           condition->operands[1]->bits;
}

/* The first branch out of a loop is its test, if every iteration gets there. The path then goes on as
 * certain. */
static bool take_test(lifter *self, nest_node *leaving, uint32_t target)
{
    open_loop *open = self->loop;
    if (!leaves(open, target) || open->loop->test || open->exits.count ||
        !nest_is_true(self->current->predicate) ||
        (!open->loop->depth && !suits_outer_loop(open->loop, leaving)))
        return false;
    open->loop->test = predicate_not(self->graph, leaving);
    open->loop->header_count = open->loop->body.count;
    graph_check_memory(
        self->graph, vector_push(&open->exits, (loop_exit){target, copy_path(self, self->current, leaving)}));
    return true;
}

void lift_branch(lifter *self, nest_node *taken, uint32_t target)
{
    graph *nodes = self->graph;
    nest_node *before = self->current->predicate;
    nest_node *not_taken = predicate_not(nodes, taken);
    if (!nest_is_true(taken) && take_test(self, taken, target))
        return;
    if (!nest_is_true(taken) && stops(self, target)) {
        lift_stop_if(self, taken);
        return;
    }
    if (java_falls_through(self->instruction.opcode) && stops(self, self->instruction.next)) {
        lift_stop_if(self, not_taken);
        go_to(self, self->current, target);
        self->current = NULL;
        return;
    }
    go_to(self, copy_path(self, self->current, predicate_and(nodes, before, taken)), target);
    self->current->predicate = predicate_and(nodes, before, not_taken);
    if (predicate_is_false(self->current->predicate))
        self->current = NULL;
}

static void lift_loop(lifter *self, bytecode_loop range);

static const bytecode_loop *inner_loop_at(const lifter *self, uint32_t offset)
{
    for (const bytecode_loop *loop = self->loops; loop < self->loops + self->loop_count; loop++) {
        if (loop->start == offset && !(self->loop && self->loop->range.start == offset))
            return loop;
    }
    return NULL;
}

static void lift_range(lifter *self, uint32_t offset, uint32_t end)
{
    while (offset < end && !graph_failed(self->graph)) {
        java_instruction instruction = java_decode(self->method, offset);
        if (!leaves(self->loop, offset)) {
            merge(self, &self->current, self->waiting[offset]);
            self->waiting[offset] = NULL;
        }
        const bytecode_loop *inner = self->current ? inner_loop_at(self, offset) : NULL;
        self->instruction = instruction;
        if (!self->caller)
            self->graph->offset = offset;
        if (inner)
            lift_loop(self, *inner);
        else if (self->current)
            lift_instruction(self);
        offset = inner ? instruction.next : self->instruction.next;
        if (self->current && (leaves(self->loop, offset) || builds_exception(self, offset))) {
            go_to(self, self->current, offset);
            self->current = NULL;
        }
    }
}

/* Each local or field that the loop assigns becomes a carried node. Its place is kept in `index`. */
static void carry_locals(lifter *self, const open_loop *open)
{
    for (uint32_t offset = open->range.start; offset < open->range.end;) {
        java_instruction instruction = java_decode(self->method, offset);
        bool assigns = instruction.opcode == BC_IINC ||
                       (instruction.opcode >= BC_ISTORE && instruction.opcode <= BC_ASTORE);
        nest_node **local =
            assigns ? &self->current->values[instruction.index] : lift_field_variable(self, &instruction);
        offset = instruction.next;
        if (leaves(open, instruction.offset) || !local || !*local || (*local)->loop == open->loop)
            continue;
        if ((*local)->kind == JAVA_REFERENCE && !open->loop->depth)
            graph_refuse(self->graph, "it assigns to a variable that holds an object");
        *local = (*local)->kind == JAVA_REFERENCE
                     ? NULL
                     : graph_add(self->graph, (nest_node){NEST_CARRIED, (*local)->kind,
                                                          (uint32_t)(local - self->current->values), 1,
                                                          .operands = {*local}});
    }
}

static void close_loop(lifter *self, const open_loop *open, nest_node *guard)
{
    graph *nodes = self->graph;
    nest_loop *loop = open->loop;
    VECTOR_EACH (carried, &loop->carried) {
        nest_node *next = open->back ? open->back->values[(*carried)->index] : NULL;
        (*carried)->next = next && next->kind == (*carried)->kind ? next : *carried;
    }
    loop->again = graph_constant(nodes, JAVA_BOOLEAN, true);
    for (size_t i = loop->test != NULL; i < open->exits.count; i++)
        loop->again =
            predicate_and(nodes, loop->again, predicate_not(nodes, open->exits.items[i].leaving->predicate));
    if (!loop->test)
        loop->test = graph_constant(nodes, JAVA_BOOLEAN, true);
    nodes->loop = loop->outer;
    loop->node = graph_add(nodes, (nest_node){NEST_LOOP, JAVA_VOID, .guard = guard, .inner = loop});
}

static nest_node *result_of(graph *nodes, const nest_loop *loop, nest_node *value)
{
    if (!value || value->loop != loop)
        return value;
    nest_node *closed = lift_closed_form(nodes, value);
    if (closed)
        return closed;
    return value->kind == JAVA_REFERENCE ? NULL
                                         : graph_compute(nodes, NEST_RESULT, value->kind, loop->node, value);
}

/* The last exit is taken if no other is, so that together they give back the loop's guard. */
static void follow_exits(lifter *self, const open_loop *open)
{
    graph *nodes = self->graph;
    nest_node *remaining = open->loop->node->guard;
    for (size_t i = 0; i < open->exits.count && !graph_failed(nodes); i++) {
        path *leaving = open->exits.items[i].leaving;
        nest_node *taken = graph_constant(nodes, JAVA_BOOLEAN, true);
        if (i + 1 < open->exits.count)
            taken = predicate_of(
                nodes, graph_compute(nodes, NEST_RESULT, JAVA_BOOLEAN, open->loop->node, leaving->predicate));
        leaving->predicate = predicate_and(nodes, remaining, taken);
        remaining = predicate_and(nodes, remaining, predicate_not(nodes, taken));
        for (size_t k = 0; k < lifter_stack_base(self) + leaving->depth; k++)
            leaving->values[k] = result_of(nodes, open->loop, leaving->values[k]);
        go_to(self, leaving, open->exits.items[i].target);
    }
}

static bool open_new_loop(lifter *self, bytecode_loop range, open_loop *out)
{
    graph *nodes = self->graph;
    *out = (open_loop){range,
                       loops_members(self->method, range, &nodes->nest->memory),
                       graph_allocate(nodes, 1, sizeof(nest_loop)),
                       NULL,
                       {0}};
    if (!graph_check_memory(nodes, out->members && out->loop && vector_push(&nodes->nest->loops, out->loop)))
        return false;
    *out->loop = (nest_loop){.outer = nodes->loop, .depth = nodes->loop ? nodes->loop->depth + 1 : 0};
    if (out->loop->depth >= NEST_MAX_DEPTH)
        graph_refuse(nodes, "it has more than %d loops inside one another", NEST_MAX_DEPTH);
    if (self->current->depth)
        lifter_refuse(self, "has a loop inside an expression", "");
    for (uint32_t offset = range.start + 1; offset < range.end; offset++) {
        if (self->waiting[offset] && !leaves(out, offset))
            lifter_refuse(self, "jumps into a loop", "");
    }
    return !graph_failed(nodes);
}

static void lift_loop(lifter *self, bytecode_loop range)
{
    open_loop open;
    if (!open_new_loop(self, range, &open))
        return;
    open_loop *enclosing = self->loop;
    java_instruction first = self->instruction;
    nest_node *guard = self->current->predicate;
    self->loop = &open;
    self->graph->loop = open.loop;
    self->loads->count = 0;
    self->current->predicate = graph_constant(self->graph, JAVA_BOOLEAN, true);
    carry_locals(self, &open);
    lift_range(self, range.start, range.end);
    self->loads->count = 0;
    self->loop = enclosing;
    self->instruction = first;
    self->current = NULL;
    if (!graph_failed(self->graph))
        close_loop(self, &open, guard);
    if (!graph_failed(self->graph) && open.loop->depth)
        follow_exits(self, &open);
    vector_release(&open.exits);
}

void lift_outer_loop(lifter *self, bytecode_loop loop)
{
    self->instruction = java_decode(self->method, loop.start);
    lift_loop(self, loop);
}

void lift_helper_body(lifter *self)
{
    lift_range(self, 0, self->method->code_bytes);
}
