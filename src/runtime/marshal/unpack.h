/* Unpacking brings objects from a device to the host, as copies or as proxies. */
#ifndef SITU_RUNTIME_MARSHAL_UNPACK_H
#define SITU_RUNTIME_MARSHAL_UNPACK_H

#include "runtime/marshal/heap_image.h"
#include "runtime/marshal/heap_reader.h"
#include "runtime/marshal/layout.h"

typedef enum {
    /* What these copy becomes the original of its object (replicas.h). */
    UNPACK_VALUES,    /* values and arrays are copied; other objects become proxies */
    UNPACK_PROXY,     /* as values, but a record or an exception at the root becomes a proxy too */
    UNPACK_EXCEPTION, /* as values, but the root is copied even if it has a proxy */
    UNPACK_NEW_ARRAY, /* as values, but the device is known to have dropped the root */
    UNPACK_SHARED,    /* as values, but the JDK's objects are copied too, as for a static field */
    /* This makes plain copies of all that is reachable, but values and singletons stay themselves. */
    UNPACK_GRAPH,
} unpack_mode;

/* One unpacker copies each object once. The device must not run while it is in use. */
typedef struct unpacker {
    heap_reader source;
    table known; /* from a reference to its unpacked_object */
    VECTOR(struct unpacked_object *) objects;
    jobject numbering;    /* the copies, in the same order */
    bool keeps_originals; /* in a graph, in place of copies of their replicas */
    /* For a worker, which has no replicas: gives the host's object, or NULL. All copies keep their hashes. */
    jobject (*find_original)(const struct unpacker *unpacking, vm_ref object);
    const void *finder_context;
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

/* Fills a proxy's own fields from its object, and makes it that object's original. */
situ_status unpack_into(unpacker *unpacking, vm_ref object, jobject proxy);

/* Fails if the value is a proxy that lacks the field's class, which JNI would store all the same. */
situ_status unpack_check_type(const host_thread *self, jobject value, const java_field *field);
situ_status unpack_check_class(const host_thread *self, jobject value, const java_class *declared,
                               const java_class *holder);

#endif
