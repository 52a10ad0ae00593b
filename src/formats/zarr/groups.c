/*
 * Only the folders of groups are listed, so no chunk is ever looked at. A group that symbolic links give
 * several names is listed under the first.
 */
#include "formats/zarr/groups.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

situ_status zarr_node_load(const zarr_store *store, const char *folder, zarr_node *out, situ_error *error)
{
    *out = (zarr_node){NODE_NONE, NULL, NULL};
    const char *name = zarr_array_file(store->version);
    bool is_array = zarr_file_may_exist(store->root, folder, name);
    if (!is_array && (store->version == 3 || !zarr_file_may_exist(store->root, folder, ".zgroup")))
        return SITU_OK;
    SITU_TRY(zarr_file_load(store->root, folder, is_array ? name : ".zgroup", &out->metadata, error));
    if (store->version == 3) {
        is_array = !zarr_json_is(json_object_get(out->metadata, "node_type"), "group");
        out->attributes = json_incref(json_object_get(out->metadata, "attributes"));
    } else if (is_array) {
        SITU_TRY(zarr_file_load(store->root, folder, ".zattrs", &out->attributes, error));
    }
    out->kind = is_array ? NODE_ARRAY : NODE_GROUP;
    return SITU_OK;
}

void zarr_node_release(zarr_node *node)
{
    json_decref(node->metadata);
    json_decref(node->attributes);
}

typedef struct {
    const zarr_store *store;
    arena *memory;
    name_list *names;
    table *coordinates;
    table visited;
} listing;

typedef struct {
    const char *folder;
    size_t depth;
    struct dirent **members; /* in order */
    size_t count;
} group;

static int may_be_folder(const struct dirent *entry)
{
    return entry->d_type != DT_REG && strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Not by the locale, so that all machines agree. */
static int compare_members(const struct dirent **one, const struct dirent **other)
{
    return strcmp((*one)->d_name, (*other)->d_name);
}

static int compare_with_member(const void *name, const void *member)
{
    return strcmp(name, (*(struct dirent *const *)member)->d_name);
}

/* The text has names between spaces. In a grid mapping, a colon may follow one. */
static bool note_coordinates(listing *self, const group *parent, const char *text)
{
    for (size_t length; text && *text; text += length + !length) {
        length = strcspn(text, " :");
        if (length == 0 || length > NAME_MAX)
            continue;
        char path[PATH_MAX + NAME_MAX + 1];
        char *name = stpcpy(path, parent->folder);
        *(char *)mempcpy(name, text, length) = 0;
        if (bsearch(name, (void *)parent->members, parent->count, sizeof(struct dirent *),
                    compare_with_member) &&
            !table_put(self->coordinates, path, strlen(path), self->coordinates))
            return false;
    }
    return true;
}

static bool add_array(listing *self, const group *parent, const char *name, const json_t *attributes)
{
    static const char *const keys[] = {"coordinates", "bounds", "grid_mapping"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (!note_coordinates(self, parent, zarr_json_text(json_object_get(attributes, keys[i]))))
            return false;
    const char *whole_name = arena_format(self->memory, "%s%s", parent->folder, name);
    return whole_name && vector_push(self->names, whole_name);
}

static situ_status list_group(listing *self, const char *folder, size_t depth, situ_error *error);

/* What has broken metadata counts as an array, so that selecting it gives the cause. */
static situ_status list_member(listing *self, const group *parent, const char *name, situ_error *error)
{
    const char *folder = arena_format(self->memory, "%s%s/", parent->folder, name);
    if (!folder)
        return situ_fail_memory(error);
    zarr_node node;
    bool is_array = zarr_node_load(self->store, folder, &node, error) != SITU_OK || node.kind == NODE_ARRAY;
    bool has_memory = !is_array || add_array(self, parent, name, node.attributes);
    zarr_node_release(&node);
    if (!has_memory)
        return situ_fail_memory(error);
    return node.kind == NODE_GROUP ? list_group(self, folder, parent->depth + 1, error) : SITU_OK;
}

static situ_status refuse_folder(const char *path, situ_error *error)
{
    return situ_fail(error, SITU_UNAVAILABLE, "cannot list the group %.300s: %s", path, strerror(errno));
}

static situ_status list_group(listing *self, const char *folder, size_t depth, situ_error *error)
{
    if (depth > ZARR_MOST_GROUP_DEPTH)
        return situ_fail(error, SITU_LIMIT, "its groups nest deeper than the limit of %d",
                         ZARR_MOST_GROUP_DEPTH);
    const char *path = *folder ? folder : ".";
    struct stat facts;
    if (fstatat(self->store->root, path, &facts, 0) != 0)
        return refuse_folder(path, error);
    const uint64_t identity[] = {facts.st_dev, facts.st_ino};
    if (table_get(&self->visited, identity, sizeof identity))
        return SITU_OK;
    if (!table_put(&self->visited, identity, sizeof identity, self))
        return situ_fail_memory(error);
    group own = {.folder = folder, .depth = depth};
    int count = scandirat(self->store->root, path, &own.members, may_be_folder, compare_members);
    if (count < 0)
        return refuse_folder(path, error);
    own.count = (size_t)count;
    situ_status status = SITU_OK;
    for (size_t i = 0; i < own.count && status == SITU_OK; i++)
        status = list_member(self, &own, own.members[i]->d_name, error);
    for (size_t i = 0; i < own.count; i++)
        free(own.members[i]);
    free((void *)own.members);
    return status;
}

situ_status zarr_groups_list(const zarr_store *store, arena *memory, name_list *out, table *coordinates,
                             situ_error *error)
{
    listing self = {store, memory, out, coordinates, {0}};
    situ_status status = list_group(&self, "", 0, error);
    table_release(&self.visited);
    return status;
}
