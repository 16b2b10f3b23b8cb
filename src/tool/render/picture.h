/* A picture of one recipe, or of two side by side. `render` and `view` draw through this. */
#ifndef LOAM_TOOL_RENDER_PICTURE_H
#define LOAM_TOOL_RENDER_PICTURE_H

#include "render/panel.h"

typedef struct render_picture {
    tool_run *tool;
    gpu_device gpu;
    render_pipelines pipelines;
    render_panel panels[2];
    int panel_count;
    render_shot shot; /* as last prepared */
    bool settled;     /* it has all the detail that the shot asks for */
    loam_image image; /* sRGB, three channels */
} render_picture;

/* Call render_picture_close even after a failure. */
loam_status render_picture_open(tool_run *tool, render_picture *picture);
void render_picture_close(render_picture *picture);

/* How many samples suit the device. */
int render_picture_samples(const render_picture *picture);

/* Shows one or two recipes (borrowed), left first. On failure the picture keeps those it had. */
loam_status render_picture_show(render_picture *picture, loam_recipe *const *recipes, int count,
                                const render_shot *shot);
/* The same after an edit. `worlds` may each stand for their recipe's own, and `edited` is the one
 * whose `changed` says where they differ from what is shown. */
loam_status render_picture_edit(render_picture *picture, loam_recipe *const *recipes,
                                loam_world *const *worlds, int count, const loam_world *edited,
                                const render_shot *shot);
/* Readies a shot, refining the mesh until `deadline` on the clock of tool_seconds. */
loam_status render_picture_prepare(render_picture *picture, const render_shot *shot,
                                   double deadline);
/* Adds sample `index` of `count` to every pixel. The first starts afresh. */
loam_status render_picture_sample(render_picture *picture, int index, int count);
/* Fills `image` with the samples so far, and the labels. */
loam_status render_picture_read(render_picture *picture);

/* labels.c. The shader draws a legend's box and swatches, so that they have the very colours of the
 * view; the words go over them afterwards. */
void render_legend_place(const render_picture *picture, render_panel *panel);
void render_labels_draw(const render_picture *picture);
/* Pixels from one line of text to the next. */
int render_line_height(const render_shot *shot);

#endif
