#include "bytecode/hotspot/members.h"

static situ_status pending(const java_class *class, situ_error *error)
{
    return situ_fail(error, SITU_JAVA_EXCEPTION, "the JVM could not initialise %s", class->name);
}

situ_status jvm_initialize(JNIEnv *env, const java_class *class, situ_error *error)
{
    if (!class->host || class->kind != JAVA_REFERENCE)
        return SITU_OK;
    /* Looking a method up initialises its class, and every class has this one. */
    jmethodID id = (*env)->GetMethodID(env, jvm_class_handle(class), "hashCode", "()I");
    return id ? SITU_OK : pending(class, error);
}

situ_status jvm_field_id(JNIEnv *env, const java_field *field, jfieldID *out, situ_error *error)
{
    *out = (field->access & JAVA_STATIC ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(
        env, jvm_class_handle(field->owner), field->name, field->descriptor);
    return *out ? SITU_OK : pending(field->owner, error);
}

situ_status jvm_method_id(JNIEnv *env, const java_method *method, jmethodID *out, situ_error *error)
{
    *out = (method->access & JAVA_STATIC ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(
        env, jvm_class_handle(method->owner), method->name, method->descriptor);
    return *out ? SITU_OK : pending(method->owner, error);
}

static bool stands_for_caller(const java_field *field)
{
    return field->owner->is_platform && strcmp(field->owner->name, "situ/device/Threads") == 0 &&
           strcmp(field->name, "caller") == 0;
}

static jobject current_thread(JNIEnv *env, jclass threads)
{
    jmethodID id = (*env)->GetStaticMethodID(env, threads, "readCaller", "()Ljava/lang/Thread;");
    jobject thread = id ? (*env)->CallStaticObjectMethod(env, threads, id) : NULL;
    return (*env)->ExceptionCheck(env) ? NULL : thread;
}

jvalue jvm_static_value(JNIEnv *env, const java_field *field, jfieldID id)
{
    jclass class = jvm_class_handle(field->owner);
    jvalue value = {.j = 0};
    switch (field->kind) {
    case JAVA_BOOLEAN:
        value.z = (*env)->GetStaticBooleanField(env, class, id);
        break;
    case JAVA_BYTE:
        value.b = (*env)->GetStaticByteField(env, class, id);
        break;
    case JAVA_CHAR:
        value.c = (*env)->GetStaticCharField(env, class, id);
        break;
    case JAVA_SHORT:
        value.s = (*env)->GetStaticShortField(env, class, id);
        break;
    case JAVA_INT:
        value.i = (*env)->GetStaticIntField(env, class, id);
        break;
    case JAVA_LONG:
        value.j = (*env)->GetStaticLongField(env, class, id);
        break;
    case JAVA_FLOAT:
        value.f = (*env)->GetStaticFloatField(env, class, id);
        break;
    case JAVA_DOUBLE:
        value.d = (*env)->GetStaticDoubleField(env, class, id);
        break;
    default:
        value.l = stands_for_caller(field) ? current_thread(env, class)
                                           : (*env)->GetStaticObjectField(env, class, id);
    }
    return value;
}

situ_status jvm_read_static(JNIEnv *env, const java_field *field, jvalue *out, situ_error *error)
{
    jfieldID id;
    SITU_TRY(jvm_field_id(env, field, &id, error));
    *out = jvm_static_value(env, field, id);
    return SITU_OK;
}

void jvm_set_static(JNIEnv *env, const java_field *field, jfieldID id, jvalue value)
{
#define SET_STATIC(type_kind, Type, member) \
    if (field->kind == (type_kind))         \
        (*env)->SetStatic##Type##Field(env, jvm_class_handle(field->owner), id, value.member);
    SET_STATIC(JAVA_BOOLEAN, Boolean, z)
    SET_STATIC(JAVA_BYTE, Byte, b)
    SET_STATIC(JAVA_CHAR, Char, c)
    SET_STATIC(JAVA_SHORT, Short, s)
    SET_STATIC(JAVA_INT, Int, i)
    SET_STATIC(JAVA_LONG, Long, j)
    SET_STATIC(JAVA_FLOAT, Float, f)
    SET_STATIC(JAVA_DOUBLE, Double, d)
    SET_STATIC(JAVA_REFERENCE, Object, l)
}
