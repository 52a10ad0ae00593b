#include "bytecode/hotspot/lambda_site.h"

#include "bytecode/hotspot/members.h"

#define CLASS "Ljava/lang/Class;"
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define LOOKUP "Ljava/lang/invoke/MethodHandles$Lookup;"

/* The JVM gives a bootstrap method the caller's full access, in the same way. */
static jobject new_lookup(JNIEnv *env, jclass caller)
{
    jclass class = (*env)->FindClass(env, "java/lang/invoke/MethodHandles$Lookup");
    jmethodID constructor = class ? (*env)->GetMethodID(env, class, "<init>", "(" CLASS ")V") : NULL;
    return constructor ? (*env)->NewObject(env, class, constructor, caller) : NULL;
}

static situ_status make_argument(const jvm_host *host, JNIEnv *env, jobject lookup,
                                 const java_argument *argument, jobject *out, situ_error *error)
{
    jstring name = jvm_new_string(env, argument->name);
    jstring descriptor = jvm_new_string(env, argument->descriptor);
    situ_status status =
        host_call(host, env, out, error, "constant", "(" LOOKUP "I" CLASS STRING STRING ")" OBJECT, lookup,
                  argument->value, argument->class, name, descriptor);
    (*env)->DeleteLocalRef(env, name);
    (*env)->DeleteLocalRef(env, descriptor);
    return status;
}

situ_status host_link_lambda(jvm_host *host, JNIEnv *env, const java_lambda_site *site, void **out,
                             situ_error *error)
{
    jobject lookup = new_lookup(env, site->caller);
    SITU_TRY(host_check(host, env, error));
    jclass object = (*env)->GetSuperclass(env, (*env)->GetObjectClass(env, lookup));
    jobjectArray arguments = (*env)->NewObjectArray(env, site->argument_count, object, NULL);
    for (jsize i = 0; i < site->argument_count; i++) {
        jobject value;
        SITU_TRY(make_argument(host, env, lookup, &site->arguments[i], &value, error));
        (*env)->SetObjectArrayElement(env, arguments, i, value);
        (*env)->DeleteLocalRef(env, value);
    }
    jobject class;
    SITU_TRY(host_call(host, env, &class, error, "lambdaClass",
                       "(" LOOKUP STRING STRING STRING "[" OBJECT ")" CLASS, lookup,
                       jvm_new_string(env, site->bootstrap), jvm_new_string(env, site->name),
                       jvm_new_string(env, site->descriptor), arguments));
    return host_token(host, env, class, out, error);
}
