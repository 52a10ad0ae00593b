/*
 * The file may be on another machine, so its header is parsed here from as few reads as may be.
 *
 * The last archive's directory is kept, so that opening each of its members does not read all of it again. It
 * is used only for a file of the same identity, size and times, and kept only if the file is so old that a
 * change would give it a new time.
 */
#include "runtime/arrays/formats/in_place.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "formats/numpy/npz.h"

/* The whole header of most .npy files. */
enum { PREFIX_BYTES = 128 };
enum { COARSEST_TIME_SECONDS = 2 };

typedef struct {
    const device_set *set;
    file_identity identity;
    file_times times;
    uint64_t size_bytes;
} file_version;

typedef struct {
    const array_file *file; /* of the present call */
    npz_archive *archive;
    file_version version;
    bool is_settled; /* the file was old enough that a later change must give it another time */
} directory;

static _Atomic(directory *) kept;

static situ_status read_file(void *context, uint64_t offset, void *to, size_t size_bytes, situ_error *error)
{
    return file_read(*(const array_file **)context, offset, to, size_bytes, error);
}

static byte_reader reader_of_file(const array_file **file)
{
    return (byte_reader){read_file, (void *)file, (*file)->size_bytes};
}

/* `out` says that the file needs decoding, until this finds otherwise. */
static situ_status place_elements(const npy_header *header, uint64_t offset, file_layout *out,
                                  situ_error *error)
{
    if (header->item.is_record)
        return SITU_OK;
    if (header->item.first->refusal)
        return situ_fail(error, SITU_UNSUPPORTED, "%s", header->item.first->refusal);
    if (header->shape.form.kind != FORM_FLOATING || header->shape.form.size_bytes >= sizeof(float))
        *out = (file_layout){.shape = header->shape, .offset = offset + header->size_bytes};
    return SITU_OK;
}

static situ_status read_array(const array_file *file, const array_source *source, file_layout *out,
                              situ_error *error)
{
    byte_reader from = reader_of_file(&file);
    npy_header header;
    situ_status status = npy_header_read(&from, &header, error);
    if (status == SITU_OK)
        status = place_elements(&header, 0, out, error);
    npy_header_release(&header);
    return status == SITU_OK && source->member && !out->needs_decoding ? npy_refuse_member(error) : status;
}

static situ_status read_member(npz_archive *archive, const char *name, file_layout *out, situ_error *error)
{
    uint64_t number;
    const char *field;
    npz_member member;
    SITU_TRY(npz_find(archive, name, &number, &field, error));
    SITU_TRY(npz_describe(archive, number, &member, error));
    if (field || member.is_compressed)
        return SITU_OK;
    npy_header header;
    situ_status status = npz_read_header(archive, &member, &header, error);
    if (status == SITU_OK)
        status = place_elements(&header, member.offset, out, error);
    npy_header_release(&header);
    if (!out->needs_decoding)
        out->read_only_reason = "a member of a .npz file is read-only; create a .npy file and copy into that";
    return status;
}

static void close_directory(directory *self)
{
    if (self)
        npz_close(self->archive);
    free(self);
}

static situ_status open_directory(const array_file *file, directory **out, situ_error *error)
{
    file_version version = {file->set, file->handle->identity, file->handle->times, file->size_bytes};
    directory *self = atomic_exchange(&kept, NULL);
    if (self && memcmp(&self->version, &version, sizeof version) == 0) {
        self->file = file;
        *out = self;
        return SITU_OK;
    }
    close_directory(self);
    *out = self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->file = file;
    self->version = version;
    self->is_settled = time(NULL) - version.times.changed_nanos / NANOS_PER_SECOND > COARSEST_TIME_SECONDS;
    byte_reader from = reader_of_file(&self->file);
    SITU_TRY(npz_open(&from, &self->archive, error));
    return npz_check_kind(self->archive, error);
}

static situ_status read_archive(const array_file *file, const array_source *source, file_layout *out,
                                situ_error *error)
{
    directory *self;
    situ_status status = open_directory(file, &self, error);
    if (status == SITU_OK)
        status = read_member(self->archive, source->member, out, error);
    close_directory(status == SITU_OK && self->is_settled ? atomic_exchange(&kept, self) : self);
    return status;
}

situ_status in_place_read(const array_file *file, const array_source *source, file_layout *out,
                          situ_error *error)
{
    uint8_t prefix[PREFIX_BYTES];
    array_file begun = *file;
    begun.start = prefix;
    begun.start_bytes = file->size_bytes < sizeof prefix ? file->size_bytes : sizeof prefix;
    SITU_TRY(file_read(file, 0, prefix, begun.start_bytes, error));
    *out = (file_layout){.needs_decoding = true};
    if (npz_is_archive(prefix, begun.start_bytes))
        return read_archive(&begun, source, out, error);
    return npy_has_magic(prefix, begun.start_bytes) ? read_array(&begun, source, out, error) : SITU_OK;
}
