#include "cli/usage.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 32, MOST_SLIPS = 2 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, over the first LONGEST_WORD letters of `known`. */
static size_t distance(const char *word, const char *known)
{
    size_t length = strnlen(known, LONGEST_WORD);
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*word != known[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void usage_unknown(const char *what, const char *word, const char *const *known, size_t count)
{
    const char *nearest = NULL;
    size_t least = MOST_SLIPS + 1;
    for (size_t i = 0; i < count; i++) {
        size_t slips = distance(word, known[i]);
        if (slips < least && slips < strlen(known[i])) {
            least = slips;
            nearest = known[i];
        }
    }
    fprintf(stderr, "situ: unknown %s '%s'", what, word);
    if (nearest) {
        fprintf(stderr, "; did you mean '%s'?\n", nearest);
        return;
    }
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "%s%s", i == 0 ? "; the choices are " : ", ", known[i]);
    fputc('\n', stderr);
}
