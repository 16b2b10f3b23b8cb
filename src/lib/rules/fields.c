#include "rules/fields.h"

#include "rules/line.h"
#include "rules/noise.h"
#include "rules/strokes.h"
#include "surface/mesh.h"

#include <loam/parameters.h>

#include <math.h>

static loam_status read_slope(loam_field_query *query, float *values) {
    float *const *planes = query->ground->planes;
    const loam_kernels *kernels = loam_kernels_of(query->arena->context);
    kernels->slope(planes[LOAM_MEASURE_RISE_X], planes[LOAM_MEASURE_RISE_Z],
                   loam_sites_count(query->sites), values);
    return LOAM_OK;
}

static loam_status read_aspect(loam_field_query *query, float *values) {
    float *const *planes = query->ground->planes;
    const loam_kernels *kernels = loam_kernels_of(query->arena->context);
    double angle = query->condition->toward * (LOAM_PI / 180);
    kernels->aspect(planes[LOAM_MEASURE_RISE_X], planes[LOAM_MEASURE_RISE_Z], (float)sin(angle),
                    (float)-cos(angle), loam_sites_count(query->sites), values);
    return LOAM_OK;
}

static loam_status read_noise(loam_field_query *query, float *values) {
    const loam_condition *condition = query->condition;
    loam_noise noise;
    query->lost = 0.25 * loam_noise_init(&noise, condition->size, (uint32_t)condition->seed,
                                         query->rules->surface, query->sites, query->ground);
    loam_kernels_of(query->arena->context)->noise(&noise, loam_sites_count(query->sites), values);
    return LOAM_OK;
}

static loam_status stretch(const loam_field_query *query, const loam_channel *map, float *values) {
    const loam_surface *surface = query->rules->surface;
    return surface->ops->stretch(surface, query->sites, map, values, query->arena, query->error);
}

static loam_status read_mask(loam_field_query *query, float *values) {
    const loam_condition *condition = query->condition;
    loam_sites sites = *query->sites;
    loam_field_query placed = *query;
    placed.sites = &sites;
    sites.region = loam_condition_is_placed(condition) ? condition->region : NULL;
    if (condition->mask.image.pixels)
        LOAM_TRY(stretch(&placed, &condition->mask, values));
    else
        memset(values, 0, (size_t)loam_sites_count(&sites) * sizeof *values);
    if (loam_condition_has_strokes(query->rules, condition) &&
        !loam_strokes_apply(query->rules->strokes, condition->seed, &sites, values, query->arena))
        return loam_no_memory(query->error);
    return LOAM_OK;
}

/* The survey keeps its map in the condition's `mask`. It is negative inside the layer. */
static loam_status read_near(loam_field_query *query, float *values) {
    LOAM_TRY(read_mask(query, values));
    for (int i = 0, count = loam_sites_count(query->sites); i < count; i++)
        values[i] = LOAM_MAX(values[i], 0);
    return LOAM_OK;
}

static loam_status read_vertex(loam_field_query *query, float *values) {
    return loam_mesh_paint(query->rules->surface, query->sites, &query->condition->mask, values,
                           query->arena, query->error);
}

static loam_status read_map(loam_field_query *query, float *values) {
    return stretch(query, &query->rules->maps[query->condition->field], values);
}

enum {
    CAVITY_BLUR = 4 /* the deviation, in cells */
};

/* How far the ground lies below a blur of it. */
static bool map_cavity(loam_raster ground, const double cell_size[2], loam_edges edges,
                       loam_arena *arena) {
    (void)cell_size;
    loam_raster blurred;
    if (!loam_raster_take(&blurred, ground.width, ground.height, arena) ||
        !loam_raster_blur(ground, blurred, CAVITY_BLUR, CAVITY_BLUR, edges, arena))
        return false;
    for (size_t i = 0, count = loam_raster_count(ground); i < count; i++)
        ground.values[i] = blurred.values[i] - ground.values[i];
    return true;
}

