/* Says what is wrong with a file or a path that is in none of the formats. */
#ifndef SITU_FORMATS_KINDS_STRANGERS_H
#define SITU_FORMATS_KINDS_STRANGERS_H

#include "formats/source/dataset.h"

situ_status strangers_refuse(const dataset_file *file, situ_error *error);

/* What may follow the message that there is no such file; it is often "". */
const char *strangers_path_hint(const char *path);

#endif
