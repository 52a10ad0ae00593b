/* The native methods of situ.internal.Program: the analyses of src/bytecode/analysis, asked from Java. */
#include "bytecode/analysis/effects.h"
#include "bytecode/analysis/handlers.h"
#include "bytecode/analysis/tail_calls.h"
#include "bytecode/classfile/members.h"
#include "jni/entry.h"

#define NATIVE(result, name, ...) NATIVE_METHOD(result, Program, name, __VA_ARGS__)
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"

/* What one analysis leaves to the next. */
typedef struct {
    jvm_host *host;
    call_graph graph;
} analysed_world;

/* One question about a method. It needs no session, and so holds no lock while class loaders run. */
typedef struct {
    JNIEnv *env;
    analysed_world *world;
    jobject program;
    call_graph *graph;
    jmethodID has_instances; /* NULL if any class may have some */
    java_class *owner;
    const char *name, *detail;
    situ_error error;
} inquiry;

static void close_world(analysed_world *world)
{
    if (!world)
        return;
    call_graph_release(&world->graph);
    jvm_host_destroy(world->host);
    free(world);
}

NATIVE(jlong, replaceWorld, jlong old)
{
    situ_error error;
    close_world(entry_pointer(old));
    analysed_world *world = calloc(1, sizeof *world);
    situ_status status =
        world ? jvm_host_create(env, HOST_FOR_ANALYSIS, &world->host, &error) : situ_fail_memory(&error);
    if (status == SITU_OK)
        return (jlong)(intptr_t)world;
    free(world);
    entry_report(env, status, &error);
    return 0;
}

NATIVE(void, closeWorld, jlong world)
{
    (void)env;
    close_world(entry_pointer(world));
}

static situ_status add_tokens(const inquiry *self, jobjectArray classes, token_list *out, situ_error *error)
{
    JNIEnv *env = self->env;
    for (jsize i = 0; i < (*env)->GetArrayLength(env, classes); i++) {
        jclass class = (*env)->GetObjectArrayElement(env, classes, i);
        void *token;
        situ_status status = jvm_token_of(self->world->host, class, &token, error);
        (*env)->DeleteLocalRef(env, class);
        SITU_TRY(status);
        if (!vector_push(out, token))
            return situ_fail_memory(error);
    }
    return SITU_OK;
}

/* NULL, with an exception pending, if there is no such method. */
static jmethodID method_of(JNIEnv *env, jobject object, const char *name, const char *descriptor)
{
    jclass class = (*env)->GetObjectClass(env, object);
    jmethodID method = (*env)->GetMethodID(env, class, name, descriptor);
    (*env)->DeleteLocalRef(env, class);
    return method;
}

/* An analysis goes on after a failure, so an exception may be pending already. */
static situ_status list_classes(const inquiry *self, const char *lister, const java_class *class,
                                size_t known, token_list *out, situ_error *error)
{
    JNIEnv *env = self->env;
    jmethodID method =
        (*env)->ExceptionCheck(env) ? NULL : method_of(env, self->program, lister, "(" CLASS "I)[" CLASS);
    jobjectArray classes =
        method ? (*env)->CallObjectMethod(env, self->program, method, jvm_class_handle(class), (jint)known)
               : NULL;
    SITU_TRY(bridge_check(env, error));
    situ_status status = add_tokens(self, classes, out, error);
    (*env)->DeleteLocalRef(env, classes);
    return status;
}

static situ_status list_subtypes(void *context, const java_class *ancestor, size_t known, token_list *out,
                                 situ_error *error)
{
    return list_classes(context, "subtypesOf", ancestor, known, out, error);
}

static situ_status list_package(void *context, const java_class *member, size_t known, token_list *out,
                                situ_error *error)
{
    return list_classes(context, "packageOf", member, known, out, error);
}

/* An exception stays pending, and ends the inquiry. */
static bool has_instances(void *context, void *token)
{
    const inquiry *self = context;
    JNIEnv *env = self->env;
    bool has = !(*env)->ExceptionCheck(env) &&
               (*env)->CallBooleanMethod(env, self->program, self->has_instances, (jclass)token);
    return bridge_check(env, &self->graph->failure) == SITU_OK && has;
}

