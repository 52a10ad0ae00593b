#include "pgas/client.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    MPI_Request reply, request, long_data;
    request_header header; /* the message starts here */
    byte_range ranges[];
} exchange;

/*
 * A tag can come round while an old guess of the cache's still has it. No harm follows: a rank answers reads
 * in order, and MPI matches in order.
 */
static uint16_t take_tag(client *self)
{
    self->next_tag = (self->next_tag + 1) % (TAG_LAST_REPLY - TAG_FIRST_REPLY);
    return TAG_FIRST_REPLY + self->next_tag;
}

static request_kind kind_of(const cache_request *request)
{
    if (!request->is_write)
        return REQUEST_READ;
    return request->range_count == 1 && request->size_bytes >= LONG_WRITE_BYTES ? REQUEST_LONG_WRITE
                                                                                : REQUEST_WRITE;
}

static situ_status start(void *context, cache_request *request, situ_error *error)
{
    client *self = context;
    request_kind kind = kind_of(request);
    size_t range_bytes = request->range_count * sizeof(byte_range);
    size_t data_bytes = kind == REQUEST_WRITE ? request->size_bytes : 0;
    exchange *sent = malloc(sizeof *sent + range_bytes + data_bytes);
    if (!sent)
        return situ_fail_memory(error);
    sent->header = (request_header){kind, take_tag(self), (uint32_t)request->range_count};
    sent->long_data = MPI_REQUEST_NULL;
    memcpy(sent->ranges, request->ranges, range_bytes);
    memcpy(sent->ranges + request->range_count, request->data, data_bytes);
    int target = (int)request->target;
    MPI_Irecv(request->data, kind == REQUEST_READ ? (int)request->size_bytes : 0, MPI_BYTE, target,
              sent->header.reply_tag, self->communicator, &sent->reply);
    MPI_Isend(&sent->header, (int)(sizeof sent->header + range_bytes + data_bytes), MPI_BYTE, target,
              TAG_REQUEST, self->communicator, &sent->request);
    if (kind == REQUEST_LONG_WRITE)
        MPI_Isend(request->data, (int)request->size_bytes, MPI_BYTE, target, TAG_LONG_DATA,
                  self->communicator, &sent->long_data);
    request->state = sent;
    return SITU_OK;
}

static situ_status finish(void *context, cache_request *request, situ_error *error)
{
    (void)error;
    const client *self = context;
    exchange *sent = request->state;
    request->waited = server_wait(self->server, &sent->reply, WAIT_FOR_TRANSFER);
    server_wait(self->server, &sent->request, WAIT_FOR_TRANSFER);
    server_wait(self->server, &sent->long_data, WAIT_FOR_TRANSFER);
    free(sent);
    return SITU_OK;
}

cache_transport client_transport(client *self, int ranks)
{
    return (cache_transport){start, finish, self, (uint32_t)ranks};
}

bool client_ask_lock(client *self, int home, request_kind kind, uint32_t number)
{
    request_header header = {kind, take_tag(self), number};
    uint8_t granted = false;
    MPI_Request reply, request;
    MPI_Irecv(&granted, 1, MPI_BYTE, home, header.reply_tag, self->communicator, &reply);
    MPI_Isend(&header, sizeof header, MPI_BYTE, home, TAG_REQUEST, self->communicator, &request);
    server_wait(self->server, &reply, WAIT_FOR_RANKS);
    server_wait(self->server, &request, WAIT_FOR_TRANSFER);
    return granted;
}
