#include "render/picture.h"

#include <loam/io/image.h>

loam_status render_picture_open(tool_run *tool, render_picture *picture) {
    *picture = (render_picture){.tool = tool};
    LOAM_TRY(gpu_open(&picture->gpu, tool));
    return render_pipelines_create(&picture->gpu, &picture->pipelines);
}

void render_picture_close(render_picture *picture) {
    if (picture->gpu.commands) {
        for (int i = 0; i < LOAM_COUNT(picture->panels); i++) {
            render_scene_destroy(picture->panels[i].scene);
            render_panel_release(&picture->gpu, &picture->panels[i]);
        }
        render_pipelines_destroy(&picture->gpu, &picture->pipelines);
    }
    gpu_close(&picture->gpu);
    if (picture->tool)
        loam_image_release(picture->tool->context, &picture->image);
}

loam_status render_picture_show(render_picture *picture, loam_recipe *const *recipes, int count,
                                const render_shot *shot) {
    return render_picture_edit(picture, recipes, (loam_world *[2]){NULL}, count, NULL, shot);
}

loam_status render_picture_edit(render_picture *picture, loam_recipe *const *recipes,
                                loam_world *const *worlds, int count, const loam_world *edited,
                                const render_shot *shot) {
    render_scene *scenes[2] = {NULL, NULL};
    loam_status status = LOAM_OK;
    for (int i = 0; i < count && status == LOAM_OK; i++) {
        render_edit edit = {worlds[i],
                            edited ? picture->panels[i].scene : NULL,
                            {.struct_size = sizeof edit.changes}};
        if (edited)
            loam_world_describe(edited, &edit.changes);
        status =
            render_scene_create(picture->tool, &picture->gpu, recipes[i], &edit, shot, &scenes[i]);
    }
    if (status == LOAM_OK)
        status = gpu_flush(&picture->gpu);
    for (int i = 0; i < LOAM_COUNT(scenes); i++) {
        if (status == LOAM_OK && scenes[i])
            render_scene_inherit(scenes[i]);
        render_scene_destroy(status == LOAM_OK ? picture->panels[i].scene : scenes[i]);
        if (status == LOAM_OK)
            picture->panels[i].scene = scenes[i];
    }
    if (status == LOAM_OK)
        picture->panel_count = count;
    return status;
}

loam_status render_picture_prepare(render_picture *picture, const render_shot *shot,
                                   double deadline) {
    tool_run *tool = picture->tool;
    if (picture->image.width != shot->width || picture->image.height != shot->height) {
        loam_image_release(tool->context, &picture->image);
        LOAM_TRY(loam_image_allocate(tool->context, shot->width, shot->height, 3, LOAM_U8,
                                     &picture->image, tool->error));
    }
    picture->shot = *shot;
    picture->settled = true;
    for (int i = 0; i < picture->panel_count; i++) {
        render_panel *panel = &picture->panels[i];
        render_eye eye =
            render_camera_eye(&shot->camera, &panel->scene->info, shot->width, shot->height);
        panel->left = shot->width * i / picture->panel_count;
        eye.width = shot->width * (i + 1) / picture->panel_count - panel->left;
        eye.centre[0] = shot->pair ? eye.width / 2.0 : eye.centre[0] - panel->left;
        LOAM_TRY(render_panel_prepare(panel, shot, eye, deadline));
        picture->settled &= panel->scene->settled;
    }
    render_legend_place(picture, &picture->panels[0]);
    return LOAM_OK;
}

loam_status render_picture_sample(render_picture *picture, int index, int count) {
    for (int i = 0; i < picture->panel_count; i++)
        LOAM_TRY(render_panel_sample(&picture->panels[i], &picture->pipelines, index, count));
    return LOAM_OK;
}

loam_status render_picture_read(render_picture *picture) {
    for (int i = 0; i < picture->panel_count; i++)
        LOAM_TRY(render_panel_read(&picture->panels[i], &picture->image));
    render_labels_draw(picture);
    return LOAM_OK;
}

int render_picture_samples(const render_picture *picture) {
    return picture->gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 4 : 16;
}
