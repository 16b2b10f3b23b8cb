#include "base/io.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As vsnprintf, but text that does not fit ends with a whole UTF-8 letter. */
IO_PRINTF(3, 0)
static void format_text(char *text, size_t size, const char *format, va_list arguments) {
    if (vsnprintf(text, size, format, arguments) < (int)size)
        return;
    size_t last = size - 2;
    while (last > 0 && ((unsigned char)text[last] & 0xC0U) == 0x80)
        last--;
    text[last] = 0;
}

void loam_io_error(loam_error *error, loam_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    format_text(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void loam_io_prefix(loam_error *error, const char *prefix) {
    if (!error)
        return;
    char message[sizeof error->message];
    memcpy(message, error->message, sizeof message);
    /* A long path must not push the cause out of the message. */
    size_t length = strlen(prefix), skip = length > 400 ? length - 400 : 0;
    while (((unsigned char)prefix[skip] & 0xC0U) == 0x80)
        skip++;
    loam_io_error(error, error->status, "%s%s: %s", skip ? "..." : "", prefix + skip, message);
}

void loam_io_note(const loam_notes *notes, loam_note_kind kind, const char *code,
                  const char *format, ...) {
    if (!notes || !notes->report)
        return;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    format_text(text, sizeof text, format, arguments);
    va_end(arguments);
    notes->report(notes->user, &(loam_note){kind, code, text});
}

static size_t size_of(const void *desc) {
    size_t size;
    memcpy(&size, desc, sizeof size);
    return size;
}

loam_status loam_io_desc_read(void *ours, size_t size, const void *theirs, const char *type,
                              loam_error *error) {
    if (!theirs)
        return io_invalid(error, "the %s is NULL", type);
    size_t given = size_of(theirs);
    if (given <= sizeof given || given > size || given % sizeof(void *) != 0)
        return io_invalid(error, "struct_size is %zu: set it to sizeof(%s), which is %zu here",
                          given, type, size);
    memcpy(ours, theirs, given);
    memcpy(ours, &size, sizeof size);
    return LOAM_OK;
}

void loam_io_desc_write(void *theirs, const void *ours, size_t size) {
    size_t shared = IO_MIN(size_of(theirs), size);
    if (shared > sizeof size)
        memcpy((char *)theirs + sizeof size, (const char *)ours + sizeof size,
               shared - sizeof size);
}

bool loam_io_hex_color(const char *text, uint8_t color[3]) {
    if (strlen(text) != 7 || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return false;
    unsigned long bits = strtoul(text + 1, NULL, 16);
    for (int k = 0; k < 3; k++)
        color[k] = (uint8_t)(bits >> (16 - 8 * k));
    return true;
}

void *loam_io_zeroed(const loam_context *context, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size)
        return NULL;
    void *memory = loam_context_allocate(context, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

char *loam_io_copy_text(const loam_context *context, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = loam_context_allocate(context, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void *loam_io_grow(const loam_context *context, void *array, int count, int *capacity,
                   size_t size) {
    if (count < *capacity)
        return array;
    if (count > INT32_MAX / 4)
        return NULL;
    int larger = 2 * count + 8;
    void *copy = loam_io_zeroed(context, (size_t)larger, size);
    if (!copy)
        return NULL;
    if (array)
        memcpy(copy, array, (size_t)count * size);
    loam_context_release(context, array);
    *capacity = larger;
    return copy;
}

bool loam_io_same_word(const char *a, const char *b) {
    while (*a && loam_io_lower(*a) == loam_io_lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

bool loam_io_is_among(const char *word, const char *words) {
    for (size_t length = 0; (length = strcspn(words, " "));
         words += length + (words[length] != 0)) {
        size_t same = 0;
        while (same < length && loam_io_lower(word[same]) == loam_io_lower(words[same]))
            same++;
        if (same == length && !word[same])
            return true;
    }
    return false;
}
