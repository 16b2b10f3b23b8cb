/* Brush strokes: what they cover at any distance, how they stack, and what worlds share of them. */
#include "support/scene.h"

static void destroy_world(void *world) {
    loam_world_destroy(world);
}

/* Layer 0 lies everywhere, and the two over it nowhere. */
static scene *bare_canvas(int side) {
    scene *s = scene_on_canvas(NULL, side, side, false);
    for (int i = 0; i < 3; i++)
        scene_add_new(s, swatch_rough(32, 32, i + 1))->amount = i == 0;
    s->view.columns = s->view.rows = 128;
    return s;
}

static const loam_world *stroked(const loam_world *world, loam_stroke stroke) {
    loam_world *made;
    stroke.struct_size = sizeof stroke;
    check_ok(loam_world_stroke(world, &stroke, &made, &check_error));
    check_keep(made, destroy_world);
    return made;
}

static scene_maps bake(const scene *s, const loam_world *world) {
    return scene_bake_rect(s, world, (loam_rect){0, 0, s->view.columns, s->view.rows});
}

static double weight_at(const loam_world *world, int layer, double x, double y) {
    float weights[3];
    loam_query_desc query = {sizeof query, 1, (const double[]){x, 0, y}, .weights = weights};
    check_ok(loam_world_query(world, &query, &check_error));
    return weights[layer];
}

static const double middle[] = {64, 64};

static void thirty_percent_covers_thirty_percent(void **state) {
    (void)state;
    scene *s = bare_canvas(128);
    const double back_and_forth[] = {0, 64, 128, 64, 0, 64, 128, 60};
    scene_maps maps =
        bake(s, stroked(scene_world(s), (loam_stroke){.layer = 1, back_and_forth, 4, 100, 0, 0.3}));
    check_near(swatch_mean(&maps.weights[1], 0), 0.3, 1e-4);
    check_near(swatch_mean(&maps.shares[1], 0), 0.3, 0.02);
    check_between(swatch_deviation(&maps.shares[1], 0), 0.35, 1);
}

static void a_footpath_keeps_its_width_and_its_area_on_36_km(void **state) {
    (void)state;
    scene *s = bare_canvas(36000);
    const double path[] = {3000, 5000, 33000, 21000}, length = 34000;
    for (int soft = 0; soft < 2; soft++) {
        const loam_world *world =
            stroked(scene_world(s), (loam_stroke){.layer = 1, path, 2, 0.4, soft, 1});
        double width = soft ? 0.4 : 0.8, across = 0;
        for (int i = -100; i < 100; i++)
            across +=
                0.01 * weight_at(world, 1, 18000 - 0.01 * i * 16 / 34, 13000 + 0.01 * i * 30 / 34);
        check_near(across, width, 0.011);
        /* A weight has 16 bits. */
        scene_maps whole = bake(s, world);
        check_near(swatch_mean(&whole.weights[1], 0) * 36000 * 36000 / length, width, 0.03 * width);
    }
}

static void a_dab_smaller_than_a_pixel_keeps_its_area(void **state) {
    (void)state;
    scene *s = bare_canvas(1280);
    const loam_world *world = scene_world(s);
    uint32_t seed = 1;
    for (int i = 0; i < 200; i++) {
        double at[] = {40 + 80 * (i % 15) + 10 * check_random(&seed),
                       40 + 80 * floor(i / 15.0) + 10 * check_random(&seed)};
        world = stroked(world, (loam_stroke){.layer = 1, at, 1, 1, 0, 1});
    }
    scene_maps maps = bake(s, world);
    check_near(swatch_mean(&maps.weights[1], 0) * 1280 * 1280 / 200, CHECK_PI, 0.35);
}

static void later_strokes_cover_earlier_ones_and_erasing_shows_the_rules(void **state) {
    (void)state;
    scene *s = bare_canvas(128);
    s->layers[1].amount = 0.5f;
    s->layers[2].paint = swatch_constant(0.5);
    const loam_world *world =
        stroked(scene_world(s), (loam_stroke){.layer = 0, middle, 1, 9, 0, 0.5});
    check_near(weight_at(world, 2, 64, 64), 0.25, 1e-6);
    check_near(weight_at(world, 1, 64, 64), 0.125, 1e-6);
    check_near(weight_at(world, 2, 64, 74), 0.5, 1e-6);
    world = stroked(world, (loam_stroke){.layer = 2, middle, 1, 9, 0, 1, .erase = true});
    check_near(weight_at(world, 2, 64, 64), 0, 0);
    check_near(weight_at(world, 1, 64, 64), 0.25, 1e-6);
    world = stroked(world, (loam_stroke){.layer = 1, middle, 1, 9, 0, 1});
    check_near(weight_at(world, 1, 64, 64), 1, 1e-6);
}

