#include "runtime/marshal/layout.h"

#include <string.h>

#include "runtime/core/remote.h"

/* A class has the form of its nearest ancestor here. A name that ends in '*' is a prefix. */
static const struct {
    const char *name;
    layout_form form;
} platform_forms[] = {
    {"java/lang/String", FORM_STRING},
    {"java/lang/Record", FORM_RECORD},
    {"java/util/Optional*", FORM_RECORD},
    {"java/math/BigDecimal", FORM_RECORD},
    {"java/math/BigInteger", FORM_RECORD},
    {"java/lang/Throwable", FORM_THROWABLE},
    {"java/lang/Enum", FORM_ENUM},
    {"java/lang/Class", FORM_MIRROR},
    {"java/io/PrintStream", FORM_STAND_IN},
    {"java/io/FileDescriptor", FORM_BOUND},
    {"java/lang/ClassLoader", FORM_BOUND},
    {"java/lang/Module", FORM_BOUND},
    {"java/lang/Process", FORM_BOUND},
    {"java/lang/Thread", FORM_BOUND},
    {"java/lang/ThreadGroup", FORM_BOUND},
    {"java/lang/invoke/MethodHandle", FORM_BOUND},
    {"java/lang/invoke/VarHandle", FORM_BOUND},
    {"java/lang/ref/Reference", FORM_BOUND},
    {"java/lang/reflect/AccessibleObject", FORM_BOUND},
    {"java/net/SocketImpl", FORM_BOUND},
    {"java/nio/MappedByteBuffer", FORM_BOUND},
    {"java/nio/file/FileSystem", FORM_BOUND},
    {"situ/internal/*", FORM_BOUND},
};

static bool name_matches(const char *name, const char *pattern)
{
    size_t length = strcspn(pattern, "*");
    return strncmp(name, pattern, length) == 0 && (pattern[length] == '*' || name[length] == '\0');
}

static layout_form form_of(const java_class *class)
{
    if (class->component)
        return FORM_ARRAY;
    if (class->is_hidden)
        return FORM_RECORD;
    if (bridge_boxed_kind(class->name) != JAVA_VOID)
        return FORM_BOX;
    for (; class; class = class->super)
        for (size_t i = 0; class->is_platform && i < sizeof platform_forms / sizeof *platform_forms; i++)
            if (name_matches(class->name, platform_forms[i].name))
                return platform_forms[i].form;
    return FORM_OBJECT;
}

static void describe(layout *shape, java_class *class)
{
    shape->class = class;
    shape->form = form_of(class);
    shape->boxed = bridge_boxed_kind(class->name);
    shape->owns_parts = shape->form == FORM_RECORD && name_matches(class->name, "java/math/Big*");
    const java_method *hash = java_find_method(class, "hashCode", "()I");
    shape->hashes_by_identity = !hash || hash->owner->number == VM_CLASS_OBJECT || shape->form == FORM_ENUM;
    shape->is_hash_table =
        strstr(class->name, "Hash") || name_matches(class->name, "java/util/ImmutableCollections$*");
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

static slot_role role_of(const java_field *field)
{
    static const char *const names[] = {[SLOT_BACKTRACE] = "backtrace",
                                        [SLOT_STACK_TRACE] = "stackTrace",
                                        [SLOT_DEPTH] = "depth",
                                        [SLOT_SUPPRESSED] = "suppressedExceptions"};
    if (strcmp(field->owner->name, "java/lang/Throwable") == 0)
        for (slot_role role = SLOT_BACKTRACE; role <= SLOT_SUPPRESSED; role++)
            if (strcmp(field->name, names[role]) == 0)
                return role;
    return SLOT_PLAIN;
}

situ_status layout_prepare_slots(const host_thread *self, layout *shape)
{
    if (shape->slots)
        return SITU_OK;
    size_t limit = 1, count = 0;
    for (const java_class *class = shape->class; class; class = class->super)
        limit += class->field_count;
    layout_slot *slots = ARENA_NEW(&self->session->memory, layout_slot, limit);
    if (!slots)
        return situ_fail_memory(self->error);
    for (const java_class *class = shape->class; class; class = class->super)
        for (const java_field *field = class->fields; field < class->fields + class->field_count; field++) {
            if (field->access & JAVA_STATIC)
                continue;
            slots[count] = (layout_slot){.field = field, .role = role_of(field)};
            SITU_TRY(jvm_field_id(self->env, field, &slots[count++].id, self->error));
        }
    shape->slots = slots;
    shape->slot_count = count;
    return SITU_OK;
}

size_t layout_backtrace_offset(const layout *shape)
{
    const layout_slot *slot = shape->slots;
    while (slot->role != SLOT_BACKTRACE)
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
