#include "runtime/core/bridge.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "runtime/core/class_name.h"

#define AS_BOX_NAME(kind, Type, member, box) {kind, box},
static const struct {
    java_kind kind;
    const char *name;
} box_names[] = {BRIDGE_PRIMITIVES(AS_BOX_NAME)};

enum { BOX_COUNT = sizeof box_names / sizeof *box_names, DESCRIPTOR_BYTES = 64, LOCAL_REFERENCES = 8 };

situ_status bridge_check(JNIEnv *env, situ_error *error)
{
    if ((*env)->ExceptionCheck(env))
        return situ_fail(error, SITU_JAVA_EXCEPTION, "Java code on the host threw an exception");
    return SITU_OK;
}

situ_status bridge_keep(JNIEnv *env, jobject object, jobject *out, situ_error *error)
{
    *out = (*env)->NewGlobalRef(env, object);
    return *out || !object ? SITU_OK : situ_fail_memory(error);
}

situ_status bridge_find_class(JNIEnv *env, const char *name, jclass *out, situ_error *error)
{
    jclass class = (*env)->FindClass(env, name);
    SITU_TRY(bridge_check(env, error));
    situ_status status = bridge_keep(env, class, out, error);
    (*env)->DeleteLocalRef(env, class);
    return status;
}

static situ_status open_box(JNIEnv *env, java_kind kind, const char *name, bridge_box *box, situ_error *error)
{
    SITU_TRY(bridge_find_class(env, name, &box->class, error));
    box->value = (*env)->GetFieldID(env, box->class, "value", (char[]){(char)kind, '\0'});
    SITU_TRY(bridge_check(env, error));
    char descriptor[DESCRIPTOR_BYTES];
    snprintf(descriptor, sizeof descriptor, "(%c)L%s;", kind, name);
    box->value_of = (*env)->GetStaticMethodID(env, box->class, "valueOf", descriptor);
    return bridge_check(env, error);
}

situ_status bridge_open(JNIEnv *env, bridge *java, situ_error *error)
{
#define FIND_CLASS(member, name) SITU_TRY(bridge_find_class(env, name, &java->member, error));
    BRIDGE_CLASSES(FIND_CLASS)
#define FIND_METHOD(member, class, sort, name, descriptor)                    \
    java->member = (*env)->Get##sort##ID(env, java->class, name, descriptor); \
    SITU_TRY(bridge_check(env, error));
    BRIDGE_MEMBERS(FIND_METHOD)
    for (size_t i = 0; i < BOX_COUNT; i++)
        SITU_TRY(open_box(env, box_names[i].kind, box_names[i].name, &java->boxes[box_names[i].kind], error));
    return SITU_OK;
}

void bridge_release(JNIEnv *env, bridge *java)
{
#define RELEASE_CLASS(member, name) (*env)->DeleteGlobalRef(env, java->member);
    BRIDGE_CLASSES(RELEASE_CLASS)
    for (size_t i = 0; i < BOX_COUNT; i++)
        (*env)->DeleteGlobalRef(env, java->boxes[box_names[i].kind].class);
}

situ_status bridge_new_exception(JNIEnv *env, const char *class_name, jstring message, jthrowable *out,
                                 situ_error *error)
{
    jclass class = (*env)->FindClass(env, class_name);
    SITU_TRY(bridge_check(env, error));
    jmethodID constructor = (*env)->GetMethodID(env, class, "<init>", "(Ljava/lang/String;)V");
    SITU_TRY(bridge_check(env, error));
    *out = (*env)->NewObject(env, class, constructor, message);
    return bridge_check(env, error);
}

/* NULL if an exception is pending afterwards. */
static jobject convert_text(JNIEnv *env, const char *name, const char *descriptor, jobject text)
{
    jclass class = (*env)->FindClass(env, "situ/internal/NativeText");
    jmethodID method = class ? (*env)->GetStaticMethodID(env, class, name, descriptor) : NULL;
    jobject converted = method ? (*env)->CallStaticObjectMethod(env, class, method, text) : NULL;
    (*env)->DeleteLocalRef(env, class);
    return (*env)->ExceptionCheck(env) ? NULL : converted;
}

situ_status bridge_encode_option(JNIEnv *env, jstring option, arena *memory, const char **out,
                                 situ_error *error)
{
    jbyteArray bytes = convert_text(env, "option", "(Ljava/lang/String;)[B", option);
    SITU_TRY(bridge_check(env, error));
    jsize length = (*env)->GetArrayLength(env, bytes);
    char *text = ARENA_NEW(memory, char, (size_t)length + 1);
    if (!text)
        return situ_fail_memory(error);
    (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)text);
    (*env)->DeleteLocalRef(env, bytes);
    *out = text;
    return SITU_OK;
}

static jstring decode_message(JNIEnv *env, const char *message)
{
    jsize length = (jsize)strlen(message);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    if (!bytes)
        return NULL;
    (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)message);
    return convert_text(env, "message", "([B)Ljava/lang/String;", bytes);
}

