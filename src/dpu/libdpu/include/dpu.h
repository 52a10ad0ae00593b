/*
 * The host interface of UPMEM's libdpu, with the names, values and layouts of its 2023.1 and 2024.1 releases.
 * Situ's stand-in implements it on simulated DPUs; see docs/simulator.md.
 */
#ifndef SITU_LIBDPU_DPU_H
#define SITU_LIBDPU_DPU_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum dpu_error_t {
    DPU_OK,
    DPU_ERR_INTERNAL,
    DPU_ERR_SYSTEM,
    DPU_ERR_DRIVER,
    DPU_ERR_ALLOCATION,
    DPU_ERR_INVALID_DPU_SET,
    DPU_ERR_INVALID_THREAD_ID,
    DPU_ERR_INVALID_NOTIFY_ID,
    DPU_ERR_INVALID_WRAM_ACCESS,
    DPU_ERR_INVALID_IRAM_ACCESS,
    DPU_ERR_INVALID_MRAM_ACCESS,
    DPU_ERR_INVALID_SYMBOL_ACCESS,
    DPU_ERR_MRAM_BUSY,
    DPU_ERR_TRANSFER_ALREADY_SET,
    DPU_ERR_NO_PROGRAM_LOADED,
    DPU_ERR_DIFFERENT_DPU_PROGRAMS,
    DPU_ERR_CORRUPTED_MEMORY,
    DPU_ERR_DPU_DISABLED,
    DPU_ERR_DPU_ALREADY_RUNNING,
    DPU_ERR_INVALID_MEMORY_TRANSFER,
    DPU_ERR_INVALID_LAUNCH_POLICY,
    DPU_ERR_DPU_FAULT,
    DPU_ERR_ELF_INVALID_FILE,
    DPU_ERR_ELF_NO_SUCH_FILE,
    DPU_ERR_ELF_NO_SUCH_SECTION,
    DPU_ERR_TIMEOUT,
    DPU_ERR_INVALID_PROFILE,
    DPU_ERR_UNKNOWN_SYMBOL,
    DPU_ERR_LOG_FORMAT,
    DPU_ERR_LOG_CONTEXT_MISSING,
    DPU_ERR_LOG_BUFFER_TOO_SMALL,
    DPU_ERR_TOO_MANY_TASKLETS = 36,
    DPU_ERR_ASYNC_JOBS = INT_MIN, /* added to an error that an asynchronous call met */
} dpu_error_t;

typedef enum { DPU_ASYNCHRONOUS, DPU_SYNCHRONOUS } dpu_launch_policy_t;
typedef enum { DPU_XFER_TO_DPU, DPU_XFER_FROM_DPU } dpu_xfer_t;
typedef enum { DPU_XFER_DEFAULT, DPU_XFER_NO_RESET, DPU_XFER_ASYNC } dpu_xfer_flags_t;
typedef enum { DPU_SET_RANKS, DPU_SET_DPU } dpu_set_kind_t;

#define DPU_ALLOCATE_ALL UINT_MAX
#define DPU_MRAM_HEAP_POINTER_NAME "__sys_used_mram_end"

struct dpu_t;
struct dpu_rank_t;
struct dpu_program_t;

struct dpu_set_t {
    dpu_set_kind_t kind;
    union {
        struct {
            uint32_t nr_ranks;
            struct dpu_rank_t **ranks;
        } list;
        struct dpu_t *dpu;
    };
};

struct dpu_symbol_t {
    uint32_t address;
    uint32_t size;
};

struct dpu_set_rank_iterator_t {
    struct dpu_set_t *set;
    uint32_t count;
    uint32_t next_idx;
    bool has_next;
    struct dpu_set_t next;
};

struct dpu_set_dpu_iterator_t {
    struct dpu_set_rank_iterator_t rank_iterator;
    uint32_t count;
    uint32_t next_idx;
    bool has_next;
    struct dpu_set_t next;
};

