/* A file that this process opens, plain or decoded. */
#ifndef SITU_DEVICE_FILES_LOCAL_FILE_H
#define SITU_DEVICE_FILES_LOCAL_FILE_H

#include "device/files/file_site.h"

/* The site outlives the file. Without one, nothing is mapped or counted. */
situ_status local_file_open(const device_file_request *request, const file_site *site, device_file **out,
                            situ_error *error);

/* A hash of all bytes of such a file. */
situ_status local_file_digest(device_file *file, uint64_t *out, situ_error *error);

#endif
