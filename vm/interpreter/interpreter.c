/*
 * The interpreter's loop. Each round fetches one instruction (code.h) from device memory, with one DMA on a
 * DPU. The commonest are done here, and the rest in operations.c and arithmetic.c, so that the loop stays
 * small and the pager need not keep what a program does not use.
 *
 * The loop works on a copy of the registers, and publishes it in vm_java before anything that may stop,
 * collect or throw. A Java call only pushes a frame (frames.h), so the machine's own stack does not grow. One
 * handler of the platform's surrounds the loop: it looks for a Java handler among the frames, and starts the
 * loop again there.
 */
#include "vm/interpreter/interpreter.h"

#include "vm/answers.h"
#include "vm/interpreter/operations.h"
#include "vm/object.h"
#include "vm/orders.h"

/* The loop keeps the registers in the machine's own, which it can only if no call takes their address. */
#define IN_LOOP __attribute__((always_inline)) static inline

enum {
    STEP = sizeof(vm_instruction),
    HANDLER_WORDS = sizeof(uintptr_t) == 4 ? VM_DPU_HANDLER_WORDS : VM_CPU_HANDLER_WORDS,
};

IN_LOOP void publish(const vm_registers *java)
{
    vm_java.at = java->at;
    vm_java.link = java->link;
    vm_java.top = java->top;
}

IN_LOOP vm_address present(const vm_registers *java, vm_ref object)
{
    if (__builtin_expect(!object, 0)) {
        publish(java);
        vm_raise_null_pointer();
    }
    return vm_address_of(object);
}

IN_LOOP uint32_t word_at(vm_address address)
{
    _Alignas(8) uint32_t words[2];
    vm_read(words, address & ~(vm_address)7, sizeof words);
    return words[address / 4 % 2];
}

/* Makes a frame of the arguments on top. `caller` is the index of the caller's link in the frame cache. */
IN_LOOP void push_frame(vm_registers *java, uint32_t address, vm_method method, int32_t caller)
{
    uint32_t *link = java->top - method.argument_words + method.local_words;
    for (uint32_t *local = java->top; local < link; local++)
        *local = 0;
    link[VM_LINK_CALL] = java->at;
    link[VM_LINK_DISTANCE] = (uint32_t)(link - vm_frame_cache - caller);
    link[VM_LINK_METHOD] = address;
    *java = (vm_registers){vm_first_instruction(address, method), link, link + VM_LINK_WORDS};
}

IN_LOOP void call(vm_registers *java, uint32_t class, uint32_t question)
{
    publish(java);
    uint32_t address = vm_ask_inline(class, question);
    if (address < VM_FIRST_METHOD) {
        java->top[-1] = word_at(vm_address_of(java->top[-1]) + address);
        java->at += STEP;
        return;
    }
    vm_method method = vm_method_at(address);
    int32_t caller = (int32_t)(java->link - vm_frame_cache);
    if (__builtin_expect(vm_frame_cache + VM_FRAME_CACHE_WORDS - java->top + method.argument_words <
                             method.frame_words,
                         0)) {
        caller -= (int32_t)vm_frames_move_up(method.argument_words);
        java->top = vm_java.top;
    }
    push_frame(java, address, method, caller);
}

IN_LOOP void return_from(vm_registers *java, uint32_t result_words, uint32_t local_words)
{
    /* With no result these are words of the link, which is as good. */
    uint32_t low = *(java->top - (result_words == 2 ? 2 : 1));
    uint32_t high = java->top[-1];
    int32_t caller = (int32_t)(java->link - vm_frame_cache) - (int32_t)java->link[VM_LINK_DISTANCE];
    java->at = java->link[VM_LINK_CALL] + STEP;
    java->top = java->link - local_words;
    if (__builtin_expect(caller < 0, 0)) {
        vm_frames_move_down((uint32_t)-caller, java->top);
        java->link = vm_java.link;
        java->top = vm_java.top;
    } else {
        java->link = vm_frame_cache + caller;
    }
    java->top = vm_push(java->top, result_words, vm_pair(low, high));
}

IN_LOOP void jump_if(vm_registers *java, const vm_instruction *instruction, uint32_t left, uint32_t right)
{
    uint32_t outcome = left == right                    ? VM_IF_EQUAL
                       : (int32_t)left < (int32_t)right ? VM_IF_LESS
                                                        : VM_IF_GREATER;
    java->at = instruction->small & outcome ? instruction->value : java->at + STEP;
}

