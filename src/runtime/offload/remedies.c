/*
 * Reasons are made where their causes are known, as the messages of errors, and most of those places know
 * nothing of devices or options. So a remedy is chosen here, by the first row whose phrase the reason has.
 * Many reasons only say that a loop is no nest. Where nothing but nests may go, their remedy also names the
 * option that lifts the limit.
 */
#include "runtime/offload/remedies.h"

#include <string.h>

typedef struct {
    const char *phrase;
    const char *remedy, *on_dpus, *when_filtering;
} remedy_row;

#define ANYWHERE(phrase, remedy) {phrase, remedy, remedy, remedy}
#define FOR_NESTS(phrase, remedy) \
    {phrase, remedy, remedy "; or use --device cpu or node", remedy "; or use --offload auto"}

#define SPLIT_IT "split it into several simpler loops"
#define KEEP_OUTPUT_OUT "collect the results in an array, and print or write them after the loop"
#define USE_STRICT_MATH "call StrictMath in place of Math, or use `situ run --math strict`"
#define CONVERT_IT "save the array in C order, little-endian, with the type of its class"

static const remedy_row rows[] = {
    /* Choices. */
    ANYWHERE("--offload never", "leave that option out"),
    ANYWHERE("whose last bit", USE_STRICT_MATH),
    ANYWHERE("calls java.lang.Math.", USE_STRICT_MATH),
    ANYWHERE("no statement reads a resident array", "use --offload auto"),
    ANYWHERE("it does not filter", "lower --filter-ratio, or use --offload auto"),
    ANYWHERE("for a launch alone",
             "none is needed unless it runs often: then make the loop around it able to go"),
    {"would cost more than they save", "use --offload always to send it all the same",
     "use --device cpu or node, whose processors are faster, or --offload always",
     "use --offload always to send it all the same"},
    ANYWHERE("the same rows again and again", "none is needed if the loops inside it run on the devices"),
    ANYWHERE("it has no iterations", "none is needed"),

    ANYWHERE("do better on their own", "none is needed"),

    /* What stops a worker. */
    ANYWHERE("does input or output", KEEP_OUTPUT_OUT),
    ANYWHERE("may synchronise", "use plain objects in the loop, and share its results afterwards"),
    ANYWHERE("it throws an exception", "none is needed if that is rare; otherwise test for the case first"),
    ANYWHERE("it initialises", "use that class once before the loop"),
    ANYWHERE("runs out of memory", "keep less in the loop, or raise --memory"),
    ANYWHERE("that it uses take more than", "make its large Java arrays resident, or raise --memory"),
    ANYWHERE("sending its objects", "make its large Java arrays resident, or use --offload always"),
    ANYWHERE("takes a round trip", "keep numbers in the loop, and format them after it"),
    ANYWHERE("the rows of several devices",
             "go along the rows in the outer loop, or keep the array in one file"),
    ANYWHERE("writes too many elements", "none is needed if the loops inside it run on the devices"),
    ANYWHERE("objects that it keeps",
             "keep totals or only the best results in the loop, or use --offload always"),
    ANYWHERE(
        "opens or closes one array",
        "close each array before the next is opened, or run the loop while the program has no other threads"),
    ANYWHERE("general loop cannot call", "make that call before the loop"),
    ANYWHERE("uses an array wrongly", "check its subscripts"),

    /* What no device does. */
    ANYWHERE("calls PrintStream.", KEEP_OUTPUT_OUT),
    ANYWHERE("Writer.", KEEP_OUTPUT_OUT),
    ANYWHERE("OutputStream.", KEEP_OUTPUT_OUT),
    ANYWHERE("Reader.", "read the input into an array before the loop"),
    ANYWHERE("InputStream.", "read the input into an array before the loop"),
    ANYWHERE("calls Files.", "read files before the loop, and write them after it"),
    ANYWHERE("calls System.nanoTime", "read the clock outside the loop"),
    ANYWHERE("calls System.currentTimeMillis", "read the clock outside the loop"),
    ANYWHERE("I/O", "do the input before the loop, and the output after it"),
    ANYWHERE("synchronises", "work on local variables in the loop, and take the lock once, after it"),
    ANYWHERE("monitorenter", "work on local variables in the loop, and take the lock once, after it"),
    ANYWHERE("the volatile field", "use a local variable in the loop, and the field before or after it"),
    ANYWHERE("it uses a remote object",
             "read the object's values before the loop, or make the loop its method"),
    ANYWHERE("Array.open", "open the array outside the loop that reads it"),
    ANYWHERE("cannot be linked", "put the missing class on the class path, or compile the program again"),

    /* What a nest cannot express. */
    FOR_NESTS("calls a resident array's", "use only get, set, dim and length in the loop"),
    FOR_NESTS("may come to a broken chunk", "catch the exception outside the loop"),
    FOR_NESTS("overrides", "call the method on a variable of the overriding class"),
    FOR_NESTS(" calls ", "make the call outside the loop, or write it as a small method on primitives"),
    FOR_NESTS("allocates", "allocate before the loop, and reuse the array or the variables"),
    FOR_NESTS("stores an object", "store numbers in primitive arrays, and make the objects afterwards"),
    FOR_NESTS("makes a string or a lambda", "keep numbers in the loop, and make or print the text after it"),
    FOR_NESTS("works on objects", "test and cast objects before the loop"),
    FOR_NESTS("uses an object that changes", "give each object a loop of its own"),
    FOR_NESTS("takes an object from an array",
              "take the object out before the loop, or use primitive arrays"),
    FOR_NESTS("an array of objects", "use a primitive array for each field"),
    FOR_NESTS("a variable that holds an object", "assign the variable outside the loop"),
    FOR_NESTS("more than one variable's field",
              "keep each of those fields in a local variable during the loop"),
    FOR_NESTS("a field that the loop assigns", "pass the value to the helper method as an argument"),
    FOR_NESTS("assigns to the field",
              "keep the value in a local variable, and assign the field after the loop"),
    FOR_NESTS("would initialise the class", "use that class once before the loop"),
    ANYWHERE("was initialised meanwhile", "use that class once before the loop"),
    FOR_NESTS("is not counted", "count with an int or a long, by a fixed step to a fixed bound"),
    FOR_NESTS("depends on what it stores", "find where it stops in one loop, and store in another"),
    FOR_NESTS("keeps the result of a comparison", "compare with < or > in a condition"),
    FOR_NESTS("a dimension that is not a constant", "ask for the dimension before the loop"),
    FOR_NESTS("different numbers of subscripts", "give the array the same number of subscripts everywhere"),
    FOR_NESTS("too many dimensions", "give the array fewer dimensions, or one flat subscript"),
    FOR_NESTS("a loop inside an expression", "make the inner loop a statement of its own"),
    FOR_NESTS("jumps into a loop", "write it as plain for or while loops"),
    FOR_NESTS("too tangled", SPLIT_IT),
    FOR_NESTS("it has more than", SPLIT_IT),
    FOR_NESTS("it assigns more than", SPLIT_IT),
    FOR_NESTS("too many inputs", SPLIT_IT),
    FOR_NESTS("overflows its operand stack", SPLIT_IT),
    FOR_NESTS("than a tasklet has room for", SPLIT_IT),
    FOR_NESTS("than a DPU has room for", SPLIT_IT),
    FOR_NESTS("its outer loop has more than", "go over the range in several parts"),
    ANYWHERE("it cannot be split", "put the statements on Java's arrays in a loop of their own"),

    /* The values that it was entered with. */
    ANYWHERE("a null reference",
             "give the variable an object before the loop, even if the loop never uses it"),
    ANYWHERE("an array that is closed", "close the array after the loop"),
    ANYWHERE("that it starts from cannot be read", "check the subscript of the element that it adds to"),
    FOR_NESTS("null or not rectangular", "give all rows of the Java array the same length"),
    FOR_NESTS("belongs to two host arrays", "give each row an array of its own"),
    ANYWHERE("a dimension that the array cannot give",
             "ask only for dimensions that it has and that fit an int"),
    ANYWHERE("subscripts to", "give one subscript for each dimension, or a single flat one"),
    ANYWHERE("which shares a file with", "use one array for that file in the loop, or write to another file"),
    ANYWHERE("may write cannot be written", "make the file writable, or write to another array"),
    ANYWHERE("of what it consumes", "start from a local variable, and store it after the loop"),
    ANYWHERE("it changes what it consumes", "write to another array, or let the loop run to its end"),
    ANYWHERE("must be checked to fit", "write to an array whose elements have the type of its class"),
    ANYWHERE("Fortran order", CONVERT_IT),
    FOR_NESTS("DPUs do not convert", CONVERT_IT),

    /* The devices. */
    ANYWHERE("in the middle of a call", "run the loop after that remote call has returned"),
    ANYWHERE("has no room for",
             "make the Java arrays that it uses resident, or on a cpu or node raise --memory"),
};

