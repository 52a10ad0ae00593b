/* What formats_dump does not show: attributes, coordinates, and reading over time and from threads. */
#include "tests/unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/codecs/libraries.h"
#include "formats/kinds/kinds.h"

/* An apostrophe stands for a quotation mark. */
#define ARRAY_2(type, fill)                                                                                  \
    "{'zarr_format': 2, 'shape': [4], 'chunks': [4], 'order': 'C', 'dtype': '" type "', 'fill_value': " fill \
    "}"
#define BYTES "{'name': 'bytes', 'configuration': {'endian': 'little'}}"
#define ARRAY_3(type, more)                                                                               \
    "{'zarr_format': 3, 'node_type': 'array', 'shape': [4096], 'data_type': '" type "', 'fill_value': 9," \
    "'chunk_key_encoding': 'v2', 'chunk_grid': {'name': 'regular', 'configuration': {'chunk_shape': "     \
    "[4096]}}, " more "}"

enum { SHARD_CHUNKS = 4096 };

static char root[PATH_MAX];
static arena memory;
static dataset *source;
static situ_error error;

static int enter_folder(void **state)
{
    (void)state;
    strcpy(root, "/tmp/situ-zarr-XXXXXX");
    source = NULL;
    return !mkdtemp(root) || chdir(root) != 0;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int leave_folder(void **state)
{
    (void)state;
    if (source)
        source->operations->close(source);
    arena_release(&memory);
    return chdir("/") != 0 || nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0;
}

static void put(const char *folder, const char *name, const char *json)
{
    mkdir(folder, 0700);
    FILE *file = fopen(arena_format(&memory, "%s/%s", folder, name), "w");
    assert_non_null(file);
    for (; *json; json++)
        fputc(*json == '\'' ? '"' : *json, file);
    fclose(file);
}

static variable choose(const char *name)
{
    if (source)
        source->operations->close(source);
    variable found;
    assert_int_equal(dataset_open(root, &source, &error), SITU_OK);
    assert_int_equal(dataset_choose(source, name, &memory, &found, &error), SITU_OK);
    return found;
}

static void check_numbers(const variable *self, const char *name, const char *type, bool is_list,
                          const void *values, size_t count)
{
    const attribute *found = variable_attribute(self, name);
    assert_true(found && found->kind == ATTRIBUTE_NUMBERS && !found->form.big_endian);
    assert_string_equal(element_name_form(found->form).text, type);
    assert_int_equal(found->is_list, is_list);
    assert_int_equal(found->count, count);
    assert_memory_equal(found->values, values, count * found->form.size_bytes);
}

static void check_last_text(const variable *self, const char *name, size_t count, const char *text)
{
    const attribute *found = variable_attribute(self, name);
    assert_true(found && found->kind == ATTRIBUTE_TEXTS && found->count == count &&
                found->is_list == (count > 1));
    assert_string_equal(((const char *const *)found->values)[count - 1], text);
}

static void attributes_keep_their_kinds(void **state)
{
    (void)state;
    put(".", ".zarray", ARRAY_2("<i2", "null"));
    put(".", ".zattrs",
        "{'_ARRAY_DIMENSIONS': ['x'], '_NCProperties': 1, 'least': -9223372036854775808, 'real': 0.1,"
        "'wide': [18446744073709551615, 1], 'mixed': [1, NaN, -Infinity, 18446744073709551616], 'yes': true,"
        "'none': [], 'word': 'NaN \\' Infinity', 'zero': '\\u0000NaN', 'words': ['a', '\\u00e9'],"
        "'nested': {'a': [NaN, null, '\\\\u0000']}, 'uneven': [1, 'a']}");
    variable found = choose(NULL);
    assert_string_equal(found.dimension_names[0], "x");
    assert_int_equal(found.attribute_count, 11);
    check_numbers(&found, "least", "int64", false, &(int64_t){INT64_MIN}, 1);
    check_numbers(&found, "real", "float64", false, &(double){0.1}, 1);
    check_numbers(&found, "wide", "uint64", true, (uint64_t[]){UINT64_MAX, 1}, 2);
    check_numbers(&found, "mixed", "float64", true, (double[]){1, NAN, -INFINITY, 0x1p64}, 4);
    check_numbers(&found, "yes", "bool", false, "\1", 1);
    check_numbers(&found, "none", "float64", true, "", 0);
    check_last_text(&found, "word", 1, "NaN \" Infinity");
    check_last_text(&found, "zero", 1, "\ufffdNaN");
    check_last_text(&found, "words", 2, "\u00e9");
    check_last_text(&found, "nested", 1, "{\"a\": [NaN, null, \"\\\\u0000\"]}");
    check_last_text(&found, "uneven", 1, "[1, \"a\"]");
}

static void only_version_2_masks_its_fill_value(void **state)
{
    (void)state;
    put(".", ".zattrs", "{'_FillValue': 5}");
    put(".", ".zarray", ARRAY_2(">i2", "-2"));
    variable found = choose(NULL);
    assert_int_equal(found.attribute_count, 1);
    check_numbers(&found, "_FillValue", "int16", false, &(int16_t){-2}, 1);
    put(".", ".zarray", ARRAY_2("<f2", "-1.5"));
    found = choose(NULL);
    check_numbers(&found, "_FillValue", "float32", false, &(float){-1.5f}, 1);
    put(".", ".zarray", ARRAY_2("<i2", "null"));
    found = choose(NULL);
    check_numbers(&found, "_FillValue", "int64", false, &(int64_t){5}, 1);

    put(".", "zarr.json", ARRAY_3("float32", "'codecs': [" BYTES "]"));
    assert_int_equal(choose(NULL).attribute_count, 0);
    put(".", "zarr.json",
        ARRAY_3("float32", "'codecs': [" BYTES "], 'attributes': {'_FillValue': 'AAAAAICHw8A='}"));
    found = choose(NULL);
    check_numbers(&found, "_FillValue", "float64", false, &(double){-9999}, 1);
}

static void coordinates_are_not_the_only_variable(void **state)
{
    (void)state;
    put(".", ".zgroup", "{'zarr_format': 2}");
    put("g", ".zgroup", "{'zarr_format': 2}");
    const char *folders[] = {"g/crs", "g/edges", "g/lat", "g/lon", "g/wind", "g/x"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        put(folders[i], ".zarray", ARRAY_2("<i2", "0"));
    put("g/x", ".zattrs", "{'_ARRAY_DIMENSIONS': ['x'], 'bounds': 'edges'}");
    put("g/wind", ".zattrs",
        "{'_ARRAY_DIMENSIONS': ['x'], 'coordinates': 'lat  lon', 'grid_mapping': 'crs: x'}");
    assert_string_equal(choose(NULL).name, "g/wind");
}

static situ_status read_first(uint64_t place, uint16_t *to, situ_error *failure)
{
    chunk_workspace room = {0};
    situ_status status = source->operations->read_chunk(source, &place, &room, (uint8_t *)to, failure);
    chunk_workspace_release(&room);
    return status;
}

static void a_removed_array_is_not_fill(void **state)
{
    (void)state;
    put(".", ".zarray", ARRAY_2("<i2", "0"));
    choose(NULL);
    assert_int_equal(unlink(".zarray"), 0);
    assert_int_equal(read_first(0, (uint16_t[4]){0}, &error), SITU_UNAVAILABLE);
}

/* Chunk i holds the number i. A new file takes the place of the old one. */
static void put_shard(uint32_t checksum_error)
{
    static struct {
        uint16_t values[SHARD_CHUNKS];
        uint64_t index[SHARD_CHUNKS][2];
        uint32_t checksum;
    } __attribute__((packed)) shard;
    for (size_t i = 0; i < SHARD_CHUNKS; i++) {
        shard.values[i] = (uint16_t)i;
        shard.index[i][0] = 2 * i;
        shard.index[i][1] = 2;
    }
    const codec_functions *call;
    assert_int_equal(codec_library_load(LIBRARY_ISAL, &call, &error), SITU_OK);
    shard.checksum =
        ~call->crc32_iscsi((uint8_t *)shard.index, sizeof shard.index, UINT32_MAX) + checksum_error;
    int descriptor = creat("new", 0600);
    assert_int_equal(write(descriptor, &shard, sizeof shard), sizeof shard);
    assert_int_equal(close(descriptor) | rename("new", "0"), 0);
}

static void *count_right_chunks(void *count)
{
    situ_error failure;
    uint16_t value;
    for (uint64_t i = 0; i < SHARD_CHUNKS; i++)
        *(int *)count += read_first(i, &value, &failure) == SITU_OK && value == i;
    return NULL;
}

static void threads_share_a_shard_and_a_replaced_one_is_verified_again(void **state)
{
    (void)state;
    put(".", "zarr.json",
        ARRAY_3("uint16", "'codecs': [{'name': 'sharding_indexed', 'configuration': {'chunk_shape': [1],"
                          "'codecs': [" BYTES "], 'index_codecs': [" BYTES ", 'crc32c']}}]"));
    put_shard(0);
    choose(NULL);
    pthread_t threads[3];
    int counts[3] = {0};
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_right_chunks, &counts[i]), 0);
    for (size_t i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(counts[i], SHARD_CHUNKS);
    }
    put_shard(1);
    assert_int_equal(read_first(0, &(uint16_t){0}, &error), SITU_INVALID);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(attributes_keep_their_kinds),
        IN_FOLDER(only_version_2_masks_its_fill_value),
        IN_FOLDER(coordinates_are_not_the_only_variable),
        IN_FOLDER(a_removed_array_is_not_fill),
        IN_FOLDER(threads_share_a_shard_and_a_replaced_one_is_verified_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
