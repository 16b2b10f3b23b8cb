/* Loading a recipe: its progress, cancelling it, and the cache when memory runs out. */
#include "folder.h"

#include <loam/io/elevation.h>
#include <loam/io/recipe.h>
#include <loam/voxels.h>

static const char recipe[] = "loam: 1\nterrain: {heightmap: hills.tif, width: 100}\nlayers:\n"
                             "- {material: a.jpg}\n"
                             "- {material: b.png, mask: b.png}\n";

static void put_inputs(folder *in, int side) {
    static uint8_t speckles[128 * 128 * 3];
    for (size_t i = 0; i < sizeof speckles; i++)
        speckles[i] = (uint8_t)(i * i * 37 / 11);
    folder_put_image(in, "a.jpg", (loam_image){speckles, side, side, 3, LOAM_U8, 0});
    folder_put_image(in, "b.png", (loam_image){speckles, side, side, 3, LOAM_U8, 0});
    folder_put_image(in, "hills.tif", (loam_image){speckles, side, side, 1, LOAM_U16, 0});
    folder_put(in, "a.yaml", recipe, strlen(recipe));
}

typedef struct watch {
    int calls, last_call;
    double done, longest_step;
    bool fell;
} watch;

static bool report(void *user, double done) {
    watch *seen = user;
    seen->fell |= done < seen->done;
    if (done - seen->done > seen->longest_step)
        seen->longest_step = done - seen->done;
    seen->done = done;
    return ++seen->calls != seen->last_call;
}

static loam_status load(folder *in, const char *cache, watch *seen) {
    loam_recipe_desc desc = {sizeof desc, folder_path(in, "a.yaml"),
                             .progress = {seen ? report : NULL, seen}, .window_above = 1,
                             .cache = {cache ? folder_path(in, cache) : NULL, 0}};
    loam_recipe *made;
    loam_status status = loam_recipe_load(in->context, &desc, &made, &in->error);
    loam_recipe_destroy(made);
    return status;
}

static int count_files(folder *in, const char *name) {
    loam_listing listing = {0};
    loam_folder_list(in->context, folder_path(in, name), &listing, NULL);
    int count = listing.count;
    loam_listing_release(in->context, &listing);
    return count;
}

static void it_reports_all_along_and_can_be_cancelled_anywhere(void **state) {
    folder *in = *state;
    put_inputs(in, 128);
    watch whole = {0};
    assert_ok(in, load(in, NULL, &whole));
    assert_true(whole.calls > 50 && whole.done > 0.75 && whole.longest_step <= 0.3 && !whole.fell);
    assert_int_equal(count_files(in, "."), 4);
    long live = atomic_load(&in->live);
    int cancelled = 0;
    for (int last = 1; last < whole.calls; last += 1 + last / 8) {
        watch part = {.last_call = last};
        loam_status status = load(in, last % 2 ? "cache" : NULL, &part);
        assert_int_equal(status, part.calls < last ? LOAM_OK : LOAM_ERROR_CANCELLED);
        assert_true(part.calls <= last && atomic_load(&in->live) == live);
        assert_true(count_files(in, "cache") <= 2);
        cancelled += status != LOAM_OK;
    }
    assert_true(cancelled > 15);
}

/* A planet reports each row of its map. A cover is checked only for a caller who hears notes. */
static void a_planet_and_the_check_of_a_cover_can_be_cancelled(void **state) {
    static const char planet[] =
        "loam: 1\nplanet: {heightmap: hills.tif, radius: 99999}\nlayers:\n"
        "- {material: '#102030'}\n"
        "- {material: '#405060', cover: 30%, where: {noise: {above: 0.5}}}\n";
    folder *in = *state;
    put_inputs(in, 128);
    loam_recipe_desc desc = {sizeof desc, .path = folder_put(in, "b.yaml", planet, strlen(planet))};
    loam_recipe *made;
    watch seen[3] = {{0}};
    for (int k = 0; k < 3; k++) {
        desc.progress = (loam_progress){report, &seen[k]};
        desc.notes = k > 0 ? in->notes : (loam_notes){0};
        seen[2].last_call = seen[0].calls + 1;
        assert_int_equal(loam_recipe_load(in->context, &desc, &made, &in->error),
                         k < 2 ? LOAM_OK : LOAM_ERROR_CANCELLED);
        loam_recipe_destroy(made);
    }
    assert_true(seen[0].calls > 128 && seen[1].calls > seen[0].calls + 10 && !seen[1].fell);
}

static void smoothing_can_be_cancelled(void **state) {
    folder *in = *state;
    put_inputs(in, 128);
    watch seen[3] = {{0}};
    for (int k = 0; k < 3; k++) {
        loam_elevation_desc desc = {sizeof desc, folder_path(in, "hills.tif"), .smooth = k > 0,
                                    .progress = {report, &seen[k]}};
        seen[2].last_call = seen[0].calls + 128;
        loam_elevation *made;
        assert_int_equal(loam_elevation_open(in->context, &desc, &made, &in->error),
                         k < 2 ? LOAM_OK : LOAM_ERROR_CANCELLED);
        loam_elevation_destroy(made);
    }
}

static void voxels_can_be_cancelled(void **state) {
    folder *in = *state;
    static const uint8_t values[20 * 20 * 20] = {1, 2};
    loam_chunk chunk = {{{0}, {20, 20, 20}}, .values = values};
    loam_voxel voxel = {{30, 0, 0}, 1};
    watch seen = {0};
    loam_voxels_desc desc = {sizeof desc,      .chunks = &chunk, .chunk_count = 1,
                             .voxels = &voxel, .voxel_count = 1, .progress = {report, &seen}};
    loam_surface *made = NULL;
    int last = 0;
    while (!made) {
        seen = (watch){.last_call = ++last};
        loam_status status = loam_voxels_create(in->context, &desc, &made, &in->error);
        assert_int_equal(status, seen.calls < last ? LOAM_OK : LOAM_ERROR_CANCELLED);
    }
    assert_true(last > 10 && !seen.fell);
    loam_surface_destroy(made);
}

static void the_cache_survives_any_failed_allocation(void **state) {
    folder *in = *state;
    put_inputs(in, 4);
    long live = atomic_load(&in->live);
    char name[] = "cache_aaa";
    for (long failing = 1, most = 1; failing <= most; failing++) {
        for (int k = 0, rest = (int)failing; k < 3; k++, rest /= 26)
            name[6 + k] = (char)('a' + rest % 26);
        for (int run = 0; run < 2; run++) {
            atomic_store(&in->allocations, 0);
            in->failing = failing;
            loam_status status = load(in, name, NULL);
            in->failing = 0;
            assert_true(status == LOAM_OK || status == LOAM_ERROR_MEMORY);
            assert_int_equal(atomic_load(&in->live), live);
            if (run == 0) {
                most += atomic_load(&in->allocations) >= failing;
                assert_ok(in, load(in, name, NULL));
                assert_int_equal(count_files(in, name), 2);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(it_reports_all_along_and_can_be_cancelled_anywhere),
        FOLDER_TEST(a_planet_and_the_check_of_a_cover_can_be_cancelled),
        FOLDER_TEST(smoothing_can_be_cancelled),
        FOLDER_TEST(voxels_can_be_cancelled),
        FOLDER_TEST(the_cache_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
