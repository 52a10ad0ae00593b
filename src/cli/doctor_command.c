/*
 * Finds out what works by doing it: each kind of device gets a `situ run` of a program that makes one call.
 */
#include "cli/doctor_command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/text.h"
#include "cli/run_command.h"
#include "cli/run_options.h"
#include "cli/server.h"
#include "cli/usage.h"

static const char help[] =
    "Usage: situ doctor [OPTIONS]\n"
    "Checks the JDK, then runs one call on each kind of device and says what is missing where that fails.\n"
    "\n"
    "It takes the options of 'situ run'; with --device, it tries that kind alone. The exit status is 0 if\n"
    "that kind, or else the default one, is usable.\n"
    "\n"
    "With --via, it also checks the login, and what that server has for reading files.\n";

enum { OLDEST_JAVA = 17, OUTPUT_BYTES = 16 * 1024, ADDED_WORDS = 8 };

typedef int command_line(int argc, char **argv);

/* Gives the exit status of the command, and the beginning of what it printed on either stream. */
static int capture(command_line *command, int argc, char **argv, char output[OUTPUT_BYTES])
{
    int ends[2];
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        snprintf(output, OUTPUT_BYTES, "cannot start a process: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        close(ends[1]);
        exit(command(argc, argv));
    }
    close(ends[1]);
    size_t length = 0;
    for (ssize_t got; (got = read(ends[0], output + length, OUTPUT_BYTES - 1 - length)) > 0;)
        length += (size_t)got;
    output[length] = '\0';
    close(ends[0]);
    int status;
    if (waitpid(child, &status, 0) != child)
        return EXIT_FAILURE;
    if (WIFSIGNALED(status))
        snprintf(output + length, OUTPUT_BYTES - length, "\n%s", strsignal(WTERMSIG(status)));
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

static void print_finding(const char *subject, bool usable, char *details)
{
    printf("%-6s %s\n", subject, usable ? "usable" : "not usable");
    for (const char *line; (line = strsep(&details, "\n"));)
        if (*line)
            printf("         %s\n", line);
}

static int list_modules(int argc, char **argv)
{
    (void)argc;
    return run_java((const char *[]){argv[0], "--list-modules", NULL});
}

static bool check_java(arena *memory)
{
    static const char base[] = "java.base@";
    const char *java = run_java_path(memory);
    char output[OUTPUT_BYTES] = "out of memory";
    if (!java || capture(list_modules, 1, (char *[]){(char *)java}, output) != 0) {
        print_finding("java", false, output);
        return false;
    }
    const char *module = strstr(output, base);
    long release = module ? strtol(module + strlen(base), NULL, 10) : 0;
    const char *remark = "";
    if (release < OLDEST_JAVA)
        remark = "; install a JDK of version 17 or later, or set JAVA_HOME";
    else if (!strstr(output, "jdk.compiler@"))
        remark = "; it has no compiler, so it runs classes and jars but no FILE.java";
    snprintf(output, sizeof output, "Java %ld (%s)%s", release, java, remark);
    print_finding("java", release >= OLDEST_JAVA, output);
    return release >= OLDEST_JAVA;
}

/* The last that is given, or NULL. */
static const char *value_of(const char *option, int argc, char **argv)
{
    const char *value = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i - 1], option) == 0)
            value = argv[i];
        else if (text_starts_with(argv[i], option) && argv[i][strlen(option)] == '=')
            value = argv[i] + strlen(option) + 1;
    }
    return value;
}

/* The user's options come after ours, and so replace them. They need suit only the first kind. */
static int check_device(const char *kind, bool is_first, int argc, char **argv, arena *memory)
{
    const char **words = ARENA_NEW(memory, const char *, (size_t)argc + ADDED_WORDS);
    if (!words)
        return EXIT_FAILURE;
    const char *const first[] = {"run", "--quiet", "--device", kind, "--count", "1"};
    int count =
        (int)(sizeof first / sizeof *first) - (value_of("--hosts", argc, argv) ? 2 : 0); /* one on each */
    memcpy(words, first, sizeof first);
    for (int i = 1; i < argc; i++)
        words[count++] = argv[i];
    words[count++] = "situ.doctor.Probe";
    char output[OUTPUT_BYTES];
    int status = capture(run_command, count, (char **)words, output);
    if (status == EXIT_USAGE && is_first)
        fputs(output, stderr);
    else
        print_finding(kind, status == EXIT_SUCCESS, output);
    return status;
}

/* The default kind is the first. */
static int check_devices(int argc, char **argv, arena *memory)
{
    const char *chosen = value_of("--device", argc, argv);
    chosen = chosen || !value_of("--via", argc, argv) ? chosen : "node";
    char *kinds = arena_format(memory, "%s", chosen ? chosen : run_option_find("--device")->value);
    if (!kinds)
        return EXIT_FAILURE;
    int status = check_device(strsep(&kinds, "|"), true, argc, argv, memory);
    while (kinds && status != EXIT_USAGE)
        check_device(strsep(&kinds, "|"), false, argc, argv, memory);
    return status;
}

int doctor_command(int argc, char **argv)
{
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        return fputs(help, stdout) == EOF;
    if (argc > 1 && argv[1][0] != '-') {
        fprintf(stderr, "situ: doctor takes only options, not '%s'; see 'situ doctor --help'\n", argv[1]);
        return EXIT_USAGE;
    }
    const char *via = value_of("--via", argc, argv);
    if (via && !run_option_accepts(run_option_find("--via"), via))
        return EXIT_USAGE;
    arena memory = {0};
    bool has_java = check_java(&memory);
    bool has_server = !via || server_check(via, value_of("--hosts", argc, argv), print_finding);
    int status = has_java && has_server ? check_devices(argc, argv, &memory) : EXIT_FAILURE;
    arena_release(&memory);
    return status;
}
