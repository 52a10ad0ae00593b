/*
 * A *scale* is a dataset that labels a dimension of others, whose attribute DIMENSION_LIST refers to it. Each
 * of NetCDF's dimensions is a scale, in the variable's group or one above it. A scale cannot have scales, so
 * one of several dimensions gives them by number, in _Netcdf4Coordinates.
 *
 * The length of an unlimited dimension is stored nowhere: it is that of the longest variable which has it.
 */
#include "formats/hdf5/program/dimensions.h"

#include "base/text.h"
#include "formats/hdf5/program/attributes.h"

situ_status dimensions_role(hid_t dataset, arena *memory, dataset_role *out, situ_error *error)
{
    const char *kind, *name;
    *out = ROLE_DATA;
    SITU_TRY(attributes_find_text(dataset, "CLASS", memory, &kind, error));
    if (strcmp(kind, "DIMENSION_SCALE") != 0)
        return SITU_OK;
    SITU_TRY(attributes_find_text(dataset, "NAME", memory, &name, error));
    bool is_empty = text_starts_with(name, "This is a netCDF dimension but not a netCDF variable.");
    *out = is_empty ? ROLE_ONLY_DIMENSION : ROLE_SCALE;
    return SITU_OK;
}

static situ_status look_for_netcdf(hdf5_file *file, const file_link *link, hid_t dataset, void *context,
                                   situ_error *error)
{
    (void)link;
    enum { MOST_DATASETS = 1000 };
    dataset_role role = ROLE_DATA;
    if (dataset >= 0)
        SITU_TRY(dimensions_role(dataset, &file->memory, &role, error));
    file->is_netcdf =
        role == ROLE_ONLY_DIMENSION || (role == ROLE_SCALE && H5Aexists(dataset, "_Netcdf4Dimid") > 0);
    bool is_done = file->is_netcdf || ++*(size_t *)context == MOST_DATASETS;
    return is_done ? SITU_LIMIT : SITU_OK;
}

/* Before version 4.4.1, NetCDF left no mark on a file but its scales. It has always kept the order of links.
 */
situ_status dimensions_detect_netcdf(hdf5_file *file, situ_error *error)
{
    htri_t is_marked = H5Aexists(file->handle, "_NCProperties");
    if (!is_marked)
        is_marked = H5Aexists(file->handle, "_nc3_strict");
    if (is_marked < 0)
        return library_fail(error, "its root group");
    if ((file->is_netcdf = is_marked))
        return SITU_OK;
    SCOPED_HANDLE root = H5Gopen2(file->handle, "/", H5P_DEFAULT);
    SCOPED_HANDLE creation = H5Gget_create_plist(root);
    unsigned order = 0;
    situ_error ignored;
    if (H5Pget_link_creation_order(creation, &order) >= 0 && order)
        file_walk(file, look_for_netcdf, &(size_t){0}, &ignored);
    return SITU_OK;
}

static situ_status read_dimension_list(hid_t dataset, int rank, haddr_t *scales, situ_error *error)
{
    htri_t exists = H5Aexists(dataset, "DIMENSION_LIST");
    if (exists <= 0)
        return exists ? library_fail(error, "its attributes") : SITU_OK;
    SCOPED_HANDLE list = H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT);
    if (list < 0)
        return library_fail(error, "its list of dimensions");
    SCOPED_HANDLE space = H5Aget_space(list);
    SCOPED_HANDLE stored = H5Aget_type(list);
    if (H5Sget_simple_extent_npoints(space) != rank || H5Tget_class(stored) != H5T_VLEN)
        return SITU_OK;
    SCOPED_HANDLE type = H5Tvlen_create(H5T_STD_REF_OBJ);
    hvl_t references[HDF5_MOST_RANK] = {0};
    if (H5Aread(list, type, references) < 0)
        return library_fail(error, "its list of dimensions");
    for (int i = 0; i < rank; i++) {
        if (references[i].len)
            scales[i] = *(hobj_ref_t *)references[i].p;
        H5free_memory(references[i].p);
    }
    return SITU_OK;
}

