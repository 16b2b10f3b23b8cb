/* A mask from a GIS need not cover the same ground as the heightmap. Where both say where they lie,
 * the mask is cut and padded to fit. */
#include "elevation/mosaic.h"
#include "splat/weights.h"

#include <math.h>
#include <string.h>

#define MOST_PADDED_SIDE 8192

/* The heightmap's outer samples along one axis, in the mask's pixels from its edge. */
typedef struct span {
    double first, last;
    bool alike; /* they are the mask's own edges, near enough */
} span;

static span span_of(const mosaic *mask, const mosaic *terrain, int axis) {
    const ground *own = &mask->first.ground, *other = &terrain->first.ground;
    double ratio = other->cell[axis] / own->cell[axis], slack = 1 + ratio;
    double first = other->place[axis] * ratio - own->place[axis] + 0.5;
    double last = first + ratio * ((axis ? terrain->rows : terrain->columns) - 1);
    return (span){first, last,
                  fabs(first) < slack && fabs(last - (axis ? mask->rows : mask->columns)) < slack};
}

/* The mask's pixel at a part of the span, or -1. After `turn` pixels, longitudes come round. */
static int pixel_at(span along, double part, int count, double turn) {
    double at = along.first + part * (along.last - along.first);
    if (turn > 0)
        at -= turn * floor(at / turn);
    return at >= 0 && at < count ? (int)at : -1;
}

/* Returns the part of `to` that the mask covers. */
static double resample(const loam_image *from, const span spans[2], double turn,
                       const loam_image *to) {
    size_t pixel = io_pixel_size(from);
    double covered = 0;
    memset(to->pixels, 0, io_row_size(to) * (size_t)to->height);
    for (int y = 0; y < to->height; y++) {
        int row = pixel_at(spans[1], (y + 0.5) / to->height, from->height, 0);
        for (int x = 0; x < to->width && row >= 0; x++) {
            int column = pixel_at(spans[0], (x + 0.5) / to->width, from->width, turn);
            covered += column >= 0;
            if (column >= 0)
                memcpy((char *)io_row(to, y) + (size_t)x * pixel,
                       (const char *)io_row(from, row) + (size_t)column * pixel, pixel);
        }
    }
    return covered / to->width / to->height;
}

static loam_status fit(const mosaic *mask, const mosaic *terrain, const loam_elevation_desc *desc,
                       loam_image *image, loam_error *error) {
    const ground *own = &mask->first.ground, *other = &terrain->first.ground;
    span spans[2] = {span_of(mask, terrain, 0), span_of(mask, terrain, 1)};
    if (spans[0].alike && spans[1].alike)
        return LOAM_OK;
    double covered = 0;
    loam_image placed = {0};
    if (own->degrees == other->degrees &&
        (own->system == other->system || !own->system || !other->system)) {
        int sides[2];
        for (int axis = 0; axis < 2; axis++)
            sides[axis] =
                (int)fmin(fmax(round(spans[axis].last - spans[axis].first), 1),
                          LOAM_MAX(axis ? image->height : image->width, MOST_PADDED_SIDE));
        LOAM_TRY(loam_image_allocate(mask->context, sides[0], sides[1], image->channels,
                                     image->type, &placed, error));
        covered = resample(image, spans, own->degrees ? 360 / own->cell[0] : 0, &placed);
    }
    loam_image_release(mask->context, covered > 0 ? image : &placed);
    if (covered == 0) {
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "mask-elsewhere",
                     "%s: lies elsewhere than the heightmap, or in other coordinates, and is "
                     "stretched over it; `gdalwarp -t_srs` gives it the heightmap's",
                     desc->path);
        return LOAM_OK;
    }
    *image = placed;
    loam_io_note(
        &desc->notes, LOAM_NOTE_GUESS, "mask-placed",
        "%s: is laid where it says it lies, over %.3g%% of the heightmap; give it `stretch: "
        "true` to spread all of it over all of that",
        desc->path, 100 * covered);
    return LOAM_OK;
}

loam_status loam_io_weights_place(const mosaic *mask, const char *heightmap,
                                  const loam_elevation_desc *desc, loam_image *image,
                                  loam_error *error) {
    if (!heightmap || mask->first.ground.cell[0] == 0)
        return LOAM_OK;
    mosaic *terrain = loam_allocate_zeroed(mask->context, 1, sizeof *terrain);
    if (!terrain)
        return loam_no_memory(error);
    /* Only its headers are read. If that fails, its own reading will say why. */
    loam_status status = loam_io_mosaic_open(
        mask->context, &(loam_elevation_desc){.path = heightmap}, true, terrain, error);
    if (status == LOAM_OK && terrain->first.ground.cell[0] > 0)
        status = fit(mask, terrain, desc, image, error);
    loam_io_mosaic_close(terrain);
    loam_io_tiles_release(mask->context, &terrain->tiles);
    loam_context_release(mask->context, terrain);
    return status == LOAM_ERROR_MEMORY ? status : LOAM_OK;
}
