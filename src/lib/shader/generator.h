/* The material generator. shader.c gives the order of its steps. */
#ifndef LOAM_LIB_GENERATOR_H
#define LOAM_LIB_GENERATOR_H

#include "world/world.h"

#include <loam/internal/arrays.h>
#include <loam/internal/overlays.h>
#include <loam/internal/split.h>
#include <loam/shader.h>

enum {
    SHADER_MAX_CHANNELS = 128,
    SHADER_MAX_SIZES = 8, /* of materials, each with its own texture arrays */
    SHADER_MAX_TEXTURES = 3 * SHADER_MAX_SIZES + 12,
    SHADER_MAX_LEVELS = 16,
    SHADER_CELL = 1024 /* metres: LOAM_CELL */
};

/* A list that grows in the shader's memory. Zeroed is empty. */
typedef struct loam_list {
    void *items;
    size_t size, capacity; /* bytes */
} loam_list;

typedef struct shader_texture shader_texture;
typedef loam_status (*shader_reader)(const loam_shader *shader, const shader_texture *texture,
                                     int slice, int level, const loam_image *image,
                                     loam_error *error);
struct shader_texture {
    loam_shader_texture about;
    shader_reader read;
    const char *swizzle; /* that puts its channels back in order, with the dot; or NULL */
    loam_texture kind;   /* of materials, */
    int first;           /* from this one on */
    uint8_t *levels[SHADER_MAX_LEVELS]; /* of a map: slice after slice */
};

/* A split of the rule program, and the texture over the surface that has its channels. */
typedef struct shader_map {
    loam_split *split; /* NULL if there is none */
    const shader_texture *texture;
    const char *variable; /* a slice's, before its number */
    /* If not NULL, it fills the channels' planes, and the split only counts them. */
    loam_status (*fill)(loam_shader *shader, const loam_image *planes);
} shader_map;

struct loam_shader {
    loam_shader_desc desc; /* with the preset's values in place of zeros */
    const loam_world *world;
    const loam_surface_info *surface;
    loam_error *error;
    loam_arena memory;
    bool starved; /* memory ran out, and some text or list is short */
    loam_shader_info info;

    const char *snippets;
    loam_list *code; /* the text that is being written */
    loam_list parameters, notes;
    const char *labels[LOAM_MAX_LAYERS]; /* each layer's name, for comments */
    const char *words[LOAM_MAX_LAYERS];  /* and as part of an identifier */

    /* A copy of the world with the preset applied: where the constants come from. */
    loam_world drawn;
    loam_material *shrunk[LOAM_MAX_LAYERS];

    loam_arrays materials;        /* a slice's index among them all is its handle in the text */
    const shader_texture *arrays; /* three for each size */
    const shader_texture *table;  /* NULL if no layer needs one */
    shader_texture textures[SHADER_MAX_TEXTURES];
    int texture_count;

    shader_map painting; /* weights that need no steps, or that the steps are given */
    shader_map rules;
    shader_map color_map, puddles, gullies;
    loam_list lines, masks; /* conditions that have textures of their own */
    const shader_texture *placed;
    int painted_count; /* layers without `over` */
};

/* code.c. When memory runs out these set `starved`, and any text that they return is empty. */
void *loam_list_add(loam_shader *shader, loam_list *list, const void *item, size_t size);
const char *loam_code_text(const loam_list *list);
const char *loam_code_format(loam_shader *shader, const char *format, ...) LOAM_PRINTF(2, 3);
/* The shortest literal that gives this float back, in any locale. */
const char *loam_code_number(loam_shader *shader, double value);
/* A user's text for a comment: whatever could end one, in any language, becomes %XX. */
const char *loam_code_quote(loam_shader *shader, const char *text);
bool loam_code_has(const loam_shader *shader, const char *snippet);
/* A snippet of material.glsl, filled in; empty if the language has none of that name. */
const char *loam_code_fill(loam_shader *shader, const char *const *name_and_values, bool trimmed);
void loam_code_append(loam_shader *shader, const char *text);
void loam_shader_add_note(loam_shader *shader, bool warning, const char *text);

/* These take the `shader` in scope. PRINT is for what all the languages spell alike: assignments,
 * calls, `if` and comments. Anything else is a snippet: PUT appends one, and FILL gives one that is
 * an expression. */
#define FORMAT(...) loam_code_format(shader, __VA_ARGS__)
#define NUMBER(value) loam_code_number(shader, value)
#define WHOLE(value) loam_code_format(shader, "%d", (int)(value))
#define PRINT(...) loam_code_append(shader, FORMAT(__VA_ARGS__))
#define FILL(...) loam_code_fill(shader, (const char *[]){__VA_ARGS__}, true)
#define PUT(...)                                                                                   \
    loam_code_append(shader, loam_code_fill(shader, (const char *[]){__VA_ARGS__}, false))
