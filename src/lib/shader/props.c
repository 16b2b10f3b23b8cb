/* What a mesh adds to its material, and what seating props adds to a terrain's. */
#include "material/material.h"
#include "shader/generator.h"
#include "surface/mesh.h"

enum {
    BAND = 64 /* rows of altitudes that are baked at once */
};

static const loam_mesh *mesh_of(const loam_shader *shader) {
    return loam_shader_on_mesh(shader) ? (const loam_mesh *)shader->world->info.surface : NULL;
}

bool loam_shader_uvs_repeat(const loam_shader *shader) {
    return mesh_of(shader) && mesh_of(shader)->info.repeats;
}

loam_status loam_shader_check_props(const loam_shader *shader) {
    const loam_shader_desc *desc = &shader->desc;
    loam_surface_kind kind = shader->surface->kind;
    if (kind == LOAM_SURFACE_MESH &&
        (desc->rebase || desc->anchor[0] != 0 || desc->anchor[1] != 0 || desc->anchor[2] != 0))
        return loam_invalid(shader->error, "a mesh's material lies in the mesh's own space, so it "
                                           "takes no anchor and no rebasing");
    if (desc->seat && kind != LOAM_SURFACE_TERRAIN && kind != LOAM_SURFACE_CANVAS)
        return loam_invalid(shader->error,
                            "props are seated by the material of a terrain or a canvas");
    return LOAM_OK;
}

static loam_status read_bumps(const loam_shader *shader, const shader_texture *texture, int slice,
                              int level, const loam_image *image, loam_error *error) {
    (void)slice;
    return loam_material_read(mesh_of(shader)->info.own, LOAM_TEXTURE_SURFACE,
                              texture->first + level, image, error);
}

/* Red and green are the altitude's high and low byte, and blue and alpha the normal's X and Z. */
static void encode_ground(const loam_surface_info *surface, const float *altitudes,
                          const float *normals, size_t count, uint8_t *texels) {
    for (size_t i = 0; i < count; i++) {
        double part =
            (altitudes[i] - surface->lowest) / fmax(surface->highest - surface->lowest, 1e-9);
        long height = lrint(LOAM_CLAMP(part, 0, 1) * 65535);
        texels[4 * i] = (uint8_t)(height / 256);
        texels[4 * i + 1] = (uint8_t)(height % 256);
        texels[4 * i + 2] = (uint8_t)lrintf(128 + 127 * normals[3 * i]);
        texels[4 * i + 3] = (uint8_t)lrintf(128 + 127 * normals[3 * i + 2]);
    }
}

/* The outer texels' centres lie on the edges. */
static loam_status read_ground(const loam_shader *shader, const shader_texture *texture, int slice,
                               int level, const loam_image *image, loam_error *error) {
    (void)texture, (void)slice, (void)level;
    const loam_context *context = shader->world->context;
    int width = image->width, height = image->height;
    double across = shader->surface->width / (width - 1),
           down = shader->surface->depth / (height - 1);
    float *values = loam_allocate_zeroed(context, (size_t)width * BAND, 4 * sizeof(float));
    loam_status status = values ? LOAM_OK : loam_no_memory(error);
    for (int y = 0; y < height && status == LOAM_OK; y += BAND) {
        int rows = LOAM_MIN(height - y, BAND);
        loam_bake_desc bake = {
            .struct_size = sizeof bake,
            .view = {width, height, LOAM_FACE_MAP, -across / 2, -down / 2, across * width,
                     down * height},
            .rect = {0, y, width, rows},
            .altitude = {values, width, rows, 1, LOAM_F32, 0},
            .ground_normal = {values + (ptrdiff_t)width * BAND, width, rows, 3, LOAM_F32, 0}};
        status = loam_world_bake(shader->world, &bake, error);
        encode_ground(shader->surface, values, bake.ground_normal.pixels, (size_t)width * rows,
                      (uint8_t *)image->pixels + (size_t)y * width * 4);
    }
    loam_context_release(context, values);
    return status;
}

/* Where the mesh's own normals are among the layers' arrays already, they are read from there. */
static const char *read_own_normals(loam_shader *shader, const loam_material *own,
                                    const shader_texture **found) {
    for (int layer = 0; layer < shader->world->info.layer_count; layer++) {
        if (shader->world->rules.layers[layer].material != own)
            continue;
        int handle =
            loam_arrays_find(&shader->materials, shader->drawn.rules.layers[layer].material);
        const loam_array_slice *slice = &shader->materials.slices[handle];
        *found = shader->arrays + (LOAM_TEXTURE_TABLE * slice->array + LOAM_TEXTURE_SURFACE);
        return WHOLE(slice->index);
    }
    int first = 0;
    while (LOAM_MAX(own->info.width, own->info.height) >> first > shader->desc.texture_size)
        first++;
    loam_shader_texture about = {"loam_bumps",
                                 LOAM_MAX(own->info.width >> first, 1),
                                 LOAM_MAX(own->info.height >> first, 1),
                                 1,
                                 own->info.levels - first,
                                 .repeats = true};
    *found = loam_shader_add_texture(shader, (shader_texture){about, read_bumps, .first = first});
    return "0";
}

static void print_mesh_point(loam_shader *shader, const loam_mesh *mesh) {
    PUT("mesh_point", NUMBER(shader->surface->width));
    if (mesh->bump_levels > 0) {
        const shader_texture *texture;
        const char *slice = read_own_normals(shader, mesh->info.own, &texture);
        if (shader->desc.trilinear)
            PUT("mesh_bump_mip", NUMBER(texture->about.width), NUMBER(texture->about.height));
        PUT("mesh_bump",
            loam_print_read(shader, texture, slice, shader->desc.trilinear ? "mip" : NULL));
    }
    PUT("mesh_point_end");
}

static void print_ground_under(loam_shader *shader) {
    const loam_surface_info *surface = shader->surface;
    const double *anchor = shader->desc.anchor;
    int cells[2] = {LOAM_CLAMP(surface->columns - 1, 1, shader->desc.map_size),
                    LOAM_CLAMP(surface->rows - 1, 1, shader->desc.map_size)};
    loam_shader_texture about = {"loam_altitudes", cells[0] + 1, cells[1] + 1, 1, .levels = 1};
    loam_shader_add_texture(shader, (shader_texture){about, .read = read_ground});
    PUT("ground_under", NUMBER(cells[0]), NUMBER(cells[1]), NUMBER(surface->origin[0] - anchor[0]),
        NUMBER(surface->origin[1] - anchor[2]), NUMBER(cells[0] / surface->width),
        NUMBER(cells[1] / surface->depth), FILL("load", about.name, "corner.x", "corner.y", "0"),
        FILL("load", about.name, "corner.x + way", "corner.y", "0"),
        FILL("load", about.name, "corner.x", "corner.y + way", "0"));
    PUT("ground_under_end", NUMBER(surface->lowest - anchor[1]),
        NUMBER((surface->highest - surface->lowest) / 257));
}

void loam_print_props(loam_shader *shader) {
    if (mesh_of(shader))
        print_mesh_point(shader, mesh_of(shader));
    if (shader->desc.seat)
        print_ground_under(shader);
}
