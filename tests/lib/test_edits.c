/* Worlds made from the one before: against fresh ones, inside and outside the reported area. */
#include "support/scene.h"

enum {
    SIDE = 128
};

static void destroy_world(void *world) {
    loam_world_destroy(world);
}

static void destroy_surface(void *surface) {
    loam_surface_destroy(surface);
}

/* Destroys the previous world at once. */
static void edit(const scene *s, loam_world **world, const loam_change *change) {
    loam_world_desc desc = scene_describe(s);
    loam_world *previous = *world;
    desc.previous = previous;
    desc.changes = change;
    desc.change_count = change != NULL;
    check_ok(loam_world_create(s->context, &desc, world, &check_error));
    loam_world_destroy(previous);
}

static scene_maps bake(const scene *s, const loam_world *world) {
    return scene_bake_rect(s, world, (loam_rect){0, 0, s->view.columns, s->view.rows});
}

static loam_world_info about(const loam_world *world) {
    loam_world_info info = {.struct_size = sizeof info};
    loam_world_describe(world, &info);
    return info;
}

static void check_as_fresh(const scene *s, const loam_world *world) {
    scene_maps fresh = scene_bake(s), edited = bake(s, world);
    scene_check_same(&fresh, &edited, 0, 0);
}

/* Some pixel differs, and none whose footprint lies outside the area. */
static void check_only_within(const scene *s, const scene_maps *before, const loam_world *world) {
    scene_maps after = bake(s, world);
    loam_world_info info = about(world);
    loam_surface_info map = {.struct_size = sizeof map};
    loam_surface_describe(s->surface, &map);
    double across = map.width / after.width, down = map.depth / after.height;
    const double *area = info.changed;
    int inside = 0, outside = 0;
    for (int y = 0; y < after.height; y++)
        for (int x = 0; x < after.width; x++) {
            bool differs =
                swatch_get(&before->altitude, x, y, 0) != swatch_get(&after.altitude, x, y, 0);
            for (int c = 0; c < 3; c++)
                differs |= swatch_get(&before->color, x, y, c) != swatch_get(&after.color, x, y, c);
            for (int k = 0; k < s->count; k++)
                differs |= swatch_get(&before->weights[k], x, y, 0) !=
                           swatch_get(&after.weights[k], x, y, 0);
            bool within = (x + 1) * across > area[0] && x * across < area[0] + area[2] &&
                          (y + 1) * down > area[1] && y * down < area[1] + area[3];
            inside += differs && within;
            outside += differs && !within;
        }
    check_between(inside, 1, 1e9);
    check_near(outside, 0, 0);
}

static void fill(const loam_image *image, loam_rect rect, double value) {
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            swatch_set(image, x, y, 0, value);
}

typedef struct land {
    scene *s;
    loam_image altitudes;
    loam_channel mask, paint;
} land;

/* With `global`, its rules use all that a survey measures over the whole of it. */
static land make_land(bool global) {
    loam_terrain_desc ground = scene_ground(SIDE + 1, SIDE + 1, 4, scene_hills);
    land made = {scene_on_terrain(NULL, &ground),
                 {(void *)ground.altitudes, SIDE + 1, SIDE + 1, 1, LOAM_F32, 0},
                 swatch_blotches(96, 80, 2, 3),
                 {.image = swatch_image(200, 200, 1, LOAM_U8)}};
    scene *s = made.s;
    scene_add_new(s, swatch_rough(8, 8, 1));
    scene_add_new(s, swatch_rough(8, 8, 2))->cover = global ? 0.2f : -1;
    scene_where(s, LOAM_FIELD_SLOPE)->above = scene_units(25);
    s->conditions[1][0].fade = scene_units(8);
    scene_add_new(s, swatch_rough(8, 8, 3))->paint = made.paint;
    loam_condition *cavity = scene_where(s, LOAM_FIELD_CAVITY);
    cavity->above = global ? (loam_quantity){70, LOAM_UNIT_PERCENTILE} : scene_units(1);
    cavity->fade = scene_units(9);
    scene_add_new(s, swatch_rough(8, 8, 4))->cover = global ? 0.1f : -1;
    scene_mask(s, made.mask);
    s->conditions[3][0].fade = scene_units(0.5);
    if (global) {
        scene_add(s, s->layers[0].material)->amount = 0.5f;
        scene_where(s, LOAM_FIELD_FLOW)->above = (loam_quantity){90, LOAM_UNIT_PERCENTILE};
        scene_where(s, LOAM_FIELD_ALTITUDE)->below = (loam_quantity){60, LOAM_UNIT_PERCENT};
    }
    return made;
}

