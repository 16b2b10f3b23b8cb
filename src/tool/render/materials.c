/* The layers' materials as array textures, so that one shader can read any of them. A material
 * that is smaller than the largest repeats inside its layer of the array, which keeps its texels.
 */
#include "render/scene.h"

#include <loam/internal/arrays.h>
#include <loam/io/image.h>
#include <string.h>

typedef struct upload {
    render_scene *scene;
    const loam_material *material;
    loam_material_info info;
    int index;
    int doublings[2]; /* it repeats 2 to the power of this many times, across and down */
} upload;

static loam_status read_level(const upload *job, loam_texture texture, int level,
                              loam_image *image) {
    loam_type type = texture >= LOAM_TEXTURE_RELIEF ? LOAM_U16 : LOAM_U8;
    return prepared_level(job->scene->tool, job->material, texture, level, type, image);
}

static float texel(const loam_image *image, int x, int y, int channel) {
    size_t row = (size_t)((y + image->height) % image->height) * image->width;
    size_t at = (row + (x + image->width) % image->width) * 4 + channel;
    return image->type == LOAM_U8 ? (float)((const uint8_t *)image->pixels)[at]
                                  : (float)((const uint16_t *)image->pixels)[at];
}

/* Bilinear, and so an exact copy when the sizes divide. */
static void repeat_into(const upload *job, const loam_image *from, const loam_image *to) {
    double step_x = ldexp(from->width, job->doublings[0]) / to->width;
    double step_y = ldexp(from->height, job->doublings[1]) / to->height;
    for (size_t i = 0; i < (size_t)to->width * to->height; i++) {
        size_t row = i / to->width;
        double u = ((double)(i % to->width) + 0.5) * step_x - 0.5;
        double v = ((double)row + 0.5) * step_y - 0.5;
        int x = (int)floor(u), y = (int)floor(v);
        double right = u - x, down = v - y;
        for (int c = 0; c < 4; c++) {
            double top = texel(from, x, y, c) * (1 - right) + texel(from, x + 1, y, c) * right;
            double bottom =
                texel(from, x, y + 1, c) * (1 - right) + texel(from, x + 1, y + 1, c) * right;
            long value = lround(top + (bottom - top) * down);
            if (to->type == LOAM_U8)
                ((uint8_t *)to->pixels)[i * 4 + c] = (uint8_t)value;
            else
                ((uint16_t *)to->pixels)[i * 4 + c] = (uint16_t)value;
        }
    }
}

static loam_status upload_level(const upload *job, loam_texture texture, int level) {
    tool_run *tool = job->scene->tool;
    const gpu_image *array = &job->scene->textures[texture];
    loam_rect rect = {0, 0, LOAM_MAX(array->desc.width >> level, 1),
                      LOAM_MAX(array->desc.height >> level, 1)};
    loam_image own = {0}, fitted = {0};
    loam_status status = read_level(job, texture, LOAM_MIN(level, job->info.levels - 1), &own);
    if (status == LOAM_OK && (own.width != rect.width || own.height != rect.height)) {
        status = loam_image_allocate(tool->context, rect.width, rect.height, 4, own.type, &fitted,
                                     tool->error);
        if (status == LOAM_OK)
            repeat_into(job, &own, &fitted);
    }
    if (status == LOAM_OK)
        status = gpu_image_write(job->scene->gpu, array, job->index, level, rect,
                                 fitted.pixels ? fitted.pixels : own.pixels,
                                 own.type == LOAM_U8 ? 4 : 8);
    loam_image_release(tool->context, &own);
    loam_image_release(tool->context, &fitted);
    return status;
}

static loam_status upload_material(upload *job) {
    render_scene *scene = job->scene;
    const gpu_image_desc *array = &scene->textures[LOAM_TEXTURE_COLOR].desc;
    while (job->info.width << (job->doublings[0] + 1) <= array->width)
        job->doublings[0]++;
    while (job->info.height << (job->doublings[1] + 1) <= array->height)
        job->doublings[1]++;
    for (int texture = 0; texture < LOAM_COUNT(scene->textures); texture++)
        for (int level = 0; level < scene->textures[texture].desc.levels; level++)
            LOAM_TRY(upload_level(job, (loam_texture)texture, level));
    for (int i = 0; i < scene->about.layer_count + scene->more_materials; i++) {
        render_layer *layer = &scene->layers[i];
        if (layer->desc->material == job->material)
            layer->handle = job->index | job->doublings[0] << 8 | job->doublings[1] << 16;
    }
    return LOAM_OK;
}

loam_status render_material_add(render_scene *scene, const loam_material *material) {
    int index = scene->about.layer_count + scene->more_materials;
    if (index == LOAM_MAX_LAYERS)
        return tool_fail(scene->tool, "a picture takes up to %d layers and meshes in all",
                         LOAM_MAX_LAYERS);
    scene->descs[index] = loam_layer_default();
    scene->descs[index].material = material;
    scene->layers[index].desc = &scene->descs[index];
    scene->more_materials++;
    return LOAM_OK;
}

int32_t render_material_handle(const render_scene *scene, const loam_material *material) {
    int index = 0;
    while (scene->descs[index].material != material)
        index++;
    return scene->layers[index].handle;
}

loam_status render_materials_upload(render_scene *scene) {
    loam_arrays packing;
    loam_arrays_group(scene->descs, scene->about.layer_count + scene->more_materials, 1, &packing);
    const loam_array *array = &packing.arrays[0];
    for (loam_texture texture = 0; texture < LOAM_COUNT(scene->textures); texture++) {
        gpu_image_desc desc = {loam_texture_format(texture), LOAM_TABLE_WIDTH, LOAM_TABLE_HEIGHT,
                               array->count, .levels = 1};
        if (texture != LOAM_TEXTURE_TABLE)
            desc = (gpu_image_desc){desc.format, array->width, array->height, array->count,
                                    .levels = array->levels};
        LOAM_TRY(gpu_image_create(scene->gpu, desc, &scene->textures[texture]));
    }
    for (int i = 0; i < array->count; i++) {
        upload job = {
            scene, packing.slices[i].material, {.struct_size = sizeof job.info}, .index = i};
        loam_material_describe(job.material, &job.info);
        LOAM_TRY(upload_material(&job));
    }
    return LOAM_OK;
}
