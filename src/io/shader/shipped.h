/* The files of engines/, which are built in, and text that is written for an engine to read. Each
 * call that takes an open file reports a failure when that is closed. */
#ifndef LOAM_IO_SHADER_SHIPPED_H
#define LOAM_IO_SHADER_SHIPPED_H

#include "base/io.h"

#include <loam/io/files.h>

typedef struct shipped_file {
    const char *name, *text; /* the name is relative to engines/ */
} shipped_file;

extern const shipped_file loam_io_shipped_files[]; /* ends with {0} */

const char *loam_io_shipped(const char *name);
/* Writes `*text` up to its next field, such as "$a", and moves it past that. Returns the field's
 * letter, or 0 at the end. */
char loam_io_next_field(loam_output *output, const char **text);

void loam_io_print(loam_output *output, const char *format, ...) LOAM_PRINTF(2, 3);

/* A number that reads back as the same float, with a point in every locale. */
typedef struct io_decimal {
    char text[32];
} io_decimal;

io_decimal loam_io_decimal(double value);

#endif
