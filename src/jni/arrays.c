/* The methods of situ.internal.array.NativeArrays, which documents them. None holds the session's lock. */
#include <linux/membarrier.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "jni/entry.h"
#include "runtime/arrays/access.h"
#include "runtime/arrays/consistency.h"
#include "runtime/arrays/lifetime.h"

#define NATIVE(result, name, ...) NATIVE_METHOD(result, array_NativeArrays, name, __VA_ARGS__)

/* Evaluates the call with a host_thread named `self`, and throws if it fails. */
#define AS_HOST_THREAD(session, call)                                   \
    do {                                                                \
        situ_error error;                                               \
        const host_thread self = {entry_pointer(session), env, &error}; \
        entry_report(env, (call), &error);                              \
    } while (0)

/* Java's arrays are held still only while memory is copied, never while a device or a disk is awaited. */
enum { COPIED_BYTES = 16 << 20 };

/* As in the Java class HeldWrites. */
enum { LOGGED_WRITES = 512 };

/* The build takes JAVA_PAGE_BYTES from the Java class Page. */
enum { JAVA_PAGE_WORDS = JAVA_PAGE_BYTES / sizeof(jlong) };

_Static_assert((size_t)JAVA_PAGE_BYTES <= ARRAY_PEEK_BYTES, "a page is peeked at once");

static situ_status copy_text(const host_thread *self, jbyteArray bytes, char **out)
{
    if (!bytes)
        return SITU_OK;
    jsize length = (*self->env)->GetArrayLength(self->env, bytes);
    *out = calloc((size_t)length + 1, 1);
    if (!*out)
        return situ_fail_memory(self->error);
    (*self->env)->GetByteArrayRegion(self->env, bytes, 0, length, (jbyte *)*out);
    return SITU_OK;
}

static size_t copy_shape(JNIEnv *env, jlongArray shape, uint64_t dimensions[ARRAY_MAX_RANK])
{
    jsize rank = (*env)->GetArrayLength(env, shape);
    (*env)->GetLongArrayRegion(env, shape, 0, rank < ARRAY_MAX_RANK ? rank : ARRAY_MAX_RANK,
                               (jlong *)dimensions);
    return (size_t)rank;
}

static bool report_unless_retried(JNIEnv *env, situ_status status, situ_error *error, bool may_retry)
{
    if (!may_retry || status != SITU_LIMIT)
        entry_report(env, status, error);
    return status == SITU_OK;
}

NATIVE(jlong, make, jlong session, jint origin, jint type, jbyteArray path, jbyteArray member,
       jlongArray shape, jlong offset_bytes, jint join, jboolean is_stored, jboolean may_retry)
{
    situ_error error;
    const host_thread self = {entry_pointer(session), env, &error};
    resident_array *array = NULL;
    char *path_text = NULL, *member_text = NULL;
    uint64_t dimensions[ARRAY_MAX_RANK];
    size_t rank = copy_shape(env, shape, dimensions);
    situ_status status = copy_text(&self, path, &path_text);
    if (status == SITU_OK)
        status = copy_text(&self, member, &member_text);
    if (status == SITU_OK)
        status =
            array_make(&self,
                       &(array_source){(array_origin)origin, (element_type)type, path_text, member_text,
                                       dimensions, rank, (uint64_t)offset_bytes, (join_kind)join, is_stored},
                       &array);
    free(path_text);
    free(member_text);
    report_unless_retried(env, status, &error, may_retry);
    return (jlong)(intptr_t)array;
}

static resident_array *array_at(jlong pointer)
{
    return entry_pointer(pointer);
}

NATIVE(jboolean, load, jlong session, jlong array, jboolean may_retry)
{
    situ_error error;
    const host_thread self = {entry_pointer(session), env, &error};
    return report_unless_retried(env, array_load(&self, array_at(array)), &error, may_retry);
}

NATIVE(jlong, reshape, jlong array, jlongArray shape, jboolean is_fortran_order)
{
    situ_error error;
    resident_array *reshaped = NULL;
    uint64_t dimensions[ARRAY_MAX_RANK];
    size_t rank = copy_shape(env, shape, dimensions);
    entry_report(env, array_reshape(array_at(array), dimensions, rank, is_fortran_order, &reshaped, &error),
                 &error);
    return (jlong)(intptr_t)reshaped;
}

