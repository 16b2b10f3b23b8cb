/* One file of altitudes or weights, of any format, read by window. */
#ifndef LOAM_IO_ELEVATION_FILE_H
#define LOAM_IO_ELEVATION_FILE_H

#include "image/tiff.h"

#include <loam/io/elevation.h>

/* Where a georeferenced file lies. */
typedef struct ground {
    double spacing[2]; /* east and south, from one sample to the next; 0 if not known */
    bool degrees;      /* the spacing's unit; else metres */
    double radius;     /* metres, if the degrees are not the Earth's; else 0 */
    double north;      /* the first row's latitude */
    double north_step; /* and its change from row to row; 0 if not known */
    /* Of the north-west sample, in samples east and south of its coordinates' origin. */
    double place[2];
    double cell[2]; /* a sample's size in those coordinates; 0 if it has no place */
    int system;     /* their EPSG code, if they are projected and have one; else 0 */
    bool has_west;
    double west;            /* the longitude of the map's left edge */
    const char *distortion; /* the name of a projection whose scale `spacing` ignores, or NULL */
} ground;

/* How a pixel's channels give its one value. */
typedef struct channel_choice {
    loam_encoding encoding; /* auto for their sum, which is enough to fit tiles of weights */
    int index;              /* under LOAM_ENCODING_PLAIN */
    bool colored;           /* the others differ from that one, and nothing says which is meant */
    bool alpha_marks_voids;
} channel_choice;

typedef struct elevation_file elevation_file;

/* It must not move while it is open, and serves one thread at a time. */
struct elevation_file {
    const loam_context *context;
    io_input input;
    bool weights; /* it is a mask or a splat map */
    const char *format;
    io_number number; /* of a value, once the channels are combined */
    int columns, rows, channels;
    bool has_alpha;
    channel_choice choice;
    bool blank; /* its channels or its layout had to be guessed, and it is too level to tell */
    int block_columns,
        block_rows; /* what is best read at once; windows start at a block's corner */
    double unit;    /* metres, if the format says so; else 0 */
    double base;    /* metres where a sample is 0, with that unit */
    bool south_first, east_first;
    bool has_nodata;
    float nodata;
    ground ground;
    /* Fills a LOAM_F32 window, of one channel or of all, with the file's own values. */
    loam_status (*read)(elevation_file *file, int x, int y, const loam_image *window,
                        loam_error *error);

    /* For formats that are decoded whole, at the first reading. Their windows start anywhere. */
    loam_status (*decode)(elevation_file *file, loam_error *error);
    loam_image decoded;
    const char *wanted; /* as in io_decoding */
    bool named;         /* the format had a channel of such a name */

    /* For files of bare samples. */
    bool big_endian;
    uint64_t offset;

    tiff_reader tiff;
    tiff_reader valid; /* GDAL's mask, if its stream is open */
    io_input valid_input;
};

/* Close it even if this fails. `like`, if not NULL, is another tile of the same set: the layout of
 * a raw file and the choice of channels are taken from it, and nothing is noted again. */
loam_status loam_io_elevation_file_open(const loam_context *context, const char *path,
                                        const loam_elevation_desc *desc, bool weights,
                                        const elevation_file *like, elevation_file *file,
                                        loam_error *error);
/* Finds the .prj beside an ASCII grid, or the .msk beside a TIFF. `like` gives the format. */
bool loam_io_sidecar_find(const elevation_file *like, const char *path, loam_path *sidecar);
/* What was learned of the file stays. */
void loam_io_elevation_file_close(elevation_file *file);
/* One value for each pixel. `x`, `y` and the window are in the file's own order. Voids come as
 * NaN. */
loam_status loam_io_elevation_file_read(elevation_file *file, int x, int y,
                                        const loam_image *window, loam_error *error);
/* All of a file of weights, upright, with every channel and in the file's own depth. Voids come as
 * 0. Release the image even if this fails. */
loam_status loam_io_elevation_file_take(elevation_file *file, loam_image *image, loam_error *error);

/* Each fills in a file whose input is open. Errors do not name the file. */
loam_status loam_io_raw_open(elevation_file *file, const loam_elevation_desc *desc,
                             loam_error *error);
loam_status loam_io_hgt_open(elevation_file *file, const loam_elevation_desc *desc,
                             loam_error *error);
loam_status loam_io_geotiff_open(elevation_file *file, const loam_elevation_desc *desc,
                                 loam_error *error);
loam_status loam_io_terragen_open(elevation_file *file, loam_error *error);
loam_status loam_io_ascii_grid_open(elevation_file *file, const loam_elevation_desc *desc,
                                    loam_error *error);
bool loam_io_is_ascii_grid(const io_input *input);
/* Sets how bare samples are read, once their size and type are known. */
void loam_io_raw_attach(elevation_file *file);
/* The same for a file that `decode` turns into an image. */
void loam_io_decoded_attach(elevation_file *file,
                            loam_status (*decode)(elevation_file *file, loam_error *error));
/* Sets NaN where a GeoTIFF's mask says that there is no ground. */
loam_status loam_io_geotiff_mask(elevation_file *file, int x, int y, const loam_image *window,
                                 loam_error *error);

/* The projection in well-known text, if it is one for maps of the whole world, whose scale is far
 * from true in most places; else NULL. */
const char *loam_io_world_projection(const char *text);

/* Sets the file's choice, from `desc` or else from its pixels. Errors do not name the file. */
loam_status loam_io_channels_choose(elevation_file *file, const loam_elevation_desc *desc,
                                    const elevation_file *like, loam_error *error);
loam_status loam_io_channels_read(elevation_file *file, int x, int y, const loam_image *window,
                                  loam_error *error);
/* The index that "g", "green" or "2" stands for; -1 for any other text. */
int loam_io_channel_number(const char *name);
/* Where that channel is among `channels`, with an error if it is not there. */
loam_status loam_io_channel_find(const char *name, int channels, int *index, loam_error *error);

#endif
