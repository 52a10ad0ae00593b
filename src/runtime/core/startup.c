/*
 * The parts of a session open in the order in which they need each other: the options; the recorder, which
 * must watch the devices from their first transfer; the devices and their loader; the classes of the running
 * JVM; and the engine. No device runs yet: each is started when it is first used (exchange_start). If a part
 * fails, those before it are closed again.
 */
#include "runtime/core/startup.h"

#include "base/option_table.h"
#include "bytecode/classfile/world.h"
#include "runtime/core/reporting.h"
#include "vm/protocol.h"

static situ_status read_options(JNIEnv *env, situ_session *session, jobjectArray options, situ_error *error)
{
    jsize count = (*env)->GetArrayLength(env, options);
    const char **settings = ARENA_NEW(&session->memory, const char *, (size_t)count + 1);
    if (!settings)
        return situ_fail_memory(error);
    for (jsize i = 0; i < count; i++) {
        jstring option = (*env)->GetObjectArrayElement(env, options, i);
        SITU_TRY(bridge_encode_option(env, option, &session->memory, &settings[i], error));
        (*env)->DeleteLocalRef(env, option);
    }
    SITU_TRY(session_options_init(&session->options, settings, (size_t)count, error));
    for (jsize i = 0; i < count; i++)
        SITU_TRY(session_options_set(&session->options, settings[i], &session->memory, error));
    return option_scope_check(settings, (size_t)count, "situ.", error);
}

static situ_status open_devices(situ_session *session, situ_error *error)
{
    SITU_TRY(device_set_open(&session->options.devices, &session->counters, &session->devices, error));
    session->facts = *device_set_facts(session->devices);
    SITU_TRY(recorder_attach(session->recorder, &session->facts, error));
    session->remotes = ARENA_NEW(&session->memory, remote *, session->facts.count);
    if (!session->remotes)
        return situ_fail_memory(error);
    if (session->facts.architecture == DEVICE_ARCHITECTURE_CPU) {
        session->reference_shift = VM_CPU_REF_SHIFT;
        return loader_create_cpu(session->devices, &session->code, error);
    }
    session->reference_shift = VM_DPU_REF_SHIFT;
    return loader_create_dpu(session->devices, &session->options.code, &session->code, error);
}

static situ_status open_world(JNIEnv *env, situ_session *session, jvm_host_purpose purpose, situ_error *error)
{
    SITU_TRY(jvm_host_create(env, purpose, &session->host, error));
    session->world = jvm_host_world(session->host);
    if (session->options.has_strict_math)
        java_world_set_strict_math(session->world);
    return SITU_OK;
}

static situ_status open_parts(JNIEnv *env, situ_session *session, jobjectArray options, situ_error *error)
{
    SITU_TRY(read_options(env, session, options, error));
    session->caching = CACHE_DEFAULT_OPTIONS;
    session->caching.enabled = !session->options.no_cache;
    SITU_TRY(cache_options_from_environment(&session->caching, error));
    SITU_TRY(bridge_open(env, &session->java, error));
    SITU_TRY(reporting_open(env, session, error));
    SITU_TRY(open_devices(session, error));
    session->caching.is_far = session->facts.is_remote;
    SITU_TRY(open_world(env, session, HOST_FOR_DEVICES, error));
    if (session->options.code.interpreter)
        return engine_create_interpreted(session->world, session->devices, session->code, &session->engine,
                                         error);
    return engine_create_compiled(session->world, session->devices, session->code, &session->engine, error);
}

static void close_parts(JNIEnv *env, situ_session *session)
{
    if (session->host)
        jvm_host_destroy(session->host);
    if (session->code)
        session->code->operations->destroy(session->code);
    if (session->devices)
        device_set_close(session->devices);
    recorder_destroy(session->recorder);
    bridge_release(env, &session->java);
    arena_release(&session->memory);
}

situ_status session_open(JNIEnv *env, jobjectArray options, const request_handlers *handlers,
                         situ_session **out, situ_error *error)
{
    situ_session *session = calloc(1, sizeof *session);
    if (!session)
        return situ_fail_memory(error);
    session->handlers = handlers;
    situ_status status = open_parts(env, session, options, error);
    if (status != SITU_OK) {
        close_parts(env, session);
        free(session);
        return status;
    }
    /* A class loader that the world calls may itself use Situ. */
    session->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    session->traffic.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    session->device_released = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    session->progress = session->options.summary ? progress_create(&session->counters) : NULL;
    *out = session;
    return SITU_OK;
}

static situ_status open_worker_parts(JNIEnv *env, situ_session *session, situ_error *error)
{
    session->facts = *device_set_facts(session->devices);
    session->reference_shift = VM_CPU_REF_SHIFT;
    session->remotes = ARENA_NEW(&session->memory, remote *, session->facts.count);
    if (!session->remotes)
        return situ_fail_memory(error);
    SITU_TRY(bridge_open(env, &session->java, error));
    SITU_TRY(loader_create_cpu(session->devices, &session->code, error));
    SITU_TRY(open_world(env, session, HOST_FOR_LOOPS, error));
    return engine_create_compiled(session->world, session->devices, session->code, &session->engine, error);
}

situ_status session_open_workers(const host_thread *home, device_set *workers,
                                 const request_handlers *handlers, situ_session *out)
{
    *out = (situ_session){.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                          .device_released = PTHREAD_COND_INITIALIZER,
                          .options = home->session->options,
                          .devices = workers,
                          .handlers = handlers};
    situ_status status = open_worker_parts(home->env, out, home->error);
    if (status != SITU_OK)
        close_parts(home->env, out);
    return status;
}
