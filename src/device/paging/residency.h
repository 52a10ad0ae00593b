/* Bounds how much of its mapped files the process has resident. Any thread may call these. */
#ifndef SITU_DEVICE_PAGING_RESIDENCY_H
#define SITU_DEVICE_PAGING_RESIDENCY_H

#include <stddef.h>
#include <sys/queue.h>

/* A shared mapping of a file. It belongs to whoever mapped it. */
typedef struct mapped_range {
    void *start;
    size_t size_bytes;
    LIST_ENTRY(mapped_range) link;
} mapped_range;

void residency_add(mapped_range *range);

/* Comes before the range is unmapped. */
void residency_remove(mapped_range *range);

/* These stand around code that touches mappings, during which pages are dropped in the background. */
void residency_begin_use(void);
void residency_end_use(void);

/* The system is busy writing a file, which is not to be taken for the cost of dropped pages. */
void residency_note_other_work(void);

/* Drops the pages now, if there are too many. */
void residency_trim(void);

#endif
