#include "bytecode/analysis/outside_call.h"

#include <string.h>

#include "bytecode/classfile/descriptor.h"

array_kinds arrays_held_by(const char *type)
{
    size_t dimensions = strspn(type, "[");
    const char *element = type + dimensions;
    if (!java_descriptor_skip(type) || !jdk_is_value(element))
        return ARRAYS_OF_ALL_KINDS;
    return (dimensions > 0 ? arrays_of(java_descriptor_kind(element)) : 0) |
           (dimensions > 1 ? arrays_of(JAVA_REFERENCE) : 0);
}

bool outside_call_takes_array_at(const named_call *call, int position)
{
    const char *type = call->descriptor + 1;
    for (position -= !call->is_static; position > 0 && *type != ')'; type = java_descriptor_skip(type))
        position -= (int)java_kind_words(java_descriptor_kind(type));
    return *type == '[' || jdk_facts_of(call->owner, call->name).operation == JDK_COPY_ARRAY;
}

/* A list may be a view of an array of references; a buffer or a stream, of any. */
static array_kinds viewed_arrays(uint32_t traits)
{
    if (traits & JDK_IGNORES_ARRAYS)
        return 0;
    return traits & JDK_OF_COLLECTION ? arrays_of(JAVA_REFERENCE) : ARRAYS_OF_ALL_KINDS;
}

static array_kinds written_viewed_arrays(uint32_t traits)
{
    if (traits & JDK_WRITES_ANY_ARRAY)
        return ARRAYS_OF_ALL_KINDS;
    return traits & JDK_WRITES_LIST ? arrays_of(JAVA_REFERENCE) : 0;
}

outside_call outside_call_of(const named_call *call, bool has_access_ordered_maps)
{
    jdk_facts facts = jdk_facts_of(call->owner, call->name);
    uint32_t traits = facts.traits;
    if (has_access_ordered_maps && traits & JDK_REORDERS)
        traits &= ~(uint32_t)JDK_PURE;
    if (traits & JDK_STANDS_ALONE && strcmp(call->name, "<init>") == 0)
        traits |= JDK_LEAF;
    bool is_leaf = traits & JDK_INERT || (traits & JDK_LEAF && jdk_takes_only_values(call->descriptor));
    return (outside_call){
        traits,         facts.refusal,   facts.is_portable,     !is_leaf,
        facts.compares, facts.operation, viewed_arrays(traits), written_viewed_arrays(traits)};
}
