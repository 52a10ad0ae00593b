/*
 * An instance's fields follow those of its superclass, with no gap that a narrower field could fill. The
 * references that one class declares are adjacent, so that the collector needs only an offset and a count. A
 * method that overrides another takes its slot in the vtable, and any other virtual method a new one.
 */
#include "bytecode/classfile/link.h"

#include <string.h>

#include "bytecode/classfile/details.h"
#include "bytecode/classfile/members.h"
#include "vm/protocol.h"

enum { REFERENCE_BYTES = sizeof(vm_ref), MAX_INSTANCE_BYTES = 4 * UINT16_MAX };

/* The fields of a group have one size. References are a group of their own, placed all at once. */
typedef struct {
    uint32_t size_bytes;
    bool references;
    uint32_t next; /* the index of the first that is not placed */
} field_group;

static java_field *next_field(const java_class *class, field_group *group)
{
    for (; group->next < class->field_count; group->next++) {
        java_field *field = &class->fields[group->next];
        if (!(field->access & JAVA_STATIC) && (field->kind == JAVA_REFERENCE) == group->references &&
            1U << java_kind_shift(field->kind) == group->size_bytes)
            return field;
    }
    return NULL;
}

static uint32_t place(java_class *class, field_group *group, uint32_t offset)
{
    if (group->references)
        class->references_offset = offset;
    for (java_field *field = next_field(class, group); field;
         field = group->references ? next_field(class, group) : NULL) {
        field->offset = offset;
        offset += group->size_bytes;
        class->reference_count += group->references;
        group->next++;
    }
    return offset;
}

/* Always places the widest field that is aligned where the last one ended, so narrow ones fill the gaps. */
static uint32_t place_fields(java_class *class, uint32_t offset)
{
    field_group groups[] = {{.size_bytes = 8},
                            {.size_bytes = REFERENCE_BYTES, .references = true},
                            {.size_bytes = 4},
                            {.size_bytes = 2},
                            {.size_bytes = 1}};
    for (;;) {
        bool any_left = false;
        field_group *chosen = NULL;
        for (size_t i = 0; !chosen && i < sizeof groups / sizeof *groups; i++) {
            if (!next_field(class, &groups[i]))
                continue;
            any_left = true;
            if (offset % groups[i].size_bytes == 0)
                chosen = &groups[i];
        }
        if (!any_left)
            return offset;
        offset = chosen ? place(class, chosen, offset) : offset + 1;
    }
}

static situ_status lay_out(java_class *class, situ_error *error)
{
    uint32_t end = class->super ? class->super->details->used_bytes : VM_FIELDS_OFFSET;
    /* A device's Class object holds only the number of its class. */
    end = java_is_platform_class(class, "java/lang/Class") ? VM_OBJECT_ALIGNMENT : place_fields(class, end);
    if (end > MAX_INSTANCE_BYTES)
        return situ_fail(error, SITU_LIMIT, "an instance would have over %d bytes", MAX_INSTANCE_BYTES);
    class->details->used_bytes = end;
    class->instance_bytes = (end + VM_OBJECT_ALIGNMENT - 1) / VM_OBJECT_ALIGNMENT * VM_OBJECT_ALIGNMENT;
    return SITU_OK;
}

static size_t package_length(const java_class *class)
{
    return (size_t)(java_name_in_package(class->name) - class->name);
}

static bool in_same_package(const java_class *first, const java_class *second)
{
    size_t length = package_length(first);
    return first->details->loader == second->details->loader && length == package_length(second) &&
           strncmp(first->name, second->name, length) == 0;
}

static bool is_virtual(const java_method *method)
{
    return !(method->access & (JAVA_STATIC | JAVA_PRIVATE)) && method->name[0] != '<';
}

static java_method *overrider(const java_class *class, const java_method *inherited)
{
    java_method *own = java_own_method(class, inherited->name, inherited->descriptor);
    if (!own || !is_virtual(own))
        return NULL;
    bool visible =
        inherited->access & (JAVA_PUBLIC | JAVA_PROTECTED) || in_same_package(class, inherited->owner);
    return visible ? own : NULL;
}

/* Interfaces' methods have no slots: a device asks for each pair of class and method only once. */
static situ_status build_vtable(java_class *class, situ_error *error)
{
    uint32_t inherited = class->super ? class->super->vtable_length : 0;
    class->vtable = ARENA_NEW(&class->world->memory, java_method *, inherited + class->method_count);
    if (!class->vtable)
        return situ_fail_memory(error);
    for (uint32_t slot = 0; slot < inherited; slot++) {
        java_method *own = overrider(class, class->super->vtable[slot]);
        class->vtable[slot] = own ? own : class->super->vtable[slot];
        if (own)
            own->vtable_index = (int32_t)slot;
    }
    class->vtable_length = inherited;
    for (uint32_t i = 0; i < class->method_count; i++) {
        java_method *method = &class->methods[i];
        if (is_virtual(method) && method->vtable_index < 0) {
            method->vtable_index = (int32_t)class->vtable_length;
            class->vtable[class->vtable_length++] = method;
        }
    }
    return SITU_OK;
}

static void collect(const java_class *class, java_class *const *interfaces, uint32_t count, java_class **all)
{
    for (uint32_t i = 0; i < count; i++) {
        if (interfaces[i]->details->collected_for != class)
            all[class->details->all_interface_count++] = interfaces[i];
        interfaces[i]->details->collected_for = class;
    }
}

static situ_status collect_interfaces(java_class *class, situ_error *error)
{
    java_class **all = (java_class **)malloc(class->world->classes.count * sizeof *all);
    if (!all)
        return situ_fail_memory(error);
    collect(class, class->interfaces, class->interface_count, all);
    for (uint32_t i = 0; i <= class->interface_count; i++) {
        const java_class *parent = i < class->interface_count ? class->interfaces[i] : class->super;
        if (parent)
            collect(class, parent->details->all_interfaces, parent->details->all_interface_count, all);
    }
    java_class_details *details = class->details;
    details->all_interfaces = (java_class **)arena_copy(&class->world->memory, (const void *)all,
                                                        details->all_interface_count * sizeof *all);
    free((void *)all);
    return details->all_interfaces ? SITU_OK : situ_fail_memory(error);
}

/* System.setOut and its like change these fields, although they are final. */
static void unfreeze_standard_streams(java_class *system)
{
    for (uint32_t i = 0; i < system->field_count; i++)
        if (strcmp(system->fields[i].descriptor, "Ljava/io/PrintStream;") == 0 ||
            strcmp(system->fields[i].descriptor, "Ljava/io/InputStream;") == 0)
            system->fields[i].access &= (uint16_t)~JAVA_FINAL;
}

situ_status java_link(java_class *class, situ_error *error)
{
    if (java_is_platform_class(class, "java/lang/System"))
        unfreeze_standard_streams(class);
    SITU_TRY(java_index_members(class, error));
    SITU_TRY(collect_interfaces(class, error));
    SITU_TRY(lay_out(class, error));
    return class->access & JAVA_INTERFACE ? SITU_OK : build_vtable(class, error);
}
