/* Masks and splat maps come through the reader of heightmaps, so they may be whatever one may be.
 */
#ifndef LOAM_IO_SPLAT_WEIGHTS_H
#define LOAM_IO_SPLAT_WEIGHTS_H

#include "base/input.h"

#include <loam/io/splat.h>

/* What a recipe adds to the reading of a mask or a splat map. */
typedef struct weights_use {
    io_sources sources;    /* hears of each file */
    const char *heightmap; /* that a georeferenced map is fitted to; NULL to leave it whole */
} weights_use;

/* All of a file or a set of tiles, with every channel and in its own depth. `named` says whether
 * the file had a channel of the name that `desc` gives, which is then the image's first. `use` may
 * be NULL. */
loam_status loam_io_weights_read(const loam_context *context, const loam_elevation_desc *desc,
                                 const weights_use *use, loam_image *image, bool *named,
                                 loam_error *error);
struct mosaic;
loam_status loam_io_weights_place(const struct mosaic *mask, const char *heightmap,
                                  const loam_elevation_desc *desc, loam_image *image,
                                  loam_error *error);

/* As their public twins. */
loam_status loam_io_mask_open(const loam_context *context, const loam_elevation_desc *desc,
                              const weights_use *use, loam_channel *mask, loam_error *error);
loam_status loam_io_splat_read(const loam_context *context, const loam_splat_desc *desc,
                               const weights_use *use, loam_splat **splat, loam_error *error);

#endif
