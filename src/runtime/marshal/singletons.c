/*
 * The set of singletons is the session's, not a device's. It grows a class at a time, as instances are packed
 * in deep copies and as devices read static final fields.
 */
#include "runtime/marshal/singletons.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/world.h"
#include "runtime/marshal/layout.h"
#include "runtime/marshal/numbering.h"

/* An application's arrays and collections are its data, which a deep copy should take as they are now. */
static bool holds_singleton(const java_field *field)
{
    if (field->kind != JAVA_REFERENCE || (~field->access & (JAVA_STATIC | JAVA_FINAL)))
        return false;
    if (field->owner->is_platform || strcmp(field->descriptor, "Ljava/lang/Object;") == 0)
        return true;
    return field->descriptor[0] != '[' && !text_starts_with(field->descriptor, "Ljava/");
}

/* Takes the local reference. */
static situ_status note_object(const host_thread *self, jobject object, bool is_of_platform)
{
    __auto_type known = &self->session->singletons;
    size_t number;
    if (!vector_reserve(&known->are_of_platform, known->are_of_platform.count + 1))
        return situ_fail_memory(self->error);
    SITU_TRY(numbering_add(self, &known->objects, object, &number));
    if (number == known->are_of_platform.count)
        known->are_of_platform.items[known->are_of_platform.count++] = is_of_platform;
    host_thread_drop(self, object);
    return SITU_OK;
}

static situ_status note_field(const host_thread *self, const java_field *field)
{
    jvalue value;
    SITU_TRY(jvm_read_static(self->env, field, &value, self->error));
    return value.l ? note_object(self, value.l, field->owner->is_platform) : SITU_OK;
}

situ_status singletons_note_sentinels(const host_thread *self)
{
    const bridge *java = &self->session->java;
    for (;;) {
        jobject sentinel =
            (*self->env)->CallStaticObjectMethod(self->env, java->sentinels, java->next_sentinel);
        SITU_TRY(host_thread_check(self));
        if (!sentinel)
            return SITU_OK;
        SITU_TRY(note_object(self, sentinel, false));
    }
}

/* A List.of(x) marks its missing second element with a static field of the class around it. */
static situ_status note_enclosing(const host_thread *self, const java_class *class)
{
    if (!text_starts_with(class->name, "java/util/ImmutableCollections$"))
        return SITU_OK;
    java_class *enclosing;
    SITU_TRY(java_load_class(self->session->world, class, "java/util/ImmutableCollections", &enclosing,
                             self->error));
    return singletons_note(self, enclosing);
}

situ_status singletons_note(const host_thread *self, java_class *class)
{
    for (; class; class = class->super) {
        layout *shape;
        SITU_TRY(layout_of_class(self, class, &shape));
        if (shape->has_singletons_noted)
            break;
        for (size_t i = 0; i < class->field_count; i++)
            if (holds_singleton(&class->fields[i]))
                SITU_TRY(note_field(self, &class->fields[i]));
        shape->has_singletons_noted = true;
        SITU_TRY(note_enclosing(self, class));
    }
    return SITU_OK;
}

situ_status singletons_find(const host_thread *self, jobject object, singleton_kind *out)
{
    jint number;
    SITU_TRY(numbering_find(self, self->session->singletons.objects, object, &number));
    *out = NO_SINGLETON;
    if (number >= 0)
        *out = self->session->singletons.are_of_platform.items[number] ? SINGLETON_OF_PLATFORM
                                                                       : SINGLETON_OF_APPLICATION;
    return SITU_OK;
}
