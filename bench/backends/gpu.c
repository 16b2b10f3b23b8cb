/* The device's time for a frame of each method, by its own timestamps. */
#include "bench.h"

#include <stdio.h>

enum {
    MOST_REPEATS = 64
};

typedef struct gpu_times {
    double blend, transfer, whole;
    int batches;
} gpu_times;

static gpu_times time_device(loam_vulkan *vulkan, const bench_scene *scene, int batch_pixels,
                             int count) {
    loam_vulkan_world_desc desc = {sizeof desc, scene->world, batch_pixels};
    loam_vulkan_world *world;
    bench_check(loam_vulkan_world_create(vulkan, &desc, &world, &bench_error));
    bench_check(loam_vulkan_bake(world, &scene->bake, NULL, &bench_error));
    double blend[MOST_REPEATS], transfer[MOST_REPEATS], whole[MOST_REPEATS];
    loam_vulkan_timing timing = {.struct_size = sizeof timing};
    for (int i = 0; i < count; i++) {
        double start = bench_seconds();
        bench_check(loam_vulkan_bake(world, &scene->bake, &timing, &bench_error));
        whole[i] = bench_seconds() - start;
        blend[i] = timing.blend;
        transfer[i] = timing.transfer;
    }
    loam_vulkan_world_destroy(world);
    return (gpu_times){bench_median(blend, count), bench_median(transfer, count),
                       bench_median(whole, count), timing.batches};
}

/* The device's own times are those of one batch. The whole call is in the usual batches, which let
 * the host and the device work at once.
 *
 * A bake leaves a GPU idle most of the time, and after a second or two of that it lowers its clock
 * several times over. A device that has just been made runs at full speed, so each case gets one.
 * NVIDIA's driver stops loading after about thirty in one process. */
void bench_gpu_scene(const bench *b, bench_case c, const bench_scene *scene) {
    int count = b->repeats < MOST_REPEATS ? b->repeats : MOST_REPEATS;
    loam_vulkan *vulkan;
    bench_check(loam_vulkan_create(b->context, NULL, &vulkan, &bench_error));
    gpu_times one = time_device(vulkan, scene, 1 << 23, count);
    gpu_times usual = time_device(vulkan, scene, 0, count);
    loam_vulkan_destroy(vulkan);
    double cpu[MOST_REPEATS];
    for (int i = 0; i < count; i++) {
        double start = bench_seconds();
        bench_check(loam_world_bake(scene->world, &scene->bake, &bench_error));
        cpu[i] = bench_seconds() - start;
    }
    bench_print_case(c, scene);
    printf(" %9.3f %9.3f %7d %9.1f %9.1f\n", 1e3 * one.blend, 1e3 * one.transfer, usual.batches,
           1e3 * usual.whole, 1e3 * bench_median(cpu, count));
    fflush(stdout);
}

static void time_case(bench *b, bench_case c) {
    bench_scene scene = bench_scene_make(b, b->context, c, b->width, b->height);
    bench_gpu_scene(b, c, &scene);
    bench_scene_free(&scene);
}

void bench_gpu_heading(const bench *b) {
    loam_vulkan *vulkan;
    bench_check(loam_vulkan_create(b->context, NULL, &vulkan, &bench_error));
    loam_vulkan_info info = {.struct_size = sizeof info};
    loam_vulkan_describe(vulkan, &info);
    printf("%s: milliseconds per %d x %d frame, median of %d\n"
           "blend and transfer are the device's; bake and cpu are whole calls on %d threads\n",
           info.name, b->width, b->height, b->repeats, loam_context_threads(b->context));
    loam_vulkan_destroy(vulkan);
    bench_print_case((bench_case){0}, NULL);
    printf(" %9s %9s %7s %9s %9s\n", "blend", "transfer", "batches", "bake", "cpu");
}

void bench_gpu(bench *b) {
    bench_gpu_heading(b);
    for (int kind = 0; kind < 3; kind++)
        for (loam_method method = LOAM_METHOD_SETTLE; method <= LOAM_METHOD_LAPLACIAN; method++)
            time_case(b, (bench_case){method, LOAM_TILING_REPEAT, 2, kind == 0, kind == 2});
    time_case(b, (bench_case){LOAM_METHOD_LINEAR, LOAM_TILING_REPEAT, 4, false, true});
    for (loam_tiling tiling = LOAM_TILING_REPEAT; tiling <= LOAM_TILING_LAPLACIAN; tiling++)
        time_case(b, (bench_case){LOAM_METHOD_SETTLE, tiling, 8, true, true});
}
