/* Masks and splat maps: images whose channels are weights, or any file or set of tiles that
 * a heightmap may be. */
#ifndef LOAM_IO_SPLAT_H
#define LOAM_IO_SPLAT_H

#include "elevation.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum loam_splat_alpha {
    LOAM_SPLAT_ALPHA_AUTO = 0, /* a weight unless it only says that the image is opaque */
    LOAM_SPLAT_ALPHA_WEIGHT = 1,
    LOAM_SPLAT_ALPHA_IGNORE = 2
} loam_splat_alpha;

typedef struct loam_splat_desc {
    size_t struct_size;
    const char *const *paths; /* their channels are taken in order */
    int path_count;
    loam_splat_alpha alpha;
    loam_notes notes; /* hears what was decided of alpha, and how many texels have no weight */
    const loam_elevation_desc *layout; /* NULL, or as for loam_mask_open, without a path or notes */
} loam_splat_desc;

typedef struct loam_splat loam_splat;

LOAM_API loam_status loam_splat_read(const loam_context *context, const loam_splat_desc *desc,
                                     loam_splat **splat, loam_error *error);
LOAM_API void loam_splat_destroy(loam_splat *splat);
/* The weights, one for each layer. They belong to `splat`. */
LOAM_API const loam_channel *loam_splat_channels(const loam_splat *splat, int *count);
/* How many texels of the first map have no weight in any channel. */
LOAM_API uint64_t loam_splat_empty_texels(const loam_splat *splat);

/* Reads one channel of an image: 'r', 'g', 'b' or 'a'; or, for 0, the first, unless that is flat
 * and another is not, or it is a JPEG's and holds only what leaked from green or blue. Free it with
 * loam_image_release(context, &mask->image). `notes` may be NULL. */
LOAM_API loam_status loam_mask_read(const loam_context *context, const char *path, char channel,
                                    const loam_notes *notes, loam_channel *mask, loam_error *error);
/* The same, with the options of a heightmap: `path`, `raw`, `channel`, `flip`, `mirror`, the tiles'
 * order and overlap, `nodata`, which reads as 0, and `notes`. `scale` is the weight per unit of the
 * file, where white is not meant as 1. */
LOAM_API loam_status loam_mask_open(const loam_context *context, const loam_elevation_desc *desc,
                                    loam_channel *mask, loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
