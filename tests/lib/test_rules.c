/* Rules, on terrains whose altitude, slope and aspect are known in closed form. */
#include "support/scene.h"

static double east_ramp(double x, double z) {
    (void)z;
    return 1000 + x;
}

static double bowl(double x, double z) {
    return (pow(x - 64, 2) + pow(z - 64, 2)) / 128;
}

/* A ridge at x = 32 and a valley at x = 96, both falling to the south. */
static double folds(double x, double z) {
    return 10 * sin(x * CHECK_PI / 64) - 0.2 * z;
}

static double level_ground(double x, double z) {
    return 7 + 0 * (x + z);
}

static loam_quantity percent(double value) {
    return (loam_quantity){value, LOAM_UNIT_PERCENT};
}

static loam_quantity percentile(double value) {
    return (loam_quantity){value, LOAM_UNIT_PERCENTILE};
}

static loam_layer_desc *add_layer(scene *s) {
    return scene_add_new(s, swatch_flat(0.5, 0.5, 0.5, 0.5));
}

static scene *two_layers_on(const loam_terrain_desc *ground) {
    scene *s = scene_on_terrain(NULL, ground);
    add_layer(s);
    add_layer(s);
    return s;
}

/* 128 m square, with a pixel per metre. */
static scene *two_layers(double (*altitude)(double x, double z)) {
    loam_terrain_desc ground = scene_ground(129, 129, 1, altitude);
    return two_layers_on(&ground);
}

static scene *hills(void) {
    loam_terrain_desc ground = scene_ground(257, 257, 2, scene_hills);
    return two_layers_on(&ground);
}

static loam_image top_weight(const scene *s) {
    return scene_bake(s).weights[s->count - 1];
}

static double top_mean(const scene *s) {
    loam_image weight = top_weight(s);
    return swatch_mean(&weight, 0);
}

static double ramp(double value, double threshold, double fade) {
    return fmin(fmax((value - threshold) / fade + 0.5, 0), 1);
}

static void altitude_fades_about_its_thresholds_in_every_unit(void **state) {
    (void)state;
    scene *s = two_layers(east_ramp);
    loam_condition *rule = scene_where(s, LOAM_FIELD_ALTITUDE);
    const loam_quantity rows[3][3] = {{scene_units(1032), scene_units(1096), scene_units(16)},
                                      {percent(25), percent(75), percent(12.5)},
                                      {percentile(25), percentile(75), percentile(12.5)}};
    for (int unit = 0; unit < 3; unit++) {
        rule->above = rows[unit][0];
        rule->below = rows[unit][1];
        rule->fade = rows[unit][2];
        loam_image weight = top_weight(s);
        for (int x = 0; x < 128; x++) {
            check_case("unit %d, x %d", unit + 1, x);
            check_near(swatch_get(&weight, x, 9, 0), ramp(x + 0.5, 32, 16) * ramp(96, x + 0.5, 16),
                       unit == 2 ? 0.04 : 1e-3);
        }
    }
}

static void slope_and_aspect_are_those_of_the_ground(void **state) {
    (void)state;
    scene *s = two_layers(bowl);
    loam_condition *rule = scene_where(s, LOAM_FIELD_SLOPE);
    loam_image slope = top_weight(s);
    rule->field = LOAM_FIELD_ASPECT;
    rule->toward = 60;
    scene_maps maps = scene_bake(s);
    for (int y = 2; y < 126; y += 3)
        for (int x = 2; x < 126; x += 3) {
            check_case("at %d, %d", x, y);
            double east = (x + 0.5 - 64) / 64, south = (y + 0.5 - 64) / 64,
                   rise = hypot(east, south);
            check_near(swatch_get(&slope, x, y, 0) * 90, atan(rise) * 180 / CHECK_PI, 0.1);
            check_near(swatch_get(&maps.altitude, x, y, 0), bowl(x + 0.5, y + 0.5), 0.01);
            check_near(swatch_get(&maps.ground_normal, x, y, 0), -east / hypot(1, rise), 2e-3);
            check_near(swatch_get(&maps.ground_normal, x, y, 2), -south / hypot(1, rise), 2e-3);
            double bearing = atan2(-east, south) * 180 / CHECK_PI;
            check_near(swatch_get(&maps.weights[1], x, y, 0) * 180,
                       fabs(remainder(bearing - 60, 360)), 0.2);
        }
}

