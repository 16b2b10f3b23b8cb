/* Canvases to measure on, and the patches that are baked from them. Measuring by patch keeps time
 * and memory the same for materials of any size. */
#include "compare/compare.h"

#include <math.h>
#include <string.h>

enum {
    AREA = COMPARE_SIDE * COMPARE_SIDE
};

void *compare_allocate(compare_entry *entry, size_t count, size_t size) {
    void *memory = loam_context_allocate(entry->context, count * size);
    if (memory)
        return memset(memory, 0, count * size);
    loam_error_set(&entry->error, entry->status = LOAM_ERROR_MEMORY, "out of memory");
    return NULL;
}

static void build(compare_stage *stage, const loam_view *canvas, const loam_layer_desc *layers,
                  const loam_blend_desc *blend) {
    compare_entry *entry = stage->entry;
    stage->color = compare_allocate(entry, AREA, 3);
    stage->shares = compare_allocate(entry, (size_t)entry->count * AREA, sizeof *stage->shares);
    loam_canvas_desc surface = {
        .struct_size = sizeof surface, .width = canvas->width, .depth = canvas->height};
    if (entry->status == LOAM_OK)
        entry->status =
            loam_canvas_create(entry->context, &surface, &stage->surface, &entry->error);
    loam_world_desc world = {.struct_size = sizeof world,
                             .surface = stage->surface,
                             .layers = layers,
                             .layer_count = entry->count,
                             .blend = blend,
                             .stacking = LOAM_STACKING_SPLAT};
    if (entry->status == LOAM_OK)
        entry->status = loam_world_create(entry->context, &world, &stage->world, &entry->error);
}

compare_stage compare_stage_even(compare_entry *entry, const double *weights) {
    compare_stage stage = {.entry = entry};
    loam_layer_desc layers[COMPARE_MAX_MATERIALS];
    for (int i = 0; i < entry->count; i++) {
        layers[i] = entry->layers[i];
        layers[i].amount = (float)weights[i];
    }
    build(&stage, &(loam_view){.width = 1 << 24, .height = 1 << 24}, layers, &entry->blend);
    return stage;
}

compare_stage
compare_stage_masked(compare_entry *entry, const loam_view *canvas, loam_mask_levels mask_levels,
                     double (*weight)(const compare_entry *entry, int layer, double u, double v)) {
    int columns = canvas->columns, rows = canvas->rows;
    compare_stage stage = {.entry = entry};
    stage.masks = compare_allocate(entry, (size_t)entry->count * columns * rows, sizeof(float));
    if (!stage.masks)
        return stage;
    loam_layer_desc layers[COMPARE_MAX_MATERIALS];
    loam_condition masks[COMPARE_MAX_MATERIALS];
    float *next = stage.masks;
    for (int i = 0; i < entry->count; i++) {
        masks[i] = loam_condition_default();
        masks[i].field = LOAM_FIELD_MASK;
        masks[i].mask.image = (loam_image){next, columns, rows, 1, LOAM_F32, 0};
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++)
                *next++ = (float)weight(entry, i, (x + 0.5) / columns, (y + 0.5) / rows);
        layers[i] = entry->layers[i];
        layers[i].conditions = &masks[i];
        layers[i].condition_count = 1;
    }
    loam_blend_desc blend = entry->blend;
    if (blend.mask_levels == LOAM_MASK_LEVELS_AUTO)
        blend.mask_levels = mask_levels;
    build(&stage, canvas, layers, &blend);
    return stage;
}

/* Triangle waves, evenly out of step: for two layers, a ramp up and a ramp down. */
static double ramp_weight(const compare_entry *entry, int layer, double u, double v) {
    (void)v;
    double turns = u * compare_view(entry, 1, 0).width / (2 * COMPARE_PATCH);
    turns += (double)layer / entry->count;
    return fabs(2 * (turns - floor(turns)) - 1);
}

compare_stage compare_stage_ramps(compare_entry *entry) {
    loam_view canvas = compare_view(entry, 1, 0);
    canvas.columns /= 4;
    canvas.rows = 1;
    return compare_stage_masked(entry, &canvas, LOAM_MASK_LEVELS_RAMP, ramp_weight);
}

void compare_stage_destroy(compare_stage *stage) {
    loam_world_destroy(stage->world);
    loam_surface_destroy(stage->surface);
    loam_context_release(stage->entry->context, stage->color);
    loam_context_release(stage->entry->context, stage->shares);
    loam_context_release(stage->entry->context, stage->masks);
}

