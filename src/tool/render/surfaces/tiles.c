/* Which tiles an eye needs, and keeping them on the device. */
#include "render/surfaces/tiles.h"

#include "render/code.h"

#include <string.h>

enum {
    MOST_COLUMNS = 60, /* of the atlas, which then fits every device */
    BATCH = 32,
    MEMORY_BYTES = 640 << 20
};

/* A tile splits when the eye is nearer than some multiple of its size. Below this multiple, tiles
 * two depths apart could touch. */
static const double least_reach = 4;
/* Ground out of sight only casts shadows. */
static const double unseen_reach = 0.75;

typedef struct tile_store {
    tile_source source;
    gpu_image atlas;
    gpu_buffer steps;
    render_range ranges[TILE_RANGES];
    int deepest;

    /* The roots come first, and the rest are handed out in fours. */
    render_tile *tiles;
    int root_count, count, capacity;
    unsigned frame;
    float season;
    double reach;
    double thrift; /* scales the reach down until the tiles fit the atlas */
    bool full;
    int *queue; /* the tiles that this frame visits, coarsest first */

    tile_job jobs[BATCH];
    int job_count;
    uint16_t *texels;
} tile_store;

static void run_job(void *data, int index) {
    tile_store *store = data;
    store->jobs[index].error.status = tile_bake(&store->source, &store->jobs[index]);
}

static loam_status upload(const tile_store *store, const tile_job *job) {
    const render_scene *scene = store->source.scene;
    int columns = store->source.atlas_columns;
    const uint16_t *texels = job->texels;
    for (int slice = 0; slice < store->source.slices; slice++)
        for (int mip = 0; mip < 2; mip++) {
            int pitch = TILE_PITCH >> mip;
            loam_rect rect = {job->number % columns * pitch, job->number / columns * pitch, pitch,
                              pitch};
            LOAM_TRY(gpu_image_write(scene->gpu, &store->atlas, slice, mip, rect, texels, 8));
            texels += pitch * pitch * 4;
        }
    return gpu_buffer_write(scene->gpu, &scene->vertices, job->number * sizeof job->vertices,
                            job->vertices, sizeof job->vertices);
}

static loam_status finish_jobs(tile_store *store) {
    const render_scene *scene = store->source.scene;
    int count = store->job_count;
    if (count == 0)
        return LOAM_OK;
    store->job_count = 0;
    loam_context_run(scene->tool->context, count, run_job, store);
    gpu_barrier(scene->gpu);
    for (int i = 0; i < count; i++) {
        if (store->jobs[i].error.status != LOAM_OK) {
            *scene->tool->error = store->jobs[i].error;
            return store->jobs[i].error.status;
        }
        LOAM_TRY(upload(store, &store->jobs[i]));
    }
    return LOAM_OK;
}

static loam_status add_job(tile_store *store, int number) {
    tile_job *job = &store->jobs[store->job_count];
    job->number = number;
    job->tile = &store->tiles[number];
    job->tile->season = store->season;
    job->tile->edited = false;
    job->texels = store->texels + (size_t)store->job_count * store->source.slices * TILE_AREA * 4;
    return ++store->job_count == BATCH ? finish_jobs(store) : LOAM_OK;
}

/* Four free tiles, or the four childless ones that have gone unused longest; 0 if there are none.
 */
static int take_four(tile_store *store) {
    if (store->count + 4 <= store->capacity) {
        store->count += 4;
        return store->count - 4;
    }
    int oldest = 0;
    unsigned age = 0;
    for (int i = store->root_count; i < store->count; i += 4) {
        const render_tile *four = &store->tiles[i];
        if (store->frame - four->used > age &&
            !(four[0].children | four[1].children | four[2].children | four[3].children)) {
            oldest = i;
            age = store->frame - four->used;
        }
    }
    if (oldest)
        store->tiles[store->tiles[oldest].parent].children = 0;
    return oldest;
}

static loam_status split(tile_store *store, int number) {
    render_tile *tile = &store->tiles[number];
    tile->children = take_four(store);
    store->full |= tile->children == 0;
    for (int i = 0; i < 4 && tile->children; i++) {
        store->tiles[tile->children + i] = (render_tile){.face = tile->face,
                                                         .depth = tile->depth + 1,
                                                         .x = 2 * tile->x + i % 2,
                                                         .y = 2 * tile->y + i / 2,
                                                         .parent = number,
                                                         .used = store->frame};
        LOAM_TRY(add_job(store, tile->children + i));
    }
    return LOAM_OK;
}

