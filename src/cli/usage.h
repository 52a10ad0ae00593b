/* How the commands report a wrong command line. */
#ifndef SITU_CLI_USAGE_H
#define SITU_CLI_USAGE_H

#include <stddef.h>

enum { EXIT_USAGE = 2 };

/* Reports a word that is none of the known ones, and suggests the nearest if it looks like a slip. */
void usage_unknown(const char *what, const char *word, const char *const *known, size_t count);

#endif
