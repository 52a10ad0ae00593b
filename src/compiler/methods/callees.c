/*
 * A callee in the unit can be called directly and inlined, but it makes the unit larger and slower to
 * compile. So callees are taken as their calls are met, if each is small and the unit's budget of bytecode is
 * not spent. Bytecode that only cold code calls is not taken. The choice affects only speed: a callee that is
 * left out is looked up at run time, and becomes the root of a unit of its own.
 */
#include "compiler/methods/callees.h"

#include <string.h>

#include "bytecode/analysis/flow.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/substitutes.h"
#include "compiler/methods/functions.h"
#include "compiler/methods/guess.h"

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
    PLATFORM_BYTES_FOR_EXAMPLE = 350, /* in a loop, for a receiver that is there already */
    APPLICATION_BYTES = 600,
    MAX_FUNCTIONS = 2000,
};

typedef struct {
    unit_callee target;
    const example *link; /* the receiver, if it gets a copy of its own */
} function_key;

static const example *receiver_of(unit_callee target, const example *const *arguments)
{
    return arguments && !(target.method->access & JAVA_STATIC) && arguments[0] && arguments[0]->object
               ? arguments[0]
               : NULL;
}

static function_key key_of(unit_callee target, const example *const *arguments)
{
    const example *receiver = receiver_of(target, arguments);
    return (function_key){target, receiver && guess_is_link(receiver->class) ? receiver : NULL};
}

static bool is_inlined(const compiler_unit *unit, const java_method *method)
{
    return !unit->for_dpu && method->owner->is_platform &&
           jdk_facts_of(method->owner->name, method->name).is_inlined;
}

bool callees_is_slow_path(const java_method *method)
{
    return method->owner->is_platform && jdk_facts_of(method->owner->name, method->name).is_slow_path;
}

static unit_function *add_function(compiler_unit *unit, unit_callee target, const example *const *arguments,
                                   java_body body, bool in_loop)
{
    method_unit *methods = method_unit_of(unit);
    function_key key = key_of(target, arguments);
    size_t count = strlen(target.method->parameters);
    unit_function *function = UNIT_NEW(unit, unit_function, 1);
    const example **kept = UNIT_NEW(unit, const example *, count + 1);
    if (!function || !kept)
        return NULL;
    for (size_t i = 0; arguments && i < count; i++)
        kept[i] = arguments[i];
    *function = (unit_function){.target = target, .body = body, .in_loop = in_loop, .arguments = kept};
    if (body.kind == JAVA_BODY_BYTECODE) {
        function->marks = flow_mark(body.method, &unit->memory);
        unit_check_memory(unit, function->marks);
        methods->spent_bytes += is_inlined(unit, target.method) ? 0 : body.method->code_bytes;
    }
    function->value = function_declare(unit, target.method);
    if (is_inlined(unit, target.method))
        ir_set_attribute(unit, function->value, "alwaysinline", 0);
    unit_check_memory(unit, java_method_give(target.method) && vector_push(&methods->functions, function) &&
                                table_put(&methods->function_of_target, &key, sizeof key, function));
    return unit_failed(unit) ? NULL : function;
}

unit_function *callees_add_root(compiler_unit *unit, unit_callee target, const example *const *arguments)
{
    java_body body;
    if (java_method_body(target.method, &body, &unit->failure) != SITU_OK)
        return NULL;
    return add_function(unit, target, arguments, body, false);
}

static bool is_worth_taking(const compiler_unit *unit, const java_method *method, const java_body *body,
                            uint32_t platform_limit)
{
    const method_unit *methods = method_unit_of(unit);
    if (methods->functions.count >= MAX_FUNCTIONS)
        return false;
    if (body->kind == JAVA_BODY_RUNTIME)
        return true;
    if (body->kind != JAVA_BODY_BYTECODE || methods->is_cold)
        return false;
    uint32_t bytes = body->method->code_bytes;
    uint32_t limit = body->method->owner->is_platform ? platform_limit : APPLICATION_BYTES;
    return bytes <= TRIVIAL_BYTES || is_inlined(unit, method) ||
           (bytes <= limit && methods->spent_bytes + bytes <= (unit->for_dpu ? DPU_BUDGET : CPU_BUDGET));
}

unit_function *callees_add(compiler_unit *unit, unit_callee target, const example *const *arguments,
                           bool in_loop)
{
    function_key key = key_of(target, arguments);
    unit_function *function = table_get(&method_unit_of(unit)->function_of_target, &key, sizeof key);
    if (function)
        return function;
    uint32_t platform_limit = !in_loop                         ? PLATFORM_BYTES
                              : receiver_of(target, arguments) ? PLATFORM_BYTES_FOR_EXAMPLE
                                                               : PLATFORM_BYTES_IN_LOOP;
    java_body body;
    situ_error ignored; /* It is met again, and reported, if the call is ever made. */
    if (java_method_body(target.method, &body, &ignored) != SITU_OK ||
        !is_worth_taking(unit, target.method, &body, platform_limit))
        return NULL;
    return add_function(unit, target, arguments, body, in_loop);
}
