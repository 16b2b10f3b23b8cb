/* A planet's altitudes from an equirectangular map. */
#include "surface/planet.h"

#include <math.h>
#include <string.h>

enum {
    BATCH = 64 /* directions that are put on the map in one loop, which compilers vectorise */
};

/* Radians from the north pole. */
static double colatitude(const planet_map *map, int row) {
    return (row + (map->on_poles ? 0 : 0.5)) * LOAM_PI / map->spans;
}

typedef struct ring_work {
    double (*turns)[2]; /* the sine and cosine of each column's longitude */
    double *values, *sums;
} ring_work;

/* The mean of a row, and its parts along the sine and the cosine of longitude. */
static void harmonics(const planet_map *map, const ring_work *work, const float *row,
                      double parts[3]) {
    parts[0] = parts[1] = parts[2] = 0;
    double share = 1.0 / map->columns;
    double wave = map->columns > 2 ? 2 * share : 0;
    for (int i = 0; i < map->columns; i++) {
        parts[0] += row[i] * share;
        parts[1] += row[i] * work->turns[i][0] * wave;
        parts[2] += row[i] * work->turns[i][1] * wave;
    }
}

/* The sum of a ring's values up to `x`, which is less than one turn outside it. */
static double sum_to(const ring_work *work, int columns, double x) {
    int whole = (int)floor(x);
    int turn = loam_floor_divide(whole, columns);
    int at = whole - turn * columns;
    return turn * work->sums[columns] + work->sums[at] +
           (x - whole) * (work->sums[at + 1] - work->sums[at]);
}

static void blur_ring(const ring_work *work, int columns, double width) {
    work->sums[0] = 0;
    for (int i = 0; i < columns; i++)
        work->sums[i + 1] = work->sums[i] + work->values[i];
    for (int i = 0; i < columns; i++)
        work->values[i] = (sum_to(work, columns, i + 0.5 + width / 2) -
                           sum_to(work, columns, i + 0.5 - width / 2)) /
                          width;
}

/* Samples crowd together towards the poles. Left so, they make slopes steeper there than anywhere
 * else, in a star. This blurs a row to the detail that there is between rows, and keeps its tilt.
 */
static void even_ring(const planet_map *map, const ring_work *work, double width, float *row) {
    double parts[3];
    harmonics(map, work, row, parts);
    for (int i = 0; i < map->columns; i++)
        work->values[i] = row[i] - parts[1] * work->turns[i][0] - parts[2] * work->turns[i][1];
    blur_ring(work, map->columns, width);
    blur_ring(work, map->columns, width);
    for (int i = 0; i < map->columns; i++)
        row[i] =
            (float)(work->values[i] + parts[1] * work->turns[i][0] + parts[2] * work->turns[i][1]);
}

/* Borrows the row if it can be used as it is, else mends a copy. */
static loam_status prepare_row(loam_planet *planet, const ring_work *work, const float *given,
                               int index, loam_error *error) {
    planet_map *map = &planet->map;
    loam_surface_info *info = &planet->surface.info;
    bool finite = true;
    for (int i = 0; i < map->columns; i++) {
        finite = finite && loam_is_altitude(given[i]);
        double altitude = loam_is_altitude(given[i]) ? given[i] : 0;
        info->lowest = LOAM_MIN(info->lowest, altitude);
        info->highest = LOAM_MAX(info->highest, altitude);
    }
    double crowding = map->columns / (2 * map->spans * LOAM_MAX(sin(colatitude(map, index)), 1e-9));
    map->row[index] = given;
    if (finite && crowding <= 2)
        return LOAM_OK;
    float *row = LOAM_TAKE(&planet->memory, float, map->columns);
    if (!row)
        return loam_no_memory(error);
    for (int i = 0; i < map->columns; i++)
        row[i] = loam_is_altitude(given[i]) ? given[i] : 0;
    if (crowding > 2)
        even_ring(map, work, LOAM_MIN(sqrt(crowding * crowding - 3), map->columns), row);
    map->row[index] = row;
    return LOAM_OK;
}

/* The rows past a pole are those before it, half a turn round. */
static loam_status cross_pole(loam_planet *planet, const ring_work *work, bool south,
                              loam_error *error) {
    planet_map *map = &planet->map;
    int first = south ? map->rows - 1 : 0;
    int inward = south ? -1 : 1;
    for (int k = 1; k <= PLANET_MARGIN; k++) {
        const float *from = map->row[first + inward * LOAM_MIN(k - !map->on_poles, map->rows - 1)];
        float *row = LOAM_TAKE(&planet->memory, float, map->columns);
        if (!row)
            return loam_no_memory(error);
        for (int i = 0; i < map->columns; i++)
            row[i] = 0.5f * from[(i + map->columns / 2) % map->columns] +
                     0.5f * from[(i + (map->columns + 1) / 2) % map->columns];
        map->row[first - inward * k] = row;
    }
    double parts[3];
    harmonics(map, work, map->row[first], parts);
    planet_cap *cap = &map->caps[south];
    cap->altitude = parts[0];
    int ring = first + (map->on_poles ? inward : 0);
    harmonics(map, work, map->row[ring], parts);
    cap->tilt_x = parts[1] / sin(colatitude(map, ring));
    cap->tilt_z = parts[2] / sin(colatitude(map, ring));
    return LOAM_OK;
}

