/*
 * Small writes are collected into packets, each of which is one message: a list of ranges, and their bytes
 * end to end. A write that starts where the last one ended only lengthens that range. Writes of 4 bytes at
 * 100, 104 and 40 make the ranges (100, 8) and (40, 4), with 12 bytes of data.
 *
 * A packet leaves when it is full, when another access to the target overlaps it, or at a drain. Each target
 * has one packet that is filling and at most one under way, so its writes land in program order even on a
 * transport that reorders messages. The writes of a packet that fails have long returned, so the failure is
 * kept, and every later call gives it.
 */
#include "cache/packing.h"

#include <string.h>

#include "base/copy.h"

situ_status packing_init(write_packer *writes, channel *link, size_t packet_bytes, situ_error *error)
{
    writes->link = link;
    writes->packet_bytes = packet_bytes;
    writes->outboxes = calloc(link->transport.target_count, sizeof(outbox));
    return writes->outboxes ? SITU_OK : situ_fail_memory(error);
}

static situ_status report_failure(const write_packer *writes, situ_error *error)
{
    if (writes->failure.status != SITU_OK)
        *error = writes->failure;
    return writes->failure.status;
}

static void empty(packet *writes)
{
    writes->ranges.count = writes->data.count = 0;
}

static void finish_sent(write_packer *writes, outbox *box)
{
    situ_error error;
    if (box->sent.ranges.count && channel_finish(writes->link, &box->request, &error) != SITU_OK)
        writes->failure = error;
    empty(&box->sent);
}

static void send_filling(write_packer *writes, outbox *box)
{
    if (!box->filling.ranges.count)
        return;
    finish_sent(writes, box);
    packet full = box->filling;
    box->filling = box->sent;
    box->sent = full;
    box->request = (cache_request){.is_write = true,
                                   .target = (uint32_t)(box - writes->outboxes),
                                   .ranges = full.ranges.items,
                                   .range_count = full.ranges.count,
                                   .data = full.data.items,
                                   .size_bytes = full.data.count};
    situ_error error;
    if (channel_start(writes->link, &box->request, &error) != SITU_OK) {
        writes->failure = error;
        empty(&box->sent);
    }
}

void packing_release(write_packer *writes)
{
    for (uint32_t target = 0; writes->outboxes && target < writes->link->transport.target_count; target++) {
        outbox *box = &writes->outboxes[target];
        finish_sent(writes, box);
        vector_release(&box->filling.ranges);
        vector_release(&box->filling.data);
        vector_release(&box->sent.ranges);
        vector_release(&box->sent.data);
    }
    free(writes->outboxes);
}

/* Gives true if the range only lengthened the last one. There must be room for one more. */
static bool add_range(packet *writes, byte_range range)
{
    uint64_t end = range.address + range.size_bytes;
    size_t count = writes->ranges.count;
    if (!count || range.address < writes->lowest)
        writes->lowest = range.address;
    if (!count || end > writes->highest)
        writes->highest = end;
    byte_range *ranges = writes->ranges.items;
    if (count && ranges[count - 1].address + ranges[count - 1].size_bytes == range.address) {
        ranges[count - 1].size_bytes += range.size_bytes;
        return true;
    }
    ranges[writes->ranges.count++] = range;
    return false;
}

situ_status packing_add(write_packer *writes, uint32_t target, byte_range range, const void *from,
                        situ_error *error)
{
    SITU_TRY(report_failure(writes, error));
    outbox *box = &writes->outboxes[target];
    packet *filling = &box->filling;
    if (!vector_reserve(&filling->ranges, filling->ranges.count + 1) ||
        !vector_reserve(&filling->data, filling->data.count + range.size_bytes))
        return situ_fail_memory(error);
    if (!box->listed) {
        box->listed = true;
        box->next_listed = writes->listed;
        writes->listed = box;
    }
    writes->link->counters.writes_coalesced += add_range(filling, range);
    copy_small(filling->data.items + filling->data.count, from, range.size_bytes);
    filling->data.count += range.size_bytes;
    if (filling->data.count + filling->ranges.count * sizeof(byte_range) >= writes->packet_bytes)
        send_filling(writes, box);
    return report_failure(writes, error);
}

static bool touches(const packet *writes, byte_range range)
{
    uint64_t end = range.address + range.size_bytes;
    if (end <= writes->lowest || range.address >= writes->highest)
        return false;
    VECTOR_EACH (written, &writes->ranges)
        if (written->address < end && range.address < written->address + written->size_bytes)
            return true;
    return false;
}

situ_status packing_complete(write_packer *writes, uint32_t target, byte_range range, situ_error *error)
{
    outbox *box = &writes->outboxes[target];
    if (touches(&box->filling, range))
        send_filling(writes, box);
    if (touches(&box->sent, range))
        finish_sent(writes, box);
    return report_failure(writes, error);
}

situ_status packing_drain(write_packer *writes, situ_error *error)
{
    for (outbox *box = writes->listed; box; box = box->next_listed)
        send_filling(writes, box);
    for (; writes->listed; writes->listed = writes->listed->next_listed) {
        finish_sent(writes, writes->listed);
        writes->listed->listed = false;
    }
    return report_failure(writes, error);
}
