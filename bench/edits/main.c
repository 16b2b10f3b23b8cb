/* What an edit costs beside a new world, in processor time on one thread.
 *
 *     bench_edits
 *
 * The terrain has 2049 x 2049 samples, rules on slope, cavity and flow, a `cover` and a feathered
 * mask. Dabs of the brush are timed on three sizes of terrain, each after 1000 others. It exits
 * with 1 if an edit is over its target. */
#include <loam/loam.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SIDE = 2049,
    STROKE = 64,
    RUNS = 40,
    VIEW = 1024,
    TILE = 64
};

static loam_context *context;
static loam_error error;

static void must(loam_status status) {
    if (status != LOAM_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static double seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Replaces the world, and returns how long that took. */
static double remake(loam_world_desc desc, loam_world **world, const loam_change *change) {
    double start = seconds();
    loam_world *old = *world;
    desc.previous = old;
    desc.changes = change;
    desc.change_count = change != NULL;
    must(loam_world_create(context, &desc, world, &error));
    loam_world_destroy(old);
    return seconds() - start;
}

static loam_condition above(loam_field field, double value, loam_unit unit, double fade) {
    loam_condition condition = loam_condition_default();
    condition.field = field;
    condition.above = (loam_quantity){value, unit};
    condition.fade = (loam_quantity){fade, LOAM_UNIT_FIELD};
    return condition;
}

static float altitudes[SIDE][SIDE];
static uint8_t mask[SIDE][SIDE];

static loam_surface *make_terrain(void) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int k = 1; k <= 64; k *= 4)
                altitudes[y][x] += 300.0f / (float)k * sinf((float)(k * x + y) / 190) *
                                   cosf((float)(k * y - x) / 230 + (float)k);
    loam_terrain_desc desc = {sizeof desc, SIDE, SIDE, 8192, .altitudes = *altitudes};
    loam_surface *terrain;
    must(loam_terrain_create(context, &desc, &terrain, &error));
    return terrain;
}

static loam_change stroke(int run, bool dent) {
    loam_rect rect = {100 + 41 * run, 1900 - 37 * run, STROKE, STROKE};
    for (int y = rect.y; y < rect.y + STROKE; y++)
        for (int x = rect.x; x < rect.x + STROKE; x++) {
            altitudes[y][x] -= dent ? 5 : 0;
            mask[y][x] |= dent ? 0 : 255;
        }
    return (loam_change){dent ? NULL : mask, rect};
}

static bool time_terrain(loam_layer_desc plain) {
    loam_surface *terrain = make_terrain();
    loam_condition rules[] = {above(LOAM_FIELD_CAVITY, 80, LOAM_UNIT_PERCENTILE, 1),
                              above(LOAM_FIELD_FLOW, 0.5, LOAM_UNIT_FIELD, 0.1),
                              above(LOAM_FIELD_SLOPE, 30, LOAM_UNIT_FIELD, 8)};
    loam_layer_desc layers[] = {plain, plain, plain, plain, plain};
    for (int i = 1; i < 4; i++) {
        layers[i].conditions = &rules[i - 1];
        layers[i].condition_count = 1;
    }
    layers[3].cover = 0.2f;
    layers[4].paint.image = (loam_image){mask, SIDE, SIDE, 1, LOAM_U8, 0};
    loam_blend_desc blend = loam_blend_default();
    blend.feather = 16;
    loam_world_desc desc = {sizeof desc, terrain, layers, 5, .blend = &blend};
    loam_world *world = NULL;
    double fresh = remake(desc, &world, NULL);
    printf("%-22s %9.3f ms\n", "a new world", 1e3 * fresh);

    const char *names[] = {"tint",  "threshold",      "percentile",
                           "cover", "64 x 64 stroke", "64 x 64 dent"};
    bool met = true;
    for (int kind = 0; kind < 6; kind++) {
        double first = 0, mean = 0;
        for (int run = 0; run < RUNS; run++) {
            layers[0].tint[0] += kind == 0 ? 0.01f : 0;
            rules[1].above.value += kind == 1 ? 0.001 : 0;
            rules[0].above.value += kind == 2 ? 0.1 : 0;
            layers[3].cover += kind == 3 ? 0.001f : 0;
            loam_change change = kind >= 4 ? stroke(run, kind == 5) : (loam_change){0};
            double took = remake(desc, &world, kind >= 4 ? &change : NULL);
            first = run == 0 ? took : first;
            mean += took / RUNS;
        }
        printf("%-22s %9.3f ms  %.3f%%; the first %.3f%%\n", names[kind], 1e3 * mean,
               100 * mean / fresh, 100 * first / fresh);
        met &= mean < (kind >= 4 ? 0.01 : 0.005) * fresh;
    }
    loam_world_destroy(world);
    loam_surface_destroy(terrain);
    return met;
}

static loam_status read_slopes(void *user, int x, int y, int columns, int rows, float *values,
                               loam_error *why) {
    (void)user, (void)why;
    for (int i = 0; i < columns * rows; i++)
        values[i] = altitudes[(y + i / columns) % SIDE][(x + i % columns) % SIDE];
    return LOAM_OK;
}

