/* A mesh's export: its own triangles, with no grid and no tiles. */
#include "export/mesh.h"

#include <string.h>

loam_status loam_export_check_prop(const export_job *job) {
    const loam_export_desc *desc = &job->desc;
    if (!job->target->write_prop)
        return loam_invalid(job->error, "%s is for terrains: export a mesh for gltf or godot",
                            job->target->name);
    if (desc->size || desc->tile || desc->region[2] != 0)
        return loam_invalid(job->error,
                            "a mesh is exported whole, with no size, tile or region; the "
                            "texture size sets its maps'");
    return LOAM_OK;
}

static loam_image array_of(const void *values, int count, int channels) {
    return (loam_image){(void *)values, 1, count, channels, LOAM_F32, 0};
}

loam_status loam_export_prop_mesh(export_job *job, export_mesh *mesh, loam_mesh_info *info) {
    loam_world_info world = {.struct_size = sizeof world};
    *info = (loam_mesh_info){.struct_size = sizeof *info};
    loam_world_describe(job->world, &world);
    LOAM_TRY(loam_mesh_describe(world.surface, info, job->error));
    *mesh = (export_mesh){.positions = array_of(info->positions, info->vertex_count, 3),
                          .normals = array_of(info->normals, info->vertex_count, 3),
                          .tangents = array_of(info->tangents, info->vertex_count, 4),
                          .uvs = array_of(info->uvs, info->vertex_count, 2),
                          .triangles = array_of(info->indices, info->triangle_count, 3)};
    /* Of every vertex, since glTF counts those that no triangle uses. */
    memcpy(mesh->least, info->positions, sizeof mesh->least);
    memcpy(mesh->most, info->positions, sizeof mesh->most);
    for (int i = 0; i < 3 * info->vertex_count; i++) {
        mesh->least[i % 3] = LOAM_MIN(mesh->least[i % 3], info->positions[i]);
        mesh->most[i % 3] = LOAM_MAX(mesh->most[i % 3], info->positions[i]);
    }
    mesh->repeats = info->repeats;
    loam_export_record(job, job->manifest,
                       json_pack("{s:i, s:i, s:b}", "vertices", info->vertex_count, "triangles",
                                 info->triangle_count, "unwrapped", info->unwrapped));
    return LOAM_OK;
}

loam_status loam_export_prop_maps(export_job *job, int size, export_mesh *mesh) {
    loam_image *maps[] = {&mesh->color, &mesh->normal, &mesh->orm};
    for (int i = 0; i < LOAM_COUNT(maps); i++)
        LOAM_TRY(loam_export_scratch(job, size, size, 3, LOAM_U8, maps[i]));
    loam_bake_desc bake = {.struct_size = sizeof bake,
                           .view = {.columns = size, .rows = size},
                           .season = job->desc.season,
                           .color = mesh->color,
                           .normal = mesh->normal,
                           .orm = mesh->orm,
                           .progress = loam_export_progress(job)};
    return loam_world_bake(job->world, &bake, job->error);
}
