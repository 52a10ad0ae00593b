/*
 * Lifting runs through a method's bytecode once, in order, with nodes for values. Paths that meet are merged
 * under their predicates, which are relative to the start of the innermost loop's iteration.
 */
#ifndef SITU_COMPILER_NESTS_LIFT_LIFTER_H
#define SITU_COMPILER_NESTS_LIFT_LIFTER_H

#include "bytecode/analysis/loops.h"
#include "compiler/nests/lift/graph.h"

/* The locals, the assigned fields, then the operand stack. NULL is the upper half of a wide value, or a value
 * that cannot be used.
 */
typedef struct {
    nest_node *predicate;
    uint32_t depth;
    nest_node *values[];
} path;

typedef struct open_loop open_loop;

enum { LIFTER_MAX_FIELDS = 8 };

typedef struct lifter {
    graph *graph;
    const java_method *method;
    const struct lifter *caller;
    bytecode_loop *loops;
    size_t loop_count;
    java_instruction instruction;
    path *current;   /* NULL where no path leads */
    path **waiting;  /* for each offset, what jumps there */
    open_loop *loop; /* the innermost of this method's */
    alternative returned;
    nest_nodes *loads;                    /* those that no store or loop has come after */
    nest_node *fields[LIFTER_MAX_FIELDS]; /* the inputs from those that the loop itself assigns */
    uint32_t field_count;
} lifter;

/* Where the operand stack begins in a path. */
static inline size_t lifter_stack_base(const lifter *self)
{
    return (size_t)self->method->max_locals + LIFTER_MAX_FIELDS;
}

/* flow.c */
bool lifter_create(graph *target, const java_method *method, const lifter *caller, lifter *out);
void lift_outer_loop(lifter *self, bytecode_loop loop);
void lift_helper_body(lifter *self);
void lift_branch(lifter *self, nest_node *taken, uint32_t target); /* the current path goes on if not taken */
void lift_stop_if(lifter *self, nest_node *predicate);

/* values.c */
void lift_instruction(lifter *self);
void lifter_refuse(lifter *self, const char *what, const char *name);
void lifter_push(lifter *self, nest_node *value);
nest_node *lifter_pop(lifter *self, java_kind kind);

/* fields.c */
void lift_assigned_fields(lifter *root, bytecode_loop loop);
void lift_drop_unused_fields(const lifter *root);
void lift_field(lifter *self);
nest_node **lift_field_variable(const lifter *self, const java_instruction *instruction); /* or NULL */

/* memory.c */
nest_node *lift_input(graph *target, nest_input input);
void lift_host_array(lifter *self); /* loads, stores and arraylength */
bool lift_resident_call(lifter *self, const java_method *method);
uint32_t lift_assume(lifter *self, const nest_node *object, const java_method *method); /* its input */

/* recurrences.c */
void lift_recurrences(graph *nodes);                                  /* once the nest is complete */
nest_node *lift_closed_form(graph *nodes, const nest_node *variable); /* after its inner loop; or NULL */

/* calls.c */
void lift_call(lifter *self);
bool lift_would_initialize(const lifter *self, java_class *class);

static inline java_kind lifter_register_kind(java_kind kind)
{
    return java_kind_shift(kind) < 2 ? JAVA_INT : kind;
}

#endif
