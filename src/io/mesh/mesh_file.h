/* A glTF, OBJ or FBX file as a surface with its own material. */
#ifndef LOAM_IO_MESH_FILE_H
#define LOAM_IO_MESH_FILE_H

#include "base/input.h"
#include "base/io.h"

#include <loam/internal/mesh_files.h>
#include <loam/mesh.h>

typedef struct io_mesh_desc {
    const char *path;
    const char *node; /* a node, mesh or material to take alone; NULL to guess */
    double scale;     /* metres per unit, besides what the file says */
    char up;          /* 'y' or 'z'; 0 for what the file says */
    bool unwrap;      /* make a layout, whatever UVs there are */
    loam_notes notes;
    io_sources sources;
} io_mesh_desc;

/* Whatever it sets, the caller destroys, also after a failure: the surface first. */
loam_status loam_io_mesh_read(const loam_context *context, const io_mesh_desc *desc,
                              loam_surface **surface, loam_material **own, loam_error *error);

#endif
