/* Each method against the reference, and against worked values. */
#include "support/reference.h"

#include <loam/pair.h>

/* Three rough layers under blotchy masks. */
static scene *three_layers(loam_method method, double sharpness, int side) {
    scene *s = scene_on_canvas(NULL, side, side, false);
    s->blend.method = method;
    for (uint32_t i = 0; i < 3; i++) {
        scene_add_new(s, swatch_rough(64, 64, i + 1));
        if (i > 0)
            scene_mask(s, swatch_blotches(side, side, sharpness, i));
    }
    return s;
}

static void check_scene(const scene *s, double tolerance) {
    scene_maps baked = scene_bake(s), reference = reference_bake(s);
    /* Loam's quantile is a polynomial, 0.0014 off in the weight. Far out in a tail that moves a
     * crisp edge past a few whole pixels, so no bound holds for each one. */
    if (s->blend.method == LOAM_METHOD_SETTLE)
        reference_check_rms(&baked, &reference, tolerance);
    else
        reference_check(&baked, &reference, tolerance);
}

/* On the texel grid at three levels, then magnified, turned and between levels. */
static void check_everywhere(scene *s, double tolerance) {
    for (s->level = 0; s->level < 6; s->level += 2) {
        check_case("level %d", s->level);
        check_scene(s, tolerance);
    }
    const float repeats[] = {150, 47, 23};
    for (int i = 0; i < 3; i++) {
        s->layers[i].repeat = repeats[i];
        s->layers[i].offset[0] = 0.137f * i;
        s->layers[i].offset[1] = -0.29f;
    }
    s->layers[1].rotation = 33;
    for (s->level = 0; s->level < 2; s->level++) {
        check_case("off the grid, level %d", s->level);
        check_scene(s, tolerance);
    }
}

static void linear_matches_the_reference(void **state) {
    (void)state;
    check_everywhere(three_layers(LOAM_METHOD_LINEAR, 3, 96), 1);
}

static void settle_matches_the_reference(void **state) {
    (void)state;
    check_everywhere(three_layers(LOAM_METHOD_SETTLE, 3, 96), 3);
}

static void settle_matches_with_firmness_and_softness(void **state) {
    (void)state;
    scene *s = three_layers(LOAM_METHOD_SETTLE, 3, 96);
    s->blend.softness = 0.2f;
    s->layers[2].firmness = 2;
    s->layers[2].softness = 0.6f;
    s->layers[0].firmness = -1;
    s->layers[1].invert_height = true;
    check_everywhere(s, 0.7);
}

static void heightlerp_matches_the_reference(void **state) {
    (void)state;
    check_everywhere(three_layers(LOAM_METHOD_HEIGHTLERP, 3, 96), 1);
    scene *s = three_layers(LOAM_METHOD_HEIGHTLERP, 3, 96);
    s->blend.contrast = 2;
    check_everywhere(s, 1);
}

static void landscape_matches_in_every_mode(void **state) {
    (void)state;
    for (int modes = 0; modes < 18; modes++) {
        check_case("modes %d", modes);
        scene *s = three_layers(LOAM_METHOD_LANDSCAPE, 3, 32);
        s->layers[0].mode = (loam_mode)(modes % 2);
        s->layers[1].mode = (loam_mode)(modes / 2 % 3);
        s->layers[2].mode = (loam_mode)(modes / 6);
        check_scene(s, 1);
    }
}

static void height_is_as_published_for_weights_from_a_tenth(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 96, 96, false);
    s->blend.method = LOAM_METHOD_HEIGHT;
    s->stacking = LOAM_STACKING_SPLAT;
    for (uint32_t i = 0; i < 3; i++) {
        loam_channel mask = swatch_blotches(96, 96, 3, i);
        float *values = mask.image.pixels;
        for (int k = 0; k < 96 * 96; k++)
            values[k] = values[k] < 0.225f ? 0 : values[k];
        scene_add_new(s, swatch_rough(64, 64, i + 1));
        scene_mask(s, mask);
    }
    const float depths[] = {0.2f, 0.05f, 1};
    for (int i = 0; i < CHECK_COUNT(depths); i++) {
        check_case("depth %g", s->blend.depth = depths[i]);
        check_scene(s, 1);
    }
}

/* The second layer's share, for flat materials of these heights. */
static double share_of(loam_method method, double below, double above, double weight, float depth) {
    scene *s = scene_on_canvas(NULL, 4, 4, false);
    s->blend.method = method;
    s->blend.depth = depth;
    scene_add_new(s, swatch_flat(1, 0, 0, below));
    scene_add_new(s, swatch_flat(0, 1, 0, above));
    scene_mask(s, swatch_constant(weight));
    return swatch_mean(&scene_bake(s).shares[1], 0);
}

