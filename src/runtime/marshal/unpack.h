/* Unpacking brings objects from a device to the host, as copies or as proxies. */
#ifndef SITU_RUNTIME_MARSHAL_UNPACK_H
#define SITU_RUNTIME_MARSHAL_UNPACK_H

#include "runtime/marshal/heap_image.h"
#include "runtime/marshal/heap_reader.h"
#include "runtime/marshal/layout.h"

typedef enum {
    UNPACK_VALUES,    /* values and arrays are copied; other objects become proxies */
    UNPACK_PROXY,     /* as values, but a record or an exception at the root becomes a proxy too */
    UNPACK_EXCEPTION, /* as values, but the root is copied even if it has a proxy */
    UNPACK_GRAPH,     /* all that is reachable is copied */
} unpack_mode;

/* One unpacker copies each object once. The device must not run while it is in use. */
typedef struct {
    heap_reader source;
    table known; /* from a reference to its unpacked_object */
    VECTOR(struct unpacked_object *) objects;
    jobject numbering; /* the copies, in the same order */
    size_t filled_count;
} unpacker;

unpacker unpacker_make(const host_thread *self, remote *device, size_t block_bytes);
void unpacker_release(unpacker *unpacking);

situ_status unpack(unpacker *unpacking, vm_ref object, unpack_mode mode, jobject *out);

/* The object whose copy has this number. */
vm_ref unpack_original(const unpacker *unpacking, size_t number);

/* With an unpacker of its own. */
situ_status unpack_one(const host_thread *self, remote *device, vm_ref object, unpack_mode mode,
                       jobject *out);

/* Says that a copy on the device stands for an object of the host. */
situ_status unpack_as(unpacker *unpacking, vm_ref object, jobject original);

/* Whether the unpacker has copied the object, and it is an array. */
bool unpack_is_new_array(const unpacker *unpacking, vm_ref object);

#endif
