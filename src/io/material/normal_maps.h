/* Normal maps that are not stored in the usual way, or not at all. */
#ifndef LOAM_IO_MATERIAL_NORMAL_MAPS_H
#define LOAM_IO_MATERIAL_NORMAL_MAPS_H

#include <loam/io/material_files.h>

/* Brings a map stored as -1 to 1, without its blue, or with x in alpha, to two channels of the
 * usual encoding. `mended` stays zeroed if the map needs nothing. */
loam_status loam_io_normal_mend(const loam_context *context, const loam_image *stored,
                                const char *path, const loam_notes *notes, loam_image *mended,
                                loam_error *error);
/* The OpenGL normals of a tileable height, as steep as those of a typical scan. */
loam_status loam_io_normal_derive(const loam_context *context, const loam_channel *height,
                                  loam_image *normal, loam_error *error);
/* Whether white is the low ground of a map named as depth. `normal` may have no pixels. */
bool loam_io_depth_runs_down(const loam_channel *depth, const loam_image *normal, const char *path,
                             const loam_notes *notes);

#endif
