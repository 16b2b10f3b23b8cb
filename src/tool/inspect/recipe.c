/* Recipes: the surface, each layer's material, and settings that will look wrong. */
#include "baking/advice.h"
#include "inputs.h"
#include "inspect/inspect.h"

#include <loam/internal/coverage.h>

#include <math.h>
#include <string.h>

/* Past these, an edge is narrower than a texel of a typical height map. */
#define LEAST_SOFTNESS 0.01
#define LEAST_DEPTH 0.02
#define MOST_CONTRAST 20

static void warn_sharp(tool_run *tool, const char *where, const char *cause, const char *remedy) {
    inspect_find(tool, LOAM_NOTE_WARNING, "sharp-edge",
                 "%s: %s gives an edge so sharp that it will shimmer; %s", where, cause, remedy);
}

static void check_blend(tool_run *tool, const char *path, const loam_blend_desc *blend) {
    if (blend->method == LOAM_METHOD_SETTLE && blend->softness < LEAST_SOFTNESS)
        warn_sharp(tool, path, tool_format(tool, "a softness of %g", blend->softness),
                   "raise it to 0.02 or more");
    if (blend->method == LOAM_METHOD_HEIGHT && blend->depth < LEAST_DEPTH)
        warn_sharp(tool, path, tool_format(tool, "a depth of %g", blend->depth),
                   "raise it to 0.05 or more");
    if (blend->method == LOAM_METHOD_HEIGHTLERP && blend->contrast > MOST_CONTRAST)
        warn_sharp(tool, path, tool_format(tool, "a contrast of %g", blend->contrast),
                   "lower it to 10 or less");
}

static void check_rule(tool_run *tool, const char *path, const loam_layer_desc *layer,
                       const loam_blend_desc *blend) {
    const char *where = tool_format(tool, "%s: layer %s", path, layer->name);
    if (blend->method == LOAM_METHOD_SETTLE && layer->softness >= 0 &&
        layer->softness < LEAST_SOFTNESS)
        warn_sharp(tool, where, tool_format(tool, "a softness of %g", layer->softness),
                   "raise it to 0.02 or more");
    for (int i = 0; i < layer->condition_count; i++) {
        const loam_condition *condition = &layer->conditions[i];
        if ((condition->above.unit || condition->below.unit) && condition->fade.value == 0)
            warn_sharp(tool, where,
                       tool_format(tool, "a threshold on %s with no fade",
                                   loam_field_name(condition->field)),
                       "add a `fade`, which is also where materials interlock");
    }
}

