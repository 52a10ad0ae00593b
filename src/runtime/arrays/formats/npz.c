/*
 * A member of a ZIP archive that is not compressed lies in it as plain bytes. So once its place is known, it
 * is read like a .npy file at that offset, and nothing is unpacked.
 *
 * libzip reads the archive's directory, through a stream that asks the file, which may be on another machine.
 * It does not say where a member's bytes lie, so it is made to read the first of them, and the stream notes
 * where that was.
 *
 * The last archive's directory is kept, so that opening each of its members does not read all of it again. It
 * is used only for a file of the same identity, size and times, and kept only if the file is so old that a
 * change would give it a new time.
 */
#include "runtime/arrays/formats/npz.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <zip.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/table.h"
#include "runtime/arrays/formats/npy.h"

enum { COARSEST_TIME_SECONDS = 2 };
enum { LISTED_BYTES = 256, BUFFER_BYTES = 1 << 16, SHORT_READ_BYTES = 1024 };

static const char suffix[] = ".npy";

typedef struct {
    const array_file *file;
    uint64_t position, last_read;
    byte_range buffered;
    situ_error failure;
    zip_error_t zip_failure;
    uint8_t buffer[BUFFER_BYTES];
} stream;

typedef struct {
    const device_set *set;
    file_identity identity;
    file_times times;
    uint64_t size_bytes;
} file_version;

typedef struct {
    stream from;
    zip_t *zip;
    arena memory;
    table numbers; /* by name: the number of the last member that has it */
    size_t name_count;
    file_version version;
    bool is_settled; /* the file was old enough that a later change must give it another time */
} archive;

static _Atomic(archive *) kept;

bool npz_is_archive(const uint8_t *prefix, size_t size_bytes)
{
    return size_bytes >= 4 && (memcmp(prefix, "PK\3\4", 4) == 0 || memcmp(prefix, "PK\5\6", 4) == 0);
}

/* libzip reads a few bytes at a time. Reads that follow each other fetch ever more. */
static bool stream_fill(stream *from, uint64_t wanted_bytes)
{
    uint64_t skipped = from->position - from->buffered.address;
    if (skipped < from->buffered.size_bytes)
        return true;
    uint64_t readahead_bytes =
        skipped == from->buffered.size_bytes && skipped ? 2 * skipped : SHORT_READ_BYTES;
    uint64_t size_bytes = MIN(MAX(wanted_bytes, readahead_bytes), BUFFER_BYTES);
    size_bytes = MIN(size_bytes, from->file->size_bytes - from->position);
    bool filled = file_read(from->file, from->position, from->buffer, size_bytes, &from->failure) == SITU_OK;
    from->buffered = (byte_range){from->position, filled ? size_bytes : 0};
    return filled;
}

static zip_int64_t stream_read(stream *from, uint8_t *to, uint64_t size_bytes)
{
    from->last_read = from->position;
    size_bytes = MIN(size_bytes, from->file->size_bytes - from->position);
    for (uint64_t done = 0, part; done < size_bytes; done += part, from->position += part) {
        if (!stream_fill(from, size_bytes - done)) {
            zip_error_set(&from->zip_failure, ZIP_ER_READ, 0);
            return -1;
        }
        uint64_t skipped = from->position - from->buffered.address;
        part = MIN(size_bytes - done, from->buffered.size_bytes - skipped);
        memcpy(to + done, from->buffer + skipped, part);
    }
    return (zip_int64_t)size_bytes;
}

static zip_int64_t stream_seek(stream *from, void *request, uint64_t size_bytes)
{
    zip_int64_t position = zip_source_seek_compute_offset(from->position, from->file->size_bytes, request,
                                                          size_bytes, &from->zip_failure);
    if (position < 0)
        return -1;
    from->position = (uint64_t)position;
    return 0;
}

static zip_int64_t stream_describe(const stream *from, zip_stat_t *facts)
{
    zip_stat_init(facts);
    facts->size = from->file->size_bytes;
    facts->valid = ZIP_STAT_SIZE;
    return sizeof *facts;
}

static zip_int64_t stream_serve(void *context, void *data, zip_uint64_t size_bytes, zip_source_cmd_t command)
{
    stream *from = context;
    switch (command) {
    case ZIP_SOURCE_READ:
        return stream_read(from, data, size_bytes);
    case ZIP_SOURCE_SEEK:
        return stream_seek(from, data, size_bytes);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)from->position;
    case ZIP_SOURCE_STAT:
        return stream_describe(from, data);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&from->zip_failure, data, size_bytes);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
        return 0;
    }
}

static situ_status refuse_broken(const archive *self, situ_error *error)
{
    if (self->from.failure.status == SITU_OK)
        return situ_fail(error, SITU_INVALID, "it is a ZIP archive that is cut short or broken");
    *error = self->from.failure;
    return error->status;
}

/* As in Python, a name is in code page 437 unless it is marked as UTF-8. */
static const char *name_of(const archive *self, uint64_t number)
{
    return zip_get_name(self->zip, number, ZIP_FL_ENC_STRICT);
}

static situ_status index_names(archive *self, situ_error *error)
{
    uint64_t count = (uint64_t)zip_get_num_entries(self->zip, 0);
    uint64_t *numbers = ARENA_NEW(&self->memory, uint64_t, count + 1);
    for (uint64_t i = 0; numbers && i < count; i++) {
        const char *name = name_of(self, i);
        if (!name)
            return refuse_broken(self, error);
        numbers[i] = i;
        self->name_count += !table_get(&self->numbers, name, strlen(name));
        if (!table_put(&self->numbers, name, strlen(name), &numbers[i]))
            return situ_fail_memory(error);
    }
    return numbers ? SITU_OK : situ_fail_memory(error);
}

