/* Which material each mask and each channel of a splat map is for. */
#include "init/init.h"
#include "inspect/measure.h"

#include <loam/internal/readers.h>
#include <loam/io/splat.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_CHANNELS (4 * INIT_MAX_SPLATS)

/* The ground that a channel paints. Slope and altitude are in deviations from the whole map's. */
typedef struct painted {
    double cover, slope, altitude, color[3];
} painted;

static const char *label_of(const init_material *material) {
    return material->color ? material->color : material->source;
}

static init_material *material_for(init_project *project, const init_file *mask) {
    init_kind kind = INIT_PAVING;
    if (!init_mentions(mask->subject, "path trail"))
        init_kind_by_name(mask->subject, &kind);
    init_material *first = NULL, *end = project->materials + project->material_count;
    for (init_material *material = project->materials; material < end; material++) {
        const char *family = init_family(project->tool, loam_path_name(label_of(material)));
        if (material->kind != kind || (first && (material->mask || !strstr(mask->family, family))))
            continue;
        first = material;
    }
    if (first || project->material_count == INIT_MAX_MATERIALS)
        return first;
    project->materials[project->material_count++] = init_flat_material(kind);
    return end;
}

static void deal_masks(init_project *project) {
    for (init_file *file = project->files; file < project->files + project->file_count; file++) {
        init_material *material = file->mask ? material_for(project, file) : NULL;
        if (material && !material->mask)
            material->mask = file;
    }
}

static double sample(const loam_channel *channel, int i, int j) {
    const loam_image *image = &channel->image;
    double value = measure_texel(channel, (int)((i + 0.5) * image->width / INIT_GRID),
                                 (int)((j + 0.5) * image->height / INIT_GRID));
    return fmin(fmax(value, 0), 1);
}

static void standardise(float values[INIT_GRID][INIT_GRID]) {
    double sum = 0, squares = 0, count = INIT_GRID * INIT_GRID;
    for (int k = 0; k < INIT_GRID * INIT_GRID; k++)
        sum += values[k / INIT_GRID][k % INIT_GRID];
    for (int k = 0; k < INIT_GRID * INIT_GRID; k++)
        squares += pow(values[k / INIT_GRID][k % INIT_GRID] - sum / count, 2);
    for (int k = 0; k < INIT_GRID * INIT_GRID; k++) {
        float *value = &values[k / INIT_GRID][k % INIT_GRID];
        *value = squares > 0 ? (float)((*value - sum / count) / sqrt(squares / count)) : 0;
    }
}

/* Returns how much of the ground's slope and altitude the channels account for. */
static double survey(const init_project *project, const loam_channel *channels, int count,
                     const loam_image *picture, bool flipped, painted *found) {
    double explained = 0;
    for (int c = 0; c < count; c++) {
        painted sum = {0};
        for (int j = 0; j < INIT_GRID; j++)
            for (int i = 0, row = flipped ? INIT_GRID - 1 - j : j; i < INIT_GRID; i++) {
                double weight = sample(&channels[c], i, j);
                sum.cover += weight;
                sum.slope += weight * project->slopes[row][i];
                sum.altitude += weight * project->altitudes[row][i];
                for (int k = 0; k < 3 && picture->pixels; k++)
                    sum.color[k] += weight * sample(&(loam_channel){*picture, k, false}, i, j);
            }
        double all = fmax(sum.cover, 1e-9);
        found[c] = (painted){sum.cover / (INIT_GRID * INIT_GRID),
                             sum.slope / all,
                             sum.altitude / all,
                             {sum.color[0] / all, sum.color[1] / all, sum.color[2] / all}};
        explained += found[c].cover * (pow(found[c].slope, 2) + pow(found[c].altitude, 2));
    }
    return explained;
}

/* "slot2_albedo" and "02_rock" give their places; -1 for other names. */
static int place_in_name(const char *name) {
    size_t letters = strcspn(name, "0123456789");
    bool placed =
        letters == 0 ? strspn(name, "0123456789") <= 2 : init_mentions(name, "slot layer channel");
    return placed && name[letters] ? (int)strtol(name + letters, NULL, 10) % 1000 : -1;
}

static double affinity(const init_material *material, const painted *ground, bool pictured) {
    const double by_kind[INIT_KIND_COUNT] = {
        [INIT_SOIL] = 0.2,
        [INIT_GRASS] = 2 * ground->cover - 0.5 * ground->slope,
        [INIT_ROCK] = 1.5 * ground->slope,
        [INIT_SAND] = -ground->altitude - 0.3 * ground->slope - 0.3,
        [INIT_SNOW] = 1.5 * ground->altitude - 0.5 * ground->slope - 0.8,
        [INIT_PAVING] = -0.3 * ground->slope - 4 * ground->cover - 0.3,
        [INIT_WALL] = -2 - 4 * ground->cover};
    double apart = 0;
    for (int k = 0; k < 3 && pictured; k++)
        apart += pow(ground->color[k] - material->mean[k], 2);
    return by_kind[material->kind] - 8 * sqrt(apart) - 100 * material->flat -
           10 * (ground->cover == 0);
}

