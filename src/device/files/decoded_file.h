/* A decoded array, in this process, as a read-only file of nothing but its elements. */
#ifndef SITU_DEVICE_FILES_DECODED_FILE_H
#define SITU_DEVICE_FILES_DECODED_FILE_H

#include "device/files/file_site.h"

/* The request has `decoding`. The site outlives the file. Without one, nothing is mapped or counted. */
situ_status decoded_file_open(const device_file_request *request, const file_site *site, device_file **out,
                              situ_error *error);

#endif
