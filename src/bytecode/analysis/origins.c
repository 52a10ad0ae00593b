/*
 * An origin is a label (labels.h). It goes with a reference into locals and out again, and through the JDK's
 * methods that give their receiver back:
 *
 *     new StringBuilder().append(x).append(y)      // both receivers are ORIGIN_NEW
 */
#include "bytecode/analysis/origins.h"

#include <string.h>

#include "bytecode/analysis/call_graph.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/pool.h"

static object_origin origin_by_type(const char *type)
{
    return *type == JAVA_REFERENCE && jdk_is_value(type) ? ORIGIN_VALUE : ORIGIN_OTHER;
}

static bool casts_to_value(const java_method *method, const java_instruction *instruction)
{
    const pool_entry *class =
        instruction->opcode == BC_CHECKCAST ? pool_get(method->owner, instruction->index, POOL_CLASS) : NULL;
    return class && jdk_facts_of(class->text, NULL).traits & JDK_VALUE;
}

static object_origin origin_of_member(const java_method *method, const java_instruction *instruction)
{
    const pool_entry *member = pool_member(method->owner, instruction->index);
    const char *end = member ? strchr(member->descriptor, ')') : NULL;
    return member ? origin_by_type(end ? end + 1 : member->descriptor) : ORIGIN_OTHER;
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
    return traits & JDK_CONTINUES && !call.is_static ? operands[0] : origin_of_member(method, instruction);
}

static word_label label_origin(void *context, const java_instruction *instruction, labelled_frame *frame,
                               word_label *operands)
{
    const java_method *method = ((const labelling *)context)->method;
    named_call call;
    word_label carried;
    if (casts_to_value(method, instruction))
        return ORIGIN_VALUE;
    if (labels_carry(instruction, frame, operands, &carried))
        return carried;
    switch (instruction->opcode) {
    case BC_NEW:
    case BC_NEWARRAY:
    case BC_ANEWARRAY:
        return ORIGIN_NEW;
    case BC_INVOKEDYNAMIC:
        return call_of_lambda(method, instruction, &call) ? ORIGIN_LAMBDA
                                                          : origin_of_member(method, instruction);
    case BC_GETFIELD:
    case BC_GETSTATIC:
        return origin_of_member(method, instruction);
    case BC_LDC:
        return pool_tag_at(method->owner, instruction->index) == POOL_STRING ? ORIGIN_VALUE : ORIGIN_OTHER;
    default:
        return java_is_named_call(instruction->opcode) ? origin_of_result(method, instruction, operands)
                                                       : ORIGIN_OTHER;
    }
}

bool origins_find(labelling *out, const java_method *method, parameter_origins given, arena *memory)
{
    *out = (labelling){.method = method, .rule = label_origin, .context = out, .exception = ORIGIN_OTHER};
    labelled_frame *first = labels_start_all(out, ORIGIN_OTHER, memory);
    uint32_t local = 0;
    if (first && !(method->access & JAVA_STATIC) && method->max_locals > 0)
        first->words[local++] = given.receiver;
    for (const char *type = method->descriptor + 1; first && *type != ')' && local < method->max_locals;
         type = java_descriptor_skip(type)) {
        first->words[local] = given.arguments & origins_bit(local) ? ORIGIN_ARGUMENT : origin_by_type(type);
        local += java_kind_words(java_descriptor_kind(type));
    }
    return labels_run(out, first);
}

object_origin origins_of_operand(const labelling *origins, const java_instruction *instruction, int position)
{
    return labels_before(origins, instruction->offset) ? labels_of_operand(origins, instruction, position)
                                                       : ORIGIN_UNREACHED;
}
