#include "shader/shipped.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *loam_io_shipped(const char *name) {
    const shipped_file *file = loam_io_shipped_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->text;
}

char loam_io_next_field(loam_output *output, const char **text) {
    size_t length = strcspn(*text, "$");
    loam_output_write(output, *text, length, NULL);
    *text += length;
    if (!**text)
        return 0;
    *text += 2;
    return (*text)[-1];
}

void loam_io_print(loam_output *output, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    loam_output_write(output, text, strlen(text), NULL);
}

io_decimal loam_io_decimal(double value) {
    io_decimal number;
    snprintf(number.text, sizeof number.text, "%.9g", value);
    char *point = strpbrk(number.text, ",.e");
    if (!point)
        snprintf(number.text, sizeof number.text, "%.0f.0", value);
    else if (*point == ',')
        *point = '.';
    return number;
}
