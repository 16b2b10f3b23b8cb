/* Each source of weights is a way to split the rule program, and may leave something out. */
#include "rules/fields.h"
#include "shader/generator.h"

#include <loam/parameters.h>

enum {
    MOST_LAYERS = 64,       /* with weights in textures */
    MOST_VERTEX_LAYERS = 5, /* four channels, and the rest */
    MOST_BLOBS = 20000      /* from the origin, past which a float cannot place the finest noise */
};

const char *loam_shader_field_snippet(loam_shader *shader, loam_field field) {
    const char *name = FORMAT("field_%s", loam_field_name(field));
    if (shader->surface->kind == LOAM_SURFACE_PLANET && !loam_code_has(shader, name))
        name = FORMAT("%s_planet", name);
    return loam_code_has(shader, name) ? name : NULL;
}

bool loam_shader_widens(const loam_shader *shader) {
    const loam_world_info *info = &shader->world->info;
    loam_weights_source source = shader->desc.weights;
    return info->method == LOAM_METHOD_LAPLACIAN && info->mask_levels == LOAM_MASK_LEVELS_MIP &&
           source != LOAM_WEIGHTS_VERTEX && source != LOAM_WEIGHTS_GIVEN;
}

loam_status loam_shader_add_map(loam_shader *shader, const loam_world *world, shader_map *map,
                                loam_split_desc desc, const char *name) {
    desc.spread = desc.own_placed = true;
    desc.own_fields = 1u << LOAM_FIELD_LINE;
    desc.adjustable = shader->desc.parameters;
    desc.most_channels = SHADER_MAX_CHANNELS;
    for (loam_field field = 0; desc.baked == LOAM_BAKED_FIELDS && loam_field_name(field); field++)
        desc.own_fields |= (unsigned)(loam_shader_field_snippet(shader, field) != NULL) << field;
    LOAM_TRY(loam_split_create(world, &desc, &map->split, shader->error));
    return loam_shader_bake_map(shader, map, name);
}

static bool has_noise(const loam_condition *condition) {
    return condition->field == LOAM_FIELD_NOISE || condition->breakup.value > 0;
}

static void note_baked_rules(loam_shader *shader) {
    const loam_rules *rules = &shader->world->rules;
    double finest = INFINITY, texel = shader->info.map_texel;
    for (const loam_step *step = rules->program.steps;
         step < rules->program.steps + rules->program.count; step++) {
        for (const loam_condition *it = step->conditions;
             step->condition_count > 0 && it < step->conditions + step->condition_count; it++) {
            if (has_noise(it))
                finest = fmin(finest, it->size / 8);
            if (it->field != LOAM_FIELD_NOISE && it->field != LOAM_FIELD_LINE &&
                shader->surface->spacing > 0 && loam_shader_field_snippet(shader, it->field))
                finest = fmin(finest, shader->surface->spacing);
        }
    }
    if (finest < texel)
        NOTE("a texel of the weight map is %.5g m, and the rules have detail down to %.3g m: "
             "`live` weights keep it",
             texel, finest);
    else if (texel > 0)
        NOTE("a texel of the weight map is %.5g m", texel);
}

static void warn_of_live_rules(loam_shader *shader) {
    const loam_split *split = shader->rules.split;
    const loam_surface_info *surface = shader->surface;
    double reach = fmax(
        fmax(fabs(surface->origin[0]) + surface->width, fabs(surface->origin[1]) + surface->depth),
        0);
    reach = surface->radius > 0 ? surface->radius : reach;
    bool own = false;
    for (const loam_live_step *step = split->steps; step < split->steps + split->step_count; step++)
        for (int k = step->first_test; k < step->first_test + step->test_count; k++) {
            const loam_condition *it = split->tests[k].condition;
            own |= split->tests[k].channel < 0;
            if (has_noise(it) && reach > (double)it->size * MOST_BLOBS)
                WARN("%s: live noise of size %g m turns blocky so far from the origin: make it at "
                     "least %.0f m",
                     shader->labels[step->layer], it->size, ceil(reach / MOST_BLOBS));
        }
    if (own && loam_shader_widens(shader))
        WARN("the mip mask levels of laplacian blur only masks, not live rules, lines or strokes: "
             "use ramp");
}

static void note_live_rules(loam_shader *shader) {
    warn_of_live_rules(shader);
    if (shader->rules.texture)
        NOTE("masks, and fields that a point does not give, are read from a map with texels of "
             "%.5g m",
             shader->info.map_texel);
}

/* A mask as it is, which is a painting by another name. */
static bool is_painting(const loam_rules *rules, const loam_step *step) {
    return step->action == LOAM_STEP_SPLAT && step->condition_count == 1 && *step->amount == 1 &&
           step->conditions->field == LOAM_FIELD_MASK &&
           !loam_condition_is_placed(step->conditions) && rules->layers[step->layer].cover < 0;
}

