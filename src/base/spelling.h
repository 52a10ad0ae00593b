/* Messages about a mistyped word. */
#ifndef SITU_BASE_SPELLING_H
#define SITU_BASE_SPELLING_H

#include <stddef.h>

#include "base/error.h"

/* Describes a word that is none of the known ones: the nearest, if it looks like a slip, or else all. */
void spelling_describe(situ_error *error, const char *what, const char *word, const char *const *known,
                       size_t count);

#endif
