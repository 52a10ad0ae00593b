#include "tests/node/rig.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "device/node.h"

static int socket_to(const rig_rank *self, uint32_t rank, node_channel channel)
{
    return rank ? self->rig->ranks[rank].sockets[channel][0] : self->sockets[channel][1];
}

static void send_message(node_transport *transport, uint32_t rank, node_channel channel, const void *bytes,
                         size_t size_bytes)
{
    rig_rank *self = (rig_rank *)transport;
    *(rank ? &self->rig->bytes_to_nodes : &self->rig->bytes_from_nodes) += size_bytes;
    if (send(socket_to(self, rank, channel), &size_bytes, sizeof size_bytes, 0) != sizeof size_bytes ||
        (size_bytes && send(socket_to(self, rank, channel), bytes, size_bytes, 0) != (ssize_t)size_bytes))
        abort();
}

static size_t receive_message(node_transport *transport, uint32_t rank, node_channel channel, void *bytes,
                              size_t capacity_bytes)
{
    int socket = socket_to((rig_rank *)transport, rank, channel);
    size_t size_bytes;
    if (recv(socket, &size_bytes, sizeof size_bytes, MSG_WAITALL) != sizeof size_bytes ||
        size_bytes > capacity_bytes ||
        (size_bytes && recv(socket, bytes, size_bytes, MSG_WAITALL) != (ssize_t)size_bytes))
        abort();
    return size_bytes;
}

static void finish(node_transport *transport)
{
    rig_rank *ranks = ((rig_rank *)transport)->rig->ranks;
    for (uint32_t rank = 1; rank <= RIG_DEVICES; rank++) {
        pthread_join(ranks[rank].thread, NULL);
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++) {
            close(ranks[rank].sockets[channel][0]);
            close(ranks[rank].sockets[channel][1]);
        }
    }
}

static void *serve(void *argument)
{
    rig_rank *self = argument;
    situ_error error;
    if (node_serve(&self->base, &self->rig->greetings[self->base.rank - 1], &error) != SITU_OK)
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
            (rig_rank){.base = {send_message, receive_message, finish, rank, RIG_DEVICES + 1}, .rig = rig};
        if (rank == 0)
            continue;
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, each->sockets[channel]), 0);
        assert_int_equal(pthread_create(&each->thread, NULL, serve, each), 0);
    }
    return nodes_open(&rig->ranks[0].base, &options, &rig->counters, &rig->set, &rig->error);
}

void rig_destroy(node_rig *rig)
{
    device_set_close(rig->set);
    free(rig);
}
