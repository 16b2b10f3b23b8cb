/* A material's parameters: uniforms in a recipe's own units. */
#include "shader/generator.h"

#include <loam/internal/srgb.h>
#include <loam/parameters.h>

static const char *spell(loam_shader *shader, const float *values, int count) {
    const char *list = NUMBER(values[0]);
    for (int k = 1; k < count; k++)
        list = FORMAT("%s, %s", list, NUMBER(values[k]));
    return count > 1 ? FORMAT("%s(%s)", FILL(FORMAT("type%d", count)), list) : list;
}

static bool is_listed(const loam_shader *shader, const char *name) {
    const loam_shader_parameter *it;
    for (int i = 0; (it = loam_shader_parameter_at(shader, i)); i++)
        if (strcmp(it->name, name) == 0)
            return !shader->starved;
    return false;
}

const char *loam_shader_uniform(loam_shader *shader, loam_shader_parameter parameter) {
    if (!shader->desc.parameters)
        return spell(shader, parameter.value, parameter.count);
    const char *name =
        parameter.layer < 0 ? "loam" : FORMAT("loam_%s", shader->words[parameter.layer]);
    for (const char *key = parameter.key; *key; key += *key != 0) {
        int length = (int)strcspn(key, ".");
        name = FORMAT("%s_%.*s", name, length, key);
        key += length;
    }
    parameter.name = name;
    /* The world's own are asked for by each function that uses them. */
    if (parameter.layer < 0 && is_listed(shader, name))
        return FILL("parameter_value", name);
    for (int number = 2; is_listed(shader, parameter.name); number++)
        parameter.name = FORMAT("%s%d", name, number);
    for (int k = 0; k < parameter.count; k++) {
        parameter.least = fmin(parameter.least, parameter.value[k]);
        parameter.most = fmax(parameter.most, parameter.value[k]);
    }
    loam_list_add(shader, &shader->parameters, &parameter, sizeof parameter);
    const char *value = FILL("parameter_value", parameter.name);
    return parameter.color ? FILL("color_value", value) : value;
}

static bool is_recolored(const loam_layer_desc *layer) {
    return layer->hue != 0 || layer->saturation != 1;
}

/* Strides and a wrapped lattice are worked out from `repeat`. */
static bool can_move(const loam_shader *shader, int layer, const char *key) {
    if (strcmp(key, "repeat") == 0)
        return shader->world->rules.layers[layer].projection != LOAM_PROJECTION_OWN &&
               !shader->desc.rebase && !shader->world->info.surface->seamless;
    /* What a material does not use costs it nothing, so it has no parameter. */
    const LoamLayer *made = &shader->drawn.layers[LOAM_MAX(layer, 0)];
    if (strcmp(key, "patches") == 0)
        return made->patches > 0;
    if (strcmp(key, "thickness") == 0)
        return made->thickness > 0;
    if (strcmp(key, "hue") == 0 || strcmp(key, "saturation") == 0)
        return is_recolored(&shader->world->rules.layers[LOAM_MAX(layer, 0)]);
    return strcmp(key, "softness") != 0 || shader->world->info.method == LOAM_METHOD_SETTLE;
}

static float value_of(const loam_parameter *about, const void *desc, int k) {
    return ((const float *)((const char *)desc + about->offset))[k];
}

void loam_print_settings(loam_shader *shader, int layer) {
    const loam_world *world = shader->world;
    const loam_parameter *about, *shared;
    for (int i = 0; (about = loam_parameters(layer < 0 ? LOAM_DESC_BLEND : LOAM_DESC_LAYER, i));
         i++) {
        const char *snippet = FORMAT("set_%s%s", layer < 0 ? "blend_" : "", about->name);
        if (!shader->desc.parameters || !loam_code_has(shader, snippet) ||
            !can_move(shader, layer, about->name))
            continue;
        loam_shader_parameter it = {.key = about->name,
                                    .layer = layer,
                                    .count = about->count,
                                    .color = about->type == LOAM_PARAMETER_COLOR,
                                    .least = about->least,
                                    .most = about->most};
        for (int k = 0; k < about->count; k++)
            it.value[k] = value_of(
                about, layer < 0 ? (const void *)&world->desc : &world->rules.layers[layer], k);
        /* A layer's that is automatic is the blend's. */
        for (int k = 0; (shared = loam_parameters(LOAM_DESC_BLEND, k)); k++)
            if (it.value[0] < about->least && strcmp(shared->name, about->name) == 0)
                it.value[0] = value_of(shared, &world->desc, 0);
        /* No slider spans every size that is allowed. */
        if (about->least > 0 && about->most > 1e6) {
            it.least = it.value[0] / 8;
            it.most = it.value[0] * 8;
        }
        if (strcmp(about->name, "thickness") == 0)
            it.most = it.value[0];
        PUT(snippet, loam_shader_uniform(shader, it));
    }
    loam_shader_parameter amount = {.key = "color_map.amount",
                                    .layer = -1,
                                    .count = 1,
                                    .value = {world->map_amount},
                                    .most = 1};
    if (layer < 0 && world->color_map && shader->desc.parameters)
        PRINT("    blend.map_amount = %s;\n", loam_shader_uniform(shader, amount));
}

static void declare(loam_shader *shader, const loam_shader_parameter *it) {
    float values[3];
    const char *hint = "";
    memcpy(values, it->value, sizeof values);
    if (shader->desc.language == LOAM_LANGUAGE_GODOT && it->color) {
        hint = " : source_color";
        for (int k = 0; k < it->count; k++)
            values[k] = loam_linear_to_srgb(values[k]);
    } else if (it->count == 1) {
        hint = FORMAT(" : hint_range(%s, %s)", NUMBER(it->least), NUMBER(it->most));
    }
    PUT("parameter", it->name, FILL(FORMAT("type%d", it->count)), spell(shader, values, it->count),
        hint);
}

/* Widest first, so that std140, HLSL and WGSL lay the block out alike. Godot has no block, and
 * shows its uniforms in their order. */
void loam_print_uniforms(loam_shader *shader) {
    loam_shader_parameter *all = shader->parameters.items;
    size_t count = shader->parameters.size / sizeof *all, offset = 0;
    if (count == 0)
        return;
    bool grouped = loam_code_has(shader, "parameter_group");
    PRINT("\n");
    PUT("parameters_begin", WHOLE(shader->desc.language == LOAM_LANGUAGE_HLSL ? 0 : 99));
    for (int width = 3; width > 0; width--) {
        size_t alignment = (size_t)2 << width;
        for (loam_shader_parameter *it = all; it < all + count; it++) {
            if (it->count != width)
                continue;
            it->offset = (offset + alignment - 1) / alignment * alignment;
            offset = it->offset + sizeof(float) * width;
            if (!grouped)
                declare(shader, it);
        }
    }
    shader->info.parameter_bytes = (offset + 15) / 16 * 16;
    for (int layer = -1; grouped && layer < shader->world->info.layer_count; layer++) {
        if (layer >= 0)
            PUT("parameter_group", FORMAT("layer_%s", shader->words[layer]));
        for (const loam_shader_parameter *it = all; it < all + count; it++)
            if (it->layer == layer)
                declare(shader, it);
    }
    PUT("parameters_end");
}
