/*
 * All reading is that of a box: a count of steps along each axis, with one stride in the file and another in
 * memory. A chunk is one box, and a run is at most two for each dimension.
 *
 * The axes are put in the file's order, and those that continue each other are joined. What is then one piece
 * on both sides is read straight to its place. Pieces that lie close together, such as one field of many
 * small records, are read along with their gaps, a buffer at a time, and picked out of that.
 */
#include "formats/strided/strided.h"

#include <sys/param.h>

#include "base/copy.h"

/* Reading a gap of this size costs about as much as another call of the system. */
enum { MOST_GAP_BYTES = 4096, BUFFER_BYTES = 256 << 10 };

typedef struct {
    uint64_t count, from_stride, to_stride;
} axis;

typedef struct {
    axis axes[ARRAY_MAX_RANK]; /* the largest stride in the file comes first */
    size_t rank;
    uint64_t piece_bytes;
    uint64_t span_bytes[ARRAY_MAX_RANK + 1]; /* in the file, of the axes from that one on */
    size_t first_dense;                      /* it and the axes after it have only small gaps */
    const byte_reader *from;
    byte_buffer *buffer;
    situ_error *error;
} box;

static void add_axis(box *self, axis added)
{
    if (added.count == 1)
        return;
    size_t at = self->rank++;
    for (; at > 0 && self->axes[at - 1].from_stride < added.from_stride; at--)
        self->axes[at] = self->axes[at - 1];
    self->axes[at] = added;
}

static void join_pieces(box *self)
{
    for (; self->rank > 0; self->rank--) {
        axis last = self->axes[self->rank - 1];
        if (last.from_stride != self->piece_bytes || last.to_stride != self->piece_bytes)
            return;
        self->piece_bytes *= last.count;
    }
}

static void measure_spans(box *self)
{
    self->first_dense = self->rank;
    self->span_bytes[self->rank] = self->piece_bytes;
    for (size_t d = self->rank; d-- > 0;) {
        uint64_t inner_bytes = self->span_bytes[d + 1], stride = self->axes[d].from_stride;
        self->span_bytes[d] = (self->axes[d].count - 1) * stride + inner_bytes;
        if (self->first_dense == d + 1 && stride <= inner_bytes + MOST_GAP_BYTES &&
            stride <= BUFFER_BYTES / 2)
            self->first_dense = d;
    }
}

static void pick(const box *self, size_t depth, uint64_t count, const uint8_t *from, uint8_t *to)
{
    axis along = self->axes[depth];
    size_t piece_bytes = self->piece_bytes;
    if (depth + 1 == self->rank)
        for (uint64_t i = 0; i < count; i++)
            copy_small(to + i * along.to_stride, from + i * along.from_stride, piece_bytes);
    else
        for (uint64_t i = 0; i < count; i++)
            pick(self, depth + 1, self->axes[depth + 1].count, from + i * along.from_stride,
                 to + i * along.to_stride);
}

static situ_status read_dense(const box *self, size_t depth, uint64_t offset, uint8_t *to)
{
    axis along = self->axes[depth];
    for (uint64_t done = 0, count; done < along.count; done += count) {
        count = MIN(along.count - done, BUFFER_BYTES / along.from_stride);
        size_t size_bytes = (count - 1) * along.from_stride + self->span_bytes[depth + 1];
        if (!vector_reserve(self->buffer, size_bytes))
            return situ_fail_memory(self->error);
        SITU_TRY(reader_read(self->from, offset + done * along.from_stride, self->buffer->items, size_bytes,
                             self->error));
        pick(self, depth, count, self->buffer->items, to + done * along.to_stride);
    }
    return SITU_OK;
}

static situ_status read_axes(const box *self, size_t depth, uint64_t offset, uint8_t *to)
{
    if (depth == self->rank)
        return reader_read(self->from, offset, to, self->piece_bytes, self->error);
    if (depth >= self->first_dense)
        return read_dense(self, depth, offset, to);
    axis along = self->axes[depth];
    for (uint64_t i = 0; i < along.count; i++)
        SITU_TRY(read_axes(self, depth + 1, offset + i * along.from_stride, to + i * along.to_stride));
    return SITU_OK;
}

/* `to` has the row-major shape `to_counts`. */
static situ_status read_box(const strided_array *array, const byte_reader *from, const uint64_t *starts,
                            const uint64_t *counts, const uint64_t *to_counts, chunk_workspace *room,
                            uint8_t *to, situ_error *error)
{
    box self = {
        .piece_bytes = array->shape.form.size_bytes, .from = from, .buffer = room->stages, .error = error};
    uint64_t offset = array->offset, to_stride = self.piece_bytes;
    for (size_t d = array->shape.rank; d-- > 0; to_stride *= to_counts[d]) {
        add_axis(&self, (axis){counts[d], array->stride_bytes[d], to_stride});
        offset += starts[d] * array->stride_bytes[d];
    }
    join_pieces(&self);
    measure_spans(&self);
    return read_axes(&self, 0, offset, to);
}

/* The largest box that the run starts with. Gives its length. */
static uint64_t first_box(const array_shape *shape, uint64_t first, uint64_t count, uint64_t *starts,
                          uint64_t *counts)
{
    uint64_t length = 1;
    bool is_whole = true; /* along the later dimensions */
    for (size_t d = shape->rank; d-- > 0; first /= shape->dimensions[d]) {
        starts[d] = first % shape->dimensions[d];
        counts[d] = is_whole ? MIN(count / length, shape->dimensions[d] - starts[d]) : 1;
        is_whole &= counts[d] == shape->dimensions[d];
        length *= counts[d];
    }
    return length;
}

situ_status strided_read_run(const strided_array *array, const byte_reader *from, uint64_t first,
                             size_t count, chunk_workspace *room, uint8_t *to, situ_error *error)
{
    uint64_t starts[ARRAY_MAX_RANK], counts[ARRAY_MAX_RANK];
    for (uint64_t done = 0, length; done < count; done += length) {
        length = first_box(&array->shape, first + done, count - done, starts, counts);
        SITU_TRY(read_box(array, from, starts, counts, counts, room, to + done * array->shape.form.size_bytes,
                          error));
    }
    return SITU_OK;
}

situ_status strided_read_chunk(const strided_array *array, const byte_reader *from, const uint64_t *chunk,
                               const uint64_t *place, chunk_workspace *room, uint8_t *to, situ_error *error)
{
    uint64_t starts[ARRAY_MAX_RANK], counts[ARRAY_MAX_RANK];
    for (size_t d = 0; d < array->shape.rank; d++) {
        starts[d] = place[d] * chunk[d];
        counts[d] = MIN(chunk[d], array->shape.dimensions[d] - starts[d]);
    }
    return read_box(array, from, starts, counts, chunk, room, to, error);
}

void strided_join(strided_array *array)
{
    uint64_t *dimensions = array->shape.dimensions, *strides = array->stride_bytes;
    size_t rank = 0;
    for (size_t d = 0; d < array->shape.rank; d++) {
        bool continues = rank > 0 && strides[rank - 1] == dimensions[d] * strides[d];
        rank += !continues;
        dimensions[rank - 1] = dimensions[d] * (continues ? dimensions[rank - 1] : 1);
        strides[rank - 1] = strides[d];
    }
    array->shape.rank = rank;
}
