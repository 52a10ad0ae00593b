/*
 * A nest is a loop with the loops inside it, as a graph of values with no branches. Helper methods are
 * inlined. A conditional becomes a predicate on each effect, and a choice between values. Nodes with no
 * effect are shared, cannot fail, and lie in the outermost loop that their operands allow. A variable that a
 * loop changes is carried from one iteration to the next. `for (; i < n; i++) if (a[i] > 0) s += b[i];` is:
 *
 *     i = carried, first an input, then i + 1        x = load a[i]
 *     s = carried, first an input, then t            y = load b[i], under the predicate 0 < x
 *     the loop's test is i < n                       t = choose(0 < x, s + y, s)
 *
 * A nest never throws and never leaves its outer loop early: it stops. Whoever runs it then keeps only the
 * outer iterations before that one, and the host goes on from there with the original bytecode.
 */
#ifndef SITU_COMPILER_NESTS_NEST_H
#define SITU_COMPILER_NESTS_NEST_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "bytecode/classfile/class.h"

enum { NEST_MAX_RANK = 4, NEST_MAX_DEPTH = 8, NEST_MAX_NODES = 4000, NEST_MAX_CARRIED = 60 };

typedef enum {
    NEST_CONSTANT, /* `bits`; an int is sign-extended */
    NEST_INPUT,    /* the input numbered `index` */
    NEST_ROW,      /* only while lifting: a reference to operand 0's element at operand 1 */

    /* As in Java, but that a division by zero gives anything: a NEST_STOP comes before it. */
    NEST_ADD,
    NEST_SUBTRACT,
    NEST_MULTIPLY,
    NEST_DIVIDE,
    NEST_REMAINDER,
    NEST_SHIFT_LEFT,
    NEST_SHIFT_RIGHT,
    NEST_SHIFT_RIGHT_UNSIGNED,
    NEST_AND,
    NEST_OR,
    NEST_XOR,
    NEST_MIN,
    NEST_MAX,
    NEST_NEGATE,
    NEST_ABS,
    NEST_SQRT,
    NEST_MATH, /* the vm_math_function numbered `index`, of one to three doubles */
    NEST_CONVERT,
    NEST_SAME_BITS,
    NEST_BIT_COUNT,
    NEST_LEADING_ZEROS,

    /* These give a JAVA_BOOLEAN, which is false if an operand is NaN. The last is for floating point only. */
    NEST_EQUAL,
    NEST_LESS,
    NEST_LESS_OR_EQUAL,

    /*
     * Operand 1 if operand 0 holds, else operand 2. Operand 0 is a comparison or a NEST_RESULT. Every
     * predicate is a constant or a tree of these over constants.
     */
    NEST_CHOOSE,

    NEST_CARRIED, /* a variable at the start of an iteration: first operand 0, then `next` */
    NEST_RESULT,  /* operand 1 as the loop, operand 0, left it; zero if it was not computed */

    /*
     * The rest have a predicate, and do nothing unless it holds. The operands of the first three are
     * subscripts: ints, or one long.
     */
    NEST_LOAD,  /* from the array numbered `index`; gives zero under a false predicate */
    NEST_STORE, /* of `stored` */
    NEST_PROBE, /* only checks the leading subscripts */
    NEST_STOP,
    NEST_LOOP, /* runs `inner` */
} nest_operation;

typedef struct nest_node nest_node;
typedef struct nest_loop nest_loop;
typedef VECTOR(nest_node *) nest_nodes;

struct nest_node {
    nest_operation operation;
    java_kind kind; /* int, long, float, double, boolean, or void */
    uint32_t index;
    uint32_t operand_count;
    uint64_t bits;
    nest_node *operands[NEST_MAX_RANK];

    uint32_t number; /* its place in the nest's nodes, after all that it uses but `next` and a loop's nodes */
    nest_loop *loop; /* where it is computed; NULL for before the outer loop */
    nest_node *predicate, *stored, *next;
    nest_loop *inner;
    uint32_t offset;   /* the instruction of the nest's own method that it comes from */
    bool is_in_bounds; /* an access in a phase (phases/), where that is known of the nest it came from */
};

