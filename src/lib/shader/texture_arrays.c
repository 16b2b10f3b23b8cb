/* A generated material's arrays of materials and of voxels. They are read on demand. */
#include "material/material.h"
#include "rules/voxels.h"
#include "shader/generator.h"
#include "surface/voxels.h"

#include <stdlib.h>

enum {
    MAX_VOXEL_SIDE = 4096,  /* along X and Z, and */
    MAX_VOXEL_HEIGHT = 1024 /* 256 slices of four */
};

/* BC3 keeps alpha apart and fits the rest to a line, so the channel that matters most moves there:
 * the normal's x, and the spread of the ranks. */
static const struct {
    const char *name;
    int packed[4]; /* which channel each of a compressed texture's holds */
    const char *swizzle;
} kinds[LOAM_TEXTURE_TABLE] = {
    {"color", {0, 1, 2, 3}, NULL},
    {"surface", {2, 1, 3, 0}, ".agrb"},
    {"relief", {0, 1, 3, 2}, ".rgab"},
};

shader_texture *loam_shader_add_texture(loam_shader *shader, shader_texture texture) {
    shader->textures[shader->texture_count] = texture;
    return &shader->textures[shader->texture_count++];
}

const loam_shader_texture *loam_shader_texture_at(const loam_shader *shader, int index) {
    return index >= 0 && index < shader->texture_count ? &shader->textures[index].about : NULL;
}

loam_status loam_shader_read(const loam_shader *shader, int index, int slice, int level,
                             uint8_t *texels, loam_error *error) {
    const loam_shader_texture *about = shader ? loam_shader_texture_at(shader, index) : NULL;
    if (!about || !texels || slice < 0 || slice >= about->slices || level < 0 ||
        level >= about->levels)
        return loam_invalid(error,
                            "there is no texture %d with a slice %d and a level %d, or no "
                            "place for it",
                            index, slice, level);
    loam_image image = {.width = LOAM_MAX(about->width >> level, 1),
                        .height = LOAM_MAX(about->height >> level, 1),
                        .channels = 4};
    image.pixels = texels;
    const shader_texture *texture = &shader->textures[index];
    return texture->read(shader, texture, slice, level, &image, error);
}

const char *loam_print_read(loam_shader *shader, const shader_texture *texture, const char *slice,
                            const char *mip) {
    const char *sampler = texture->about.repeats ? "loam_repeat" : "loam_clamp";
    const char *read =
        FORMAT("%s%s", FILL(mip ? "read_mip" : "read", texture->about.name, sampler, slice, mip),
               texture->swizzle ? texture->swizzle : "");
    return texture->about.srgb ? FILL("color_read", read) : read;
}

static loam_status read_material(const loam_shader *shader, const shader_texture *texture,
                                 int slice, int level, const loam_image *image, loam_error *error) {
    LOAM_TRY(loam_material_read(shader->materials.slices[texture->first + slice].material,
                                texture->kind, level, image, error));
    uint8_t *texel = image->pixels;
    for (size_t i = 0; texture->swizzle && i < (size_t)image->width * image->height; i++) {
        const int *order = kinds[texture->kind].packed;
        uint8_t moved[4] = {texel[order[0]], texel[order[1]], texel[order[2]], texel[order[3]]};
        texel = (uint8_t *)memcpy(texel, moved, sizeof moved) + sizeof moved;
    }
    return LOAM_OK;
}

static void add_array(loam_shader *shader, int index, loam_texture kind) {
    const loam_array *array = &shader->materials.arrays[index];
    /* Direct3D and WebGPU take only whole blocks. */
    bool compressed = shader->desc.compress && array->width % 4 == 0 && array->height % 4 == 0;
    loam_shader_texture about = {.name = FORMAT("loam_%s%d", kinds[kind].name, index),
                                 .width = array->width,
                                 .height = array->height,
                                 .slices = array->count,
                                 .levels = array->levels,
                                 .srgb = kind == LOAM_TEXTURE_COLOR,
                                 .repeats = true,
                                 .compressed = compressed};
    const char *swizzle = compressed ? kinds[kind].swizzle : NULL;
    loam_shader_add_texture(shader, (shader_texture){about, read_material, swizzle, .kind = kind,
                                                     .first = array->first});
}

