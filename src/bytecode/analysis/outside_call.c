#include "bytecode/analysis/outside_call.h"

#include <string.h>

#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"

array_kinds arrays_held_by(const char *type)
{
    size_t dimensions = strspn(type, "[");
    const char *element = type + dimensions;
    if (!java_descriptor_skip(type) || !jdk_is_value(element))
        return ARRAYS_OF_ALL_KINDS;
    return (dimensions > 0 ? arrays_of(java_descriptor_kind(element)) : 0) |
           (dimensions > 1 ? arrays_of(JAVA_REFERENCE) : 0);
}

static array_kinds arrays_in_parameters(const char *descriptor, bool only_of_array_types)
{
    array_kinds kinds = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = java_descriptor_skip(type))
        kinds |= *type == '[' || !only_of_array_types ? arrays_held_by(type) : 0;
    return kinds;
}

/* A list may be a view of an array of references; a buffer or a stream, of any. */
static array_kinds used_arrays(const named_call *call, uint32_t traits)
{
    if (traits & (JDK_INERT | JDK_IGNORES_ARRAYS))
        return 0;
    if (traits & JDK_OF_COLLECTION)
        return arrays_of(JAVA_REFERENCE);
    return traits & JDK_LEAF ? arrays_in_parameters(call->descriptor, false) : ARRAYS_OF_ALL_KINDS;
}

static array_kinds written_arrays(const named_call *call, uint32_t traits)
{
    if (traits & (JDK_PURE | JDK_INERT))
        return 0;
    if (traits & JDK_WRITES_ANY_ARRAY)
        return ARRAYS_OF_ALL_KINDS;
    return (traits & JDK_WRITES_LIST ? arrays_of(JAVA_REFERENCE) : 0) |
           arrays_in_parameters(call->descriptor, true);
}

outside_call outside_call_of(const named_call *call, bool has_access_ordered_maps)
{
    jdk_facts facts = jdk_facts_of(call->owner, call->name);
    uint32_t traits = facts.traits;
    if (has_access_ordered_maps && traits & JDK_REORDERS)
        traits &= ~(uint32_t)JDK_PURE;
    bool is_leaf = traits & JDK_INERT || (traits & JDK_LEAF && jdk_takes_only_values(call->descriptor));
    return (outside_call){traits, facts.refusal, !is_leaf, used_arrays(call, traits),
                          written_arrays(call, traits)};
}
