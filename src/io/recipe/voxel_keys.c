/* A recipe's `voxels`, and the keys that put a layer on them. */
#include "image/pixels.h"
#include "recipe/plan.h"

#include <loam/internal/readers.h>
#include <loam/io/vox.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define WHITE "#ffffff"

typedef struct voxels_plan {
    const char *path;
    double size;
} voxels_plan;

typedef struct voxels_data {
    loam_vox_info file;
    loam_voxels_info voxels;
    loam_material *white; /* for the layers that show palette colours, through their tint */
} voxels_data;

static loam_status parse(const recipe_parser *parser, const recipe_node *node, void *data) {
    static const char *const keys[] = {"file", "size", NULL};
    voxels_plan *plan = data;
    const recipe_node *file;
    LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
    LOAM_TRY(loam_node_require(parser, node, "file", &file));
    LOAM_TRY(loam_node_path(parser, file, &plan->path));
    return loam_node_metres(parser, loam_node_find(node, "size"), 1e-3, 1e6, &plan->size);
}

static loam_status parse_layer(const recipe_parser *parser, const recipe_node *node, int index,
                               loam_layer_desc *layer, void *data) {
    (void)index;
    (void)data;
    static const char *const faces[] = {"top", "side", "bottom", "all", NULL};
    const recipe_node *items, *palette = loam_node_find(node, "palette");
    for (int i = 0, count = loam_node_items(loam_node_find(node, "faces"), &items); i < count;
         i++) {
        int face = 0;
        LOAM_TRY(loam_node_choice(parser, &items[i], faces, &face));
        layer->faces |= face < 3 ? 1u << face : LOAM_FACES_ALL;
    }
    layer->palette_count = loam_node_items(palette, &items);
    if (!palette)
        return LOAM_OK;
    if (layer->palette_count == 0)
        return node_fail(parser, palette, "name a colour index, or leave this out for all of them");
    uint8_t *values = loam_store_take(parser->store, (size_t)layer->palette_count, 1);
    if (!values)
        return loam_no_memory(parser->error);
    layer->palette = values;
    for (int i = 0; i < layer->palette_count; i++) {
        int value = 0;
        LOAM_TRY(loam_node_int(parser, &items[i], 1, 255, &value));
        values[i] = (uint8_t)value;
    }
    return LOAM_OK;
}

static loam_status open_voxels(const recipe_opening *opening, const void *data,
                               recipe_ground *ground, loam_error *error) {
    const voxels_plan *plan = data;
    voxels_data *kept = ground->data = loam_allocate_zeroed(opening->context, 1, sizeof *kept);
    if (!kept)
        return loam_no_memory(error);
    ground->file = plan->path;
    loam_vox *vox;
    LOAM_TRY(loam_vox_read_watched(opening->context, plan->path, &opening->notes, opening->progress,
                                   &vox, error));
    loam_voxels_desc desc = {.struct_size = sizeof desc};
    loam_vox_voxels(vox, &desc);
    desc.size = plan->size;
    desc.progress = opening->progress;
    kept->file.struct_size = sizeof kept->file;
    loam_vox_describe(vox, &kept->file);
    loam_status status = loam_voxels_create(opening->context, &desc, &ground->surface, error);
    loam_vox_destroy(vox);
    LOAM_TRY(status);
    kept->voxels.struct_size = sizeof kept->voxels;
    LOAM_TRY(loam_voxels_describe(ground->surface, &kept->voxels, error));
    uint8_t white[] = {255, 255, 255};
    loam_material_desc material = {sizeof material, .color = {white, 1, 1, 3, LOAM_U8, 0}};
    return loam_material_create(opening->context, &material, &kept->white, error);
}

static void close_voxels(const loam_context *context, void *data) {
    loam_material_destroy(((voxels_data *)data)->white);
    loam_context_release(context, data);
}

static bool has_rules(const recipe_plan *plan, int index) {
    const loam_layer_desc *layer = &plan->layers[index];
    for (int i = 0; i < plan->group_count; i++)
        if (plan->groups[i].condition_count > 0 && index >= plan->groups[i].first_layer &&
            index < plan->groups[i].first_layer + plan->groups[i].layer_count)
            return true;
    return layer->condition_count > 0 || layer->amount < 1 || layer->cover >= 0 ||
           layer->paint.image.pixels;
}

/* The faces of a palette index that no layer covers whole. */
static unsigned bare_faces(const recipe_plan *plan, int value) {
    unsigned bare = LOAM_FACES_ALL;
    for (int i = 0; i < plan->layer_count; i++) {
        const loam_layer_desc *layer = &plan->layers[i];
        if (!has_rules(plan, i) &&
            (!layer->palette || memchr(layer->palette, value, (size_t)layer->palette_count)))
            bare &= layer->faces ? ~layer->faces : 0;
    }
    return bare;
}

