#include "compiler/kernels/factory.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

void kernel_factory_release(kernel_factory *self)
{
    code_cache_close(self->cache);
    compiler_destroy(self->compiler);
}

situ_status kernel_begin(kernel_factory *self, compiler_unit **out, situ_error *error)
{
    if (!self->compiler) {
        SITU_TRY(compiler_create(NULL, self->target, self->features, &self->compiler, error));
        self->cache = code_cache_open(CODE_CACHE_DEFAULT_BYTES);
    }
    *out = unit_create(self->compiler);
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
    if (unit_failed(unit)) {
        *error = unit->failure;
        return error->status;
    }
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMSetVisibility(function, unit->for_dpu ? LLVMDefaultVisibility : LLVMProtectedVisibility);
    compiler_bytes identity = compiler_unit_identity(unit);
    XXH128_hash_t hash = XXH3_128bits(identity.bytes, identity.size_bytes);
    unit->symbol = arena_format(&unit->memory, "kernel.%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    if (!unit->symbol || !name_parts(unit))
        return situ_fail_memory(error);
    LLVMSetValueName2(function, unit->symbol, strlen(unit->symbol));
    return SITU_OK;
}

situ_status kernel_generate(const kernel_factory *self, compiler_unit *unit, product_generator *generate,
                            loader *code, uint32_t *number, situ_error *error)
{
    compiler_product *product;
    SITU_TRY(product_of(self->cache, unit, generate, &product, error));
    situ_status status =
        code->operations->add(code, compiler_product_code(product), product->code_bytes, number, error);
    free(product);
    return status;
}
