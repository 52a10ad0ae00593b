#include "device/files/decoded_file.h"

#include "device/paging/paging.h"
#include "formats/decoding/reading.h"

typedef struct {
    device_file base;
    const file_site *site;
    decoded_array *array;
    decoding_limits limits;
    paged_array *pages; /* NULL until it is mapped */
    file_mapping mapping;
} decoded_file;

static situ_status refuse_writes(device_file *file, situ_error *error)
{
    (void)file;
    return situ_fail(error, SITU_INVALID, "it is read-only");
}

static situ_status move(device_file *file, const range_transfer *transfer, situ_error *error)
{
    decoded_file *self = (decoded_file *)file;
    if (transfer->writes)
        return refuse_writes(file, error);
    SITU_TRY(decoded_array_read(self->array, transfer->base, transfer->ranges, transfer->count, true,
                                transfer->data, error));
    file_site_count(self->site, transfer);
    return SITU_OK;
}

static situ_status sync_file(device_file *file, situ_error *error)
{
    (void)file;
    (void)error;
    return SITU_OK;
}

static situ_status start_paging(decoded_file *self, situ_error *error)
{
    SITU_TRY(paging_open(self->array, self->limits, &self->pages, error));
    self->mapping =
        (file_mapping){self->array->path, -1, self->base.size_bytes, .start = paging_start(self->pages)};
    situ_status status = mappings_add(self->site->mappings, &self->mapping, error);
    if (status != SITU_OK) {
        paging_close(self->pages);
        self->pages = NULL;
    }
    return status;
}

static situ_status map(device_file *file, uint32_t device, uint64_t *address, situ_error *error)
{
    decoded_file *self = (decoded_file *)file;
    if (!self->site)
        return situ_fail(error, SITU_UNSUPPORTED, "a DPU cannot map a file");
    if (!self->pages)
        SITU_TRY(start_paging(self, error));
    *address = (uintptr_t)self->mapping.start - self->site->memory_of(self->site->set, device);
    return SITU_OK;
}

static situ_status take_counts(device_file *file, decoding_counts *out, situ_error *error)
{
    (void)error;
    decoded_file *self = (decoded_file *)file;
    *out = chunk_cache_take_counts(&self->array->chunks);
    out->scratch_bytes += self->pages ? paging_take_scratch_bytes(self->pages) : 0;
    return SITU_OK;
}

static void close_file(device_file *file)
{
    decoded_file *self = (decoded_file *)file;
    if (self->pages) {
        mappings_remove(self->site->mappings, &self->mapping);
        paging_close(self->pages);
    }
    if (self->array)
        decoded_array_close(self->array);
    free(file->description);
    free(self);
}

static situ_status open_array(decoded_file *self, const device_file_request *request, situ_error *error)
{
    decoded_array *array;
    SITU_TRY(decoded_array_open(request->path, request->decoding, &array, error));
    self->array = array;
    file_stamp stamp = array->stamp;
    self->base.size_bytes = self->array->description.shape.size_bytes;
    self->base.identity = (file_identity){0, stamp.device, stamp.inode};
    self->base.times = (file_times){stamp.written_nanos, stamp.written_nanos};
    return variable_pack(&self->array->description, &self->base.description, &self->base.description_bytes,
                         error);
}

situ_status decoded_file_open(const device_file_request *request, const file_site *site, device_file **out,
                              situ_error *error)
{
    static const device_file_operations operations = {
        refuse_writes, move,       sync_file,  file_site_reaches, file_site_has_same_bytes,
        map,           close_file, take_counts};
    decoded_file *self = malloc(sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (decoded_file){.base.operations = &operations, .site = site, .limits = request->decoding->limits};
    situ_status status = open_array(self, request, error);
    if (status == SITU_OK)
        *out = &self->base;
    else
        close_file(&self->base);
    return status;
}
