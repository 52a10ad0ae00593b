/*
 * A callee in the unit can be called directly and inlined, but it makes the unit larger and slower to
 * compile. So callees are taken as their calls are met, if each is small and the unit's budget of bytecode is
 * not spent. Bytecode that only cold code calls is not taken. The choice affects only speed: a callee that is
 * left out is looked up at run time, and becomes the root of a unit of its own.
 */
#include "compiler/methods/callees.h"

#include "bytecode/analysis/flow.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/substitutes.h"
#include "compiler/methods/functions.h"

/*
 * In bytes of bytecode. A callee that is left out costs one look-up a call, and is compiled only if it runs.
 * JDK methods reach far more than they run, so fewer of them are taken.
 */
enum {
    DPU_BUDGET = 2000,
    CPU_BUDGET = 8000,
    TRIVIAL_BYTES = 16, /* taken even when the budget is spent */
    PLATFORM_BYTES = 50,
    PLATFORM_BYTES_IN_LOOP = 200,
    APPLICATION_BYTES = 600,
    MAX_FUNCTIONS = 2000,
};

static bool is_inlined(const compiler_unit *unit, const java_method *method)
{
    return !unit->for_dpu && method->owner->is_platform &&
           jdk_facts_of(method->owner->name, method->name).is_inlined;
}

bool callees_is_slow_path(const java_method *method)
{
    return method->owner->is_platform && jdk_facts_of(method->owner->name, method->name).is_slow_path;
}

static unit_function *add_function(compiler_unit *unit, unit_callee target, java_body body, bool in_loop)
{
    method_unit *methods = method_unit_of(unit);
    unit_function *function = UNIT_NEW(unit, unit_function, 1);
    if (!function)
        return NULL;
    *function = (unit_function){.target = target, .body = body, .in_loop = in_loop};
    if (body.kind == JAVA_BODY_BYTECODE) {
        function->marks = flow_mark(body.method, &unit->memory);
        unit_check_memory(unit, function->marks);
        methods->spent_bytes += is_inlined(unit, target.method) ? 0 : body.method->code_bytes;
    }
    function->value = function_declare(unit, target.method);
    if (is_inlined(unit, target.method))
        ir_set_attribute(unit, function->value, "alwaysinline", 0);
    unit_check_memory(unit, java_method_give(target.method) && vector_push(&methods->functions, function) &&
                                table_put(&methods->function_of_target, &target, sizeof target, function));
    return unit_failed(unit) ? NULL : function;
}

unit_function *callees_add_root(compiler_unit *unit, unit_callee target)
{
    java_body body;
    if (java_method_body(target.method, &body, &unit->failure) != SITU_OK)
        return NULL;
    return add_function(unit, target, body, false);
}

static bool is_worth_taking(const compiler_unit *unit, const java_method *method, const java_body *body,
                            bool in_loop)
{
    const method_unit *methods = method_unit_of(unit);
    if (methods->functions.count >= MAX_FUNCTIONS)
        return false;
    if (body->kind == JAVA_BODY_RUNTIME)
        return true;
    if (body->kind != JAVA_BODY_BYTECODE || methods->is_cold)
        return false;
    uint32_t bytes = body->method->code_bytes;
    uint32_t limit = APPLICATION_BYTES;
    if (body->method->owner->is_platform)
        limit = in_loop ? PLATFORM_BYTES_IN_LOOP : PLATFORM_BYTES;
    return bytes <= TRIVIAL_BYTES || is_inlined(unit, method) ||
           (bytes <= limit && methods->spent_bytes + bytes <= (unit->for_dpu ? DPU_BUDGET : CPU_BUDGET));
}

unit_function *callees_add(compiler_unit *unit, unit_callee target, bool in_loop)
{
    unit_function *function = table_get(&method_unit_of(unit)->function_of_target, &target, sizeof target);
    if (function)
        return function;
    java_body body;
    situ_error ignored; /* It is met again, and reported, if the call is ever made. */
    if (java_method_body(target.method, &body, &ignored) != SITU_OK ||
        !is_worth_taking(unit, target.method, &body, in_loop))
        return NULL;
    return add_function(unit, target, body, in_loop);
}
