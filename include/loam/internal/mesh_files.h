/* Mesh files, for commands that take one in place of a recipe. */
#ifndef LOAM_INTERNAL_MESH_FILES_H
#define LOAM_INTERNAL_MESH_FILES_H

#include "../base.h"

/* By its extension. */
LOAM_INTERNAL_API bool loam_io_path_is_mesh(const char *path);

#endif
