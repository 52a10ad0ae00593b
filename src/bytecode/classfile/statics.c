/* What is known of static fields and of the initialisers that set them. */
#include "bytecode/classfile/internal.h"

/* An initialiser that needs a longer search counts as writing anything. */
enum { MAX_CALL_DEPTH = 8, MAX_SEARCHED_INSTRUCTIONS = 50000 };

typedef struct {
    const java_class *initialized;
    unsigned instructions;
} write_search;

static bool awaits_initializer(const java_class *class)
{
    const java_host *host = &class->world->host;
    return java_own_method(class, "<clinit>", "()V") && !host->is_initialized(host->context, class->host);
}

static bool has_default_method(const java_class *interface)
{
    for (uint32_t i = 0; i < interface->method_count; i++)
        if (!(interface->methods[i].access & (JAVA_STATIC | JAVA_ABSTRACT)))
            return true;
    return false;
}

/* True if the test holds for a class whose initialiser would run for this one. */
static bool any_pending(const java_class *class, bool (*test)(const java_class *pending))
{
    for (const java_class *ancestor = class; ancestor; ancestor = ancestor->super)
        if (awaits_initializer(ancestor) && (!test || test(ancestor)))
            return true;
    for (uint32_t i = 0; !(class->access & JAVA_INTERFACE) && i < class->details->all_interface_count; i++) {
        const java_class *interface = class->details->all_interfaces[i];
        if (awaits_initializer(interface) && has_default_method(interface) && (!test || test(interface)))
            return true;
    }
    return false;
}

bool java_needs_initialization(java_class *class)
{
    if (!class->details->is_ready)
        class->details->is_ready = !any_pending(class, NULL);
    return !class->details->is_ready;
}

static bool starts_another(const write_search *search, java_class *class)
{
    return class != search->initialized && !class->is_platform && java_needs_initialization(class);
}

static bool method_writes(write_search *search, const java_method *method, unsigned depth);

/* The JDK's methods are trusted not to call back into code that writes. */
static bool instruction_writes(write_search *search, java_class *from, java_instruction instruction,
                               unsigned depth)
{
    situ_error error;
    java_field *field;
    java_call call;
    if (instruction.opcode == BC_GETSTATIC || instruction.opcode == BC_PUTSTATIC)
        return java_resolve_field(from, instruction.index, &field, &error) != SITU_OK ||
               starts_another(search, field->owner) ||
               (instruction.opcode == BC_PUTSTATIC && field->owner != search->initialized);
    if (instruction.opcode < BC_INVOKEVIRTUAL || instruction.opcode > BC_INVOKEINTERFACE)
        return instruction.opcode == BC_INVOKEDYNAMIC;
    if (java_resolve_call(from, instruction.opcode, instruction.index, &call, &error) != SITU_OK)
        return true;
    if (call.method->owner->is_platform)
        return false;
    return call.dispatched || starts_another(search, call.method->owner) ||
           method_writes(search, call.method, depth + 1);
}

static bool method_writes(write_search *search, const java_method *method, unsigned depth)
{
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        if (depth > MAX_CALL_DEPTH || ++search->instructions > MAX_SEARCHED_INSTRUCTIONS ||
            instruction_writes(search, method->owner, instruction, depth))
            return true;
        offset = instruction.next;
    }
    return !method->code;
}

static bool initializer_writes(const java_class *class)
{
    java_class_details *details = class->details;
    if (!details->is_initializer_searched && !class->is_platform)
        details->initializer_writes = method_writes(&(write_search){.initialized = class},
                                                    java_own_method(class, "<clinit>", "()V"), 0);
    details->is_initializer_searched = true;
    return details->initializer_writes;
}

bool java_initialization_writes_others(const java_class *class)
{
    return any_pending(class, initializer_writes);
}

bool java_static_constant(const java_field *field, uint64_t *bits)
{
    const java_host *host = &field->owner->world->host;
    if (!(field->access & JAVA_STATIC) || !(field->access & JAVA_FINAL) || field->kind == JAVA_REFERENCE)
        return false;
    if (java_offset_constant(field, bits))
        return true;
    return !java_needs_initialization(field->owner) && host->read_static(host->context, field, bits);
}
