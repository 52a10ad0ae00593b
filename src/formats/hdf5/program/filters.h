/* The filters that a dataset's chunks went through. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_FILTERS_H
#define SITU_FORMATS_HDF5_PROGRAM_FILTERS_H

#include "formats/hdf5/program/library.h"

/* Some filters only the parent can undo, some only the library, and some both. */
typedef struct {
    const char *names;           /* for people */
    const char *unknown;         /* the first that neither can undo, or NULL */
    const char *only_in_parent;  /* likewise */
    const char *only_in_library; /* likewise */
    size_t resizing_count;       /* of those that are not a shuffle or a checksum */
    H5Z_filter_t last_resizing;
    unsigned last_resizing_index;
    size_t count;
    codec codecs[HDF5_MOST_FILTERS]; /* if the parent can undo them all */
} filter_chain;

situ_status filters_read(hid_t creation, arena *memory, filter_chain *out, situ_error *error);

#endif
