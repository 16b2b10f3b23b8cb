/* What carries a blend to every distance: patches, colour adjustments, heights and gullies. */
#include "support/scene.h"

static scene *stack_of(scene *s, int count) {
    s->stacking = LOAM_STACKING_SPLAT;
    for (int i = 0; i < count; i++) {
        loam_layer_desc *layer = scene_add_new(s, swatch_rough(64, 64, 1 + (uint32_t)i));
        layer->repeat = 2 + (float)i;
        layer->tiling = LOAM_TILING_HISTOGRAM;
        layer->amount = 0.1f + 0.2f * (float)((i + 1) % count);
    }
    return s;
}

static scene *wide_stack(int count) {
    return stack_of(scene_on_canvas(NULL, 1 << 20, 1 << 20, false), count);
}

/* Pixels of one size, from as many places as it takes to see thousands of patches. */
static void check_coverage(const scene *s, double pixel) {
    const loam_world *world = scene_world(s);
    enum {
        POINTS = 12000
    };
    double *positions = check_allocate(POINTS, 3 * sizeof(double));
    float *shares = check_allocate(POINTS, (size_t)s->count * sizeof(float));
    float *weights = check_allocate(POINTS, (size_t)s->count * sizeof(float));
    uint32_t seed = 5;
    for (int i = 0; i < 3 * POINTS; i++)
        positions[i] = 60000 * check_random(&seed);
    loam_query_desc query = {sizeof query, POINTS, positions, pixel, 0, weights, .shares = shares};
    check_ok(loam_world_query(world, &query, &check_error));
    for (int layer = 0; layer < s->count; layer++) {
        double error = 0;
        for (int i = layer; i < POINTS * s->count; i += s->count)
            error += (double)(shares[i] - weights[i]) / POINTS;
        check_near(error, 0, 0.02);
    }
}

static double diagonal(double x, double z) {
    return x - z;
}

static void patches_cover_what_was_painted_at_every_distance(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(5, 5, 1 << 14, diagonal);
    for (int count = 2; count <= 4; count++) {
        scene *s = count == 3 ? stack_of(scene_on_terrain(NULL, &ground), 3) : wide_stack(count);
        s->layers[0].projection = LOAM_PROJECTION_TRIPLANAR;
        s->layers[1].patches = count == 4 ? 1 : -1;
        s->blend.patches = 0.9f;
        for (int level = 0; level <= 12; level += 2) {
            check_case("%d layers, level %d", count, level);
            check_coverage(s, 0.02 * exp2(level));
        }
    }
}

static scene_maps bake_square(scene *s, double x, double pixel) {
    s->view = (loam_view){128, 128, LOAM_FACE_MAP, x, 0, 128 * pixel, 128 * pixel};
    return scene_bake(s);
}

static void patches_show_where_settle_alone_is_a_cross_fade(void **state) {
    (void)state;
    scene *s = wide_stack(2);
    check_between(swatch_deviation(&bake_square(s, 0, 2).shares[1], 0), 0, 0.03);
    s->blend.patches = 0.9f;
    check_between(swatch_deviation(&bake_square(s, 0, 2).shares[1], 0), 0.22, 0.45);
    check_between(swatch_deviation(&bake_square(s, 0, 40).shares[1], 0), 0, 0.01);
    /* Either side can keep an edge smooth. */
    s->layers[1].patches = 0;
    check_between(swatch_deviation(&bake_square(s, 0, 2).shares[1], 0), 0, 0.03);
}

/* Patches are a power of two of repeats wide, so those are the distances at which they could. */
static void patches_do_not_repeat(void **state) {
    (void)state;
    scene *s = wide_stack(2);
    s->blend.patches = 0.9f;
    loam_image first = bake_square(s, 0, 4).shares[1];
    double mean = swatch_mean(&first, 0), deviation = swatch_deviation(&first, 0);
    for (int repeats = 32; repeats <= 1 << 16; repeats *= 2) {
        double shift = (double)repeats * s->layers[0].repeat;
        check_case("%g m", shift);
        loam_image other = bake_square(s, shift, 4).shares[1];
        double sum = 0;
        for (int i = 0; i < 128 * 128; i++)
            sum += (swatch_get(&first, i % 128, i / 128, 0) - mean) *
                   swatch_get(&other, i % 128, i / 128, 0);
        check_near(sum / (128 * 128 * deviation * deviation), 0, 0.1);
    }
}

static void a_pixel_of_patches_is_the_mean_of_finer_ones(void **state) {
    (void)state;
    scene *s = wide_stack(2);
    s->blend.patches = 0.9f;
    for (int pixel = 2; pixel <= 16; pixel *= 2) {
        check_case("%d m", pixel);
        loam_image fine = bake_square(s, 0.3, pixel / 4.0).shares[1];
        loam_image coarse = bake_square(s, 0.3, pixel).shares[1];
        double squares = 0;
        for (int i = 0; i < 32 * 32; i++) {
            double gap = swatch_get(&coarse, i % 32, i / 32, 0);
            for (int k = 0; k < 16; k++)
                gap -= swatch_get(&fine, i % 32 * 4 + k % 4, i / 32 * 4 + k / 4, 0) / 16;
            squares += gap * gap;
        }
        check_between(sqrt(squares) / 32, 0, 0.14);
    }
}

