/*
 * Both searches read an initialiser and the methods that it is sure to call, to a small depth. Whatever they
 * cannot see through, such as a call that depends on its receiver's class, counts against the initialiser.
 */
#include "bytecode/analysis/initializers.h"

#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/resolve.h"
#include "bytecode/classfile/statics.h"

enum { MAX_CALL_DEPTH = 8, MAX_SEARCHED_INSTRUCTIONS = 50000, MAX_COMPUTING_DEPTH = 2 };

typedef struct {
    const java_class *initialized;
    unsigned instructions;
} search_of_initializer;

static bool starts_another(const search_of_initializer *search, java_class *class)
{
    return class != search->initialized && !class->is_platform && java_needs_initialization(class);
}

static bool is_unchanging(const java_field *field)
{
    return field->access & JAVA_FINAL && jdk_is_value(field->descriptor);
}

/* The table that javac makes for a switch reads only such constants. */
static bool is_of_plain_enum(const java_field *field)
{
    const java_class *class = field->owner;
    if (jdk_form_of(class) != CROSS_ENUM || !(field->access & (JAVA_ENUM_CONSTANT | JAVA_SYNTHETIC)))
        return false;
    for (size_t i = 0; i < class->field_count; i++)
        if (!(class->fields[i].access & JAVA_STATIC) && !is_unchanging(&class->fields[i]))
            return false;
    return true;
}

static bool may_be_shared(const search_of_initializer *search, const java_field *field)
{
    return field->owner != search->initialized && !is_unchanging(field) && !is_of_plain_enum(field);
}

static bool method_reaches(search_of_initializer *search, const java_method *method, unsigned depth);

/* The JDK can call back only into objects that it was given, or that its static fields lead to. */
static bool instruction_reaches(search_of_initializer *search, java_class *from, java_instruction instruction,
                                unsigned depth)
{
    situ_error error;
    java_field *field;
    java_call call;
    if (instruction.opcode == BC_GETSTATIC || instruction.opcode == BC_PUTSTATIC)
        return java_resolve_field(from, instruction.index, &field, &error) != SITU_OK ||
               starts_another(search, field->owner) || may_be_shared(search, field);
    if (!java_is_named_call(instruction.opcode))
        return instruction.opcode == BC_INVOKEDYNAMIC;
    if (java_resolve_call(from, instruction.opcode, instruction.index, &call, &error) != SITU_OK)
        return true;
    if (call.method->owner->is_platform)
        return !jdk_takes_only_values(call.method->descriptor);
    return call.dispatched || starts_another(search, call.method->owner) ||
           method_reaches(search, call.method, depth + 1);
}

static bool method_reaches(search_of_initializer *search, const java_method *method, unsigned depth)
{
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        if (depth > MAX_CALL_DEPTH || ++search->instructions > MAX_SEARCHED_INSTRUCTIONS ||
            instruction_reaches(search, method->owner, instruction, depth))
            return true;
        offset = instruction.next;
    }
    return !method->code;
}

static bool initializer_reaches(const java_class *class)
{
    java_class_details *details = class->details;
    if (!details->is_initializer_searched && !class->is_platform)
        details->initializer_reaches = method_reaches(&(search_of_initializer){.initialized = class},
                                                      java_own_method(class, "<clinit>", "()V"), 0);
    details->is_initializer_searched = true;
    return details->initializer_reaches;
}

bool initializers_reach_others(const java_class *class)
{
    return java_any_pending_initializer(class, initializer_reaches);
}

static bool only_computes(const java_method *method, int depth_left);

static bool instruction_only_computes(const java_method *method, java_instruction instruction, int depth_left)
{
    java_field *field;
    java_call call;
    situ_error ignored;
    if (instruction.opcode == BC_GETSTATIC || instruction.opcode == BC_PUTSTATIC)
        return java_resolve_field(method->owner, instruction.index, &field, &ignored) == SITU_OK &&
               field->owner == method->owner;
    if (instruction.opcode < BC_INVOKEVIRTUAL || instruction.opcode > BC_NEW)
        return true;
    if (instruction.opcode > BC_INVOKESTATIC ||
        java_resolve_call(method->owner, (uint8_t)instruction.opcode, instruction.index, &call, &ignored) !=
            SITU_OK)
        return false;
    if (call.method->owner == method->owner)
        return depth_left && only_computes(call.method, depth_left - 1);
    return call.method->owner->is_platform &&
           jdk_facts_of(call.method->owner->name, call.method->name).traits & JDK_ONLY_COMPUTES;
}

static bool only_computes(const java_method *method, int depth_left)
{
    for (uint32_t offset = 0; offset < method->code_bytes; offset = java_decode(method, offset).next) {
        if (!instruction_only_computes(method, java_decode(method, offset), depth_left))
            return false;
    }
    return method->code != NULL;
}

bool initializer_only_computes(const java_class *class)
{
    const java_method *initializer = java_own_method(class, "<clinit>", "()V");
    return initializer && only_computes(initializer, MAX_COMPUTING_DEPTH);
}
