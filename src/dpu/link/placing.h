/* Gives emitted overlays their places in MRAM, and makes the image that loads them. */
#ifndef SITU_DPU_LINK_PLACING_H
#define SITU_DPU_LINK_PLACING_H

#include "dpu/link/code_map.h"
#include "dpu/link/overlays.h"

/* The code of one DPU so far. */
typedef struct {
    arena memory; /* of the images and the map */
    code_map map;
    uint32_t sled;                /* the place in IRAM of vm_miss_sled */
    uint32_t free_overlay;        /* later ones may be taken by units that were kept */
    uint32_t free_code, code_end; /* in MRAM */
} code_placement;

/* The first of so many free numbers in a row. They may run past the table's end. */
uint32_t placement_find_overlays(const code_placement *self, uint32_t count);

/*
 * Completes an image whose overlays and data have their numbers and address. If the module fails, no room is
 * taken.
 */
void placement_add(code_placement *self, module *source, overlay *overlays, uint32_t unit,
                   linker_image *image);

#endif
