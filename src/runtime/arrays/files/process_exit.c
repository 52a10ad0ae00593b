#include "runtime/arrays/files/process_exit.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "runtime/arrays/files/draft.h"

static atomic_bool is_watching, allows_drafts, has_loss;

/* In glibc a handler may call exit again, which runs the remaining handlers and ends with the new status. */
static void end(int status, void *unused)
{
    (void)unused;
    if (status == 0 && allows_drafts && !drafts_finish_left())
        has_loss = true;
    drafts_report();
    if ((status & 0xff) == 0 && has_loss)
        exit(EXIT_FAILURE);
}

situ_status process_exit_watch(situ_error *error)
{
    if (atomic_exchange(&is_watching, true) || on_exit(end, NULL) == 0)
        return SITU_OK;
    is_watching = false;
    return situ_fail_memory(error);
}

void process_exit_note(process_exit_event event)
{
    *(event == PROCESS_EXIT_COMPLETED ? &allows_drafts : &has_loss) = true;
}
