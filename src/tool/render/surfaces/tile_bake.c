/* One tile's texels and mesh, from the library's bakes. */
#include "render/surfaces/tiles.h"

#include <string.h>

enum {
    PLANE = TILE_PITCH * TILE_PITCH
};

/* What the last bake gave: texels or vertices, of the tile's own depth or of its parent's. */
typedef struct tile_work {
    const tile_source *source;
    tile_job *job;
    int side;
    float altitude[PLANE];
    float normal[PLANE * 3];
    float displacement[PLANE];
    loam_image weight_images[LOAM_MAX_LAYERS + LOAM_OVERLAY_PLANES];
    uint16_t weights[]; /* a plane for each channel of the slices after the first */
} tile_work;

double tile_size(const tile_source *source, int depth) {
    return ldexp(source->map.size, -depth);
}

double tile_relief(const tile_source *source, int depth) {
    double cell = tile_size(source, depth) / TILE_CELLS;
    return source->deepest > 0 ? render_clamp(log2(source->deepest / cell) / 2 + 1, 0, 1) : 0;
}

static loam_image plane(const tile_work *work, void *pixels, int channels, loam_type type) {
    return (loam_image){pixels, work->side, work->side, channels, type, 0};
}

/* A bake of `side` pixels square, of which `pixels` span the tile and `border` come before it. */
static loam_bake_desc describe(tile_work *work, int pixels, int border, int side) {
    const render_tile *tile = work->job->tile;
    const tile_source *source = work->source;
    work->side = side;
    for (int i = 0; i < (source->slices - 1) * 4; i++)
        work->weight_images[i] = plane(work, work->weights + i * PLANE, 1, LOAM_U16);
    return (loam_bake_desc){
        .struct_size = sizeof(loam_bake_desc),
        .view = {.columns = source->map.columns * pixels << tile->depth,
                 .rows = source->map.rows * pixels << tile->depth,
                 .face = tile->face},
        .rect = {tile->x * pixels - border, tile->y * pixels - border, side, side},
        .season = tile->season,
        .altitude = plane(work, work->altitude, 1, LOAM_F32),
        .ground_normal = plane(work, work->normal, 3, LOAM_F32)};
}

static uint16_t unorm(float x) {
    return (uint16_t)((x > 0 ? x < 1 ? x : 1 : 0) * 65535 + 0.5f);
}

static void pack_texels(const tile_work *work, int mip) {
    const tile_source *source = work->source;
    const loam_surface_info *info = &source->scene->info;
    uint16_t *texels = work->job->texels + mip * PLANE * 4;
    int count = work->side * work->side;
    float per_range = (float)(1 / fmax(info->highest - info->lowest, 1e-9));
    for (int i = 0; i < count; i++) {
        for (int c = 0; c < 3; c++)
            texels[i * 4 + c] = unorm(0.5f + 0.5f * work->normal[i * 3 + c]);
        texels[i * 4 + 3] = unorm((work->altitude[i] - (float)info->lowest) * per_range);
    }
    for (int c = 0; c < (source->slices - 1) * 4; c++) {
        uint16_t *to = texels + (1 + c / 4) * TILE_AREA * 4 + c % 4;
        for (int i = 0; i < count; i++)
            to[i * 4] = work->weights[c * PLANE + i];
    }
}

static loam_status bake_texels(tile_work *work, int mip) {
    loam_bake_desc desc = describe(work, TILE_TEXELS >> mip, 2 >> mip, TILE_PITCH >> mip);
    desc.weights = work->weight_images;
    LOAM_TRY(loam_world_bake(work->source->rules.split->channels, &desc, &work->job->error));
    const loam_world *world = work->source->scene->world;
    if (loam_world_overlays(world).any) {
        desc.weights += (work->source->slices - 2) * 4;
        LOAM_TRY(loam_world_bake_overlays(world, &desc, &work->job->error));
    }
    pack_texels(work, mip);
    return LOAM_OK;
}

