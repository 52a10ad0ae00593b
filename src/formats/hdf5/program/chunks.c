#include "formats/hdf5/program/chunks.h"

#include <inttypes.h>
#include <string.h>

#include "formats/hdf5/program/cuts.h"
#include "formats/hdf5/program/driver.h"

/* A read of a virtual dataset may decode many chunks of its sources, of any size. */
enum { PIECE_ALIGNMENT = 64, VIRTUAL_WORK_BYTES = 256 << 20 };

typedef struct {
    const selection *chosen;
    hsize_t start[HDF5_MOST_RANK], inside[HDF5_MOST_RANK]; /* the part that lies within the written extent */
    bool is_unwritten, is_partial;
    uint64_t decoded_bytes, stored_bytes;
} chunk_box;

/* False past the last chunk. */
static bool find_box(const selection *chosen, uint64_t index, chunk_box *out)
{
    const hdf5_layout *layout = &chosen->layout;
    *out = (chunk_box){chosen, .decoded_bytes = layout->element_bytes};
    for (size_t i = layout->rank; i-- > 0;) {
        uint64_t along = hdf5_chunks_along(layout, i);
        if (!along)
            return false;
        out->start[i] = index % along * layout->chunk[i];
        uint64_t left = layout->written[i] > out->start[i] ? layout->written[i] - out->start[i] : 0;
        out->inside[i] = left < layout->chunk[i] ? left : layout->chunk[i];
        out->is_unwritten |= !left;
        out->is_partial |= left < layout->chunk[i];
        out->decoded_bytes *= layout->chunk[i];
        index /= along;
    }
    return index == 0;
}

/* Where the file defines no fill value the library writes nothing, and h5py then has zeros. */
static situ_status read_elements(const chunk_box *box, const hsize_t *counts, const hsize_t *room, void *to,
                                 size_t to_bytes, situ_error *error)
{
    static const hsize_t origin[HDF5_MOST_RANK];
    const selection *chosen = box->chosen;
    int rank = (int)chosen->layout.rank;
    driver_watch();
    SCOPED_HANDLE from_space = H5Dget_space(chosen->dataset);
    SCOPED_HANDLE to_space = H5Screate_simple(rank, room, NULL);
    memset(to, 0, to_bytes);
    if (rank && (H5Sselect_hyperslab(from_space, H5S_SELECT_SET, box->start, NULL, counts, NULL) < 0 ||
                 H5Sselect_hyperslab(to_space, H5S_SELECT_SET, origin, NULL, counts, NULL) < 0))
        return library_fail(error, "a chunk");
    if (H5Dread(chosen->dataset, chosen->memory_type, to_space, from_space, H5P_DEFAULT, to) < 0)
        return library_fail(error, "a chunk");
    if (driver_missing_file())
        return situ_fail(error, SITU_INVALID, "its virtual source '%s' can no longer be opened",
                         driver_missing_file());
    return SITU_OK;
}

static situ_status read_first_element(const chunk_box *box, uint8_t *to, situ_error *error)
{
    hsize_t ones[HDF5_MOST_RANK];
    for (size_t i = 0; i < HDF5_MOST_RANK; i++)
        ones[i] = 1;
    return read_elements(box, ones, ones, to, box->chosen->layout.element_bytes, error);
}

static uint64_t stored_bytes_of(const chunk_box *box)
{
    hsize_t size_bytes;
    return H5Dget_chunk_storage_size(box->chosen->dataset, box->start, &size_bytes) < 0 ? 0 : size_bytes;
}

/*
 * Asking for the size of an absent chunk fails just as a real error does. H5Dread tells the two apart, and
 * gives the fill value. The size is asked for again, in case the first failure was a passing one.
 */
