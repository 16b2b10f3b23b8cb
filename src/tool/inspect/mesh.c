/* Meshes: their size, their UVs, and what a recipe's layers can read from them. */
#include "inspect/inspect.h"
#include "meshes.h"

#include <loam/io/material_files.h>

#include <math.h>

static json_t *describe_paint(tool_run *tool, const loam_mesh_info *mesh) {
    double means[4];
    bool varies[4];
    tool_measure_paint(mesh, means, varies);
    json_t *channels = json_array();
    if (!mesh->colors)
        inspect_line(tool, "  colours    none");
    for (int k = 0; mesh->colors && k < 4; k++) {
        const char name[] = {"rgba"[k], 0};
        inspect_line(tool, "  colour %s   %s %.3g", name, varies[k] ? "painted, with mean" : "all",
                     varies[k] ? means[k] : round(means[k] * 100) / 100);
        json_array_append_new(channels, json_pack("{s:s, s:f, s:b}", "channel", name, "mean",
                                                  means[k], "varies", varies[k]));
    }
    return channels;
}

static json_t *describe_own(tool_run *tool, const loam_material *own) {
    loam_material_info info = {.struct_size = sizeof info};
    loam_material_describe(own, &info);
    json_t *maps = json_array();
    const char *names = "";
    for (int role = 0; role < LOAM_ROLE_COUNT && info.levels > 1; role++) {
        if (!(info.maps >> role & 1))
            continue;
        names = tool_format(tool, "%s, %s", names, loam_role_name((loam_role)role));
        json_array_append_new(maps, json_string(loam_role_name((loam_role)role)));
    }
    if (info.levels > 1)
        inspect_line(tool, "  own        %d x %d%s", info.width, info.height, names);
    else
        inspect_line(tool, "  own        a plain colour");
    return json_pack("{s:[i, i], s:o}", "size", info.width, info.height, "maps", maps);
}

void inspect_triangles(tool_run *tool, const loam_surface *surface, json_t *json) {
    loam_mesh_info mesh = {.struct_size = sizeof mesh};
    loam_surface_info map = {.struct_size = sizeof map};
    loam_mesh_describe(surface, &mesh, NULL);
    loam_surface_describe(surface, &map);
    double size[3];
    for (int k = 0; k < 3; k++)
        size[k] = (double)mesh.most[k] - mesh.least[k];
    inspect_line(tool, "  triangles  %d, on %d vertices", mesh.triangle_count, mesh.vertex_count);
    inspect_line(tool, "  size       %.4g x %.4g m, and %.4g m high", size[0], size[2], size[1]);
    inspect_line(tool, "  UVs        %s, %.4g m across; %.0f%% overlaps",
                 mesh.unwrapped ? "Loam's" : "its own", map.width, 100 * mesh.overlap);
    json_t *colors = describe_paint(tool, &mesh);
    inspect_add(json, json_pack("{s:i, s:i, s:[f, f, f], s:f, s:f, s:b, s:o, s:o}", "triangles",
                                mesh.triangle_count, "vertices", mesh.vertex_count, "size", size[0],
                                size[1], size[2], "uv_metres", map.width, "overlap", mesh.overlap,
                                "unwrapped", mesh.unwrapped, "colors", colors, "own",
                                describe_own(tool, mesh.own)));
}

loam_status inspect_mesh(tool_run *tool, const char *path) {
    loam_recipe *recipe = NULL;
    loam_mesh_info mesh;
    loam_status status = tool_load_mesh(tool, path, inspect_notes(tool), &recipe, &mesh);
    if (status == LOAM_OK) {
        loam_world_desc world = {.struct_size = sizeof world};
        loam_recipe_describe(recipe, &world);
        inspect_line(tool, "%s: a mesh", path);
        inspect_triangles(tool, world.surface, tool->json);
    }
    loam_recipe_destroy(recipe);
    return status;
}
