/*
 * An original is held weakly while one device has it. If the program drops it and the device later hands its
 * replica back, a new object takes its place, and nobody can tell. With replicas on two devices somebody
 * could, by comparing what each hands back, so then it is held strongly.
 */
#include "runtime/marshal/originals.h"

#define HASH_NONFATAL_OOM 1
#define HASH_KEYCMP(first, second, bytes) \
    (!(*self->env)->IsSameObject(self->env, *(const jobject *)(first), *(const jobject *)(second)))
#include <uthash.h>

struct original {
    jweak weak;
    jobject strong;
    uint32_t replica_count;
    bool is_lasting;
    UT_hash_handle hh;
};

static unsigned hash_of(const host_thread *self, jobject object)
{
    return (unsigned)jvm_identity_hash(self->session->host, object);
}

original *originals_find(const host_thread *self, jobject object)
{
    original *found = NULL;
    if (self->session->originals) {
        unsigned hash = hash_of(self, object);
        HASH_FIND_BYHASHVALUE(hh, self->session->originals, (const void *)&object, sizeof(jobject), hash,
                              found);
    }
    return found;
}

static situ_status create(const host_thread *self, jobject object, original **out)
{
    JNIEnv *env = self->env;
    original *made = calloc(1, sizeof *made);
    if (!made)
        return situ_fail_memory(self->error);
    unsigned hash = hash_of(self, object);
    made->weak = (*env)->NewWeakGlobalRef(env, object);
    if (made->weak)
        HASH_ADD_BYHASHVALUE(hh, self->session->originals, weak, sizeof(jobject), hash, made);
    if (!made->hh.tbl) {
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
    *out = originals_find(self, object);
    SITU_TRY(*out ? hold(self, *out) : create(self, object, out));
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
    HASH_DELETE(hh, self->session->originals, known);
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
