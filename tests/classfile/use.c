#include "tests/classfile/use.h"

#include "bytecode/analysis/null_message.h"
#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/resolve.h"
#include "tests/unit.h"

unsigned use_method(java_method *method)
{
    unsigned desugared = 0;
    situ_error error;
    char text[200];
    for (uint32_t offset = 0; offset < method->code_bytes; offset = java_decode(method, offset).next) {
        java_instruction instruction = java_decode(method, offset);
        assert_true(instruction.next > offset);
        assert_true(!java_has_target(instruction.opcode) || instruction.target < method->code_bytes);
        java_method_line(method, offset);
        java_null_message(method, offset, text, sizeof text);
        java_constant constant;
        java_field *field;
        java_call call;
        java_resolve_constant(method->owner, instruction.index, &constant, &error);
        java_resolve_field(method->owner, instruction.index, &field, &error);
        situ_status status =
            java_resolve_call(method->owner, instruction.opcode, instruction.index, &call, &error);
        desugared += status == SITU_OK && instruction.opcode == BC_INVOKEDYNAMIC;
    }
    return desugared;
}
