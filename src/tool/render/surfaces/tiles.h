/* Terrains and planets as quadtrees of tiles, after Strugar's "Continuous Distance-Dependent Level
 * of Detail for Rendering Heightmaps" (2009). Each tile is baked by the library when it is first
 * needed: a mesh, and texels of weights and ground normals. It also holds its parent's version of
 * both, and has turned into that by the distance where the parent takes over. */
#ifndef LOAM_TOOL_RENDER_TILES_H
#define LOAM_TOOL_RENDER_TILES_H

#include "render/surfaces/rule_steps.h"

enum {
    TILE_CELLS = TILE_TEXELS / 2,
    TILE_GRID = TILE_CELLS + 3, /* vertices along a side: the outer ones hang down as a skirt */
    TILE_VERTICES = TILE_GRID * TILE_GRID,
    TILE_AREA = TILE_PITCH * TILE_PITCH * 5 / 4, /* texels in both mips */
    TILE_RANGES = 5
};

/* How a surface is cut into root tiles. */
typedef struct tile_map {
    loam_face first_face;
    int face_count;
    int columns, rows; /* on each face */
    double size;       /* metres across one */
    bool walls;        /* its edges go down to a base */
    /* u and v run from 0 to 1 across a face. */
    vec (*position)(const render_scene *scene, loam_face face, double u, double v, double altitude);
} tile_map;

typedef struct render_tile {
    loam_face face;
    int depth, x, y;
    vec origin;
    box bounds;
    float season; /* that it was baked for */
    bool edited;  /* since then */
    int parent;   /* tiles are numbered by their place in the atlas; -1 for none */
    int children; /* the first of four; 0 for none */
    unsigned used;
} render_tile;

/* What tiles are baked from. */
typedef struct tile_source {
    const render_scene *scene;
    tile_map map;
    render_rules rules;
    double relief;  /* the shot's factor */
    double deepest; /* metres of relief in any layer */
    int slices;     /* of the atlas: normal and altitude, four channels in each, any overlays */
    int atlas_columns;
} tile_source;

typedef struct tile_job {
    render_tile *tile;
    int number;
    uint16_t *texels; /* TILE_AREA x 4 for each slice */
    render_vertex vertices[TILE_VERTICES];
    loam_error error;
} tile_job;

/* Metres across a tile. */
double tile_size(const tile_source *source, int depth);
/* How much of the materials' relief the mesh has, from 0 to 1. */
double tile_relief(const tile_source *source, int depth);
/* On any thread. Fills the job, and its tile's origin and bounds. */
loam_status tile_bake(const tile_source *source, tile_job *job);

/* A render_surface's functions. */
loam_status render_tiles_create(render_scene *scene, const render_shot *shot, tile_map map);
void render_tiles_inherit(render_scene *scene);
void render_tiles_destroy(render_scene *scene);
loam_status render_tiles_gather(render_scene *scene, const render_shot *shot, const render_eye *eye,
                                double deadline);
void render_tiles_bind(const render_scene *scene);

#endif
