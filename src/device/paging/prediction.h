/* Guesses from the faults so far what code will read next. The caller holds the lock of paging.c. */
#ifndef SITU_DEVICE_PAGING_PREDICTION_H
#define SITU_DEVICE_PAGING_PREDICTION_H

#include "device/paging/units.h"

/* The unit for a page that has none. NULL if memory runs out. */
page_unit *prediction_add_unit(paged_array *array, uint64_t page);

/* Whether the unit ends a long run. */
bool prediction_is_scan(const page_unit *unit);

/* Queues up to `most` units behind one that code has come to. False if there are none to fill. */
bool prediction_add_ahead(page_unit *reached, unsigned most);

/* Hears of each fault of this thread, and likewise queues pages where its next runs will start. */
bool prediction_add_strides(paged_array *array, uint64_t offset, unsigned most);

/* Hears of each unit that code comes to. True once the array is not worth decoding again and again. */
bool prediction_finds_revisits(const page_unit *reached);

void prediction_end_loop(void);

#endif
