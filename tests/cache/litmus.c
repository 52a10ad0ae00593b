#include "tests/cache/litmus.h"

#include <string.h>

/* R and W are relaxed, SR and SW strict; x1 is the variable and its value; all start at 0. */
static const struct {
    const char *name;
    bool allowed;
    const char *trace;
} traces[LITMUS_TESTS] = {
    {"1", true, "Rx1 Wx2 / Rx2 Wx1"},
    {"2", false, "SRx1 SWx2 / SRx2 SWx1"},
    {"3", true, "Wx1 Wy1 / Ry1 Rx0"},
    {"4", true, "Wx1 Ry0 / Wy1 Rx0"},
    {"5", false, "SWx2 SRx1 / SWx1 SRx2"},
    {"6", true, "Wx1 SWy1 Wx2 / Rx2 Rx1"},
    {"7", false, "Wx1 SWy1 Wx2 / Rx2 Wx3 Rx1"},
    {"8", false, "Wx1 Wx2 / SRx2 SRx1"},
    {"9", true, "Wx1 Wy1 / SRy1 SRx0"},
    {"10", true, "Wx1 SWy1 / Ry1 Rx1 Rx0"},
    {"11", false, "Wx1 notify wait / notify wait Rx0"},
    {"12", false, "Wx1 notify Ry0 / Wy1 notify Rx0"},
    {"A", false, "Wx1 Rx0"},
    {"B", false, "Wx1 SWy1 / Rx0 SRy1 Rx0"},
    {"C", true, "Wx1 SWy1 / Ry1 Rx0"},
    {"D", false, "SWx1 Ry0 / SWy1 Rx0"},
    {"E", false, "Wx1 SRy0 / Wy1 SRx0"},
    {"F", false, "Wx1 fence Ry0 / Wy1 fence Rx0"},
    {"G", false, "SWx1 / SWy1 / SRx1 SRy0 / SRy1 SRx0"},
    {"H", false, "Wx1 SWy1 / SRy1 SWz1 / SRz1 Rx0"},
};

static litmus_step parse_step(const char *word)
{
    if (*word == 'f')
        return (litmus_step){.action = LITMUS_FENCE};
    if (*word == 'n')
        return (litmus_step){.action = LITMUS_NOTIFY};
    if (*word == 'w')
        return (litmus_step){.action = LITMUS_WAIT};
    bool strict = *word == 'S';
    word += strict;
    return (litmus_step){*word == 'R' ? LITMUS_READ : LITMUS_WRITE, strict, (size_t)(word[1] - 'x'),
                         word[2] - '0'};
}

static void end_with(litmus_test *test, size_t thread, litmus_action action)
{
    for (size_t step = 0; step < test->step_counts[thread]; step++)
        if (test->steps[thread][step].action == action)
            return;
    test->steps[thread][test->step_counts[thread]++] = (litmus_step){.action = action};
}

litmus_test litmus_get(size_t index)
{
    litmus_test test = {.name = traces[index].name, .allowed = traces[index].allowed, .thread_count = 1};
    for (const char *word = traces[index].trace; *word; word += strspn(word, " ")) {
        size_t thread = test.thread_count - 1;
        if (*word == '/')
            test.thread_count++;
        else
            test.steps[thread][test.step_counts[thread]++] = parse_step(word);
        word += strcspn(word, " ");
    }
    for (size_t thread = 0; thread < LITMUS_THREADS; thread++) {
        end_with(&test, thread, LITMUS_NOTIFY);
        end_with(&test, thread, LITMUS_WAIT);
    }
    return test;
}
