/* The device against the CPU. A pixel agrees if every map and every share is within 2/255. */
#include "driver.h"
#include "support/ball.h"

#include <loam/planet.h>
#include <loam/voxels.h>

#include <stdio.h>

static const double on_grid = 0.999, off_grid = 0.99;

static const loam_context *two_threads(void) {
    loam_context_desc desc = {.struct_size = sizeof desc, .threads = 2};
    return scene_context(&desc);
}

static double apart(const loam_image *a, const loam_image *b, int x, int y) {
    double most = 0;
    for (int channel = 0; channel < a->channels; channel++)
        most = fmax(most, fabs(swatch_get(a, x, y, channel) - swatch_get(b, x, y, channel)));
    return most;
}

static void check_agreement(const char *name, loam_vulkan *vulkan, const scene *s, double least) {
    check_case("%s", name);
    const loam_world *world = scene_world(s);
    loam_rect all = {0, 0, s->view.columns >> s->level, s->view.rows >> s->level};
    scene_maps cpu = scene_bake_rect(s, world, all);
    scene_maps gpu = scene_maps_make(all.width, all.height, s->count);
    loam_bake_desc desc = scene_bake_desc(s, &gpu, 0, 0);
    check_ok(loam_vulkan_bake(driver_upload(vulkan, world, 0), &desc, NULL, &check_error));

    int maps = 0, both = 0;
    for (int y = 0; y < all.height; y++) {
        for (int x = 0; x < all.width; x++) {
            double most = fmax(
                fmax(apart(&cpu.color, &gpu.color, x, y), apart(&cpu.orm, &gpu.orm, x, y)),
                fmax(apart(&cpu.normal, &gpu.normal, x, y), apart(&cpu.relief, &gpu.relief, x, y)));
            maps += most < 2.001 / 255;
            for (int i = 0; i < s->count; i++)
                most = fmax(most, apart(&cpu.shares[i], &gpu.shares[i], x, y));
            both += most < 2.001 / 255;
        }
    }
    double pixels = (double)all.width * all.height;
    print_message("%-36s maps %7.3f%%, with shares %7.3f%%\n", name, 100 * maps / pixels,
                  100 * both / pixels);
    check_between(swatch_deviation(&cpu.color, 1), 0.005, 1);

    check_between(both / pixels, least, 1);
    for (int i = 0; i < s->count; i++)
        check_near(swatch_difference(&cpu.weights[i], &gpu.weights[i]), 0, 0);
}

/* Magnified between texels, then minified between mips. */
static void check_off_grid(const char *name, loam_vulkan *vulkan, const scene *s) {
    static const double zooms[] = {0.61, 2.7};
    for (int i = 0; i < CHECK_COUNT(zooms); i++) {
        scene *moved = check_allocate(1, sizeof *moved);
        *moved = *s;
        moved->view = (loam_view){.columns = 150, .rows = 101, .x = 3.3, .y = 1.7};
        moved->view.width = 150 * zooms[i];
        moved->view.height = 101 * zooms[i];
        char label[80];
        snprintf(label, sizeof label, "%s, %g texels a pixel", name, zooms[i]);
        check_agreement(label, vulkan, moved, off_grid);
    }
}

static scene *painted(int layers) {
    scene *s = scene_on_canvas(two_threads(), 256, 192, false);
    for (int i = 0; i < layers; i++) {
        scene_add_new(s, swatch_rough(128, 128, 10 + i))->mode = (loam_mode)(i % 3);
        if (i > 0)
            scene_mask(s, swatch_blotches(256, 192, 3, 20 + i));
    }
    return s;
}

