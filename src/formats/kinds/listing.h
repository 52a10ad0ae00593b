/* What `situ info` prints. */
#ifndef SITU_FORMATS_KINDS_LISTING_H
#define SITU_FORMATS_KINDS_LISTING_H

#include <stdio.h>

#include "base/error.h"

/* Each variable of the file, with its type, shape, chunks and codecs. Errors name the path. */
situ_status listing_print(const char *path, FILE *to, situ_error *error);

#endif