static void ridges_curve_up_and_valleys_are_hollow_and_wet(void **state) {
    (void)state;
    const loam_field fields[] = {LOAM_FIELD_CURVATURE, LOAM_FIELD_CAVITY, LOAM_FIELD_FLOW};
    for (int i = 0; i < CHECK_COUNT(fields); i++) {
        check_case("%s", loam_field_name(fields[i]));
        scene *s = two_layers(folds);
        scene_where(s, fields[i])->above = scene_units(i == 2 ? 0.6 : 0);
        loam_image weight = top_weight(s);
        check_near(swatch_get(&weight, 32, 90, 0), i == 0, 0.01);
        check_near(fmax(swatch_get(&weight, 95, 90, 0), swatch_get(&weight, 96, 90, 0)), i != 0,
                   0.3);
    }
}

static void a_surveyed_field_gives_its_range_and_its_map(void **state) {
    (void)state;
    const struct {
        loam_field field;
        const char *unit;
        bool mapped;
    } cases[] = {{LOAM_FIELD_ALTITUDE, "m", false},
                 {LOAM_FIELD_SLOPE, "deg", false},
                 {LOAM_FIELD_CURVATURE, "deg", false},
                 {LOAM_FIELD_CAVITY, "m", true},
                 {LOAM_FIELD_FLOW, "", true}};
    for (int i = 0; i < CHECK_COUNT(cases); i++) {
        check_case("%s", loam_field_name(cases[i].field));
        assert_string_equal(loam_field_unit(cases[i].field), cases[i].unit);
        scene *s = two_layers(folds);
        loam_condition *rule = scene_where(s, cases[i].field);
        rule->above = percent(30);
        rule->fade = percent(50);
        loam_image expected = top_weight(s);
        loam_field_info info = {.struct_size = sizeof info};
        check_ok(loam_world_field(scene_world(s), cases[i].field, &info, &check_error));
        assert_int_equal(info.map.image.pixels != NULL, cases[i].mapped);
        /* The same rule in the field's own unit, on the map as a mask where there is one. */
        rule->above = scene_units(info.lowest + 0.3 * (info.highest - info.lowest));
        rule->fade = scene_units(0.5 * (info.highest - info.lowest));
        rule->field = cases[i].mapped ? LOAM_FIELD_MASK : cases[i].field;
        rule->mask = info.map;
        loam_image weight = top_weight(s);
        check_near(swatch_difference(&weight, &expected), 0, 1e-4);
        check_between(swatch_deviation(&weight, 0), 0.001, 0.5);
    }
    loam_field_info info = {.struct_size = sizeof info};
    check_fails(
        loam_world_field(scene_world(two_layers(folds)), (loam_field)99, &info, &check_error),
        LOAM_ERROR_INVALID, "field");
    assert_null(loam_field_unit((loam_field)99));
}

static void latitude_counts_from_the_equator_both_ways(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(129, 129, 1, east_ramp);
    ground.latitude[0] = 48;
    ground.latitude[1] = -16;
    scene *s = two_layers_on(&ground);
    scene_where(s, LOAM_FIELD_LATITUDE);
    loam_image weight = top_weight(s);
    for (int y = 0; y < 128; y++)
        check_near(swatch_get(&weight, 40, y, 0) * 90, fabs(48 - (y + 0.5) / 2), 0.01);
}

static void noise_is_even_and_follows_its_size_and_seed(void **state) {
    (void)state;
    scene *s = hills();
    loam_condition *rule = scene_where(s, LOAM_FIELD_NOISE);
    rule->size = 16;
    loam_image fine = top_weight(s);
    check_near(swatch_mean(&fine, 0), 0.5, 0.02);
    check_between(swatch_deviation(&fine, 0), 0.08, 0.3);
    rule->seed = 1;
    loam_image other = top_weight(s);
    check_between(swatch_difference(&fine, &other), 0.3, 1);
    rule->size = 160;
    loam_image coarse = top_weight(s);
    double steps[2] = {0};
    for (int x = 1; x < 256; x++) {
        steps[0] += fabs(swatch_get(&fine, x, 99, 0) - swatch_get(&fine, x - 1, 99, 0));
        steps[1] += fabs(swatch_get(&coarse, x, 99, 0) - swatch_get(&coarse, x - 1, 99, 0));
    }
    check_between(steps[0] / steps[1], 3, 20);
}

