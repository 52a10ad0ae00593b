/*
 * An original is held weakly while one device has it. If the program drops it and the device later hands its
 * replica back, a new object takes its place, and nobody can tell. With replicas on two devices somebody
 * could, by comparing what each hands back, so then it is held strongly.
 */
#include "runtime/marshal/originals.h"

static original *find(const host_thread *self, jobject object, uint32_t hash)
{
    size_t skipped = 0;
    original *found = index_next(&self->session->originals, hash, &skipped);
    while (found && !(*self->env)->IsSameObject(self->env, found->weak, object))
        found = index_next(&self->session->originals, hash, &skipped);
    return found;
}

original *originals_find(const host_thread *self, jobject object)
{
    return find(self, object, (uint32_t)jvm_identity_hash(self->session->host, object));
}

static situ_status create(const host_thread *self, jobject object, uint32_t hash, original **out)
{
    JNIEnv *env = self->env;
    original *made = malloc(sizeof *made);
    if (!made)
        return situ_fail_memory(self->error);
    *made = (original){.weak = (*env)->NewWeakGlobalRef(env, object), .hash = hash};
    if (!made->weak || !index_add(&self->session->originals, hash, made)) {
        (*env)->DeleteWeakGlobalRef(env, made->weak);
        free(made);
        return situ_fail_memory(self->error);
    }
    *out = made;
    return SITU_OK;
}

static situ_status hold(const host_thread *self, original *known)
{
    return known->strong ? SITU_OK : bridge_keep(self->env, known->weak, &known->strong, self->error);
}

situ_status originals_add(const host_thread *self, jobject object, original **out)
{
    uint32_t hash = (uint32_t)jvm_identity_hash(self->session->host, object);
    *out = find(self, object, hash);
    SITU_TRY(*out ? hold(self, *out) : create(self, object, hash, out));
    (*out)->replica_count++;
    return SITU_OK;
}

situ_status originals_make_lasting(const host_thread *self, original *known)
{
    known->is_lasting = true;
    return hold(self, known);
}

void originals_remove(const host_thread *self, original *known)
{
    JNIEnv *env = self->env;
    known->replica_count--;
    if (known->strong && known->replica_count < (known->is_lasting ? 1U : 2U)) {
        (*env)->DeleteGlobalRef(env, known->strong);
        known->strong = NULL;
    }
    if (known->replica_count > 0)
        return;
    index_remove(&self->session->originals, known->hash, known);
    (*env)->DeleteWeakGlobalRef(env, known->weak);
    free(known);
}

jobject originals_object(const host_thread *self, const original *known)
{
    return (*self->env)->NewLocalRef(self->env, known->weak);
}

bool originals_is_collected(const host_thread *self, const original *known)
{
    return (*self->env)->IsSameObject(self->env, known->weak, NULL);
}
