/* The `near` field: metres to where an earlier layer lies, as a map for each condition. */
#include "base/image.h"
#include "rules/fields.h"
#include "rules/program.h"
#include "survey/survey.h"

enum {
    MOST_SIDE = 2048,
    BLOCK = 64,
    MOST_STRIDES = 256
};

typedef struct nearing {
    loam_rules rules; /* with just the steps that say where the layer lies */
    int layer;
    float least; /* of its weight, there */
    double cell[2], reach;
    loam_raster weights, distances, altitudes, result;
} nearing;

/* A layer with a rule lies where that holds, and one without where the layers before `asker` leave
 * it bare. */
static loam_status keep_steps(nearing *job, int asker, loam_arena *arena, loam_error *error) {
    const loam_program whole = job->rules.program;
    loam_program *kept = &job->rules.program;
    *kept = (loam_program){LOAM_TAKE(arena, loam_step, whole.count), 0, whole.planes};
    if (!kept->steps)
        return loam_no_memory(error);
    int group = -1, entered = -1;
    bool ruled = false;
    for (const loam_step *step = whole.steps; step < whole.steps + whole.count; step++) {
        if (step->action == LOAM_STEP_ENTER || step->action == LOAM_STEP_LEAVE)
            entered = step->action == LOAM_STEP_ENTER ? step->layer : -1;
        else if (step->action == LOAM_STEP_LAY && step->layer == job->layer && !step->bottom)
            ruled = true, group = entered;
    }
    job->least = ruled ? job->rules.layers[job->layer].amount / 2 : 0.5f;
    for (const loam_step *step = whole.steps; step < whole.steps + whole.count; step++) {
        bool of_group = step->action == LOAM_STEP_ENTER || step->action == LOAM_STEP_LEAVE;
        if (ruled ? step->layer == (of_group ? group : job->layer) : step->layer < asker)
            kept->steps[kept->count++] = *step;
    }
    return LOAM_OK;
}

static loam_status weigh_block(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const nearing *job = data;
    int across = (job->weights.width + BLOCK - 1) / BLOCK;
    int left = (int)index % across * BLOCK, top = (int)index / across * BLOCK;
    double x[BLOCK], y[BLOCK];
    for (int i = 0; i < BLOCK; i++) {
        x[i] = (left + i + 0.5) * job->cell[0];
        y[i] = (top + i + 0.5) * job->cell[1];
    }
    loam_sites sites = {BLOCK,  BLOCK,  BLOCK,
                        .x = x, .y = y, .spacing = {job->cell[0], job->cell[1]}};
    const loam_surface *surface = job->rules.surface;
    surface->ops->anchor(surface, LOAM_FACE_MAP, (double[]){x[0], y[0]}, sites.anchor);
    loam_ground ground;
    loam_weights weights;
    LOAM_TRY(loam_ground_measure(surface, &sites, job->rules.measures | 1 << LOAM_MEASURE_ALTITUDE,
                                 &ground, arena, error));
    LOAM_TRY(loam_rules_apply(&job->rules, &sites, &ground, 0, &weights, arena, error));
    const float *plane = weights.planes[job->layer];
    for (int j = 0; j < LOAM_MIN(BLOCK, job->weights.height - top); j++)
        for (int i = 0; i < LOAM_MIN(BLOCK, job->weights.width - left); i++) {
            ptrdiff_t at = (ptrdiff_t)(top + j) * job->weights.width + left + i;
            job->weights.values[at] = plane ? plane[j * BLOCK + i] : 0;
            job->altitudes.values[at] = ground.planes[LOAM_MEASURE_ALTITUDE][j * BLOCK + i];
        }
    return LOAM_OK;
}

/* Each cell takes the nearest of its neighbours' nearest cells, in a sweep down and one up
 * (Grevera's "dead reckoning", 2004). The layer's edge is half a cell from its last one. */
static void sweep(const nearing *job, int32_t *nearest) {
    int width = job->weights.width, count = width * job->weights.height;
    float *distances = job->distances.values;
    for (int at = 0; at < count; at++) {
        bool lies = job->weights.values[at] > 0 && job->weights.values[at] >= job->least;
        nearest[at] = lies ? at / width << 16 | at % width : -1;
        distances[at] = lies ? 0 : INFINITY;
    }
    for (int way = 1; way >= -1; way -= 2)
        for (int done = 0, at = way > 0 ? 0 : count - 1; done < count; done++, at += way) {
            int x = at % width, y = at / width;
            for (int k = 0; k < 4 && distances[at] > 0; k++) {
                int other_x = x + way * (k % 3 - 1),
                    other = at + way * (k % 3 - 1 - (k < 3) * width);
                if (other_x < 0 || other_x >= width || other < 0 || other >= count ||
                    nearest[other] < 0)
                    continue;
                double east = ((nearest[other] & 0xffff) - x) * job->cell[0];
                double south = ((nearest[other] >> 16) - y) * job->cell[1];
                if (east * east + south * south < distances[at]) {
                    distances[at] = (float)(east * east + south * south);
                    nearest[at] = nearest[other];
                }
            }
        }
    for (int at = 0; at < count; at++)
        distances[at] = (float)fmin(sqrtf(distances[at]) - job->cell[0] / 2, job->reach);
}

