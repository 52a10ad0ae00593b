#include "runtime/requests/statics.h"

#include "bytecode/classfile/statics.h"
#include "runtime/core/unlocked_call.h"
#include "runtime/marshal/lent_arrays.h"
#include "runtime/marshal/pack.h"
#include "runtime/marshal/singletons.h"
#include "runtime/sharing/cells.h"
#include "runtime/sharing/sharing.h"

situ_status statics_initialize(const host_thread *self, remote *const *devices, size_t count,
                               java_class *class)
{
    if (!java_needs_initialization(class))
        return SITU_OK;
    for (size_t i = 0; !class->is_platform && i < count; i++) {
        SITU_TRY(lent_arrays_share(self, devices[i]));
        SITU_TRY(sharing_pause(self, devices[i]));
    }
    unlocked_call call;
    SITU_TRY(unlocked_call_begin(self, &call, jvm_class_handle(class)));
    situ_status status = jvm_initialize(self->env, class, self->error);
    unlocked_call_end(self, &call);
    return status;
}

/* Nothing writes the arrays that javac makes for enums and switches. */
static situ_status place_final(const host_thread *self, remote *device, const java_field *field,
                               jobject value, vm_ref *out)
{
    if (field->owner->is_platform || (field->access & JAVA_SYNTHETIC && field->descriptor[0] == '['))
        return pack_constant(self, device, value, out);
    const static_table *as_table;
    SITU_TRY(uses_table_of(&self->session->sharing.uses, field, &as_table, self->error));
    return as_table ? pack_table(self, device, as_table, value, out)
                    : pack_lasting(self, device, PACK_SHARED, value, out);
}

situ_status statics_final_value(const host_thread *self, remote *device, const java_field *field, vm_ref *out)
{
    jvalue value;
    SITU_TRY(statics_initialize(self, &device, 1, field->owner));
    SITU_TRY(singletons_note(self, field->owner));
    SITU_TRY(jvm_read_static(self->env, field, &value, self->error));
    return cells_name_field(self, field, place_final(self, device, field, value.l, out));
}

situ_status statics_cell(const host_thread *self, remote *device, const java_field *field, vm_ref *out)
{
    static_cell *cell;
    SITU_TRY(statics_initialize(self, &device, 1, field->owner));
    SITU_TRY(cells_find(self, device, field, &cell));
    *out = cell->array;
    return cell->is_sent ? SITU_OK : cells_push(self, device, cell);
}