#define QUICK(name, result)           \
    case VM_OP_##name: {              \
        uint32_t right = *--java.top; \
        uint32_t left = java.top[-1]; \
        java.top[-1] = (result);      \
        break;                        \
    }

/* Runs from vm_java to an exit. */
__attribute__((noinline)) static void run(void)
{
    vm_registers java = vm_java;
    for (;;) {
        _Alignas(8) vm_instruction instruction;
        vm_read(&instruction, java.at, sizeof instruction);
        switch (instruction.operation) {
        case VM_OP_CONSTANT:
            *java.top++ = instruction.value;
            break;
        case VM_OP_LOAD:
            *java.top++ = *(java.link - instruction.index);
            break;
        case VM_OP_STORE:
            *(java.link - instruction.index) = *--java.top;
            break;
        case VM_OP_INCREMENT:
            *(java.link - instruction.index) += instruction.value;
            break;
        case VM_OP_POP:
            java.top -= instruction.index;
            break;
        case VM_OP_DUP:
            *java.top = java.top[-1];
            java.top++;
            break;
        case VM_OP_GET_WORD:
            java.top[-1] = word_at(present(&java, java.top[-1]) + instruction.value);
            break;
        case VM_OP_LOAD_FIELD:
            java.at += STEP;
            *java.top = word_at(present(&java, *(java.link - instruction.index)) + instruction.value);
            java.top++;
            break;
            QUICK(IADD, left + right)
            QUICK(ISUB, left - right)
            QUICK(IAND, left & right)
            QUICK(IOR, left | right)
            QUICK(IXOR, left ^ right)
            QUICK(ISHL, left << right % 32)
            QUICK(ISHR, (uint32_t)((int32_t)left >> right % 32))
            QUICK(IUSHR, left >> right % 32)
        case VM_OP_IF_ZERO:
            jump_if(&java, &instruction, *--java.top, 0);
            continue;
        case VM_OP_IF_COMPARE:
            java.top -= 2;
            jump_if(&java, &instruction, java.top[0], java.top[1]);
            continue;
        case VM_OP_GOTO:
            java.at = instruction.value;
            continue;
        case VM_OP_CALL:
        case VM_OP_DISPATCH: {
            uint32_t class = 0;
            if (instruction.operation == VM_OP_DISPATCH)
                class = vm_header_class(vm_load_pair(present(&java, *(java.top - instruction.index))));
            else if (instruction.small)
                present(&java, *(java.top - instruction.index));
            call(&java, class, instruction.value);
            continue;
        }
        case VM_OP_RETURN:
            return_from(&java, instruction.small, instruction.index);
            continue;
        case VM_OP_EXIT:
            publish(&java);
            return;
        default:
            publish(&java);
            if (instruction.operation > VM_OP_HOST_CALL) {
                java.top = vm_compute(instruction.operation, java.top);
                break;
            }
            java.top = vm_operate(instruction, java.top);
            java.at = vm_java.at;
            continue;
        }
        java.at += STEP;
    }
}

static void run_with_handlers(void)
{
    _Alignas(8) uintptr_t handler[HANDLER_WORDS];
    if (vm_handler_enter(handler)) {
        vm_ref throwable = vm_self()->thrown;
        if (!vm_frames_catch(throwable)) {
            vm_handler_leave(handler);
            vm_throw(throwable);
        }
    }
    run();
    vm_handler_leave(handler);
}

/* Gives the words of arguments. */
static uint32_t begin_call(uint32_t address, const uint32_t *arguments)
{
    vm_method method = vm_method_at(address);
    vm_frames_start();
    for (uint32_t i = 0; i < method.argument_words; i++)
        *vm_java.top++ = arguments[i];
    push_frame(&vm_java, address, method, method.local_words);
    return method.argument_words;
}

void vm_interpret_entry(const uint32_t *arguments, uint32_t *results, uint32_t count)
{
    vm_be_alone();
    uint32_t address = vm_ask(VM_CLASS_OBJECT, vm_self()->entry);
    for (; count; count--) {
        vm_self()->calls_left = count;
        arguments += begin_call(address, arguments);
        run_with_handlers();
        for (const uint32_t *result = vm_java.link + VM_LINK_WORDS; result < vm_java.top; result++)
            *results++ = *result;
    }
}
