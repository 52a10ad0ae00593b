#include "device/cpu/processor.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

static void take_text(char *to, size_t size_bytes, char *message)
{
    snprintf(to, size_bytes, "%s", message);
    LLVMDisposeMessage(message);
}

void processor_describe(processor *out)
{
    take_text(out->triple, sizeof out->triple, LLVMGetDefaultTargetTriple());
    take_text(out->features, sizeof out->features, LLVMGetHostCPUFeatures());
}

static bool is_listed(const char *list, const char *item, size_t length)
{
    for (size_t other; *list; list += other + (list[other] == ',')) {
        other = strcspn(list, ",");
        if (other == length && memcmp(list, item, length) == 0)
            return true;
    }
    return false;
}

void processor_restrict(char *features, const char *others)
{
    for (size_t length; *features; features += length + (features[length] == ',')) {
        length = strcspn(features, ",");
        if (*features == '+' && !is_listed(others, features, length))
            *features = '-';
    }
}