static void hue_and_saturation_keep_the_brightness(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 4, 4, false);
    loam_layer_desc *layer = scene_add_new(s, swatch_flat(0.6, 0.45, 0.45, 0.5));
    const double luma = 0.2126 * swatch_to_linear(0.6) + 0.7874 * swatch_to_linear(0.45);
    const struct {
        float hue, saturation;
        int largest;
    } cases[] = {{0, 0, -1}, {120, 1, 1}, {-120, 1, 2}, {0, 1.5f, 0}};
    for (int i = 0; i < CHECK_COUNT(cases); i++) {
        check_case("case %d", i);
        layer->hue = cases[i].hue;
        layer->saturation = cases[i].saturation;
        loam_image color = scene_bake(s).color;
        double light[3];
        for (int k = 0; k < 3; k++)
            light[k] = swatch_to_linear(swatch_mean(&color, k));
        check_near(0.2126 * light[0] + 0.7152 * light[1] + 0.0722 * light[2], luma, 0.003);
        int top = cases[i].largest < 0 ? 0 : cases[i].largest;
        double excess = (swatch_to_linear(0.6) - swatch_to_linear(0.45)) * cases[i].saturation;
        for (int k = 1; k < 3; k++)
            check_near(light[top] - light[(top + k) % 3], excess, 0.006);
    }
}

/* Domes 32 texels apart under 70% of a layer whose own height is far above them. */
static scene *snow_on_domes(void) {
    scene *s = scene_on_canvas(NULL, 128, 128, false);
    loam_material_desc stones = swatch_rough(128, 128, 1), dome = swatch_dome(32, 1);
    for (int y = 0; y < 128; y++)
        for (int x = 0; x < 128; x++)
            swatch_set(&stones.height.image, x, y, 0,
                       0.2 + 0.6 * swatch_get(&dome.height.image, x % 32, y % 32, 0));
    scene_add_new(s, stones);
    scene_add_new(s, swatch_flat(1, 1, 1, 0.9))->amount = 0.7f;
    return s;
}

/* Of the pixels where a layer's share is between two values. */
static double mean_where(const loam_image *image, int channel, const loam_image *share,
                         double least, double most) {
    double sum = 0, count = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            bool counts = swatch_get(share, x, y, 0) >= least && swatch_get(share, x, y, 0) <= most;
            sum += counts * swatch_get(image, x, y, channel);
            count += counts;
        }
    return sum / count;
}

static void a_settling_layer_lies_level_with_its_edge(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 128, 128, false);
    scene_add_new(s, swatch_rough(128, 128, 2));
    scene_add_new(s, swatch_flat(1, 1, 1, 0.9))->amount = 0.3f;
    scene_maps maps = scene_bake(s);
    double edge = mean_where(&maps.relief, 0, &maps.shares[1], 0.1, 0.9);
    check_near(mean_where(&maps.relief, 0, &maps.shares[1], 1, 1), edge, 0.04);
    check_between(mean_where(&maps.relief, 0, &maps.shares[1], 0, 0), edge + 0.1, 1);
    s->layers[1].amount = 1;
    maps = scene_bake(s);
    check_near(swatch_mean(&maps.relief, 0), 0.9, 0.001);
}

static void a_thick_layer_has_a_lip_and_shades_its_edge(void **state) {
    (void)state;
    scene *s = snow_on_domes();
    scene_maps thin = scene_bake(s);
    s->layers[1].thickness = 3;
    scene_maps thick = scene_bake(s);
    const loam_image *snow = &thick.shares[1];
    check_near(swatch_difference(snow, &thin.shares[1]), 0, 0);
    check_near(swatch_mean(&thick.relief, 0), swatch_mean(&thin.relief, 0), 0.01);
    check_between(mean_where(&thick.relief, 0, snow, 1, 1) -
                      mean_where(&thin.relief, 0, snow, 1, 1),
                  0.03, 0.2);
    check_between(mean_where(&thick.orm, 0, snow, 0, 0.1) / mean_where(&thin.orm, 0, snow, 0, 0.1),
                  0.7, 0.95);
    /* A dome's top is at (14.4, 17.6). The snow around it leans in. */
    for (int k = 0; k < 4; k++) {
        int east = (k == 0) - (k == 1), south = (k == 2) - (k == 3), x = 46, y = 49;
        for (; swatch_get(snow, x, y, 0) < 0.99; y += south)
            x += east;
        check_case("side %d", k);
        check_between((swatch_get(&thick.normal, x, y, 1) - 0.5) * south -
                          (swatch_get(&thick.normal, x, y, 0) - 0.5) * east,
                      0.15, 0.5);
    }
}