static const loam_field_kind fields[] = {
    [LOAM_FIELD_ALTITUDE] = {"altitude", "m", 1 << LOAM_MEASURE_ALTITUDE,
                             .range = LOAM_RANGE_SURFACE},
    [LOAM_FIELD_SLOPE] = {"slope", "deg", LOAM_MEASURES_RISE, read_slope, .highest = 90},
    [LOAM_FIELD_CURVATURE] = {"curvature", "deg", 1 << LOAM_MEASURE_CURVATURE,
                              .range = LOAM_RANGE_CENSUS},
    [LOAM_FIELD_CAVITY] = {"cavity", "m", 0, read_map, map_cavity, .range = LOAM_RANGE_CENSUS,
                           .reach = 3 * CAVITY_BLUR},
    [LOAM_FIELD_ASPECT] = {"aspect", "deg", LOAM_MEASURES_RISE, read_aspect, .highest = 180},
    [LOAM_FIELD_LATITUDE] = {"latitude", "deg", 1 << LOAM_MEASURE_LATITUDE, .highest = 90},
    [LOAM_FIELD_FLOW] = {"flow", "", 0, read_map, loam_raster_flow, .highest = 1},
    [LOAM_FIELD_NOISE] = {"noise", "", LOAM_MEASURES_POSITION, read_noise, .highest = 1,
                          .detail = LOAM_DETAIL_NONE},
    [LOAM_FIELD_MASK] = {"mask", "", 0, read_mask, .highest = 1, .detail = LOAM_DETAIL_MASK},
    [LOAM_FIELD_JOINED_FLOW] = {"joined_flow", "", 0, read_map, loam_raster_joined_flow,
                                .highest = 1},
    [LOAM_FIELD_LINE] = {"line", "m", LOAM_MEASURES_POSITION, loam_line_read,
                         .range = LOAM_RANGE_WIDTH, .detail = LOAM_DETAIL_NONE},
    [LOAM_FIELD_NEAR] = {"near", "m", 0, read_near, .range = LOAM_RANGE_WIDTH},
    [LOAM_FIELD_VERTEX] = {"vertex", "", 0, read_vertex, .highest = 1},
};
_Static_assert(LOAM_COUNT(fields) <= LOAM_MOST_FIELDS, "loam_rules has room for every field");

const loam_field_kind *loam_field_kind_of(loam_field field) {
    return (unsigned)field < (unsigned)LOAM_COUNT(fields) ? &fields[field] : NULL;
}

const char *loam_field_name(loam_field field) {
    return loam_field_kind_of(field) ? fields[field].name : NULL;
}

const char *loam_field_unit(loam_field field) {
    return loam_field_kind_of(field) ? fields[field].unit : NULL;
}

double loam_condition_reach(const loam_condition *condition, float season) {
    if ((condition->above.unit | condition->below.unit) == LOAM_UNIT_UNSET ||
        (condition->above.unit | condition->below.unit | condition->fade.unit |
         condition->season.unit | condition->breakup.unit) != LOAM_UNIT_FIELD)
        return INFINITY;
    return fmax(fmax(condition->above.value, condition->below.value), 0) * 1.001 +
           fabs(condition->season.value * season) + condition->fade.value +
           2.5 * condition->breakup.value + 1e-6;
}

double loam_condition_width(const loam_rules *rules, const loam_condition *condition) {
    double width = rules->ranges[condition->field][1] - rules->ranges[condition->field][0];
    if (fields[condition->field].range == LOAM_RANGE_WIDTH)
        return fmin(width, 4 * loam_condition_reach(condition, 1));
    return width;
}

loam_status loam_field_read(loam_field_query *query, const float **values) {
    const loam_field_kind *kind = &fields[query->condition->field];
    query->lost = 0;
    if (!kind->read) {
        int measure = 0;
        while (kind->measures >> measure > 1)
            measure++;
        *values = query->ground->planes[measure];
        return LOAM_OK;
    }
    float *made = LOAM_TAKE(query->arena, float, loam_sites_count(query->sites));
    *values = made;
    return made ? kind->read(query, made) : loam_no_memory(query->error);
}
