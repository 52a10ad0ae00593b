/*
 * The invoke instructions. A call is direct if its target is certain and in the unit. Otherwise the code
 * tests for each class that guess.c expects, and asks the device's tables for any other, so a wrong guess
 * costs only time:
 *
 *     if (class == Leaf) Leaf.size(node); else if (class == Branch) Branch.size(node); else ask(class)(node);
 *
 * A method that calls itself and only returns the result jumps back to its own start instead. So a recursive
 * search becomes a loop.
 */
#include <string.h>

#include "bytecode/analysis/flow.h"
#include "bytecode/classfile/resolve.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/callees.h"
#include "compiler/methods/functions.h"
#include "compiler/methods/guess.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/instructions.h"
#include "compiler/methods/intrinsics.h"
#include "compiler/methods/linking.h"

typedef struct {
    frame *caller;
    java_call call;
    stack_operand receiver;
    LLVMValueRef arguments[FUNCTION_MAX_PARAMETERS];
    const example *likely[FUNCTION_MAX_PARAMETERS];
} call_site;

static void pop_arguments(call_site *site)
{
    const java_method *method = site->call.method;
    for (size_t i = strlen(method->parameters); i-- > 0;) {
        site->receiver = frame_pop_operand(site->caller, (java_kind)method->parameters[i]);
        site->arguments[i] = site->receiver.value;
        site->likely[i] = site->receiver.likely
                              ? site->receiver.likely
                              : guess_example_of_class(site->caller->unit, site->receiver.exact);
    }
}

static const unit_function *planned(const call_site *site, unit_callee target)
{
    const frame *caller = site->caller;
    bool in_loop =
        caller->function->in_loop || (caller->function->marks[caller->instruction.offset] & FLOW_IN_LOOP);
    return callees_add(caller->unit, target, site->likely, in_loop);
}

static bool is_own_tail_call(const frame *caller, const unit_function *callee)
{
    return callee == caller->function && !caller->method->handler_count && !caller->depth &&
           flow_only_returns(caller->method, caller->instruction.next);
}

/* Gives NULL if the call became a jump, which has ended the block. */
static LLVMValueRef call_planned(call_site *site, const unit_function *callee)
{
    frame *caller = site->caller;
    if (!is_own_tail_call(caller, callee))
        return function_call(caller->unit, site->call.method, callee->value, site->arguments);
    frame_store_parameters(caller, site->arguments);
    caller->is_restarted = true;
    LLVMBuildBr(caller->unit->builder, caller->restart);
    return NULL;
}

static LLVMValueRef call_certain(call_site *site, unit_callee target)
{
    compiler_unit *unit = site->caller->unit;
    LLVMValueRef result = intrinsic_build(unit, target.method, site->arguments);
    if (result)
        return result;
    if (callees_is_slow_path(target.method)) /* until the next instruction */
        method_unit_of(unit)->is_cold = true;
    const unit_function *callee = planned(site, target);
    if (callee)
        return call_planned(site, callee);
    java_question question = {.kind = QUESTION_FUNCTION, .method = target.method, .class = target.receiver};
    return function_call(unit, target.method, runtime_ask_code(unit, NULL, question), site->arguments);
}

/* Tests for each guessed class whose target is in the unit, and goes on where none matched. */
static void call_guessed(call_site *site, const call_guess *guess, LLVMValueRef class, const ir_merge *result)
{
    compiler_unit *unit = site->caller->unit;
    const unit_function *callees[GUESS_MAX_CLASSES];
    LLVMBasicBlockRef blocks[GUESS_MAX_CLASSES];
    for (size_t i = 0; i < guess->count; i++) {
        callees[i] = planned(site, guess->targets[i]);
        if (!callees[i])
            continue;
        size_t first = 0;
        while (callees[first] != callees[i])
            first++;
        blocks[i] = first < i ? blocks[first] : ir_new_block(unit);
        LLVMValueRef matches = ir_compare(unit, LLVMIntEQ, class, guess->classes[i]->number);
        (i + 1 < guess->count ? ir_branch_if : ir_branch_mostly_if)(unit, matches, blocks[i]);
        if (first < i)
            continue;
        LLVMBasicBlockRef unmatched = ir_here(unit);
        ir_go_to(unit, blocks[i]);
        if (!unit->for_dpu)
            ir_intrinsic(unit, "llvm.assume",
                         IR_VALUES(ir_compare(unit, LLVMIntNE, site->receiver.value, 0)));
        LLVMValueRef value = call_planned(site, callees[i]);
        if (value)
            ir_merge_add(unit, result, value);
        ir_go_to(unit, unmatched);
    }
}

/* On a cpu, null reads as class 0, which no guess matches. So only the other calls need test for it. */
static LLVMValueRef call_dispatched(call_site *site, const call_guess *guess)
{
    compiler_unit *unit = site->caller->unit;
    java_method *method = site->call.method;
    if (unit->for_dpu)
        frame_check_null(site->caller, site->receiver);
    LLVMValueRef class = heap_class(unit, site->receiver.value);
    ir_merge result = ir_merge_new(unit, ir_type(unit, method->result));
    if (!method_unit_of(unit)->is_cold)
        call_guessed(site, guess, class, &result);
    if (!unit->for_dpu)
        frame_check_null(site->caller, site->receiver);
    LLVMValueRef code =
        runtime_ask_code(unit, class, (java_question){.kind = QUESTION_DISPATCH, .method = method});
    LLVMValueRef call = function_call(unit, method, code, site->arguments);
    LLVMValueRef value = ir_merge_finish(unit, &result, call);
    return value ? value : call;
}

void translate_call(frame *self)
{
    call_site site = {.caller = self};
    situ_error error;
    situ_status status = java_resolve_call(self->method->owner, (uint8_t)self->instruction.opcode,
                                           self->instruction.index, &site.call, &error);
    if (!link_succeeded(self, status, &error))
        return;
    java_method *method = site.call.method;
    pop_arguments(&site);
    if (method->access & JAVA_STATIC)
        link_initialize(self, method->owner);
    call_guess guess = guess_call(method_unit_of(self->unit)->instantiated, &site.call, site.receiver.exact,
                                  self->function->target);
    guess_add_example(&guess, &site.call, site.likely[0]);
    if (guess.is_certain && !(method->access & JAVA_STATIC))
        frame_check_null(self, site.receiver);
    LLVMValueRef result =
        guess.is_certain ? call_certain(&site, guess.targets[0]) : call_dispatched(&site, &guess);
    bool makes_lambda = self->instruction.opcode == BC_INVOKEDYNAMIC && method->owner->is_hidden;
    if (result && method->result != JAVA_VOID)
        frame_push_operand(self,
                           (stack_operand){result, .likely = guess_example_of_class(
                                                       self->unit, makes_lambda ? method->owner : NULL)});
}
