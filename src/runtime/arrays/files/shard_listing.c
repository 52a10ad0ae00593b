/*
 * Nodes on different machines may see different folders under one path, or the same. Each device is asked for
 * the identity of its folder and for the shard numbers in it. Only the first device that sees a folder adds
 * those to the listing, so a number is there twice only if two different folders have such a file.
 *
 * Shard N belongs on device N modulo their count. If that device's folder lacks it, it goes to one that has
 * it.
 */
#include "runtime/arrays/files/shard_listing.h"

#include "device/batch.h"

typedef VECTOR(file_identity) folder_list;

static int compare_numbers(const void *one, const void *other)
{
    uint64_t left = ((const found_shard *)one)->number, right = ((const found_shard *)other)->number;
    return (left > right) - (left < right);
}

static situ_status add_runs(device_set *set, folder_request request, folder_result *found, shard_listing *out,
                            situ_error *error)
{
    for (;;) {
        for (const shard_run *run = found->shards.runs; run < found->shards.runs + MOST_SHARD_RUNS; run++) {
            if (run->first >= run->end)
                return SITU_OK;
            for (uint64_t number = run->first; number < run->end; number++)
                if (!vector_push(&out->shards, (found_shard){number, request.device}))
                    return situ_fail_memory(error);
            request.least_number = run->end;
        }
        SITU_TRY(device_use_folder(set, &request, found, error));
    }
}

static situ_status add_device(device_set *set, folder_request request, folder_result *found,
                              folder_list *folders, shard_listing *out, situ_error *error)
{
    uint32_t view = 0;
    while (view < folders->count && !file_identity_equals(folders->items[view], found->folder))
        view++;
    if (!vector_push(folders, found->folder) || !vector_push(&out->views, view))
        return situ_fail_memory(error);
    return view == request.device ? add_runs(set, request, found, out, error) : SITU_OK;
}

static situ_status ask_all(device_set *set, folder_request request, folder_result *found, situ_error *error)
{
    device_batch batch;
    device_batch_begin(&batch);
    situ_status status = SITU_OK;
    for (; status == SITU_OK && request.device < device_folder_view_count(set); request.device++)
        status = device_use_folder(set, &request, &found[request.device], error);
    return device_batch_finish(&batch, status, error);
}

situ_status shard_listing_make(device_set *set, const char *pattern, uint64_t least_number,
                               shard_listing *out, situ_error *error)
{
    *out = (shard_listing){.device_count = device_set_facts(set)->count};
    folder_list folders = {0};
    folder_request request = {FOLDER_FIND_SHARDS, 0, pattern, NULL, least_number};
    folder_result *found = calloc(device_folder_view_count(set), sizeof *found);
    situ_status status = found ? ask_all(set, request, found, error) : situ_fail_memory(error);
    for (; status == SITU_OK && request.device < device_folder_view_count(set); request.device++)
        status = add_device(set, request, &found[request.device], &folders, out, error);
    free(found);
    vector_release(&folders);
    if (out->shards.count)
        qsort(out->shards.items, out->shards.count, sizeof(found_shard), compare_numbers);
    return status;
}

void shard_listing_release(shard_listing *self)
{
    vector_release(&self->shards);
    vector_release(&self->views);
}

uint64_t shard_listing_end(const shard_listing *self)
{
    return self->shards.count ? self->shards.items[self->shards.count - 1].number + 1 : 0;
}

static const found_shard *find(const shard_listing *self, uint64_t number)
{
    return self->shards.count ? bsearch(&(found_shard){.number = number}, self->shards.items,
                                        self->shards.count, sizeof(found_shard), compare_numbers)
                              : NULL;
}

bool shard_listing_has(const shard_listing *self, uint64_t number)
{
    return find(self, number) != NULL;
}

void shard_listing_place(const shard_listing *self, uint64_t number, device_file_request *request)
{
    request->device = (uint32_t)(number % self->device_count);
    const found_shard *all = self->shards.items, *first = find(self, number);
    if (!first)
        return;
    while (first > all && first[-1].number == number)
        first--;
    bool is_in_turn = false;
    for (const found_shard *next = first; next < all + self->shards.count && next->number == number; next++) {
        is_in_turn |= next->view == self->views.items[request->device % self->views.count];
        request->has_copies = next > first;
    }
    if (!is_in_turn)
        request->device = first->view;
}
