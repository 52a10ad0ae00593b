/* A file that is open in the library, and what is known of its groups. Paths have no slash at the start. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_FILE_H
#define SITU_FORMATS_HDF5_PROGRAM_FILE_H

#include "base/table.h"
#include "formats/hdf5/program/library.h"

typedef struct {
    const char *path, *name; /* the name is the path's last part */
    H5L_type_t type;
    haddr_t address; /* of a hard link's object */
} file_link;

typedef struct {
    file_link *links;
    size_t count;
} file_group;

/* A dimension of a dataset that can grow. */
typedef struct {
    const char *path;
    int dimension;
    uint64_t length;
    haddr_t scale; /* 0 until it is looked up */
} growing_extent;

/* All after `size_bytes` starts zeroed. What is read is kept in `memory` until the file closes. */
typedef struct {
    hid_t handle;
    const char *path;
    uint64_t size_bytes;
    bool is_netcdf;
    arena memory;
    table groups; /* by path */
    table links;  /* the hard ones of those groups, by address */
    size_t name_bytes;

    bool has_extents;
    VECTOR(growing_extent) extents;

    bool has_listing;
    name_list names;
    table coordinates; /* by path: the variables that others name as theirs */
} hdf5_file;

void hdf5_file_close(hdf5_file *self);

/* The links of the group whose path is the first `path_bytes` of this one. */
situ_status file_read_group(hdf5_file *self, const char *path, size_t path_bytes, const file_group **out,
                            situ_error *error);

/* How much of the start of a path names the group above it. */
size_t file_parent_bytes(const char *path, size_t path_bytes);

/* The handle is negative for an external link, and for a dataset that cannot be opened. */
typedef situ_status file_visitor(hdf5_file *self, const file_link *link, hid_t dataset, void *context,
                                 situ_error *error);

/* Visits each link that leads, or may lead, to a dataset. A group with several paths is entered once. */
situ_status file_walk(hdf5_file *self, file_visitor *visit, void *context, situ_error *error);

#endif
