/* situ-node: the program of each MPI rank but the first. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "node/server.h"

enum { EXIT_USAGE = 2, TIMER_SLACK_NANOS = 5000 };

static int print_usage(FILE *stream, int status)
{
    fputs("Usage: mpiexec -n 1 situ run --device node PROGRAM... : -n N situ-node\n\n"
          "A storage node of Situ. 'situ run --device node' also starts nodes by itself.\n",
          stream);
    return status;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts("situ-node " NODE_VERSION) < 0;
    if (argc == 2 && strcmp(argv[1], "--help") == 0)
        return print_usage(stdout, EXIT_SUCCESS);
    const char *rank = getenv("PMIX_RANK");
    if (argc > 1 || !rank || strcmp(rank, "0") == 0)
        return print_usage(stderr, EXIT_USAGE);

    /* The default slack would add 50 microseconds to each of the transport's short sleeps. */
    prctl(PR_SET_TIMERSLACK, TIMER_SLACK_NANOS);
    node_greeting greeting;
    node_greeting_fill(&greeting);
    node_transport *transport = situ_mpi_join();
    situ_error error = {.message = "cannot start MPI"};
    if (!transport || node_serve(transport, &greeting, &error) != SITU_OK) {
        fprintf(stderr, "situ-node: %s\n", error.message);
        return EXIT_FAILURE;
    }
    transport->finish(transport);
    return EXIT_SUCCESS;
}
