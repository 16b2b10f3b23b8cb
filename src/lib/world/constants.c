/* From descriptors and materials to the constants of operators/uniforms.glsl. */
#include "kernels/operators.h"
#include "material/relief.h"
#include "world/methods.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

/* Cells of the tile lattice per texture: see operators/tilings/lattice.glsl. */
static const double lattice[2] = {3, 4};
/* `match_heights` brings every height to a mean of 0.5 and this deviation. */
static const float matched_deviation = 0.15f;

static const double usual_puddle = 4; /* metres */

static int nearest_shift(double ratio, int least, int most) {
    return (int)LOAM_CLAMP(round(log2(ratio)), least, most);
}

/* A mesh's own maps lie once over its UVs, so that projection overrides the layer's placement. */
static loam_status choose_projection(const loam_surface *surface, loam_layer_desc *layer,
                                     int *projection, loam_error *error) {
    bool mesh = surface->info.kind == LOAM_SURFACE_MESH;
    if (!mesh && layer->projection >= LOAM_PROJECTION_UV)
        return loam_invalid(error, "its projection needs a mesh: use planar or triplanar");
    if (layer->projection == LOAM_PROJECTION_OWN) {
        layer->repeat = (float)surface->info.width;
        layer->tiling = LOAM_TILING_REPEAT;
        layer->rotation = layer->offset[0] = layer->offset[1] = layer->far_amount = 0;
    }
    *projection = surface->ops->locate ? (int)LOAM_MAX(layer->projection, LOAM_PROJECTION_TRIPLANAR)
                  : surface->info.kind == LOAM_SURFACE_CANVAS ? LOAM_PROJECTION_PLANAR
                                                              : (int)layer->projection;
    return LOAM_OK;
}

static void place_layer(LoamLayer *made, const loam_layer_desc *desc) {
    const loam_material_info *info = &desc->material->info;
    double angle = desc->rotation * (LOAM_PI / 180);
    made->scale = 1 / desc->repeat;
    made->aspect = (float)info->width / (float)info->height;
    made->texels = (float)info->width;
    made->cosine = (float)cos(angle);
    made->sine = made->cosine == 1 ? 0 : (float)sin(angle);

    /* A single texel is the same under every tiling. */
    made->tiling = info->levels > 1 ? (int)desc->tiling : LOAM_TILING_REPEAT;
    made->rotate = desc->rotate && made->tiling != LOAM_TILING_REPEAT;
    made->nearest = desc->filter == LOAM_MAG_FILTER_NEAREST;
    made->seed = desc->seed;
    /* The hash picks one of 64 offsets each way. */
    made->snap_u = ceilf((float)info->width / 64) / (float)info->width;
    made->snap_v = ceilf((float)info->height / 64) / (float)info->height;
    made->lattice_u = (float)lattice[0];
    made->lattice_v = (float)lattice[1];

    made->macro_tint = desc->macro_tint;
    made->macro_roughness = desc->macro_roughness;
    /* A blob of the noise is about a quarter of its texture. Its finest octave has shift - 2. */
    double repeats = desc->macro_size > 0 ? desc->macro_size / desc->repeat : 32;
    made->macro_shift = nearest_shift(4 * repeats, 2, 16);
    made->macro_scale = ldexpf(1, -made->macro_shift);
    made->far_amount = desc->far_amount;
    made->far_shift = nearest_shift(desc->far_scale, 1, 10);
    made->far_scale = ldexpf(1, -made->far_shift);
}

/* Fits a whole number of cells, and an even number of their rows, to the canvas. */
static loam_status wrap_lattice(LoamLayer *made, const loam_layer_desc *desc,
                                const loam_surface_info *canvas, loam_error *error) {
    if (made->cosine != 1 || desc->macro_tint > 0 || desc->macro_roughness > 0 ||
        desc->far_amount > 0)
        return loam_invalid(error, "rotation, macro variation and a far scale do not repeat with a "
                                   "seamless canvas: leave them out");
    double across = canvas->width / desc->repeat,
           down = canvas->depth / desc->repeat * made->aspect;
    if (made->tiling == LOAM_TILING_REPEAT) {
        if (desc->material->info.levels > 1 &&
            fabs(across - round(across)) + fabs(down - round(down)) > 1e-5)
            return loam_invalid(error,
                                "the canvas holds %.4g x %.4g textures, so plain repeats cannot be "
                                "seamless: make those whole numbers, or choose another tiling",
                                across, down);
        return LOAM_OK;
    }
    made->wrap_u = (float)fmax(round(across * lattice[0]), 2);
    made->wrap_v = (float)(2 * fmax(round(down * lattice[1] / 2), 1));
    made->lattice_u = (float)(made->wrap_u / across);
    made->lattice_v = (float)(made->wrap_v / down);
    return LOAM_OK;
}

