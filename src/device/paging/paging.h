/* Lets code use a decoded array in place, as if it were a mapped file. Any thread may call these. */
#ifndef SITU_DEVICE_PAGING_PAGING_H
#define SITU_DEVICE_PAGING_PAGING_H

#include "formats/decoding/decoded_array.h"

typedef struct paged_array paged_array;

/* The source outlives it. It takes addresses, but no memory yet. */
situ_status paging_open(decoded_array *source, decoding_limits limits, paged_array **out, situ_error *error);
void paging_close(paged_array *array);
uint8_t *paging_start(const paged_array *array);

/* These stand around code that touches mappings of any kind. */
void paging_begin_use(void);
void paging_end_use(void);

/*
 * For the handler of SIGBUS, in code that holds no lock. True if the access may be tried again. It sets the
 * error only if the place is in an array, and could not be decoded.
 */
bool paging_supply(uintptr_t place, situ_error *error);

void paging_end_loop(void);

/* What it has written to its scratch file since the last time. */
uint64_t paging_take_scratch_bytes(paged_array *array);

#endif
