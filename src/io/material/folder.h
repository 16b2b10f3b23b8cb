/* Chooses a file and a channel for each role, from names and headers. */
#ifndef LOAM_IO_MATERIAL_FOLDER_H
#define LOAM_IO_MATERIAL_FOLDER_H

#include "base/input.h"
#include "material/names.h"

/* One role's source. */
typedef struct map_plan {
    char *path;       /* NULL for none */
    const char *name; /* points into `path` */
    char channel;     /* 0 for the whole image */
    bool invert;
    bool if_varied; /* an alpha that is height only if it is not flat */
    bool grey;      /* by its name, it holds this role alone */
    bool depth;     /* which way it runs is for its pixels to show */
    bool settled;   /* by the caller, so the folder is not searched for it */
    loam_convention convention;
} map_plan;

/* Points `plan` at `name` inside `folder`, with the channel that `kind` implies. `kind` may be NULL
 * or lack the role. */
loam_status loam_io_map_plan_set(const loam_context *context, const char *folder, const char *name,
                                 const map_kind *kind, loam_role role, map_plan *plan,
                                 loam_error *error);
/* Fills the plans that are not settled. */
loam_status loam_io_folder_plan(const loam_context *context, const char *folder,
                                const loam_notes *notes, map_plan plans[LOAM_ROLE_COUNT],
                                loam_error *error);
/* Tells of each file that was read, once. */
void loam_io_material_files_tell(const loam_material_files *files, const io_sources *sources);

#endif
