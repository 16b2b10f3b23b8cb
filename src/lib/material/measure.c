/* What tilings and methods need to know of a material as a whole. */
#include "kernels/operators.h"
#include "material/prepare.h"

LOAM_VECTORISED(decode,
                (int plane, const uint32_t *first, const uint32_t *second, int count,
                 loam_texels *restrict texels),
                (plane, first, second, count, texels)) {
    float(*out)[LOAM_TEXEL_RUN] = texels->channels;
    for (int i = 0; plane == LOAM_PLANE_RED_GREEN && i < count; i++) {
        out[LOAM_RED][i] = vto_float(first[i] & 65535) * (1.0f / 65535);
        out[LOAM_GREEN][i] = vto_float(first[i] >> 16) * (1.0f / 65535);
        out[LOAM_BLUE][i] = vto_float(second[i] & 65535) * (1.0f / 65535);
        out[LOAM_LUMA][i] = loam_luma(out[LOAM_RED][i], out[LOAM_GREEN][i], out[LOAM_BLUE][i]);
    }
    for (int i = 0; plane == LOAM_PLANE_SURFACE && i < count; i++) {
        float nx = vto_float(first[i] & 255) * (1.0f / 255) * 2 - 1;
        float ny = vto_float(first[i] >> 8 & 255) * (1.0f / 255) * 2 - 1;
        float per_z = loam_normal_per_z(nx, ny);
        out[LOAM_SLOPE_X][i] = nx * per_z;
        out[LOAM_SLOPE_Y][i] = ny * per_z;
        out[LOAM_ROUGHNESS][i] = vto_float(first[i] >> 16 & 255) * (1.0f / 255);
        out[LOAM_OCCLUSION][i] = vto_float(first[i] >> 24) * (1.0f / 255);
    }
    for (int i = 0; plane == LOAM_PLANE_RELIEF && i < count; i++) {
        out[LOAM_METALNESS][i] = vto_float(first[i] >> 16 & 255) * (1.0f / 255);
        out[LOAM_HEIGHT][i] = vto_float(first[i] & 65535) * (1.0f / 65535);
    }
}

void loam_texels_decode(loam_isa isa, int plane, uint32_t *const *planes, int first, int count,
                        loam_texels *texels) {
    decode(isa, plane, planes[0] + first, plane == LOAM_PLANE_RED_GREEN ? planes[1] + first : NULL,
           count, texels);
}

/* In lanes, so that the compiler can use vector instructions. Counting from the first value keeps
 * the sums small, and a flat map's mean exact. */
LOAM_VECTORISED(add_values, (loam_moments *restrict so_far, float *restrict values, int count),
                (so_far, values, count)) {
    enum {
        LANES = 8
    };
    float base = values[0], sum[LANES] = {0}, squares[LANES] = {0}, least[LANES], most[LANES];
    for (int i = count; i % LANES != 0; i++)
        values[i] = base;
    for (int k = 0; k < LANES; k++)
        least[k] = most[k] = base;
    for (int i = 0; i < count; i += LANES) {
        LOAM_KEEP_LOOP
        for (int k = 0; k < LANES; k++) {
            float value = values[i + k];
            sum[k] += value - base;
            squares[k] += (value - base) * (value - base);
            least[k] = LOAM_MIN(least[k], value);
            most[k] = LOAM_MAX(most[k], value);
        }
    }
    so_far->sum += (double)base * count;
    so_far->squares += (double)base * base * count;
    for (int k = 0; k < LANES; k++) {
        so_far->sum += sum[k];
        so_far->squares += squares[k] + 2.0 * base * sum[k];
        so_far->least = LOAM_MIN(so_far->least, least[k]);
        so_far->most = LOAM_MAX(so_far->most, most[k]);
    }
}

LOAM_VECTORISED(add_roughness, (const uint32_t *texels, int count, loam_roughness *row),
                (texels, count, row)) {
    uint32_t sum = 0, most = 0;
    for (int i = 0; i < count; i++) {
        sum += texels[i] >> 16 & 255;
        most = LOAM_MAX(most, texels[i] >> 16 & 255);
    }
    *row = (loam_roughness){sum, most};
}

