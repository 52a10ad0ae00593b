/* Turns the command line of `situ run` into one of `java`. No shell is involved. */
#include "cli/run_command.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/option_table.h"
#include "base/text.h"
#include "base/vector.h"
#include "cli/java_paths.h"
#include "cli/run_options.h"
#include "cli/usage.h"

static const char run_usage[] =
    "Usage: situ run [OPTIONS] ([-cp PATH] FILE.java | -cp PATH MAIN | -jar APP.jar) [ARGS...]\n";
static const char explain_usage[] =
    "Usage: situ explain [OPTIONS] [-cp PATH] FILE.java [ARGS...]\n"
    "Runs the program, with its output on standard error, and prints its source with where each loop\n"
    "nest ran, and why. It takes the options of 'situ run'.";

typedef struct {
    arena memory;
    VECTOR(const char *) words;
    bool out_of_memory;
    bool explains;
    const char *class_path;
    char **next; /* the first word of the command line that is not used yet */
} java_command;

/* A NULL word is a failed allocation. */
static void add(java_command *command, const char *word)
{
    if (!word || !vector_push(&command->words, word))
        command->out_of_memory = true;
}

static bool is_for_jvm(const char *word)
{
    static const char *const prefixes[] = {
        "-D", "-X", "-ea", "-da", "-enableassertions", "-verbose", "--enable-preview"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (text_starts_with(word, prefixes[i]))
            return true;
    return false;
}

static bool is_class_path(const char *word)
{
    return strcmp(word, "-cp") == 0 || strcmp(word, "-classpath") == 0 || strcmp(word, "--class-path") == 0;
}

static bool is_source_file(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".java") == 0;
}

static const char *take_word(java_command *command)
{
    return *command->next ? *command->next++ : NULL;
}

static bool take_option(java_command *command, char *word)
{
    const char *name = strsep(&word, "=");
    const run_option *option = run_option_find(name);
    if (!option)
        return false;
    const char *value = "false";
    if (option->kind != RUN_VALUE_NONE) {
        value = word ? word : take_word(command);
        if (option->kind == RUN_VALUE_OUTPUT && value && is_source_file(value)) {
            fprintf(stderr, "situ: %s would overwrite %s; it needs a value: %s\n", name, value,
                    option->value);
            return false;
        }
        if (!run_option_accepts(option, value))
            return false;
    } else if (word) {
        fprintf(stderr, "situ: %s takes no value\n", name);
        return false;
    }
    add(command, arena_format(&command->memory, "-Dsitu.%s=%s", option->property, value));
    return true;
}