/* NULL gives NULL. */
static situ_status copy_text(inquiry *self, jstring text, const char **out)
{
    JNIEnv *env = self->env;
    char *copy =
        text ? ARENA_NEW(&self->graph->memory, char, (size_t)(*env)->GetStringUTFLength(env, text) + 1)
             : NULL;
    if (copy)
        (*env)->GetStringUTFRegion(env, text, 0, (*env)->GetStringLength(env, text), copy);
    *out = copy;
    return copy || !text ? SITU_OK : situ_fail_memory(&self->error);
}

static situ_status begin(inquiry *self, jclass owner, jstring name, jstring detail)
{
    self->graph = &self->world->graph;
    self->graph->program =
        (loaded_program){jvm_host_world(self->world->host),          self, list_subtypes, list_package,
                         self->has_instances ? has_instances : NULL, false};
    void *token;
    SITU_TRY(jvm_token_of(self->world->host, owner, &token, &self->error));
    self->owner = call_graph_class_of_token(self->graph, token);
    SITU_TRY(call_graph_status(self->graph, &self->error));
    SITU_TRY(copy_text(self, name, &self->name));
    return copy_text(self, detail, &self->detail);
}

static void end(inquiry *self, situ_status status)
{
    call_graph_end_analysis(self->graph);
    entry_report(self->env, status, &self->error);
}

static jobjectArray new_array(JNIEnv *env, const char *element, size_t count)
{
    jclass class = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, element);
    return class ? (*env)->NewObjectArray(env, (jsize)count, class, NULL) : NULL;
}

static void give_places(JNIEnv *env, jobject into, jint number, const place_set *set)
{
    jmethodID add =
        (*env)->ExceptionCheck(env) ? NULL : method_of(env, into, "addPlace", "(I" CLASS STRING STRING "Z)V");
    for (size_t i = 0; i < set->places.count && !(*env)->ExceptionCheck(env); i++) {
        const java_field *field = set->places.items[i].field;
        jstring name = jvm_new_string(env, field ? field->name : NULL);
        jstring descriptor = jvm_new_string(env, field ? field->descriptor : NULL);
        if (!(*env)->ExceptionCheck(env))
            (*env)->CallVoidMethod(env, into, add, number, jvm_class_handle(set->places.items[i].class), name,
                                   descriptor, field && field->access & JAVA_STATIC);
        (*env)->DeleteLocalRef(env, name);
        (*env)->DeleteLocalRef(env, descriptor);
    }
}

static void give_handled_calls(JNIEnv *env, jobject into, const method_effects *found)
{
    jmethodID add =
        (*env)->ExceptionCheck(env) ? NULL : method_of(env, into, "addHandledCall", "(" STRING ")V");
    for (size_t i = 0; i < found->handled_calls.count && !(*env)->ExceptionCheck(env); i++) {
        jstring name = jvm_new_string(env, found->handled_calls.items[i]);
        if (name)
            (*env)->CallVoidMethod(env, into, add, name);
        (*env)->DeleteLocalRef(env, name);
    }
}

/* It may leave an exception pending. */
static void give_effects(JNIEnv *env, jobject into, const method_effects *found)
{
    const footprint *accesses = &found->accesses;
    give_places(env, into, 0, &accesses->read);
    give_places(env, into, 1, &accesses->written);
    give_places(env, into, 2, &accesses->written_new);
    give_places(env, into, 3, &accesses->read_new);
    give_places(env, into, 4, &found->made);
    give_handled_calls(env, into, found);
    jstring effect = jvm_new_string(env, found->first_effect);
    jmethodID finish =
        (*env)->ExceptionCheck(env) ? NULL : method_of(env, into, "finish", "(" STRING "IIIIIII)V");
    if (finish)
        (*env)->CallVoidMethod(env, into, finish, effect, found->flags, accesses->read.arrays,
                               accesses->written.arrays, accesses->read_new.arrays,
                               accesses->written_new.arrays, accesses->read.argument_arrays,
                               accesses->written.argument_arrays);
}

