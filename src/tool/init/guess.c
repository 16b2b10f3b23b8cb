/* What a material is: by its name where that says, else by its colour. */
#include "init/init.h"

#include <loam/internal/readers.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROWS_READ 64

init_material init_flat_material(init_kind kind) {
    static const char *const colors[INIT_KIND_COUNT] = {"#6b5a45", "#5f7037", "#77726c", "#c2b08a",
                                                        "#eef2f6", "#8a8580", "#8f6f5c"};
    init_material material = {.source = colors[kind], .flat = true, .kind = kind};
    unsigned long bits = strtoul(colors[kind] + 1, NULL, 16);
    for (unsigned k = 0; k < 3; k++)
        material.mean[k] = (double)(bits >> (16 - 8 * k) & 255U) / 255;
    return material;
}

static init_kind kind_by_color(const double mean[3], bool is_ground) {
    double red = mean[0], green = mean[1], blue = mean[2];
    double most = fmax(red, fmax(green, blue)), least = fmin(red, fmin(green, blue));
    if (least > 0.72 && blue > 0.95 * red)
        return INIT_SNOW;
    if (green > 0.97 * red && green > 1.25 * blue)
        return INIT_GRASS;
    if (!is_ground && least > 0.8 * most)
        return INIT_ROCK;
    return most > 0.58 ? INIT_SAND : INIT_SOIL;
}

static void measure(tool_run *tool, const loam_image *color, double mean[3]) {
    float *row = tool_allocate(tool, (size_t)color->width, sizeof *row);
    int rows = LOAM_MIN(color->height, ROWS_READ);
    for (int k = 0; k < 3; k++) {
        loam_channel channel = {.image = *color, .index = color->channels > 2 ? k : 0};
        double sum = 0;
        for (int i = 0; i < rows; i++) {
            loam_channel_read_row(&channel, i * color->height / rows, row);
            for (int x = 0; x < color->width; x++)
                sum += fmin(fmax(row[x], 0), 1);
        }
        mean[k] = pow(sum / rows / color->width, color->type == LOAM_F32 ? 1 / 2.2 : 1);
    }
}

static void mark_used(const init_project *project, const loam_material_files *files) {
    for (loam_role role = 0; role < LOAM_ROLE_COUNT; role++) {
        loam_map_source map = {.struct_size = sizeof map};
        for (int i = 0; i < project->file_count && loam_material_files_source(files, role, &map);
             i++) {
            init_file *file = &project->files[i];
            if (strcmp(file->name, loam_path_name(map.path)) != 0)
                continue;
            const char *path = init_path(project, file->one);
            file->used |= strcmp(path, map.path) == 0 || loam_file_same(path, map.path);
        }
    }
}

static loam_status guess_material(const init_project *project, init_material *material) {
    tool_run *tool = project->tool;
    loam_map_choice choices[LOAM_ROLE_COUNT] = {
        {sizeof *choices, LOAM_ROLE_COLOR,
         .file = material->color ? init_path(project, material->color) : NULL}};
    loam_material_files_desc source = {.struct_size = sizeof source,
                                       .source = init_path(project, material->source),
                                       .choices = choices,
                                       .choice_count = 1};
    for (loam_role role = 0; role < LOAM_ROLE_COUNT; role++)
        if (material->omitted >> role & 1U)
            choices[source.choice_count++] = (loam_map_choice){sizeof *choices, role, .omit = true};
    loam_material_files *files;
    LOAM_TRY(loam_material_files_read_watched(
        tool->context, &source, tool_progress(tool, "reading", 0, 1), &files, tool->error));
    loam_material_desc maps = {.struct_size = sizeof maps};
    loam_map_source color = {.struct_size = sizeof color, .name = ""};
    loam_material_files_describe(files, &maps);
    loam_material_files_source(files, LOAM_ROLE_COLOR, &color);
    measure(tool, &maps.color, material->mean);
    const char *name = tool_format(
        tool, "%s %s", material->color ? "" : loam_path_name(material->source), color.name);
    material->lacks_normal = maps.height.image.pixels && !maps.normal.pixels;
    mark_used(project, files);
    loam_material_files_destroy(files);

    bool named = init_kind_by_name(name, &material->kind);
    if (!named)
        material->kind = kind_by_color(material->mean, init_mentions(name, "ground"));
    tool_note(tool, "%s: taken as %s, by its %s",
              material->color ? material->color : material->source, init_kind_name(material->kind),
              named ? "name" : "colour");
    return LOAM_OK;
}

loam_status init_guess(init_project *project) {
    tool_run *tool = project->tool;
    int kept = 0;
    for (int i = 0; i < project->material_count; i++) {
        LOAM_TRY(tool_step(tool, "reading", (double)i / project->material_count));
        loam_status status = guess_material(project, &project->materials[i]);
        if (status == LOAM_ERROR_MEMORY || status == LOAM_ERROR_CANCELLED)
            return status;
        if (status == LOAM_OK)
            project->materials[kept++] = project->materials[i];
        else
            tool_warn(tool, "%s; left out", tool->error->message);
    }
    project->material_count = kept;
    if (kept > 0)
        return LOAM_OK;
    static const init_kind plain[] = {INIT_SOIL, INIT_GRASS, INIT_ROCK, INIT_SNOW};
    for (int i = 0; i < LOAM_COUNT(plain); i++)
        project->materials[project->material_count++] = init_flat_material(plain[i]);
    tool_warn(tool,
              "%s: has no materials, so the recipe uses flat colours; a material is a folder with "
              "a map named like rock_color.jpg",
              project->folder);
    return LOAM_OK;
}
