/* Mesh files, for the commands that take one without a recipe. */
#ifndef LOAM_TOOL_MESHES_H
#define LOAM_TOOL_MESHES_H

#include "inputs.h"

#include <loam/internal/mesh_files.h>

/* Loads the mesh in a recipe of its own material alone. `info` belongs to that. */
loam_status tool_load_mesh(tool_run *tool, const char *path, loam_notes notes, loam_recipe **recipe,
                           loam_mesh_info *info);
/* The mean of each channel of the vertex colours, and whether it varies. */
void tool_measure_paint(const loam_mesh_info *mesh, double means[4], bool varies[4]);

#endif
