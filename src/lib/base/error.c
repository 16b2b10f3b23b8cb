#include "base/base.h"

#include <stdio.h>
#include <string.h>

void loam_text_format(char *text, size_t size, const char *format, va_list arguments) {
    if ((size_t)vsnprintf(text, size, format, arguments) < size)
        return;
    size_t end = size - 1;
    while (end > 0 && ((unsigned char)text[end - 1] & 0xc0) == 0x80)
        end--;
    text[end > 0 && (unsigned char)text[end - 1] >= 0xc0 ? end - 1 : end] = '\0';
}

void loam_error_set(loam_error *error, loam_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    loam_text_format(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void loam_error_prefix(loam_error *error, const char *format, ...) {
    if (!error)
        return;
    char prefix[8192], message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    loam_text_format(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    memcpy(message, error->message, sizeof message);
    /* A long path must not push the cause out of the message. */
    size_t length = strlen(prefix), skip = length > 400 ? length - 400 : 0;
    while (((unsigned char)prefix[skip] & 0xc0) == 0x80)
        skip++;
    loam_error_set(error, error->status, "%s%s: %s", skip ? "..." : "", prefix + skip, message);
}

loam_status loam_reader_result(loam_status status, const loam_error *reason, loam_error *error) {
    if (status == LOAM_OK)
        return LOAM_OK;
    if (reason->message[0] == '\0')
        return loam_fail(error, status, "the surface's `read` failed, and did not say why");
    return loam_fail(error, status, "%.*s", (int)sizeof reason->message - 1, reason->message);
}
