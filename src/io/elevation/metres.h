/* From a file's units and samples to metres. */
#ifndef LOAM_IO_ELEVATION_METRES_H
#define LOAM_IO_ELEVATION_METRES_H

#include "elevation/file.h"

typedef struct elevation_scale {
    double gain, bias; /* metres = value * gain + bias */
    double latitude[2];
} elevation_scale;

loam_status loam_io_metres_check(const loam_elevation_desc *desc, loam_error *error);
/* Completes `info`, which has the size in samples and the range in the file's units. */
elevation_scale loam_io_metres_find(const loam_elevation_desc *desc, const elevation_file *file,
                                    loam_elevation_info *info);
/* Warns if GDAL keeps a scale or an offset for the file at `path` in an .aux.xml, as it does for
 * formats with no place for them. */
void loam_io_metres_check_beside(const loam_context *context, const loam_elevation_desc *desc,
                                 const char *path);

#endif
