/* Misuse, older and newer callers, cancelling, and running out of memory. */
#include "support/scene.h"

#include <stdatomic.h>

static scene *small_scene(const loam_context *context) {
    loam_terrain_desc ground = scene_ground(17, 17, 16, scene_hills);
    scene *s = scene_on_terrain(context, &ground);
    scene_add_new(s, swatch_rough(8, 8, 1));
    scene_add_new(s, swatch_rough(1, 7, 2))->name = "moss";
    scene_where(s, LOAM_FIELD_SLOPE)->above = scene_units(20);
    return s;
}

static loam_status try_world(const scene *s) {
    loam_world_desc desc = scene_describe(s);
    loam_world *world = NULL;
    loam_status status = loam_world_create(s->context, &desc, &world, &check_error);
    assert_true((status == LOAM_OK) == (world != NULL));
    loam_world_destroy(world);
    return status;
}

/* Makes one change to a good `thing`, which `attempt` must then refuse, and undoes it. */
#define REFUSED(thing, change, attempt, words)                                                     \
    do {                                                                                           \
        void *saved = memcpy(check_allocate(1, sizeof(thing)), &(thing), sizeof(thing));           \
        check_case("%s", #change);                                                                 \
        (void)(change);                                                                            \
        loam_status status = (attempt);                                                            \
        check_fails(status, status == LOAM_ERROR_LIMIT ? status : LOAM_ERROR_INVALID, words);      \
        memcpy(&(thing), saved, sizeof(thing));                                                    \
    } while (0)

static void a_bad_world_is_refused_by_name(void **state) {
    (void)state;
    scene *s = small_scene(NULL);
    loam_layer_desc *layer = &s->layers[1];
    loam_condition *rule = &s->conditions[1][0];
    const float falling[4] = {1, 0, 0, 1};
    const loam_group_desc outside = {sizeof outside, 1, 2, NULL, 0};
#define WORLD(change, words) REFUSED(*s, change, try_world(s), words)
    WORLD(s->count = 0, "layer");
    WORLD(s->count = LOAM_MAX_LAYERS + 1, "256");
    WORLD(s->surface = NULL, "surface");
    WORLD(s->stacking = (loam_stacking)2, "stacking");
    WORLD(s->blend.method = (loam_method)99, "method");
    WORLD(layer->material = NULL, "moss");
    WORLD(layer->conditions = NULL, "conditions");
    WORLD(layer->condition_count = -1, "conditions");
    WORLD(layer->condition_count = LOAM_MAX_CONDITIONS + 1, "32");

    WORLD(rule->field = (loam_field)99, "field");
    WORLD(rule->field = LOAM_FIELD_MASK, "mask");
    WORLD(rule->above.value = NAN, "above");
    WORLD(rule->above.value = INFINITY, "above");
    WORLD(rule->above.unit = (loam_unit)9, "above");
    WORLD(rule->fade = scene_units(-1), "fade");
    WORLD(rule->curve_count = 2, "curve");
    WORLD((rule->curve = falling, rule->curve_count = 2), "curve");
    WORLD((rule->curve = falling, rule->curve_count = LOAM_MAX_CURVE_POINTS + 1), "curve");
    WORLD(s->group_count = 1, "group");
    WORLD((s->groups = &outside, s->group_count = 1), "group");
    check_ok(try_world(s));
}

static void a_seamless_canvas_refuses_what_would_leave_a_seam(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 16, 16, true);
    scene_add_new(s, swatch_rough(8, 8, 1));
    loam_layer_desc *layer = scene_add_new(s, swatch_rough(8, 8, 2));
    scene_mask(s, swatch_constant(0.5));
    WORLD(layer->macro_tint = 0.5f, "seamless");
    WORLD(layer->rotation = 10, "seamless");
    check_ok(try_world(s));
}

static void every_number_is_held_to_its_range(void **state) {
    (void)state;
    scene *s = small_scene(NULL);
    char *descs[] = {(char *)&s->layers[1], (char *)&s->blend, (char *)&s->conditions[1][0]};
    for (int kind = 0; kind < CHECK_COUNT(descs); kind++) {
        const loam_parameter *p;
        for (int i = 0; (p = loam_parameters((loam_desc_kind)kind, i)); i++) {
            float *real = (float *)(descs[kind] + p->offset) + p->count - 1;
            if (p->type == LOAM_PARAMETER_FLOAT || p->type == LOAM_PARAMETER_COLOR) {
                WORLD(*real = NAN, p->name);
                WORLD(*real = (float)p->most * 2, p->name);
                const float kept = *real, ends[2] = {(float)p->least, (float)p->most};
                for (int end = 0; end < 2; end++) {
                    check_case("%s at %g", p->name, *real = ends[end]);
                    scene_maps maps = scene_bake(s);
                    check_near(swatch_mean(&maps.shares[0], 0) + swatch_mean(&maps.shares[1], 0), 1,
                               1e-4);
                }
                *real = kept;
            } else if (p->type != LOAM_PARAMETER_BOOL && p->most < INT32_MAX) {
                WORLD(*(int *)(descs[kind] + p->offset) = (int)p->most + 1, p->name);
            }
        }
    }
}

