#include "view/painting.h"

#include "inputs.h"

#include <loam/internal/stroke_files.h>

#include <stdlib.h>
#include <string.h>

void view_painting_open(tool_run *tool, view_painting *painting) {
    *painting =
        (view_painting){tool, json_array(), json_array(), json_array(), .file = json_array()};
}

/* Removes the last that is equal, and returns whether there was one. */
static bool take_out(json_t *list, const json_t *stroke) {
    for (size_t i = json_array_size(list); i-- > 0;)
        if (json_equal(json_array_get(list, i), stroke))
            return json_array_remove(list, i) == 0;
    return false;
}

/* What someone has changed or removed in the file since it was saved is theirs. */
static loam_status read_file(view_painting *painting) {
    tool_run *tool = painting->tool;
    json_t *file = NULL;
    if (loam_file_stat(painting->path.text).kind != LOAM_FILE_MISSING)
        LOAM_TRY(loam_strokes_file_read(tool->context, painting->path.text, &file, tool->error));
    json_t *rest = json_copy(file);
    for (size_t i = json_array_size(painting->saved); file && i-- > 0;) {
        if (take_out(rest, json_array_get(painting->saved, i)))
            continue;
        take_out(painting->strokes, json_array_get(painting->saved, i));
        json_array_remove(painting->saved, i);
    }
    json_decref(rest);
    /* A file that has gone is written again. */
    if (file) {
        json_decref(painting->file);
        painting->file = file;
    }
    return LOAM_OK;
}

loam_status view_painting_follow(view_painting *painting, const loam_recipe *recipe) {
    const char *path = loam_recipe_strokes_file(recipe);
    painting->named = path != NULL;
    /* An editor that had the recipe open may well save it without the key that the brush added. */
    if (!path && json_array_size(painting->saved) > 0)
        return LOAM_OK;
    json_array_clear(path ? NULL : painting->file);
    LOAM_TRY(loam_path_join(NULL, path ? path : "", &painting->path, painting->tool->error));
    return path ? read_file(painting) : LOAM_OK;
}

bool view_painting_is_saved(const view_painting *painting) {
    return json_equal(painting->strokes, painting->saved) &&
           (painting->named || json_array_size(painting->saved) == 0);
}

static json_t *merge(const view_painting *painting) {
    json_t *all = json_copy(painting->file);
    for (size_t i = 0; i < json_array_size(painting->saved); i++)
        take_out(all, json_array_get(painting->saved, i));
    if (json_array_extend(all, painting->strokes) == 0)
        return all;
    json_decref(all);
    return NULL;
}

loam_status view_painting_world(const view_painting *painting, const loam_recipe *recipe,
                                const loam_world *previous, loam_world **world) {
    json_t *all = merge(painting);
    if (!all)
        return tool_no_memory(painting->tool);
    loam_status status = loam_recipe_repaint(recipe, all, previous, world, painting->tool->error);
    json_decref(all);
    return status;
}

/* `stem`.strokes.json, or with a number if that is taken. */
static loam_status find_free_path(tool_run *tool, const char *stem, loam_path *path) {
    const char *name = tool_format(tool, "%s.strokes.json", stem);
    for (int number = 2; loam_file_stat(name).kind != LOAM_FILE_MISSING; number++)
        name = tool_format(tool, "%s-%d.strokes.json", stem, number);
    return loam_path_join(NULL, name, path, tool->error);
}

static loam_status write_strokes(tool_run *tool, const char *path, const json_t *list) {
    loam_outputs *outputs;
    if (!list)
        return tool_no_memory(tool);
    LOAM_TRY(loam_outputs_create(tool->context, &outputs, tool->error));
    loam_status status = loam_strokes_file_write(outputs, path, list, tool->error);
    return tool_finish_outputs(tool, outputs, status);
}

/* A recipe's bytes, in UTF-8 or UTF-16. */
typedef struct recipe_text {
    unsigned char *bytes;
    size_t size, unit; /* bytes in all, and to a code unit */
    bool big_endian;
} recipe_text;

static unsigned unit_at(const recipe_text *text, size_t at) {
    const unsigned char *bytes = text->bytes + at;
    return text->unit == 1 ? *bytes : bytes[text->big_endian] | bytes[!text->big_endian] << 8U;
}

static void add_unit(recipe_text *text, unsigned unit) {
    for (size_t k = 0; k < text->unit; k++)
        text->bytes[text->size++] = (unsigned char)(unit >> 8 * (k ^ text->big_endian));
}

/* `words` are sound UTF-8. */
static void add_words(recipe_text *text, const char *words) {
    for (const unsigned char *at = (const unsigned char *)words; *at;) {
        unsigned code = *at++;
        int more = text->unit == 1 ? 0 : (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0);
        for (code &= more ? 0x3fU >> more : 0xff; more > 0; more--)
            code = code << 6 | (*at++ & 0x3fU);
        if (code > 0xffff)
            add_unit(text, 0xd7c0 + (code >> 10));
        add_unit(text, code > 0xffff ? 0xdc00 | (code & 0x3ff) : code);
    }
}

