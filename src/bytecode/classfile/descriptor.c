#include "bytecode/classfile/descriptor.h"

#include <string.h>

java_kind java_descriptor_kind(const char *type)
{
    return *type == '[' ? JAVA_REFERENCE : (java_kind)*type;
}

const char *java_descriptor_skip(const char *type)
{
    size_t dimensions = strspn(type, "[");
    if (dimensions > JAVA_MAX_DIMENSIONS)
        return NULL;
    type += dimensions;
    if (*type != 'L')
        return *type && strchr("ZBCSIJFD", *type) ? type + 1 : NULL;
    size_t length = strcspn(type, ";[.");
    return length > 1 && type[length] == ';' ? type + length + 1 : NULL;
}

int java_descriptor_parameter_words(const char *descriptor)
{
    int words = 0;
    const char *type = *descriptor == '(' ? descriptor + 1 : NULL;
    for (; type && *type != ')'; type = java_descriptor_skip(type))
        words += (int)java_kind_words(java_descriptor_kind(type));
    return type ? words : -1;
}

const char *java_descriptor_result(const char *descriptor)
{
    const char *type = descriptor + 1;
    while (*type != ')')
        type = java_descriptor_skip(type);
    return type + 1;
}

static bool is_result(const char *type)
{
    const char *end = *type == 'V' ? type + 1 : java_descriptor_skip(type);
    return end && !*end;
}

situ_status java_describe_method(java_method *method, arena *memory, situ_error *error)
{
    char kinds[JAVA_MAX_PARAMETER_WORDS + 1];
    size_t count = 0;
    unsigned words = 0;
    if (!(method->access & JAVA_STATIC)) {
        kinds[count++] = JAVA_REFERENCE;
        words++;
    }
    const char *type = *method->descriptor == '(' ? method->descriptor + 1 : NULL;
    while (type && *type != ')' && words <= JAVA_MAX_PARAMETER_WORDS) {
        kinds[count++] = (char)java_descriptor_kind(type);
        words += java_kind_words(java_descriptor_kind(type));
        type = java_descriptor_skip(type);
    }
    if (!type || words > JAVA_MAX_PARAMETER_WORDS || !is_result(type + 1))
        return situ_fail(error, SITU_INVALID, "method %s has the bad descriptor %s", method->name,
                         method->descriptor);
    method->parameters = arena_copy(memory, kinds, count);
    method->parameter_words = (uint16_t)words;
    method->result = java_descriptor_kind(type + 1);
    return method->parameters ? SITU_OK : situ_fail_memory(error);
}
