/* A mesh's life: checking and copying the caller's arrays, and completing them. */
#include "surface/mesh.h"

#include "material/material.h"

#include <string.h>

/* Past this a float keeps no millimetres, and a UV no texels. */
#define MOST_COORDINATE 1e7f

enum {
    MAP_SIDE = 1024 /* of the survey's maps */
};

static loam_status check_counts(const loam_mesh_desc *desc, loam_error *error) {
    if (desc->triangle_count < 1 || desc->vertex_count < 1 || !desc->positions)
        return loam_invalid(error, "a mesh needs positions and at least one triangle");
    if (desc->triangle_count > LOAM_MAX_TRIANGLES || desc->vertex_count > 3 * LOAM_MAX_TRIANGLES)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "the mesh has %d triangles and %d vertices; the limits are %d and %d",
                         desc->triangle_count, desc->vertex_count, LOAM_MAX_TRIANGLES,
                         3 * LOAM_MAX_TRIANGLES);
    if (desc->stride % sizeof(float) != 0 || (desc->stride && desc->stride < sizeof(loam_vec3)))
        return loam_invalid(error, "stride is %zu: give 0, or a vertex's size in bytes",
                            desc->stride);
    for (int i = 0; i < 3 * desc->triangle_count; i++)
        if ((desc->indices ? desc->indices[i] : (uint32_t)i) >= (uint32_t)desc->vertex_count)
            return loam_invalid(error, "triangle %d uses a vertex past the last of %d", i / 3,
                                desc->vertex_count);
    return LOAM_OK;
}

typedef struct copying {
    const loam_mesh_desc *desc;
    loam_arena *memory;
    loam_status status;
    loam_error *error;
} copying;

/* With a `name`, a value that is not finite is an error; without, it reads as 0. */
static float *copy_array(copying *job, const float *from, size_t size, const char *name) {
    if (!from || job->status != LOAM_OK)
        return NULL;
    size_t count = (size_t)job->desc->vertex_count;
    size_t step = job->desc->stride ? job->desc->stride / sizeof(float) : size;
    float *made = LOAM_TAKE(job->memory, float, count *size);
    if (!made)
        job->status = loam_no_memory(job->error);
    for (size_t i = 0; job->status == LOAM_OK && i < count; i++) {
        for (size_t k = 0; k < size; k++) {
            float value = from[i * step + k];
            bool sound = fabsf(value) <= MOST_COORDINATE;
            made[i * size + k] = sound ? value : 0;
            if (!sound && name)
                job->status = loam_invalid(job->error,
                                           "the %s of vertex %zu holds %g: give finite numbers "
                                           "within %g either way",
                                           name, i, value, MOST_COORDINATE);
        }
    }
    return made;
}

static loam_status copy_arrays(loam_mesh *mesh, const loam_mesh_desc *desc, loam_error *error) {
    loam_mesh_arrays *made = &mesh->arrays;
    copying job = {desc, &mesh->memory, LOAM_OK, error};
    made->vertex_count = desc->vertex_count;
    made->triangle_count = desc->triangle_count;
    made->positions = (loam_vec3 *)copy_array(&job, desc->positions, 3, "position");
    made->normals =
        (loam_vec3 *)copy_array(&job, desc->normals ? desc->normals : desc->positions, 3, NULL);
    made->uvs = copy_array(&job, desc->uvs, 2, "UV");
    made->tangents = copy_array(&job, desc->tangents, 4, NULL);
    made->colors = copy_array(&job, desc->colors, 4, NULL);
    LOAM_TRY(job.status);
    made->indices = LOAM_TAKE(&mesh->memory, uint32_t, 3 * desc->triangle_count);
    mesh->areas = LOAM_TAKE(&mesh->memory, double, desc->triangle_count);
    if (!made->indices || !mesh->areas)
        return loam_no_memory(error);
    if (!desc->normals)
        memset(made->normals, 0, (size_t)desc->vertex_count * sizeof *made->normals);
    for (int i = 0; made->colors && i < 4 * desc->vertex_count; i++)
        made->colors[i] = LOAM_CLAMP(made->colors[i], 0, 1);
    for (int i = 0; i < 3 * desc->triangle_count; i++)
        made->indices[i] = desc->indices ? desc->indices[i] : (uint32_t)i;
    for (int i = 0; i < desc->triangle_count; i++)
        mesh->areas[i] = mesh->info.area += loam_vec3_length(loam_mesh_face(made, (uint32_t)i)) / 2;
    if (mesh->info.area < 1e-12)
        return loam_invalid(error, "the mesh's triangles have no area");
    return LOAM_OK;
}

static double area_of_uvs(const loam_mesh_arrays *mesh) {
    double area = 0;
    loam_vec3 along[2];
    for (int i = 0; mesh->uvs && i < mesh->triangle_count; i++)
        area += fabsf(loam_mesh_gradients(mesh, (uint32_t)i, along)) / 2;
    return area;
}

static void tidy_tangents(const loam_mesh_arrays *mesh) {
    for (int i = 0; i < mesh->vertex_count; i++) {
        float *t = mesh->tangents + 4 * (size_t)i;
        loam_vec3 unit = loam_vec3_across((loam_vec3){t[0], t[1], t[2]}, mesh->normals[i]);
        memcpy(t, &unit, sizeof unit);
        t[3] = t[3] < 0 ? -1 : 1;
    }
}

