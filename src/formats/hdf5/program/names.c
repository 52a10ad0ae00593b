#include "formats/hdf5/program/names.h"

#include "base/text.h"
#include "formats/hdf5/program/attributes.h"

/* Of a NetCDF variable that has the name of a dimension, but is not its coordinate. */
static const char clash_prefix[] = "_nc4_non_coord_";

/* CF's attributes name variables in the same group, between spaces; `grid_mapping` may put colons after them.
 */
static situ_status note_coordinates(hdf5_file *file, const file_link *link, hid_t dataset, arena *memory,
                                    situ_error *error)
{
    static const char *const attributes[] = {"coordinates", "bounds", "climatology", "grid_mapping"};
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        const char *next;
        SITU_TRY(attributes_find_text(dataset, attributes[i], memory, &next, error));
        for (size_t size_bytes; next += strspn(next, " :"), (size_bytes = strcspn(next, " :"));
             next += size_bytes) {
            const char *path = arena_format(memory, "%.*s%.*s", (int)(link->name - link->path), link->path,
                                            (int)size_bytes, next);
            bool is_other = path && strcmp(path, link->path) != 0;
            if (!path || (is_other && !table_put(&file->coordinates, path, strlen(path), file)))
                return situ_fail_memory(error);
        }
    }
    return SITU_OK;
}

/* A dataset with broken attributes is listed, and selecting it tells what is wrong. */
static situ_status add_name(hdf5_file *file, const file_link *link, hid_t dataset, void *context,
                            situ_error *error)
{
    (void)context;
    arena memory = {0};
    dataset_role role = ROLE_DATA;
    if (dataset >= 0 && dimensions_role(dataset, &memory, &role, error) == SITU_OK)
        note_coordinates(file, link, dataset, &memory, error);
    arena_release(&memory);
    if (role == ROLE_ONLY_DIMENSION)
        return SITU_OK;
    const char *name = link->path;
    if (file->is_netcdf && text_starts_with(link->name, clash_prefix))
        name = arena_format(&file->memory, "%.*s%s", (int)(link->name - link->path), link->path,
                            link->name + strlen(clash_prefix));
    return name && vector_push(&file->names, name) ? SITU_OK : situ_fail_memory(error);
}

situ_status names_list(hdf5_file *file, situ_error *error)
{
    if (file->has_listing)
        return SITU_OK;
    file->names.count = 0;
    SITU_TRY(file_walk(file, add_name, NULL, error));
    file->has_listing = true;
    return SITU_OK;
}

static situ_status fail_to_find(situ_error *error)
{
    return situ_fail(error, SITU_NOT_FOUND, "it has no such variable");
}

/* Only with an external link in the way does it succeed without an object. */
static situ_status open_last_part(hdf5_file *file, const char *path, arena *memory, named_dataset *out,
                                  situ_error *error)
{
    htri_t exists = H5Lexists(file->handle, path, H5P_DEFAULT);
    if (exists <= 0)
        return exists ? library_fail(error, "a group") : fail_to_find(error);
    const char *external;
    out->dataset = library_open(file->handle, path, &external);
    if (external && !(out->external = arena_copy(memory, external, strlen(external))))
        return situ_fail_memory(error);
    return out->dataset >= 0 || external ? SITU_OK : library_fail(error, "the variable");
}

/* One part at a time, since the library fails alike for a missing group and for a corrupt one. */
static situ_status open_path(hdf5_file *file, char *path, arena *memory, named_dataset *out,
                             situ_error *error)
{
    out->path = path;
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        situ_status status = open_last_part(file, path, memory, out, error);
        *slash = '/';
        if (status != SITU_OK || out->external)
            return status;
        bool is_group = H5Iget_type(out->dataset) == H5I_GROUP;
        library_close(&out->dataset);
        if (!is_group)
            return fail_to_find(error);
    }
    SITU_TRY(open_last_part(file, path, memory, out, error));
    if (out->external)
        return SITU_OK;
    if (H5Iget_type(out->dataset) != H5I_DATASET)
        return fail_to_find(error);
    SITU_TRY(dimensions_role(out->dataset, memory, &out->role, error));
    return out->role == ROLE_ONLY_DIMENSION ? fail_to_find(error) : SITU_OK;
}

/* Without empty parts and dots. */
static char *tidy(const char *name, arena *memory)
{
    char *tidied = arena_allocate(memory, strlen(name) + 1, 1), *end = tidied;
    for (size_t size_bytes; tidied && (name += strspn(name, "/"), size_bytes = strcspn(name, "/"));
         name += size_bytes) {
        if (size_bytes == 1 && *name == '.')
            continue;
        if (end > tidied)
            *end++ = '/';
        end = mempcpy(end, name, size_bytes);
    }
    return tidied;
}

situ_status names_open(hdf5_file *file, const char *name, arena *memory, named_dataset *out,
                       situ_error *error)
{
    char *path = tidy(name, memory);
    *out = (named_dataset){.name = path, .dataset = H5I_INVALID_HID};
    if (!path)
        return situ_fail_memory(error);
    situ_status status = *path ? open_path(file, path, memory, out, error) : fail_to_find(error);
    if (status != SITU_NOT_FOUND || !file->is_netcdf)
        return status;
    library_close(&out->dataset);
    const char *last = basename(path);
    char *other = arena_format(memory, "%.*s%s%s", (int)(last - path), path, clash_prefix, last);
    return other ? open_path(file, other, memory, out, error) : situ_fail_memory(error);
}