/* Stops at the program, or at a request for help. */
static bool take_options(java_command *command)
{
    for (char *word; (word = *command->next) && word[0] == '-';) {
        if (strcmp(word, "-jar") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            break;
        command->next++;
        if (is_class_path(word))
            command->class_path = take_word(command);
        else if (text_starts_with(word, "-J") && word[2])
            add(command, word + 2);
        else if (is_for_jvm(word))
            add(command, word);
        else if (!take_option(command, word))
            return false;
    }
    return true;
}

/* The library checks them too, but only if the program comes to use a device. */
static bool options_apply(java_command *command)
{
    static const char property[] = "-Dsitu.";
    const char **settings = ARENA_NEW(&command->memory, const char *, command->words.count + 1);
    size_t count = 0;
    VECTOR_EACH (word, &command->words)
        if (settings && text_starts_with(*word, property))
            settings[count++] = *word + strlen(property);
    situ_error error;
    if (option_scope_check(settings, count, "--", &error) == SITU_OK)
        return true;
    fprintf(stderr, "situ: %s\n", error.message);
    return false;
}

static bool java_can_open(const char *path)
{
    if (java_paths_allow(path))
        return true;
    fprintf(stderr, "situ: java cannot open %s: its path is not text in this locale\n", path);
    return false;
}

/* `java` would call a missing source file a missing class. */
static bool program_exists(char **program)
{
    bool is_jar = program[0] && strcmp(program[0], "-jar") == 0;
    const char *name = program[is_jar];
    if (!name) {
        fputs("situ: no program to run; see 'situ run --help'\n", stderr);
        return false;
    }
    if (!is_jar && !is_source_file(name))
        return true;
    if (access(name, R_OK) != 0) {
        fprintf(stderr, "situ: cannot read %s: %s\n", name, strerror(errno));
        return false;
    }
    return java_can_open(name);
}

/* The jar is at ../lib/situ from this executable, in the build folder as after installation. */
static const char *find_jar(arena *memory)
{
    char self[PATH_MAX];
    const char *jar = NULL;
    if (realpath("/proc/self/exe", self))
        jar = arena_format(memory, "%s/lib/situ/situ.jar", dirname(dirname(self)));
    if (!jar || access(jar, R_OK) != 0) {
        fprintf(stderr, "situ: cannot read %s: %s\n", jar ? jar : "situ.jar", strerror(errno));
        return NULL;
    }
    if (!java_can_open(jar))
        return NULL;
    if (!java_paths_allow_agent(jar)) {
        fprintf(stderr,
                "situ: java cannot load an agent from a path with '=', ':', '!/' or a character past U+FFFF "
                "in it: %s\n",
                jar);
        return NULL;
    }
    return jar;
}

const char *run_java_path(arena *memory)
{
    const char *home = getenv("JAVA_HOME");
    return home && *home ? arena_format(memory, "%s/bin/java", home) : "java";
}

int run_java(const char *const *words)
{
    execvp(words[0], (char *const *)words);
    fprintf(stderr, "situ: cannot start %s: %s. Install a JDK of version 17 or later, or set JAVA_HOME.\n",
            words[0], strerror(errno));
    return EXIT_FAILURE;
}

/* Turns off HotSpot's own routines for Math. situ.internal.MathMode looks for the same words. */
static void make_math_strict(java_command *command)
{
    bool is_strict = true;
    VECTOR_EACH (word, &command->words)
        if (text_starts_with(*word, "-Dsitu.math="))
            is_strict = strcmp(*word, "-Dsitu.math=host") != 0;
    if (!is_strict)
        return;
    add(command, "-XX:+UnlockDiagnosticVMOptions");
#ifdef __x86_64__
    add(command, "-XX:-UseLibmIntrinsic");
#else
    add(command, "-XX:DisableIntrinsic=_dsin,_dcos,_dtan,_dexp,_dlog,_dlog10,_dpow");
#endif
}

static int start_java(java_command *command)
{
    const char *jar = find_jar(&command->memory);
    if (!jar)
        return EXIT_FAILURE;
    const char *class_path = command->class_path ? command->class_path : getenv("CLASSPATH");
    class_path = class_path ? class_path : ".";
    java_paths_allow_class_path(class_path);
    make_math_strict(command);
    add(command, arena_format(&command->memory, "-javaagent:%s", jar));
    add(command, "-cp");
    add(command, arena_format(&command->memory, "%s:%s", jar, class_path));
    while (*command->next)
        add(command, take_word(command));
    if (command->out_of_memory || !vector_push(&command->words, NULL)) {
        fputs("situ: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    return run_java(command->words.items);
}

/* Where mpiexec or srun starts this command on every rank, all but the first are nodes. */
static bool is_node(const java_command *command)
{
    const char *rank = getenv("PMIX_RANK");
    bool uses_nodes = false;
    VECTOR_EACH (word, &command->words)
        uses_nodes |= strcmp(*word, "-Dsitu.device=node") == 0;
    return uses_nodes && rank && strcmp(rank, "0") != 0;
}

static int start_node(arena *memory)
{
    char self[PATH_MAX];
    const char *node =
        realpath("/proc/self/exe", self) ? arena_format(memory, "%s/situ-node", dirname(self)) : NULL;
    if (node)
        execl(node, node, NULL);
    fprintf(stderr, "situ: cannot start situ-node: %s\n", strerror(errno));
    return EXIT_FAILURE;
}

static bool ask_for_explanation(java_command *command)
{
    if (!is_source_file(*command->next)) {
        fputs("situ: explain needs a source file, FILE.java\n", stderr);
        return false;
    }
    add(command, arena_format(&command->memory, "-Dsitu.explain=%s", *command->next));
    return true;
}

static int run(java_command *command)
{
    add(command, run_java_path(&command->memory));
    add(command, "--enable-native-access=ALL-UNNAMED");
    add(command, "-Dsitu.summary=true");
    if (!take_options(command))
        return EXIT_USAGE;
    if (*command->next && **command->next == '-' && strcmp(*command->next, "-jar") != 0) {
        puts(command->explains ? explain_usage : run_usage);
        if (!command->explains)
            run_options_print_help();
        return EXIT_SUCCESS;
    }
    if (!options_apply(command))
        return EXIT_USAGE;
    if (is_node(command))
        return start_node(&command->memory);
    if (!program_exists(command->next) || (command->explains && !ask_for_explanation(command)))
        return EXIT_USAGE;
    return start_java(command);
}

static int perform(java_command command)
{
    int status = run(&command);
    vector_release(&command.words);
    arena_release(&command.memory);
    return status;
}

int run_command(int argc, char **argv)
{
    return perform((java_command){.next = argv + (argc > 0)});
}

int explain_command(int argc, char **argv)
{
    return perform((java_command){.explains = true, .next = argv + (argc > 0)});
}
