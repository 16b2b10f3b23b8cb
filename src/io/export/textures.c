/* Each layer's material, packed as the target wants it. The maps are baked from a world of that one
 * layer, so they are filtered and adjusted just as the blend would see them. */
#include "export/job.h"
#include "image/texture.h"

#include <loam/parameters.h>

#include <math.h>
#include <string.h>

#define LEAST_USUAL_SIZE 16
#define MOST_USUAL_SIZE 4096

typedef struct baked_maps {
    loam_image color, normal, orm, height;
} baked_maps;

static loam_layer_desc layer_of(const export_job *job, int index, loam_material_info *material) {
    loam_layer_desc layer = loam_layer_default();
    loam_world_layer(job->world, index, &layer, NULL);
    material->struct_size = sizeof *material;
    loam_material_describe(layer.material, material);
    return layer;
}

/* Packed textures are square, so an oblong material is laid several times across. This gives the
 * width and height that they cover, in the material's widths. */
static void find_square(const loam_material_info *material, double square[2]) {
    double shape = (double)material->height / material->width;
    square[0] = shape > 1 ? round(shape) : 1;
    square[1] = shape > 1 ? shape : shape * round(1 / shape);
}

double loam_export_repeat(const export_job *job, int layer) {
    loam_material_info material;
    double repeat = layer_of(job, layer, &material).repeat, square[2];
    find_square(&material, square);
    return repeat * square[0];
}

static int choose_size(const export_job *job) {
    int size = LEAST_USUAL_SIZE;
    for (int i = 0; i < job->layer_count; i++) {
        loam_material_info material;
        layer_of(job, i, &material);
        while (size < MOST_USUAL_SIZE && size < LOAM_MAX(material.width, material.height))
            size *= 2;
    }
    return size;
}

static loam_status bake_material(export_job *job, int index, const baked_maps *maps) {
    loam_material_info material;
    loam_layer_desc ours = layer_of(job, index, &material), plain = loam_layer_default();
    plain.material = ours.material;
    plain.repeat = 1;
    plain.tiling = LOAM_TILING_REPEAT;
    memcpy(plain.tint, ours.tint, sizeof plain.tint);
    memcpy(plain.roughness, ours.roughness, sizeof plain.roughness);
    plain.hue = ours.hue;
    plain.saturation = ours.saturation;
    plain.normal_strength = ours.normal_strength;
    plain.invert_height = ours.invert_height;
    plain.height_amplitude = ours.height_amplitude;
    loam_world_desc recipe = {.struct_size = sizeof recipe};
    loam_recipe_describe(job->desc.recipe, &recipe);
    loam_blend_desc blend = loam_blend_default();
    blend.method = LOAM_METHOD_LINEAR;
    blend.match_heights = recipe.blend && recipe.blend->match_heights;

    double square[2];
    find_square(&material, square);
    loam_canvas_desc sheet = {.struct_size = sizeof sheet, .width = square[0], .depth = square[1]};
    loam_surface *canvas;
    LOAM_TRY(loam_canvas_create(job->context, &sheet, &canvas, job->error));
    loam_world_desc desc = {.struct_size = sizeof desc,
                            .surface = canvas,
                            .layers = &plain,
                            .layer_count = 1,
                            .blend = &blend};
    loam_bake_desc bake = {.struct_size = sizeof bake,
                           .view = {.columns = maps->color.width, .rows = maps->color.height},
                           .color = maps->color,
                           .normal = maps->normal,
                           .orm = maps->orm,
                           .height = maps->height};
    loam_world *world = NULL;
    loam_status status = loam_world_create(job->context, &desc, &world, job->error);
    if (status == LOAM_OK)
        status = loam_world_bake(world, &bake, job->error);
    loam_world_destroy(world);
    loam_surface_destroy(canvas);
    return status;
}

static void pack_channel(const baked_maps *maps, char letter, uint8_t *to, int step) {
    size_t count = (size_t)maps->color.width * (size_t)maps->color.height;
    if (letter == 'H') {
        const uint16_t *heights = maps->height.pixels;
        for (size_t i = 0; i < count; i++, to += step)
            *to = (uint8_t)((heights[i] + 128) / 257);
        return;
    }
    /* Three channels to a map, and then the same places for the inverted ones. */
    static const char letters[] = "rgbxyzORM----Y--S-";
    const loam_image *sources[] = {&maps->color, &maps->normal, &maps->orm};
    ptrdiff_t place = strchr(letters, letter) - letters;
    const uint8_t *from = (const uint8_t *)sources[place % 9 / 3]->pixels + place % 3;
    for (size_t i = 0; i < count; i++, from += 3, to += step)
        *to = place < 9 ? *from : UINT8_MAX - *from;
}

static loam_status write_material(export_job *job, int layer, int size) {
    baked_maps maps;
    loam_image packed;
    LOAM_TRY(loam_export_scratch(job, size, size, 3, LOAM_U8, &maps.color));
    LOAM_TRY(loam_export_scratch(job, size, size, 3, LOAM_U8, &maps.normal));
    LOAM_TRY(loam_export_scratch(job, size, size, 3, LOAM_U8, &maps.orm));
    LOAM_TRY(loam_export_scratch(job, size, size, 1, LOAM_U16, &maps.height));
    LOAM_TRY(loam_export_scratch(job, size, size, 4, LOAM_U8, &packed));
    LOAM_TRY(bake_material(job, layer, &maps));
    json_t *record = loam_export_layer_record(job, layer);
    loam_export_record(job, record, json_pack("{s:f}", "repeat", loam_export_repeat(job, layer)));
    for (const export_packing *packing = job->target->packings; packing->name; packing++) {
        LOAM_TRY(loam_export_step(job, 0));
        packed.channels = (int)strlen(packing->channels);
        packed.stride = 0;
        for (int k = 0; k < packed.channels; k++)
            pack_channel(&maps, packing->channels[k], (uint8_t *)packed.pixels + k,
                         packed.channels);
        export_name name =
            loam_export_name("textures/%s_%s.%s", loam_recipe_layer_name(job->desc.recipe, layer),
                             packing->name, loam_format_extension(job->desc.format));
        LOAM_TRY(loam_export_image(job, name.text, &packed, packing->content, true));
        loam_export_record(job, record, json_pack("{s:s}", packing->name, name.text));
    }
    return LOAM_OK;
}

static void warn_of_blocks(const export_job *job, int size) {
    const loam_export_desc *desc = &job->desc;
    if (!desc->compress || (desc->format != LOAM_FORMAT_DDS && desc->format != LOAM_FORMAT_KTX2))
        return;
    if (!job->target->write_material)
        loam_io_warn_of_blocks(&desc->notes);
    if (size % 4)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "block-size",
                     "Direct3D and WebGPU take only whole blocks, so they will refuse compressed "
                     "textures of %d texels: give a texture size of %d",
                     size, (size + 3) / 4 * 4);
}

loam_status loam_export_textures(export_job *job, double stage) {
    int size = job->desc.texture_size ? job->desc.texture_size : choose_size(job);
    loam_export_record(job, job->manifest, json_pack("{s:i}", "texture_size", size));
    warn_of_blocks(job, size);
    for (int i = 0; i < job->layer_count; i++) {
        loam_export_advance(job, stage / job->layer_count);
        LOAM_TRY(write_material(job, i, size));
    }
    return LOAM_OK;
}
