#include "device/node_job.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/node.h"
#include "device/node_launcher.h"

/* MPI can be used once in a process, so this is the process's. */
static struct {
    atomic_bool is_taken;
    node_launcher *launcher; /* NULL in a job that someone else started */
    void (*finish_mpi)(node_transport *self);
    device_set *set;
} job;

static void finish(node_transport *transport)
{
    job.set = NULL;
    job.finish_mpi(transport);
    if (job.launcher)
        launcher_stop(job.launcher, true);
}

/* It runs after the JVM's shutdown hooks, which may still need the nodes. */
static void end_with_process(void)
{
    if (job.set && !nodes_dismiss_if_idle(job.set) && job.launcher)
        launcher_stop(job.launcher, false);
}

/* This code is in lib/situ, in the build folder as after installation. */
static situ_status locate(const char *name, char path[PATH_MAX], situ_error *error)
{
    Dl_info self;
    const char *library = dladdr(&job, &self) ? self.dli_fname : "";
    const char *slash = strrchr(library, '/');
    char relative[PATH_MAX];
    snprintf(relative, sizeof relative, "%.*s../../%s", slash ? (int)(slash + 1 - library) : 0, library,
             name);
    if (!realpath(relative, path))
        return situ_fail(error, SITU_UNAVAILABLE, "nodes need %s: %s", relative, strerror(errno));
    return SITU_OK;
}

static situ_status load_mpi(node_transport_opener **out, situ_error *error)
{
    char path[PATH_MAX];
    SITU_TRY(locate("lib/situ/libsitu-mpi.so", path, error));
    void *library = dlopen(path, RTLD_NOW);
    *out = library ? (node_transport_opener *)dlsym(library, "situ_mpi_join") : NULL;
    if (!*out)
        return situ_fail(error, SITU_UNAVAILABLE, "nodes need Open MPI (Debian's openmpi-bin): %s",
                         dlerror());
    return SITU_OK;
}

/* Both Open MPI's mpiexec and `srun --mpi=pmix` set PMIX_RANK. */
static situ_status prepare(const device_options *options, node_transport_opener **join, situ_error *error)
{
    SITU_TRY(load_mpi(join, error));
    const char *rank = getenv("PMIX_RANK");
    if (rank && strcmp(rank, "0") != 0)
        return situ_fail(
            error, SITU_INVALID,
            "the Java program must be rank 0 of its MPI job, not rank %s; the others run situ-node", rank);
    if (rank && options->hosts)
        return situ_fail(error, SITU_INVALID, "in an MPI job the nodes are placed already, so give no hosts");
    if (rank)
        return SITU_OK;
    char program[PATH_MAX];
    SITU_TRY(locate("bin/situ-node", program, error));
    return launcher_start(options, program, &job.launcher, error);
}

situ_status device_open_node(const device_options *options, situ_counters *counters, device_set **out,
                             situ_error *error)
{
    if (atomic_exchange(&job.is_taken, true))
        return situ_fail(error, SITU_UNAVAILABLE,
                         "this process has had its nodes, and MPI cannot start twice");
    node_transport_opener *join;
    situ_status status = prepare(options, &join, error);
    if (status != SITU_OK) {
        job.is_taken = false;
        return status;
    }
    node_transport *transport = job.launcher ? launcher_join(job.launcher, join) : join();
    if (!transport) {
        if (job.launcher)
            launcher_stop(job.launcher, false);
        return situ_fail(error, SITU_UNAVAILABLE,
                         "cannot start MPI for several threads, or the program has started it already");
    }
    job.finish_mpi = transport->finish;
    transport->finish = finish;
    SITU_TRY(nodes_open(transport, options, counters, &job.set, error));
    atexit(end_with_process);
    *out = job.set;
    return SITU_OK;
}
