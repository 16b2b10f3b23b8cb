#include "export/mesh.h"

#include <math.h>

#define BAND_ROWS 64

typedef struct vector {
    float x, y, z;
} vector;

typedef struct frame {
    vector east, north, up;
} frame;

static float dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector add_scaled(vector sum, vector term, float factor) {
    return (vector){sum.x + term.x * factor, sum.y + term.y * factor, sum.z + term.z * factor};
}

static vector unit(vector v) {
    return add_scaled((vector){0}, v, 1 / sqrtf(fmaxf(dot(v, v), 1e-30F)));
}

/* The tangent runs along the ground where only u changes, as MikkTSpace would have it. */
static frame frame_of(vector normal) {
    vector up = unit(normal), east = unit((vector){up.y, -up.x, 0});
    vector north = {-up.z * east.y, up.z * east.x, up.x * east.y - up.y * east.x};
    return (frame){east, north, up};
}

static float *pixel(const loam_image *image, int x, int y) {
    return (float *)io_row(image, y) + (ptrdiff_t)x * image->channels;
}

static vector load(const loam_image *image, int x, int y) {
    const float *at = pixel(image, x, y);
    return (vector){at[0], at[1], at[2]};
}

static void store(const loam_image *image, int x, int y, vector v) {
    float *at = pixel(image, x, y);
    at[0] = v.x;
    at[1] = v.y;
    at[2] = v.z;
}

/* A margin of one sample gives both sides of a tile's border the same normals. */
loam_status loam_export_vertices(export_job *job, const export_tile *tile, export_mesh *mesh) {
    loam_bake_desc bake = loam_export_bake(job, &job->grid, tile);
    loam_rect rect = bake.rect;
    *mesh = (export_mesh){0};
    LOAM_TRY(loam_export_scratch(job, rect.width, rect.height, 3, LOAM_F32, &mesh->positions));
    LOAM_TRY(loam_export_scratch(job, rect.width, rect.height, 3, LOAM_F32, &mesh->normals));
    bake.rect = (loam_rect){rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2};
    LOAM_TRY(
        loam_export_scratch(job, rect.width + 2, rect.height + 2, 1, LOAM_F32, &bake.altitude));
    LOAM_TRY(loam_world_bake(job->world, &bake, job->error));
    const loam_image *ground = &bake.altitude;
    double across = loam_export_spacing(job, &job->grid, 0);
    double down = loam_export_spacing(job, &job->grid, 1);
    mesh->least[1] = mesh->most[1] = *pixel(ground, 1, 1);
    for (int y = 0; y < rect.height; y++) {
        int north = y + (rect.y + y == 0), south = y + 1 + (rect.y + y + 1 < bake.view.rows);
        for (int x = 0; x < rect.width; x++) {
            int west = x + (rect.x + x == 0), east = x + 1 + (rect.x + x + 1 < bake.view.columns);
            vector place = {(float)(x * across), *pixel(ground, x + 1, y + 1), (float)(y * down)};
            float fall_x = *pixel(ground, west, y + 1) - *pixel(ground, east, y + 1);
            float fall_z = *pixel(ground, x + 1, north) - *pixel(ground, x + 1, south);
            store(&mesh->positions, x, y, place);
            store(&mesh->normals, x, y,
                  unit((vector){fall_x / (float)((east - west) * across), 1,
                                fall_z / (float)((south - north) * down)}));
            mesh->least[1] = fminf(mesh->least[1], place.y);
            mesh->most[1] = fmaxf(mesh->most[1], place.y);
            mesh->most[0] = place.x;
            mesh->most[2] = place.z;
        }
    }
    return LOAM_OK;
}

static void map_vertices(export_mesh *mesh) {
    int width = mesh->positions.width, height = mesh->positions.height;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            store(&mesh->tangents, x, y, frame_of(load(&mesh->normals, x, y)).east);
            pixel(&mesh->tangents, x, y)[3] = 1;
            pixel(&mesh->uvs, x, y)[0] = (float)x / (float)(width - 1);
            pixel(&mesh->uvs, x, y)[1] = (float)y / (float)(height - 1);
        }
}

/* Whether a cell is cut from north-west to south-east. The more level diagonal follows a ridge or a
 * gully, where the other would notch it. */
static bool cut_falls(const export_mesh *mesh, int x, int y) {
    const loam_image *at = &mesh->positions;
    return fabsf(load(at, x, y).y - load(at, x + 1, y + 1).y) <=
           fabsf(load(at, x + 1, y).y - load(at, x, y + 1).y);
}

static void make_triangles(export_mesh *mesh) {
    int width = mesh->positions.width;
    uint32_t *to = mesh->triangles.pixels;
    for (int y = 0; y + 1 < mesh->positions.height; y++)
        for (int x = 0; x + 1 < width; x++) {
            uint32_t nw = (uint32_t)(y * width + x), ne = nw + 1, sw = nw + (uint32_t)width;
            uint32_t se = sw + 1;
            bool falls = cut_falls(mesh, x, y);
            const uint32_t corners[6] = {nw, sw, falls ? se : ne, se, ne, falls ? nw : sw};
            for (int k = 0; k < 6; k++)
                *to++ = corners[k];
        }
}