/* The best pair first. The materials that are left follow the painted ones. */
static void deal_channels(init_project *project, const painted *grounds, int count, bool pictured) {
    init_material pool[INIT_MAX_MATERIALS + MOST_CHANNELS], chosen[MOST_CHANNELS] = {0};
    int size = project->material_count, first_place = INT32_MAX;
    memcpy(pool, project->materials, (size_t)size * sizeof *pool);
    for (int i = 0; i < size; i++)
        first_place = LOAM_MIN(first_place, place_in_name(loam_path_name(label_of(&pool[i]))));
    for (int i = 0; i < LOAM_MAX(count, INIT_PAVING); i++)
        pool[size++] = init_flat_material((init_kind)(i % INIT_PAVING));
    for (int done = 0; done < count; done++) {
        int best[2] = {0, 0};
        double most = -INFINITY;
        for (int c = 0; c < count; c++)
            for (int i = 0; i < size && !chosen[c].source; i++) {
                if (!pool[i].source)
                    continue;
                bool placed =
                    first_place >= 0 && !pool[i].flat &&
                    place_in_name(loam_path_name(label_of(&pool[i]))) - LOAM_MIN(first_place, 1) ==
                        c;
                double fit = affinity(&pool[i], &grounds[c], pictured) + 50 * placed;
                if (fit > most) {
                    most = fit;
                    best[0] = c;
                    best[1] = i;
                }
            }
        chosen[best[0]] = pool[best[1]];
        pool[best[1]].source = NULL;
    }
    memcpy(project->materials, chosen, (size_t)count * sizeof *chosen);
    project->material_count = project->painted_count = count;
    for (int i = 0; i < size && project->material_count < INIT_MAX_MATERIALS; i++)
        if (pool[i].source && !pool[i].flat)
            project->materials[project->material_count++] = pool[i];
}

static void deal_splat(init_project *project, const loam_splat *splat, const loam_image *picture) {
    tool_run *tool = project->tool;
    int count;
    const loam_channel *channels = loam_splat_channels(splat, &count);
    painted grounds[2][MOST_CHANNELS];
    standardise(project->slopes);
    standardise(project->altitudes);
    double upright = survey(project, channels, count, picture, false, grounds[0]);
    bool flipped = survey(project, channels, count, picture, true, grounds[1]) > 2 * upright + 0.1;
    const char *name = project->splats[0]->path;
    /* Bare samples say nothing of their order, and Unity's start in the south. */
    bool bare = strcmp(project->ground.format, "raw") == 0 && project->ground.file_count == 1;
    project->asked.flip = flipped && bare;
    project->splat_flipped = flipped && !bare && !project->splats[0]->tiled;
    if (project->asked.flip || project->splat_flipped)
        tool_note(tool, "%s: fits the ground far better upside down, so the %s has `flip: true`",
                  name, bare ? "heightmap" : "splat map");
    while (count > 1 && grounds[flipped][count - 1].cover == 0)
        count--;
    deal_channels(project, grounds[flipped], count, picture->pixels != NULL);
    const char *order = "";
    for (int i = 0; i < count; i++)
        order = tool_format(tool, "%s%s%s", order, i ? ", " : "", label_of(&project->materials[i]));
    tool_note(
        tool,
        "%s: taken as the splat map%s. By the ground that they cover, its channels may be %s; "
        "reorder the layers if not",
        name,
        project->splat_count > 1 ? tool_format(tool, ", with %d more", project->splat_count - 1)
                                 : "",
        order);
    for (int i = 0; i < project->splat_count; i++)
        project->splats[i]->used = true;
}

loam_status init_paint(init_project *project) {
    tool_run *tool = project->tool;
    const char *paths[INIT_MAX_SPLATS];
    for (int i = 0; i < project->splat_count; i++)
        paths[i] = init_path(project, init_tiles_path(project, project->splats[i]->path));
    loam_elevation_desc layout = {.struct_size = sizeof layout,
                                  .flip_tiles = project->ground.flipped_tiles,
                                  .progress = tool_progress(tool, "reading", 0, 1)};
    loam_splat_desc desc = {sizeof desc, paths, project->splat_count, .notes = tool_notes(tool),
                            .layout = &layout};
    loam_splat *splat = NULL;
    if (project->splat_count > 0 &&
        loam_splat_read(tool->context, &desc, &splat, tool->error) != LOAM_OK)
        tool_warn(tool, "%s; left out", tool->error->message);
    loam_image picture = {0};
    if (splat && project->color_map && !project->color_map->tiled)
        loam_image_read_watched(tool->context, init_path(project, project->color_map->one),
                                tool_progress(tool, "reading", 0, 1), &picture, NULL, NULL);
    if (splat)
        deal_splat(project, splat, &picture);
    else
        deal_masks(project);
    loam_image_release(tool->context, &picture);
    loam_splat_destroy(splat);
    return LOAM_OK;
}
