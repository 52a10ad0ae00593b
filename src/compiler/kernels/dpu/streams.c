/*
 * Gives each access the cheapest path that is safe. In
 *
 *     c[i] = a[i - 1] + a[i + 1] + b[i / 3] + large[x];
 *
 * the two loads of `a` move together and lie close, so they are one stream with one tile, and the store is
 * another. `b[i / 3]` is not linear but creeps, so it gets a tile that it checks each time. `large[x]` is
 * scattered, so it is direct. An access joins a stream of the outermost loop whose iterations fit in a tile
 * and lie close together.
 *
 * Loads of an array that is only read choose one by one. All accesses of a written array take the same path
 * and the same tile. If tasklets may write the same rows and there is no copy, that path is direct.
 *
 * A strip is then as long as the loop's fastest stream allows, and each tile as large as one strip needs.
 */
#include "compiler/kernels/dpu/streams.h"

#include <math.h>
#include <string.h>

#include "vm/kernels/support.h"

enum {
    WASTED_BYTES = 64,        /* cost as much to fetch as starting a DMA does */
    LEAST_STREAM_BYTES = 128, /* so that a slow stream's tile lasts for many strips */
    CHECKED_TILE_BYTES = 256,
    LONGEST_STRIP = 1 << 16,
    STRIP_UNIT = 16, /* so that loops of nearly the same length give the same code */
};

/* A tile starts on a granule, which may be this far below the first element that it must hold. */
static int64_t slack_of(const dpu_array *array)
{
    return DPU_GRANULE_BYTES - array->element_bytes;
}

static const nest_loop *loop_at(const nest_node *node, uint32_t depth)
{
    const nest_loop *loop = node->loop;
    while (loop && loop->depth > depth)
        loop = loop->outer;
    return loop;
}

/* The access alone as a stream of that loop. False if an iteration touches more than the room. */
static bool stream_of(const dpu_plan *self, const nest_node *access, const nest_loop *loop, int64_t room,
                      dpu_stream *out)
{
    const linear_form *address = &dpu_node_of(self, access)->address;
    double low = 0;
    double high = dpu_array_of(self, access)->element_bytes;
    for (const nest_loop *inner = access->loop; inner != loop; inner = inner->outer) {
        const dpu_node *planned = dpu_node_of(self, inner->node);
        double step = (double)address->coefficients[inner->depth];
        /* A header runs once more than the rest. */
        if (step != 0)
            *(step > 0 ? &high : &low) += step * (planned->most_iterations - planned->is_counted);
    }
    if (high - low > (double)room)
        return false;
    *out = (dpu_stream){access, loop, address->coefficients[loop->depth], (int64_t)low, (int64_t)high, 0};
    return true;
}

/* At the outermost loop whose iterations fit and lie close together. */
static bool find_stream(const dpu_plan *self, const nest_node *access, int64_t room, dpu_stream *out)
{
    const dpu_array *array = dpu_array_of(self, access);
    if (array->is_appended) {
        *out = (dpu_stream){access, access->loop, array->element_bytes, 0, array->element_bytes, 0};
        return true;
    }
    for (uint32_t depth = 0; dpu_node_of(self, access)->is_linear && depth <= access->loop->depth; depth++) {
        const nest_loop *loop = loop_at(access, depth);
        if (dpu_node_of(self, loop->node)->is_counted && stream_of(self, access, loop, room, out) &&
            llabs(out->step) <= out->high - out->low + WASTED_BYTES)
            return true;
    }
    return false;
}

