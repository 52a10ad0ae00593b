/* Uses a file as a dataset: each variable is described, packed and unpacked, and read at both of its ends. */
#ifndef SITU_TESTS_FUZZ_DATASET_FUZZ_H
#define SITU_TESTS_FUZZ_DATASET_FUZZ_H

#include <sys/param.h>

#include "formats/source/dataset.h"
#include "tests/fuzz/fuzz.h"

enum { FUZZ_RUN_LENGTH = 4096, FUZZ_MOST_VARIABLES = 32 };

static inline void fuzz_check_packing(const variable *chosen, arena *memory)
{
    uint8_t *packed;
    size_t size_bytes;
    situ_error error;
    if (variable_pack(chosen, &packed, &size_bytes, &error) != SITU_OK ||
        variable_unpack(packed, size_bytes, memory, &(variable){0}, &error) != SITU_OK)
        abort();
    free(packed);
}

/* Only a compressed variable may fail once it is selected. */
static inline void fuzz_read_end(dataset *source, const variable *chosen, bool is_last)
{
    situ_error error;
    chunk_workspace room = {0};
    size_t count = MIN(chosen->shape.length, FUZZ_RUN_LENGTH),
           size_bytes = count * chosen->shape.form.size_bytes;
    uint64_t place[ARRAY_MAX_RANK] = {0};
    if (!chosen->is_plain && variable_chunk_bytes(chosen, &size_bytes, &error) != SITU_OK)
        abort();
    for (size_t d = 0; is_last && d < chosen->shape.rank; d++)
        place[d] = (chosen->shape.dimensions[d] - 1) / chosen->chunk[d];
    uint8_t *to = malloc(size_bytes);
    situ_status status =
        chosen->is_plain ? source->operations->read_run(source, is_last ? chosen->shape.length - count : 0,
                                                        count, &room, to, &error)
                         : source->operations->read_chunk(source, place, &room, to, &error);
    if (status != SITU_OK && !*chosen->codecs)
        abort();
    free(to);
    chunk_workspace_release(&room);
}

static inline void fuzz_variables(dataset *source)
{
    arena memory = {0};
    name_list names = {0};
    situ_error error;
    source->operations->list(source, &memory, &names, &error);
    for (size_t i = 0; i < MIN(names.count, FUZZ_MOST_VARIABLES); i++) {
        variable chosen;
        if (source->operations->select(source, names.items[i], &memory, &chosen, &error) != SITU_OK)
            continue;
        fuzz_check_packing(&chosen, &memory);
        for (int is_last = 0; is_last < 2 && !chosen.refusal && chosen.shape.length; is_last++)
            fuzz_read_end(source, &chosen, is_last);
    }
    vector_release(&names);
    arena_release(&memory);
}

static inline void fuzz_dataset(const uint8_t *bytes, size_t size_bytes, dataset_recogniser *recognises,
                                dataset_opener *open_format)
{
    fuzz_file scratch = fuzz_file_create(bytes, size_bytes);
    dataset_file file = {
        scratch.path, scratch.descriptor, false, size_bytes, bytes, MIN(size_bytes, DATASET_START_BYTES)};
    dataset *source;
    situ_error error;
    if (!recognises(&file) || open_format(&file, &source, &error) != SITU_OK) {
        close(scratch.descriptor);
        return;
    }
    fuzz_variables(source);
    source->operations->close(source);
}

#endif
