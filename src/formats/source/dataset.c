#include "formats/source/dataset.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

file_stamp file_stamp_at(int folder, const char *path)
{
    struct stat facts = {0};
    (void)fstatat(folder, path, &facts, 0);
    return (file_stamp){facts.st_dev, facts.st_ino, (uint64_t)facts.st_size,
                        (int64_t)timespec_to_nanos(facts.st_mtim)};
}

situ_status dataset_read_exactly(int descriptor, uint64_t offset, void *to, size_t size_bytes,
                                 situ_error *error)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t got = offset + done > INT64_MAX - size_bytes
                          ? 0
                          : pread(descriptor, (char *)to + done, size_bytes - done, (off_t)(offset + done));
        if (got == 0)
            return situ_fail(error, SITU_INVALID, "it is cut short: byte %" PRIu64 " is missing",
                             offset + done);
        if (got < 0 && errno != EINTR)
            return situ_fail(error, SITU_UNAVAILABLE, "it cannot be read: %s", strerror(errno));
        done += got > 0 ? (size_t)got : 0;
    }
    return SITU_OK;
}

void chunk_workspace_release(chunk_workspace *room)
{
    for (size_t i = 0; i < sizeof room->stages / sizeof *room->stages; i++)
        vector_release(&room->stages[i]);
}
