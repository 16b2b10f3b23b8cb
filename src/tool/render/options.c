/* The options of `render` and `view`. */
#include "render/shot.h"

#include <loam/parameters.h>
#include <string.h>

const char *render_debug_names[RENDER_MAX_VIEWS] = {
    "none", "weights", "shares", "transitions", "altitude",  "slope",     "mip",    "lattice",
    "taps", "color",   "normal", "roughness",   "occlusion", "metalness", "height", "axes"};

void render_name_field_views(void) {
    for (loam_field field = 0; loam_field_name(field); field++) {
        const char **name = render_debug_names;
        while (*name && strcmp(*name, loam_field_name(field)) != 0)
            name++;
        *name = loam_field_name(field);
    }
}

int render_debug_field(int debug) {
    for (loam_field field = 0; debug > DEBUG_AXES && loam_field_name(field); field++)
        if (strcmp(render_debug_names[debug], loam_field_name(field)) == 0)
            return (int)field;
    return -1;
}

static const char *const splits[] = {"wipe", "pair", NULL};

const tool_option render_options[] = {
    {"output", OPTION_TEXT, "PICTURE", "the file to write: .png, .jpg, .tif or .exr", .letter = 'o',
     .required = true},
    {"size", OPTION_SIZE, "WxH", "pixels; W alone is 16:9 (default 1280x720)", .least = 16,
     .most = 8192},
    {"samples", OPTION_INT, "N", "per pixel, best a power of two (default 4; 16 on a GPU)",
     .least = 1, .most = 1024},
    {"at", OPTION_NUMBERS, "X,Y[,A]",
     "look here: metres east and south of the north-west corner, a mesh's X and Z, or a planet's "
     "longitude and latitude; at altitude A, else on the ground",
     .count = 0},
    {"distance", OPTION_NUMBER, "METRES", "from the eye to there", .least = 0.05, .most = 1e10},
    {"heading", OPTION_NUMBER, "DEGREES", "the direction looked in, clockwise from north",
     .least = -360, .most = 360},
    {"pitch", OPTION_NUMBER, "DEGREES", "how far down to look; 90 is straight down", .least = -90,
     .most = 90},
    {"from", OPTION_NUMBERS, "X,Y,A", "the eye's place and altitude, instead of the last three",
     .count = 3},
    {"above-ground", OPTION_SWITCH, .help = "count the height of --from from the ground or water"},
    {"fov", OPTION_NUMBER, "DEGREES", "from the top of the picture to its bottom (default 36)",
     .least = 0.1, .most = 140},
    {"sun", OPTION_NUMBERS, "AZIMUTH,ELEVATION", "degrees (default: low, to the camera's left)",
     .least = -360, .most = 360, .count = 2},
    {"water", OPTION_NUMBER, "ALTITUDE", "fill with water to here", .least = -1e7, .most = 1e7},
    {"haze", OPTION_NUMBER, "K", "how thick the air is (default 1; 0 on a planet without water)",
     .least = 0, .most = 100},
    {"exposure", OPTION_NUMBER, "STOPS", "brighter, or darker if negative", .least = -10,
     .most = 10},
    {"relief", OPTION_NUMBER, "K", "how far the materials' heights move the ground (default 1)",
     .least = 0, .most = 10},
    {"detail", OPTION_NUMBER, "K", "how fine the mesh and the weights are (default 1)",
     .least = 0.1, .most = 8},
    {"prop", OPTION_LIST, "RECIPE@X,Y", "stand a mesh's recipe on the terrain there", .count = 0},
    {"seat", OPTION_LIST, "RECIPE@X,Y[,R]",
     "the same, with the ground climbing R metres up it (default 0.4)", .count = 0},
    {"versus", OPTION_TEXT, "METHOD", "show this method too, on the left", .count = 0},
    {"split", OPTION_CHOICE, "HOW", "each shows half of one view, or the same view",
     .choices = splits},
    {"debug", OPTION_CHOICE, "VIEW", "show this, unlit", .choices = render_debug_names},
    {"no-labels", OPTION_SWITCH, NULL, "leave out the methods' names and the legend", .count = 0},
    {"cache", OPTION_SWITCH, NULL,
     "draw a terrain from the page cache, whose pages --backend bakes", .count = 0},
    {0}};
