/* loam render: a lit picture of a recipe, with no window. */
#include "inputs.h"
#include "render/picture.h"
#include "unused_flags.h"

typedef struct job {
    loam_recipe *recipes[2]; /* the one under --versus, then the one as asked */
    loam_outputs *outputs;
    render_picture picture;
} job;

static loam_status draw(tool_run *tool, render_picture *picture, render_shot *shot) {
    if (shot->samples == 0)
        shot->samples = render_picture_samples(picture);
    /* Short turns keep Ctrl-C quick. */
    do {
        LOAM_TRY(tool_step(tool, "rendering", 0));
        LOAM_TRY(render_picture_prepare(picture, shot, tool_seconds() + 0.5));
    } while (!picture->settled);
    for (int i = 0; i < shot->samples; i++) {
        LOAM_TRY(tool_step(tool, "rendering", (i + 1.0) / (shot->samples + 1)));
        LOAM_TRY(render_picture_sample(picture, i, shot->samples));
    }
    LOAM_TRY(tool_step(tool, "rendering", 1));
    return render_picture_read(picture);
}

static void report(tool_run *tool, const render_picture *picture, const char *path) {
    const render_shot *shot = &picture->shot;
    const render_scene *scene = picture->panels[picture->panel_count - 1].scene;
    const render_camera *camera = &shot->camera;
    double at[2], altitude = render_compass_at(&scene->info, camera->focus).altitude;
    scene->surface->place(&scene->info, camera->focus, at);
    json_object_update_missing_new(tool->json, json_pack("{s:[]}", "notes"));
    json_object_update_new(tool->json,
                           json_pack("{s:o, s:o, s:i, s:i, s:i, s:{s:[fff], s:f, s:f, s:f, s:f}}",
                                     "picture", tool_json_text(path), "device",
                                     tool_json_text(picture->gpu.properties.deviceName), "width",
                                     shot->width, "height", shot->height, "samples", shot->samples,
                                     "camera", "at", at[0], at[1], altitude, "distance",
                                     camera->distance, "heading", camera->heading, "pitch",
                                     camera->pitch, "fov", camera->fov));
    tool_say(tool, "%s: %d x %d, %s", path, shot->width, shot->height,
             render_camera_words(tool, &scene->info, camera));
}

static loam_status run_job(tool_run *tool, job *work) {
    const char *path = tool_text(tool, "output", NULL);
    loam_image_file_desc file = {.struct_size = sizeof file,
                                 .format = loam_format_find(loam_path_extension(path)),
                                 .content = LOAM_CONTENT_COLOR};
    if (file.format == LOAM_FORMAT_AUTO || !loam_format_writable(file.format))
        return tool_usage(tool, "-o %s: name a picture that ends in .png, .jpg, .tif or .exr",
                          path);
    int versus;
    LOAM_TRY(render_versus(tool, &versus));
    LOAM_TRY(render_load(tool, -1, tool_int(tool, "debug", 0), NULL, &work->recipes[1]));
    tool_warn_of_unused_recipe_flags(tool, work->recipes[1]);
    render_shot shot;
    LOAM_TRY(render_shot_read(tool, loam_recipe_world(work->recipes[1]), &shot));
    if (versus >= 0)
        LOAM_TRY(render_load(tool, versus, shot.debug, work->recipes[1], &work->recipes[0]));
    LOAM_TRY(tool_recipe_outputs(tool, work->recipes[1], &work->outputs));

    render_picture *picture = &work->picture;
    int count = versus >= 0 ? 2 : 1;
    LOAM_TRY(render_picture_open(tool, picture));
    LOAM_TRY(render_picture_show(picture, work->recipes + 2 - count, count, &shot));
    LOAM_TRY(draw(tool, picture, &shot));
    LOAM_TRY(loam_image_write(work->outputs, path, &picture->image, &file, tool->error));
    LOAM_TRY(loam_outputs_commit(work->outputs, tool->error));
    report(tool, picture, path);
    return LOAM_OK;
}

static loam_status run(tool_run *tool) {
    job *work = tool_allocate(tool, 1, sizeof *work);
    loam_status status = run_job(tool, work);
    render_picture_close(&work->picture);
    loam_outputs_destroy(work->outputs);
    loam_recipe_destroy(work->recipes[0]);
    loam_recipe_destroy(work->recipes[1]);
    return status;
}

const tool_command command_render = {
    .name = "render",
    .order = 80,
    .summary = "draw a lit 3D picture of a recipe",
    .usage = "RECIPE -o PICTURE [OPTION...]",
    .about = "Runs the shader library through Vulkan, with no window. Mesa's software driver\n"
             "will do where there is no GPU. With no camera options it shows the whole surface.\n",
    .examples = "loam render island.yaml --water 0 -o island.png\n"
                "loam render island.yaml --at 446,700 --distance 4 --versus linear -o path.png\n"
                "loam render island.yaml --debug slope -o slope.png\n",
    .operand = "a recipe",
    .least_operands = 1,
    .most_operands = 1,
    .shared = RENDER_SHARED_FLAGS,
    .options = render_options,
    .run = run,
};
