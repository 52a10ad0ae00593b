#include "device/node/program/parent.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device/node/children.h"
#include "device/node/socket.h"

static node_socket sockets[NODE_CHANNELS];

/* Nothing is tidied, since code may still be running on the files. */
_Noreturn static void end_without_host(void)
{
    _exit(EXIT_FAILURE);
}

static void send_message(node_transport *self, uint32_t rank, node_channel channel, const void *bytes,
                         size_t size_bytes)
{
    (void)self;
    (void)rank;
    if (!node_socket_send(&sockets[channel], bytes, size_bytes))
        end_without_host();
}

static size_t receive_message(node_transport *self, uint32_t rank, node_channel channel, void *bytes,
                              size_t capacity_bytes)
{
    (void)self;
    (void)rank;
    size_t size_bytes;
    if (!node_socket_receive(&sockets[channel], bytes, capacity_bytes, &size_bytes))
        end_without_host();
    return size_bytes;
}

static void finish(node_transport *self)
{
    (void)self;
}

/* The threads of both channels may be busy for ever. */
static void *watch(void *argument)
{
    (void)argument;
    while (poll(&(struct pollfd){.fd = NODE_CHILD_FIRST_DESCRIPTOR}, 1, -1) < 0 && errno == EINTR)
        continue;
    end_without_host();
}

situ_status parent_join(node_transport **out, situ_error *error)
{
    static node_transport transport = {.send = send_message, .receive = receive_message, .finish = finish};
    for (node_channel channel = 0; channel < NODE_CHANNELS; channel++) {
        struct stat facts;
        sockets[channel].descriptor = NODE_CHILD_FIRST_DESCRIPTOR + (int)channel;
        if (fstat(sockets[channel].descriptor, &facts) != 0 || !S_ISSOCK(facts.st_mode))
            return situ_fail(error, SITU_INVALID, NODE_CHILD_ARGUMENT " is for the nodes that Situ starts");
    }
    pthread_t watcher;
    int failure = pthread_create(&watcher, NULL, watch, NULL);
    if (failure)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread: %s", strerror(failure));
    pthread_detach(watcher);
    *out = &transport;
    return SITU_OK;
}