static const remedy_row last_resort = FOR_NESTS("", "move that out of the loop that reads the array");

static bool has_dpus(const situ_session *session)
{
    return session->facts.architecture == DEVICE_ARCHITECTURE_DPU;
}

bool remedy_is_limited_to_nests(const situ_session *session)
{
    offload_mode mode = session->options.offload.mode;
    return has_dpus(session) || mode == OFFLOAD_SIZES || mode == OFFLOAD_ELEMENTS;
}

static const remedy_row *find_row(const char *reason)
{
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (strstr(reason, rows[i].phrase))
            return &rows[i];
    }
    return &last_resort;
}

const char *remedy_for_reason(const situ_session *session, const char *reason)
{
    const remedy_row *row = find_row(reason);
    if (!remedy_is_limited_to_nests(session))
        return row->remedy;
    return has_dpus(session) ? row->on_dpus : row->when_filtering;
}

const char *remedy_for_call(const char *method_name)
{
    if (strcmp(method_name, "toArray") == 0 || strcmp(method_name, "copyTo") == 0)
        return "read the elements with get in a loop, which can go to the data";
    if (strcmp(method_name, "copyFrom") == 0)
        return "compute the elements in a loop that sets them, which can go to the data";
    return "do this work in a for loop, which can go to the data";
}
