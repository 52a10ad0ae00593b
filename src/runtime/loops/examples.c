#include "runtime/loops/examples.h"

#include <string.h>

#include "bytecode/classfile/members.h"
#include "bytecode/classfile/statics.h"

enum { MOST_EXAMPLES = 256, SPARE_REFERENCES = 32, LOOP_PARAMETERS = 4 };

typedef struct {
    example_source base;
    const host_thread *user;
    example found[MOST_EXAMPLES];
    size_t count;
} host_examples;

static java_class *class_of(const host_thread *user, jobject object)
{
    jclass handle = (*user->env)->GetObjectClass(user->env, object);
    java_class *class;
    situ_error ignored;
    situ_status status = jvm_class_of(user->session->host, handle, &class, &ignored);
    (*user->env)->ExceptionClear(user->env);
    host_thread_drop(user, handle);
    return status == SITU_OK ? class : NULL;
}

/* Takes the local reference. */
static const example *example_of(host_examples *self, jobject object)
{
    JNIEnv *env = self->user->env;
    const example *known = self->found;
    while (known < self->found + self->count && !(*env)->IsSameObject(env, known->object, object))
        known++;
    bool is_new = known == self->found + self->count;
    java_class *class = object && is_new && self->count < MOST_EXAMPLES ? class_of(self->user, object) : NULL;
    if (class)
        self->found[self->count++] = (example){class, object};
    else
        host_thread_drop(self->user, object);
    return is_new && !class ? NULL : known;
}

static const example *field_of(example_source *base, const example *holder, const java_field *field)
{
    host_examples *self = (host_examples *)base;
    JNIEnv *env = self->user->env;
    bool is_static = field->access & JAVA_STATIC;
    jfieldID id;
    situ_error ignored;
    if (is_static ? java_needs_initialization(field->owner) : !java_is_subtype(holder->class, field->owner))
        return NULL;
    if (jvm_field_id(env, field, &id, &ignored) != SITU_OK) {
        (*env)->ExceptionClear(env);
        return NULL;
    }
    return example_of(self, is_static ? jvm_static_value(env, field, id).l
                                      : (*env)->GetObjectField(env, holder->object, id));
}

static const example *element_of(example_source *base, const example *array, uint32_t index)
{
    host_examples *self = (host_examples *)base;
    JNIEnv *env = self->user->env;
    const java_class *component = array->class->component;
    if (!component || component->kind != JAVA_REFERENCE ||
        index >= (uint32_t)(*env)->GetArrayLength(env, array->object))
        return NULL;
    return example_of(self, (*env)->GetObjectArrayElement(env, array->object, (jsize)index));
}

static const java_class *class_of_local(const host_thread *self, jobjectArray references, size_t local)
{
    jobject object = (*self->env)->GetObjectArrayElement(self->env, references, (jsize)local);
    const java_class *class = object ? class_of(self, object) : NULL;
    host_thread_drop(self, object);
    return class;
}

static situ_status find_certain(const host_thread *self, general_loop *loop, jobjectArray references)
{
    if (!(loop->certain = ARENA_NEW(&self->session->memory, const java_class *, strlen(loop->kinds) + 1)))
        return situ_fail_memory(self->error);
    for (size_t i = 0; loop->kinds[i]; i++)
        if (loop->kinds[i] == JAVA_REFERENCE &&
            (loop->locals.roles[i] == LOCAL_FIXED || loop->locals.roles[i] == LOCAL_INDEXED))
            loop->certain[i] = class_of_local(self, references, i);
    return SITU_OK;
}

bool examples_still_hold(const host_thread *self, general_loop *loop, jobjectArray references)
{
    bool all_hold = true;
    for (size_t i = 0; loop->certain && loop->kinds[i]; i++) {
        if (loop->certain[i] && loop->certain[i] != class_of_local(self, references, i)) {
            loop->certain[i] = NULL;
            all_hold = false;
        }
    }
    return all_hold;
}

situ_status examples_compile(const host_thread *self, general_loop *loop, const java_question *entry,
                             jobjectArray references)
{
    JNIEnv *env = self->env;
    if (!loop->certain)
        SITU_TRY(find_certain(self, loop, references));
    if ((*env)->PushLocalFrame(env, MOST_EXAMPLES + SPARE_REFERENCES) != JNI_OK)
        return host_thread_check(self);
    const example *arguments[LOOP_PARAMETERS] = {0};
    host_examples examples = {{field_of, element_of, arguments, .certain = loop->certain}, .user = self};
    examples.base.locals = arguments[1] = example_of(&examples, (*env)->NewLocalRef(env, references));
    situ_status status = engine_compile_entry(self->session->engine, entry, &examples.base, self->error);
    (*env)->PopLocalFrame(env, NULL);
    return status;
}
