/* The curve is a centripetal Catmull-Rom spline (Yuksel, Schaefer and Keyser, 2011), which makes no
 * loop or cusp between points, however they are spaced. */
#include "rules/line.h"

#include "kernels/operators.h"

static double length_between(const double *a, const double *b) {
    return sqrt((b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1]));
}

/* How the tangent at `from` differs from the chord to `to`. At an end, or a point given twice, it
 * does not. */
static void find_bend(const double *before, const double *from, const double *to, double bend[2]) {
    double first = sqrt(length_between(before, from)), second = sqrt(length_between(from, to));
    for (int k = 0; k < 2; k++)
        bend[k] =
            first > 0
                ? second * ((from[k] - before[k]) / first - (to[k] - before[k]) / (first + second))
                : 0;
}

static void add_span(loam_line *line, const double *p[4], double tolerance) {
    double start[2], end[2], chord[2] = {p[2][0] - p[1][0], p[2][1] - p[1][1]};
    find_bend(p[0], p[1], p[2], start);
    find_bend(p[3], p[2], p[1], end);
    double aside = fmax(fabs(start[0] * chord[1] - start[1] * chord[0]),
                        fabs(end[0] * chord[1] - end[1] * chord[0])) /
                   fmax(length_between(p[1], p[2]), 1e-30);
    int pieces = (int)LOAM_CLAMP(ceil(sqrt(0.75 * aside / tolerance)), 1, LOAM_MOST_PIECES);
    for (int i = 1; i <= pieces; i++) {
        double t = (double)i / pieces, *vertex = line->vertices[++line->count];
        for (int k = 0; k < 2; k++) {
            vertex[k] = p[1][k] + t * (chord[k] + (1 - t) * ((1 - t) * start[k] + t * end[k]));
            line->least[k] = fmin(line->least[k], vertex[k]);
            line->most[k] = fmax(line->most[k], vertex[k]);
        }
    }
}

loam_status loam_line_take(loam_condition *condition, loam_arena *memory, loam_error *error) {
    ptrdiff_t count = condition->point_count;
    if (count < 1 || count > LOAM_MAX_LINE_POINTS || !condition->points)
        return loam_invalid(error, "there are %d points: give 1 to %d", condition->point_count,
                            LOAM_MAX_LINE_POINTS);
    size_t size = 2 * (size_t)count * sizeof(double);
    loam_line *line = loam_arena_take(memory, sizeof *line + size, 1);
    double(*vertices)[2] = loam_arena_take(memory, count * LOAM_MOST_PIECES + 1, sizeof *vertices);
    if (!line || !vertices)
        return loam_no_memory(error);
    const double *first = condition->points, *last = first + 2 * (count - 1);
    *line = (loam_line){vertices, 0, {first[0], first[1]}, {first[0], first[1]}};
    memcpy(vertices, first, sizeof *vertices);
    double length = 0;
    for (const double *at = first; at <= last; at += 2) {
        if (!(fabs(at[0]) + fabs(at[1]) <= LOAM_MAX_METRES))
            return loam_invalid(error, "point %d is not a finite place", (int)(at - first) / 2);
        length += at > first ? length_between(at - 2, at) : 0;
    }
    bool closed = count > 3 && length_between(first, last) == 0;
    for (const double *at = first; at < last || at == first; at += 2) {
        const double *next = LOAM_MIN(at + 2, last);
        add_span(line,
                 (const double *[]){at > first ? at - 2
                                    : closed   ? last - 2
                                               : at,
                                    at, next,
                                    next < last ? next + 2
                                    : closed    ? first + 2
                                                : next},
                 LOAM_CLAMP(length * 2e-4, 1e-9, 0.05));
    }
    condition->points = memcpy(line->points, first, size);
    return LOAM_OK;
}

float loam_line_distance(const loam_line *line, int segment, double x, double y) {
    const double *from = line->vertices[segment], *to = line->vertices[segment + 1];
    LoamAway away = loam_line_away((float)(x - from[0]), (float)(y - from[1]),
                                   (float)(to[0] - from[0]), (float)(to[1] - from[1]));
    return sqrtf(away.x * away.x + away.y * away.y);
}

int loam_line_cull(const loam_line *line, const int *from, int count, double x, double y,
                   double radius, int *kept, double *nearest) {
    *nearest = INFINITY;
    for (int i = 0; i < count; i++)
        *nearest = fmin(*nearest, loam_line_distance(line, from ? from[i] : i, x, y));
    int found = 0;
    for (int i = 0; i < count; i++)
        if (loam_line_distance(line, from ? from[i] : i, x, y) <= (*nearest + 2 * radius) * 1.001)
            kept[found++] = from ? from[i] : i;
    return found;
}

/* Quarters a rectangle of sites until few segments are left for it. */
static loam_status read_part(const loam_field_query *query, loam_rect part, const int *from,
                             int count, float *values) {
    const loam_line *line = loam_line_of(query->condition);
    const float *x = query->ground->planes[LOAM_MEASURE_X],
                *z = query->ground->planes[LOAM_MEASURE_Z];
    const double *origin = query->rules->surface->info.origin, *anchor = query->sites->anchor;
    double east = anchor[0] - origin[0], south = anchor[2] - origin[1], nearest;
    int pitch = query->sites->pitch, first = part.y * pitch + part.x;
    int last = first + (part.height - 1) * pitch + part.width - 1;
    double radius =
        length_between((double[]){x[first], z[first]}, (double[]){x[last], z[last]}) / 2;
    int *kept = LOAM_TAKE(query->arena, int, count);
    if (!kept)
        return loam_no_memory(query->error);
    count = loam_line_cull(line, from, count, east + (x[first] + x[last]) / 2,
                           south + (z[first] + z[last]) / 2, radius, kept, &nearest);
    count = nearest - radius > 1.001 * query->reach ? 0 : count;
    for (int k = 0; count > 4 && part.width * part.height > 16 && k < 4; k++) {
        int across = (part.width + 1) / 2, down = (part.height + 1) / 2;
        loam_rect quarter = {part.x + k % 2 * across, part.y + k / 2 * down,
                             k % 2 ? part.width - across : across,
                             k / 2 ? part.height - down : down};
        loam_arena_mark mark = query->arena->top;
        if (quarter.width > 0 && quarter.height > 0)
            LOAM_TRY(read_part(query, quarter, kept, count, values));
        query->arena->top = mark;
        if (k == 3)
            return LOAM_OK;
    }
    for (int row = first; row <= last; row += pitch)
        for (int i = row; i < row + part.width; i++) {
            values[i] = query->reach;
            for (int k = 0; k < count; k++)
                values[i] =
                    fminf(values[i], loam_line_distance(line, kept[k], east + x[i], south + z[i]));
        }
    return LOAM_OK;
}

loam_status loam_line_read(loam_field_query *query, float *values) {
    const loam_sites *sites = query->sites;
    /* With less than half the sites' spacing, a band's width would depend on where they fall. */
    double blur = fmax(sites->spacing[0], sites->spacing[1]) / 2;
    query->lost = blur * blur;
    query->reach = (float)fmin(loam_condition_reach(query->condition, query->season) + 4 * blur,
                               LOAM_MAX_METRES);
    return read_part(query, (loam_rect){0, 0, sites->pitch, sites->height}, NULL,
                     loam_line_of(query->condition)->count, values);
}
