/*
 * Moves many small pieces of memory in few transfers.
 *
 * A cpu takes a list of ranges in one message. On a DPU a transfer is one run of whole 8-byte words, and
 * starting one costs as much as moving thousands of bytes. So there, pieces that lie near each other become
 * one span, which moves as a whole through a buffer:
 *
 *     pieces:    ..aaa....bb...........................cccccccc
 *     spans:     [--------------]                      [------]
 *
 * A write must leave the bytes around and between its pieces as they were. So what the pieces do not cover is
 * read first, then the pieces are copied over it, and the span is written. Spans with the same address and
 * size on different DPUs move in one parallel transfer.
 */
#include "runtime/core/transfer.h"

#include <string.h>

#include "base/copy.h"
#include "device/batch.h"

enum { WORD_BYTES = sizeof(uint64_t), MOST_GAP_BYTES = 2048 };

typedef struct {
    transfer words;
    uint64_t start, end; /* of its pieces */
    size_t piece_count;
    bool has_gaps;
} span;

typedef struct {
    VECTOR(span) spans;
    VECTOR(size_t) span_of_piece;
    VECTOR(const transfer *) sorted;
    transfer_list list;
    uint8_t *staging;
} plan;

static int compare(uint64_t first, uint64_t second)
{
    return (first > second) - (first < second);
}

static int compare_places(const void *first, const void *second)
{
    const transfer *a = first, *b = second;
    int order =
        a->address != b->address ? compare(a->address, b->address) : compare(a->size_bytes, b->size_bytes);
    return order ? order : compare(a->device, b->device);
}

situ_status transfer_all(const host_thread *self, bool is_write, transfer_list *list)
{
    if (list->count == 0)
        return SITU_OK;
    device_transfer *group = malloc(list->count * sizeof *group);
    if (!group)
        return situ_fail_memory(self->error);
    qsort(list->items, list->count, sizeof(transfer), compare_places);
    device_batch batch;
    device_batch_begin(&batch);
    situ_status status = SITU_OK;
    const transfer *end = list->items + list->count;
    for (const transfer *next = list->items; status == SITU_OK && next < end;) {
        const transfer *first = next;
        for (; next < end && next->address == first->address && next->size_bytes == first->size_bytes; next++)
            group[next - first] = (device_transfer){next->device, next->data};
        status = (is_write ? device_write : device_read)(self->session->devices, DEVICE_MEMORY,
                                                         first->address, first->size_bytes, group,
                                                         (size_t)(next - first), self->error);
    }
    free(group);
    return device_batch_finish(&batch, status, self->error);
}

static int compare_pieces(const void *first, const void *second)
{
    const transfer *a = *(const transfer *const *)first, *b = *(const transfer *const *)second;
    return a->device != b->device ? compare(a->device, b->device) : compare(a->address, b->address);
}

static bool is_near(const span *last, const transfer *piece)
{
    return last->words.device == piece->device && piece->address <= last->end + MOST_GAP_BYTES;
}

static void add_to_spans(plan *work, const transfer *piece)
{
    uint64_t end = piece->address + piece->size_bytes;
    if (work->spans.count == 0 || !is_near(&work->spans.items[work->spans.count - 1], piece))
        work->spans.items[work->spans.count++] = (span){.words = *piece, .start = piece->address, .end = end};
    span *last = &work->spans.items[work->spans.count - 1];
    last->has_gaps |= piece->address > last->end;
    last->end = end > last->end ? end : last->end;
    last->piece_count++;
    last->words.address = last->start / WORD_BYTES * WORD_BYTES;
    last->words.size_bytes = round_to_words(last->end) - last->words.address;
}

/* Such a span moves straight between the device and its piece's data. */
static bool is_direct(const span *each)
{
    return each->piece_count == 1 && each->end - each->start == each->words.size_bytes;
}

static bool give_room(plan *work)
{
    size_t staged_bytes = 0;
    VECTOR_EACH (each, &work->spans)
        staged_bytes += is_direct(each) ? 0 : each->words.size_bytes;
    if (staged_bytes == 0)
        return true;
    uint8_t *next = work->staging = malloc(staged_bytes);
    VECTOR_EACH (each, &work->spans) {
        if (next && !is_direct(each)) {
            each->words.data = next;
            next += each->words.size_bytes;
        }
    }
    return next;
}

