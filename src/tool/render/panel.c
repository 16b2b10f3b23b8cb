#include "render/panel.h"

#include "render/code.h"
#include "render/props.h"

#include <string.h>

void render_panel_release(gpu_device *gpu, render_panel *panel) {
    gpu_discard(gpu);
    render_shadows_destroy(gpu, &panel->shadows);
    for (int i = 0; i < LOAM_COUNT(panel->ground); i++)
        gpu_image_destroy(gpu, &panel->ground[i]);
    for (int i = 0; i < LOAM_COUNT(panel->shaded); i++)
        gpu_image_destroy(gpu, &panel->shaded[i]);
    gpu_image_destroy(gpu, &panel->depth);
    gpu_image_destroy(gpu, &panel->mean);
    gpu_image_destroy(gpu, &panel->shown);
    gpu_buffer_destroy(gpu, &panel->uniforms);
    gpu_buffer_destroy(gpu, &panel->pixels);
}

static loam_status create_target(const render_panel *panel, VkFormat format, gpu_image *image) {
    gpu_image_desc desc = {format, panel->eye.width, panel->eye.height, .target = true};
    return gpu_image_create(panel->scene->gpu, desc, image);
}

static loam_status create_targets(render_panel *panel) {
    gpu_device *gpu = panel->scene->gpu;
    render_panel_release(gpu, panel);
    for (int i = 0; i < LOAM_COUNT(panel->ground); i++)
        LOAM_TRY(create_target(panel, render_ground_formats[i], &panel->ground[i]));
    for (int i = 0; i < LOAM_COUNT(panel->shaded); i++)
        LOAM_TRY(create_target(panel, RENDER_SHADED_FORMAT, &panel->shaded[i]));
    LOAM_TRY(create_target(panel, VK_FORMAT_D32_SFLOAT, &panel->depth));
    LOAM_TRY(create_target(panel, gpu->blended, &panel->mean));
    LOAM_TRY(create_target(panel, VK_FORMAT_R8G8B8A8_SRGB, &panel->shown));
    int side = (int)render_clamp(2 * panel->eye.height, 768, 4096);
    LOAM_TRY(render_shadows_create(gpu, side, &panel->shadows));
    LOAM_TRY(render_constants_create(panel->scene, NULL, sizeof panel->frame, &panel->uniforms));
    size_t size = (size_t)panel->eye.width * panel->eye.height * 4;
    return gpu_buffer_create(gpu, LOAM_MAX(size, sizeof(vec4)), 0, true, &panel->pixels);
}

/* The air is scaled to the surface, so that a small island has some depth and a whole range of
 * mountains is not lost in haze. */
static void describe_air(const render_shot *shot, const loam_surface_info *info,
                         render_frame *frame) {
    double range = info->highest - info->lowest, size = fmax(info->width, info->depth);
    frame->air = info->radius == 0 || shot->haze > 0;
    frame->air_height = (float)fmax(0.012 * info->radius, 0.4 * range);
    frame->haze = (float)(shot->haze / render_clamp(9 * size, 9000, 70000));
    frame->haze_height = (float)fmax(1.2 * range, fmin(0.05 * size, 2000));
    if (info->radius > 0)
        frame->haze = (float)shot->haze;
}

/* As an eye would, the exposure makes up for most of the sun's height. */
static double adaptation(const render_shot *shot, const loam_surface_info *info) {
    double rise = vec_dot(shot->sun, render_compass_at(info, shot->camera.focus).up);
    bool globe = info->radius > 0 && shot->camera.distance > info->radius;
    return globe ? 0.6 : 0.7 / (0.3 + fmax(rise, 0.1));
}

