#include "tests/unit.h"

#include <string.h>
#include <zlib.h>

#include "formats/codecs/codecs.h"

enum { ROOM_BYTES = 40000 };

typedef struct {
    uint8_t bytes[ROOM_BYTES];
    size_t size_bytes;
} data;

static data noise(size_t size_bytes)
{
    data made = {.size_bytes = size_bytes};
    uint64_t seed = size_bytes + 1;
    for (size_t i = 0; i < size_bytes; i++)
        made.bytes[i] = (uint8_t)random_next(&seed);
    return made;
}

static void append_fletcher32(data *self)
{
    uint32_t first = 0, second = 0;
    for (size_t i = 0; i < self->size_bytes; i += 2) {
        first += self->bytes[i] << 8 | (i + 1 < self->size_bytes ? self->bytes[i + 1] : 0);
        first = (first & 0xffff) + (first >> 16);
        second += first;
        second = (second & 0xffff) + (second >> 16);
    }
    memcpy(self->bytes + self->size_bytes, &(uint32_t){second << 16 | first}, 4);
    self->size_bytes += 4;
}

static data encode(const codec *chain, size_t count, data from)
{
    for (const codec *step = chain; step < chain + count; step++) {
        data to = from;
        if (step->kind == CODEC_FLETCHER32) {
            append_fletcher32(&to);
        } else if (step->kind == CODEC_ZLIB) {
            to.size_bytes = ROOM_BYTES;
            assert_int_equal(compress2(to.bytes, &to.size_bytes, from.bytes, from.size_bytes, 1), Z_OK);
        } else {
            size_t each = step->element_bytes, length = from.size_bytes / each;
            for (size_t i = 0; i < length * each; i++)
                to.bytes[i % each * length + i / each] = from.bytes[i];
        }
        from = to;
    }
    return from;
}

/* Gives "" or the error. The result has no spare byte, so that the sanitizer sees one too many. */
static situ_error decode(const codec *chain, size_t count, const data *stored, const data *expected)
{
    chunk_workspace room = {0};
    situ_error error = {0};
    uint8_t *to = malloc(expected->size_bytes);
    if (codecs_decode(chain, count, stored->bytes, stored->size_bytes, &room, to, expected->size_bytes,
                      &error) == SITU_OK)
        assert_memory_equal(to, expected->bytes, expected->size_bytes);
    free(to);
    chunk_workspace_release(&room);
    return error;
}

static void check_chain(const codec *chain, size_t count, const data *plain)
{
    data stored = encode(chain, count, *plain);
    assert_string_equal(decode(chain, count, &stored, plain).message, "");
}

static void each_order_of_filters_is_undone_at_each_size(void **state)
{
    (void)state;
    const size_t sizes[] = {1, 2, 3, 7, 8, 31, 32, 60, 64, 124, 127, 128, 133, 1000, 11520, 23043};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        data plain = noise(sizes[i]);
        for (uint32_t each = 1; each <= 9; each++) {
            codec shuffle = {CODEC_SHUFFLE, each}, zlib = {CODEC_ZLIB, 0}, sum = {CODEC_FLETCHER32, 0};
            check_chain(&shuffle, 0, &plain);
            check_chain(&shuffle, 1, &plain);
            check_chain((codec[]){shuffle, zlib, sum}, 3, &plain);
            check_chain((codec[]){sum, shuffle, zlib}, 3, &plain);
            check_chain((codec[]){sum, zlib, shuffle, zlib}, 4, &plain);
        }
    }
}

/* All bits set give the largest sums, and multiples of the modulus. */
static void fletcher32_tells_zero_from_the_modulus(void **state)
{
    (void)state;
    for (int byte = 0; byte <= 0xff; byte += 0xff) {
        data plain = {.size_bytes = 30000};
        memset(plain.bytes, byte, plain.size_bytes);
        check_chain(&(codec){CODEC_FLETCHER32, 0}, 1, &plain);
    }
}

static void checksums_have_their_published_values(void **state)
{
    (void)state;
    static const struct {
        codec_kind kind;
        data stored;
    } cases[] = {
        {CODEC_CRC32C, {"123456789\x83\x92\x06\xe3", 13}},
        {CODEC_CRC32,
         {"\x26\x39\xf4\xcb"
          "123456789",
          13}},
        {CODEC_ADLER32,
         {"\xde\x01\x1e\x09"
          "123456789",
          13}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        data plain = {"123456789", 9}, stored = cases[i].stored;
        codec only = {cases[i].kind, 0};
        assert_string_equal(decode(&only, 1, &stored, &plain).message, "");
        stored.bytes[6] ^= 1;
        assert_non_null(strstr(decode(&only, 1, &stored, &plain).message, "checksum is wrong"));
    }
    data plain = {"abcdef", 6}, old = {"abcdef\x2a\x2d\x50\x56", 10},
         current = {"abcdef\x2d\x2a\x56\x50", 10};
    assert_string_equal(decode(&(codec){CODEC_FLETCHER32, 0}, 1, &old, &plain).message, "");
    assert_string_equal(decode(&(codec){CODEC_FLETCHER32, 0}, 1, &current, &plain).message, "");
}

static void a_changed_or_cut_chunk_is_refused(void **state)
{
    (void)state;
    const codec chain[] = {{CODEC_FLETCHER32, 0}, {CODEC_SHUFFLE, 4}, {CODEC_ZLIB, 0}};
    data plain = noise(80), shorter = noise(76), longer = noise(84);
    for (size_t count = 1; count <= 3; count++) {
        data stored = encode(chain, count, plain);
        assert_int_equal(decode(chain, count, &stored, &shorter).status, SITU_INVALID);
        assert_int_equal(decode(chain, count, &stored, &longer).status, SITU_INVALID);
        for (size_t i = 0; i < stored.size_bytes; i++) {
            data changed = stored, cut = stored;
            changed.bytes[i] ^= 1;
            cut.size_bytes = i;
            assert_int_equal(decode(chain, count, &changed, &plain).status, SITU_INVALID);
            assert_int_equal(decode(chain, count, &cut, &plain).status, SITU_INVALID);
        }
    }
}

static void no_stage_grows_past_the_chunk(void **state)
{
    (void)state;
    const codec chain[] = {{CODEC_SHUFFLE, 4}, {CODEC_ZLIB, 0}};
    data stored = encode(chain, 2, (data){.size_bytes = 30000}), small = noise(8);
    assert_non_null(strstr(decode(chain, 2, &stored, &small).message, "holds more than a chunk"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_order_of_filters_is_undone_at_each_size),
        cmocka_unit_test(fletcher32_tells_zero_from_the_modulus),
        cmocka_unit_test(checksums_have_their_published_values),
        cmocka_unit_test(a_changed_or_cut_chunk_is_refused),
        cmocka_unit_test(no_stage_grows_past_the_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
