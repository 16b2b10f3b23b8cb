/* Bakes a split's channels into a texture. Coarser levels filter those, never the altitudes. */
#include "shader/generator.h"

/* Replaces a plane, whose sides are powers of two, by its next mip. With `means`, the plane of
 * which it holds twice the deviation, it takes in how those differ. */
static void halve(loam_image *plane, const loam_image *means) {
    uint16_t *values = plane->pixels;
    int width = LOAM_MAX(plane->width / 2, 1);
    int height = LOAM_MAX(plane->height / 2, 1);
    size_t right = plane->width > 1;
    size_t down = plane->height > 1 ? (size_t)plane->width : 0;
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
        size_t first = i / (size_t)width * 2 * down + i % (size_t)width * 2;
        size_t under[4] = {first, first + right, first + down, first + right + down};
        double sum = 0;
        double squares = 0;
        for (int k = 0; k < 4; k++) {
            double value = values[under[k]];
            double mean = means ? ((const uint16_t *)means->pixels)[under[k]] : value;
            sum += mean;
            squares += mean * mean + value * value / 4;
        }
        double result = means ? sqrt(fmax(squares - sum * sum / 4, 0)) : sum / 4;
        values[i] = (uint16_t)fmin(rint(result), UINT16_MAX);
    }
    plane->width = width;
    plane->height = height;
}

static void halve_all(const loam_split *split, loam_image *planes) {
    bool done[SHADER_MAX_CHANNELS] = {0};
    for (const loam_live_test *it = split->tests; it && it < split->tests + split->test_count;
         it++) {
        if (it->spread) {
            halve(&planes[it->channel + 1], &planes[it->channel]);
            done[it->channel + 1] = true;
        }
    }
    for (int i = 0; i < split->channel_count; i++)
        if (!done[i])
            halve(&planes[i], NULL);
}

/* With `traces`, no weight rounds to nothing. */
static void interleave(const loam_image *planes, int count, bool traces, uint8_t *texels) {
    size_t area = (size_t)planes->width * (size_t)planes->height;
    for (int channel = 0; channel < (count + 3) / 4 * 4; channel++) {
        const uint16_t *values = channel < count ? planes[channel].pixels : NULL;
        uint8_t *slice = texels + (size_t)(channel / 4) * 4 * area + channel % 4;
        for (size_t i = 0; i < area; i++) {
            int value = values ? values[i] : 0;
            slice[4 * i] = (uint8_t)LOAM_MAX((value + 128) / 257, traces && value);
        }
    }
}

static loam_status bake(loam_shader *shader, const shader_map *map, shader_texture *texture,
                        loam_arena *scratch) {
    const loam_split *split = map->split;
    const loam_shader_texture *about = &texture->about;
    loam_image planes[SHADER_MAX_CHANNELS] = {{0}};
    for (int i = 0; i < split->channel_count; i++) {
        planes[i] = (loam_image){LOAM_TAKE(scratch, uint16_t, about->width * about->height),
                                 about->width,
                                 about->height,
                                 1,
                                 LOAM_U16,
                                 0};
        if (!planes[i].pixels)
            return loam_no_memory(shader->error);
    }
    loam_bake_desc desc = {.struct_size = sizeof desc,
                           .view = {.columns = about->width, .rows = about->height},
                           .season = shader->desc.season,
                           .weights = planes,
                           .progress = shader->desc.progress};
    LOAM_TRY(map->fill ? map->fill(shader, planes)
                       : loam_world_bake(split->channels, &desc, shader->error));
    for (int level = 0; level < about->levels; level++) {
        size_t area = (size_t)planes->width * (size_t)planes->height;
        if (!(texture->levels[level] =
                  LOAM_TAKE(&shader->memory, uint8_t, 4 * area * about->slices)))
            return loam_no_memory(shader->error);
        /* The shader asks a coarse band which layers the finer ones hold. */
        bool traces = level > 0 && split->step_count == 0 && loam_shader_widens(shader);
        interleave(planes, split->channel_count, traces, texture->levels[level]);
        halve_all(split, planes);
    }
    return LOAM_OK;
}

static loam_status read_map(const loam_shader *shader, const shader_texture *texture, int slice,
                            int level, const loam_image *image, loam_error *error) {
    (void)shader, (void)error;
    size_t size = 4 * (size_t)image->width * (size_t)image->height;
    memcpy(image->pixels, texture->levels[level] + (size_t)slice * size, size);
    return LOAM_OK;
}

/* Its sides are powers of two, so that every mip covers the same ground. */
loam_status loam_shader_bake_map(loam_shader *shader, shader_map *map, const char *name) {
    if (map->split->channel_count == 0)
        return LOAM_OK;
    const loam_surface_info *surface = shader->surface;
    int longer = (int)ceil(log2(shader->desc.map_size));
    int shorter =
        LOAM_MAX(longer - (int)floor(fabs(log2(surface->width / surface->depth)) + 0.01), 0);
    bool wide = surface->width >= surface->depth;
    loam_shader_texture about = {.name = FORMAT("loam_%s", name),
                                 .width = 1 << (wide ? longer : shorter),
                                 .height = 1 << (wide ? shorter : longer),
                                 .slices = (map->split->channel_count + 3) / 4,
                                 .levels = longer + 1,
                                 .repeats = surface->kind == LOAM_SURFACE_PLANET ||
                                            loam_shader_uvs_repeat(shader)};
    shader->info.map_texel = fmax(surface->width / about.width, surface->depth / about.height);
    shader_texture *texture =
        loam_shader_add_texture(shader, (shader_texture){about, .read = read_map});
    map->texture = texture;
    map->variable = name;
    loam_arena scratch = {.context = shader->world->context};
    loam_status status = bake(shader, map, texture, &scratch);
    loam_arena_release(&scratch);
    return status;
}