/* A tile's finer versions may stand a little outside it, and water over it takes its shadows. */
static box outer_bounds(const tile_store *store, const render_shot *shot, const render_tile *tile) {
    double margin = tile_size(&store->source, tile->depth) / TILE_CELLS;
    if (tile_relief(&store->source, tile->depth - 2) < 1)
        margin += store->source.deepest / 2;
    vec pad = {margin, margin, margin};
    box bounds = {vec_sub(tile->bounds.least, pad), vec_add(tile->bounds.most, pad)};
    if (shot->has_water && store->source.scene->info.radius == 0)
        bounds.most.y = fmax(bounds.most.y, shot->water);
    return bounds;
}

static void add_draw(render_scene *scene, int number, box bounds, bool seen) {
    const tile_store *store = scene->own;
    const render_tile *tile = &store->tiles[number];
    double size = tile_size(&store->source, tile->depth), end = 2 * size * store->reach;
    scene->draws[scene->draw_count++] = (render_draw){.bounds = bounds,
                                                      .origin = tile->origin,
                                                      .seen = seen,
                                                      .first_vertex = number * TILE_VERTICES,
                                                      .ranges = store->ranges,
                                                      .range_count = TILE_RANGES,
                                                      .cell = size / TILE_CELLS,
                                                      .morph_start = (float)(0.72 * end),
                                                      .morph_rate = (float)(1 / (0.26 * end))};
}

/* A live season is laid in by the shader, and only the relief catches up, once the season rests. */
static bool is_stale(const tile_store *store, const render_tile *tile) {
    const render_rules *rules = &store->source.rules;
    return tile->season != store->season &&
           (loam_world_overlays(store->source.scene->world).seasonal ||
            (rules->split->moves &&
             (!rules->live || tile_relief(&store->source, tile->depth) > 0)));
}

static loam_status walk(render_scene *scene, const render_shot *shot, const render_eye *eye,
                        double deadline, bool refresh) {
    tile_store *store = scene->own;
    int end = 0, depth = 0;
    for (; end < store->root_count; end++)
        store->queue[end] = end;
    scene->draw_count = 0;
    store->full = false;
    store->frame++;
    for (int next = 0; next < end; next++) {
        int number = store->queue[next];
        render_tile *tile = &store->tiles[number];
        if (tile->depth != depth)
            LOAM_TRY(finish_jobs(store));
        depth = tile->depth;
        box bounds = outer_bounds(store, shot, tile);
        bool seen = render_eye_sees(eye, bounds);
        double reach = (seen ? store->reach : unseen_reach) * tile_size(&store->source, depth);
        bool splits = depth < store->deepest && box_distance(tile->bounds, eye->position) < reach;
        bool needs = splits ? !tile->children : tile->edited || is_stale(store, tile);
        if (needs && (tool_seconds() > deadline || (!splits && !refresh)))
            scene->settled = false;
        else if (needs)
            LOAM_TRY(splits ? split(store, number) : add_job(store, number));
        if (!splits || !tile->children)
            add_draw(scene, number, bounds, seen);
        for (int i = 0; i < 4 && splits && tile->children; i++) {
            store->tiles[tile->children + i].used = store->frame;
            store->queue[end++] = tile->children + i;
        }
    }
    return finish_jobs(store);
}

loam_status render_tiles_gather(render_scene *scene, const render_shot *shot, const render_eye *eye,
                                double deadline) {
    tile_store *store = scene->own;
    bool refresh = !store->source.rules.live || shot->season == store->season;
    store->season = shot->season;
    /* A texel spans 3 pixels at most, and a cell of the mesh twice that. */
    double wanted = shot->detail * store->thrift / (3 * TILE_TEXELS * eye->pixel);
    store->reach = fmax(wanted, least_reach);
    LOAM_TRY(walk(scene, shot, eye, deadline, refresh));
    if (store->full && wanted > least_reach) {
        store->thrift *= 0.85;
        scene->settled = false;
    }
    return LOAM_OK;
}