static void bad_materials_and_surfaces_are_refused_by_name(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    loam_material *material;
    loam_material_desc m = swatch_rough(4, 4, 1);
#define MATERIAL(change, words)                                                                    \
    REFUSED(m, change, loam_material_create(context, &m, &material, &check_error), words)
    MATERIAL(m.struct_size = 0, "struct_size");
    MATERIAL(m.color.pixels = NULL, "col");
    MATERIAL(m.color.width = 0, "col");
    MATERIAL(m.color.height = LOAM_MAX_IMAGE_SIDE + 1, "32768");
    MATERIAL(m.color.channels = 5, "channels");
    MATERIAL(m.color.type = (loam_type)3, "type");
    MATERIAL(m.color.stride = 2, "stride");
    MATERIAL(m.normal.channels = 1, "normal");
    MATERIAL(m.height.index = 1, "height");
    MATERIAL(m.mip_filter = (loam_mip_filter)3, "filter");

    loam_surface *surface;
    loam_terrain_desc t = scene_ground(3, 3, 1, scene_hills);
#define TERRAIN(change, words)                                                                     \
    REFUSED(t, change, loam_terrain_create(context, &t, &surface, &check_error), words)
    TERRAIN(t.columns = 0, "samples");
    TERRAIN(t.rows = LOAM_MAX_TERRAIN_SIDE + 1, "1048577");
    TERRAIN(t.width = 0, "width");
    TERRAIN(t.width = NAN, "width");
    TERRAIN(t.depth = -1, "depth");
    TERRAIN(t.altitudes = NULL, "altitudes");
    TERRAIN((t.has_range = true, t.lowest = 1), "range");
    TERRAIN(t.origin[1] = INFINITY, "origin");
    TERRAIN(t.latitude[0] = 91, "latitude");

    loam_canvas_desc c = {sizeof c, 4, 4, false};
    REFUSED(c, c.width = 0, loam_canvas_create(context, &c, &surface, &check_error), "width");
    REFUSED(c, c.depth = INFINITY, loam_canvas_create(context, &c, &surface, &check_error),
            "depth");
}

static void a_bad_bake_or_query_is_refused_by_name(void **state) {
    (void)state;
    scene *s = small_scene(NULL);
    const loam_world *world = scene_world(s);
    scene_maps maps = scene_maps_make(16, 16, 2);
    loam_bake_desc b = scene_bake_desc(s, &maps, 0, 0);
#define BAKE(change, words) REFUSED(b, change, loam_world_bake(world, &b, &check_error), words)
    BAKE(b.view.columns = 0, "view");
    BAKE(b.view.rows = LOAM_MAX_VIEW_SIDE + 1, "view");
    BAKE(b.view.width = -1, "view");
    BAKE((b.view.width = b.view.height = 1, b.view.x = NAN), "view");
    BAKE(b.view.face = LOAM_FACE_PX, "face");
    BAKE(b.level = -1, "level");
    BAKE(b.level = 64, "level");
    BAKE(b.rect.width = -1, "rect");
    BAKE(b.rect.x = INT32_MAX - 3, "rect");
    BAKE(b.season = NAN, "season");
    BAKE(b.color.width = 15, "col");
    BAKE(b.normal.channels = 2, "normal");
    BAKE(b.height.type = LOAM_U8, "height");
    BAKE(b.altitude.channels = 3, "altitude");

    double position[3] = {1, 2, 3};
    int visible;
    loam_query_desc q = {.struct_size = sizeof q, .count = 1, .positions = position};
    q.visible = &visible;
#define QUERY(change, words) REFUSED(q, change, loam_world_query(world, &q, &check_error), words)
    QUERY(q.count = -1, "count");
    QUERY(q.positions = NULL, "positions");
    QUERY(q.footprint = -1, "footprint");
    QUERY(q.season = 1e30f, "season");
    QUERY(position[0] = NAN, "position");
    check_fails(loam_world_layer(world, 2, &s->layers[0], &check_error), LOAM_ERROR_INVALID,
                "layer");
    double coverage[2];
    check_fails(loam_world_coverage(world, 1e30f, coverage, &check_error), LOAM_ERROR_INVALID,
                "season");
    loam_word words[LOAM_MAX_CONSTANTS];
    loam_shading_desc far = {sizeof far, .anchor = {1e300, -1e300}};
    check_fails(loam_world_layer_constants(world, 0, &far, words, &check_error), LOAM_ERROR_INVALID,
                "anchor");
    assert_int_equal(loam_world_bake(world, NULL, NULL), LOAM_ERROR_INVALID);
    assert_int_equal(loam_world_bake(NULL, &b, NULL), LOAM_ERROR_INVALID);
}