static void percentiles_and_cover_land_within_a_point_on_every_field(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(257, 257, 2, scene_hills);
    ground.latitude[0] = 70;
    for (loam_field field = 0; loam_field_name(field); field++) {
        /* Only a mesh has vertices, and `near` needs a third layer. */
        if (field == LOAM_FIELD_VERTEX || field == LOAM_FIELD_NEAR)
            continue;
        scene *s = two_layers_on(&ground);
        loam_condition *rule = scene_where(s, field);
        if (field == LOAM_FIELD_MASK)
            rule->mask = swatch_blotches(64, 64, 1, 3);
        if (field == LOAM_FIELD_LINE) {
            static const double road[] = {40, 60, 250, 300, 480, 280};
            rule->points = road;
            rule->point_count = 3;
        }
        check_case("%s, percentile", loam_field_name(field));
        rule->above = percentile(70);
        s->view.columns = s->view.rows = 384;
        check_near(top_mean(s), 0.3, 0.01);

        check_case("%s, cover", loam_field_name(field));
        rule->below = percent(50);
        rule->above = (loam_quantity){0};
        rule->fade = percent(5);
        s->layers[1].cover = 0.4f;
        check_near(top_mean(s), 0.4, 0.01);
    }
}

static void cover_allows_for_other_conditions_and_later_layers(void **state) {
    (void)state;
    scene *s = hills();
    s->layers[1].cover = 0.25f;
    s->layers[1].amount = 0.9f;
    loam_condition *rule = scene_where(s, LOAM_FIELD_ALTITUDE);
    rule->above = percent(50);
    rule->breakup = percent(10);
    scene_where(s, LOAM_FIELD_SLOPE)->below = percentile(80);
    add_layer(s)->cover = 0.15f;
    scene_where(s, LOAM_FIELD_ALTITUDE)->above = percent(10);
    scene_maps maps = scene_bake(s);
    double coverage[3];
    check_ok(loam_world_coverage(scene_world(s), 0, coverage, &check_error));
    const double asked[3] = {0.6, 0.25, 0.15};
    for (int i = 0; i < 3; i++) {
        check_near(swatch_mean(&maps.weights[i], 0), asked[i], 0.01);
        check_near(coverage[i], asked[i], 0.01);
    }
}

static void a_curve_reshapes_the_result(void **state) {
    (void)state;
    scene *s = two_layers(east_ramp);
    loam_condition *rule = scene_where(s, LOAM_FIELD_ALTITUDE);
    rule->curve = (const float[]){0.25f, 0.2f, 0.5f, 1, 0.75f, 0.5f};
    rule->curve_count = 3;
    loam_image weight = top_weight(s);
    for (int x = 0; x < 128; x++)
        check_near(swatch_get(&weight, x, 3, 0),
                   0.2 + 0.8 * ramp(x + 0.5, 48, 32) - 0.5 * ramp(x + 0.5, 80, 32), 1e-3);
}

static void breakup_moves_an_edge_no_farther_than_asked(void **state) {
    (void)state;
    scene *s = two_layers(east_ramp);
    loam_condition *rule = scene_where(s, LOAM_FIELD_ALTITUDE);
    rule->above = scene_units(1064);
    rule->breakup = scene_units(12);
    rule->size = 16;
    loam_image weight = top_weight(s);
    double reach = 0;
    for (int y = 0; y < 128; y++)
        for (int x = 0; x < 128; x++)
            if (swatch_get(&weight, x, y, 0) != (x >= 64))
                reach = fmax(reach, fabs(x + 0.5 - 64));
    check_between(reach, 4, 12.5);
    check_near(swatch_mean(&weight, 0), 0.5, 0.02);
}

