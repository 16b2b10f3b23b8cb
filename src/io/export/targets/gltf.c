/* A binary glTF 2.0 file for each tile: one mesh, with the blend baked into one material. */
#include "base/outputs.h"
#include "export/mesh.h"
#include "image/write.h"

#include <math.h>
#include <string.h>

#define USUAL_SIDE 513
#define MOST_SIDE 4097

/* The JSON comes first, yet says how long the images are. It is written last, into this room. */
#define JSON_ROOM 4096
#define JSON_START 20
#define BINARY_START (JSON_START + JSON_ROOM + 8)

enum {
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_LINEAR = 9729,
    GL_LINEAR_MIPMAP_LINEAR = 9987,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963
};

typedef struct glb {
    export_job *job;
    export_name name; /* of the file, its node and its material */
    double place[2];  /* the node's X and Z */
    int wrap;
    loam_output *output;
    json_t *views, *accessors, *images;
} glb;

static loam_status fit(export_job *job) {
    int *side = job->grid.side, longer = LOAM_MAX(side[0], side[1]);
    if (!job->desc.size && !job->desc.tile && longer > USUAL_SIDE)
        for (int k = 0; k < 2; k++)
            side[k] = (int)fmax(round((side[k] - 1.0) * (USUAL_SIDE - 1) / (longer - 1)), 1) + 1;
    else if (longer > MOST_SIDE)
        return loam_fail(job->error, LOAM_ERROR_LIMIT,
                         "a mesh has up to %d vertices a side: give a smaller size, or a tile",
                         MOST_SIDE);
    return LOAM_OK;
}

static int texture_size(const export_job *job) {
    return job->desc.texture_size ? job->desc.texture_size : EXPORT_USUAL_TEXTURE_SIZE;
}

static json_int_t binary_size(const glb *file) {
    return (json_int_t)loam_io_output_size(file->output) - BINARY_START;
}

/* Returns the index of the entry. */
static int append(glb *file, json_t *array, json_t *entry) {
    file->job->starved |= json_array_append_new(array, entry) != 0;
    return (int)json_array_size(array) - 1;
}

/* Makes a view of what was written since `start`, and pads it to four bytes. */
static int end_view(glb *file, json_int_t start, int target) {
    json_int_t size = binary_size(file) - start;
    loam_output_write(file->output, "\0\0\0", (size_t)(-size & 3), NULL);
    return append(file, file->views,
                  json_pack("{s:i, s:I, s:I, s:o*}", "buffer", 0, "byteOffset", start, "byteLength",
                            size, "target", target ? json_integer(target) : NULL));
}

