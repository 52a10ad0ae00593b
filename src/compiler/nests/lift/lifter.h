/*
 * The state of lifting one method's bytecode: the nest's own method, or a helper that is inlined into it.
 *
 * A path stands for the runs of the code that reach one instruction. It has a node for each local and
 * operand, and a predicate that says when it is taken. Predicates are relative to the start of the innermost
 * loop's iteration.
 */
#ifndef SITU_COMPILER_NESTS_LIFT_LIFTER_H
#define SITU_COMPILER_NESTS_LIFT_LIFTER_H

#include "bytecode/analysis/loops.h"
#include "compiler/nests/lift/predicates.h"

/*
 * The locals, the assigned fields, then the operand stack. NULL is the upper half of a wide value, or a value
 * that cannot be used.
 */
typedef struct {
    nest_node *predicate;
    uint32_t depth;
    nest_node *values[];
} path;

typedef struct {
    uint32_t target;
    path *leaving;
} loop_exit;

/* A loop that is being lifted. */
typedef struct open_loop {
    bytecode_loop code;
    const bool *members; /* for each offset from the start: whether it leads back there */
    nest_loop *loop;
    path *back;              /* what jumps back to the start */
    VECTOR(loop_exit) exits; /* the test's first, if it has one */
    struct open_loop *enclosing;
    nest_node *predicate; /* of the path that entered it */
} open_loop;

enum { LIFTER_MAX_FIELDS = 8 };

typedef struct lifter {
    graph *graph;
    const java_method *method;
    const struct lifter *caller;
    const java_method *called; /* of a helper: the method that the call names */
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

/* `caller` is NULL for the nest's own method. False if the graph has failed. */
bool lifter_create(graph *target, const java_method *method, const lifter *caller, lifter *out);

/* The path with another predicate; with no source, an empty one. NULL if memory ran out. */
path *lifter_copy_path(lifter *self, const path *source, nest_node *predicate);

/* Refuses the nest: the current instruction does `what`, followed by `name`. */
void lifter_refuse(lifter *self, const char *what, const char *name);

/* A word may be NULL. */
void lifter_push_word(lifter *self, nest_node *value);
nest_node *lifter_pop_word(lifter *self);

void lifter_push(lifter *self, nest_node *value);
nest_node *lifter_pop(lifter *self, java_kind kind);

/* Gives the value if it has that kind. Else it refuses the nest, and gives some node. */
nest_node *lifter_usable(lifter *self, nest_node *value, java_kind kind);

/* The nest stops where the predicate holds; for the second, only if the current path is taken too. */
void lifter_add_stop(lifter *self, nest_node *predicate);
void lifter_stop_if(lifter *self, nest_node *predicate);

#endif
