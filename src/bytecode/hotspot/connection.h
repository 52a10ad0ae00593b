/* How this folder reaches the JVM. Functions that take a JNIEnv may leave local references behind. */
#ifndef SITU_BYTECODE_HOTSPOT_CONNECTION_H
#define SITU_BYTECODE_HOTSPOT_CONNECTION_H

#include <jvmti.h>

#include "base/vector.h"
#include "bytecode/classfile/world.h"

typedef struct jvm_host {
    JavaVM *vm;
    jvmtiEnv *jvmti; /* tags classes with their place in `tokens`, and loaders with numbers, from 1 */
    java_world *world;
    VECTOR(jobject) tokens;
    jlong loader_count;
    jclass helper; /* situ.internal.Linker, or a subclass */
    bool is_for_analysis;
} jvm_host;

/* A local reference to a class becomes its token. */
situ_status host_token(jvm_host *host, JNIEnv *env, jclass class, void **out, situ_error *error);

/*
 * Calls a static method of the helper that returns an object. An exception becomes the error, and is cleared.
 * So is one that is pending, such as from making an argument.
 */
situ_status host_call(const jvm_host *host, JNIEnv *env, jobject *out, situ_error *error, const char *name,
                      const char *descriptor, ...);

/* Clears a pending exception and describes it, unless it must stay (jvm_host.h). */
situ_status host_check(const jvm_host *host, JNIEnv *env, situ_error *error);

static inline situ_status host_fail_pending(situ_error *error)
{
    return situ_fail(error, SITU_JAVA_EXCEPTION, "the JVM has no memory or stack left to load a class");
}

#endif
