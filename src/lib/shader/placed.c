/* Lines and placed masks are finer than a map of the whole surface, so they have textures of their
 * own, which material.glsl reads. */
#include "rules/line.h"
#include "rules/strokes.h"
#include "shader/generator.h"

enum {
    /* A line has three slices: two runs of segments for each cell of a grid, and its vertices. */
    SIDE = 256,
    LINE_SLICES = 3,
    MOST_SLICES = 255,
    MOST_RUN = 255
};
_Static_assert(2 * ((LOAM_MAX_LINE_POINTS - 1) * LOAM_MOST_PIECES + 1) <= SIDE * SIDE,
               "a line's vertices fit a slice");

/* The square around a line, on the map: its corner and its side. */
static void frame_line(const loam_line *line, double frame[3]) {
    double side = fmax(fmax(line->most[0] - line->least[0], line->most[1] - line->least[1]), 1e-3);
    frame[0] = line->least[0] - side / 8;
    frame[1] = line->least[1] - side / 8;
    frame[2] = side * 1.25;
}

/* The first segment, how many, and how many cells away the nearest is at least. */
static void write_run(uint8_t *texel, const int *segments, int count, int clear) {
    int first = count > 0 ? segments[0] : 0;
    texel[0] = (uint8_t)(first & 255);
    texel[1] = (uint8_t)(first >> 8);
    texel[2] = (uint8_t)(count > 0 ? LOAM_MIN(segments[count - 1] + 1 - first, MOST_RUN) : 0);
    texel[3] = (uint8_t)clear;
}

/* Two runs hold the segments that may be nearest in a cell: one on each side of their widest gap.
 * Far from the line, one segment is near enough. */
static bool index_cells(const loam_line *line, loam_rect cells, const int *from, int count, int run,
                        uint8_t *texels, loam_arena *arena) {
    double frame[3], nearest;
    frame_line(line, frame);
    double cell = frame[2] / SIDE, radius = cells.width * cell * sqrt(0.5);
    double x = frame[0] + (cells.x + cells.width / 2.0) * cell;
    double y = frame[1] + (cells.y + cells.width / 2.0) * cell;
    loam_arena_mark mark = arena->top;
    int *kept = LOAM_TAKE(arena, int, count), half = cells.width / 2;
    if (!kept)
        return false;
    count = loam_line_cull(line, from, count, x, y, radius, kept, &nearest);
    for (int k = 0; k < 4 && half > 0; k++)
        if (!index_cells(line,
                         (loam_rect){cells.x + k % 2 * half, cells.y + k / 2 * half, half, half},
                         kept, count, run, texels, arena))
            return false;
    arena->top = mark;
    if (half > 0)
        return true;
    if (nearest > 16 * cell || kept[count - 1] - kept[0] >= 2 * MOST_RUN)
        count = loam_line_cull(line, kept, count, x, y, nearest > 16 * cell ? 0 : radius / 2, kept,
                               &nearest);
    int cut = count;
    for (int i = 1, widest = 0; i < count; i++)
        if (kept[i] - kept[i - 1] > widest)
            widest = kept[i] - kept[i - 1], cut = i;
    write_run(texels + 4 * (ptrdiff_t)(cells.y * SIDE + cells.x), kept + run * cut,
              run ? count - cut : cut, (int)LOAM_CLAMP((nearest - radius) / cell, 0, 255));
    return true;
}

static const loam_condition *listed(const loam_list *list, int index) {
    return &((const loam_condition *)list->items)[index];
}

