/* What a codegen remembers of the code that it has placed. */
#ifndef SITU_DPU_CODEGEN_LINKER_H
#define SITU_DPU_CODEGEN_LINKER_H

#include "dpu/codegen/codegen.h"
#include "dpu/codegen/overlays.h"

typedef struct {
    uint32_t site;
    bool ends_call;
    const char *name; /* of the function that starts there, or NULL */
} placed_instruction;

typedef struct {
    const uint64_t *words;
    placed_instruction *instructions;
    uint32_t count;
    uint32_t address; /* of the words: in MRAM, or in IRAM for the resident code */
    uint32_t unit;
    bool is_taken;
} placed_overlay;

/* The next free place of each kind. */
typedef struct {
    uint32_t overlay; /* later ones may be taken by units that were kept */
    uint32_t code;
    uint32_t data;
} free_places;

struct codegen {
    codegen_options options;
    arena memory;
    module runtime;
    symbol control; /* this and the next are not in any text */
    symbol table;
    kernel_symbols kernel;
    uint32_t sled;
    vm_dpu_settings settings;
    free_places free;
    VECTOR(codegen_image *) images; /* the runtime's, then the units' */
    placed_overlay placed[VM_MAX_OVERLAYS];
};

/* image.c: encodes the overlays that module_emit filled, at the free place in MRAM, and moves that on. */
void image_build(codegen *self, module *source, overlay *overlays, codegen_image *image);

#endif