static void warn_of_painted_rules(loam_shader *shader) {
    const loam_rules *rules = &shader->world->rules;
    bool baked = shader->desc.weights == LOAM_WEIGHTS_SPLAT || shader->desc.rules_given;
    bool painted_above = false;
    bool any_over = shader->painted_count < rules->layer_count;
    bool told[LOAM_MAX_LAYERS] = {false}; /* each of a layer's roads is a step */
    for (int i = 0; i < rules->program.count; i++) {
        const loam_step *step = &rules->program.steps[i];
        const char *name = shader->labels[step->layer];
        bool over = rules->layers[step->layer].over, moves = false;
        for (int k = 0; k < step->condition_count; k++)
            moves |= step->conditions[k].season.value != 0;
        if (over && painted_above && step->action == LOAM_STEP_LAY && baked)
            WARN("%s: it has `over`, so in the shader it also covers the later layers, and paint",
                 name);
        if (over && step->action == LOAM_STEP_LAY && !step->bottom && step->condition_count == 0 &&
            *step->amount == 1)
            WARN("%s: it has `over` and no rule, so it hides the painting", name);
        if (over || step->bottom || step->action == LOAM_STEP_LEAVE)
            continue;
        painted_above |= any_over;
        if (baked && moves)
            WARN("%s: its season is baked into the splat map: give it `over: true` to move it",
                 name);
        bool lost = !baked && !is_painting(rules, step) &&
                    (step->condition_count > 0 || (step->amount && *step->amount < 1));
        bool own = step->action != LOAM_STEP_PAINT && step->action != LOAM_STEP_ENTER;
        if (lost && !(own && told[step->layer]))
            WARN("%s: its %s is not drawn, since its weight is %s%s", name,
                 own                               ? "rule"
                 : step->action == LOAM_STEP_PAINT ? "paint"
                                                   : "group's rule",
                 shader->desc.weights == LOAM_WEIGHTS_VERTEX ? "a vertex colour" : "given",
                 step->layer > 0 ? ": give it `over: true` to lay it over the painting" : "");
        told[step->layer] |= lost && own;
    }
    if (!baked && shader->world->info.method == LOAM_METHOD_LAPLACIAN &&
        shader->world->info.mask_levels == LOAM_MASK_LEVELS_MIP)
        NOTE("these weights have no mips, so laplacian is drawn with ramp mask levels");
}

static loam_status split_painted(loam_shader *shader) {
    loam_weights_source source = shader->desc.weights;
    if (source == LOAM_WEIGHTS_VERTEX && shader->painted_count > MOST_VERTEX_LAYERS)
        return loam_fail(shader->error, LOAM_ERROR_LIMIT,
                         "a vertex colour holds the weights of up to %d layers, and there are %d "
                         "without `over`: leave some out, or use --weights splat or given",
                         MOST_VERTEX_LAYERS, shader->painted_count);
    if (source == LOAM_WEIGHTS_SPLAT)
        LOAM_TRY(loam_shader_add_map(shader, shader->world, &shader->painting,
                                     (loam_split_desc){.painted = true}, "weights"));
    warn_of_painted_rules(shader);
    if (shader->painted_count == shader->world->info.layer_count)
        return LOAM_OK;
    LOAM_TRY(loam_shader_add_map(
        shader, shader->world, &shader->rules,
        (loam_split_desc){LOAM_BAKED_FIELDS, .seasons = true, .painted = true}, "fields"));
    note_live_rules(shader);
    return LOAM_OK;
}

loam_status loam_shader_split(loam_shader *shader) {
    const loam_rules *rules = &shader->world->rules;
    loam_weights_source source = shader->desc.weights;
    for (int i = 0; i < rules->layer_count; i++)
        shader->painted_count += !rules->layers[i].over;
    if (rules->voxels && source != LOAM_WEIGHTS_RULES && source != LOAM_WEIGHTS_LIVE)
        return loam_invalid(shader->error, "a voxel world's weights come from its voxels: for a "
                                           "smooth mesh, give weights to a canvas's layers");
    if (rules->voxels)
        LOAM_TRY(loam_shader_add_voxels(shader));
    else if (rules->layer_count > MOST_LAYERS)
        return loam_fail(shader->error, LOAM_ERROR_LIMIT,
                         "a shader takes up to %d layers, and there are %d: bake it, or use the "
                         "page cache",
                         MOST_LAYERS, rules->layer_count);
    if (rules->voxels || source == LOAM_WEIGHTS_LIVE) {
        LOAM_TRY(loam_shader_add_map(shader, shader->world, &shader->rules,
                                     (loam_split_desc){LOAM_BAKED_FIELDS, .seasons = true},
                                     "fields"));
        note_live_rules(shader);
        return LOAM_OK;
    }
    if (source != LOAM_WEIGHTS_RULES)
        return split_painted(shader);
    /* A layer whose amount falls must show what lies under it. */
    loam_baked baked = shader->desc.parameters ? LOAM_BAKED_OPACITIES : LOAM_BAKED_WEIGHTS;
    LOAM_TRY(loam_shader_add_map(shader, shader->world, &shader->rules,
                                 (loam_split_desc){baked, .seasons = true}, "weights"));
    warn_of_live_rules(shader);
    if (shader->rules.split->step_count == 0) {
        shader->painting = shader->rules;
        shader->rules = (shader_map){0};
    }
    note_baked_rules(shader);
    return LOAM_OK;
}
