/* Drives cpu devices through the protocol, with the real runtime and the hand-written unit in unit.ll. */
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>

#include "compiler/ir/cpu_lowering.h"
#include "runtime/engine/loader.h"
#include "vm/protocol.h"

enum { DEVICE_COUNT = 3, ADD_ANSWER = 20, CATCH = 21, ASKED_BY_ADD_ANSWER = 100, THROWABLE = 0x200 };

static const uint32_t all_devices[DEVICE_COUNT] = {0, 1, 2};
static const uint64_t memory_bytes = (uint64_t)6 << 30;

typedef struct {
    situ_counters counters;
    situ_error error;
    device_set *devices;
    loader *code;
    uint32_t unit;
} fixture;

static LLVMMemoryBufferRef compile_unit(situ_error *error)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef text;
    LLVMModuleRef module;
    LLVMTargetRef target;
    char *message = NULL;
    char *triple = LLVMGetDefaultTargetTriple();
    if (LLVMCreateMemoryBufferWithContentsOfFile("unit.ll", &text, &message) ||
        LLVMParseIRInContext(context, text, &module, &message) ||
        LLVMGetTargetFromTriple(triple, &target, &message)) {
        fail_msg("%s", message);
        return NULL;
    }
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelDefault,
                                                           LLVMRelocPIC, LLVMCodeModelSmall);
    assert_ok(cpu_lower_module(module, error), *error);
    LLVMMemoryBufferRef object;
    assert_false(LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object));
    LLVMDisposeTargetMachine(machine);
    LLVMDisposeMessage(triple);
    LLVMContextDispose(context);
    return object;
}

static void write_order(fixture *test, uint32_t device, vm_order order)
{
    assert_ok(device_write(test->devices, DEVICE_CONTROL,
                           VM_CONTROL_ADDRESS + offsetof(vm_control_block, order), sizeof order,
                           &(device_transfer){device, &order}, 1, &test->error),
              test->error);
}

static vm_reply read_reply(fixture *test, uint32_t device)
{
    vm_reply reply;
    assert_ok(device_read(test->devices, DEVICE_CONTROL, VM_CONTROL_ADDRESS, sizeof reply,
                          &(device_transfer){device, &reply}, 1, &test->error),
              test->error);
    return reply;
}

static vm_reply run(fixture *test, uint32_t device, vm_order order)
{
    write_order(test, device, order);
    assert_ok(device_launch(test->devices, &device, 1, &test->error), test->error);
    return read_reply(test, device);
}

static vm_order answer(uint64_t value)
{
    return (vm_order){VM_RESUME | VM_ORDER_ANSWER, 0, {(uint32_t)value, value >> 32}};
}

static vm_reply call(fixture *test, uint32_t device, uint16_t entry, uint32_t first, uint32_t second)
{
    vm_reply reply = run(test, device, (vm_order){VM_ORDER_CALL, entry, {first, second}});
    if (reply.kind != VM_REPLY_QUESTION || reply.words[0] != entry)
        return reply;
    const loader_operations *operations = test->code->operations;
    const char *symbol = entry == CATCH ? "catch" : "add_answer";
    uint64_t address;
    assert_ok(operations->install(test->code, test->unit, &device, 1, &test->error), test->error);
    assert_ok(operations->address(test->code, test->unit, symbol, device, &address, &test->error),
              test->error);
    return run(test, device, answer(address));
}

static void expect(vm_reply reply, vm_reply_kind kind, uint32_t word)
{
    assert_int_equal(reply.kind, kind);
    assert_int_equal(reply.words[0], word);
}

static int set_up(void **state)
{
    fixture *test = *state = calloc(1, sizeof *test);
    situ_error *error = &test->error;
    device_options options = {.kind = "cpu", .count = DEVICE_COUNT, .memory_bytes = memory_bytes};
    assert_ok(device_set_open(&options, &test->counters, &test->devices, error), *error);
    assert_ok(loader_create_cpu(test->devices, &test->code, error), *error);
    assert_ok(test->code->operations->start(test->code, all_devices, DEVICE_COUNT, error), *error);
    for (uint32_t device = 0; device < DEVICE_COUNT; device++)
        run(test, device,
            (vm_order){VM_ORDER_START, 0, {(uint32_t)memory_bytes, memory_bytes >> 32, 1 << 20}});
    LLVMMemoryBufferRef object = compile_unit(error);
    assert_ok(test->code->operations->add(test->code, LLVMGetBufferStart(object), LLVMGetBufferSize(object),
                                          &test->unit, error),
              *error);
    LLVMDisposeMemoryBuffer(object);
    return 0;
}

static int tear_down(void **state)
{
    fixture *test = *state;
    test->code->operations->destroy(test->code);
    device_set_close(test->devices);
    free(test);
    return 0;
}

