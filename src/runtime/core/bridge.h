/*
 * The Java classes and methods that this module calls, and JNI's typed functions made generic. A primitive
 * is held as "bits": extended to 64 as its type demands, or the raw bits of a float or double.
 */
#ifndef SITU_RUNTIME_CORE_BRIDGE_H
#define SITU_RUNTIME_CORE_BRIDGE_H

#include <jni.h>

#include "base/arena.h"
#include "base/error.h"
#include "bytecode/classfile/class.h"

/* Member, class. */
#define BRIDGE_CLASSES(X)                            \
    X(proxies, "situ/internal/proxy/Proxies")        \
    X(numbering, "situ/internal/Numbering")          \
    X(device_results, "situ/internal/DeviceResults") \
    X(program_frames, "situ/internal/ProgramFrames") \
    X(watchlist, "situ/internal/Watchlist")          \
    X(identities, "situ/internal/Identities")        \
    X(static_state, "situ/internal/StaticState")     \
    X(sentinels, "situ/internal/Sentinels")          \
    X(deadlocks, "situ/internal/Deadlocks")          \
    X(thread, "java/lang/Thread")                    \
    X(longs, "[J")                                   \
    X(string, "java/lang/String")                    \
    X(system, "java/lang/System")                    \
    X(throwable, "java/lang/Throwable")              \
    X(out_of_memory, "java/lang/OutOfMemoryError")   \
    X(frame, "java/lang/StackTraceElement")

