/*
 * A world whose classes are those of the running JVM, reached through JNI and JVMTI. Every caller, also of
 * the world's own functions, must be a thread that the JVM knows, with no exception pending.
 */
#ifndef SITU_BYTECODE_HOTSPOT_JVM_HOST_H
#define SITU_BYTECODE_HOTSPOT_JVM_HOST_H

#include <jni.h>

#include "base/error.h"
#include "bytecode/classfile/class.h"

typedef struct jvm_host jvm_host;

/* Call it from a native method of Situ's, so that FindClass sees Situ's classes. */
situ_status jvm_host_create(JNIEnv *env, jvm_host **out, situ_error *error);
void jvm_host_destroy(jvm_host *host);

/* The host owns it. */
java_world *jvm_host_world(const jvm_host *host);

/*
 * Any class: an array's, a primitive's or a lambda's too. A lambda is an ordinary object whose fields are
 * the captured values; its class has `is_hidden` set.
 */
situ_status jvm_class_of(jvm_host *host, jclass handle, java_class **out, situ_error *error);

/* A global reference that the host owns. Every class that can have instances has one. */
static inline jclass jvm_class_handle(const java_class *class)
{
    return (jclass) class->host;
}

/*
 * These run the class's static initialiser if it has not run, and give SITU_JAVA_EXCEPTION if that fails.
 * They only read the world, so a caller may release its lock around them.
 */
situ_status jvm_initialize(JNIEnv *env, const java_class *class, situ_error *error);
situ_status jvm_field_id(JNIEnv *env, const java_field *field, jfieldID *out, situ_error *error);
situ_status jvm_method_id(JNIEnv *env, const java_method *method, jmethodID *out, situ_error *error);

/* An object comes as a local reference. */
situ_status jvm_read_static(JNIEnv *env, const java_field *field, jvalue *out, situ_error *error);
jvalue jvm_static_value(JNIEnv *env, const java_field *field, jfieldID id);

#endif
