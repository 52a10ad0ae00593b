/* One variable: its description, and how its elements are to be read. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_SELECTION_H
#define SITU_FORMATS_HDF5_PROGRAM_SELECTION_H

#include "formats/hdf5/program/file.h"
#include "formats/hdf5/program/filters.h"

typedef struct {
    arena memory;
    variable described;
    const char *path;
    hid_t dataset, memory_type;
    size_t open_count; /* of files in the library, when the dataset was opened */

    /* Unless it is refused: */
    hdf5_layout layout;
    H5D_layout_t storage;
    filter_chain filters;
    bool is_unallocated;       /* of contiguous storage: nothing was ever written */
    bool has_unfiltered_edges; /* chunks that reach past the extent skip all filters */
    uint64_t file_bytes;
} selection;

/* The caller closes it, also after a failure. A zeroed one is closed. */
situ_status selection_open(hdf5_file *file, const char *name, selection *out, situ_error *error);
void selection_close(selection *self);

/* A virtual dataset keeps each source that it has read open, with its caches. This closes them if they are
 * many. */
situ_status selection_trim(const hdf5_file *file, selection *self, situ_error *error);

#endif
