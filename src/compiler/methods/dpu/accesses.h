/*
 * A function's blocks and their heap accesses, each access of a field with the buffer in WRAM that serves it.
 */
#ifndef SITU_COMPILER_METHODS_DPU_ACCESSES_H
#define SITU_COMPILER_METHODS_DPU_ACCESSES_H

#include "compiler/ir/unit.h"
#include "vm/runtime.h"

/* The tasklet's buffers: slots for objects, then one word for array elements. */
enum {
    SLOT_BYTES = 32,
    SLOT_COUNT = VM_BUFFER_BYTES / SLOT_BYTES - 1,
    ELEMENT_BUFFER = SLOT_COUNT * SLOT_BYTES,
    PART_BYTES = 128, /* a larger object is fetched in parts */
    WORD_BYTES = 8,
};

typedef struct {
    uint32_t from, to; /* offsets in the object */
    uint32_t first_slot, slot_count;
} object_buffer;

typedef enum {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_ZEROED, /* HEAP_ZEROED */
    ACCESS_ELEMENT,
    ACCESS_CALL, /* which may overwrite any buffer */
} access_kind;

typedef struct {
    access_kind kind;
    LLVMValueRef instruction;
    LLVMValueRef object; /* of the first three kinds, as are the rest */
    object_buffer *buffer;
    uint32_t offset;
} heap_access;

/* A buffer is listed at its first slot. An entry with no object is empty. */
typedef struct {
    const object_buffer *buffer;
    LLVMValueRef object;
} slot_content;

typedef struct {
    slot_content slots[SLOT_COUNT];
} buffer_contents;

typedef struct access_block access_block;

struct access_block {
    LLVMBasicBlockRef block;
    size_t order;
    heap_access *accesses;
    size_t access_count;
    access_block **predecessors, **successors;
    size_t predecessor_count, successor_count;
    buffer_contents at_start, at_end; /* contents.h */
    size_t visit;
};

/* The reachable blocks, in reverse postorder. */
typedef struct {
    access_block **blocks;
    size_t block_count;
} access_graph;

/* In the unit's arena. False if memory ran out. The first lists no accesses. */
bool accesses_find_blocks(compiler_unit *unit, LLVMValueRef function, access_graph *out);
bool accesses_find(compiler_unit *unit, LLVMValueRef function, access_graph *out);

#endif
