/*
 * Works out at compile time which object each buffer holds, so that the code needs no test before it uses
 * one.
 *
 * Inside a block that is simple. An access fills its buffer, and empties those that overlap it. A call
 * empties all. A store empties all others, since they may hold the same object. Stores go through to MRAM, so
 * a buffer can be dropped at any time.
 *
 * Where paths meet, a block may expect an object that only some of them bring; dma.c has the others fetch it
 * on the way. So any choice is correct, and this file only looks for a good one: a block expects what a
 * predecessor brings, if some path from there uses it before it is lost. In
 *
 *     while (node.next != null && node.next.key < key) node = node.next;
 *
 * the end of the body holds node.next, which is the next round's node. The loop therefore expects it, and
 * each object of the list is fetched once.
 */
#include "compiler/methods/dpu/contents.h"

/* The first round cannot see back edges, and the second sees them as the first left them. */
enum { ROUNDS = 3, MAX_BLOCKS_AHEAD = 48 };

bool contents_hold(const buffer_contents *contents, const object_buffer *buffer, LLVMValueRef object)
{
    const slot_content *slot = &contents->slots[buffer->first_slot];
    return slot->buffer == buffer && slot->object == object;
}

static bool overlap(const object_buffer *one, const object_buffer *other)
{
    return one->first_slot < other->first_slot + other->slot_count &&
           other->first_slot < one->first_slot + one->slot_count;
}

static void fill(buffer_contents *contents, const object_buffer *buffer, LLVMValueRef object)
{
    for (slot_content *slot = contents->slots; slot < contents->slots + SLOT_COUNT; slot++) {
        if (slot->object && overlap(slot->buffer, buffer))
            *slot = (slot_content){0};
    }
    contents->slots[buffer->first_slot] = (slot_content){buffer, object};
}

/* Any other reference may be to the same object as a store's. */
static bool empties_all(const heap_access *access)
{
    return access->kind == ACCESS_CALL || access->kind == ACCESS_STORE;
}

void contents_apply(buffer_contents *contents, const heap_access *access)
{
    if (empties_all(access))
        *contents = (buffer_contents){0};
    if (access->object)
        fill(contents, access->buffer, access->object);
}

static bool is_defined_in(LLVMValueRef value, const access_block *block)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block->block;
}

LLVMValueRef contents_on_edge(LLVMValueRef object, const access_block *from, const access_block *to)
{
    if (!LLVMIsAPHINode(object) || !is_defined_in(object, to))
        return object;
    unsigned index = 0;
    while (LLVMGetIncomingBlock(object, index) != from->block)
        index++;
    return LLVMGetIncomingValue(object, index);
}

typedef struct {
    size_t visit;
    unsigned blocks_left;
} search;

static LLVMValueRef name_if_used(search *self, slot_content content, const access_block *from,
                                 access_block *to);

/* True if some path from the start of the block uses the buffer's object before anything replaces it. */
static bool is_used(search *self, slot_content content, access_block *block)
{
    for (const heap_access *access = block->accesses;
         access && access < block->accesses + block->access_count; access++) {
        if (access->object && overlap(access->buffer, content.buffer))
            return access->buffer == content.buffer && access->object == content.object;
        if (empties_all(access))
            return false;
    }
    if (block->visit == self->visit || !self->blocks_left)
        return false;
    block->visit = self->visit;
    self->blocks_left--;
    for (size_t i = 0; i < block->successor_count; i++) {
        if (name_if_used(self, content, block, block->successors[i]))
            return true;
    }
    return false;
}

/* The name, a phi or the object itself, under which it is used after the edge; or NULL. */
static LLVMValueRef name_if_used(search *self, slot_content content, const access_block *from,
                                 access_block *to)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to->block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        if (contents_on_edge(phi, from, to) == content.object &&
            is_used(self, (slot_content){content.buffer, phi}, to))
            return phi;
    }
    return !is_defined_in(content.object, to) && is_used(self, content, to) ? content.object : NULL;
}

static bool has_room(const buffer_contents *contents, const object_buffer *buffer)
{
    for (const slot_content *slot = contents->slots; slot < contents->slots + SLOT_COUNT; slot++) {
        if (slot->object && overlap(slot->buffer, buffer))
            return false;
    }
    return true;
}

/* Only what will be used is expected. That also makes sure that its reference exists on every edge. */
static void expect_from(search *self, access_block *block, const access_block *from)
{
    for (const slot_content *slot = from->at_end.slots; slot < from->at_end.slots + SLOT_COUNT; slot++) {
        if (!slot->object || !has_room(&block->at_start, slot->buffer))
            continue;
        *self = (search){self->visit + 1, MAX_BLOCKS_AHEAD};
        LLVMValueRef name = name_if_used(self, *slot, from, block);
        if (name)
            fill(&block->at_start, slot->buffer, name);
    }
}

/* A loop expects what its own end brings. Many paths would need too many fetches, and searches. */
static void choose_start(search *self, access_block *block, bool sees_back_edges)
{
    enum { MAX_PATHS = 8 };
    size_t count = block->predecessor_count;
    block->at_start = count == 1 ? block->predecessors[0]->at_end : (buffer_contents){0};
    if (count < 2 || count > MAX_PATHS)
        return;
    bool loops = sees_back_edges && block->predecessors[count - 1]->order >= block->order;
    for (size_t i = 0; i < count; i++) {
        if ((block->predecessors[i]->order >= block->order) == loops)
            expect_from(self, block, block->predecessors[i]);
    }
}

void contents_plan(const access_graph *graph)
{
    search self = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < graph->block_count; i++) {
            access_block *block = graph->blocks[i];
            choose_start(&self, block, round > 0);
            block->at_end = block->at_start;
            for (size_t k = 0; k < block->access_count; k++)
                contents_apply(&block->at_end, &block->accesses[k]);
        }
    }
}
