/* Decides how an object of the host is packed, or that it cannot be. */
#ifndef SITU_RUNTIME_MARSHAL_PACK_RULES_H
#define SITU_RUNTIME_MARSHAL_PACK_RULES_H

#include "runtime/marshal/packer.h"

/* `copy` comes with its holder's mode, and gets its own. */
situ_status pack_rules_choose_mode(packer *packing, jobject object, packed_object *copy);

/* For an object that has no replica yet. It may change the mode again. */
situ_status pack_rules_check(packer *packing, jobject object, packed_object *copy);

situ_status pack_rules_is_static_state(const packer *packing, jobject object, bool *out);
situ_status pack_rules_needs_watch(const packer *packing, jobject object, packed_object copy, bool *out);

/* Fails with the reason. */
situ_status pack_rules_refuse(const packer *packing, const java_class *class, const char *reason);

#endif
