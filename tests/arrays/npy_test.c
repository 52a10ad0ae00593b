/* Headers that are written are read back, and no damage to one is worse than an error. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/numpy/npy.h"
#include "tests/unit.h"

static array_shape random_shape(uint64_t *seed)
{
    array_shape shape = {.form = element_native_form((element_type)(random_next(seed) % ELEMENT_TYPE_COUNT)),
                         .rank = random_next(seed) % (ARRAY_MAX_RANK + 1)};
    shape.form.big_endian = shape.form.size_bytes > 1 && random_next(seed) % 2;
    for (size_t i = 0; i < shape.rank; i++)
        shape.dimensions[i] = i < 4 ? random_next(seed) % 9999 : 1;
    return shape;
}

/* Only the header is there, of a file that claims to have all items. */
static situ_status read_extended(void *context, uint64_t offset, void *to, size_t size_bytes,
                                 situ_error *error)
{
    return reader_read(context, offset, to, size_bytes, error);
}

/* Refuses all items that are not one number. */
static situ_status parse(const char *bytes, size_t size_bytes, array_shape *shape)
{
    situ_error error;
    npy_header header;
    byte_reader start = reader_of_memory(bytes, size_bytes);
    situ_status status = npy_header_read(&(byte_reader){read_extended, &start, UINT64_MAX}, &header, &error);
    if (status == SITU_OK && (header.item.is_record || header.item.first->refusal))
        status = SITU_UNSUPPORTED;
    *shape = header.shape;
    npy_header_release(&header);
    return status;
}

static void written_headers_are_read_back(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 2000; round++) {
        char header[NPY_MAX_WRITTEN_BYTES];
        array_shape written = random_shape(&seed), read = {0};
        size_t size_bytes = npy_format_header(&written, header);
        assert_int_equal(size_bytes % 64, 0);
        assert_int_equal(parse(header, size_bytes, &read), SITU_OK);
        assert_string_equal(element_name_form(read.form).text, element_name_form(written.form).text);
        assert_int_equal(read.form.big_endian, written.form.big_endian);
        assert_int_equal(read.rank, written.rank);
        assert_memory_equal(read.dimensions, written.dimensions, written.rank * sizeof(uint64_t));
    }
}

static void cut_and_damaged_headers_are_refused(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 2; round < 2000; round++) {
        char header[NPY_MAX_WRITTEN_BYTES];
        array_shape shape = random_shape(&seed);
        size_t size_bytes = npy_format_header(&shape, header);
        size_t brace = (size_t)((char *)memrchr(header, '}', size_bytes) - header);
        assert_int_not_equal(parse(header, 1 + random_next(&seed) % brace, &shape), SITU_OK);
        header[NPY_PREFIX_BYTES + random_next(&seed) % (size_bytes - NPY_PREFIX_BYTES)] ^= (char)0x80;
        assert_int_not_equal(parse(header, size_bytes, &shape), SITU_OK);
    }
}

static void a_dimension_does_not_wrap_round(void **state)
{
    (void)state;
    static const char header[] =
        "\x93NUMPY\1\0\x45\0{'descr':'|u1','fortran_order':False,'shape':(18446744073709551617,)}";
    array_shape shape;
    assert_int_equal(parse(header, sizeof header - 1, &shape), SITU_LIMIT);
}

static void describe(const char *header, size_t size_bytes, char *text, size_t room)
{
    array_shape shape = {0};
    if (parse(header, size_bytes, &shape) != SITU_OK) {
        snprintf(text, room, "refused");
        return;
    }
    int used = snprintf(text, room, "%c%c%d %c", shape.form.big_endian ? '>' : '<', shape.form.kind,
                        shape.form.size_bytes, shape.fortran_order ? 'F' : 'C');
    for (size_t i = 0; i < shape.rank; i++)
        used += snprintf(text + used, room - (size_t)used, " %" PRIu64, shape.dimensions[i]);
}

static void headers_mean_what_they_mean_to_numpy(void **state)
{
    (void)state;
    FILE *oracle = popen("/usr/bin/python3 numpy_headers.py", "re");
    assert_non_null(oracle);
    size_t readable = 0, differing = 0;
    for (char digits[1024], expected[64], found[64];
         fscanf(oracle, "%1023s %63[^\n]", digits, expected) == 2;) {
        char header[sizeof digits] = "";
        size_t size_bytes = strlen(digits) / 2;
        for (size_t i = 0; i < size_bytes; i++)
            header[i] = (char)strtol((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
        describe(header, size_bytes, found, sizeof found);
        readable += strcmp(expected, "refused") != 0;
        if (strcmp(expected, found) != 0) {
            print_error("%s: NumPy has %s, Situ %s\n", strchr(header + 10, '{'), expected, found);
            differing++;
        }
    }
    assert_int_equal(pclose(oracle), 0);
    assert_int_equal(differing, 0);
    assert_true(readable > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_headers_are_read_back),
        cmocka_unit_test(cut_and_damaged_headers_are_refused),
        cmocka_unit_test(headers_mean_what_they_mean_to_numpy),
        cmocka_unit_test(a_dimension_does_not_wrap_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
