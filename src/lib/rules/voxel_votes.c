/* Runs the voxel operators at each site, and turns their votes into weights. */
#include "kernels/operators.h"
#include "rules/voxels.h"
#include "surface/cube.h"
#include "surface/voxels.h"

/* Positions count from a cell beside the site, so that floats hold them exactly enough. */
typedef struct neighbourhood {
    const voxel_grid *grid;
    const loam_voxel_rules *rules;
    int cell[3];
} neighbourhood;

LOAM_INLINE float loam_read_voxel(LoamHandle voxels, float x, float y, float z, float up) {
    const neighbourhood *near = voxels;
    int value = loam_grid_at(near->grid, near->cell[0] + (int)x, near->cell[1] + (int)y,
                             near->cell[2] + (int)z);
    return near->rules->kind_of[value][(int)up + 1];
}

/* clang-format off */
#include "kernels/subset_begin.inc"
#include "../../operators/voxels.glsl"
#include "kernels/subset_end.inc"
/* clang-format on */

enum {
    VOTERS = 4
};

typedef struct site_votes {
    int16_t kinds[VOTERS];
    float weights[VOTERS];
} site_votes;

/* The `voxel` method's own weights do not sum to 1. */
static void pick_band(site_votes *cast, int band) {
    float u = cast->weights[1], v = cast->weights[2];
    const float painted[] = {(1 - u) * (1 - v), u * (1 - v / 2), v * (1 - u / 2)};
    for (int k = 0; k < 3; k++)
        cast->weights[k] = band == 0 ? painted[k] : k == band - 1 ? cast->weights[k] : 0;
}

static site_votes vote(const loam_rules *rules, const voxel_spot *spot) {
    const loam_voxel_rules *voxels = rules->voxels;
    LoamVotes votes = {.own_weight = 1};
    if (spot->face != LOAM_FACE_MAP) {
        neighbourhood near = {&((const loam_voxels *)rules->surface)->grid, voxels, {0}};
        const double *out = loam_face_axes[spot->face][0];
        float at[3];
        for (int k = 0; k < 3; k++) {
            near.cell[k] = loam_voxel_cell(spot->at[k]);
            /* Rounding must not carry a site into the next voxel. */
            at[k] = (float)LOAM_CLAMP(spot->at[k] - near.cell[k], 0, 1 - 0x1p-24);
        }
        LoamVoxelFace face = loam_voxel_face(&near, at[0], at[1], at[2], (float)out[0],
                                             (float)out[1], (float)out[2]);
        votes = voxels->stairs ? loam_voxel_neighbours(&near, face, voxels->zone, voxels->corner)
                               : loam_voxel_votes(&near, face, voxels->zone);
    }
    site_votes cast = {{(int16_t)fabsf(votes.own), (int16_t)fabsf(votes.u), (int16_t)fabsf(votes.v),
                        (int16_t)fabsf(votes.corner)},
                       {votes.own_weight, votes.u_weight, votes.v_weight, votes.corner_weight}};
    if (voxels->stairs)
        pick_band(&cast, rules->voxel_band);
    return cast;
}

typedef struct tally {
    const loam_rules *rules;
    site_votes *votes;
    int count;
    loam_weights *weights;
    loam_arena *arena;
} tally;

static bool add_weight(const tally *t, float **plane, int site, float weight) {
    if (!*plane) {
        if (!(*plane = LOAM_TAKE(t->arena, float, t->count)))
            return false;
        memset(*plane, 0, (size_t)t->count * sizeof **plane);
    }
    (*plane)[site] += weight;
    return true;
}

/* Adds the votes of the faces that have this overlay. `stack` is what its rules give, or NULL if
 * there are none; what goes to layer 0 belongs to the face's own. */
static bool count_votes(const tally *t, int overlay, const loam_weights *stack) {
    const loam_voxel_rules *voxels = t->rules->voxels;
    for (int layer = 0; layer < (stack ? t->rules->layer_count : 1); layer++) {
        const float *part = stack ? stack->planes[layer] : NULL;
        for (int i = 0; i < t->count && (part || !stack); i++)
            for (int k = 0; k < VOTERS; k++) {
                const voxel_kind *kind = &voxels->kinds[t->votes[i].kinds[k]];
                float weight = t->votes[i].weights[k] * (part ? part[i] : 1);
                if (weight > 0 && kind->overlay == overlay &&
                    !add_weight(t, &t->weights->planes[layer > 0 ? layer : kind->base], i, weight))
                    return false;
            }
    }
    return true;
}

static loam_status cast_votes(tally *t, const loam_sites *sites, loam_error *error) {
    const voxel_spot *spots;
    LOAM_TRY(loam_voxels_spots(t->rules->surface, sites, &spots, t->arena, error));
    t->count = loam_sites_count(sites);
    if (!(t->votes = LOAM_TAKE(t->arena, site_votes, t->count)))
        return loam_no_memory(error);
    for (int i = 0; i < t->count; i++)
        t->votes[i] = i > 0 && sites->position ? t->votes[0] : vote(t->rules, &spots[i]);
    return LOAM_OK;
}

static int overlay_of(const tally *t, int site, int voter) {
    return t->rules->voxels->kinds[t->votes[site].kinds[voter]].overlay;
}

loam_status loam_voxel_rules_parts(const loam_run *run, float *parts[VOXEL_MOST_KINDS + 1]) {
    const loam_rules *rules = run->rules;
    tally t = {.rules = rules, .arena = run->arena};
    LOAM_TRY(cast_votes(&t, run->sites, run->error));
    for (int overlay = 0; overlay < rules->voxels->overlay_count; overlay++)
        parts[overlay] = NULL;
    for (int i = 0; i < t.count; i++)
        for (int k = 0; k < VOTERS; k++) {
            float weight = t.votes[i].weights[k];
            if (weight > 0 && !add_weight(&t, &parts[overlay_of(&t, i, k)], i, weight))
                return loam_no_memory(run->error);
        }
    return LOAM_OK;
}

loam_status loam_voxel_rules_run(const loam_run *run, loam_weights *weights) {
    const loam_rules *rules = run->rules;
    tally t = {.rules = rules, .weights = weights, .arena = run->arena};
    loam_weights_clear(weights, rules);
    LOAM_TRY(cast_votes(&t, run->sites, run->error));
    bool seen[VOXEL_MOST_KINDS + 1] = {0};
    for (int i = 0; i < t.count; i++)
        for (int k = 0; k < VOTERS; k++)
            seen[overlay_of(&t, i, k)] |= t.votes[i].weights[k] > 0;
    for (int overlay = 0; overlay < rules->voxels->overlay_count; overlay++) {
        if (!seen[overlay])
            continue;
        loam_weights stack;
        loam_run part = *run;
        part.only = &rules->voxels->overlays[overlay];
        if (overlay > 0)
            LOAM_TRY(loam_run_all(&part, &stack));
        if (!count_votes(&t, overlay, overlay > 0 ? &stack : NULL))
            return loam_no_memory(run->error);
    }
    return LOAM_OK;
}
