/* Has Assimp read a file, and joins the chosen parts into one surface. */
#include "mesh/scene.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <loam/io/files.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define NOTABLE_OVERLAP 0.01

/* Assimp opens files through these hooks, so that Loam knows every input, and reads them as it does
 * all others. */
typedef struct opener {
    const mesh_scene *scene;
    loam_path told;     /* the latest that was opened */
    loam_error missing; /* why the latest file that failed did */
} opener;

typedef struct open_file {
    struct aiFile hooks;
    io_input input;
    loam_path path;
    size_t at;
} open_file;

static size_t file_read(struct aiFile *hooks, char *bytes, size_t size, size_t count) {
    open_file *file = (open_file *)hooks;
    count = size ? LOAM_MIN(count, ((size_t)file->input.size - file->at) / size) : 0;
    if (loam_io_input_read(&file->input, file->at, bytes, size * count, NULL) != LOAM_OK)
        return 0;
    file->at += size * count;
    return count;
}

static size_t file_tell(struct aiFile *hooks) {
    return ((open_file *)hooks)->at;
}

static size_t file_size(struct aiFile *hooks) {
    return (size_t)((open_file *)hooks)->input.size;
}

static enum aiReturn file_seek(struct aiFile *hooks, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)hooks;
    size_t at = offset + (origin == aiOrigin_CUR   ? file->at
                          : origin == aiOrigin_END ? file_size(hooks)
                                                   : 0);
    if (at > file_size(hooks))
        return aiReturn_FAILURE;
    file->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *file_open(struct aiFileIO *hooks, const char *path, const char *mode) {
    (void)mode;
    opener *from = (opener *)(void *)hooks->UserData;
    const mesh_scene *scene = from->scene;
    open_file *file = loam_allocate_zeroed(scene->context, 1, sizeof *file);
    if (file && loam_path_join(NULL, path, &file->path, &from->missing) == LOAM_OK &&
        loam_io_input_open(scene->context, file->path.text, &file->input, &from->missing) ==
            LOAM_OK) {
        /* Assimp opens each file several times. */
        if (strcmp(path, from->told.text) != 0)
            scene->desc->sources.add(scene->desc->sources.user, path, file->input.stamp);
        from->told = file->path;
        file->hooks = (struct aiFile){.ReadProc = file_read,
                                      .TellProc = file_tell,
                                      .FileSizeProc = file_size,
                                      .SeekProc = file_seek};
        return &file->hooks;
    }
    if (!file)
        loam_error_set(&from->missing, LOAM_ERROR_MEMORY, "out of memory");
    loam_context_release(scene->context, file);
    return NULL;
}

static void file_close(struct aiFileIO *hooks, struct aiFile *file) {
    loam_io_input_close(&((open_file *)file)->input);
    loam_context_release(((opener *)(void *)hooks->UserData)->scene->context, file);
}

static loam_status import(mesh_scene *scene) {
    const io_mesh_desc *desc = scene->desc;
    opener from = {.scene = scene};
    struct aiFileIO hooks = {file_open, file_close, (char *)&from};
    scene->file =
        aiImportFileEx(desc->path,
                       aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                           aiProcess_SortByPType | aiProcess_FlipUVs | aiProcess_GlobalScale,
                       &hooks);
    if (from.missing.status == LOAM_ERROR_MEMORY)
        return loam_no_memory(scene->error);
    if (!scene->file)
        return loam_invalid(
            scene->error,
            "is damaged or incomplete (%.300s); export it again, or copy it with the "
            "files that it names",
            aiGetErrorString());
    /* glTF alone shares vertices as it is read. */
    if (!loam_path_has_extension(desc->path, "gltf") &&
        !loam_path_has_extension(desc->path, "glb") &&
        !(scene->file = aiApplyPostProcessing(scene->file, aiProcess_JoinIdenticalVertices)))
        return loam_no_memory(scene->error);
    if (loam_path_has_extension(desc->path, "obj") && from.missing.status != LOAM_OK)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "mesh-texture-missing",
                     "%s: its material file is missing, so `own` is plain; put it beside the mesh",
                     desc->path);
    return LOAM_OK;
}

typedef struct vertex {
    struct aiVector3D position, normal, tangent;
    float handedness, uv[2];
    struct aiColor4D color;
} vertex;

static void copy_part(const scene_part *part, vertex *vertices, uint32_t first, uint32_t *indices) {
    const struct aiMesh *mesh = part->mesh;
    struct aiMatrix3x3 turn, for_normals;
    aiMatrix3FromMatrix4(&turn, &part->place);
    for_normals = turn;
    aiMatrix3Inverse(&for_normals);
    aiTransposeMatrix3(&for_normals);
    bool mirrored = aiMatrix3Determinant(&turn) < 0;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        vertex *made = &vertices[first + i];
        made->position = mesh->mVertices[i];
        aiTransformVecByMatrix4(&made->position, &part->place);
        if (mesh->mNormals) {
            made->normal = mesh->mNormals[i];
            aiTransformVecByMatrix3(&made->normal, &for_normals);
        }
        if (mesh->mNormals && mesh->mTangents && mesh->mBitangents) {
            struct aiVector3D across;
            aiVector3CrossProduct(&across, &mesh->mNormals[i], &mesh->mTangents[i]);
            bool flipped = aiVector3DotProduct(&across, &mesh->mBitangents[i]) < 0;
            made->handedness = flipped != mirrored ? -1 : 1;
            made->tangent = mesh->mTangents[i];
            aiTransformVecByMatrix3(&made->tangent, &turn);
        }
        if (mesh->mTextureCoords[0])
            memcpy(made->uv, &mesh->mTextureCoords[0][i], sizeof made->uv);
        if (mesh->mColors[0])
            made->color = mesh->mColors[0][i];
    }
    for (size_t i = 0; i < mesh->mNumFaces; i++)
        for (size_t k = 0; k < 3; k++)
            indices[3 * i + k] = first + mesh->mFaces[i].mIndices[mirrored ? 2 - k : k];
}

