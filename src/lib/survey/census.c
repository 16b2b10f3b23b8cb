#include "rules/fields.h"
#include "survey/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = LOAM_PATCH_SIDE,
    SITES = LOAM_PATCH_SITES
};

/* Where the `index`th of `count` lines lies, from 0 to 1. Each is moved within its own strip by the
 * golden ratio, so that the lines do not fall in step with terraces, voxels or a mask's pattern. */
static double line_at(int index, int count) {
    return (index + fmod(0.5 + index * 0.6180339887498949, 1)) / count;
}

static void place_patch(loam_patch *patch, const loam_surface *surface, int left, int top,
                        int side) {
    const loam_surface_info *info = &surface->info;
    for (int i = 0; i < SIDE; i++) {
        double down = line_at(top + i, side);
        if (info->kind == LOAM_SURFACE_PLANET)
            down = acos(1 - 2 * down) / LOAM_PI;
        patch->x[i] = line_at(left + i, side) * info->width;
        patch->y[i] = down * info->depth;
    }
    /* A spacing of 0 asks for all the detail there is. */
    patch->sites =
        (loam_sites){.width = SIDE, .height = SIDE, .pitch = SIDE, .x = patch->x, .y = patch->y};
    patch->sites.strips = side;
    surface->ops->anchor(surface, LOAM_FACE_MAP, (double[]){patch->x[0], patch->y[0]},
                         patch->sites.anchor);
}

static loam_status measure_patch(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const loam_census *census = data;
    const loam_surface *surface = census->rules->surface;
    loam_patch *patch = &census->patches[index];
    return surface->ops->measure(surface, &patch->sites, &patch->ground, arena, error);
}

size_t loam_census_floats(const loam_rules *rules, int side) {
    size_t planes = 0;
    for (int k = 0; k < LOAM_MEASURE_COUNT; k++)
        planes += rules->measures >> k & 1;
    return planes * (size_t)side * (size_t)side;
}

loam_status loam_census_over(loam_census *census, const loam_rules *rules, int side, float *planes,
                             bool measured, loam_arena *arena, loam_error *error) {
    int across = side / SIDE;
    *census = (loam_census){rules, across * across, LOAM_TAKE(arena, loam_patch, across * across)};
    if (!census->patches || !planes)
        return loam_no_memory(error);
    for (int i = 0; i < census->count; i++) {
        loam_patch *patch = &census->patches[i];
        place_patch(patch, rules->surface, i % across * SIDE, i / across * SIDE, side);
        for (int k = 0; k < LOAM_MEASURE_COUNT; k++) {
            patch->ground.planes[k] = rules->measures >> k & 1 ? planes : NULL;
            planes += patch->ground.planes[k] ? SITES : 0;
        }
    }
    return loam_parallel_arenas(arena->context, measured ? 0 : census->count, measure_patch, census,
                                arena->progress, error);
}

loam_status loam_census_take(loam_census *census, const loam_rules *rules, int side,
                             loam_arena *arena, loam_error *error) {
    float *planes = LOAM_TAKE(arena, float, loam_census_floats(rules, side));
    return loam_census_over(census, rules, side, planes, false, arena, error);
}

double loam_patch_sum(const float *plane) {
    double sum = 0;
    for (int i = 0; plane && i < SITES; i++)
        sum += plane[i];
    return sum;
}

typedef struct counting {
    const loam_census *census;
    float season;
    double *sums; /* per patch and layer, so that they add up in one order on any threads */
} counting;

static loam_status count_patch(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const counting *job = data;
    const loam_rules *rules = job->census->rules;
    const loam_patch *patch = &job->census->patches[index];
    loam_weights weights;
    LOAM_TRY(loam_rules_apply(rules, &patch->sites, &patch->ground, job->season, &weights, arena,
                              error));
    for (int k = 0; k < rules->layer_count; k++)
        job->sums[index * rules->layer_count + k] = loam_patch_sum(weights.planes[k]);
    return LOAM_OK;
}

loam_status loam_census_coverage(const loam_census *census, float season, double *coverage,
                                 loam_arena *arena, loam_error *error) {
    int layers = census->rules->layer_count;
    loam_arena_mark mark = arena->top;
    counting job = {census, season, LOAM_TAKE(arena, double, census->count *layers)};
    if (!job.sums)
        return loam_no_memory(error);
    LOAM_TRY(loam_parallel_arenas(arena->context, census->count, count_patch, &job, NULL, error));
    for (int k = 0; k < layers; k++) {
        coverage[k] = 0;
        for (int i = 0; i < census->count; i++)
            coverage[k] += job.sums[i * layers + k];
        coverage[k] /= (double)census->count * SITES;
    }
    arena->top = mark;
    return LOAM_OK;
}

static int compare_floats(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

loam_status loam_census_sorted(const loam_census *census, const loam_condition *condition,
                               float *values, loam_arena *arena, loam_error *error) {
    loam_arena_mark mark = arena->top;
    for (int i = 0; i < census->count; i++) {
        const loam_patch *patch = &census->patches[i];
        const float *field;
        loam_field_query query = {census->rules,  condition, &patch->sites,
                                  &patch->ground, arena,     .error = error};
        LOAM_TRY(loam_field_read(&query, &field));
        memcpy(values + (ptrdiff_t)i * SITES, field, SITES * sizeof *field);
        arena->top = mark;
    }
    qsort(values, (size_t)census->count * SITES, sizeof *values, compare_floats);
    return loam_arena_report(arena, 0) ? LOAM_OK : loam_cancelled(error);
}
