/* Arenas ask the allocator for a megabyte at a time, so failing the allocator reaches few of the
 * places that take from them. This fails each of those places, by each way there is to it. */
#include "support/ball.h"

#include <unwind.h>

enum {
    MOST_WAYS = 8192
};

static struct {
    bool armed, refused;
    long takes, live;
    int way_count;
    uint64_t ways[MOST_WAYS]; /* a hash of each chain of calls that has been refused */
} watch;

static _Unwind_Reason_Code hash_frame(struct _Unwind_Context *frame, void *hash) {
    *(uint64_t *)hash = *(uint64_t *)hash * 0x100000001b3U + _Unwind_GetIP(frame);
    return _URC_NO_REASON;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_loam_arena_take(void *arena, size_t count, size_t size);
void *__wrap_loam_arena_take(void *arena, size_t count, size_t size);

void *__wrap_loam_arena_take(void *arena, size_t count, size_t size) {
    watch.takes++;
    bool known = !watch.armed || watch.refused;
    uint64_t way = 0;
    if (!known)
        _Unwind_Backtrace(hash_frame, &way);
    for (int i = watch.way_count - 1; i >= 0 && !known; i--)
        known = watch.ways[i] == way;
    if (known)
        return __real_loam_arena_take(arena, count, size);
    assert_true(watch.way_count < MOST_WAYS);
    watch.ways[watch.way_count++] = way;
    watch.refused = true;
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void *allocate(void *user, size_t size) {
    (void)user;
    watch.live++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    watch.live--;
    free(memory);
}

static const loam_context *counting_context(void) {
    loam_context_desc desc = {sizeof desc, .threads = 1, .allocator = {allocate, release, NULL}};
    return scene_context(&desc);
}

static long arm(void) {
    watch.armed = true;
    watch.refused = false;
    return watch.live;
}

static bool failed_cleanly(loam_status status, long live) {
    watch.armed = false;
    check_fails(status, watch.refused ? LOAM_ERROR_MEMORY : LOAM_OK, watch.refused ? "memory" : "");
    if (watch.refused)
        check_near(watch.live, live, 0);
    return watch.refused;
}

/* Repeats the call until it takes nothing in a way that has not been refused yet. */
#define UNTIL_DONE(call)                                                                           \
    for (long live = arm(); failed_cleanly(call, live); live = arm())                              \
    check_case("%s, way %d", #call, watch.way_count)

static void materials_and_pairs(void **state) {
    (void)state;
    const loam_context *context = counting_context();
    int before = watch.way_count;
    loam_material_desc descs[] = {swatch_rough(48, 8, 1), swatch_rough(256, 252, 2)};
    descs[0].height.image.pixels = NULL;
    descs[0].roughness = descs[0].metalness = swatch_blotches(5, 5, 2, 1);
    descs[1].normal.pixels = NULL;
    descs[1].color = descs[0].color;
    for (int i = 0; i < CHECK_COUNT(descs); i++) {
        loam_material *material;
        UNTIL_DONE(loam_material_create(context, &descs[i], &material, &check_error));
        loam_material_destroy(material);
    }
    loam_blend_desc blend = loam_blend_default();
    blend.method = LOAM_METHOD_LAPLACIAN;
    loam_image picture = swatch_image(32, 32, 3, LOAM_U8);
    loam_pair_desc pair = {sizeof pair, picture,
                           picture,     swatch_edge(32, 32, 16, 1),
                           &blend,      .color = swatch_image(32, 32, 3, LOAM_U8)};
    UNTIL_DONE(loam_pair_blend(context, &pair, &check_error));
    assert_true(watch.way_count > before + 20);
}

static loam_status read_flat(void *user, int x, int y, int columns, int rows, float *altitudes,
                             loam_error *error) {
    (void)user, (void)x, (void)y, (void)error;
    memset(altitudes, 0, (size_t)columns * (size_t)rows * sizeof *altitudes);
    return LOAM_OK;
}

static loam_status make_surface(const loam_context *context, loam_surface_kind kind,
                                loam_surface **surface) {
    static const float altitudes[16 * 8] = {5, NAN, [70] = 9};
    static const loam_voxel voxels[] = {{{0, 0, 0}, 1}, {{1, 0, 0}, 2}, {{9, 7, 9}, 1}};
    loam_terrain_desc land = {sizeof land, 17, 17, 16, .read = read_flat};
    loam_planet_desc globe = {sizeof globe, 100, 0, altitudes, 16, .rows = 8};
    loam_voxels_desc blocks = {sizeof blocks, .voxels = voxels, .voxel_count = 3};
    if (kind == LOAM_SURFACE_TERRAIN)
        return loam_terrain_create(context, &land, surface, &check_error);
    return kind == LOAM_SURFACE_PLANET
               ? loam_planet_create(context, &globe, surface, &check_error)
               : loam_voxels_create(context, &blocks, surface, &check_error);
}

/* Every kind of thing that a rule can hold. What takes a census is left to `surveyed`. */
static void add_rules(scene *s, bool surveyed) {
    static const float curve[] = {0, 0, 1, 1};
    static loam_condition region;
    static const loam_group_desc group = {sizeof group, 1, 2, &region, 1};
    region = loam_condition_default();
    region.field = LOAM_FIELD_NOISE;
    scene_add_new(s, swatch_rough(4, 4, 1))->name = "rock";
    scene_add(s, s->layers[0].material)->projection = LOAM_PROJECTION_TRIPLANAR;
    scene_add(s, s->layers[0].material)->paint = swatch_blotches(9, 9, 1, 1);
    scene_mask(s, swatch_blotches(8, 8, 1, 2));
    scene_add(s, s->layers[0].material)->amount = 0.5f;
    loam_condition *shaped = scene_where(s, LOAM_FIELD_ASPECT);
    shaped->curve = curve;
    shaped->curve_count = 2;
    s->groups = &group;
    s->group_count = s->stacking == LOAM_STACKING_OVER;
    s->blend.feather = 2;
    if (surveyed) {
        s->layers[3].cover = 0;
        scene_where(s, LOAM_FIELD_FLOW)->above = (loam_quantity){20, LOAM_UNIT_PERCENTILE};
        scene_where(s, LOAM_FIELD_CAVITY);
    }
}

static void use_world(const scene *s) {
    loam_world_desc desc = scene_describe(s);
    loam_world *world;
    UNTIL_DONE(loam_world_create(s->context, &desc, &world, &check_error));
    scene_maps maps = scene_maps_make(s->view.columns, s->view.rows, s->count);
    loam_bake_desc bake = scene_bake_desc(s, &maps, 0, 0);
    UNTIL_DONE(loam_world_bake(world, &bake, &check_error));
    scene_maps expected = scene_bake_rect(s, world, bake.rect);
    scene_check_same(&expected, &maps, 0, 0);
    int visible;
    float slope;
    loam_query_desc query = {sizeof query, 1, (const double[]){1, 1, 0.5}, .visible = &visible,
                             .slope = &slope};
    UNTIL_DONE(loam_world_query(world, &query, &check_error));
    double coverage[LOAM_MAX_LAYERS];
    if (s->stacking == LOAM_STACKING_SPLAT)
        UNTIL_DONE(loam_world_coverage(world, 0, coverage, &check_error));
    if (s->blend.method == LOAM_METHOD_VOXEL)
        UNTIL_DONE(
            loam_world_bake_face(world, (const int[]){0, 0, 0}, LOAM_FACE_PZ, &bake, &check_error));
    loam_shader_desc material = {sizeof material,
                                 world,
                                 .map_size = 4,
                                 .texture_size = 4,
                                 .weights = LOAM_WEIGHTS_LIVE,
                                 .parameters = true,
                                 .lean = true};
    loam_shader *shader;
    if (s->blend.method == LOAM_METHOD_SETTLE) {
        UNTIL_DONE(loam_shader_create(&material, &shader, &check_error));
        loam_shader_destroy(shader);
    }
    loam_world_destroy(world);
}

static void worlds(void **state) {
    (void)state;
    const loam_context *context = counting_context();
    const struct {
        loam_surface_kind kind;
        loam_method method;
        loam_mask_levels mask_levels;
        loam_stacking stacking;
        bool surveyed;
    } cases[] = {{LOAM_SURFACE_TERRAIN, LOAM_METHOD_SETTLE, .surveyed = true},
                 {LOAM_SURFACE_TERRAIN, LOAM_METHOD_LAPLACIAN, LOAM_MASK_LEVELS_MIP,
                  .stacking = LOAM_STACKING_SPLAT},
                 {LOAM_SURFACE_PLANET, LOAM_METHOD_LAPLACIAN, .mask_levels = LOAM_MASK_LEVELS_RAMP},
                 {LOAM_SURFACE_VOXELS, .method = LOAM_METHOD_VOXEL}};
    for (int i = 0; i < CHECK_COUNT(cases); i++) {
        int before = watch.way_count;
        loam_surface *surface;
        UNTIL_DONE(make_surface(context, cases[i].kind, &surface));
        scene *s = scene_on(context, surface, 5, 5);
        s->blend.method = cases[i].method;
        s->blend.mask_levels = cases[i].mask_levels;
        s->stacking = cases[i].stacking;
        add_rules(s, cases[i].surveyed);
        for (int k = 0; k < s->count; k++)
            s->layers[k].repeat = 8;
        if (cases[i].kind == LOAM_SURFACE_VOXELS) {
            s->layers[3].palette = (const uint8_t *)"\1";
            s->layers[3].palette_count = 1;
        }
        use_world(s);
        assert_true(watch.way_count > before + 10);
    }
}

static void meshes(void **state) {
    (void)state;
    const loam_context *context = counting_context();
    loam_mesh_desc ball = ball_mesh(2, 0.2);
    ball.uvs = NULL;
    loam_surface *surface;
    UNTIL_DONE(loam_mesh_create(context, &ball, &surface, &check_error));
    scene *s = scene_on(context, surface, 5, 5);
    scene_add_new(s, swatch_flat(0, 0, 0, 0));
    scene_add(s, s->layers[0].material);
    scene_where(s, LOAM_FIELD_VERTEX);
    scene_where(s, LOAM_FIELD_CAVITY);
    use_world(s);
}

/* Each rule that is run takes some planes, so takes count the work. */
static long takes_to_solve(int layers) {
    loam_terrain_desc ground = scene_ground(33, 33, 16, scene_hills);
    scene *s = scene_on_terrain(NULL, &ground);
    scene_add_new(s, swatch_flat(1, 1, 1, 1));
    for (int i = 0; i < layers; i++) {
        scene_add(s, s->layers[0].material)->cover = 0.8f / (float)layers;
        scene_where(s, LOAM_FIELD_SLOPE)->fade = scene_units(3);
    }
    long before = watch.takes;
    scene_world(s);
    return watch.takes - before;
}

static void solving_covers_costs_in_proportion_to_the_layers(void **state) {
    (void)state;
    check_between((double)takes_to_solve(32) / (double)takes_to_solve(8), 2, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(materials_and_pairs),
        CHECK_TEST(worlds),
        CHECK_TEST(meshes),
        CHECK_TEST(solving_covers_costs_in_proportion_to_the_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
