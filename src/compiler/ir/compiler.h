/*
 * Compiles Java in units: one function that others may call, with private copies of a bounded set of its
 * callees. All else is reached through questions, so units never refer to each other. Not thread-safe.
 */
#ifndef SITU_COMPILER_IR_COMPILER_H
#define SITU_COMPILER_IR_COMPILER_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

typedef struct compiler compiler;
typedef struct compiler_unit compiler_unit;

typedef enum { COMPILE_FOR_DPU, COMPILE_FOR_CPU } compiler_target;

/* Code for a cpu uses these features, as LLVM spells them; NULL stands for the host's. */
situ_status compiler_create(java_world *world, compiler_target target, const char *features, compiler **out,
                            situ_error *error);
void compiler_destroy(compiler *self);

/* Calls and casts get fast paths for the classes that are known to have instances. */
situ_status compiler_note_instance(compiler *self, java_class *class, situ_error *error);

typedef struct {
    java_method *method;
    java_class *receiver; /* if set, the code is only for receivers of exactly this class */
    bool is_entry;        /* a vm_entry that calls the method */
    uint32_t serial;      /* makes the symbol unique */
} compiler_request;

/* The quick half: bytecode to IR. The caller destroys the unit. */
situ_status compiler_translate(compiler *self, const compiler_request *request, compiler_unit **out,
                               situ_error *error);
void compiler_unit_destroy(compiler_unit *unit);

typedef struct {
    const void *bytes;
    size_t size_bytes;
} compiler_bytes;

/* What these three give lives as long as the unit. Units of equal identity have equal products. */
const char *compiler_unit_symbol(const compiler_unit *unit);
compiler_bytes compiler_unit_identity(compiler_unit *unit);
const java_frame *compiler_unit_places(const compiler_unit *unit, size_t *count);

/* An instruction, as a place in the bytecode and the call that it was inlined into. Numbered from 1. */
typedef struct {
    uint32_t place;  /* an index into the unit's places */
    uint32_t caller; /* an earlier site, or 0 */
} compiler_site;

/* One block of memory, so that it can be stored: the sites, then RV32 assembly text or an object file. */
typedef struct {
    uint32_t site_count;
    uint32_t code_bytes;
    compiler_site sites[];
} compiler_product;

/* The slow half. The caller frees the product. */
situ_status compiler_generate(compiler_unit *unit, compiler_product **out, situ_error *error);

static inline const void *compiler_product_code(const compiler_product *product)
{
    return product->sites + product->site_count;
}

static inline size_t compiler_product_bytes(const compiler_product *product)
{
    return sizeof *product + product->site_count * sizeof(compiler_site) + product->code_bytes;
}

#endif
