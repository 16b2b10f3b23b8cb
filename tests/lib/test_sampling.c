/* Tilings, projections and macro variation. */
#include "support/scene.h"

static scene *tiled(loam_material_desc desc, loam_tiling tiling, bool rotate, int side) {
    check_case("tiling %d, rotate %d", tiling, rotate);
    scene *s = scene_on_canvas(NULL, side, side, false);
    loam_layer_desc *layer = scene_add_new(s, desc);
    layer->tiling = tiling;
    layer->rotate = rotate;
    return s;
}

/* Of an image with itself, moved by (dx, dy). */
static double autocorrelation(const loam_image *image, int dx, int dy) {
    double mean = swatch_mean(image, 0), sum = 0;
    for (int y = dy; y < image->height; y++)
        for (int x = dx; x < image->width; x++)
            sum +=
                (swatch_get(image, x, y, 0) - mean) * (swatch_get(image, x - dx, y - dy, 0) - mean);
    return sum / (image->width - dx) / (image->height - dy) / pow(swatch_deviation(image, 0), 2);
}

static void tilings_do_not_repeat_and_keep_the_mean(void **state) {
    (void)state;
    loam_material_desc in = swatch_rough(64, 64, 4);
    for (int k = 0; k < 2 * SCENE_TILINGS; k++) {
        scene *s = tiled(in, (loam_tiling)(k / 2), k % 2, 384);
        scene_maps out = scene_bake(s);
        check_near(autocorrelation(&out.relief, 64, 0), k / 2 == LOAM_TILING_REPEAT, 0.05);
        check_near(autocorrelation(&out.color, 0, 64), k / 2 == LOAM_TILING_REPEAT, 0.05);
        check_near(swatch_mean(&out.color, 0), swatch_mean(&in.color, 0), 2 / 255.0);
        check_near(swatch_mean(&out.relief, 0), swatch_mean(&in.height.image, 0), 0.01);
        if (k == 2 * LOAM_TILING_HISTOGRAM) {
            check_near(swatch_deviation(&out.color, 0) / swatch_deviation(&in.color, 0), 1, 0.03);
            check_near(swatch_deviation(&out.orm, 1) / swatch_deviation(&in.roughness.image, 1), 1,
                       0.03);
        }
        s->layers[0].seed = 1;
        scene_maps other = scene_bake(s);
        assert_int_equal(swatch_difference(&out.color, &other.color) > 0.1, k / 2 != 0);
    }
}

static void one_set_of_tile_weights_drives_all_maps(void **state) {
    (void)state;
    loam_material_desc in = swatch_rough(64, 64, 2);
    in.roughness = in.metalness = in.occlusion;
    in.normal.pixels = NULL;
    for (int tiling = 0; tiling < SCENE_TILINGS; tiling++) {
        scene_maps out = scene_bake(tiled(in, (loam_tiling)tiling, true, 128));
        for (int i = 0; i < 128 * 128; i++)
            for (int c = 1; c < 3; c++)
                check_near(swatch_get(&out.orm, i % 128, i / 128, c),
                           swatch_get(&out.orm, i % 128, i / 128, 0), 2 / 255.0);
    }
}

/* Whether a small picture is some part of a texture, texel for texel. */
static bool is_cut_from(const loam_image *part, const loam_image *texture) {
    int w = texture->width, h = texture->height, count = part->width * part->height;
    for (int start = 0; start < w * h; start++) {
        int i = 0;
        while (i < count && swatch_get(part, i % part->width, i / part->width, 1) ==
                                swatch_get(texture, (start + i % part->width) % w,
                                           (start / w + i / part->width) % h, 1))
            i++;
        if (i == count)
            return true;
    }
    return false;
}

