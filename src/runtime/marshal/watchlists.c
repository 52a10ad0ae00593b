#include "runtime/marshal/watchlists.h"

static situ_status describe_field(const host_thread *self, jobject list, const java_field *field)
{
    JNIEnv *env = self->env;
    jstring name = (*env)->NewStringUTF(env, field->name);
    SITU_TRY(host_thread_check(self));
    (*env)->CallVoidMethod(env, list, self->session->java.watchlist_field, jvm_class_handle(field->owner),
                           name, (jchar)field->kind);
    host_thread_drop(self, name);
    return host_thread_check(self);
}

static situ_status create_list(const host_thread *self, remote *device, layout *shape, watchlist **out)
{
    const bridge *java = &self->session->java;
    JNIEnv *env = self->env;
    *out = ARENA_NEW(&self->session->memory, watchlist, 1);
    if (!*out || !vector_reserve(&device->watched.lists, device->watched.lists.count + 1))
        return situ_fail_memory(self->error);
    SITU_TRY(layout_prepare_fields(self, shape));
    jobject list = (*env)->NewObject(env, java->watchlist, java->watchlist_new, (jint)device->number,
                                     jvm_class_handle(shape->class));
    SITU_TRY(host_thread_check(self));
    for (size_t i = 0; i < shape->slot_count; i++)
        if (layout_field_is_state(&shape->slots[i]))
            SITU_TRY(describe_field(self, list, shape->slots[i].field));
    SITU_TRY(bridge_keep(env, list, &(*out)->java, self->error));
    host_thread_drop(self, list);
    (*out)->shape = shape;
    device->watched.lists.items[device->watched.lists.count++] = *out;
    return SITU_OK;
}

static situ_status find_list(const host_thread *self, remote *device, layout *shape, watchlist **out)
{
    VECTOR_EACH (list, &device->watched.lists)
        if ((*list)->shape == shape) {
            *out = *list;
            return SITU_OK;
        }
    return create_list(self, device, shape, out);
}

situ_status watchlists_add(const host_thread *self, remote *device, layout *shape, jobject object,
                           bool has_other_replica, size_t size_bytes, watch **out, jobject *snapshot)
{
    watchlist *list;
    SITU_TRY(find_list(self, device, shape, &list));
    watch *member =
        vector_reserve(&list->members, list->members.count + 1) ? malloc(sizeof *member + size_bytes) : NULL;
    if (!member)
        return situ_fail_memory(self->error);
    *snapshot = (*self->env)
                    ->CallObjectMethod(self->env, list->java, self->session->java.watchlist_add, object,
                                       has_other_replica);
    if ((*self->env)->ExceptionCheck(self->env)) {
        free(member);
        return host_thread_check(self);
    }
    *member = (watch){.list = list,
                      .index = list->members.count,
                      .first_call = device->watched.call_count,
                      .size_bytes = size_bytes};
    list->size_bytes += size_bytes;
    device->watched.added_bytes += sizeof *member + size_bytes;
    *out = list->members.items[list->members.count++] = member;
    return SITU_OK;
}

void watchlists_adopt(const remote *device, const watch *member)
{
    if (device->watched.running.count > 0)
        member->list->is_adopted = member->list->is_written = true;
}

void watchlists_expose(const remote *device, watch *member)
{
    if (member && member->table) {
        member->table = NULL;
        watchlists_adopt(device, member);
    }
}

void watchlists_drop(watch *member)
{
    member->copy = 0;
    member->is_dropped = member->list->has_dropped = true;
}

situ_status watchlists_tidy(const host_thread *self, watchlist *list)
{
    for (size_t i = list->members.count; list->has_dropped && i-- > 0;) {
        watch *member = list->members.items[i];
        if (!member->is_dropped)
            continue;
        (*self->env)->CallVoidMethod(self->env, list->java, self->session->java.watchlist_remove, (jint)i);
        SITU_TRY(host_thread_check(self));
        list->members.items[i] = list->members.items[--list->members.count];
        list->members.items[i]->index = i;
        list->size_bytes -= member->size_bytes;
        free(member);
    }
    list->has_dropped = false;
    return SITU_OK;
}

static situ_status ask(const host_thread *self, const watch *member, jmethodID method, jobject *out)
{
    *out = (*self->env)->CallObjectMethod(self->env, member->list->java, method, (jint)member->index);
    return host_thread_check(self);
}

situ_status watch_original(const host_thread *self, const watch *member, jobject *out)
{
    return ask(self, member, self->session->java.watchlist_original, out);
}

situ_status watch_snapshot(const host_thread *self, const watch *member, jobject *out)
{
    return ask(self, member, self->session->java.watchlist_snapshot, out);
}

situ_status watch_copy(const host_thread *self, const watch *member, jobject *out)
{
    return ask(self, member, self->session->java.watchlist_copy, out);
}

situ_status watch_install(const host_thread *self, const watch *member, jobject snapshot)
{
    (*self->env)
        ->CallVoidMethod(self->env, member->list->java, self->session->java.watchlist_install,
                         (jint)member->index, snapshot);
    return host_thread_check(self);
}
