#include "formats/hdf5/program/file.h"

#include <string.h>

void hdf5_file_close(hdf5_file *self)
{
    library_close(&self->handle);
    table_release(&self->groups);
    table_release(&self->links);
    table_release(&self->coordinates);
    vector_release(&self->extents);
    vector_release(&self->names);
    arena_release(&self->memory);
    *self = (hdf5_file){0};
}

size_t file_parent_bytes(const char *path, size_t path_bytes)
{
    const char *slash = memrchr(path, '/', path_bytes);
    return slash ? (size_t)(slash - path) : 0;
}

typedef struct {
    hdf5_file *file;
    const char *path;
    VECTOR(file_link) links;
    situ_status status;
    situ_error *error;
} group_reader;

static situ_status add_link(group_reader *self, const char *name, const H5L_info_t *facts)
{
    size_t path_bytes = strlen(self->path) + (*self->path != '\0') + strlen(name);
    if (path_bytes >= HDF5_MOST_NAME_BYTES)
        return situ_fail(self->error, SITU_LIMIT,
                         "a name in it, with its groups, is past the limit of %d bytes",
                         HDF5_MOST_NAME_BYTES - 1);
    self->file->name_bytes += path_bytes + 1;
    if (self->file->name_bytes > MOST_DESCRIPTION_BYTES)
        return situ_fail(self->error, SITU_LIMIT, "its names take more than the limit of %d bytes",
                         MOST_DESCRIPTION_BYTES);
    const char *path = arena_format(&self->file->memory, "%s%s%s", self->path, *self->path ? "/" : "", name);
    if (!path)
        return situ_fail_memory(self->error);
    file_link link = {path, basename(path), facts->type,
                      facts->type == H5L_TYPE_HARD ? facts->u.address : HADDR_UNDEF};
    return vector_push(&self->links, link) ? SITU_OK : situ_fail_memory(self->error);
}

static herr_t hear_of_link(hid_t group, const char *name, const H5L_info_t *facts, void *context)
{
    (void)group;
    group_reader *self = context;
    self->status = add_link(self, name, facts);
    return self->status != SITU_OK;
}

static situ_status keep_group(group_reader *reader, const file_group **out)
{
    hdf5_file *self = reader->file;
    file_group *group = ARENA_NEW(&self->memory, file_group, 1);
    file_link *links = ARENA_NEW(&self->memory, file_link, reader->links.count + 1);
    if (!group || !links)
        return situ_fail_memory(reader->error);
    *group = (file_group){links, reader->links.count};
    for (size_t i = 0; i < group->count; i++) {
        links[i] = reader->links.items[i];
        const haddr_t *key = &links[i].address;
        if (*key != HADDR_UNDEF && !table_get(&self->links, key, sizeof *key) &&
            !table_put(&self->links, key, sizeof *key, &links[i]))
            return situ_fail_memory(reader->error);
    }
    *out = group;
    return table_put(&self->groups, reader->path, strlen(reader->path), group)
               ? SITU_OK
               : situ_fail_memory(reader->error);
}

situ_status file_read_group(hdf5_file *self, const char *path, size_t path_bytes, const file_group **out,
                            situ_error *error)
{
    if ((*out = table_get(&self->groups, path, path_bytes)))
        return SITU_OK;
    group_reader reader = {self, arena_copy(&self->memory, path, path_bytes), .error = error};
    if (!reader.path)
        return situ_fail_memory(error);
    if (H5Literate_by_name(self->handle, path_bytes ? reader.path : "/", H5_INDEX_NAME, H5_ITER_INC, NULL,
                           hear_of_link, &reader, H5P_DEFAULT) < 0)
        reader.status = library_fail(error, "a group");
    if (reader.status == SITU_OK)
        reader.status = keep_group(&reader, out);
    vector_release(&reader.links);
    return reader.status;
}

typedef struct {
    hdf5_file *file;
    file_visitor *visit;
    void *context;
    name_list groups; /* in the order in which they are entered */
    table entered;    /* by address */
} walker;

static situ_status enter_later(walker *self, const char *path, haddr_t address, situ_error *error)
{
    if (table_get(&self->entered, &address, sizeof address))
        return SITU_OK;
    bool is_noted =
        table_put(&self->entered, &address, sizeof address, self) && vector_push(&self->groups, path);
    return is_noted ? SITU_OK : situ_fail_memory(error);
}

/* A soft link may lead nowhere. A group that one leads to also has a hard link. */
static situ_status follow(walker *self, const file_link *link, situ_error *error)
{
    library_allow_time(0);
    const char *external;
    SCOPED_HANDLE object = library_open(self->file->handle, link->path, &external);
    H5I_type_t kind = object < 0 ? H5I_BADID : H5Iget_type(object);
    if (kind == H5I_GROUP && link->type == H5L_TYPE_HARD)
        return enter_later(self, link->path, link->address, error);
    if (kind == H5I_DATASET || external || (object < 0 && link->type != H5L_TYPE_SOFT))
        return self->visit(self->file, link, object, self->context, error);
    return SITU_OK;
}

static situ_status walk(walker *self, situ_error *error)
{
    SITU_TRY(enter_later(self, "", library_address(self->file->handle), error));
    for (size_t next = 0; next < self->groups.count; next++) {
        const char *path = self->groups.items[next];
        const file_group *group;
        SITU_TRY(file_read_group(self->file, path, strlen(path), &group, error));
        for (size_t i = 0; i < group->count; i++)
            SITU_TRY(follow(self, &group->links[i], error));
    }
    return SITU_OK;
}

situ_status file_walk(hdf5_file *self, file_visitor *visit, void *context, situ_error *error)
{
    walker state = {self, visit, .context = context};
    situ_status status = walk(&state, error);
    vector_release(&state.groups);
    table_release(&state.entered);
    return status;
}
