/* Sends this rank's requests: the cache's transport, and those for locks. */
#ifndef SITU_PGAS_CLIENT_H
#define SITU_PGAS_CLIENT_H

#include "pgas/server.h"

typedef struct {
    MPI_Comm communicator;
    server *server;
    uint16_t next_tag;
} client;

cache_transport client_transport(client *self, int ranks);

/* Waits for the reply, and gives whether the lock was granted. */
bool client_ask_lock(client *self, int home, request_kind kind, uint32_t number);

#endif
