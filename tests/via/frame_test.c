/* The reader of frames, on streams that come in pieces of any size, whole or damaged. */
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#include "device/node/frame.h"

enum { ROUNDS = 100, FRAMES = 12, LONGEST_BYTES = 600, STREAM_BYTES = 16 << 10 };

typedef struct {
    uint8_t bytes[STREAM_BYTES];
    size_t size_bytes, read_bytes;
    node_frame frames[FRAMES];
    unsigned seed;
} stream;

static size_t below(stream *self, size_t limit)
{
    return (size_t)rand_r(&self->seed) % limit;
}

static situ_status give_some(void *context, void *bytes, size_t most_bytes, size_t *size_bytes,
                             situ_error *error)
{
    stream *self = context;
    size_t left = self->size_bytes - self->read_bytes, step = 1 + below(self, below(self, 2) ? 3 : 2000);
    if (!left)
        return situ_fail(error, SITU_UNAVAILABLE, "the end");
    step = step < left ? step : left;
    *size_bytes = step < most_bytes ? step : most_bytes;
    memcpy(bytes, self->bytes + self->read_bytes, *size_bytes);
    self->read_bytes += *size_bytes;
    return SITU_OK;
}

static void add_frame(stream *self, node_frame *frame)
{
    frame_encode_header(frame, self->bytes + self->size_bytes);
    self->size_bytes += FRAME_HEADER_BYTES;
    frame->payload = self->bytes + self->size_bytes;
    for (size_t i = 0; i < frame->payload_bytes; i++)
        self->bytes[self->size_bytes++] = (uint8_t)below(self, 256);
}

/* What comes before the marker is made of its own letters. */
static void compose(stream *self, unsigned seed)
{
    *self = (stream){.seed = seed};
    for (size_t left = below(self, 50); left; left--)
        self->bytes[self->size_bytes++] = "ab"[below(self, 2)];
    memcpy(self->bytes + self->size_bytes, (char[]){'a', 'a', 'b', ':'}, 4);
    self->size_bytes += 4;
    for (node_frame *frame = self->frames; frame < self->frames + FRAMES; frame++) {
        if (below(self, 3) == 0)
            add_frame(self, &(node_frame){.kind = FRAME_ALIVE});
        *frame =
            (node_frame){1 + below(self, FRAME_KIND_COUNT - 1), below(self, NODE_LIMIT),
                         below(self, NODE_CHANNELS), NULL, below(self, 4) ? below(self, LONGEST_BYTES) : 0};
        add_frame(self, frame);
    }
}

static void frames_come_back_however_they_are_cut(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        stream given;
        compose(&given, seed);
        frame_reader reader = {.source = give_some, .context = &given};
        situ_error error;
        node_frame frame;
        assert_ok(frame_reader_find(&reader, "aab:", &error), error);
        for (const node_frame *sent = given.frames; sent < given.frames + FRAMES; sent++) {
            assert_ok(frame_reader_next(&reader, &frame, &error), error);
            assert_true(frame.kind == sent->kind && frame.node == sent->node &&
                        frame.channel == sent->channel);
            assert_int_equal(frame.payload_bytes, sent->payload_bytes);
            assert_memory_equal(frame.payload, sent->payload, sent->payload_bytes);
        }
        assert_int_equal(frame_reader_next(&reader, &frame, &error), SITU_UNAVAILABLE);
        frame_reader_release(&reader);
    }
}

static void damage_gives_only_frames_within_the_limits(void **state)
{
    (void)state;
    size_t refusals = 0;
    for (unsigned seed = 0; seed < 10 * ROUNDS; seed++) {
        stream given;
        compose(&given, seed);
        uint8_t *payload = (uint8_t *)given.frames[below(&given, FRAMES)].payload;
        *(payload - 1 - below(&given, FRAME_HEADER_BYTES)) ^= 1 << below(&given, 8);
        frame_reader reader = {.source = give_some, .context = &given};
        situ_error error;
        assert_ok(frame_reader_find(&reader, "aab:", &error), error);
        for (node_frame frame; frame_reader_next(&reader, &frame, &error) == SITU_OK;) {
            assert_true(frame.kind < FRAME_KIND_COUNT && frame.node < NODE_LIMIT &&
                        frame.channel < NODE_CHANNELS);
            assert_non_null(memmem(given.bytes, given.size_bytes, frame.payload, frame.payload_bytes));
        }
        refusals += error.status == SITU_DEVICE_FAULT;
        frame_reader_release(&reader);
    }
    assert_true(refusals > ROUNDS);
}

static void a_size_past_the_limit_takes_no_memory(void **state)
{
    (void)state;
    stream given = {.size_bytes = FRAME_HEADER_BYTES};
    frame_encode_header(&(node_frame){.kind = FRAME_MESSAGE, .payload_bytes = FRAME_PAYLOAD_BYTES + 1},
                        given.bytes);
    frame_reader reader = {.source = give_some, .context = &given};
    situ_error error;
    assert_int_equal(frame_reader_next(&reader, &(node_frame){0}, &error), SITU_DEVICE_FAULT);
    assert_true(reader.buffer.capacity < NODE_PIECE_BYTES);
    frame_reader_release(&reader);
}

/* Each cut one is a copy of its exact size, so that ASan sees a read past its end. */
static void a_task_comes_back_only_whole(void **state)
{
    (void)state;
    situ_error error;
    node_frame frame;
    frame_task task;
    assert_ok(frame_encode_task(FRAME_LIST, &(frame_task){20, 256, "", "-a\n'b'"}, &frame, &error), error);
    assert_ok(frame_decode_task(&frame, &task, &error), error);
    assert_true(task.silence_seconds == 20 && task.node_count == 256);
    assert_string_equal(task.folder, "");
    assert_string_equal(task.subject, "-a\n'b'");
    for (size_t size_bytes = 1; size_bytes < frame.payload_bytes; size_bytes++) {
        void *cut = malloc(size_bytes);
        memcpy(cut, frame.payload, size_bytes);
        assert_int_equal(
            frame_decode_task(&(node_frame){.payload = cut, .payload_bytes = size_bytes}, &task, &error),
            SITU_DEVICE_FAULT);
        free(cut);
    }
    free((void *)frame.payload);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_back_however_they_are_cut),
        cmocka_unit_test(damage_gives_only_frames_within_the_limits),
        cmocka_unit_test(a_size_past_the_limit_takes_no_memory),
        cmocka_unit_test(a_task_comes_back_only_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