loam_status loam_shader_add_materials(loam_shader *shader) {
    const loam_rules *drawn = &shader->drawn.rules;
    loam_arrays_group(drawn->layers, drawn->layer_count, LOAM_MAX_LAYERS, &shader->materials);
    if (shader->materials.count > SHADER_MAX_SIZES)
        return loam_fail(shader->error, LOAM_ERROR_LIMIT,
                         "the materials come in more than %d sizes, and each size needs its own "
                         "texture arrays: resize some of them",
                         SHADER_MAX_SIZES);
    shader->arrays = &shader->textures[shader->texture_count];
    for (int i = 0; i < shader->materials.count; i++)
        for (loam_texture kind = 0; kind < LOAM_TEXTURE_TABLE; kind++)
            add_array(shader, i, kind);
    bool tables = false;
    for (int i = 0; i < drawn->layer_count; i++)
        tables |= drawn->layers[i].tiling == LOAM_TILING_HISTOGRAM;
    loam_shader_texture table = {"loam_table", LOAM_TABLE_WIDTH, LOAM_TABLE_HEIGHT,
                                 shader->materials.slice_count, .levels = 1};
    if (tables)
        shader->table = loam_shader_add_texture(
            shader, (shader_texture){table, read_material, .kind = LOAM_TEXTURE_TABLE});
    return LOAM_OK;
}

/* A slice's four channels are four levels of voxels. */
static loam_status read_voxels(const loam_shader *shader, const shader_texture *texture, int slice,
                               int level, const loam_image *image, loam_error *error) {
    (void)texture, (void)level, (void)error;
    const voxel_grid *grid = &((const loam_voxels *)shader->world->info.surface)->grid;
    uint8_t *texel = image->pixels;
    for (int z = 0; z < image->height; z++)
        for (int i = 0; i < 4 * image->width; i++)
            *texel++ = (uint8_t)loam_grid_at(grid, i / 4, 4 * slice + i % 4, z);
    return LOAM_OK;
}

static loam_status read_kinds(const loam_shader *shader, const shader_texture *texture, int slice,
                              int level, const loam_image *image, loam_error *error) {
    (void)texture, (void)slice, (void)level, (void)error;
    for (int i = 0; i < 3 * 256; i++) {
        int kind = shader->world->rules.voxels->kind_of[i % 256][i / 256];
        uint8_t texel[] = {(uint8_t)(abs(kind) % 256), (uint8_t)(abs(kind) / 256),
                           kind < 0 ? UINT8_MAX : 0, UINT8_MAX};
        memcpy((uint8_t *)image->pixels + i * sizeof texel, texel, sizeof texel);
    }
    return LOAM_OK;
}

loam_status loam_shader_add_voxels(loam_shader *shader) {
    const int *size = ((const loam_voxels *)shader->world->info.surface)->grid.bounds.size;
    if (LOAM_MAX(size[0], size[2]) > MAX_VOXEL_SIDE || size[1] > MAX_VOXEL_HEIGHT)
        return loam_fail(shader->error, LOAM_ERROR_LIMIT,
                         "a shader's texture holds %d x %d x %d voxels, and this world is %d x %d "
                         "x %d: use the library with your own loam_read_voxel",
                         MAX_VOXEL_SIDE, MAX_VOXEL_HEIGHT, MAX_VOXEL_SIDE, size[0], size[1],
                         size[2]);
    loam_shader_texture volume = {"loam_voxels", size[0], size[2], (size[1] + 3) / 4, .levels = 1};
    loam_shader_add_texture(shader, (shader_texture){volume, .read = read_voxels});
    loam_shader_texture table = {"loam_kinds", 256, 3, 1, .levels = 1};
    loam_shader_add_texture(shader, (shader_texture){table, .read = read_kinds});
    return LOAM_OK;
}