loam_status loam_planet_map_init(loam_planet *planet, const loam_planet_desc *desc,
                                 loam_error *error) {
    planet_map *map = &planet->map;
    map->on_poles = desc->rows > 2 && desc->columns / 2 == desc->rows - 1;
    map->rows = desc->rows;
    map->columns = map->on_poles ? desc->columns / 2 * 2 : desc->columns;
    map->spans = map->rows - map->on_poles;
    const float **rows = LOAM_TAKE(&planet->memory, const float *, map->rows + 2 * PLANET_MARGIN);
    ring_work work = {loam_arena_take(&planet->memory, (size_t)map->columns, sizeof *work.turns),
                      LOAM_TAKE(&planet->memory, double, map->columns),
                      LOAM_TAKE(&planet->memory, double, map->columns + 1)};
    if (!rows || !work.turns || !work.values || !work.sums)
        return loam_no_memory(error);
    map->row = rows + PLANET_MARGIN;
    for (int i = 0; i < map->columns; i++) {
        double turns = planet->west + (i + (map->on_poles ? 0 : 0.5)) / map->columns;
        work.turns[i][0] = sin(2 * LOAM_PI * turns);
        work.turns[i][1] = cos(2 * LOAM_PI * turns);
    }
    loam_surface_info *info = &planet->surface.info;
    info->columns = desc->columns;
    info->rows = desc->rows;
    info->spacing = info->depth / map->spans;
    info->lowest = INFINITY;
    info->highest = -INFINITY;
    for (int y = 0; y < map->rows; y++) {
        LOAM_TRY(prepare_row(planet, &work, desc->altitudes + (size_t)y * desc->columns, y, error));
        if (desc->progress.report &&
            !desc->progress.report(desc->progress.user, (y + 1.0) / map->rows))
            return loam_cancelled(error);
    }
    LOAM_TRY(cross_pole(planet, &work, false, error));
    return cross_pole(planet, &work, true, error);
}

/* Catmull-Rom weights of four samples, at `t` between the middle two. */
static inline void cubic(double t, double weights[4]) {
    double s = 1 - t;
    weights[0] = -0.5 * t * s * s;
    weights[1] = s + t * s * (1 - 1.5 * t);
    weights[2] = t + t * s * (1 - 1.5 * s);
    weights[3] = -0.5 * t * t * s;
}

/* Weights for the first and second derivatives, from the cubic B-spline: central differences at the
 * samples, and smooth between them. */
static inline void derivatives(double t, double first[4], double second[4]) {
    double s = 1 - t;
    first[0] = -0.5 * s * s;
    first[1] = t * (1.5 * t - 2);
    first[2] = s * (2 - 1.5 * s);
    first[3] = 0.5 * t * t;
    second[0] = s;
    second[1] = 3 * t - 2;
    second[2] = 3 * s - 2;
    second[3] = t;
}

static inline double dot4(const double a[4], const double b[4]) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

/* Gives way to the pole's plane, from a row and a half away to half a row. */
static void join_cap(const loam_planet *planet, const planet_up *up, double rows_away,
                     planet_ground *ground) {
    const planet_cap *cap = &planet->map.caps[up->y < 0];
    double t = LOAM_MAX(rows_away - 0.5, 0.0);
    double keep = t * t * (3 - 2 * t);
    double axes[2][3];
    loam_planet_axes(up, axes[0], axes[1]);
    double altitude = cap->altitude + cap->tilt_x * up->x + cap->tilt_z * up->z;
    ground->altitude = altitude + (ground->altitude - altitude) * keep;
    for (int k = 0; k < 2; k++) {
        double rise = (cap->tilt_x * axes[k][0] + cap->tilt_z * axes[k][2]) / planet->radius;
        ground->rise[k] = rise + (ground->rise[k] - rise) * keep;
    }
    ground->bend *= keep;
}

void loam_planet_map_ground(const loam_planet *planet, int count, const planet_up *ups,
                            planet_ground *grounds) {
    const planet_map *map = &planet->map;
    const loam_surface_info *info = &planet->surface.info;
    double centred = map->on_poles ? 0 : 0.5;
    double per_row = 1 / info->spacing;
    double uvs[2 * BATCH];
    for (int i = 0; i < count; i++) {
        double *uv = &uvs[i % BATCH * 2];
        if (i % BATCH == 0)
            loam_planet_uvs(planet->west, LOAM_MIN(count - i, BATCH), ups + i, uvs);
        int at[4];
        double tx = loam_planet_columns(uv[0] * map->columns - centred, map->columns, at);
        double y = uv[1] * map->spans - centred;
        int row = LOAM_MIN((int)(y + 1) - 1, map->rows - 1);
        double wx[3][4], wy[3][4];
        cubic(tx, wx[0]);
        derivatives(tx, wx[1], wx[2]);
        cubic(y - row, wy[0]);
        derivatives(y - row, wy[1], wy[2]);

        double across[4], down[4]; /* the 4 x 4 samples, interpolated along each axis */
        double samples[4][4];
        for (int j = 0; j < 4; j++) {
            for (int k = 0; k < 4; k++)
                samples[j][k] = map->row[row - 1 + j][at[k]];
            down[j] = dot4(samples[j], wx[0]);
        }
        for (int k = 0; k < 4; k++)
            across[k] = (samples[0][k] * wy[0][0] + samples[1][k] * wy[0][1]) +
                        (samples[2][k] * wy[0][2] + samples[3][k] * wy[0][3]);

        double per_column = map->columns / (info->width * LOAM_MAX(ups[i].ring, 1e-9));
        planet_ground *ground = &grounds[i];
        ground->altitude = dot4(down, wy[0]);
        ground->rise[0] = dot4(across, wx[1]) * per_column;
        ground->rise[1] = dot4(down, wy[1]) * per_row;
        ground->bend = -dot4(across, wx[2]) * per_column * per_column * info->spacing -
                       dot4(down, wy[2]) * per_row;
        double rows_away = LOAM_MIN(uv[1], 1 - uv[1]) * map->spans;
        if (rows_away < 1.5)
            join_cap(planet, &ups[i], rows_away, ground);
    }
}
