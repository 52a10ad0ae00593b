/* Calls: the JDK's arithmetic becomes single nodes, and small helpers are inlined. */
#include <stdio.h>
#include <string.h>

#include "bytecode/classfile/world.h"
#include "compiler/nests/lift/lifter.h"

enum { MAX_HELPER_BYTES = 2000, MAX_HELPER_DEPTH = 8 };

static bool find_operation(const java_method *method, nest_operation *out)
{
    static const struct {
        const char *classes, *name;
        nest_operation operation;
    } known[] = {
        {" Math StrictMath ", "min", NEST_MIN},
        {" Math StrictMath ", "max", NEST_MAX},
        {" Math StrictMath ", "abs", NEST_ABS},
        {" Math StrictMath ", "sqrt", NEST_SQRT},
        {" Integer Long ", "bitCount", NEST_BIT_COUNT},
        {" Integer Long ", "numberOfLeadingZeros", NEST_LEADING_ZEROS},
        {" Float ", "floatToRawIntBits", NEST_SAME_BITS},
        {" Float ", "intBitsToFloat", NEST_SAME_BITS},
        {" Double ", "doubleToRawLongBits", NEST_SAME_BITS},
        {" Double ", "longBitsToDouble", NEST_SAME_BITS},
    };
    static const char package[] = "java/lang/";
    char class[32];
    if (strncmp(method->owner->name, package, sizeof package - 1) != 0)
        return false;
    (void)snprintf(class, sizeof class, " %s ", method->owner->name + sizeof package - 1);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        *out = known[i].operation;
        if (strcmp(known[i].name, method->name) == 0 && strstr(known[i].classes, class))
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
    const char *slash = strrchr(method->owner->name, '/');
    (void)snprintf(name, sizeof name, "%s.%s", slash ? slash + 1 : method->owner->name, method->name);
    lifter_refuse(self, "calls", name);
}

static bool is_of_math(const java_method *method)
{
    return strcmp(method->owner->name, "java/lang/Math") == 0 ||
           strcmp(method->owner->name, "java/lang/StrictMath") == 0;
}

/* Every pow of the JDK's gives x * x for an exponent of 2. */
static void lift_power(lifter *self, const java_method *method)
{
    static const uint64_t two = 0x4000000000000000;
    const nest_node *exponent = lifter_pop(self, JAVA_DOUBLE);
    nest_node *base = lifter_pop(self, JAVA_DOUBLE);
    if (exponent->operation == NEST_CONSTANT && exponent->bits == two)
        lifter_push(self, graph_compute(self->graph, NEST_MULTIPLY, JAVA_DOUBLE, base, base));
    else
        refuse_call(self, method);
}

static bool only_computes(const java_method *method, int depth_left);

static bool is_private_business(const java_method *method, java_instruction instruction, int depth_left)
{
    java_field *field;
    java_call call;
    situ_error ignored;
    if (instruction.opcode == BC_GETSTATIC || instruction.opcode == BC_PUTSTATIC)
        return java_resolve_field(method->owner, instruction.index, &field, &ignored) == SITU_OK &&
               field->owner == method->owner;
    if (instruction.opcode < BC_INVOKEVIRTUAL || instruction.opcode > BC_NEW)
        return true;
    if (instruction.opcode > BC_INVOKESTATIC ||
        java_resolve_call(method->owner, (uint8_t)instruction.opcode, instruction.index, &call, &ignored) !=
            SITU_OK)
        return false;
    if (call.method->owner == method->owner)
        return depth_left && only_computes(call.method, depth_left - 1);
    return is_of_math(call.method) ||
           (call.method->owner->is_platform && strcmp(call.method->name, "desiredAssertionStatus") == 0);
}

/* True if it touches nothing but its own class's static fields, as in filling a table. */
static bool only_computes(const java_method *method, int depth_left)
{
    for (uint32_t offset = 0; offset < method->code_bytes; offset = java_decode(method, offset).next) {
        if (!is_private_business(method, java_decode(method, offset), depth_left))
            return false;
    }
    return method->code != NULL;
}

/* No program can tell when one of the JDK's classes is initialised, or one that only computes. Reading its
 * field does that. */
bool lift_would_initialize(const lifter *self, java_class *class)
{
    enum { MAX_CALL_DEPTH = 2 };
    if (class->is_platform || class == self->graph->nest->method->owner || !java_needs_initialization(class))
        return false;
    const java_method *initializer = java_find_method(class, "<clinit>", "()V");
    return !initializer || initializer->owner != class || class->interface_count ||
           (class->super && lift_would_initialize(self, class->super)) ||
           !only_computes(initializer, MAX_CALL_DEPTH);
}

/* Of the JDK, only static methods on numbers are worth a try. */
static const java_method *inlined_body(const lifter *self, java_method *method)
{
    java_body body;
    situ_error ignored;
    if ((method->access & JAVA_SYNCHRONIZED) ||
        (method->owner->is_platform && strchr(method->parameters, JAVA_REFERENCE)) ||
        java_method_body(method, &body, &ignored) != SITU_OK || body.kind != JAVA_BODY_BYTECODE ||
        body.method->code_bytes > MAX_HELPER_BYTES)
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

static void inline_helper(lifter *self, const java_call *call, const java_method *body)
{
    lifter helper;
    if (!lifter_create(self->graph, body, self, &helper))
        return;
    uint32_t local = body->parameter_words;
    for (size_t i = strlen(body->parameters); i-- > 0;) {
        local -= java_kind_words((java_kind)body->parameters[i]);
        helper.current->values[local] = lifter_pop(self, (java_kind)body->parameters[i]);
    }
    if (!(call->method->access & JAVA_STATIC))
        lift_assume(self, helper.current->values[0], call->dispatched ? call->method : NULL);
    lift_helper_body(&helper);
    if (graph_failed(self->graph) && call->method->owner->is_platform &&
        self->graph->failure.status == SITU_UNSUPPORTED) {
        self->graph->failure.status = SITU_OK; /* The JDK's insides mean nothing to the user. */
        refuse_call(self, call->method);
    }
    if (helper.returned.value)
        lifter_push(self, helper.returned.value);
    else if (!helper.returned.predicate)
        self->current = NULL;
}

void lift_call(lifter *self)
{
    java_call call;
    situ_error error;
    nest_operation operation;
    if (self->instruction.opcode == BC_INVOKEDYNAMIC) {
        lifter_refuse(self, "makes a string or a lambda", "");
    } else if (java_resolve_call(self->method->owner, (uint8_t)self->instruction.opcode,
                                 self->instruction.index, &call, &error) != SITU_OK) {
        lifter_refuse(self, "cannot be linked:", error.message);
    } else if (find_operation(call.method, &operation)) {
        lift_operation(self, call.method, operation);
    } else if (is_of_math(call.method) && strcmp(call.method->name, "pow") == 0) {
        lift_power(self, call.method);
    } else if (!lift_resident_call(self, call.method)) {
        const java_method *body = inlined_body(self, call.method);
        if (body)
            inline_helper(self, &call, body);
        else
            refuse_call(self, call.method);
    }
}
