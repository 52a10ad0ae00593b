/* Which stream is blamed for a stack, and how `explain` marks it. The streams and stacks are made up. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/offload/blame.h"
#include "runtime/offload/explain.h"
#include "tests/unit.h"

enum { STREAM_COUNT = 3, BYTES = 500000 };

typedef struct {
    situ_session session;
    offloader owner;
    offered_method methods[STREAM_COUNT], *listed[STREAM_COUNT];
    offered_loop loops[STREAM_COUNT];
    noted_obstacle obstacle;
} made_program;

/* Streams start at lines 10, 14 and 18. The last ran on the devices. */
static int make_program(void **state)
{
    made_program *made = calloc(1, sizeof *made);
    if (!made)
        return -1;
    made->obstacle.reason = (char *)"it prints";
    for (int i = 0; i < STREAM_COUNT; i++) {
        made->methods[i] = (offered_method){.stream = {"app/Main", "main", "Main.java", 10 + 4 * i},
                                            .loops = &made->loops[i],
                                            .loop_count = 1};
        made->listed[i] = made->loops[i].method = &made->methods[i];
        loop_note *note = &made->loops[i].notes[i < 2 ? OUTCOME_UNABLE : OUTCOME_DEVICES];
        note->obstacles.items = &made->obstacle;
        note->count = note->obstacles.count = 1;
    }
    made->owner.methods.items = made->listed;
    made->owner.methods.count = STREAM_COUNT;
    made->session.offloader = &made->owner;
    *state = made;
    return 0;
}

static int free_program(void **state)
{
    free(*state);
    return 0;
}

/* Without a method, the stack has no frame of the program. */
static const offered_loop *blame(made_program *made, const char *method, int32_t line, bool is_worker)
{
    traffic_frame frame = {{"app.Main", method, "Main.java", line}, !is_worker};
    traffic_source source = {NULL, "get", &frame, method != NULL, is_worker, &made->loops[1], BYTES, 0};
    made->session.traffic.sources = &source;
    blame_list causes = {0};
    blame_find(&made->session, &causes);
    made->session.traffic.sources = NULL;
    assert_int_equal(causes.count, 1);
    assert_int_equal(causes.items->bytes, BYTES);
    const offered_loop *loop = causes.items->loop;
    vector_release(&causes);
    return loop;
}

static void a_terminal_operation_belongs_to_the_nearest_stream_above(void **state)
{
    made_program *made = *state;
    assert_ptr_equal(blame(made, "main", 10, false), &made->loops[0]);
    assert_ptr_equal(blame(made, "main", 13, false), &made->loops[0]);
    assert_ptr_equal(blame(made, "main", 15, false), &made->loops[1]);
    assert_null(blame(made, "main", 9, false));
    assert_null(blame(made, "main", 19, false));
    assert_null(blame(made, "other", 11, false));
}

static void a_worker_is_placed_by_its_lambda_or_else_by_the_last_stream(void **state)
{
    made_program *made = *state;
    assert_ptr_equal(blame(made, "lambda$main$0", 11, true), &made->loops[0]);
    assert_ptr_equal(blame(made, "helper", 90, true), &made->loops[1]);
    assert_ptr_equal(blame(made, NULL, 0, true), &made->loops[1]);
    assert_null(blame(made, "lambda$other$1", 90, true));
}

/* Gives what `explain` prints of that source. */
static void explain(made_program *made, const char *source, char *out, size_t room)
{
    int input = memfd_create("source", 0), output = memfd_create("listing", 0), saved = dup(STDOUT_FILENO);
    assert_true(input >= 0 && output >= 0 && saved >= 0);
    assert_int_equal(write(input, source, strlen(source)), strlen(source));
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", input);
    made->session.options.offload.explained_path = path;
    made->owner.session = &made->session;
    (void)fflush(stdout);
    dup2(output, STDOUT_FILENO);
    situ_status status = explain_write(&made->owner, "Main.java", &(situ_error){0});
    dup2(saved, STDOUT_FILENO);
    made->session.options.offload.explained_path = NULL;
    assert_int_equal(status, SITU_OK);
    assert_true(pread(output, out, room - 1, 0) > 0);
    close(input);
    close(output);
    close(saved);
}

static void a_stream_is_marked_to_the_end_of_its_statement(void **state)
{
    char listing[2000] = "";
    explain(*state,
            "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\nrange(0, n) // ;\n.map(i -> {\nreturn ')' + "
            "f(\");\");\n})\n.sum();\nnext();\n",
            listing, sizeof listing);
    assert_non_null(strstr(listing, "// the stream at app.Main.main(Main.java:14) stays on the host"));
    assert_non_null(strstr(listing, "begin{map}\nrange(0, n)"));
    assert_non_null(strstr(listing, ".sum();\nend{map}\nnext();"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminal_operation_belongs_to_the_nearest_stream_above),
        cmocka_unit_test(a_worker_is_placed_by_its_lambda_or_else_by_the_last_stream),
        cmocka_unit_test(a_stream_is_marked_to_the_end_of_its_statement),
    };
    return cmocka_run_group_tests(tests, make_program, free_program);
}
