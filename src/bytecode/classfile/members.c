/*
 * Resolving finds the member that a name means: in the class, then in its superclasses, then in its
 * interfaces. Selecting finds the method that a call runs for one class of receiver: by the vtable if the
 * resolved method has a slot, and else by name. Among interfaces the most specific default method wins, which
 * is one that no subinterface overrides. Each class keeps its members sorted, so a look-up is a binary
 * search.
 */
#include "bytecode/classfile/members.h"

#include <string.h>

#include "bytecode/classfile/details.h"
#include "bytecode/classfile/pool.h"

static int compare_fields(const void *left, const void *right)
{
    const java_field *first = *(java_field *const *)left;
    const java_field *second = *(java_field *const *)right;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->descriptor, second->descriptor);
}

static int compare_methods(const void *left, const void *right)
{
    const java_method *first = *(java_method *const *)left;
    const java_method *second = *(java_method *const *)right;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->descriptor, second->descriptor);
}

situ_status java_index_members(java_class *class, situ_error *error)
{
    java_field **fields = ARENA_NEW(&class->world->memory, java_field *, class->field_count);
    java_method **methods = ARENA_NEW(&class->world->memory, java_method *, class->method_count);
    if (!fields || !methods)
        return situ_fail_memory(error);
    for (uint32_t i = 0; i < class->field_count; i++)
        fields[i] = &class->fields[i];
    for (uint32_t i = 0; i < class->method_count; i++)
        methods[i] = &class->methods[i];
    qsort((void *)fields, class->field_count, sizeof *fields, compare_fields);
    qsort((void *)methods, class->method_count, sizeof *methods, compare_methods);
    class->details->sorted_fields = fields;
    class->details->sorted_methods = methods;
    return SITU_OK;
}

java_field *java_own_field(const java_class *class, const char *name, const char *descriptor)
{
    const java_field *key = &(java_field){.name = name, .descriptor = descriptor};
    java_field **found =
        (java_field **)bsearch((const void *)&key, (const void *)class->details->sorted_fields,
                               class->field_count, sizeof *found, compare_fields);
    return found ? *found : NULL;
}

java_method *java_own_method(const java_class *class, const char *name, const char *descriptor)
{
    const java_method *key = &(java_method){.name = name, .descriptor = descriptor};
    java_method **found =
        (java_method **)bsearch((const void *)&key, (const void *)class->details->sorted_methods,
                                class->method_count, sizeof *found, compare_methods);
    return found ? *found : NULL;
}

bool java_is_platform_class(const java_class *class, const char *name)
{
    return class->is_platform && strcmp(class->name, name) == 0;
}

bool java_is_subtype(const java_class *class, const java_class *ancestor)
{
    while (class->component && ancestor->component) {
        class = class->component;
        ancestor = ancestor->component;
    }
    if (ancestor->access & JAVA_INTERFACE)
        for (uint32_t i = 0; i < class->details->all_interface_count; i++)
            if (class->details->all_interfaces[i] == ancestor)
                return true;
    while (class && class != ancestor)
        class = class->super;
    return class;
}

/* A field in an interface hides those of the interfaces above it. */
static java_field *interface_field(const java_class *class, const char *name, const char *descriptor)
{
    java_field *best = NULL;
    for (uint32_t i = 0; i < class->details->all_interface_count; i++) {
        const java_class *interface = class->details->all_interfaces[i];
        java_field *field = java_own_field(interface, name, descriptor);
        if (field && (!best || java_is_subtype(interface, best->owner)))
            best = field;
    }
    return best;
}

static bool names_subtype_of(const java_class *class, const java_class *interface)
{
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (java_is_subtype(class->interfaces[i], interface))
            return true;
    return false;
}

java_field *java_find_field(const java_class *class, const char *name, const char *descriptor)
{
    java_field *constant = interface_field(class, name, descriptor);
    for (; class; class = class->super) {
        java_field *field = java_own_field(class, name, descriptor);
        if (field)
            return field;
        if (constant && names_subtype_of(class, constant->owner))
            return constant;
    }
    return NULL;
}