static void the_season_moves_a_threshold(void **state) {
    (void)state;
    scene *s = two_layers(east_ramp);
    loam_condition *rule = scene_where(s, LOAM_FIELD_ALTITUDE);
    rule->above = percent(75);
    rule->fade = scene_units(4);
    rule->season = percent(-50);
    for (int step = 0; step <= 4; step++) {
        s->season = (float)step / 4;
        double coverage[2];
        check_ok(loam_world_coverage(scene_world(s), s->season, coverage, &check_error));
        check_near(top_mean(s), 0.25 + 0.5 * s->season, 1e-3);
        check_near(coverage[1], 0.25 + 0.5 * s->season, 5e-3);
    }
}

static void conditions_multiply_and_layers_stack(void **state) {
    (void)state;
    scene *s = two_layers(east_ramp);
    s->layers[1].amount = 0.5f;
    scene_mask(s, swatch_constant(0.8));
    scene_mask(s, (loam_channel){swatch_constant(0.25).image, 0, true});
    add_layer(s)->amount = 0.2f;
    const double expected[2][3] = {{0.56, 0.24, 0.2}, {1 / 1.5, 0.3 / 1.5, 0.2 / 1.5}};
    for (s->stacking = 0; s->stacking <= LOAM_STACKING_SPLAT; s->stacking++) {
        scene_maps maps = scene_bake(s);
        for (int i = 0; i < 3; i++)
            check_near(swatch_mean(&maps.weights[i], 0), expected[s->stacking][i], 1e-4);
    }
}

static void covers_allow_for_paint_groups_and_splat_weights(void **state) {
    (void)state;
    scene *s = hills();
    for (int i = 1; i <= 8; i++) {
        (i > 1 ? add_layer(s) : &s->layers[1])->cover = 0.09f;
        loam_condition *patches = scene_where(s, LOAM_FIELD_NOISE);
        patches->above = percent(50);
        patches->size = 60;
        patches->seed = i;
    }
    s->layers[3].paint = swatch_edge(128, 128, 122, 4);
    add_layer(s)->amount = 0;
    s->layers[9].paint = swatch_constant(0.1);
    loam_condition region = loam_condition_default();
    region.field = LOAM_FIELD_ALTITUDE;
    region.above = percentile(50);
    const loam_group_desc group = {sizeof group, 4, 3, &region, 1};
    for (int k = 0; k < 3; k++) {
        check_case("%s", (const char *[]){"over", "splat", "a group"}[k]);
        s->stacking = k == 1 ? LOAM_STACKING_SPLAT : LOAM_STACKING_OVER;
        if (k == 2) {
            s->groups = &group;
            s->group_count = 1;
            s->layers[4].cover = -1;
            s->layers[4].condition_count = 0;
        }
        double coverage[10];
        check_ok(loam_world_coverage(scene_world(s), 0, coverage, &check_error));
        for (int i = 1; i <= 8; i++)
            if (s->layers[i].cover >= 0)
                check_near(coverage[i], 0.09, 0.002);
    }
}

static void a_rare_layer_still_shows(void **state) {
    (void)state;
    for (int k = 0; k < 2; k++) {
        scene *s = hills();
        s->layers[1].cover = 0.0003f;
        loam_condition *rule = scene_where(s, k ? LOAM_FIELD_NOISE : LOAM_FIELD_ALTITUDE);
        rule->above = percent(50);
        rule->size = 50;
        double mean = top_mean(s);
        assert_true(mean > 0.0001 && mean < 0.01);
    }
}

static void paint_overrides_every_rule(void **state) {
    (void)state;
    scene *s = two_layers(east_ramp);
    scene_where(s, LOAM_FIELD_ALTITUDE)->above = scene_units(5000);
    s->layers[1].paint = swatch_edge(128, 128, 64, 32);
    add_layer(s);
    for (s->stacking = 0; s->stacking <= LOAM_STACKING_SPLAT; s->stacking++) {
        scene_maps maps = scene_bake(s);
        for (int x = 0; x < 128; x++)
            check_near(swatch_get(&maps.weights[1], x, 50, 0), ramp(x + 0.5, 64, 32), 0.02);
    }
}