static void an_older_callers_shorter_structs_get_the_defaults(void **state) {
    (void)state;
    scene *s = small_scene(NULL);
    scene_maps expected = scene_bake(s);
    size_t size = offsetof(loam_layer_desc, tint) / sizeof(void *) * sizeof(void *);
    char *packed = check_allocate(2, size);
    for (int i = 0; i < 2; i++) {
        s->layers[i].struct_size = size;
        memcpy(packed + i * size, &s->layers[i], size);
    }
    loam_world_desc desc = scene_describe(s);
    desc.layers = (const loam_layer_desc *)packed;
    desc.struct_size = offsetof(loam_world_desc, blend);
    desc.group_count = 99;
    loam_world *world;
    check_ok(loam_world_create(s->context, &desc, &world, &check_error));
    scene_maps maps = scene_bake_rect(s, world, (loam_rect){0, 0, 16, 16});
    loam_world_info info = {.struct_size = offsetof(loam_world_info, texel), .texel = -5};
    loam_world_describe(world, &info);
    loam_world_destroy(world);
    scene_check_same(&expected, &maps, 0, 0);
    assert_int_equal(info.layer_count, 2);
    check_near(info.texel, -5, 0);
}

static void a_newer_callers_longer_struct_is_refused(void **state) {
    (void)state;
    scene *s = small_scene(NULL);
    WORLD(s->blend.struct_size += 64, "release");
    WORLD(s->layers[0].struct_size = 0, "struct_size");
}

static void textures_are_counted_past_what_an_integer_holds(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 4, 4, false);
    scene_add_new(s, swatch_rough(2048, 1, 1))->repeat = 0x1p-13f;
    loam_shading_desc far = {sizeof far, .anchor = {0, 0, 0x1p39 + 3}};
    loam_word words[LOAM_MAX_CONSTANTS];
    check_ok(loam_world_layer_constants(scene_world(s), 0, &far, words, &check_error));
    assert_string_equal(loam_layer_constant(3)->name, "top.whole_v");
    assert_int_equal(words[3].integer, 3 << 24); /* 2^63 more than that, in 32 bits */
}

typedef struct watcher {
    int calls, allowed;
    double done;
    bool went_back;
} watcher;

static bool watch(void *user, double done) {
    watcher *w = user;
    w->went_back |= done < w->done;
    w->done = done;
    return ++w->calls <= w->allowed;
}

static void progress_rises_to_one_and_can_cancel(void **state) {
    (void)state;
    scene *s =
        small_scene(scene_context(&(loam_context_desc){sizeof(loam_context_desc), .threads = 3}));
    s->view.columns = s->view.rows = 512;
    const loam_world *world = scene_world(s);
    scene_maps maps = scene_maps_make(512, 512, 2);
    loam_bake_desc desc = scene_bake_desc(s, &maps, 0, 0);
    watcher w = {.allowed = 1};
    desc.progress = (loam_progress){watch, &w};
    check_fails(loam_world_bake(world, &desc, &check_error), LOAM_ERROR_CANCELLED, "");
    check_between(w.calls, 2, 4);
    check_between(w.done, 0, 0.5);
    w = (watcher){.allowed = INT32_MAX};
    check_ok(loam_world_bake(world, &desc, &check_error));
    assert_false(w.went_back);
    check_near(w.done, 1, 0);
}

static loam_status refuse_to_read(void *user, int x, int y, int columns, int rows, float *altitudes,
                                  loam_error *error) {
    (void)user, (void)x, (void)y, (void)columns, (void)rows, (void)altitudes;
    *error = (loam_error){LOAM_ERROR_IO, "the disk is gone"};
    return error->status;
}

