/* The file that a recipe's `strokes` names, as Jansson's arrays, for the brush of `loam view`. */
#ifndef LOAM_INTERNAL_STROKE_FILES_H
#define LOAM_INTERNAL_STROKE_FILES_H

#include "../io/files.h"
#include "../io/recipe.h"

struct json_t;

/* NULL if the recipe names none. */
LOAM_INTERNAL_API const char *loam_recipe_strokes_file(const loam_recipe *recipe);
/* Where the surface's north-west corner lies in that file's metres: 0, 0 unless it is cropped. */
LOAM_INTERNAL_API const double *loam_recipe_strokes_corner(const loam_recipe *recipe);

/* `list` is a new reference. */
LOAM_INTERNAL_API loam_status loam_strokes_file_read(const loam_context *context, const char *path,
                                                     struct json_t **list, loam_error *error);
LOAM_INTERNAL_API loam_status loam_strokes_file_write(loam_outputs *outputs, const char *path,
                                                      const struct json_t *list, loam_error *error);

/* The recipe's world with these strokes in place of its own. It borrows from the recipe. */
LOAM_INTERNAL_API loam_status loam_recipe_repaint(const loam_recipe *recipe,
                                                  const struct json_t *list,
                                                  const loam_world *previous, loam_world **world,
                                                  loam_error *error);

#endif
