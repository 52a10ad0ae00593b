/* What the linker makes of one text. */
#ifndef SITU_DPU_LINK_IMAGE_H
#define SITU_DPU_LINK_IMAGE_H

#include <string.h>

#include "base/table.h"
#include "dpu/isa/program.h"

/* It lives as long as its linker. */
typedef struct {
    dpu_program program;
    uint32_t first_overlay;
    uint32_t overlay_count;
    uint32_t data_address;
    dpu_segment table_entries; /* that say that its overlays are not in IRAM */
    table exports;
} linker_image;

/* Of a global symbol: a code address, or a place in WRAM. */
static inline bool linker_address(const linker_image *image, const char *name, uint32_t *out)
{
    const uint32_t *address = table_get(&image->exports, name, strlen(name));
    if (address)
        *out = *address;
    return address;
}

#endif
