/*
 * Two kinds of function have no bytecode behind them.
 *
 * A foreign function is the body of a method that a device cannot run as bytecode: one operation of LLVM's,
 * a native of the runtime, a request to the host, or a failure.
 *
 * An entry is what an order calls. It is given the arguments of any number of calls as words, end to end, and
 * makes the calls in a loop, so that a batch pays for one entry and LLVM can inline the method into it:
 *
 *     do { tasklet.calls_left = left; *results++ = method(words[0], words[1]); words += 2; } while (--left);
 *
 * The count is stored before each call, so that the runtime knows which one threw or must be repeated.
 */
#include "compiler/methods/adapters.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/methods/functions.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/intrinsics.h"
#include "compiler/methods/runtime.h"
#include "vm/runtime.h"

static LLVMValueRef call_native(compiler_unit *unit, const java_method *native, LLVMValueRef *arguments)
{
    const char *name = arena_format(&unit->memory, "vm_native_%s", native->name);
    return runtime_call(unit, unit_check_memory(unit, name != NULL) ? name : "",
                        ir_type(unit, native->result), arguments, strlen(native->parameters));
}

static LLVMValueRef call_host(compiler_unit *unit, java_method *method, LLVMValueRef *arguments)
{
    LLVMValueRef question =
        runtime_question(unit, (java_question){.kind = QUESTION_HOST_CALL, .method = method});
    LLVMValueRef words = function_store_words(unit, method, arguments);
    LLVMValueRef bits = runtime_call(unit, "vm_call_host", unit->long_type,
                                     IR_VALUES(question, words, ir_int(unit, method->parameter_words)));
    if (method->result == JAVA_VOID)
        return NULL;
    if (java_kind_words(method->result) == 1)
        bits = LLVMBuildTrunc(unit->builder, bits, unit->int_type, "");
    return LLVMBuildBitCast(unit->builder, bits, ir_type(unit, method->result), "");
}

void translate_foreign(compiler_unit *unit, const unit_function *function)
{
    const java_method *method = function->target.method;
    LLVMValueRef arguments[FUNCTION_MAX_PARAMETERS];
    function_begin(unit, function->value);
    function_parameters(unit, method, arguments);
    LLVMValueRef result = intrinsic_build(unit, method, arguments);
    if (!result && function->body.kind == JAVA_BODY_UNSUPPORTED) {
        situ_error error;
        situ_error_set(&error, SITU_UNSUPPORTED, "%s", function->body.reason);
        function_set_place(unit, method, 0);
        runtime_fail(unit, &error);
        return;
    }
    if (!result && function->body.kind == JAVA_BODY_RUNTIME)
        result = call_native(unit, function->body.method, arguments);
    else if (!result)
        result = call_host(unit, function->body.method, arguments);
    function_return(unit, method->result, result);
}

/* Makes one call, and gives the words that it took and the value that it has for the host, if any. */
static LLVMValueRef call_once(compiler_unit *unit, const unit_function *function, LLVMValueRef words,
                              int64_t *word_count)
{
    const java_method *method = function->target.method;
    LLVMValueRef arguments[FUNCTION_MAX_PARAMETERS];
    bool constructs = strcmp(method->name, "<init>") == 0;
    java_method given = *method; /* The host gives a constructor no receiver. */
    given.parameters += constructs;
    function_load_words(unit, &given, words, arguments + constructs);
    *word_count = method->parameter_words - constructs;
    if (constructs)
        arguments[0] =
            heap_new_instance(unit, function->target.receiver ? function->target.receiver : method->owner);
    LLVMValueRef result = function_call(unit, method, function->value, arguments);
    if (constructs)
        return arguments[0];
    return method->result == JAVA_VOID ? NULL : result;
}

/* A variable of the entry's loop, which starts as a parameter. */
static LLVMValueRef loop_variable(compiler_unit *unit, LLVMBasicBlockRef start, unsigned parameter)
{
    LLVMValueRef first = LLVMGetParam(ir_function(unit), parameter);
    LLVMValueRef variable = LLVMBuildPhi(unit->builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(variable, &first, &start, 1);
    return variable;
}

static void advance(compiler_unit *unit, LLVMValueRef variable, LLVMValueRef next)
{
    LLVMBasicBlockRef here = ir_here(unit);
    LLVMAddIncoming(variable, &next, &here, 1);
}

static void call_in_loop(compiler_unit *unit, const unit_function *function)
{
    LLVMBasicBlockRef start = ir_here(unit);
    LLVMBasicBlockRef loop = ir_new_block(unit);
    LLVMBuildBr(unit->builder, loop);
    ir_go_to(unit, loop);
    LLVMValueRef words = loop_variable(unit, start, 0);
    LLVMValueRef results = loop_variable(unit, start, 1);
    LLVMValueRef left = loop_variable(unit, start, 2);
    ir_store_volatile(unit, left, runtime_tasklet(unit, offsetof(vm_tasklet, calls_left)));

    int64_t word_count;
    int64_t result_bytes = 0;
    LLVMValueRef result = call_once(unit, function, words, &word_count);
    if (result) {
        LLVMSetAlignment(LLVMBuildStore(unit->builder, result, results), 4);
        result_bytes = java_kind_words(function->target.method->result) == 2 ? 8 : 4;
    }
    LLVMValueRef fewer = LLVMBuildSub(unit->builder, left, ir_int(unit, 1), "");
    advance(unit, words, ir_offset(unit, words, word_count * 4));
    advance(unit, results, ir_offset(unit, results, result_bytes));
    advance(unit, left, fewer);
    ir_branch_if(unit, ir_compare(unit, LLVMIntNE, fewer, 0), loop);
}

LLVMValueRef translate_entry(compiler_unit *unit, const unit_function *function)
{
    const java_method *method = function->target.method;
    LLVMTypeRef parameters[] = {unit->pointer_type, unit->pointer_type, unit->int_type};
    LLVMValueRef entry = function_add(unit, "entry", LLVMFunctionType(unit->void_type, parameters, 3, false));
    function_begin(unit, entry);
    if ((method->access & JAVA_STATIC) || method->name[0] == '<')
        runtime_initialize(unit, method->owner);
    call_in_loop(unit, function);
    LLVMBuildRetVoid(unit->builder);
    return entry;
}
