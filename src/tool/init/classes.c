/* Places layers by a colour map: soft k-means in log colour, with the picture's hill shading taken
 * out. Unmixing each pixel by least squares would fit better, and look like confetti up close. */
#include "init/init.h"

#include <loam/internal/srgb.h>
#include <loam/io/splat.h>

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SIDE = 1024,
    SAMPLES = 16384, /* that the classes are fitted to */
    ROUNDS = 12
};

/* Shadows change brightness and not hue, so hue counts for more. */
static const float chroma_weight = 4;
/* Some of every class lies everywhere, for patches of it to show. */
static const float least_weight = 0.05f;

typedef struct pixel {
    float light[3], rise[2];
    float feature[3]; /* brightness, red over green, blue over green */
} pixel;

typedef struct picture {
    pixel *pixels;
    int width, height, count, step;
    float centres[INIT_CLASSES][3];
} picture;

static loam_status read_picture(const init_project *project, picture *made) {
    tool_run *tool = project->tool;
    const char *path = init_path(project, init_tiles_path(project, project->color_map->path));
    loam_elevation_desc desc = {.struct_size = sizeof desc,
                                .path = path,
                                .flip_tiles =
                                    project->color_map->tiled && project->ground.flipped_tiles,
                                .progress = tool_progress(tool, "reading", 0, 1),
                                .channel = "r"};
    loam_channel channel;
    LOAM_TRY(loam_mask_open(tool->context, &desc, &channel, tool->error));
    const loam_image *image = &channel.image;
    int box = (LOAM_MAX(image->width, image->height) - 1) / MOST_SIDE + 1;
    int across = LOAM_MIN(box, image->width), down = LOAM_MIN(box, image->height);
    *made = (picture){.width = image->width / across, .height = image->height / down};
    made->count = made->width * made->height;
    made->step = made->count / SAMPLES | 1;
    made->pixels = tool_allocate(tool, (size_t)made->count, sizeof *made->pixels);
    bool linear = loam_path_has_extension(path, "exr");
    float *row = tool_allocate(tool, (size_t)image->width, sizeof *row);
    for (int k = 0; k < 3; k++) {
        channel.index = image->channels > 2 ? k : 0;
        for (int y = 0; y < made->height * down && !tool_cancelled(); y++) {
            loam_channel_read_row(&channel, y, row);
            for (int x = 0; x < made->width * across; x++)
                made->pixels[y / down * made->width + x / across].light[k] +=
                    fminf(fmaxf(row[x], 0), 1) / (float)(across * down);
        }
        for (pixel *it = made->pixels; it < made->pixels + made->count && !linear; it++)
            it->light[k] = loam_srgb_to_linear(it->light[k]);
    }
    loam_image_release(tool->context, &channel.image);
    return tool_step(tool, "reading", 1);
}

static loam_status read_rises(const init_project *project, loam_elevation *elevation,
                              const picture *made) {
    const loam_elevation_info *ground = &project->ground;
    int columns = ground->columns;
    if (columns < 2 || ground->rows < 2)
        return LOAM_OK;
    float *rows = tool_allocate(project->tool, 2 * (size_t)columns, sizeof *rows);
    double cell[2] = {ground->width / (columns - 1), ground->depth / (ground->rows - 1)};
    for (int y = 0; y < made->height; y++) {
        int top = (int)((y + 0.5) / made->height * (ground->rows - 1));
        LOAM_TRY(loam_elevation_read(elevation, 0, top, columns, 2, rows, project->tool->error));
        for (int x = 0; x < made->width; x++) {
            const float *a = rows + (int)((x + 0.5) / made->width * (columns - 1)),
                        *b = a + columns;
            float *rise = made->pixels[y * made->width + x].rise;
            rise[0] = (float)((a[1] + b[1] - a[0] - b[0]) / (2 * cell[0]));
            rise[1] = (float)((b[0] + b[1] - a[0] - a[1]) / (2 * cell[1]));
        }
    }
    return LOAM_OK;
}

static double steepness(const pixel *it) {
    return hypotf(it->rise[0], it->rise[1]);
}

/* The sun's shading is what the brightness has in common with each part of the ground's normal. */
static void find_features(const picture *made) {
    double mean = 0, products[2] = {0}, squares[2] = {1e-9, 1e-9};
    for (pixel *it = made->pixels; it < made->pixels + made->count; it++) {
        float logs[3];
        for (int k = 0; k < 3; k++)
            logs[k] = logf(it->light[k] + 0.004f);
        it->feature[0] = (logs[0] + logs[1] + logs[2]) / 3;
        it->feature[1] = chroma_weight * (logs[0] - logs[1]);
        it->feature[2] = chroma_weight * (logs[2] - logs[1]);
        mean += (double)it->feature[0] / made->count;
    }
    for (int pass = 0; pass < 2; pass++)
        for (pixel *it = made->pixels; it < made->pixels + made->count; it++)
            for (int k = 0; k < 2; k++) {
                double lean = it->rise[k] / sqrt(1 + steepness(it) * steepness(it));
                if (pass == 1) {
                    it->feature[0] -= (float)(lean * products[k] / squares[k]);
                    continue;
                }
                products[k] += lean * (it->feature[0] - mean);
                squares[k] += lean * lean;
            }
}

