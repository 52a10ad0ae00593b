#include "bytecode/hotspot/connection.h"

#include <stdarg.h>

/* It runs no Java code, for which there may be no room. */
static bool is_exhaustion(JNIEnv *env, jthrowable thrown)
{
    jclass exhaustion = (*env)->FindClass(env, "java/lang/VirtualMachineError");
    (*env)->ExceptionClear(env);
    return !exhaustion || (*env)->IsInstanceOf(env, thrown, exhaustion);
}

situ_status host_check(const jvm_host *host, JNIEnv *env, situ_error *error)
{
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    if (!thrown)
        return SITU_OK;
    (*env)->ExceptionClear(env);
    if (host->is_for_analysis && is_exhaustion(env, thrown)) {
        (*env)->Throw(env, thrown);
        return host_fail_pending(error);
    }
    jmethodID describe =
        (*env)->GetMethodID(env, (*env)->GetObjectClass(env, thrown), "toString", "()Ljava/lang/String;");
    jstring description = describe ? (*env)->CallObjectMethod(env, thrown, describe) : NULL;
    (*env)->ExceptionClear(env);
    const char *text = description ? (*env)->GetStringUTFChars(env, description, NULL) : NULL;
    (*env)->ExceptionClear(env);
    situ_error_set(error, SITU_NOT_FOUND, "%s",
                   text ? text : "the JVM has no memory or stack left to load a class");
    if (text)
        (*env)->ReleaseStringUTFChars(env, description, text);
    return SITU_NOT_FOUND;
}

situ_status host_call(const jvm_host *host, JNIEnv *env, jobject *out, situ_error *error, const char *name,
                      const char *descriptor, ...)
{
    SITU_TRY(host_check(host, env, error));
    jmethodID method = (*env)->GetStaticMethodID(env, host->helper, name, descriptor);
    va_list arguments;
    va_start(arguments, descriptor);
    *out = method ? (*env)->CallStaticObjectMethodV(env, host->helper, method, arguments) : NULL;
    va_end(arguments);
    return host_check(host, env, error);
}

situ_status host_token(jvm_host *host, JNIEnv *env, jclass class, void **out, situ_error *error)
{
    jlong tag = 0;
    if ((*host->jvmti)->GetTag(host->jvmti, class, &tag) != JVMTI_ERROR_NONE)
        return situ_fail(error, SITU_UNAVAILABLE, "the JVM no longer answers questions about classes");
    if (tag == 0) {
        jobject token =
            vector_reserve(&host->tokens, host->tokens.count + 1) ? (*env)->NewGlobalRef(env, class) : NULL;
        if (!token)
            return situ_fail_memory(error);
        host->tokens.items[host->tokens.count++] = token;
        tag = (jlong)host->tokens.count;
        if ((*host->jvmti)->SetTag(host->jvmti, class, tag) != JVMTI_ERROR_NONE)
            return situ_fail_memory(error);
    }
    *out = host->tokens.items[tag - 1];
    return SITU_OK;
}