NATIVE(jbyteArray, name, jlong array)
{
    return entry_new_bytes(env, array_name(array_at(array)));
}

NATIVE(jlongArray, shape, jlong array)
{
    const array_shape *shape = array_shape_of(array_at(array));
    return entry_new_longs(env, shape->dimensions, shape->rank * sizeof *shape->dimensions);
}

NATIVE(jlongArray, extents, jlong array)
{
    const extent_list *extents = &array_store_of(array_at(array))->files.extents;
    return entry_new_longs(env, extents->items, extents->count * sizeof *extents->items);
}

NATIVE(jboolean, isSame, jlong one, jlong other)
{
    (void)env;
    return array_is_same(array_at(one), array_at(other));
}

NATIVE(jboolean, isFortranOrder, jlong array)
{
    (void)env;
    return array_shape_of(array_at(array))->fortran_order;
}

NATIVE(jlong, get, jlong session, jlong array, jlong position)
{
    uint64_t bits = 0;
    AS_HOST_THREAD(session, array_get(&self, array_at(array), (uint64_t)position, &bits));
    return (jlong)bits;
}

NATIVE(void, set, jlong session, jlong array, jlong position, jlong bits)
{
    AS_HOST_THREAD(session, array_set(&self, array_at(array), (uint64_t)position, (uint64_t)bits));
}

NATIVE(void, setEach, jlong session, jlong array, jlongArray pairs, jint count)
{
    array_assignment writes[LOGGED_WRITES];
    (*env)->GetLongArrayRegion(env, pairs, 0, 2 * count, (jlong *)writes);
    AS_HOST_THREAD(session, array_set_each(&self, array_at(array), writes, (size_t)count));
}

/* The marks are read first, since a thread that is still writing the page sets its mark last. */
NATIVE(void, setMarked, jlong session, jlong array, jlong position, jlongArray page, jint skipped_words)
{
    jlong values[JAVA_PAGE_WORDS], marks[JAVA_PAGE_WORDS];
    size_t count = JAVA_PAGE_BYTES / element_native_form(array_element_type(array_at(array))).size_bytes;
    (*env)->GetLongArrayRegion(env, page, skipped_words + JAVA_PAGE_WORDS, (jsize)(count / sizeof(jlong)),
                               marks);
    atomic_thread_fence(memory_order_acquire);
    (*env)->GetLongArrayRegion(env, page, skipped_words, JAVA_PAGE_WORDS, values);
    AS_HOST_THREAD(session, array_set_marked(&self, array_at(array), (uint64_t)position, count, values,
                                             (uint8_t *)marks));
}

NATIVE(jlong, refusedBits, jlong array)
{
    (void)env;
    return (jlong)element_refused_bits(array_element_type(array_at(array)),
                                       array_shape_of(array_at(array))->form);
}

NATIVE(jboolean, isCached, jlong session)
{
    (void)env;
    return ((situ_session *)entry_pointer(session))->caching.enabled;
}

/* The first registration takes milliseconds, so it is put off until the fence is needed. */
NATIVE(jboolean, fenceAllThreads, jboolean only_asks)
{
    (void)env;
    if (only_asks) {
        long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
        return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED);
    }
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
           syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

NATIVE(jboolean, peek, jlong array, jlong position, jint count, jlongArray page, jint skipped_words)
{
    uint64_t *words = (*env)->GetPrimitiveArrayCritical(env, page, NULL);
    if (!words)
        return false;
    bool copied = array_peek(array_at(array), (uint64_t)position, (size_t)count, words + skipped_words);
    (*env)->ReleasePrimitiveArrayCritical(env, page, words, 0);
    return copied;
}

typedef struct {
    resident_array *array;
    uint64_t first;
    jarray values;
    bool is_write, is_row_major;
} bulk_copy;

