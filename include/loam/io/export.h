/* Exports: a terrain's heights, weights and packed materials as another program wants them.
 * docs/export.md has each target's files. */
#ifndef LOAM_IO_EXPORT_H
#define LOAM_IO_EXPORT_H

#include "../shader.h"
#include "recipe.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_EXPORT_VERSION 1
#define LOAM_MAX_EXPORT_SIDE 16385 /* samples of one tile, and texels of one texture */
#define LOAM_MAX_EXPORT_TILES 4096

/* Every export has these two files: the steps and numbers for a person, and the same for a program.
 */
#define LOAM_EXPORT_STEPS "import.txt"
#define LOAM_EXPORT_MANIFEST "export.json"

/* "terrain3d", "unity", "unreal", "splat", "gltf" or "godot", by index from 0; NULL past the
 * last. */
LOAM_API const char *loam_export_target_name(int index);

/* What is zero is chosen to suit the target and the recipe. The outer samples lie on the edges of
 * the area, so neighbouring tiles share a row. */
typedef struct loam_export_desc {
    size_t struct_size;
    const loam_recipe *recipe; /* of a terrain or a canvas; for gltf and godot, also a mesh */
    const char *target;
    const char *folder;

    double region[4];   /* x, y, width and depth: metres from the north-west corner */
    int size;           /* samples along the longer side of the whole export */
    int tile;           /* samples along each side of a tile */
    int texture_size;   /* texels along a packed material's side, or a baked map's longer one */
    loam_format format; /* of the textures; auto is PNG */
    bool compress;      /* as in loam_image_file_desc; weights never lose a bit */
    bool indexed;       /* splat: the best four layers, as an index map and a weight map */
    float season;

    loam_notes notes;
    loam_progress progress;

    /* For godot and terrain3d, which carry Loam's material: its quality and the like, and for godot
     * its weights. The export sets the world, the language, the anchor and what is named above.
     * NULL for the defaults. */
    const loam_shader_desc *material;
    const char *const *arguments; /* godot: as in loam_shader_files_desc */
} loam_export_desc;

/* Adds the export's files to `outputs`, for the caller to commit. Memory follows the tile. */
LOAM_API loam_status loam_export_write(loam_outputs *outputs, const loam_export_desc *desc,
                                       loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
