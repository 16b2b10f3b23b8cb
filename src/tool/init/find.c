/* Lists the images and elevation files anywhere below a folder, and at the end those not used. */
#include "init/init.h"
#include "meshes.h"

#include <loam/io/export.h>

#include <string.h>

#define MAX_DEPTH 8
#define MAX_FOLDERS 4096
#define MAX_FILES 4096 /* with a set of tiles as one */

typedef struct search {
    init_project *project;
    const char *above[MAX_DEPTH + 1]; /* the folders that lead to the one being read */
    int folder_count, capacity;
} search;

const char *init_path(const init_project *project, const char *inner) {
    loam_path path;
    if (loam_path_join(project->folder, inner, &path, NULL) != LOAM_OK)
        return "";
    return tool_format(project->tool, "%s", path.text);
}

bool init_is_readable(const char *name) {
    return loam_format_readable(loam_format_find(loam_path_extension(name)));
}

/* A heightmap may be in a format that is no image. */
static bool is_of_interest(const char *name) {
    return loam_path_is_image(name) || loam_path_is_elevation(name) ||
           (init_mentions(name, "height") &&
            init_mentions(loam_path_extension(name), "bin res asset uasset gz 7z rar"));
}

static void add_file(search *in, const char *folder, const char *inner) {
    init_project *project = in->project;
    if (project->file_count == in->capacity) {
        in->capacity = 2 * in->capacity + 64;
        init_file *files = tool_allocate(project->tool, (size_t)in->capacity, sizeof *files);
        if (project->files)
            memcpy(files, project->files, (size_t)project->file_count * sizeof *files);
        project->files = files;
    }
    project->files[project->file_count++] =
        (init_file){inner,
                    inner,
                    folder,
                    loam_path_name(inner),
                    .family = init_family(project->tool, loam_path_name(inner)),
                    .subject = loam_path_name(inner)};
}

static void add_mesh(init_project *project, const char *inner) {
    if (project->mesh_count++ == 0 || loam_file_stat(init_path(project, inner)).size >
                                          loam_file_stat(init_path(project, project->mesh)).size)
        project->mesh = inner;
}

static bool holds(const loam_listing *listing, const char *start) {
    for (int i = 0; i < listing->count; i++)
        if (strncmp(listing->names[i], start, strlen(start)) == 0)
            return true;
    return false;
}

/* A bake looks like a material, and an export holds heightmaps and materials both. */
static bool is_output(const loam_listing *listing) {
    return holds(listing, LOAM_EXPORT_MANIFEST) ||
           (holds(listing, "weight_") &&
            (holds(listing, "orm") || holds(listing, "preview") || holds(listing, "records")));
}

/* An earlier run wrote these, and they would pass for a painting. */
static bool is_classes(const char *name) {
    const char *ending = strrchr(name, '_');
    return ending && strcmp(ending, INIT_CLASSES_ENDING) == 0;
}

static loam_status visit(search *in, const char *folder, int depth);

static loam_status read_entries(search *in, const char *folder, int depth,
                                const loam_listing *listing) {
    init_project *project = in->project;
    tool_run *tool = project->tool;
    if (depth > 0 && is_output(listing)) {
        tool_note(tool, "%s: left out, as it looks like Loam's own output", in->above[depth]);
        return LOAM_OK;
    }
    int first = project->file_count, inner_count = 0;
    const char **folders = tool_allocate(tool, (size_t)listing->count + 1, sizeof *folders);
    for (int i = 0; i < listing->count; i++) {
        const char *name = listing->names[i];
        const char *inner = tool_format(tool, "%s%s%s", folder, folder[0] ? "/" : "", name);
        bool file = is_of_interest(name) || loam_io_path_is_mesh(name);
        if (name[0] == '.' || is_classes(name) ||
            (!file && !loam_path_is_folder(init_path(project, inner))))
            continue;
        if (!init_is_nameable(inner))
            tool_warn(tool,
                      "%s: left out, as a recipe cannot hold its name; rename it without "
                      "backslashes and control characters, in UTF-8",
                      init_path(project, inner));
        else if (loam_io_path_is_mesh(name))
            add_mesh(project, inner);
        else if (file)
            add_file(in, folder, inner);
        else if (depth < MAX_DEPTH)
            folders[inner_count++] = inner;
    }
    init_join_tiles(project, first);
    if (project->file_count > MAX_FILES)
        return tool_fail(tool,
                         "%s: holds more than %d images; give a folder with just the terrain and "
                         "the materials",
                         project->folder, MAX_FILES);
    for (int i = 0; i < inner_count; i++)
        LOAM_TRY(visit(in, folders[i], depth + 1));
    if (inner_count > 1)
        init_join_tiles(project, first);
    return LOAM_OK;
}

static loam_status visit(search *in, const char *folder, int depth) {
    tool_run *tool = in->project->tool;
    const char *path = depth ? init_path(in->project, folder) : in->project->folder;
    for (int i = 0; i < depth; i++)
        if (loam_file_same(path, in->above[i]))
            return LOAM_OK;
    in->above[depth] = path;
    if (++in->folder_count > MAX_FOLDERS)
        return tool_fail(tool,
                         "%s: holds more than %d folders; give one with just the heightmap and the "
                         "materials",
                         in->project->folder, MAX_FOLDERS);
    LOAM_TRY(tool_step(tool, "searching", 0));
    loam_listing listing;
    loam_status status = loam_folder_list(tool->context, path, &listing, tool->error);
    if (status != LOAM_OK && depth > 0) {
        tool_warn(tool, "%s; left out", tool->error->message);
        return LOAM_OK;
    }
    LOAM_TRY(status);
    status = read_entries(in, folder, depth, &listing);
    loam_listing_release(tool->context, &listing);
    return status;
}

loam_status init_find(init_project *project) {
    if (loam_file_stat(project->folder).kind == LOAM_FILE_REGULAR)
        return tool_fail(project->tool, "%s: is a file; give the folder that holds it",
                         project->folder);
    return visit(&(search){.project = project}, "", 0);
}

void init_list_unused(const init_project *project) {
    tool_run *tool = project->tool;
    json_t *unused = json_array();
    json_object_set_new(tool->json, "unused", unused);
    const char *names = "";
    const init_file *end = project->files + project->file_count;
    for (const init_file *file = project->files; file < end; file++) {
        loam_error cause;
        if (!file->used)
            json_array_append_new(unused, json_string(file->path));
        if (!file->used && !loam_path_is_elevation(file->name) && !init_is_readable(file->name) &&
            loam_image_read(tool->context, init_path(project, file->one), NULL, NULL, &cause) !=
                LOAM_OK)
            tool_note(tool, "not used: %s", cause.message);
        else if (!file->used)
            names = tool_format(tool, "%s%s%s", names, names[0] ? ", " : "", file->path);
        if (names[0] &&
            (file + 1 == end || file[1].folder != file->folder || strlen(names) > 400)) {
            tool_note(tool, "not used: %s", names);
            names = "";
        }
    }
}
