/* Shorthand for LLVM's C API. Instructions go where the unit's builder stands. */
#ifndef SITU_COMPILER_IR_IR_H
#define SITU_COMPILER_IR_IR_H

#include <llvm-c/DebugInfo.h>

#include "bytecode/classfile/class.h"
#include "compiler/ir/unit.h"

/* A list of values as the two arguments that the functions below take. */
#define IR_VALUES(...) \
    (LLVMValueRef[]){__VA_ARGS__}, sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef)

enum { IR_MAX_ARGUMENTS = 8, IR_INT_BITS = 32, IR_LONG_BITS = 64 };

/* Values of the attribute "memory": two bits each for arguments', inaccessible and other memory. */
enum { IR_MEMORY_NONE = 0, IR_MEMORY_READ_AND_OWN_STATE = 0x1d };

/* The type of such a value in a register: references and all that is narrower than an int are 32 bits. */
LLVMTypeRef ir_type(const compiler_unit *unit, java_kind kind);
LLVMValueRef ir_int(const compiler_unit *unit, int64_t value);
LLVMValueRef ir_bits(const compiler_unit *unit, java_kind kind, uint64_t bits);
LLVMValueRef ir_compare(compiler_unit *unit, LLVMIntPredicate predicate, LLVMValueRef left, int64_t right);
LLVMValueRef ir_offset(compiler_unit *unit, LLVMValueRef pointer, int64_t bytes);

/* That far past the thread pointer. On a DPU it points at the running tasklet's state. */
LLVMValueRef ir_thread_offset(compiler_unit *unit, size_t bytes);

LLVMValueRef ir_load_volatile(compiler_unit *unit, LLVMTypeRef type, LLVMValueRef pointer);
void ir_store_volatile(compiler_unit *unit, LLVMValueRef value, LLVMValueRef pointer);

/* A debug location directly in that function. */
LLVMMetadataRef ir_line(compiler_unit *unit, LLVMValueRef function, uint32_t line);

LLVMValueRef ir_function(const compiler_unit *unit);
LLVMBasicBlockRef ir_here(const compiler_unit *unit);
LLVMBasicBlockRef ir_new_block(compiler_unit *unit);
void ir_go_to(compiler_unit *unit, LLVMBasicBlockRef block);

/* Ends the block with a branch, and goes on in a new block where the condition does not hold. */
void ir_branch_if(compiler_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef target);
void ir_branch_mostly_if(compiler_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef target);
void ir_branch_rarely_if(compiler_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef target);

/* Where paths meet, each with a value unless the type is void. */
typedef struct {
    LLVMBasicBlockRef block;
    LLVMValueRef value;
} ir_merge;

ir_merge ir_merge_new(compiler_unit *unit, LLVMTypeRef type);
void ir_merge_add(compiler_unit *unit, const ir_merge *merge, LLVMValueRef value);
void ir_merge_add_if(compiler_unit *unit, const ir_merge *merge, LLVMValueRef condition, LLVMValueRef value);
/* Adds the last path and goes on after the meeting. */
LLVMValueRef ir_merge_finish(compiler_unit *unit, const ir_merge *merge, LLVMValueRef value);

/* Calls a function by name, declaring it from the arguments' types at first use. */
LLVMValueRef ir_call(compiler_unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                     size_t count);
LLVMValueRef ir_call_function(compiler_unit *unit, LLVMValueRef function, LLVMValueRef *arguments,
                              size_t count);

/* An intrinsic of LLVM's that is overloaded on its first argument's type, or not at all. */
LLVMValueRef ir_intrinsic(compiler_unit *unit, const char *name, LLVMValueRef *arguments, size_t count);

/* Inline assembly with side effects and no result. */
void ir_assembly(compiler_unit *unit, const char *text, const char *constraints, LLVMValueRef *arguments,
                 size_t count);

/* On a function or a call. */
void ir_set_attribute(compiler_unit *unit, LLVMValueRef value, const char *name, uint64_t number);
void ir_set_text_attribute(compiler_unit *unit, LLVMValueRef value, const char *name, const char *text);
void ir_set_not_zero(compiler_unit *unit, LLVMValueRef function, LLVMAttributeIndex index);
void ir_set_metadata(compiler_unit *unit, LLVMValueRef instruction, const char *name, LLVMMetadataRef node);

LLVMMetadataRef ir_text_node(compiler_unit *unit, const char *text);

/* For the metadata "llvm.loop", on the jump that closes a loop: one wish, such as "llvm.loop.unroll.count".
 */
LLVMMetadataRef ir_loop_hint(compiler_unit *unit, const char *name, int32_t number);

/* For the metadata "tbaa". Accesses in sets of one family but different names never overlap. */
LLVMMetadataRef ir_alias_set(compiler_unit *unit, const char *family, const char *name);

/* Says that the load always gives the same value. */
void ir_set_invariant(compiler_unit *unit, LLVMValueRef load);

/* Says that the call only computes its result, so it may be moved or dropped. */
void ir_set_pure(compiler_unit *unit, LLVMValueRef call);

/* A function to be defined here. The builder stands in its first block, with no debug location. */
void ir_begin_function(compiler_unit *unit, LLVMValueRef function);

/* A slot in the frame of the function being built. */
LLVMValueRef ir_frame_slot(compiler_unit *unit, LLVMTypeRef type);

/* True for a call of the function of that name. */
bool ir_is_call_of(LLVMValueRef value, const char *name);

/* True for a call that will be one in machine code too, and so may collect garbage or use the DMA buffers. */
bool ir_is_real_call(LLVMValueRef instruction);

/* The address of a load or a store, and the type that it moves. NULL for any other instruction. */
LLVMValueRef ir_accessed_pointer(LLVMValueRef instruction);
LLVMTypeRef ir_accessed_type(LLVMValueRef instruction);

/* What a getelementptr instruction multiplies its first index by. */
int64_t ir_step_bytes(LLVMValueRef address);

#define IR_EACH_FUNCTION(function, unit)                                            \
    for (LLVMValueRef(function) = LLVMGetFirstFunction((unit)->module); (function); \
         (function) = LLVMGetNextFunction(function))

#define IR_EACH_INSTRUCTION(instruction, block)                                     \
    for (LLVMValueRef(instruction) = LLVMGetFirstInstruction(block); (instruction); \
         (instruction) = LLVMGetNextInstruction(instruction))

/* Calls `visit` for each instruction, which it may erase. */
void ir_visit(LLVMValueRef function, void (*visit)(void *context, LLVMValueRef instruction), void *context);

#endif
