#include "tests/pgas/check.h"

static char last_message[256];

static void keep(const char *message)
{
    (void)snprintf(last_message, sizeof last_message, "%s", message);
}

#define REFUSED(call, cause) (*last_message = 0, (void)(call), CHECK(strstr(last_message, (cause))))

void check_misuse(void)
{
    situ_pgas_on_error(keep);
    situ_shared *array = situ_shared_alloc(10, sizeof(int64_t), 3);
    situ_lock *lock = situ_lock_alloc();
    int64_t buffer[4];
    for (size_t i = 0; i < 20; i++)
        (void)situ_get_i64(array, i / 2);
    REFUSED(situ_get_i64(array, 10), "index 10 is out of range for array");
    REFUSED(situ_put_strict_i64(array, SIZE_MAX, 1), "out of range");
    REFUSED(situ_get_i32(array, 9), "has elements of 8 bytes, not 4");
    REFUSED(situ_put_f32(array, 9, 1), "wrong element type");
    REFUSED(situ_memget(buffer, array, 8, 3), "3 elements from index 8");
    REFUSED(situ_memput(array, 2, buffer, SIZE_MAX), "out of range");
    REFUSED(situ_get_i64(NULL, 0), "the array is NULL");
    REFUSED(situ_wait(), "no situ_notify");
    REFUSED(situ_lock_release(lock), "does not hold lock");
    situ_lock_acquire(lock);
    REFUSED(situ_lock_acquire(lock), "already holds lock");
    situ_lock_release(lock);
    situ_notify();
    REFUSED(situ_barrier(), "has had no situ_wait");
    situ_wait();
    REFUSED(situ_shared_alloc(SIZE_MAX, 8, 1), "bytes or more on one rank");
    REFUSED(situ_shared_alloc(1, 0, 1), "an element has 0 bytes");
    REFUSED(situ_shared_alloc(1 + (size_t)situ_pgas_rank(), 8, 1), "did not all make this call");
    situ_put_i64(array, 3 * (size_t)situ_pgas_rank(), 1);
    situ_shared_free(array);
    REFUSED(situ_get_i64(array, 9), "has been freed");
    REFUSED(situ_put_i64(array, 3 * (size_t)situ_pgas_rank(), 1), "has been freed");
    REFUSED(situ_shared_free(array), "has been freed");
    situ_shared_free(situ_shared_alloc(0, 8, 0));
    situ_pgas_on_error(NULL);
}
