/* A world's materials on the device. */
#ifndef LOAM_VULKAN_TEXTURES_H
#define LOAM_VULKAN_TEXTURES_H

#include "device.h"
#include "layout.h"

#include <loam/internal/arrays.h>

/* Zeroed is empty. */
typedef struct loam_textures {
    loam_arrays packing;
    loam_device_image stacks[LOAM_STACKS][LOAM_TEXTURE_TABLE]; /* by loam_texture */
    loam_device_image tables;
} loam_textures;

/* Release them after a failure as well. */
loam_status loam_textures_upload(loam_vulkan *vulkan, const loam_world *world,
                                 loam_textures *textures, loam_error *error);
void loam_textures_release(const loam_vulkan *vulkan, loam_textures *textures);

/* What the shader knows a material by, or -1 if it was not uploaded. */
int loam_textures_handle(const loam_textures *textures, const loam_material *material);

#endif
