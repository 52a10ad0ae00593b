/*
 * Before a loop's body is walked, each variable that the loop assigns is replaced by a carried node, which
 * stands for its value at the start of any iteration. After the walk, the path that jumped back says what its
 * next value is.
 *
 * A node inside a loop means nothing outside it. So on each exit of an inner loop, such values are replaced
 * by results: what the node was when the loop was left. With several exits, their predicates become results
 * too, and tell which one was taken.
 */
#include "compiler/nests/lift/loops.h"

#include "compiler/nests/lift/branches.h"
#include "compiler/nests/lift/fields.h"
#include "compiler/nests/lift/recurrences.h"

/* Each local or field that the loop assigns becomes a carried node. Its place is kept in `index`. */
static void carry_locals(lifter *self, const open_loop *open)
{
    for (uint32_t offset = open->code.start; offset < open->code.end;) {
        java_instruction instruction = java_decode(self->method, offset);
        bool assigns = instruction.opcode == BC_IINC || java_stores_local(instruction.opcode);
        nest_node **local =
            assigns ? &self->current->values[instruction.index] : lift_field_variable(self, &instruction);
        offset = instruction.next;
        if (branches_leave(open, instruction.offset) || !local || !*local || (*local)->loop == open->loop)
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

static void add_loop_node(lifter *self, const open_loop *open)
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
    loop->node =
        graph_add(nodes, (nest_node){NEST_LOOP, JAVA_VOID, .predicate = open->predicate, .inner = loop});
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

/* The last exit is taken if no other is, so that together they give back the loop's predicate. */
static void follow_exits(lifter *self, const open_loop *open)
{
    graph *nodes = self->graph;
    nest_node *remaining = open->loop->node->predicate;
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
        branches_go_to(self, leaving, open->exits.items[i].target);
    }
}

static bool create_loop(lifter *self, bytecode_loop code, open_loop *out)
{
    graph *nodes = self->graph;
    *out = (open_loop){.code = code,
                       .members = loops_members(self->method, code, &nodes->nest->memory),
                       .loop = graph_allocate(nodes, 1, sizeof(nest_loop)),
                       .enclosing = self->loop,
                       .predicate = self->current->predicate};
    if (!graph_check_memory(nodes, out->members && out->loop && vector_push(&nodes->nest->loops, out->loop)))
        return false;
    *out->loop = (nest_loop){.outer = nodes->loop, .depth = nodes->loop ? nodes->loop->depth + 1 : 0};
    if (out->loop->depth >= NEST_MAX_DEPTH)
        graph_refuse(nodes, "it has more than %d loops inside one another", NEST_MAX_DEPTH);
    if (self->current->depth)
        lifter_refuse(self, "has a loop inside an expression", "");
    for (uint32_t offset = code.start + 1; offset < code.end; offset++) {
        if (self->waiting[offset] && !branches_leave(out, offset))
            lifter_refuse(self, "jumps into a loop", "");
    }
    return !graph_failed(nodes);
}

bool lift_open_loop(lifter *self, bytecode_loop code, open_loop *open)
{
    if (!create_loop(self, code, open))
        return false;
    self->loop = open;
    self->graph->loop = open->loop;
    self->loads->count = 0;
    self->current->predicate = graph_constant(self->graph, JAVA_BOOLEAN, true);
    carry_locals(self, open);
    return true;
}

void lift_close_loop(lifter *self, open_loop *open)
{
    self->loads->count = 0;
    self->loop = open->enclosing;
    self->instruction = java_decode(self->method, open->code.start);
    self->current = NULL;
    if (!graph_failed(self->graph))
        add_loop_node(self, open);
    if (!graph_failed(self->graph) && open->loop->depth)
        follow_exits(self, open);
    vector_release(&open->exits);
}
