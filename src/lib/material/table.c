/* The `histogram` tiling's table: for each mip, brightness to a normal variable and back. */
#include "kernels/operators.h"
#include "material/prepare.h"

enum {
    ENTRIES = LOAM_TABLE_WIDTH
};

/* The table spans this many deviations either way. */
static const double reach = 4;

static double normal_quantile(double p) {
    double low = -reach, high = reach;
    for (int i = 0; i < 20; i++) {
        double middle = (low + high) / 2;
        *(0.5 * erfc(-middle / sqrt(2)) < p ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

LOAM_VECTORISED(find_places, (float *luma, int count, float mean, float scale),
                (luma, count, mean, scale)) {
    for (int i = 0; i < count; i++)
        luma[i] = loam_table_place((luma[i] - mean) * scale) * (ENTRIES - 1);
}

static void count_texels(const loam_preparation *job, int level, double *counts) {
    const loam_mip *mip = &job->material->mips[level];
    const float *mean = job->material->mean;
    float mean_luma = loam_luma(mean[LOAM_RED], mean[LOAM_GREEN], mean[LOAM_BLUE]);
    loam_texels texels;
    float *places = texels.channels[LOAM_LUMA];
    for (int y = 0; y < mip->height; y += loam_row_step(mip)) {
        uint32_t *planes[2] = {loam_held_row(job, level, LOAM_PLANE_RED_GREEN, y),
                               loam_held_row(job, level, LOAM_PLANE_BLUE_RANK, y)};
        for (int x = 0; x < mip->width; x += LOAM_TEXEL_RUN) {
            int count = LOAM_MIN(mip->width - x, LOAM_TEXEL_RUN);
            loam_texels_decode(job->isa, LOAM_PLANE_RED_GREEN, planes, x, count, &texels);
            find_places(job->isa, places, count, mean_luma,
                        loam_material_luma_scale(job->material));
            for (int i = 0; i < count; i++) {
                int entry = LOAM_CLAMP((int)places[i], 0, ENTRIES - 2);
                counts[entry] += (float)entry + 1 - places[i];
                counts[entry + 1] += places[i] - (float)entry;
            }
        }
    }
}

/* A coarse mip has few texels, and a table made of their spikes would posterise what lies between
 * them. The kernel's width is Silverman's rule of thumb. */
static void smooth(const double *counts, double *density) {
    double total = 0, sum = 0, squares = 0;
    for (int i = 0; i < ENTRIES; i++) {
        total += counts[i];
        sum += counts[i] * i;
        squares += counts[i] * i * i;
    }
    double deviation = sqrt(fmax(squares / total - sum * sum / (total * total), 0));
    double width = fmax(deviation * pow(total, -0.2), 1), kernel[ENTRIES], all = 0;
    for (int i = 0; i < ENTRIES; i++)
        kernel[i] = exp(-0.5 * i * i / (width * width));
    for (int i = 0; i < ENTRIES; i++) {
        density[i] = 0;
        for (int j = 0; j < ENTRIES; j++)
            density[i] += counts[j] * kernel[i > j ? i - j : j - i];
        all += density[i];
    }
    for (int i = 0; i < ENTRIES; i++)
        density[i] /= all;
}

static loam_status fill_row(void *data, int worker, int64_t level, loam_error *error) {
    (void)worker, (void)error;
    const loam_preparation *job = data;
    const loam_mip *table = &job->material->table;
    uint32_t *row = table->planes[0] + loam_mip_place(table, 0, (int)level);
    double counts[ENTRIES] = {0}, density[ENTRIES], gaussian[ENTRIES], below = 0;
    count_texels(job, (int)level, counts);
    smooth(counts, density);
    for (int i = 0; i < ENTRIES; i++) {
        gaussian[i] = normal_quantile(below + density[i] / 2);
        below += density[i];
    }
    /* The inverse stays within the brightnesses that occur. */
    int first = 0, last = ENTRIES - 1;
    while (counts[first] == 0)
        first++;
    while (counts[last] == 0)
        last--;
    for (int i = 0, entry = 0; i < ENTRIES; i++) {
        double wanted = (2.0 * i / (ENTRIES - 1) - 1) * reach;
        while (entry < ENTRIES - 2 && gaussian[entry + 1] < wanted)
            entry++;
        double rise = fmax(gaussian[entry + 1] - gaussian[entry], 1e-9);
        double place = entry + LOAM_CLAMP((wanted - gaussian[entry]) / rise, 0, 1);
        place = LOAM_CLAMP(place, first, last);
        row[i] = loam_quantise((float)(0.5 + gaussian[i] / (2 * reach)), 65535) |
                 loam_quantise((float)(place / (ENTRIES - 1)), 65535) << 16;
    }
    return LOAM_OK;
}

loam_status loam_material_tabulate(loam_preparation *job) {
    const loam_mip *table = &job->material->table;
    int levels = job->material->info.levels;
    LOAM_TRY(loam_parallel(job->arena.context, levels, fill_row, job,
                           loam_preparation_step(job, 0.03), job->error));
    for (int level = levels; level < LOAM_TABLE_HEIGHT; level++) {
        uint32_t *row = table->planes[0] + loam_mip_place(table, 0, level);
        memcpy(row, row - loam_mip_place(table, 0, 1), ENTRIES * sizeof *row);
    }
    return LOAM_OK;
}
