#include "runtime/marshal/plain_values.h"

#include "runtime/marshal/proxies.h"

enum { MAX_DEPTH = 4, LOWEST_CACHED = -128, HIGHEST_CACHED = 127 };

static situ_status is_unchanging(const host_thread *self, jobject object, layout *shape, unsigned depth,
                                 bool *out);

static situ_status part_is_unchanging(const host_thread *self, jobject part, unsigned depth, bool *out)
{
    uint64_t handle;
    layout *shape;
    SITU_TRY(proxies_handle(self, part, &handle));
    *out = !handle;
    if (handle)
        return SITU_OK;
    SITU_TRY(layout_of_object(self, part, &shape));
    return is_unchanging(self, part, shape, depth, out);
}

static situ_status is_unchanging(const host_thread *self, jobject object, layout *shape, unsigned depth,
                                 bool *out)
{
    crossing_form form = shape->form;
    *out = form == CROSS_RECORD
               ? depth < MAX_DEPTH
               : form == CROSS_STRING || form == CROSS_BOX || form == CROSS_ENUM || form == CROSS_MIRROR;
    if (form != CROSS_RECORD || shape->owns_parts)
        return SITU_OK;
    SITU_TRY(layout_prepare_fields(self, shape));
    for (size_t i = 0; *out && i < shape->slot_count; i++) {
        const layout_field *slot = &shape->slots[i];
        jobject part = slot->field->kind == JAVA_REFERENCE
                           ? (*self->env)->GetObjectField(self->env, object, slot->id)
                           : NULL;
        if (part)
            SITU_TRY(part_is_unchanging(self, part, depth + 1, out));
        host_thread_drop(self, part);
    }
    return SITU_OK;
}

situ_status plain_values_test(const host_thread *self, jobject object, layout *shape, bool *out)
{
    if (shape->form != CROSS_BOX)
        return is_unchanging(self, object, shape, 0, out);
    int64_t value = (int64_t)bridge_get_field(self->env, object,
                                              self->session->java.boxes[shape->boxed].value, shape->boxed);
    *out = !java_kind_is_floating(shape->boxed) && value >= LOWEST_CACHED && value <= HIGHEST_CACHED;
    return SITU_OK;
}
