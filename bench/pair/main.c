/* Times a blend of two pictures from memory to memory, for bench/peers.py.
 *
 *     bench_pair pair|world SIDE THREADS LEVELS UNDER OVER MASK
 *
 * `pair` is loam_pair_blend. `world` is the general evaluator, which prepares both pictures as
 * materials and bakes a canvas. The files are headerless square pictures: RGB, RGB and grey. It
 * prints a line for each run: the seconds of the blend, and those of preparing for it. */
#include <loam/loam.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    RUNS = 9
};

static loam_image load(const char *path, int side, int channels) {
    size_t size = (size_t)side * (size_t)side * (size_t)channels;
    loam_image image = {malloc(size), side, side, channels, LOAM_U8, 0};
    FILE *file = fopen(path, "rb");
    if (!image.pixels || !file || fread(image.pixels, 1, size, file) != size) {
        fprintf(stderr, "%s: cannot read %zu bytes\n", path, size);
        exit(1);
    }
    fclose(file);
    return image;
}

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Sets `ready` to the time at which the bake began. */
static loam_status bake_world(const loam_context *context, const loam_pair_desc *pair,
                              double *ready, loam_error *error) {
    int side = pair->color.width;
    loam_material *materials[2] = {NULL, NULL};
    loam_layer_desc layers[2];
    loam_status status = LOAM_OK;
    for (int k = 0; k < 2; k++) {
        loam_material_desc material = {.struct_size = sizeof material,
                                       .color = k ? pair->over : pair->under,
                                       .mip_filter = loam_blend_mip_filter(pair->blend),
                                       .no_ranks = true};
        if (status == LOAM_OK)
            status = loam_material_create(context, &material, &materials[k], error);
        layers[k] = loam_layer_default();
        layers[k].material = materials[k];
        layers[k].repeat = (float)side;
        layers[k].tiling = LOAM_TILING_REPEAT;
    }
    loam_condition mask = loam_condition_default();
    mask.field = LOAM_FIELD_MASK;
    mask.mask = pair->mask;
    layers[1].conditions = &mask;
    layers[1].condition_count = 1;

    loam_canvas_desc canvas = {.struct_size = sizeof canvas, .width = side, .depth = side};
    loam_surface *surface = NULL;
    if (status == LOAM_OK)
        status = loam_canvas_create(context, &canvas, &surface, error);
    loam_world_desc desc = {sizeof desc, surface, layers, 2, .blend = pair->blend};
    loam_world *world = NULL;
    if (status == LOAM_OK)
        status = loam_world_create(context, &desc, &world, error);
    *ready = seconds();
    loam_bake_desc bake = {sizeof bake, {.columns = side, .rows = side}, .color = pair->color};
    if (status == LOAM_OK)
        status = loam_world_bake(world, &bake, error);
    loam_world_destroy(world);
    loam_surface_destroy(surface);
    loam_material_destroy(materials[0]);
    loam_material_destroy(materials[1]);
    return status;
}

int main(int count, char **words) {
    if (count != 8) {
        fputs("usage: bench_pair pair|world SIDE THREADS LEVELS UNDER OVER MASK\n", stderr);
        return 2;
    }
    bool general = strcmp(*++words, "world") == 0;
    int side = (int)strtol(words[1], NULL, 10);
    loam_context_desc threads = {.struct_size = sizeof threads,
                                 .threads = (int)strtol(words[2], NULL, 10)};
    loam_blend_desc blend = loam_blend_default();
    blend.method = LOAM_METHOD_LAPLACIAN;
    blend.levels = (int)strtol(words[3], NULL, 10);
    loam_pair_desc pair = {.struct_size = sizeof pair,
                           .under = load(words[4], side, 3),
                           .over = load(words[5], side, 3),
                           .mask = {.image = load(words[6], side, 1)},
                           .blend = &blend,
                           .color = load(words[4], side, 3)};
    loam_context *context;
    loam_error error;
    loam_status status = loam_context_create(&threads, &context, &error);
    for (int run = 0; run < RUNS && status == LOAM_OK; run++) {
        double start = seconds(), ready = start;
        status = general ? bake_world(context, &pair, &ready, &error)
                         : loam_pair_blend(context, &pair, &error);
        printf("%f %f\n", seconds() - ready, ready - start);
    }
    if (status != LOAM_OK)
        fprintf(stderr, "%s\n", error.message);
    loam_context_destroy(context);
    free(pair.under.pixels);
    free(pair.over.pixels);
    free(pair.mask.image.pixels);
    free(pair.color.pixels);
    return status != LOAM_OK;
}