/* The normal as a rasteriser interpolates it, at a place counted in cells. */
static vector mesh_normal(const export_mesh *mesh, float across, float down) {
    const loam_image *normals = &mesh->normals;
    int x = LOAM_MIN((int)across, normals->width - 2), y = LOAM_MIN((int)down, normals->height - 2);
    float u = across - (float)x, v = down - (float)y;
    float corner = cut_falls(mesh, x, y) ? fminf(u, v) : fmaxf(u + v - 1, 0);
    vector sum = add_scaled((vector){0}, load(normals, x, y), 1 - u - v + corner);
    sum = add_scaled(sum, load(normals, x + 1, y), u - corner);
    sum = add_scaled(sum, load(normals, x, y + 1), v - corner);
    return add_scaled(sum, load(normals, x + 1, y + 1), corner);
}

typedef struct normal_band {
    const export_mesh *mesh;
    loam_image ground;
    int first;
} normal_band;

/* From the ground's tangent space into the mesh's. */
static void turn_normals(void *data, int row) {
    const normal_band *band = data;
    const export_mesh *mesh = band->mesh;
    int y = band->first + row;
    float across = (float)(mesh->normals.width - 1) / (float)mesh->normal.width;
    float down = (float)(mesh->normals.height - 1) / (float)mesh->normal.height;
    uint8_t *texel = io_row(&mesh->normal, y);
    for (int x = 0; x < mesh->normal.width; x++, texel += 3) {
        frame from = frame_of(load(&band->ground, x, row));
        frame to =
            frame_of(mesh_normal(mesh, ((float)x + 0.5F) * across, ((float)y + 0.5F) * down));
        vector normal = add_scaled((vector){0}, from.east, (float)texel[0] - 127.5F);
        normal = add_scaled(normal, from.north, (float)texel[1] - 127.5F);
        normal = add_scaled(normal, from.up, (float)texel[2] - 127.5F);
        vector turned = unit(
            (vector){dot(normal, to.east), dot(normal, to.north), fmaxf(dot(normal, to.up), 1)});
        io_set_sample(texel, LOAM_U8, 0, 0.5F + turned.x / 2);
        io_set_sample(texel, LOAM_U8, 1, 0.5F + turned.y / 2);
        io_set_sample(texel, LOAM_U8, 2, 0.5F + turned.z / 2);
    }
}

static loam_status bake_maps(export_job *job, const export_tile *tile, int size,
                             export_mesh *mesh) {
    const double *region = job->desc.region;
    double width = loam_export_tile_extent(job, 0), depth = loam_export_tile_extent(job, 1);
    int columns = (int)fmax(round(size * width / fmax(width, depth)), 1);
    int rows = (int)fmax(round(size * depth / fmax(width, depth)), 1);
    loam_image ground;
    LOAM_TRY(loam_export_scratch(job, columns, rows, 3, LOAM_U8, &mesh->color));
    LOAM_TRY(loam_export_scratch(job, columns, rows, 3, LOAM_U8, &mesh->normal));
    LOAM_TRY(loam_export_scratch(job, columns, rows, 3, LOAM_U8, &mesh->orm));
    LOAM_TRY(loam_export_scratch(job, columns, BAND_ROWS, 3, LOAM_F32, &ground));
    loam_bake_desc bake = {.struct_size = sizeof bake,
                           .view = {columns * job->grid.tiles[0], rows * job->grid.tiles[1],
                                    LOAM_FACE_MAP, region[0], region[1], region[2], region[3]},
                           .season = job->desc.season};
    for (int y = 0; y < rows; y += BAND_ROWS) {
        LOAM_TRY(loam_export_step(job, 0.9 * y / rows));
        int count = LOAM_MIN(BAND_ROWS, rows - y);
        bake.rect = (loam_rect){tile->at[0] * columns, tile->at[1] * rows + y, columns, count};
        bake.color = io_rows(&mesh->color, y, count);
        bake.normal = io_rows(&mesh->normal, y, count);
        bake.orm = io_rows(&mesh->orm, y, count);
        bake.ground_normal = io_rows(&ground, 0, count);
        LOAM_TRY(loam_world_bake(job->world, &bake, job->error));
        loam_context_run(job->context, count, turn_normals, &(normal_band){mesh, ground, y});
    }
    return LOAM_OK;
}

loam_status loam_export_mesh(export_job *job, const export_tile *tile, int texture_size,
                             export_mesh *mesh) {
    int width = job->grid.side[0], height = job->grid.side[1];
    LOAM_TRY(loam_export_vertices(job, tile, mesh));
    LOAM_TRY(loam_export_scratch(job, width, height, 4, LOAM_F32, &mesh->tangents));
    LOAM_TRY(loam_export_scratch(job, width, height, 2, LOAM_F32, &mesh->uvs));
    LOAM_TRY(loam_export_scratch(job, 2 * (width - 1), height - 1, 3, LOAM_F32, &mesh->triangles));
    map_vertices(mesh);
    make_triangles(mesh);
    return bake_maps(job, tile, texture_size, mesh);
}
