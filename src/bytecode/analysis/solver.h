/* The data-flow solver: it finds what holds before each instruction of a method, on all paths to it. */
#ifndef SITU_BYTECODE_ANALYSIS_SOLVER_H
#define SITU_BYTECODE_ANALYSIS_SOLVER_H

#include "base/arena.h"
#include "bytecode/classfile/bytecode.h"

typedef enum { STEP_CONTINUES, STEP_ENDS_PATH, STEP_FAILS } step_outcome;
typedef enum { JOIN_SAME, JOIN_CHANGED, JOIN_FAILS } join_outcome;

/* A state is so many plain bytes; with none, the solver only finds what is reached. Functions may be NULL. */
typedef struct {
    const java_method *method;
    size_t state_bytes;
    void *context;
    /*
     * Turns the state before an instruction into the one after it. It may see an instruction several times.
     */
    step_outcome (*step)(void *context, const java_instruction *instruction, void *state);
    /* Makes `into` hold for the paths of both. It must only ever move a state one way. */
    join_outcome (*join)(void *context, void *into, const void *from);
    bool follows_exceptions;
    /* Turns the state before an instruction into the one at its handlers. */
    void (*enter_handler)(void *context, void *state);
} flow_problem;

typedef struct {
    flow_problem problem;
    arena *memory;
    void **states; /* before the instruction at each offset; NULL where no path has come */
    bool *is_pending;
    void *current;
    size_t work;
} solver;

enum { SOLVER_NO_GOAL = INT32_MAX };

/* Each gives false if memory ran out, if the problem's own function failed, or if the method is absurd. */
bool solver_start(solver *self, flow_problem problem, arena *memory);

/* A path begins at the offset, with that state. */
bool solver_add(solver *self, uint32_t offset, const void *state);

/* Runs until nothing changes, or until it is about to visit the instruction at the goal. */
bool solver_run(solver *self, uint32_t goal);

#endif
