/*
 * Two loops of one method may be joined by an array:
 *
 *     int[] t = new int[n];
 *     for (...) t[i] = f(a.get(i));    the producer
 *     for (...) sum += t[i];           its only consumer
 *
 * Nothing else uses t (bytecode/analysis/regions.h), so its elements need never reach the host. Before the
 * producer runs on the devices, a resident array of zeros is allocated as a device copy of t. The producer
 * writes that, the consumer reads it, and it is then closed. The two loops are called a map region.
 *
 * While there is a device copy, the Java array is stale. So unless the devices run all of the consumer, the
 * device copy is copied back before the host's loop goes on. If t is a resident array itself it needs no
 * device copy, and the region only draws the consumer to the devices.
 */
#include "runtime/offload/joining.h"

#include "runtime/arrays/lifetime.h"
#include "runtime/offload/staged_rows.h"

/* A smaller host array crosses sooner than a resident one is allocated. */
enum { LEAST_KEPT_BYTES = 2048 };

#define REGION_EACH(region, self)                               \
    for (map_region * (region) = (self)->loop->method->regions; \
         (region) < (self)->loop->method->regions + (self)->loop->method->region_count; (region)++)

static bool is_in_local(const attempt *self, size_t array, uint32_t local)
{
    const nest *source = self->frame.source;
    const nest_input *input = &source->inputs.items[source->arrays.items[array].input];
    return input->source == NEST_FROM_LOCAL && input->index == local;
}

static bool stands_in_for(const attempt *self, const map_region *region, const array_operand *array)
{
    JNIEnv *env = self->frame.user->env;
    return region->device_copy.resident &&
           (*env)->IsSameObject(env, region->device_copy.object, array->object);
}

void joining_adopt(attempt *self)
{
    REGION_EACH(region, self)
    {
        for (size_t i = 0;
             region->link.consumer == loop_number(self->loop) && i < self->frame.source->arrays.count; i++) {
            array_operand *array = &self->frame.arrays[i];
            bool is_stood_in = stands_in_for(self, region, array);
            if (is_stood_in)
                array->resident = region->device_copy.resident;
            self->follows_producer |= region->is_produced && array->resident &&
                                      (is_stood_in || is_in_local(self, i, region->link.local));
        }
    }
}

static map_region *region_produced(const attempt *self, size_t array)
{
    REGION_EACH(region, self)
    {
        if (region->link.producer == loop_number(self->loop) && is_in_local(self, array, region->link.local))
            return region;
    }
    return NULL;
}

/* Only rows that each device writes in place are worth keeping, and only if the consumer can use them. */
bool joining_keeps(const attempt *self, const nest_facts *facts, size_t array)
{
    const map_region *region = region_produced(self, array);
    const array_operand *kept = &self->frame.arrays[array];
    if (!region || kept->resident || self->is_resumed || facts->may_stop || nest_ends_by_stop(facts->nest) ||
        !facts->arrays[array].is_written || facts->arrays[array].is_summed ||
        operand_bytes(kept, operand_all_rows(kept)) < LEAST_KEPT_BYTES)
        return false;
    const offered_loop *consumer = &self->loop->method->loops[region->link.consumer];
    return consumer->locals && !consumer->failed_lifts && !consumer->notes[OUTCOME_UNABLE].count;
}

static situ_status copy_back(const attempt *self, const array_operand *device_copy, jobject object)
{
    const host_thread *user = self->frame.user;
    kernel_devices *devices = attempt_owner(self)->devices;
    array_operand array = *device_copy;
    array.object = object;
    array.resident = NULL;
    row_copy all = {operand_all_rows(device_copy), NULL};
    arena memory = {0};
    SITU_TRY(kernel_devices_enter(devices, user));
    situ_status status = staged_rows_read(user, device_copy, &all, 1, &memory);
    if (status == SITU_OK)
        status =
            staged_rows_update(user, &array, &(row_update){UPDATE_REPLACES, all.rows, all.bytes, NULL}, 1);
    kernel_devices_leave(devices, user);
    arena_release(&memory);
    return status;
}

static situ_status retire(const attempt *self, map_region *region, bool is_needed)
{
    const host_thread *user = self->frame.user;
    array_operand device_copy = region->device_copy;
    if (!device_copy.resident)
        return SITU_OK;
    jobject object = is_needed ? (*user->env)->NewLocalRef(user->env, device_copy.object) : NULL;
    if (object)
        SITU_TRY(copy_back(self, &device_copy, object));
    region->device_copy = (array_operand){0};
    (*user->env)->DeleteWeakGlobalRef(user->env, device_copy.object);
    return array_close(user, device_copy.resident);
}

/* Without room on the devices, the array simply crosses. */
static void allocate(const attempt *self, map_region *region, array_operand *array)
{
    const host_thread *user = self->frame.user;
    uint64_t dimensions[NEST_MAX_RANK];
    for (uint32_t i = 0; i < array->rank; i++)
        dimensions[i] = (uint64_t)array->dimensions[i];
    jweak object = (*user->env)->NewWeakGlobalRef(user->env, array->object);
    if (object && array_allocate(user, operand_element_type(array->element), dimensions, array->rank,
                                 &array->resident) == SITU_OK) {
        region->device_copy = *array;
        region->device_copy.object = object;
        return;
    }
    (*user->env)->ExceptionClear(user->env);
    (*user->env)->DeleteWeakGlobalRef(user->env, object);
}

situ_status joining_add_copies(attempt *self, const nest_facts *facts)
{
    for (size_t i = 0; i < facts->nest->arrays.count; i++) {
        if (!joining_keeps(self, facts, i))
            continue;
        map_region *region = region_produced(self, i);
        SITU_TRY(retire(self, region, true));
        allocate(self, region, &self->frame.arrays[i]);
    }
    return SITU_OK;
}

static bool has_used(const attempt *self, const map_region *region)
{
    for (size_t i = 0; self->facts && i < self->facts->nest->arrays.count; i++) {
        if (self->frame.arrays[i].resident == region->device_copy.resident)
            return true;
    }
    return false;
}

static bool has_written(const attempt *self, const map_region *region)
{
    for (size_t i = 0; i < self->facts->nest->arrays.count; i++) {
        if (self->facts->arrays[i].is_written && is_in_local(self, i, region->link.local))
            return true;
    }
    return false;
}

situ_status joining_settle(const attempt *self)
{
    REGION_EACH(region, self)
    {
        bool is_own = region->device_copy.resident && has_used(self, region);
        if (region->link.producer == loop_number(self->loop)) {
            region->is_produced = self->is_complete && has_written(self, region);
            if (is_own && !self->is_complete)
                SITU_TRY(retire(self, region, false));
        } else if (region->link.consumer == loop_number(self->loop)) {
            region->was_joined |= self->follows_producer && self->is_complete;
            region->is_produced = false;
            SITU_TRY(retire(self, region, !(is_own && self->is_complete)));
        }
    }
    return SITU_OK;
}