static bool is_int32(const attribute *self)
{
    return self->count && self->kind == ATTRIBUTE_NUMBERS && self->form.size_bytes == sizeof(int32_t);
}

static situ_status match_number(hdf5_file *file, const file_link *link, const attribute *numbers,
                                haddr_t *scales, situ_error *error)
{
    const char *external;
    SCOPED_HANDLE object = library_open(file->handle, link->path, &external);
    if (object < 0)
        return SITU_OK;
    dataset_role role;
    attribute own = {0};
    SITU_TRY(dimensions_role(object, &file->memory, &role, error));
    if (role != ROLE_DATA)
        SITU_TRY(attributes_find(object, "_Netcdf4Dimid", &file->memory, &own, error));
    for (size_t i = 0; is_int32(&own) && i < numbers->count; i++)
        if (scales[i] == HADDR_UNDEF && ((const int32_t *)numbers->values)[i] == *(const int32_t *)own.values)
            scales[i] = link->address;
    return SITU_OK;
}

static situ_status read_numbered_scales(hdf5_file *file, const char *path, hid_t dataset, int rank,
                                        haddr_t *scales, situ_error *error)
{
    attribute numbers;
    SITU_TRY(attributes_find(dataset, "_Netcdf4Coordinates", &file->memory, &numbers, error));
    if (!is_int32(&numbers) || numbers.count != (size_t)rank)
        return SITU_OK;
    scales[0] = library_address(dataset);
    for (size_t path_bytes = strlen(path); path_bytes;) {
        const file_group *group;
        path_bytes = file_parent_bytes(path, path_bytes);
        SITU_TRY(file_read_group(file, path, path_bytes, &group, error));
        for (size_t i = 0; i < group->count; i++)
            SITU_TRY(match_number(file, &group->links[i], &numbers, scales, error));
    }
    return SITU_OK;
}

/* The address of each dimension's scale, or HADDR_UNDEF. */
static situ_status find_scales(hdf5_file *file, const char *path, hid_t dataset, dataset_role role, int rank,
                               haddr_t scales[HDF5_MOST_RANK], situ_error *error)
{
    for (int i = 0; i < HDF5_MOST_RANK; i++)
        scales[i] = HADDR_UNDEF;
    if (role == ROLE_DATA)
        return read_dimension_list(dataset, rank, scales, error);
    if (rank > 1)
        return read_numbered_scales(file, path, dataset, rank, scales, error);
    scales[0] = library_address(dataset);
    return SITU_OK;
}

static situ_status pass_by(hdf5_file *file, const file_link *link, hid_t dataset, void *context,
                           situ_error *error)
{
    (void)file, (void)link, (void)dataset, (void)context, (void)error;
    return SITU_OK;
}

/* The library's own way from an address to a name searches the whole file each time. */
static situ_status name_scale(hdf5_file *file, const char *path, haddr_t scale, const char **out,
                              situ_error *error)
{
    const file_link *link = table_get(&file->links, &scale, sizeof scale);
    for (size_t path_bytes = strlen(path); !link && path_bytes;) {
        const file_group *group;
        path_bytes = file_parent_bytes(path, path_bytes);
        SITU_TRY(file_read_group(file, path, path_bytes, &group, error));
        link = table_get(&file->links, &scale, sizeof scale);
    }
    if (!link && !file->has_listing) {
        SITU_TRY(file_walk(file, pass_by, NULL, error));
        link = table_get(&file->links, &scale, sizeof scale);
    }
    *out = link ? link->name : "";
    return SITU_OK;
}