static void height_gives_the_worked_values(void **state) {
    (void)state;
    check_near(share_of(LOAM_METHOD_HEIGHT, 0.3, 0.9, 0.5, 0.2f), 1, 1e-3);
    check_near(share_of(LOAM_METHOD_HEIGHT, 0.3, 0.4, 0.5, 0.2f), 2.0 / 3, 1e-3);
    check_near(share_of(LOAM_METHOD_HEIGHT, 0.3, 0.1, 0.5, 0.2f), 0, 1e-3);
    check_near(share_of(LOAM_METHOD_HEIGHT, 0.3, 0.31, 0.5, 0), 1, 1e-3);
    check_near(share_of(LOAM_METHOD_HEIGHT, 0.3, 0.3, 0.5, 0), 0.5, 1e-3);
}

static void height_fades_a_tall_layer_out_below_a_tenth(void **state) {
    (void)state;
    double before = 0;
    for (int step = 0; step <= 100; step++) {
        double share = share_of(LOAM_METHOD_HEIGHT, 0, 1, step * 0.001, 0.2f);
        check_case("weight %g", step * 0.001);
        check_between(share - before, 0, step ? 0.08 : 0);
        before = share;
    }
    check_near(before, 1, 1e-3);
}

static void matched_heights_give_a_low_material_its_half(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 128, 128, false);
    s->blend.method = LOAM_METHOD_HEIGHT;
    loam_material_desc low = swatch_rough(128, 128, 5);
    for (int i = 0; i < 128 * 128; i++)
        ((uint16_t *)low.height.image.pixels)[i] /= 8;
    scene_add_new(s, swatch_rough(128, 128, 5))->offset[0] = 0.5f;
    scene_add_new(s, low);
    scene_mask(s, swatch_constant(0.5));
    check_between(swatch_mean(&scene_bake(s).shares[1], 0), 0, 0.2);
    s->blend.match_heights = true;
    check_near(swatch_mean(&scene_bake(s).shares[1], 0), 0.5, 0.02);
}

static void height_tends_to_the_weights_with_distance(void **state) {
    (void)state;
    scene *s = three_layers(LOAM_METHOD_HEIGHT, 0, 256);
    s->level = 6;
    scene_maps far = scene_bake(s);
    for (int i = 0; i < 3; i++)
        check_between(swatch_difference(&far.shares[i], &far.weights[i]), 0, 0.03);
}

static scene *laplacian(loam_mask_levels mask_levels) {
    scene *s =
        three_layers(LOAM_METHOD_LAPLACIAN, mask_levels == LOAM_MASK_LEVELS_MIP ? 1e3 : 3, 128);
    s->blend.mask_levels = mask_levels;
    s->blend.mip_filter = LOAM_MIP_FILTER_BOX;
    return s;
}

static void check_laplacian(loam_mask_levels mask_levels, bool skip) {
    scene *s = laplacian(mask_levels);
    s->blend.skip_levels = skip;
    for (s->blend.levels = 0; s->blend.levels <= 6; s->blend.levels += skip ? 2 : 1) {
        check_case("%d levels", s->blend.levels);
        check_scene(s, 2);
    }
    s->blend.levels = 4;
    for (s->level = 1; s->level <= 5; s->level++) {
        check_case("level %d", s->level);
        check_scene(s, 2);
    }
}

static void laplacian_is_as_published_with_mask_mips(void **state) {
    (void)state;
    check_laplacian(LOAM_MASK_LEVELS_MIP, false);
}

static void laplacian_is_as_published_with_a_ramp(void **state) {
    (void)state;
    check_laplacian(LOAM_MASK_LEVELS_RAMP, false);
}

static void laplacian_skips_levels(void **state) {
    (void)state;
    check_laplacian(LOAM_MASK_LEVELS_MIP, true);
    check_laplacian(LOAM_MASK_LEVELS_RAMP, true);
}

