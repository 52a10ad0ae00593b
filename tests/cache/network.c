#include "tests/cache/network.h"

#include <string.h>

#include "tests/unit.h"

network *network_create(uint64_t seed, size_t segment_bytes)
{
    network *net = test_calloc(1, sizeof *net);
    net->seed = seed;
    for (uint32_t target = 0; target < NETWORK_TARGETS; target++) {
        net->segments[target] = (cache_segment){target, CACHE_MAX_BLOCK_BYTES, segment_bytes};
        net->memory[target] = test_calloc(1, segment_bytes);
    }
    return net;
}

void network_destroy(network *net)
{
    assert_int_equal(net->unfinished, 0);
    for (uint32_t target = 0; target < NETWORK_TARGETS; target++)
        test_free(net->memory[target]);
    vector_release(&net->waiting);
    test_free(net);
}

static bool fails(const network *net, const cache_request *request)
{
    for (size_t i = 0; net->broken.size_bytes && i < request->range_count; i++) {
        byte_range range = request->ranges[i];
        if (range.address < net->broken.address + net->broken.size_bytes &&
            net->broken.address < range.address + range.size_bytes)
            return true;
    }
    return request->is_write ? net->writes_fail : net->reads_fail;
}

static void deliver(network *net, size_t index)
{
    cache_request *request = net->waiting.items[index];
    net->waiting.items[index] = net->waiting.items[--net->waiting.count];
    const cache_segment *segment = &net->segments[request->target];
    size_t done = 0;
    if (fails(net, request))
        return;
    for (size_t i = 0; i < request->range_count; i++) {
        byte_range range = request->ranges[i];
        assert_in_range(range.address, segment->base, segment->base + segment->size_bytes - 1);
        assert_in_range(range.size_bytes, 1, segment->base + segment->size_bytes - range.address);
        uint8_t *there = net->memory[request->target] + (range.address - segment->base);
        memcpy(request->is_write ? there : request->data + done,
               request->is_write ? request->data + done : there, range.size_bytes);
        done += range.size_bytes;
    }
    assert_true(done == request->size_bytes);
}

void network_tick(network *net)
{
    while (net->waiting.count && random_next(&net->seed) % 3 == 0)
        deliver(net, random_next(&net->seed) % net->waiting.count);
}

static situ_status start(void *context, cache_request *request, situ_error *error)
{
    network *net = context;
    if (!vector_push(&net->waiting, request))
        return situ_fail_memory(error);
    if (!request->is_write)
        memset(request->data, 0xdb, request->size_bytes);
    net->unfinished++;
    network_tick(net);
    return SITU_OK;
}

static situ_status finish(void *context, cache_request *request, situ_error *error)
{
    network *net = context;
    if (net->meanwhile)
        net->meanwhile(net->context);
    network_tick(net);
    for (size_t i = 0; i < net->waiting.count; i++) {
        if (net->waiting.items[i] == request) {
            request->waited = true;
            deliver(net, i);
        }
    }
    if (net->meanwhile)
        net->meanwhile(net->context);
    net->unfinished--;
    return fails(net, request) ? situ_fail(error, SITU_UNAVAILABLE, "the link is down") : SITU_OK;
}

cache *network_cache(network *net, cache_options options)
{
    cache *made = NULL;
    situ_error error;
    assert_ok(cache_create(&options, &(cache_transport){start, finish, net, NETWORK_TARGETS}, &made, &error),
              error);
    return made;
}
