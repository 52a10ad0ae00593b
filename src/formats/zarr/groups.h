/* The tree of groups and arrays in a store. A `folder` is "" or ends with a slash. */
#ifndef SITU_FORMATS_ZARR_GROUPS_H
#define SITU_FORMATS_ZARR_GROUPS_H

#include "base/table.h"
#include "formats/zarr/files.h"

enum { ZARR_MOST_GROUP_DEPTH = 64 };

typedef struct {
    int root; /* a folder's descriptor */
    int version;
} zarr_store;

typedef struct {
    enum { NODE_NONE, NODE_ARRAY, NODE_GROUP } kind;
    json_t *metadata, *attributes; /* each may be NULL */
} zarr_node;

/* Release it also after a failure. */
situ_status zarr_node_load(const zarr_store *store, const char *folder, zarr_node *out, situ_error *error);
void zarr_node_release(zarr_node *node);

/*
 * Appends the names of the arrays below the root group, in order. Those that another array of their group
 * names as its coordinates, bounds or grid mapping also become keys of `coordinates`.
 */
situ_status zarr_groups_list(const zarr_store *store, arena *memory, name_list *out, table *coordinates,
                             situ_error *error);

#endif
