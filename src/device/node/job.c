/*
 * Chooses how the host reaches its nodes, and ends them with the set or with the process.
 *
 *     the options name a server              the nodes are on or behind it, through ssh (via.h)
 *     this process is a rank of an MPI job   it joins that job, whose other ranks are the nodes
 *     all hosts are this machine             the nodes are its children (children.h), with no MPI
 *     otherwise                              it starts an MPI job of its own (launcher.h)
 *
 * A process has one set of nodes at a time, and can join MPI only once, so the state is global. At exit, idle
 * nodes are dismissed in good order; busy ones are stopped, if this process started them.
 */
#include "device/node/job.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/node/children.h"
#include "device/node/launcher.h"
#include "device/node/node.h"
#include "device/node/via.h"

static struct {
    atomic_bool is_taken;
    bool has_joined_mpi;      /* which a process can do only once */
    situ_error login_failure; /* kept, lest each use of Situ ask for the password or wait again */
    node_launcher *launcher;
    node_transport *transport;
    void (*stop_transport)(node_transport *self); /* NULL for MPI */
    void (*finish_transport)(node_transport *self);
    device_set *set;
} job;

static void finish(node_transport *transport)
{
    job.set = NULL;
    job.finish_transport(transport);
    if (job.launcher)
        launcher_stop(job.launcher, true);
    job.is_taken = job.has_joined_mpi;
}

/* It runs after the JVM's shutdown hooks, which may still need the nodes. */
static void end_with_process(void)
{
    if (!job.set || nodes_dismiss_if_idle(job.set))
        return;
    if (job.launcher)
        launcher_stop(job.launcher, false);
    else if (job.stop_transport)
        job.stop_transport(job.transport);
}

/* This code is in lib/situ, in the build folder as after installation. */
static situ_status locate(const char *name, char path[PATH_MAX], situ_error *error)
{
    Dl_info self;
    const char *library = dladdr(&job, &self) ? self.dli_fname : "";
    char relative[PATH_MAX];
    snprintf(relative, sizeof relative, "%.*s../../%s", (int)(basename(library) - library), library, name);
    if (!realpath(relative, path))
        return situ_fail(error, SITU_UNAVAILABLE, "nodes need %s: %s", relative, strerror(errno));
    return SITU_OK;
}

static situ_status load_mpi(node_mpi_joiner **out, situ_error *error)
{
    return node_mpi_load("$ORIGIN/libsitu-mpi.so", out, error);
}

static situ_status join_mpi(node_mpi_joiner *join, node_transport **out, situ_error *error)
{
    job.has_joined_mpi = true;
    job.stop_transport = NULL;
    *out = job.launcher ? launcher_join(job.launcher, join) : join();
    if (*out)
        return SITU_OK;
    if (job.launcher)
        launcher_stop(job.launcher, false);
    return situ_fail(error, SITU_UNAVAILABLE,
                     "cannot start MPI for several threads, or the program has started it already");
}

static situ_status join_job(const char *rank, const device_options *options, node_transport **out,
                            situ_error *error)
{
    if (strcmp(rank, "0") != 0)
        return situ_fail(
            error, SITU_INVALID,
            "the Java program must be rank 0 of its MPI job, not rank %s; the others run situ-node", rank);
    if (options->hosts)
        return situ_fail(error, SITU_INVALID, "in an MPI job the nodes are placed already, so give no hosts");
    node_mpi_joiner *join;
    SITU_TRY(load_mpi(&join, error));
    return join_mpi(join, out, error);
}

static void report_lost_rank(const char *said)
{
    fprintf(stderr,
            "situ: a node has died or was lost, so the run ends here. Node N is MPI rank N + 1.%s%s\n",
            *said ? "\nOpen MPI says:" : "", said);
}

static situ_status log_in(const char *server, const node_hosts *hosts, const char *program,
                          node_transport **out, situ_error *error)
{
    job.stop_transport = via_stop;
    if (job.login_failure.status == SITU_OK && via_start(server, hosts, program, out, error) != SITU_OK)
        job.login_failure = *error;
    if (job.login_failure.status != SITU_OK)
        *error = job.login_failure;
    return job.login_failure.status;
}

static situ_status start_nodes(const device_options *options, arena *memory, node_transport **out,
                               situ_error *error)
{
    node_hosts hosts;
    SITU_TRY(node_hosts_parse(options, memory, &hosts, error));
    char program[PATH_MAX];
    SITU_TRY(locate("bin/situ-node", program, error));
    if (options->via)
        return log_in(options->via, &hosts, program, out, error);
    if (node_hosts_are_local(&hosts)) {
        job.stop_transport = children_stop;
        return children_start(program, hosts.node_count, out, error);
    }
    node_mpi_joiner *join;
    SITU_TRY(load_mpi(&join, error));
    SITU_TRY(launcher_start(&hosts, program, report_lost_rank, &job.launcher, error));
    return join_mpi(join, out, error);
}

/* Both Open MPI's mpiexec and `srun --mpi=pmix` set PMIX_RANK. */
situ_status device_open_node(const device_options *options, situ_counters *counters, device_set **out,
                             situ_error *error)
{
    if (atomic_exchange(&job.is_taken, true))
        return situ_fail(error, SITU_UNAVAILABLE,
                         "this process has had its nodes, and cannot start them twice");
    const char *rank = options->via ? NULL : getenv("PMIX_RANK");
    arena memory = {0};
    node_transport *transport;
    situ_status status =
        rank ? join_job(rank, options, &transport, error) : start_nodes(options, &memory, &transport, error);
    arena_release(&memory);
    if (status != SITU_OK) {
        job.is_taken = job.has_joined_mpi;
        return status;
    }
    job.transport = transport;
    job.finish_transport = transport->finish;
    transport->finish = finish;
    if (nodes_open(transport, options, counters, &job.set, error) != SITU_OK)
        return options->via ? situ_error_prefix(error, "via %s", options->via) : error->status;
    atexit(end_with_process);
    *out = job.set;
    return SITU_OK;
}
