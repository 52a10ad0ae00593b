/* A word's label (labels.h) is the offset of its instruction. It goes through locals and casts. */
#include "bytecode/analysis/producers.h"

static word_label label_producer(void *context, const java_instruction *instruction, labelled_frame *frame,
                                 word_label *operands)
{
    (void)context;
    word_label carried;
    return labels_carry(instruction, frame, operands, &carried) ? carried : (word_label)instruction->offset;
}

bool producers_find(labelling *out, const java_method *method, arena *memory)
{
    *out = (labelling){.method = method, .rule = label_producer, .exception = LABEL_MIXED};
    return labels_run(out, labels_start_all(out, LABEL_MIXED, memory));
}

bool producer_of_operand(const labelling *producers, const java_instruction *instruction, int position,
                         java_instruction *out)
{
    word_label offset = labels_of_operand(producers, instruction, position);
    if (offset != LABEL_MIXED)
        *out = java_decode(producers->method, offset);
    return offset != LABEL_MIXED;
}
