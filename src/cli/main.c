/* The `situ` command: picks a subcommand. */
#include <stdio.h>
#include <string.h>

#include "cli/run_command.h"
#include "cli/sim_command.h"
#include "cli/usage.h"

static const char help[] =
    "Situ runs a Java program whose objects live on near-data devices.\n"
    "\n"
    "Usage:\n"
    "  situ run [OPTIONS] FILE.java [ARGS...]   run a Java program\n"
    "  situ sim PROGRAM.dpu [OPTIONS]           run a DPU executable on the simulator\n"
    "  situ --help | --version\n"
    "\n"
    "'situ run --help' and 'situ sim --help' list the options.\n";

int main(int argc, char **argv)
{
    static const char *const commands[] = {"run", "sim", "--help", "--version"};
    if (argc < 2) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    const char *command = argv[1];
    if (strcmp(command, "run") == 0)
        return run_command(argc - 1, argv + 1);
    if (strcmp(command, "sim") == 0)
        return sim_command(argc - 1, argv + 1);
    if (strcmp(command, "--version") == 0)
        return puts("situ " SITU_VERSION) < 0;
    if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0 || strcmp(command, "help") == 0)
        return fputs(help, stdout) < 0;
    usage_unknown("command", command, commands, sizeof commands / sizeof *commands);
    return EXIT_USAGE;
}
