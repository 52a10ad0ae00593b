/*
 * The parts of paged arrays that are in memory, or on their way there. The caller holds the lock of paging.c,
 * which is one for the process.
 */
#ifndef SITU_DEVICE_PAGING_UNITS_H
#define SITU_DEVICE_PAGING_UNITS_H

#include "base/vector.h"
#include "device/paging/residency.h"
#include "formats/decoding/decoded_array.h"

typedef enum { UNIT_QUEUED, UNIT_FILLING, UNIT_READY, UNIT_MAPPED } unit_state;

/* Whole pages of one array. */
typedef struct page_unit {
    struct paged_array *array;
    uint64_t start, end;
    unit_state state;
    uint8_t *buffer; /* where it has its bytes until it is mapped, unless they are in the scratch file */
    uint64_t charged_bytes;
    uint64_t serial;    /* it rises with each unit of the process */
    uint64_t run_bytes; /* of the adjacent units that the code has gone through, up to this one's end */
    TAILQ_ENTRY(page_unit) by_age, among_queued;
} page_unit;

typedef struct paged_array {
    decoded_array *source;
    mapped_range range;
    VECTOR(page_unit *) units; /* in the order of their places */
    TAILQ_HEAD(, page_unit) by_age;
    uint64_t held_bytes;
    LIST_ENTRY(paged_array) link;
    bool has_stray_pages; /* of a unit that could not be unmapped; they are still right */

    bool is_in_scratch; /* all of its units that are ready */
    int scratch;        /* -1 until it is first used */
    uint64_t scratch_bytes, scratch_unit_bytes, written_bytes;

    uint64_t serial, revisited_bytes;
} paged_array;

/* These stand around code that may touch any array. They need no lock. */
void units_begin_use(void);
void units_end_use(void);

/* Gives the array addresses at which any access faults. */
situ_status units_add_array(paged_array *array, uint64_t memory_bytes, situ_error *error);

/* None of its units is being filled. */
void units_remove_array(paged_array *array);

/* A scan does not come back to its units, so it leaves most of their memory to a large layer of chunks. */
void units_choose_memory(const paged_array *array, bool is_scan);

/* What all units may take, and what those take that code has not come to. */
uint64_t units_memory_bytes(void);
uint64_t units_waiting_bytes(void);
uint64_t units_next_serial(void);

/* NULL if none has that byte. */
page_unit *units_find(const paged_array *array, uint64_t offset);

/*
 * A queued unit with the page at `offset`, which is free, and with as much from `start` to `end` as is free
 * too. Older units make room for it, and it may get the buffer of one. Only code that has faulted may add
 * one. NULL if memory runs out.
 */
page_unit *units_add(paged_array *array, uint64_t offset, uint64_t start, uint64_t end);

/* The oldest queued unit, or NULL. */
page_unit *units_first_queued(void);

/* Only to the next state, and to UNIT_MAPPED only by units_map. */
void units_advance(page_unit *unit);
situ_status units_map(page_unit *unit, situ_error *error);
void units_remove(page_unit *unit);

/* Removes all but those being filled, and has later ones lie in the scratch file or in memory. */
void units_choose_home(paged_array *array, bool is_in_scratch);

#endif
