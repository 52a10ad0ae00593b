/* Lets one device reach an object that lives on another, through a static field or a shared array. */
#ifndef SITU_RUNTIME_MARSHAL_PROMOTION_H
#define SITU_RUNTIME_MARSHAL_PROMOTION_H

#include "runtime/core/remote.h"

/* Makes the proxy the original of its own object. The caller owns another device, or this one. */
situ_status promotion_make_original(const host_thread *self, jobject proxy, uint64_t handle);

#endif
