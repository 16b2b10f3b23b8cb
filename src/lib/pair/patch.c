/* The mips of one patch. They are filtered and rounded step for step as a material's are, since a
 * bright texel that rounds the other way can move a dark pixel beside it by several steps. */
#include "base/image.h"
#include "kernels/kernels.h"
#include "pair/pair.h"
#include "raster/raster.h"

#include <string.h>

/* The three channels of each picture, and then the mask. */
enum {
    MASK = 6,
    PLANES = 7,
    RING = 4
};

/* The part of one mip that the patch needs, in that mip's texels. It may reach past the picture. */
typedef struct mip_window {
    loam_rect rect;
    int pitch;
    float *ring[PLANES]; /* the latest RING rows */
    int made;            /* rows so far */
} mip_window;

typedef struct patch {
    const loam_pair *pair;
    const loam_kernels *kernels;
    mip_window mips[LOAM_PAIR_LEVELS + 1];
    loam_pair_mips kept;
    float *sums;
} patch;

static float *ring_row(const mip_window *mip, int plane, int row) {
    return mip->ring[plane] + (ptrdiff_t)(row % RING) * mip->pitch;
}

/* The mask clamps at each mip's own edges. */
static void clamp_row(float *row, int first, int count, int size) {
    for (int i = 0; i < -first; i++)
        row[i] = row[-first];
    for (int i = size - first; i < count; i++)
        row[i] = row[size - first - 1];
}

static void read_row(const patch *job, int row) {
    const loam_pair_desc *desc = &job->pair->desc;
    const mip_window *mip = &job->mips[0];
    loam_rect rect = mip->rect;
    int width = desc->color.width, height = desc->color.height, y = rect.y + row;
    loam_image_prefetch(&desc->mask.image, rect.x, y + LOAM_PAIR_AHEAD, rect.width);
    for (int picture = 0; picture < 2; picture++) {
        const loam_image *image = picture ? &desc->over : &desc->under;
        loam_image_prefetch(image, rect.x, y + LOAM_PAIR_AHEAD, rect.width);
        for (int i = 0, run; i < rect.width; i += run) {
            int x = loam_wrap(rect.x + i, width);
            run = LOAM_MIN(rect.width - i, width - x);
            float *rgb[3];
            for (int k = 0; k < 3; k++)
                rgb[k] = ring_row(mip, 3 * picture + k, row) + i;
            job->kernels->pair_decode(loam_image_at(image, x, loam_wrap(y, height)),
                                      image->channels, run, job->pair->linear, rgb);
        }
    }
    float *mask = ring_row(mip, MASK, row);
    int first = LOAM_MAX(rect.x, 0), count = LOAM_MIN(rect.x + rect.width, width) - first;
    loam_channel_read(&desc->mask, first, LOAM_CLAMP(y, 0, height - 1), count,
                      mask + first - rect.x);
    for (int i = 0; desc->mask.image.type == LOAM_F32 && i < count; i++)
        mask[first - rect.x + i] = LOAM_CLAMP(mask[first - rect.x + i], 0, 1);
    clamp_row(mask, rect.x, rect.width, width);
}

static void reduce_row(const patch *job, int level, int row) {
    static const float filters[2][4] = {{0, 0.5f, 0.5f, 0}, {0.125f, 0.375f, 0.375f, 0.125f}};
    const mip_window *mip = &job->mips[level], *finer = mip - 1;
    int finer_height = job->pair->desc.color.height >> (level - 1);
    for (int plane = 0; plane < PLANES; plane++) {
        const float *rows[RING];
        for (int k = 0; k < RING; k++) {
            int source = 2 * row + k;
            /* Rows of the mask past the picture hold no meaning, and are never read. */
            if (plane == MASK)
                source = LOAM_CLAMP(finer->rect.y + source, 0, finer_height - 1) - finer->rect.y;
            rows[k] = ring_row(finer, plane, source);
        }
        job->kernels->pair_reduce(rows, filters[job->pair->wide], mip->pitch, job->sums,
                                  ring_row(mip, plane, row));
    }
    clamp_row(ring_row(mip, MASK, row), mip->rect.x, mip->rect.width,
              job->pair->desc.color.width >> level);
}