static void every_method(void **state) {
    (void)state;
    static const char *const names[SCENE_METHODS] = {"settle",     "linear",    "height",
                                                     "heightlerp", "landscape", "laplacian"};
    scene *s = painted(4);
    loam_vulkan *vulkan = driver_device(s->context);
    s->layers[2].firmness = 1;
    for (int method = 0; method < SCENE_METHODS; method++) {
        s->blend.method = (loam_method)method;
        check_agreement(names[method], vulkan, s, on_grid);
        check_off_grid(names[method], vulkan, s);
    }
    s->blend.mask_levels = LOAM_MASK_LEVELS_RAMP;
    s->blend.skip_levels = true;
    check_agreement("laplacian, ramp and skipping", vulkan, s, on_grid);
    s->blend = loam_blend_default();
    s->level = 1;
    check_agreement("settle, level 1", vulkan, s, on_grid);
    s->level = 0;
    s->blend.levels = 2;
    check_agreement("settle with bands", vulkan, s, on_grid);
}

static void every_tiling(void **state) {
    (void)state;
    static const char *const names[SCENE_TILINGS] = {"repeat", "hex", "histogram",
                                                     "laplacian tiling"};
    scene *s = painted(2);
    loam_vulkan *vulkan = driver_device(s->context);
    for (int tiling = LOAM_TILING_HEX; tiling < SCENE_TILINGS; tiling++) {
        s->layers[0].tiling = s->layers[1].tiling = (loam_tiling)tiling;
        check_agreement(names[tiling], vulkan, s, on_grid);
        check_off_grid(names[tiling], vulkan, s);
    }
}

static void seamless_canvas(void **state) {
    (void)state;
    scene *s = scene_on_canvas(two_threads(), 256, 128, true);
    scene_add_new(s, swatch_rough(64, 64, 3))->tiling = LOAM_TILING_HEX;
    check_agreement("seamless", driver_device(s->context), s, on_grid);
}

/* Every tiling and projection and all adjustments in one world, so that nothing folds away. */
static void terrain_with_everything(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(129, 129, 4, scene_hills);
    ground.origin[0] = 4.1e6;
    ground.origin[1] = -2.3e6;
    scene *s = scene_on_terrain(two_threads(), &ground);
    for (int i = 0; i < SCENE_TILINGS; i++) {
        loam_layer_desc *layer = scene_add_new(s, swatch_rough(128, 128, 30 + i));
        layer->tiling = (loam_tiling)i;
        layer->projection = i % 2 ? LOAM_PROJECTION_PLANAR : LOAM_PROJECTION_TRIPLANAR;
        layer->rotate = i >= 2;
        layer->rotation = 25.0f * i;
        layer->repeat = 90.0f + 17.0f * i;
        layer->macro_tint = layer->macro_roughness = layer->far_amount = 0.2f * i;
        layer->tint[i % 3] = 0.7f;
        layer->invert_height = i == 1;
        if (i == 0)
            continue;
        loam_condition *rule = scene_where(s, i == 2 ? LOAM_FIELD_SLOPE : LOAM_FIELD_ALTITUDE);
        rule->above = scene_units(i == 2 ? 30 : 20 * i + 10);
        rule->fade = scene_units(15);
    }
    check_off_grid("terrain", driver_device(s->context), s);
}

/* Far more materials and sizes than a device need have descriptors for. */
static void most_layers_of_mixed_sizes(void **state) {
    (void)state;
    scene *s = scene_on_canvas(two_threads(), 128, 128, false);
    for (int i = 0; i < LOAM_MAX_LAYERS; i++) {
        loam_material_desc desc = i == 5   ? swatch_flat(0.2, 0.5, 0.7, 0.5)
                                  : i == 6 ? swatch_rough(1, 7, 6)
                                           : swatch_rough(17 + i % 23, 16 + i % 19, 100 + i);
        scene_add_new(s, desc);
        loam_channel mask = {swatch_image(16, 16, 1, LOAM_F32), 0, false};
        swatch_set(&mask.image, i % 16, i / 16, 0, 1);
        if (i > 0)
            scene_mask(s, mask);
    }
    loam_vulkan *vulkan = driver_device(s->context);
    check_agreement("256 layers", vulkan, s, on_grid);
    s->view =
        (loam_view){.columns = 50, .rows = 50, .x = 0.3, .y = 0.4, .width = 125, .height = 125};
    check_agreement("256 layers, 2.5 texels a pixel", vulkan, s, off_grid);
}

