#include "formats/hdf5/program/virtual.h"

#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "formats/hdf5/program/driver.h"
#include "formats/hdf5/program/filters.h"

/* In a source's name, "%%" is a percent sign and "%b" counts blocks. False if it has the latter. */
static bool remove_escapes(char *name)
{
    char *to = name;
    for (; *name; *to++ = *name++)
        if (*name == '%' && *++name != '%')
            return false;
    *to = '\0';
    return true;
}

/* Where the library looks, in its order: at an absolute path, and then beside the file. */
static hid_t open_source_file(const hdf5_file *file, const char *name)
{
    if (strcmp(name, ".") == 0)
        return H5Iinc_ref(file->handle) < 0 ? H5I_INVALID_HID : file->handle;
    if (*name == '/' && access(name, R_OK) == 0)
        return driver_open(name, -1);
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(file->path) - file->path), file->path,
             *name == '/' ? basename(name) : name);
    return driver_open(path, -1);
}

static situ_status check_storage(hid_t creation, situ_error *error)
{
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        return situ_fail(error, SITU_UNSUPPORTED, "it is virtual too, which is not supported");
    if (H5Pget_external_count(creation) != 0)
        return situ_fail(error, SITU_UNSUPPORTED, "it has external storage, which is not supported");
    arena memory = {0};
    filter_chain filters;
    situ_status status = filters_read(creation, &memory, &filters, error);
    if (status == SITU_OK && (filters.unknown || filters.only_in_parent))
        status = situ_fail(error, SITU_UNSUPPORTED, "the filter %s is not supported in a source",
                           filters.unknown ? filters.unknown : filters.only_in_parent);
    arena_release(&memory);
    return status;
}

static void suggest_chunk(hid_t creation, size_t rank, uint64_t *chunk)
{
    hsize_t own[HDF5_MOST_RANK];
    int own_rank = H5Pget_layout(creation) == H5D_CHUNKED ? H5Pget_chunk(creation, HDF5_MOST_RANK, own) : 0;
    for (size_t i = 0; own_rank > 0 && (size_t)own_rank <= rank && i < rank; i++)
        chunk[i] = i + own_rank < rank ? 1 : own[i + own_rank - rank];
}

static situ_status check_source(const hdf5_file *file, char *file_name, char *name, size_t rank,
                                uint64_t *chunk, situ_error *error)
{
    if (!remove_escapes(file_name) || !remove_escapes(name))
        return situ_fail(error, SITU_UNSUPPORTED, "a pattern of names is not supported");
    SCOPED_HANDLE source_file = open_source_file(file, file_name);
    if (source_file < 0)
        return situ_fail(error, SITU_UNSUPPORTED, "the file is missing, or cannot be read as HDF5");
    const char *external;
    SCOPED_HANDLE source = library_open(source_file, name, &external);
    if (external)
        return situ_fail(error, SITU_UNSUPPORTED, "it is an external link, which is not followed");
    SCOPED_HANDLE creation = H5Dget_create_plist(source);
    if (creation < 0)
        return situ_fail(error, SITU_UNSUPPORTED, "the dataset is missing, or cannot be read");
    if (!chunk[0])
        suggest_chunk(creation, rank, chunk);
    return check_storage(creation, error);
}

situ_status virtual_check(const hdf5_file *file, hid_t creation, size_t rank, uint64_t *chunk,
                          situ_error *error)
{
    size_t count;
    if (H5Pget_virtual_count(creation, &count) < 0)
        return library_fail(error, "its virtual sources");
    for (size_t i = 0; i < count; i++) {
        library_allow_time(0);
        char file_name[PATH_MAX] = "", name[HDF5_MOST_NAME_BYTES] = "", title[SITU_MESSAGE_BYTES];
        if (H5Pget_virtual_filename(creation, i, file_name, sizeof file_name - 1) < 0 ||
            H5Pget_virtual_dsetname(creation, i, name, sizeof name - 1) < 0)
            return library_fail(error, "its virtual sources");
        text_format(title, sizeof title, "its virtual source '%.300s' in '%.300s'", name, file_name);
        if (check_source(file, file_name, name, rank, chunk, error) != SITU_OK)
            return situ_error_prefix(error, "%s", title);
    }
    return SITU_OK;
}
