/* The materials among the files that are not the terrain's own. */
#include "init/init.h"

#include <string.h>

/* Some projects keep their textures as bare images: "grass.png". */
static bool is_color_map(const init_file *file) {
    init_kind kind;
    bool other =
        init_mentions(file->name, "preview thumb sphere cube billboard icon opacity alpha spec");
    for (loam_role role = LOAM_ROLE_NORMAL; role < LOAM_ROLE_COUNT; role++)
        other = other || loam_path_has_role(file->name, role);
    return !file->terrains && !file->tiled && init_is_readable(file->name) &&
           (loam_path_has_role(file->name, LOAM_ROLE_COLOR) ||
            (!other && init_kind_by_name(file->subject, &kind)));
}

static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return length == 0 ||
           (strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]));
}

/* One material's colour may come in several sizes, formats and variations, and its archive may lie
 * beside it unpacked. */
static bool is_same_material(const init_project *project, const init_file *a, const init_file *b) {
    if (strcmp(a->family, b->family) != 0)
        return false;
    return a->folder == b->folder || (strcmp(a->name, b->name) == 0 &&
                                      (strstr(a->path, ".zip/") || strstr(b->path, ".zip/")) &&
                                      loam_file_stat(init_path(project, a->one)).size ==
                                          loam_file_stat(init_path(project, b->one)).size);
}

/* Whether a folder, with all below it, holds the maps of no other material, nor the terrain's. */
static bool holds_only(const init_project *project, const char *folder, const init_file *color,
                       bool below) {
    for (const init_file *file = project->files; file < project->files + project->file_count;
         file++)
        if ((below ? is_within(file->folder, folder) : strcmp(file->folder, folder) == 0) &&
            (file->used || file == project->color_map ||
             (is_color_map(file) && loam_path_has_role(file->name, LOAM_ROLE_COLOR) &&
              strcmp(file->family, color->family) != 0)))
            return false;
    return true;
}

/* A vendor's folder has its maps in "2K" or "textures", and its archive may add another. */
static const char *outermost_folder(const init_project *project, const init_file *color) {
    tool_run *tool = project->tool;
    const char *folder = color->folder;
    for (const char *slash; (slash = strrchr(folder, '/'));) {
        const char *parent = tool_format(tool, "%.*s", (int)(slash - folder), folder);
        if (!holds_only(project, parent, color, true) ||
            !loam_folder_is_material(tool->context, init_path(project, parent)))
            break;
        folder = parent;
    }
    return folder;
}

static init_material material_of(const init_project *project, const init_file *color) {
    const char *folder = color->folder[0] ? color->folder : ".";
    if (loam_path_has_role(color->name, LOAM_ROLE_COLOR) &&
        holds_only(project, color->folder, color, false))
        return (init_material){.source =
                                   color->folder[0] ? outermost_folder(project, color) : folder};
    init_material material = {.source = folder, .color = color->path};
    bool alone = true;
    for (loam_role role = LOAM_ROLE_NORMAL; role < LOAM_ROLE_COUNT; role++) {
        bool own = init_sibling(project, color, role) || loam_path_has_role(color->name, role);
        alone = alone && !own;
        for (const init_file *file = project->files; file < project->files + project->file_count;
             file++)
            if (!own && file->folder == color->folder && loam_path_has_role(file->name, role))
                material.omitted |= 1U << role;
    }
    return alone ? (init_material){.source = color->path} : material;
}

static bool is_listed(const init_project *project, const init_file *color,
                      const init_file **colors) {
    for (int i = 0; i < project->material_count; i++) {
        const init_material *other = &project->materials[i];
        bool edition = !other->color && is_within(color->folder, other->source) &&
                       strcmp(colors[i]->family, color->family) == 0;
        if (edition || is_same_material(project, colors[i], color))
            return true;
    }
    return false;
}

/* A bare image among a material's maps is its preview. */
static bool is_preview(const init_project *project, const init_file *image) {
    for (int i = 0; i < project->material_count; i++) {
        const init_material *other = &project->materials[i];
        bool beside = strcmp(image->folder, other->source) == 0;
        if (!other->color && is_within(image->folder, other->source) &&
            (beside || init_mentions(image->folder, "preview")))
            return true;
    }
    return false;
}

loam_status init_find_materials(init_project *project) {
    const init_file **colors =
        tool_allocate(project->tool, INIT_MAX_MATERIALS, sizeof(init_file *));
    for (int bare = 0; bare < 2; bare++)
        for (const init_file *file = project->files; file < project->files + project->file_count;
             file++) {
            if (!is_color_map(file) || loam_path_has_role(file->name, LOAM_ROLE_COLOR) == bare ||
                is_listed(project, file, colors) || (bare && is_preview(project, file)))
                continue;
            if (project->material_count == INIT_MAX_MATERIALS)
                return tool_fail(project->tool,
                                 "%s: holds more than %d materials; put those that you want in a "
                                 "folder with the heightmap",
                                 project->folder, INIT_MAX_MATERIALS);
            colors[project->material_count] = file;
            project->materials[project->material_count++] = material_of(project, file);
        }
    return LOAM_OK;
}
