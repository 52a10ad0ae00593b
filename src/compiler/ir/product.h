/* What a unit is compiled into: its code, and a table that leads from the code back to the source. */
#ifndef SITU_COMPILER_IR_PRODUCT_H
#define SITU_COMPILER_IR_PRODUCT_H

#include <stddef.h>
#include <stdint.h>

#include "base/vector.h"

/*
 * Where an instruction came from: a place in the source, and the call that it was inlined into. Numbered from
 * 1.
 */
typedef struct {
    uint32_t place;  /* an index into a list that the unit's builder keeps */
    uint32_t caller; /* an earlier site, or 0 */
} compiler_site;

typedef VECTOR(compiler_site) compiler_sites;

/* One block of memory, so that it can be stored: the sites, then RV32 assembly text or an object file. */
typedef struct {
    uint32_t site_count;
    uint32_t code_bytes;
    compiler_site sites[];
} compiler_product;

static inline const void *compiler_product_code(const compiler_product *product)
{
    return product->sites + product->site_count;
}

static inline size_t compiler_product_bytes(const compiler_product *product)
{
    return sizeof *product + product->site_count * sizeof(compiler_site) + product->code_bytes;
}

#endif
