/* How the tiles of a set fit together: by where they say they lie, or else by how their edges
 * meet. */
#include "elevation/mosaic.h"

#include <math.h>

#define EDGE 256        /* samples that are compared */
#define MOST_OVERLAP 64 /* that is looked for */

/* Where one tile lies from another. A side's axis is its number over 2. */
enum {
    EAST,
    WEST,
    SOUTH,
    NORTH,
    UNKNOWN
};

typedef struct seam {
    double step;   /* the sum of the differences across it */
    double relief; /* and of both edges' distances from their mean */
} seam;

/* Compares the line `inset` samples inside the far edge of `before` with the near edge of `after`.
 */
static loam_status measure(mosaic *grid, int axis, int before, int after, int inset, seam *found,
                           loam_error *error) {
    const elevation_file *file = &grid->first;
    float a[EDGE], b[EDGE];
    int length = axis ? file->columns : file->rows, count = LOAM_MIN(length, EDGE);
    int start = (length - count) / 2, far = (axis ? file->rows : file->columns) - 1 - inset;
    loam_image edge = {a, axis ? count : 1, axis ? 1 : count, 1, LOAM_F32, 0};
    LOAM_TRY(loam_io_mosaic_read_tile(grid, before, axis ? start : far, axis ? far : start, edge,
                                      error));
    edge.pixels = b;
    LOAM_TRY(
        loam_io_mosaic_read_tile(grid, after, axis ? start : 0, axis ? 0 : start, edge, error));
    double sum = 0, sound = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(a[i] - b[i])) {
            sum += (double)a[i] + b[i];
            sound += 2;
        }
    *found = (seam){0};
    for (int i = 0; i < count; i++)
        if (!isnan(a[i] - b[i])) {
            found->step += fabsf(a[i] - b[i]);
            found->relief += fabs(a[i] - sum / sound) + fabs(b[i] - sum / sound);
        }
    return LOAM_OK;
}

/* Painted lines are often equal by chance. */
static int most_overlap(const mosaic *grid) {
    const elevation_file *file = &grid->first;
    return file->weights ? 0 : LOAM_MIN(MOST_OVERLAP, LOAM_MIN(file->columns, file->rows) / 4);
}

/* Level edges, such as the sea round an island, meet in any order and so show nothing. */
static loam_status side_by_edges(mosaic *grid, int from, int to, int *side, loam_error *error) {
    double misfits[UNKNOWN];
    *side = EAST;
    for (int i = 0; i < UNKNOWN; i++) {
        seam found;
        LOAM_TRY(measure(grid, i / 2, i % 2 ? to : from, i % 2 ? from : to, 0, &found, error));
        misfits[i] = found.relief > 0 ? found.step / found.relief : 1;
        *side = misfits[i] < misfits[*side] ? i : *side;
    }
    bool clear = misfits[*side] < 0.2;
    for (int i = 0; i < UNKNOWN; i++)
        clear = clear && (i == *side || misfits[i] > 3 * misfits[*side]);
    *side = clear ? *side : UNKNOWN;
    /* Tiles that share several rows have equal lines further in. */
    for (int i = 0; i < UNKNOWN; i++)
        for (int inset = 1; inset < most_overlap(grid) && *side == UNKNOWN; inset++) {
            seam found;
            LOAM_TRY(
                measure(grid, i / 2, i % 2 ? to : from, i % 2 ? from : to, inset, &found, error));
            *side = found.step == 0 && found.relief > 0 && misfits[i] > 0 ? i : UNKNOWN;
        }
    return LOAM_OK;
}

/* Sets `overlap` if it finds the side. */
static loam_status side_by_place(mosaic *grid, int from, int to, int *side, int *overlap,
                                 loam_error *error) {
    LOAM_TRY(loam_io_mosaic_use(grid, from, error));
    ground first = grid->current.ground;
    LOAM_TRY(loam_io_mosaic_use(grid, to, error));
    const double *place = grid->current.ground.place;
    *side = UNKNOWN;
    for (int axis = 0; axis < 2; axis++) {
        double along = place[axis] - first.place[axis], aside = place[!axis] - first.place[!axis];
        double size = axis ? grid->first.rows : grid->first.columns;
        if (fabs(aside) < 0.5 && fabs(along) > size / 2 && fabs(along) < size + 0.5) {
            *side = 2 * axis + (along < 0);
            *overlap = (int)(size - round(fabs(along)));
        }
    }
    return LOAM_OK;
}

static int middle_of(const tile_set *tiles) {
    return (tiles->down - 1) / 2 * tiles->across + (tiles->across - 1) / 2;
}