/* The noise of operators/patches.glsl, from `size` down to about a texture. Its blobs are two
 * cells across, of which a texture has three or four. */
static void fit_patches(double size, double repeat, int *shift, float *scale, int *octaves) {
    *shift = nearest_shift(1.75 * size / repeat, 0, 16);
    *scale = ldexpf(1, -*shift);
    *octaves = LOAM_CLAMP(1 + (5 * *shift + 3) / 7, 2, 6);
}

static loam_status patch_layer(LoamLayer *made, const loam_layer_desc *desc, int index,
                               const loam_world *world, loam_error *error) {
    const loam_blend_desc *blend = &world->desc;
    if (blend->method != LOAM_METHOD_SETTLE)
        return LOAM_OK;
    made->thickness = desc->thickness;
    made->patches = desc->patches < 0 ? blend->patches : desc->patches;
    made->patch_seed = index + 1;
    fit_patches(desc->patch_size > 0 ? desc->patch_size : blend->patch_size, desc->repeat,
                &made->patch_shift, &made->patch_scale, &made->patch_octaves);
    if (made->patches > 0 && world->rules.surface->seamless)
        return loam_invalid(error, "patches do not repeat with a seamless canvas: leave them out");
    return LOAM_OK;
}

static void recolor_layer(LoamLayer *made, const loam_layer_desc *desc, float lean[3]) {
    double angle = desc->hue * (LOAM_PI / 180);
    made->chroma_cosine = (float)(desc->saturation * cos(angle) - 1);
    made->chroma_sine = (float)(desc->saturation * sin(angle));
    if (made->chroma_cosine == 0 && made->chroma_sine == 0)
        return;
    made->lean_red = lean[0];
    made->lean_green = lean[1];
    made->lean_blue = lean[2];
    LoamSample turned = loam_layer_lean(*made);
    lean[0] = turned.red;
    lean[1] = turned.green;
    lean[2] = turned.blue;
}

static void adjust_layer(LoamLayer *made, const loam_layer_desc *desc,
                         const loam_blend_desc *blend) {
    const loam_material *material = desc->material;
    const float *mean = material->mean;
    float lean[LOAM_CHANNEL_COUNT];
    memcpy(lean, material->lean, sizeof lean);
    recolor_layer(made, desc, lean);
    made->material = material;
    made->reads_surface = loam_material_has_plane(material, LOAM_PLANE_SURFACE);
    made->reads_relief = material->info.maps & (LOAM_MAP_HEIGHT | LOAM_MAP_METALNESS)
                             ? 2
                             : material->info.rank_source != LOAM_RANK_NONE;
    made->mean_red = mean[LOAM_RED];
    made->mean_green = mean[LOAM_GREEN];
    made->mean_blue = mean[LOAM_BLUE];
    made->mean_roughness = mean[LOAM_ROUGHNESS];
    made->mean_occlusion = mean[LOAM_OCCLUSION];
    made->mean_metalness = mean[LOAM_METALNESS];
    made->mean_height = mean[LOAM_HEIGHT];
    made->tilt_x = mean[LOAM_SLOPE_X];
    made->tilt_y = mean[LOAM_SLOPE_Y];
    made->luma_scale = loam_material_luma_scale(material);
    made->has_height = material->info.rank_source == LOAM_RANK_HEIGHT ? 1 : 0;
    made->relief = (float)(loam_material_relief(material) * desc->repeat);

    made->tint_red = desc->tint[0];
    made->tint_green = desc->tint[1];
    made->tint_blue = desc->tint[2];
    made->roughness_scale = desc->roughness[1] - desc->roughness[0];
    made->roughness_bias = desc->roughness[0];
    made->normal_strength = desc->normal_strength;
    float sign = desc->invert_height ? -1 : 1;
    float deviation = made->tiling == LOAM_TILING_REPEAT ? material->deviation[LOAM_HEIGHT]
                                                         : material->levelled_deviation;
    made->height_scale = sign * desc->height_amplitude;
    if (blend->match_heights && deviation > LOAM_FLAT_DEVIATION)
        made->height_scale *= matched_deviation / deviation;
    made->height_bias =
        0.5f - made->height_scale * (blend->match_heights ? mean[LOAM_HEIGHT] : 0.5f);
    made->rank_scale = material->info.rank_source == LOAM_RANK_NONE ? 0 : sign;

    made->mode = desc->mode;
    made->softness = desc->softness < 0 ? blend->softness : desc->softness;
    made->lean_red = sign * lean[LOAM_RED] * desc->tint[0];
    made->lean_green = sign * lean[LOAM_GREEN] * desc->tint[1];
    made->lean_blue = sign * lean[LOAM_BLUE] * desc->tint[2];
    made->lean_roughness = sign * lean[LOAM_ROUGHNESS] * made->roughness_scale;
    made->lean_occlusion = sign * lean[LOAM_OCCLUSION];
    made->lean_metalness = sign * lean[LOAM_METALNESS];
    made->lean_height = sign * lean[LOAM_HEIGHT] * made->height_scale;
}

