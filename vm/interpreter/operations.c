/*
 * The instructions on objects, arrays and the host, and the rarer ones on the stack and on control.
 *
 * Operands are words on the Java stack, and each function gives the stack's new top. The heap is read and
 * written in whole granules, so a store of less than 8 bytes reads its granule first.
 */
#include "vm/interpreter/operations.h"

#include "vm/heap.h"
#include "vm/math/functions.h"
#include "vm/natives.h"
#include "vm/object.h"

static uint32_t shift_of(vm_type type)
{
    return type & 3;
}

static uint32_t words_of(vm_type type)
{
    return type == VM_TYPE_PAIR ? 2 : 1;
}

static uint32_t *push_from(uint32_t *top, vm_type type, vm_address address)
{
    if (type == VM_TYPE_PAIR)
        return vm_push(top, 2, vm_load_pair(address));
    uint32_t word = vm_load_word(address & ~(vm_address)3) >> address % 4 * 8;
    if (type == VM_TYPE_BYTE)
        word = (uint32_t)(int8_t)word;
    else if (type == VM_TYPE_SHORT)
        word = (uint32_t)(int16_t)word;
    else if (type == VM_TYPE_CHAR)
        word = (uint16_t)word;
    return vm_push(top, 1, word);
}

static void store_to(vm_address address, vm_type type, const uint32_t *value)
{
    _Alignas(8) uint32_t words[2];
    if (type == VM_TYPE_PAIR) {
        vm_store_pair(address, vm_pair_at(value));
    } else if (type == VM_TYPE_WORD) {
        vm_read(words, address & ~(vm_address)7, sizeof words);
        words[address / 4 % 2] = *value;
        vm_write(address & ~(vm_address)7, words, sizeof words);
    } else {
        vm_store_bytes(address, 1U << shift_of(type), *value);
    }
}

/* The operands are the array and the index. */
static vm_address element_address(vm_type type, const uint32_t *operands)
{
    uint32_t length = vm_header_length(vm_header_of_present(operands[0]));
    if (operands[1] >= length)
        vm_raise_index((int32_t)operands[1], (int32_t)length);
    return vm_address_of(operands[0]) + VM_ELEMENTS_OFFSET + ((vm_address)operands[1] << shift_of(type));
}

static uint32_t class_of(vm_ref object)
{
    return vm_header_class(vm_header_of(object));
}

static uint32_t *put_element(vm_instruction instruction, uint32_t *operands)
{
    vm_address address = element_address(instruction.small, operands);
    if (instruction.index && operands[2])
        vm_check_store(class_of(operands[0]), operands[2]);
    store_to(address, instruction.small, operands + 2);
    return operands;
}

static vm_ref new_instance(uint32_t class, vm_granule size)
{
    vm_ref object = vm_heap_allocate(size);
    vm_store_pair(vm_address_of(object), class);
    return object;
}

static uint32_t *insert(uint32_t *top, uint32_t words, uint32_t beneath)
{
    uint32_t *bottom = top - words - beneath;
    for (uint32_t i = words + beneath; i--;)
        bottom[i + words] = bottom[i];
    for (uint32_t i = 0; i < words; i++)
        bottom[i] = top[i];
    return top + words;
}

