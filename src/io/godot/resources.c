/* The layouts are those that Godot 4.2 and later read, in resource_format_binary.cpp,
 * rendering_server.cpp and compressed_texture.cpp. */
#include "godot/resources.h"

#include <math.h>
#include <string.h>

/* What a value starts with. */
enum {
    TAG_FLOAT = 4,
    TAG_STRING = 5,
    TAG_AABB = 15,
    TAG_DICTIONARY = 26,
    TAG_ARRAY = 30,
    TAG_BYTES = 31,
    TAG_FLOATS = 33,
    TAG_INT64 = 40
};

/* Mesh.ArrayFormat. */
enum {
    HAS_POSITIONS_AND_NORMALS = 3,
    HAS_TANGENTS = 4,
    HAS_COLORS = 8,
    HAS_UVS = 16,
    HAS_INDICES = 4096
};
#define LAYOUT_OF_4_2 ((uint64_t)1 << 35U)
#define PRIMITIVE_TRIANGLES 3
#define MOST_SHORT_VERTICES 65536

#define IMAGE_RGBA8 5
#define IMAGE_DXT5 19

typedef struct writer {
    loam_output *output;
    uint64_t flushed;
    size_t used;
    uint8_t bytes[16384];
} writer;

static void flush(writer *file) {
    loam_output_write(file->output, file->bytes, file->used, NULL);
    file->flushed += file->used;
    file->used = 0;
}

static void put(writer *file, uint64_t value, unsigned size) {
    if (file->used + size > sizeof file->bytes)
        flush(file);
    io_put_little(file->bytes + file->used, value, size);
    file->used += size;
}

static void put_words(writer *file, const uint32_t *words, int count) {
    for (int i = 0; i < count; i++)
        put(file, words[i], 4);
}

static void put_floats(writer *file, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        put(file, bits, 4);
    }
}

/* The tag of a value, and its length. */
static void put_head(writer *file, uint32_t tag, size_t length) {
    put(file, tag, 4);
    put(file, length, 4);
}

static void put_text(writer *file, const char *text) {
    size_t size = strlen(text) + 1;
    put(file, size, 4);
    for (size_t i = 0; i < size; i++)
        put(file, (uint8_t)text[i], 1);
}

static void put_key(writer *file, const char *key) {
    put(file, TAG_STRING, 4);
    put_text(file, key);
}

static void put_int(writer *file, uint64_t value) {
    put(file, TAG_INT64, 4);
    put(file, value, 8);
}

/* A file of one resource. Each of its properties follows, as its index in `names` and a value. */
static void begin_resource(writer *file, const char *type, const char *const *names, int count) {
    /* "RSRC", little-endian, with floats; Godot 4.2; the format's version. */
    put_words(file, (const uint32_t[]){0x43525352, 0, 0, 4, 2, 5}, 6);
    put_text(file, type);
    /* No import data, flags or UID, and eleven words in reserve. */
    put_words(file, (const uint32_t[16]){0}, 16);
    put(file, (uint32_t)count, 4);
    for (int i = 0; i < count; i++)
        put_text(file, names[i]);
    /* No other file is needed, and this one's resource starts right after its place in the list. */
    put_words(file, (const uint32_t[]){0, 1}, 2);
    put_text(file, "local://1");
    put(file, file->flushed + file->used + 8, 8);
    put_text(file, type);
    put(file, (uint32_t)count, 4);
}

static void end_resource(writer *file) {
    put(file, 0x43525352, 4);
    flush(file);
}

static void put_unit(writer *file, float value, unsigned size) {
    float most = size == 1 ? UINT8_MAX : UINT16_MAX;
    put(file, (uint64_t)lroundf(fminf(fmaxf(value, 0), 1) * most), size);
}

/* A direction as a place on an unfolded octahedron. A tangent's `sign` takes a bit of that. */
static void put_direction(writer *file, const float *v, const float *sign) {
    float sum = fmaxf(fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]), 1e-30F);
    float x = v[0] / sum, y = v[1] / sum;
    float u = v[2] >= 0 ? x : copysignf(1 - fabsf(y), x);
    float w = 0.5F + 0.5F * (v[2] >= 0 ? y : copysignf(1 - fabsf(x), y));
    if (sign)
        w = 0.5F + copysignf(0.5F * fmaxf(w, 1 / 32767.0F), *sign);
    put_unit(file, 0.5F + 0.5F * u, 2);
    put_unit(file, w, 2);
}

static void put_vertices(writer *file, const godot_surface *mesh) {
    put_head(file, TAG_BYTES, mesh->vertices * (mesh->tangents ? 20 : 16));
    put_floats(file, mesh->positions, 3 * mesh->vertices);
    for (size_t i = 0; i < mesh->vertices; i++) {
        put_direction(file, &mesh->normals[3 * i], NULL);
        if (mesh->tangents)
            put_direction(file, &mesh->tangents[4 * i], &mesh->tangents[4 * i + 3]);
    }
}

