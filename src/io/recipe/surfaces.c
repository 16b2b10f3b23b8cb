#include "recipe/surface.h"

extern const recipe_surface_type loam_recipe_terrain;
extern const recipe_surface_type loam_recipe_planet;
extern const recipe_surface_type loam_recipe_voxels;
extern const recipe_surface_type loam_recipe_canvas;
extern const recipe_surface_type loam_recipe_mesh;

const recipe_surface_type *const loam_recipe_surfaces[] = {
    &loam_recipe_terrain, &loam_recipe_planet, &loam_recipe_voxels,
    &loam_recipe_canvas,  &loam_recipe_mesh,   NULL,
};
