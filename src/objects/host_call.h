/* Runs a method on the host for a device, such as System.out's println. */
#ifndef SITU_OBJECTS_HOST_CALL_H
#define SITU_OBJECTS_HOST_CALL_H

#include "objects/remote.h"

situ_status host_call_serve(const actor *self, remote *device, uint32_t question, const uint32_t *words);

#endif
