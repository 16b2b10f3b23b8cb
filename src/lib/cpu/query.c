/* Point queries: each position is a block of one pixel. */
#include "cpu/bake.h"
#include "kernels/operators.h"
#include "rules/program.h"
#include "surface/voxels.h"
#include "world/assemble.h"

enum {
    POINTS_PER_ITEM = 64
};

typedef struct query {
    const loam_world *world;
    loam_query_desc desc;
} query;

static loam_status answer_ground(const query *job, const loam_sites *sites, size_t index,
                                 loam_arena *arena, loam_error *error) {
    loam_ground ground;
    LOAM_TRY(loam_ground_measure(job->world->info.surface, sites, LOAM_MEASURES_SHAPE, &ground,
                                 arena, error));
    if (job->desc.altitude)
        job->desc.altitude[index] = ground.planes[LOAM_MEASURE_ALTITUDE][0];
    if (job->desc.slope)
        job->desc.slope[index] = loam_rule_slope(ground.planes[LOAM_MEASURE_RISE_X][0],
                                                 ground.planes[LOAM_MEASURE_RISE_Z][0]);
    return LOAM_OK;
}

static loam_status answer_off(const loam_surface *surface, const loam_sites *sites, bool *off,
                              loam_arena *arena, loam_error *error) {
    const loam_surface_info *info = &surface->info;
    double x = sites->x[0], y = sites->y[0];
    *off = !surface->ops->locate && (x < 0 || y < 0 || x > info->width || y > info->depth);
    if (info->kind != LOAM_SURFACE_VOXELS)
        return LOAM_OK;
    const voxel_spot *spot;
    LOAM_TRY(loam_voxels_spots(surface, sites, &spot, arena, error));
    *off = spot->face == LOAM_FACE_MAP;
    return LOAM_OK;
}

static loam_status answer_shares(const query *job, const loam_block *block, size_t index,
                                 loam_arena *arena, loam_error *error) {
    int count = job->world->info.layer_count;
    uint16_t shares[LOAM_MAX_LAYERS];
    loam_image images[LOAM_MAX_LAYERS];
    for (int i = 0; i < count; i++) {
        shares[i] = 0;
        images[i] = (loam_image){&shares[i], 1, 1, 1, LOAM_U16, 0};
    }
    LOAM_TRY(
        loam_block_blend(job->world, block, 0, &(loam_bake_desc){.shares = images}, arena, error));
    int visible = 0;
    for (int i = 0; i < count; i++) {
        if (job->desc.shares)
            job->desc.shares[index * (size_t)count + (size_t)i] = (float)shares[i] / 65535;
        if (shares[i] > shares[visible])
            visible = i;
    }
    if (job->desc.visible)
        job->desc.visible[index] = visible;
    return LOAM_OK;
}

/* A copy of the world whose painting is the weights given. */
static loam_status give_weights(const loam_world **world, const float *given, loam_arena *arena,
                                loam_error *error) {
    const loam_rules *rules = &(*world)->rules;
    if (rules->voxels)
        return loam_invalid(error, "a voxel world's weights come from its voxels: for a smooth "
                                   "mesh, give weights to a canvas's layers");
    loam_world *copy = LOAM_TAKE(arena, loam_world, 1);
    loam_step *steps = LOAM_TAKE(arena, loam_step, rules->program.count + rules->layer_count + 1);
    if (!copy || !steps)
        return loam_no_memory(error);
    int count = 0;
    for (int i = 0; i < rules->program.count; i++)
        if (loam_step_belongs(rules, &rules->program.steps[i], true))
            steps[count++] = rules->program.steps[i];
    for (int i = 0; i < rules->layer_count; i++) {
        if (rules->layers[i].over)
            continue;
        if (!(given[i] >= 0 && given[i] <= 1e30f))
            return loam_invalid(error, "layer %d is given the weight %g: give 0 or more", i,
                                given[i]);
        steps[count++] = (loam_step){LOAM_STEP_SPLAT, i, .amount = &given[i]};
    }
    steps[count++] = (loam_step){LOAM_STEP_LAY, .bottom = true};
    *copy = **world;
    copy->rules.program = (loam_program){steps, count, rules->program.planes};
    *world = copy;
    return LOAM_OK;
}

