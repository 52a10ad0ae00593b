/* Runs and chunks of random layouts agree with reading each element alone, and take few reads. */
#include <string.h>

#include "formats/strided/strided.h"
#include "tests/unit.h"

enum { MOST_LENGTH = 9 * 9 * 9 * 9 };

typedef struct {
    uint64_t reads, bytes;
} tally;

static uint8_t byte_at(uint64_t offset)
{
    return (uint8_t)random_next(&offset);
}

static situ_status read_made_up(void *context, uint64_t offset, void *to, size_t size_bytes,
                                situ_error *error)
{
    (void)error;
    tally *seen = context;
    seen->reads++;
    seen->bytes += size_bytes;
    for (size_t i = 0; i < size_bytes; i++)
        ((uint8_t *)to)[i] = byte_at(offset + i);
    return SITU_OK;
}

/* Its dimensions lie in any order, with no gaps, small ones or large ones. Gives the offset of its end. */
static uint64_t random_array(uint64_t *seed, strided_array *out)
{
    static const uint64_t gaps[] = {0, 0, 0, 0, 3, 40, 5000, 300000};
    size_t rank = random_next(seed) % 5, first = random_next(seed) % 4;
    bool is_reversed = random_next(seed) % 2;
    *out = (strided_array){
        .shape = {.form = {FORM_UNSIGNED, 1 << random_next(seed) % 4, false}, .rank = rank}, .offset = 7};
    uint64_t span_bytes = out->shape.form.size_bytes;
    for (size_t i = 0; i < rank; i++) {
        size_t d = is_reversed ? rank - 1 - i : (first + i) % rank;
        out->shape.dimensions[d] = 1 + random_next(seed) % 9;
        out->stride_bytes[d] = span_bytes + gaps[random_next(seed) % 8];
        span_bytes += (out->shape.dimensions[d] - 1) * out->stride_bytes[d];
    }
    situ_error error;
    assert_ok(shape_measure(&out->shape, &error), error);
    return out->offset + span_bytes;
}

static void check_element(const strided_array *array, uint64_t position, const uint8_t *found)
{
    uint64_t offset = array->offset;
    for (size_t d = array->shape.rank; d-- > 0; position /= array->shape.dimensions[d])
        offset += position % array->shape.dimensions[d] * array->stride_bytes[d];
    for (size_t i = 0; i < array->shape.form.size_bytes; i++)
        assert_int_equal(found[i], byte_at(offset + i));
}

static void runs_have_the_right_elements(void **state)
{
    (void)state;
    static uint8_t run[MOST_LENGTH * sizeof(uint64_t)];
    chunk_workspace room = {0};
    for (uint64_t round = 0, seed = 1; round < 3000; round++) {
        strided_array array;
        byte_reader from = {read_made_up, &(tally){0}, random_array(&seed, &array)};
        strided_array joined = array;
        strided_join(&joined);
        uint64_t first = random_next(&seed) % array.shape.length;
        size_t count = random_next(&seed) % (array.shape.length - first + 1);
        situ_error error;
        assert_ok(strided_read_run(round % 2 ? &joined : &array, &from, first, count, &room, run, &error),
                  error);
        for (size_t i = 0; i < count; i++)
            check_element(&array, first + i, run + i * array.shape.form.size_bytes);
    }
    chunk_workspace_release(&room);
}

static void check_chunk(const strided_array *array, const uint64_t *chunk, const uint64_t *place,
                        const uint8_t *found)
{
    for (uint64_t position = 0; position < array->shape.length; position++) {
        uint64_t rest = position, within = 0, stride = 1;
        bool is_inside = true;
        for (size_t d = array->shape.rank; d-- > 0; rest /= array->shape.dimensions[d], stride *= chunk[d]) {
            is_inside &= rest % array->shape.dimensions[d] / chunk[d] == place[d];
            within += rest % array->shape.dimensions[d] % chunk[d] * stride;
        }
        if (is_inside)
            check_element(array, position, found + within * array->shape.form.size_bytes);
    }
}

static void chunks_have_the_right_elements(void **state)
{
    (void)state;
    static uint8_t found[MOST_LENGTH * sizeof(uint64_t)];
    chunk_workspace room = {0};
    for (uint64_t round = 0, seed = 2; round < 3000; round++) {
        strided_array array;
        byte_reader from = {read_made_up, &(tally){0}, random_array(&seed, &array)};
        uint64_t chunk[ARRAY_MAX_RANK] = {0}, place[ARRAY_MAX_RANK] = {0};
        for (size_t d = 0; d < array.shape.rank; d++) {
            chunk[d] = 1 + random_next(&seed) % 9;
            place[d] = random_next(&seed) % array.shape.dimensions[d] / chunk[d];
        }
        situ_error error;
        assert_ok(strided_read_chunk(&array, &from, chunk, place, &room, found, &error), error);
        check_chunk(&array, chunk, place, found);
    }
    chunk_workspace_release(&room);
}

/* Of one number in each of many records. */
static tally read_records(uint64_t count, uint64_t record_bytes)
{
    strided_array array = {.shape = {.form = {FORM_SIGNED, 4, false}, .rank = 2, .dimensions = {count, 1}},
                           .stride_bytes = {record_bytes, 4}};
    tally seen = {0};
    chunk_workspace room = {0};
    situ_error error;
    uint8_t *run = malloc(4 * count);
    strided_join(&array);
    assert_ok(strided_read_run(&array, &(byte_reader){read_made_up, &seen, UINT64_MAX}, 0, count, &room, run,
                               &error),
              error);
    for (uint64_t i = 0; i < count; i++)
        check_element(&array, i, run + 4 * i);
    assert_true(room.stages[0].capacity <= 1 << 20);
    chunk_workspace_release(&room);
    free(run);
    return seen;
}

static void small_gaps_are_read_and_large_ones_are_not(void **state)
{
    (void)state;
    assert_int_equal(read_records(500000, 4).reads, 1);
    assert_true(read_records(500000, 12).reads < 30);
    assert_int_equal(read_records(1000, 100000).bytes, 4000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_have_the_right_elements),
        cmocka_unit_test(chunks_have_the_right_elements),
        cmocka_unit_test(small_gaps_are_read_and_large_ones_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
