/*
 * Starting and ending, beside the program's own use of MPI. Whoever starts MPI ends it, and the library
 * always stops first: at situ_pgas_finalize, or else as MPI_Finalize begins. Each rank learns whether all
 * others have started or settled their writes, so that all succeed or fail together.
 */
#include <stdio.h>

#include "pgas/runtime.h"

static bool has_mpi_ended(void)
{
    int ended;
    MPI_Finalized(&ended);
    return ended;
}

/*
 * The server's thread calls MPI, so a program that starts MPI itself must get MPI_THREAD_MULTIPLE. These see
 * to that through the standard's profiling interface. They also let it start and end MPI before or after the
 * library: if it starts MPI at all, MPI is the program's to end.
 */
int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    (void)required;
    if (!pgas.owns_mpi || has_mpi_ended())
        return PMPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, provided);
    pgas.owns_mpi = false;
    return MPI_Query_thread(provided);
}

int MPI_Init(int *argc, char ***argv)
{
    int provided;
    return MPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &provided);
}

int MPI_Finalize(void)
{
    return pgas.owns_mpi && has_mpi_ended() ? MPI_SUCCESS : PMPI_Finalize();
}

static void release(void)
{
    VECTOR_EACH (array, &pgas.slots)
        if (*array)
            runtime_release_array(*array);
    vector_release(&pgas.slots);
    cache_destroy(pgas.cache);
    if (pgas.client.server)
        server_stop(pgas.client.server);
    MPI_Comm_free(&pgas.client.communicator);
    pgas = (pgas_runtime){.rank = pgas.rank,
                          .owns_mpi = pgas.owns_mpi,
                          .run = pgas.run + 1,
                          .on_error = pgas.on_error,
                          .handles = pgas.handles};
}

static situ_status stop(situ_error *error)
{
    if (pgas.notified)
        situ_wait();
    runtime_close_runs();
    SITU_TRY(runtime_agree(COLLECTIVE_FINALIZE, (uint64_t[COLLECTIVE_VALUES]){0},
                           cache_settle(pgas.cache, error), error));
    release();
    return SITU_OK;
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while MPI still works. */
static int stop_with_mpi(MPI_Comm communicator, int key, void *value, void *state)
{
    (void)communicator, (void)key, (void)value, (void)state;
    if (pgas.cache)
        RUNTIME_CALL("MPI_Finalize", stop(&error));
    return MPI_SUCCESS;
}

static situ_status join_mpi(int *argc, char ***argv, situ_error *error)
{
    int started, level, key;
    if (has_mpi_ended())
        return situ_fail(error, SITU_UNAVAILABLE, "MPI has ended, and cannot be started again");
    MPI_Initialized(&started);
    if (!started) {
        MPI_Init(argc, argv);
        pgas.owns_mpi = true;
    }
    MPI_Query_thread(&level);
    if (level != MPI_THREAD_MULTIPLE)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "MPI runs without MPI_THREAD_MULTIPLE; ask for it, or link situ-pgas before MPI");
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, stop_with_mpi, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    return SITU_OK;
}

static situ_status start_parts(situ_error *error)
{
    cache_options options = CACHE_DEFAULT_OPTIONS;
    SITU_TRY(cache_options_from_environment(&options, error));
    SITU_TRY(server_start(pgas.client.communicator, &pgas.client.server, error));
    cache_transport transport = client_transport(&pgas.client, (int)pgas.ranks);
    return cache_create(&options, &transport, &pgas.cache, error);
}

static situ_status start(int *argc, char ***argv, situ_error *error)
{
    if (pgas.cache)
        return situ_fail(error, SITU_INVALID, "the library is already running");
    SITU_TRY(join_mpi(argc, argv, error));
    int rank, ranks;
    MPI_Comm_dup(MPI_COMM_WORLD, &pgas.client.communicator);
    MPI_Comm_set_errhandler(pgas.client.communicator, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(pgas.client.communicator, &rank);
    MPI_Comm_size(pgas.client.communicator, &ranks);
    pgas.rank = (uint32_t)rank;
    pgas.ranks = (uint32_t)ranks;
    situ_status status =
        runtime_agree(COLLECTIVE_INIT, (uint64_t[COLLECTIVE_VALUES]){0}, start_parts(error), error);
    if (status != SITU_OK)
        release();
    return status;
}

int situ_pgas_init(int *argc, char ***argv)
{
    situ_error error;
    if (start(argc, argv, &error) == SITU_OK)
        return 0;
    (void)fprintf(stderr, "situ-pgas: situ_pgas_init: %s\n", error.message);
    return -1;
}

void situ_pgas_finalize(void)
{
    if (pgas.run && has_mpi_ended())
        return;
    RUNTIME_CALL(__func__, stop(&error));
    if (pgas.owns_mpi && !pgas.cache)
        PMPI_Finalize();
}
