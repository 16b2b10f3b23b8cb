/* Materials as they are downloaded: a folder of maps, one image, or a colour. */
#ifndef LOAM_IO_MATERIAL_FILES_H
#define LOAM_IO_MATERIAL_FILES_H

#include "../material.h"
#include "image.h"
#include "notes.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum loam_role {
    LOAM_ROLE_COLOR = 0,
    LOAM_ROLE_NORMAL = 1,
    LOAM_ROLE_ROUGHNESS = 2,
    LOAM_ROLE_OCCLUSION = 3,
    LOAM_ROLE_METALNESS = 4,
    LOAM_ROLE_HEIGHT = 5
} loam_role;

#define LOAM_ROLE_COUNT 6

/* "color", "normal", "roughness", "occlusion", "metalness" or "height"; NULL past the last. */
LOAM_API const char *loam_role_name(loam_role role);

typedef enum loam_convention {
    LOAM_CONVENTION_AUTO = 0, /* from the file's name, else from its content */
    LOAM_CONVENTION_OPENGL = 1,
    LOAM_CONVENTION_DIRECTX = 2
} loam_convention;

/* Overrides what is found for one role. */
typedef struct loam_map_choice {
    size_t struct_size;
    loam_role role;
    const char *file; /* NULL keeps the file found; else a path, tried as it is and then inside the
                         material's folder */
    char channel;     /* 'r', 'g', 'b' or 'a'; 0 for the one that the file's name implies */
    bool invert;      /* of a single channel: read 1 - value, on top of what the name implies */
    bool omit;        /* do without this map */
} loam_map_choice;

typedef struct loam_material_files_desc {
    size_t struct_size;
    /* A folder or .zip, one image (colour, with height in its alpha if that varies) or "#rrggbb".
     * May be NULL if `choices` name a colour map. */
    const char *source;
    const loam_map_choice *choices;
    int choice_count;
    loam_convention convention; /* of the normal map */
    loam_notes notes;
    bool normal_from_height; /* derive the normal map, in place of any file */
} loam_material_files_desc;

/* The decoded maps of one material. */
typedef struct loam_material_files loam_material_files;

/* Finds the maps and decodes them in parallel. */
LOAM_API loam_status loam_material_files_read(const loam_context *context,
                                              const loam_material_files_desc *desc,
                                              loam_material_files **files, loam_error *error);
LOAM_API void loam_material_files_destroy(loam_material_files *files);

/* Fills `desc`, whose `struct_size` must be set, for loam_material_create. The pixels belong to
 * `files`. `mip_filter` and `no_ranks` are zeroed. */
LOAM_API void loam_material_files_describe(const loam_material_files *files,
                                           loam_material_desc *desc);

/* Where a map came from. The strings belong to `files`. */
typedef struct loam_map_source {
    size_t struct_size;
    const char *path; /* as opened */
    const char *name; /* within the material's folder */
    char channel;     /* 'r', 'g', 'b' or 'a'; 0 for colour and normal */
    bool invert;
    int bits; /* of one sample in the file */
} loam_map_source;

/* False if no file gave that role. */
LOAM_API bool loam_material_files_source(const loam_material_files *files, loam_role role,
                                         loam_map_source *source);

/* Whether a file's name says that it holds this role, as "rock_arm.jpg" does for roughness. */
LOAM_API bool loam_path_has_role(const char *path, loam_role role);
/* Whether some file in the folder is named as a colour map. Nothing is decoded. */
LOAM_API bool loam_folder_is_material(const loam_context *context, const char *path);

/* How a normal map, read as OpenGL, fits a surface. Each is a correlation from -1 to 1, and 0 where
 * a map is flat or missing. */
typedef struct loam_normal_fit {
    double across; /* of red with the height's slope: negative if the height is inverted */
    double down;   /* of green with it: the opposite sign to `across` for a DirectX map */
    double curl;   /* of red with green, which needs no height: negative for a DirectX map */
} loam_normal_fit;

LOAM_API loam_normal_fit loam_normal_measure(const loam_image *normal, const loam_channel *height);
/* What a fit shows; LOAM_CONVENTION_AUTO if it shows nothing clearly. */
LOAM_API loam_convention loam_normal_convention(const loam_normal_fit *fit);

#ifdef __cplusplus
}
#endif
#endif
