/* Answers the requests of other ranks, from a thread of its own and whenever the rank's thread waits. */
#ifndef SITU_PGAS_SERVER_H
#define SITU_PGAS_SERVER_H

#include <mpi.h>

#include "pgas/protocol.h"

typedef struct server server;

situ_status server_start(MPI_Comm communicator, server **out, situ_error *error);

/* No request may be under way. */
void server_stop(server *self);

/* Lets the other ranks reach this memory under a slot, which is at most one past those used so far. */
bool server_expose(server *self, size_t slot, uint8_t *memory);

/* Makes sure of a lock, whose number is at most one past those so far. */
bool server_add_lock(server *self, size_t number);

/* A copy that no request overlaps, and that is ordered with all of them. */
void server_copy(server *self, void *to, const void *from, size_t size_bytes);

/* A transfer advances only while it is polled, so it is polled eagerly. Another rank may take any time. */
typedef enum { WAIT_FOR_TRANSFER, WAIT_FOR_RANKS } wait_kind;

/* Serves until the request is complete. Gives false if it already was. */
bool server_wait(server *self, MPI_Request *request, wait_kind kind);

/*
 * Now and then answers a request in the rank's own thread, which may be in a loop that waits for just that.
 */
void server_help(server *self);

#endif
