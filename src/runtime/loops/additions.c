#include "runtime/loops/additions.h"

#include "runtime/loops/pool.h"

situ_status additions_check_threads(const host_thread *self, const loop_image *image)
{
    const worker_pool *pool = pool_of(self);
    bool is_shared =
        image->synchronising &&
        (*self->env)->CallStaticBooleanMethod(self->env, pool->threads_class, pool->other_threads_exist);
    SITU_TRY(host_thread_check(self));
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
