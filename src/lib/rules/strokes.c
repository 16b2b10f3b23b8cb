#include "rules/strokes.h"

#include "rules/line.h"

#include <loam/parameters.h>

#include <stdatomic.h>

struct loam_strokes {
    atomic_int references;
    loam_strokes *under;
    int depth, roads;       /* in the list */
    uint64_t key;           /* of all in it */
    loam_layer_set painted; /* by them */
    loam_stroke desc;
    float amount; /* its opacity, for a road's step */
    double least[2], most[2], length;
    int count;
    double points[][2]; /* joined by straight lines; a road's own follow them */
};

loam_strokes *loam_strokes_hold(loam_strokes *list) {
    if (list)
        atomic_fetch_add(&list->references, 1);
    return list;
}

void loam_strokes_release(const loam_context *context, loam_strokes *list) {
    while (list && atomic_fetch_sub(&list->references, 1) == 1) {
        loam_strokes *under = list->under;
        loam_context_release(context, list);
        list = under;
    }
}

static bool paints(const loam_stroke *stroke) {
    return !stroke->erase && !stroke->road;
}

static loam_status check(const loam_rules *rules, const loam_strokes *last, const loam_stroke *it,
                         loam_error *error) {
    if (rules->surface->info.kind > LOAM_SURFACE_TERRAIN)
        return loam_invalid(error, "strokes are for terrains and canvases: use a `paint` image");
    int kept = it->continues && last ? last->count : 0;
    if (it->point_count < 1 || !it->points || it->point_count > LOAM_MAX_STROKE_POINTS - kept)
        return loam_invalid(error, "a stroke has from 1 to %d points", LOAM_MAX_STROKE_POINTS);
    for (int i = 0; i < 2 * it->point_count; i++)
        if (!(fabs(it->points[i]) <= LOAM_MAX_METRES))
            return loam_invalid(error, "point %d is not a finite place", i / 2);
    if (it->continues)
        return last && !last->desc.road
                   ? LOAM_OK
                   : loam_invalid(error, "there is no stroke to continue; a road cannot be");
    if (it->layer < 0 || it->layer >= rules->layer_count)
        return loam_invalid(error, "there is no layer %d: the world has layers 0 to %d", it->layer,
                            rules->layer_count - 1);
    if (!(it->softness >= 0 && it->softness <= 1 && it->opacity >= 0 && it->opacity <= 1))
        return loam_invalid(error, "softness is %g and opacity %g: give each from 0 to 1",
                            it->softness, it->opacity);
    return loam_metres_check(it->radius, "the radius", error);
}

static void widen(const loam_strokes *stroke, int first, double least[2], double most[2]) {
    for (int i = first; i < stroke->count; i++)
        for (int k = 0; k < 2; k++) {
            least[k] = fmin(least[k], stroke->points[i][k] - stroke->desc.radius);
            most[k] = fmax(most[k], stroke->points[i][k] + stroke->desc.radius);
        }
}

/* Of all but its points. */
static uint64_t brush_key(const loam_strokes *stroke) {
    const loam_stroke *it = &stroke->desc;
    return LOAM_KEY(stroke->under ? stroke->under->key : 0, it->layer, it->radius, it->softness,
                    it->opacity, it->erase, it->road);
}

static void measure(loam_strokes *made) {
    const loam_stroke *it = &made->desc;
    if (made->under) {
        made->depth = made->under->depth;
        made->roads = made->under->roads;
        made->painted = made->under->painted;
    }
    made->depth++;
    made->roads += it->road && !it->erase;
    made->painted.bits[it->layer / 8] |= paints(it) << it->layer % 8;
    made->key = loam_hash_bytes(brush_key(made), made->points, made->count * sizeof *made->points);
    made->amount = (float)it->opacity;
    widen(made, 0, made->least, made->most);
    for (int i = 1; i < made->count; i++)
        made->length += hypot(made->points[i][0] - made->points[i - 1][0],
                              made->points[i][1] - made->points[i - 1][1]);
}

