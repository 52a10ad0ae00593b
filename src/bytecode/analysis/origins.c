/*
 * An origin is a label (labels.h). It goes with a reference into locals and out again, and through the JDK's
 * methods that give their receiver back. Whatever is read from a static object is static too:
 *
 *     new StringBuilder().append(x).append(y)      // both receivers are ORIGIN_NEW
 *     TABLE.get(key).counts[0]++                   // the array is ORIGIN_STATIC
 *
 * The agent needs a rougher form of this while a class loads, before the library is there (Origins.java). An
 * array that is static here must be static there, since effects.c relies on the agent to announce its stores.
 */
#include "bytecode/analysis/origins.h"

#include "bytecode/analysis/call_graph.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/pool.h"

static object_origin reached_from(word_label holder, const char *type)
{
    return holder == ORIGIN_STATIC && java_descriptor_kind(type) == JAVA_REFERENCE ? ORIGIN_STATIC
                                                                                   : ORIGIN_OTHER;
}

static object_origin origin_of_result(const java_method *method, const java_instruction *instruction,
                                      const word_label *operands)
{
    named_call call;
    if (!call_named_by(method, instruction, &call) ||
        java_descriptor_kind(java_descriptor_result(call.descriptor)) != JAVA_REFERENCE)
        return ORIGIN_OTHER;
    uint32_t traits = jdk_facts_of(call.owner, call.name).traits;
    if (traits & JDK_MAKES_CURSOR)
        return ORIGIN_CURSOR;
    if (instruction->opcode == BC_INVOKESTATIC)
        return ORIGIN_OTHER;
    if (traits & JDK_CONTINUES)
        return operands[0];
    return traits & JDK_GIVES_ELEMENT && operands[0] == ORIGIN_STATIC ? ORIGIN_STATIC : ORIGIN_OTHER;
}

static word_label label_origin(void *context, const java_instruction *instruction, labelled_frame *frame,
                               word_label *operands)
{
    const java_method *method = ((const labelling *)context)->method;
    const pool_entry *field = pool_get(method->owner, instruction->index, POOL_FIELD);
    named_call call;
    switch (instruction->opcode) {
    case BC_ALOAD:
        return frame->words[instruction->index];
    case BC_ASTORE:
        return frame->words[instruction->index] = operands[0];
    case BC_NEW:
    case BC_NEWARRAY:
    case BC_ANEWARRAY:
        return ORIGIN_NEW;
    case BC_GETSTATIC:
        return field ? reached_from(ORIGIN_STATIC, field->descriptor) : ORIGIN_OTHER;
    case BC_GETFIELD:
        return field ? reached_from(operands[0], field->descriptor) : ORIGIN_OTHER;
    case BC_AALOAD:
    case BC_CHECKCAST:
        return operands[0] == ORIGIN_STATIC ? ORIGIN_STATIC : ORIGIN_OTHER;
    case BC_INVOKEDYNAMIC:
        return call_of_lambda(method, instruction, &call) ? ORIGIN_LAMBDA : ORIGIN_OTHER;
    default:
        return java_is_named_call(instruction->opcode) ? origin_of_result(method, instruction, operands)
                                                       : ORIGIN_OTHER;
    }
}

bool origins_find(labelling *out, const java_method *method, object_origin receiver, arena *memory)
{
    *out = (labelling){.method = method,
                       .rule = label_origin,
                       .context = out,
                       .local_count = method->max_locals,
                       .follows_exceptions = true,
                       .exception = ORIGIN_OTHER};
    labelled_frame *first = labels_start(out, memory);
    if (!first)
        return false;
    for (uint32_t i = 0; i < method->max_locals; i++)
        first->words[i] = i == 0 && !(method->access & JAVA_STATIC) ? receiver : ORIGIN_OTHER;
    return solver_add(&out->paths, 0, first) && solver_run(&out->paths, SOLVER_NO_GOAL);
}

object_origin origins_of_operand(const labelling *origins, const java_instruction *instruction, int position)
{
    const labelled_frame *frame = labels_before(origins, instruction->offset);
    int above = labels_taken_words(origins->method, instruction) - 1 - position;
    return frame ? labels_below_top(origins, frame, (uint32_t)above) : ORIGIN_UNREACHED;
}