dpu_error_t dpu_alloc(uint32_t dpu_count, const char *profile, struct dpu_set_t *set);
dpu_error_t dpu_alloc_ranks(uint32_t rank_count, const char *profile, struct dpu_set_t *set);
dpu_error_t dpu_free(struct dpu_set_t set);
dpu_error_t dpu_get_nr_dpus(struct dpu_set_t set, uint32_t *count);
dpu_error_t dpu_get_nr_ranks(struct dpu_set_t set, uint32_t *count);

struct dpu_set_rank_iterator_t dpu_set_rank_iterator_from(struct dpu_set_t *set);
void dpu_set_rank_iterator_next(struct dpu_set_rank_iterator_t *iterator);
struct dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(struct dpu_set_t *set);
void dpu_set_dpu_iterator_next(struct dpu_set_dpu_iterator_t *iterator);

/* `program` may be NULL. What it receives lasts while any DPU holds that program. */
dpu_error_t dpu_load(struct dpu_set_t set, const char *path, struct dpu_program_t **program);
dpu_error_t dpu_load_from_memory(struct dpu_set_t set, uint8_t *file, size_t size,
                                 struct dpu_program_t **program);
dpu_error_t dpu_get_symbol(struct dpu_program_t *program, const char *name, struct dpu_symbol_t *symbol);

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy);
dpu_error_t dpu_sync(struct dpu_set_t set);
dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault);
dpu_error_t dpu_log_read(struct dpu_set_t set, FILE *stream);

dpu_error_t dpu_copy_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *from,
                        size_t size);
dpu_error_t dpu_copy_from(struct dpu_set_t set, const char *name, uint32_t offset, void *to, size_t size);
dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *from,
                             size_t size, dpu_xfer_flags_t flags);
dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer);
dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name, uint32_t offset,
                          size_t size, dpu_xfer_flags_t flags);

dpu_error_t dpu_copy_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                               const void *from, size_t size);
dpu_error_t dpu_copy_from_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset, void *to,
                                 size_t size);
dpu_error_t dpu_broadcast_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                                    const void *from, size_t size, dpu_xfer_flags_t flags);
dpu_error_t dpu_push_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction, struct dpu_symbol_t symbol,
                                 uint32_t offset, size_t size, dpu_xfer_flags_t flags);

/* The caller frees the text. */
const char *dpu_error_to_string(dpu_error_t error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#define DPU_CHECK(call, on_error)                                                         \
    do {                                                                                  \
        dpu_error_t situ_dpu_error = (call);                                              \
        if (situ_dpu_error != DPU_OK) {                                                   \
            const char *situ_dpu_text = dpu_error_to_string(situ_dpu_error);              \
            fprintf(stderr, "%s:%d: DPU error: %s\n", __FILE__, __LINE__, situ_dpu_text); \
            free((void *)situ_dpu_text);                                                  \
            on_error;                                                                     \
        }                                                                                 \
    } while (0)
#define DPU_ASSERT(call) DPU_CHECK(call, exit(EXIT_FAILURE))

/* Each takes a set, a variable for its members and, optionally, one for their index. */
#define DPU_FOREACH(...) SITU_DPU_EACH(dpu, __VA_ARGS__, situ_dpu_iterator.count, )
#define DPU_RANK_FOREACH(...) SITU_DPU_EACH(rank, __VA_ARGS__, situ_dpu_iterator.count, )
#define SITU_DPU_EACH(kind, set, member, index, ...)                                                    \
    for (struct dpu_set_##kind##_iterator_t situ_dpu_iterator = dpu_set_##kind##_iterator_from(&(set)); \
         (index) = situ_dpu_iterator.count + 0, (member) = situ_dpu_iterator.next,                      \
                                            situ_dpu_iterator.has_next;                                 \
         dpu_set_##kind##_iterator_next(&situ_dpu_iterator))

#endif
