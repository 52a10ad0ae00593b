/* Loads any bytes as a class beside the JDK's, and asks about each of its instructions. */
#include <stdlib.h>

#include "bytecode/analysis/initializers.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/substitutes.h"
#include "bytecode/classfile/world.h"
#include "tests/classfile/folder_host.h"
#include "tests/classfile/use.h"
#include "tests/fuzz/fuzz.h"

static void use_class(java_class *class)
{
    (void)initializers_reach_others(class);
    for (java_method *method = class->methods; method < class->methods + class->method_count; method++) {
        java_body body;
        java_method *selected;
        situ_error error;
        (void)java_method_body(method, &body, &error);
        (void)java_select_method(class, method, &selected, &error);
        (void)use_method(method);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    void *state;
    if (folder_host_open(&state) != 0)
        abort();
    folder_host *host = state;
    java_class *class;
    situ_error error;
    if (java_class_of_token(host->world, &(class_file){(uint8_t *)bytes, size_bytes, false}, &class,
                            &error) == SITU_OK)
        use_class(class);
    return folder_host_close(&state);
}