static void devices_keep_apart_and_reach_past_4_gb(void **state)
{
    fixture *test = *state;
    const uint64_t address = memory_bytes - sizeof(uint64_t);
    for (uint32_t device = 0; device < DEVICE_COUNT; device++) {
        uint64_t word = 1000 * device;
        assert_ok(device_write(test->devices, DEVICE_MEMORY, address, sizeof word,
                               &(device_transfer){device, &word}, 1, &test->error),
                  test->error);
        expect(call(test, device, ADD_ANSWER, address >> VM_CPU_REF_SHIFT, 0), VM_REPLY_QUESTION,
               ASKED_BY_ADD_ANSWER);
        write_order(test, device, answer(device + 1));
    }
    /* Each goes on from where it waited, maybe on another thread. */
    assert_ok(device_launch(test->devices, all_devices, DEVICE_COUNT, &test->error), test->error);
    for (uint32_t device = 0; device < DEVICE_COUNT; device++)
        expect(read_reply(test, device), VM_REPLY_DONE, 1001 * device + 1);
}

static size_t read_sites(fixture *test, uint32_t *sites)
{
    uint32_t frame_count = run(test, 0, (vm_order){.command = VM_RESUME | VM_ORDER_TRACE}).words[0];
    uint64_t frames[VM_MAX_TRACE_FRAMES];
    assert_ok(device_read(test->devices, DEVICE_MEMORY, VM_EXCHANGE_AREA, sizeof frames,
                          &(device_transfer){0, frames}, 1, &test->error),
              test->error);
    size_t count = 0;
    for (uint32_t i = 0, unit; i < frame_count; i++)
        count += test->code->operations->site(test->code, 0, frames[i], &unit, &sites[count]);
    return count;
}

static vm_reply throw(fixture * test)
{
    return run(test, 0, (vm_order){VM_RESUME | VM_ORDER_THROW, 0, {THROWABLE}});
}

static void a_backtrace_names_every_site(void **state)
{
    fixture *test = *state;
    for (uint32_t first = 0; first < 2; first++) {
        expect(call(test, 0, CATCH, 2, first), VM_REPLY_RAISE, VM_RAISE_DIVISION);
        uint32_t sites[VM_MAX_TRACE_FRAMES];
        const uint32_t expected[] = {first ? 8 : 100009, 7, 7, 3};
        assert_int_equal(read_sites(test, sites), 4);
        assert_memory_equal(sites, expected, sizeof expected);
        expect(throw(test), VM_REPLY_DONE, 2);
    }
}

static void only_endless_recursion_overflows(void **state)
{
    fixture *test = *state;
    expect(call(test, 0, CATCH, UINT32_MAX, 0), VM_REPLY_RAISE, VM_RAISE_STACK_OVERFLOW);
    uint32_t sites[VM_MAX_TRACE_FRAMES] = {0};
    assert_true(read_sites(test, sites) > VM_MAX_TRACE_FRAMES - 10);
    assert_int_equal(sites[0], 7);
    expect(throw(test), VM_REPLY_DONE, UINT32_MAX);
    expect(call(test, 0, CATCH, 100000, 0), VM_REPLY_RAISE, VM_RAISE_DIVISION);
}

static void an_abandoned_call_leaves_no_handler(void **state)
{
    fixture *test = *state;
    expect(call(test, 0, CATCH, 2, 0), VM_REPLY_RAISE, VM_RAISE_DIVISION);
    expect(call(test, 0, ADD_ANSWER, 0, 0), VM_REPLY_QUESTION, ASKED_BY_ADD_ANSWER);
    expect(throw(test), VM_REPLY_THREW, THROWABLE);
}

static void bad_requests_are_errors(void **state)
{
    fixture *test = *state;
    situ_error *error = &test->error;
    const loader_operations *operations = test->code->operations;
    uint64_t word;
    assert_int_equal(operations->address(test->code, test->unit, "absent", 0, &word, error), SITU_INVALID);
    assert_non_null(strstr(error->message, "absent"));
    assert_int_equal(operations->add(test->code, "text", 4, &test->unit, error), SITU_INVALID);
    assert_int_equal(device_load(test->devices, all_devices, 1, "text", 4, error), SITU_INVALID);
    assert_int_equal(
        device_read(test->devices, DEVICE_CONTROL, 0, sizeof word, &(device_transfer){0, &word}, 1, error),
        SITU_INVALID);
    device_set *other;
    assert_int_equal(
        device_set_open(&(device_options){.kind = "cpu", .memory_bytes = 1}, &test->counters, &other, error),
        SITU_LIMIT);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(devices_keep_apart_and_reach_past_4_gb),
        TEST(a_backtrace_names_every_site),
        TEST(only_endless_recursion_overflows),
        TEST(an_abandoned_call_leaves_no_handler),
        TEST(bad_requests_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
