/* The material generator as a library call. tests/cli/test_rule_program.py runs what it makes. */
#include "support/scene.h"

static void destroy_shader(void *shader) {
    loam_shader_destroy(shader);
}

static const loam_shader *generate(loam_shader_desc desc) {
    loam_shader *shader;
    desc.struct_size = sizeof desc;
    check_ok(loam_shader_create(&desc, &shader, &check_error));
    check_keep(shader, destroy_shader);
    return shader;
}

static loam_status read_swells(void *user, int count, const double *directions, double *altitudes,
                               loam_error *error) {
    (void)user, (void)error;
    for (int i = 0; i < count; i++, directions += 3)
        altitudes[i] = 3000 * sin(9 * directions[0]) * cos(7000 * directions[1]);
    return LOAM_OK;
}

static void a_procedural_earth_with_live_rules_needs_no_map(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    loam_planet_desc earth = {.struct_size = sizeof earth,
                              .radius = 6371000,
                              .read = read_swells,
                              .spacing = 10,
                              .has_range = true,
                              .lowest = -3000,
                              .highest = 3000};
    loam_surface *surface;
    check_ok(loam_planet_create(context, &earth, &surface, &check_error));
    scene *s = scene_on(context, surface, 8, 4);
    scene_add_new(s, swatch_flat(1, 1, 1, 1));
    for (int i = 0; i < 4; i++) {
        scene_add(s, s->layers[0].material);
        scene_where(s, i < 3 ? LOAM_FIELD_ALTITUDE : LOAM_FIELD_SLOPE)->above =
            scene_units(i < 3 ? 900 * i : 30);
    }
    const loam_shader *live =
        generate((loam_shader_desc){.world = scene_world(s), .weights = LOAM_WEIGHTS_LIVE});
    loam_shader_info info = {.struct_size = sizeof info};
    loam_shader_describe(live, &info);
    assert_true(info.map_texel == 0 && !loam_shader_note_at(live, 0));
    assert_string_equal(loam_shader_texture_at(live, 0)->name, "loam_color0");
    assert_non_null(strstr(info.text, "loam_test_above(1800.0, 0.0)"));

    const loam_shader *baked = generate((loam_shader_desc){.world = scene_world(s), .map_size = 8});
    loam_shader_describe(baked, &info);
    check_near(info.map_texel, 2 * CHECK_PI * earth.radius / 8, 1);
    assert_non_null(strstr(loam_shader_note_at(baked, 0)->text, "`live`"));
}

static scene *snowy_hills(const loam_context *context) {
    loam_terrain_desc ground = scene_ground(17, 17, 32, scene_hills);
    scene *s = scene_on_terrain(context, &ground);
    scene_add_new(s, swatch_flat(0.2f, 0.4f, 0.1f, 1))->name = "Layer";
    scene_add_new(s, swatch_flat(1, 1, 1, 1))->name = "layer";
    scene_where(s, LOAM_FIELD_ALTITUDE)->above = scene_units(50);
    return s;
}

static void a_map_holds_the_weights_of_a_bake(void **state) {
    (void)state;
    scene *s = snowy_hills(NULL);
    const loam_shader *shader =
        generate((loam_shader_desc){.world = scene_world(s), .map_size = 16});
    uint8_t texels[16 * 16][4];
    check_ok(loam_shader_read(shader, 0, 0, 0, texels[0], &check_error));
    const uint16_t *weights = scene_bake(s).weights[1].pixels;
    for (int i = 0; i < 16 * 16; i++)
        check_near(texels[i][1], weights[i] / 257.0, 0.51);
    check_fails(loam_shader_read(shader, 0, 1, 0, texels[0], &check_error), LOAM_ERROR_INVALID,
                "slice 1");
}

static void parameters_have_names_of_their_own_and_do_not_overlap(void **state) {
    (void)state;
    const loam_shader *shader = generate((loam_shader_desc){
        .world = scene_world(snowy_hills(NULL)), .weights = LOAM_WEIGHTS_LIVE, .parameters = true});
    loam_shader_info info = {.struct_size = sizeof info};
    loam_shader_describe(shader, &info);
    const loam_shader_parameter *it;
    int count = 0;
    for (; (it = loam_shader_parameter_at(shader, count)); count++) {
        size_t end = it->offset + sizeof(float) * it->count;
        assert_true(end <= info.parameter_bytes);
        for (int i = 0; i < count; i++) {
            const loam_shader_parameter *other = loam_shader_parameter_at(shader, i);
            assert_string_not_equal(it->name, other->name);
            assert_true(other->offset >= end ||
                        other->offset + sizeof(float) * other->count <= it->offset);
        }
    }
    assert_true(count >= 14);
}

static void bad_descriptors_are_refused(void **state) {
    (void)state;
    loam_shader *shader;
    loam_shader_desc desc = {.struct_size = sizeof desc};
    check_fails(loam_shader_create(&desc, &shader, &check_error), LOAM_ERROR_INVALID, "no world");
    scene *s = snowy_hills(NULL);
    desc.world = scene_world(s);
    desc.layers = 9;
    check_fails(loam_shader_create(&desc, &shader, &check_error), LOAM_ERROR_INVALID, "layers");
    desc.layers = 0;
    desc.language = (loam_language)9;
    check_fails(loam_shader_create(&desc, &shader, &check_error), LOAM_ERROR_INVALID, "language");
    assert_null(shader);
    s->layers[0].over = true;
    loam_world_desc world = scene_describe(s);
    loam_world *made;
    check_fails(loam_world_create(s->context, &world, &made, &check_error), LOAM_ERROR_INVALID,
                "cannot be `over`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(a_procedural_earth_with_live_rules_needs_no_map),
        CHECK_TEST(a_map_holds_the_weights_of_a_bake),
        CHECK_TEST(parameters_have_names_of_their_own_and_do_not_overlap),
        CHECK_TEST(bad_descriptors_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
