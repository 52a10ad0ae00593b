#include "formats/kinds/listing.h"

#include <inttypes.h>
#include <string.h>

#include "formats/kinds/kinds.h"

/* A name comes from the file, so it must not be able to steer the terminal. */
static void print_text(const char *text, FILE *to)
{
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        bool is_high_control = next[0] == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0;
        next += is_high_control;
        if (*next < ' ' || *next == 0x7f || is_high_control)
            fprintf(to, "\\x%02x", *next);
        else
            fputc(*next, to);
    }
}

static void print_sizes(const uint64_t *sizes, const char *const *names, size_t rank, FILE *to)
{
    fputc('[', to);
    for (size_t i = 0; i < rank; i++) {
        fputs(i ? ", " : "", to);
        if (names && *names[i]) {
            print_text(names[i], to);
            fputc('=', to);
        }
        fprintf(to, "%" PRIu64, sizes[i]);
    }
    fputc(']', to);
}

static void print_variable(const variable *self, FILE *to)
{
    fputs("  ", to);
    print_text(*self->name ? self->name : "(its array)", to);
    fputs(": ", to);
    print_text(self->type, to);
    print_sizes(self->shape.dimensions, self->dimension_names, self->shape.rank, to);
    if (!self->is_plain && self->chunk[0]) {
        fputs(", chunks ", to);
        print_sizes(self->chunk, NULL, self->shape.rank, to);
    }
    fputs(*self->codecs ? ", " : "", to);
    print_text(self->codecs, to);
    if (variable_attribute(self, "scale_factor") || variable_attribute(self, "add_offset"))
        fputs(", scaled", to);
    fputs(self->refusal ? "; cannot be read: " : "", to);
    print_text(self->refusal ? self->refusal : "", to);
    fputc('\n', to);
}

/* One broken variable does not hide the others. */
static void print_named(dataset *source, const char *name, FILE *to)
{
    arena memory = {0};
    variable found;
    situ_error error;
    if (source->operations->select(source, name, &memory, &found, &error) != SITU_OK) {
        fputs("  ", to);
        print_text(name, to);
        fputs(": cannot be read: ", to);
        print_text(error.message, to);
        fputc('\n', to);
    } else {
        print_variable(&found, to);
    }
    arena_release(&memory);
}

static situ_status print_dataset(const char *path, dataset *source, FILE *to, situ_error *error)
{
    arena memory = {0};
    name_list names = {0};
    situ_status status = source->operations->list(source, &memory, &names, error);
    if (status == SITU_OK) {
        print_text(path, to);
        fprintf(to, ": %s, %zu variable%s\n", source->format, names.count, names.count == 1 ? "" : "s");
        VECTOR_EACH (name, &names)
            print_named(source, *name, to);
    }
    vector_release(&names);
    arena_release(&memory);
    return status;
}

situ_status listing_print(const char *path, FILE *to, situ_error *error)
{
    dataset *source;
    situ_status status = dataset_open(path, &source, error);
    if (status == SITU_OK) {
        status = print_dataset(path, source, to, error);
        source->operations->close(source);
    }
    return status == SITU_OK ? SITU_OK : situ_error_prefix(error, "'%s'", path);
}
