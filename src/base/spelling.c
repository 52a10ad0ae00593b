/*
 * A slip is one letter added, dropped or replaced. The known word with the fewest slips is suggested, if
 * there are at most two, and fewer than either word has letters; of equals, the first. So "cuont" suggests
 * "count". Three or more letters that are part of a known word count as at most two slips, so "dev" suggests
 * "device".
 */
#include "base/spelling.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 32, MOST_SLIPS = 2, SHORTEST_ABBREVIATION = 3 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, whatever the case, over the first LONGEST_WORD letters of `known`. */
static size_t distance(const char *word, const char *known)
{
    size_t length = strnlen(known, LONGEST_WORD);
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)*word) != tolower((unsigned char)known[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* Dashes in front do not count, and an abbreviation is as near as a word may be. */
static size_t slips_between(const char *word, const char *known)
{
    word += strspn(word, "-");
    known += strspn(known, "-");
    size_t slips = distance(word, known);
    if (strlen(word) >= SHORTEST_ABBREVIATION && strstr(known, word))
        return smaller(slips, MOST_SLIPS);
    return slips < strlen(known) && slips < strlen(word) ? slips : MOST_SLIPS + 1;
}

void spelling_describe(situ_error *error, const char *what, const char *word, const char *const *known,
                       size_t count)
{
    const char *nearest = NULL;
    size_t least = MOST_SLIPS + 1;
    char all[SITU_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < count; i++) {
        size_t slips = slips_between(word, known[i]);
        if (slips < least) {
            least = slips;
            nearest = known[i];
        }
        size_t length = strlen(all);
        snprintf(all + length, sizeof all - length, "%s%s", i ? ", " : "", known[i]);
    }
    if (nearest)
        situ_error_set(error, SITU_INVALID, "unknown %s '%s'; did you mean '%s'?", what, word, nearest);
    else
        situ_error_set(error, SITU_INVALID, "unknown %s '%s'; the choices are %s", what, word, all);
}
