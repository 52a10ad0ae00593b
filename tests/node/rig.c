#include "tests/node/rig.h"

#include <stdlib.h>
#include <unistd.h>

#include "device/node/node.h"

enum { LATE_MICROS = 2500 };

static node_socket *socket_to(rig_rank *self, uint32_t rank, node_channel channel)
{
    return rank ? &self->rig->ranks[rank].sockets[channel][0] : &self->sockets[channel][1];
}

static void send_message(node_transport *transport, uint32_t rank, node_channel channel, const void *bytes,
                         size_t size_bytes)
{
    rig_rank *self = (rig_rank *)transport;
    if (!rank && self->rig->is_late)
        usleep(LATE_MICROS);
    *(rank ? &self->rig->bytes_to_nodes : &self->rig->bytes_from_nodes) += size_bytes;
    if (!node_socket_send(socket_to(self, rank, channel), bytes, size_bytes))
        abort();
}

static size_t receive_message(node_transport *transport, uint32_t rank, node_channel channel, void *bytes,
                              size_t capacity_bytes)
{
    node_socket *socket = socket_to((rig_rank *)transport, rank, channel);
    size_t size_bytes;
    if (!node_socket_receive(socket, bytes, capacity_bytes, &size_bytes) || size_bytes > capacity_bytes)
        abort();
    return size_bytes;
}

static void finish(node_transport *transport)
{
    rig_rank *ranks = ((rig_rank *)transport)->rig->ranks;
    for (uint32_t rank = 1; rank <= RIG_DEVICES; rank++) {
        pthread_join(ranks[rank].thread, NULL);
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++) {
            close(ranks[rank].sockets[channel][0].descriptor);
            close(ranks[rank].sockets[channel][1].descriptor);
        }
    }
}

static void *serve(void *argument)
{
    rig_rank *self = argument;
    situ_error error;
    if (node_serve(&self->base, &self->rig->greetings[self - self->rig->ranks - 1], &error) != SITU_OK)
        abort();
    return NULL;
}

node_rig *rig_create(void)
{
    node_rig *rig = calloc(1, sizeof *rig);
    assert_non_null(rig);
    for (uint32_t device = 0; device < RIG_DEVICES; device++)
        node_greeting_fill(&rig->greetings[device]);
    return rig;
}

situ_status rig_open_nodes(node_rig *rig, device_options options)
{
    for (uint32_t rank = 0; rank <= RIG_DEVICES; rank++) {
        rig_rank *each = &rig->ranks[rank];
        *each =
            (rig_rank){.base = {send_message, receive_message, finish, .ranks = RIG_DEVICES + 1}, .rig = rig};
        if (rank == 0)
            continue;
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++) {
            int ends[2];
            assert_int_equal(node_socket_pair(ends), 0);
            each->sockets[channel][0].descriptor = ends[0];
            each->sockets[channel][1].descriptor = ends[1];
        }
        assert_int_equal(pthread_create(&each->thread, NULL, serve, each), 0);
    }
    return nodes_open(&rig->ranks[0].base, &options, &rig->counters, &rig->set, &rig->error);
}

void rig_destroy(node_rig *rig)
{
    device_set_close(rig->set);
    free(rig);
}
