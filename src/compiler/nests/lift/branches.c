/*
 * A branch splits the current path in two, each with a narrower predicate. Where paths meet, each local on
 * which they differ becomes a choice, and the predicate becomes that either was taken:
 *
 *     if (x < y) m = x; else m = y;     m is choose(x < y, x, y), and the predicate is as before
 *
 * The paths that exist at one time exclude each other. References cannot be chosen between, so a local that
 * differs in one becomes unusable.
 *
 * Three kinds of jump are special. The first that leaves a loop is its test, if every iteration gets there.
 * Any other that leaves an inner loop is kept as one of its exits. One that leaves the outer loop, or goes to
 * code that makes an exception, is a stop: the host will run that iteration, so nothing there is lifted.
 */
#include "compiler/nests/lift/branches.h"

#include <string.h>

#include "bytecode/classfile/world.h"

void branches_merge(lifter *self, path **into, path *other)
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
        one->values[i] = can_choose ? predicate_choose(self->graph, (alternative){one->predicate, mine},
                                                       (alternative){other->predicate, theirs})
                                    : NULL;
    }
    one->predicate = predicate_or(self->graph, one->predicate, other->predicate);
}

bool branches_leave(const open_loop *loop, uint32_t target)
{
    return loop && (target < loop->code.start || target >= loop->code.end ||
                    !loop->members[target - loop->code.start]);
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
    return (branches_leave(self->loop, target) && !self->loop->loop->depth) || builds_exception(self, target);
}

void branches_go_to(lifter *self, path *moving, uint32_t target)
{
    if (!moving || predicate_is_false(moving->predicate))
        return;
    if (stops(self, target))
        lifter_add_stop(self, moving->predicate);
    else if (branches_leave(self->loop, target))
        graph_check_memory(self->graph, vector_push(&self->loop->exits, (loop_exit){target, moving}));
    else if (self->loop && target == self->loop->code.start)
        branches_merge(self, &self->loop->back, moving);
    else if (target > self->instruction.offset)
        branches_merge(self, &self->waiting[target], moving);
    else
        lifter_refuse(self, "jumps into a loop", "");
}

/* The outer loop's header has no effects; and a flag, as in `!found && i < n`, cannot count it. */
static bool suits_outer_loop(const nest_loop *loop, const nest_node *leaving)
{
    VECTOR_EACH (node, &loop->body) {
        if ((*node)->predicate)
            return false;
    }
    const nest_node *condition = leaving->operation == NEST_CHOOSE ? leaving->operands[0] : leaving;
    return condition->operation != NEST_EQUAL || condition->operands[1]->operation != NEST_CONSTANT ||
           condition->operands[1]->bits;
}

/*
 * The first branch out of a loop is its test, if every iteration gets there. The path then goes on as
 * certain.
 */
static bool take_test(lifter *self, nest_node *leaving, uint32_t target)
{
    open_loop *open = self->loop;
    if (!branches_leave(open, target) || open->loop->test || open->exits.count ||
        !nest_is_true(self->current->predicate) ||
        (!open->loop->depth && !suits_outer_loop(open->loop, leaving)))
        return false;
    open->loop->test = predicate_not(self->graph, leaving);
    open->loop->header_count = open->loop->body.count;
    graph_check_memory(
        self->graph,
        vector_push(&open->exits, (loop_exit){target, lifter_copy_path(self, self->current, leaving)}));
    return true;
}

void branches_take(lifter *self, nest_node *taken, uint32_t target)
{
    graph *nodes = self->graph;
    nest_node *before = self->current->predicate;
    nest_node *not_taken = predicate_not(nodes, taken);
    if (!nest_is_true(taken) && take_test(self, taken, target))
        return;
    if (!nest_is_true(taken) && stops(self, target)) {
        lifter_stop_if(self, taken);
        return;
    }
    if (java_falls_through(self->instruction.opcode) && stops(self, self->instruction.next)) {
        lifter_stop_if(self, not_taken);
        branches_go_to(self, self->current, target);
        self->current = NULL;
        return;
    }
    branches_go_to(self, lifter_copy_path(self, self->current, predicate_and(nodes, before, taken)), target);
    self->current->predicate = predicate_and(nodes, before, not_taken);
    if (predicate_is_false(self->current->predicate))
        self->current = NULL;
}

void branches_fall_through(lifter *self, uint32_t offset)
{
    if (self->current && (branches_leave(self->loop, offset) || builds_exception(self, offset))) {
        branches_go_to(self, self->current, offset);
        self->current = NULL;
    }
}
