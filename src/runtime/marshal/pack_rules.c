/*
 * What a reference becomes depends on its target (layout.h), and on the mode in which its holder is packed:
 *
 *     a proxy of this device            the reference in its handle
 *     an object with a replica          that replica, unless a plain copy is wanted
 *     an enum, a Class, a PrintStream   a lasting replica
 *     a resident array                  a replica without the elements, which keeps the original alive
 *     a value or an array               a new replica, or a plain copy
 *     another object                    the same, but among values an error unless a static field reaches it
 *     a proxy of another device         in shared state a replica (promotion.h), and otherwise an error
 *     a thread, an open file, ...       in shared state an empty replica, and otherwise an error
 */
#include "runtime/marshal/pack_rules.h"

#include <string.h>

#include "base/text.h"
#include "runtime/marshal/originals.h"
#include "runtime/marshal/plain_values.h"
#include "runtime/marshal/singletons.h"

enum { MOST_GRAPH_VALUES = 1 << 16 };

situ_status pack_rules_refuse(const packer *packing, const java_class *class, const char *reason)
{
    situ_error *error = packing->self->error;
    uint32_t device = packing->image->device->number;
    const java_class *holder = packing->holder;
    if (!holder)
        return situ_fail(error, SITU_INVALID, "a %s cannot cross to device %u: %s", class_name_of(class).text,
                         device, reason);
    return situ_fail(error, SITU_INVALID, "a %s, held by a %s, cannot cross to device %u: %s",
                     class_name_of(class).text, holder->is_hidden ? "lambda" : class_name_of(holder).text,
                     device, reason);
}

/* Whether an object among values is static state: a static field reaches it, or has done so. */
situ_status pack_rules_is_static_state(const packer *packing, jobject object, bool *out)
{
    const host_thread *self = packing->self;
    const bridge *java = &self->session->java;
    *out = !packing->is_trial &&
           (originals_find(self, object) ||
            (*self->env)->CallStaticBooleanMethod(self->env, java->static_state, java->is_in_static, object));
    return host_thread_check(self);
}

situ_status pack_rules_check(packer *packing, jobject object, packed_object *copy)
{
    crossing_form form = copy->shape->form;
    if (form == CROSS_BOUND && copy->mode != PACK_SHARED)
        return pack_rules_refuse(packing, copy->shape->class, "it is tied to the host");
    if (form != CROSS_OBJECT || copy->mode != PACK_VALUES)
        return SITU_OK;
    if (copy->shape->is_fixed && !packing->is_trial)
        return SITU_OK;
    singleton_kind kind = NO_SINGLETON;
    if (packing->holder && packing->holder->is_platform && !packing->is_trial)
        SITU_TRY(singletons_find(packing->self, object, &kind));
    if (kind == SINGLETON_OF_PLATFORM) {
        copy->mode = PACK_FROZEN;
        return SITU_OK;
    }
    bool is_shared;
    SITU_TRY(pack_rules_is_static_state(packing, object, &is_shared));
    copy->mode = PACK_SHARED;
    if (is_shared)
        return SITU_OK;
    return pack_rules_refuse(
        packing, copy->shape->class,
        "it is not a value and lives on the host; make it with Device.create or Device.copyOf");
}

/* What stays itself in a deep copy gets the mode for its replica. */
static situ_status choose_in_deep_copy(packer *packing, jobject object, packed_object *copy)
{
    const host_thread *self = packing->self;
    bool is_value = false;
    if (copy->mode == PACK_GRAPH &&
        (packing->graph_value_count < MOST_GRAPH_VALUES || copy->shape->form == CROSS_BOX))
        SITU_TRY(plain_values_test(self, object, copy->shape, &is_value));
    if (is_value) {
        packing->graph_value_count += copy->shape->form != CROSS_BOX;
        copy->mode = PACK_VALUES;
        return SITU_OK;
    }
    singleton_kind kind;
    SITU_TRY(singletons_find(self, object, &kind));
    if (kind != NO_SINGLETON && !(*self->env)->IsSameObject(self->env, object, packing->root))
        copy->mode = kind == SINGLETON_OF_PLATFORM ? PACK_FROZEN : PACK_SHARED;
    return SITU_OK;
}

situ_status pack_rules_choose_mode(packer *packing, jobject object, packed_object *copy)
{
    crossing_form form = copy->shape->form;
    bool is_of_platform = copy->shape->class->is_platform || form == CROSS_ARRAY;
    if (form == CROSS_ENUM || form == CROSS_MIRROR || form == CROSS_STAND_IN || form == CROSS_RESIDENT)
        copy->mode = PACK_FROZEN;
    else if (pack_makes_plain_copies(copy->mode) && packing->holder)
        SITU_TRY(choose_in_deep_copy(packing, object, copy));
    if (copy->mode == PACK_FROZEN && !is_of_platform && form != CROSS_STAND_IN)
        copy->mode = PACK_SHARED;
    if (pack_lends(copy->mode) && form != CROSS_ARRAY)
        copy->mode = PACK_VALUES;
    return SITU_OK;
}

/* An object with only final fields may have been shared by its constructor, before they were all set. */
static situ_status may_change(const host_thread *self, jobject object, layout *shape, bool *out)
{
    JNIEnv *env = self->env;
    *out = shape->can_change && (shape->form != CROSS_ARRAY || pack_length_of(self, object, shape) > 0);
    if (*out || shape->form != CROSS_OBJECT || shape->class->is_platform)
        return SITU_OK;
    SITU_TRY(layout_prepare_fields(self, shape));
    for (size_t i = 0; !*out && i < shape->slot_count; i++) {
        const layout_field *slot = &shape->slots[i];
        java_kind kind = slot->field->kind;
        jobject part = kind == JAVA_REFERENCE ? (*env)->GetObjectField(env, object, slot->id) : NULL;
        *out = !part && !bridge_get_field(env, object, slot->id, kind);
        host_thread_drop(self, part);
    }
    return SITU_OK;
}

/* The array in which List.of keeps more than two elements. Others keep theirs in fields. */
static bool is_part_of_fixed_collection(const packer *packing, const layout *shape)
{
    const char *holder = packing->holder ? packing->holder->name : "";
    return shape->form == CROSS_ARRAY && text_starts_with(holder, "java/util/ImmutableCollections$") &&
           holder[strlen(holder) - 1] == 'N';
}

situ_status pack_rules_needs_watch(const packer *packing, jobject object, packed_object copy, bool *out)
{
    *out = false;
    if (copy.mode == PACK_FROZEN || is_part_of_fixed_collection(packing, copy.shape))
        return SITU_OK;
    return may_change(packing->self, object, copy.shape, out);
}
