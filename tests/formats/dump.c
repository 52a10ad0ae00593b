/*
 * Usage: formats_dump FILE [VARIABLE]
 * Lists the file. Or writes the variable: a line with its type as NumPy spells it and its shape, and then its
 * stored elements in row-major order.
 */
#include <inttypes.h>
#include <string.h>

#include "formats/kinds/kinds.h"
#include "formats/kinds/listing.h"

static void place_chunk(const variable *self, const uint64_t *place, const uint8_t *chunk, size_t chunk_bytes,
                        uint8_t *whole)
{
    size_t each_bytes = self->shape.form.size_bytes;
    for (size_t i = 0; i < chunk_bytes / each_bytes; i++) {
        uint64_t position = 0, stride = 1, rest = i;
        bool is_inside = true;
        for (size_t d = self->shape.rank; d-- > 0;
             rest /= self->chunk[d], stride *= self->shape.dimensions[d]) {
            uint64_t index = place[d] * self->chunk[d] + rest % self->chunk[d];
            is_inside &= index < self->shape.dimensions[d];
            position += index * stride;
        }
        if (is_inside)
            memcpy(whole + position * each_bytes, chunk + i * each_bytes, each_bytes);
    }
}

static bool step(const variable *self, uint64_t *place)
{
    for (size_t d = self->shape.rank; d-- > 0; place[d] = 0)
        if (++place[d] * self->chunk[d] < self->shape.dimensions[d])
            return true;
    return false;
}

static situ_status read_chunks(dataset *source, const variable *self, chunk_workspace *room, uint8_t *whole,
                               situ_error *error)
{
    size_t chunk_bytes;
    SITU_TRY(variable_chunk_bytes(self, &chunk_bytes, error));
    uint8_t *chunk = malloc(chunk_bytes);
    uint64_t place[ARRAY_MAX_RANK] = {0};
    situ_status status = chunk ? SITU_OK : situ_fail_memory(error);
    for (bool is_left = true; is_left && status == SITU_OK; is_left = step(self, place)) {
        status = source->operations->read_chunk(source, place, room, chunk, error);
        if (status == SITU_OK)
            place_chunk(self, place, chunk, chunk_bytes, whole);
    }
    free(chunk);
    return status;
}

/* In runs of an odd length, so that they start anywhere. */
static situ_status read_runs(dataset *source, const variable *self, chunk_workspace *room, uint8_t *whole,
                             situ_error *error)
{
    enum { RUN_LENGTH = 1009 };
    for (uint64_t first = 0, length = self->shape.length; first < length; first += RUN_LENGTH)
        SITU_TRY(source->operations->read_run(source, first,
                                              length - first < RUN_LENGTH ? length - first : RUN_LENGTH, room,
                                              whole + first * self->shape.form.size_bytes, error));
    return SITU_OK;
}

static situ_status write_elements(dataset *source, const variable *self, situ_error *error)
{
    chunk_workspace room = {0};
    uint8_t *whole = malloc(self->shape.size_bytes + 1);
    situ_status status = whole ? SITU_OK : situ_fail_memory(error);
    if (whole && self->shape.length)
        status = (self->is_plain ? read_runs : read_chunks)(source, self, &room, whole, error);
    if (status == SITU_OK) {
        element_form form = self->shape.form;
        printf("%c%c%d", form.big_endian ? '>' : '<', form.kind, form.size_bytes);
        for (size_t i = 0; i < self->shape.rank; i++)
            printf(" %" PRIu64, self->shape.dimensions[i]);
        putchar('\n');
        fwrite(whole, 1, self->shape.size_bytes, stdout);
    }
    chunk_workspace_release(&room);
    free(whole);
    return status;
}

static situ_status dump(const char *path, const char *name, situ_error *error)
{
    dataset *source;
    SITU_TRY(dataset_open(path, &source, error));
    arena memory = {0};
    variable chosen;
    situ_status status = dataset_choose(source, name, &memory, &chosen, error);
    if (status == SITU_OK)
        status = write_elements(source, &chosen, error);
    source->operations->close(source);
    arena_release(&memory);
    return status;
}

int main(int count, char **arguments)
{
    situ_error error;
    if (count < 2)
        return 2;
    if ((count > 2 ? dump(arguments[1], arguments[2], &error)
                   : listing_print(arguments[1], stdout, &error)) == SITU_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
