/*
 * The objects of a batch on DPUs. A parallel transfer has one address, and each heap has its objects at
 * others. So they travel in the batch area, with the calls and results, and the DPU copies them (vm_cargo).
 */
#ifndef SITU_OBJECTS_FREIGHT_H
#define SITU_OBJECTS_FREIGHT_H

#include "objects/lane.h"
#include "objects/reader.h"

/* Places the parcel of a sealed lane, one of so many, or appends it to the words; and plans what returns. */
situ_status freight_load(const actor *self, lane *queue, size_t lane_count);

/* Once a lane's results are in, these show the reader what came with them: lent arrays, and one result. */
void freight_show_loans(const lane *queue, reader *source);
void freight_show_result(const lane *queue, const lane_group *group, uint32_t call, reader *source);

/* Adds what the reader wanted of the last result to the target's record. */
void freight_note_result(const lane_group *group, const reader *source);

/* After a flight, sizes the windows of the lane's targets by their records. */
void freight_learn(const lane *queue);

#endif
