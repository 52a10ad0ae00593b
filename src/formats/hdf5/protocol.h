/*
 * What a process and its situ-hdf5 say to each other. Each request gets one reply, except HDF5_CLOSE. Both
 * are single packets; whatever is large goes into an *area* of memory that the two share.
 *
 * A request stands alone: it brings the file's descriptor, its path and the variable's name. What a child
 * keeps open is only a cache, so any child can serve any request, also one that has just replaced another.
 */
#ifndef SITU_FORMATS_HDF5_PROTOCOL_H
#define SITU_FORMATS_HDF5_PROTOCOL_H

#include <limits.h>

#include "formats/codecs/codecs.h"

/* The child's descriptors. */
enum { HDF5_SOCKET = 3, HDF5_SHARED_MEMORY = 4 };

enum {
    HDF5_MOST_RANK = 32,    /* the format's own limit */
    HDF5_MOST_FILTERS = 32, /* likewise */
    HDF5_MOST_NAME_BYTES = 4096,
    HDF5_MOST_AREAS = 256,
    HDF5_MOST_PIECES = 64,
};

typedef enum {
    HDF5_OPEN,
    HDF5_LIST,   /* the area gets the names, each with its zero */
    HDF5_SELECT, /* the area gets the packed variable */
    HDF5_FETCH,  /* the area gets a run of chunks: at least the first, and then as many as come easily */
    HDF5_CLOSE,
} hdf5_action;

/* What reading a variable depends on. It has no padding, so that two can be compared as bytes. */
typedef struct {
    uint64_t is_in_place, offset; /* whether, and where, the elements lie in the file as they are read */
    uint64_t rank, element_bytes;
    uint64_t shape[HDF5_MOST_RANK];
    uint64_t chunk[HDF5_MOST_RANK];   /* of another plain variable: its shape, for it is fetched whole */
    uint64_t written[HDF5_MOST_RANK]; /* less than the shape if NetCDF's dimension has grown without it */
    uint8_t unwritten[8];             /* the value of the elements between the two */
    uint64_t is_decoded_by_child, codec_count;
    codec codecs[HDF5_MOST_FILTERS];
} hdf5_layout;

/* A part of the shared memory. */
typedef struct {
    uint64_t number, offset, size_bytes;
} hdf5_area;

/* The path and the name follow it, each with its zero. */
typedef struct {
    uint64_t action;
    uint64_t file; /* no two datasets of a process have the same number */
    hdf5_area area;
    uint64_t was_listed;   /* only then is it worth reading all variables to tell which are coordinates */
    uint64_t first, count; /* chunks, numbered in row-major order */
    hdf5_layout layout;    /* as HDF5_SELECT gave it */
} hdf5_request;

typedef enum {
    PIECE_STORED,  /* the chunk as the file has it */
    PIECE_DECODED, /* its elements */
    PIECE_FILL,    /* one element, which all of them equal */
} hdf5_piece_kind;

/* One chunk in an area. */
typedef struct {
    uint32_t kind;
    uint32_t skipped_codecs; /* a bit for each one that was not applied to this chunk */
    uint32_t offset, size_bytes;
} hdf5_piece;

typedef struct {
    uint32_t status;
    uint32_t is_spoiled;   /* libhdf5 has failed, and its state is not to be trusted with other files */
    uint64_t wanted_bytes; /* if not 0, the area was too small, and the request must come again */
    uint64_t count;        /* of pieces, or else of bytes in the area */
    union {
        char message[SITU_MESSAGE_BYTES];
        uint32_t is_netcdf;
        hdf5_layout layout;
        hdf5_piece pieces[HDF5_MOST_PIECES];
    };
} hdf5_reply;

static inline uint64_t hdf5_chunks_along(const hdf5_layout *layout, size_t dimension)
{
    return (layout->shape[dimension] + layout->chunk[dimension] - 1) / layout->chunk[dimension];
}

#endif
