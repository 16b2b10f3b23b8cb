/* What C and the shaders must agree on. Both include this, so it keeps to what they share; the
 * structs have the std430 layout. Positions count from the eye, in metres. */
#ifndef LOAM_TOOL_RENDER_UNIFORMS_H
#define LOAM_TOOL_RENDER_UNIFORMS_H

#ifdef VULKAN
#define RENDER_STRUCT(name) struct name
#else
#define RENDER_STRUCT(name)                                                                        \
    typedef struct name name;                                                                      \
    struct name
typedef struct vec3 {
    float x, y, z;
} vec3;
typedef struct vec4 {
    float x, y, z, w;
} vec4;
#endif

#define BIND_FRAME 0
#define BIND_BLEND 1
#define BIND_LAYERS 2 /* and 3: all layers are more than one uniform buffer may hold */
#define BIND_SURFACE_CONSTANTS 4
#define BIND_SLOTS 5
#define BIND_PAGE_CONSTANTS 6
#define BIND_GROUND 7 /* four targets of the ground pass */
#define BIND_DEPTH 11
#define BIND_SHADED 12 /* three targets of the material pass */
#define BIND_SHADOWS 15
#define BIND_MATERIALS 16 /* one for each loam_texture */
#define BIND_PAGES                                                                                 \
    16                  /* or the page table and three atlases: a device may have just 16 samplers \
                         */
#define BIND_SURFACE 20 /* up to two of a surface's own */

/* Specialisation constants of the material pass. A layer's field is -1 if the layers differ. */
#define CONSTANT_LAYERS 0
#define CONSTANT_METHOD 1
#define CONSTANT_BANDS 2
#define CONSTANT_TILING 3
#define CONSTANT_ROTATE 4
#define CONSTANT_OWN_ANISOTROPY 5
#define CONSTANT_DEBUG 6
#define CONSTANT_STEPS 7
#define CONSTANT_FIELD 8         /* the first channel is a field, to show as it is */
#define CONSTANT_BAND_CHANNELS 9 /* of each of `laplacian`'s bands, if they are baked; else 0 */
#define CONSTANT_USES 10         /* a USES_ bit for each feature that some layer has */
#define CONSTANT_COUNT 11

#define USES_PATCHES 1
#define USES_THICKNESS 2
#define USES_CHROMA 4
#define USES_COLOR_MAP 8
#define USES_PUDDLES 16

#define LAYERS_PER_BUFFER 128
#define MAX_CASCADES 8
#define NEAR_PLANE 0.001f
#define WAVE_PERIOD 4096.0f /* metres */
#define DEBUG_AXES 15       /* follows the shader library's views */

/* A legend's swatches. */
#define LEGEND_LAYERS 0
#define LEGEND_BANDS 1
#define LEGEND_TRANSITIONS 2
#define LEGEND_AXES 3
#define LEGEND_FIELD 4

/* Each clip coordinate is the dot product of a row and (position, 1). */
RENDER_STRUCT(render_projection) {
    vec4 rows[4];
};

RENDER_STRUCT(render_frame) {
    render_projection views[1 + MAX_CASCADES]; /* the eye's, then the sun's */
    vec4 cascades[MAX_CASCADES];               /* the depths where each fades; its texel */
    vec4 edges;                                /* of a flat surface: west, north, east and south */
    vec4 legend;                               /* its box: left, top, width and height in pixels */

    vec3 right;
    float centre_x; /* the pixel that `forward` points at */
    vec3 up;
    float centre_y;
    vec3 forward;
    float pixel; /* its width at a depth of 1 */
    vec3 zenith;
    float altitude;
    vec3 east;
    float curvature; /* 1 over a planet's radius; 0 if flat */
    vec3 sun;
    float exposure;   /* a factor */
    vec3 wave_origin; /* the eye, modulo the period of the waves */
    float water;      /* its altitude */

    int has_water;
    int cascade_count;
    int debug;
    int sample_index;
    float footprint; /* of a sample, in pixels */
    float season;
    float air;        /* 1 under an atmosphere, else 0 */
    float air_height; /* metres in which it thins by e */
    float haze;       /* extinction per metre at the lowest ground */
    float haze_height;
    float lowest;
    float highest;
    int legend_kind;
    int legend_count;
    float legend_bands;
    float legend_line;  /* pixels */
    float shadow_texel; /* 1 over the side of the shadow maps */
};

/* A tile's texels: without its border, which is 1 texel wide in its second mip, and with it. */
#define TILE_TEXELS 64
#define TILE_PITCH 68

/* A loam_split's steps and tests. */
#define MAX_STEPS 256
#define MAX_TESTS 32
#define MAX_CURVE 32
#define STEP_LAY 0
#define STEP_ENTER 1
#define STEP_LEAVE 2
#define JOIN_ALL 0
#define JOIN_AND 2

RENDER_STRUCT(render_step) {
    int action;
    int layer;
    int bottom;
    int weighed;
    int channel;
    int first_test;
    int end_test;
    float amount;
    float full;
};

RENDER_STRUCT(render_thresholds) {
    int has_above;
    int has_below;
    float above;
    float below;
    float fade;
};

RENDER_STRUCT(render_test) {
    render_thresholds thresholds;
    float shift; /* of those, by season 1 */
    int channel;
    float lowest;
    float span;
    int joined;
    int next;
    int curve_count;
    float curve[MAX_CURVE];
};

RENDER_STRUCT(render_program) {
    render_step steps[MAX_STEPS];
    render_test tests[MAX_TESTS];
};

RENDER_STRUCT(render_voxel_table) {
    vec3 eye_voxel; /* from the corner of the bounds */
    float per_metre;
    vec3 eye_part;         /* the eye inside that voxel */
    int kinds[768];        /* of each palette index's bottom, sides and top */
    int bases[766];        /* each kind's own layer */
    int overlays[766 * 8]; /* and a bit for each that is laid over it */
    int turns[256];        /* each layer's place in the method's order */
    render_program program;
};

#define MODEL_COLUMNS 4096 /* of the texture of a mesh's triangles */
#define MODEL_PLACE 8      /* a place's z is at least this on a mesh */

RENDER_STRUCT(render_model_table) {
    vec3 corner; /* of a prop's atlas, at the terrain's lowest, in the prop's own space */
    float span;  /* metres across the atlas */
    int first;   /* of the scene's triangles */
    int count;
    int material; /* a prop's baked maps, or a mesh's own normals; -1 for none */
    float reach;  /* metres that the ground climbs a prop */
    render_program program;
};

#define PAGE_ANISOTROPY 2.0f

/* The shader library's LoamCache, and the eye in texels from its origin. */
RENDER_STRUCT(render_page_frame) {
    int origin_x;
    int origin_y;
    int levels;
    int page_size;
    int border;
    int atlas_side;
    float eye_x;
    float eye_y;
    float per_metre;
    float blur;
};

RENDER_STRUCT(render_push) {
    vec3 origin;
    int view;
    float morph_start; /* the distance where vertices start to move to the coarser mesh */
    float morph_rate;
};

#endif
