/*
 * Bulk copies and prefetches. A rank's share of any run of elements lies end to end in its memory (shared.h),
 * but in the program's buffer the ranks' blocks take turns.
 *
 * If the blocks are few or long, each is one message, straight to or from the buffer. Otherwise the copy goes
 * in rounds through a staging area: each rank's share of a round is one message, and the blocks are dealt out
 * to the shares, or collected from them, in memory.
 */
#include "pgas/shared.h"

enum {
    LONG_BLOCK_BYTES = 1 << 16, /* such a block is worth a message of its own, which needs no copy */
    STAGED_BYTES = 1 << 22,
    PIECES_AT_ONCE = 64,
};

typedef struct {
    const shared_array *array;
    bool is_put;
    uint8_t *own; /* the program's side of element `first` */
    size_t first, end;
} bulk_copy;

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

static situ_status transfer(const bulk_copy *copy, const cache_piece *pieces, size_t count, situ_error *error)
{
    return (copy->is_put ? cache_write_bulk : cache_read_bulk)(pgas.cache, pieces, count, error);
}

static void move(const bulk_copy *copy, uint8_t *own, uint8_t *shared, size_t size_bytes)
{
    memcpy(copy->is_put ? shared : own, copy->is_put ? own : shared, size_bytes);
}

static situ_status copy_by_block(const bulk_copy *copy, situ_error *error)
{
    const shared_array *array = copy->array;
    size_t size = array->element_bytes;
    for (size_t i = copy->first; i < copy->end;) {
        cache_piece pieces[PIECES_AT_ONCE];
        size_t piece_count = 0;
        while (i < copy->end && piece_count < PIECES_AT_ONCE) {
            element_place place = shared_locate(array, i);
            size_t count = least(least(array->block - place.phase, copy->end - i), MAX_TRANSFER_BYTES / size);
            uint8_t *own = copy->own + (i - copy->first) * size;
            if (place.owner == pgas.rank)
                move(copy, own, array->local + place.local_index * size, count * size);
            else
                pieces[piece_count++] =
                    (cache_piece){&array->segments[place.owner], place.local_index * size, own, count * size};
            i += count;
        }
        SITU_TRY(transfer(copy, pieces, piece_count, error));
    }
    return SITU_OK;
}

static cache_piece share_of(const shared_array *array, uint32_t rank, size_t first, size_t end)
{
    size_t before = shared_count_owned(array, rank, first);
    return (cache_piece){.segment = &array->segments[rank],
                         .offset = before * array->element_bytes,
                         .size_bytes =
                             (shared_count_owned(array, rank, end) - before) * array->element_bytes};
}

/* Deals the program's elements out to the ranks' shares, or collects them. */
static void deal(const bulk_copy *copy, const cache_piece *shares)
{
    const shared_array *array = copy->array;
    size_t size = array->element_bytes;
    for (size_t i = copy->first; i < copy->end;) {
        element_place place = shared_locate(array, i);
        size_t count = least(array->block - place.phase, copy->end - i);
        const cache_piece *share = &shares[place.owner];
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): every owner has a share */
        uint8_t *staged = (uint8_t *)share->data + (place.local_index * size - share->offset);
        move(copy, copy->own + (i - copy->first) * size, staged, count * size);
        i += count;
    }
}

static situ_status copy_by_share(const bulk_copy *copy, cache_piece *shares, uint8_t *staged,
                                 situ_error *error)
{
    for (uint32_t rank = 0; rank < pgas.ranks; rank++) {
        cache_piece *share = &shares[rank];
        *share = share_of(copy->array, rank, copy->first, copy->end);
        share->data = rank == pgas.rank ? copy->array->local + share->offset : staged;
        share->size_bytes = rank == pgas.rank ? 0 : share->size_bytes;
        staged += share->size_bytes;
    }
    if (copy->is_put)
        deal(copy, shares);
    SITU_TRY(transfer(copy, shares, pgas.ranks, error));
    if (!copy->is_put)
        deal(copy, shares);
    return SITU_OK;
}

static situ_status copy_staged(const bulk_copy *copy, situ_error *error)
{
    size_t size = copy->array->element_bytes;
    size_t round_count = least(STAGED_BYTES / size, copy->end - copy->first);
    cache_piece *shares = malloc(pgas.ranks * sizeof *shares + round_count * size);
    if (!shares)
        return situ_fail_memory(error);
    situ_status status = SITU_OK;
    for (bulk_copy round = *copy; status == SITU_OK && round.first < copy->end; round.first = round.end) {
        round.end = round.first + least(round_count, copy->end - round.first);
        round.own = copy->own + (round.first - copy->first) * size;
        status = copy_by_share(&round, shares, (uint8_t *)(shares + pgas.ranks), error);
    }
    free(shares);
    return status;
}

static situ_status copy_elements(situ_shared *handle, bool is_put, void *own, size_t first, size_t count,
                                 situ_error *error)
{
    const shared_array *array = (shared_array *)handle;
    SITU_TRY(shared_check(array, first, count, error));
    if (count && !own)
        return situ_fail(error, SITU_INVALID, "the buffer is NULL");
    bulk_copy copy = {array, is_put, own, first, first + count};
    bool few_blocks = count / array->block < pgas.ranks;
    if (few_blocks || array->block * array->element_bytes >= LONG_BLOCK_BYTES)
        return copy_by_block(&copy, error);
    return copy_staged(&copy, error);
}

void situ_memget(void *to, situ_shared *array, size_t first, size_t count)
{
    RUNTIME_CALL(__func__, copy_elements(array, false, to, first, count, &error));
}

void situ_memput(situ_shared *array, size_t first, const void *from, size_t count)
{
    RUNTIME_CALL(__func__, copy_elements(array, true, (void *)from, first, count, &error));
}

static situ_status prefetch(const shared_array *array, size_t first, size_t count, situ_error *error)
{
    SITU_TRY(shared_check(array, first, count, error));
    runtime_close_runs();
    for (uint32_t rank = 0; rank < pgas.ranks; rank++) {
        cache_piece share = share_of(array, rank, first, first + count);
        if (rank != pgas.rank)
            cache_prefetch(pgas.cache, share.segment, share.offset, share.size_bytes);
    }
    return SITU_OK;
}

void situ_prefetch(situ_shared *array, size_t first, size_t count)
{
    RUNTIME_CALL(__func__, prefetch((shared_array *)array, first, count, &error));
}