static situ_status copy_part(const host_thread *self, const bulk_copy *copy, size_t done, size_t count,
                             uint8_t *buffer)
{
    size_t each = element_native_form(array_element_type(copy->array)).size_bytes;
    if (!copy->is_write)
        SITU_TRY(array_read(self, copy->array, copy->first + done, count, buffer));
    uint8_t *values = (*self->env)->GetPrimitiveArrayCritical(self->env, copy->values, NULL);
    if (!values)
        return situ_fail_memory(self->error);
    if (copy->is_write)
        memcpy(buffer, values + done * each, count * each);
    else if (copy->is_row_major)
        shape_place(array_shape_of(copy->array), done, count, each, buffer, values);
    else
        memcpy(values + done * each, buffer, count * each);
    (*self->env)->ReleasePrimitiveArrayCritical(self->env, copy->values, values, 0);
    return copy->is_write ? array_write(self, copy->array, copy->first + done, count, buffer) : SITU_OK;
}

static situ_status copy_values(const host_thread *self, const bulk_copy *copy)
{
    size_t each = element_native_form(array_element_type(copy->array)).size_bytes;
    size_t count = (size_t)(*self->env)->GetArrayLength(self->env, copy->values);
    size_t step = count < COPIED_BYTES / each ? count : COPIED_BYTES / each;
    if (count == 0)
        return SITU_OK;
    uint8_t *buffer = malloc(step * each);
    situ_status status = buffer ? SITU_OK : situ_fail_memory(self->error);
    for (size_t done = 0; status == SITU_OK && done < count; done += step)
        status = copy_part(self, copy, done, count - done < step ? count - done : step, buffer);
    free(buffer);
    return status;
}

NATIVE(void, read, jlong session, jlong array, jlong first, jarray values, jboolean is_row_major)
{
    AS_HOST_THREAD(session, copy_values(&self, &(bulk_copy){array_at(array), (uint64_t)first, values, false,
                                                            is_row_major}));
}

NATIVE(void, write, jlong session, jlong array, jlong first, jarray values)
{
    AS_HOST_THREAD(session,
                   copy_values(&self, &(bulk_copy){array_at(array), (uint64_t)first, values, true, false}));
}

NATIVE(void, fence, jlong session, jlong array, jboolean durable)
{
    AS_HOST_THREAD(session, (durable ? array_sync : array_fence)(&self, array_at(array)));
}

NATIVE(void, lease, jlong session, jlong array, jboolean writes)
{
    AS_HOST_THREAD(session, array_lease(&self, array_at(array), writes));
}

NATIVE(void, expectWrites, jlong session, jlong array)
{
    AS_HOST_THREAD(session, array_expect_writes(&self, array_at(array)));
}

NATIVE(void, share, jlong session, jlong array, jlong other)
{
    AS_HOST_THREAD(session, array_share(&self, array_at(array), array_at(other)));
}

NATIVE(void, unshare, jlong session, jlong array)
{
    AS_HOST_THREAD(session, array_unshare(&self, array_at(array)));
}

NATIVE(void, close, jlong session, jlong array)
{
    AS_HOST_THREAD(session, array_close(&self, array_at(array)));
}

NATIVE(void, countHits, jlong session, jlong hits)
{
    (void)env;
    counter_add(&((situ_session *)entry_pointer(session))->counters, COUNTER_CACHE_HITS, (uint64_t)hits);
}

NATIVE(jlong, draft, jlong array)
{
    (void)env;
    return (jlong)(intptr_t)array_draft(array_at(array));
}

NATIVE(void, finishDraft, jlong unfinished)
{
    situ_error error;
    entry_report(env, draft_finish(entry_pointer(unfinished), &error), &error);
}

NATIVE(void, abandonDraft, jlong unfinished)
{
    situ_error error;
    entry_report(env, draft_abandon(entry_pointer(unfinished), &error), &error);
}

NATIVE(void, leaveDraft, jlong unfinished)
{
    (void)env;
    draft_leave(entry_pointer(unfinished));
}

NATIVE(void, discardDraft, jlong unfinished)
{
    (void)env;
    draft_discard(entry_pointer(unfinished));
}

NATIVE(void, finishDraftAt, jbyteArray path)
{
    situ_error error;
    char *text = NULL;
    situ_status status = copy_text(&(host_thread){NULL, env, &error}, path, &text);
    entry_report(env, text ? drafts_finish_at(text, &error) : status, &error);
    free(text);
}
