/* What the user can do about a loop that stays on the host. The texts last for ever. */
#ifndef SITU_RUNTIME_OFFLOAD_REMEDIES_H
#define SITU_RUNTIME_OFFLOAD_REMEDIES_H

#include "runtime/core/session.h"

/* Any reason has one. */
const char *remedy_for_reason(const situ_session *session, const char *reason);

/* For a method of an array that moved bytes outside any loop that stayed. */
const char *remedy_for_call(const char *method_name);

/* True if the devices and the options let only nests leave the host. */
bool remedy_is_limited_to_nests(const situ_session *session);

#endif