static void destroy_surface(void *object) {
    loam_surface_destroy(object);
}

static void planet(void **state) {
    (void)state;
    scene *s = scene_on_canvas(two_threads(), 96, 96, false);
    float *altitudes = check_allocate(64 * 32, sizeof *altitudes);
    for (int i = 0; i < 64 * 32; i++)
        altitudes[i] = 0.1f * (float)scene_hills(8.0 * (i % 64), floor(i / 64.0) * 16);
    loam_planet_desc desc = {.struct_size = sizeof desc,
                             .radius = 100,
                             .altitudes = altitudes,
                             .columns = 64,
                             .rows = 32};
    loam_surface *surface;
    check_ok(loam_planet_create(s->context, &desc, &surface, &check_error));
    check_keep(surface, destroy_surface);
    s->surface = surface;
    for (int i = 0; i < 2; i++)
        scene_add_new(s, swatch_rough(128, 128, 40 + i))->tiling = LOAM_TILING_HISTOGRAM;
    loam_condition *high = scene_where(s, LOAM_FIELD_ALTITUDE);
    high->above = scene_units(5);
    high->fade = scene_units(3);
    loam_vulkan *vulkan = driver_device(s->context);
    check_agreement("planet, map", vulkan, s, off_grid);
    s->view.face = LOAM_FACE_NY;
    check_agreement("planet, cube face", vulkan, s, off_grid);
}

static void mesh(void **state) {
    (void)state;
    const loam_context *context = two_threads();
    loam_mesh_desc ball = ball_mesh(8, 0.2);
    ball.own = scene_material(context, swatch_rough(128, 64, 1));
    scene *s = scene_on_mesh(context, &ball, 128);
    scene_add(s, ball.own)->projection = LOAM_PROJECTION_OWN;
    scene_add_new(s, swatch_rough(32, 32, 2))->repeat = 2;
    scene_where(s, LOAM_FIELD_VERTEX);
    scene_add_new(s, swatch_rough(32, 32, 3))->projection = LOAM_PROJECTION_UV;
    s->layers[2].repeat = 2;
    scene_where(s, LOAM_FIELD_ALTITUDE);
    check_agreement("mesh", driver_device(context), s, off_grid);
}

static void voxels(void **state) {
    (void)state;
    static const uint8_t palette[] = {1, 2, 3};
    scene *s = scene_on_canvas(two_threads(), 170, 170, false);
    loam_voxel blocks[2 * 36];
    uint32_t seed = 5;
    for (int i = 0; i < CHECK_COUNT(blocks); i++) {
        bool air = i >= 36 && check_random(&seed) < 0.7;
        uint8_t value = palette[(int)(3 * check_random(&seed))];
        blocks[i] = (loam_voxel){{i % 6 - 3, i / 36, i / 6 % 6 - 3}, air ? 0 : value};
    }
    loam_voxels_desc desc = {
        .struct_size = sizeof desc, .voxels = blocks, .voxel_count = CHECK_COUNT(blocks)};
    loam_surface *surface;
    check_ok(loam_voxels_create(s->context, &desc, &surface, &check_error));
    check_keep(surface, destroy_surface);
    s->surface = surface;
    for (int i = 0; i < 3; i++) {
        loam_layer_desc *layer = scene_add_new(s, swatch_rough(64, 64, 50 + i));
        layer->repeat = 2;
        layer->palette = &palette[i];
        layer->palette_count = 1;
    }
    loam_vulkan *vulkan = driver_device(s->context);
    check_agreement("voxels, settle", vulkan, s, off_grid);
    s->blend.method = LOAM_METHOD_VOXEL;
    check_agreement("voxels, voxel", vulkan, s, off_grid);
}

