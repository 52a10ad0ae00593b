/* The `situ` command: picks a subcommand. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "cli/doctor_command.h"
#include "cli/info_command.h"
#include "cli/run_command.h"
#include "cli/sim_command.h"
#include "cli/usage.h"

/* The manual page and the shell's completion find these, and their options, in the help texts. */
static const struct {
    const char *name;
    int (*perform)(int argc, char **argv);
    const char *operands;
    const char *help;
} commands[] = {
    {"run", run_command, "[OPTIONS] FILE.java [ARGS...]", "run a Java program"},
    {"explain", explain_command, "[OPTIONS] FILE.java [ARGS...]", "run it, and say where each loop nest ran"},
    {"info", info_command, "[--via HOST] PATH", "list the variables of a file"},
    {"sim", sim_command, "PROGRAM.dpu [OPTIONS]", "run a DPU executable on the simulator"},
    {"doctor", doctor_command, "[OPTIONS]", "say which devices are usable here"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands, HELP_COLUMN = 38 };

static void print_help(FILE *stream)
{
    fputs("Situ runs a Java program whose objects and arrays live on near-data devices.\n\nUsage:\n", stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  situ %s %-*s %s\n", commands[i].name, HELP_COLUMN - (int)strlen(commands[i].name),
                commands[i].operands, commands[i].help);
    fputs("  situ --help | --version\n\n'situ COMMAND --help' lists a command's options.\n", stream);
}

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) && strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

static int perform(int argc, char **argv)
{
    const char *names[COMMAND_COUNT + 2] = {[COMMAND_COUNT] = "--help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].perform(argc, argv);
        names[i] = commands[i].name;
    }
    if (ends_with(argv[0], ".java") || ends_with(argv[0], ".dpu"))
        fprintf(stderr, "situ: the command is missing; did you mean 'situ %s %s'?\n",
                ends_with(argv[0], ".java") ? "run" : "sim", argv[0]);
    else
        usage_unknown("command", argv[0], names, sizeof names / sizeof *names);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0)
        return puts("situ " SITU_VERSION) < 0;
    if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 && strcmp(argv[1], "help") != 0)
        return perform(argc - 1, argv + 1);
    if (argc > 2)
        return perform(2, (char *[]){argv[2], "--help", NULL});
    print_help(stdout);
    return fflush(stdout) != 0;
}