static void the_fast_path_for_two_pictures_is_as_published(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 128, 128, false);
    s->blend.method = LOAM_METHOD_LAPLACIAN;
    s->blend.mip_filter = LOAM_MIP_FILTER_BOX;
    loam_material_desc under = swatch_rough(128, 128, 1), over = swatch_rough(128, 128, 2);
    loam_pair_desc pair = {.struct_size = sizeof pair,
                           .under = under.color,
                           .over = over.color,
                           .mask = swatch_blotches(128, 128, 1e3, 1),
                           .blend = &s->blend,
                           .color = swatch_image(128, 128, 3, LOAM_U8)};
    scene_add_new(s, under);
    scene_add_new(s, over);
    scene_mask(s, pair.mask);
    for (int k = 2; k <= 13; k++) {
        s->blend.levels = k / 2;
        s->blend.skip_levels = k % 2;
        check_case("%d levels, skipping %d", k / 2, k % 2);
        check_ok(loam_pair_blend(s->context, &pair, &check_error));
        scene_maps reference = reference_bake(s);
        check_between(swatch_difference(&pair.color, &reference.color) * 255, 0, 2.01);
    }
}

static void laplacian_drops_bands_continuously(void **state) {
    (void)state;
    for (int kind = LOAM_MASK_LEVELS_MIP; kind <= LOAM_MASK_LEVELS_RAMP; kind++) {
        scene *s = laplacian((loam_mask_levels)kind);
        s->layers[1].conditions = s->layers[2].conditions;
        s->view = (loam_view){.columns = 32, .rows = 32, .width = 127.99, .height = 127.99};
        scene_maps nearer = scene_bake(s);
        s->view.width = s->view.height = 128.01;
        scene_maps farther = scene_bake(s);
        check_case("mask levels %d", kind);
        check_between(swatch_difference(&nearer.color, &farther.color) * 255, 0, 3.01);
    }
}

static void mask_levels_follow_the_kind_of_rule(void **state) {
    (void)state;
    scene *s = laplacian(LOAM_MASK_LEVELS_AUTO);
    loam_world_info info = {.struct_size = sizeof info};
    loam_world_describe(scene_world(s), &info);
    assert_int_equal(info.mask_levels, LOAM_MASK_LEVELS_MIP);
    assert_int_equal(info.levels, 4);
    scene_where(s, LOAM_FIELD_NOISE);
    loam_world_describe(scene_world(s), &info);
    assert_int_equal(info.mask_levels, LOAM_MASK_LEVELS_RAMP);
}

static void each_adjustment_matches_the_reference(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 80, 56, false);
    loam_layer_desc *layer = scene_add_new(s, swatch_rough(64, 32, 9));
    scene_maps plain = scene_bake(s);
    loam_layer_desc changed[8];
    for (int i = 0; i < CHECK_COUNT(changed); i++)
        changed[i] = *layer;
    changed[0].tint[0] = 0.5f, changed[0].tint[2] = 1.7f;
    changed[1].roughness[0] = 0.9f, changed[1].roughness[1] = 0.3f;
    changed[2].normal_strength = 2.5f;
    changed[3].invert_height = true;
    changed[4].height_amplitude = 1.8f;
    changed[5].rotation = 70;
    changed[6].offset[0] = 0.25f, changed[6].offset[1] = -1.125f;
    changed[7].rotation = -120, changed[7].offset[0] = 0.3f, changed[7].repeat = 41;
    for (int i = 0; i < CHECK_COUNT(changed); i++) {
        check_case("adjustment %d", i);
        *layer = changed[i];
        check_scene(s, 1);
        scene_maps baked = scene_bake(s);
        double change = swatch_difference(&baked.color, &plain.color) +
                        swatch_difference(&baked.normal, &plain.normal) +
                        swatch_difference(&baked.orm, &plain.orm) +
                        swatch_difference(&baked.relief, &plain.relief);
        check_between(change, 0.05, 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(linear_matches_the_reference),
        CHECK_TEST(settle_matches_the_reference),
        CHECK_TEST(settle_matches_with_firmness_and_softness),
        CHECK_TEST(heightlerp_matches_the_reference),
        CHECK_TEST(landscape_matches_in_every_mode),
        CHECK_TEST(height_is_as_published_for_weights_from_a_tenth),
        CHECK_TEST(height_gives_the_worked_values),
        CHECK_TEST(height_fades_a_tall_layer_out_below_a_tenth),
        CHECK_TEST(matched_heights_give_a_low_material_its_half),
        CHECK_TEST(height_tends_to_the_weights_with_distance),
        CHECK_TEST(laplacian_is_as_published_with_mask_mips),
        CHECK_TEST(laplacian_is_as_published_with_a_ramp),
        CHECK_TEST(laplacian_skips_levels),
        CHECK_TEST(the_fast_path_for_two_pictures_is_as_published),
        CHECK_TEST(laplacian_drops_bands_continuously),
        CHECK_TEST(mask_levels_follow_the_kind_of_rule),
        CHECK_TEST(each_adjustment_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
