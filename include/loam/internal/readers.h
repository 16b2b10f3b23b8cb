/* The public readers that take no progress hook, with one that may cancel them. */
#ifndef LOAM_INTERNAL_READERS_H
#define LOAM_INTERNAL_READERS_H

#include "../io/image.h"
#include "../io/material_files.h"
#include "../io/vox.h"

LOAM_INTERNAL_API loam_status loam_image_read_watched(const loam_context *context, const char *path,
                                                      loam_progress progress, loam_image *image,
                                                      loam_image_info *info, loam_error *error);
LOAM_INTERNAL_API loam_status loam_material_files_read_watched(const loam_context *context,
                                                               const loam_material_files_desc *desc,
                                                               loam_progress progress,
                                                               loam_material_files **files,
                                                               loam_error *error);
LOAM_INTERNAL_API loam_status loam_vox_read_watched(const loam_context *context, const char *path,
                                                    const loam_notes *notes, loam_progress progress,
                                                    loam_vox **vox, loam_error *error);

#endif