/* Strides up the slope, each as far as nothing lies, until it meets the layer or the top. */
static float climb(const nearing *job, double x, double y) {
    int width = job->weights.width, height = job->weights.height;
    double walked = 0, highest = -INFINITY;
    for (int i = 0; i < MOST_STRIDES && x >= 0 && y >= 0 && x < width && y < height; i++) {
        ptrdiff_t at = (ptrdiff_t)y * width + (int)x;
        const float *ground = &job->altitudes.values[at];
        double clear = job->distances.values[at];
        if (clear <= 0)
            return (float)(walked + clear);
        double east = (ground[x < width - 1] - ground[-(x >= 1)]) / job->cell[0];
        double south =
            (ground[y < height - 1 ? width : 0] - ground[y >= 1 ? -width : 0]) / job->cell[1];
        double steep = sqrt(east * east + south * south);
        if (walked + clear >= job->reach || steep == 0 || *ground < highest)
            break;
        highest = *ground;
        double stride = LOAM_CLAMP(clear / 2, job->cell[0], 4 * job->cell[0]);
        x += east / steep * stride / job->cell[0];
        y += south / steep * stride / job->cell[1];
        walked += stride;
    }
    return (float)job->reach;
}

static loam_status climb_row(void *data, loam_arena *arena, int64_t y, loam_error *error) {
    (void)arena, (void)error;
    const nearing *job = data;
    for (int x = 0; x < job->result.width; x++)
        job->result.values[y * job->result.width + x] = climb(job, x + 0.5, (double)y + 0.5);
    return LOAM_OK;
}

static loam_status make_map(nearing *job, bool uphill, loam_arena *arena, loam_error *error) {
    int width = job->result.width, height = job->result.height;
    int32_t *nearest = LOAM_TAKE(arena, int32_t, loam_raster_count(job->result));
    job->distances = job->result;
    if (!nearest || !loam_raster_take(&job->weights, width, height, arena) ||
        !loam_raster_take(&job->altitudes, width, height, arena))
        return loam_no_memory(error);
    int blocks = (width + BLOCK - 1) / BLOCK * ((height + BLOCK - 1) / BLOCK);
    LOAM_TRY(
        loam_parallel_arenas(arena->context, blocks, weigh_block, job, arena->progress, error));
    if (uphill) {
        job->distances = job->weights;
        /* Or the least dip, such as a spline makes at a cliff's foot, would end a climb. */
        if (!loam_raster_blur(job->altitudes, job->altitudes, 2, 2, LOAM_EDGES_CLAMP, arena))
            return loam_no_memory(error);
    }
    sweep(job, nearest);
    if (uphill)
        LOAM_TRY(
            loam_parallel_arenas(arena->context, height, climb_row, job, arena->progress, error));
    /* So that no cell shows in the outline. */
    return loam_raster_blur(job->result, job->result, 0.8, 0.8, LOAM_EDGES_CLAMP, arena)
               ? LOAM_OK
               : loam_no_memory(error);
}

loam_status loam_survey_near(const loam_rules *rules, loam_condition *condition, int asker,
                             uint64_t key, loam_arena *scratch, loam_error *error) {
    const loam_surface_info *info = &rules->surface->info;
    /* Twice as fine as the samples; on a canvas, as its masks. */
    double cell = fmax(info->spacing > 0         ? info->spacing / 2
                       : isinf(rules->detail[0]) ? 0
                                                 : rules->detail[0],
                       fmax(info->width, info->depth) / MOST_SIDE);
    int width = (int)LOAM_CLAMP(round(info->width / cell), 1, MOST_SIDE);
    int height = (int)LOAM_CLAMP(round(info->depth / cell), 1, MOST_SIDE);
    /* Far values would drag the blur, and cost the most to climb to. A power of two serves a
     * threshold while it is being tuned. */
    double reach = fmax(info->width, info->depth);
    if (rules->layers[asker].cover < 0)
        reach = fmin(reach, exp2(ceil(log2(1.5 * loam_condition_reach(condition, 1) + 2 * cell))));
    nearing job = {*rules, condition->layer, .cell = {info->width / width, info->depth / height},
                   .reach = reach};
    loam_arena_mark mark = scratch->top;
    LOAM_TRY(keep_steps(&job, asker, scratch, error));
    key = LOAM_KEY(loam_key_program(key, &job.rules), 'n', condition->layer, condition->uphill,
                   reach, width, height);
    job.result = (loam_raster){loam_edit_find(rules->edit, key), width, height};
    if (!job.result.values) {
        size_t size = loam_raster_count(job.result) * sizeof(float);
        if (!(job.result.values = loam_edit_add(rules->edit, key, size)))
            return loam_no_memory(error);
        LOAM_TRY(make_map(&job, condition->uphill, scratch, error));
    }
    scratch->top = mark;
    condition->mask = loam_channel_of_floats(job.result.values, width, height, width);
    return LOAM_OK;
}
