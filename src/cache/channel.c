#include "cache/channel.h"

situ_status channel_start(channel *link, cache_request *request, situ_error *error)
{
    link->counters.messages++;
    *(request->is_write ? &link->counters.bytes_written : &link->counters.bytes_read) += request->size_bytes;
    link->in_transport = true;
    situ_status status = link->transport.start(link->transport.context, request, error);
    link->in_transport = false;
    return status;
}

situ_status channel_finish(channel *link, cache_request *request, situ_error *error)
{
    if (!link->transport.finish)
        return SITU_OK;
    link->in_transport = true;
    situ_status status = link->transport.finish(link->transport.context, request, error);
    link->in_transport = false;
    return status;
}
