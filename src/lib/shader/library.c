/* The shader library as it is built in, and the part of it that a material reaches. */
#include "shader/generator.h"

typedef struct library_file {
    const char *name, *text;
} library_file;

#include "shader_files.inc"

static const char *const extensions[] = {".glsl", ".hlsl", ".wgsl", ".gdshaderinc"};

const char *loam_library_file(const loam_shader *shader, const char *stem) {
    size_t length = strlen(stem);
    for (const library_file *file = files; file < files + LOAM_COUNT(files); file++)
        if (strncmp(file->name, stem, length) == 0 &&
            strcmp(file->name + length, extensions[shader->desc.language]) == 0)
            return file->text;
    return "";
}

const char *loam_shader_library(loam_language language, int index, const char **name) {
    for (int i = 0; i < LOAM_COUNT(files) && (unsigned)language <= LOAM_LANGUAGE_GODOT; i++) {
        if (strchr(files[i].name, '/') ||
            strcmp(strchr(files[i].name, '.'), extensions[language]) != 0 || index-- != 0)
            continue;
        if (name)
            *name = files[i].name;
        return files[i].text;
    }
    return NULL;
}

/* A function, struct or constant with the comments before it, or a line for the preprocessor. */
typedef struct chunk {
    const char *comments, *code, *end;
    const char *name; /* NULL if it defines nothing of Loam's, and always stays */
    size_t length;
    bool library, reached;
} chunk;

/* The next of Loam's identifiers outside comments; NULL if there is none before `end`. */
static const char *next_name(const char *at, const char *end, size_t *length) {
    for (; at < end; at += LOAM_MAX(*length, 1)) {
        *length = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (strncmp(at, "//", 2) == 0)
            *length = strcspn(at, "\n");
        else if (!strncmp(at, "loam_", 5) || !strncmp(at, "Loam", 4) || !strncmp(at, "LOAM_", 5))
            return at;
    }
    return NULL;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return *at ? at + 1 : at;
}

/* WGSL has no preprocessor, so there the marks and the lines between them are comments. */
const char *loam_library_for_surface(loam_shader *shader) {
    static const char opening[] = "#ifdef LOAM_MESHES\n";
    size_t hidden = shader->desc.language == LOAM_LANGUAGE_WGSL ? 2 : 0;
    const char *at = loam_library_file(shader, "loam");
    loam_list text = {0};
    for (const char *mark; (mark = strstr(at, opening)); at = next_line(at)) {
        loam_list_add(shader, &text, at, (size_t)(mark - at) - hidden);
        for (at = next_line(mark); at[hidden] != '#'; at = next_line(at))
            if (loam_shader_on_mesh(shader))
                loam_list_add(shader, &text, at + hidden, (size_t)(next_line(at) - at) - hidden);
    }
    loam_list_add(shader, &text, at, strlen(at));
    return loam_code_text(&text);
}

static chunk read_chunk(const char *at, const char *end) {
    chunk it = {.comments = at, .library = true};
    while (at < end && (*at == '\n' || *at == '/'))
        at = next_line(at);
    it.code = at;
    /* Whatever belongs to it is indented, but for its closing brace. */
    while (at < end && (at == it.code || *at == ' ' || *at == '}' ||
                        (*at == '\n' && at[strspn(at, "\n")] == ' ')))
        at = next_line(at);
    it.end = at;
    for (at = it.code; *it.code != '#' && (it.name = next_name(at, it.end, &it.length));) {
        at = it.name + it.length;
        if (strchr("({=:", at[*at == ' ']))
            break;
    }
    return it;
}

static bool is_named(const chunk *it, const char *name, size_t length) {
    return it->name && name && it->length == length && memcmp(it->name, name, length) == 0;
}

static void reach(chunk *chunks, size_t count, const char *at, const char *end) {
    for (size_t length; (at = next_name(at, end, &length)); at += length) {
        for (chunk *it = chunks; it < chunks + count; it++) {
            if (!it->reached && is_named(it, at, length)) {
                it->reached = true;
                reach(chunks, count, it->code, it->end);
            }
        }
    }
}

static chunk replaced(chunk it, const char *replacements) {
    for (const char *at = replacements, *end = at + strlen(at); at < end;) {
        chunk other = read_chunk(at, end);
        if (is_named(&it, other.name, other.length)) {
            it.code = other.code;
            it.end = other.end;
        }
        at = other.end;
    }
    return it;
}

/* Without comments, and with simple statements side by side as far as they fit. */
static void append_bare(loam_shader *shader, const chunk *it) {
    int column = 0, open_indent = -1;
    for (const char *line = it->code; line < it->end; line = next_line(line)) {
        int indent = (int)strspn(line, " "), length = 0;
        for (int i = indent; line[i] && line[i] != '\n' && strncmp(line + i, "//", 2) != 0; i++)
            length = line[i] == ' ' ? length : i + 1;
        if (length == 0)
            continue;
        bool simple = indent > 0 && strchr(";,", line[length - 1]);
        bool joins = simple && indent == open_indent && column + 1 + length - indent <= 100;
        int from = joins ? indent - 1 : 0;
        PRINT("%s%.*s", column > 0 && !joins ? "\n" : "", length - from, line + from);
        column = (joins ? column : 0) + length - from;
        open_indent = simple ? indent : -1;
    }
    PRINT("%s", column > 0 ? "\n" : "");
}

void loam_library_link(loam_shader *shader, const shader_part *parts, int count,
                       const char *replacements, const char *roots) {
    loam_list list = {0};
    for (const shader_part *part = parts; part < parts + count; part++) {
        for (const char *at = part->text, *end = at + part->size; at < end;) {
            chunk it = part->library ? read_chunk(at, end) : (chunk){at, at, .end = end};
            at = it.end;
            loam_list_add(shader, &list, &it, sizeof it);
        }
    }
    chunk *chunks = list.items;
    if (!chunks)
        return;
    size_t total = list.size / sizeof *chunks;
    for (size_t i = 0; i < total; i++) {
        const char *code = chunks[i].code;
        chunks[i] = replaced(chunks[i], replacements);
        chunks[i].comments = code == chunks[i].code ? chunks[i].comments : chunks[i].code;
    }
    reach(chunks, total, roots, roots + strlen(roots));
    for (size_t i = 0; i < total; i++)
        if (!chunks[i].name)
            reach(chunks, total, chunks[i].code, chunks[i].end);
    for (const chunk *it = chunks; it < chunks + total; it++) {
        if (!shader->desc.lean || !it->library)
            loam_list_add(shader, shader->code, it->comments, (size_t)(it->end - it->comments));
        else if (it->reached || !it->name)
            append_bare(shader, it);
    }
}
