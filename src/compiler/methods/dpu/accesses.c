/*
 * Lists the heap accesses of a function, and gives each object a buffer: a place in WRAM for a copy of its
 * fields.
 *
 * A buffer spans all the fields that the function uses through one reference, so that one DMA fetches them
 * together. References that phis join share a buffer. In
 *
 *     while (node != null) node = key < node.key ? node.left : node.right;
 *
 * the first node and the next one are joined, so the loop has one buffer, over key, left and right. An object
 * that is fetched at the end of the loop's body is then in the right place at its start.
 *
 * A tasklet has only a few slots for buffers, which are handed out in turn, so two buffers may overlap.
 * contents.c keeps track of which one is valid.
 */
#include "compiler/methods/dpu/accesses.h"

#include "base/table.h"
#include "base/vector.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/dpu/marks.h"
#include "compiler/methods/dpu/windows.h"

/* References that phis join, as a union-find forest. */
typedef struct reference_set {
    struct reference_set *parent;
    LLVMValueRef value;
} reference_set;

typedef struct {
    compiler_unit *unit;
    table block_of, integer_of, set_of, buffer_of;
    VECTOR(reference_set *) unjoined;
    uint32_t next_slot;
} finder;

static void *find(const table *map, const void *pointer)
{
    return table_get(map, (const void *)&pointer, sizeof pointer);
}

static bool remember(finder *self, table *map, const void *pointer, void *value)
{
    return unit_check_memory(self->unit,
                             value && table_put(map, (const void *)&pointer, sizeof pointer, value));
}

static access_block *add_block(finder *self, LLVMBasicBlockRef block)
{
    access_block *node = UNIT_NEW(self->unit, access_block, 1);
    access_block **successors =
        UNIT_NEW(self->unit, access_block *, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) + 1);
    if (!successors || !remember(self, &self->block_of, block, node))
        return NULL;
    *node = (access_block){.block = block, .successors = successors};
    return node;
}

/* Depth first. The path grows from the front of one array and the finished blocks from its end. */
static bool order_blocks(finder *self, LLVMValueRef function, access_graph *graph)
{
    size_t capacity = LLVMCountBasicBlocks(function);
    access_block **blocks = UNIT_NEW(self->unit, access_block *, capacity);
    if (!blocks)
        return false;
    size_t depth = 1;
    size_t first_finished = capacity;
    blocks[0] = add_block(self, LLVMGetEntryBasicBlock(function));
    while (depth && !unit_failed(self->unit)) {
        access_block *node = blocks[depth - 1];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
        if (node->successor_count == LLVMGetNumSuccessors(terminator)) {
            blocks[--first_finished] = blocks[--depth];
            continue;
        }
        LLVMBasicBlockRef block = LLVMGetSuccessor(terminator, (unsigned)node->successor_count);
        access_block *next = find(&self->block_of, block);
        if (!next)
            next = blocks[depth++] = add_block(self, block);
        if (next)
            next->predecessor_count++;
        node->successors[node->successor_count++] = next;
    }
    *graph = (access_graph){blocks + first_finished, capacity - first_finished};
    return !unit_failed(self->unit);
}

static bool link_predecessors(finder *self, const access_graph *graph)
{
    for (size_t i = 0; i < graph->block_count; i++) {
        access_block *node = graph->blocks[i];
        node->order = i;
        node->predecessors = UNIT_NEW(self->unit, access_block *, node->predecessor_count + 1);
        node->predecessor_count = 0;
    }
    for (size_t i = 0; i < graph->block_count && !unit_failed(self->unit); i++) {
        access_block *node = graph->blocks[i];
        for (size_t k = 0; k < node->successor_count; k++)
            node->successors[k]->predecessors[node->successors[k]->predecessor_count++] = node;
    }
    return !unit_failed(self->unit);
}

/* The reference behind a field's pointer, as a value that is available wherever the pointer is. */
static LLVMValueRef reference_of(finder *self, LLVMValueRef pointer)
{
    compiler_unit *unit = self->unit;
    if (LLVMIsConstant(pointer))
        return LLVMConstPtrToInt(pointer, unit->int_type);
    if (LLVMIsAIntToPtrInst(pointer) && LLVMTypeOf(LLVMGetOperand(pointer, 0)) == unit->int_type)
        return LLVMGetOperand(pointer, 0);
    LLVMValueRef integer = find(&self->integer_of, pointer);
    if (integer)
        return integer;
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(pointer));
    bool is_phi = LLVMIsAPHINode(pointer);
    integer = is_phi ? LLVMBuildPhi(unit->builder, unit->int_type, "")
                     : LLVMBuildPtrToInt(unit->builder, pointer, unit->int_type, "");
    if (!remember(self, &self->integer_of, pointer, integer) || !is_phi)
        return integer;
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
        LLVMValueRef incoming = reference_of(self, LLVMGetIncomingValue(pointer, i));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(pointer, i);
        LLVMAddIncoming(integer, &incoming, &block, 1);
    }
    return integer;
}