static void changed_descriptors_give_what_a_fresh_world_would(void **state) {
    (void)state;
    land made = make_land(true);
    scene *s = made.s;
    static float curve[] = {0, 0, 0.5f, 0.2f, 1, 1};
    static const loam_group_desc group = {sizeof group, 1, 2, .conditions = NULL};
    loam_world *world = NULL;
    edit(s, &world, NULL);
    for (int step = 0; step < 16; step++) {
        check_case("step %d", step);
        /* clang-format off */
        switch (step) {
        case 0: break;
        case 1: s->layers[2].tint[1] = 0.5f; break;
        case 2: s->layers[2].material = s->layers[0].material; break;
        case 3: s->blend.method = LOAM_METHOD_HEIGHT; break;
        case 4: s->conditions[2][0].above.value = 40; break;
        case 5: s->conditions[4][0].above = scene_units(0.3); break;
        case 6: s->layers[3].cover = 0.3f; break;
        case 7: s->blend.feather = 20; break;
        case 8: s->conditions[3][0].mask.invert = true; break;
        case 9: s->conditions[2][0].curve = curve, s->conditions[2][0].curve_count = 3; break;
        case 10: curve[3] = 0.9f; break;
        case 11: s->conditions[1][0].field = LOAM_FIELD_ASPECT; break;
        case 12: s->layers[2].paint = swatch_blotches(9, 9, 8, 5); break;
        case 13: s->stacking = LOAM_STACKING_SPLAT, s->count = 4, s->layers[3].cover = -1; break;
        case 14: s->layers[0].amount = 0.5f; break;
        default: s->stacking = LOAM_STACKING_OVER, s->groups = &group, s->group_count = 1, s->layers[1].cover = -1;
        }
        /* clang-format on */
        edit(s, &world, NULL);
        check_as_fresh(s, world);
        check_near(about(world).changed[2], step > 0 ? 4 * SIDE : 0, 0);
        check_near(about(world).weights_changed[3], step > 3 ? 4 * SIDE : 0, 0);
    }
    loam_world_destroy(world);
}

static void stroke(const land *made, int kind, loam_rect rect, loam_world **world) {
    const loam_image *images[] = {&made->altitudes, &made->mask.image, &made->paint.image};
    fill(images[kind], rect, kind == 0 ? 20 : 0.9);
    edit(made->s, world, &(loam_change){kind == 0 ? NULL : images[kind]->pixels, rect});
}

/* Enough strokes for the two copies of a plane to take turns. */
static void strokes_give_what_a_fresh_world_would_under_local_rules(void **state) {
    (void)state;
    const loam_rect rects[] = {{40, 50, 9, 7}, {0, 0, 3, 3}, {70, 10, 1, 1}, {30, 72, 60, 8}};
    for (int feathered = 0; feathered < 2; feathered++) {
        land made = make_land(false);
        made.s->blend.feather = feathered ? 25 : 0;
        loam_world *world = NULL;
        edit(made.s, &world, NULL);
        for (int i = 0; i < 3 * CHECK_COUNT(rects); i++) {
            check_case("feathered %d, stroke %d", feathered, i);
            scene_maps before = bake(made.s, world);
            stroke(&made, i % 3, rects[i / 3], &world);
            check_only_within(made.s, &before, world);
            scene_maps fresh = scene_bake(made.s), edited = bake(made.s, world);
            for (int k = 0; k < made.s->count; k++)
                check_near(swatch_difference(&fresh.weights[k], &edited.weights[k]), 0, 2e-5);
        }
        loam_world_destroy(world);
    }
}

static void strokes_never_move_distant_ground(void **state) {
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        check_case("kind %d", kind);
        land made = make_land(true);
        loam_world *world = NULL;
        edit(made.s, &world, NULL);
        scene_maps before = bake(made.s, world);
        stroke(&made, kind, (loam_rect){30, 30, 20, 20}, &world);
        check_only_within(made.s, &before, world);
        /* The rectangle, and at most the reach of cavity. */
        check_between(about(world).changed[2], 50, kind == 0 ? 4 * (20 + 2 * 18) : 130);
        scene_maps kept = bake(made.s, world), fresh = scene_bake(made.s);
        check_between(swatch_difference(&kept.weights[1], &fresh.weights[1]), 0.001, 1);
        made.s->layers[0].tint[0] = 0.5f;
        edit(made.s, &world, NULL);
        scene_maps tinted = bake(made.s, world);
        check_near(swatch_difference(&kept.weights[1], &tinted.weights[1]), 0, 0);
        loam_world_destroy(world);
    }
}