/* The weights of the tiles of a view that an area touches, as `loam view` bakes them. */
static void bake_tiles(const loam_world *world, double metres) {
    static uint16_t weights[2][VIEW * VIEW];
    loam_world_info info = {.struct_size = sizeof info};
    loam_world_describe(world, &info);
    int first[2], size[2];
    for (int k = 0; k < 2; k++) {
        const double *area = info.weights_changed + k, tiles = (double)VIEW / TILE / metres;
        first[k] = TILE * (int)(area[0] * tiles);
        size[k] = TILE * (int)ceil((area[0] + area[2]) * tiles) - first[k];
    }
    loam_image images[] = {{weights[0], size[0], size[1], 1, LOAM_U16, 0},
                           {weights[1], size[0], size[1], 1, LOAM_U16, 0}};
    loam_bake_desc bake = {sizeof bake,
                           {.columns = VIEW, .rows = VIEW},
                           .rect = {first[0], first[1], size[0], size[1]},
                           .weights = images};
    must(loam_world_bake(world, &bake, &error));
}

/* A reload is a new world and all the tiles of the view, with no file read and no material. */
static bool time_dabs(loam_layer_desc plain, int side) {
    double start = seconds(), metres = 4.0 * (side - 1);
    loam_terrain_desc ground = {sizeof ground, side, side, metres, .read = read_slopes};
    loam_surface *terrain;
    must(loam_terrain_create(context, &ground, &terrain, &error));
    loam_condition steep = above(LOAM_FIELD_SLOPE, 30, LOAM_UNIT_FIELD, 8);
    loam_layer_desc layers[] = {plain, plain};
    layers[1].conditions = &steep;
    layers[1].condition_count = 1;
    loam_world *world = NULL;
    remake((loam_world_desc){sizeof(loam_world_desc), terrain, layers, .layer_count = 2}, &world,
           NULL);
    bake_tiles(world, metres);
    double reload = seconds() - start;
    for (int run = -1000; run < RUNS; run++) {
        start = run == 0 ? seconds() : start;
        double at[] = {metres * fmod(run * 0.618 + 1000, 1), metres * fmod(run * 0.755 + 1000, 1)};
        loam_stroke dab = {sizeof dab,      1,           at, 1, .radius = metres / 200,
                           .softness = 0.5, .opacity = 1};
        loam_world *old = world;
        must(loam_world_stroke(old, &dab, &world, &error));
        loam_world_destroy(old);
        if (run >= 0)
            bake_tiles(world, metres);
    }
    double mean = (seconds() - start) / RUNS;
    printf("a dab on %4d x %-4d   %9.3f ms  %.3f%% of a reload\n", side, side, 1e3 * mean,
           100 * mean / reload);
    loam_world_destroy(world);
    loam_surface_destroy(terrain);
    return mean < 0.02 * reload;
}

static loam_status read_hills(void *user, const loam_box *box, uint8_t *values, loam_error *why) {
    (void)user, (void)why;
    for (int z = box->corner[2]; z < box->corner[2] + box->size[2]; z++)
        for (int y = box->corner[1]; y < box->corner[1] + box->size[1]; y++)
            for (int x = box->corner[0]; x < box->corner[0] + box->size[0]; x++)
                *values++ = y < 20 + (x / 5 + z / 3) % 9;
    return LOAM_OK;
}

/* Digs one voxel after another, each with a new surface and a new world. */
static double time_voxels(loam_layer_desc plain, int side) {
    loam_voxels_desc hills = {sizeof hills, .read = read_hills, .bounds.size = {side, 48, side}};
    loam_surface *surface;
    must(loam_voxels_create(context, &hills, &surface, &error));
    loam_condition high = above(LOAM_FIELD_ALTITUDE, 70, LOAM_UNIT_PERCENTILE, 2);
    loam_layer_desc layers[] = {plain, plain};
    layers[1].conditions = &high;
    layers[1].condition_count = 1;
    loam_world_desc desc = {sizeof desc, surface, layers, .layer_count = 2};
    loam_world *world = NULL;
    remake(desc, &world, NULL);
    double start = seconds();
    for (int run = 0; run < 10 * RUNS; run++) {
        loam_voxel air = {{run * 37 % side, 19, run * 11 % side}, 0};
        loam_voxels_desc dig = {sizeof dig, .voxels = &air, .voxel_count = 1, .previous = surface};
        loam_surface *old = surface;
        must(loam_voxels_create(context, &dig, &surface, &error));
        desc.surface = surface;
        remake(desc, &world, &(loam_change){NULL, {air.position[0], air.position[2], 1, 1}});
        loam_surface_destroy(old);
    }
    double mean = (seconds() - start) / (10 * RUNS);
    printf("a voxel of %4d x %-4d %9.3f ms\n", side, side, 1e3 * mean);
    loam_world_destroy(world);
    loam_surface_destroy(surface);
    return mean;
}

int main(void) {
    must(loam_context_create(&(loam_context_desc){sizeof(loam_context_desc), .threads = 1},
                             &context, &error));
    uint8_t grey[] = {128, 128, 128};
    loam_material_desc flat = {.struct_size = sizeof flat, .color = {grey, 1, 1, 3, LOAM_U8, 0}};
    loam_material *material;
    must(loam_material_create(context, &flat, &material, &error));
    loam_layer_desc plain = loam_layer_default();
    plain.material = material;
    bool met = time_terrain(plain);
    for (int side = 128; side <= 8192; side *= 8)
        met &= time_dabs(plain, side + 1);
    double small = time_voxels(plain, 128);
    met &= time_voxels(plain, 2048) < 2 * small;
    loam_material_destroy(material);
    loam_context_destroy(context);
    return !met;
}
