/* Source text, from the snippets of material.glsl in one language. */
#include "shader/generator.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *take(loam_shader *shader, size_t size) {
    void *memory = shader->starved ? NULL : loam_arena_take(&shader->memory, size, 1);
    shader->starved = !memory;
    return memory;
}

/* A zero byte follows the last item. */
void *loam_list_add(loam_shader *shader, loam_list *list, const void *item, size_t size) {
    if (list->size + size >= list->capacity) {
        size_t capacity = 2 * (list->size + size) + 1;
        void *larger = take(shader, capacity);
        if (!larger)
            return NULL;
        list->items = list->size ? memcpy(larger, list->items, list->size) : larger;
        list->capacity = capacity;
    }
    char *added = memcpy((char *)list->items + list->size, item, size);
    added[size] = 0;
    list->size += size;
    return added;
}

const char *loam_code_text(const loam_list *list) {
    return list->items ? list->items : "";
}

void loam_code_append(loam_shader *shader, const char *text) {
    loam_list_add(shader, shader->code, text, strlen(text));
}

const char *loam_code_format(loam_shader *shader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = take(shader, size);
    if (!text)
        return "";
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *loam_code_number(loam_shader *shader, double value) {
    float wanted = (float)LOAM_CLAMP(value, -FLT_MAX / 2, FLT_MAX / 2);
    char text[48];
    for (int digits = 6; digits <= FLT_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, (double)wanted);
        if (strtof(text, NULL) == wanted)
            break;
    }
    int whole = (int)strspn(text, "-0123456789");
    const char *rest = text + whole + strcspn(text + whole, "0123456789e");
    return FORMAT("%.*s.%s%s", whole, text, *rest && *rest != 'e' ? "" : "0", rest);
}

const char *loam_code_quote(loam_shader *shader, const char *text) {
    const char *quoted = "";
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool plain = ((*at | 32) >= 'a' && (*at | 32) <= 'z') || strchr("0123456789 _-.", *at);
        quoted = plain ? FORMAT("%s%c", quoted, *at) : FORMAT("%s%%%02X", quoted, *at);
    }
    return quoted;
}

static const char *find(const loam_shader *shader, const char *snippet) {
    char mark[96];
    int length = snprintf(mark, sizeof mark, "\n//: %s\n", snippet);
    const char *found = strstr(shader->snippets, mark);
    return found ? found + length : NULL;
}

bool loam_code_has(const loam_shader *shader, const char *snippet) {
    return find(shader, snippet) != NULL;
}

const char *loam_code_fill(loam_shader *shader, const char *const *name_and_values, bool trimmed) {
    const char *at = find(shader, name_and_values[0]);
    if (!at)
        return "";
    const char *end = strstr(at, "\n//: ");
    end = end ? end + 1 : at + strlen(at);
    while (trimmed && strchr(";\n", end[-1]))
        end--;
    loam_list filled = {0};
    for (; at < end; at++) {
        const char *value = *at == '$' ? name_and_values[*++at - '0'] : NULL;
        loam_list_add(shader, &filled, value ? value : at, value ? strlen(value) : 1);
    }
    return loam_code_text(&filled);
}

void loam_shader_add_note(loam_shader *shader, bool warning, const char *text) {
    loam_shader_note note = {text, warning};
    loam_list_add(shader, &shader->notes, &note, sizeof note);
}