/* Widens the stream to take in the other, if they move together and are near. */
static bool join(const dpu_plan *self, dpu_stream *stream, const dpu_stream *other, int64_t room)
{
    const dpu_array *array = dpu_array_of(self, other->leader);
    const linear_form *mine = &dpu_node_of(self, stream->leader)->address;
    const linear_form *theirs = &dpu_node_of(self, other->leader)->address;
    if (dpu_array_of(self, stream->leader) != array || stream->loop != other->loop ||
        memcmp(mine->coefficients, theirs->coefficients, (stream->loop->depth + 1) * sizeof(int64_t)) != 0)
        return false;
    int64_t distance = theirs->constant - mine->constant;
    int64_t low = other->low + distance < stream->low ? other->low + distance : stream->low;
    int64_t high = other->high + distance > stream->high ? other->high + distance : stream->high;
    int64_t gap = (high - low) - (stream->high - stream->low) - (other->high - other->low);
    if (high - low > room || (gap > WASTED_BYTES && !array->is_written))
        return false;
    stream->low = low;
    stream->high = high;
    return true;
}

static bool add_to_stream(dpu_plan *self, const nest_node *access, uint32_t most_tile_bytes)
{
    int64_t room = most_tile_bytes - slack_of(dpu_array_of(self, access));
    dpu_stream alone;
    if (!find_stream(self, access, room, &alone))
        return false;
    uint32_t number = 0;
    while (number < self->stream_count && !join(self, &self->streams[number], &alone, room))
        number++;
    if (number == self->stream_count)
        self->streams[self->stream_count++] = alone;
    dpu_node_of(self, access)->stream = number;
    return true;
}

/* Streams can take turns at one tile unless one's strips may lie inside another's. */
static bool take_turns(const dpu_stream *streams, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < count; k++) {
            if (i != k && loop_at(streams[k].leader, streams[i].loop->depth) == streams[i].loop)
                return false;
        }
    }
    return true;
}

static uint32_t add_tile(dpu_plan *self, const dpu_array *array, uint32_t size_bytes)
{
    self->tiles[self->tile_count] = (dpu_tile){(uint32_t)(array - self->arrays), size_bytes, 0};
    return self->tile_count++;
}

static bool is_access_of(const dpu_plan *self, const nest_node *node, const dpu_array *array)
{
    return dpu_moves_element(self, node) && dpu_array_of(self, node) == array;
}

static void set_paths(dpu_plan *self, const dpu_array *array, dpu_path path, uint32_t tile)
{
    VECTOR_EACH (node, &self->source->nodes) {
        if (is_access_of(self, *node, array)) {
            dpu_node_of(self, *node)->path = path;
            dpu_node_of(self, *node)->tile = tile;
        }
    }
}

static uint32_t checked_tile_bytes(uint32_t most_tile_bytes)
{
    return most_tile_bytes < CHECKED_TILE_BYTES ? most_tile_bytes : CHECKED_TILE_BYTES;
}

static void route_written(dpu_plan *self, const dpu_array *array, uint32_t most_tile_bytes)
{
    uint32_t first = self->stream_count;
    bool all_stream = true;
    bool any_scattered = false;
    VECTOR_EACH (node, &self->source->nodes) {
        if (!is_access_of(self, *node, array))
            continue;
        all_stream = all_stream && add_to_stream(self, *node, most_tile_bytes);
        any_scattered |= dpu_node_of(self, *node)->is_scattered;
    }
    if (all_stream && take_turns(self->streams + first, self->stream_count - first)) {
        uint32_t tile = add_tile(self, array, 0);
        for (uint32_t i = first; i < self->stream_count; i++)
            self->streams[i].tile = tile;
        set_paths(self, array, DPU_PATH_STREAM, tile);
        return;
    }
    self->stream_count = first;
    if (any_scattered)
        set_paths(self, array, DPU_PATH_DIRECT, 0);
    else
        set_paths(self, array, DPU_PATH_CHECKED, add_tile(self, array, checked_tile_bytes(most_tile_bytes)));
}

static void route_read(dpu_plan *self, const nest_node *load, uint32_t most_tile_bytes)
{
    dpu_node *planned = dpu_node_of(self, load);
    const dpu_array *array = dpu_array_of(self, load);
    uint32_t known_streams = self->stream_count;
    if (add_to_stream(self, load, most_tile_bytes)) {
        if (self->stream_count > known_streams)
            self->streams[planned->stream].tile = add_tile(self, array, 0);
        planned->path = DPU_PATH_STREAM;
        planned->tile = self->streams[planned->stream].tile;
    } else if (planned->is_scattered) {
        planned->path = DPU_PATH_DIRECT;
    } else {
        planned->path = DPU_PATH_CHECKED;
        planned->tile = add_tile(self, array, checked_tile_bytes(most_tile_bytes));
    }
}

