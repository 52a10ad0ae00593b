/* The native methods of situ.internal.loop.LoopSite. */
#include "jni/entry.h"
#include "runtime/offload/explain.h"
#include "runtime/offload/loop_entry.h"

#define NATIVE(result, name, ...) NATIVE_METHOD(result, loop_LoopSite, name, __VA_ARGS__)

NATIVE(jlong, openOffloader, jlong session)
{
    offloader *opened = NULL;
    IN_SESSION(entry_pointer(session), offloader_open(&self, &opened));
    return (jlong)(intptr_t)opened;
}

NATIVE(jlong, addMethod, jlong pointer, jclass class, jstring name, jstring descriptor)
{
    offloader *owner = entry_pointer(pointer);
    offered_method *method = NULL;
    const char *name_text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!name_text)
        return 0;
    const char *descriptor_text = (*env)->GetStringUTFChars(env, descriptor, NULL);
    if (descriptor_text) {
        IN_SESSION(owner->session,
                   offloader_add_method(owner, &self, class, name_text, descriptor_text, &method));
        (*env)->ReleaseStringUTFChars(env, descriptor, descriptor_text);
    }
    (*env)->ReleaseStringUTFChars(env, name, name_text);
    return (jlong)(intptr_t)method;
}

NATIVE(void, describe, jlong pointer, jint loop, jstring locals, jboolean is_independent,
       jboolean may_reorder)
{
    offered_method *method = entry_pointer(pointer);
    const char *text = (*env)->GetStringUTFChars(env, locals, NULL);
    if (!text)
        return;
    IN_SESSION(method->owner->session,
               method_describe_loop(method, (uint32_t)loop, text, is_independent, may_reorder, &error));
    (*env)->ReleaseStringUTFChars(env, locals, text);
}

NATIVE(void, showAsStream, jlong pointer, jobjectArray names, jint line)
{
    enum { NAME_COUNT = 3 };
    offered_method *method = entry_pointer(pointer);
    jstring strings[NAME_COUNT];
    const char *texts[NAME_COUNT];
    jsize count = 0;
    for (; count < NAME_COUNT; count++) {
        strings[count] = (*env)->GetObjectArrayElement(env, names, count);
        if (!(texts[count] = (*env)->GetStringUTFChars(env, strings[count], NULL)))
            break;
    }
    if (count == NAME_COUNT)
        IN_SESSION(
            method->owner->session,
            method_show_as_stream(method, &(program_place){texts[0], texts[1], texts[2], line}, &error));
    while (count--)
        (*env)->ReleaseStringUTFChars(env, strings[count], texts[count]);
}

NATIVE(void, offer, jlong pointer, jint loop, jlongArray bits, jobjectArray references, jintArray skips,
       jbooleanArray awaited, jbooleanArray repeated, jlong distance)
{
    offered_method *method = entry_pointer(pointer);
    situ_error error;
    const host_thread self = {method->owner->session, env, &error};
    progress_begin(self.session->progress);
    situ_status status = loop_entry_offer(
        &self, &method->loops[loop], &(loop_offer){bits, references, skips, awaited, repeated, distance});
    progress_end(self.session->progress);
    entry_report(env, status, &error);
}

NATIVE(void, explain, jlong pointer, jstring file_name)
{
    const offloader *owner = entry_pointer(pointer);
    const char *name_text = (*env)->GetStringUTFChars(env, file_name, NULL);
    if (!name_text)
        return;
    IN_SESSION(owner->session, explain_write(owner, name_text, &error));
    (*env)->ReleaseStringUTFChars(env, file_name, name_text);
}
