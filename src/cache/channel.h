/* The transport, with its traffic counted and a note of whether it is running. */
#ifndef SITU_CACHE_CHANNEL_H
#define SITU_CACHE_CHANNEL_H

#include "cache/counters.h"
#include "cache/transport.h"

typedef struct {
    cache_transport transport;
    cache_counters counters;
    bool in_transport;
} channel;

situ_status channel_start(channel *link, cache_request *request, situ_error *error);
situ_status channel_finish(channel *link, cache_request *request, situ_error *error);

#endif