static void strokes_show_in_puddles_and_the_colour_map(void **state) {
    (void)state;
    land made = make_land(false);
    loam_layer_desc puddles = loam_layer_default();
    puddles.amount = 0;
    puddles.paint = (loam_channel){.image = swatch_image(100, 100, 1, LOAM_U8)};
    loam_image picture = swatch_image(64, 64, 1, LOAM_U8);
    fill(&picture, (loam_rect){0, 0, 64, 64}, 0.3);
    loam_color_map_desc map = {
        sizeof map, {{.image = picture}, {.image = picture}, {.image = picture}}, .amount = 1};
    loam_world_desc desc = scene_describe(made.s);
    desc.puddles = &puddles;
    desc.color_map = &map;
    loam_world *world, *fresh;
    check_ok(loam_world_create(made.s->context, &desc, &world, &check_error));
    check_keep(world, destroy_world);
    const loam_image *images[] = {&puddles.paint.image, &picture, &made.mask.image};
    for (int k = 0; k < CHECK_COUNT(images); k++) {
        check_case("image %d", k);
        scene_maps before = bake(made.s, world);
        loam_change change = {images[k]->pixels, {20, 30, 9, 7}};
        fill(images[k], change.rect, 0.9);
        loam_world_desc edited = desc;
        edited.previous = world;
        edited.changes = &change;
        edited.change_count = 1;
        check_ok(loam_world_create(made.s->context, &edited, &world, &check_error));
        check_keep(world, destroy_world);
        check_only_within(made.s, &before, world);
        check_between(about(world).changed[2], 1, SIDE);
        check_ok(loam_world_create(made.s->context, &desc, &fresh, &check_error));
        check_keep(fresh, destroy_world);
        scene_maps ours = bake(made.s, world), theirs = bake(made.s, fresh);
        scene_check_same(&theirs, &ours, 0, 0);
    }
}

/* Both conditions read one feathered copy of the mask. */
static void the_area_takes_in_every_place_of_a_feathered_mask(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 256, 256, false);
    loam_channel mask = {.image = swatch_image(64, 64, 1, LOAM_U8)};
    scene_add_new(s, swatch_flat(1, 0, 0, 0.5));
    for (int k = 0; k < 2; k++) {
        scene_add_new(s, swatch_flat(0, 1, 0, 0.5));
        scene_mask(s, mask);
        double *region = s->conditions[1 + k][0].region;
        region[0] = region[1] = 10 + 150 * k;
        region[2] = region[3] = 64;
    }
    s->blend.feather = 20;
    loam_world *world = NULL;
    edit(s, &world, NULL);
    scene_maps before = bake(s, world);
    loam_change change = {mask.image.pixels, {28, 28, 8, 8}};
    fill(&mask.image, change.rect, 1);
    edit(s, &world, &change);
    check_keep(world, destroy_world);
    check_only_within(s, &before, world);
}

static void other_gullies_make_other_ground(void **state) {
    (void)state;
    loam_terrain_desc ground = scene_ground(33, 33, 16, scene_hills);
    scene *s = scene_on_terrain(NULL, &ground);
    scene_add_new(s, swatch_flat(1, 0, 0, 0.5));
    scene_add_new(s, swatch_flat(0, 1, 0, 0.5));
    scene_where(s, LOAM_FIELD_SLOPE)->above = (loam_quantity){70, LOAM_UNIT_PERCENTILE};
    ground.gullies = 1;
    const loam_surface *carved = scene_on_terrain(s->context, &ground)->surface;
    loam_world *world = NULL;
    edit(s, &world, NULL);
    s->surface = carved;
    edit(s, &world, &(loam_change){NULL, {3, 3, 1, 1}});
    check_keep(world, destroy_world);
    check_near(about(world).weights_changed[2], 512, 0);
    check_as_fresh(s, world);
}

