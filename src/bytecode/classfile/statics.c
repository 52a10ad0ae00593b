#include "bytecode/classfile/statics.h"

#include "bytecode/classfile/details.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/substitutes.h"

bool java_awaits_initializer(const java_class *class)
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

bool java_any_pending_initializer(const java_class *class, bool (*test)(const java_class *pending))
{
    for (const java_class *ancestor = class; ancestor; ancestor = ancestor->super)
        if (java_awaits_initializer(ancestor) && (!test || test(ancestor)))
            return true;
    for (uint32_t i = 0; !(class->access & JAVA_INTERFACE) && i < class->details->all_interface_count; i++) {
        const java_class *interface = class->details->all_interfaces[i];
        if (java_awaits_initializer(interface) && has_default_method(interface) && (!test || test(interface)))
            return true;
    }
    return false;
}

bool java_needs_initialization(java_class *class)
{
    if (!class->details->is_ready)
        class->details->is_ready = !java_any_pending_initializer(class, NULL);
    return !class->details->is_ready;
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
