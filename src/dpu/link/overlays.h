/*
 * What the linker's passes share. *Resident* code stays in IRAM, and its labels' values are their places
 * there. All other code is *paged*: it lies in MRAM as overlays, and its labels' values are code addresses
 * (vm/dpu/layout.h).
 */
#ifndef SITU_DPU_LINK_OVERLAYS_H
#define SITU_DPU_LINK_OVERLAYS_H

#include <string.h>

#include "dpu/codegen/module.h"
#include "vm/dpu/layout.h"

_Static_assert(VM_MAX_OVERLAYS << VM_OVERLAY_SHIFT <= SYMBOL_VALUE_LIMIT, "a symbol may be any code address");

/* A jump through the table takes this many instructions, and a call or return one more. */
enum { FAR_JUMP_INSTRUCTIONS = 2 };

/* The steps of one function that go into one overlay: all of them, unless it is long. */
typedef struct {
    const function *owner;
    const step *first;
    const step *end;  /* the first of the next piece, or NULL */
    uint32_t overlay; /* among the module's, from 1; 0 for resident code */
} code_piece;

typedef VECTOR(code_piece) code_pieces;

typedef struct {
    step instruction;
    bool ends_call;
} emitted_step;

typedef struct {
    uint32_t number; /* on the DPU; 0 for the resident code */
    VECTOR(emitted_step) code;
    vm_overlay entry;
    size_t function_count;
} overlay;

/* False for NULL. */
static inline bool is_resident(const symbol *name)
{
    return name && name->owner && strcmp(name->owner->section, VM_RESIDENT_SECTION) == 0;
}

/* 0 for data and for resident code. */
static inline uint32_t overlay_of(const symbol *name)
{
    return name->kind != SYMBOL_CODE || is_resident(name) ? 0 : name->value >> VM_OVERLAY_SHIFT;
}

#endif
