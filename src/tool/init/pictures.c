/* The pictures of the whole terrain: its colour map, splat maps and masks. */
#include "init/init.h"
#include "inspect/measure.h"

#include <loam/internal/readers.h>

#include <math.h>
#include <string.h>

#define SPLAT_WORDS "splat weight control alphamap alpha_map blendmap blend_map mixmap"
#define WHOLE_WORDS                                                                                \
    "colormap colourmap color_map colour_map satmap satellite sat. ortho imagery global macro "    \
    "basemap overlay terrain landscape"
#define OTHER_WORDS                                                                                \
    "preview thumb screenshot render icon logo shade hillshade light shadow flow slope sky water " \
    "minimap legend norm"

typedef struct look {
    bool grey, flat, tiles;
    bool weights; /* its channels sum to 1, and are far from equal */
    bool normals; /* they are unit vectors that point up */
    double aspect;
    int channels;
} look;

static loam_status look_at(const init_project *project, const init_file *file, look *seen) {
    tool_run *tool = project->tool;
    loam_image image;
    LOAM_TRY(loam_image_read_watched(tool->context, init_path(project, file->one),
                                     tool_progress(tool, "reading", 0, 1), &image, NULL,
                                     tool->error));
    float *row = tool_allocate(tool, 4 * (size_t)image.width, sizeof *row);
    double count = 0, colored = 0, summed = 0, pure = 0, upward = 0, deviation = 0;
    for (int y = 0; y < image.height && image.channels > 2; y += image.height / INIT_GRID + 1) {
        for (int c = 0; c < image.channels; c++)
            loam_channel_read_row(&(loam_channel){image, c, false}, y, row + c * image.width);
        for (const float *at = row; at < row + image.width; at++) {
            float red = at[0], green = at[image.width], blue = at[2 * image.width];
            count++;
            float sum = red + green + blue, most = fmaxf(red, fmaxf(green, blue));
            colored += most - fminf(red, fminf(green, blue)) > 0.01F;
            summed += fabsf(sum - 1) < 0.03F || fabsf(sum + at[3 * image.width] - 1) < 0.03F;
            pure += most > 0.7F * sum;
            float length = 2 * hypotf(hypotf(red - 0.5F, green - 0.5F), blue - 0.5F);
            upward += fabsf(length - 1) < 0.05F && blue > 0.5F;
        }
    }
    for (int c = 0; c < LOAM_MIN(image.channels, 3); c++)
        deviation += measure_statistics(&(loam_channel){image, c, false}).deviation;
    *seen = (look){.aspect = (double)image.width / image.height, .channels = image.channels};
    seen->grey = colored == 0;
    seen->flat = deviation < 0.01;
    seen->tiles = measure_tiles(&(loam_channel){image, image.channels > 2, false});
    seen->weights = summed > 0.95 * count && pure > 0.05 * count && deviation > 0.1;
    seen->normals = upward > 0.95 * count;
    loam_image_release(tool->context, &image);
    return LOAM_OK;
}

static bool has_role_from(const init_file *file, loam_role first) {
    for (loam_role role = first; role < LOAM_ROLE_COUNT; role++)
        if (loam_path_has_role(file->name, role))
            return true;
    return false;
}

/* Whether it is of the heightmap's own export: "Out_Color.png" or "color.png" beside "Out_Height".
 */
static bool is_heightmaps_twin(const init_file *file, const init_file *height) {
    return height && file->folder == height->folder &&
           (strcmp(file->family, height->family) == 0 || !file->family[0]);
}

/* Another set of maps has a height or a roughness of its own. */
static bool is_among_maps(const init_project *project, const init_file *file) {
    return init_sibling(project, file, LOAM_ROLE_HEIGHT) ||
           init_sibling(project, file, LOAM_ROLE_ROUGHNESS);
}

static bool names_a_kind(const init_file *file) {
    init_kind kind;
    return init_kind_by_name(file->subject, &kind) || init_mentions(file->subject, "path trail");
}

