/*
 * Messages on one end of a stream socket: each is its size in four bytes, and then its bytes. That holds for
 * every version. At an end, one thread sends at a time, and one receives.
 */
#ifndef SITU_DEVICE_NODE_SOCKET_H
#define SITU_DEVICE_NODE_SOCKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NODE_SOCKET_AHEAD_BYTES = 4096 };

/* All but the descriptor starts zeroed. */
typedef struct {
    int descriptor;
    bool waits_asleep; /* with no polling first */
    size_t taken_bytes, ahead_bytes;
    uint8_t ahead[NODE_SOCKET_AHEAD_BYTES]; /* so that one system call brings short messages whole */
} node_socket;

/* Makes two ends that no child inherits. Gives 0 or an errno. */
int node_socket_pair(int ends[2]);

/* Both are false once the other end has gone. Of a message above the capacity, the rest is dropped. */
bool node_socket_send(node_socket *self, const void *bytes, size_t size_bytes);
bool node_socket_receive(node_socket *self, void *bytes, size_t capacity_bytes, size_t *size_bytes);

#endif