static loam_status answer(const query *job, size_t index, loam_arena *arena, loam_error *error) {
    const loam_world *world = job->world;
    const loam_surface *surface = world->info.surface;
    const double *position = job->desc.positions + 3 * index;
    if (!(fabs(position[0]) + fabs(position[1]) + fabs(position[2]) < LOAM_MAX_METRES))
        return loam_invalid(error, "position %zu is not a finite place", index);

    double footprint = job->desc.footprint, place[2], x[LOAM_LANES];
    surface->ops->map(surface, position, place);
    for (int i = 0; i < LOAM_LANES; i++)
        x[i] = place[0];
    loam_sites sites = {.width = 1,
                        .height = 1,
                        .pitch = LOAM_LANES,
                        .x = x,
                        .y = &place[1],
                        .spacing = {footprint, footprint},
                        .position = surface->ops->locate ? position : NULL};
    double corner[2] = {place[0] - footprint / 2, place[1] - footprint / 2};
    surface->ops->anchor(surface, LOAM_FACE_MAP, corner, sites.anchor);
    if (job->desc.off_surface)
        LOAM_TRY(answer_off(surface, &sites, &job->desc.off_surface[index], arena, error));
    if (job->desc.altitude || job->desc.slope)
        LOAM_TRY(answer_ground(job, &sites, index, arena, error));

    const float *given = job->desc.given_weights;
    if (given)
        LOAM_TRY(
            give_weights(&world, given + index * (size_t)world->info.layer_count, arena, error));
    loam_bands bands;
    LOAM_TRY(loam_bands_weigh(world, &sites, NULL, job->desc.season, &bands, arena, error));
    for (int i = 0, count = world->info.layer_count; job->desc.weights && i < count; i++) {
        const float *weight = bands.painted.planes[i];
        job->desc.weights[index * (size_t)count + (size_t)i] = weight ? *weight : 0;
    }
    if (!job->desc.shares && !job->desc.visible)
        return LOAM_OK;
    loam_block block = {0};
    LOAM_TRY(loam_block_assemble(world, &sites, &bands, &block, arena, error));
    return answer_shares(job, &block, index, arena, error);
}

static loam_status answer_some(void *data, loam_arena *arena, int64_t item, loam_error *error) {
    const query *job = data;
    int64_t end = LOAM_MIN((item + 1) * POINTS_PER_ITEM, job->desc.count);
    for (int64_t index = item * POINTS_PER_ITEM; index < end; index++) {
        loam_arena_clear(arena);
        LOAM_TRY(answer(job, (size_t)index, arena, error));
    }
    return LOAM_OK;
}

loam_status loam_world_query(const loam_world *world, const loam_query_desc *desc,
                             loam_error *error) {
    if (!world)
        return loam_invalid(error, "the world is NULL");
    query job = {.world = world};
    LOAM_TRY(loam_desc_read(&job.desc, sizeof job.desc, desc, "loam_query_desc", error));
    if (job.desc.count < 0 || (job.desc.count > 0 && !job.desc.positions))
        return loam_invalid(error, "count is %d: give that many positions", job.desc.count);
    if (!(job.desc.footprint >= 0 && job.desc.footprint < LOAM_MAX_METRES))
        return loam_invalid(error, "footprint is %g: give metres, or 0", job.desc.footprint);
    LOAM_TRY(loam_season_check(job.desc.season, error));
    int64_t items = ((int64_t)job.desc.count + POINTS_PER_ITEM - 1) / POINTS_PER_ITEM;
    return loam_parallel_arenas(world->context, items, answer_some, &job, NULL, error);
}
