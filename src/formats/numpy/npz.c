/*
 * libzip reads the archive's directory and unpacks its members, through a stream that asks the reader.
 *
 * A member that is not compressed lies in the archive as plain bytes, so once its place is known it is read
 * like a .npy file at that offset. libzip does not say where that is, but the stream notes it when libzip
 * reads the member's first bytes.
 */
#include "formats/numpy/npz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "formats/numpy/zip_stream.h"

enum { LISTED_BYTES = 256, UNPACKED_PART_BYTES = 1 << 18, METHOD_ZSTANDARD = 93 };

static const char suffix[] = ".npy";

struct npz_archive {
    zip_stream from;
    zip_t *zip;
    arena memory;
    table numbers; /* by name: the number of the last member that has it */
    size_t name_count;
};

/* A member that is being read, in order. */
typedef struct {
    npz_archive *archive;
    const npz_member *member;
    zip_file_t *file;
    uint64_t offset; /* of its first byte in the archive, if it is not compressed */
} member_stream;

bool npz_is_archive(const uint8_t *prefix, size_t size_bytes)
{
    return size_bytes >= 4 && (memcmp(prefix, "PK\3\4", 4) == 0 || memcmp(prefix, "PK\5\6", 4) == 0);
}

static situ_status refuse_broken(npz_archive *self, situ_error *error)
{
    if (self->from.failure.status == SITU_OK)
        return situ_fail(error, SITU_INVALID, "it is a ZIP archive that is cut short or broken");
    *error = self->from.failure;
    self->from.failure.status = SITU_OK;
    return error->status;
}

/* As in Python, a name is in code page 437 unless it is marked as UTF-8. */
static const char *name_of(const npz_archive *self, uint64_t number)
{
    return zip_get_name(self->zip, number, ZIP_FL_ENC_STRICT);
}

uint64_t npz_member_count(const npz_archive *self)
{
    return (uint64_t)zip_get_num_entries(self->zip, 0);
}

static situ_status index_names(npz_archive *self, situ_error *error)
{
    uint64_t count = npz_member_count(self);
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

static situ_status read_directory(npz_archive *self, situ_error *error)
{
    zip_error_t cause = {0};
    zip_source_t *source = zip_source_function_create(zip_stream_serve, &self->from, &cause);
    self->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (self->zip)
        return index_names(self, error);
    zip_source_free(source);
    return zip_error_code_zip(&cause) == ZIP_ER_MEMORY ? situ_fail_memory(error) : refuse_broken(self, error);
}

void npz_close(npz_archive *self)
{
    if (!self)
        return;
    zip_discard(self->zip);
    table_release(&self->numbers);
    arena_release(&self->memory);
    free(self);
}

situ_status npz_open(const byte_reader *from, npz_archive **out, situ_error *error)
{
    npz_archive *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->from.file = *from;
    situ_status status = read_directory(self, error);
    if (status == SITU_OK)
        *out = self;
    else
        npz_close(self);
    return status;
}

static bool has_suffix(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, suffix) == 0;
}

/* The suffix stays only if the name without it is another member's. */
const char *npz_member_name(const npz_archive *self, uint64_t number, size_t *length)
{
    const char *name = name_of(self, number);
    *length = strlen(name);
    if (*(const uint64_t *)table_get(&self->numbers, name, *length) != number)
        return NULL;
    if (has_suffix(name) && !table_get(&self->numbers, name, *length - strlen(suffix)))
        *length -= strlen(suffix);
    return name;
}

static void list_names(const npz_archive *self, char listed[LISTED_BYTES])
{
    size_t used = 0, length;
    for (uint64_t i = 0; i < npz_member_count(self); i++) {
        const char *name = npz_member_name(self, i, &length);
        if (!name)
            continue;
        bool fits = used + length + sizeof ", , ..." <= LISTED_BYTES;
        used += (size_t)snprintf(listed + used, LISTED_BYTES - used, "%s%.*s", used ? ", " : "",
                                 fits ? (int)length : -1, fits ? name : "...");
        if (!fits)
            return;
    }
}

static situ_status refuse_choice(const npz_archive *self, const char *wanted, situ_error *error)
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

/* As numpy.load does, it tries the name as it is before it adds the suffix. That overwrites what follows. */
static const uint64_t *look_up(const npz_archive *self, char *name, size_t length)
{
    const uint64_t *number = table_get(&self->numbers, name, length);
    memcpy(name + length, suffix, sizeof suffix);
    return number ? number : table_get(&self->numbers, name, length + strlen(suffix));
}

situ_status npz_find(const npz_archive *self, const char *name, uint64_t *number, const char **field,
                     situ_error *error)
{
    if (!name && self->name_count != 1)
        return refuse_choice(self, NULL, error);
    name = name ? name : name_of(self, 0);
    const char *end = name + strlen(name);
    char *tried;
    if (asprintf(&tried, "%s%s", name, suffix) < 0)
        return situ_fail_memory(error);
    const uint64_t *found = NULL;
    while (end && !(found = look_up(self, tried, (size_t)(end - name))))
        end = memrchr(name, '/', (size_t)(end - name));
    free(tried);
    if (!found)
        return refuse_choice(self, name, error);
    *number = *found;
    *field = *end ? end + 1 : NULL;
    return SITU_OK;
}

