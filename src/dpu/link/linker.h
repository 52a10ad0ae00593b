/*
 * Links the in-memory JVM for a DPU, from assembly text for dpu/codegen/target.h. First comes the *runtime*,
 * which is vm/dpu and the texts that the caller adds. Then come *units* of compiled code, one at a time,
 * which may use the runtime's symbols but not each other's. Each keeps its addresses for as long as the
 * linker lives. Not thread-safe.
 */
#ifndef SITU_DPU_LINK_LINKER_H
#define SITU_DPU_LINK_LINKER_H

#include "dpu/link/code_map.h"

typedef struct linker linker;

typedef struct {
    uint32_t first_lock;
    bool host_loads_overlays;
    uint32_t max_overlays;    /* each takes 4 bytes of WRAM; at most VM_MAX_OVERLAYS */
    uint32_t unit_data_bytes; /* of WRAM, for all units together */
    uint32_t code_end;        /* in MRAM */
} linker_options;

/* The runtime is the platform and these texts, after the last of which comes NULL. */
situ_status linker_create(const linker_options *options, const char *const *texts, linker **out,
                          situ_error *error);
void linker_destroy(linker *self);
const linker_image *linker_runtime(const linker *self);
const code_map *linker_map(const linker *self);

/* A unit that fails takes no room. */
situ_status linker_add_unit(linker *self, const char *text, size_t size_bytes, const linker_image **out,
                            situ_error *error);

/*
 * Adds a unit of another linker with the same runtime, at the addresses that it has there. Such units come
 * first.
 */
situ_status linker_keep_unit(linker *self, const char *text, size_t size_bytes, const linker_image *before,
                             const linker_image **out, situ_error *error);

/* A symbol of the runtime's: the lowest place in WRAM that a stack may take. */
#define LINKER_STACK_END "vm_stack_end"

/* The texts that the build makes of vm and vm/interpreter. */
extern const char linker_runtime_text[];
extern const char linker_interpreter_text[];

#endif
