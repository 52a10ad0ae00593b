#include "arrays/npz.h"

#include <minizip/unzip.h>
#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 1024, LISTED_BYTES = 256, FLAG_ENCRYPTED = 1 };

/* Minizip reads a byte at a time, and the file may be on another machine. */
typedef struct {
    array_file *file;
    uint64_t position;
    cache_range buffered;
    uint8_t buffer[4096];
    situ_error failure;
} stream;

bool npz_is_archive(const uint8_t *prefix, size_t size_bytes)
{
    return size_bytes >= 4 && (memcmp(prefix, "PK\3\4", 4) == 0 || memcmp(prefix, "PK\5\6", 4) == 0);
}

static void *stream_open(void *context, const void *name, int mode)
{
    (void)name, (void)mode;
    return context;
}

static bool stream_fill(stream *from)
{
    if (from->position - from->buffered.address < from->buffered.size_bytes)
        return true;
    if (from->position >= from->file->size_bytes)
        return false;
    uint64_t left = from->file->size_bytes - from->position;
    size_t size_bytes = left < sizeof from->buffer ? left : sizeof from->buffer;
    bool filled = file_read(from->file, from->position, from->buffer, size_bytes, &from->failure) == SITU_OK;
    from->buffered = (cache_range){from->position, filled ? size_bytes : 0};
    return filled;
}

static uLong stream_read(void *context, void *opened, void *to, uLong size_bytes)
{
    (void)context;
    stream *from = opened;
    uLong done = 0;
    while (done < size_bytes && stream_fill(from))
        ((uint8_t *)to)[done++] = from->buffer[from->position++ - from->buffered.address];
    return done;
}

static ZPOS64_T stream_tell(void *context, void *opened)
{
    (void)context;
    return ((const stream *)opened)->position;
}

static long stream_seek(void *context, void *opened, ZPOS64_T offset, int origin)
{
    (void)context;
    stream *from = opened;
    if (origin != ZLIB_FILEFUNC_SEEK_SET)
        offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? from->position : from->file->size_bytes;
    from->position = offset;
    return 0;
}

static int stream_failed(void *context, void *opened)
{
    (void)context;
    return ((const stream *)opened)->failure.status != SITU_OK;
}

static situ_status refuse_broken(situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "it is a ZIP archive that is cut short or broken");
}

/* Without its ".npy". */
static bool read_name(unzFile archive, char name[NAME_BYTES])
{
    memset(name, 0, NAME_BYTES);
    if (unzGetCurrentFileInfo64(archive, NULL, name, NAME_BYTES - 1, NULL, 0, NULL, 0) != UNZ_OK)
        return false;
    char *suffix = strrchr(name, '.');
    if (suffix && strcmp(suffix, ".npy") == 0)
        *suffix = '\0';
    return true;
}

static bool is_named(const char *name, const char *wanted)
{
    size_t length = strlen(name);
    return strncmp(name, wanted, length) == 0 && (!wanted[length] || strcmp(wanted + length, ".npy") == 0);
}

static situ_status select_member(unzFile archive, const char *wanted, situ_error *error)
{
    unz_global_info64 whole;
    if (unzGetGlobalInfo64(archive, &whole) != UNZ_OK)
        return refuse_broken(error);
    char name[NAME_BYTES], listed[LISTED_BYTES] = "";
    for (uint64_t i = 0; i < whole.number_entry; i++) {
        if ((i ? unzGoToNextFile(archive) : unzGoToFirstFile(archive)) != UNZ_OK || !read_name(archive, name))
            return refuse_broken(error);
        if (wanted ? is_named(name, wanted) : whole.number_entry == 1)
            return SITU_OK;
        size_t used = strlen(listed);
        snprintf(listed + used, sizeof listed - used, "%s%s", i ? ", " : "", name);
    }
    if (whole.number_entry == 0)
        return situ_fail(error, SITU_NOT_FOUND, "the archive has no members");
    if (wanted)
        return situ_fail(error, SITU_NOT_FOUND, "the archive has no such member, only: %s", listed);
    return situ_fail(error, SITU_INVALID,
                     "the archive has several members, so open needs the name of one: %s", listed);
}

static situ_status locate_member(unzFile archive, uint64_t file_bytes, cache_range *out, situ_error *error)
{
    unz_file_info64 member;
    if (unzGetCurrentFileInfo64(archive, &member, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        return refuse_broken(error);
    if (member.flag & FLAG_ENCRYPTED)
        return situ_fail(error, SITU_UNSUPPORTED, "the member is encrypted");
    if (member.compression_method != 0)
        return situ_fail(error, SITU_UNSUPPORTED,
                         "the member is compressed, so it cannot be read in place; write it with "
                         "numpy.savez, not savez_compressed");
    if (unzOpenCurrentFile(archive) != UNZ_OK)
        return refuse_broken(error);
    cache_range range = {unzGetCurrentFileZStreamPos64(archive), member.compressed_size};
    if (range.address > file_bytes || range.size_bytes > file_bytes - range.address)
        return refuse_broken(error);
    *out = range;
    return SITU_OK;
}

situ_status npz_find(array_file *file, const char *name, cache_range *out, situ_error *error)
{
    stream from = {.file = file};
    zlib_filefunc64_def access = {.zopen64_file = stream_open,
                                  .zread_file = stream_read,
                                  .ztell64_file = stream_tell,
                                  .zseek64_file = stream_seek,
                                  .zclose_file = stream_failed,
                                  .zerror_file = stream_failed,
                                  .opaque = &from};
    unzFile archive = unzOpen2_64(file->path, &access);
    situ_status status = archive ? select_member(archive, name, error) : refuse_broken(error);
    if (status == SITU_OK)
        status = locate_member(archive, file->size_bytes, out, error);
    if (archive)
        unzClose(archive);
    if (from.failure.status == SITU_OK)
        return status;
    *error = from.failure;
    return error->status;
}
