/* Moves bytes to and from the memory of devices that the caller owns, in few transfers. */
#ifndef SITU_RUNTIME_CORE_TRANSFER_H
#define SITU_RUNTIME_CORE_TRANSFER_H

#include "runtime/core/remote.h"

typedef struct {
    uint32_t device;
    uint64_t address;
    size_t size_bytes;
    uint8_t *data;
} transfer;

typedef VECTOR(transfer) transfer_list;

/* Of whole 8-byte words, none twice. Those of one address and size go in parallel. Reorders the list. */
situ_status transfer_all(const host_thread *self, bool is_write, transfer_list *list);

/* Of any bytes. Writes act in the list's order, and leave the rest of each word as it was. */
situ_status transfer_bytes(const host_thread *self, bool is_write, const transfer_list *pieces);

#endif