static void a_readers_error_comes_back(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(9, 9, 1, scene_hills);
    ground.altitudes = NULL;
    ground.read = refuse_to_read;
    loam_surface *surface;
    const loam_context *context = scene_context(NULL);
    check_fails(loam_terrain_create(context, &ground, &surface, &check_error), LOAM_ERROR_IO,
                "gone");
    ground.has_range = true;
    scene *s = scene_on_terrain(context, &ground);
    scene_add_new(s, swatch_rough(1, 1, 1));
    scene_maps maps = scene_maps_make(8, 8, 1);
    loam_bake_desc desc = scene_bake_desc(s, &maps, 0, 0);
    check_fails(loam_world_bake(scene_world(s), &desc, NULL) == LOAM_ERROR_IO
                    ? loam_world_bake(scene_world(s), &desc, &check_error)
                    : LOAM_OK,
                LOAM_ERROR_IO, "gone");
}

static loam_status mute_terrain(void *user, int x, int y, int columns, int rows, float *altitudes,
                                loam_error *error) {
    (void)user, (void)x, (void)y, (void)columns, (void)rows, (void)altitudes, (void)error;
    return LOAM_ERROR_IO;
}

static loam_status mute_planet(void *user, int count, const double *directions, double *altitudes,
                               loam_error *error) {
    (void)user, (void)count, (void)directions, (void)altitudes, (void)error;
    return LOAM_ERROR_IO;
}

static loam_status mute_voxels(void *user, const loam_box *box, uint8_t *values,
                               loam_error *error) {
    (void)user, (void)box, (void)values, (void)error;
    return LOAM_ERROR_IO;
}

static void a_reader_that_gives_no_reason_still_gives_a_message(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    loam_surface *surface;
    loam_terrain_desc land = {sizeof land, 2, 2, 1, .read = mute_terrain};
    loam_planet_desc globe = {sizeof globe, 1, .read = mute_planet};
    loam_voxels_desc blocks = {sizeof blocks, .read = mute_voxels, .bounds.size = {1, 1, 1}};
    for (int kind = 0; kind < 3; kind++) {
        loam_error error = {0};
        assert_int_equal(kind == 0   ? loam_terrain_create(context, &land, &surface, &error)
                         : kind == 1 ? loam_planet_create(context, &globe, &surface, &error)
                                     : loam_voxels_create(context, &blocks, &surface, &error),
                         LOAM_ERROR_IO);
        assert_int_equal(error.status, LOAM_ERROR_IO);
        assert_non_null(strstr(error.message, "`read` failed"));
    }
}

static void a_long_name_is_cut_between_its_letters(void **state) {
    (void)state;
    scene *s = small_scene(NULL);
    s->layers[1].material = NULL;
    char name[2 + 3 * 200 + 1] = "ab";
    for (size_t at = 2; at + 1 < sizeof name; at += 3)
        memcpy(name + at, "\xe8\x8b\x94", 4);
    for (int skip = 0; skip < 3; skip++) {
        s->layers[1].name = name;
        memset(name + sizeof name - 4, 0, 3);
        memset(name + sizeof name - 4, 'a', (size_t)skip);
        check_fails(try_world(s), LOAM_ERROR_INVALID, "...\xe8\x8b\x94");
        check_fails(try_world(s), LOAM_ERROR_INVALID, "': it has no material");
    }
}

typedef struct ration {
    atomic_int asked, live;
    int refused; /* which allocation fails */
} ration;

static void *ration_allocate(void *user, size_t size) {
    ration *r = user;
    if (r->asked++ == r->refused)
        return NULL;
    r->live++;
    return malloc(size);
}

static void ration_release(void *user, void *memory) {
    ((ration *)user)->live--;
    free(memory);
}

typedef struct made {
    loam_context *context;
    loam_material *materials[2];
    loam_surface *surface;
    loam_world *world;
    loam_surface *canvas;
    loam_cache *cache;
} made;

