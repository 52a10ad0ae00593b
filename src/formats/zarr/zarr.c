/* A folder of Zarr 2 or 3 as a dataset. It holds the folder's descriptor, and opens each file as it reads. */
#include "formats/zarr/zarr.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "formats/zarr/chunks.h"
#include "formats/zarr/groups.h"
#include "formats/zarr/metadata.h"

typedef struct {
    dataset base;
    zarr_store store;
    table coordinates; /* known once it has been listed, which opening one array by its name does not need */

    char folder[PATH_MAX]; /* of the selected array */
    zarr_array selected;
} zarr_dataset;

static situ_status list(dataset *base, arena *memory, name_list *out, situ_error *error)
{
    zarr_dataset *self = (zarr_dataset *)base;
    if (base->only_name)
        return vector_push(out, base->only_name) ? SITU_OK : situ_fail_memory(error);
    return zarr_groups_list(&self->store, memory, out, &self->coordinates, error);
}

/* False if the name has an empty part, "." or "..", and so might leave the store. */
static bool find_folder(const char *name, char folder[PATH_MAX])
{
    if (strlen(name) + 2 > PATH_MAX)
        return false;
    stpcpy(stpcpy(folder, name), *name ? "/" : "");
    for (const char *part = folder; *part; part = strchr(part, '/') + 1) {
        size_t dots = strspn(part, ".");
        if (dots <= 2 && part[dots] == '/')
            return false;
    }
    return true;
}

static bool is_coordinate(const zarr_dataset *self, const variable *found)
{
    const char *slash = strrchr(found->name, '/');
    return table_get(&self->coordinates, found->name, strlen(found->name)) ||
           (found->shape.rank == 1 && found->dimension_names && *found->name &&
            strcmp(found->dimension_names[0], slash ? slash + 1 : found->name) == 0);
}

static situ_status describe(const zarr_store *store, const char *folder, arena *memory, variable *out,
                            zarr_layout *layout, situ_error *error)
{
    zarr_node node;
    situ_status status = zarr_node_load(store, folder, &node, error);
    if (status == SITU_OK && node.kind != NODE_ARRAY)
        status = situ_fail(error, SITU_NOT_FOUND, "there is no such array");
    else if (status == SITU_OK && zarr_metadata_read(store->version, node.metadata, node.attributes, memory,
                                                     out, layout, error) != SITU_OK)
        status = situ_error_prefix(error, "%.300s%s", folder, zarr_array_file(store->version));
    zarr_node_release(&node);
    return status;
}

static situ_status select_array(dataset *base, const char *name, arena *memory, variable *out,
                                situ_error *error)
{
    zarr_dataset *self = (zarr_dataset *)base;
    name += *name == '/';
    char folder[PATH_MAX];
    if (!find_folder(name, folder))
        return situ_fail(error, SITU_NOT_FOUND, "there is no such array");
    zarr_layout layout;
    SITU_TRY(describe(&self->store, folder, memory, out, &layout, error));
    out->name = arena_copy(memory, name, strlen(name));
    if (!out->name)
        return situ_fail_memory(error);
    out->is_coordinate = is_coordinate(self, out);
    if (out->refusal)
        return SITU_OK;
    SITU_TRY(variable_chunk_bytes(out, &self->selected.chunk_bytes, error));
    self->selected.layout = layout;
    zarr_checked_shards_clear(&self->selected.checked);
    stpcpy(self->folder, folder);
    return SITU_OK;
}

static situ_status read_chunk(dataset *base, const uint64_t *place, chunk_workspace *room, uint8_t *to,
                              situ_error *error)
{
    zarr_dataset *self = (zarr_dataset *)base;
    return zarr_chunk_read(&self->selected, self->store.root, self->folder, place, room, to, error);
}

static void close_dataset(dataset *base)
{
    zarr_dataset *self = (zarr_dataset *)base;
    zarr_checked_shards_clear(&self->selected.checked);
    table_release(&self->coordinates);
    close(self->store.root);
    free(self);
}

static file_stamp stamp_of(const zarr_dataset *self, const char *name)
{
    char path[PATH_MAX + sizeof "zarr.json"];
    stpcpy(stpcpy(path, self->folder), name);
    return file_stamp_at(self->store.root, path);
}

static file_stamp stamp(dataset *base)
{
    const zarr_dataset *self = (const zarr_dataset *)base;
    file_stamp both = stamp_of(self, zarr_array_file(self->store.version));
    file_stamp attributes = self->store.version == 2 ? stamp_of(self, ".zattrs") : both;
    both.size_bytes += attributes.size_bytes;
    both.written_nanos =
        both.written_nanos > attributes.written_nanos ? both.written_nanos : attributes.written_nanos;
    return both;
}

/* No variable is plain. */
static const dataset_operations operations = {
    .list = list, .select = select_array, .read_chunk = read_chunk, .close = close_dataset, .stamp = stamp};

/* 0 if it is not Zarr. A folder with both versions is read as 3, as zarr-python does. */
static int find_version(int root)
{
    if (zarr_file_may_exist(root, "", "zarr.json"))
        return 3;
    return zarr_file_may_exist(root, "", ".zarray") || zarr_file_may_exist(root, "", ".zgroup") ? 2 : 0;
}

bool zarr_recognises(const dataset_file *file)
{
    return file->is_folder && find_version(file->descriptor);
}

situ_status zarr_open(const dataset_file *file, dataset **out, situ_error *error)
{
    zarr_store store = {file->descriptor, find_version(file->descriptor) == 2 ? 2 : 3};
    zarr_node root;
    situ_status status = zarr_node_load(&store, "", &root, error);
    if (status == SITU_OK && root.kind == NODE_GROUP)
        status = zarr_metadata_check_group(store.version, root.metadata, error);
    zarr_node_release(&root);
    SITU_TRY(status);
    zarr_dataset *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->base =
        (dataset){&operations, store.version == 2 ? "Zarr 2" : "Zarr 3", root.kind == NODE_ARRAY ? "" : NULL};
    self->store = store;
    self->selected.checked = ZARR_NO_CHECKED_SHARDS;
    *out = &self->base;
    return SITU_OK;
}
