/* A scene for Godot 4. X is east and Z south, from the north-west corner at altitude 0. */
#include "export/chunks.h"

#include <math.h>
#include <string.h>

#define MOST_USUAL_CELLS 2048
#define MOST_SIDE 4097
#define BAND_ROWS 64

static loam_status fit(export_job *job) {
    if (job->desc.tile)
        return loam_invalid(job->error, "the scene is cut into chunks already: leave out the tile");
    /* A collision shape takes one scale. */
    loam_export_square_cells(job, job->desc.region[2 + job->long_axis] / MOST_USUAL_CELLS,
                             INFINITY);
    if (job->grid.side[job->long_axis] > MOST_SIDE)
        return loam_fail(job->error, LOAM_ERROR_LIMIT,
                         "a Godot scene has at most %d vertices a side: give a smaller size or a "
                         "region, or use terrain3d",
                         MOST_SIDE);
    return LOAM_OK;
}

static loam_status write_chunks(export_job *job, const export_mesh *mesh, export_chunk *chunk) {
    int columns = export_chunk_count(job->grid.side[0]);
    int count = columns * export_chunk_count(job->grid.side[1]);
    for (int i = 0; i < count; i++) {
        LOAM_TRY(loam_export_step(job, 0.8 * i / count));
        loam_output *output;
        export_name name = loam_export_name("ground/x%d_y%d.res", i % columns, i / columns);
        LOAM_TRY(loam_export_open(job, name.text, &output));
        loam_export_chunk(mesh, i % columns, i / columns, chunk);
        loam_godot_mesh(output, &chunk->surface, 1);
        LOAM_TRY(loam_output_close(output, job->error));
    }
    return LOAM_OK;
}

static loam_status write_collision(export_job *job, const export_mesh *mesh) {
    loam_output *output;
    LOAM_TRY(loam_export_open(job, "ground/collision.res", &output));
    loam_godot_height_shape(output, &mesh->positions,
                            (float)(1 / loam_export_spacing(job, &job->grid, 0)));
    return loam_output_close(output, job->error);
}

/* A texel to each of the mesh's cells, or of the heightmap's if those are finer. */
static loam_status write_normals(export_job *job) {
    const double *region = job->desc.region;
    double texel = fmin(loam_export_spacing(job, &job->grid, 0),
                        job->surface.width / LOAM_MAX(job->surface.columns - 1, 1));
    texel = fmax(texel, region[2 + job->long_axis] / (MOST_SIDE - 1));
    texture_array array = {.width = (int)fmax(round(region[2] / texel), 1),
                           .height = (int)fmax(round(region[3] / texel), 1),
                           .slices = 1};
    while (LOAM_MAX(array.width, array.height) >> array.levels)
        array.levels++;
    loam_image map, band;
    LOAM_TRY(loam_export_scratch(job, array.width, array.height, 4, LOAM_U8, &map));
    LOAM_TRY(loam_export_scratch(job, array.width, BAND_ROWS, 3, LOAM_F32, &band));
    loam_bake_desc bake = {.struct_size = sizeof bake,
                           .view = {array.width, array.height, LOAM_FACE_MAP, region[0], region[1],
                                    region[2], region[3]}};
    for (int y = 0; y < array.height; y += BAND_ROWS) {
        bake.rect = (loam_rect){0, y, array.width, LOAM_MIN(BAND_ROWS, array.height - y)};
        bake.ground_normal = io_rows(&band, 0, bake.rect.height);
        LOAM_TRY(loam_world_bake(job->world, &bake, job->error));
        const float *normal = band.pixels;
        for (size_t i = 0; i < 4 * (size_t)array.width * (size_t)bake.rect.height; i++)
            io_set_sample(io_row(&map, y), LOAM_U8, i, i % 4 < 3 ? 0.5F + *normal++ / 2 : 1);
    }
    loam_output *output;
    LOAM_TRY(loam_export_open(job, "ground/normals.ctexarray", &output));
    loam_godot_array_begin(output, &array);
    loam_godot_array_begin_slice(output, &array);
    LOAM_TRY(loam_io_slice_append(job->context, output, &array, &map, 1, job->error));
    return loam_output_close(output, job->error);
}

/* The chunks share the terrain's space, so that the material moves with its node. */
static loam_status write_scene(export_job *job) {
    loam_output *output;
    LOAM_TRY(loam_export_open(job, "terrain.tscn", &output));
    int columns = export_chunk_count(job->grid.side[0]);
    int count = columns * export_chunk_count(job->grid.side[1]);
    const char *text = loam_io_shipped("godot/terrain.tscn");
    for (char field; (field = loam_io_next_field(output, &text));) {
        for (int i = 0; i < count; i++) {
            export_name name = loam_export_name("x%d_y%d", i % columns, i / columns);
            if (field == 'r')
                loam_io_print(
                    output, "[ext_resource type=\"ArrayMesh\" path=\"ground/%s.res\" id=\"%s\"]\n",
                    name.text, name.text);
            if (field == 'n')
                loam_io_print(output,
                              "\n[node name=\"%s\" type=\"MeshInstance3D\" parent=\"Chunks\"]\n"
                              "material_override = ExtResource(\"material\")\n"
                              "mesh = ExtResource(\"%s\")\n",
                              name.text, name.text);
        }
        if (field == 's')
            loam_io_print(output, "%s",
                          loam_io_decimal(loam_export_spacing(job, &job->grid, 0)).text);
        if (field == 'x' || field == 'z')
            loam_io_print(output, "%s",
                          loam_io_decimal(job->desc.region[2 + (field == 'z')] / 2).text);
    }
    return loam_output_close(output, job->error);
}

