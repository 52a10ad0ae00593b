#include "tests/formats/decoding/stores.h"

#include <ftw.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "formats/source/scratch.h"

static char folder[32];

int stores_begin(void **state)
{
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/situ-stores-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

int stores_end(void **state)
{
    (void)state;
    return chdir("/") != 0 || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        abort();
    return file;
}

static void print_sizes(FILE *to, const char *key, const uint64_t *sizes, size_t rank)
{
    fprintf(to, "\"%s\": [", key);
    for (size_t i = 0; i < rank; i++)
        fprintf(to, "%s%" PRIu64, i ? ", " : "", sizes[i]);
    fputs("], ", to);
}

static void write_description(const char *name, const store_layout *layout)
{
    char path[200];
    snprintf(path, sizeof path, "%s/.zarray", name);
    FILE *to = create(path);
    fputc('{', to);
    print_sizes(to, "shape", layout->dimensions, layout->rank);
    print_sizes(to, "chunks", layout->chunk, layout->rank);
    fputs(
        "\"zarr_format\": 2, \"dtype\": \"<i4\", \"compressor\": null, \"filters\": null, \"order\": \"C\", "
        "\"fill_value\": 0}",
        to);
    assert_int_equal(fclose(to), 0);
}

/* Counts in row-major order. False once it is back at zero. */
static bool step(uint64_t *indexes, const uint64_t *ends, size_t rank)
{
    for (size_t d = rank; d-- > 0; indexes[d] = 0)
        if (++indexes[d] < ends[d])
            return true;
    return false;
}

static void write_chunk(const char *name, const store_layout *layout, const uint64_t *place, uint64_t first)
{
    char path[200];
    int length = snprintf(path, sizeof path, "%s/%" PRIu64, name, place[0]);
    for (size_t d = 1; d < layout->rank; d++)
        length += snprintf(path + length, sizeof path - (size_t)length, ".%" PRIu64, place[d]);
    FILE *to = create(path);
    uint64_t inner[STORE_MOST_RANK] = {0};
    do {
        uint64_t position = 0;
        bool is_inside = true;
        for (size_t d = 0; d < layout->rank; d++) {
            uint64_t index = place[d] * layout->chunk[d] + inner[d];
            is_inside &= index < layout->dimensions[d];
            position = position * layout->dimensions[d] + index;
        }
        fwrite_unlocked(&(int32_t){is_inside ? (int32_t)(first + position) : -1}, sizeof(int32_t), 1, to);
    } while (step(inner, layout->chunk, layout->rank));
    assert_int_equal(fclose(to), 0);
}

uint64_t stores_write(const char *name, const store_layout *layout, uint64_t first)
{
    assert_int_equal(mkdir(name, 0700), 0);
    write_description(name, layout);
    uint64_t length = 1, grid[STORE_MOST_RANK] = {0}, place[STORE_MOST_RANK] = {0};
    for (size_t d = 0; d < layout->rank; d++) {
        length *= layout->dimensions[d];
        grid[d] = (layout->dimensions[d] + layout->chunk[d] - 1) / layout->chunk[d];
    }
    for (bool is_left = length > 0; is_left; is_left = step(place, grid, layout->rank))
        write_chunk(name, layout, place, first);
    return length;
}

bool stores_have_scratch(void)
{
    int descriptor;
    if (scratch_open(&descriptor, &(situ_error){0}) != SITU_OK)
        return false;
    bool has_room = scratch_room_bytes(descriptor) > 1 << 28;
    close(descriptor);
    return has_room;
}
