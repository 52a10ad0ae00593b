#include "runtime/loops/additions.h"

#include "runtime/loops/pool.h"

situ_status additions_check_threads(const host_thread *self, const loop_image *image)
{
    bool is_shared = false;
    if (image->synchronising)
        SITU_TRY(pool_has_other_threads(self, &is_shared));
    return is_shared ? situ_fail(self->error, SITU_UNSUPPORTED,
                                 "it uses a %s, through which it may synchronise with other threads",
                                 class_name_of(image->synchronising).text)
                     : SITU_OK;
}

/* A resident array among what was added has no view and no lease. */
situ_status additions_send(const host_thread *self, loop_image *image, size_t resident_count)
{
    if (image->residents.count != resident_count) {
        image->is_broken = true;
        return image_ask_for_restart(self, image);
    }
    situ_status status = additions_check_threads(self, image);
    image->is_broken |= status != SITU_OK;
    return status == SITU_OK ? image_send(self, image) : status;
}
