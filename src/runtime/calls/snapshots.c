#include "runtime/calls/snapshots.h"

#include <stdio.h>

#include "runtime/marshal/backtrace.h"
#include "runtime/marshal/layout.h"

/* The host's line is that of the first frame that is neither Situ's nor the proxy's method of that name. */
static situ_status warn(const host_thread *self, const char *what, const char *proxy_method)
{
    JNIEnv *env = self->env;
    const bridge *java = &self->session->java;
    jstring name = (*env)->NewStringUTF(env, proxy_method);
    SITU_TRY(host_thread_check(self));
    jstring caller = (*env)->CallStaticObjectMethod(env, java->device_results, java->caller, name);
    SITU_TRY(host_thread_check(self));
    const char *text = (*env)->GetStringUTFChars(env, caller, NULL);
    if (!text)
        return situ_fail_memory(self->error);
    session_warn(self->session, "%s: %s; each side has a snapshot, and will not see the other's writes", text,
                 what);
    (*env)->ReleaseStringUTFChars(env, caller, text);
    return SITU_OK;
}

static situ_status warn_of_method(const host_thread *self, const call_target *target, java_frame frame,
                                  const char *deed)
{
    char what[SITU_MESSAGE_BYTES];
    if (!frame.method)
        return SITU_OK;
    snprintf(what, sizeof what, "%s %s", frame_name_of(frame).text, deed);
    return warn(self, what, target->method->name);
}

situ_status snapshots_study_arguments(const host_thread *self, const argument_arrays *arrays, array_use *out)
{
    situ_session *session = self->session;
    const array_use *known = table_get(&session->array_uses, arrays, sizeof *arrays);
    if (known) {
        *out = *known;
        return SITU_OK;
    }
    *out = array_use_of_arguments(arrays->target->method, arrays->words, arrays->has_rows);
    out->escapes |= arrays->has_inner_arrays;
    array_use *kept = arena_copy(&session->memory, out, sizeof *out);
    if (!kept || !table_put(&session->array_uses, arrays, sizeof *arrays, kept))
        return situ_fail_memory(self->error);
    return warn_of_method(self, arrays->target, out->kept, "keeps an array of the host on a device");
}

static bool is_first_time(situ_session *session, const void *subject)
{
    if (table_get(&session->array_uses, (const void *)&subject, sizeof subject))
        return false;
    return table_put(&session->array_uses, (const void *)&subject, sizeof subject, session);
}

situ_status snapshots_study_result(const host_thread *self, const call_target *target)
{
    if (!is_first_time(self->session, target->method))
        return SITU_OK;
    return warn_of_method(self, target, array_use_of_result(target->method),
                          "returns an array that stays on its device");
}

situ_status snapshots_warn_of_field(const host_thread *self, const java_field *field)
{
    if (field->owner->is_platform)
        return SITU_OK; /* only the JDK's own code sees it, for a moment */
    char what[SITU_MESSAGE_BYTES];
    if (!is_first_time(self->session, field))
        return SITU_OK;
    snprintf(what, sizeof what, "the host uses the array in the remote field %s.%s",
             class_name_of(field->owner).text, field->name);
    return warn(self, what, "");
}