static void a_tiles_middle_is_the_texture_moved_by_whole_texels(void **state) {
    (void)state;
    loam_material_desc in = swatch_rough(192, 192, 7);
    for (int tiling = LOAM_TILING_HEX; tiling <= LOAM_TILING_HISTOGRAM; tiling++) {
        scene *s = tiled(in, (loam_tiling)tiling, false, 192);
        const loam_world *world = scene_world(s);
        for (int a = -2; a < 3; a++)
            for (int b = -2; b < 3; b++) {
                loam_rect middle = {64 * a + 32 * b - 4, 48 * b - 4, 8, 8}, between = middle;
                between.x += 32;
                assert_true(is_cut_from((loam_image[]){scene_bake_rect(s, world, middle).color},
                                        &in.color));
                assert_false(is_cut_from((loam_image[]){scene_bake_rect(s, world, between).color},
                                         &in.color));
            }
    }
}

/* The largest change from one pixel to the next. */
static double largest_step(const loam_image *image) {
    double step = 0;
    for (int y = 1; y < image->height; y++)
        for (int x = 1; x < image->width; x++)
            for (int k = 0; k < 2; k++)
                step = fmax(step,
                            fabs(swatch_get(image, x, y, 0) - swatch_get(image, x - k, y - !k, 0)));
    return step;
}

/* A cut stays as high however much it is magnified; a slope does not. */
static void tiles_join_without_a_cut(void **state) {
    (void)state;
    for (int k = 0; k < 2 * SCENE_TILINGS; k++) {
        scene *s = tiled(swatch_dome(16, 6), (loam_tiling)(k / 2), k % 2, 16);
        s->view = (loam_view){512, 512, LOAM_FACE_MAP, -5, -5, 12, 12};
        scene_maps out = scene_bake(s);
        check_between(largest_step(&out.relief), 1e-4, 0.04);
        check_between(largest_step(&out.normal), 1e-4, 0.04);
    }
}

/* A chessboard has contrast at level 0 only, so a wrong level at a border would show. */
static void both_sides_of_a_tile_border_read_the_same_level(void **state) {
    (void)state;
    loam_material_desc in = {.struct_size = sizeof in, .color = swatch_image(64, 64, 1, LOAM_U8)};
    for (int i = 0; i < 64 * 64; i++)
        swatch_set(&in.color, i % 64, i / 64, 0, (i + i / 64) % 2);
    for (int k = 0; k < 2 * SCENE_TILINGS; k++) {
        scene *s = tiled(in, (loam_tiling)(k / 2), k % 2, 256);
        s->level = 1;
        scene_maps out = scene_bake(s);
        check_near(swatch_mean(&out.color, 0) * 255, 188, 2);
        check_between(largest_step(&out.color) * 255, 0, 2.01);
    }
}

/* How well the normal map's slopes match those of the height: 1 if they agree, -1 if opposed.
 * `east` and `north` are how far a pixel's step goes along the ground. */
static double agreement(const scene_maps *maps, const double east[3], const double north[3]) {
    double east_length = sqrt(east[0] * east[0] + east[1] * east[1] + east[2] * east[2]);
    double along = (east[0] * north[0] + east[1] * north[1] + east[2] * north[2]) / east_length;
    double across =
        sqrt(north[0] * north[0] + north[1] * north[1] + north[2] * north[2] - along * along);
    double both = 0, heights = 0, normals = 0;
    for (int y = 1; y < maps->height - 1; y++)
        for (int x = 1; x < maps->width - 1; x++) {
            const loam_image *h = &maps->relief;
            double rise[2] = {swatch_get(h, x + 1, y, 0) - swatch_get(h, x - 1, y, 0),
                              swatch_get(h, x, y - 1, 0) - swatch_get(h, x, y + 1, 0)};
            rise[0] /= east_length;
            rise[1] = (rise[1] - rise[0] * along) / across;
            for (int c = 0; c < 2; c++) {
                double slope = (0.5 - swatch_get(&maps->normal, x, y, c)) /
                               (swatch_get(&maps->normal, x, y, 2) - 0.5);
                both += slope * rise[c];
                heights += rise[c] * rise[c];
                normals += slope * slope;
            }
        }
    return both / sqrt(heights * normals);
}