static void the_area_takes_in_the_bands_of_laplacian(void **state) {
    (void)state;
    scene *s = scene_on_canvas(NULL, 320, 320, false);
    loam_channel mask = {.image = swatch_image(320, 320, 1, LOAM_U8)};
    scene_add_new(s, swatch_rough(64, 64, 1));
    scene_add_new(s, swatch_rough(64, 64, 2));
    scene_mask(s, mask);
    s->blend.method = LOAM_METHOD_LAPLACIAN;
    loam_world *world = NULL;
    edit(s, &world, NULL);
    scene_maps before = bake(s, world);
    loam_change change = {mask.image.pixels, {140, 150, 30, 20}};
    fill(&mask.image, change.rect, 1);
    edit(s, &world, &change);
    check_keep(world, destroy_world);
    check_only_within(s, &before, world);
    check_between(about(world).changed[2], 60, 250);
    check_near(about(world).weights_changed[2], 34, 1e-9);
}

static void a_stroke_on_a_planet_goes_round_its_edge(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    loam_planet_desc globe = {sizeof globe, 100, 0, check_allocate(32, sizeof(float)), 8,
                              .rows = 4};
    loam_surface *surface;
    check_ok(loam_planet_create(context, &globe, &surface, &check_error));
    scene *s = scene_on(context, surface, 128, 64);
    loam_channel mask = {.image = swatch_image(128, 64, 1, LOAM_U8)};
    scene_add_new(s, swatch_flat(1, 0, 0, 0.5));
    scene_add_new(s, swatch_flat(0, 1, 0, 0.5))->paint = mask;
    s->layers[1].amount = 0;
    s->blend.feather = 30;
    loam_world *world = NULL;
    edit(s, &world, NULL);
    const loam_rect rects[] = {{60, 30, 4, 4}, {125, 20, 3, 3}, {8, 40, 2, 2}, {50, 0, 9, 1}};
    for (int i = 0; i < CHECK_COUNT(rects); i++) {
        check_case("stroke %d", i);
        scene_maps before = bake(s, world);
        fill(&mask.image, rects[i], 1);
        edit(s, &world, &(loam_change){mask.image.pixels, rects[i]});
        check_only_within(s, &before, world);
        check_as_fresh(s, world);
    }
    loam_world_destroy(world);
}

static void a_world_that_is_kept_does_not_change(void **state) {
    (void)state;
    land made = make_land(false);
    made.s->blend.feather = 25;
    const loam_world *first = scene_world(made.s);
    scene_maps before = bake(made.s, first);
    loam_world_desc desc = scene_describe(made.s);
    desc.previous = first;
    loam_world *world;
    check_ok(loam_world_create(made.s->context, &desc, &world, &check_error));
    for (int i = 0; i < 4; i++)
        stroke(&made, 2, (loam_rect){20 * i, 30, 9, 9}, &world);
    loam_world_destroy(world);
    scene_maps after = bake(made.s, first);
    scene_check_same(&before, &after, 0, 0);
}

static void misuse_is_named(void **state) {
    (void)state;
    land made = make_land(false);
    loam_world_desc desc = scene_describe(made.s);
    loam_world *world;
    desc.previous = scene_world(made.s);
    check_fails(loam_world_create(scene_context(NULL), &desc, &world, &check_error),
                LOAM_ERROR_INVALID, "another context");
    desc.change_count = 1;
    check_fails(loam_world_create(made.s->context, &desc, &world, &check_error), LOAM_ERROR_INVALID,
                "that many changes");
    loam_change change = {NULL, {0, 0, -1, 1}};
    desc.changes = &change;
    check_fails(loam_world_create(made.s->context, &desc, &world, &check_error), LOAM_ERROR_INVALID,
                "negative");
    change = (loam_change){NULL, {INT32_MAX, INT32_MIN, INT32_MAX, INT32_MAX}};
    check_ok(loam_world_create(made.s->context, &desc, &world, &check_error));
    check_near(about(world).changed[2], 0, 0);
    loam_world_destroy(world);
}

typedef struct watcher {
    int calls, stop_at;
    double done;
    int last_calls[51]; /* in each fiftieth of the work */
} watcher;

static bool watch(void *user, double done) {
    watcher *seen = user;
    check_between(done, seen->done, 1);
    seen->done = done;
    seen->last_calls[(int)(done * 50)] = ++seen->calls;
    return seen->calls != seen->stop_at;
}

