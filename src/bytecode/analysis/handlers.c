#include "bytecode/analysis/handlers.h"

#include <string.h>

#include "bytecode/analysis/call_graph.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"

static handling stronger(handling one, handling other)
{
    return one > other ? one : other;
}

handling handling_of(const java_method *method, const java_handler *handler)
{
    const pool_entry *caught = pool_get(method->owner, handler->class_index, POOL_CLASS);
    return caught && (strcmp(caught->text, "java/lang/Throwable") == 0 ||
                      strcmp(caught->text, "java/lang/Error") == 0)
               ? HANDLES_ERRORS
               : HANDLES_SOME;
}

handling handling_at(const java_method *method, uint32_t offset)
{
    handling found = HANDLES_NOTHING;
    for (uint32_t i = 0; i < method->handler_count; i++)
        if (java_handler_covers(&method->handlers[i], offset))
            found = stronger(found, handling_of(method, &method->handlers[i]));
    return found;
}

/* A line may also make calls that it does not name, as when it joins strings or loads a class. */
handling handling_in_frame(const java_method *method, int32_t line, const char *callee)
{
    handling of_line = HANDLES_NOTHING, of_calls = HANDLES_NOTHING;
    bool names_callee = false;
    for (uint32_t offset = 0; method->handler_count && offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        named_call call;
        if (line < 0 || java_method_line(method, offset) == line) {
            bool is_call = java_is_named_call(instruction.opcode) &&
                           call_named_by(method, &instruction, &call) && strcmp(call.name, callee) == 0;
            names_callee |= is_call;
            of_line = stronger(of_line, handling_at(method, offset));
            if (is_call || instruction.opcode == BC_INVOKEDYNAMIC)
                of_calls = stronger(of_calls, handling_at(method, offset));
        }
        offset = instruction.next;
    }
    return names_callee ? of_calls : of_line;
}
