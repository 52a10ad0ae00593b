#include "runtime/marshal/layout.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"
#include "runtime/core/remote.h"

/* The hash that some JDKs keep in an Enum is the same on both sides. */
static bool has_variable_field(const java_class *class)
{
    for (; class && !java_is_platform_class(class, "java/lang/Enum"); class = class->super)
        for (size_t i = 0; i < class->field_count; i++)
            if (!(class->fields[i].access & (JAVA_STATIC | JAVA_FINAL)))
                return true;
    return false;
}

static bool is_fixed(const java_class *class)
{
    static const char *const prefixes[] = {
        "java/util/ImmutableCollections$List", "java/util/ImmutableCollections$Set",
        "java/util/ImmutableCollections$Map",  "java/util/Collections$Empty",
        "java/util/Collections$Singleton",     "java/util/Collections$ReverseComparator",
        "java/util/Comparators$Null",          "java/lang/String$CaseInsensitiveComparator"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (text_starts_with(class->name, prefixes[i]))
            return !strstr(class->name, "It") && !strstr(class->name, "Enumeration");
    return false;
}

static bool takes_locks(const java_class *class)
{
    for (const java_method *method = class->methods; method < class->methods + class->method_count;
         method++) {
        if (method->access & JAVA_STATIC)
            continue;
        if (method->access & JAVA_SYNCHRONIZED)
            return true;
        for (java_instruction at = {0}; at.next < method->code_bytes;) {
            at = java_decode(method, at.next);
            if (at.opcode == BC_MONITORENTER)
                return true;
        }
    }
    return false;
}

static void describe(layout *shape, java_class *class)
{
    uint32_t traits = jdk_facts_of(class->name, NULL).traits;
    shape->class = class;
    shape->form = jdk_form_of(class);
    shape->boxed = bridge_boxed_kind(class->name);
    shape->owns_parts = traits & JDK_OWNS_PARTS;
    bool has_state =
        shape->form == CROSS_OBJECT || shape->form == CROSS_ENUM || shape->form == CROSS_THROWABLE;
    shape->is_fixed = is_fixed(class);
    for (const java_class *ancestor = class; ancestor; ancestor = ancestor->super)
        shape->synchronises |= java_world_is_for_loops(class->world) && ancestor->is_platform &&
                               (jdk_facts_of(ancestor->name, NULL).synchronises ||
                                (shape->form == CROSS_OBJECT && takes_locks(ancestor)));
    shape->can_change =
        shape->form == CROSS_ARRAY || (has_state && !shape->is_fixed && has_variable_field(class));
    if (java_world_is_for_loops(class->world) && jdk_facts_of(class->name, NULL).only_caches)
        shape->synchronises = shape->can_change = false;
    const java_method *hash = java_find_method(class, "hashCode", "()I");
    shape->hashes_by_identity = !hash || hash->owner->number == VM_CLASS_OBJECT || shape->form == CROSS_ENUM;
    shape->is_hash_table = strstr(class->name, "Hash") || traits & JDK_HASH_TABLE;
}

situ_status layout_of_class(const host_thread *self, java_class *class, layout **out)
{
    situ_session *session = self->session;
    while (session->layouts.count <= class->number)
        if (!vector_push(&session->layouts, NULL))
            return situ_fail_memory(self->error);
    layout **place = &session->layouts.items[class->number];
    if (!*place) {
        *place = ARENA_NEW(&session->memory, layout, 1);
        if (!*place)
            return situ_fail_memory(self->error);
        describe(*place, class);
    }
    *out = *place;
    return SITU_OK;
}

situ_status layout_of_object(const host_thread *self, jobject object, layout **out)
{
    jclass handle = (*self->env)->GetObjectClass(self->env, object);
    java_class *class;
    situ_status status = jvm_class_of(self->session->host, handle, &class, self->error);
    host_thread_drop(self, handle);
    SITU_TRY(status);
    return layout_of_class(self, class, out);
}

static field_role role_of(const java_field *field)
{
    static const char *const names[] = {[FIELD_BACKTRACE] = "backtrace",
                                        [FIELD_STACK_TRACE] = "stackTrace",
                                        [FIELD_DEPTH] = "depth",
                                        [FIELD_SUPPRESSED] = "suppressedExceptions"};
    if (strcmp(field->owner->name, "java/lang/Throwable") == 0)
        for (field_role role = FIELD_BACKTRACE; role <= FIELD_SUPPRESSED; role++)
            if (strcmp(field->name, names[role]) == 0)
                return role;
    if (field->kind == JAVA_REFERENCE && jdk_form_of(field->owner) == CROSS_RESIDENT)
        return strcmp(field->name, "layout") == 0 ? FIELD_PLAIN : FIELD_OF_HOST;
    return FIELD_PLAIN;
}

situ_status layout_prepare_fields(const host_thread *self, layout *shape)
{
    if (shape->slots)
        return SITU_OK;
    size_t limit = 1, count = 0;
    for (const java_class *class = shape->class; class; class = class->super)
        limit += class->field_count;
    layout_field *slots = ARENA_NEW(&self->session->memory, layout_field, limit);
    if (!slots)
        return situ_fail_memory(self->error);
    for (const java_class *class = shape->class; class; class = class->super)
        for (size_t i = 0; i < class->field_count; i++) {
            const java_field *field = &class->fields[i];
            if (field->access & JAVA_STATIC)
                continue;
            slots[count] = (layout_field){.field = field, .role = role_of(field)};
            SITU_TRY(jvm_field_id(self->env, field, &slots[count++].id, self->error));
        }
    shape->slots = slots;
    shape->slot_count = count;
    return SITU_OK;
}

situ_status layout_announce(const host_thread *self, layout *shape)
{
    engine *code = self->session->engine;
    if (!shape->is_announced)
        SITU_TRY(code->operations->instantiated(code, shape->class, self->error));
    shape->is_announced = true;
    return SITU_OK;
}

size_t layout_backtrace_offset(const layout *shape)
{
    const layout_field *slot = shape->slots;
    while (slot->role != FIELD_BACKTRACE)
        slot++;
    return slot->field->offset;
}

situ_status layout_class_numbered(const host_thread *self, uint32_t number, java_class **out)
{
    *out = java_class_numbered(self->session->world, number);
    return *out ? SITU_OK
                : situ_fail(self->error, SITU_DEVICE_FAULT, "a device named the unknown class %u", number);
}

uint64_t layout_array_bytes(const java_class *array_class, uint32_t length)
{
    return round_to_words(VM_ELEMENTS_OFFSET +
                          ((uint64_t)length << java_kind_shift(array_class->component->kind)));
}

uint64_t layout_object_bytes(const java_class *class, uint32_t length)
{
    return class->component ? layout_array_bytes(class, length) : class->instance_bytes;
}