static const char *name_method(uint16_t method)
{
    switch (method) {
    case ZIP_CM_STORE:
        return "";
    case ZIP_CM_DEFLATE:
        return "deflate";
    case ZIP_CM_DEFLATE64:
        return "deflate64";
    case ZIP_CM_BZIP2:
        return "bzip2";
    case ZIP_CM_LZMA:
        return "lzma";
    case ZIP_CM_XZ:
        return "xz";
    case METHOD_ZSTANDARD:
        return "zstd";
    default:
        return "an unknown codec";
    }
}

situ_status npz_describe(npz_archive *self, uint64_t number, npz_member *out, situ_error *error)
{
    zip_stat_t facts;
    if (zip_stat_index(self->zip, number, 0, &facts) != 0)
        return refuse_broken(self, error);
    if (facts.encryption_method != ZIP_EM_NONE)
        return situ_fail(error, SITU_UNSUPPORTED, "the member is encrypted");
    if (!zip_compression_method_supported(facts.comp_method, false))
        return situ_fail(error, SITU_UNSUPPORTED,
                         "the member is compressed with %s (ZIP's method %u), which Situ does not read",
                         name_method(facts.comp_method), facts.comp_method);
    bool is_compressed = facts.comp_method != ZIP_CM_STORE;
    *out = (npz_member){number, is_compressed, name_method(facts.comp_method),
                        is_compressed ? facts.size : facts.comp_size, 0};
    return SITU_OK;
}

static situ_status refuse_corrupt(const member_stream *self, situ_error *error)
{
    int cause = zip_error_code_zip(zip_file_get_error(self->file));
    if (cause == ZIP_ER_MEMORY)
        return situ_fail_memory(error);
    if (!self->member->is_compressed || self->archive->from.failure.status != SITU_OK)
        return refuse_broken(self->archive, error);
    return situ_fail(error, SITU_INVALID, "the member is corrupt: %s",
                     cause == ZIP_ER_CRC ? "its checksum (CRC-32) is wrong"
                                         : "it does not unpack to its stated size");
}

static situ_status read_member(void *context, uint64_t offset, void *to, size_t size_bytes, situ_error *error)
{
    member_stream *self = context;
    if (!self->file)
        self->file = zip_fopen_index(self->archive->zip, self->member->number,
                                     self->member->is_compressed ? 0 : ZIP_FL_COMPRESSED);
    if (!self->file)
        return refuse_broken(self->archive, error);
    if (zip_fread(self->file, to, size_bytes) != (zip_int64_t)size_bytes)
        return refuse_corrupt(self, error);
    if (offset == 0 && !self->member->is_compressed)
        self->offset = self->archive->from.last_read;
    return SITU_OK;
}

static void close_member(const member_stream *self)
{
    if (self->file)
        zip_fclose(self->file);
}

situ_status npz_read_header(npz_archive *self, npz_member *member, npy_header *out, situ_error *error)
{
    member_stream stream = {.archive = self, .member = member};
    situ_status status =
        npy_header_read(&(byte_reader){read_member, &stream, member->size_bytes}, out, error);
    close_member(&stream);
    member->offset = stream.offset;
    if (status == SITU_OK && !member->is_compressed &&
        member->size_bytes > self->from.file.size_bytes - member->offset)
        return refuse_broken(self, error);
    return status;
}

/* libzip compares the checksum when it is asked for more than there is. */
static situ_status unpack_parts(member_stream *self, uint8_t *part, npz_receiver *put, void *context,
                                situ_error *error)
{
    for (uint64_t done = 0, size_bytes; done < self->member->size_bytes; done += size_bytes) {
        size_bytes = MIN(self->member->size_bytes - done, UNPACKED_PART_BYTES);
        SITU_TRY(read_member(self, done, part, size_bytes, error));
        SITU_TRY(put(context, done, part, size_bytes, error));
    }
    return !self->file || zip_fread(self->file, part, 1) == 0 ? SITU_OK : refuse_corrupt(self, error);
}

situ_status npz_unpack(npz_archive *self, const npz_member *member, npz_receiver *put, void *context,
                       situ_error *error)
{
    member_stream stream = {.archive = self, .member = member};
    uint8_t *part = malloc(UNPACKED_PART_BYTES);
    situ_status status = part ? unpack_parts(&stream, part, put, context, error) : situ_fail_memory(error);
    close_member(&stream);
    free(part);
    return status;
}

static bool is_of_zarr(const char *name)
{
    const char *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
    return strcmp(last, "zarr.json") == 0 || strcmp(last, ".zarray") == 0 || strcmp(last, ".zgroup") == 0;
}

static bool starts_with_array(npz_archive *self)
{
    npz_member member;
    npy_header header = {0};
    situ_error ignored;
    bool is_array = npz_describe(self, 0, &member, &ignored) == SITU_OK &&
                    npz_read_header(self, &member, &header, &ignored) == SITU_OK;
    npy_header_release(&header);
    return is_array;
}

/* numpy.load also reads members whose names lack the suffix. */
situ_status npz_check_kind(npz_archive *self, situ_error *error)
{
    bool is_zarr = false;
    for (uint64_t i = 0; i < npz_member_count(self); i++) {
        if (has_suffix(name_of(self, i)))
            return SITU_OK;
        is_zarr |= is_of_zarr(name_of(self, i));
    }
    if (is_zarr)
        return situ_fail(
            error, SITU_UNSUPPORTED,
            "it is a Zarr store in a ZIP archive, which Situ does not read; unzip it and open the folder");
    if (self->name_count == 0 || starts_with_array(self))
        return SITU_OK;
    char listed[LISTED_BYTES] = "";
    list_names(self, listed);
    return situ_fail(error, SITU_INVALID, "it is a ZIP archive, but not a .npz file of arrays; it holds: %s",
                     listed);
}
