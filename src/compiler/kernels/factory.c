#include "compiler/kernels/factory.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

#include "compiler/ir/math_library.h"

situ_status kernel_begin(kernel_factory *self, compiler_unit **out, situ_error *error)
{
    if (!self->compiler)
        SITU_TRY(compiler_create(self->target, self->features, &self->compiler, error));
    *out = unit_create(self->compiler, sizeof **out);
    return *out ? SITU_OK : situ_fail_memory(error);
}

/* So that a listing or a profile tells which kernel a function is part of. */
static bool name_parts(compiler_unit *unit)
{
    for (LLVMValueRef part = LLVMGetFirstFunction(unit->module); part; part = LLVMGetNextFunction(part)) {
        if (LLVMGetLinkage(part) != LLVMInternalLinkage)
            continue;
        size_t length;
        const char *name =
            arena_format(&unit->memory, "%s.%s", unit->symbol, LLVMGetValueName2(part, &length));
        if (!name)
            return false;
        LLVMSetValueName2(part, name, strlen(name));
    }
    return true;
}

situ_status kernel_name(compiler_unit *unit, LLVMValueRef function, situ_error *error)
{
    if (!unit->for_dpu)
        math_library_link(unit);
    SITU_TRY(unit_status(unit, error));
    unit_export(unit, function);
    compiler_bytes identity = unit_identity(unit);
    XXH128_hash_t hash = XXH3_128bits(identity.bytes, identity.size_bytes);
    unit->symbol = arena_format(&unit->memory, "kernel.%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    if (!unit->symbol || !name_parts(unit))
        return situ_fail_memory(error);
    LLVMSetValueName2(function, unit->symbol, strlen(unit->symbol));
    return SITU_OK;
}
