/* Meshes: layouts, rules from their shape, their own maps, and seams. */
#include "support/ball.h"

static const float sheet[4][3] = {{0, 0, 0}, {64, 0, 0}, {64, 0, 64}, {0, 0, 64}};
static const float sheet_uvs[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
static const uint32_t sheet_indices[6] = {0, 2, 1, 0, 3, 2};

static loam_mesh_desc sheet_mesh(void) {
    return (loam_mesh_desc){sizeof(loam_mesh_desc),  4, 2, .positions = *sheet, .uvs = *sheet_uvs,
                            .indices = sheet_indices};
}

static loam_mesh_info describe(const scene *s) {
    loam_mesh_info info = {.struct_size = sizeof info};
    check_ok(loam_mesh_describe(s->surface, &info, &check_error));
    return info;
}

static scene *two_flat_layers(const loam_mesh_desc *mesh) {
    scene *s = scene_on_mesh(NULL, mesh, 128);
    scene_add_new(s, swatch_flat(0, 0, 0, 0));
    scene_add_new(s, swatch_flat(1, 1, 1, 0));
    return s;
}

static double coverage(const scene *s) {
    double all[2];
    check_ok(loam_world_coverage(scene_world(s), 0, all, &check_error));
    return all[1];
}

static float weight_at(const scene *s, double x, double y, double z) {
    float weights[2];
    loam_query_desc query = {sizeof query, 1, (const double[]){x, y, z}, .weights = weights};
    check_ok(loam_world_query(scene_world(s), &query, &check_error));
    return weights[1];
}

/* Bilinear, as an engine reads it. */
static double read_at(const loam_image *image, const float uv[2], int channel) {
    double x = uv[0] * (double)image->width - 0.5, y = uv[1] * (double)image->height - 0.5, sum = 0;
    for (int k = 0; k < 4; k++)
        sum += swatch_get(image, (int)x + k % 2, (int)y + k / 2, channel) *
               (k % 2 ? x - floor(x) : 1 - x + floor(x)) *
               (k / 2 ? y - floor(y) : 1 - y + floor(y));
    return sum;
}

static void a_sheet_bakes_as_a_canvas_does(void **state) {
    (void)state;
    loam_mesh_desc mesh = sheet_mesh();
    scene *both[2] = {scene_on_canvas(NULL, 64, 64, false), scene_on_mesh(NULL, &mesh, 64)};
    for (int i = 0; i < 2; i++) {
        scene_add_new(both[i], swatch_rough(32, 16, 1))->rotation = 30;
        scene_add_new(both[i], swatch_rough(32, 32, 2))->tiling = LOAM_TILING_HISTOGRAM;
        scene_mask(both[i], swatch_blotches(64, 64, 3, 5));
    }
    scene_maps expected = scene_bake(both[0]);
    for (loam_projection projection = 0; projection <= LOAM_PROJECTION_UV; projection++) {
        check_case("projection %d", projection);
        both[1]->layers[0].projection = both[1]->layers[1].projection = projection;
        scene_maps maps = scene_bake(both[1]);
        check_between(swatch_difference(&maps.color, &expected.color), 0, 2.001 / 255);
        check_between(swatch_difference(&maps.normal, &expected.normal), 0, 2.001 / 255);
    }
}

static void its_own_maps_come_back_and_their_normals_lie_under_the_rest(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    loam_material_desc own = swatch_rough(64, 32, 3);
    loam_mesh_desc mesh = ball_mesh(4, 0);
    mesh.own = scene_material(context, own);
    scene *s = scene_on_mesh(context, &mesh, 64);
    s->view.rows = 32;
    loam_layer_desc *layer = scene_add(s, mesh.own);
    layer->projection = LOAM_PROJECTION_OWN;
    layer->tiling = LOAM_TILING_HEX;
    layer->rotation = 45;
    scene_maps bare = scene_bake(s);
    for (int i = 0; i < 64 * 32 * 3; i++) {
        int x = i / 3 % 64, y = i / 3 / 64;
        check_near(swatch_get(&bare.color, x, y, i % 3), swatch_get(&own.color, x, y, i % 3),
                   0.005);
        check_near(swatch_get(&bare.normal, x, y, i % 3), swatch_get(&own.normal, x, y, i % 3),
                   0.01);
    }
    scene_add_new(s, swatch_flat(1, 1, 1, 0))->amount = 0.6f;
    for (int level = 0; level < 3; level++) {
        s->level = level;
        s->count = 1;
        bare = scene_bake(s);
        s->count = 2;
        scene_maps dressed = scene_bake(s);
        check_between(swatch_mean(&dressed.shares[1], 0), 0.55, 0.65);
        check_between(swatch_deviation(&dressed.normal, 0), 0.01, 1);
        check_between(swatch_difference(&dressed.normal, &bare.normal), 0, 1.001 / 255);
    }
}

/* A ball's area is spread evenly over its height, however its UVs share out the texels. */
static void rules_cover_the_areas_that_geometry_says(void **state) {
    (void)state;
    loam_mesh_desc mesh = ball_mesh(24, 0);
    const loam_quantity none = {0};
    const struct {
        loam_field field;
        loam_quantity above, below;
        double expected;
    } cases[] = {{LOAM_FIELD_ALTITUDE, {0.5, LOAM_UNIT_FIELD}, none, 0.25},
                 {LOAM_FIELD_ALTITUDE, {80, LOAM_UNIT_PERCENTILE}, none, 0.2},
                 {LOAM_FIELD_SLOPE, none, {60, LOAM_UNIT_FIELD}, 0.25},
                 {LOAM_FIELD_SLOPE, {89.9, LOAM_UNIT_FIELD}, none, 0.5},
                 {LOAM_FIELD_ASPECT, none, {45, LOAM_UNIT_FIELD}, 0.25},
                 {LOAM_FIELD_VERTEX, {0.7, LOAM_UNIT_FIELD}, none, 0.3},
                 {LOAM_FIELD_NOISE, {0.5, LOAM_UNIT_FIELD}, none, 0.5}};
    scene *s = two_flat_layers(&mesh);
    for (int i = 0; i < CHECK_COUNT(cases); i++) {
        check_case("case %d", i);
        s->layers[1].condition_count = 0;
        loam_condition *condition = scene_where(s, cases[i].field);
        condition->above = cases[i].above;
        condition->below = cases[i].below;
        check_near(coverage(s), cases[i].expected, 0.012);
    }
    s->layers[1].condition_count = 0;
    scene_where(s, LOAM_FIELD_SLOPE)->below = scene_units(30);
    assert_true(weight_at(s, 0, 2, 0) == 1 && weight_at(s, 0, -2, 0) == 0);
    /* The left third of the UVs holds the faces +X and -Y. */
    s->layers[1].condition_count = 0;
    scene_mask(s, swatch_edge(300, 300, 100, 1));
    check_near(coverage(s), 4.0 / 6, 0.005);
    assert_true(weight_at(s, 1, 0, 0) == 0 && weight_at(s, -1, 0, 0) == 1);
}

static void vertex_colours_are_read_by_channel(void **state) {
    (void)state;
    loam_mesh_desc mesh = ball_mesh(8, 0);
    scene *s = two_flat_layers(&mesh);
    loam_condition *condition = scene_where(s, LOAM_FIELD_VERTEX);
    scene_maps maps = scene_bake(s);
    for (size_t i = 0; i < (size_t)mesh.vertex_count; i++)
        check_near(read_at(&maps.weights[1], mesh.uvs + 2 * i, 0), mesh.colors[4 * i], 0.02);
    condition->mask.invert = true;
    check_near(weight_at(s, -1, 0, 0), 1, 1e-5);
    loam_world_desc desc = scene_describe(s);
    desc.previous = scene_world(s);
    condition->mask = (loam_channel){.index = 1};
    check_near(coverage(s), 0, 0);
    loam_world *edited;
    loam_world_info info = {.struct_size = sizeof info};
    check_ok(loam_world_create(s->context, &desc, &edited, &check_error));
    loam_world_describe(edited, &info);
    loam_world_destroy(edited);
    assert_true(info.weights_changed[2] > 0);
}

static void destroy_world(void *world) {
    loam_world_destroy(world);
}

static const loam_world *make_world(const scene *s, const loam_world_desc *desc) {
    loam_world *world;
    check_ok(loam_world_create(s->context, desc, &world, &check_error));
    check_keep(world, destroy_world);
    return world;
}

static loam_image map_of(const loam_world *world, loam_field field) {
    loam_field_info info = {.struct_size = sizeof info};
    check_ok(loam_world_field(world, field, &info, &check_error));
    return info.map.image;
}

static void cavity_is_its_only_map_and_outlasts_an_edit(void **state) {
    (void)state;
    loam_mesh_desc mesh = ball_mesh(8, 0.2);
    scene *s = two_flat_layers(&mesh);
    loam_world_desc desc = scene_describe(s);
    desc.fields = 1 << LOAM_FIELD_CAVITY | 1 << LOAM_FIELD_FLOW;
    desc.previous = make_world(s, &desc);
    desc.changes = &(loam_change){NULL, {400, 400, 200, 200}};
    desc.change_count = 1;
    const loam_world *edited = make_world(s, &desc);
    loam_image before = map_of(desc.previous, LOAM_FIELD_CAVITY);
    loam_image after = map_of(edited, LOAM_FIELD_CAVITY);
    check_near(swatch_difference(&before, &after), 0, 0);

    assert_null(map_of(edited, LOAM_FIELD_FLOW).pixels);
    loam_image fields[] = {[LOAM_FIELD_FLOW] = swatch_image(128, 128, 1, LOAM_F32)};
    loam_bake_desc bake = {sizeof bake, s->view, .fields = fields,
                           .field_count = CHECK_COUNT(fields)};
    check_fails(loam_world_bake(edited, &bake, &check_error), LOAM_ERROR_INVALID,
                "a mesh has no flow");
}

static void a_dent_has_cavity_and_curves_inward(void **state) {
    (void)state;
    loam_mesh_desc mesh = ball_mesh(32, 0.2);
    scene *s = two_flat_layers(&mesh);
    scene_where(s, LOAM_FIELD_CAVITY)->above = scene_units(0);
    assert_true(weight_at(s, 0, 0, 0.8) == 1 && weight_at(s, 0.7, 0.7, 0) == 0);
    check_between(coverage(s), 0.003, 0.03);
    s->layers[1].condition_count = 0;
    scene_where(s, LOAM_FIELD_CURVATURE)->below = scene_units(0);
    assert_true(weight_at(s, 0, 0, 0.8) == 1 && weight_at(s, 0.7, 0.7, 0) == 0);
    /* Elsewhere it turns by a radian for each metre, across seams too. */
    loam_surface_info info = {.struct_size = sizeof info};
    loam_surface_describe(s->surface, &info);
    s->conditions[1][0].above = scene_units(0.9 * info.spacing * 180 / CHECK_PI);
    s->conditions[1][0].below = scene_units(1.1 * info.spacing * 180 / CHECK_PI);
    assert_true(weight_at(s, 0.7, 0.7, 0) == 1 && weight_at(s, 0, -1, 0) == 1);
}

/* What an engine shows at a vertex: the colour, then the normal in the mesh's space. */
static void shade(const loam_mesh_info *mesh, const scene_maps *maps, size_t vertex,
                  double out[6]) {
    const float *n = mesh->normals + 3 * vertex, *t = mesh->tangents + 4 * vertex;
    double map[3];
    for (int k = 0; k < 3; k++) {
        out[k] = read_at(&maps->color, mesh->uvs + 2 * vertex, k);
        map[k] = 2 * read_at(&maps->normal, mesh->uvs + 2 * vertex, k) - 1;
    }
    for (int k = 0; k < 3; k++) {
        double across = t[3] * (n[(k + 1) % 3] * t[(k + 2) % 3] - n[(k + 2) % 3] * t[(k + 1) % 3]);
        out[3 + k] = t[k] * map[0] + across * map[1] + n[k] * map[2];
    }
}

static void charts_meet_without_a_seam(void **state) {
    (void)state;
    for (int unwrapped = 0; unwrapped < 2; unwrapped++) {
        check_case("unwrapped: %d", unwrapped);
        loam_mesh_desc desc = ball_mesh(12, 0);
        desc.uvs = unwrapped ? NULL : desc.uvs;
        scene *s = scene_on_mesh(NULL, &desc, 512);
        scene_add_new(s, swatch_rough(32, 32, 1))->repeat = 3;
        s->layers[0].normal_strength = 2;
        scene_maps maps = scene_bake(s);
        loam_mesh_info mesh = describe(s);
        double apart[2] = {0}, bumps = 0, pairs = 0, a[6], b[6];
        for (size_t i = 0; i < (size_t)mesh.vertex_count; i++) {
            for (size_t j = 0; j < i; j++) {
                const float *p = mesh.positions + 3 * i, *q = mesh.positions + 3 * j;
                if (p[0] != q[0] || p[1] != q[1] || p[2] != q[2])
                    continue;
                shade(&mesh, &maps, i, a);
                shade(&mesh, &maps, j, b);
                for (int k = 0; k < 6; k++)
                    apart[k / 3] += fabs(a[k] - b[k]);
                for (int k = 0; k < 3; k++)
                    bumps += fabs(a[3 + k] - mesh.normals[3 * i + k]);
                pairs += 3;
            }
        }
        check_between(pairs, 300, 1e4);
        check_between(apart[0] / pairs, 0, 0.1 * swatch_deviation(&maps.color, 1));
        check_between(apart[1], 0, 0.1 * bumps);
    }
}

static void any_rectangle_gives_the_same_bits(void **state) {
    (void)state;
    loam_mesh_desc mesh = ball_mesh(16, 0.2);
    static const int sides[] = {40, 1100};
    for (int i = 0; i < CHECK_COUNT(sides); i++) {
        scene *s = scene_on_mesh(NULL, &mesh, sides[i]);
        scene_add_new(s, swatch_rough(16, 16, 1))->repeat = 1;
        scene_add_new(s, swatch_rough(16, 16, 2))->projection = LOAM_PROJECTION_UV;
        scene_where(s, LOAM_FIELD_VERTEX);
        const loam_world *world = scene_world(s);
        scene_maps whole = scene_bake_rect(s, world, (loam_rect){-5, 0, 90, 150});
        scene_maps part = scene_bake_rect(s, world, (loam_rect){13, 21, 51, 127});
        scene_check_same(&whole, &part, 18, 21);
    }
}

static void uvs_that_are_missing_shared_or_shifted(void **state) {
    (void)state;
    loam_mesh_desc ball = ball_mesh(6, 0.2);
    loam_mesh_info info = describe(scene_on_mesh(NULL, &ball, 1));
    assert_true(!info.unwrapped && info.overlap == 0 && info.vertex_count == ball.vertex_count);
    scene *s = two_flat_layers(&ball);
    scene_where(s, LOAM_FIELD_VERTEX);
    scene_maps expected = scene_bake(s);

    /* A quarter to the right, less whole textures: one chart now crosses the edge. */
    float *uvs = (float *)ball.uvs;
    for (int i = 0; i < 2 * ball.vertex_count; i++)
        uvs[i] += i % 2 ? -2 : 3.25f;
    s = two_flat_layers(&ball);
    scene_where(s, LOAM_FIELD_VERTEX);
    scene_maps moved = scene_bake(s);
    check_near(describe(s).overlap, 0, 0);
    for (int x = 92; x < 120; x++)
        check_near(swatch_get(&moved.weights[1], (x + 32) % 128, 32, 0),
                   swatch_get(&expected.weights[1], x, 32, 0), 1e-4);

    for (int i = 2 * 49; i < 2 * ball.vertex_count; i++)
        uvs[i] = uvs[i % (2 * 49)];
    check_near(describe(scene_on_mesh(NULL, &ball, 1)).overlap, 5.0 / 6, 0.01);

    memset(uvs, 0, 2 * (size_t)ball.vertex_count * sizeof *uvs);
    info = describe(scene_on_mesh(NULL, &ball, 1));
    assert_true(info.unwrapped && info.overlap < 0.01 &&
                info.triangle_count == ball.triangle_count);
    for (int i = 0; i < 2 * info.vertex_count; i++)
        check_between(info.uvs[i], 0.001, 0.999);
    for (size_t i = 0; i < 3 * (size_t)info.triangle_count; i++)
        assert_memory_equal(info.colors + 4 * (size_t)info.indices[i],
                            ball.colors + 4 * (size_t)ball.indices[i], 4 * sizeof(float));
}

static void interleaved_vertices_need_no_indices(void **state) {
    (void)state;
    static const float vertices[3][5] = {{0, 1, 0, 0, 0}, {0, 1, 2, 0, 1}, {2, 1, 0, 1, 0}};
    loam_mesh_desc desc = {sizeof desc, 3, 1, sizeof *vertices, *vertices, .uvs = *vertices + 3};
    loam_mesh_info info = describe(scene_on_mesh(NULL, &desc, 1));
    check_near(info.area, 2, 0);
    assert_true(info.normals[1] == 1 && info.tangents[0] == 1 && info.tangents[3] == 1);
    assert_true(info.uvs[3] == 1 && info.most[2] == 2 && !info.colors);
}

static void mistakes_are_named(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    static const float broken[4][3] = {[2] = {0, NAN, 0}}, point[4][3] = {{0}};
    const struct {
        loam_mesh_desc desc;
        loam_status status;
        const char *words;
    } cases[] = {
        {{0, 4, 0, 0, .positions = *sheet}, LOAM_ERROR_INVALID, "at least one triangle"},
        {{0, 4, LOAM_MAX_TRIANGLES + 1, 0, .positions = *sheet}, LOAM_ERROR_LIMIT, "limits"},
        {{0, 4, 2, 0, .positions = *sheet}, LOAM_ERROR_INVALID, "triangle 1 uses a vertex past"},
        {{0, 4, 1, 5, .positions = *sheet}, LOAM_ERROR_INVALID, "stride"},
        {{0, 4, 1, 0, .positions = *broken}, LOAM_ERROR_INVALID, "position of vertex 2"},
        {{0, 4, 1, 0, .positions = *point}, LOAM_ERROR_INVALID, "no area"}};
    for (int i = 0; i < CHECK_COUNT(cases); i++) {
        loam_mesh_desc desc = cases[i].desc;
        loam_surface *surface;
        desc.struct_size = sizeof desc;
        check_fails(loam_mesh_create(context, &desc, &surface, &check_error), cases[i].status,
                    cases[i].words);
    }
    loam_mesh_desc mesh = sheet_mesh();
    scene *s = two_flat_layers(&mesh), *flat = scene_on_canvas(NULL, 4, 4, false);
    loam_world *world;
    loam_condition *condition = scene_where(s, LOAM_FIELD_FLOW);
    loam_world_desc desc = scene_describe(s);
    check_fails(loam_world_create(context, &desc, &world, &check_error), LOAM_ERROR_INVALID,
                "flow: a mesh has none");
    condition->field = LOAM_FIELD_VERTEX;
    condition->mask.index = 4;
    check_fails(loam_world_create(context, &desc, &world, &check_error), LOAM_ERROR_INVALID,
                "0 to 3");
    desc.surface = flat->surface;
    check_fails(loam_world_create(context, &desc, &world, &check_error), LOAM_ERROR_INVALID,
                "only a mesh");
    s->layers[1].condition_count = 0;
    s->layers[1].projection = LOAM_PROJECTION_UV;
    check_fails(loam_world_create(context, &desc, &world, &check_error), LOAM_ERROR_INVALID,
                "layer 1: its projection needs a mesh");
    loam_mesh_info info = {.struct_size = sizeof info};
    check_fails(loam_mesh_describe(flat->surface, &info, &check_error), LOAM_ERROR_INVALID,
                "not a mesh");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(a_sheet_bakes_as_a_canvas_does),
        CHECK_TEST(its_own_maps_come_back_and_their_normals_lie_under_the_rest),
        CHECK_TEST(rules_cover_the_areas_that_geometry_says),
        CHECK_TEST(vertex_colours_are_read_by_channel),
        CHECK_TEST(cavity_is_its_only_map_and_outlasts_an_edit),
        CHECK_TEST(a_dent_has_cavity_and_curves_inward),
        CHECK_TEST(charts_meet_without_a_seam),
        CHECK_TEST(any_rectangle_gives_the_same_bits),
        CHECK_TEST(uvs_that_are_missing_shared_or_shifted),
        CHECK_TEST(interleaved_vertices_need_no_indices),
        CHECK_TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