static void a_group_is_laid_as_one_where_its_conditions_hold(void **state) {
    (void)state;
    scene *s = two_layers(east_ramp);
    s->layers[1].amount = 0.5f;
    add_layer(s);
    add_layer(s)->amount = 0.25f;
    add_layer(s)->amount = 0.1f;
    loam_condition region = loam_condition_default();
    region.field = LOAM_FIELD_ALTITUDE;
    region.above = percent(50);
    region.fade = scene_units(32);
    loam_group_desc group = {sizeof group, 2, 2, &region, 1};
    s->groups = &group;
    s->group_count = 1;
    scene_maps maps = scene_bake(s);
    for (int x = 0; x < 128; x++) {
        double in = 0.9 * ramp(x + 0.5, 64, 32), out = 0.9 - in;
        const double expected[5] = {out / 2, out / 2, in * 0.75, in * 0.25, 0.1};
        for (int i = 0; i < 5; i++)
            check_near(swatch_get(&maps.weights[i], x, 5, 0), expected[i], 1e-3);
    }
}

static void rules_do_not_change_with_distance(void **state) {
    (void)state;
    const loam_field fields[] = {LOAM_FIELD_SLOPE,  LOAM_FIELD_ALTITUDE, LOAM_FIELD_CURVATURE,
                                 LOAM_FIELD_ASPECT, LOAM_FIELD_NOISE,    LOAM_FIELD_MASK};
    for (int i = 0; i < 2 * CHECK_COUNT(fields); i++) {
        scene *s = i / 2 < 4 || i % 2 ? hills() : scene_on_canvas(NULL, 256, 256, false);
        while (s->count < 2)
            add_layer(s);
        loam_condition *rule = scene_where(s, fields[i / 2]);
        rule->above = percentile(85);
        rule->breakup = percent(i % 2 ? 10 : 0);
        if (rule->field == LOAM_FIELD_MASK)
            rule->mask = swatch_rough(256, 256, 1).height;
        double near = top_mean(s);
        for (s->level = 1; s->level <= 8; s->level++) {
            check_case("%s, variant %d, level %d", loam_field_name(rule->field), i % 2, s->level);
            /* Very coarse pixels sample the rules, and here there are few to average. */
            check_near(top_mean(s), near, s->level < 7 ? 0.01 : 0.05);
        }
    }
}

static void sparse_noise_does_not_vanish_from_afar(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 512, 512, false);
    add_layer(s);
    add_layer(s);
    scene_where(s, LOAM_FIELD_NOISE)->above = percentile(97);
    for (s->level = 0; s->level <= 7; s->level++)
        check_near(top_mean(s), 0.03, 0.007);
}

static void cover_moves_the_amount_where_there_is_no_threshold(void **state) {
    (void)state;
    scene *s = hills();
    s->layers[1].cover = 0.35f;
    check_near(top_mean(s), 0.35, 0.01);
}

static void sixteen_bit_steps_stay_distinct(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(257, 2, 1, east_ramp);
    scene_maps maps = scene_bake(two_layers_on(&ground));
    for (int x = 1; x < 255; x++)
        check_near(swatch_get(&maps.altitude, x, 0, 0), 1000.5 + x, 1e-3);
}

static void north_is_up_and_a_smaller_mask_lines_up_at_the_corners(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(65, 65, 1, level_ground);
    loam_channel mask = {.image = swatch_image(64, 64, 1, LOAM_U8)};
    for (int k = 0; k < 4; k++) {
        ((float *)ground.altitudes)[k / 2 * 64 * 65 + k % 2 * 64] = (float)(100 * (k + 1));
        swatch_set(&mask.image, k % 2 * 63, k / 2 * 63, 0, 0.2 * (k + 1));
    }
    scene *s = two_layers_on(&ground);
    scene_mask(s, mask);
    scene_maps maps = scene_bake(s);
    for (int k = 0; k < 4; k++) {
        check_near(swatch_get(&maps.weights[1], k % 2 * 63, k / 2 * 63, 0), 0.2 * (k + 1), 1e-3);
        check_near(swatch_get(&maps.altitude, k % 2 * 63, k / 2 * 63, 0),
                   7 + 0.2 * (100 * (k + 1) - 7), 3 * (k + 1));
    }
}