static void check_shows(tool_run *tool, const loam_layer_desc *layer, double coverage) {
    for (int i = 0; i < layer->condition_count; i++)
        if (layer->conditions[i].season.value != 0)
            return;
    /* The recipe's reader has said so already where it could tell the cause. */
    const char *rule = tool_format(tool, "the rule of '%s' holds nowhere", layer->name);
    const json_t *warnings = json_object_get(tool->json, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (strstr(json_string_value(json_array_get(warnings, i)), rule))
            return;
    if (coverage == 0)
        inspect_find(tool, LOAM_NOTE_WARNING, "layer-hidden",
                     "layer %s never shows; loosen its conditions, or those of the layers over it",
                     layer->name);
}

static loam_surface_kind describe_surface(tool_run *tool, const loam_recipe *recipe,
                                          const loam_surface *surface) {
    static const char *const kinds[] = {"canvas", "terrain", "planet", "voxels", "mesh"};
    loam_surface_info info = {.struct_size = sizeof info};
    loam_surface_describe(surface, &info);
    inspect_line(tool, "  surface    %s, %.7g x %.7g m, at altitudes of %g to %g m",
                 kinds[info.kind], info.width, info.depth, info.lowest, info.highest);
    inspect_add(tool->json,
                json_pack("{s:s, s:[f, f], s:[f, f]}", "surface", kinds[info.kind], "ground",
                          info.width, info.depth, "altitude", info.lowest, info.highest));
    if (info.kind == LOAM_SURFACE_MESH) {
        json_object_set_new(tool->json, "mesh", json_object());
        inspect_triangles(tool, surface, json_object_get(tool->json, "mesh"));
    }
    const loam_elevation *elevation = loam_recipe_elevation(recipe);
    if (!elevation)
        return info.kind;
    json_t *heightmap = json_object();
    json_object_set_new(tool->json, "heightmap", heightmap);
    inspect_elevation(tool, loam_elevation_file(elevation, 0), elevation, heightmap);
    return info.kind;
}

static loam_status describe_layer(tool_run *tool, const loam_recipe *recipe, int index,
                                  const loam_layer_desc *layer, double coverage,
                                  inspect_height *height) {
    loam_material_files_desc source = {.struct_size = sizeof source};
    loam_recipe_layer_source(recipe, index, &source);
    if (layer->projection == LOAM_PROJECTION_OWN)
        inspect_line(tool, "layer %s: covers %.1f%%, once over the UVs", layer->name,
                     100 * coverage);
    else
        inspect_line(tool, "layer %s: covers %.1f%%, repeats every %g m%s%s", layer->name,
                     100 * coverage, layer->repeat, source.source ? ", from " : "",
                     source.source ? source.source : "");
    json_t *json =
        json_pack("{s:o, s:f}", "name", tool_json_text(layer->name), "coverage", coverage);
    json_array_append_new(json_object_get(tool->json, "layers"), json);
    *height = (inspect_height){.name = layer->name};
    if (source.source && source.source[0] == '#' && source.choice_count == 0)
        return LOAM_OK; /* a plain colour has no maps to list */
    LOAM_TRY(inspect_maps(tool, &source, layer->name, layer->invert_height, json, height));
    height->mean = 0.5 + (height->mean - 0.5) * layer->height_amplitude;
    height->deviation *= layer->height_amplitude;
    height->usable = height->usable && height->deviation > 0;
    return LOAM_OK;
}

/* What the survey made of percentiles, percentages and a `cover`. `solved` are its conditions. */
static void describe_solved(tool_run *tool, const char *owner, const loam_condition *given,
                            const loam_condition *solved, int count, double cover) {
    static const char *const keys[] = {"above", "below", "fade", "season", "breakup"};
    for (int i = 0; i < count; i++) {
        const loam_condition *a = &given[i], *b = &solved[i];
        const loam_quantity asked[] = {a->above, a->below, a->fade, a->season, a->breakup};
        const loam_quantity found[] = {b->above, b->below, b->fade, b->season, b->breakup};
        const char *field = loam_field_name(a->field), *unit = loam_field_unit(a->field);
        for (int k = 0; k < LOAM_COUNT(keys); k++) {
            bool covers = cover >= 0 && i == 0 && k < 2 && found[k].unit != LOAM_UNIT_UNSET;
            if (!covers && asked[k].unit != LOAM_UNIT_PERCENT &&
                asked[k].unit != LOAM_UNIT_PERCENTILE)
                continue;
            const char *from = covers ? tool_format(tool, "cover %.4g%%", 100 * cover)
                               : asked[k].unit == LOAM_UNIT_PERCENT
                                   ? tool_format(tool, "%g%%", asked[k].value)
                                   : tool_format(tool, "p%g", asked[k].value);
            inspect_line(tool, "  %s: %s %s, %s, came to %.5g%s%s", owner, field, keys[k], from,
                         found[k].value, *unit ? " " : "", unit);
            json_array_append_new(json_object_get(tool->json, "solved"),
                                  json_pack("{s:o, s:s, s:s, s:s, s:f}", "owner",
                                            tool_json_text(owner), "field", field, "key", keys[k],
                                            "from", from, "value", found[k].value));
        }
    }
}

static loam_status describe_survey(tool_run *tool, const loam_recipe *recipe,
                                   const loam_world_desc *world, int index) {
    const loam_layer_desc *given = &world->layers[index];
    for (int g = 0; g < world->group_count; g++) {
        loam_group_desc group = {.struct_size = sizeof group};
        LOAM_TRY(loam_world_group(loam_recipe_world(recipe), g, &group, tool->error));
        if (group.first_layer == index)
            describe_solved(tool, tool_format(tool, "the group of %s", given->name),
                            world->groups[g].conditions, group.conditions, group.condition_count,
                            -1);
    }
    loam_layer_desc layer = loam_layer_default();
    LOAM_TRY(loam_world_layer(loam_recipe_world(recipe), index, &layer, tool->error));
    describe_solved(tool, given->name, given->conditions, layer.conditions, given->condition_count,
                    given->cover);
    if (given->cover >= 0 && given->condition_count == 0)
        inspect_line(tool, "  %s: amount, cover %.4g%%, came to %.4g", given->name,
                     100 * given->cover, layer.amount);
    return LOAM_OK;
}

static loam_status describe(tool_run *tool, const char *path, const loam_recipe *recipe) {
    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(recipe, &world);
    loam_method method = world.blend->method;
    inspect_line(tool, "%s: a recipe, blended by %s", path, loam_method_name(method));
    inspect_add(tool->json, json_pack("{s:s, s:[], s:[]}", "method", loam_method_name(method),
                                      "layers", "solved"));
    loam_surface_kind surface = describe_surface(tool, recipe, world.surface);
    check_blend(tool, path, world.blend);
    advise_on_layers(tool, &world, inspect_notes(tool));

    double coverage[LOAM_MAX_LAYERS];
    inspect_height heights[LOAM_MAX_LAYERS];
    LOAM_TRY(loam_world_coverage_watched(loam_recipe_world(recipe), 0,
                                         tool_progress(tool, "measuring", 0, 1), coverage,
                                         tool->error));
    int count = world.layer_count;
    for (int i = 0; i < count; i++) {
        LOAM_TRY(tool_step(tool, "inspecting", (double)i / count));
        LOAM_TRY(describe_layer(tool, recipe, i, &world.layers[i], coverage[i], &heights[i]));
        LOAM_TRY(describe_survey(tool, recipe, &world, i));
        check_rule(tool, path, &world.layers[i], world.blend);
        /* Coverage is seen from above, which misses the sides of voxels. */
        if (surface != LOAM_SURFACE_VOXELS)
            check_shows(tool, &world.layers[i], coverage[i]);
    }
    loam_world_info info = {.struct_size = sizeof info};
    loam_world_describe(loam_recipe_world(recipe), &info);
    if (!world.blend->match_heights)
        inspect_height_scales(tool, heights, count,
                              info.reads_heights ? LOAM_NOTE_WARNING : LOAM_NOTE_GUESS);
    return LOAM_OK;
}

/* Coverage needs only weights, and each material's maps are read as its layer is described. */
static double no_pixels(void *user, const loam_surface *surface, const loam_blend_desc *blend) {
    (void)user, (void)surface, (void)blend;
    return INFINITY;
}

loam_status inspect_recipe(tool_run *tool, const char *path) {
    loam_recipe_desc desc = tool_recipe_desc(tool, path);
    desc.notes = inspect_notes(tool);
    desc.smallest_pixel = no_pixels;
    loam_recipe *recipe = NULL;
    LOAM_TRY(loam_recipe_load(tool->context, &desc, &recipe, tool->error));
    loam_status status = describe(tool, path, recipe);
    loam_recipe_destroy(recipe);
    return status;
}