/* A sun, a sky, and a camera that looks north from above the southern edge. */
static loam_status write_preview(export_job *job, const export_mesh *mesh) {
    const double *extent = job->desc.region + 2;
    double size = extent[job->long_axis], far = 4 * size + mesh->most[1] - mesh->least[1];
    double middle = 0.5 * (mesh->least[1] + mesh->most[1]);
    /* The camera's place; how far it sees, and how near; its speed. */
    const double fields[] = {extent[0] / 2,
                             fmax(middle + 0.3 * size, mesh->most[1] + 2),
                             extent[1] / 2 + 0.7 * size,
                             far,
                             far / 20000,
                             size / 16};
    loam_output *output;
    LOAM_TRY(loam_export_open(job, "preview.tscn", &output));
    const char *text = loam_io_shipped("godot/preview.tscn");
    for (char field; (field = loam_io_next_field(output, &text));)
        loam_io_print(output, "%s", loam_io_decimal(fields[field - '1']).text);
    LOAM_TRY(loam_output_close(output, job->error));
    return loam_export_shipped(job, "godot/fly_camera.gd");
}

static loam_status write_tile(export_job *job, const export_tile *tile) {
    export_mesh mesh;
    LOAM_TRY(loam_export_vertices(job, tile, &mesh));
    export_chunk *chunk = loam_context_allocate(job->context, sizeof *chunk);
    loam_status status = chunk ? write_chunks(job, &mesh, chunk) : loam_no_memory(job->error);
    loam_context_release(job->context, chunk);
    LOAM_TRY(status);
    LOAM_TRY(write_collision(job, &mesh));
    LOAM_TRY(write_normals(job));
    LOAM_TRY(write_scene(job));
    return write_preview(job, &mesh);
}

/* Godot reads a mesh without colours as white, and Loam as black. */
static loam_status write_prop(export_job *job) {
    export_mesh mesh;
    loam_mesh_info info;
    loam_image unpainted = {0};
    LOAM_TRY(loam_export_prop_mesh(job, &mesh, &info));
    if (!info.colors) {
        LOAM_TRY(
            loam_export_scratch(job, 1024, info.vertex_count / 1024 + 1, 4, LOAM_F32, &unpainted));
        memset(unpainted.pixels, 0, (size_t)info.vertex_count * 4 * sizeof(float));
    }
    godot_surface surface = {.vertices = (size_t)info.vertex_count,
                             .positions = info.positions,
                             .normals = info.normals,
                             .tangents = info.tangents,
                             .colors = info.colors ? info.colors : unpainted.pixels,
                             .uvs = info.uvs,
                             .lods = {{info.indices, (size_t)info.triangle_count, 0}},
                             .lod_count = 1};
    loam_output *output;
    LOAM_TRY(loam_export_open(job, "prop.res", &output));
    loam_godot_mesh(output, &surface, 1);
    LOAM_TRY(loam_output_close(output, job->error));
    return loam_export_shipped(job, "godot/prop.tscn");
}

static loam_status explain_prop(export_job *job) {
    loam_export_say(job,
                    "1. Copy this folder into a project of Godot 4.4 or later.\n"
                    "2. Drag prop.tscn into your scene. Its textures stay on it, and slope and "
                    "altitude\n   are the scene's.\n"
                    "3. To tune the layers, open loam_material.tres.\n");
    return LOAM_OK;
}

static loam_status write_material(export_job *job, loam_shader_desc settings) {
    if (job->surface.kind == LOAM_SURFACE_MESH) {
        settings.weights = job->desc.material ? settings.weights : LOAM_WEIGHTS_LIVE;
        return loam_export_material(job, settings, (shader_package){0});
    }
    settings.seat = true;
    if (settings.weights == LOAM_WEIGHTS_VERTEX || settings.weights == LOAM_WEIGHTS_GIVEN)
        return loam_invalid(job->error, "the scene's weights are rules, live or splat");
    return loam_export_material(
        job, settings,
        (shader_package){.follows_node = true,
                         .ground = {job->desc.region[2], job->desc.region[3]}});
}

static loam_status explain(export_job *job) {
    loam_export_say(job,
                    "1. Copy this folder into a project of Godot 4.4 or later.\n"
                    "2. Open preview.tscn and run it (F6), or drag terrain.tscn into your own "
                    "scene.\n"
                    "3. To tune the layers, open loam_material.tres.\n"
                    "4. To seat a prop in the ground, give it a copy of loam_seated.tres with its "
                    "textures.\n"
                    "To export again whenever the recipe is saved, keep the recipe in the project, "
                    "move\naddons/loam to the project's addons folder and enable it.\n");
    return LOAM_OK;
}

const export_target loam_export_godot = {
    .name = "godot",
    .fit = fit,
    .write_tile = write_tile,
    .write_material = write_material,
    .write_prop = write_prop,
    .explain_prop = explain_prop,
    .explain = explain,
};