bool compare_bake_into(compare_stage *stage, const loam_bake_desc *desc) {
    compare_entry *entry = stage->entry;
    if (entry->status == LOAM_OK && tool_cancelled())
        loam_error_set(&entry->error, entry->status = LOAM_ERROR_CANCELLED, "cancelled");
    if (entry->status == LOAM_OK)
        entry->status = loam_world_bake(stage->world, desc, &entry->error);
    return entry->status == LOAM_OK;
}

bool compare_bake(compare_stage *stage, const loam_view *view, loam_rect rect, bool color,
                  bool shares) {
    if (stage->entry->status != LOAM_OK)
        return false;
    loam_bake_desc desc = {.struct_size = sizeof desc, .view = *view, .rect = rect};
    loam_image planes[COMPARE_MAX_MATERIALS];
    for (int i = 0; i < stage->entry->count; i++)
        planes[i] = (loam_image){
            stage->shares + i * rect.width * rect.height, rect.width, rect.height, 1, LOAM_U16, 0};
    if (color)
        desc.color = (loam_image){stage->color, rect.width, rect.height, 3, LOAM_U8, 0};
    desc.shares = shares ? planes : NULL;
    return compare_bake_into(stage, &desc);
}

void compare_mix(int count, int mix, double *weights) {
    int heavy = mix == 0 ? -1 : mix == 1 ? 0 : count - 1;
    for (int i = 0; i < count; i++)
        weights[i] = (i == heavy ? 4.0 : 1.0) / (count + (mix ? 3 : 0));
}

loam_view compare_view(const compare_entry *entry, int repeats, double level) {
    double pixel = exp2(level), span[2];
    for (int axis = 0; axis < 2; axis++) {
        double least = entry->size * fmax(pixel / 4, 1);
        span[axis] = entry->period[axis] * fmax(repeats, ceil(least / entry->period[axis]));
    }
    return (loam_view){.columns = (int)lround(span[0] / pixel),
                       .rows = (int)lround(span[1] / pixel),
                       .width = span[0],
                       .height = span[1]};
}

/* Where patch `index` of `count` starts along one axis, on a multiple of its side. */
static int patch_start(int pixels, int side, int count, int index) {
    return (pixels + side - 1) / side * index / count * side;
}

bool compare_patch(const loam_view *view, int size, int side, int index, loam_rect *patch) {
    int across = (LOAM_MIN(view->columns, size) + side - 1) / side;
    int down = (LOAM_MIN(view->rows, size) + side - 1) / side;
    if (index >= across * down)
        return false;
    patch->x = patch_start(view->columns, side, across, index % across);
    patch->y = patch_start(view->rows, side, down, index / across);
    patch->width = LOAM_MIN(side, view->columns - patch->x);
    patch->height = LOAM_MIN(side, view->rows - patch->y);
    return true;
}

double compare_luma(const uint8_t *color) {
    return 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2];
}

bool compare_detail(compare_stage *stage, const loam_view *view, loam_rect patch, float *detail) {
    enum {
        TAPS = 2 * COMPARE_BLUR + 1
    };
    loam_rect wider = {patch.x - COMPARE_BLUR, patch.y - COMPARE_BLUR, patch.width + TAPS - 1,
                       patch.height + TAPS - 1};
    if (!compare_bake(stage, view, wider, true, true))
        return false;
    float taps[TAPS], total = 0;
    for (int k = 0; k < TAPS; k++)
        total += taps[k] = expf((float)((k - COMPARE_BLUR) * (COMPARE_BLUR - k)) / 8);

    memset(detail, 0, sizeof *detail * patch.width * patch.height);
    for (int y = 0; y < wider.height; y++) {
        float luma[COMPARE_SIDE] = {0}, along[COMPARE_SIDE] = {0};
        for (int x = 0; x < wider.width; x++)
            luma[x] = (float)compare_luma(stage->color + 3 * (y * wider.width + x));
        for (int k = 0; k < TAPS; k++)
            for (int x = 0; x < patch.width; x++)
                along[x] += luma[x + k] * (taps[k] / total);
        for (int k = LOAM_MAX(y - patch.height + 1, 0); k < TAPS && k <= y; k++)
            for (int x = 0; x < patch.width; x++)
                detail[(y - k) * patch.width + x] +=
                    along[x] * (taps[k] / total) - (k == COMPARE_BLUR) * luma[x + COMPARE_BLUR];
    }
    for (int i = 0; i < patch.width * patch.height; i++)
        detail[i] *= detail[i];
    return true;
}
