/*
 * A nest has no calls. The JDK's arithmetic, such as Math.min, becomes a single node, and a resident array's
 * get and set become accesses (memory.c). Any other callee is a helper, and is inlined: a new lifter starts
 * with the arguments as its locals and with the caller's predicate. A helper that is large, recursive or
 * synchronized refuses the nest.
 *
 * A virtual call is inlined as the method that it names, with the assumption that the receiver does not
 * override it. The host checks that before each run.
 */
#include "compiler/nests/lift/calls.h"

#include <stdio.h>
#include <string.h>

#include "bytecode/analysis/initializers.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/resolve.h"
#include "bytecode/classfile/statics.h"
#include "bytecode/classfile/substitutes.h"
#include "compiler/nests/lift/memory.h"

enum { MAX_HELPER_BYTES = 2000, MAX_HELPER_DEPTH = 8 };

static bool find_operation(jdk_operation known, nest_operation *out)
{
    static const struct {
        jdk_operation known;
        nest_operation operation;
    } nodes[] = {
        {JDK_MIN, NEST_MIN},
        {JDK_MAX, NEST_MAX},
        {JDK_ABS, NEST_ABS},
        {JDK_SQRT, NEST_SQRT},
        {JDK_BIT_COUNT, NEST_BIT_COUNT},
        {JDK_LEADING_ZEROS, NEST_LEADING_ZEROS},
        {JDK_SAME_BITS, NEST_SAME_BITS},
    };
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) {
        *out = nodes[i].operation;
        if (nodes[i].known == known)
            return true;
    }
    return false;
}

static void lift_operation(lifter *self, const java_method *method, nest_operation operation)
{
    java_kind kind = (java_kind)method->parameters[0];
    nest_node *right = method->parameters[1] ? lifter_pop(self, kind) : NULL;
    lifter_push(self, graph_compute(self->graph, operation, method->result, lifter_pop(self, kind), right));
}

static void refuse_call(lifter *self, const java_method *method)
{
    char name[SITU_MESSAGE_BYTES / 2];
    (void)snprintf(name, sizeof name, "%s.%s", java_name_in_package(method->owner->name), method->name);
    lifter_refuse(self, "calls", name);
}

/* Gives false, and leaves the stack as it was, unless the exponent is 2. Every pow then gives x * x. */
static bool lift_square(lifter *self)
{
    static const uint64_t two = 0x4000000000000000;
    nest_node *exponent = lifter_pop(self, JAVA_DOUBLE);
    if (exponent->operation != NEST_CONSTANT || exponent->bits != two) {
        lifter_push(self, exponent);
        return false;
    }
    nest_node *base = lifter_pop(self, JAVA_DOUBLE);
    lifter_push(self, graph_compute(self->graph, NEST_MULTIPLY, JAVA_DOUBLE, base, base));
    return true;
}

static void lift_math(lifter *self, const java_method *method, vm_math_function function)
{
    nest_node node = {NEST_MATH, JAVA_DOUBLE, function,
                      .operand_count = (uint32_t)strlen(method->parameters)};
    for (uint32_t i = node.operand_count; i-- > 0;)
        node.operands[i] = lifter_pop(self, JAVA_DOUBLE);
    lifter_push(self, graph_share(self->graph, node));
}

static void refuse_host_math(lifter *self, const java_method *method)
{
    char text[SITU_MESSAGE_BYTES / 2];
    (void)snprintf(text, sizeof text, "Math.%s, whose last bit is HotSpot's own", method->name);
    lifter_refuse(self, "calls", text);
}

/*
 * No program can tell when one of the JDK's classes is initialised, or one that only computes. Reading its
 * field does that.
 */
bool lift_would_initialize(const lifter *self, java_class *class)
{
    if (class->is_platform || class == self->graph->nest->method->owner || !java_needs_initialization(class))
        return false;
    return class->interface_count || (class->super && lift_would_initialize(self, class->super)) ||
           !initializer_only_computes(class);
}

/* Of the JDK, only static methods on numbers are worth a try. */
static const java_method *inlined_body(const lifter *self, java_method *method)
{
    java_body body = {.kind = JAVA_BODY_BYTECODE, .method = method};
    situ_error ignored;
    if ((method->access & JAVA_SYNCHRONIZED) ||
        (method->owner->is_platform && strchr(method->parameters, JAVA_REFERENCE)) ||
        (method->owner->is_platform && java_method_body(method, &body, &ignored) != SITU_OK) ||
        body.kind != JAVA_BODY_BYTECODE || !body.method->code || body.method->code_bytes > MAX_HELPER_BYTES)
        return NULL;
    if (lift_would_initialize(self, method->owner))
        return NULL;
    size_t depth = 0;
    for (const lifter *caller = self; caller; caller = caller->caller, depth++) {
        if (caller->method == body.method)
            return NULL;
    }
    return depth <= MAX_HELPER_DEPTH ? body.method : NULL;
}

static bool enter_helper(lifter *self, const java_call *call, const java_method *body, lifter *helper)
{
    if (!lifter_create(self->graph, body, self, helper))
        return false;
    helper->called = call->method;
    uint32_t local = body->parameter_words;
    for (size_t i = strlen(body->parameters); i-- > 0;) {
        local -= java_kind_words((java_kind)body->parameters[i]);
        helper->current->values[local] = lifter_pop(self, (java_kind)body->parameters[i]);
    }
    if (!(call->method->access & JAVA_STATIC))
        lift_assume(self, helper->current->values[0], call->dispatched ? call->method : NULL);
    return true;
}

void lift_return_from(lifter *self, const lifter *helper)
{
    if (graph_failed(self->graph) && helper->called->owner->is_platform &&
        self->graph->failure.status == SITU_UNSUPPORTED) {
        self->graph->failure.status = SITU_OK; /* The JDK's insides mean nothing to the user. */
        refuse_call(self, helper->called);
    }
    if (helper->returned.value)
        lifter_push(self, helper->returned.value);
    else if (!helper->returned.predicate)
        self->current = NULL;
}

static bool lift_linked_call(lifter *self, const java_call *call, lifter *helper)
{
    jdk_operation known = jdk_operation_of(call->method);
    nest_operation operation;
    vm_math_function function;
    if (known == JDK_POWER && lift_square(self))
        return false;
    if (find_operation(known, &operation)) {
        lift_operation(self, call->method, operation);
    } else if (jdk_math_function_of(call->method, &function)) {
        lift_math(self, call->method, function);
    } else if (jdk_is_host_math(call->method)) {
        refuse_host_math(self, call->method);
    } else if (!lift_resident_call(self, call->method)) {
        const java_method *body = inlined_body(self, call->method);
        if (body)
            return enter_helper(self, call, body, helper);
        refuse_call(self, call->method);
    }
    return false;
}

bool lift_call(lifter *self, lifter *helper)
{
    java_call call;
    situ_error error;
    if (self->instruction.opcode == BC_INVOKEDYNAMIC)
        lifter_refuse(self, "makes a string or a lambda", "");
    else if (java_resolve_call(self->method->owner, (uint8_t)self->instruction.opcode,
                               self->instruction.index, &call, &error) != SITU_OK)
        lifter_refuse(self, "cannot be linked:", error.message);
    else
        return lift_linked_call(self, &call, helper);
    return false;
}
