/* Loam: blends PBR materials on terrain, planets, voxel worlds and meshes. Start with base.h. */
#ifndef LOAM_LOAM_H
#define LOAM_LOAM_H

#include "bake.h"
#include "base.h"
#include "cache.h"
#include "material.h"
#include "mesh.h"
#include "pair.h"
#include "parameters.h"
#include "planet.h"
#include "rules.h"
#include "settle.h"
#include "shader.h"
#include "shading.h"
#include "strokes.h"
#include "surface.h"
#include "voxels.h"
#include "vulkan.h"
#include "world.h"

#endif
