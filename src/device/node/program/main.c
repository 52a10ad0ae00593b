/* situ-node: the program of a node, as a child of the host or as an MPI rank, and the relay of ssh logins. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "device/node/children.h"
#include "device/node/login.h"
#include "device/node/mpi.h"
#include "device/node/program/parent.h"
#include "device/node/program/relay.h"
#include "device/node/program/server.h"

enum { EXIT_USAGE = 2, TIMER_SLACK_NANOS = 5000 };

static int print_usage(FILE *stream, int status)
{
    fputs("Usage: mpiexec -n 1 situ run --device node PROGRAM... : -n N situ-node\n\n"
          "A storage node of Situ. 'situ run' also starts nodes by itself, with --device node or --via.\n",
          stream);
    return status;
}

/* As in a JVM: a write past `ulimit -f` is an error, and as many files may be open as the system allows. */
static void meet_limits(void)
{
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static situ_status join_job(node_transport **out, situ_error *error)
{
    /* The default slack would add 50 microseconds to each of the transport's short sleeps. */
    prctl(PR_SET_TIMERSLACK, TIMER_SLACK_NANOS);
    node_mpi_joiner *join;
    SITU_TRY(node_mpi_load(NODE_MPI_FROM_PROGRAM, &join, error));
    *out = join();
    return *out ? SITU_OK : situ_fail(error, SITU_UNAVAILABLE, "cannot start MPI");
}

static situ_status serve(bool is_child, situ_error *error)
{
    node_greeting greeting;
    node_greeting_fill(&greeting);
    node_transport *transport;
    SITU_TRY(is_child ? parent_join(&transport, error) : join_job(&transport, error));
    SITU_TRY(node_serve(transport, &greeting, error));
    transport->finish(transport);
    return SITU_OK;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts("situ-node " NODE_VERSION) < 0;
    if (argc == 2 && strcmp(argv[1], "--help") == 0)
        return print_usage(stdout, EXIT_SUCCESS);
    bool is_child = argc == 2 && strcmp(argv[1], NODE_CHILD_ARGUMENT) == 0;
    bool is_relay = argc == 2 && strcmp(argv[1], NODE_RELAY_ARGUMENT) == 0;
    const char *rank = getenv("PMIX_RANK");
    if (!is_child && !is_relay && (argc > 1 || !rank || strcmp(rank, "0") == 0))
        return print_usage(stderr, EXIT_USAGE);
    meet_limits();
    situ_error error;
    if ((is_relay ? relay_serve(&error) : serve(is_child, &error)) == SITU_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "situ-node: %s\n", error.message);
    return EXIT_FAILURE;
}
