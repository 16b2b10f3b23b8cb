/* Errors, notes, memory and words, for libloam-io's own use. */
#ifndef LOAM_IO_BASE_IO_H
#define LOAM_IO_BASE_IO_H

#include <loam/internal/common.h>
#include <loam/io/notes.h>

/* For a format whose option, LOAM_WITH_<option>, was off. */
#define io_left_out(error, title, option)                                                          \
    loam_fail(error, LOAM_ERROR_UNAVAILABLE,                                                       \
              "this build of Loam has no %s support; use another format, or build it with "        \
              "-DLOAM_WITH_%s=ON",                                                                 \
              title, option)

/* `notes` may be NULL. */
void loam_io_note(const loam_notes *notes, loam_note_kind kind, const char *code,
                  const char *format, ...) LOAM_PRINTF(4, 5);

/* These return NULL when memory runs out. */
char *loam_io_copy_text(const loam_context *context, const char *text);
/* `array`, or a larger copy in its place, with room for one more element than `count`. On failure
 * `array` is left as it was. */
void *loam_io_grow(const loam_context *context, void *array, int count, int *capacity, size_t size);

/* Reads "#rrggbb", and returns whether it was that. */
bool loam_io_hex_color(const char *text, uint8_t color[3]);
/* Compares ASCII letters without regard to case or locale. */
bool loam_io_same_word(const char *a, const char *b);
/* Whether it is the same word as one of `words`, which have spaces between them. */
bool loam_io_is_among(const char *word, const char *words);
static inline char loam_io_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}
static inline bool loam_io_is_digit(char c) {
    return c >= '0' && c <= '9';
}

#endif
