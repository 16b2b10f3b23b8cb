#include "base/io.h"

#include <stdlib.h>
#include <string.h>

void loam_io_note(const loam_notes *notes, loam_note_kind kind, const char *code,
                  const char *format, ...) {
    if (!notes || !notes->report)
        return;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    loam_text_format(text, sizeof text, format, arguments);
    va_end(arguments);
    notes->report(notes->user, &(loam_note){kind, code, text});
}

bool loam_io_hex_color(const char *text, uint8_t color[3]) {
    if (strlen(text) != 7 || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return false;
    unsigned long bits = strtoul(text + 1, NULL, 16);
    for (int k = 0; k < 3; k++)
        color[k] = (uint8_t)(bits >> (16 - 8 * k));
    return true;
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
    void *copy = loam_allocate_zeroed(context, (size_t)larger, size);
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
