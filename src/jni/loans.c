/* The methods of situ.internal.array.NativeArrays by which a device borrows an array. */
#include <string.h>

#include "jni/entry.h"
#include "runtime/arrays/in_place.h"
#include "runtime/core/transfer.h"
#include "runtime/sharing/loans.h"

#define NATIVE(result, name, ...) NATIVE_METHOD(result, array_NativeArrays, name, __VA_ARGS__)

/* As in the Java class ArrayLoans. An element_place for each run follows. */
typedef struct {
    jlong bytes, stored_bytes, is_swapped, block_bytes, is_in_files;
} loan_terms;

enum {
    TERM_WORDS = sizeof(loan_terms) / sizeof(jlong),
    RUN_WORDS = sizeof(element_place) / sizeof(jlong),
    DPU_BLOCK_BYTES = 8 << 10,
    CPU_BLOCK_BYTES = 64 << 10,
};

static jlongArray new_terms(JNIEnv *env, const situ_session *session, const resident_array *array,
                            const element_places *found)
{
    element_form form = array_shape_of(array)->form;
    bool is_dpu = session->facts.architecture == DEVICE_ARCHITECTURE_DPU;
    loan_terms terms = {element_native_form(array_element_type(array)).size_bytes, form.size_bytes,
                        form.big_endian && form.size_bytes > 1, is_dpu ? DPU_BLOCK_BYTES : CPU_BLOCK_BYTES,
                        found->are_in_files};
    jsize run_words = (jsize)found->places.count * RUN_WORDS;
    jlongArray words = (*env)->NewLongArray(env, TERM_WORDS + run_words);
    if (words)
        (*env)->SetLongArrayRegion(env, words, 0, TERM_WORDS, (const jlong *)&terms);
    if (words && run_words)
        (*env)->SetLongArrayRegion(env, words, TERM_WORDS, run_words, (const jlong *)found->places.items);
    return words;
}

NATIVE(jlongArray, terms, jlong session, jlong array, jint device)
{
    situ_error error;
    element_places found = {0};
    situ_status status = array_find_places(entry_pointer(array), (uint32_t)device, &found, &error);
    jlongArray words =
        status == SITU_OK ? new_terms(env, entry_pointer(session), entry_pointer(array), &found) : NULL;
    vector_release(&found.places);
    entry_report(env, status, &error);
    return words;
}

static situ_status copy_values(const host_thread *self, jarray values, const transfer *piece, bool to_java)
{
    void *elements = (*self->env)->GetPrimitiveArrayCritical(self->env, values, NULL);
    if (!elements)
        return situ_fail_memory(self->error);
    memcpy(to_java ? elements : piece->data, to_java ? piece->data : elements, piece->size_bytes);
    (*self->env)->ReleasePrimitiveArrayCritical(self->env, values, elements, 0);
    return SITU_OK;
}

static situ_status transfer_values(const host_thread *self, jarray values, transfer piece, bool is_write)
{
    if (!piece.data)
        return situ_fail_memory(self->error);
    if (is_write)
        SITU_TRY(copy_values(self, values, &piece, false));
    SITU_TRY(transfer_bytes(self, is_write, &(transfer_list){.items = &piece, .count = 1}));
    return is_write ? SITU_OK : copy_values(self, values, &piece, true);
}

NATIVE(void, transfer, jlong session, jint device, jlong address, jarray values, jint size_bytes,
       jboolean is_write)
{
    transfer piece = {(uint32_t)device, (uint64_t)address, (size_t)size_bytes, malloc((size_t)size_bytes)};
    IN_SESSION(entry_pointer(session), transfer_values(&self, values, piece, is_write));
    free(piece.data);
}

static situ_status check_files(const host_thread *self, uint32_t device, jlongArray terms)
{
    JNIEnv *env = self->env;
    jsize count = ((*env)->GetArrayLength(env, terms) - TERM_WORDS) / RUN_WORDS;
    element_place *places = calloc((size_t)count, sizeof *places);
    if (!places)
        return situ_fail_memory(self->error);
    (*env)->GetLongArrayRegion(env, terms, TERM_WORDS, count * RUN_WORDS, (jlong *)places);
    situ_status status = places_check_files(self, device, places, (size_t)count);
    free(places);
    return status;
}

NATIVE(void, checkFiles, jlong session, jint device, jlongArray terms)
{
    IN_SESSION(entry_pointer(session), check_files(&self, (uint32_t)device, terms));
}

NATIVE(void, collectDevices, jlong session)
{
    IN_SESSION(entry_pointer(session), loans_collect_all(&self));
}