static void normals_turn_with_the_texture_and_with_each_tile(void **state) {
    (void)state;
    const double east[3] = {1, 0, 0}, north[3] = {0, 0, -1};
    for (int k = 0; k < 2 * SCENE_TILINGS; k++) {
        scene *s = tiled(swatch_rough(256, 128, 6), (loam_tiling)(k / 2), k % 2, 256);
        s->layers[0].rotation = k % 2 ? -35 : 90;
        scene_maps out = scene_bake(s);
        check_between(agreement(&out, east, north), k < 2 ? 0.99 : 0.9, 1);
    }
}

static void a_mean_tilt_is_levelled_only_when_tiles_turn(void **state) {
    (void)state;
    loam_material_desc in = swatch_rough(32, 32, 1);
    for (int i = 0; i < 32 * 32; i++)
        memcpy((uint8_t *)in.normal.pixels + 3 * i, (uint8_t[]){139, 128, 255}, 3);
    for (int k = 2; k < 2 * SCENE_TILINGS; k++) {
        scene_maps out = scene_bake(tiled(in, (loam_tiling)(k / 2), k % 2, 96));
        check_near(swatch_mean(&out.normal, 0) * 255, k % 2 ? 127.5 : 139, 0.6);
        check_between(largest_step(&out.normal) * 255, 0, 1.01);
    }
}

static void a_seamless_canvas_tiles(void **state) {
    (void)state;
    const int sizes[][2] = {{128, 128}, {64, 192}, {100, 75}};
    for (int k = 0; k < 2 * SCENE_TILINGS * CHECK_COUNT(sizes); k++) {
        int width = sizes[k / 8][0], height = sizes[k / 8][1], tiling = k % 8 / 2;
        if (tiling == LOAM_TILING_REPEAT && width % 64)
            continue;
        check_case("%dx%d, tiling %d, rotate %d", width, height, tiling, k % 2);
        scene *s = scene_on_canvas(NULL, width, height, true);
        loam_layer_desc *layer = scene_add_new(s, swatch_rough(64, 64, 1));
        layer->tiling = (loam_tiling)tiling;
        layer->rotate = k % 2;
        /* Magnified 16 times about the middles of two edges, each joined to the one opposite. */
        for (int side = 0; side < 2; side++) {
            double step = 1 / 256.0;
            loam_view first = {side ? 256 : 1,   side ? 1 : 256,  LOAM_FACE_MAP, 0, 0,
                               side ? 64 : step, side ? step : 64};
            s->view = first;
            scene_maps start = scene_bake(s);
            *(side ? &s->view.y : &s->view.x) = (side ? height : width) - step;
            scene_maps end = scene_bake(s);
            check_between(swatch_difference(&start.color, &end.color) * 255, 0, 2.01);
            check_between(swatch_difference(&start.relief, &end.relief) * 255, 0, 2.01);
        }
    }
}

static scene *on_a_plane(double rise_east, double rise_south, loam_material_desc desc) {
    check_case("rising %g east and %g south", rise_east, rise_south);
    float *altitudes = check_allocate(81, sizeof *altitudes);
    for (int y = 0; y < 9; y++)
        for (int x = 0; x < 9; x++)
            altitudes[y * 9 + x] = (float)(128 * (x * rise_east + y * rise_south));
    loam_terrain_desc ground = {.struct_size = sizeof ground,
                                .columns = 9,
                                .rows = 9,
                                .width = 1024,
                                .altitudes = altitudes};
    scene *s = scene_on_terrain(NULL, &ground);
    scene_add_new(s, desc)->projection = LOAM_PROJECTION_TRIPLANAR;
    s->view = (loam_view){256, 256, LOAM_FACE_MAP, 400, 400, 64, 64};
    return s;
}