/* Range k takes every 2^k-th vertex. Cells are cut along the diagonal that tile_bake expects. */
static loam_status create_indices(render_scene *scene, tile_store *store) {
    uint32_t indices[TILE_VERTICES * 9];
    uint32_t count = 0;
    for (int k = 0; k < TILE_RANGES; k++) {
        int lines[TILE_GRID] = {0}, last = 0;
        for (int i = 0; i <= TILE_CELLS; i += 1 << k)
            lines[++last] = i + 1;
        lines[++last] = TILE_GRID - 1;
        store->ranges[k].first = count;
        for (int cell = 0; cell < last * last; cell++) {
            static const int corners[] = {0, 2, 3, 0, 3, 1};
            for (int i = 0; i < LOAM_COUNT(corners); i++)
                indices[count++] = (uint32_t)(lines[cell / last + corners[i] / 2] * TILE_GRID +
                                              lines[cell % last + corners[i] % 2]);
        }
        store->ranges[k].count = count - store->ranges[k].first;
    }
    size_t size = count * sizeof *indices;
    LOAM_TRY(gpu_buffer_create(scene->gpu, size, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, false,
                               &scene->indices));
    return gpu_buffer_write(scene->gpu, &scene->indices, 0, indices, size);
}

static loam_status create_storage(render_scene *scene, const render_shot *shot, tile_store *store) {
    tile_source *source = &store->source;
    size_t texels = (size_t)source->slices * TILE_AREA * 4;
    size_t mesh = sizeof store->jobs->vertices;
    /* A view from the ground needs about this many. A window may grow, and keeps what it has seen.
     */
    double side_tiles =
        shot->detail * shot->height / tan(fmax(shot->camera.fov, 36) * RENDER_RADIANS / 2) / 400;
    double needed =
        (900 + 45 * side_tiles * side_tiles * shot->width / shot->height) * (shot->live ? 2 : 1);
    double fitting = MEMORY_BYTES / (2.0 * texels + mesh);
    source->atlas_columns = LOAM_MIN((int)sqrt(fmin(needed, fitting)), MOST_COLUMNS);
    store->capacity = source->atlas_columns * source->atlas_columns;
    store->tiles = render_allocate(scene, store->capacity, sizeof *store->tiles);
    store->queue = render_allocate(scene, store->capacity, sizeof *store->queue);
    store->texels = render_allocate(scene, BATCH * texels, sizeof *store->texels);
    scene->draws = render_allocate(scene, store->capacity + RENDER_MAX_PROPS, sizeof *scene->draws);
    if (!store->tiles || !store->queue || !store->texels || !scene->draws)
        return LOAM_ERROR_MEMORY;
    int side = source->atlas_columns * TILE_PITCH;
    gpu_image_desc atlas = {VK_FORMAT_R16G16B16A16_UNORM, side, side, source->slices, 2, false};
    LOAM_TRY(gpu_image_create(scene->gpu, atlas, &store->atlas));
    LOAM_TRY(gpu_buffer_create(scene->gpu, store->capacity * mesh,
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, false, &scene->vertices));
    return create_indices(scene, store);
}

/* Whether the earlier tiles' channels mean the same, so that they can show until they are baked
 * again. */
static bool can_inherit(const render_scene *scene) {
    const render_scene *before = scene->edit.before;
    if (!before || before->about.surface != scene->about.surface || before->field != scene->field ||
        before->specialisation[CONSTANT_BAND_CHANNELS] !=
            scene->specialisation[CONSTANT_BAND_CHANNELS])
        return false;
    const tile_store *a = scene->own, *b = before->own;
    const loam_split *split = a->source.rules.split, *old = b->source.rules.split;
    const render_program *now = a->steps.mapped, *then = b->steps.mapped;
    return a->source.slices == b->source.slices && a->deepest == b->deepest &&
           split->channel_count == old->channel_count && split->step_count == old->step_count &&
           split->test_count == old->test_count &&
           !memcmp(now->steps, then->steps, (size_t)split->step_count * sizeof *now->steps) &&
           !memcmp(now->tests, then->tests, (size_t)split->test_count * sizeof *now->tests);
}

/* With its border, and the parent's texels that it holds. */
static bool touches(const tile_source *source, const render_tile *tile, const double area[4]) {
    const loam_surface_info *info = &source->scene->info;
    double across = ldexp(info->width / source->map.columns, -tile->depth);
    double down = ldexp(info->depth / source->map.rows, -tile->depth), margin = 4.0 / TILE_TEXELS;
    return area[2] > 0 &&
           (tile->face != LOAM_FACE_MAP || ((tile->x - margin) * across < area[0] + area[2] &&
                                            (tile->x + 1 + margin) * across > area[0] &&
                                            (tile->y - margin) * down < area[1] + area[3] &&
                                            (tile->y + 1 + margin) * down > area[1]));
}