static void report_turn(const loam_elevation_desc *desc, tile_turn turn, bool placed, bool obeyed) {
    const char *swapped = turn.swapped ? " {x} and {y} swapped" : "";
    const char *reversed = !turn.reversed[0]
                               ? (turn.reversed[1] ? " the rows in the other order" : "")
                           : turn.reversed[1] ? " the rows and columns in the other order"
                                              : " the columns in the other order";
    const char *both = swapped[0] && reversed[0] ? " and" : "";
    if (placed)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "tile-order",
                     "%s: its tiles are laid where they say they lie, with%s%s%s", desc->path,
                     swapped, both, reversed);
    else
        loam_io_note(&desc->notes, obeyed ? LOAM_NOTE_GUESS : LOAM_NOTE_WARNING, "tile-order",
                     "%s: its tiles meet far better with%s%s%s; %s", desc->path, swapped, both,
                     reversed,
                     obeyed ? "they are laid so, and `flip_tiles: false` lays them as named"
                            : "remove `flip_tiles` to have them laid so");
}

/* Looks at the middle of the set, where land is likeliest. */
static loam_status find_order(mosaic *grid, const loam_elevation_desc *desc, int *overlap,
                              loam_error *error) {
    int middle = middle_of(&grid->tiles), sides[2] = {UNKNOWN, UNKNOWN};
    bool placed = true;
    for (int axis = 0; axis < 2; axis++) {
        int next = middle + (axis ? grid->tiles.across : 1);
        if ((axis ? grid->tiles.down : grid->tiles.across) == 1)
            continue;
        if (!desc->flip && !desc->mirror)
            LOAM_TRY(side_by_place(grid, middle, next, &sides[axis], overlap, error));
        placed = placed && sides[axis] != UNKNOWN;
        if (sides[axis] == UNKNOWN)
            LOAM_TRY(side_by_edges(grid, middle, next, &sides[axis], error));
    }
    if (sides[0] / 2 == sides[1] / 2)
        return LOAM_OK;
    tile_turn turn = {.swapped = sides[0] / 2 == 1 || sides[1] / 2 == 0};
    for (int axis = 0; axis < 2; axis++)
        if (sides[axis] != UNKNOWN)
            turn.reversed[sides[axis] / 2] = sides[axis] % 2;
    if (!turn.swapped && !turn.reversed[0] && !turn.reversed[1])
        return LOAM_OK;
    bool obeyed = placed || (!desc->flip_tiles && !desc->tiles_as_named);
    report_turn(desc, turn, placed, obeyed);
    if (!obeyed)
        return LOAM_OK;
    if (!placed)
        grid->turn = turn;
    LOAM_TRY(loam_io_tiles_turn(grid->context, &grid->tiles, turn, error));
    LOAM_TRY(loam_io_mosaic_use(grid, 0, error));
    grid->first.ground = grid->current.ground;
    return LOAM_OK;
}

/* The sum over the seams east and south of the middle tile. */
static loam_status measure_both(mosaic *grid, int inset, seam *sum, loam_error *error) {
    int middle = middle_of(&grid->tiles);
    seam east = {0}, south = {0};
    if (grid->tiles.across > 1)
        LOAM_TRY(measure(grid, 0, middle, middle + 1, inset, &east, error));
    if (grid->tiles.down > 1)
        LOAM_TRY(measure(grid, 1, middle, middle + grid->tiles.across, inset, &south, error));
    *sum = (seam){east.step + south.step, east.relief + south.relief};
    return LOAM_OK;
}

static loam_status find_overlap(mosaic *grid, int *overlap, loam_error *error) {
    const elevation_file *file = &grid->first;
    seam found;
    LOAM_TRY(measure_both(grid, 0, &found, error));
    /* Level or painted edges are equal either way; tiles of 2^n + 1 samples are made to share one.
     */
    bool telling = found.relief > 0 && !file->weights;
    *overlap = found.step == 0 && (telling || file->columns % 2 == 1);
    for (int inset = 1; telling && inset < most_overlap(grid) && !*overlap; inset++) {
        LOAM_TRY(measure_both(grid, inset, &found, error));
        *overlap = found.step == 0 ? inset + 1 : 0;
    }
    return LOAM_OK;
}

loam_status loam_io_mosaic_fit(mosaic *grid, const loam_elevation_desc *desc, int *overlap,
                               loam_error *error) {
    *overlap = -1;
    LOAM_TRY(find_order(grid, desc, overlap, error));
    if (desc->overlap != 0)
        *overlap = LOAM_MAX(desc->overlap, 0);
    else if (*overlap < 0)
        LOAM_TRY(find_overlap(grid, overlap, error));
    if (desc->overlap == 0 && *overlap > 1)
        loam_io_note(
            &desc->notes, LOAM_NOTE_GUESS, "tile-overlap",
            "%s: its %d x %d tiles are taken to share %d rows; set `overlap` if that is wrong",
            desc->path, grid->tiles.across, grid->tiles.down, *overlap);
    else if (desc->overlap == 0)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "tile-overlap",
                     "%s: its %d x %d tiles are taken to share %s; set `overlap` if that is wrong",
                     desc->path, grid->tiles.across, grid->tiles.down,
                     *overlap ? "their edge rows" : "no rows");
    return LOAM_OK;
}
