/* What the files of this folder share. Functions that take a JNIEnv may leave local references behind. */
#ifndef SITU_BYTECODE_HOTSPOT_INTERNAL_H
#define SITU_BYTECODE_HOTSPOT_INTERNAL_H

#include <jvmti.h>

#include "base/vector.h"
#include "bytecode/classfile/host.h"
#include "bytecode/hotspot/jvm_host.h"

struct jvm_host {
    JavaVM *vm;
    jvmtiEnv *jvmti; /* tags classes with their place in `tokens`, and loaders with numbers, from 1 */
    java_world *world;
    VECTOR(jobject) tokens;
    jlong loader_count;
    jclass helper; /* situ.internal.Linker */
};

/* A local reference to a class becomes its token. */
situ_status host_token(jvm_host *host, JNIEnv *env, jclass class, void **out, situ_error *error);

/*
 * Calls a static method of the helper that returns an object. An exception becomes the error, and is cleared.
 * So is one that is pending, such as from making an argument.
 */
situ_status host_call(const jvm_host *host, JNIEnv *env, jobject *out, situ_error *error, const char *name,
                      const char *descriptor, ...);

/* Clears a pending exception and describes it. */
situ_status host_check(JNIEnv *env, situ_error *error);

/* lambda_class.c. No file holds a lambda's class, so this writes one from what JVMTI tells. */
situ_status host_rebuild_lambda(jvmtiEnv *jvmti, JNIEnv *env, jclass class, arena *memory,
                                java_definition *out, situ_error *error);

/* lambda_site.c */
situ_status host_link_lambda(jvm_host *host, JNIEnv *env, const java_lambda_site *site, void **out,
                             situ_error *error);

#endif
