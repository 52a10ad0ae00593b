#include "compiler/methods/flow.h"

typedef struct {
    const java_method *method;
    uint8_t *marks;
    uint32_t *pending; /* room for each offset once */
} marking;

static void mark_reachable(const marking *self, uint32_t from, uint8_t mark)
{
    size_t count = 0;
    if (!(self->marks[from] & mark))
        self->pending[count++] = from;
    self->marks[from] |= mark | FLOW_STARTS_BLOCK;
    while (count) {
        java_instruction instruction = java_decode(self->method, self->pending[--count]);
        for (uint32_t i = 0; i < java_successor_count(&instruction); i++) {
            uint32_t next = java_successor(self->method, &instruction, i);
            if (!(self->marks[next] & mark) && next < self->method->code_bytes)
                self->pending[count++] = next;
            self->marks[next] |= mark | (java_has_target(instruction.opcode) ? FLOW_STARTS_BLOCK : 0);
        }
    }
}

/* One pass from the end: what only leads to a throw, and what lies under a backward jump. */
static void mark_backwards(const marking *self)
{
    uint32_t loop_start = UINT32_MAX;
    for (uint32_t offset = self->method->code_bytes; offset-- > 0;) {
        if (!(self->marks[offset] & (FLOW_NORMAL | FLOW_AFTER_HANDLER)))
            continue;
        java_instruction instruction = java_decode(self->method, offset);
        uint32_t count = java_successor_count(&instruction);
        bool must_throw = count || instruction.opcode == BC_ATHROW;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t next = java_successor(self->method, &instruction, i);
            must_throw &= (self->marks[next] & FLOW_MUST_THROW) != 0;
            if (next <= offset && next < loop_start)
                loop_start = next;
        }
        self->marks[offset] |= (must_throw ? FLOW_MUST_THROW : 0) | (offset >= loop_start ? FLOW_IN_LOOP : 0);
    }
}

const uint8_t *flow_mark(compiler_unit *unit, const java_method *method)
{
    marking self = {method, UNIT_NEW(unit, uint8_t, method->code_bytes + 1),
                    UNIT_NEW(unit, uint32_t, method->code_bytes)};
    if (!self.marks || !self.pending)
        return NULL;
    mark_reachable(&self, 0, FLOW_NORMAL);
    for (uint16_t i = 0; i < method->handler_count; i++) {
        const java_handler *handler = &method->handlers[i];
        self.marks[handler->start] |= FLOW_STARTS_BLOCK;
        self.marks[handler->end] |= FLOW_STARTS_BLOCK;
        mark_reachable(&self, handler->target, FLOW_AFTER_HANDLER);
    }
    mark_backwards(&self);
    return self.marks;
}

enum { MAX_STEPS = 12 };

/* javac ends `return a && f()` with a test of the result, and a constant on each side. */
static bool returns_constant(const java_method *method, uint32_t offset, int32_t value)
{
    java_instruction push = java_decode(method, offset);
    if (push.opcode != BC_SIPUSH || push.value != value)
        return false;
    java_instruction next = java_decode(method, push.next);
    for (int step = 0; step < MAX_STEPS && next.opcode == BC_GOTO; step++)
        next = java_decode(method, next.target);
    return next.opcode == BC_IRETURN;
}

bool flow_only_returns(const java_method *method, uint32_t offset)
{
    enum { ON_STACK = -1 };
    int32_t result_local = ON_STACK;
    for (int step = 0; step < MAX_STEPS && offset < method->code_bytes; step++) {
        java_instruction instruction = java_decode(method, offset);
        java_opcode opcode = instruction.opcode;
        offset = opcode == BC_GOTO ? instruction.target : instruction.next;
        if (opcode >= BC_IRETURN && opcode <= BC_RETURN)
            return result_local == ON_STACK;
        if (opcode == BC_GOTO)
            continue;
        if (method->result == JAVA_VOID)
            return false;
        if ((opcode == BC_IFEQ || opcode == BC_IFNE) && method->result == JAVA_BOOLEAN)
            return result_local == ON_STACK &&
                   returns_constant(method, instruction.target, opcode == BC_IFNE) &&
                   returns_constant(method, instruction.next, opcode == BC_IFEQ);
        if (opcode >= BC_ISTORE && opcode <= BC_ASTORE && result_local == ON_STACK)
            result_local = instruction.index;
        else if (opcode >= BC_ILOAD && opcode <= BC_ALOAD && result_local == instruction.index)
            result_local = ON_STACK;
        else
            return false;
    }
    return false;
}