static loam_status read_line(const loam_shader *shader, const shader_texture *texture, int slice,
                             int level, const loam_image *image, loam_error *error) {
    (void)texture, (void)level;
    const loam_line *line = loam_line_of(listed(&shader->lines, slice / LINE_SLICES));
    uint8_t *texels = memset(image->pixels, 0, (size_t)4 * SIDE * SIDE);
    if (slice % LINE_SLICES < 2) {
        loam_arena scratch = {.context = shader->memory.context};
        bool done = index_cells(line, (loam_rect){0, 0, SIDE, SIDE}, NULL, line->count,
                                slice % LINE_SLICES, texels, &scratch);
        loam_arena_release(&scratch);
        return done ? LOAM_OK : loam_no_memory(error);
    }
    double frame[3];
    frame_line(line, frame);
    for (int i = 0; i < 2 * (line->count + 1); i++) {
        long fixed = lround((line->vertices[i / 2][i % 2] - frame[i % 2]) / frame[2] * 0x1p24);
        for (int k = 0; k < 3; k++)
            texels[4 * i + k] = (uint8_t)(fixed >> 8 * k & 255);
    }
    return LOAM_OK;
}

/* Paint that has no image is placed around its strokes. `sites` are in texels. */
static loam_status read_strokes(const loam_shader *shader, const loam_condition *paint,
                                loam_sites sites, float *row, loam_arena *arena,
                                loam_error *error) {
    double texel = paint->region[2] / sites.width, y = paint->region[1] + *sites.y * texel;
    double *x = LOAM_TAKE(arena, double, sites.pitch);
    for (int i = 0; x && i < sites.pitch; i++) {
        x[i] = paint->region[0] + sites.x[i] * texel;
        row[i] = 0;
    }
    sites = (loam_sites){sites.width, 1, sites.pitch, .x = x, .y = &y, .spacing = {texel, texel}};
    bool done =
        x && loam_strokes_apply(shader->world->rules.strokes, paint->seed, &sites, row, arena);
    return done ? LOAM_OK : loam_no_memory(error);
}

/* Four masks to a slice, each over its own region. */
static loam_status read_masks(const loam_shader *shader, int slice, const loam_image *image,
                              loam_arena *arena, loam_error *error) {
    int side = image->width, count = (int)(shader->masks.size / sizeof(loam_condition));
    uint8_t *texels = memset(image->pixels, 0, (size_t)4 * side * side);
    double *x = LOAM_TAKE(arena, double, loam_pad(side));
    float *row = LOAM_TAKE(arena, float, loam_pad(side));
    if (!x || !row)
        return loam_no_memory(error);
    for (int i = 0; i < loam_pad(side); i++)
        x[i] = i + 0.5;
    for (int k = 4 * slice; k < LOAM_MIN(4 * slice + 4, count); k++) {
        const loam_condition *it = listed(&shader->masks, k);
        loam_channel mask = it->mask;
        mask.invert = false;
        for (ptrdiff_t y = 0; y < side; y++) {
            loam_sites sites = {side,
                                1,
                                loam_pad(side),
                                .x = x,
                                .y = &x[y],
                                .spacing = {1, 1},
                                .region = (double[]){0, 0, side, side}};
            loam_arena_mark mark = arena->top;
            LOAM_TRY(mask.image.pixels ? loam_flat_stretch(shader->world->info.surface, &sites,
                                                           &mask, row, arena, error)
                                       : read_strokes(shader, it, sites, row, arena, error));
            arena->top = mark;
            for (int i = 0; i < side; i++)
                texels[4 * (y * side + i) + k % 4] =
                    (uint8_t)(LOAM_CLAMP(row[i], 0, 1) * 255 + 0.5f);
        }
    }
    return LOAM_OK;
}

static loam_status read_placed(const loam_shader *shader, const shader_texture *texture, int slice,
                               int level, const loam_image *image, loam_error *error) {
    (void)texture, (void)level;
    loam_arena scratch = {.context = shader->memory.context};
    loam_status status = read_masks(shader, slice, image, &scratch, error);
    loam_arena_release(&scratch);
    return status;
}