/* Makes every kind of object from the plans in `s`, and uses them. */
static loam_status use_everything(ration *r, int threads, scene *s, const loam_terrain_desc *ground,
                                  const loam_material_desc descs[2], const scene_maps *maps,
                                  made *m) {
    loam_context_desc desc = {sizeof desc, threads,
                              .allocator = {ration_allocate, ration_release, r}};
    loam_error *error = &check_error;
    loam_status status = loam_context_create(&desc, &m->context, error);
    for (int i = 0; i < 2 && !status; i++)
        status = loam_material_create(m->context, &descs[i], &m->materials[i], error);
    status = status ? status : loam_terrain_create(m->context, ground, &m->surface, error);
    s->surface = m->surface;
    for (int i = 0; i < s->count; i++)
        s->layers[i].material = m->materials[i % 2];
    loam_world_desc world = scene_describe(s);
    status = status ? status : loam_world_create(m->context, &world, &m->world, error);
    loam_bake_desc bake = scene_bake_desc(s, maps, 0, 0);
    status = status ? status : loam_world_bake(m->world, &bake, error);
    int visible;
    loam_query_desc query = {sizeof query, 1, (const double[]){9, 0, 9}, .visible = &visible};
    status = status ? status : loam_world_query(m->world, &query, error);
    loam_canvas_desc canvas = {sizeof canvas, 1, 1, false};
    status = status ? status : loam_canvas_create(m->context, &canvas, &m->canvas, error);
    loam_paging paging = {sizeof paging, {16, 16, .width = 1, .height = 1}, 16, 0};
    loam_cache_desc cache = {sizeof cache, &paging, 16, 16};
    status = status ? status : loam_cache_create(m->context, &cache, &m->cache, error);
    loam_image last_mip = {(uint8_t[4]){0}, 1, 1, 4, LOAM_U8, 0};
    status = status ? status
                    : loam_material_read(m->materials[0], LOAM_TEXTURE_COLOR, 3, &last_mip, error);
    double coverage[3];
    return status ? status : loam_world_coverage(m->world, 0, coverage, error);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(17, 17, 16, scene_hills);
    loam_material_desc descs[2] = {swatch_rough(8, 8, 1), swatch_rough(6, 5, 2)};
    descs[1].height.image.pixels = NULL;
    descs[1].roughness = descs[0].roughness;
    for (int threads = 1; threads <= 2; threads++) {
        scene *s = small_scene(NULL);
        s->blend.method = threads == 1 ? LOAM_METHOD_SETTLE : LOAM_METHOD_LAPLACIAN;
        s->blend.mask_levels = LOAM_MASK_LEVELS_MIP;
        s->blend.feather = 40;
        s->view.columns = s->view.rows = 4;
        if (threads == 1) {
            s->layers[1].cover = 0.2f;
            scene_where(s, LOAM_FIELD_FLOW)->above = (loam_quantity){20, LOAM_UNIT_PERCENTILE};
            scene_where(s, LOAM_FIELD_CAVITY);
        }
        for (int i = 0; i < 2; i++)
            s->layers[i].material = scene_material(s->context, descs[i]);
        scene_add(s, s->layers[0].material)->paint = swatch_blotches(9, 9, 4, 1);
        scene_mask(s, swatch_blotches(8, 8, 4, 2));
        scene_maps expected = scene_bake(s), maps = scene_maps_make(4, 4, 3);
        for (int refused = 0, asked = 1; refused < asked; refused++) {
            check_case("allocation %d on %d threads", refused, threads);
            ration r = {.refused = refused};
            made m = {0};
            loam_status status = use_everything(&r, threads, s, &ground, descs, &maps, &m);
            loam_cache_destroy(m.cache);
            loam_surface_destroy(m.canvas);
            loam_world_destroy(m.world);
            loam_surface_destroy(m.surface);
            loam_material_destroy(m.materials[1]);
            loam_material_destroy(m.materials[0]);
            loam_context_destroy(m.context);
            check_near(r.live, 0, 0);
            check_fails(status, r.asked > refused ? LOAM_ERROR_MEMORY : LOAM_OK, "memory");
            asked = r.asked + 1;
            if (status == LOAM_OK)
                break;
        }
        scene_check_same(&expected, &maps, 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(a_bad_world_is_refused_by_name),
        CHECK_TEST(a_seamless_canvas_refuses_what_would_leave_a_seam),
        CHECK_TEST(every_number_is_held_to_its_range),
        CHECK_TEST(bad_materials_and_surfaces_are_refused_by_name),
        CHECK_TEST(a_bad_bake_or_query_is_refused_by_name),
        CHECK_TEST(an_older_callers_shorter_structs_get_the_defaults),
        CHECK_TEST(a_newer_callers_longer_struct_is_refused),
        CHECK_TEST(textures_are_counted_past_what_an_integer_holds),
        CHECK_TEST(progress_rises_to_one_and_can_cancel),
        CHECK_TEST(a_readers_error_comes_back),
        CHECK_TEST(a_reader_that_gives_no_reason_still_gives_a_message),
        CHECK_TEST(a_long_name_is_cut_between_its_letters),
        CHECK_TEST(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
