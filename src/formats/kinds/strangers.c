#include "formats/kinds/strangers.h"

#include <string.h>

#define STARTS(text) text, sizeof(text) - 1

/* What is often found under the name of an array's file. */
static const struct {
    const char *start;
    size_t start_bytes;
    const char *cause;
} known[] = {
    {STARTS("\x1f\x8b"), "it is compressed with gzip; unpack it first"},
    {STARTS("BZh"), "it is compressed with bzip2; unpack it first"},
    {STARTS("\xfd\x37zXZ"), "it is compressed with xz; unpack it first"},
    {STARTS("\x28\xb5\x2f\xfd"), "it is compressed with zstd; unpack it first"},
    {STARTS("GRIB"), "it is GRIB, which Situ does not read; convert it to NetCDF"},
    {STARTS("\x0e\x03\x13\x01"), "it is HDF4, which Situ does not read; convert it to HDF5"},
    {STARTS("SIMPLE  ="), "it is FITS, which Situ does not read"},
    {STARTS("II*\0"), "it is TIFF, which Situ does not read"},
    {STARTS("MM\0*"), "it is TIFF, which Situ does not read"},
    {STARTS("version https://git-lfs"), "it is a pointer of Git LFS; fetch the file with 'git lfs pull'"},
};

static bool is_text(const dataset_file *file)
{
    for (size_t i = 0; i < file->start_bytes; i++)
        if (file->start[i] < ' ' && (!file->start[i] || !strchr("\t\r\n", file->start[i])))
            return false;
    return true;
}

static const char *cause_of(const dataset_file *file)
{
    if (file->is_folder)
        return "it is a folder, but not one of Zarr";
    if (!file->size_bytes)
        return "it is empty, so it is not a .npy file or any other";
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (file->start_bytes >= known[i].start_bytes &&
            memcmp(file->start, known[i].start, known[i].start_bytes) == 0)
            return known[i].cause;
    if (!is_text(file))
        return "it is not a .npy, .npz, NetCDF or HDF5 file; openRaw reads a file with no header";
    const char *name = basename(file->path);
    if (strcmp(name, "zarr.json") == 0 || strncmp(name, ".z", 2) == 0)
        return "it only describes a Zarr array or group; open its folder";
    return "it is not a .npy, .npz, NetCDF or HDF5 file, but text, as a download that failed may leave";
}

situ_status strangers_refuse(const dataset_file *file, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "%s", cause_of(file));
}

const char *strangers_path_hint(const char *path)
{
    if (*path == '~')
        return "; only a shell expands ~, so give the whole path";
    if (path[strcspn(path, ":/")] == ':')
        return "; a path cannot name a URL or a host, but --via reaches a server's files";
    return strpbrk(path, "*?") ? "; only concatenate and stack take a pattern" : "";
}