void render_tiles_inherit(render_scene *scene) {
    render_scene *before = scene->edit.before;
    tile_store *made = scene->own, *store = before->own;
    made->source.atlas_columns = store->source.atlas_columns;
    TOOL_SWAP(tile_source, made->source, store->source);
    TOOL_SWAP(gpu_buffer, made->steps, store->steps);
    TOOL_SWAP(void *, scene->own, before->own);
    TOOL_SWAP(gpu_buffer, scene->vertices, before->vertices);
    TOOL_SWAP(gpu_buffer, scene->indices, before->indices);
    TOOL_SWAP(render_draw *, scene->draws, before->draws);
    const loam_world_info *changes = &scene->edit.changes;
    for (render_tile *tile = store->tiles; tile < store->tiles + store->count; tile++) {
        /* Only relief and the bands' masks come from the look. */
        bool looks =
            scene->specialisation[CONSTANT_BAND_CHANNELS] > 0 ||
            tile_relief(&store->source, tile->depth) + tile_relief(&made->source, tile->depth) > 0;
        tile->edited |=
            touches(&store->source, tile, looks ? changes->changed : changes->weights_changed);
    }
}

loam_status render_tiles_create(render_scene *scene, const render_shot *shot, tile_map map) {
    tile_store *store = scene->own = render_allocate(scene, 1, sizeof *store);
    if (!store)
        return LOAM_ERROR_MEMORY;
    tile_source *source = &store->source;
    source->scene = scene;
    source->map = map;
    source->relief = shot->relief;
    for (int i = 0; i < scene->about.layer_count; i++)
        source->deepest = fmax(source->deepest, shot->relief * scene->layers[i].relief);
    LOAM_TRY(render_constants_create(scene, NULL, sizeof(render_program), &store->steps));
    LOAM_TRY(render_rules_create(scene, LOAM_BAKED_WEIGHTS, shot->live && !shot->cache,
                                 &source->rules, store->steps.mapped));
    source->slices =
        1 + (source->rules.split->channel_count + 3) / 4 + loam_world_overlays(scene->world).any;
    scene->shader = render_tiles_frag;

    /* Tiles stop where their texels are as fine as the materials' and the heightmap's. */
    double finest = scene->about.texel;
    if (scene->info.spacing > 0)
        finest = fmin(finest, scene->info.spacing / 4);
    int most_roots = LOAM_MAX(map.columns, map.rows);
    while (tile_size(source, store->deepest) > TILE_TEXELS * finest * 1.001 &&
           ldexp(most_roots * TILE_TEXELS, store->deepest + 1) < LOAM_MAX_VIEW_SIDE)
        store->deepest++;

    if ((scene->inherits = can_inherit(scene)))
        return LOAM_OK;
    LOAM_TRY(create_storage(scene, shot, store));
    store->thrift = 1;
    store->season = shot->season;
    int per_face = map.columns * map.rows;
    store->count = store->root_count = map.face_count * per_face;
    for (int i = 0; i < store->root_count; i++) {
        store->tiles[i] = (render_tile){.face = (loam_face)(map.first_face + i / per_face),
                                        .x = i % map.columns,
                                        .y = i % per_face / map.columns,
                                        .parent = -1};
        LOAM_TRY(add_job(store, i));
    }
    return finish_jobs(store);
}

void render_tiles_destroy(render_scene *scene) {
    tile_store *store = scene->own;
    loam_split_destroy(store->source.rules.split);
    gpu_image_destroy(scene->gpu, &store->atlas);
    gpu_buffer_destroy(scene->gpu, &store->steps);
    loam_context_release(scene->tool->context, store->tiles);
    loam_context_release(scene->tool->context, store->queue);
    loam_context_release(scene->tool->context, store->texels);
}

void render_tiles_bind(const render_scene *scene) {
    const tile_store *store = scene->own;
    gpu_bind_buffer(scene->gpu, BIND_SURFACE_CONSTANTS, &store->steps);
    gpu_bind_view(scene->gpu, BIND_SURFACE, store->atlas.view, GPU_CLAMP);
}
