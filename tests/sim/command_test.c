/* situ sim, as a user runs it. */
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/sim/files.h"
#include "tests/sim/rig.h"

typedef struct {
    pid_t process;
    test_file output_file;
    test_file errors_file;
    int status;
    char output[4096];
    char errors[4096];
} command;

static void start(command *run, const char *const *arguments)
{
    run->output_file = file_of("", 0);
    run->errors_file = file_of("", 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, run->output_file.path, O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, run->errors_file.path, O_WRONLY, 0);
    assert_int_equal(
        posix_spawn(&run->process, SITU_COMMAND, &actions, NULL, (char *const *)arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
}

static void finish(command *run)
{
    assert_int_equal(waitpid(run->process, &run->status, 0), run->process);
    file_read(&run->output_file, run->output, sizeof run->output);
    file_read(&run->errors_file, run->errors, sizeof run->errors);
}

static void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' lacks '%s'", text, part);
}

#define START(run, ...) start(run, (const char *[]){"situ", "sim", __VA_ARGS__, NULL})
#define RUN(run, exit_status, ...) \
    (START(run, __VA_ARGS__), finish(run), assert_int_equal((run)->status, (exit_status) << 8))

/* Copies 16 bytes from `input` in MRAM to `output` in WRAM. */
static test_file copier(void)
{
    const dpu_instruction code[] = {MOVE(0, 32), RI(CALL, 23, DPU_ZERO, 3), STOP, DMA(LDMA, 0, 0, 16),
                                    RI(CALL, DPU_ZERO, 23, 0)};
    const dpu_symbol symbols[] = {{"main", DPU_IRAM, 0, 24, false},
                                  {"fetch", DPU_IRAM, 24, 16, false},
                                  {"input", DPU_MRAM, 32, 16, false},
                                  {"output", DPU_WRAM, 32, 16, false}};
    return file_of_program(
        code, COUNT_OF(code),
        (dpu_program){.tasklets = 1, .symbols = symbols, .symbol_count = COUNT_OF(symbols)});
}

static void data_goes_in_and_out_at_any_offset(void **state)
{
    (void)state;
    test_file program = copier();
    test_file stats = file_of("", 0);
    char whole[64];
    char part[64];
    (void)snprintf(whole, sizeof whole, "input=%s", file_of("0123456789abcdef", 16).path);
    (void)snprintf(part, sizeof part, "input+0x7=%s", file_of("XYZ", 3).path);
    command run;
    RUN(&run, 0, program.path, "--set", whole, "--set", part, "--get", "output+5:6=-", "--get", "output+13=-",
        "--stats", stats.path);
    assert_string_equal(run.output, "56XYZadef");
    assert_contains(run.errors, "5 instructions, 1 DMAs of 16 bytes, 110 cycles");
    file_read(&stats, run.output, sizeof run.output);
    assert_contains(run.output, "\"dma_bytes\": 16");
}

static void code_is_listed_traced_and_profiled_by_symbol(void **state)
{
    (void)state;
    test_file program = copier();
    command run;
    RUN(&run, 0, "--disassemble", program.path);
    assert_contains(run.output, "fetch:\n    0x003  700001000000  ldma r0, r0, 0x1\n");
    RUN(&run, 0, program.path, "--trace", "-", "--profile");
    assert_contains(run.output, "        22  0 0x003 fetch+0  ldma r0, r0, 0x1\n");
    assert_contains(run.errors, "2   40.0%            1             16  fetch\n");
}

#define REFUSES(exit_status, expected, ...) \
    (RUN(&run, exit_status, __VA_ARGS__), assert_contains(run.errors, expected))

static void bad_input_is_refused_with_its_cause(void **state)
{
    (void)state;
    test_file program = copier();
    test_file text = file_of("text", 4);
    command run;
    REFUSES(2, "name the DPU program", "--profile");
    REFUSES(2, "unknown option '--fast'", program.path, "--fast");
    REFUSES(2, "--get needs a value", program.path, "--get");
    REFUSES(2, "expected --get SYMBOL", program.path, "--get", "output:-1=-");
    REFUSES(2, "a whole number above 0, not '1e9'", program.path, "--cycle-limit", "1e9");
    REFUSES(1, "not an ELF file", text.path);
    REFUSES(1, "for another processor", SITU_COMMAND);
    REFUSES(1, "cannot open absent.dpu", "absent.dpu");
    REFUSES(1, "no symbol 'result'", program.path, "--get", "result=-");
    REFUSES(1, "past the 16 bytes of 'output'", program.path, "--get", "output+9:8=-");
    REFUSES(1, "longer than the 16 bytes", program.path, "--set", "input=/dev/zero");
    REFUSES(1, "cannot write /dev/full", program.path, "--get", "output=/dev/full");
    REFUSES(1, "no chip 'v3'", program.path, "--chip", "v3");
    REFUSES(1, "in fetch: DPU 0: tasklet 0, pc 0x3", program.path, "--cycle-limit", "20");
}

static void an_interrupt_ends_an_endless_loop(void **state)
{
    (void)state;
    test_file program = file_of_program(&(dpu_instruction)JUMP(0), 1, (dpu_program){.tasklets = 1});
    command run;
    START(&run, program.path, "--trace", "-", "--cycle-limit", "100000000");
    while (file_read(&run.output_file, run.output, sizeof run.output) == 0 &&
           waitpid(run.process, NULL, WNOHANG) == 0)
        usleep(1000);
    assert_int_equal(kill(run.process, SIGINT), 0);
    finish(&run);
    assert_contains(run.errors, "tasklet 0, pc 0x0 (call zero, zero, 0x0): interrupted");
    assert_true(WIFSIGNALED(run.status));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_goes_in_and_out_at_any_offset),
        cmocka_unit_test(code_is_listed_traced_and_profiled_by_symbol),
        cmocka_unit_test(bad_input_is_refused_with_its_cause),
        cmocka_unit_test(an_interrupt_ends_an_endless_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
