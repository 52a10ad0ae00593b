#include "compiler/methods/runtime.h"

#include "bytecode/analysis/initializers.h"
#include "bytecode/classfile/statics.h"
#include "compiler/ir/ir.h"

LLVMValueRef runtime_call(compiler_unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                          size_t count)
{
    LLVMValueRef call = ir_call(unit, name, result, arguments, count);
    ir_set_attribute(unit, call, "nomerge", 0);
    return call;
}

static void never_return(compiler_unit *unit, LLVMValueRef call)
{
    ir_set_attribute(unit, call, "noreturn", 0);
    ir_set_attribute(unit, call, "cold", 0);
    ir_set_text_attribute(unit, call, "call-inline-cost",
                          "0"); /* Checks must not keep a method from inlining. */
    LLVMBuildUnreachable(unit->builder);
}

void runtime_raise(compiler_unit *unit, const char *name, LLVMValueRef *arguments, size_t count)
{
    never_return(unit, runtime_call(unit, name, unit->void_type, arguments, count));
}

void runtime_raise_if(compiler_unit *unit, LLVMValueRef condition, const char *name, LLVMValueRef *arguments,
                      size_t count)
{
    if (LLVMIsNull(condition))
        return;
    LLVMBasicBlockRef raising = ir_new_block(unit);
    ir_branch_rarely_if(unit, condition, raising);
    LLVMBasicBlockRef next = ir_here(unit);
    ir_go_to(unit, raising);
    runtime_raise(unit, name, arguments, count);
    ir_go_to(unit, next);
}

LLVMValueRef runtime_question(compiler_unit *unit, java_question question)
{
    uint16_t number = 0;
    if (!unit_failed(unit))
        (void)java_question_number(method_unit_of(unit)->world, &question, &number, &unit->failure);
    return ir_int(unit, number);
}

void runtime_fail(compiler_unit *unit, const situ_error *error)
{
    if (error->status == SITU_NO_MEMORY || error->status == SITU_JAVA_EXCEPTION)
        unit->failure = *error;
    java_question failure = {.kind = QUESTION_FAILURE, .detail = error->status, .text = error->message};
    LLVMValueRef key = runtime_question(unit, failure);
    never_return(unit, runtime_call(unit, "vm_lookup", unit->intptr_type, &key, 1));
}

LLVMValueRef runtime_key(compiler_unit *unit, LLVMValueRef class, LLVMValueRef question)
{
    return LLVMBuildOr(unit->builder, LLVMBuildShl(unit->builder, class, ir_int(unit, 16), ""), question, "");
}

static LLVMValueRef call_for_answer(compiler_unit *unit, LLVMValueRef class, LLVMValueRef question)
{
    /* On a DPU, finding the line for a class takes as long as the call, and much room. */
    bool is_inline = !method_unit_of(unit)->is_cold && !(unit->for_dpu && class && !LLVMIsConstant(class));
    if (!class)
        class = ir_int(unit, 0);
    if (is_inline)
        return ir_call(unit, PLACEHOLDER_ASK, unit->intptr_type, IR_VALUES(class, question));
    LLVMValueRef key = runtime_key(unit, class, question);
    return runtime_call(unit, "vm_lookup", unit->intptr_type, &key, 1);
}

static LLVMValueRef answer(compiler_unit *unit, LLVMValueRef class, LLVMValueRef question)
{
    LLVMValueRef call = call_for_answer(unit, class, question);
    ir_set_pure(unit, call);
    ir_set_text_attribute(unit, call, "call-inline-cost", "10");
    return call;
}

LLVMValueRef runtime_ask(compiler_unit *unit, LLVMValueRef class, LLVMValueRef question)
{
    return LLVMBuildIntCast2(unit->builder, answer(unit, class, question), unit->int_type, false, "");
}

LLVMValueRef runtime_ask_code(compiler_unit *unit, LLVMValueRef class, java_question question)
{
    question.detail = method_unit_of(unit)->array_forms;
    return LLVMBuildIntToPtr(unit->builder, answer(unit, class, runtime_question(unit, question)),
                             unit->pointer_type, "");
}

void runtime_initialize(compiler_unit *unit, java_class *class)
{
    if (!java_needs_initialization(class))
        return;
    LLVMValueRef question =
        runtime_question(unit, (java_question){.kind = QUESTION_INITIALIZE, .class = class});
    LLVMValueRef call = call_for_answer(unit, NULL, question);
    /* It may throw, so it stays where it is; but a second one adds nothing. */
    if (!initializers_reach_others(class))
        ir_set_attribute(unit, call, "memory", IR_MEMORY_NONE);
}

LLVMValueRef runtime_symbol(compiler_unit *unit, const char *name)
{
    LLVMValueRef symbol = LLVMGetNamedGlobal(unit->module, name);
    if (!symbol) {
        symbol = LLVMAddGlobal(unit->module, LLVMArrayType2(unit->byte_type, 0), name);
        LLVMSetAlignment(symbol, 8);
    }
    return symbol;
}

LLVMValueRef runtime_tasklet(compiler_unit *unit, size_t offset)
{
    if (unit->for_dpu)
        return ir_thread_offset(unit, offset);
    return ir_offset(unit, runtime_symbol(unit, "vm_cpu_tasklet"), (int64_t)offset);
}