static bool make_plan(plan *work, const transfer_list *pieces)
{
    size_t count = pieces->count;
    if (!vector_reserve(&work->spans, count) || !vector_reserve(&work->span_of_piece, count) ||
        !vector_reserve(&work->sorted, count) || !vector_reserve(&work->list, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++)
        work->sorted.items[i] = &pieces->items[i];
    qsort((void *)work->sorted.items, count, sizeof(transfer *), compare_pieces);
    for (size_t i = 0; i < count; i++) {
        add_to_spans(work, work->sorted.items[i]);
        work->span_of_piece.items[work->sorted.items[i] - pieces->items] = work->spans.count - 1;
    }
    return give_room(work);
}

static void list_part(plan *work, const span *each, size_t offset, size_t size_bytes)
{
    work->list.items[work->list.count++] =
        (transfer){each->words.device, each->words.address + offset, size_bytes, each->words.data + offset};
}

static situ_status read_uncovered(const host_thread *self, plan *work)
{
    VECTOR_EACH (each, &work->spans) {
        size_t size_bytes = each->words.size_bytes;
        bool open_start = each->start % WORD_BYTES, open_end = each->end % WORD_BYTES;
        if (each->has_gaps || (open_start && open_end && size_bytes <= MOST_GAP_BYTES)) {
            list_part(work, each, 0, size_bytes);
            continue;
        }
        if (open_start)
            list_part(work, each, 0, WORD_BYTES);
        if (open_end)
            list_part(work, each, size_bytes - WORD_BYTES, WORD_BYTES);
    }
    return transfer_all(self, false, &work->list);
}

static situ_status move_spans(const host_thread *self, bool is_write, plan *work)
{
    work->list.count = 0;
    VECTOR_EACH (each, &work->spans)
        list_part(work, each, 0, each->words.size_bytes);
    return transfer_all(self, is_write, &work->list);
}

static void copy_pieces(const plan *work, bool is_write, const transfer_list *pieces)
{
    VECTOR_EACH (piece, pieces) {
        const span *holder = &work->spans.items[work->span_of_piece.items[piece - pieces->items]];
        uint8_t *staged = holder->words.data + (piece->address - holder->words.address);
        if (!is_direct(holder))
            memcpy(is_write ? staged : piece->data, is_write ? piece->data : staged, piece->size_bytes);
    }
}

static situ_status follow_plan(const host_thread *self, bool is_write, const transfer_list *pieces,
                               plan *work)
{
    SITU_TRY(is_write ? read_uncovered(self, work) : move_spans(self, false, work));
    copy_pieces(work, is_write, pieces);
    return is_write ? move_spans(self, true, work) : SITU_OK;
}

typedef struct {
    VECTOR(byte_range) ranges;
    VECTOR(uint8_t) data;
} message;

/* Copies between the device's pieces and the message's data. */
static void copy_message(const transfer_list *pieces, uint32_t device, bool is_write, uint8_t *data)
{
    VECTOR_EACH (piece, pieces) {
        if (piece->device == device) {
            copy_small(is_write ? data : piece->data, is_write ? piece->data : data, piece->size_bytes);
            data += piece->size_bytes;
        }
    }
}

static situ_status send_message(const host_thread *self, bool is_write, const transfer_list *pieces,
                                uint32_t device, message *room)
{
    size_t count = 0, size_bytes = 0;
    uint8_t *data = NULL;
    VECTOR_EACH (piece, pieces) {
        if (piece->device == device) {
            room->ranges.items[count++] = (byte_range){piece->address, piece->size_bytes};
            size_bytes += piece->size_bytes;
            data = piece->data;
        }
    }
    if (count == 0)
        return SITU_OK;
    if (count > 1 && !vector_reserve(&room->data, size_bytes))
        return situ_fail_memory(self->error);
    data = count > 1 ? room->data.items : data;
    device_set *set = self->session->devices;
    if (count > 1 && is_write)
        copy_message(pieces, device, true, data);
    if (is_write)
        return device_scatter(set, device, room->ranges.items, count, data, self->error);
    SITU_TRY(device_gather(set, device, room->ranges.items, count, data, self->error));
    if (count > 1)
        copy_message(pieces, device, false, data);
    return SITU_OK;
}

static situ_status send_messages(const host_thread *self, bool is_write, const transfer_list *pieces)
{
    message room = {0};
    situ_status status =
        vector_reserve(&room.ranges, pieces->count) ? SITU_OK : situ_fail_memory(self->error);
    for (uint32_t device = 0; status == SITU_OK && device < self->session->facts.count; device++)
        status = send_message(self, is_write, pieces, device, &room);
    vector_release(&room.ranges);
    vector_release(&room.data);
    return status;
}

situ_status transfer_bytes(const host_thread *self, bool is_write, const transfer_list *pieces)
{
    if (pieces->count == 0)
        return SITU_OK;
    if (self->session->facts.architecture != DEVICE_ARCHITECTURE_DPU)
        return send_messages(self, is_write, pieces);
    plan work = {0};
    situ_status status =
        make_plan(&work, pieces) ? follow_plan(self, is_write, pieces, &work) : situ_fail_memory(self->error);
    vector_release(&work.spans);
    vector_release(&work.span_of_piece);
    vector_release(&work.sorted);
    vector_release(&work.list);
    free(work.staging);
    return status;
}
