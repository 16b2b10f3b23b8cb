/* A world on the device: its materials, its constants and its mesh. */
#ifndef LOAM_TOOL_RENDER_SCENE_H
#define LOAM_TOOL_RENDER_SCENE_H

#include "prepared.h"
#include "render/gpu/gpu.h"
#include "render/shot.h"

#include <loam/internal/overlays.h>
#include <loam/io/recipe.h>
#include <loam/shading.h>

/* Positions count from a draw's origin. With distance each moves to the next, which lies on the
 * coarser mesh. */
typedef struct render_vertex {
    vec3 drawn, coarse_drawn;   /* with the materials' relief */
    vec3 ground, coarse_ground; /* without: where the materials are read */
    vec3 place;                 /* the surface's own, for its material shader */
} render_vertex;

typedef struct render_range {
    uint32_t first, count; /* of the indices */
} render_range;

typedef struct render_draw {
    box bounds;
    vec origin;
    bool seen;                  /* else it only casts shadows */
    const gpu_buffer *vertices; /* its own, without indices; NULL for the scene's */
    int32_t first_vertex;
    const render_range *ranges; /* each has cells twice as wide as the one before */
    int range_count;
    double cell; /* metres */
    float morph_start, morph_rate;
} render_draw;

typedef struct render_layer {
    const loam_layer_desc *desc;
    int32_t handle; /* of its material, for the shaders' reads */
    float relief;   /* metres that its height and its thickness span */
} render_layer;

enum {
    RENDER_MAX_PROPS = 64 /* a terrain's `draws` have room for them */
};

typedef struct render_scene render_scene;

/* One kind of surface. Each is a file in surfaces/, and a row in scene.c. */
typedef struct render_surface {
    /* The world position of a place as users give it (--at), at an altitude. */
    vec (*position)(const loam_surface_info *info, const double place[2], double altitude);
    /* The reverse. */
    void (*place)(const loam_surface_info *info, vec position, double place[2]);
    /* Sets the focus and the distance from which the shot's camera shows all of it. */
    loam_status (*overview)(tool_run *tool, const loam_world *world, double aspect,
                            render_shot *shot);
    double pitch; /* the usual one for that */

    /* Makes the mesh's buffers, `shader`, and `own`. `destroy` is called even after a failure. */
    loam_status (*create)(render_scene *scene, const render_shot *shot);
    void (*destroy)(render_scene *scene);
    /* Lists the draws for an eye. Refining stops at `deadline`, which clears `settled`. */
    loam_status (*gather)(render_scene *scene, const render_shot *shot, const render_eye *eye,
                          double deadline);
    void (*bind)(const render_scene *scene);
    /* If `create` left `inherits` set: takes the mesh of `edit.before`. NULL if it never does. */
    void (*inherit)(render_scene *scene);
} render_surface;

/* A scene that is to replace another takes over what the edit leaves valid. Zeroed is none. */
typedef struct render_edit {
    const loam_world *world; /* to draw in place of the recipe's own; borrowed */
    render_scene *before;
    loam_world_info changes; /* where the two differ */
} render_edit;

extern const render_surface render_terrain, render_planet, render_voxels, render_mesh;
const render_surface *render_surface_of(const loam_surface_info *info);

struct render_scene {
    tool_run *tool;
    gpu_device *gpu;
    const loam_recipe *recipe; /* borrowed */
    const loam_world *world;
    render_edit edit;
    bool same_materials, inherits; /* as those of `edit.before`; its mesh */
    loam_world_info about;
    loam_surface_info info;
    loam_layer_desc descs[LOAM_MAX_LAYERS]; /* as the survey left them */
    int field;             /* the loam_field that it shows in place of the layers, or -1 */
    loam_field_info range; /* of that */
    render_layer layers[LOAM_MAX_LAYERS];
    int32_t order[LOAM_MAX_LAYERS]; /* the layer in each slot */
    /* Materials that no layer has. They follow the layers in `descs` and `layers`. */
    int more_materials;

    gpu_image textures[4]; /* by loam_texture, with a layer for each material */
    gpu_buffer blend, constants[2], slots;
    int32_t specialisation[CONSTANT_COUNT];

    const render_surface *surface;
    void *own;                  /* the surface's */
    struct render_pages *pages; /* NULL without --cache */
    struct render_prop *props;
    int prop_count;
    const gpu_code *shader;
    gpu_buffer vertices, indices;
    render_draw *draws;
    int draw_count;
    bool settled; /* the draws have all the detail that the eye asks for */
};

/* Call render_scene_destroy even after a failure. */
loam_status render_scene_create(tool_run *tool, gpu_device *gpu, const loam_recipe *recipe,
                                const render_edit *edit, const render_shot *shot,
                                render_scene **made);
/* Before the first use. It leaves `edit.before` fit only to be destroyed. */
void render_scene_inherit(render_scene *scene);
void render_scene_destroy(render_scene *scene);
/* Rebases the constants on the eye, and lists the draws. */
loam_status render_scene_prepare(render_scene *scene, const render_shot *shot,
                                 const render_eye *eye, double deadline);
void render_scene_bind(const render_scene *scene, int debug);
/* Records a draw inside a pass, for one of render_frame's views. */
void render_scene_draw(const render_scene *scene, const render_draw *draw, int range,
                       const render_eye *eye, int view);

/* Zeroed memory from the context, or NULL with the error set. */
void *render_allocate(const render_scene *scene, size_t count, size_t size);
/* A uniform buffer that holds a copy of `data`. */
loam_status render_constants_create(const render_scene *scene, const void *data, size_t size,
                                    gpu_buffer *buffer);

/* Has render_materials_upload take one more. Afterwards it has a handle. */
loam_status render_material_add(render_scene *scene, const loam_material *material);
int32_t render_material_handle(const render_scene *scene, const loam_material *material);
/* Fills `textures`, and the layers' `handle`. */
loam_status render_materials_upload(render_scene *scene);

#endif
