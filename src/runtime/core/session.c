#include "runtime/core/session.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void session_warn(situ_session *session, const char *format, ...)
{
    char text[SITU_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    if (table_get(&session->warnings, text, strlen(text)))
        return;
    table_put(&session->warnings, text, strlen(text), session);
    progress_erase(session->progress);
    fprintf(stderr, "situ: warning: %s\n", text);
}
