/*
 * The operations of a java_host, for HotSpot. A token is a global reference to a class, which JVMTI's tag on
 * the class finds again. Names are looked up, and files read, by a helper class in Java, so that the
 * program's own class loaders decide as they do on the host.
 */
#include "bytecode/hotspot/jvm_host.h"

#include "bytecode/hotspot/connection.h"
#include "bytecode/hotspot/lambda_class.h"
#include "bytecode/hotspot/lambda_site.h"

enum { LOCAL_REFERENCES = 32 };

/* Opens a frame for local references, which `leave` closes. */
static situ_status enter(const jvm_host *host, JNIEnv **env, situ_error *error)
{
    if ((*host->vm)->GetEnv(host->vm, (void **)env, JNI_VERSION_10) != JNI_OK)
        return situ_fail(error, SITU_INTERNAL, "a thread that the JVM does not know asked for a class");
    if (host->is_for_analysis && (**env)->ExceptionCheck(*env))
        return host_fail_pending(error);
    if ((**env)->PushLocalFrame(*env, LOCAL_REFERENCES) == JNI_OK)
        return SITU_OK;
    (**env)->ExceptionClear(*env);
    return situ_fail_memory(error);
}

static situ_status leave(JNIEnv *env, situ_status status)
{
    (*env)->PopLocalFrame(env, NULL);
    return status;
}

static situ_status class_from_helper(jvm_host *host, JNIEnv *env, const char *method, jclass class,
                                     const char *text, void **out, situ_error *error)
{
    jobject found;
    SITU_TRY(host_call(host, env, &found, error, method,
                       "(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Class;", class,
                       (*env)->NewStringUTF(env, text)));
    return host_token(host, env, found, out, error);
}

static situ_status find(void *context, void *from, const char *name, void **out, situ_error *error)
{
    JNIEnv *env;
    SITU_TRY(enter(context, &env, error));
    return leave(env, class_from_helper(context, env, "find", from, name, out, error));
}

static situ_status primitive(void *context, java_kind kind, void **out, situ_error *error)
{
    JNIEnv *env;
    SITU_TRY(enter(context, &env, error));
    return leave(env,
                 class_from_helper(context, env, "typeOf", NULL, (const char[]){(char)kind, 0}, out, error));
}

static situ_status array_of(void *context, void *component, void **out, situ_error *error)
{
    JNIEnv *env;
    SITU_TRY(enter(context, &env, error));
    jobject array;
    situ_status status =
        host_call(context, env, &array, error, "arrayOf", "(Ljava/lang/Class;)Ljava/lang/Class;", component);
    return leave(env, status == SITU_OK ? host_token(context, env, array, out, error) : status);
}

static situ_status number_loader(jvm_host *host, jclass class, uint64_t *out, situ_error *error)
{
    jvmtiEnv *jvmti = host->jvmti;
    jobject loader = NULL;
    jlong tag = 0;
    jvmtiError failure = (*jvmti)->GetClassLoader(jvmti, class, &loader);
    if (!failure && loader)
        failure = (*jvmti)->GetTag(jvmti, loader, &tag);
    if (!failure && loader && tag == 0) {
        tag = ++host->loader_count;
        failure = (*jvmti)->SetTag(jvmti, loader, tag);
    }
    *out = (uint64_t)tag;
    return failure ? situ_fail(error, SITU_UNAVAILABLE, "JVMTI error %d on a class loader", failure)
                   : SITU_OK;
}

static situ_status ask(const jvm_host *host, JNIEnv *env, const char *method, jclass class, bool *out,
                       situ_error *error)
{
    jmethodID id = (*env)->GetStaticMethodID(env, host->helper, method, "(Ljava/lang/Class;)Z");
    *out = id && (*env)->CallStaticBooleanMethod(env, host->helper, id, class);
    return host_check(host, env, error);
}

static situ_status read_class_file(const jvm_host *host, JNIEnv *env, jclass class, arena *memory,
                                   java_definition *out, situ_error *error)
{
    jobject array;
    SITU_TRY(host_call(host, env, &array, error, "verifiedBytes", "(Ljava/lang/Class;)[B", class));
    jsize length = (*env)->GetArrayLength(env, array);
    jbyte *bytes = ARENA_NEW(memory, jbyte, (size_t)length);
    if (!bytes)
        return situ_fail_memory(error);
    (*env)->GetByteArrayRegion(env, array, 0, length, bytes);
    out->bytes = (const uint8_t *)bytes;
    out->size_bytes = (size_t)length;
    return SITU_OK;
}

static situ_status describe(jvm_host *host, JNIEnv *env, jclass class, arena *memory, java_definition *out,
                            situ_error *error)
{
    jobject component;
    SITU_TRY(host_call(host, env, &component, error, "componentOf", "(Ljava/lang/Class;)Ljava/lang/Class;",
                       class));
    if (component)
        return host_token(host, env, component, &out->component, error);
    SITU_TRY(number_loader(host, class, &out->loader, error));
    SITU_TRY(ask(host, env, "isPlatform", class, &out->is_platform, error));
    SITU_TRY(ask(host, env, "isLambda", class, &out->is_hidden, error));
    if (out->is_hidden)
        return host_rebuild_lambda(host->jvmti, env, class, memory, out, error);
    return read_class_file(host, env, class, memory, out, error);
}