static void triplanar_normals_are_right_on_every_side(void **state) {
    (void)state;
    loam_material_desc in = swatch_rough(64, 64, 6);
    for (int k = 0; k < 32; k++) {
        double turn = k * CHECK_PI / 4, steep = k % 16 < 8 ? 1.2 : 3;
        double east = steep * cos(turn), south = steep * sin(turn);
        scene *s = on_a_plane(east, south, in);
        s->layers[0].rotation = k < 16 ? 0 : 50;
        s->view.columns = s->view.rows = 96;
        s->view.width = s->view.height = 24;
        scene_maps out = scene_bake(s);
        check_between(agreement(&out, (double[]){1, east, 0}, (double[]){0, -south, -1}), 0.93, 1);
    }
}

static void triplanar_leaves_gentle_ground_alone(void **state) {
    (void)state;
    scene *s = on_a_plane(0.3, -0.4, swatch_rough(64, 64, 6));
    scene_maps triplanar = scene_bake(s);
    s->layers[0].projection = LOAM_PROJECTION_PLANAR;
    scene_maps planar = scene_bake(s);
    check_near(swatch_difference(&triplanar.color, &planar.color), 0, 0);
}

/* On level ground, a triplanar layer is a plain one that takes the general sampler. */
static void plain_layers_have_the_bits_of_the_general_sampler(void **state) {
    (void)state;
    scene *s = on_a_plane(0, 0, swatch_rough(64, 64, 6));
    for (int k = 0; k < 3 * SCENE_TILINGS; k++) {
        s->layers[0].tiling = k / 3;
        s->level = k % 3 * 2;
        s->layers[0].projection = LOAM_PROJECTION_TRIPLANAR;
        scene_maps triplanar = scene_bake(s);
        s->layers[0].projection = LOAM_PROJECTION_PLANAR;
        scene_maps planar = scene_bake(s);
        check_near(swatch_difference(&triplanar.color, &planar.color), 0, 0);
        check_near(swatch_difference(&triplanar.normal, &planar.normal), 0, 0);
        check_near(swatch_difference(&triplanar.orm, &planar.orm), 0, 0);
        check_near(swatch_difference(&triplanar.relief, &planar.relief), 0, 0);
    }
}

static void triplanar_keeps_contrast_on_diagonals_and_scale_on_cliffs(void **state) {
    (void)state;
    loam_material_desc in = swatch_rough(64, 64, 6);
    scene *diagonal = on_a_plane(1, 1, in);
    diagonal->view.width = diagonal->view.height = 192;
    scene_maps out = scene_bake(diagonal);
    check_near(swatch_deviation(&out.relief, 0) / swatch_deviation(&in.height.image, 0), 1, 0.1);
    /* A cliff that rises 4 m per metre shows a whole texture in 16 m of map, or 64 pixels. */
    out = scene_bake(on_a_plane(0, 4, in));
    check_near(autocorrelation(&out.relief, 0, 64), 1, 0.01);
    check_near(autocorrelation(&out.relief, 0, 32), 0, 0.3);
}

static void macro_variation_shows_from_afar_and_keeps_the_mean(void **state) {
    (void)state;
    scene *s = tiled(swatch_rough(64, 64, 3), LOAM_TILING_HISTOGRAM, false, 1 << 14);
    s->level = 7;
    scene_maps plain = scene_bake(s);
    check_between(swatch_deviation(&plain.color, 1) * 255, 0, 0.6);
    s->layers[0].macro_tint = s->layers[0].macro_roughness = 0.4f;
    scene_maps varied = scene_bake(s);
    check_between(swatch_deviation(&varied.color, 1) * 255, 2, 30);
    check_between(swatch_deviation(&varied.orm, 1) * 255, 2, 40);
    check_near(swatch_mean(&varied.color, 1), swatch_mean(&plain.color, 1), 2 / 255.0);
    check_between(autocorrelation(&varied.color, 1, 0), 0.5, 1);
}

