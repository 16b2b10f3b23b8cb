/* The fields that take the whole surface to work out, on a grid of its own cells or a coarser one.
 */
#include "base/image.h"
#include "rules/fields.h"
#include "surface/mesh.h"
#include "survey/survey.h"

#include <string.h>

enum {
    MOST_MAP_SIDE = 2048
};

typedef struct mapping {
    const loam_surface *surface;
    const loam_field_kind *kind;
    double cell[2];
    loam_rect window; /* the cells that `altitudes` holds */
    loam_raster altitudes;
} mapping;

static loam_status map_band(void *data, loam_arena *arena, int64_t band, loam_error *error) {
    const mapping *job = data;
    int width = job->altitudes.width, top = (int)band * LOAM_LANES;
    double *x = LOAM_TAKE(arena, double, loam_pad(width)), y[LOAM_LANES];
    if (!x)
        return loam_no_memory(error);
    loam_sites sites = {.width = width,
                        .height = LOAM_MIN(job->altitudes.height - top, LOAM_LANES),
                        .pitch = loam_pad(width),
                        .x = x,
                        .y = y,
                        .spacing = {job->cell[0], job->cell[1]}};
    for (int i = 0; i < sites.pitch; i++)
        x[i] = (job->window.x + i + 0.5) * job->cell[0];
    for (int j = 0; j < LOAM_LANES; j++)
        y[j] = (job->window.y + top + j + 0.5) * job->cell[1];
    loam_ground ground;
    LOAM_TRY(loam_ground_measure(job->surface, &sites, 1 << LOAM_MEASURE_ALTITUDE, &ground, arena,
                                 error));
    for (int j = 0; j < sites.height; j++)
        memcpy(job->altitudes.values + (ptrdiff_t)(top + j) * width,
               ground.planes[LOAM_MEASURE_ALTITUDE] + (ptrdiff_t)j * sites.pitch,
               (size_t)width * sizeof(float));
    return LOAM_OK;
}

static loam_status map_altitudes(mapping *map, const loam_arena *scratch, loam_error *error) {
    int bands = (map->altitudes.height + LOAM_LANES - 1) / LOAM_LANES;
    return loam_parallel_arenas(scratch->context, bands, map_band, map, scratch->progress, error);
}

static loam_status map_window(const void *data, loam_rect window, loam_raster part,
                              loam_edges edges, loam_arena *scratch, loam_error *error) {
    mapping map = *(const mapping *)data;
    map.window = window;
    map.altitudes = part;
    LOAM_TRY(map_altitudes(&map, scratch, error));
    return map.kind->map(part, map.cell, edges, scratch) ? LOAM_OK : loam_no_memory(error);
}

/* The cells whose altitude may have changed: a site reads samples up to two away. */
static loam_rect changed_cells(const loam_edit *edit, int width, int height) {
    const loam_surface_info *info = &edit->surface->info;
    loam_rect samples = loam_edit_changed(edit, NULL);
    if (samples.width == 0)
        return samples;
    samples = loam_edit_grow(edit, samples, (int[]){3, 3}, info->columns, info->rows);
    double across = (double)width / info->columns, down = (double)height / info->rows;
    int x = (int)(samples.x * across), y = (int)(samples.y * down);
    return (loam_rect){x, y, (int)fmin(ceil((samples.x + samples.width) * across), width) - x,
                       (int)fmin(ceil((samples.y + samples.height) * down), height) - y};
}

/* A mesh's only map is its cavity, which is not made from altitudes. No edit can change a mesh. */
static loam_status map_mesh(loam_rules *rules, int width, int height, loam_arena *scratch,
                            loam_error *error) {
    uint64_t key = LOAM_KEY('m', LOAM_FIELD_CAVITY);
    loam_raster plane = {loam_edit_find(rules->edit, key), width, height};
    if (!plane.values) {
        if (!(plane.values =
                  loam_edit_add(rules->edit, key, loam_raster_count(plane) * sizeof(float))))
            return loam_no_memory(error);
        LOAM_TRY(loam_mesh_cavity(rules->surface, plane, scratch, error));
    }
    rules->maps[LOAM_FIELD_CAVITY] = loam_channel_of_floats(plane.values, width, height, width);
    return LOAM_OK;
}

loam_status loam_survey_maps(loam_rules *rules, unsigned fields, loam_arena *scratch,
                             loam_error *error) {
    loam_edit *edit = rules->edit;
    const loam_surface_info *info = &rules->surface->info;
    int between = info->kind == LOAM_SURFACE_TERRAIN;
    int width = LOAM_CLAMP(info->columns - between, 1, MOST_MAP_SIDE);
    int height = LOAM_CLAMP(info->rows - between, 1, MOST_MAP_SIDE);
    size_t size = (size_t)width * (size_t)height * sizeof(float);
    mapping map = {rules->surface, .cell = {info->width / width, info->depth / height}};
    loam_raster fresh[LOAM_MOST_FIELDS] = {{0}};
    loam_edit_stage(edit, 0.2);
    if (info->kind == LOAM_SURFACE_MESH)
        return fields >> LOAM_FIELD_CAVITY & 1 ? map_mesh(rules, width, height, scratch, error)
                                               : LOAM_OK;
    for (loam_field field = 0; (map.kind = loam_field_kind_of(field)); field++) {
        if (!map.kind->map || !(fields >> field & 1))
            continue;
        loam_plane_job job = {LOAM_KEY('m', field), .reach = {map.kind->reach, map.kind->reach},
                              map_window, &map};
        job.plane = (loam_raster){loam_edit_find(edit, job.key), width, height};
        if (job.plane.values && map.kind->reach > 0) {
            LOAM_TRY(loam_edit_patch(edit, &job, changed_cells(edit, width, height), error));
        } else if (!job.plane.values) {
            if (!(job.plane.values = loam_edit_add(edit, job.key, size)))
                return loam_no_memory(error);
            fresh[field] = job.plane;
            if (map.altitudes.values) {
                memcpy(job.plane.values, map.altitudes.values, size);
            } else {
                map.altitudes = job.plane;
                LOAM_TRY(map_altitudes(&map, scratch, error));
            }
        }
        rules->maps[field] = loam_channel_of_floats(job.plane.values, width, height, width);
    }
    for (loam_field field = 0; (map.kind = loam_field_kind_of(field)); field++) {
        if (!fresh[field].values)
            continue;
        loam_edit_stage(edit, map.kind->reach > 0 ? 0.25 : 0.9);
        if (!map.kind->map(fresh[field], map.cell, loam_surface_edges(map.surface), scratch))
            return loam_no_memory(error);
        loam_arena_clear(scratch);
    }
    return LOAM_OK;
}