static java_method *inheritable_method(const java_class *class, const char *name, const char *descriptor)
{
    java_method *method = java_own_method(class, name, descriptor);
    return method && !(method->access & (JAVA_STATIC | JAVA_PRIVATE)) ? method : NULL;
}

static bool is_most_specific(const java_class *class, const java_method *method)
{
    for (uint32_t i = 0; i < class->details->all_interface_count; i++) {
        const java_class *other = class->details->all_interfaces[i];
        if (other != method->owner && inheritable_method(other, method->name, method->descriptor) &&
            java_is_subtype(other, method->owner))
            return false;
    }
    return true;
}

/* A most specific method of the class's interfaces, with code if one has. Counts those with code. */
static java_method *interface_method(const java_class *class, const char *name, const char *descriptor,
                                     unsigned *default_count)
{
    java_method *best = NULL;
    *default_count = 0;
    for (uint32_t i = 0; i < class->details->all_interface_count; i++) {
        java_method *method = inheritable_method(class->details->all_interfaces[i], name, descriptor);
        if (!method || (best && !method->code))
            continue;
        if (is_most_specific(class, method)) {
            best = method;
            *default_count += method->code != NULL;
        }
    }
    return best;
}

java_method *java_find_method(const java_class *class, const char *name, const char *descriptor)
{
    java_method *method = java_own_method(class, name, descriptor);
    if (method || name[0] == '<')
        return method;
    for (const java_class *owner = class->super; owner; owner = owner->super) {
        method = java_own_method(owner, name, descriptor);
        /* An interface gets only the public methods of Object. */
        if (method && (!(class->access & JAVA_INTERFACE) || method->access & JAVA_PUBLIC))
            return method;
    }
    unsigned default_count;
    return interface_method(class, name, descriptor, &default_count);
}

situ_status java_select_method(const java_class *receiver, const java_method *method, java_method **out,
                               situ_error *error)
{
    if (!java_is_subtype(receiver, method->owner))
        return situ_fail(error, SITU_INVALID, "class %s does not implement %s", receiver->name,
                         method->owner->name);
    java_method *selected = NULL;
    if (method->vtable_index >= 0 && !(receiver->access & JAVA_INTERFACE))
        selected = receiver->vtable[method->vtable_index];
    else if (method->access & (JAVA_PRIVATE | JAVA_STATIC) || method->name[0] == '<')
        selected = java_own_method(method->owner, method->name, method->descriptor);
    for (const java_class *owner = receiver; owner && !selected; owner = owner->super)
        selected = inheritable_method(owner, method->name, method->descriptor);
    unsigned default_count = 0;
    if (!selected)
        selected = interface_method(receiver, method->name, method->descriptor, &default_count);
    if (!selected || selected->access & JAVA_ABSTRACT || default_count > 1)
        return situ_fail(error, SITU_NOT_FOUND, "class %s has %s of %s.%s%s", receiver->name,
                         default_count ? "conflicting default implementations" : "no implementation",
                         method->owner->name, method->name, method->descriptor);
    *out = selected;
    return SITU_OK;
}

int32_t java_method_line(const java_method *method, uint32_t offset)
{
    int32_t line = -1;
    uint32_t best_start = 0;
    for (const debug_table *lines = method->details->lines; lines; lines = lines->next) {
        for (size_t i = 0; i < lines->count; i++) {
            const uint8_t *entry = lines->entries + (i * LINE_ENTRY_BYTES);
            uint32_t start = read_u16(entry);
            if (start == offset)
                return read_u16(entry + 2);
            if (start < offset && start >= best_start) {
                best_start = start;
                line = read_u16(entry + 2);
            }
        }
    }
    return line;
}

const char *java_local_name(const java_method *method, uint32_t slot, uint32_t offset)
{
    for (const debug_table *locals = method->details->locals; locals; locals = locals->next) {
        for (size_t i = 0; i < locals->count; i++) {
            const uint8_t *entry = locals->entries + (i * LOCAL_ENTRY_BYTES);
            const pool_entry *name = pool_get(method->owner, read_u16(entry + 4), POOL_TEXT);
            uint32_t start = read_u16(entry);
            if (name && read_u16(entry + 8) == slot && offset >= start &&
                offset - start < read_u16(entry + 2))
                return name->text;
        }
    }
    return NULL;
}
