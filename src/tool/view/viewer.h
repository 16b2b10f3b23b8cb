/* The state of `loam view`. */
#ifndef LOAM_TOOL_VIEWER_H
#define LOAM_TOOL_VIEWER_H

#include "render/picture.h"
#include "view/painting.h"
#include "view/window.h"

typedef struct view_brush {
    bool out, erases, roads;
    int layer;
    double radius, softness, opacity; /* as in loam_stroke; no radius until it is first taken out */

    bool on_ground, down;
    double place[2], last[2]; /* on the map: of the pointer, and of the stroke's latest point */
    json_t *points;           /* of the stroke that is being drawn, or NULL */

    bool measured, ever_measured; /* `coverage` is up to date; it has been */
    double coverage[LOAM_MAX_LAYERS];
    loam_error failed; /* what it last did, if that failed */
} view_brush;

typedef struct viewer {
    tool_run *tool;
    view_window *window;
    render_picture picture;
    render_shot shot; /* at the window's size */
    loam_image screen;

    loam_recipe *recipes[2]; /* the one under --versus or NULL, then the one as asked */
    loam_world *worlds[2];   /* theirs as the brush has left them; NULL for their own */
    int method, versus;      /* -1 for the recipe's own, and for none */
    uint64_t stamp;          /* of the files when they were last read */
    uint64_t seen_stamp;     /* and when they were last looked at */
    double look_time, retry_time;
    loam_error broken; /* why the last reading failed; LOAM_OK if it did not */

    view_brush brush;
    view_painting painting;

    bool quits, helps;
    bool moved;     /* the picture must start again */
    bool exposed;   /* the window must be filled again */
    int drift;      /* the direction that the season runs in by itself, or 0 */
    int shrink;     /* how many times smaller than the window a moving picture is */
    int samples;    /* in the resting picture so far */
    double seconds; /* of the last frame */
} viewer;

/* Runs until the user quits. Call viewer_close even after a failure. */
loam_status viewer_run(viewer *view);
void viewer_close(viewer *view);

/* reload.c. Reads the recipe under `method`. On failure the last one stays. */
loam_status viewer_load(viewer *view, int method);
/* Shows recipes and their painted worlds, which may be NULL, and takes those worlds over unless it
 * fails. `edited` says where they differ from what is shown. */
loam_status viewer_show(viewer *view, loam_recipe *const recipes[2], loam_world *const worlds[2],
                        const loam_world *edited, const render_shot *shot);
/* viewer_load, but a failure is shown, not returned. */
void viewer_reload(viewer *view, int method);
/* Reloads once the files have been saved. */
void viewer_watch(viewer *view);
/* That of the recipe as asked. */
const render_scene *viewer_scene(const viewer *view);

/* controls.c */
loam_status viewer_handle(viewer *view, const view_event *event);
/* What held keys and a running season do in that much time. */
loam_status viewer_advance(viewer *view, double seconds);
extern const char *const viewer_help[]; /* ends with NULL */

/* probe.c. Prints what lies under a pixel of the window. */
loam_status viewer_probe(viewer *view, int x, int y);
loam_status viewer_pick(viewer *view, int x, int y, bool *hit, vec *position);

/* brush.c. Returns whether the event was the brush's. A failure is shown, not returned. */
bool viewer_brush_handle(viewer *view, const view_event *event);
extern const char *const viewer_brush_help[];

/* palette.c */
loam_status viewer_palette_draw(viewer *view);
/* Picks the layer at a pixel, if the panel is there. */
bool viewer_palette_click(viewer *view, int x, int y);

/* screen.c. Shows the picture at the window's size, with the status, help and any error. */
loam_status viewer_present(viewer *view);

#endif
