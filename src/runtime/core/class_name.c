#include "runtime/core/class_name.h"

#include <stdio.h>
#include <string.h>

class_name class_name_of(const java_class *class)
{
    class_name name;
    snprintf(name.text, sizeof name.text, "%s", class->name);
    for (char *slash = name.text; (slash = strchr(slash, '/'));)
        *slash = '.';
    return name;
}