static loam_status add_checked(loam_strokes **list, const loam_stroke *it, loam_arena *scratch,
                               loam_error *error) {
    loam_strokes *last = *list;
    const void *first = it->continues ? last->points : NULL;
    int kept = it->continues ? last->count : 0;
    bool curves = it->road && !it->continues;
    if (curves) {
        loam_condition line = {.points = it->points, .point_count = it->point_count};
        LOAM_TRY(loam_line_take(&line, scratch, error));
        first = loam_line_of(&line)->vertices;
        kept = loam_line_of(&line)->count + 1;
    }
    size_t size = sizeof *last->points;
    loam_strokes *made =
        loam_context_allocate(scratch->context, sizeof *made + (kept + it->point_count) * size);
    if (!made)
        return loam_no_memory(error);
    *made = (loam_strokes){.references = 1,
                           .under = loam_strokes_hold(it->continues ? last->under : last),
                           .desc = it->continues ? last->desc : *it,
                           .least = {INFINITY, INFINITY},
                           .most = {-INFINITY, -INFINITY},
                           .count = curves ? kept : kept + it->point_count};
    if (first)
        memcpy(made->points, first, kept * size);
    made->desc.points = memcpy(made->points + kept, it->points, it->point_count * size);
    measure(made);
    loam_strokes_release(scratch->context, last);
    *list = made;
    return LOAM_OK;
}

loam_status loam_strokes_add(const loam_rules *rules, loam_strokes **list,
                             const loam_stroke *stroke, loam_error *error) {
    loam_stroke it = {0};
    LOAM_TRY(loam_desc_read(&it, sizeof it, stroke, "loam_stroke", error));
    LOAM_TRY(check(rules, *list, &it, error));
    loam_arena scratch = {.context = rules->edit->memory->context};
    loam_status status = add_checked(list, &it, &scratch, error);
    loam_arena_release(&scratch);
    return status;
}

double loam_strokes_region(const loam_strokes *list, int layer, double region[4]) {
    double least[] = {INFINITY, INFINITY}, most[] = {-INFINITY, -INFINITY}, finest = INFINITY;
    for (; list && loam_layer_set_has(&list->painted, layer); list = list->under) {
        if (list->desc.layer != layer || !paints(&list->desc))
            continue;
        finest = LOAM_MIN(finest, list->desc.radius);
        for (int k = 0; k < 2; k++) {
            least[k] = LOAM_MIN(least[k], list->least[k]);
            most[k] = LOAM_MAX(most[k], list->most[k]);
        }
    }
    for (int k = 0; k < 2 && isfinite(finest); k++) {
        /* A square with a margin, for a texture. */
        region[2 + k] = 1.125 * fmax(most[0] - least[0], most[1] - least[1]);
        region[k] = (least[k] + most[k] - region[2 + k]) / 2;
    }
    return isfinite(finest) ? finest : 0;
}

int loam_strokes_road_count(const loam_strokes *list) {
    return list ? list->roads : 0;
}

loam_status loam_strokes_lay_roads(loam_rules *rules, loam_arena *memory, loam_error *error) {
    for (const loam_strokes *road = rules->strokes; road && road->roads > 0; road = road->under) {
        const loam_stroke *it = &road->desc;
        if (!it->road || it->erase)
            continue;
        loam_condition *line = LOAM_TAKE(memory, loam_condition, 1);
        if (!line)
            return loam_no_memory(error);
        *line = loam_condition_default();
        line->field = LOAM_FIELD_LINE;
        line->points = it->points;
        line->point_count = it->point_count;
        line->below = (loam_quantity){it->radius * (1 - it->softness / 2), LOAM_UNIT_FIELD};
        line->fade = (loam_quantity){it->radius * it->softness, LOAM_UNIT_FIELD};
        LOAM_TRY(loam_line_take(line, memory, error));
        rules->measures |= loam_condition_measures(line);
        rules->program.steps[rules->program.count++] =
            (loam_step){LOAM_STEP_LAY, it->layer, false, &road->amount, line, 1};
    }
    return LOAM_OK;
}

void loam_strokes_compare(const loam_strokes *a, const loam_strokes *b, double least[2],
                          double most[2]) {
    while ((a ? a->key : 0) != (b ? b->key : 0)) {
        int depths[] = {a ? a->depth : 0, b ? b->depth : 0}, same = 0;
        /* A stroke that has grown differs only from its old end on. */
        if (a && b && brush_key(a) == brush_key(b))
            while (same < LOAM_MIN(a->count, b->count) &&
                   a->points[same][0] == b->points[same][0] &&
                   a->points[same][1] == b->points[same][1])
                same++;
        if (a && depths[0] >= depths[1]) {
            widen(a, LOAM_MAX(same - 1, 0), least, most);
            a = a->under;
        }
        if (b && depths[1] >= depths[0]) {
            widen(b, LOAM_MAX(same - 1, 0), least, most);
            b = b->under;
        }
    }
}

