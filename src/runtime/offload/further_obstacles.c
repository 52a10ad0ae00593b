/*
 * Only the loop's own instructions are looked at, and only those that no nest can have whatever their
 * operands. A call counts if it is of the JDK and takes or gives objects, which a nest's calls never do. Code
 * that only leaves the loop, such as a throw, is no part of a nest.
 */
#include "runtime/offload/further_obstacles.h"

#include <inttypes.h>

#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/resolve.h"

enum { MOST_KINDS = 8 };

typedef struct {
    char text[SITU_MESSAGE_BYTES / 2]; /* empty if the instruction is no obstacle */
} deed;

static bool is_call_on_objects(const java_method *method)
{
    return method->owner->is_platform && strcmp(method->name, "<init>") != 0 &&
           (method->result == JAVA_REFERENCE || strchr(method->parameters, JAVA_REFERENCE)) &&
           !text_starts_with(method->owner->name, "situ/");
}

static deed deed_of_call(const java_method *code, const java_instruction *instruction)
{
    deed found = {""};
    java_call call;
    situ_error ignored;
    if (java_resolve_call(code->owner, (uint8_t)instruction->opcode, instruction->index, &call, &ignored) ==
            SITU_OK &&
        is_call_on_objects(call.method))
        text_format(found.text, sizeof found.text, "calls %s.%s",
                    java_name_in_package(call.method->owner->name), call.method->name);
    return found;
}

static deed deed_of(const java_method *code, const java_instruction *instruction)
{
    switch (instruction->opcode) {
    case BC_NEW:
    case BC_NEWARRAY:
    case BC_ANEWARRAY:
    case BC_MULTIANEWARRAY:
        return (deed){"allocates"};
    case BC_AASTORE:
        return (deed){"stores an object"};
    case BC_INVOKEDYNAMIC:
        return (deed){"makes a string or a lambda"};
    case BC_MONITORENTER:
        return (deed){"works on objects, with the instruction monitorenter"};
    default:
        return java_is_named_call(instruction->opcode) ? deed_of_call(code, instruction) : (deed){""};
    }
}

static bool is_among(const deed *deeds, size_t count, const deed *wanted)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(deeds[i].text, wanted->text) == 0)
            return true;
    }
    return false;
}

void further_obstacles_find(const offered_loop *loop, obstacle_visitor *visit, void *context)
{
    const java_method *code = loop->method->code;
    arena memory = {0};
    const bool *is_member = loops_members(code, loop->bytecode, &memory);
    deed seen[MOST_KINDS];
    size_t count = 0;
    for (uint32_t offset = loop->bytecode.start;
         is_member && offset < loop->bytecode.end && count < MOST_KINDS;) {
        java_instruction instruction = java_decode(code, offset);
        deed found = is_member[offset - loop->bytecode.start] ? deed_of(code, &instruction) : (deed){""};
        if (*found.text && !is_among(seen, count, &found)) {
            char reason[SITU_MESSAGE_BYTES];
            text_format(reason, sizeof reason, "line %" PRId32 " %s", java_method_line(code, offset),
                        found.text);
            seen[count++] = found;
            visit(context, reason);
        }
        offset = instruction.next;
    }
    arena_release(&memory);
}