static void the_survey_reports_and_stops_at_every_stage(void **state) {
    (void)state;
    land made = make_land(true);
    made.s->blend.feather = 9;
    watcher whole = {0};
    loam_world_desc desc = scene_describe(made.s);
    desc.progress = (loam_progress){watch, &whole};
    loam_world *world;
    check_ok(loam_world_create(made.s->context, &desc, &world, &check_error));
    loam_world_destroy(world);
    check_near(whole.done, 1, 0);
    bool in_flow = false;
    for (int i = 0; i < CHECK_COUNT(whole.last_calls); i++) {
        int stop = whole.last_calls[i];
        if (stop == 0)
            continue;
        watcher part = {.stop_at = stop};
        desc.progress.user = &part;
        check_fails(loam_world_create(made.s->context, &desc, &world, &check_error),
                    LOAM_ERROR_CANCELLED, "cancelled");
        check_near(part.calls, stop, 0);
        in_flow |= part.done > 0.3 && part.done <= 0.9;
    }
    assert_true(in_flow);
}

enum {
    BLOCKS = 40
};

static loam_surface *make_voxels(const loam_context *context, loam_voxels_desc desc) {
    loam_surface *surface;
    desc.struct_size = sizeof desc;
    check_ok(loam_voxels_create(context, &desc, &surface, &check_error));
    return surface;
}

static void check_same_voxels(const loam_surface *a, const loam_surface *b) {
    const loam_surface *both[] = {a, b};
    loam_voxels_info counted[2];
    loam_surface_info infos[2];
    static uint8_t values[2][BLOCKS * BLOCKS * BLOCKS];
    for (int k = 0; k < 2; k++) {
        counted[k].struct_size = sizeof counted[k];
        infos[k].struct_size = sizeof infos[k];
        loam_surface_describe(both[k], &infos[k]);
        check_ok(loam_voxels_describe(both[k], &counted[k], &check_error));
        check_ok(loam_voxels_read(both[k], &counted[0].bounds, values[k], &check_error));
    }
    assert_memory_equal(&counted[0].bounds, &counted[1].bounds, sizeof(loam_box));
    assert_memory_equal(counted[0].counts, counted[1].counts, sizeof counted[0].counts);
    assert_memory_equal(values[0], values[1], sizeof values[0]);
    check_near(infos[0].lowest, infos[1].lowest, 0);
    check_near(infos[0].highest, infos[1].highest, 0);
}

static void voxels_are_set_dug_and_streamed_in(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    uint8_t(*model)[BLOCKS][BLOCKS] = check_allocate(BLOCKS, sizeof *model);
    uint8_t *plain = check_allocate(1, sizeof(uint8_t[BLOCKS][BLOCKS][BLOCKS]));
    loam_chunk all = {{{-7, 3, 5}, {BLOCKS, BLOCKS, BLOCKS}}, .values = **model};
    scene *s = scene_on(context, make_voxels(context, (loam_voxels_desc){.room = all.box}), 80, 80);
    scene_add_new(s, swatch_rough(8, 8, 1));
    loam_layer_desc *second = scene_add_new(s, swatch_rough(8, 8, 2));
    second->palette = (const uint8_t *)"\2";
    second->palette_count = 1;
    loam_world *world = NULL;
    loam_surface *own = NULL;
    edit(s, &world, NULL);
    uint32_t seed = 5;
    for (int step = 0; step < 40; step++) {
        check_case("step %d", step);
        loam_chunk chunk = {.values = memset(plain, (step + 1) % 3, sizeof *model * BLOCKS)};
        int at[3], *size = chunk.box.size;
        for (int k = 0; k < 3; k++) {
            size[k] = step % 4 == 3 ? 1 : 1 + (int)(check_random(&seed) * BLOCKS);
            at[k] = (int)(check_random(&seed) * (BLOCKS + 1 - size[k]));
            chunk.box.corner[k] = all.box.corner[k] + at[k];
        }
        for (int i = 0; i < size[1] * size[2]; i++)
            memset(&model[at[2] + i / size[1]][at[1] + i % size[1]][at[0]], *plain,
                   (size_t)size[0]);
        const int *corner = chunk.box.corner;
        loam_voxel one = {{corner[0], corner[1], corner[2]}, *plain};
        loam_surface *next = make_voxels(context, (loam_voxels_desc){.previous = s->surface,
                                                                     .chunks = &chunk,
                                                                     .chunk_count = step % 4 != 3,
                                                                     .voxels = &one,
                                                                     .voxel_count = step % 4 == 3});
        scene_maps before = bake(s, world);
        s->surface = next;
        edit(s, &world, &(loam_change){NULL, {corner[0], corner[2], size[0], size[2]}});
        loam_surface_destroy(own);
        own = next;
        loam_surface *fresh =
            make_voxels(context, (loam_voxels_desc){.chunks = &all, .chunk_count = 1});
        check_keep(fresh, destroy_surface);
        check_same_voxels(own, fresh);
        if (step == 0)
            check_only_within(s, &before, world);
        check_between(about(world).changed[2], size[0], size[0] + 8);
    }
    check_as_fresh(s, world);
    loam_world_destroy(world);
    check_keep(own, destroy_surface);
}

