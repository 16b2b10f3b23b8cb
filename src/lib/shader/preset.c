/* Quality presets: the world that is drawn, as against the one that was described. */
#include "material/material.h"
#include "shader/generator.h"

static const struct preset {
    int layers, texture_size, map_size;
    bool tiling; /* anything but `repeat` */
    bool bands;  /* the `laplacian` tiling, and bands on top of `settle` */
    bool macro, far;
} presets[] = {
    [LOAM_QUALITY_HIGH] = {4, 4096, 4096, .tiling = true, .bands = true, .macro = true,
                           .far = true},
    [LOAM_QUALITY_MEDIUM] = {3, 2048, 2048, .tiling = true, .macro = true},
    [LOAM_QUALITY_LOW] = {2, 1024, 2048, .tiling = true},
    [LOAM_QUALITY_PHONE] = {2, 512, 1024, .tiling = false},
};

void loam_preset_choose(loam_shader *shader) {
    loam_shader_desc *desc = &shader->desc;
    const struct preset *preset = &presets[desc->quality];
    /* Twice the heightmap's samples, since bilinear filtering would show its cells. */
    int per_sample = shader->world->info.surface->gullies > 0 ? 16 : 2;
    int cells = LOAM_MIN(LOAM_MAX(shader->surface->columns, shader->surface->rows) - 1, 8192);
    int wanted = LOAM_MAX(per_sample * cells, 2048);
    if (shader->world->color_map)
        wanted = (int)fmin(fmax(wanted, fmax(shader->surface->width, shader->surface->depth) /
                                            shader->world->blend.map_texel),
                           preset->map_size);
    desc->map_size = desc->map_size ? desc->map_size : LOAM_MIN(wanted, preset->map_size);
    desc->texture_size = desc->texture_size ? desc->texture_size : preset->texture_size;
    shader->info.layers_per_pixel = desc->layers = desc->layers ? desc->layers : preset->layers;
}

/* Prepares a material anew from one of its mips. Just dropping the finer ones would leave ranks
 * that are no longer standard normal up close. */
static loam_status shrink(const loam_shader *shader, const loam_material *whole, int level,
                          loam_arena *scratch, loam_material **material) {
    int width = LOAM_MAX(whole->info.width >> level, 1);
    int height = LOAM_MAX(whole->info.height >> level, 1);
    size_t count = (size_t)width * (size_t)height;
    loam_image images[LOAM_TEXTURE_TABLE];
    for (loam_texture k = 0; k < LOAM_TEXTURE_TABLE; k++) {
        loam_type type = k == LOAM_TEXTURE_RELIEF ? LOAM_U16 : LOAM_U8;
        images[k] = (loam_image){
            loam_arena_take(scratch, count, (size_t)4 << type), width, height, 4, type, 0};
        if (!images[k].pixels)
            return loam_no_memory(shader->error);
        LOAM_TRY(loam_material_read(whole, k, level, &images[k], shader->error));
    }
    uint8_t *normal = LOAM_TAKE(scratch, uint8_t, 2 * count);
    if (!normal)
        return loam_no_memory(shader->error);
    for (size_t i = 0; i < 2 * count; i++)
        normal[i] = ((const uint8_t *)images[LOAM_TEXTURE_SURFACE].pixels)[i / 2 * 4 + i % 2];
    loam_material_desc desc = {.struct_size = sizeof desc,
                               .color = images[LOAM_TEXTURE_COLOR],
                               .mip_filter = shader->world->desc.mip_filter,
                               .no_ranks = !loam_blend_needs_ranks(&shader->world->desc)};
    /* Always given, since a mip's roughness holds the variation that its normals lost. */
    desc.roughness = (loam_channel){.image = images[LOAM_TEXTURE_SURFACE], .index = 2};
    if (whole->info.maps & LOAM_MAP_OCCLUSION)
        desc.occlusion = (loam_channel){.image = images[LOAM_TEXTURE_SURFACE], .index = 3};
    if (whole->info.maps & LOAM_MAP_HEIGHT)
        desc.height = (loam_channel){.image = images[LOAM_TEXTURE_RELIEF], .index = 0};
    if (whole->info.maps & LOAM_MAP_METALNESS)
        desc.metalness = (loam_channel){.image = images[LOAM_TEXTURE_RELIEF], .index = 1};
    if (whole->info.maps & LOAM_MAP_NORMAL)
        desc.normal = (loam_image){normal, width, height, 2, LOAM_U8, 0};
    return loam_material_create(shader->world->context, &desc, material, shader->error);
}

