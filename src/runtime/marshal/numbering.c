#include "runtime/marshal/numbering.h"

static situ_status extend(const host_thread *self, jobject *numbering, jmethodID how, jobject object,
                          size_t *number)
{
    JNIEnv *env = self->env;
    if (!*numbering) {
        jobject created =
            (*env)->NewObject(env, self->session->java.numbering, self->session->java.numbering_new);
        SITU_TRY(host_thread_check(self));
        SITU_TRY(bridge_keep(env, created, numbering, self->error));
        host_thread_drop(self, created);
    }
    *number = (size_t)(*env)->CallIntMethod(env, *numbering, how, object);
    return host_thread_check(self);
}

situ_status numbering_add(const host_thread *self, jobject *numbering, jobject object, size_t *number)
{
    return extend(self, numbering, self->session->java.numbering_add, object, number);
}

situ_status numbering_append(const host_thread *self, jobject *numbering, jobject object)
{
    size_t number;
    return extend(self, numbering, self->session->java.numbering_append, object, &number);
}

situ_status numbering_find(const host_thread *self, jobject numbering, jobject object, jint *number)
{
    JNIEnv *env = self->env;
    *number =
        numbering ? (*env)->CallIntMethod(env, numbering, self->session->java.numbering_find, object) : -1;
    return host_thread_check(self);
}

situ_status numbering_get(const host_thread *self, jobject numbering, size_t number, jobject *out)
{
    *out =
        (*self->env)->CallObjectMethod(self->env, numbering, self->session->java.numbering_get, (jint)number);
    return host_thread_check(self);
}

void numbering_release(const host_thread *self, jobject *numbering)
{
    if (*numbering)
        (*self->env)->DeleteGlobalRef(self->env, *numbering);
    *numbering = NULL;
}
