/* The JVM's side of a world's classes and their members. */
#ifndef SITU_BYTECODE_HOTSPOT_MEMBERS_H
#define SITU_BYTECODE_HOTSPOT_MEMBERS_H

#include <jni.h>

#include "base/error.h"
#include "bytecode/classfile/class.h"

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
void jvm_set_static(JNIEnv *env, const java_field *field, jfieldID id, jvalue value);

/* Gives NULL for NULL, and while an exception is pending, so that the caller can check once. */
static inline jstring jvm_new_string(JNIEnv *env, const char *text)
{
    return text && !(*env)->ExceptionCheck(env) ? (*env)->NewStringUTF(env, text) : NULL;
}

#endif
