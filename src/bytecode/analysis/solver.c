/*
 * An instruction is pending while the state before it has changed since its last visit. A visit applies the
 * instruction to a copy of that state and joins the result into the state of each successor. The solver
 * sweeps the code from start to end, visiting what is pending, until nothing is. Joins move states only one
 * way, so it ends. Most of javac's jumps lead forward, so a method takes about one sweep for each level of
 * loops.
 *
 * null_message.c relies on that order, which is also HotSpot's.
 */
#include "bytecode/analysis/solver.h"

#include <string.h>

/*
 * Bounds time and memory on absurd methods: each byte that is joined and each handler that is tried counts.
 */
enum { WORK_LIMIT = 64 << 20 };

bool solver_start(solver *self, flow_problem problem, arena *memory)
{
    uint32_t code_bytes = problem.method->code_bytes;
    *self = (solver){.problem = problem,
                     .memory = memory,
                     .states = ARENA_NEW(memory, void *, code_bytes),
                     .is_pending = ARENA_NEW(memory, bool, code_bytes),
                     .current = arena_allocate(memory, 1, problem.state_bytes)};
    return self->states && self->is_pending && self->current;
}

bool solver_add(solver *self, uint32_t offset, const void *state)
{
    const flow_problem *problem = &self->problem;
    self->work += problem->state_bytes + 1;
    if (self->work > WORK_LIMIT || offset >= problem->method->code_bytes)
        return false;
    if (!self->states[offset]) {
        self->states[offset] = arena_copy(self->memory, state, problem->state_bytes);
        self->is_pending[offset] = true;
        return self->states[offset];
    }
    join_outcome joined =
        problem->join ? problem->join(problem->context, self->states[offset], state) : JOIN_SAME;
    self->is_pending[offset] |= joined == JOIN_CHANGED;
    return joined != JOIN_FAILS;
}

static bool reach_handlers(solver *self, uint32_t offset)
{
    const flow_problem *problem = &self->problem;
    const java_method *method = problem->method;
    if (!problem->follows_exceptions || !method->handler_count)
        return true;
    memcpy(self->current, self->states[offset], problem->state_bytes);
    if (problem->enter_handler)
        problem->enter_handler(problem->context, self->current);
    self->work += method->handler_count;
    for (uint32_t i = 0; i < method->handler_count; i++)
        if (java_handler_covers(&method->handlers[i], offset) &&
            !solver_add(self, method->handlers[i].target, self->current))
            return false;
    return true;
}

static bool visit(solver *self, uint32_t offset)
{
    const flow_problem *problem = &self->problem;
    java_instruction instruction = java_decode(problem->method, offset);
    self->is_pending[offset] = false;
    memcpy(self->current, self->states[offset], problem->state_bytes);
    step_outcome outcome =
        problem->step ? problem->step(problem->context, &instruction, self->current) : STEP_CONTINUES;
    if (outcome != STEP_CONTINUES)
        return outcome == STEP_ENDS_PATH;
    for (uint32_t i = 0; i < java_successor_count(&instruction); i++)
        if (!solver_add(self, java_successor(problem->method, &instruction, i), self->current))
            return false;
    return reach_handlers(self, offset);
}

/* The first from `start` on, or else the first of all. NULL if there is none. */
static const bool *next_pending(const solver *self, uint32_t start)
{
    const bool *found = memchr(self->is_pending + start, true, self->problem.method->code_bytes - start);
    return found ? found : memchr(self->is_pending, true, start);
}

bool solver_run(solver *self, uint32_t goal)
{
    for (const bool *pending = next_pending(self, 0); pending;) {
        uint32_t offset = (uint32_t)(pending - self->is_pending);
        if (offset == goal)
            break;
        if (!visit(self, offset))
            return false;
        pending = next_pending(self, offset + 1);
    }
    return true;
}
