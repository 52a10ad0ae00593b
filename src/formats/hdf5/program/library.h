/* libhdf5's settings, handles and failures, and the bounds on what it may use. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_LIBRARY_H
#define SITU_FORMATS_HDF5_PROGRAM_LIBRARY_H

#include <hdf5.h>

#include "formats/hdf5/protocol.h"

/* A handle that is closed at the end of its block. It may be negative, as a failed call leaves it. */
#define SCOPED_HANDLE __attribute__((cleanup(library_close))) hid_t
void library_close(hid_t *handle);

/* Filters of others, by their registered numbers. */
enum { FILTER_BZIP2 = 307, FILTER_LZF = 32000, FILTER_BLOSC = 32001, FILTER_ZSTD = 32015 };

bool library_start(void);

/* From now on the process ends if it uses more processor time than a step that handles so much data should.
 */
void library_allow_time(uint64_t size_bytes);

/* Describes the latest failed call. `what` is the thing that could not be read. */
#define library_fail(error, what) (library_describe_failure((error), (what)), SITU_INVALID)
void library_describe_failure(situ_error *error, const char *what);

/* Whether any failure has been described. */
bool library_is_spoiled(void);

/* The cause of the next failed call, if a callback knows it better than the library will. */
void library_note_cause(const char *format, ...) __attribute__((format(printf, 1, 2)));

/*
 * Opens an object by a name, without following external links. After a failure at one, `external` is its
 * target, until the next call; else it is NULL.
 */
hid_t library_open(hid_t group, const char *name, const char **external);

/* Where an object's header lies, which identifies it within its file. HADDR_UNDEF after a failure. */
haddr_t library_address(hid_t object);

#endif
