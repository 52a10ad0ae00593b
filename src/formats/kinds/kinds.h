/* Opens a dataset of any format. Errors give the cause and not the path. */
#ifndef SITU_FORMATS_KINDS_KINDS_H
#define SITU_FORMATS_KINDS_KINDS_H

#include "formats/source/dataset.h"

situ_status dataset_open(const char *path, dataset **out, situ_error *error);

/*
 * Selects a variable that can be read, or says why not. NULL stands for the only one besides coordinates. If
 * there is none of the name, the error lists those that there are.
 */
situ_status dataset_choose(dataset *self, const char *name, arena *memory, variable *out, situ_error *error);

#endif