static void put_attributes(writer *file, const godot_surface *mesh) {
    put_head(file, TAG_BYTES, mesh->vertices * ((mesh->colors ? 4 : 0) + (mesh->uvs ? 8 : 0)));
    for (size_t i = 0; i < mesh->vertices; i++) {
        for (size_t k = 0; mesh->colors && k < 4; k++)
            put_unit(file, mesh->colors[4 * i + k], 1);
        if (mesh->uvs)
            put_floats(file, &mesh->uvs[2 * i], 2);
    }
}

/* Godot's triangles run clockwise. */
static void put_indices(writer *file, const godot_surface *mesh, const godot_lod *lod) {
    unsigned size = mesh->vertices <= MOST_SHORT_VERTICES ? 2 : 4;
    size_t bytes = 3 * lod->triangles * size;
    put_head(file, TAG_BYTES, bytes);
    for (size_t i = 0; i < 3 * lod->triangles; i++)
        put(file, lod->corners[i - i % 3 + 2 - i % 3], size);
    put(file, 0, bytes % 4);
}

static void put_bounds(writer *file, const godot_surface *mesh) {
    float box[6] = {INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < 3 * mesh->vertices; i++)
        box[i % 3] = fminf(box[i % 3], mesh->positions[i]);
    for (size_t i = 0; i < 3 * mesh->vertices; i++)
        box[3 + i % 3] = fmaxf(box[3 + i % 3], mesh->positions[i] - box[i % 3]);
    put(file, TAG_AABB, 4);
    put_floats(file, box, 6);
}

static void put_surface(writer *file, const godot_surface *mesh) {
    put_head(file, TAG_DICTIONARY, 9);
    put_key(file, "format");
    put_int(file, LAYOUT_OF_4_2 + HAS_POSITIONS_AND_NORMALS + HAS_INDICES +
                      (mesh->tangents ? HAS_TANGENTS : 0) + (mesh->colors ? HAS_COLORS : 0) +
                      (mesh->uvs ? HAS_UVS : 0));
    put_key(file, "primitive");
    put_int(file, PRIMITIVE_TRIANGLES);
    put_key(file, "aabb");
    put_bounds(file, mesh);
    put_key(file, "vertex_count");
    put_int(file, mesh->vertices);
    put_key(file, "vertex_data");
    put_vertices(file, mesh);
    put_key(file, "attribute_data");
    put_attributes(file, mesh);
    put_key(file, "index_count");
    put_int(file, 3 * mesh->lods[0].triangles);
    put_key(file, "index_data");
    put_indices(file, mesh, &mesh->lods[0]);
    put_key(file, "lods");
    put_head(file, TAG_ARRAY, 2 * (size_t)(mesh->lod_count - 1));
    for (int i = 1; i < mesh->lod_count; i++) {
        put(file, TAG_FLOAT, 4);
        put_floats(file, &mesh->lods[i].error, 1);
        put_indices(file, mesh, &mesh->lods[i]);
    }
}

void loam_godot_mesh(loam_output *output, const godot_surface *surfaces, int count) {
    writer file = {.output = output};
    begin_resource(&file, "ArrayMesh", (const char *[]){"_surfaces"}, 1);
    put(&file, 0, 4);
    put_head(&file, TAG_ARRAY, (size_t)count);
    for (int i = 0; i < count; i++)
        put_surface(&file, &surfaces[i]);
    end_resource(&file);
}

void loam_godot_height_shape(loam_output *output, const loam_image *positions, float scale) {
    writer file = {.output = output};
    size_t count = (size_t)positions->width * (size_t)positions->height;
    begin_resource(&file, "HeightMapShape3D",
                   (const char *[]){"map_width", "map_depth", "map_data"}, 3);
    put(&file, 0, 4);
    put_int(&file, (uint64_t)positions->width);
    put(&file, 1, 4);
    put_int(&file, (uint64_t)positions->height);
    put(&file, 2, 4);
    put_head(&file, TAG_FLOATS, count);
    for (size_t i = 0; i < count; i++)
        put_floats(&file, &(float){((const float *)positions->pixels)[3 * i + 1] * scale}, 1);
    end_resource(&file);
}

void loam_godot_array_begin(loam_output *output, const texture_array *array) {
    writer file = {.output = output};
    /* "GSTL", and the format's version. */
    put_words(&file, (const uint32_t[9]){0x4C545347, 1, (uint32_t)array->slices}, 9);
    flush(&file);
}

void loam_godot_array_begin_slice(loam_output *output, const texture_array *array) {
    writer file = {.output = output};
    put(&file, 0, 4); /* plain bytes, not PNG or WebP */
    put(&file, (uint32_t)array->width, 2);
    put(&file, (uint32_t)array->height, 2);
    put(&file, (uint32_t)array->levels - 1, 4);
    put(&file, array->compressed ? IMAGE_DXT5 : IMAGE_RGBA8, 4);
    flush(&file);
}
