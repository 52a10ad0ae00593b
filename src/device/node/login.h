/* One ssh login to a server, which starts Situ's relay there (program/relay.h) and gives it a task. */
#ifndef SITU_DEVICE_NODE_LOGIN_H
#define SITU_DEVICE_NODE_LOGIN_H

#include "device/node/frame_writer.h"
#include "device/node/ssh.h"

/* The argument that makes situ-node the relay. */
#define NODE_RELAY_ARGUMENT "--relay"

typedef struct {
    const char *destination;  /* [USER@]HOST */
    const char *node_program; /* the host's own situ-node, which the server may have at the same path */
    frame_kind kind;          /* of the task */
    uint32_t node_count;
    const char *subject;
} login_request;

/* It must not move. */
typedef struct {
    char *destination;
    ssh_client ssh;
    frame_reader reader;
    frame_writer *writer;
} node_login;

/* The errors of both name the server. A frame of FRAME_FAILED becomes one too. */
situ_status login_open(node_login *self, const login_request *request, situ_error *error);
situ_status login_receive(node_login *self, node_frame *out, situ_error *error);

/* For a frame that has no place where it came. */
situ_status login_refuse(const node_login *self, situ_error *error);

/* The relay ends, and any nodes with it. */
void login_close(node_login *self);

#endif