static void a_larger_copy_shows_only_with_distance(void **state) {
    (void)state;
    scene *s = tiled(swatch_rough(512, 512, 3), LOAM_TILING_HISTOGRAM, false, 1 << 13);
    for (s->level = 0; s->level <= 6; s->level += 6) {
        s->layers[0].far_amount = 0;
        scene_maps plain = scene_bake_rect(s, scene_world(s), (loam_rect){0, 0, 96, 96});
        s->layers[0].far_amount = 0.5f;
        scene_maps mixed = scene_bake_rect(s, scene_world(s), (loam_rect){0, 0, 96, 96});
        double gain = swatch_deviation(&mixed.relief, 0) / swatch_deviation(&plain.relief, 0);
        check_between(gain, s->level ? 2 : 1, s->level ? 30 : 1);
        check_near(swatch_mean(&mixed.color, 1), swatch_mean(&plain.color, 1), 2 / 255.0);
    }
}

static double level_ground(double x, double z) {
    return 0 * (x + z);
}

/* Views that overlap by half are rebased differently, and must agree where they overlap. */
static void detail_holds_far_from_the_origin(void **state) {
    (void)state;
    loam_material_desc in = swatch_rough(256, 256, 8);
    const double offsets[] = {30000, -6371000, 6371000};
    for (int k = 0; k < CHECK_COUNT(offsets) * SCENE_TILINGS; k++) {
        check_case("%g m out, tiling %d", offsets[k / 4], k % 4);
        loam_terrain_desc ground = scene_ground(3, 3, 4096, level_ground);
        ground.origin[0] = ground.origin[1] = offsets[k / 4] - 4096;
        scene *s = scene_on_terrain(NULL, &ground);
        loam_layer_desc *layer = scene_add_new(s, in);
        layer->repeat = 1;
        layer->tiling = (loam_tiling)(k % 4);
        layer->macro_tint = k % 4 ? 0.3f : 0;
        s->view = (loam_view){256, 256, LOAM_FACE_MAP, 4096, 4096, 1, 1};
        scene_maps out = scene_bake(s);
        if (layer->tiling == LOAM_TILING_REPEAT)
            check_between(swatch_difference(&out.color, &in.color) * 255, 0, 1.01);
        s->view.x -= 101 / 256.0;
        s->view.y -= 37 / 256.0;
        scene_maps moved = scene_bake_rect(s, scene_world(s), (loam_rect){101, 37, 256, 256});
        check_between(swatch_difference(&out.color, &moved.color) * 255, 0, 1.01);
        check_between(autocorrelation(&out.color, 1, 0), 0, 0.7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(tilings_do_not_repeat_and_keep_the_mean),
        CHECK_TEST(one_set_of_tile_weights_drives_all_maps),
        CHECK_TEST(a_tiles_middle_is_the_texture_moved_by_whole_texels),
        CHECK_TEST(tiles_join_without_a_cut),
        CHECK_TEST(both_sides_of_a_tile_border_read_the_same_level),
        CHECK_TEST(normals_turn_with_the_texture_and_with_each_tile),
        CHECK_TEST(a_mean_tilt_is_levelled_only_when_tiles_turn),
        CHECK_TEST(a_seamless_canvas_tiles),
        CHECK_TEST(triplanar_normals_are_right_on_every_side),
        CHECK_TEST(triplanar_leaves_gentle_ground_alone),
        CHECK_TEST(plain_layers_have_the_bits_of_the_general_sampler),
        CHECK_TEST(triplanar_keeps_contrast_on_diagonals_and_scale_on_cliffs),
        CHECK_TEST(macro_variation_shows_from_afar_and_keeps_the_mean),
        CHECK_TEST(a_larger_copy_shows_only_with_distance),
        CHECK_TEST(detail_holds_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
