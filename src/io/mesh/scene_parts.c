/* Which of a file's meshes make the prop. */
#include "mesh/scene.h"

#include <assimp/cimport.h>
#include <assimp/material.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PARTS 65536
#define MOST_DEPTH 256

struct aiString loam_scene_material_name(const mesh_scene *scene, const scene_part *part) {
    struct aiString name = {0};
    aiGetMaterialString(scene->file->mMaterials[part->mesh->mMaterialIndex], AI_MATKEY_NAME, &name);
    return name;
}

static int detail_in(const char *name, int otherwise) {
    for (const char *at = name; *at; at++) {
        if (loam_io_lower(at[0]) != 'l' || loam_io_lower(at[1]) != 'o' ||
            loam_io_lower(at[2]) != 'd')
            continue;
        const char *digit = at + 3 + (at[3] == '_' || at[3] == ' ');
        if (loam_io_is_digit(*digit))
            return (int)LOAM_MIN(strtol(digit, NULL, 10), 99);
    }
    return otherwise;
}

static double area_of(const scene_part *part) {
    double area = 0;
    for (unsigned i = 0; i < part->mesh->mNumFaces; i++) {
        const struct aiFace *face = &part->mesh->mFaces[i];
        struct aiVector3D p[3], normal;
        for (unsigned k = 0; k < 3; k++) {
            p[k] = part->mesh->mVertices[face->mIndices[k]];
            aiTransformVecByMatrix4(&p[k], &part->place);
        }
        aiVector3Subtract(&p[1], &p[0]);
        aiVector3Subtract(&p[2], &p[0]);
        aiVector3CrossProduct(&normal, &p[1], &p[2]);
        area += aiVector3Length(&normal) / 2;
    }
    return isfinite(area) ? area : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH */
static loam_status list_parts(mesh_scene *scene, scene_part part, int depth) {
    const struct aiNode *node = part.node;
    if (depth > MOST_DEPTH || scene->part_count + node->mNumMeshes > MOST_PARTS)
        return loam_fail(scene->error, LOAM_ERROR_LIMIT,
                         "has over %d parts, or nodes over %d deep; export the prop alone",
                         MOST_PARTS, MOST_DEPTH);
    aiMultiplyMatrix4(&part.place, &node->mTransformation);
    /* The root may have the file's name. */
    if (depth > 0 || node->mNumChildren == 0)
        part.detail = detail_in(node->mName.data, part.detail);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        part.mesh = scene->file->mMeshes[node->mMeshes[i]];
        if ((part.mesh->mPrimitiveTypes & ~aiPrimitiveType_NGONEncodingFlag) !=
            aiPrimitiveType_TRIANGLE)
            continue;
        scene_part *parts = loam_io_grow(scene->context, scene->parts, scene->part_count,
                                         &scene->part_room, sizeof *parts);
        if (!parts)
            return loam_no_memory(scene->error);
        part.area = area_of(&part);
        (scene->parts = parts)[scene->part_count++] = part;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        part.node = node->mChildren[i];
        LOAM_TRY(list_parts(scene, part, depth + 1));
    }
    return LOAM_OK;
}

typedef struct names {
    char text[400];
} names;

static names list_names(const mesh_scene *scene) {
    names list = {""};
    for (int i = 0; i < scene->part_count; i++) {
        size_t used = strlen(list.text);
        bool full = used > sizeof list.text - 80;
        if (i == 0 || scene->parts[i].node != scene->parts[i - 1].node)
            snprintf(list.text + used, sizeof list.text - used, "%s%.60s", i ? ", " : "",
                     full ? "..." : scene->parts[i].node->mName.data);
        if (full)
            break;
    }
    return list;
}

typedef bool (*part_test)(const mesh_scene *scene, const scene_part *part, const scene_part *best);

/* Returns whether any was left out. */
static bool keep(mesh_scene *scene, part_test test, scene_part best) {
    int before = scene->part_count;
    scene->part_count = 0;
    for (int i = 0; i < before; i++)
        if (test(scene, &scene->parts[i], &best))
            scene->parts[scene->part_count++] = scene->parts[i];
    return scene->part_count < before;
}