static loam_status fit_material(loam_shader *shader, int layer) {
    const loam_layer_desc *given = shader->world->rules.layers;
    loam_layer_desc *drawn = shader->drawn.rules.layers;
    const loam_material *whole = given[layer].material;
    for (int earlier = 0; earlier < layer; earlier++) {
        if (given[earlier].material == whole) {
            drawn[layer].material = drawn[earlier].material;
            return LOAM_OK;
        }
    }
    int level = 0;
    while (LOAM_MAX(whole->info.width, whole->info.height) >> level > shader->desc.texture_size)
        level++;
    if (level == 0)
        return LOAM_OK;
    NOTE("%s: shrunk from %d to %d texels across, to the texture size", shader->labels[layer],
         whole->info.width, LOAM_MAX(whole->info.width >> level, 1));
    loam_arena scratch = {.context = shader->world->context};
    loam_status status = shrink(shader, whole, level, &scratch, &shader->shrunk[layer]);
    loam_arena_release(&scratch);
    drawn[layer].material = shader->shrunk[layer];
    return status;
}

static void simplify(const loam_shader *shader, loam_layer_desc *layer) {
    const struct preset *preset = &presets[shader->desc.quality];
    if (!preset->bands && layer->tiling == LOAM_TILING_LAPLACIAN)
        layer->tiling = LOAM_TILING_HISTOGRAM;
    if (!preset->tiling) {
        layer->tiling = LOAM_TILING_REPEAT;
        layer->rotate = false;
    }
    if (!preset->macro)
        layer->macro_tint = layer->macro_roughness = 0;
    if (!preset->macro) {
        layer->thickness = 0;
        layer->patches = preset->tiling ? layer->patches : 0;
    }
    if (!preset->far)
        layer->far_amount = 0;
    if (shader->desc.parameters) {
        layer->tint[0] = layer->tint[1] = layer->tint[2] = layer->roughness[1] = 1;
        layer->roughness[0] = layer->hue = 0;
        layer->saturation = 1;
    }
}

loam_status loam_preset_apply(loam_shader *shader) {
    loam_world *drawn = &shader->drawn;
    *drawn = *shader->world;
    drawn->memory = (loam_arena){.context = drawn->context};
    int count = drawn->info.layer_count;
    if (!(drawn->rules.layers = LOAM_TAKE(&drawn->memory, loam_layer_desc, count)))
        return loam_no_memory(shader->error);
    for (int i = 0; i < count; i++) {
        drawn->rules.layers[i] = shader->world->rules.layers[i];
        simplify(shader, &drawn->rules.layers[i]);
        LOAM_TRY(fit_material(shader, i));
    }
    if (!presets[shader->desc.quality].bands && drawn->desc.method == LOAM_METHOD_SETTLE)
        drawn->info.levels = drawn->desc.levels = 0;
    LOAM_TRY(loam_world_derive(drawn, shader->error));
    /* Bands are clamped to what the layers can be, which parameters change. */
    if (shader->desc.parameters) {
        drawn->blend.least = (LoamBound){.slope_x = -1000, .slope_y = -1000};
        drawn->blend.most = (LoamBound){1, 1, 1, 1000, 1000, 1, 1, 1, 1};
    }
    return LOAM_OK;
}
