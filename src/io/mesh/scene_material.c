/* The material that a mesh came with. */
#include "image/codec.h"
#include "mesh/scene.h"

#include <assimp/material.h>
#include <loam/io/material_files.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct own_maps {
    const mesh_scene *scene;
    const struct aiMaterial *material;
    bool mapped;
    struct aiString names[LOAM_ROLE_COUNT];
    loam_image images[LOAM_ROLE_COUNT]; /* a later role with the same name shares the pixels */
    bool shared[LOAM_ROLE_COUNT];
} own_maps;

/* Where Assimp puts each role, for one format or another. An OBJ's `bump` is either map. */
static const enum aiTextureType slots[LOAM_ROLE_COUNT][2] = {
    [LOAM_ROLE_COLOR] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
    [LOAM_ROLE_NORMAL] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA},
    [LOAM_ROLE_ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS},
    [LOAM_ROLE_OCCLUSION] = {aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP},
    [LOAM_ROLE_METALNESS] = {aiTextureType_METALNESS, aiTextureType_NONE},
    [LOAM_ROLE_HEIGHT] = {aiTextureType_DISPLACEMENT, aiTextureType_HEIGHT}};

static bool is_gltf(const mesh_scene *scene) {
    return loam_path_has_extension(scene->desc->path, "gltf") ||
           loam_path_has_extension(scene->desc->path, "glb");
}

static const struct aiTexture *find_embedded(const struct aiScene *file, const char *name) {
    for (unsigned i = 0; i < file->mNumTextures; i++)
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                           : strcmp(file->mTextures[i]->mFilename.data, name) == 0)
            return file->mTextures[i]->mHeight == 0 ? file->mTextures[i] : NULL;
    return NULL;
}