#define WARN(...) loam_shader_add_note(shader, true, FORMAT(__VA_ARGS__))
#define NOTE(...) loam_shader_add_note(shader, false, FORMAT(__VA_ARGS__))

/* library.c */
const char *loam_library_file(const loam_shader *shader, const char *stem);
/* The library, with its parts for meshes only if the surface is one. */
const char *loam_library_for_surface(loam_shader *shader);
/* A stretch of a material's text. */
typedef struct shader_part {
    const char *text;
    size_t size;
    bool library; /* its definitions may be replaced, or left out */
} shader_part;
/* Appends the parts. `replacements` are definitions that take the place of the library's. A lean
 * material keeps just what `roots` and the other parts reach. */
void loam_library_link(loam_shader *shader, const shader_part *parts, int count,
                       const char *replacements, const char *roots);

/* preset.c */
void loam_preset_choose(loam_shader *shader);
loam_status loam_preset_apply(loam_shader *shader);

/* texture_arrays.c */
shader_texture *loam_shader_add_texture(loam_shader *shader, shader_texture texture);
loam_status loam_shader_add_materials(loam_shader *shader);
loam_status loam_shader_add_voxels(loam_shader *shader);
/* A read of one slice at "uv": at a mip, or if that is NULL, with "right" and "down". */
const char *loam_print_read(loam_shader *shader, const shader_texture *texture, const char *slice,
                            const char *mip);

/* sources.c: splits the rule program for the source of weights, and says what that leaves out. */
loam_status loam_shader_split(loam_shader *shader);
loam_status loam_shader_add_map(loam_shader *shader, const loam_world *world, shader_map *map,
                                loam_split_desc desc, const char *name);
/* The snippet that works a field out from the point; NULL if there is none. */
const char *loam_shader_field_snippet(loam_shader *shader, loam_field field);
/* Whether the method's coarser bands read the maps' mips. */
bool loam_shader_widens(const loam_shader *shader);

/* map_textures.c */
loam_status loam_shader_bake_map(loam_shader *shader, shader_map *map, const char *name);

/* placed.c: lines and placed masks. The last prints the read of a test's field, if it is one. */
loam_status loam_shader_add_placed(loam_shader *shader);
void loam_print_placed_reads(loam_shader *shader);
bool loam_print_placed(loam_shader *shader, const loam_live_test *test);

/* overlays.c: the maps of the colour map, the puddles and gullies, and functions that read them. */
loam_status loam_shader_add_overlays(loam_shader *shader);
void loam_print_overlays(loam_shader *shader);

/* uniforms.c. Adds the parameter if the material has any, and returns what to write for it. */
const char *loam_shader_uniform(loam_shader *shader, loam_shader_parameter parameter);
/* Prints what the parameters of a layer do to "layer" or, for layer -1, the blend's to "blend". */
void loam_print_settings(loam_shader *shader, int layer);
void loam_print_uniforms(loam_shader *shader);

/* layers.c: the bindings and the pixel, then the functions that the library calls. */
void loam_print_bindings(loam_shader *shader);
loam_status loam_print_layers(loam_shader *shader);
void loam_print_blend(loam_shader *shader);

/* steps.c: functions that the steps call, and statements that add to each w_<layer>. */
loam_status loam_print_ground(loam_shader *shader);
void loam_print_steps(loam_shader *shader);

/* weights.c: loam_weigh. */
void loam_print_voxel_read(loam_shader *shader);
void loam_print_maps(loam_shader *shader);
void loam_print_weigh(loam_shader *shader);
const char *loam_print_channel(loam_shader *shader, const shader_map *map, int channel);
const char *loam_print_given(loam_shader *shader, int index);

/* props.c. It prints loam_point_uv for a mesh and loam_ground_under for seating, and may add their
 * textures. */
loam_status loam_shader_check_props(const loam_shader *shader);
void loam_print_props(loam_shader *shader);
bool loam_shader_uvs_repeat(const loam_shader *shader);

static inline bool loam_shader_on_mesh(const loam_shader *shader) {
    return shader->surface->kind == LOAM_SURFACE_MESH;
}

/* Whether the pixel says which normal and altitude the rules look at. */
static inline bool loam_shader_rules_apart(const loam_shader *shader) {
    return loam_shader_on_mesh(shader) || shader->desc.seat;
}

/* shade.c: loam_shade and the entry points; and definitions in place of the library's. */
void loam_print_shade(loam_shader *shader);
void loam_print_replacements(loam_shader *shader);

#endif