static int color_score(const init_file *file, const init_file *height, const look *seen) {
    init_kind kind;
    bool color = loam_path_has_role(file->name, LOAM_ROLE_COLOR);
    bool near = height && file->folder == height->folder;
    if (seen->flat || seen->normals || seen->channels < 3 ||
        (!color && (seen->grey || init_mentions(file->subject, OTHER_WORDS))))
        return 0;
    if (is_heightmaps_twin(file, height))
        return 4 + color;
    if (names_a_kind(file) || (!near && init_kind_by_name(loam_path_name(file->folder), &kind)))
        return 0;
    if (init_mentions(file->name, WHOLE_WORDS) || file->tiled)
        return near || !seen->tiles ? 3 : 2 * !init_mentions(file->name, "terrain landscape");
    return (near || !file->folder[0]) && (!seen->tiles || init_mentions(file->name, "texture."))
               ? 1 + color
               : 0;
}

static void add_splat(init_project *project, init_file *file) {
    const init_file *first = project->splats[0];
    file->terrains = true;
    /* Further maps differ from the first by a number alone. */
    size_t length = first ? strcspn(first->family, "0123456789") : 0;
    if (project->splat_count < INIT_MAX_SPLATS &&
        (!first || (first->folder == file->folder && strcmp(first->family, file->family) != 0 &&
                    length == strcspn(file->family, "0123456789") &&
                    strncmp(first->family, file->family, length) == 0)))
        project->splats[project->splat_count++] = file;
}

static bool is_mask(const init_file *file, const look *seen) {
    bool called_so = init_mentions(file->name, "mask weight splat");
    bool filed_so = init_mentions(loam_path_name(file->folder), "mask weight");
    return called_so ||
           (seen->grey && (seen->channels < 3 || !seen->tiles || file->tiled || filed_so));
}

loam_status init_find_pictures(init_project *project) {
    const loam_elevation_info *ground = &project->ground;
    init_file *end = project->files + project->file_count;
    const init_file *height = NULL;
    for (const init_file *file = project->files; file < end && !height; file++)
        height = file->used ? file : NULL;
    for (init_file *file = project->files; file < end; file++)
        file->terrains |= is_heightmaps_twin(file, height) && has_role_from(file, LOAM_ROLE_NORMAL);
    int best = 0;
    for (init_file *file = project->files; file < end; file++) {
        LOAM_TRY(tool_step(project->tool, "searching", 1));
        look seen = {.grey = true, .channels = 1};
        bool mask_map =
            init_mentions(file->name, "mask") && !init_sibling(project, file, LOAM_ROLE_COLOR);
        bool twin = is_heightmaps_twin(file, height);
        if (file->used ||
            (has_role_from(file, LOAM_ROLE_NORMAL) && !mask_map &&
             !(twin && init_mentions(file->name, "mask"))) ||
            (!twin && is_among_maps(project, file)))
            continue;
        loam_status status =
            loam_path_is_elevation(file->name) ? LOAM_OK : look_at(project, file, &seen);
        /* What the recipe holds must not depend on the memory that was free. */
        if (status == LOAM_ERROR_MEMORY || status == LOAM_ERROR_CANCELLED)
            return status;
        if (status != LOAM_OK)
            continue;
        bool color = loam_path_has_role(file->name, LOAM_ROLE_COLOR);
        bool fits = file->tiled || fabs(log(seen.aspect * ground->rows / ground->columns)) < 0.1;
        int score = fits ? color_score(file, height, &seen) : 0;
        if (!seen.grey && !color && !names_a_kind(file) &&
            ((seen.weights && fits) || init_mentions(file->name, SPLAT_WORDS))) {
            add_splat(project, file);
        } else if (!color && is_mask(file, &seen)) {
            file->terrains = true;
            file->mask = names_a_kind(file);
        } else {
            file->terrains = twin || score > 0;
            project->color_map = score > best ? file : project->color_map;
            best = LOAM_MAX(best, score);
        }
    }
    return LOAM_OK;
}
