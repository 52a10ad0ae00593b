/* The devices and modes in which each option has an effect. Elsewhere it is refused, not ignored. */
#ifndef SITU_BASE_OPTION_SCOPE_H
#define SITU_BASE_OPTION_SCOPE_H

#include <stddef.h>

#include "base/error.h"

/* Each setting is "key=value", and the last of a key counts. A message puts `prefix` before each key. */
situ_status option_scope_check(const char *const *settings, size_t count, const char *prefix,
                               situ_error *error);

#endif
