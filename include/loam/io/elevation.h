/* Elevation files: images, GeoTIFF, .hgt, Terragen, ESRI ASCII grids, raw samples, and sets of
 * tiles of any of them, each also in a ZIP archive. */
#ifndef LOAM_IO_ELEVATION_H
#define LOAM_IO_ELEVATION_H

#include "../surface.h"
#include "image.h"
#include "notes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How to read a file without a header. What is zero is guessed, and the guess is reported. */
typedef struct loam_raw_layout {
    int columns, rows;
    /* "uint8", "int8", or one of "uint16", "int16", "uint32", "int32", "float16", "float32" and
     * "float64" followed by "le" or "be"; without those letters, little-endian. */
    const char *type;
    uint64_t offset; /* bytes before the first sample */
} loam_raw_layout;

/* How an image's channels hold altitudes. */
typedef enum loam_encoding {
    LOAM_ENCODING_AUTO = 0,        /* told from the pixels, and reported */
    LOAM_ENCODING_PLAIN = 1,       /* in one channel */
    LOAM_ENCODING_TERRAIN_RGB = 2, /* metres = (65536 R + 256 G + B) / 10 - 10000 */
    LOAM_ENCODING_TERRARIUM = 3,   /* metres = 256 R + G + B / 256 - 32768 */
    LOAM_ENCODING_RG = 4           /* 256 R + G, from black to white */
} loam_encoding;

/* "auto", "plain", "terrain-rgb", "terrarium" or "rg"; NULL past the last. */
LOAM_API const char *loam_encoding_name(loam_encoding encoding);

typedef struct loam_elevation_desc {
    size_t struct_size;
    /* One file, or a set of tiles whose name holds {x} and {y}: "tiles/h_x{x}_y{y}.r16". Numbers
     * may start anywhere and have leading zeros, and may be in a folder's name. x runs east and y
     * south, unless the tiles say where they lie or meet far better in another order. */
    const char *path;
    loam_raw_layout raw;
    bool flip;       /* each file's first row is the southernmost */
    bool flip_tiles; /* the y in tiles' names runs north */
    int overlap;     /* rows that neighbouring tiles share; 0 to find out; negative for none */

    /* Metres at black and at white: at 0 and 255 or 65535, or at 0.0 and 1.0 in a float file
     * that keeps to those. In any other file, at its least and greatest value. */
    bool has_altitude;
    double altitude[2];
    double scale; /* or metres per unit of the file; 0 if not known */
    bool has_nodata;
    double nodata; /* the file's value for a void, in place of any that the file names */

    double width, depth; /* metres between the outer samples; 0 to take the file's or guess */
    /* An equirectangular map of a planet: it wraps from east to west, has no width, and is always
     * loaded whole. */
    bool planet;
    /* Raw files, TIFFs and tile sets with more samples than this are read by window; 0 for 2^25. */
    uint64_t window_above;
    loam_notes notes;

    /* "r", "g", "b" or "a", a band's number from "1", or the name of an EXR's channel or layer.
     * NULL to guess. */
    const char *channel;
    loam_encoding encoding;
    bool mirror;            /* the first column is the easternmost */
    bool tiles_as_named;    /* try no other order; `flip_tiles` implies it */
    bool smooth;            /* remove terraces, moving no sample by more than half a level */
    loam_progress progress; /* of the opening */
} loam_elevation_desc;

typedef struct loam_elevation loam_elevation;

/* Voids are filled smoothly from the ground around them. */
LOAM_API loam_status loam_elevation_open(const loam_context *context,
                                         const loam_elevation_desc *desc,
                                         loam_elevation **elevation, loam_error *error);
LOAM_API void loam_elevation_destroy(loam_elevation *elevation);

/* Fills `terrain`, whose `struct_size` must be set, for loam_terrain_create. The surface borrows
 * from `elevation`. `read` is set when `altitudes` is not. */
LOAM_API void loam_elevation_terrain(loam_elevation *elevation, loam_terrain_desc *terrain);

/* A loam_altitude_reader whose `user` is a loam_elevation, loaded whole or not. */
LOAM_API loam_status loam_elevation_read(void *elevation, int x, int y, int columns, int rows,
                                         float *altitudes, loam_error *error);

typedef struct loam_elevation_info {
    size_t struct_size;
    const char *format; /* an image format's name, "geotiff", "hgt", "terragen", "asc" or "raw" */
    const char *type;   /* of a sample in the file: "uint16", "float32" and so on */
    int columns, rows;
    int file_count;
    bool windowed;
    double least, most;     /* in the file's own units, voids left out */
    double lowest, highest; /* the same in metres */
    uint64_t voids;
    double width, depth; /* metres; 0 for a planet */
    bool georeferenced;  /* the file gave its size on the ground */
    bool guessed_width, guessed_altitude;
    double west;   /* degrees of longitude at the map's left edge, */
    bool has_west; /* if the file says */
    loam_encoding encoding;
    bool colored;  /* its channels differ, and nothing said which is the height */
    bool terraced; /* it has only 8 bits of detail */
    /* Its tiles' edges called for {x} and {y} to be swapped, and then for `flip_tiles`. */
    bool swapped_tiles, flipped_tiles;
} loam_elevation_info;

LOAM_API void loam_elevation_describe(const loam_elevation *elevation, loam_elevation_info *info);
/* The path of each file that is read, by index from 0; NULL past the last. */
LOAM_API const char *loam_elevation_file(const loam_elevation *elevation, int index);

/* Whether the extension is one that only elevation files have: .hgt, .r16, .ter and the like. */
LOAM_API bool loam_path_is_elevation(const char *path);

#ifdef __cplusplus
}
#endif
#endif
