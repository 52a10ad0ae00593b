/* Zarr stores of 32-bit integers in which each element is its own position. */
#ifndef SITU_TESTS_FORMATS_DECODING_STORES_H
#define SITU_TESTS_FORMATS_DECODING_STORES_H

#include "formats/decoding/decoded_array.h"

enum { STORE_MOST_RANK = 4 };

typedef struct {
    size_t rank;
    uint64_t dimensions[STORE_MOST_RANK], chunk[STORE_MOST_RANK];
} store_layout;

/* These two make and remove a folder, which is the working one meanwhile. They suit cmocka's fixtures. */
int stores_begin(void **state);
int stores_end(void **state);

/* Positions count from `first`. Gives the number of elements. */
uint64_t stores_write(const char *name, const store_layout *layout, uint64_t first);

/* Whether the scratch folder is one that Situ would use. */
bool stores_have_scratch(void);

#endif
