/* Reads any bytes as a .npy or .npz file. A header that is accepted must survive being written again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/arrays/formats/npy.h"
#include "runtime/arrays/formats/npz.h"
#include "tests/fuzz/fuzz.h"

static bool parse(const uint8_t *bytes, size_t size_bytes, array_shape *shape)
{
    situ_error error;
    size_t header_bytes;
    return npy_measure_header(bytes, size_bytes, &header_bytes, &error) == SITU_OK &&
           header_bytes <= size_bytes && npy_parse_header(bytes, header_bytes, shape, &error) == SITU_OK;
}

static void read_array(const uint8_t *bytes, size_t size_bytes)
{
    array_shape first = {0}, second = {0};
    if (!parse(bytes, size_bytes, &first))
        return;
    char header[NPY_MAX_WRITTEN_BYTES];
    size_t header_bytes = npy_format_header(&first, header);
    if (!parse((const uint8_t *)header, header_bytes, &second) || first.rank != second.rank ||
        first.fortran_order != second.fortran_order || first.form.big_endian != second.form.big_endian ||
        strcmp(element_name_form(first.form).text, element_name_form(second.form).text) != 0 ||
        memcmp(first.dimensions, second.dimensions, first.rank * sizeof *first.dimensions) != 0)
        abort();
}

static void read_archive(const uint8_t *bytes, size_t size_bytes)
{
    fuzz_file scratch = fuzz_file_create(bytes, size_bytes);
    static situ_counters counters;
    static device_set *devices; /* one for all inputs */
    array_file *file;
    situ_error error;
    if ((!devices &&
         device_set_open(&(device_options){.count = 1}, &counters, &devices, &error) != SITU_OK) ||
        file_open(devices, scratch.path,
                  &(device_file_request){.path = scratch.path, .device = DEVICE_FILE_SHARED}, &file,
                  &error) != SITU_OK)
        abort();
    const char *const names[] = {NULL, "second"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        byte_range member;
        if (npz_find(file, names[i], &member, &error) == SITU_OK)
            read_array(bytes + member.address, member.size_bytes);
    }
    file_close(file);
    close(scratch.descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    (npz_is_archive(bytes, size_bytes) ? read_archive : read_array)(bytes, size_bytes);
    return 0;
}