static situ_status read_directory(archive *self, situ_error *error)
{
    zip_error_t cause = {0};
    zip_source_t *source = zip_source_function_create(stream_serve, &self->from, &cause);
    self->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (self->zip)
        return index_names(self, error);
    zip_source_free(source);
    return zip_error_code_zip(&cause) == ZIP_ER_MEMORY ? situ_fail_memory(error) : refuse_broken(self, error);
}

static void close_archive(archive *self)
{
    if (!self)
        return;
    zip_discard(self->zip);
    table_release(&self->numbers);
    arena_release(&self->memory);
    free(self);
}

/* Gives the names as NumPy lists them, without their suffix. */
static void list_names(const archive *self, char listed[LISTED_BYTES])
{
    size_t used = 0;
    for (uint64_t i = 0; i < (uint64_t)zip_get_num_entries(self->zip, 0); i++) {
        const char *name = name_of(self, i), *dot = strrchr(name, '.');
        if (*(const uint64_t *)table_get(&self->numbers, name, strlen(name)) != i)
            continue;
        size_t length = dot && strcmp(dot, suffix) == 0 ? (size_t)(dot - name) : strlen(name);
        bool fits = used + length + sizeof ", , ..." <= LISTED_BYTES;
        used += (size_t)snprintf(listed + used, LISTED_BYTES - used, "%s%.*s", used ? ", " : "",
                                 fits ? (int)length : -1, fits ? name : "...");
        if (!fits)
            return;
    }
}

static situ_status refuse_choice(const archive *self, const char *wanted, situ_error *error)
{
    char listed[LISTED_BYTES] = "";
    list_names(self, listed);
    if (self->name_count == 0)
        return situ_fail(error, SITU_NOT_FOUND, "the archive has no members");
    if (wanted)
        return situ_fail(error, SITU_NOT_FOUND, "the archive has no such member, only: %s", listed);
    return situ_fail(error, SITU_INVALID,
                     "the archive has several members, so open needs the name of one: %s", listed);
}

/* As numpy.load does, it tries the name as it is before it adds the suffix. */
static situ_status select_member(const archive *self, const char *wanted, uint64_t *out, situ_error *error)
{
    const char *name = !wanted && self->name_count == 1 ? name_of(self, 0) : wanted;
    const uint64_t *number = name ? table_get(&self->numbers, name, strlen(name)) : NULL;
    if (name && !number) {
        char *longer;
        if (asprintf(&longer, "%s%s", name, suffix) < 0)
            return situ_fail_memory(error);
        number = table_get(&self->numbers, longer, strlen(longer));
        free(longer);
    }
    if (!number)
        return refuse_choice(self, wanted, error);
    *out = *number;
    return SITU_OK;
}

static situ_status locate_member(archive *self, uint64_t number, byte_range *out, situ_error *error)
{
    zip_stat_t member;
    if (zip_stat_index(self->zip, number, 0, &member) != 0)
        return refuse_broken(self, error);
    if (member.encryption_method != ZIP_EM_NONE)
        return situ_fail(error, SITU_UNSUPPORTED, "the member is encrypted");
    if (member.comp_method != ZIP_CM_STORE)
        return situ_fail(error, SITU_UNSUPPORTED,
                         "the member is compressed, so it cannot be read in place; write it with "
                         "numpy.savez, not savez_compressed");
    *out = (byte_range){0};
    if (member.comp_size == 0)
        return SITU_OK;
    zip_file_t *opened = zip_fopen_index(self->zip, number, ZIP_FL_COMPRESSED);
    bool was_read = opened && zip_fread(opened, &(uint8_t){0}, 1) == 1;
    *out = (byte_range){self->from.last_read, member.comp_size};
    if (opened)
        zip_fclose(opened);
    return was_read && out->size_bytes <= self->from.file->size_bytes - out->address
               ? SITU_OK
               : refuse_broken(self, error);
}

static situ_status open_archive(const array_file *file, archive **out, situ_error *error)
{
    file_version version = {file->set, file->handle->identity, file->handle->times, file->size_bytes};
    archive *self = atomic_exchange(&kept, NULL);
    if (self && memcmp(&self->version, &version, sizeof version) == 0) {
        self->from.file = file;
        *out = self;
        return SITU_OK;
    }
    close_archive(self);
    *out = self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->from.file = file;
    self->version = version;
    self->is_settled = time(NULL) - version.times.changed_nanos / NANOS_PER_SECOND > COARSEST_TIME_SECONDS;
    return read_directory(self, error);
}

situ_status npz_find(const array_file *file, const char *name, byte_range *out, situ_error *error)
{
    archive *self;
    uint64_t number;
    situ_status status = open_archive(file, &self, error);
    if (status == SITU_OK)
        status = select_member(self, name, &number, error);
    if (status == SITU_OK)
        status = locate_member(self, number, out, error);
    close_archive(status == SITU_OK && self->is_settled ? atomic_exchange(&kept, self) : self);
    return status;
}

situ_status npz_read(const array_file *file, const array_source *source, file_layout *out, situ_error *error)
{
    byte_range member;
    SITU_TRY(npz_find(file, source->member, &member, error));
    SITU_TRY(npy_read_within(file, member, out, error));
    out->read_only_reason = "a member of a .npz file is read-only";
    return SITU_OK;
}
