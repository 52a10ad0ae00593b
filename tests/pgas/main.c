/* Runs on 2 to 4 ranks. With "own-mpi" it starts and ends MPI itself; with "unhandled" it errs at once. */
#include <mpi.h>

#include "tests/pgas/check.h"

int main(int argc, char **argv)
{
    int owns_mpi = argc > 1 && !strcmp(argv[1], "own-mpi");
    if (owns_mpi)
        MPI_Init(&argc, &argv);
    CHECK(situ_pgas_init(&argc, &argv) == 0);
    if (argc > 1 && !strcmp(argv[1], "unhandled"))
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
    else
        situ_pgas_finalize();
    return 0;
}