static scene *hills(float gullies) {
    loam_terrain_desc ground = scene_ground(33, 33, 16, scene_hills);
    ground.gullies = gullies;
    scene *s = stack_of(scene_on_terrain(NULL, &ground), 2);
    s->view = (loam_view){256, 256, LOAM_FACE_MAP, 100, 100, 128, 128};
    return s;
}

static void gullies_run_downhill_and_show_in_the_normals(void **state) {
    (void)state;
    scene_maps smooth = scene_bake(hills(0)), carved = scene_bake(hills(1));
    double along = 0, across = 0, missed = 0, raised = 0;
    for (int y = 1; y < 255; y++)
        for (int x = 1; x < 255; x++) {
            double base[2], added[2];
            for (int k = 0; k < 2; k++) {
                base[k] = swatch_get(&smooth.altitude, x + !k, y + k, 0) -
                          swatch_get(&smooth.altitude, x - !k, y - k, 0);
                double rise = swatch_get(&carved.altitude, x + !k, y + k, 0) -
                              swatch_get(&carved.altitude, x - !k, y - k, 0);
                added[k] = rise - base[k];
                missed += pow(rise + swatch_get(&carved.ground_normal, x, y, 2 * k) /
                                         swatch_get(&carved.ground_normal, x, y, 1),
                              2);
            }
            double steep = fmax(hypot(base[0], base[1]), 1e-6);
            along += pow((added[0] * base[0] + added[1] * base[1]) / steep, 2);
            across += pow((added[0] * base[1] - added[1] * base[0]) / steep, 2);
            raised += swatch_get(&carved.altitude, x, y, 0) - swatch_get(&smooth.altitude, x, y, 0);
        }
    check_between(sqrt(across) / 254, 0.12, 0.5);
    check_between(along / across, 0, 0.5);
    /* Normals leave out how the ridges turn. Ones that left out the gullies would miss it all. */
    check_between(missed / (along + across), 0, 0.5);
    check_near(raised / (254 * 254), 0, 0.3);
}

static double level(double x, double z) {
    return 5 + 0.03 * (x + z);
}

static void flat_ground_has_no_gullies(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(33, 33, 16, level);
    scene_maps smooth = scene_bake(stack_of(scene_on_terrain(NULL, &ground), 2));
    ground.gullies = 2;
    scene_maps carved = scene_bake(stack_of(scene_on_terrain(NULL, &ground), 2));
    check_near(swatch_difference(&smooth.altitude, &carved.altitude), 0, 0);
    loam_surface *surface;
    ground.gullies = NAN;
    check_fails(loam_terrain_create(scene_context(NULL), &ground, &surface, &check_error),
                LOAM_ERROR_INVALID, "give 0 to 4");
}

static scene *everything(loam_isa isa) {
    loam_terrain_desc ground = scene_ground(33, 33, 16, scene_hills);
    ground.gullies = 1;
    loam_context_desc context = {.struct_size = sizeof context, .threads = 1, .isa = isa};
    scene *s = stack_of(scene_on_terrain(scene_context(&context), &ground), 3);
    loam_condition *steep = scene_where(s, LOAM_FIELD_SLOPE);
    steep->above = scene_units(25);
    steep->fade = scene_units(20);
    s->blend.patches = 0.9f;
    s->blend.patch_size = 8;
    s->layers[0].projection = LOAM_PROJECTION_TRIPLANAR;
    s->layers[1].hue = 30;
    s->layers[2].thickness = 0.3f;
    s->view = (loam_view){100, 80, LOAM_FACE_MAP, 100, 100, 50, 40};
    return s;
}

static void all_of_it_has_the_same_bits_however_it_is_baked(void **state) {
    (void)state;
    scene_maps whole = scene_bake(everything(LOAM_ISA_SCALAR));
    scene *s = everything(LOAM_ISA_AUTO);
    scene_maps same = scene_bake(s);
    scene_maps part = scene_bake_rect(s, scene_world(s), (loam_rect){37, 21, 50, 51});
    scene_check_same(&whole, &same, 0, 0);
    scene_check_same(&whole, &part, 37, 21);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(patches_cover_what_was_painted_at_every_distance),
        CHECK_TEST(patches_show_where_settle_alone_is_a_cross_fade),
        CHECK_TEST(patches_do_not_repeat),
        CHECK_TEST(a_pixel_of_patches_is_the_mean_of_finer_ones),
        CHECK_TEST(hue_and_saturation_keep_the_brightness),
        CHECK_TEST(a_settling_layer_lies_level_with_its_edge),
        CHECK_TEST(a_thick_layer_has_a_lip_and_shades_its_edge),
        CHECK_TEST(gullies_run_downhill_and_show_in_the_normals),
        CHECK_TEST(flat_ground_has_no_gullies),
        CHECK_TEST(all_of_it_has_the_same_bits_however_it_is_baked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