static void a_stretched_diagonal_mask_has_no_staircase(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 256, 256, false);
    add_layer(s);
    add_layer(s);
    loam_channel mask = {.image = swatch_image(8, 8, 1, LOAM_U8)};
    for (int i = 0; i < 64; i++)
        swatch_set(&mask.image, i % 8, i / 8, 0, i % 8 > i / 8);
    scene_mask(s, mask);
    loam_image weight = top_weight(s);
    for (int y = 64; y < 176; y++) {
        int x = 0;
        while (swatch_get(&weight, x, y, 0) < 0.5)
            x++;
        check_case("row %d", y);
        check_near(x - y, 16.5, 2);
    }
}

static void a_given_range_is_used_in_place_of_the_measured_one(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(129, 129, 1, east_ramp);
    ground.has_range = true;
    ground.lowest = 1000;
    ground.highest = 1512;
    scene *s = two_layers_on(&ground);
    scene_where(s, LOAM_FIELD_ALTITUDE)->above = percent(12.5);
    check_near(top_mean(s), 0.5, 1e-3);
}

static void flat_ground_and_bad_numbers_give_defined_weights(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(9, 9, 1, level_ground);
    for (int k = 0; k < 4 * (LOAM_FIELD_MASK + 1); k++) {
        check_case("%s, variant %d", loam_field_name(k / 4), k % 4);
        float *altitudes = (float *)ground.altitudes;
        altitudes[20] = k % 4 == 3 ? NAN : 7;
        altitudes[50] = k % 4 == 3 ? INFINITY : 7;
        scene *s = two_layers_on(&ground);
        loam_condition *rule = scene_where(s, (loam_field)(k / 4));
        if (rule->field == LOAM_FIELD_MASK)
            rule->mask.image = (loam_image){altitudes, 9, 9, 1, LOAM_F32, 0};
        if (k % 4 > 0)
            rule->above = rule->fade = k % 2 ? percent(50) : percentile(50);
        scene_maps maps = scene_bake(s);
        check_near(swatch_mean(&maps.weights[0], 0) + swatch_mean(&maps.weights[1], 0), 1, 1e-4);
        check_near(swatch_mean(&maps.shares[0], 0) + swatch_mean(&maps.shares[1], 0), 1, 1e-4);
        check_between(swatch_mean(&maps.altitude, 0), 6.5, 7.0001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(altitude_fades_about_its_thresholds_in_every_unit),
        CHECK_TEST(slope_and_aspect_are_those_of_the_ground),
        CHECK_TEST(ridges_curve_up_and_valleys_are_hollow_and_wet),
        CHECK_TEST(a_surveyed_field_gives_its_range_and_its_map),
        CHECK_TEST(latitude_counts_from_the_equator_both_ways),
        CHECK_TEST(noise_is_even_and_follows_its_size_and_seed),
        CHECK_TEST(percentiles_and_cover_land_within_a_point_on_every_field),
        CHECK_TEST(cover_allows_for_other_conditions_and_later_layers),
        CHECK_TEST(a_curve_reshapes_the_result),
        CHECK_TEST(breakup_moves_an_edge_no_farther_than_asked),
        CHECK_TEST(the_season_moves_a_threshold),
        CHECK_TEST(conditions_multiply_and_layers_stack),
        CHECK_TEST(covers_allow_for_paint_groups_and_splat_weights),
        CHECK_TEST(a_rare_layer_still_shows),
        CHECK_TEST(paint_overrides_every_rule),
        CHECK_TEST(a_group_is_laid_as_one_where_its_conditions_hold),
        CHECK_TEST(rules_do_not_change_with_distance),
        CHECK_TEST(sparse_noise_does_not_vanish_from_afar),
        CHECK_TEST(cover_moves_the_amount_where_there_is_no_threshold),
        CHECK_TEST(sixteen_bit_steps_stay_distinct),
        CHECK_TEST(north_is_up_and_a_smaller_mask_lines_up_at_the_corners),
        CHECK_TEST(a_stretched_diagonal_mask_has_no_staircase),
        CHECK_TEST(a_given_range_is_used_in_place_of_the_measured_one),
        CHECK_TEST(flat_ground_and_bad_numbers_give_defined_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
