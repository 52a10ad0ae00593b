/*
 * A register is live if some path reads it before writing it. The function is walked backwards until no
 * label's set changes. The set at its own label says which arguments it reads, and callers use that.
 */
#include "dpu/codegen/liveness.h"

void function_find_liveness(function *self)
{
    register_set arguments = self->name->live;
    for (step *each = self->last; each; each = each->previous)
        if (each->kind == STEP_LABEL)
            each->target->live = 0;
    /* Calls of the function itself go by the last result, which can only be too large. */
    self->name->live = arguments;
    register_set live = 0;
    for (bool changed = true; changed;) {
        changed = false;
        live = 0;
        for (step *each = self->last; each && each != self->first; each = each->previous) {
            if (each->kind == STEP_LABEL) {
                changed |= each->target->live != live;
                each->live = each->target->live = live;
                continue;
            }
            each->live = (step_goes_on(each) ? live : 0) | (each->target ? each->target->live : 0);
            live = (each->live & ~step_writes(each)) | step_reads(each);
        }
    }
    self->name->live = self->first->live = live;
}