/* With the text's own encoding, and the line end that it first uses. */
static void add_line(recipe_text *text, const char *line) {
    text->big_endian = text->bytes[0] == 0xfe;
    text->unit = text->bytes[0] >= 0xfe ? 2 : 1;
    const char *end = NULL;
    unsigned last = '\n';
    for (size_t at = 0; at < text->size; at += text->unit) {
        last = unit_at(text, at);
        if (!end && (last == '\r' || last == '\n'))
            end = last == '\n' ? "\n" : unit_at(text, at + text->unit) == '\n' ? "\r\n" : "\r";
    }
    end = end ? end : "\n";
    add_words(text, last == '\r' || last == '\n' ? "" : end);
    add_words(text, line);
    add_words(text, end);
}

/* Adds one line at the end, and only if the recipe is then still sound. */
static loam_status name_in_recipe(tool_run *tool, const char *line) {
    const char *path = tool->operands[0];
    char *old;
    recipe_text text;
    LOAM_TRY(
        loam_file_read(tool->context, path, LOAM_MAX_RECIPE_BYTES, &old, &text.size, tool->error));
    text.bytes = tool_allocate(tool, text.size + 2 * (strlen(line) + sizeof "\r\n\r\n"), 1);
    memcpy(text.bytes, old, text.size);
    loam_context_release(tool->context, old);
    add_line(&text, line);
    loam_recipe_desc desc = {sizeof desc, path, .text = (char *)text.bytes, .text_size = text.size};
    if (loam_recipe_check(tool->context, &desc, NULL) != LOAM_OK)
        return tool_fail(tool, "%s cannot take another line as it stands", path);
    loam_outputs *outputs;
    LOAM_TRY(loam_outputs_create(tool->context, &outputs, tool->error));
    loam_status status = loam_outputs_add(outputs, path, text.bytes, text.size, tool->error);
    return tool_finish_outputs(tool, outputs, status);
}

static const char *recipe_stem(tool_run *tool) {
    const char *path = tool->operands[0], *extension = loam_path_extension(path);
    return tool_format(tool, "%.*s", (int)(strlen(path) - strlen(extension)) - (*extension != 0),
                       path);
}

loam_status view_painting_save(view_painting *painting) {
    tool_run *tool = painting->tool;
    if (view_painting_is_saved(painting))
        return LOAM_OK;
    if (!painting->path.text[0])
        LOAM_TRY(find_free_path(tool, recipe_stem(tool), &painting->path));
    LOAM_TRY(read_file(painting));
    json_t *all = merge(painting);
    loam_status status = write_strokes(tool, painting->path.text, all);
    json_decref(status == LOAM_OK ? painting->file : all);
    LOAM_TRY(status);
    painting->file = all;
    json_array_clear(painting->saved);
    json_array_extend(painting->saved, painting->strokes);
    if (!painting->named) {
        const char *quoted = tool_quote(tool, loam_path_name(painting->path.text));
        const char *line = tool_format(tool, "strokes: %s", quoted ? quoted : "ITS NAME");
        if ((status = name_in_recipe(tool, line)) != LOAM_OK)
            loam_error_prefix(tool->error, "the strokes are in %s; add '%s' to the recipe",
                              painting->path.text, line);
        painting->named = status == LOAM_OK;
    }
    if (status == LOAM_OK)
        tool_say(tool, "saved %zu strokes in %s", json_array_size(all), painting->path.text);
    return status;
}

static void rescue(const view_painting *painting) {
    tool_run *tool = painting->tool;
    const char *folder = getenv("TMPDIR") ? getenv("TMPDIR") : getenv("TEMP");
    const char *stem =
        tool_format(tool, "%s/%s", folder ? folder : "/tmp", loam_path_name(recipe_stem(tool)));
    json_t *all = merge(painting);
    loam_path path;
    if (find_free_path(tool, stem, &path) == LOAM_OK &&
        write_strokes(tool, path.text, all) == LOAM_OK) {
        tool_warn(tool,
                  "all the strokes are in %s instead: name that under 'strokes:' in the recipe",
                  path.text);
    } else {
        tool_warn(tool, "no file could be written, so the strokes follow here");
        json_dumpf(painting->strokes, stderr, JSON_REAL_PRECISION(15));
    }
    json_decref(all);
}

void view_painting_close(view_painting *painting) {
    tool_run *tool = painting->tool;
    if (!tool)
        return;
    loam_error earlier = *tool->error;
    if (view_painting_save(painting) != LOAM_OK) {
        tool_warn(tool, "%s", tool->error->message);
        if (!json_equal(painting->strokes, painting->saved))
            rescue(painting);
    }
    *tool->error = earlier;
    json_decref(painting->strokes);
    json_decref(painting->undone);
    json_decref(painting->saved);
    json_decref(painting->file);
}
