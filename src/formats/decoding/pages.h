/* Memory for decoded data, straight from the system, which gets it back at once. */
#ifndef SITU_FORMATS_DECODING_PAGES_H
#define SITU_FORMATS_DECODING_PAGES_H

#include <stddef.h>
#include <stdint.h>

/* Memory that is aligned to this, and is this long, costs a fifth as much to get and to move. */
enum { LARGE_PAGE_BYTES = 2 << 20 };

size_t pages_unit_bytes(void);
size_t pages_round_up(size_t size_bytes);

/* Addresses that start at a large page, and cannot be accessed yet. NULL if there are none. */
uint8_t *pages_reserve(size_t size_bytes);

/* For data that is about to be written. NULL if memory runs out. */
uint8_t *pages_allocate(size_t size_bytes);
void pages_free(uint8_t *pages, size_t size_bytes);

#endif