/* Widens the bounds to hold whatever the layer's adjustments can make of its material. */
static void bound_layer(const LoamLayer *layer, float least[LOAM_CHANNEL_COUNT],
                        float most[LOAM_CHANNEL_COUNT]) {
    const loam_material *material = layer->material;
    const float scale[LOAM_CHANNEL_COUNT] = {layer->tint_red,
                                             layer->tint_green,
                                             layer->tint_blue,
                                             layer->normal_strength,
                                             layer->normal_strength,
                                             layer->roughness_scale,
                                             1,
                                             1,
                                             layer->height_scale};
    const float bias[LOAM_CHANNEL_COUNT] = {
        [LOAM_ROUGHNESS] = layer->roughness_bias, [LOAM_HEIGHT] = layer->height_bias};
    /* Mixing tiles, projections or scales, and turning them, can go past the material's own range.
     */
    bool plain = layer->tiling == LOAM_TILING_REPEAT && layer->cosine == 1 &&
                 layer->projection == LOAM_PROJECTION_PLANAR && layer->far_amount == 0 &&
                 layer->macro_tint == 0 && layer->macro_roughness == 0 &&
                 layer->chroma_cosine == 0 && layer->chroma_sine == 0 && layer->thickness == 0;
    for (int k = 0; k < LOAM_CHANNEL_COUNT; k++) {
        bool slope = k == LOAM_SLOPE_X || k == LOAM_SLOPE_Y;
        float a = material->least[k] * scale[k] + bias[k],
              b = material->most[k] * scale[k] + bias[k];
        if (!plain) {
            a = slope ? -1000 : 0;
            b = slope ? 1000 : 1;
        }
        least[k] = fminf(least[k], slope ? fminf(a, b) : LOAM_CLAMP(fminf(a, b), 0, 1));
        most[k] = fmaxf(most[k], slope ? fmaxf(a, b) : LOAM_CLAMP(fmaxf(a, b), 0, 1));
    }
}

static void derive_blend(loam_world *world) {
    const loam_blend_desc *desc = &world->desc;
    float least[LOAM_CHANNEL_COUNT], most[LOAM_CHANNEL_COUNT];
    _Static_assert(sizeof least == sizeof(LoamBound), "a bound has a value per channel");
    for (int k = 0; k < LOAM_CHANNEL_COUNT; k++) {
        least[k] = INFINITY;
        most[k] = -INFINITY;
    }
    world->info.texel = INFINITY;
    for (int i = 0; i < world->info.layer_count; i++) {
        const loam_layer_desc *layer = &world->rules.layers[i];
        bound_layer(&world->layers[i], least, most);
        world->info.maps |= layer->material->info.maps;
        world->info.texel =
            fmin(world->info.texel, (double)layer->repeat / world->layers[i].texels);
        world->triplanar |= world->layers[i].projection != LOAM_PROJECTION_PLANAR;
    }
    /* Flat colours alone have no texels to speak of: on a canvas the bands then count its unit. */
    bool flat = true;
    for (int i = 0; i < world->info.layer_count; i++)
        flat &= world->rules.layers[i].material->info.levels == 1;
    if (flat && world->rules.surface->info.kind == LOAM_SURFACE_CANVAS)
        world->info.texel = fmin(world->info.texel, 1);
    world->blend = (LoamBlend){.method = desc->method,
                               .zone = desc->zone,
                               .corner = desc->corner,
                               .sharpness = desc->sharpness,
                               .depth = desc->depth,
                               .contrast = desc->contrast,
                               .bands = desc->skip_levels ? (desc->levels + 1) / 2 : desc->levels,
                               .texel = (float)world->info.texel,
                               .band_ratio = desc->skip_levels ? 4 : 2,
                               .coarsest = (float)ldexp(world->info.texel, desc->levels)};
    memcpy(&world->blend.least, least, sizeof least);
    memcpy(&world->blend.most, most, sizeof most);
}

static bool lie_alike(const loam_layer_desc *a, const loam_layer_desc *b) {
    return a->material == b->material && a->repeat == b->repeat && a->rotation == b->rotation &&
           a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1];
}

