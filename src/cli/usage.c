#include "cli/usage.h"

#include <stdio.h>

#include "base/spelling.h"

void usage_unknown(const char *what, const char *word, const char *const *known, size_t count)
{
    situ_error error;
    spelling_describe(&error, what, word, known, count);
    fprintf(stderr, "situ: %s\n", error.message);
}
