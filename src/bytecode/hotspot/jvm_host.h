/*
 * A world whose classes are those of the running JVM, reached through JNI and JVMTI. Every caller, also of
 * the world's own functions, must be a thread that the JVM knows, with no exception pending.
 */
#ifndef SITU_BYTECODE_HOTSPOT_JVM_HOST_H
#define SITU_BYTECODE_HOTSPOT_JVM_HOST_H

#include <jni.h>

#include "base/error.h"
#include "bytecode/classfile/class.h"
#include "bytecode/hotspot/members.h"

typedef struct jvm_host jvm_host;

typedef enum {
    HOST_FOR_DEVICES,
    HOST_FOR_LOOPS, /* A class has a further method for each of its loops (situ.agent.LoopMethods). */
    /*
     * Classes are only looked at: they are not verified, and another agent may still change them. If the JVM
     * runs out of stack or memory, its error stays pending for the program, and all loading gives
     * SITU_JAVA_EXCEPTION.
     */
    HOST_FOR_ANALYSIS,
} jvm_host_purpose;

/* Call it from a native method of Situ's, so that FindClass sees Situ's classes. */
situ_status jvm_host_create(JNIEnv *env, jvm_host_purpose purpose, jvm_host **out, situ_error *error);
void jvm_host_destroy(jvm_host *host);

/* The host owns it. */
java_world *jvm_host_world(const jvm_host *host);

/*
 * Any class: an array's, a primitive's or a lambda's too. A lambda is an ordinary object whose fields are
 * the captured values; its class has `is_hidden` set.
 */
situ_status jvm_class_of(jvm_host *host, jclass handle, java_class **out, situ_error *error);

/* The token that stands for a class in the host's world. The class is not read. */
situ_status jvm_token_of(jvm_host *host, jclass handle, void **out, situ_error *error);

/* As System.identityHashCode, for an object that is not null. */
jint jvm_identity_hash(const jvm_host *host, jobject object);

#endif