static vec3 halfway(vec3 a, vec3 b) {
    return (vec3){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
}

static render_vertex *vertex_at(tile_job *job, int x, int y) {
    return &job->vertices[(y + 1) * TILE_GRID + x + 1];
}

/* The tile's own vertices (mip 0), or every second one as its parent has it (mip 1). */
static loam_status bake_vertices(tile_work *work, int mip) {
    const tile_source *source = work->source;
    const loam_surface_info *info = &source->scene->info;
    tile_job *job = work->job;
    render_tile *tile = job->tile;
    int cells = TILE_CELLS >> mip;
    loam_bake_desc desc = describe(work, cells, 0, cells + 1);
    /* Half a pixel back, so that the pixels' centres are the vertices. */
    loam_view *view = &desc.view;
    view->width = tile->face == LOAM_FACE_MAP ? info->width : info->depth;
    view->height = info->depth;
    view->x = -0.5 * view->width / view->columns;
    view->y = -0.5 * view->height / view->rows;
    double strength = source->relief * tile_relief(source, tile->depth - mip);
    if (strength > 0)
        desc.displacement = plane(work, work->displacement, 1, LOAM_F32);
    LOAM_TRY(loam_world_bake(source->scene->world, &desc, &job->error));

    for (int i = 0; i < work->side * work->side; i++) {
        int x = i % work->side, y = i / work->side;
        vec ground = source->map.position(
            source->scene, tile->face, (double)(desc.rect.x + x) / view->columns,
            (double)(desc.rect.y + y) / view->rows, work->altitude[i]);
        const float *n = &work->normal[i * 3];
        vec drawn = vec_step(ground, (vec){n[0], n[1], n[2]},
                             strength > 0 ? strength * work->displacement[i] : 0);
        if (i == 0 && mip == 0) {
            tile->origin = ground;
            tile->bounds = box_empty();
        }
        tile->bounds = box_add(box_add(tile->bounds, ground), drawn);
        render_vertex *vertex = vertex_at(job, x << mip, y << mip);
        *(mip ? &vertex->coarse_ground : &vertex->ground) =
            vec_narrow(vec_sub(ground, tile->origin));
        *(mip ? &vertex->coarse_drawn : &vertex->drawn) = vec_narrow(vec_sub(drawn, tile->origin));
    }
    return LOAM_OK;
}

/* The vertices that the parent lacks move to the middle of its edge that they lie on. */
static void finish_vertices(const tile_source *source, tile_job *job) {
    int left = job->number % source->atlas_columns * TILE_PITCH + 2;
    int top = job->number / source->atlas_columns * TILE_PITCH + 2;
    for (int y = 0; y <= TILE_CELLS; y++)
        for (int x = 0; x <= TILE_CELLS; x++) {
            const render_vertex *a = vertex_at(job, x - x % 2, y - y % 2);
            const render_vertex *b = vertex_at(job, x + x % 2, y + y % 2);
            render_vertex *vertex = vertex_at(job, x, y);
            vertex->coarse_ground = halfway(a->coarse_ground, b->coarse_ground);
            vertex->coarse_drawn = halfway(a->coarse_drawn, b->coarse_drawn);
            vertex->place = (vec3){(float)(left + 2 * x), (float)(top + 2 * y), 0};
        }
}

static vec3 lower(vec3 from, vec up, double drop) {
    return vec_narrow(vec_step((vec){from.x, from.y, from.z}, up, -drop));
}

/* Skirts close the gaps that rounding leaves, and those beside a tile that is still to be baked. At
 * the edge of a terrain they are its walls. */
static void hang_skirt(const tile_work *work) {
    const tile_source *source = work->source;
    const loam_surface_info *info = &source->scene->info;
    render_tile *tile = work->job->tile;
    vec up = render_compass_at(info, tile->origin).up;
    double base = info->lowest - 0.02 * fmin(info->width, info->depth) - source->deepest;
    for (int y = -1; y <= TILE_CELLS + 1; y++)
        for (int x = -1; x <= TILE_CELLS + 1; x++) {
            int off_x = (x > TILE_CELLS) - (x < 0), off_y = (y > TILE_CELLS) - (y < 0);
            if (off_x == 0 && off_y == 0)
                continue;
            render_vertex *vertex = vertex_at(work->job, x, y);
            *vertex = *vertex_at(work->job, x - off_x, y - off_y);
            bool past_x =
                tile->x + off_x < 0 || (tile->x + off_x) >> tile->depth >= source->map.columns;
            bool past_y =
                tile->y + off_y < 0 || (tile->y + off_y) >> tile->depth >= source->map.rows;
            if (source->map.walls && (past_x || past_y)) {
                vertex->drawn.y = vertex->coarse_drawn.y = (float)(base - tile->origin.y);
                vertex->place.z = past_x ? 1 : -1;
                tile->bounds.least.y = base;
            } else {
                double drop = tile_size(source, tile->depth) / TILE_CELLS;
                vertex->drawn = lower(vertex->drawn, up, drop);
                vertex->coarse_drawn = lower(vertex->coarse_drawn, up, drop);
            }
        }
}

loam_status tile_bake(const tile_source *source, tile_job *job) {
    const loam_context *context = source->scene->tool->context;
    size_t planes = (size_t)(source->slices - 1) * 4 * PLANE * sizeof(uint16_t);
    tile_work *work = loam_context_allocate(context, sizeof *work + planes);
    if (!work)
        return loam_no_memory(&job->error);
    work->source = source;
    work->job = job;
    memset(work->weights, 0, planes);
    loam_status status = LOAM_OK;
    for (int mip = 0; mip < 2 && status == LOAM_OK; mip++) {
        status = bake_texels(work, mip);
        if (status == LOAM_OK)
            status = bake_vertices(work, mip);
    }
    if (status == LOAM_OK) {
        finish_vertices(source, job);
        hang_skirt(work);
    }
    loam_context_release(context, work);
    return status;
}
