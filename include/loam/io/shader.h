/* A generated material as files: its text, its textures, wrappers for engines, and a manifest.
 * docs/shaders.md lists them. */
#ifndef LOAM_IO_SHADER_H
#define LOAM_IO_SHADER_H

#include "../shader.h"
#include "image.h"
#include "notes.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_SHADER_MANIFEST "loam_material.json"
#define LOAM_SHADER_MANIFEST_VERSION 1

typedef enum loam_shader_format {
    LOAM_SHADER_PNG = 0,  /* a file for each mip */
    LOAM_SHADER_DDS = 1,  /* a file for each slice, and one for each whole array */
    LOAM_SHADER_KTX2 = 2, /* a file for each slice */
    LOAM_SHADER_GODOT = 3 /* Godot's own resources; lean, with parameters and debug views */
} loam_shader_format;

typedef struct loam_shader_files_desc {
    size_t struct_size;
    const loam_shader_desc *shader;
    const char *folder;
    loam_shader_format format;
    int grid; /* if not 0, a terrain's altitudes are written too, this many each way */

    /* For the Godot add-on, which writes the folder again when the recipe is saved: the recipe's
     * path, and the tool's arguments but for that and the folder, ending with NULL. May be NULL. */
    const char *recipe;
    const char *const *arguments;

    loam_notes notes;
} loam_shader_files_desc;

/* Adds the files to `outputs`, for the caller to commit. */
LOAM_API loam_status loam_shader_write(loam_outputs *outputs, const loam_shader_files_desc *desc,
                                       loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
