#include "cli/info_command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/run_options.h"
#include "cli/server.h"
#include "cli/usage.h"
#include "formats/kinds/listing.h"

static const char help[] = "Usage: situ info [--via [USER@]HOST] [--] PATH\n"
                           "Lists the variables of a file, with their types, shapes, chunks and codecs.\n"
                           "\n"
                           "  --via [USER@]HOST  the file is on that server, which ssh reaches\n";

typedef struct {
    const char *via, *path;
    bool wants_help;
} info_arguments;

/* `next` is the place of the word after the option. */
static bool take_option(char *word, char ***next, info_arguments *out)
{
    const char *name = strsep(&word, "=");
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        out->wants_help = true;
        return true;
    }
    if (strcmp(name, "--via") != 0) {
        usage_unknown("option", name, (const char *[]){"--via", "--help"}, 2);
        return false;
    }
    out->via = word || !**next ? word : *(*next)++;
    return run_option_accepts(run_option_find(name), out->via);
}

static bool parse(char **next, info_arguments *out)
{
    size_t paths = 0;
    for (bool takes_options = true; *next;) {
        char *word = *next++;
        if (takes_options && strcmp(word, "--") == 0) {
            takes_options = false;
        } else if (!takes_options || *word != '-') {
            out->path = word;
            paths++;
        } else if (!take_option(word, &next, out)) {
            return false;
        }
    }
    if (paths != 1 && !out->wants_help)
        fputs("situ: info takes one path; see 'situ info --help'\n", stderr);
    return paths == 1 || out->wants_help;
}

int info_command(int argc, char **argv)
{
    info_arguments given = {0};
    if (!parse(argv + (argc > 0), &given))
        return EXIT_USAGE;
    if (given.wants_help)
        return fputs(help, stdout) == EOF;
    situ_error error;
    situ_status status = given.via ? server_list(given.via, given.path, stdout, &error)
                                   : listing_print(given.path, stdout, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == SITU_OK)
        status = situ_fail(&error, SITU_UNAVAILABLE, "cannot write the listing: %s", strerror(errno));
    if (status != SITU_OK)
        fprintf(stderr, "situ: %s\n", error.message);
    return status == SITU_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
