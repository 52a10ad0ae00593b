/*
 * A store is where an array's elements lie. Each kind of store is one file of this folder that fills in the
 * table of operations. The rest of Situ calls the store_ functions below, and does not know the kind.
 *
 * The elements are one run of bytes, in the form in which they are stored, and offsets count from the first.
 * A shard is a run of whole rows that one device alone has. A store without shards is equally near to every
 * device. Only in a reshaped store may a shard be one row that is split among devices, which none can pin.
 *
 * A store has two users. The array's cache reads and writes it for the host, without the session's lock. A
 * loop on the devices either pins rows, to use them where they lie, or stages them: it copies them through
 * the host to a device, and back. A loop holds the session's lock and owns all devices.
 */
#ifndef SITU_RUNTIME_ARRAYS_STORES_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_STORE_H

#include "runtime/arrays/files/file_set.h"
#include "runtime/core/session.h"

typedef struct array_store array_store;

typedef struct {
    uint64_t first, end;
} store_rows;

typedef struct {
    store_rows rows;
    uint32_t device;
    uint64_t address; /* of its first element there; only its store uses it */
} array_shard;

typedef struct {
    uint64_t address; /* that row 0 would have, modulo 2^64 */
    bool is_in_file;  /* it is a mapping, so a launch must tell the device that it uses the file */
} pinned_rows;

/* Some of the store's bytes, on the host. */
typedef struct {
    byte_range range;
    uint8_t *bytes;
} staged_run;

/* What a store hears of so that it can keep a copy on the devices in step with its files. */
typedef enum {
    STORE_HOST_WILL_WRITE,
    STORE_LOOP_WILL_WRITE,
    STORE_LOOP_STARTS_WRITING, /* it follows that, once all of the loop's arrays are ready */
    STORE_FILES_ARE_NEEDED,    /* so they must get what loops have written */
    STORE_FILES_WERE_WRITTEN,  /* not through this store */
} store_event;

/* The functions of the same names, below, tell what each does. */
typedef struct {
    situ_status (*move)(const host_thread *self, array_store *store, const cache_request *request);
    situ_status (*move_staged)(const host_thread *self, array_store *store, bool is_write,
                               const staged_run *runs, size_t count);
    bool (*has_rows)(const array_store *store, uint32_t device, store_rows rows);
    situ_status (*pin)(array_store *store, uint32_t device, store_rows rows, pinned_rows *out,
                       situ_error *error);
    void (*close)(const host_thread *self, array_store *store);

    /* A kind that has nothing to do for one of these leaves it NULL. */
    situ_status (*load)(const host_thread *self, array_store *store);
    bool (*admits)(const array_store *store, uint32_t device);
    situ_status (*make_writable)(array_store *store, situ_error *error);
    situ_status (*write_changes)(array_store *store, const staged_run *run, const uint8_t *old,
                                 situ_error *error);
    situ_status (*reconcile)(const host_thread *self, array_store *store, store_event event);
    situ_status (*sync)(const host_thread *self, array_store *store, bool has_written);
} store_operations;

/* A kind extends it with what it needs. */
struct array_store {
    const store_operations *operations;
    const array_shape *shape;  /* the array's, which outlives the store */
    const array_shard *shards; /* in the order of their rows; some may be empty */
    size_t shard_count;
    double most_pinned_bytes; /* that one launch should use on one device; it may be infinite */
    file_set files;           /* arrays that have bytes of these in common are views of each other */
};

/* Completes a new store, if that takes long or needs room on the devices. SITU_LIMIT may be tried again. */
situ_status store_load(const host_thread *self, array_store *store);

/* It does nothing with NULL, and completes no writes. */
void store_close(const host_thread *self, array_store *store);

/* Reads or writes for the host. */
situ_status store_move(const host_thread *self, array_store *store, const cache_request *request);

/* Precedes writes, and says why if the store is read-only. */
situ_status store_make_writable(array_store *store, situ_error *error);

situ_status store_reconcile(const host_thread *self, array_store *store, store_event event);

/* Whether the elements outlast the array. Only then can a write be lost. */
bool store_is_durable(const array_store *store);

/* Waits until the writes are on the disk. `has_written` is false if only other views can have made them. */
situ_status store_sync(const host_thread *self, array_store *store, bool has_written);

/* Of a store with shards, the number of the one that has the row. The last has all rows past the end. */
size_t store_shard_of(const array_store *store, uint64_t row);

/* Whether the device may take part in a loop over the store. Device 0 always may. */
bool store_admits(const array_store *store, uint32_t device);

/* Whether an admitted device can pin those rows, of which there is at least one. */
bool store_has_rows(const array_store *store, uint32_t device, store_rows rows);

/* The caller uses the address only until it next pins rows of this store on that device. */
situ_status store_pin(array_store *store, uint32_t device, store_rows rows, pinned_rows *out,
                      situ_error *error);

/* Reads or writes for a loop, which sees the same bytes here as in pinned rows. */
situ_status store_move_staged(const host_thread *self, array_store *store, bool is_write,
                              const staged_run *runs, size_t count);

/*
 * If other processes may be writing what a loop sees, a run that was read and then changed in places is not
 * written whole. The second function writes the elements that differ from `old`, and spoils the run's bytes.
 */
bool store_has_other_writers(const array_store *store);
situ_status store_write_changes(array_store *store, const staged_run *run, const uint8_t *old,
                                situ_error *error);

#endif