static bool have_same_ranks(const loam_layer_desc *a, const loam_layer_desc *b) {
    return lie_alike(a, b) && a->tiling == b->tiling && a->rotate == b->rotate &&
           a->seed == b->seed && a->projection == b->projection && a->filter == b->filter &&
           a->invert_height == b->invert_height;
}

/* An aligned layer and the first that it lies on share that one's number, from 1. */
static void join_twins(loam_world *world) {
    const loam_layer_desc *layers = world->rules.layers;
    for (int i = 0; i < world->info.layer_count; i++) {
        int first = 0;
        while (first < i && !have_same_ranks(&layers[first], &layers[i]))
            first++;
        /* A layer without ranks cross-fades, which needs no such care. */
        if (layers[i].aligned && first < i && world->layers[i].rank_scale != 0)
            world->layers[i].twin = world->layers[first].twin = first + 1;
    }
}

/* Ties stay in list order, and aligned twins go where the first of them does. */
static bool comes_before(const loam_world *world, int a, int b) {
    int first = world->layers[a].twin ? world->layers[a].twin - 1 : a;
    int second = world->layers[b].twin ? world->layers[b].twin - 1 : b;
    float firmness = world->rules.layers[first].firmness,
          other = world->rules.layers[second].firmness;
    return firmness > other || (firmness == other && first < second);
}

static void order_layers(loam_world *world) {
    bool sorts = loam_method_needs_of(world->desc.method).firmest_first;
    for (int i = 0; i < world->info.layer_count; i++) {
        int at = i;
        for (; sorts && at > 0 && comes_before(world, i, world->order[at - 1]); at--)
            world->order[at] = world->order[at - 1];
        world->order[at] = i;
    }
}

/* A colour map takes the place of macro variation, which would keep it from being met. */
static void overlay_layers(loam_world *world) {
    LoamBlend *blend = &world->blend;
    if (world->color_map) {
        const double *texel = world->color_map->rules.detail;
        blend->map_amount = world->map_amount;
        blend->map_texel = (float)sqrt(texel[0] * texel[1]);
    }
    for (int i = 0; i < world->info.layer_count; i++) {
        LoamLayer *layer = &world->layers[i];
        layer->mapped = world->color_map && !world->rules.layers[i].own_color ? 1 : 0;
        layer->macro_tint *= 1 - layer->mapped * blend->map_amount;
        world->info.maps |= layer->thickness > 0 ? LOAM_MAP_NORMAL | LOAM_MAP_OCCLUSION : 0;
    }
    if (!world->puddles)
        return;
    world->info.maps |= LOAM_MAP_ROUGHNESS;
    double size = world->puddles->rules.layers[1].patch_size;
    if (!world->rules.surface->seamless)
        fit_patches(size > 0 ? size : usual_puddle, world->rules.layers[world->order[0]].repeat,
                    &blend->puddle_shift, &blend->puddle_scale, &blend->puddle_octaves);
}

static void find_lips(loam_world *world) {
    float thickest = 0;
    for (int slot = world->info.layer_count - 1; slot >= 0; slot--) {
        LoamLayer *layer = &world->layers[world->order[slot]];
        layer->lip = thickest = fmaxf(thickest, layer->thickness);
    }
}

/* `settle` keeps coverage only if its layers' ranks are unrelated, so a layer that would lie
 * exactly on a firmer one is moved. The last layer's ranks are never used. */
static void separate_twins(loam_world *world) {
    for (int slot = 1; slot < world->info.layer_count; slot++) {
        int index = world->order[slot], twins = 0;
        if (slot == world->info.layer_count - 1 && !world->layers[index].twin)
            break;
        const loam_layer_desc *layer = &world->rules.layers[index];
        bool fixed = layer->crisp || layer->projection == LOAM_PROJECTION_OWN;
        for (int before = 0; before < slot && !fixed; before++) {
            int other = world->order[before], family = world->layers[index].twin;
            if (family && world->layers[other].twin == family)
                break;
            twins += lie_alike(&world->rules.layers[other], layer);
        }
        /* The plastic number's steps spread evenly over a square. */
        LoamLayer *made = &world->layers[index];
        world->offsets[index][0] += round(fmod(twins * 0.7548776662, 1) * 64) * made->snap_u;
        world->offsets[index][1] += round(fmod(twins * 0.5698402910, 1) * 64) * made->snap_v;
        made->seed ^= twins << 20;
    }
}

