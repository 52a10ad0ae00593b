#include "runtime/engine/products.h"

situ_status product_of(const code_cache *cache, compiler_unit *unit, product_generator *generate,
                       compiler_product **out, situ_error *error)
{
    compiler_bytes key = compiler_unit_identity(unit);
    void *stored;
    size_t stored_bytes;
    if (code_cache_get(cache, key.bytes, key.size_bytes, &stored, &stored_bytes)) {
        *out = stored;
        return SITU_OK;
    }
    SITU_TRY(generate(unit, out, error));
    code_cache_put(cache, key.bytes, key.size_bytes, *out, compiler_product_bytes(*out));
    return SITU_OK;
}
