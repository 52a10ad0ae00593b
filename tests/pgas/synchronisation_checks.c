#include <mpi.h>
#include <stdatomic.h>

#include "tests/pgas/check.h"

enum { INCREMENTS = 40 };

static void locks_exclude(void)
{
    situ_shared *total = situ_shared_alloc(1, sizeof(int64_t), 1);
    situ_lock *outer = situ_lock_alloc(), *inner = situ_lock_alloc();
    for (int i = 0; i < INCREMENTS; i++) {
        situ_lock_acquire(inner);
        situ_put_i64(total, 0, situ_get_i64(total, 0) + 1);
        situ_lock_release(inner);
    }
    if (situ_pgas_rank() == 0)
        CHECK(situ_lock_attempt(outer));
    situ_barrier();
    CHECK(situ_get_i64(total, 0) == INCREMENTS * situ_pgas_ranks());
    CHECK(situ_pgas_rank() == 0 || !situ_lock_attempt(outer));
    situ_shared_free(total);
}

/* Rank 0 spins on its own element, inline and with no call of the library, until rank 1 has been served. */
static void a_computing_rank_serves(void)
{
    situ_shared *flag = situ_shared_alloc(1, sizeof(int64_t), 0);
    (void)situ_get_i64(flag, 0);
    situ_barrier();
    if (situ_pgas_rank() == 1) {
        CHECK(situ_get_i64(flag, 0) == 0);
        situ_put_strict_i64(flag, 0, 1);
    }
    while (situ_pgas_rank() == 0 && !situ_get_i64(flag, 0))
        atomic_signal_fence(memory_order_seq_cst);
    situ_shared_free(flag);
}

/* Rank 0 blocks in a receive for any message, which rank 1 sends only after rank 0 has served it. */
static void the_programs_messages_are_its_own(void)
{
    situ_shared *array = situ_shared_alloc(1, sizeof(int64_t), 0);
    int64_t value = 0;
    if (situ_pgas_rank() == 0) {
        MPI_Recv(&value, 1, MPI_INT64_T, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK(value == 42 && situ_get_strict_i64(array, 0) == 41);
    } else if (situ_pgas_rank() == 1) {
        situ_put_strict_i64(array, 0, 41);
        value = situ_get_i64(array, 0) + 1;
        MPI_Send(&value, 1, MPI_INT64_T, 0, 0, MPI_COMM_WORLD);
    }
    situ_shared_free(array);
}

void check_synchronisation(void)
{
    locks_exclude();
    a_computing_rank_serves();
    the_programs_messages_are_its_own();
}