static bool count_reports(void *user, double done) {
    double *last = user;
    check_between(done, *last + 1e-9, 1);
    *last = done;
    return true;
}

/* Many batches, some too small for their blocks' layers, give the bits of one large batch. */
static void any_split_gives_the_same_bits(void **state) {
    (void)state;
    scene *s = painted(7);
    s->blend.method = LOAM_METHOD_LINEAR;
    const loam_world *world = scene_world(s);
    loam_vulkan *vulkan = driver_device(s->context);
    scene_maps whole = scene_maps_make(256, 192, s->count);
    loam_bake_desc desc = scene_bake_desc(s, &whole, 0, 0);
    check_ok(loam_vulkan_bake(driver_upload(vulkan, world, 0), &desc, NULL, &check_error));
    for (int batch_pixels = 1; batch_pixels < 100000; batch_pixels += 50000) {
        scene_maps part = scene_maps_make(201, 150, s->count);
        desc = scene_bake_desc(s, &part, 37, 21);
        double done = 0;
        desc.progress = (loam_progress){count_reports, &done};
        loam_vulkan_timing timing = {.struct_size = sizeof timing};
        check_ok(loam_vulkan_bake(driver_upload(vulkan, world, batch_pixels), &desc, &timing,
                                  &check_error));
        scene_check_same(&whole, &part, 37, 21);
        check_near(done, 1, 0);
        check_between(timing.batches, 4, 12);
        assert_true(timing.blend > 0);
    }

    /* Colour alone, with four channels, into rows that run upwards. */
    loam_image color = swatch_image(256, 192, 4, LOAM_U8);
    desc = (loam_bake_desc){.struct_size = sizeof desc, .view = s->view, .color = color};
    desc.color.pixels = (char *)color.pixels + 191 * 1024;
    desc.color.stride = -1024;
    check_ok(loam_vulkan_bake(driver_upload(vulkan, world, 0), &desc, NULL, &check_error));
    for (int i = 0; i < 256 * 192 * 4; i++) {
        int x = i / 4 % 256, y = i / 1024, channel = i % 4;
        check_near(swatch_get(&color, x, 191 - y, channel),
                   channel < 3 ? swatch_get(&whole.color, x, y, channel) : 1, 1.001 / 255);
    }
}

static void an_edited_world_needs_no_upload(void **state) {
    (void)state;
    scene *s = painted(3);
    s->blend.method = LOAM_METHOD_LINEAR;
    loam_vulkan_world *uploaded = driver_upload(driver_device(s->context), scene_world(s), 0);
    s->layers[0].material = s->layers[2].material;
    s->layers[1].tint[1] = 0.3f;
    s->count = 2;
    check_ok(loam_vulkan_world_replace(uploaded, scene_world(s), &check_error));
    scene_maps cpu = scene_bake(s), gpu = scene_maps_make(256, 192, s->count);
    loam_bake_desc desc = scene_bake_desc(s, &gpu, 0, 0);
    check_ok(loam_vulkan_bake(uploaded, &desc, NULL, &check_error));
    check_between(swatch_difference(&cpu.color, &gpu.color), 0, 2.001 / 255);
    scene_add_new(s, swatch_flat(1, 0, 0, 0));
    check_fails(loam_vulkan_world_replace(uploaded, scene_world(s), &check_error),
                LOAM_ERROR_INVALID, "layer 3 is not on the device");
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {DRIVER_TEST(every_method),
                                       DRIVER_TEST(every_tiling),
                                       DRIVER_TEST(seamless_canvas),
                                       DRIVER_TEST(terrain_with_everything),
                                       DRIVER_TEST(most_layers_of_mixed_sizes),
                                       DRIVER_TEST(planet),
                                       DRIVER_TEST(mesh),
                                       DRIVER_TEST(voxels),
                                       DRIVER_TEST(any_split_gives_the_same_bits),
                                       DRIVER_TEST(an_edited_world_needs_no_upload)};
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
