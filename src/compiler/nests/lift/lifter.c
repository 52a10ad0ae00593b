#include "compiler/nests/lift/lifter.h"

#include <string.h>

#include "bytecode/classfile/members.h"
#include "bytecode/classfile/resolve.h"

static size_t value_count(const lifter *self)
{
    return lifter_stack_base(self) + self->method->max_stack;
}

path *lifter_copy_path(lifter *self, const path *source, nest_node *predicate)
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
    out->current = lifter_copy_path(
        out, NULL, caller ? caller->current->predicate : graph_constant(target, JAVA_BOOLEAN, true));
    graph_check_memory(target, loops_find(method, &target->nest->memory, &out->loops, &out->loop_count));
    return !graph_failed(target);
}

void lifter_refuse(lifter *self, const char *what, const char *name)
{
    int32_t line = java_method_line(self->method, self->instruction.offset);
    const char *space = *name ? " " : "";
    if (self->caller || line < 0)
        graph_refuse(self->graph, "%s %s%s%s", self->method->name, what, space, name);
    else
        graph_refuse(self->graph, "line %d %s%s%s", line, what, space, name);
}

void lifter_push_word(lifter *self, nest_node *value)
{
    if (self->current->depth < self->method->max_stack)
        self->current->values[lifter_stack_base(self) + self->current->depth++] = value;
    else
        lifter_refuse(self, "overflows its operand stack", "");
}

nest_node *lifter_pop_word(lifter *self)
{
    return self->current->depth ? self->current->values[lifter_stack_base(self) + --self->current->depth]
                                : NULL;
}

void lifter_push(lifter *self, nest_node *value)
{
    lifter_push_word(self, value);
    if (java_kind_words(value->kind) == 2)
        lifter_push_word(self, NULL);
}

nest_node *lifter_usable(lifter *self, nest_node *value, java_kind kind)
{
    if (value && value->kind == kind)
        return value;
    lifter_refuse(self, "uses an object that changes from one iteration or branch to another", "");
    return &self->graph->spare;
}

nest_node *lifter_pop(lifter *self, java_kind kind)
{
    if (java_kind_words(kind) == 2)
        lifter_pop_word(self);
    return lifter_usable(self, lifter_pop_word(self), graph_node_kind(kind));
}

void lifter_add_stop(lifter *self, nest_node *predicate)
{
    if (!predicate_is_false(predicate))
        graph_add(self->graph, (nest_node){NEST_STOP, JAVA_VOID, .predicate = predicate});
}

void lifter_stop_if(lifter *self, nest_node *predicate)
{
    lifter_add_stop(self, predicate_and(self->graph, self->current->predicate, predicate));
}
