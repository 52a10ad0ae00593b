#include "formats/source/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

static const char *scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

static situ_status fail(situ_error *error, int cause)
{
    return situ_fail(error, SITU_UNAVAILABLE, "cannot write a scratch file in %s (TMPDIR): %s",
                     scratch_folder(), strerror(cause));
}

/* Network file systems lack O_TMPFILE, so the file has a name for a moment. */
situ_status scratch_open(int *descriptor, situ_error *error)
{
    char *path;
    if (asprintf(&path, "%s/situ-scratch-XXXXXX", scratch_folder()) < 0)
        return situ_fail_memory(error);
    *descriptor = mkostemp(path, O_CLOEXEC | O_NOATIME);
    int cause = errno;
    if (*descriptor >= 0)
        unlink(path);
    free(path);
    return *descriptor >= 0 ? SITU_OK : fail(error, cause);
}

static uint64_t largest_file_bytes(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

uint64_t scratch_room_bytes(int descriptor)
{
    struct statfs disk;
    if (fstatfs(descriptor, &disk) != 0 || disk.f_type == TMPFS_MAGIC || disk.f_type == RAMFS_MAGIC)
        return 0;
    uint64_t half = disk.f_bavail / 2 * (uint64_t)disk.f_bsize;
    return half < largest_file_bytes() ? half : largest_file_bytes();
}

/* A write past `ulimit -f` would raise a signal that ends the process. */
situ_status scratch_write(int descriptor, uint64_t offset, const void *from, size_t size_bytes,
                          situ_error *error)
{
    if (offset + size_bytes > largest_file_bytes())
        return fail(error, EFBIG);
    for (size_t done = 0; done < size_bytes;) {
        ssize_t put =
            pwrite(descriptor, (const char *)from + done, size_bytes - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR)
            return fail(error, errno);
        done += put > 0 ? (size_t)put : 0;
    }
    return SITU_OK;
}
