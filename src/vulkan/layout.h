/* The numbers that blend.comp and the C that feeds it agree on. */
#ifndef LOAM_VULKAN_LAYOUT_H
#define LOAM_VULKAN_LAYOUT_H

#define LOAM_GROUP_WIDTH 8
#define LOAM_GROUP_HEIGHT 16

/* A stack is three texture arrays that hold materials of one size. Five of them and the tables make
 * the 16 samplers that every device has. */
#define LOAM_STACKS 5

/* Up to this many layers fit the 16 KiB of uniforms that every device has. */
#define LOAM_UNIFORM_LAYERS 48
#define LOAM_UNIFORM_BYTES 16384

/* The input starts with a LoamBlend, and offsets into it count from here. */
#define LOAM_BLEND_BYTES 256

#define LOAM_BINDING_COLOR 0
#define LOAM_BINDING_SURFACE 1
#define LOAM_BINDING_RELIEF 2
#define LOAM_BINDING_TABLE 3
#define LOAM_BINDING_UNIFORMS 4 /* this and the next three are all the batch's input */
#define LOAM_BINDING_LAYERS 5
#define LOAM_BINDING_WORDS 6
#define LOAM_BINDING_QUADS 7
#define LOAM_BINDING_OUTPUT 8
#define LOAM_BINDING_HEIGHTS 9
#define LOAM_BINDING_COUNT 10

/* Specialisation constants. */
#define LOAM_KEY_VARIANT 0     /* picks the module: 0 for settle with bands, else 1 + the method */
#define LOAM_KEY_TILINGS 1     /* a bit for each loam_tiling in use */
#define LOAM_KEY_PROJECTIONS 2 /* and for each loam_projection */
#define LOAM_KEY_FRAMES 3      /* and for each loam_frame */
#define LOAM_KEY_USES 4        /* the LOAM_USES bits */
#define LOAM_KEY_RELIEF 5      /* the greatest reads_relief */
#define LOAM_KEY_STACKS 6
#define LOAM_KEY_COUNT 7

#define LOAM_USES_MANY_LAYERS 1
#define LOAM_USES_TURNED_LAYERS 2
#define LOAM_USES_TURNED_TILES 4
#define LOAM_USES_WRAP 8
#define LOAM_USES_MACRO 16
#define LOAM_USES_FAR 32
#define LOAM_USES_SURFACE 64
#define LOAM_USES_MIXED_STACK 128 /* the last stack holds several sizes */
#define LOAM_USES_SHARES 256
#define LOAM_USES_NEAREST 16384
#define LOAM_USES_TWINS 32768
#define LOAM_USES_CHROMA 512
#define LOAM_USES_PATCHES 1024
#define LOAM_USES_THICKNESS 2048
#define LOAM_USES_COLOR_MAP 4096
#define LOAM_USES_PUDDLES 8192
/* One for each output, from this bit up: height, colour, normal, ORM. */
#define LOAM_USES_OUTPUT 65536

#endif
