/*
 * The recorder calls back here for names: of a method, and of the Java line that an address in a DPU's code
 * belongs to. Lines come from the engine, which needs the session's lock. The report is written as the JVM
 * ends, when another thread may hold that lock and never give it up. So the wait for it is short, and without
 * it the code goes unnamed.
 */
#include "runtime/core/reporting.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "report/report.h"
#include "runtime/core/class_name.h"

enum { LOCK_WAIT_SECONDS = 2, LOCAL_REFERENCES = 4 };

struct reporting {
    situ_session *session;
    const char *program;
    bool has_lock;
};

static uint32_t locate(void *context, const uint8_t *wram, uint32_t pc)
{
    loader *code = ((const struct reporting *)context)->session->code;
    return code->operations->locate(code, wram, pc);
}

/* A method's names never change, so this needs no lock. */
static void name_method(void *context, const void *key, code_place *place)
{
    (void)context;
    const java_method *method = key;
    const java_class *owner = method->owner;
    (void)snprintf(place->method, sizeof place->method, "%s.%s", class_name_of(owner).text, method->name);
    (void)snprintf(place->file, sizeof place->file, "%s", owner->source_file ? owner->source_file : "");
    place->is_java = true;
}

/* The innermost frame that a stack trace would show, or else the innermost. */
static void name_frames(const java_frames *frames, code_place *place)
{
    size_t chosen = 0;
    while (chosen < frames->count && frames->items[chosen].method->owner->is_hidden)
        chosen++;
    java_frame frame = frames->items[chosen % frames->count];
    name_method(NULL, frame.method, place);
    int32_t line = java_method_line(frame.method, frame.offset);
    place->line = line > 0 ? line : 0;
}

static void name_code(void *context, uint32_t device, uint32_t address, code_place *place)
{
    const struct reporting *self = context;
    engine *methods = self->session->engine;
    loader *code = self->session->code;
    java_frames frames = {0};
    situ_error ignored;
    if (self->has_lock) /* it takes a return address, which is that of the next instruction */
        (void)methods->operations->frames(methods, device, (uint64_t)address + 1, &frames, &ignored);
    if (frames.count > 0) {
        name_frames(&frames, place);
    } else {
        const char *name = self->has_lock ? code->operations->function_name(code, device, address) : NULL;
        (void)snprintf(place->method, sizeof place->method, "%s", name ? name : "(unnamed)");
    }
    vector_release(&frames);
}

/* Takes the result of a JNI call, which may have failed. */
static void copy_string(JNIEnv *env, jstring string, char *to, size_t room)
{
    const char *text =
        string && !(*env)->ExceptionCheck(env) ? (*env)->GetStringUTFChars(env, string, NULL) : NULL;
    (void)snprintf(to, room, "%s", text ? text : "");
    if (text)
        (*env)->ReleaseStringUTFChars(env, string, text);
    (*env)->ExceptionClear(env);
}

static void read_property(JNIEnv *env, jclass system, const char *name, char to[PATH_MAX])
{
    jmethodID get =
        (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring key = get ? (*env)->NewStringUTF(env, name) : NULL;
    copy_string(env, key ? (*env)->CallStaticObjectMethod(env, system, get, key) : NULL, to, PATH_MAX);
}

/* Where a JVM's command ends and its arguments, which may be secret, begin. Paths may have spaces. */
static char *end_of_program(char *command, const char *class_path)
{
    char *source_end =
        text_starts_with(command, "jdk.compiler/") ? strstr(strchrnul(command, ' '), ".java") : NULL;
    if (source_end)
        return source_end + strlen(".java");
    return strchrnul(
        command + (*class_path && text_starts_with(command, class_path) ? strlen(class_path) : 0), ' ');
}

/* The name of the source file, jar or class. */
static const char *find_program(JNIEnv *env, situ_session *session)
{
    char command[PATH_MAX];
    char class_path[PATH_MAX];
    read_property(env, session->java.system, "sun.java.command", command);
    read_property(env, session->java.system, "java.class.path", class_path);
    *end_of_program(command, class_path) = 0;
    const char *space = text_starts_with(command, "jdk.compiler/") ? strchr(command, ' ') : NULL;
    const char *name = basename(space ? space + 1 : command);
    return arena_format(&session->memory, "%s", *name ? name : "Java program");
}

situ_status reporting_open(JNIEnv *env, situ_session *session, situ_error *error)
{
    session_options *options = &session->options;
    if (!options->report_path && !options->trace_path)
        return SITU_OK;
    struct reporting *self = ARENA_NEW(&session->memory, struct reporting, 1);
    if (!self || !(self->program = find_program(env, session)))
        return situ_fail_memory(error);
    self->session = session;
    session->reporting = self;
    recorder_names names = {options->report_path ? locate : NULL, name_code, name_method, self};
    SITU_TRY(recorder_create(&session->counters, &names, &session->recorder, error));
    options->devices.watcher = recorder_watcher(session->recorder);
    return SITU_OK;
}

void reporting_note_caller(const host_thread *self, const java_method *method)
{
    JNIEnv *env = self->env;
    const bridge *java = &self->session->java;
    if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK) {
        (*env)->ExceptionClear(env);
        return;
    }
    char caller[RECORDER_NAME_BYTES];
    jstring name = (*env)->NewStringUTF(env, method->name);
    copy_string(env,
                name ? (*env)->CallStaticObjectMethod(env, java->device_results, java->caller, name) : NULL,
                caller, sizeof caller);
    (*env)->PopLocalFrame(env, NULL);
    if (*caller)
        recorder_caller(self->session->recorder, method, caller);
}

situ_status reporting_write(situ_session *session, situ_error *error)
{
    struct reporting *self = session->reporting;
    if (!self)
        return SITU_OK;
    const session_options *options = &session->options;
    report_request request = {options->report_path, options->trace_path, self->program, options->devices.kind,
                              options->code.interpreter};
    struct timespec deadline = clock_deadline((uint64_t)LOCK_WAIT_SECONDS * NANOS_PER_SECOND);
    self->has_lock = pthread_mutex_timedlock(&session->lock, &deadline) == 0;
    situ_status status = report_write(session->recorder, &request, error);
    if (self->has_lock)
        session_unlock(session);
    return status;
}
