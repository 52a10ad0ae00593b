/*
 * Points each heap access at WRAM, and puts in the DMAs that fill the buffers there and write them back.
 * accesses.c has chosen a buffer for each object, and contents.c says when it is already filled. So `p.x +=
 * p.y; p.y = 0` becomes:
 *
 *     read the words of p that hold x and y into the buffer, unless it holds them
 *     buffer.x += buffer.y; buffer.y = 0
 *     write the words that were stored to back to p
 *
 * Stores to one object that follow each other share that last DMA. It comes before any access to something
 * else, any call and the end of the block. So whenever other code looks at MRAM, it is up to date.
 *
 * An element of an array that has no window (windows.h) goes through a buffer of 8 bytes, the least that a
 * DMA moves. To store a smaller element, those bytes are read, changed and written.
 */
#include "compiler/methods/dpu/dma.h"

#include "compiler/ir/dpu_transfer.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/dpu/contents.h"

/* Adjacent stores to one object, which one DMA will write. */
typedef struct {
    const heap_access *last; /* NULL if there are none */
    uint32_t from, to;
} unwritten_stores;

typedef struct {
    compiler_unit *unit;
    buffer_contents contents;
    unwritten_stores unwritten;
    LLVMValueRef element; /* the pointer whose word the element buffer holds */
} lowering;

static LLVMValueRef in_buffer(compiler_unit *unit, const object_buffer *buffer, uint32_t offset)
{
    return ir_thread_offset(unit, offsetof(vm_tasklet, buffers) + (size_t)buffer->first_slot * SLOT_BYTES +
                                      offset - buffer->from);
}

static void transfer_fields(compiler_unit *unit, bool writes, slot_content content, uint32_t from,
                            uint32_t to)
{
    LLVMValueRef mram = LLVMBuildAdd(unit->builder, content.object, ir_int(unit, from), "");
    dpu_transfer(unit, writes, in_buffer(unit, content.buffer, from), mram, to - from);
}

static void fetch(compiler_unit *unit, slot_content content)
{
    transfer_fields(unit, false, content, content.buffer->from, content.buffer->to);
}

static void write_back(lowering *self)
{
    const heap_access *last = self->unwritten.last;
    if (!last)
        return;
    LLVMPositionBuilderBefore(self->unit->builder, LLVMGetNextInstruction(last->instruction));
    transfer_fields(self->unit, true, (slot_content){last->buffer, last->object}, self->unwritten.from,
                    self->unwritten.to);
    self->unwritten = (unwritten_stores){0};
}

static void note_store(unwritten_stores *stores, const heap_access *access)
{
    uint32_t word = access->offset / WORD_BYTES * WORD_BYTES;
    if (!stores->last || word < stores->from)
        stores->from = word;
    if (word >= stores->to)
        stores->to = word + WORD_BYTES;
    stores->last = access;
}

static void redirect(compiler_unit *unit, LLVMValueRef instruction, LLVMValueRef pointer)
{
    LLVMSetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0, pointer);
    ir_set_metadata(unit, instruction, "tbaa", NULL); /* A buffer serves any field in turn. */
}

static void lower_field(lowering *self, const heap_access *access)
{
    if (!contents_hold(&self->contents, access->buffer, access->object))
        fetch(self->unit, (slot_content){access->buffer, access->object});
    redirect(self->unit, access->instruction, in_buffer(self->unit, access->buffer, access->offset));
    if (access->kind == ACCESS_STORE)
        note_store(&self->unwritten, access);
}

static void lower_zeroed(compiler_unit *unit, const heap_access *access)
{
    for (uint32_t offset = access->buffer->from; offset < access->buffer->to; offset += sizeof(int32_t))
        LLVMBuildStore(unit->builder, ir_int(unit, 0), in_buffer(unit, access->buffer, offset));
    LLVMInstructionEraseFromParent(access->instruction);
}

/* The DMA engine ignores the low bits of an address, so they only pick the element out of its word. */
static void lower_element(lowering *self, LLVMValueRef instruction)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    LLVMValueRef address = LLVMBuildPtrToInt(unit->builder, pointer, unit->int_type, "");
    LLVMValueRef word = ir_thread_offset(unit, offsetof(vm_tasklet, buffers) + ELEMENT_BUFFER);
    bool is_whole = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module),
                                        ir_accessed_type(instruction)) == WORD_BYTES;
    bool stores = LLVMIsAStoreInst(instruction);
    if (pointer != self->element && !(stores && is_whole))
        dpu_transfer(unit, false, word, address, WORD_BYTES);
    self->element = pointer;
    LLVMValueRef within =
        LLVMBuildAnd(unit->builder, address, ir_int(unit, is_whole ? 0 : WORD_BYTES - 1), "");
    redirect(unit, instruction, LLVMBuildInBoundsGEP2(unit->builder, unit->byte_type, word, &within, 1, ""));
    if (stores) {
        LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(instruction));
        dpu_transfer(unit, true, word, address, WORD_BYTES);
    }
}

static void lower_access(lowering *self, const heap_access *access)
{
    const heap_access *last = self->unwritten.last;
    if (last && (access->object != last->object || access->buffer != last->buffer))
        write_back(self);
    LLVMPositionBuilderBefore(self->unit->builder, access->instruction);
    if (access->kind == ACCESS_CALL)
        self->element = NULL;
    else if (access->kind == ACCESS_ELEMENT)
        lower_element(self, access->instruction);
    else if (access->kind == ACCESS_ZEROED)
        lower_zeroed(self->unit, access);
    else
        lower_field(self, access);
    contents_apply(&self->contents, access);
}

static void fetch_expected(compiler_unit *unit, const access_block *from, const access_block *to)
{
    LLVMPositionBuilderBefore(unit->builder, LLVMGetBasicBlockTerminator(from->block));
    for (const slot_content *slot = to->at_start.slots; slot < to->at_start.slots + SLOT_COUNT; slot++) {
        if (!slot->object)
            continue;
        LLVMValueRef object = contents_on_edge(slot->object, from, to);
        if (!LLVMIsNull(object) && !LLVMIsUndef(object) &&
            !contents_hold(&from->at_end, slot->buffer, object))
            fetch(unit, (slot_content){slot->buffer, object});
    }
}

void pass_lower_to_dma(compiler_unit *unit, LLVMValueRef function)
{
    access_graph graph;
    if (!accesses_find(unit, function, &graph))
        return;
    contents_plan(&graph);
    for (size_t i = 0; i < graph.block_count; i++) {
        const access_block *block = graph.blocks[i];
        lowering self = {.unit = unit, .contents = block->at_start};
        for (size_t k = 0; k < block->access_count; k++)
            lower_access(&self, &block->accesses[k]);
        write_back(&self);
        if (block->successor_count == 1)
            fetch_expected(unit, block, block->successors[0]);
    }
}
