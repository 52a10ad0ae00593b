/*
 * Runs on 2 to 4 ranks. With "own-mpi" it starts MPI before the library and ends it first, and with
 * "late-mpi" it does both afterwards. With "unhandled" it errs at once.
 */
#include <mpi.h>

#include "tests/pgas/check.h"

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    bool owns_mpi = !strcmp(mode, "own-mpi"), is_late = !strcmp(mode, "late-mpi");
    if (owns_mpi)
        MPI_Init(&argc, &argv);
    CHECK(situ_pgas_init(&argc, &argv) == 0);
    if (is_late)
        CHECK(MPI_Init(&argc, &argv) == MPI_SUCCESS);
    if (!strcmp(mode, "unhandled"))
        (void)situ_get_i64(situ_shared_alloc(1, sizeof(int64_t), 1), (size_t)situ_pgas_rank());
    check_litmus_tests();
    bool cached = !getenv("SITU_CACHE");
    if (cached)
        check_traces();
    check_inline_accesses(cached);
    check_synchronisation();
    check_misuse();
    if (owns_mpi)
        MPI_Finalize();
    situ_pgas_finalize();
    if (is_late)
        CHECK(MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS);
    if (!owns_mpi)
        CHECK(MPI_Finalize() == MPI_SUCCESS);
    return 0;
}
