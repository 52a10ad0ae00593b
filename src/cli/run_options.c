#include "cli/run_options.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/usage.h"
#include "device/node/ssh.h"

static const run_option options[] = {
    {"--device", "device", RUN_VALUE_CHOICE, "sim|upmem|cpu|node",
     "simulated DPUs (default), real ones, threads, or processes"},
    {"--count", "count", RUN_VALUE_NUMBER, "N", "number of devices; default 64 DPUs, or one cpu or node"},
    {"--via", "via", RUN_VALUE_SERVER, "[USER@]HOST",
     "nodes on or behind that server, through one ssh login"},
    {"--hosts", "hosts", RUN_VALUE_PATH, "NAME,...", "machines for the nodes; default one node on each"},
    {"--engine", "engine", RUN_VALUE_CHOICE, "compiler|interpreter",
     "how devices run bytecode; default compiler"},
    {"--offload", "offload", RUN_VALUE_CHOICE, "auto|always|never|sizes|elements",
     "which loop nests go to the data; default auto"},
    {"--filter-ratio", "filter-ratio", RUN_VALUE_PATH, "C",
     "the constant of sizes and elements, or 'largest'; default 8"},
    {"--float-order", "float-order", RUN_VALUE_CHOICE, "java|any",
     "whether nests may reorder floating-point sums"},
    {"--math", "math", RUN_VALUE_CHOICE, "strict|host",
     "whose last bit Math gives; default strict, as devices do"},
    {"--memory", "memory", RUN_VALUE_NUMBER, "BYTES", "memory of each cpu or node"},
    {"--decode-memory", "decode-memory", RUN_VALUE_NUMBER, "BYTES",
     "memory for decoded chunks, in each process"},
    {"--scratch", "scratch", RUN_VALUE_NUMBER_OR_ZERO, "BYTES", "disk space for decoded chunks; 0 for none"},
    {"--no-cache", "cache", RUN_VALUE_NONE, "", "make every remote access its own message"},
    {"--stats", "stats", RUN_VALUE_OUTPUT, "FILE.json", "write the counters of the whole run"},
    {"--report", "report", RUN_VALUE_OUTPUT, "FILE.html", "write a page on where time and bytes went"},
    {"--trace", "trace", RUN_VALUE_OUTPUT, "FILE.json", "write a trace that Perfetto opens"},
    {"--dump", "dump", RUN_VALUE_PATH, "DIR", "write each DPU program as NAME.dpu and NAME.s"},
    {"--quiet", "summary", RUN_VALUE_NONE, "", "show neither progress nor a summary"},
    {"--chip", "chip", RUN_VALUE_CHOICE, "v1A|v1B", "the DPU model"},
    {"--timing", "timing", RUN_VALUE_PATH, "FILE.json", "replace constants of the simulator's time model"},
    {"--cycle-limit", "cycle-limit", RUN_VALUE_NUMBER, "N", "fail a simulated launch after N cycles"},
    {"--overlays", "overlays", RUN_VALUE_CHOICE, "device|host", "who loads code that IRAM cannot hold"},
};

enum {
    OPTION_COUNT = sizeof options / sizeof *options,
    MOST_CHOICES = 8,
    CHOICES_BYTES = 64,
    HELP_COLUMN = 33
};

const run_option *run_option_find(const char *name)
{
    const char *names[OPTION_COUNT];
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (strcmp(name, options[i].name) == 0)
            return &options[i];
        names[i] = options[i].name;
    }
    usage_unknown("option", name, names, OPTION_COUNT);
    return NULL;
}

static bool is_choice(const run_option *option, const char *value)
{
    char text[CHOICES_BYTES];
    snprintf(text, sizeof text, "%s", option->value);
    const char *choices[MOST_CHOICES];
    size_t count = 0;
    for (char *rest = text; rest && count < MOST_CHOICES; count++) {
        choices[count] = strsep(&rest, "|");
        if (strcmp(choices[count], value) == 0)
            return true;
    }
    usage_unknown(option->property, value, choices, count);
    return false;
}

/* The file is written when the run ends, which is too late to learn that it cannot be. */
static bool is_writable(const run_option *option, const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
        errno = EISDIR;
    else if (access(path, W_OK) == 0 || (errno == ENOENT && access(dirname(folder), W_OK | X_OK) == 0))
        return true;
    fprintf(stderr, "situ: %s cannot write %s: %s\n", option->name, path, strerror(errno));
    return false;
}

static bool is_server(const run_option *option, const char *value)
{
    situ_error error;
    if (ssh_check_destination(value, &error) == SITU_OK)
        return true;
    fprintf(stderr, "situ: %s: %s\n", option->name, error.message);
    return false;
}

bool run_option_accepts(const run_option *option, const char *value)
{
    if (!value || !*value) {
        fprintf(stderr, "situ: %s needs a value: %s\n", option->name, option->value);
        return false;
    }
    bool is_number = value[strspn(value, "0123456789")] == '\0', is_zero = value[strspn(value, "0")] == '\0';
    bool takes_zero = option->kind == RUN_VALUE_NUMBER_OR_ZERO;
    if ((option->kind == RUN_VALUE_NUMBER || takes_zero) && (!is_number || (is_zero && !takes_zero))) {
        fprintf(stderr, "situ: %s takes a whole number of at least %d, not '%s'\n", option->name, !takes_zero,
                value);
        return false;
    }
    if (option->kind == RUN_VALUE_OUTPUT)
        return is_writable(option, value);
    if (option->kind == RUN_VALUE_SERVER)
        return is_server(option, value);
    return option->kind != RUN_VALUE_CHOICE || is_choice(option, value);
}

void run_options_print_help(void)
{
    for (const run_option *option = options; option < options + OPTION_COUNT; option++) {
        int used = printf("  %s %s", option->name, option->value);
        bool fits = used < HELP_COLUMN;
        printf("%s%*s%s\n", fits ? "" : "\n", fits ? HELP_COLUMN - used : HELP_COLUMN, "", option->help);
    }
    puts(
        "\nThe options -D..., -X..., -ea, -da, -verbose and --enable-preview go to the JVM, and so does any\n"
        "other after -J. The JVM is that of JAVA_HOME, or else the java on the path.");
}