static void add_accessor(glb *file, const loam_image *values, bool indices) {
    json_int_t start = binary_size(file), count = (json_int_t)values->width * values->height;
    loam_export_little_endian(file->output, values);
    int view = end_view(file, start, indices ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
    append(file, file->accessors,
           json_pack("{s:i, s:i, s:I, s:s}", "bufferView", view, "componentType",
                     indices ? GL_UNSIGNED_INT : GL_FLOAT, "count", indices ? 3 * count : count,
                     "type",
                     indices ? "SCALAR" : loam_export_name("VEC%d", values->channels).text));
}

static loam_status add_image(glb *file, const char *name, const loam_image *image,
                             loam_content content) {
    export_job *job = file->job;
    json_int_t start = binary_size(file);
    loam_image_file_desc desc = {
        .struct_size = sizeof desc, .format = job->desc.format, .content = content};
    LOAM_TRY(loam_io_image_append(job->context, file->output, image, &desc, job->error));
    append(file, file->images,
           json_pack("{s:s, s:i, s:s+}", "name", name, "bufferView", end_view(file, start, 0),
                     "mimeType", "image/", loam_format_name(desc.format)));
    return LOAM_OK;
}

/* Indices follow the order in which write_contents adds things. */
static json_t *describe(const glb *file) {
    json_t *node = json_pack("{s:s, s:i, s:[f,f,f]}", "name", file->name.text, "mesh", 0,
                             "translation", file->place[0], 0.0, file->place[1]);
    json_t *primitive =
        json_pack("{s:{s:i, s:i, s:i, s:i}, s:i, s:i}", "attributes", "POSITION", 0, "NORMAL", 1,
                  "TANGENT", 2, "TEXCOORD_0", 3, "indices", 4, "material", 0);
    json_t *material = json_pack("{s:s, s:{s:{s:i}, s:{s:i}}, s:{s:i}, s:{s:i}}", "name",
                                 file->name.text, "pbrMetallicRoughness", "baseColorTexture",
                                 "index", 0, "metallicRoughnessTexture", "index", 2,
                                 "normalTexture", "index", 1, "occlusionTexture", "index", 2);
    json_t *sampler = json_pack("{s:i, s:i, s:i, s:i}", "magFilter", GL_LINEAR, "minFilter",
                                GL_LINEAR_MIPMAP_LINEAR, "wrapS", file->wrap, "wrapT", file->wrap);
    json_t *textures = json_pack("[{s:i, s:i}, {s:i, s:i}, {s:i, s:i}]", "sampler", 0, "source", 0,
                                 "sampler", 0, "source", 1, "sampler", 0, "source", 2);
    return json_pack("{s:{s:s, s:s}, s:i, s:[{s:[i]}], s:[o], s:[{s:[o]}], s:[o], s:[o], s:o, "
                     "s:O, s:O, s:O, s:[{s:I}]}",
                     "asset", "version", "2.0", "generator", "Loam", "scene", 0, "scenes", "nodes",
                     0, "nodes", node, "meshes", "primitives", primitive, "materials", material,
                     "samplers", sampler, "textures", textures, "images", file->images, "accessors",
                     file->accessors, "bufferViews", file->views, "buffers", "byteLength",
                     binary_size(file));
}

static loam_status write_head(const glb *file) {
    uint64_t total = loam_io_output_size(file->output);
    if (total > UINT32_MAX)
        return loam_fail(
            file->job->error, LOAM_ERROR_LIMIT,
            "a .glb holds up to 4 GiB: give a smaller size or texture size, or a tile");
    uint8_t head[BINARY_START];
    memset(head, ' ', sizeof head);
    json_t *json = describe(file);
    size_t length = json_dumpb(json, (char *)head + JSON_START, JSON_ROOM, JSON_COMPACT);
    json_decref(json);
    if (length == 0 || length > JSON_ROOM || file->job->starved)
        return loam_no_memory(file->job->error);
    const uint64_t words[] = {0x46546C67 /* glTF */, 2, total, JSON_ROOM, 0x4E4F534A /* JSON */};
    for (size_t i = 0; i < LOAM_COUNT(words); i++)
        io_put_little(head + 4 * i, words[i], 4);
    io_put_little(io_put_little(head + BINARY_START - 8, total - BINARY_START, 4),
                  0x004E4942 /* BIN */, 4);
    loam_io_output_write_at(file->output, 0, head, sizeof head);
    return LOAM_OK;
}

static loam_status write_contents(glb *file, const export_mesh *mesh) {
    loam_io_output_write_at(file->output, BINARY_START - 1, "", 1);
    const loam_image *arrays[] = {&mesh->positions, &mesh->normals, &mesh->tangents, &mesh->uvs,
                                  &mesh->triangles};
    for (int i = 0; i < LOAM_COUNT(arrays); i++)
        add_accessor(file, arrays[i], arrays[i] == &mesh->triangles);
    loam_export_record(file->job, json_array_get(file->accessors, 0),
                       json_pack("{s:[f,f,f], s:[f,f,f]}", "min", mesh->least[0], mesh->least[1],
                                 mesh->least[2], "max", mesh->most[0], mesh->most[1],
                                 mesh->most[2]));
    LOAM_TRY(add_image(file, "color", &mesh->color, LOAM_CONTENT_COLOR));
    LOAM_TRY(add_image(file, "normal", &mesh->normal, LOAM_CONTENT_NORMAL));
    LOAM_TRY(add_image(file, "orm", &mesh->orm, LOAM_CONTENT_DATA));
    return write_head(file);
}

static loam_status write_file(glb file, const export_mesh *mesh) {
    export_job *job = file.job;
    LOAM_TRY(loam_export_open(job, loam_export_name("%s.glb", file.name.text).text, &file.output));
    file.views = json_array();
    file.accessors = json_array();
    file.images = json_array();
    loam_status status = write_contents(&file, mesh);
    json_decref(file.views);
    json_decref(file.accessors);
    json_decref(file.images);
    if (status == LOAM_OK)
        return loam_output_close(file.output, job->error);
    loam_output_discard(file.output);
    return status;
}

static loam_status write_tile(export_job *job, const export_tile *tile) {
    export_mesh mesh;
    LOAM_TRY(loam_export_mesh(job, tile, texture_size(job), &mesh));
    glb file = {job,
                loam_export_name("terrain%s", tile->suffix),
                {tile->at[0] * loam_export_tile_extent(job, 0),
                 tile->at[1] * loam_export_tile_extent(job, 1)},
                .wrap = GL_CLAMP_TO_EDGE};
    return write_file(file, &mesh);
}

static loam_status write_prop(export_job *job) {
    export_mesh mesh;
    loam_mesh_info info;
    LOAM_TRY(loam_export_prop_mesh(job, &mesh, &info));
    LOAM_TRY(loam_export_prop_maps(job, texture_size(job), &mesh));
    return write_file((glb){job, {"prop"}, .wrap = mesh.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE},
                      &mesh);
}

static loam_status explain_prop(export_job *job) {
    loam_export_say(
        job,
        "Import prop.glb at scale 1, with its tangents. The blend is baked at %.3g mm a "
        "texel,\nso it turns with the prop.\n",
        1000 * job->surface.width / texture_size(job));
    loam_export_record(job, job->manifest, json_pack("{s:i}", "texture_size", texture_size(job)));
    return LOAM_OK;
}

static loam_status explain(export_job *job) {
    double longer = fmax(loam_export_tile_extent(job, 0), loam_export_tile_extent(job, 1));
    loam_export_say(job,
                    "Import %s at scale 1. The north-west corner is at the origin, and north\n"
                    "is -Z (+Y in Blender). Set the camera's far clip to %.0f m or more.\n"
                    "The blend is baked at %.3g m a texel. For a sharper one, export a region or "
                    "tiles.\n",
                    job->desc.tile ? "every .glb" : "terrain.glb",
                    ceil(3 * job->desc.region[2 + job->long_axis] + fabs(job->surface.highest)),
                    longer / texture_size(job));
    loam_export_record(job, job->manifest, json_pack("{s:i}", "texture_size", texture_size(job)));
    return LOAM_OK;
}

const export_target loam_export_gltf = {
    .name = "gltf",
    .formats = EXPORT_FORMAT(PNG) | EXPORT_FORMAT(JPEG),
    .fit = fit,
    .write_tile = write_tile,
    .write_prop = write_prop,
    .explain_prop = explain_prop,
    .explain = explain,
};
