#include "tests/classfile/use.h"

#include "bytecode/analysis/array_use.h"
#include "bytecode/analysis/effects.h"
#include "bytecode/analysis/flow.h"
#include "bytecode/analysis/null_message.h"
#include "bytecode/analysis/regions.h"
#include "bytecode/analysis/tail_calls.h"
#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/resolve.h"
#include "tests/unit.h"

static situ_status no_subtypes(void *context, const java_class *ancestor, size_t known, token_list *out,
                               situ_error *error)
{
    (void)context, (void)ancestor, (void)known, (void)out, (void)error;
    return SITU_OK;
}

static void analyse(java_method *method)
{
    call_graph graph = {
        .program = {.world = method->owner->world, .subtypes = no_subtypes, .package = no_subtypes}};
    situ_error error;
    method_effects effects;
    tail_calls tails;
    effects_question question = {method->owner, method->name, method->descriptor, NULL, false, 0};
    assert_ok(effects_find(&graph, &question, &effects, &error), error);
    assert_ok(tail_calls_find(&graph, method->owner, method->name, method->descriptor, &tails, &error),
              error);
    effects_release(&effects);
    vector_release(&tails.outcomes);

    bytecode_loop *loops;
    size_t loop_count;
    intermediates arrays = {0};
    assert_non_null(flow_mark(method, &graph.memory));
    assert_true(loops_find(method, &graph.memory, &loops, &loop_count));
    assert_true(regions_find(method, loops, loop_count, &arrays));
    vector_release(&arrays);
    array_use_of_arguments(method, UINT64_MAX, true);
    array_use_result_is_new(method);
    call_graph_release(&graph);
}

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
    if (method->code)
        analyse(method);
    return desugared;
}