static void describe_frame(render_panel *panel, const render_shot *shot) {
    const loam_surface_info *info = &panel->scene->info;
    const render_eye *eye = &panel->eye;
    render_compass compass = render_compass_at(info, eye->position);
    vec waves = {fmod(eye->position.x, WAVE_PERIOD), fmod(eye->position.y, WAVE_PERIOD),
                 fmod(eye->position.z, WAVE_PERIOD)};
    panel->frame =
        (render_frame){.right = vec_narrow(eye->right),
                       .up = vec_narrow(eye->up),
                       .forward = vec_narrow(eye->forward),
                       .pixel = (float)eye->pixel,
                       .zenith = vec_narrow(compass.up),
                       .altitude = (float)compass.altitude,
                       .east = vec_narrow(compass.east),
                       .curvature = info->radius > 0 ? (float)(1 / info->radius) : 0,
                       .sun = vec_narrow(shot->sun),
                       .exposure = (float)(exp2(shot->exposure) * adaptation(shot, info)),
                       .wave_origin = vec_narrow(waves),
                       .water = (float)shot->water,
                       .has_water = shot->has_water,
                       .debug = shot->debug,
                       .season = shot->season,
                       .lowest = (float)info->lowest,
                       .highest = (float)info->highest};
    double west = info->origin[0] - eye->position.x, north = info->origin[1] - eye->position.z;
    panel->frame.edges = (vec4){(float)west, (float)north, (float)(west + info->width),
                                (float)(north + info->depth)};
    describe_air(shot, info, &panel->frame);
}

loam_status render_panel_prepare(render_panel *panel, const render_shot *shot, render_eye eye,
                                 double deadline) {
    bool fits =
        panel->pixels.mapped && eye.width == panel->eye.width && eye.height == panel->eye.height;
    panel->eye = eye;
    if (!fits)
        LOAM_TRY(create_targets(panel));
    LOAM_TRY(render_scene_prepare(panel->scene, shot, &eye, deadline));
    describe_frame(panel, shot);
    if (shot->debug == 0)
        render_shadows_fit(&panel->shadows, panel->scene, &eye, shot->sun, &panel->frame);
    return gpu_flush(panel->scene->gpu);
}

/* Sobol's first two dimensions: any power of two of them is spread evenly over the pixel. */
static void jitter(unsigned index, int count, double offset[2]) {
    uint32_t x = 0, y = 0;
    for (uint32_t a = 1u << 31, b = a; index; index >>= 1, a >>= 1, b ^= b >> 1)
        if (index & 1) {
            x ^= a;
            y ^= b;
        }
    offset[0] = ldexp(x, -32) + 0.5 / count - 0.5;
    offset[1] = ldexp(y, -32) + 0.5 / count - 0.5;
}

static loam_status bind(const render_panel *panel) {
    gpu_device *gpu = panel->scene->gpu;
    LOAM_TRY(gpu_unbind(gpu));
    gpu_bind_buffer(gpu, BIND_FRAME, &panel->uniforms);
    for (int i = 0; i < LOAM_COUNT(panel->ground); i++)
        gpu_bind_view(gpu, BIND_GROUND + i, panel->ground[i].view, GPU_NEAREST);
    for (int i = 0; i < LOAM_COUNT(panel->shaded); i++)
        gpu_bind_view(gpu, BIND_SHADED + i, panel->shaded[i].view, GPU_NEAREST);
    gpu_bind_view(gpu, BIND_DEPTH, panel->depth.view, GPU_NEAREST);
    gpu_bind_view(gpu, BIND_SHADOWS, panel->shadows.maps.view, GPU_COMPARE);
    render_scene_bind(panel->scene, panel->frame.debug);
    return LOAM_OK;
}

/* Each has a pass of its own, since there is one set of descriptors. */
static loam_status shade_props(render_panel *panel, render_pipelines *pipelines) {
    const render_scene *scene = panel->scene;
    for (int i = 0; i < scene->prop_count; i++) {
        const render_prop *prop = &scene->props[i];
        gpu_pass pass = {.width = panel->eye.width,
                         .height = panel->eye.height,
                         .targets = panel->shaded,
                         .target_count = LOAM_COUNT(panel->shaded)};
        if (!prop->model.draw.seen)
            continue;
        LOAM_TRY(gpu_flush(scene->gpu));
        LOAM_TRY(render_pipelines_material(pipelines, scene, render_props_frag, panel->frame.debug,
                                           &pass.pipeline));
        LOAM_TRY(bind(panel));
        render_model_bind(scene, &prop->model);
        gpu_pass_fill(scene->gpu, &pass);
    }
    return LOAM_OK;
}

