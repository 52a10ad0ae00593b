/* The cpus that may map a file. */
#ifndef SITU_DEVICE_FILES_FILE_SITE_H
#define SITU_DEVICE_FILES_FILE_SITE_H

#include "device/backend.h"
#include "device/files/mappings.h"

typedef struct {
    const device_set *set;
    file_mappings *mappings;
    uintptr_t (*memory_of)(const device_set *set, uint32_t device);
} file_site;

/* Without a site it does nothing. */
static inline void file_site_count(const file_site *site, const range_transfer *transfer)
{
    if (!site)
        return;
    uint64_t total_bytes = 0;
    for (size_t i = 0; i < transfer->count; i++)
        total_bytes += transfer->ranges[i].size_bytes;
    counter_add(site->set->counters, COUNTER_MESSAGES, 1);
    counter_add(site->set->counters, transfer->writes ? COUNTER_BYTES_TO_DEVICE : COUNTER_BYTES_FROM_DEVICE,
                total_bytes);
}

/* What a file of this process answers for any device. */
static inline bool file_site_reaches(const device_file *file, uint32_t device)
{
    (void)file;
    (void)device;
    return true;
}

static inline bool file_site_has_same_bytes(device_file *file, uint32_t device)
{
    return file_site_reaches(file, device);
}

#endif
