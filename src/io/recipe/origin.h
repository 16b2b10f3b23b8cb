#ifndef LOAM_IO_RECIPE_ORIGIN_H
#define LOAM_IO_RECIPE_ORIGIN_H

#include <loam/io/recipe.h>

/* The recipe's own file; NULL if it was given as text. */
const char *loam_io_recipe_path(const loam_recipe *recipe);

#endif