static void measure_texels(loam_isa isa, int plane, uint32_t *const *planes, int width,
                           loam_moments *moments) {
    for (int k = 0; k <= LOAM_LUMA; k++)
        if (loam_channel_plane(k) == plane)
            moments[k] = (loam_moments){0, 0, INFINITY, -INFINITY};
    loam_texels texels;
    for (int x = 0; x < width; x += LOAM_TEXEL_RUN) {
        int count = LOAM_MIN(width - x, LOAM_TEXEL_RUN);
        loam_texels_decode(isa, plane, planes, x, count, &texels);
        for (int k = 0; k <= LOAM_LUMA; k++)
            if (loam_channel_plane(k) == plane)
                add_values(isa, &moments[k], texels.channels[k], count);
    }
}

void loam_measure_row(const loam_preparation *job, int level, int plane, int y,
                      uint32_t *const *planes) {
    int width = job->material->mips[level].width;
    if (plane == LOAM_PLANE_SURFACE)
        add_roughness(job->isa, planes[0], width, &job->roughness[level][y]);
    if (level == 0)
        measure_texels(job->isa, plane, planes, width, job->moments[y]);
}

/* With the sums divided by the texels. */
static loam_moments sum_rows(const loam_preparation *job, int channel) {
    const loam_mip *mip = &job->material->mips[0];
    int plane = loam_channel_plane(channel);
    if (!loam_material_has_plane(job->material, plane)) {
        uint32_t texel = loam_mip_texel(&(loam_mip){0}, plane, 0);
        loam_moments plain[LOAM_LUMA + 1];
        measure_texels(job->isa, plane, (uint32_t *[]){&texel, &texel}, 1, plain);
        return plain[channel];
    }
    loam_moments all = {0, 0, INFINITY, -INFINITY};
    for (int y = 0; y < mip->height; y++) {
        loam_moments row = job->moments[y][channel];
        all = (loam_moments){all.sum + row.sum, all.squares + row.squares,
                             LOAM_MIN(all.least, row.least), LOAM_MAX(all.most, row.most)};
    }
    all.sum /= (double)mip->width * mip->height;
    all.squares /= (double)mip->width * mip->height;
    return all;
}

static float deviation(loam_moments of) {
    return of.most > of.least ? (float)sqrt(fmax(of.squares - of.sum * of.sum, 0)) : 0;
}

/* Mips are rougher than level 0. Raises `most` to this one's, and returns its mean in 16 bits. */
static uint32_t sum_roughness(const loam_preparation *job, int level, float *most) {
    if (!loam_material_has_plane(job->material, LOAM_PLANE_SURFACE))
        return 257 * (LOAM_PLAIN_SURFACE >> 16 & 255);
    const loam_mip *mip = &job->material->mips[level];
    uint64_t sum = 0;
    for (int y = 0; y < mip->height; y++) {
        sum += job->roughness[level][y].sum;
        *most = LOAM_MAX(*most, (float)job->roughness[level][y].most * (1.0f / 255));
    }
    return (uint32_t)(257.0 * (double)sum / mip->width / mip->height + 0.5);
}

void loam_material_measure(loam_preparation *job) {
    loam_material *material = job->material;
    loam_material_info *info = &material->info;
    for (int k = 0; k < LOAM_CHANNEL_COUNT; k++) {
        loam_moments all = sum_rows(job, k);
        material->mean[k] = (float)all.sum;
        material->deviation[k] = deviation(all);
        material->least[k] = all.least;
        material->most[k] = all.most;
    }
    material->luma_deviation = deviation(sum_rows(job, LOAM_LUMA));
    loam_material_summarise(material);
    if (info->maps & LOAM_MAP_NORMAL)
        info->tilt = loam_rule_slope(material->mean[LOAM_SLOPE_X], material->mean[LOAM_SLOPE_Y]);
    for (int level = 0; level < LOAM_TABLE_HEIGHT; level++)
        material->table.planes[1][level] =
            sum_roughness(job, LOAM_MIN(level, info->levels - 1), &material->most[LOAM_ROUGHNESS]);
}
