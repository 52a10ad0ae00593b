#include "runtime/loops/arrays.h"

#include "runtime/arrays/consistency.h"

static situ_status lock(const host_thread *self, loop_array *arrays, size_t count, jobject *lease)
{
    JNIEnv *env = self->env;
    const worker_pool *pool = pool_of(self);
    jobjectArray objects = (*env)->NewObjectArray(env, (jsize)count, pool->resident, NULL);
    SITU_TRY(host_thread_check(self));
    for (size_t i = 0; i < count; i++)
        (*env)->SetObjectArrayElement(env, objects, (jsize)i, arrays[i].object);
    jobject made = (*env)->NewObject(env, pool->lease, pool->lease_new, objects);
    SITU_TRY(host_thread_check(self));
    SITU_TRY(bridge_keep(env, made, lease, self->error));
    jlongArray pointers = (*env)->CallObjectMethod(env, made, pool->lease_pointers);
    SITU_TRY(host_thread_check(self));
    for (size_t i = 0; i < count; i++) {
        jlong pointer;
        (*env)->GetLongArrayRegion(env, pointers, (jsize)i, 1, &pointer);
        arrays[i].resident = (resident_array *)(intptr_t)pointer;
    }
    return SITU_OK;
}

static situ_status begin(const host_thread *self, const loop_array *arrays, size_t count, jobject lease)
{
    JNIEnv *env = self->env;
    jbooleanArray flags = (*env)->NewBooleanArray(env, (jsize)count);
    SITU_TRY(host_thread_check(self));
    for (size_t i = 0; i < count; i++)
        (*env)->SetBooleanArrayRegion(env, flags, (jsize)i, 1, &(jboolean){arrays[i].is_written});
    (*env)->CallVoidMethod(env, lease, pool_of(self)->lease_begin, flags);
    if (!(*env)->ExceptionCheck(env))
        return SITU_OK;
    (*env)->ExceptionClear(env); /* The loop meets the same fault where it first writes, if it does. */
    return situ_fail(self->error, SITU_UNSUPPORTED, "an array that it may write cannot be written");
}

static void unlock(const host_thread *self, jobject lease)
{
    JNIEnv *env = self->env;
    if (!lease)
        return;
    jthrowable pending = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    (*env)->CallVoidMethod(env, lease, pool_of(self)->lease_close);
    (*env)->DeleteGlobalRef(env, lease);
    if (pending)
        (*env)->Throw(env, pending);
}

/* Workers that run side by side, and the log of writes, take different arrays to have different elements. */
static situ_status check_apart(const host_thread *self, const loop_arrays *arrays, const loop_array *one)
{
    VECTOR_EACH (other, &arrays->all) {
        if (one->resident && other->resident && (one->is_written || other->is_written) &&
            one->resident != other->resident && array_overlaps(one->resident, other->resident))
            return situ_fail(self->error, SITU_UNSUPPORTED, "it writes %s, which shares elements with %s",
                             array_name((one->is_written ? one : other)->resident),
                             array_name((one->is_written ? other : one)->resident));
    }
    return SITU_OK;
}

static situ_status check_use(const host_thread *self, loop_arrays *arrays, loop_array *array)
{
    if (!array->resident)
        return SITU_OK;
    const array_shape *shape = array_shape_of(array->resident);
    arrays->total_bytes += shape->size_bytes;
    VECTOR_EACH (other, &arrays->all)
        array->is_written |= other->resident == array->resident && other->is_written;
    if (shape->fortran_order && shape->rank > 1 && array_store_of(array->resident)->shard_count)
        return situ_fail(self->error, SITU_UNSUPPORTED, "%s is in Fortran order and split among devices",
                         array_name(array->resident));
    if (array->is_written && (shape->form.kind == FORM_BOOLEAN ||
                              !element_is_native(array_element_type(array->resident), shape->form)))
        return situ_fail(self->error, SITU_UNSUPPORTED, "each value that it stores must be checked to fit %s",
                         array_name(array->resident));
    return check_apart(self, arrays, array);
}

