#include "formats/strided/reader.h"

#include <inttypes.h>
#include <string.h>

#include "formats/source/dataset.h"

static situ_status read_descriptor(void *context, uint64_t offset, void *to, size_t size_bytes,
                                   situ_error *error)
{
    return dataset_read_exactly(*(const int *)context, offset, to, size_bytes, error);
}

byte_reader reader_of_descriptor(const int *descriptor, uint64_t size_bytes)
{
    return (byte_reader){read_descriptor, (void *)descriptor, size_bytes};
}

static situ_status read_memory(void *context, uint64_t offset, void *to, size_t size_bytes, situ_error *error)
{
    (void)error;
    memcpy(to, (const uint8_t *)context + offset, size_bytes);
    return SITU_OK;
}

byte_reader reader_of_memory(const void *bytes, size_t size_bytes)
{
    return (byte_reader){read_memory, (void *)bytes, size_bytes};
}

situ_status reader_read(const byte_reader *from, uint64_t offset, void *to, size_t size_bytes,
                        situ_error *error)
{
    if (offset > from->size_bytes || size_bytes > from->size_bytes - offset)
        return situ_fail(error, SITU_INVALID, "it is cut short: byte %" PRIu64 " is missing",
                         from->size_bytes);
    return size_bytes ? from->read(from->context, offset, to, size_bytes, error) : SITU_OK;
}
