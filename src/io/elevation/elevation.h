/* What a recipe needs of an elevation beyond the public calls. */
#ifndef LOAM_IO_ELEVATION_ELEVATION_H
#define LOAM_IO_ELEVATION_ELEVATION_H

#include "base/input.h"

#include <loam/io/elevation.h>

/* Tells of each file that is read. */
void loam_io_elevation_tell(const loam_elevation *elevation, const io_sources *sources);

#endif
