/* The state of packing (pack.h). */
#ifndef SITU_RUNTIME_MARSHAL_PACKER_H
#define SITU_RUNTIME_MARSHAL_PACKER_H

#include "runtime/marshal/heap_image.h"
#include "runtime/marshal/layout.h"

typedef enum {
    /* These make replicas (replicas.h). */
    PACK_VALUES,    /* only what may cross as an argument */
    PACK_LENT,      /* the same, but an array is copied for one call, and copied back */
    PACK_LENT_ROWS, /* the same for an array and its rows */
    PACK_SHARED,    /* all that is reachable, as from a static field */
    PACK_FROZEN,    /* the same, from a static field of the JDK: its own objects are not watched */
    /* These make plain copies of all that is reachable. */
    PACK_GRAPH, /* but values and singletons stay themselves */
    PACK_PARTS, /* but singletons stay themselves */
} pack_mode;

typedef struct {
    size_t offset;
    layout *shape;
    pack_mode mode;
} packed_object;

/* One packer packs each object once. Members after the first two start as zero. */
typedef struct {
    const host_thread *self;
    heap_image *image;
    bool is_trial;             /* only to learn whether it may cross; the device need not be owned */
    bool omits_frames;         /* of a Throwable, which is to have a backtrace instead */
    bool omits_suppressed;     /* the list of a Throwable, which needs room on the heap */
    const static_table *table; /* that is being packed */
    bool only_reads_lent;
    bool keeps_hashes;
    bool met_hash_table;
    bool met_lent_array; /* where it would be shared, so the packing is void and must not lend */
    size_t graph_value_count, promoted_count;
    jobject root;
    jobject numbering;
    VECTOR(packed_object) objects; /* by their numbers */
    size_t filled_count;
    const java_class *holder; /* of the reference that is being followed */
} packer;

static inline bool pack_makes_plain_copies(pack_mode mode)
{
    return mode == PACK_GRAPH || mode == PACK_PARTS;
}

static inline bool pack_lends(pack_mode mode)
{
    return mode == PACK_LENT || mode == PACK_LENT_ROWS;
}

static inline uint32_t pack_length_of(const host_thread *self, jobject object, const layout *shape)
{
    return shape->form == CROSS_ARRAY ? (uint32_t)(*self->env)->GetArrayLength(self->env, object) : 0;
}

#endif
