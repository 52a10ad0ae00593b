/* Reads any bytes as a .npy or .npz file. A header of numbers must survive being written again. */
#include "formats/numpy/npy.h"
#include "formats/numpy/numpy.h"
#include "tests/fuzz/dataset_fuzz.h"

static bool parse(const void *bytes, size_t size_bytes, array_shape *shape)
{
    situ_error error;
    npy_header header;
    byte_reader from = reader_of_memory(bytes, size_bytes);
    bool is_of_numbers = npy_header_read(&from, &header, &error) == SITU_OK && !header.item.is_record &&
                         !header.item.first->refusal;
    *shape = header.shape;
    npy_header_release(&header);
    return is_of_numbers;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    fuzz_dataset(bytes, size_bytes, numpy_recognises, numpy_open);
    array_shape first, second;
    if (!parse(bytes, size_bytes, &first))
        return 0;
    char header[NPY_MAX_WRITTEN_BYTES];
    size_t header_bytes = npy_format_header(&first, header);
    if (!parse(header, header_bytes + first.size_bytes, &second) || !shape_equals(&first, &second))
        abort();
    return 0;
}
