#ifndef LOAM_LIB_RELIEF_H
#define LOAM_LIB_RELIEF_H

#include "material/material.h"

/* How far a material's height of 1 stands over its 0, in texture widths. */
double loam_material_relief(const loam_material *material);

#endif
