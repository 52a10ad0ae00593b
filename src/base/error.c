#include "base/error.h"

#include <stdarg.h>

#include "base/text.h"

void situ_error_set(situ_error *error, situ_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

situ_status situ_error_prefix(situ_error *error, const char *format, ...)
{
    char context[SITU_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    text_format_list(context, sizeof context, format, arguments);
    va_end(arguments);
    situ_error cause = *error;
    return situ_fail(error, cause.status, "%s: %s", context, cause.message);
}
