/*
 * Runs a method on labels in place of values, with the solver. This file knows how many words each
 * instruction takes and gives, and moves labels as pop, dup and swap move words; the caller's rule labels all
 * else. A label changes at most once, to LABEL_MIXED. If `new` gives the label N, and parameters have P:
 *
 *     Object o = flag ? new Object() : parameter;    // the branches push N and P, so `o` is LABEL_MIXED
 *
 * It needs only the names in the constant pool, so it loads no class. It fails on code that would not verify.
 */
#include "bytecode/analysis/labels.h"

#include <string.h>

#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/operands.h"
#include "bytecode/classfile/pool.h"

static int type_words(const char *type)
{
    return (int)java_kind_words(java_descriptor_kind(type));
}

int labels_taken_words(const java_method *method, const java_instruction *instruction)
{
    java_opcode opcode = instruction->opcode;
    if (java_opcodes[opcode].taken_words != JAVA_VARIES)
        return java_opcodes[opcode].taken_words;
    if (opcode == BC_MULTIANEWARRAY)
        return instruction->value;
    const pool_entry *member = pool_member(method->owner, instruction->index);
    if (!member)
        return JAVA_VARIES;
    if (opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD)
        return type_words(member->descriptor) + (opcode == BC_PUTFIELD);
    int words = java_descriptor_parameter_words(member->descriptor);
    return words + (words >= 0 && opcode != BC_INVOKESTATIC && opcode != BC_INVOKEDYNAMIC);
}

/* Only for an instruction whose taken words are known. */
static int given_words(const java_method *method, const java_instruction *instruction)
{
    java_opcode opcode = instruction->opcode;
    if (java_opcodes[opcode].given_words != JAVA_VARIES)
        return java_opcodes[opcode].given_words;
    if (opcode == BC_LDC)
        return method->code[instruction->offset] == BC_LDC2_W ? 2 : 1;
    const pool_entry *member = pool_member(method->owner, instruction->index);
    if (!member)
        return JAVA_VARIES;
    return type_words(opcode <= BC_GETFIELD ? member->descriptor
                                            : java_descriptor_result(member->descriptor));
}

static void shuffle(word_label *words, java_opcode opcode, int taken)
{
    word_label before[4];
    memcpy(before, words, (size_t)taken * sizeof *words);
    for (const char *below_top = java_shuffled_words(opcode); *below_top; below_top++)
        *words++ = before[taken - 1 - (*below_top - '0')];
}

static step_outcome step(void *context, const java_instruction *instruction, void *state)
{
    const labelling *self = context;
    labelled_frame *frame = state;
    int taken = labels_taken_words(self->method, instruction);
    int given = taken < 0 ? JAVA_VARIES : given_words(self->method, instruction);
    int kept = (int)frame->depth - taken;
    if (given < 0 || kept < 0 || kept + given > self->method->max_stack)
        return STEP_FAILS;
    word_label *operands = frame->words + self->local_count + kept;
    frame->depth = (uint32_t)kept;
    if (instruction->opcode >= BC_POP && instruction->opcode <= BC_SWAP) {
        shuffle(operands, instruction->opcode, taken);
    } else {
        word_label result = self->rule(self->context, instruction, frame, operands);
        for (int i = 0; i < given; i++)
            operands[i] = result;
    }
    frame->depth += (uint32_t)given;
    return STEP_CONTINUES;
}

static join_outcome join(void *context, void *into, const void *from)
{
    const labelling *self = context;
    labelled_frame *known = into;
    const labelled_frame *other = from;
    if (known->depth != other->depth)
        return JOIN_FAILS;
    join_outcome outcome = JOIN_SAME;
    for (uint32_t i = 0; i < self->local_count + known->depth; i++) {
        if (known->words[i] != other->words[i] && known->words[i] != LABEL_MIXED) {
            known->words[i] = LABEL_MIXED;
            outcome = JOIN_CHANGED;
        }
    }
    return outcome;
}

static void enter_handler(void *context, void *state)
{
    const labelling *self = context;
    labelled_frame *frame = state;
    frame->depth = 1;
    frame->words[self->local_count] = self->exception;
}

labelled_frame *labels_start(labelling *self, arena *memory)
{
    /* The word more is for a handler's exception, in a method that claims to need no stack. */
    size_t words = (size_t)self->local_count + self->method->max_stack + 1;
    flow_problem problem = {.method = self->method,
                            .state_bytes = sizeof(labelled_frame) + (words * sizeof(word_label)),
                            .context = self,
                            .step = step,
                            .join = join,
                            .follows_exceptions = self->follows_exceptions,
                            .enter_handler = enter_handler};
    return solver_start(&self->paths, problem, memory) ? arena_allocate(memory, 1, problem.state_bytes)
                                                       : NULL;
}

labelled_frame *labels_start_all(labelling *self, word_label label, arena *memory)
{
    self->local_count = self->method->max_locals;
    self->follows_exceptions = true;
    labelled_frame *first = labels_start(self, memory);
    for (uint32_t i = 0; first && i < self->local_count; i++)
        first->words[i] = label;
    return first;
}

bool labels_run(labelling *self, const labelled_frame *first)
{
    return first && solver_add(&self->paths, 0, first) && solver_run(&self->paths, SOLVER_NO_GOAL);
}

bool labels_carry(const java_instruction *instruction, labelled_frame *frame, const word_label *operands,
                  word_label *out)
{
    if (instruction->opcode == BC_ALOAD)
        *out = frame->words[instruction->index];
    else if (instruction->opcode == BC_ASTORE)
        *out = frame->words[instruction->index] = operands[0];
    else if (instruction->opcode == BC_CHECKCAST)
        *out = operands[0];
    else
        return false;
    return true;
}

word_label labels_of_operand(const labelling *self, const java_instruction *instruction, int position)
{
    const labelled_frame *frame = labels_before(self, instruction->offset);
    int above = labels_taken_words(self->method, instruction) - 1 - position;
    return frame ? labels_below_top(self, frame, (uint32_t)above) : LABEL_MIXED;
}