static reference_set *set_of(finder *self, LLVMValueRef value)
{
    reference_set *set = find(&self->set_of, value);
    if (!set) {
        set = UNIT_NEW(self->unit, reference_set, 1);
        if (!remember(self, &self->set_of, value, set))
            return NULL;
        *set = (reference_set){set, value};
        if (LLVMIsAPHINode(value))
            unit_check_memory(self->unit, vector_push(&self->unjoined, set));
    }
    while (set->parent != set)
        set = set->parent = set->parent->parent;
    return set;
}

static void join_through_phis(finder *self)
{
    while (self->unjoined.count) {
        LLVMValueRef phi = self->unjoined.items[--self->unjoined.count]->value;
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef incoming = LLVMGetIncomingValue(phi, i);
            reference_set *other = LLVMIsConstant(incoming) ? NULL : set_of(self, incoming);
            if (other)
                other->parent = set_of(self, phi);
        }
    }
}

static bool classify(finder *self, LLVMValueRef instruction, heap_access *out)
{
    *out = (heap_access){.kind = ACCESS_CALL, .instruction = instruction};
    if (ir_is_call_of(instruction, HEAP_ZEROED)) {
        out->kind = ACCESS_ZEROED;
        out->object = LLVMGetOperand(instruction, 0);
        return true;
    }
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    if (!pointer)
        return ir_is_real_call(instruction) && !window_is_call(instruction);
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    if (space < HEAP_FIELD_SPACE) {
        out->kind = ACCESS_ELEMENT;
        return space == HEAP_ELEMENT_SPACE;
    }
    out->kind = LLVMIsALoadInst(instruction) ? ACCESS_LOAD : ACCESS_STORE;
    out->object = reference_of(self, pointer);
    out->offset = space - HEAP_FIELD_SPACE;
    return true;
}

static void list_accesses(finder *self, access_block *node)
{
    VECTOR(heap_access) found = {0};
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(node->block); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        heap_access access;
        if (classify(self, instruction, &access) &&
            unit_check_memory(self->unit, vector_push(&found, access)) && access.object)
            set_of(self, access.object);
    }
    if (found.count)
        node->accesses = arena_copy(&self->unit->memory, found.items, found.count * sizeof *found.items);
    if (unit_check_memory(self->unit, node->accesses || !found.count))
        node->access_count = found.count;
    vector_release(&found);
}

static void choose_buffer(finder *self, heap_access *access)
{
    const uintptr_t key[] = {(uintptr_t)set_of(self, access->object), access->offset / PART_BYTES};
    uint32_t word = access->offset / WORD_BYTES * WORD_BYTES;
    object_buffer *buffer = table_get(&self->buffer_of, key, sizeof key);
    if (!buffer) {
        buffer = UNIT_NEW(self->unit, object_buffer, 1);
        if (!unit_check_memory(self->unit, buffer && table_put(&self->buffer_of, key, sizeof key, buffer)))
            return;
        buffer->from = word;
    }
    if (word < buffer->from)
        buffer->from = word;
    if (word >= buffer->to)
        buffer->to = word + WORD_BYTES;
    access->buffer = buffer;
}

/* Round robin, so that buffers that are used near each other seldom overlap. */
static void place_buffer(finder *self, heap_access *access)
{
    object_buffer *buffer = access->buffer;
    if (buffer->slot_count)
        return;
    buffer->slot_count = (buffer->to - buffer->from + SLOT_BYTES - 1) / SLOT_BYTES;
    buffer->first_slot = self->next_slot + buffer->slot_count <= SLOT_COUNT ? self->next_slot : 0;
    self->next_slot = buffer->first_slot + buffer->slot_count;
}

static void each_field_access(finder *self, const access_graph *graph, void (*visit)(finder *, heap_access *))
{
    for (size_t i = 0; i < graph->block_count && !unit_failed(self->unit); i++) {
        for (size_t k = 0; k < graph->blocks[i]->access_count; k++) {
            if (graph->blocks[i]->accesses[k].object)
                visit(self, &graph->blocks[i]->accesses[k]);
        }
    }
}

bool accesses_find_blocks(compiler_unit *unit, LLVMValueRef function, access_graph *out)
{
    finder self = {.unit = unit};
    bool found = order_blocks(&self, function, out) && link_predecessors(&self, out);
    table_release(&self.block_of);
    return found;
}

bool accesses_find(compiler_unit *unit, LLVMValueRef function, access_graph *out)
{
    finder self = {.unit = unit};
    if (accesses_find_blocks(unit, function, out)) {
        for (size_t i = 0; i < out->block_count; i++)
            list_accesses(&self, out->blocks[i]);
        join_through_phis(&self);
        each_field_access(&self, out, choose_buffer);
        each_field_access(&self, out, place_buffer);
    }
    table_release(&self.integer_of);
    table_release(&self.set_of);
    table_release(&self.buffer_of);
    vector_release(&self.unjoined);
    return !unit_failed(unit);
}
