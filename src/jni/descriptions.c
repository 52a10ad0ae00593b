/* The methods of situ.internal.array.NativeArrays that give what a file says about an array. */
#include <string.h>

#include "jni/entry.h"
#include "runtime/arrays/array.h"

#define NATIVE(result, name, ...) NATIVE_METHOD(result, array_NativeArrays, name, __VA_ARGS__)

/* Each of these gives NULL or false with an exception pending. */
static jobjectArray new_objects(JNIEnv *env, size_t count)
{
    jclass type = (*env)->FindClass(env, "java/lang/Object");
    jobjectArray objects = type ? (*env)->NewObjectArray(env, (jsize)count, type, NULL) : NULL;
    (*env)->DeleteLocalRef(env, type);
    return objects;
}

static bool put(JNIEnv *env, jobjectArray objects, size_t index, jobject value)
{
    if (!value)
        return false;
    (*env)->SetObjectArrayElement(env, objects, (jsize)index, value);
    (*env)->DeleteLocalRef(env, value);
    return true;
}

static jobjectArray new_texts(JNIEnv *env, const char *const *texts, size_t count)
{
    jobjectArray all = new_objects(env, count);
    for (size_t i = 0; all && i < count; i++)
        if (!put(env, all, i, entry_new_bytes(env, texts[i])))
            return NULL;
    return all;
}

static jobject new_values(JNIEnv *env, const attribute *source)
{
    if (source->kind == ATTRIBUTE_TEXTS)
        return new_texts(env, (const char *const *)source->values, source->count);
    jlongArray all = (*env)->NewLongArray(env, (jsize)source->count);
    for (size_t i = 0; all && i < source->count; i++) {
        jlong bits = (jlong)element_decode(source->form,
                                           (const uint8_t *)source->values + i * source->form.size_bytes);
        (*env)->SetLongArrayRegion(env, all, (jsize)i, 1, &bits);
    }
    return all;
}

static const variable *description_at(jlong array)
{
    return array_store_of(entry_pointer(array))->files.description;
}

NATIVE(jobjectArray, attributes, jlong array)
{
    const variable *source = description_at(array);
    size_t count = source ? source->attribute_count : 0;
    jobjectArray all = new_objects(env, 3 * count);
    for (size_t i = 0; all && i < count; i++) {
        const attribute *each = &source->attributes[i];
        jlong form[] = {each->is_list, each->form.kind, each->form.size_bytes};
        if (!put(env, all, 3 * i, entry_new_bytes(env, each->name)) ||
            !put(env, all, 3 * i + 1, entry_new_longs(env, form, sizeof form)) ||
            !put(env, all, 3 * i + 2, new_values(env, each)))
            return NULL;
    }
    return all;
}

NATIVE(jobjectArray, dimensionNames, jlong array)
{
    const variable *source = description_at(array);
    return source && source->dimension_names ? new_texts(env, source->dimension_names, source->shape.rank)
                                             : new_objects(env, 0);
}