/* Returns the squared distance to the nearest class. */
static float weigh(const picture *made, const pixel *it, float spread,
                   float weights[INIT_CLASSES]) {
    float nearest = INFINITY, sum = 0;
    for (int c = 0; c < INIT_CLASSES; c++) {
        weights[c] = 0;
        for (int k = 0; k < 3; k++)
            weights[c] += powf(it->feature[k] - made->centres[c][k], 2);
        nearest = fminf(nearest, weights[c]);
    }
    for (int c = 0; c < INIT_CLASSES; c++)
        sum += weights[c] = expf((nearest - weights[c]) / spread);
    for (int c = 0; c < INIT_CLASSES; c++)
        weights[c] /= sum;
    return nearest;
}

static int by_warmth(const void *first, const void *second) {
    const float *a = first, *b = second;
    return (a[0] + a[1] > b[0] + b[1]) - (a[0] + a[1] < b[0] + b[1]);
}

/* From dark green to pale red at first. Returns the mean squared distance from a pixel to its
 * class. */
static float fit_classes(tool_run *tool, picture *made) {
    int count = (made->count - 1) / made->step + 1;
    float(*sorted)[3] = tool_allocate(tool, (size_t)count, sizeof *sorted), spread = 0;
    for (int i = 0; i < 3 * count; i++)
        sorted[i / 3][i % 3] = made->pixels[(ptrdiff_t)(i / 3) * made->step].feature[i % 3];
    qsort(sorted, (size_t)count, sizeof *sorted, by_warmth);
    for (int i = 0; i < 3 * INIT_CLASSES; i++)
        made->centres[i / 3][i % 3] = sorted[count * (2 * (i / 3) + 1) / (2 * INIT_CLASSES)][i % 3];
    for (int round = 0; round < ROUNDS; round++) {
        float sums[INIT_CLASSES][4] = {{0}}, weights[INIT_CLASSES];
        spread = 1e-6f;
        for (int i = 0; i < made->count; i += made->step) {
            spread += weigh(made, &made->pixels[i], 0.01f, weights) / (float)count;
            for (int k = 0; k < 4 * INIT_CLASSES; k++)
                sums[k / 4][k % 4] +=
                    weights[k / 4] * (k % 4 < 3 ? made->pixels[i].feature[k % 4] : 1);
        }
        for (int k = 0; k < 3 * INIT_CLASSES; k++)
            if (sums[k / 3][3] > 1e-3f)
                made->centres[k / 3][k % 3] = sums[k / 3][k % 3] / sums[k / 3][3];
    }
    return spread;
}

/* Weighted sums of the linear colour and of the steepness, and the weight. */
typedef struct tally {
    double light[3], steepness, weight;
} tally;

static void add(tally *sum, const pixel *it, double weight) {
    for (int k = 0; k < 3; k++)
        sum->light[k] += weight * it->light[k];
    sum->steepness += weight * steepness(it);
    sum->weight += weight;
}

static void mean_color(const tally *sum, double srgb[3]) {
    for (int k = 0; k < 3; k++)
        srgb[k] = loam_linear_to_srgb((float)(sum->light[k] / fmax(sum->weight, 1e-30)));
}

static init_kind guess_kind(const tally *own, const tally *all, const double srgb[3]) {
    if (fmin(srgb[0], srgb[2]) > 0.75)
        return INIT_SNOW;
    if (srgb[1] > 0.95 * srgb[0])
        return INIT_GRASS;
    if (own->steepness * all->weight > 1.3 * all->steepness * own->weight)
        return INIT_ROCK;
    return own->light[0] * all->weight > 1.2 * all->light[0] * own->weight ? INIT_SAND : INIT_SOIL;
}

static void write_classes(init_project *project, const picture *made, float spread) {
    uint8_t *out = tool_allocate(project->tool, (size_t)made->count, INIT_CLASSES);
    project->class_image = (loam_image){out, made->width, made->height, INIT_CLASSES, LOAM_U8, 0};
    tally sums[INIT_CLASSES] = {0}, all = {0}, cliffs = {0};
    for (const pixel *it = made->pixels; it < made->pixels + made->count; it++) {
        float weights[INIT_CLASSES];
        weigh(made, it, 2 * spread, weights);
        for (int c = 0; c < INIT_CLASSES; c++) {
            add(&sums[c], it, weights[c] * weights[c]);
            *out++ = (uint8_t)lroundf(
                255 * (least_weight + (1 - INIT_CLASSES * least_weight) * weights[c]));
        }
        add(&all, it, 1);
        add(&cliffs, it, 1e-9 + pow(steepness(it), 3) * it->light[0]);
    }
    mean_color(&cliffs, project->cliff_color);
    for (int c = 0; c < INIT_CLASSES; c++) {
        init_class *class = &project->classes[project->class_count++];
        mean_color(&sums[c], class->color);
        class->kind = guess_kind(&sums[c], &all, class->color);
    }
}

loam_status init_classify(init_project *project) {
    tool_run *tool = project->tool;
    LOAM_TRY(tool_step(tool, "reading", 0));
    if (!project->color_map || project->painted_count > 0)
        return LOAM_OK;
    picture made = {0};
    LOAM_TRY(read_picture(project, &made));
    loam_elevation_desc quiet = project->asked;
    quiet.notes = (loam_notes){0};
    loam_elevation *elevation;
    LOAM_TRY(loam_elevation_open(tool->context, &quiet, &elevation, tool->error));
    loam_status status = read_rises(project, elevation, &made);
    loam_elevation_destroy(elevation);
    LOAM_TRY(status);
    find_features(&made);
    write_classes(project, &made, fit_classes(tool, &made));
    return tool_step(tool, "reading", 1);
}