/* `desc` gets arrays to free: its positions and its indices. */
static loam_status join_parts(const mesh_scene *scene, loam_mesh_desc *desc) {
    uint64_t vertex_count = 0, triangle_count = 0;
    bool uvs = false, colors = false, tangents = true;
    for (const scene_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        vertex_count += part->mesh->mNumVertices;
        triangle_count += part->mesh->mNumFaces;
        uvs |= part->mesh->mTextureCoords[0] && !scene->desc->unwrap;
        colors |= part->mesh->mColors[0] != NULL;
        tangents &= part->mesh->mNormals && part->mesh->mTangents && part->mesh->mBitangents;
    }
    if (triangle_count > LOAM_MAX_TRIANGLES || vertex_count > 3 * (uint64_t)LOAM_MAX_TRIANGLES)
        return loam_fail(scene->error, LOAM_ERROR_LIMIT,
                         "has %llu triangles, and the limit is %d; take a part with `node`",
                         (unsigned long long)triangle_count, LOAM_MAX_TRIANGLES);
    vertex *vertices = loam_allocate_zeroed(scene->context, (size_t)vertex_count, sizeof *vertices);
    uint32_t *indices =
        loam_allocate_zeroed(scene->context, (size_t)triangle_count, 3 * sizeof *indices);
    desc->positions = (const float *)vertices;
    desc->indices = indices;
    if (!vertices || !indices)
        return loam_no_memory(scene->error);
    desc->stride = sizeof *vertices;
    desc->normals = &vertices->normal.x;
    desc->uvs = uvs ? vertices->uv : NULL;
    desc->tangents = tangents ? &vertices->tangent.x : NULL;
    desc->colors = colors ? &vertices->color.r : NULL;
    for (const scene_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        copy_part(part, vertices, (uint32_t)desc->vertex_count,
                  indices + 3 * (size_t)desc->triangle_count);
        desc->vertex_count += (int)part->mesh->mNumVertices;
        desc->triangle_count += (int)part->mesh->mNumFaces;
    }
    return LOAM_OK;
}

static bool uvs_have_area(const loam_mesh_desc *mesh) {
    const vertex *vertices = (const vertex *)mesh->positions;
    double area = 0;
    for (size_t i = 0; mesh->uvs && i < 3 * (size_t)mesh->triangle_count; i += 3) {
        const float *a = vertices[mesh->indices[i]].uv, *b = vertices[mesh->indices[i + 1]].uv,
                    *c = vertices[mesh->indices[i + 2]].uv;
        area += fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return !(area < 1e-7);
}

static loam_status make_surface(const mesh_scene *scene, loam_mesh_desc *mesh,
                                loam_surface **surface, loam_material **own) {
    const io_mesh_desc *desc = scene->desc;
    LOAM_TRY(join_parts(scene, mesh));
    if (!uvs_have_area(mesh))
        mesh->uvs = NULL;
    if (!mesh->uvs && !desc->unwrap)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "mesh-no-uvs",
                     "%s: has no UVs that cover any area, so Loam lays it out; baked maps then fit "
                     "the mesh that `loam export` writes. `unwrap: true` asks for just that",
                     desc->path);
    LOAM_TRY(loam_scene_material(scene, mesh->uvs != NULL, own));
    mesh->own = *own;
    LOAM_TRY(loam_mesh_create(scene->context, mesh, surface, scene->error));
    loam_mesh_info info = {.struct_size = sizeof info};
    LOAM_TRY(loam_mesh_describe(*surface, &info, scene->error));
    if (info.overlap > NOTABLE_OVERLAP)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "mesh-uvs-overlap",
                     "%s: its UVs overlap, so in baked maps %.0f%% of it shows another part's "
                     "texels; %s",
                     desc->path, 100 * info.overlap,
                     info.unwrapped ? "unwrap it in a modelling program"
                                    : "draw it with `loam shader`, or add `unwrap: true`");
    return LOAM_OK;
}

loam_status loam_io_mesh_read(const loam_context *context, const io_mesh_desc *desc,
                              loam_surface **surface, loam_material **own, loam_error *error) {
    io_input input;
    LOAM_TRY(loam_io_input_open(context, desc->path, &input, error));
    mesh_scene scene = {.context = context, .desc = desc, .error = error};
    loam_mesh_desc mesh = {.struct_size = sizeof mesh};
    loam_status status = loam_io_path_is_mesh(desc->path)
                             ? import(&scene)
                             : loam_invalid(error, "is not named .gltf, .glb, .obj or .fbx; export "
                                                   "the mesh as one of those");
    if (status == LOAM_OK)
        status = loam_scene_choose_parts(&scene);
    if (status == LOAM_OK)
        status = make_surface(&scene, &mesh, surface, own);
    status = loam_io_input_verdict(&input, status, error);
    if (status != LOAM_OK)
        loam_error_prefix(error, "%s", desc->path);
    loam_context_release(context, (void *)mesh.positions);
    loam_context_release(context, (void *)mesh.indices);
    loam_context_release(context, scene.parts);
    aiReleaseImport(scene.file);
    loam_io_input_close(&input);
    return status;
}
