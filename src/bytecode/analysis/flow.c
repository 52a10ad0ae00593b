/*
 * The graph's edges are java_successor's, so only its blocks and their properties are stored. Going forward,
 * the solver finds what is reached from the method's start and what from a handler; a block starts wherever
 * a jump leads or a handler's range has an edge. One pass backward then finds what only leads to a throw, and
 * what lies under a backward jump.
 */
#include "bytecode/analysis/flow.h"

#include "bytecode/analysis/solver.h"

enum { MAX_STEPS = 16 };

typedef struct {
    const java_method *method;
    uint8_t *marks;
} marking;

static step_outcome mark_successors(void *context, const java_instruction *instruction, void *state)
{
    const marking *self = context;
    self->marks[instruction->offset] |= *(const uint8_t *)state;
    for (uint32_t i = 0; java_has_target(instruction->opcode) && i < java_successor_count(instruction); i++)
        self->marks[java_successor(self->method, instruction, i)] |= FLOW_STARTS_BLOCK;
    return STEP_CONTINUES;
}

static join_outcome join_marks(void *context, void *into, const void *from)
{
    (void)context;
    uint8_t *known = into, added = *(const uint8_t *)from & ~*known;
    *known |= added;
    return added ? JOIN_CHANGED : JOIN_SAME;
}

static bool mark_forwards(marking *self, arena *memory)
{
    const java_method *method = self->method;
    flow_problem problem = {
        .method = method, .state_bytes = 1, .context = self, .step = mark_successors, .join = join_marks};
    solver paths;
    if (!solver_start(&paths, problem, memory) || !solver_add(&paths, 0, &(uint8_t){FLOW_NORMAL}))
        return false;
    self->marks[0] = FLOW_STARTS_BLOCK;
    for (uint32_t i = 0; i < method->handler_count; i++) {
        const java_handler *handler = &method->handlers[i];
        self->marks[handler->start] = self->marks[handler->end] = FLOW_STARTS_BLOCK;
        self->marks[handler->target] = FLOW_STARTS_BLOCK;
        if (!solver_add(&paths, handler->target, &(uint8_t){FLOW_AFTER_HANDLER}))
            return false;
    }
    return solver_run(&paths, SOLVER_NO_GOAL);
}

static void mark_backwards(const java_method *method, uint8_t *marks)
{
    uint32_t loop_start = UINT32_MAX;
    for (uint32_t offset = method->code_bytes; offset-- > 0;) {
        if (!(marks[offset] & (FLOW_NORMAL | FLOW_AFTER_HANDLER)))
            continue;
        java_instruction instruction = java_decode(method, offset);
        uint32_t count = java_successor_count(&instruction);
        bool must_throw = count || instruction.opcode == BC_ATHROW;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t next = java_successor(method, &instruction, i);
            must_throw &= (marks[next] & FLOW_MUST_THROW) != 0;
            if (next <= offset && next < loop_start)
                loop_start = next;
        }
        marks[offset] |= (must_throw ? FLOW_MUST_THROW : 0) | (offset >= loop_start ? FLOW_IN_LOOP : 0);
    }
}

const uint8_t *flow_mark(const java_method *method, arena *memory)
{
    marking self = {method, ARENA_NEW(memory, uint8_t, method->code_bytes + 1)};
    arena scratch = {0};
    bool is_marked = self.marks && mark_forwards(&self, &scratch);
    arena_release(&scratch);
    if (!is_marked)
        return NULL;
    mark_backwards(method, self.marks);
    return self.marks;
}

static java_instruction past_jumps(const java_method *method, uint32_t offset)
{
    java_instruction next = java_decode(method, offset);
    for (int step = 0; step < MAX_STEPS && next.opcode == BC_GOTO; step++)
        next = java_decode(method, next.target);
    return next;
}

/* In `a && f()` javac tests the result, and pushes it again on each side. Gives where they meet; else 0. */
static uint32_t after_retest(const java_method *method, const java_instruction *test)
{
    bool jumps_if_true = test->opcode == BC_IFNE;
    java_instruction if_true = past_jumps(method, jumps_if_true ? test->target : test->next);
    java_instruction if_false = past_jumps(method, jumps_if_true ? test->next : test->target);
    if (if_true.opcode != BC_SIPUSH || if_true.value != 1 || if_false.opcode != BC_SIPUSH ||
        if_false.value != 0)
        return 0;
    java_instruction one = past_jumps(method, if_true.next), other = past_jumps(method, if_false.next);
    bool is_same = one.offset == other.offset || (one.opcode == BC_IRETURN && other.opcode == BC_IRETURN);
    return is_same ? one.offset : 0;
}

/* Gives the offset after a load of the same local, if that is what runs next; else 0. */
static uint32_t after_reload(const java_method *method, const java_instruction *store)
{
    java_instruction load = past_jumps(method, store->next);
    return load.opcode == store->opcode - BC_ISTORE + BC_ILOAD && load.index == store->index ? load.next : 0;
}

java_instruction flow_next_use(const java_method *method, uint32_t offset, java_kind kind)
{
    for (int step = 0; step < MAX_STEPS; step++) {
        java_instruction use = past_jumps(method, offset);
        bool is_test = kind == JAVA_BOOLEAN && (use.opcode == BC_IFEQ || use.opcode == BC_IFNE);
        bool is_store = kind != JAVA_VOID && java_stores_local(use.opcode);
        offset = is_test ? after_retest(method, &use) : is_store ? after_reload(method, &use) : 0;
        if (!offset)
            return use;
    }
    return (java_instruction){.opcode = BC_NOP};
}

bool flow_only_returns(const java_method *method, uint32_t offset)
{
    java_opcode opcode = flow_next_use(method, offset, method->result).opcode;
    return opcode >= BC_IRETURN && opcode <= BC_RETURN;
}
