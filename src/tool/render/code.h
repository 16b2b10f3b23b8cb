/* The compiled shaders: one for each stage in shaders/, or for each VARIANT of one that includes
 * blend.glsl. */
#ifndef LOAM_TOOL_RENDER_CODE_H
#define LOAM_TOOL_RENDER_CODE_H

#include "render/gpu/gpu.h"

extern const gpu_code render_ground_vert[], render_ground_frag[], render_fill_vert[],
    render_light_frag[];
extern const gpu_code render_tiles_frag[], render_voxels_frag[], render_pages_frag[];
extern const gpu_code render_mesh_frag[], render_props_frag[];

#endif