/* If that fails, the exception that says why is pending instead. */
static void throw_named(JNIEnv *env, const char *class_name, const char *message)
{
    if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK)
        return;
    jstring text = decode_message(env, message);
    jthrowable exception;
    situ_error pending;
    if (text && bridge_new_exception(env, class_name, text, &exception, &pending) == SITU_OK)
        (*env)->Throw(env, exception);
    (*env)->PopLocalFrame(env, NULL);
}

jthrowable bridge_take_failure(JNIEnv *env, situ_error *error)
{
    if (!(*env)->ExceptionCheck(env))
        throw_named(env, "situ/SituException", error->message);
    jthrowable failure = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    return failure;
}

situ_status bridge_throw(JNIEnv *env, jthrowable exception, situ_error *error)
{
    if (!exception)
        return situ_fail_memory(error);
    (*env)->Throw(env, exception);
    return situ_fail(error, SITU_JAVA_EXCEPTION, "a call on a device threw an exception");
}

situ_status bridge_throw_new(JNIEnv *env, const char *class_name, situ_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    throw_named(env, class_name, error->message);
    error->status = SITU_JAVA_EXCEPTION;
    return SITU_JAVA_EXCEPTION;
}

situ_status bridge_throw_null_receiver(JNIEnv *env, const java_method *method, situ_error *error)
{
    return bridge_throw_new(env, "java/lang/NullPointerException", error, "Cannot invoke \"%s.%s\" on null",
                            class_name_of(method->owner).text, method->name);
}

uint64_t bridge_bits(java_kind kind, uint64_t raw)
{
    switch (kind) {
    case JAVA_VOID:
        return 0;
    case JAVA_BOOLEAN:
        return raw & 1;
    case JAVA_BYTE:
        return (uint64_t)(int8_t)raw;
    case JAVA_CHAR:
        return (uint16_t)raw;
    case JAVA_SHORT:
        return (uint64_t)(int16_t)raw;
    case JAVA_INT:
    case JAVA_FLOAT:
        return (uint64_t)(int32_t)raw;
    case JAVA_REFERENCE:
        return (uint32_t)raw;
    default:
        return raw;
    }
}

uint64_t bridge_get_field(JNIEnv *env, jobject object, jfieldID field, java_kind kind)
{
    jvalue value = {.j = 0};
#define GET_FIELD(type_kind, Type, member, box) \
    if (kind == (type_kind))                    \
        value.member = (*env)->Get##Type##Field(env, object, field);
    BRIDGE_PRIMITIVES(GET_FIELD)
    return bridge_bits(kind, (uint64_t)value.j);
}

void bridge_set_field(JNIEnv *env, jobject object, jfieldID field, java_kind kind, uint64_t bits)
{
    jvalue value = {.j = (jlong)bits};
#define SET_FIELD(type_kind, Type, member, box) \
    if (kind == (type_kind))                    \
        (*env)->Set##Type##Field(env, object, field, value.member);
    BRIDGE_PRIMITIVES(SET_FIELD)
}

jarray bridge_new_primitives(JNIEnv *env, java_kind kind, jsize length)
{
#define NEW_ARRAY(type_kind, Type, member, box) \
    if (kind == (type_kind))                    \
        return (*env)->New##Type##Array(env, length);
    BRIDGE_PRIMITIVES(NEW_ARRAY)
    return NULL;
}

jvalue bridge_call(JNIEnv *env, jclass class, jobject receiver, jmethodID method, java_kind result,
                   const jvalue *arguments)
{
    jvalue value = {.j = 0};
#define CALL(Type)                                                            \
    (receiver ? (*env)->Call##Type##MethodA(env, receiver, method, arguments) \
              : (*env)->CallStatic##Type##MethodA(env, class, method, arguments))
#define CALL_FOR(type_kind, Type, member, box) \
    if (result == (type_kind))                 \
        value.member = CALL(Type);
    BRIDGE_PRIMITIVES(CALL_FOR)
    if (result == JAVA_REFERENCE)
        value.l = CALL(Object);
    if (result == JAVA_VOID)
        CALL(Void);
    return value;
}

java_kind bridge_boxed_kind(const char *class_name)
{
    for (size_t i = 0; i < BOX_COUNT; i++)
        if (strcmp(class_name, box_names[i].name) == 0)
            return box_names[i].kind;
    return JAVA_VOID;
}

situ_status bridge_box_bits(JNIEnv *env, const bridge *java, java_kind kind, uint64_t bits, jobject *out,
                            situ_error *error)
{
    const bridge_box *box = &java->boxes[kind];
    jvalue value = {.j = (jlong)bridge_bits(kind, bits)};
    *out = kind == JAVA_VOID ? NULL : (*env)->CallStaticObjectMethodA(env, box->class, box->value_of, &value);
    return bridge_check(env, error);
}

situ_status bridge_unbox(JNIEnv *env, const bridge *java, java_kind kind, jobject box, uint64_t *bits,
                         situ_error *error)
{
    if (!box || !(*env)->IsInstanceOf(env, box, java->boxes[kind].class))
        return situ_fail(error, SITU_INVALID, "an argument is not of its parameter's type, %c", kind);
    *bits = bridge_get_field(env, box, java->boxes[kind].value, kind);
    return SITU_OK;
}
