/* Which module serves each kind of request that a device stops with. A session is opened with this table. */
#ifndef SITU_RUNTIME_REQUESTS_HANDLERS_H
#define SITU_RUNTIME_REQUESTS_HANDLERS_H

#include "runtime/core/exchange.h"

extern const request_handlers all_request_handlers;

#endif