/*
 * An iteration computes the header, leaves unless `test` holds, computes the rest, and leaves unless `again`
 * does.
 */
struct nest_loop {
    nest_loop *outer;
    nest_node *node; /* its NEST_LOOP */
    uint32_t depth;  /* 0 for the outer loop, whose header has no effects and whose `again` is true */
    nest_nodes carried;
    nest_nodes body; /* all its other nodes, in order */
    size_t header_count;
    nest_node *test, *again;
};

/* A value from the host that the nest does not change. */
typedef struct {
    enum {
        NEST_FROM_NOWHERE, /* it is not used */
        NEST_FROM_LOCAL,   /* number `index` */
        NEST_FROM_FIELD,   /* `field`, static or of the input `parent` */
        NEST_FROM_ITEM,    /* of the array of objects `parent`, at the formula `subscript`; null if outside */
        NEST_FROM_ELEMENT, /* of the array `parent`, at the input numbered `index` plus `offset` */
        NEST_FROM_DIMENSION, /* number `index` of the array `parent` */
        NEST_FROM_LENGTH,    /* all elements of the resident array `parent` */
    } source;
    java_kind kind;
    uint32_t index, parent;
    java_field *field;
    int32_t offset;
    const nest_node *subscript;
} nest_input;

/* Two of these may turn out to be one array. A host array of arrays counts as one with more dimensions. */
typedef struct {
    uint32_t input;
    bool is_resident;
    java_kind element;
    uint32_t rank;
} nest_array;

/* The nest is right only if the input is not null and, if `method` is set, does not override it. */
typedef struct {
    uint32_t input;
    const java_method *method;
} nest_assumption;

typedef struct {
    arena memory;
    const java_method *method;
    uint32_t start, end; /* of the outer loop's bytecode */
    nest_nodes nodes;
    nest_nodes before; /* those computed before the outer loop */
    nest_loop *loop;   /* each of its carried nodes starts as an input, and goes back to its local or field */
    VECTOR(nest_loop *) loops;
    VECTOR(nest_input) inputs;
    VECTOR(nest_array) arrays;
    VECTOR(nest_assumption) assumptions;
} nest;

void nest_destroy(nest *self);

static inline bool nest_is_access(const nest_node *node)
{
    return node->operation >= NEST_LOAD && node->operation <= NEST_PROBE;
}

static inline bool nest_is_true(const nest_node *node)
{
    return node->operation == NEST_CONSTANT && node->bits;
}

static inline bool nest_is_in_header(const nest_node *node)
{
    const nest_loop *loop = node->loop;
    return loop && loop->header_count && node->operation != NEST_CARRIED &&
           node->number <= loop->body.items[loop->header_count - 1]->number;
}

/* At any depth. */
static inline bool nest_is_inside(const nest_node *node, const nest_loop *loop)
{
    const nest_loop *around = node->loop;
    while (around && around != loop)
        around = around->outer;
    return around;
}

/* As a do-while does. The host then runs the iteration that leaves the loop. */
static inline bool nest_ends_by_stop(const nest *self)
{
    return self->loop->test->operation == NEST_CONSTANT;
}

/* NEST_MIN or NEST_MAX if the node is that of its last two operands, also as `x < y ? x : y` on integers. */
nest_operation nest_extreme_of(const nest_node *node);

/* If the loop's test is `sides[0] + gap <= sides[1]` on integers, gives the gap, 0 or 1; else -1. */
int nest_test_sides(const nest_loop *loop, const nest_node *sides[2]);

/* True for a short formula of ints from locals and fields, which the host can work out before the nest. */
bool nest_is_formula(const nest *self, const nest_node *node);
int32_t nest_formula_value(const nest_node *node, const uint64_t *inputs);

/* The nodes that must be computed for this one to be. Gives how many. */
enum { NEST_MAX_USES = NEST_MAX_RANK + 4 };
size_t nest_uses(const nest_node *node, const nest_node *uses[NEST_MAX_USES]);

/* Marks, by number, all that the marked nodes need. */
void nest_mark_uses(const nest *self, bool *is_marked);

#endif