static bool is_named(const mesh_scene *scene, const scene_part *part, const scene_part *best) {
    (void)best;
    const char *wanted = scene->desc->node;
    for (const struct aiNode *node = part->node; node; node = node->mParent)
        if (strcmp(node->mName.data, wanted) == 0)
            return true;
    struct aiString material = loam_scene_material_name(scene, part);
    return strcmp(part->mesh->mName.data, wanted) == 0 || strcmp(material.data, wanted) == 0;
}

static bool is_as_fine(const mesh_scene *scene, const scene_part *part, const scene_part *best) {
    (void)scene;
    return part->detail <= best->detail;
}

static bool shares_node(const mesh_scene *scene, const scene_part *part, const scene_part *best) {
    (void)scene;
    return part->node == best->node;
}

static void keep_finest(mesh_scene *scene) {
    scene_part finest = {.detail = -1};
    for (const scene_part *part = scene->parts; part < scene->parts + scene->part_count; part++)
        if (part->detail >= 0 && (finest.detail < 0 || part->detail < finest.detail))
            finest = *part;
    names all = list_names(scene);
    if (finest.node && keep(scene, is_as_fine, finest))
        loam_io_note(&scene->desc->notes, LOAM_NOTE_GUESS, "mesh-levels",
                     "%s: has several levels of detail, and the finest, %s, is taken; `node` "
                     "picks one of %s",
                     scene->desc->path, finest.node->mName.data, all.text);
}

static bool has_one_material(const mesh_scene *scene) {
    for (int i = 1; i < scene->part_count; i++)
        if (scene->parts[i].mesh->mMaterialIndex != scene->parts[0].mesh->mMaterialIndex)
            return false;
    return true;
}

/* Of triangles with the same UVs, the first shows. */
static void put_largest_first(mesh_scene *scene) {
    int largest = 0;
    for (int i = 1; i < scene->part_count; i++)
        if (scene->parts[i].area > scene->parts[largest].area)
            largest = i;
    scene_part moved = scene->parts[largest];
    memmove(scene->parts + 1, scene->parts, (size_t)largest * sizeof moved);
    scene->parts[0] = moved;
}

/* An FBX file names its axes. Later releases of Assimp turn the root node for them. */
static bool says_z_is_up(const mesh_scene *scene) {
    const struct aiMetadata *facts = scene->file->mMetaData;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++)
        if (strcmp(facts->mKeys[i].data, "UpAxis") == 0 && facts->mValues[i].mType == AI_INT32)
            return *(const int32_t *)facts->mValues[i].mData == 2 && scene->file->mRootNode &&
                   scene->file->mRootNode->mTransformation.b2 != 0;
    return false;
}

loam_status loam_scene_choose_parts(mesh_scene *scene) {
    const io_mesh_desc *desc = scene->desc;
    bool z_up = desc->up ? desc->up == 'z' : says_z_is_up(scene);
    float s = (float)desc->scale, y = z_up ? 0 : s, z = z_up ? s : 0;
    scene_part root = {.node = scene->file->mRootNode,
                       .place = {s, 0, 0, 0, 0, y, z, 0, 0, -z, y, 0, 0, 0, 0, 1},
                       .detail = -1};
    if (root.node)
        LOAM_TRY(list_parts(scene, root, 0));
    if (scene->part_count == 0)
        return loam_invalid(scene->error, "has no triangles; export it again, with its faces");
    names all = list_names(scene);
    if (desc->node && keep(scene, is_named, root) && scene->part_count == 0)
        return loam_invalid(scene->error, "has no node '%.100s'; it has %s", desc->node, all.text);
    keep_finest(scene);
    put_largest_first(scene);
    if (!desc->node && !has_one_material(scene) && keep(scene, shares_node, scene->parts[0]))
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "mesh-parts",
                     "%s: has parts of several materials, and the largest, %s, is taken; `node` "
                     "picks one of %s",
                     desc->path, scene->parts[0].node->mName.data, all.text);
    struct aiString material = loam_scene_material_name(scene, &scene->parts[0]);
    if (!has_one_material(scene))
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "mesh-materials",
                     "%s: has several materials, and `own` is '%.100s' on all of it; to dress them "
                     "one by one, give a material's name as `node`",
                     desc->path, material.data);
    return LOAM_OK;
}
