/* Lets code use a decoded array in place, as if it were a mapped file. Any thread may call these. */
#ifndef SITU_DEVICE_PAGING_PAGING_H
#define SITU_DEVICE_PAGING_PAGING_H

#include "formats/decoding/decoded_array.h"

typedef struct paged_array paged_array;

/* The source outlives it. It takes addresses, but no memory yet. */
situ_status paging_open(decoded_array *source, decoding_limits limits, paged_array **out, situ_error *error);
void paging_close(paged_array *array);
uint8_t *paging_start(const paged_array *array);

/*
 * For the handler of SIGBUS, in code that holds no lock. True if the access may be tried again. False if the
 * place is in no array, or if it could not be decoded.
 */
bool paging_supply(uintptr_t place);

/* Gives the cause of such a failure, once. */
situ_status paging_check(paged_array *array, situ_error *error);

/* False if the place is in no array. */
bool paging_forget_failure(uintptr_t place);

void paging_end_loop(void);

/* What it has written to its scratch file since the last time. */
uint64_t paging_take_scratch_bytes(paged_array *array);

#endif