static situ_status name_dimensions(hdf5_file *file, const char *path, hid_t dataset, const haddr_t *scales,
                                   arena *memory, variable *out, situ_error *error)
{
    attribute labels;
    SITU_TRY(attributes_find(dataset, "DIMENSION_LABELS", memory, &labels, error));
    bool has_labels = labels.kind == ATTRIBUTE_TEXTS && labels.count == out->shape.rank;
    const char **names = ARENA_NEW(memory, const char *, out->shape.rank);
    if (!names)
        return situ_fail_memory(error);
    for (size_t i = 0; i < out->shape.rank; i++) {
        names[i] = has_labels ? ((const char *const *)labels.values)[i] : "";
        if (!*names[i] && scales[i] != HADDR_UNDEF)
            SITU_TRY(name_scale(file, path, scales[i], &names[i], error));
        if (*names[i])
            out->dimension_names = names;
    }
    return SITU_OK;
}

static int read_extents(hid_t dataset, hsize_t *lengths, hsize_t *limits)
{
    SCOPED_HANDLE space = H5Dget_space(dataset);
    int rank = H5Sget_simple_extent_ndims(space);
    return rank < 0 || rank > HDF5_MOST_RANK ? -1 : H5Sget_simple_extent_dims(space, lengths, limits);
}

static situ_status note_extents(hdf5_file *file, const file_link *link, hid_t dataset, void *context,
                                situ_error *error)
{
    (void)context;
    if (link->type != H5L_TYPE_HARD)
        return SITU_OK;
    hsize_t lengths[HDF5_MOST_RANK], limits[HDF5_MOST_RANK];
    int rank = dataset < 0 ? -1 : read_extents(dataset, lengths, limits);
    if (rank < 0)
        return library_fail(error, "another variable, which may lengthen its unlimited dimension,");
    for (int i = 0; i < rank; i++)
        if (limits[i] == H5S_UNLIMITED &&
            !vector_push(&file->extents, (growing_extent){link->path, i, lengths[i], 0}))
            return situ_fail_memory(error);
    return SITU_OK;
}

static situ_status look_up_scale(hdf5_file *file, growing_extent *extent, situ_error *error)
{
    library_allow_time(0);
    SCOPED_HANDLE dataset = H5Dopen2(file->handle, extent->path, H5P_DEFAULT);
    hsize_t lengths[HDF5_MOST_RANK], limits[HDF5_MOST_RANK];
    int rank = read_extents(dataset, lengths, limits);
    if (rank < 0)
        return library_fail(error, "another variable");
    dataset_role role;
    haddr_t scales[HDF5_MOST_RANK];
    SITU_TRY(dimensions_role(dataset, &file->memory, &role, error));
    SITU_TRY(find_scales(file, extent->path, dataset, role, rank, scales, error));
    extent->scale = role == ROLE_ONLY_DIMENSION ? HADDR_UNDEF : scales[extent->dimension];
    return SITU_OK;
}

static situ_status lengthen(hdf5_file *file, haddr_t scale, uint64_t *length, situ_error *error)
{
    if (!file->has_extents) {
        file->extents.count = 0;
        SITU_TRY(file_walk(file, note_extents, NULL, error));
        file->has_extents = true;
    }
    VECTOR_EACH (extent, &file->extents) {
        if (extent->length <= *length)
            continue;
        if (!extent->scale)
            SITU_TRY(look_up_scale(file, extent, error));
        if (extent->scale == scale)
            *length = extent->length;
    }
    return SITU_OK;
}

situ_status dimensions_describe(hdf5_file *file, const char *path, hid_t dataset, dataset_role role,
                                arena *memory, variable *out, situ_error *error)
{
    hsize_t lengths[HDF5_MOST_RANK], limits[HDF5_MOST_RANK];
    haddr_t scales[HDF5_MOST_RANK];
    int rank = read_extents(dataset, lengths, limits);
    if (rank <= 0)
        return rank ? library_fail(error, "its shape") : SITU_OK;
    SITU_TRY(find_scales(file, path, dataset, role, rank, scales, error));
    for (int i = 0; file->is_netcdf && i < rank; i++)
        if (limits[i] == H5S_UNLIMITED && scales[i] != HADDR_UNDEF)
            SITU_TRY(lengthen(file, scales[i], &out->shape.dimensions[i], error));
    return name_dimensions(file, path, dataset, scales, memory, out, error);
}
