/* A recipe's `strokes`: the JSON file that the brush of `loam view` writes. */
#include "recipe/plan.h"

#include <loam/internal/stroke_files.h>
#include <loam/strokes.h>

#include <jansson.h>
#include <string.h>

#define MAX_BYTES (1u << 30)

loam_status loam_strokes_file_read(const loam_context *context, const char *path, json_t **list,
                                   loam_error *error) {
    char *text;
    size_t size;
    *list = NULL;
    LOAM_TRY(loam_file_read(context, path, MAX_BYTES, &text, &size, error));
    size_t mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; /* that some editors add */
    json_error_t why;
    json_t *root = json_loadb(text + mark, size - mark,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &why);
    loam_context_release(context, text);
    if (!root)
        return loam_invalid(error, "%s:%d: %s", path, why.line, why.text);
    double version = json_number_value(json_object_get(root, "loam_strokes"));
    json_t *found = json_object_get(root, "strokes");
    if (version == LOAM_STROKES_VERSION && json_is_array(found) && json_object_size(root) == 2)
        *list = json_incref(found);
    json_decref(root);
    if (version > LOAM_STROKES_VERSION)
        return loam_invalid(
            error, "%s: these strokes are of version %g, and this Loam reads up to %d: update Loam",
            path, version, LOAM_STROKES_VERSION);
    return *list
               ? LOAM_OK
               : loam_invalid(error,
                              "%s: this is not a file of strokes, which is {\"loam_strokes\": %d, "
                              "\"strokes\": [...]}",
                              path, LOAM_STROKES_VERSION);
}

static int write_text(const char *text, size_t size, void *output) {
    return loam_output_write(output, text, size, NULL) == LOAM_OK ? 0 : -1;
}

/* A line for each stroke, so that versions compare and merge well. */
loam_status loam_strokes_file_write(loam_outputs *outputs, const char *path, const json_t *list,
                                    loam_error *error) {
    loam_output *output;
    LOAM_TRY(loam_output_open(outputs, path, &output, error));
    char head[64];
    int size = snprintf(head, sizeof head, "{\"loam_strokes\": %d, \"strokes\": [\n",
                        LOAM_STROKES_VERSION);
    int failed = write_text(head, (size_t)size, output);
    for (size_t i = 0, count = json_array_size(list); i < count; i++) {
        failed |= json_dump_callback(json_array_get(list, i), write_text, output,
                                     JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        failed |= i + 1 < count ? write_text(",\n", 2, output) : write_text("\n", 1, output);
    }
    failed |= write_text("]}\n", 3, output);
    LOAM_TRY(loam_output_close(output, error));
    return failed ? loam_no_memory(error) : LOAM_OK;
}

static loam_status read_points(json_t *list, const double corner[2], recipe_store *store,
                               loam_stroke *stroke, loam_error *error) {
    size_t count = json_array_size(list);
    if (count < 1 || count > LOAM_MAX_STROKE_POINTS)
        return loam_invalid(error, "'points' is a list of 1 to %d pairs of metres",
                            LOAM_MAX_STROKE_POINTS);
    double *points = loam_store_take(store, 2 * count, sizeof *points);
    if (!points)
        return loam_no_memory(error);
    for (size_t i = 0; i < count; i++)
        if (json_unpack(json_array_get(list, i), "[FF!]", &points[2 * i], &points[2 * i + 1]) != 0)
            return loam_invalid(error, "point %zu is not a pair of metres", i + 1);
    for (size_t i = 0; i < 2 * count; i++)
        points[i] -= corner[i % 2];
    stroke->points = points;
    stroke->point_count = (int)count;
    return LOAM_OK;
}

static loam_status read_stroke(json_t *entry, const double corner[2], recipe_store *store,
                               loam_stroke *stroke, const char **name, loam_error *error) {
    *stroke = (loam_stroke){sizeof *stroke, .opacity = 1};
    json_t *points;
    json_error_t why;
    int erase = 0, road = 0;
    if (json_unpack_ex(entry, &why, JSON_STRICT, "{s:s, s:F, s?F, s?F, s?b, s?b, s:o}", "layer",
                       name, "radius", &stroke->radius, "softness", &stroke->softness, "opacity",
                       &stroke->opacity, "erase", &erase, "road", &road, "points", &points) != 0)
        return loam_invalid(error, "%s", why.text);
    stroke->erase = erase;
    stroke->road = road;
    return read_points(points, corner, store, stroke, error);
}

loam_status loam_plan_strokes(const recipe_plan *plan, const recipe_ground *ground,
                              const json_t *list, recipe_store *store, const loam_notes *notes,
                              loam_world_desc *desc, loam_error *error) {
    size_t count = json_array_size(list);
    loam_stroke *strokes = loam_store_take(store, count, sizeof *strokes);
    if (!strokes)
        return loam_no_memory(error);
    desc->strokes = strokes;
    desc->stroke_count = 0;
    const char *missing = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *name = "";
        loam_stroke *stroke = &strokes[desc->stroke_count];
        loam_status status =
            read_stroke(json_array_get(list, i), ground->corner, store, stroke, &name, error);
        if (status != LOAM_OK) {
            loam_error_prefix(error, "stroke %zu", i + 1);
            return status;
        }
        stroke->layer = loam_plan_find_layer(plan, name);
        missing = stroke->layer < 0 ? name : missing;
        desc->stroke_count += stroke->layer >= 0;
    }
    if (missing)
        loam_io_note(notes, LOAM_NOTE_WARNING, "strokes-unused",
                     "%s: the recipe has no layer '%s' that is enabled, so %zu of the %zu strokes "
                     "are not drawn; if it was renamed, rename it here too",
                     plan->strokes_path, missing, count - (size_t)desc->stroke_count, count);
    return LOAM_OK;
}