static loam_status derive_layer(loam_world *world, int index, loam_error *error) {
    const loam_surface *surface = world->rules.surface;
    loam_layer_desc *desc = &world->rules.layers[index];
    LoamLayer *made = memset(&world->layers[index], 0, sizeof *made);
    LOAM_TRY(choose_projection(surface, desc, &made->projection, error));
    place_layer(made, desc);
    adjust_layer(made, desc, &world->desc);
    world->offsets[index][0] = desc->offset[0];
    world->offsets[index][1] = desc->offset[1];
    LOAM_TRY(patch_layer(made, desc, index, world, error));
    return surface->seamless ? wrap_lattice(made, desc, &surface->info, error) : LOAM_OK;
}

loam_status loam_world_derive(loam_world *world, loam_error *error) {
    int count = world->info.layer_count;
    const loam_surface *surface = world->rules.surface;
    world->layers = LOAM_TAKE(&world->memory, LoamLayer, count);
    world->offsets = loam_arena_take(&world->memory, (size_t)count, sizeof *world->offsets);
    world->order = LOAM_TAKE(&world->memory, int, count);
    if (!world->layers || !world->offsets || !world->order)
        return loam_no_memory(error);
    for (int i = 0; i < count; i++)
        LOAM_TRY(loam_rules_blame(&world->rules, i, derive_layer(world, i, error), error));
    derive_blend(world);
    loam_method method = world->desc.method;
    world->info.weight_bands = method == LOAM_METHOD_LAPLACIAN ? world->blend.bands + 1
                               : method == LOAM_METHOD_VOXEL   ? 3
                                                               : 1;
    world->frame = surface->info.kind == LOAM_SURFACE_MESH ? LOAM_FRAME_CHARTED
                   : surface->ops->locate                  ? LOAM_FRAME_FREE
                   : world->triplanar                      ? LOAM_FRAME_LIFTED
                                                           : LOAM_FRAME_FLAT;
    if (loam_method_needs_of(method).firmest_first)
        join_twins(world);
    order_layers(world);
    find_lips(world);
    overlay_layers(world);
    if (loam_method_needs_of(method).firmest_first)
        separate_twins(world);
    return LOAM_OK;
}

static void split(double coordinate, bool keep_whole, float *part, int *whole) {
    double floored = keep_whole ? 0 : floor(coordinate);
    *part = (float)(coordinate - floored);
    uint32_t bits = loam_wrap_whole(floored);
    memcpy(whole, &bits, sizeof bits);
}

void loam_world_origins(const loam_world *world, int layer, const double anchor[3],
                        LoamOrigin origins[3]) {
    const loam_layer_desc *desc = &world->rules.layers[layer];
    const LoamLayer *constants = &world->layers[layer];
    const loam_material_info *info = &desc->material->info;
    /* As loam_plane projects and turns them. */
    const double planes[3][2] = {
        {anchor[0], anchor[2]}, {-anchor[2], -anchor[1]}, {anchor[0], -anchor[1]}};
    double cosine = constants->cosine, sine = constants->sine;
    for (int k = 0; k < 3; k++) {
        double u = (cosine * planes[k][0] - sine * planes[k][1]) / desc->repeat;
        double v = (sine * planes[k][0] + cosine * planes[k][1]) / desc->repeat * info->width /
                   info->height;
        if (desc->projection >= LOAM_PROJECTION_UV)
            u = v = 0;
        /* Voxels have no diagonals, and their textures should start at their corners: this takes
         * back what loam_plane adds. */
        if (world->rules.voxels) {
            static const double plane_shifts[3][2] = {{0, 0}, {0.375, 0.625}, {0.6875, 0.3125}};
            u -= plane_shifts[k][0];
            v -= plane_shifts[k][1];
        }
        /* A lattice that wraps has no whole number of cells per texture. */
        bool wraps = constants->wrap_u > 0;
        split(u - world->offsets[layer][0], wraps, &origins[k].u, &origins[k].whole_u);
        split(v - world->offsets[layer][1], wraps, &origins[k].v, &origins[k].whole_v);
    }
}

LoamLayer loam_world_constants(const loam_world *world, int layer, unsigned maps) {
    LoamLayer made = world->layers[layer];
    loam_method_needs needs = loam_method_needs_of(world->desc.method);
    if (!(maps & (LOAM_MAP_NORMAL | LOAM_MAP_ROUGHNESS | LOAM_MAP_OCCLUSION)))
        made.reads_surface = 0;
    if (!needs.heights &&
        (made.reads_relief == 1 || !(maps & (LOAM_MAP_HEIGHT | LOAM_MAP_METALNESS))))
        made.reads_relief = (needs.ranks || world->puddles) && made.rank_scale != 0;
    return made;
}