/* Puts a flat colour at `index`, on a palette index's faces or, for 0, where there is no voxel. */
static loam_status insert_color(recipe_plan *plan, const voxels_data *data, int index, int value,
                                unsigned faces) {
    static const uint8_t backdrop[] = {48, 48, 48};
    const recipe_parser *parser = &plan->parser;
    if (plan->layer_count == LOAM_MAX_LAYERS)
        return node_fail(parser, plan->surface_node,
                         "with a layer for each colour that no layer names there are more than %d: "
                         "name more colours in each layer's 'palette'",
                         LOAM_MAX_LAYERS);
    char name[32] = "air";
    if (value)
        snprintf(name, sizeof name, "palette_%d", value);
    for (int n = 2; loam_plan_find_layer(plan, name) >= 0; n++)
        snprintf(name, sizeof name, "palette_%d_%d", value, n);
    loam_layer_desc layer = loam_layer_default();
    uint8_t *palette = loam_store_take(parser->store, 1, 1);
    layer.name = loam_store_format(parser->store, "%s", name);
    if (!palette || !layer.name)
        return loam_no_memory(parser->error);
    *palette = (uint8_t)value;
    layer.material = data->white;
    layer.tiling = LOAM_TILING_REPEAT;
    layer.palette = palette;
    layer.palette_count = 1;
    layer.faces = faces;
    layer.crisp = true;
    for (int k = 0; k < 3; k++)
        layer.tint[k] =
            loam_srgb_to_linear((float)(value ? data->file.palette[value][k] : backdrop[k]) / 255);

    size_t later = (size_t)(plan->layer_count++ - index);
    memmove(&plan->layers[index + 1], &plan->layers[index], later * sizeof *plan->layers);
    memmove(&plan->sources[index + 1], &plan->sources[index], later * sizeof *plan->sources);
    plan->layers[index] = layer;
    plan->sources[index] = (plan_layer){
        .node = plan->surface_node,
        .material = {.struct_size = sizeof(loam_material_files_desc), .source = WHITE}};
    for (int i = 0; i < plan->group_count; i++) {
        loam_group_desc *group = &plan->groups[i];
        if (index <= group->first_layer)
            group->first_layer++;
        else if (index < group->first_layer + group->layer_count)
            group->layer_count++;
    }
    return LOAM_OK;
}

/* The usual cause is a palette that was reordered in the editor, which shows other numbers than it
 * saves. */
static void warn_of_unused(const recipe_plan *plan, const voxels_data *data, const char *path,
                           const loam_notes *notes) {
    for (int i = 0; i < plan->layer_count; i++) {
        const loam_layer_desc *layer = &plan->layers[i];
        bool found = layer->palette_count == 0;
        for (int k = 0; k < layer->palette_count; k++) {
            int value = layer->palette[k];
            const uint8_t *shown = memchr(data->file.shown_as + 1, value, 255);
            int stored = shown ? (int)(shown - data->file.shown_as) : value;
            if (data->voxels.counts[value] == 0 && data->voxels.counts[stored] > 0)
                loam_io_note(notes, LOAM_NOTE_WARNING, "palette-order",
                             "%s: no voxel has the index %d that '%s' names; the colour that the "
                             "editor shows as %d is stored as %d, so name that",
                             path, value, layer->name, value, stored);
            found |= data->voxels.counts[value] > 0 || data->voxels.counts[stored] > 0;
        }
        if (!found)
            loam_io_note(notes, LOAM_NOTE_WARNING, "palette-unused",
                         "%s: no voxel has an index that '%s' names, so it never shows; `loam "
                         "inspect` lists the file's indices",
                         path, layer->name);
    }
}

/* What no layer names keeps its palette colour, under the layers that have rules. */
static loam_status add_layers(recipe_plan *plan, const recipe_ground *ground,
                              const loam_notes *notes) {
    const voxels_data *data = ground->data;
    const char *path = ((const voxels_plan *)plan->surface_plan)->path;
    warn_of_unused(plan, data, path, notes);
    /* The first layer lies everywhere whatever its rules say, so one with rules needs one below. */
    int index = 0;
    if (plan->layer_count == 0 || has_rules(plan, 0))
        LOAM_TRY(insert_color(plan, data, index, 0, LOAM_FACES_ALL));
    while (index < plan->layer_count && !has_rules(plan, index))
        index++;
    char list[256 * 5] = "";
    for (int value = 1; value < 256; value++) {
        unsigned faces = data->voxels.counts[value] ? bare_faces(plan, value) : 0;
        if (!faces)
            continue;
        LOAM_TRY(insert_color(plan, data, index++, value, faces));
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%d", used ? ", " : "", value);
    }
    if (list[0])
        loam_io_note(notes, LOAM_NOTE_GUESS, "palette-colors",
                     "%s: faces that no layer names keep their palette colours; to give them a "
                     "material, add a layer with 'palette: [%s]' or some of those",
                     path, list);
    return LOAM_OK;
}

static const char *const layer_keys[] = {"palette", "faces", NULL};

const recipe_surface_type loam_recipe_voxels = {.key = "voxels",
                                                .plan_size = sizeof(voxels_plan),
                                                .parse = parse,
                                                .layer_keys = layer_keys,
                                                .parse_layer = parse_layer,
                                                .open = open_voxels,
                                                .close = close_voxels,
                                                .add_layers = add_layers};