static situ_status measure_stored(const chunk_box *box, uint8_t *fill, uint64_t *out, situ_error *error)
{
    if (!(*out = stored_bytes_of(box))) {
        SITU_TRY(read_first_element(box, fill, error));
        *out = stored_bytes_of(box);
    }
    if (*out > box->chosen->file_bytes)
        return situ_fail(error, SITU_INVALID,
                         "it is corrupt: a chunk claims %" PRIu64 " bytes, which is more than the file has",
                         *out);
    if (*out > MOST_CHUNK_BYTES)
        return situ_fail(error, SITU_LIMIT, "a chunk is stored in %" PRIu64 " bytes, and the limit is %d",
                         *out, MOST_CHUNK_BYTES);
    return SITU_OK;
}

static situ_status plan_piece(chunk_box *box, uint8_t *fill, hdf5_piece *out, situ_error *error)
{
    const selection *chosen = box->chosen;
    *out = (hdf5_piece){PIECE_FILL, .size_bytes = (uint32_t)chosen->layout.element_bytes};
    if (box->is_unwritten)
        return SITU_OK;
    if (chosen->is_unallocated)
        return read_first_element(box, fill, error);
    if (chosen->storage == H5D_CHUNKED) {
        SITU_TRY(measure_stored(box, fill, &box->stored_bytes, error));
        if (!box->stored_bytes)
            return SITU_OK;
    }
    bool is_decoded = chosen->layout.is_decoded_by_child;
    out->kind = is_decoded ? PIECE_DECODED : PIECE_STORED;
    out->size_bytes = (uint32_t)(is_decoded ? box->decoded_bytes : box->stored_bytes);
    return SITU_OK;
}

static situ_status write_piece(const chunk_box *box, const uint8_t *fill, hdf5_piece *piece, uint8_t *to,
                               situ_error *error)
{
    const selection *chosen = box->chosen;
    if (piece->kind == PIECE_FILL) {
        memcpy(to, fill, piece->size_bytes);
        return SITU_OK;
    }
    if (piece->kind == PIECE_DECODED) {
        SITU_TRY(cuts_check(chosen, box->start, box->stored_bytes, to, piece->size_bytes, error));
        hsize_t room[HDF5_MOST_RANK];
        for (size_t i = 0; i < chosen->layout.rank; i++)
            room[i] = chosen->layout.chunk[i];
        return read_elements(box, box->inside, room, to, piece->size_bytes, error);
    }
    if (H5Dread_chunk(chosen->dataset, H5P_DEFAULT, box->start, &piece->skipped_codecs, to) < 0)
        return library_fail(error, "a chunk");
    if (box->is_partial && chosen->has_unfiltered_edges)
        piece->skipped_codecs = UINT32_MAX;
    return SITU_OK;
}

situ_status chunks_fetch(const selection *chosen, const hdf5_request *request, uint8_t *area,
                         hdf5_reply *reply, situ_error *error)
{
    chunk_box box;
    if (!find_box(chosen, request->first, &box))
        return situ_fail(error, SITU_INTERNAL, "it has no chunk %" PRIu64, request->first);
    if (!chosen->is_unallocated)
        library_allow_time(box.decoded_bytes + (chosen->storage == H5D_VIRTUAL ? VIRTUAL_WORK_BYTES : 0));
    uint64_t used_bytes = 0;
    do {
        hdf5_piece *piece = &reply->pieces[reply->count];
        uint8_t fill[sizeof(uint64_t)] = {0};
        situ_status status = plan_piece(&box, fill, piece, error);
        if (status == SITU_OK && used_bytes + piece->size_bytes > request->area.size_bytes) {
            reply->wanted_bytes = reply->count ? 0 : piece->size_bytes;
            return SITU_OK;
        }
        if (status == SITU_OK)
            status = write_piece(&box, fill, piece, area + used_bytes, error);
        if (status != SITU_OK)
            return reply->count ? SITU_OK : status;
        piece->offset = (uint32_t)used_bytes;
        used_bytes += (piece->size_bytes + PIECE_ALIGNMENT - 1ull) / PIECE_ALIGNMENT * PIECE_ALIGNMENT;
    } while (++reply->count < request->count && find_box(chosen, request->first + reply->count, &box));
    return SITU_OK;
}
