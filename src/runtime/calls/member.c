/*
 * Java looks a method or a field up once, and from then on passes its number. A method's number does not yet
 * say what runs, since that depends on the receiver's class. The host knows that class from the handle, so it
 * does the virtual dispatch itself, and keeps the outcome as a call_target for each pair of member and class.
 * Most members see one class again and again, so the last target is tried before the table.
 */
#include "runtime/calls/member.h"

#include <string.h>

#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/members.h"
#include "runtime/marshal/layout.h"

struct member {
    java_method *method;
    java_field *field;
    jint number;
    const call_target *last_target;
};

static bool is_constructor(const java_method *method)
{
    return strcmp(method->name, "<init>") == 0;
}

bool member_takes_receiver(const java_method *method)
{
    return !(method->access & JAVA_STATIC) && !is_constructor(method);
}

static situ_status look_up(const host_thread *self, const java_class *class, const char *name,
                           const char *descriptor, member *found)
{
    if (descriptor[0] == '(')
        found->method = java_find_method(class, name, descriptor);
    else
        found->field = java_find_field(class, name, descriptor);
    bool is_inherited_constructor =
        found->method && is_constructor(found->method) && found->method->owner != class;
    if (found->method ? is_inherited_constructor : !found->field || found->field->access & JAVA_STATIC)
        return situ_fail(self->error, SITU_NOT_FOUND, "%s has no member %s of type %s",
                         class_name_of(class).text, name, descriptor);
    return SITU_OK;
}

situ_status member_number(const host_thread *self, jclass type, const char *name, const char *descriptor,
                          jint *out)
{
    situ_session *session = self->session;
    java_class *class;
    member found = {0};
    SITU_TRY(jvm_class_of(session->host, type, &class, self->error));
    SITU_TRY(look_up(self, class, name, descriptor, &found));
    const void *key = found.method ? (const void *)found.method : found.field;
    member *known = table_get(&session->members.by_definition, (const void *)&key, sizeof key);
    if (!known) {
        found.number = (jint)session->members.all.count + 1;
        known = arena_copy(&session->memory, &found, sizeof found);
        if (!known || !vector_push(&session->members.all, known) ||
            !table_put(&session->members.by_definition, (const void *)&key, sizeof key, known))
            return situ_fail_memory(self->error);
    }
    *out = known->number;
    return SITU_OK;
}

static situ_status find(const host_thread *self, jint number, bool wants_field, member **out)
{
    const situ_session *session = self->session;
    if (number < 1 || (size_t)number > session->members.all.count ||
        !session->members.all.items[number - 1]->field == wants_field)
        return situ_fail(self->error, SITU_INVALID, "no %s has the number %d",
                         wants_field ? "field" : "method", number);
    *out = session->members.all.items[number - 1];
    return SITU_OK;
}

situ_status member_field(const host_thread *self, jint number, const java_field **out)
{
    member *found;
    SITU_TRY(find(self, number, true, &found));
    *out = found->field;
    return SITU_OK;
}

situ_status member_method(const host_thread *self, jint number, const java_method **out)
{
    member *found;
    SITU_TRY(find(self, number, false, &found));
    *out = found->method;
    return SITU_OK;
}

static situ_status select_entry(const host_thread *self, java_method *method, uint16_t receiver_class,
                                java_question *entry)
{
    *entry = (java_question){.kind = QUESTION_ENTRY, .method = method};
    if (is_constructor(method)) {
        entry->class = method->owner;
        if (method->owner->access & JAVA_ABSTRACT)
            return situ_fail(self->error, SITU_INVALID, "%s is abstract", class_name_of(method->owner).text);
    }
    if (!member_takes_receiver(method))
        return SITU_OK;
    SITU_TRY(layout_class_numbered(self, receiver_class, &entry->class));
    if (!java_is_subtype(entry->class, method->owner))
        return situ_fail(self->error, SITU_INVALID, "a %s has no method %s.%s",
                         class_name_of(entry->class).text, class_name_of(method->owner).text, method->name);
    if (method->access & JAVA_PRIVATE)
        return SITU_OK;
    return java_select_method(entry->class, method, &entry->method, self->error);
}

/* A method can do little with an array that it takes as an Object, but keep it. */
static void study_arrays(call_target *target)
{
    java_method *method = target->method;
    uint64_t words = 0;
    bool has_rows = false;
    for (const char *type = method->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        words = words << java_kind_words(java_descriptor_kind(type)) | (*type == '[');
        has_rows |= type[0] == '[' && type[1] == '[';
    }
    target->arrays = words ? array_use_of_arguments(method, words, has_rows) : (array_use){.escapes = true};
    target->gives_new_array = strstr(method->descriptor, ")[") && array_use_result_is_new(method);
}

static situ_status make_target(const host_thread *self, java_method *method, uint16_t receiver_class,
                               call_target **out)
{
    java_question entry;
    call_target target = {.receiver_class = receiver_class, .is_constructor = is_constructor(method)};
    SITU_TRY(select_entry(self, method, receiver_class, &entry));
    SITU_TRY(java_question_number(self->session->world, &entry, &target.question, self->error));
    target.method = entry.method;
    target.argument_words = (uint16_t)(method->parameter_words - target.is_constructor);
    target.result = target.is_constructor ? JAVA_REFERENCE : method->result;
    study_arrays(&target);
    target.extents = ARENA_NEW(&self->session->memory, result_extents, 1);
    *out = arena_copy(&self->session->memory, &target, sizeof target);
    return *out && target.extents ? SITU_OK : situ_fail_memory(self->error);
}

situ_status member_target(const host_thread *self, jint number, uint16_t receiver_class,
                          const call_target **out)
{
    member *called;
    SITU_TRY(find(self, number, false, &called));
    if (!called->last_target || called->last_target->receiver_class != receiver_class) {
        table *targets = &self->session->members.targets;
        uint32_t key[] = {(uint32_t)number, receiver_class};
        call_target *target = table_get(targets, key, sizeof key);
        if (!target) {
            SITU_TRY(make_target(self, called->method, receiver_class, &target));
            if (!table_put(targets, key, sizeof key, target))
                return situ_fail_memory(self->error);
        }
        called->last_target = target;
    }
    *out = called->last_target;
    return SITU_OK;
}
