/* Failure is a value: described once, where the cause is known, and handed up unchanged. */
#ifndef SITU_BASE_ERROR_H
#define SITU_BASE_ERROR_H

typedef enum {
    SITU_OK,
    SITU_NO_MEMORY,      /* the host's memory ran out */
    SITU_INVALID,        /* bad input: a broken file, a wrong argument */
    SITU_NOT_FOUND,      /* a class, member, symbol or file that is not there */
    SITU_UNSUPPORTED,    /* valid input that Situ cannot run */
    SITU_LIMIT,          /* past a stated limit of size or nesting */
    SITU_UNAVAILABLE,    /* a library, hardware or a system resource is missing */
    SITU_DEVICE_FAULT,   /* a device stopped abnormally */
    SITU_JAVA_EXCEPTION, /* the calling thread has a pending Java exception, which is the cause */
    SITU_INTERNAL,       /* a bug in Situ */
} situ_status;

enum { SITU_MESSAGE_BYTES = 1024 };

typedef struct {
    situ_status status;
    char message[SITU_MESSAGE_BYTES];
} situ_error;

void situ_error_set(situ_error *error, situ_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "CONTEXT: " before the message and returns the error's status. */
situ_status situ_error_prefix(situ_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Describes a failure and yields its status. A macro, so that static analysis sees the value. */
#define situ_fail(error, status, ...) (situ_error_set((error), (status), __VA_ARGS__), (status))
#define situ_fail_memory(error) situ_fail((error), SITU_NO_MEMORY, "the host is out of memory")

/* Returns from the enclosing function if the call fails. */
#define SITU_TRY(call)                     \
    do {                                   \
        situ_status tried_status = (call); \
        if (tried_status != SITU_OK)       \
            return tried_status;           \
    } while (0)

#endif
