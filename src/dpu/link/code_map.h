/* Tells what stands at an address of the code that a linker has placed, and lists that code. */
#ifndef SITU_DPU_LINK_CODE_MAP_H
#define SITU_DPU_LINK_CODE_MAP_H

#include "dpu/link/image.h"
#include "vm/dpu/layout.h"

typedef struct {
    uint32_t site; /* its `.loc` line, or 0 */
    bool ends_call;
    const char *name; /* of the function that starts there, or NULL */
} placed_instruction;

#define CODE_MAP_RUNTIME UINT32_MAX

typedef struct {
    const uint64_t *words;
    placed_instruction *instructions;
    uint32_t count;
    uint32_t address; /* of the words: in MRAM, or in IRAM for the resident code */
    uint32_t unit;    /* counted from 0, or CODE_MAP_RUNTIME */
    bool is_taken;
} placed_overlay;

typedef struct {
    uint32_t table_address; /* in WRAM, of the table of overlays */
    uint32_t table_length;
    placed_overlay placed[VM_MAX_OVERLAYS]; /* by number; the resident code is 0 */
} code_map;

/*
 * The unit, counted from 0, and the `.loc` line of the instruction before this address, such as the call that
 * returns here. False if it has none.
 */
bool code_map_site(const code_map *self, uint64_t return_address, uint32_t *unit, uint32_t *site);

/* True for what a stack can hold of a unit: the address of a function, or one that a call returns to. */
bool code_map_is_way_in(const code_map *self, uint32_t word, uint32_t *unit);

/* Of the function that holds a code address, or a place in the resident code. NULL if none does. */
const char *code_map_function_name(const code_map *self, uint64_t address);

/* The code address that stands at a place in IRAM, given that DPU's WRAM. Any thread may ask at any time. */
uint32_t code_map_locate(const code_map *self, const uint8_t *wram, uint32_t place);

/* Prints the image's code as assembly text. `note`, if it is not NULL, is called where the site changes. */
typedef void code_map_note(void *context, uint32_t site, FILE *stream);
void code_map_list(const code_map *self, const linker_image *image, code_map_note *note, void *context,
                   FILE *stream);

#endif
