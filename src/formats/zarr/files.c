#include "formats/zarr/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A path that was cut to fit is still too long for the kernel, so it names no other file. */
enum { PATH_BYTES = PATH_MAX + 1 };

static situ_status explain_failure(int root, const char *path, situ_error *error)
{
    if (errno != ENOENT)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot open it: %s", strerror(errno));
    /* Tools such as git-annex leave these for data that was not fetched. */
    if (readlinkat(root, path, &(char){0}, 1) >= 0)
        return situ_fail(error, SITU_INVALID, "it is a symbolic link to a file that is missing");
    return situ_fail(error, SITU_NOT_FOUND, "there is no such file");
}

/* A named pipe would block an ordinary open. */
situ_status zarr_file_open(int root, const char *path, zarr_file *out, situ_error *error)
{
    out->descriptor = openat(root, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (out->descriptor < 0)
        return explain_failure(root, path, error);
    if (fstat(out->descriptor, &out->facts) == 0 && S_ISREG(out->facts.st_mode))
        return SITU_OK;
    close(out->descriptor);
    return situ_fail(error, SITU_INVALID, "it is not a regular file");
}

bool zarr_file_may_exist(int root, const char *folder, const char *name)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s%s", folder, name);
    struct stat facts;
    return fstatat(root, path, &facts, AT_SYMLINK_NOFOLLOW) == 0 ||
           (errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != ENAMETOOLONG);
}

static situ_status parse_file(const zarr_file *file, json_t **out, situ_error *error)
{
    if (file->facts.st_size > MOST_DESCRIPTION_BYTES)
        return situ_fail(error, SITU_LIMIT, "it has %jd bytes, and the limit for metadata is %d",
                         (intmax_t)file->facts.st_size, MOST_DESCRIPTION_BYTES);
    size_t size_bytes = (size_t)file->facts.st_size;
    char *text = malloc(size_bytes + 1);
    if (!text)
        return situ_fail_memory(error);
    situ_status status = dataset_read_exactly(file->descriptor, 0, text, size_bytes, error);
    if (status == SITU_OK)
        status = zarr_json_parse(text, size_bytes, out, error);
    free(text);
    return status;
}

situ_status zarr_file_load(int root, const char *folder, const char *name, json_t **out, situ_error *error)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s%s", folder, name);
    *out = NULL;
    zarr_file file;
    situ_status status = zarr_file_open(root, path, &file, error);
    if (status == SITU_OK) {
        status = parse_file(&file, out, error);
        close(file.descriptor);
    }
    return status == SITU_OK || status == SITU_NOT_FOUND ? SITU_OK : situ_error_prefix(error, "%.300s", path);
}
