#include "runtime/offload/offered_method.h"

#include <string.h>

#include "bytecode/classfile/members.h"
#include "compiler/nests/lift/lift.h"
#include "runtime/core/startup.h"

situ_status offloader_open(const host_thread *self, offloader **out)
{
    offloader opened = {.session = self->session};
    SITU_TRY(nest_frame_bridge_open(self->env, &opened.java, self->error));
    SITU_TRY(kernel_devices_open(self, &opened.devices));
    *out = arena_copy(&self->session->memory, &opened, sizeof opened);
    self->session->offloader = *out;
    return *out ? SITU_OK : situ_fail_memory(self->error);
}

static situ_status open_host(const host_thread *user, kernel_devices **out)
{
    JNIEnv *env = user->env;
    jstring option = (*env)->NewStringUTF(env, "device=cpu");
    SITU_TRY(host_thread_check(user));
    jobjectArray options = (*env)->NewObjectArray(env, 1, user->session->java.string, option);
    SITU_TRY(host_thread_check(user));
    host_thread self = *user;
    SITU_TRY(session_open(env, options, user->session->handlers, &self.session, user->error));
    return kernel_devices_open(&self, out);
}

situ_status offloader_open_host(offloader *self, const host_thread *user)
{
    session_lock(self->session);
    situ_status status = self->host ? SITU_OK : open_host(user, &self->host);
    session_unlock(self->session);
    return status;
}

static bool find_loops(offered_method *self)
{
    bytecode_loop *found;
    intermediates links = {0};
    if (loops_find(self->code, &self->memory, &found, &self->loop_count) &&
        regions_find(self->code, found, self->loop_count, &links)) {
        self->loops = ARENA_NEW(&self->memory, offered_loop, self->loop_count + 1);
        self->regions = ARENA_NEW(&self->memory, map_region, links.count + 1);
    }
    for (size_t i = 0; self->loops && i < self->loop_count; i++)
        self->loops[i] = (offered_loop){.method = self, .bytecode = found[i]};
    for (; self->regions && self->region_count < links.count; self->region_count++)
        self->regions[self->region_count].link = links.items[self->region_count];
    vector_release(&links);
    return self->loops && self->regions;
}

situ_status offloader_add_method(offloader *self, const host_thread *user, jclass owner, const char *name,
                                 const char *descriptor, offered_method **out)
{
    java_class *class;
    SITU_TRY(jvm_class_of(self->session->host, owner, &class, user->error));
    const java_method *code = java_find_method(class, name, descriptor);
    if (!code || !code->code)
        return situ_fail(user->error, SITU_NOT_FOUND, "%s has no method %s%s", class->name, name, descriptor);
    offered_method *method = ARENA_NEW(&self->session->memory, offered_method, 1);
    if (!method)
        return situ_fail_memory(user->error);
    *method = (offered_method){.owner = self, .code = code};
    if (!find_loops(method) || !vector_push(&self->methods, method)) {
        arena_release(&method->memory);
        return situ_fail_memory(user->error);
    }
    *out = method;
    return SITU_OK;
}

situ_status method_describe_loop(offered_method *self, uint32_t number, const char *locals,
                                 bool is_independent, bool may_reorder, situ_error *error)
{
    if (number >= self->loop_count)
        return situ_fail(error, SITU_INTERNAL, "%s has no loop numbered %u", self->code->name, number);
    offered_loop *loop = &self->loops[number];
    loop->is_independent = is_independent;
    loop->may_reorder = may_reorder || self->owner->session->options.offload.may_reorder;
    loop->locals = arena_copy(&self->memory, locals, strlen(locals));
    return loop->locals ? SITU_OK : situ_fail_memory(error);
}

situ_status method_show_as_stream(offered_method *self, const program_place *place, situ_error *error)
{
    program_place copy = {arena_format(&self->memory, "%s", place->class_name),
                          arena_format(&self->memory, "%s", place->method_name),
                          arena_format(&self->memory, "%s", place->file_name ? place->file_name : "?"),
                          place->line};
    if (!copy.class_name || !copy.method_name || !copy.file_name)
        return situ_fail_memory(error);
    self->stream = copy;
    return SITU_OK;
}

situ_status loop_lift(const offered_loop *self, nest **out, situ_error *error)
{
    situ_session *session = self->method->owner->session;
    session_lock(session);
    situ_status status = nest_lift(self->method->code, loop_number(self), self->locals, out, error);
    session_unlock(session);
    return status;
}

void nest_part_release(nest_part *part)
{
    plan_release(&part->plan);
    nest_destroy(part->source);
    part->source = NULL;
}
