#include "meshes.h"

#include <string.h>

loam_status tool_load_mesh(tool_run *tool, const char *path, loam_notes notes, loam_recipe **recipe,
                           loam_mesh_info *info) {
    const char *name = tool_quote(tool, loam_path_name(path));
    if (!name)
        return tool_fail(tool, "%s: a recipe cannot hold that name; rename it in UTF-8", path);
    loam_recipe_desc desc = {
        .struct_size = sizeof desc,
        .path = path,
        .text = tool_format(tool, "{loam: 1, mesh: %s, layers: [{material: own}]}", name),
        .notes = notes};
    loam_status status = loam_recipe_load(tool->context, &desc, recipe, tool->error);
    const char *blame = tool_format(tool, "%s:1: mesh: ", path);
    if (status != LOAM_OK && strncmp(tool->error->message, blame, strlen(blame)) == 0)
        loam_error_set(tool->error, status, "%s",
                       tool_format(tool, "%s", tool->error->message + strlen(blame)));
    LOAM_TRY(status);
    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(*recipe, &world);
    *info = (loam_mesh_info){.struct_size = sizeof *info};
    return loam_mesh_describe(world.surface, info, tool->error);
}

void tool_measure_paint(const loam_mesh_info *mesh, double means[4], bool varies[4]) {
    for (int k = 0; k < 4; k++) {
        float least = 1, most = 0;
        means[k] = 0;
        for (int i = 0; mesh->colors && i < mesh->vertex_count; i++) {
            float value = mesh->colors[4 * i + k];
            least = LOAM_MIN(least, value);
            most = LOAM_MAX(most, value);
            means[k] += (double)value / mesh->vertex_count;
        }
        varies[k] = most - least > 0.02f;
    }
}
