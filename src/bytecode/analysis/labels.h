/* Follows a label on each word of a method's locals and operand stack. The caller says what labels mean. */
#ifndef SITU_BYTECODE_ANALYSIS_LABELS_H
#define SITU_BYTECODE_ANALYSIS_LABELS_H

#include "bytecode/analysis/solver.h"

typedef uint16_t word_label;

/* What a word has where paths with different labels meet. */
enum { LABEL_MIXED = UINT16_MAX };

/* The labels before one instruction. */
typedef struct {
    uint32_t depth;     /* of the stack */
    word_label words[]; /* the locals, then the stack from its bottom */
} labelled_frame;

/*
 * Gives the label of an instruction's result. `operands` are the words that it takes, the deepest first; the
 * frame's depth no longer counts them. It is not asked about pop, dup and swap.
 */
typedef word_label label_rule(void *context, const java_instruction *instruction, labelled_frame *frame,
                              word_label *operands);

typedef struct {
    const java_method *method;
    label_rule *rule;
    void *context;
    uint32_t local_count; /* the first so many are followed */
    bool follows_exceptions;
    word_label exception; /* the label of one that a handler is given */
    solver paths;
} labelling;

/*
 * The caller has filled in all but `paths`. Gives a frame with an empty stack and labels of 0, which the
 * caller sets up and gives to solver_add before solver_run. NULL if memory ran out.
 */
labelled_frame *labels_start(labelling *self, arena *memory);

/* The same for all locals, which start with that label, and along exceptions too. */
labelled_frame *labels_start_all(labelling *self, word_label label, arena *memory);

/* From the method's start, with a frame from one of those two. False also if that is NULL. */
bool labels_run(labelling *self, const labelled_frame *first);

/* For a rule whose labels go through locals and casts. False for any other instruction. */
bool labels_carry(const java_instruction *instruction, labelled_frame *frame, const word_label *operands,
                  word_label *out);

/* Of the word that an instruction takes at that position, the deepest at 0; LABEL_MIXED if not reached. */
word_label labels_of_operand(const labelling *self, const java_instruction *instruction, int position);

/* NULL if the instruction is not reached. */
static inline const labelled_frame *labels_before(const labelling *self, uint32_t offset)
{
    return self->paths.states[offset];
}

/* The word that has so many others above it; LABEL_MIXED if the stack has none such. */
static inline word_label labels_below_top(const labelling *self, const labelled_frame *frame, uint32_t above)
{
    return above < frame->depth ? frame->words[self->local_count + frame->depth - 1 - above] : LABEL_MIXED;
}

/* The stack words that an instruction takes; negative if its constant is malformed. */
int labels_taken_words(const java_method *method, const java_instruction *instruction);

#endif