/* glTF writes a space as %20, and Windows its slashes backwards. */
static struct aiString plain_path(const mesh_scene *scene, const char *name) {
    struct aiString path = {0};
    for (const char *at = name; *at; at++) {
        char letter = (char)(*at == '\\' ? '/' : *at);
        if (*at == '%' && is_gltf(scene) && strspn(at + 1, "0123456789abcdefABCDEF") >= 2) {
            letter = (char)strtol((const char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        }
        path.data[path.length++] = letter;
    }
    return path;
}

/* Exporters often write the path on the artist's own machine. */
static loam_status find_file(const mesh_scene *scene, const char *name, loam_path *path) {
    struct aiString given = plain_path(scene, name);
    const char *const tries[][2] = {{NULL, given.data},
                                    {NULL, loam_path_name(given.data)},
                                    {"textures", loam_path_name(given.data)},
                                    {NULL, given.data}};
    loam_path folder;
    LOAM_TRY(loam_path_folder(scene->desc->path, &folder, scene->error));
    for (int i = 0; i < LOAM_COUNT(tries); i++) {
        LOAM_TRY(loam_path_join(tries[i][0], tries[i][1], path, scene->error));
        LOAM_TRY(loam_path_join(folder.text, path->text, path, scene->error));
        if (loam_file_stat(path->text).kind == LOAM_FILE_REGULAR)
            break;
    }
    return LOAM_OK;
}

static loam_status read_image(const mesh_scene *scene, const char *name, loam_role role,
                              loam_image *image) {
    const struct aiTexture *embedded = find_embedded(scene->file, name);
    if (embedded) {
        io_input input = {.path = name,
                          .bytes = (const char *)embedded->pcData,
                          .size = embedded->mWidth,
                          .stored = embedded->mWidth};
        io_decoding decoding = {.context = scene->context, .input = &input};
        loam_status status = loam_io_decode(&decoding, scene->error);
        if (status != LOAM_OK)
            loam_error_prefix(scene->error, "%s", loam_role_name(role));
        *image = decoding.image;
        return status;
    }
    loam_path path;
    LOAM_TRY(find_file(scene, name, &path));
    if (loam_file_stat(path.text).kind == LOAM_FILE_MISSING) {
        loam_io_note(
            &scene->desc->notes, LOAM_NOTE_WARNING, "mesh-texture-missing",
            "%s: its %s map, %s, is missing, and `own` does without; put it beside the mesh",
            scene->desc->path, loam_role_name(role), path.text);
        return LOAM_OK;
    }
    const io_sources *sources = &scene->desc->sources;
    sources->add(sources->user, path.text, loam_io_file_stamp(path.text));
    return loam_image_read(scene->context, path.text, image, NULL, scene->error);
}

static loam_status read_role(own_maps *maps, loam_role role) {
    const io_mesh_desc *desc = maps->scene->desc;
    struct aiString *name = &maps->names[role];
    for (int k = 0; k < 2 && name->length == 0 && slots[role][k] != aiTextureType_NONE; k++) {
        unsigned set = 0;
        struct aiUVTransform moved = {.mScaling = {1, 1}};
        aiGetMaterialTexture(maps->material, slots[role][k], 0, name, NULL, &set, NULL, NULL, NULL,
                             NULL);
        aiGetMaterialUVTransform(maps->material, AI_MATKEY_UVTRANSFORM(slots[role][k], 0), &moved);
        bool own_uvs = set == 0 && moved.mScaling.x == 1 && moved.mScaling.y == 1 &&
                       moved.mRotation == 0 && moved.mTranslation.x == 0 &&
                       moved.mTranslation.y == 0;
        if (name->length == 0 || (maps->mapped && own_uvs))
            continue;
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "mesh-texture-unused",
                     "%s: its %s map is not used, as %s", desc->path, loam_role_name(role),
                     maps->mapped
                         ? "it lies on transformed UVs or a second set; apply those to the "
                           "first set"
                         : "the new UVs do not fit it");
        *name = (struct aiString){0};
        return LOAM_OK;
    }
    for (int before = 0; before < (int)role && name->length > 0; before++) {
        if (strcmp(maps->names[before].data, name->data) == 0) {
            maps->images[role] = maps->images[before];
            maps->shared[role] = true;
            return LOAM_OK;
        }
    }
    return name->length > 0 ? read_image(maps->scene, name->data, role, &maps->images[role])
                            : LOAM_OK;
}

static void scale_channel(const loam_image *image, int index, float factor) {
    size_t count = (size_t)image->width * (size_t)image->height * (size_t)image->channels;
    factor = LOAM_CLAMP(factor, 0, 1);
    for (size_t i = (size_t)index; i < count && factor < 1; i += (size_t)image->channels) {
        if (image->type == LOAM_U8)
            ((uint8_t *)image->pixels)[i] = (uint8_t)lrintf(((uint8_t *)image->pixels)[i] * factor);
        else if (image->type == LOAM_U16)
            ((uint16_t *)image->pixels)[i] =
                (uint16_t)lrintf(((uint16_t *)image->pixels)[i] * factor);
        else
            ((float *)image->pixels)[i] *= factor;
    }
}

/* A map times its factor, or the factor alone. glTF packs each in a channel of its own. */
static loam_channel factored(const own_maps *maps, loam_role role, int packed, float *factor) {
    const loam_image *image = &maps->images[role];
    if (!image->pixels)
        return (loam_channel){.image = {*factor > 0 || role == LOAM_ROLE_ROUGHNESS ? factor : NULL,
                                        1, 1, 1, LOAM_F32, 0}};
    bool gltf = is_gltf(maps->scene);
    loam_channel channel = {.image = *image, .index = gltf && image->channels > 2 ? packed : 0};
    if (gltf)
        scale_channel(image, channel.index, *factor);
    return channel;
}

static loam_status prepare(const own_maps *maps, loam_material **own) {
    const loam_image *images = maps->images;
    struct aiColor4D tint = {1, 1, 1, 1};
    float roughness = 0.8f, metalness = 0;
    aiGetMaterialColor(maps->material, AI_MATKEY_COLOR_DIFFUSE, &tint);
    if (is_gltf(maps->scene)) {
        aiGetMaterialFloatArray(maps->material, AI_MATKEY_ROUGHNESS_FACTOR, &roughness, NULL);
        /* Assimp lists glTF's stand-in for no material last, and that one is all metal. */
        const struct aiScene *file = maps->scene->file;
        if (maps->material != file->mMaterials[file->mNumMaterials - 1])
            aiGetMaterialFloatArray(maps->material, AI_MATKEY_METALLIC_FACTOR, &metalness, NULL);
    }
    float color[3] = {tint.r, tint.g, tint.b};
    loam_material_desc desc = {.struct_size = sizeof desc,
                               .color = images[LOAM_ROLE_COLOR],
                               .normal = images[LOAM_ROLE_NORMAL],
                               .roughness = factored(maps, LOAM_ROLE_ROUGHNESS, 1, &roughness),
                               .occlusion = {.image = images[LOAM_ROLE_OCCLUSION]},
                               .metalness = factored(maps, LOAM_ROLE_METALNESS, 2, &metalness),
                               .height = {.image = images[LOAM_ROLE_HEIGHT]}};
    /* In the other formats a map replaces the colour. sRGB is close to a power of 2.2. */
    for (int k = 0; k < (desc.color.channels > 2 ? 3 : 1) && is_gltf(maps->scene); k++)
        scale_channel(&desc.color, k, powf(fmaxf(color[k], 0), 1 / 2.2f));
    if (!desc.color.pixels)
        desc.color = (loam_image){color, 1, 1, 3, LOAM_F32, 0};
    if (!desc.normal.pixels &&
        loam_path_has_role(maps->names[LOAM_ROLE_HEIGHT].data, LOAM_ROLE_NORMAL)) {
        desc.normal = desc.height.image;
        desc.height = (loam_channel){0};
    }
    return loam_material_create(maps->scene->context, &desc, own, maps->scene->error);
}

loam_status loam_scene_material(const mesh_scene *scene, bool mapped, loam_material **own) {
    own_maps maps = {scene, scene->file->mMaterials[scene->parts[0].mesh->mMaterialIndex],
                     .mapped = mapped};
    loam_status status = LOAM_OK;
    for (int role = 0; role < LOAM_ROLE_COUNT && status == LOAM_OK; role++)
        status = read_role(&maps, (loam_role)role);
    if (status == LOAM_OK)
        status = prepare(&maps, own);
    for (int role = 0; role < LOAM_ROLE_COUNT; role++)
        if (!maps.shared[role])
            loam_image_release(scene->context, &maps.images[role]);
    return status;
}
