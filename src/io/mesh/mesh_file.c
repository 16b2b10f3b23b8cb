/* What a build has of meshes with Assimp or without. */
#include "mesh/mesh_file.h"

#include <loam/io/files.h>

bool loam_io_path_is_mesh(const char *path) {
    return loam_path_has_extension(path, "gltf") || loam_path_has_extension(path, "glb") ||
           loam_path_has_extension(path, "obj") || loam_path_has_extension(path, "fbx");
}

#ifdef LOAM_WITHOUT_ASSIMP
loam_status loam_io_mesh_read(const loam_context *context, const io_mesh_desc *desc,
                              loam_surface **surface, loam_material **own, loam_error *error) {
    (void)context, (void)surface, (void)own;
    loam_status status = io_left_out(error, "glTF, OBJ or FBX", "ASSIMP");
    loam_error_prefix(error, "%s", desc->path);
    return status;
}
#endif