static void a_road_curves_through_its_points(void **state) {
    (void)state;
    scene *s = bare_canvas(128);
    const double points[] = {10, 100, 64, 20, 118, 100};
    const loam_world *world =
        stroked(scene_world(s), (loam_stroke){.layer = 1, points, 3, 1, 0, 1, .road = true});
    for (int i = 0; i < 3; i++)
        check_near(weight_at(world, 1, points[2 * i], points[2 * i + 1]), 1, 1e-6);
    check_near(weight_at(world, 1, 67, 20.3), 1, 1e-6);
    check_near(weight_at(world, 1, 37, 60), 0, 0);
}

static void check_area(const loam_world *world, double x, double y, double width, double height) {
    loam_world_info info = {.struct_size = sizeof info};
    loam_world_describe(world, &info);
    const double expected[] = {x, y, width, height};
    for (int k = 0; k < 4; k++)
        check_near(info.changed[k], expected[k], 0);
}

static void a_stroke_is_the_same_whole_or_in_parts_and_reports_what_is_new(void **state) {
    (void)state;
    scene *s = bare_canvas(128);
    s->layers[2].amount = 1;
    s->layers[2].cover = 0.2f;
    scene_where(s, LOAM_FIELD_NOISE)->size = 20;
    const double points[] = {20, 20, 60, 30, 70, 90};
    loam_stroke whole = {sizeof whole, 1, points, 3, 5, 0.5, .opacity = 0.6};
    loam_stroke rest = {sizeof rest, .points = points + 4, 1, .continues = true}, start = whole;
    start.point_count = 2;
    loam_world_desc desc = scene_describe(s);
    loam_world *first, *second, *third, *described;
    check_ok(loam_world_create(s->context, &desc, &first, &check_error));
    scene_maps bare = bake(s, first);
    check_ok(loam_world_stroke(first, &start, &second, &check_error));
    loam_world_destroy(first);
    check_ok(loam_world_stroke(second, &rest, &third, &check_error));
    loam_world_destroy(second);
    check_keep(third, destroy_world);
    check_area(third, 55, 25, 20, 70);

    desc.previous = third;
    desc.strokes = &whole;
    desc.stroke_count = 1;
    check_ok(loam_world_create(s->context, &desc, &described, &check_error));
    check_keep(described, destroy_world);
    check_area(described, 0, 0, 0, 0);
    scene_maps parts = bake(s, third), one = bake(s, described);
    scene_check_same(&one, &parts, 0, 0);
    scene_maps outside = scene_bake_rect(s, described, (loam_rect){75, 0, 53, 128});
    scene_check_same(&bare, &outside, 75, 0);
    scene_maps across = scene_bake_rect(s, described, (loam_rect){33, 21, 40, 50});
    scene_check_same(&one, &across, 33, 21);

    desc.stroke_count = 0;
    check_ok(loam_world_create(s->context, &desc, &described, &check_error));
    check_keep(described, destroy_world);
    check_area(described, 15, 15, 60, 80);
}

static void bad_strokes_are_named(void **state) {
    (void)state;
    const loam_world *world = scene_world(bare_canvas(8));
    const double nowhere[] = {0, NAN};
    const struct {
        loam_stroke stroke;
        const char *words;
    } cases[] = {{{.layer = 3, middle, 1, .radius = 1}, "no layer 3"},
                 {{.points = middle, .radius = 1}, "from 1 to"},
                 {{.points = nowhere, 1, .radius = 1}, "finite"},
                 {{.points = middle, 1, .radius = 0}, "radius"},
                 {{.points = middle, 1, 1, .opacity = 30}, "from 0 to 1"},
                 {{.points = middle, 1, .continues = true}, "no stroke to continue"}};
    for (int i = 0; i < CHECK_COUNT(cases); i++) {
        loam_stroke stroke = cases[i].stroke;
        stroke.struct_size = sizeof stroke;
        loam_world *made;
        check_fails(loam_world_stroke(world, &stroke, &made, &check_error), LOAM_ERROR_INVALID,
                    cases[i].words);
        assert_null(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(thirty_percent_covers_thirty_percent),
        CHECK_TEST(a_footpath_keeps_its_width_and_its_area_on_36_km),
        CHECK_TEST(a_dab_smaller_than_a_pixel_keeps_its_area),
        CHECK_TEST(later_strokes_cover_earlier_ones_and_erasing_shows_the_rules),
        CHECK_TEST(a_road_curves_through_its_points),
        CHECK_TEST(a_stroke_is_the_same_whole_or_in_parts_and_reports_what_is_new),
        CHECK_TEST(bad_strokes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