static void voxels_past_the_bounds_widen_them(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    const loam_voxel voxels[] = {{{0, 0, 0}, 1}, {{20, 19, 3}, 2}, {{-9, -3, 30}, 3}};
    loam_voxels_desc desc = {.size = 2, .voxels = voxels, .voxel_count = 3};
    loam_surface *whole = make_voxels(context, desc);
    desc.voxel_count = 2;
    loam_surface *first = make_voxels(context, desc);
    loam_surface *grown = make_voxels(
        context, (loam_voxels_desc){.previous = first, .voxels = voxels + 2, .voxel_count = 1});
    loam_surface_destroy(first);
    check_keep(whole, destroy_surface);
    scene *s = scene_on(context, grown, 8, 8);
    check_same_voxels(whole, grown);

    scene_add_new(s, swatch_flat(1, 1, 1, 1));
    bool off[2];
    loam_query_desc query = {sizeof query, 2, (const double[]){1, 9, 1, 5, 9, 1},
                             .off_surface = off};
    check_ok(loam_world_query(scene_world(s), &query, &check_error));
    assert_true(!off[0] && off[1]);
}

static void a_query_says_what_is_off_the_map(void **state) {
    (void)state;
    const double positions[] = {0, 0, 0, 512, 0, 512, -0.1, 0, 9, 9, 0, 512.1};
    bool off[4];
    loam_query_desc query = {sizeof query, 4, positions, .off_surface = off};
    check_ok(loam_world_query(scene_world(make_land(false).s), &query, &check_error));
    assert_true(!off[0] && !off[1] && off[2] && off[3]);
}

static void a_query_takes_given_weights_under_layers_with_over(void **state) {
    (void)state;
    scene *s = make_land(false).s;
    s->layers[1].over = true;
    s->layers[1].amount = 0.25f;
    s->layers[1].condition_count = 0;
    const float given[] = {1, 9, 0, 3, 0, 0, 0, 0},
                expected[] = {0.1875f, 0.25f, 0, 0.5625f, 0.75f, 0.25f, 0, 0};
    float weights[8], shares[8];
    loam_query_desc query = {sizeof query,
                             2,
                             (const double[]){9, 0, 9, 70, 0, 5},
                             1000,
                             .weights = weights,
                             .shares = shares,
                             .given_weights = given};
    const loam_world *world = scene_world(s);
    check_ok(loam_world_query(world, &query, &check_error));
    for (int i = 0; i < 8; i++) {
        check_near(weights[i], expected[i], 1e-5);
        check_near(shares[i], expected[i], 0.03);
    }
    query.given_weights = (const float[8]){1, 0, NAN};
    check_fails(loam_world_query(world, &query, &check_error), LOAM_ERROR_INVALID, "layer 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(changed_descriptors_give_what_a_fresh_world_would),
        CHECK_TEST(strokes_give_what_a_fresh_world_would_under_local_rules),
        CHECK_TEST(strokes_never_move_distant_ground),
        CHECK_TEST(strokes_show_in_puddles_and_the_colour_map),
        CHECK_TEST(the_area_takes_in_every_place_of_a_feathered_mask),
        CHECK_TEST(other_gullies_make_other_ground),
        CHECK_TEST(the_area_takes_in_the_bands_of_laplacian),
        CHECK_TEST(a_stroke_on_a_planet_goes_round_its_edge),
        CHECK_TEST(a_world_that_is_kept_does_not_change),
        CHECK_TEST(misuse_is_named),
        CHECK_TEST(the_survey_reports_and_stops_at_every_stage),
        CHECK_TEST(voxels_are_set_dug_and_streamed_in),
        CHECK_TEST(voxels_past_the_bounds_widen_them),
        CHECK_TEST(a_query_says_what_is_off_the_map),
        CHECK_TEST(a_query_takes_given_weights_under_layers_with_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
