/* A file as Assimp has read it, and the steps from there to a surface. */
#ifndef LOAM_IO_MESH_SCENE_H
#define LOAM_IO_MESH_SCENE_H

#include "mesh/mesh_file.h"

#include <assimp/scene.h>

/* One of the file's meshes, where a node places it. */
typedef struct scene_part {
    const struct aiNode *node;
    const struct aiMesh *mesh;
    struct aiMatrix4x4 place; /* into metres, with Y up */
    int detail;               /* the N of a name with "LODN"; -1 if there is none */
    double area;
} scene_part;

typedef struct mesh_scene {
    const loam_context *context;
    const io_mesh_desc *desc;
    loam_error *error;
    const struct aiScene *file;
    scene_part *parts; /* those that are taken, the largest first */
    int part_count, part_room;
} mesh_scene;

/* scene_parts.c */
loam_status loam_scene_choose_parts(mesh_scene *scene);
struct aiString loam_scene_material_name(const mesh_scene *scene, const scene_part *part);

/* scene_material.c: of the largest part. Unless `mapped`, only its plain values. */
loam_status loam_scene_material(const mesh_scene *scene, bool mapped, loam_material **own);

#endif
