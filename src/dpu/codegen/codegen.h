/*
 * Makes DPU programs from the assembly text that LLVM prints for dpu/codegen/target.h: first a runtime, which
 * includes vm/dpu, then units that use it. Each keeps its addresses for as long as the codegen lives. Not
 * thread-safe.
 */
#ifndef SITU_DPU_CODEGEN_CODEGEN_H
#define SITU_DPU_CODEGEN_CODEGEN_H

#include "base/table.h"
#include "dpu/isa/program.h"

typedef struct codegen codegen;

typedef struct {
    uint32_t first_lock;
    bool host_loads_overlays;
    uint32_t max_overlays;    /* each takes 4 bytes of WRAM; at most VM_MAX_OVERLAYS */
    uint32_t unit_data_bytes; /* of WRAM, for all units together */
    uint32_t code_end;        /* in MRAM */
} codegen_options;

/* It lives as long as its codegen. */
typedef struct {
    dpu_program program;
    uint32_t first_overlay;
    uint32_t overlay_count;
    uint32_t data_address;
    dpu_segment table_entries; /* that say that its overlays are not in IRAM */
    table exports;
} codegen_image;

/* The runtime is the platform and these texts, after the last of which comes NULL. */
situ_status codegen_create(const codegen_options *options, const char *const *texts, codegen **out,
                           situ_error *error);
void codegen_destroy(codegen *self);
const codegen_image *codegen_runtime(const codegen *self);

/* A unit that fails takes no room. */
situ_status codegen_add_unit(codegen *self, const char *text, size_t size_bytes, const codegen_image **out,
                             situ_error *error);

/* Adds a unit of another codegen with the same runtime, at the addresses that it has there. Such units come
 * first. */
situ_status codegen_keep_unit(codegen *self, const char *text, size_t size_bytes, const codegen_image *before,
                              const codegen_image **out, situ_error *error);

/* A symbol of the runtime's: the lowest place in WRAM that a stack may take. */
#define CODEGEN_STACK_END "vm_stack_end"

/* Of a global symbol: a code address, or a place in WRAM. */
bool codegen_address(const codegen_image *image, const char *name, uint32_t *out);

/*
 * The unit, counted from 0, and the `.loc` line of the instruction before this address, such as the call that
 * returns here. False if it has none.
 */
bool codegen_site(const codegen *self, uint64_t return_address, uint32_t *unit, uint32_t *site);

/* True for what a stack can hold of a unit: the address of a function, or one that a call returns to. */
bool codegen_is_way_in(const codegen *self, uint32_t word, uint32_t *unit);

/* Of the function that holds a code address, or a place in the resident code. NULL if none does. */
const char *codegen_function_name(const codegen *self, uint64_t address);

/* The code address that stands at a place in IRAM, given that DPU's WRAM. Any thread may ask at any time. */
uint32_t codegen_locate(const codegen *self, const uint8_t *wram, uint32_t place);

/* Prints the image's code as assembly text. `note`, if it is not NULL, is called where the site changes. */
typedef void codegen_note(void *context, uint32_t site, FILE *stream);
void codegen_list(const codegen *self, const codegen_image *image, codegen_note *note, void *context,
                  FILE *stream);

/* The texts that the build makes of vm and vm/interpreter. */
extern const char codegen_runtime_text[];
extern const char codegen_interpreter_text[];

#endif