loam_status render_panel_sample(render_panel *panel, render_pipelines *pipelines, int index,
                                int count) {
    const render_scene *scene = panel->scene;
    gpu_device *gpu = scene->gpu;
    VkPipeline material;
    LOAM_TRY(
        render_pipelines_material(pipelines, scene, scene->shader, panel->frame.debug, &material));
    LOAM_TRY(bind(panel));

    render_eye eye = panel->eye;
    double offset[2];
    jitter((unsigned)index, count, offset);
    eye.centre[0] += offset[0];
    eye.centre[1] += offset[1];
    render_frame *frame = &panel->frame;
    frame->views[0] = render_eye_projection(&eye);
    frame->centre_x = (float)eye.centre[0];
    frame->centre_y = (float)eye.centre[1];
    frame->sample_index = index;
    /* Below this, sharper reads add little but noise. */
    frame->footprint = (float)fmax(1 / sqrt(count), 0.5);
    memcpy(panel->uniforms.mapped, frame, sizeof *frame);

    if (index == 0)
        render_shadows_draw(&panel->shadows, scene, &eye, frame, pipelines->shadows);
    gpu_pass_begin(gpu, &(gpu_pass){pipelines->ground, eye.width, eye.height, panel->ground,
                                    LOAM_COUNT(panel->ground), true, panel->depth.view});
    /* The finest and so nearest come last in the list, and hide the most. */
    for (int i = scene->draw_count - 1; i >= 0; i--)
        if (scene->draws[i].seen)
            render_scene_draw(scene, &scene->draws[i], 0, &eye, 0);
    vkCmdEndRendering(gpu->commands);
    gpu_pass_fill(gpu, &(gpu_pass){material, eye.width, eye.height, panel->shaded,
                                   LOAM_COUNT(panel->shaded), .clears = true});
    LOAM_TRY(shade_props(panel, pipelines));
    float share = 1.0f / (float)(index + 1);
    vkCmdSetBlendConstants(gpu->commands, (float[]){share, share, share, share});
    gpu_pass_fill(gpu, &(gpu_pass){pipelines->light, eye.width, eye.height, &panel->mean, 1,
                                   .clears = index == 0});
    return gpu_flush(gpu);
}

loam_status render_panel_read(render_panel *panel, const loam_image *picture) {
    gpu_device *gpu = panel->scene->gpu;
    int width = panel->eye.width, height = panel->eye.height;
    VkImageSubresourceLayers first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageBlit blit = {
        first, {{0, 0, 0}, {width, height, 1}}, first, {{0, 0, 0}, {width, height, 1}}};
    vkCmdBlitImage(gpu->commands, panel->mean.image, VK_IMAGE_LAYOUT_GENERAL, panel->shown.image,
                   VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_NEAREST);
    LOAM_TRY(gpu_image_read(gpu, &panel->shown, (loam_rect){0, 0, width, height}, &panel->pixels));
    const uint8_t *from = panel->pixels.mapped;
    for (int y = 0; y < height; y++) {
        uint8_t *to = (uint8_t *)picture->pixels + ((size_t)y * picture->width + panel->left) * 3;
        for (int x = 0; x < width; x++, from += 4, to += 3)
            memcpy(to, from, 3);
    }
    return LOAM_OK;
}

loam_status render_panel_pick(render_panel *panel, int x, int y, bool *hit, vec *position) {
    LOAM_TRY(gpu_image_read(panel->scene->gpu, &panel->ground[0], (loam_rect){x, y, 1, 1},
                            &panel->pixels));
    const vec4 *found = panel->pixels.mapped;
    vec offset = {found->x, found->y, found->z};
    *hit = vec_length(offset) > 0;
    *position = vec_add(panel->eye.position, offset);
    return LOAM_OK;
}
