#include "runtime/core/class_name.h"

#include <stdio.h>

class_name class_name_of(const java_class *class)
{
    class_name name;
    snprintf(name.text, sizeof name.text, "%s", class->name);
    java_dot_name(name.text);
    return name;
}
