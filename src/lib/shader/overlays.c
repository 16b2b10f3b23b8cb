/* What a material reads besides its weights: the colour map, the puddles' rule, and gullies. */
#include "shader/generator.h"
#include "world/assemble.h"

enum {
    WET = 1,        /* the puddles' layer in their world */
    RISE_STEPS = 85 /* of 255, for a rise of 1 */
};

/* Lets the code that prints a world's rules print other maps and steps. */
typedef struct stand_in {
    const loam_world *world;
    shader_map painting, rules;
    const char *words[WET + 1], *labels[WET + 1];
} stand_in;

static void exchange(loam_shader *shader, stand_in *other) {
    stand_in own = {shader->world, shader->painting, shader->rules, {0}, {0}};
    shader->world = other->world;
    shader->painting = other->painting;
    shader->rules = other->rules;
    for (int i = 0; i <= WET; i++) {
        own.words[i] = shader->words[i];
        own.labels[i] = shader->labels[i];
        shader->words[i] = other->words[i];
        shader->labels[i] = other->labels[i];
    }
    *other = own;
}

typedef struct carving {
    const loam_surface *surface;
    const loam_image *planes;
} carving;

/* A mesh of the heightmap's own samples has the largest gullies, so the map holds the others. */
static loam_status carve_band(void *data, loam_arena *arena, int64_t band, loam_error *error) {
    const carving *job = data;
    const loam_surface_info *info = &job->surface->info;
    int width = job->planes->width, top = (int)band * LOAM_LANES;
    loam_sites sites = {.spacing = {info->width / width, info->depth / job->planes->height},
                        .drawn = true};
    loam_rect rect = {0, top, width, LOAM_MIN(job->planes->height - top, LOAM_LANES)};
    if (!loam_sites_of_pixels(&sites, (double[]){0, 0}, rect, arena))
        return loam_no_memory(error);
    loam_ground fine, coarse;
    LOAM_TRY(loam_ground_measure(job->surface, &sites, LOAM_MEASURES_RISE, &fine, arena, error));
    sites.spacing[0] = sites.spacing[1] =
        fmax(info->spacing, fmax(sites.spacing[0], sites.spacing[1]));
    LOAM_TRY(loam_ground_measure(job->surface, &sites, LOAM_MEASURES_RISE, &coarse, arena, error));
    for (int k = 0; k < 2; k++) {
        uint16_t *out = (uint16_t *)job->planes[k].pixels + (ptrdiff_t)top * width;
        for (int i = 0; i < width * rect.height; i++) {
            int at = i / width * sites.pitch + i % width, rise = LOAM_MEASURE_RISE_X + k;
            float steps = 128 + RISE_STEPS * (fine.planes[rise][at] - coarse.planes[rise][at]);
            out[i] = (uint16_t)(LOAM_CLAMP(steps, 0.0f, 255.0f) * 257);
        }
    }
    return LOAM_OK;
}

static loam_status carve(loam_shader *shader, const loam_image *planes) {
    carving job = {shader->world->info.surface, planes};
    return loam_parallel_arenas(shader->world->context,
                                (planes->height + LOAM_LANES - 1) / LOAM_LANES, carve_band, &job,
                                NULL, shader->error);
}

static loam_status add_gullies(loam_shader *shader) {
    if (shader->desc.weights == LOAM_WEIGHTS_VERTEX) {
        NOTE("gullies are the terrain's, so a painted mesh does not get them");
        return LOAM_OK;
    }
    loam_split *rises = LOAM_TAKE(&shader->memory, loam_split, 1);
    if (!rises)
        return loam_no_memory(shader->error);
    *rises = (loam_split){.channel_count = 2};
    shader->gullies = (shader_map){rises, .fill = carve};
    LOAM_TRY(loam_shader_bake_map(shader, &shader->gullies, "gullies"));
    if (shader->info.map_texel > shader->surface->spacing / 2)
        WARN("a texel of the gullies' normal map is %.3g m, too coarse for most of them: raise the "
             "map size, or crop the terrain",
             shader->info.map_texel);
    return LOAM_OK;
}

loam_status loam_shader_add_overlays(loam_shader *shader) {
    const loam_world *world = shader->world;
    if (world->color_map)
        LOAM_TRY(loam_shader_add_map(shader, world->color_map, &shader->color_map,
                                     (loam_split_desc){.baked = LOAM_BAKED_WEIGHTS}, "color_map"));
    bool baked = shader->desc.weights == LOAM_WEIGHTS_RULES;
    loam_split_desc rule = {baked ? LOAM_BAKED_OPACITIES : LOAM_BAKED_FIELDS, .seasons = true};
    if (world->puddles)
        LOAM_TRY(loam_shader_add_map(shader, world->puddles, &shader->puddles, rule, "puddles"));
    return world->info.surface->gullies > 0 ? add_gullies(shader) : LOAM_OK;
}

static void print_overlay(loam_shader *shader) {
    const loam_world *puddles = shader->world->puddles;
    stand_in other = {puddles ? puddles : shader->world->color_map,
                      shader->color_map,
                      shader->puddles,
                      {"dry", "puddles"},
                      {"dry", "puddles"}};
    size_t first = shader->parameters.size / sizeof(loam_shader_parameter);
    PUT("overlay_begin");
    exchange(shader, &other);
    loam_print_maps(shader);
    if (shader->painting.split)
        PUT("overlay_color");
    if (puddles) {
        PUT("overlay_weights");
        loam_print_steps(shader);
        PRINT("    overlay.water = w_puddles;\n");
    }
    exchange(shader, &other);
    PRINT("    return overlay;\n}\n");
    loam_shader_parameter *it = shader->parameters.items;
    for (size_t i = first; i < shader->parameters.size / sizeof *it; i++) {
        it[i].key = it[i].layer < 0 ? it[i].key : FORMAT("puddles.%s", it[i].key);
        it[i].layer = -1;
    }
}

static void print_gullies(loam_shader *shader) {
    float strength = shader->world->info.surface->gullies;
    loam_shader_parameter it = {
        .key = "gullies.strength", .layer = -1, .count = 1, .value = {strength}, .most = 2};
    stand_in other = {shader->world, shader->gullies, {0}, {0}, {0}};
    PUT("gullies_begin");
    exchange(shader, &other);
    loam_print_maps(shader);
    exchange(shader, &other);
    PUT("gullies_end", loam_shader_uniform(shader, it), NUMBER(255.0 / RISE_STEPS / strength));
}

void loam_print_overlays(loam_shader *shader) {
    if (loam_world_overlays(shader->world).any)
        print_overlay(shader);
    if (shader->gullies.split)
        print_gullies(shader);
}
