/* The files of a store. Paths start at its root folder. */
#ifndef SITU_FORMATS_ZARR_FILES_H
#define SITU_FORMATS_ZARR_FILES_H

#include <sys/stat.h>

#include "formats/source/dataset.h"
#include "formats/zarr/json.h"

typedef struct {
    int descriptor;
    struct stat facts;
} zarr_file;

/* The file that describes an array. */
static inline const char *zarr_array_file(int version)
{
    return version == 2 ? ".zarray" : "zarr.json";
}

/* Opens a regular file. SITU_NOT_FOUND only if nothing has that name. */
situ_status zarr_file_open(int root, const char *path, zarr_file *out, situ_error *error);

/* False only if it is surely not there. Here and below, `folder` is "" or ends with a slash. */
bool zarr_file_may_exist(int root, const char *folder, const char *name);

/* The caller owns the object, which is NULL if there is no such file. Errors name the file. */
situ_status zarr_file_load(int root, const char *folder, const char *name, json_t **out, situ_error *error);

#endif