static bool complete(loam_mesh *mesh, loam_arena *scratch) {
    loam_mesh_arrays *arrays = &mesh->arrays;
    loam_arena *memory = &mesh->memory;
    if (!loam_mesh_weld(arrays, memory, scratch))
        return false;
    loam_arena_clear(scratch);
    if (!loam_mesh_smooth(arrays, memory, scratch))
        return false;
    loam_arena_clear(scratch);
    mesh->info.unwrapped = area_of_uvs(arrays) < 1e-8;
    if (mesh->info.unwrapped && !loam_mesh_unwrap(arrays, memory, scratch))
        return false;
    loam_arena_clear(scratch);
    if (!arrays->tangents && !loam_mesh_make_tangents(arrays, memory, scratch))
        return false;
    tidy_tangents(arrays);
    loam_arena_clear(scratch);
    return loam_mesh_index(mesh, scratch);
}

static loam_status read_bumps(loam_mesh *mesh, const loam_material *own, loam_error *error) {
    if (!own || !(own->info.maps & LOAM_MAP_NORMAL) || mesh->info.unwrapped)
        return LOAM_OK;
    for (int level = 0; level < own->info.levels; level++) {
        int width = LOAM_MAX(own->info.width >> level, 1);
        int height = LOAM_MAX(own->info.height >> level, 1);
        void *texels = loam_arena_take(&mesh->memory, (size_t)width * (size_t)height, 4);
        if (!texels)
            return loam_no_memory(error);
        mesh->bumps[mesh->bump_levels++] = (loam_image){texels, width, height, 4, LOAM_U8, 0};
        LOAM_TRY(loam_material_read(own, LOAM_TEXTURE_SURFACE, level, &mesh->bumps[level], error));
    }
    return LOAM_OK;
}

static void describe(loam_mesh *mesh, const loam_material *own) {
    const loam_mesh_arrays *arrays = &mesh->arrays;
    loam_mesh_info *info = &mesh->info;
    info->vertex_count = arrays->vertex_count;
    info->triangle_count = arrays->triangle_count;
    info->positions = &arrays->positions->x;
    info->normals = &arrays->normals->x;
    info->uvs = arrays->uvs;
    info->tangents = arrays->tangents;
    info->colors = arrays->colors;
    info->indices = arrays->indices;
    info->own = own;
    for (int i = 0; i < 2 * arrays->vertex_count; i++)
        info->repeats |= arrays->uvs[i] < -1e-4f || arrays->uvs[i] > 1 + 1e-4f;
    memcpy(info->least, &mesh->space.boxes[1].least, sizeof info->least);
    memcpy(info->most, &mesh->space.boxes[1].most, sizeof info->most);
    double span = sqrt(info->area / fmax(area_of_uvs(arrays), 1e-12));
    mesh->surface.info = (loam_surface_info){.kind = LOAM_SURFACE_MESH,
                                             .width = span,
                                             .depth = span,
                                             .lowest = info->least[1],
                                             .highest = info->most[1],
                                             .spacing = sqrt(2 * info->area / info->triangle_count),
                                             .columns = MAP_SIDE,
                                             .rows = MAP_SIDE};
}

static loam_status build(loam_mesh *mesh, const loam_mesh_desc *desc, loam_error *error) {
    LOAM_TRY(copy_arrays(mesh, desc, error));
    loam_arena scratch = {.context = mesh->surface.context};
    bool done = complete(mesh, &scratch);
    loam_arena_release(&scratch);
    if (!done)
        return loam_no_memory(error);
    describe(mesh, desc->own);
    return read_bumps(mesh, desc->own, error);
}

loam_status loam_mesh_create(const loam_context *context, const loam_mesh_desc *desc,
                             loam_surface **surface, loam_error *error) {
    if (!context || !surface)
        return loam_invalid(error, "loam_mesh_create needs a context and a place for the result");
    *surface = NULL;
    loam_mesh_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_mesh_desc", error));
    LOAM_TRY(check_counts(&ours, error));
    loam_mesh *mesh = loam_allocate_zeroed(context, 1, sizeof *mesh);
    if (!mesh)
        return loam_no_memory(error);
    mesh->surface = (loam_surface){.ops = &loam_mesh_ops, .context = context};
    mesh->memory.context = context;
    loam_status status = build(mesh, &ours, error);
    if (status == LOAM_OK)
        *surface = &mesh->surface;
    else
        loam_surface_destroy(&mesh->surface);
    return status;
}

void loam_mesh_release(loam_surface *surface) {
    loam_arena_release(&((loam_mesh *)surface)->memory);
}

loam_status loam_mesh_check_condition(const loam_surface *surface, const loam_condition *condition,
                                      loam_error *error) {
    bool mesh = surface->info.kind == LOAM_SURFACE_MESH;
    if (mesh &&
        (condition->field == LOAM_FIELD_FLOW || condition->field == LOAM_FIELD_JOINED_FLOW ||
         condition->field == LOAM_FIELD_LATITUDE))
        return loam_invalid(error, "a mesh has none: use cavity, altitude or a mask");
    if (condition->field != LOAM_FIELD_VERTEX)
        return LOAM_OK;
    if (!mesh)
        return loam_invalid(error, "only a mesh has vertex colours: use a mask");
    if (condition->mask.image.pixels || condition->mask.index < 0 || condition->mask.index > 3)
        return loam_invalid(error, "give `mask` no image, and an index from 0 to 3");
    return LOAM_OK;
}

loam_status loam_mesh_describe(const loam_surface *surface, loam_mesh_info *info,
                               loam_error *error) {
    if (!surface || surface->info.kind != LOAM_SURFACE_MESH)
        return loam_invalid(error, "the surface is not a mesh");
    if (!info || info->struct_size == 0)
        return loam_invalid(error, "loam_mesh_describe needs an info with struct_size set");
    loam_desc_write(info, &((const loam_mesh *)surface)->info, sizeof(loam_mesh_info));
    return LOAM_OK;
}