static situ_status lease_found(const host_thread *self, const loop_image *image, const general_loop *loop,
                               loop_arrays *out)
{
    size_t count = image->residents.count;
    if (count >= VM_LOOP_MOST_VIEWS)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it reaches more than %d resident arrays",
                         VM_LOOP_MOST_VIEWS);
    if (!vector_reserve(&out->all, count))
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++) {
        loop_array array = {.is_written = i < LOOP_REMEMBERED_ARRAYS && loop->arrays[i].is_written};
        SITU_TRY(bridge_keep(self->env, image->residents.items[i]->host, &array.object, self->error));
        out->all.items[out->all.count++] = array;
    }
    SITU_TRY(lock(self, out->all.items, count, &out->lease));
    VECTOR_EACH (array, &out->all)
        SITU_TRY(check_use(self, out, array));
    return begin(self, out->all.items, count, out->lease);
}

/* Another entry may have other arrays in the places of those that were written. */
situ_status arrays_lease(const host_thread *self, const loop_image *image, general_loop *loop,
                         loop_arrays *out)
{
    situ_status status = lease_found(self, image, loop, out);
    for (size_t i = 0; status != SITU_OK && i < LOOP_REMEMBERED_ARRAYS; i++)
        loop->arrays[i].is_written = false;
    return status;
}

void arrays_remove(const host_thread *self, loop_arrays *arrays, uint32_t number)
{
    loop_array *array = &arrays->all.items[number];
    unlock(self, array->lease);
    if (array->object)
        (*self->env)->DeleteGlobalRef(self->env, array->object);
    *array = (loop_array){0};
}

void arrays_release(const host_thread *self, loop_arrays *arrays)
{
    for (uint32_t i = 0; i < arrays->all.count; i++)
        arrays_remove(self, arrays, i);
    unlock(self, arrays->lease);
    vector_release(&arrays->all);
    vector_release(&arrays->files);
    *arrays = (loop_arrays){0};
}

situ_status arrays_add(const host_thread *self, loop_arrays *arrays, jobject object, uint32_t *number)
{
    for (*number = 0; *number < arrays->all.count && arrays->all.items[*number].object;)
        ++*number;
    if (*number == VM_LOOP_MOST_VIEWS)
        return situ_fail(self->error, SITU_UNSUPPORTED, "it reaches more than %d resident arrays",
                         VM_LOOP_MOST_VIEWS);
    if (*number == arrays->all.count && !vector_push(&arrays->all, (loop_array){0}))
        return situ_fail_memory(self->error);
    loop_array *array = &arrays->all.items[*number];
    SITU_TRY(bridge_keep(self->env, object, &array->object, self->error));
    SITU_TRY(lock(self, array, 1, &array->lease));
    SITU_TRY(check_use(self, arrays, array));
    return begin(self, array, 1, array->lease);
}

bool arrays_find(const host_thread *self, const loop_arrays *arrays, jobject object, uint32_t *number)
{
    for (*number = 0; *number < arrays->all.count; ++*number)
        if ((*self->env)->IsSameObject(self->env, arrays->all.items[*number].object, object))
            return true;
    return false;
}

const resident_array *arrays_most_spread(const loop_arrays *arrays)
{
    const resident_array *largest = NULL;
    VECTOR_EACH (array, &arrays->all) {
        if (array->resident && array_store_of(array->resident)->shard_count &&
            (!largest || array_shape_of(array->resident)->size_bytes > array_shape_of(largest)->size_bytes))
            largest = array->resident;
    }
    return largest;
}

bool arrays_admit(const loop_arrays *arrays, uint32_t device)
{
    VECTOR_EACH (array, &arrays->all)
        if (array->resident && !store_admits(array_store_of(array->resident), device))
            return false;
    return true;
}

uint32_t arrays_device_of(const resident_array *array, int64_t position)
{
    const array_store *store = array_store_of(array);
    const array_shape *shape = array_shape_of(array);
    if (!store->shard_count || position < 0 || (uint64_t)position >= shape->length)
        return UINT32_MAX;
    return store->shards[store_shard_of(store, (uint64_t)position / (shape->length / shape_rows(shape)))]
        .device;
}

situ_status arrays_check_files(const host_thread *self, const loop_arrays *arrays)
{
    return device_run(pool_of(self)->home->devices, NULL, 0, arrays->files.items, arrays->files.count,
                      self->error);
}

void arrays_note_lost_writes(const loop_arrays *arrays)
{
    VECTOR_EACH (array, &arrays->all)
        if (array->resident && array->is_written)
            array_note_lost_writes(array->resident);
}
