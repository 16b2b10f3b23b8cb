/* GPU textures: what DDS and KTX2 share. Every level's place in the file is known from the start,
 * so all levels are written as the first one streams through. */
#ifndef LOAM_IO_IMAGE_TEXTURE_H
#define LOAM_IO_IMAGE_TEXTURE_H

#include "image/codec.h"

#define TEXTURE_MOST_LEVELS 16

typedef enum texture_blocks {
    TEXTURE_PLAIN,
    TEXTURE_BC3,
    TEXTURE_BC4,
    TEXTURE_BC5
} texture_blocks;

typedef struct texture_level {
    int width, height;
    uint64_t at, size; /* in the file */
    /* While this level is made from the one above: */
    float *sum, *row; /* the row in the making, and the one before it */
    loam_image rows;  /* finished rows that are not yet written */
    int done, written;
} texture_level;

typedef struct texture {
    texture_blocks blocks;
    int channels;   /* in the file: 1, 2 or 4, as GPUs have no formats with 3 */
    loam_type type; /* in the file */
    bool srgb;
    int unit; /* bytes of one pixel or block */
    int level_count;
    texture_level levels[TEXTURE_MOST_LEVELS];
    int given_levels; /* set before `begin` when the caller has its own */
    int writing;      /* the level whose rows are being stored */
    float *linear;    /* for integer colour */
} texture;

/* Fills the encoding's state, a `texture`, except for where the levels lie. */
loam_status loam_io_texture_begin(io_encoding *encoding, loam_error *error);
/* Lays the levels one after another from `at`, and returns their end. */
uint64_t loam_io_texture_place(texture *file, uint64_t at);
loam_status loam_io_texture_add(io_encoding *encoding, const loam_image *rows, loam_error *error);
void loam_io_texture_release(io_encoding *encoding);
/* Writes rows of one level from row `y`, which is a multiple of 4. */
loam_status loam_io_texture_write(io_encoding *encoding, int level, int y, const loam_image *rows,
                                  loam_error *error);

/* For whoever writes block-compressed textures, once. */
static inline void loam_io_warn_of_blocks(const loam_notes *notes) {
    loam_io_note(notes, LOAM_NOTE_WARNING, "phone-blocks",
                 "most phones do not take BC3 and its kin: for them, leave the textures "
                 "uncompressed and make them smaller");
}

/* An array of 8-bit RGBA textures, for a file that holds them all. */
typedef struct texture_array {
    int width, height, slices, levels;
    bool srgb, compressed;
} texture_array;

/* The bytes of one slice with its mips. */
uint64_t loam_io_slice_size(const texture_array *array);
/* Adds those bytes to the end of `output`. `count` is the array's levels, or 1 to have the rest
 * made. */
loam_status loam_io_slice_append(const loam_context *context, loam_output *output,
                                 const texture_array *array, const loam_image *levels, int count,
                                 loam_error *error);
/* Starts a DDS file of the whole array; its slices follow. */
void loam_io_dds_array_begin(loam_output *output, const texture_array *array);

#endif