/* Keeps what blending reads of a row: `over` less `under`, as their mips would store them, and the
 * mask. */
static void keep_row(const patch *job, int level, int row) {
    const mip_window *mip = &job->mips[level];
    const loam_pair_mip *kept = &job->kept.mips[level];
    int y = mip->rect.y + row - kept->rect.y, x = kept->rect.x - mip->rect.x;
    if (!kept->planes[0] || y < 0 || y >= kept->rect.height)
        return;
    ptrdiff_t at = (ptrdiff_t)y * kept->pitch;
    for (int k = 0; k < 3; k++)
        job->kernels->pair_subtract(ring_row(mip, k, row) + x, ring_row(mip, 3 + k, row) + x,
                                    kept->pitch, job->pair->stored, kept->planes[k] + at);
    memcpy(kept->planes[3] + at, ring_row(mip, MASK, row) + x, (size_t)kept->pitch * sizeof(float));
}

/* Streams the rows up through every mip, so that only a few of each are ever held. */
static void make_mips(patch *job) {
    for (int row = 0; row < job->mips[0].rect.height; row++) {
        read_row(job, row);
        job->mips[0].made++;
        for (int level = 1; level <= job->pair->levels; level++) {
            mip_window *mip = &job->mips[level];
            if (mip[-1].made != 2 * mip->made + RING)
                break;
            reduce_row(job, level, mip->made);
            keep_row(job, level, mip->made++);
        }
    }
}

static float *take_cleared(loam_arena *arena, int count) {
    /* Vectors run past the end of a row, and must find finite values there. */
    size_t padded = (size_t)count + LOAM_OVERREAD / sizeof(float);
    float *values = LOAM_TAKE(arena, float, padded);
    return values ? memset(values, 0, padded * sizeof *values) : NULL;
}

/* Sizes the mips from the coarsest down: each texel needs four of the mip below. */
static bool lay_out(patch *job, loam_rect rect, loam_arena *arena) {
    const loam_pair *pair = job->pair;
    for (int level = pair->levels; level >= 0; level--) {
        mip_window *mip = &job->mips[level];
        loam_pair_mip *kept = &job->kept.mips[level];
        kept->rect = (loam_rect){(rect.x >> level) - 1, (rect.y >> level) - 1,
                                 (rect.width >> level) + 2, (rect.height >> level) + 2};
        kept->pitch = loam_pad(kept->rect.width);
        kept->last_row = (pair->desc.color.height >> level) - 1;
        mip->rect = kept->rect;
        if (level < pair->levels)
            mip->rect = (loam_rect){2 * mip[1].rect.x - 1, 2 * mip[1].rect.y - 1,
                                    2 * mip[1].rect.width + 2, 2 * mip[1].rect.height + 2};
        mip->pitch = loam_pad(mip->rect.width);
        for (int plane = 0; plane < PLANES; plane++)
            if (!(mip->ring[plane] = take_cleared(arena, RING * mip->pitch)))
                return false;
        bool is_band = level > 0 && (!pair->skip_levels || level % 2 == 0 || level == pair->levels);
        for (int k = 0; is_band && k < 4; k++)
            if (!(kept->planes[k] = LOAM_TAKE(arena, float, kept->pitch * kept->rect.height)))
                return false;
    }
    return (job->sums = take_cleared(arena, job->mips[0].pitch + 3 * LOAM_LANES)) != NULL;
}

bool loam_pair_patch(const loam_pair *pair, loam_rect rect, loam_arena *arena) {
    patch job = {.pair = pair, .kernels = loam_kernels_of(arena->context)};
    if (pair->levels > 0) {
        if (!lay_out(&job, rect, arena))
            return false;
        make_mips(&job);
    }
    return job.kernels->pair_combine(pair, &job.kept, rect, arena);
}