static situ_status define(void *context, void *class, arena *memory, java_definition *out, situ_error *error)
{
    JNIEnv *env;
    SITU_TRY(enter(context, &env, error));
    return leave(env, describe(context, env, class, memory, out, error));
}

static situ_status link_lambda(void *context, const java_lambda_site *site, void **out, situ_error *error)
{
    JNIEnv *env;
    SITU_TRY(enter(context, &env, error));
    return leave(env, host_link_lambda(context, env, site, out, error));
}

static bool is_initialized(void *context, void *class)
{
    jvmtiEnv *jvmti = ((jvm_host *)context)->jvmti;
    jint status = 0;
    return (*jvmti)->GetClassStatus(jvmti, class, &status) == JVMTI_ERROR_NONE &&
           status & JVMTI_CLASS_STATUS_INITIALIZED && !(status & JVMTI_CLASS_STATUS_ERROR);
}

static uint64_t bits_of(java_kind kind, jvalue value)
{
    switch (kind) {
    case JAVA_BOOLEAN:
        return value.z;
    case JAVA_BYTE:
        return (uint32_t)(int32_t)value.b;
    case JAVA_CHAR:
        return value.c;
    case JAVA_SHORT:
        return (uint32_t)(int32_t)value.s;
    default:
        return java_kind_words(kind) == 2 ? (uint64_t)value.j : (uint32_t)value.i;
    }
}

static bool read_static(void *context, const java_field *field, uint64_t *bits)
{
    JNIEnv *env;
    situ_error ignored; /* The caller then reads the field when the code runs, and that reports it. */
    if (enter(context, &env, &ignored) != SITU_OK)
        return false;
    jvalue value;
    situ_status status = jvm_read_static(env, field, &value, &ignored);
    (*env)->ExceptionClear(env);
    if (status == SITU_OK)
        *bits = bits_of(field->kind, value);
    return leave(env, status) == SITU_OK;
}

static situ_status connect_to_jvm(jvm_host *host, JNIEnv *env, jvm_host_purpose purpose, situ_error *error)
{
    static const char *const helpers[] = {[HOST_FOR_DEVICES] = "situ/internal/Linker",
                                          [HOST_FOR_LOOPS] = "situ/internal/LoopClasses",
                                          [HOST_FOR_ANALYSIS] = "situ/internal/Program$Classes"};
    jvmtiCapabilities wanted = {.can_tag_objects = 1, .can_get_bytecodes = 1, .can_get_constant_pool = 1};
    if ((*env)->GetJavaVM(env, &host->vm) != JNI_OK ||
        (*host->vm)->GetEnv(host->vm, (void **)&host->jvmti, JVMTI_VERSION_11) != JNI_OK ||
        (*host->jvmti)->AddCapabilities(host->jvmti, &wanted) != JVMTI_ERROR_NONE)
        return situ_fail(error, SITU_UNAVAILABLE, "this JVM lacks the parts of JVMTI that Situ needs");
    jclass helper = (*env)->FindClass(env, helpers[purpose]);
    SITU_TRY(host_check(host, env, error));
    SITU_TRY(host_token(host, env, helper, (void **)&host->helper, error));
    java_host operations = {.context = host,
                            .find = find,
                            .array_of = array_of,
                            .primitive = primitive,
                            .define = define,
                            .link_lambda = link_lambda,
                            .is_initialized = is_initialized,
                            .read_static = read_static,
                            .is_for_loops = purpose == HOST_FOR_LOOPS};
    return java_world_create(&operations, &host->world, error);
}

situ_status jvm_host_create(JNIEnv *env, jvm_host_purpose purpose, jvm_host **out, situ_error *error)
{
    jvm_host *host = calloc(1, sizeof *host);
    if (!host)
        return situ_fail_memory(error);
    host->is_for_analysis = purpose == HOST_FOR_ANALYSIS;
    situ_status status = connect_to_jvm(host, env, purpose, error);
    if (status != SITU_OK) {
        jvm_host_destroy(host);
        return status;
    }
    *out = host;
    return SITU_OK;
}

void jvm_host_destroy(jvm_host *host)
{
    if (!host)
        return;
    java_world_destroy(host->world);
    JNIEnv *env;
    if (host->vm && (*host->vm)->GetEnv(host->vm, (void **)&env, JNI_VERSION_10) == JNI_OK)
        VECTOR_EACH (token, &host->tokens)
            (*env)->DeleteGlobalRef(env, *token);
    if (host->jvmti)
        (*host->jvmti)->DisposeEnvironment(host->jvmti);
    vector_release(&host->tokens);
    free(host);
}

java_world *jvm_host_world(const jvm_host *host)
{
    return host->world;
}

situ_status jvm_token_of(jvm_host *host, jclass handle, void **out, situ_error *error)
{
    JNIEnv *env;
    SITU_TRY(enter(host, &env, error));
    return leave(env, host_token(host, env, handle, out, error));
}

situ_status jvm_class_of(jvm_host *host, jclass handle, java_class **out, situ_error *error)
{
    void *token;
    SITU_TRY(jvm_token_of(host, handle, &token, error));
    return java_class_of_token(host->world, token, out, error);
}

jint jvm_identity_hash(const jvm_host *host, jobject object)
{
    jint hash = 0;
    (*host->jvmti)->GetObjectHashCode(host->jvmti, object, &hash);
    return hash;
}