/* The columns, then the rows, of the sites that lie in a box: each from [0] up to [1]. */
static bool find_sites(const loam_sites *sites, const double least[2], const double most[2],
                       double margin, int span[2][2]) {
    for (int k = 0; k < 2; k++) {
        const double *places = k ? sites->y : sites->x;
        int first = 0, end = k ? sites->height : sites->pitch;
        if (places[0] > most[k] + margin || places[end - 1] < least[k] - margin)
            return false;
        while (places[first] < least[k] - margin)
            first++;
        while (places[end - 1] > most[k] + margin)
            end--;
        span[k][0] = first;
        span[k][1] = end;
    }
    return true;
}

/* Lowers each site's squared distance to that from one piece of the stroke. */
static void approach(const loam_sites *sites, const double a[2], const double b[2], double reach,
                     float *squares) {
    int span[2][2];
    if (!find_sites(sites, (double[]){LOAM_MIN(a[0], b[0]), LOAM_MIN(a[1], b[1])},
                    (double[]){LOAM_MAX(a[0], b[0]), LOAM_MAX(a[1], b[1])}, reach, span))
        return;
    double dx = b[0] - a[0], dy = b[1] - a[1], per_square = 1 / (dx * dx + dy * dy + 1e-300);
    for (int j = span[1][0]; j < span[1][1]; j++)
        for (int i = span[0][0]; i < span[0][1]; i++) {
            double x = sites->x[i] - a[0], y = sites->y[j] - a[1];
            double along = (x * dx + y * dy) * per_square, t = LOAM_CLAMP(along, 0, 1);
            float square = (float)((x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy));
            squares[j * sites->pitch + i] = LOAM_MIN(squares[j * sites->pitch + i], square);
        }
}

/* The profile is the difference of two ramps, one at each side. They widen with the pixel, so the
 * stroke keeps its area at any distance; a dot that is shorter than the pixel is dimmed as well. */
static void lay_stroke(const loam_strokes *stroke, int layer, const loam_sites *sites,
                       float *squares, float *left, float *laid) {
    const loam_stroke *it = &stroke->desc;
    double pixel = fmin(sites->spacing[0], sites->spacing[1]);
    int span[2][2];
    if (!find_sites(sites, stroke->least, stroke->most, pixel / 2, span))
        return;
    double half = it->radius * (1 - it->softness / 2);
    double edge = fmax(hypot(it->radius * it->softness, pixel), it->radius * 1e-6);
    double dot = (stroke->length + 2 * half) / fmax(pixel, stroke->length + 2 * half);
    for (int j = span[1][0]; j < span[1][1]; j++)
        for (int i = span[0][0]; i < span[0][1]; i++)
            squares[j * sites->pitch + i] = INFINITY;
    for (int i = stroke->count > 1; i < stroke->count; i++)
        approach(sites, stroke->points[LOAM_MAX(i - 1, 0)], stroke->points[i], half + edge / 2,
                 squares);
    for (int j = span[1][0]; j < span[1][1]; j++)
        for (int at = j * sites->pitch + span[0][0]; at < j * sites->pitch + span[0][1]; at++) {
            double distance = sqrtf(squares[at]);
            double inner = (half - distance) / edge + 0.5, outer = (-half - distance) / edge + 0.5;
            float taken = left[at] * (float)(it->opacity * dot *
                                             (LOAM_CLAMP(inner, 0, 1) - LOAM_CLAMP(outer, 0, 1)));
            laid[at] += it->layer == layer && paints(it) ? taken : 0;
            left[at] -= taken;
        }
}

bool loam_strokes_apply(const loam_strokes *list, int layer, const loam_sites *sites, float *paint,
                        loam_arena *arena) {
    int count = loam_sites_count(sites);
    float *squares = LOAM_TAKE(arena, float, 3 * count);
    if (!squares)
        return false;
    float *left = squares + count, *laid = left + count;
    for (int i = 0; i < count; i++) {
        left[i] = 1;
        laid[i] = 0;
    }
    for (const loam_strokes *stroke = list; stroke; stroke = stroke->under)
        if (!stroke->desc.erase || stroke->desc.layer == layer)
            lay_stroke(stroke, layer, sites, squares, left, laid);
    for (int i = 0; i < count; i++)
        paint[i] = laid[i] + left[i] * LOAM_CLAMP(paint[i], 0, 1);
    return true;
}