static void route_array(dpu_plan *self, const dpu_array *array, uint32_t most_tile_bytes)
{
    bool is_contested = array->is_written && (array->is_summed || !array->has_own_rows) && self->tasklets > 1;
    if (array->copy != DPU_COPY_NONE) {
        set_paths(self, array, DPU_PATH_COPY, 0);
    } else if (!most_tile_bytes || is_contested) {
        set_paths(self, array, DPU_PATH_DIRECT, 0);
    } else if (array->is_written) {
        route_written(self, array, most_tile_bytes);
    } else {
        VECTOR_EACH (node, &self->source->nodes) {
            if (is_access_of(self, *node, array))
                route_read(self, *node, most_tile_bytes);
        }
    }
}

static int64_t bytes_of_strip(const dpu_plan *self, const dpu_stream *stream, int64_t iterations)
{
    return slack_of(dpu_array_of(self, stream->leader)) + stream->high - stream->low +
           (iterations - 1) * llabs(stream->step);
}

/* An inner loop's last strip would move its tiles as far as any other, however short it was. */
static uint32_t even_strip(const dpu_node *loop, int64_t longest)
{
    double even = ceil(loop->most_iterations / ceil(loop->most_iterations / (double)longest));
    int64_t strip = dpu_round_up((int64_t)even, STRIP_UNIT);
    return (uint32_t)(strip < longest ? strip : longest);
}

static void size_strip(dpu_plan *self, const nest_loop *loop, uint32_t most_tile_bytes)
{
    dpu_node *planned = dpu_node_of(self, loop->node);
    int64_t strip = LONGEST_STRIP;
    bool has_streams = false;
    for (const dpu_stream *stream = self->streams; stream < self->streams + self->stream_count; stream++) {
        has_streams |= stream->loop == loop;
        if (stream->loop == loop && bytes_of_strip(self, stream, strip) > most_tile_bytes)
            strip = (most_tile_bytes - bytes_of_strip(self, stream, 1)) / llabs(stream->step) + 1;
    }
    if (strip > planned->unrolling)
        strip -= strip % planned->unrolling;
    planned->strip = !has_streams ? 0 : loop->depth ? even_strip(planned, strip) : (uint32_t)strip;
}

static void size_tile(dpu_plan *self, const dpu_stream *stream, uint32_t most_tile_bytes)
{
    int64_t size_bytes = bytes_of_strip(self, stream, dpu_node_of(self, stream->loop->node)->strip);
    if (size_bytes < LEAST_STREAM_BYTES && stream->step && !stream->loop->depth)
        size_bytes = most_tile_bytes < LEAST_STREAM_BYTES ? most_tile_bytes : LEAST_STREAM_BYTES;
    dpu_tile *tile = &self->tiles[stream->tile];
    if (size_bytes > tile->size_bytes)
        tile->size_bytes = (uint32_t)dpu_round_up(size_bytes, DPU_GRANULE_BYTES);
}

uint32_t dpu_choose_paths(dpu_plan *self, uint32_t most_tile_bytes)
{
    self->stream_count = self->tile_count = 0;
    for (size_t i = 0; i < self->source->arrays.count; i++) {
        if (self->arrays[i].access)
            route_array(self, &self->arrays[i], most_tile_bytes);
    }
    VECTOR_EACH (loop, &self->source->loops)
        size_strip(self, *loop, most_tile_bytes);
    for (uint32_t i = 0; i < self->stream_count; i++)
        size_tile(self, &self->streams[i], most_tile_bytes);
    uint32_t total_bytes = 0;
    for (uint32_t i = 0; i < self->tile_count; i++)
        total_bytes += sizeof(vm_tile) + self->tiles[i].size_bytes;
    return total_bytes;
}
