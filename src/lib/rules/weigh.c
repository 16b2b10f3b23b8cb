/* Weights under pixels that are coarser than the rules' data: the mean of a finer grid of sites. */
#include "rules/rules.h"

#include <math.h>
#include <string.h>

enum {
    CHUNK = 64, /* finer sites each way that are evaluated at once */
    /* Beyond this many to a pixel each way, the data is sampled rather than covered: that adds a
     * little noise, but no bias. Masks are in memory, so covering them costs what reading them
     * does. */
    MOST_SITES = 16,
    MOST_MASK_SITES = CHUNK
};

static loam_status weigh_exactly(const loam_rules *rules, const loam_sites *sites, float season,
                                 loam_weights *weights, loam_arena *arena, loam_error *error) {
    loam_ground ground;
    LOAM_TRY(loam_ground_measure(rules->surface, sites, rules->measures, &ground, arena, error));
    return loam_rules_apply(rules, sites, &ground, season, weights, arena, error);
}

/* `split` places for each of `count` pixels, padded with the last. */
static void subdivide(const double *centres, int count, double spacing, int split, double *places) {
    for (int i = 0; i < CHUNK; i++) {
        int at = LOAM_MIN(i, count * split - 1);
        places[i] = centres[at / split] + spacing * ((at % split + 0.5) / split - 0.5);
        if (i > 0)
            places[i] = LOAM_MAX(places[i], places[i - 1]);
    }
}

static void average(const float *fine, const loam_sites *chunk, const int split[2], float *out,
                    int pitch) {
    float scale = 1 / (float)(split[0] * split[1]), sums[CHUNK];
    for (int j = 0; j < chunk->height; j += split[1], out += pitch) {
        memset(sums, 0, sizeof sums);
        for (int k = 0; k < split[1]; k++, fine += chunk->pitch)
            for (int i = 0; i < chunk->pitch; i++)
                sums[i] += fine[i];
        for (int i = 0, x = 0; i < chunk->width; x++) {
            float sum = 0;
            for (int k = 0; k < split[0]; k++)
                sum += sums[i++];
            out[x] = sum * scale;
        }
    }
}

loam_status loam_rules_weigh(const loam_rules *rules, const loam_sites *sites, float season,
                             loam_weights *weights, loam_arena *arena, loam_error *error) {
    int split[2], most = rules->masks_only ? MOST_MASK_SITES : MOST_SITES;
    for (int k = 0; k < 2; k++) {
        double needed = ceil(sites->spacing[k] / rules->detail[k] - 1e-6);
        split[k] = (int)LOAM_CLAMP(needed, 1, most);
    }
    if (split[0] * split[1] == 1 || sites->position)
        return weigh_exactly(rules, sites, season, weights, arena, error);

    size_t count = (size_t)loam_sites_count(sites);
    float *planes = LOAM_TAKE(arena, float, count *(size_t)rules->program.planes);
    if (!planes)
        return loam_no_memory(error);
    loam_weights_clear(weights, rules);
    loam_arena_mark mark = arena->top;
    double x[CHUNK], y[CHUNK];
    loam_sites chunk = *sites;
    chunk.x = x;
    chunk.y = y;
    chunk.spacing[0] /= split[0];
    chunk.spacing[1] /= split[1];
    for (int top = 0; top < sites->height; top += CHUNK / split[1]) {
        int rows = LOAM_MIN(sites->height - top, CHUNK / split[1]);
        subdivide(sites->y + top, rows, sites->spacing[1], split[1], y);
        chunk.height = rows * split[1];
        for (int left = 0; left < sites->width; left += CHUNK / split[0]) {
            int columns = LOAM_MIN(sites->width - left, CHUNK / split[0]);
            subdivide(sites->x + left, columns, sites->spacing[0], split[0], x);
            chunk.width = columns * split[0];
            chunk.pitch = loam_pad(chunk.width);
            loam_weights fine;
            LOAM_TRY(weigh_exactly(rules, &chunk, season, &fine, arena, error));
            for (int k = 0; k < rules->program.planes; k++) {
                if (!fine.planes[k])
                    continue;
                if (!weights->planes[k])
                    weights->planes[k] =
                        memset(planes + count * (size_t)k, 0, count * sizeof(float));
                average(fine.planes[k], &chunk, split,
                        weights->planes[k] + (ptrdiff_t)top * sites->pitch + left, sites->pitch);
            }
            arena->top = mark;
        }
    }
    return LOAM_OK;
}
