/* A folder of materials, which shows how their heights compare. */
#include "inspect/inspect.h"

#define MAX_DEPTH 2 /* of folders between the one given and a material */

/* Appends the paths of the material folders below `path`. */
static void find_below(tool_run *tool, const char *path, int depth, json_t *found) {
    loam_listing listing;
    if (loam_folder_list(tool->context, path, &listing, NULL) != LOAM_OK)
        return;
    loam_path inner;
    for (int i = 0; i < listing.count; i++) {
        if (listing.names[i][0] == '.' ||
            loam_path_join(path, listing.names[i], &inner, NULL) != LOAM_OK ||
            !loam_path_is_folder(inner.text))
            continue;
        if (loam_folder_is_material(tool->context, inner.text))
            json_array_append_new(found, json_string_nocheck(inner.text));
        else if (depth < MAX_DEPTH)
            find_below(tool, inner.text, depth + 1, found);
    }
    loam_listing_release(tool->context, &listing);
}

/* Returns how many there are. */
static int find_materials(tool_run *tool, const char *path, const char ***paths) {
    json_t *found = json_array();
    find_below(tool, path, 0, found);
    int count = (int)json_array_size(found);
    *paths = tool_allocate(tool, (size_t)count + 1, sizeof **paths);
    for (int i = 0; i < count; i++)
        (*paths)[i] = tool_format(tool, "%s", json_string_value(json_array_get(found, (size_t)i)));
    json_decref(found);
    return count;
}

bool inspect_is_library(tool_run *tool, const char *path) {
    const char **found = NULL;
    return !loam_folder_is_material(tool->context, path) && find_materials(tool, path, &found) > 0;
}

loam_status inspect_library(tool_run *tool, const char *path) {
    const char **paths = NULL;
    int count = find_materials(tool, path, &paths);
    if (count == 0)
        return tool_fail(tool, "%s: is no folder of material folders", path);
    inspect_height *heights = tool_allocate(tool, (size_t)count, sizeof *heights);
    json_t *materials = json_array();
    json_object_set_new(tool->json, "materials", materials);
    for (int i = 0; i < count; i++) {
        LOAM_TRY(tool_step(tool, "inspecting", (double)i / count));
        json_t *json = json_pack("{s:o}", "path", tool_json_text(paths[i]));
        json_array_append_new(materials, json);
        loam_material_files_desc source = {.struct_size = sizeof source, .source = paths[i]};
        inspect_line(tool, "%s: a material", paths[i]);
        LOAM_TRY(inspect_maps(tool, &source, loam_path_name(paths[i]), false, json, &heights[i]));
    }
    inspect_height_scales(tool, heights, count, LOAM_NOTE_WARNING);
    return LOAM_OK;
}