NATIVE(void, effects, jlong world, jobject program, jclass owner, jstring name, jstring descriptor,
       jstring remote_methods, jboolean has_value_key, jint decisive, jboolean has_access_ordered_maps,
       jboolean limits_instances, jobject into)
{
    inquiry self = {env, entry_pointer(world), .program = program};
    if (limits_instances && !(self.has_instances = method_of(env, program, "hasInstances", "(" CLASS ")Z")))
        return;
    method_effects found = {0};
    situ_status status = begin(&self, owner, name, descriptor);
    self.graph->program.has_access_ordered_maps = has_access_ordered_maps;
    effects_question question = {self.owner, self.name, self.detail, NULL, has_value_key, (uint32_t)decisive};
    if (status == SITU_OK)
        status = copy_text(&self, remote_methods, &question.remote_methods);
    if (status == SITU_OK)
        status = effects_find(self.graph, &question, &found, &self.error);
    if (status == SITU_OK)
        give_effects(env, into, &found);
    effects_release(&found);
    end(&self, status);
}

NATIVE(jint, handling, jlong world, jobject program, jclass owner, jstring name, jstring descriptor,
       jint line, jstring callee)
{
    inquiry self = {env, entry_pointer(world), .program = program};
    const char *called = NULL;
    situ_status status = begin(&self, owner, name, descriptor);
    if (status == SITU_OK)
        status = copy_text(&self, callee, &called);
    const java_method *method =
        status == SITU_OK && self.owner ? java_own_method(self.owner, self.name, self.detail) : NULL;
    handling found = method ? handling_in_frame(method, line, called) : HANDLES_ERRORS;
    end(&self, status);
    return (jint)found;
}

static void give_outcome(JNIEnv *env, jobject into, jmethodID add, const call_outcome *outcome)
{
    enum { LOCAL_REFERENCES = 8 };
    if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK)
        return;
    jobjectArray casts = outcome->casts ? new_array(env, "java/lang/Class", outcome->casts->count) : NULL;
    for (size_t i = 0; casts && i < outcome->casts->count; i++)
        (*env)->SetObjectArrayElement(env, casts, (jsize)i, jvm_class_handle(outcome->casts->classes[i]));
    jstring key = jvm_new_string(env, outcome->key), use = jvm_new_string(env, outcome->use);
    if (!(*env)->ExceptionCheck(env))
        (*env)->CallVoidMethod(env, into, add, key, use, casts, outcome->has_other_casts);
    (*env)->PopLocalFrame(env, NULL);
}

/* It may leave an exception pending. */
static void give_tail_calls(JNIEnv *env, jobject into, const tail_calls *found)
{
    jmethodID add = method_of(env, into, "addOutcome", "(" STRING STRING "[" CLASS "Z)V");
    for (size_t i = 0; i < found->outcomes.count && !(*env)->ExceptionCheck(env); i++)
        give_outcome(env, into, add, found->outcomes.items[i]);
    jmethodID finish = (*env)->ExceptionCheck(env) ? NULL : method_of(env, into, "finish", "(ZZ)V");
    if (finish)
        (*env)->CallVoidMethod(env, into, finish, found->has_unseen_calls, found->indexes_lists);
}

NATIVE(void, tailCalls, jlong world, jobject program, jclass function, jstring name, jstring descriptor,
       jobject into)
{
    inquiry self = {env, entry_pointer(world), .program = program};
    tail_calls found = {0};
    situ_status status = begin(&self, function, name, descriptor);
    if (status == SITU_OK)
        status = tail_calls_find(self.graph, self.owner, self.name, self.detail, &found, &self.error);
    if (status == SITU_OK)
        give_tail_calls(env, into, &found);
    vector_release(&found.outcomes);
    end(&self, status);
}

NATIVE(jboolean, passesOn, jlong world, jobject program, jclass owner, jstring method, jstring key)
{
    inquiry self = {env, entry_pointer(world), .program = program};
    situ_status status = begin(&self, owner, method, key);
    bool passes = status == SITU_OK && tail_calls_pass_on(self.graph, self.owner, self.name, self.detail);
    end(&self, status == SITU_OK ? call_graph_status(self.graph, &self.error) : status);
    return passes;
}
