/* Nodes that are threads of the test, so that it can choose their greetings and count what they send. */
#ifndef SITU_TESTS_NODE_RIG_H
#define SITU_TESTS_NODE_RIG_H

#include "tests/unit.h"

#include <pthread.h>

#include "device/device.h"
#include "device/node/program/server.h"
#include "device/node/socket.h"

enum { RIG_DEVICES = 3 };

typedef struct node_rig node_rig;

typedef struct {
    node_transport base;
    node_rig *rig;
    pthread_t thread;
    node_socket sockets[NODE_CHANNELS][2]; /* the host's end, and the node's */
} rig_rank;

struct node_rig {
    node_greeting greetings[RIG_DEVICES];
    rig_rank ranks[RIG_DEVICES + 1];
    _Atomic uint64_t bytes_to_nodes, bytes_from_nodes;
    bool is_late; /* each reply */
    situ_counters counters;
    situ_error error;
    device_set *set;
};

/* The greetings are this machine's, and may be changed before the set is opened. */
node_rig *rig_create(void);
situ_status rig_open_nodes(node_rig *rig, device_options options);
void rig_destroy(node_rig *rig);

/* The call must fail, with the text in the rig's error. */
#define assert_refused(rig, call, text)                                    \
    do {                                                                   \
        assert_int_not_equal((call), SITU_OK);                             \
        if (!strstr((rig)->error.message, (text)))                         \
            fail_msg("'%s' is not in '%s'", (text), (rig)->error.message); \
    } while (0)

#endif
