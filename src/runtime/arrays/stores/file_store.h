/* The store of an array in one file, which every cpu or node maps whole. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_FILE_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_FILE_STORE_H

#include "runtime/arrays/stores/store.h"

/*
 * On success it owns the files, and leaves the caller's set empty. There may be several, but then only the
 * host reads the elements.
 */
situ_status file_store_create(const array_shape *shape, file_set *files, array_store **out,
                              situ_error *error);

/* For any kind whose `files` hold its elements: the start of a new store, as above, and operations. */
void file_store_start(array_store *store, const store_operations *operations, const array_shape *shape,
                      file_set *files);
situ_status file_store_move(const host_thread *self, array_store *store, const cache_request *request);
situ_status file_store_make_writable(array_store *store, situ_error *error);
situ_status file_store_write_changes(array_store *store, const staged_run *run, const uint8_t *old,
                                     situ_error *error);
situ_status file_store_sync(const host_thread *self, array_store *store, bool has_written);
void file_store_close(const host_thread *self, array_store *store);

#endif
