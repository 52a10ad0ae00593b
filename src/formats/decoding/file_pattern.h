/* The files that a shell-style pattern names. */
#ifndef SITU_FORMATS_DECODING_FILE_PATTERN_H
#define SITU_FORMATS_DECODING_FILE_PATTERN_H

#include "formats/source/dataset.h"

enum { MOST_JOINED_FILES = 1000000 };

/* In the order of their names, in which numbers count by value. There is at least one. */
situ_status file_pattern_expand(const char *pattern, arena *memory, name_list *out, situ_error *error);

#endif