/* Member, class, kind of id, name, descriptor. */
#define BRIDGE_MEMBERS(X)                                                                                    \
    X(proxy_handle, proxies, StaticMethod, "handle", "(Ljava/lang/Object;)J")                                \
    X(proxy_create, proxies, StaticMethod, "create", "(Ljava/lang/Class;J)Ljava/lang/Object;")               \
    X(numbering_new, numbering, Method, "<init>", "()V")                                                     \
    X(numbering_add, numbering, Method, "add", "(Ljava/lang/Object;)I")                                      \
    X(numbering_append, numbering, Method, "append", "(Ljava/lang/Object;)I")                                \
    X(numbering_find, numbering, Method, "find", "(Ljava/lang/Object;)I")                                    \
    X(numbering_get, numbering, Method, "get", "(I)Ljava/lang/Object;")                                      \
    X(watchlist_new, watchlist, Method, "<init>", "(ILjava/lang/Class;)V")                                   \
    X(watchlist_field, watchlist, Method, "addField", "(Ljava/lang/Class;Ljava/lang/String;C)V")             \
    X(watchlist_add, watchlist, Method, "add", "(Ljava/lang/Object;Z)Ljava/lang/Object;")                    \
    X(watchlist_remove, watchlist, Method, "remove", "(I)V")                                                 \
    X(watchlist_original, watchlist, Method, "original", "(I)Ljava/lang/Object;")                            \
    X(watchlist_snapshot, watchlist, Method, "snapshot", "(I)Ljava/lang/Object;")                            \
    X(watchlist_changed, watchlist, Method, "nextChanged", "(I)I")                                           \
    X(watchlist_copy, watchlist, Method, "copy", "(I)Ljava/lang/Object;")                                    \
    X(watchlist_install, watchlist, Method, "install", "(ILjava/lang/Object;)V")                             \
    X(watchlist_difference, watchlist, StaticMethod, "nextDifference",                                       \
      "([Ljava/lang/Object;[Ljava/lang/Object;I)I")                                                          \
    X(watchlist_store, watchlist, Method, "store", "(IIJLjava/lang/Object;)Z")                               \
    X(watchlist_weaken, watchlist, Method, "weaken", "()Ljava/lang/Object;")                                 \
    X(watchlist_restore, watchlist, Method, "restore", "(Ljava/lang/Object;)[Z")                             \
    X(give_hash, identities, StaticMethod, "giveHash", "(Ljava/lang/Object;I)V")                             \
    X(is_in_static, static_state, StaticMethod, "reaches", "(Ljava/lang/Object;)Z")                          \
    X(next_sentinel, sentinels, StaticMethod, "next", "()Ljava/lang/Object;")                                \
    X(trace, device_results, StaticMethod, "trace",                                                          \
      "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;")                                      \
    X(cast_message, device_results, StaticMethod, "castMessage",                                             \
      "(Ljava/lang/Class;Ljava/lang/Class;)Ljava/lang/String;")                                              \
    X(caller, device_results, StaticMethod, "caller", "(Ljava/lang/String;)Ljava/lang/String;")              \
    X(describe_frames, program_frames, StaticMethod, "describe", "()Ljava/lang/String;")                     \
    X(rehash, device_results, StaticMethod, "rehash", "(Lsitu/internal/Numbering;)V")                        \
    X(waits_for_caller, deadlocks, StaticMethod, "waitsForCaller", "(Ljava/lang/Thread;Ljava/lang/Class;)Z") \
    X(current_thread, thread, StaticMethod, "currentThread", "()Ljava/lang/Thread;")                         \
    X(intern, string, Method, "intern", "()Ljava/lang/String;")                                              \
    X(collect, system, StaticMethod, "gc", "()V")                                                            \
    X(get_trace, throwable, Method, "getStackTrace", "()[Ljava/lang/StackTraceElement;")                     \
    X(set_trace, throwable, Method, "setStackTrace", "([Ljava/lang/StackTraceElement;)V")                    \
    X(frame_new, frame, Method, "<init>", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V")

/* Kind, JNI's name, jvalue's member, the box. */
#define BRIDGE_PRIMITIVES(X)                         \
    X(JAVA_BOOLEAN, Boolean, z, "java/lang/Boolean") \
    X(JAVA_BYTE, Byte, b, "java/lang/Byte")          \
    X(JAVA_CHAR, Char, c, "java/lang/Character")     \
    X(JAVA_SHORT, Short, s, "java/lang/Short")       \
    X(JAVA_INT, Int, i, "java/lang/Integer")         \
    X(JAVA_LONG, Long, j, "java/lang/Long")          \
    X(JAVA_FLOAT, Float, f, "java/lang/Float")       \
    X(JAVA_DOUBLE, Double, d, "java/lang/Double")

typedef struct {
    jclass class;
    jmethodID value_of;
    jfieldID value;
} bridge_box;

#define BRIDGE_AS_CLASS(member, name) jclass member;
#define BRIDGE_AS_METHOD(member, class, sort, name, descriptor) jmethodID member;

/* Its classes are global references. */
typedef struct {
    BRIDGE_CLASSES(BRIDGE_AS_CLASS)
    BRIDGE_MEMBERS(BRIDGE_AS_METHOD)
    bridge_box boxes['Z' + 1]; /* by java_kind */
} bridge;

/* Release a zeroed bridge after this, whether it succeeds or not. */
situ_status bridge_open(JNIEnv *env, bridge *java, situ_error *error);
void bridge_release(JNIEnv *env, bridge *java);

/* SITU_JAVA_EXCEPTION if one is pending. */
situ_status bridge_check(JNIEnv *env, situ_error *error);

/* A global reference; NULL for NULL. */
situ_status bridge_keep(JNIEnv *env, jobject object, jobject *out, situ_error *error);

/* Gives a global reference. */
situ_status bridge_find_class(JNIEnv *env, const char *name, jclass *out, situ_error *error);

/* An exception of the named class, not yet thrown. The message may be NULL. */
situ_status bridge_new_exception(JNIEnv *env, const char *class_name, jstring message, jthrowable *out,
                                 situ_error *error);

/* Takes the pending exception, or else describes the error as a SituException. NULL if even that fails. */
jthrowable bridge_take_failure(JNIEnv *env, situ_error *error);

/* Gives SITU_JAVA_EXCEPTION. */
situ_status bridge_throw(JNIEnv *env, jthrowable exception, situ_error *error);
situ_status bridge_throw_new(JNIEnv *env, const char *class_name, situ_error *error, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
situ_status bridge_throw_null_receiver(JNIEnv *env, const java_method *method, situ_error *error);

/* From a word whose first bytes hold a value of the kind, and whose others hold anything. */
uint64_t bridge_bits(java_kind kind, uint64_t raw);

uint64_t bridge_get_field(JNIEnv *env, jobject object, jfieldID field, java_kind kind);
void bridge_set_field(JNIEnv *env, jobject object, jfieldID field, java_kind kind, uint64_t bits);
jarray bridge_new_primitives(JNIEnv *env, java_kind kind, jsize length);

/* With no receiver, a static method of the class. */
jvalue bridge_call(JNIEnv *env, jclass class, jobject receiver, jmethodID method, java_kind result,
                   const jvalue *arguments);

/* The kind that a class boxes, or JAVA_VOID. */
java_kind bridge_boxed_kind(const char *class_name);
situ_status bridge_box_bits(JNIEnv *env, const bridge *java, java_kind kind, uint64_t bits, jobject *out,
                            situ_error *error);
situ_status bridge_unbox(JNIEnv *env, const bridge *java, java_kind kind, jobject box, uint64_t *bits,
                         situ_error *error);

/* A "key=value" whose value may name a file, as the bytes that the system knows it by. */
situ_status bridge_encode_option(JNIEnv *env, jstring option, arena *memory, const char **out,
                                 situ_error *error);

#endif