loam_status loam_shader_add_placed(loam_shader *shader) {
    const loam_split *split = shader->rules.split, *puddles = shader->puddles.split;
    int lines = 0, masks = 0, levels = 1, own = split ? split->test_count : 0;
    for (int i = 0; i < own + (puddles ? puddles->test_count : 0); i++) {
        const loam_condition *it = (i < own ? split->tests[i] : puddles->tests[i - own]).condition;
        if (it->field == LOAM_FIELD_LINE) {
            loam_list_add(shader, &shader->lines, it, sizeof *it);
            lines++;
        } else if (loam_condition_is_placed(it)) {
            loam_list_add(shader, &shader->masks, it, sizeof *it);
            masks++;
            int side = LOAM_MAX(it->mask.image.width, it->mask.image.height);
            if (!it->mask.image.pixels) {
                double radius =
                    loam_strokes_region(shader->world->rules.strokes, it->seed, (double[4]){0});
                side = (int)fmin(8 * it->region[2] / radius, shader->desc.map_size);
                if (it->region[2] / side > radius)
                    NOTE("%s: a texel of its strokes is %.3g m, which blurs the finest: roads stay "
                         "sharp",
                         shader->labels[it->seed], it->region[2] / side);
            }
            if (side > shader->desc.map_size)
                NOTE("a placed mask is shrunk from %d texels across to the map size, %d", side,
                     shader->desc.map_size);
            while (1 << (levels - 1) < LOAM_MIN(side, shader->desc.map_size))
                levels++;
        }
    }
    if (lines * LINE_SLICES > MOST_SLICES || masks > 4 * MOST_SLICES)
        return loam_fail(shader->error, LOAM_ERROR_LIMIT,
                         "a shader takes %d lines and %d placed masks, and there are %d and %d",
                         MOST_SLICES / LINE_SLICES, 4 * MOST_SLICES, lines, masks);
    loam_shader_texture grids = {"loam_lines", SIDE, SIDE, lines * LINE_SLICES, .levels = 1};
    loam_shader_texture pictures = {"loam_placed", 1 << (levels - 1), 1 << (levels - 1),
                                    (masks + 3) / 4, .levels = levels};
    if (lines > 0)
        loam_shader_add_texture(shader, (shader_texture){grids, .read = read_line});
    if (masks > 0)
        shader->placed =
            loam_shader_add_texture(shader, (shader_texture){pictures, .read = read_placed});
    return LOAM_OK;
}

void loam_print_placed_reads(loam_shader *shader) {
    if (shader->lines.size > 0)
        PUT("lines", FILL("load", "loam_lines", "x", "y", "slice"));
    if (shader->placed)
        PUT("placed", loam_print_read(shader, shader->placed, "slice", NULL));
}

/* Strokes have no image, and their layer is the seed. */
static bool is_same_data(const loam_condition *a, const loam_condition *b) {
    return a->points == b->points && a->mask.image.pixels == b->mask.image.pixels &&
           a->mask.index == b->mask.index && (a->mask.image.pixels || a->seed == b->seed);
}

bool loam_print_placed(loam_shader *shader, const loam_live_test *test) {
    const loam_condition *condition = test->condition;
    const double *origin = shader->surface->origin, *region = condition->region;
    const loam_list *list = condition->field == LOAM_FIELD_LINE ? &shader->lines : &shader->masks;
    int index = 0, count = (int)(list->size / sizeof *condition);
    while (index < count && !is_same_data(listed(list, index), condition))
        index++;
    if (condition->field == LOAM_FIELD_LINE) {
        double frame[3];
        frame_line(loam_line_of(condition), frame);
        PUT("field_line", NUMBER(origin[0] + frame[0]), NUMBER(origin[1] + frame[1]),
            NUMBER(frame[2]), WHOLE(index * LINE_SLICES), NUMBER(condition->breakup.value));
    } else if (loam_condition_is_placed(condition)) {
        PUT("placed_mask", NUMBER(origin[0] + region[0]), NUMBER(origin[1] + region[1]),
            NUMBER(region[2]), NUMBER(region[3]), WHOLE(index / 4),
            FORMAT("%c", "rgba"[index % 4]));
        PRINT("%s", condition->mask.invert ? "    value = 1.0 - value;\n" : "");
    }
    return condition->field == LOAM_FIELD_LINE || loam_condition_is_placed(condition);
}