static uint32_t switch_target(vm_instruction instruction, int32_t key)
{
    uint32_t cases = vm_java.at + sizeof instruction;
    for (uint32_t low = 0, high = instruction.index; low < high;) {
        uint32_t middle = (low + high) / 2;
        _Alignas(8) vm_case found;
        vm_read(&found, cases + middle * sizeof found, sizeof found);
        if (found.key == key)
            return found.target;
        if (found.key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return instruction.value;
}

static int64_t long_at(const uint32_t *words)
{
    return (int64_t)vm_pair_at(words);
}

__attribute__((noinline)) static uint64_t call_native(vm_native native, const uint32_t *references)
{
    const int32_t *ints = (const int32_t *)references;
    switch (native) {
    case VM_NATIVE_classOf:
        return vm_native_classOf(references[0]);
    case VM_NATIVE_componentOf:
        return vm_native_componentOf(references[0]);
    case VM_NATIVE_isSubtype:
        return (uint32_t)vm_native_isSubtype(references[0], references[1]);
    case VM_NATIVE_identityHash:
        return (uint32_t)vm_native_identityHash(references[0]);
    case VM_NATIVE_copy:
        return vm_native_copy(references[0]);
    case VM_NATIVE_length:
        return (uint32_t)vm_native_length(references[0]);
    case VM_NATIVE_newArray:
        return vm_native_newArray(references[0], ints[1]);
    case VM_NATIVE_copyElements:
        return (uint32_t)vm_native_copyElements(references[0], ints[1], references[2], ints[3], ints[4]);
    case VM_NATIVE_load:
        return (uint64_t)vm_native_load(references[0], ints[1], ints[2]);
    case VM_NATIVE_store:
        vm_native_store(references[0], ints[1], ints[2], long_at(references + 3));
        break;
    case VM_NATIVE_loadReference:
        return vm_native_loadReference(references[0], ints[1]);
    case VM_NATIVE_storeReference:
        vm_native_storeReference(references[0], ints[1], references[2]);
        break;
    case VM_NATIVE_addressOf:
        return (uint64_t)vm_native_addressOf(references[0]);
    case VM_NATIVE_peek:
        return (uint64_t)vm_native_peek(long_at(references), ints[2]);
    case VM_NATIVE_poke:
        vm_native_poke(long_at(references), ints[2], long_at(references + 3));
        break;
    case VM_NATIVE_loadRun:
        vm_native_loadRun(references[0], long_at(references + 1), long_at(references + 3),
                          long_at(references + 5));
        break;
    case VM_NATIVE_storeRun:
        vm_native_storeRun(references[0], long_at(references + 1), long_at(references + 3),
                           long_at(references + 5));
        break;
    case VM_NATIVE_backtrace:
        return vm_native_backtrace();
    case VM_NATIVE_collect:
        vm_native_collect();
        break;
    }
    return 0;
}

/* The instructions that go on to the next. */
static uint32_t *step(vm_instruction instruction, uint32_t *top)
{
    uint32_t small = instruction.small;
    uint32_t index = instruction.index;
    uint32_t value = instruction.value;
    switch (instruction.operation) {
    case VM_OP_GET_FIELD:
        return push_from(top - 1, small, vm_address_of_present(top[-1]) + value);
    case VM_OP_PUT_FIELD:
        top -= 1 + words_of(small);
        store_to(vm_address_of_present(*top) + value, small, top + 1);
        return top;
    case VM_OP_PUT_STATIC:
        top -= words_of(small);
        store_to(vm_address_of(vm_ask(0, value)) + VM_ELEMENTS_OFFSET, small, top);
        return top;
    case VM_OP_GET_ELEMENT:
        return push_from(top - 2, small, element_address(small, top - 2));
    case VM_OP_PUT_ELEMENT:
        return put_element(instruction, top - 2 - words_of(small));
    case VM_OP_LENGTH:
        return vm_push(top - 1, 1, vm_header_length(vm_header_of_present(top[-1])));
    case VM_OP_NEW:
        return vm_push(top, 1, new_instance(index, value));
    case VM_OP_NEW_ARRAYS:
        return vm_push(top - small, 1, vm_new_arrays(index, small, (const int32_t *)top - small));
    case VM_OP_INSTANCE_OF:
        return vm_push(top - 1, 1, top[-1] && vm_ask(class_of(top[-1]), value));
    case VM_OP_CAST:
        if (top[-1] && !vm_ask(class_of(top[-1]), value))
            vm_raise_cast(class_of(top[-1]), index);
        return top;
    case VM_OP_CHECK_NULL:
        vm_address_of_present(top[-1]);
        return top - 1;
    case VM_OP_THROW:
        vm_address_of_present(top[-1]);
        vm_throw(top[-1]);
    case VM_OP_ASK:
        return vm_push(top, small, vm_ask(index, value));
    case VM_OP_INSERT:
        return insert(top, small, index);
    case VM_OP_NATIVE:
        return vm_push(top, small, call_native(value, vm_java.link - index));
    case VM_OP_MATH:
        return vm_push(top, 2, ((vm_math_caller *)vm_lookup(VM_KEY(0, value)))(small, vm_java.link - index));
    default:
        return vm_push(top, small, vm_call_host(value, vm_java.link - index, index));
    }
}

uint32_t *vm_operate(vm_instruction instruction, uint32_t *top)
{
    switch (instruction.operation) {
    case VM_OP_SWITCH:
        vm_java.at = switch_target(instruction, (int32_t)top[-1]);
        return top - 1;
    case VM_OP_JSR:
        *top = vm_java.at + sizeof instruction;
        vm_java.at = instruction.value;
        return top + 1;
    case VM_OP_RET:
        vm_java.at = *(vm_java.link - instruction.index);
        return top;
    default:
        top = step(instruction, top);
        vm_java.at += sizeof instruction;
        return top;
    }
}
