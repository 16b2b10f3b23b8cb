#include "render/shadows.h"

/* Each cascade reaches at least this many times as far as the one before. */
static const double least_ratio = 2.5;

loam_status render_shadows_create(gpu_device *gpu, int side, render_shadows *shadows) {
    gpu_image_desc desc = {VK_FORMAT_D32_SFLOAT, side, side, MAX_CASCADES, 1, true};
    LOAM_TRY(gpu_image_create(gpu, desc, &shadows->maps));
    for (int i = 0; i < MAX_CASCADES; i++)
        LOAM_TRY(loam_device_image_view(gpu->vulkan, &shadows->maps, i, &shadows->layers[i],
                                        gpu->error));
    return LOAM_OK;
}

void render_shadows_destroy(const gpu_device *gpu, render_shadows *shadows) {
    for (int i = 0; i < MAX_CASCADES; i++)
        vkDestroyImageView(gpu->device, shadows->layers[i], NULL);
    gpu_image_destroy(gpu, &shadows->maps);
    *shadows = (render_shadows){0};
}

static vec along(const vec axes[3], vec v) {
    return (vec){vec_dot(v, axes[0]), vec_dot(v, axes[1]), vec_dot(v, axes[2])};
}

static box seen_along(const vec axes[3], box bounds, vec from) {
    double least[3], most[3];
    for (int i = 0; i < 3; i++) {
        least[i] = -box_reach(bounds, from, vec_scale(axes[i], -1));
        most[i] = box_reach(bounds, from, axes[i]);
    }
    return (box){{least[0], least[1], least[2]}, {most[0], most[1], most[2]}};
}

/* Around what the eye sees between two depths. */
static box fit_slice(const render_shadows *shadows, const render_scene *scene,
                     const render_eye *eye, double from, double to) {
    const vec sight[] = {eye->right, eye->up, eye->forward};
    box slice = box_empty(), ground = box_empty();
    for (int i = 0; i < 8; i++) {
        vec ray = render_eye_ray(eye, i & 1 ? eye->width : 0, i & 2 ? eye->height : 0);
        slice = box_add(slice, along(shadows->axes, vec_scale(ray, i & 4 ? to : from)));
    }
    for (int i = 0; i < scene->draw_count; i++) {
        const render_draw *draw = &scene->draws[i];
        box depths = seen_along(sight, draw->bounds, eye->position);
        if (draw->seen && depths.most.z >= from && depths.least.z <= to)
            ground = box_join(ground, seen_along(shadows->axes, draw->bounds, eye->position));
    }
    box both = {{fmax(slice.least.x, ground.least.x), fmax(slice.least.y, ground.least.y),
                 fmax(slice.least.z, ground.least.z)},
                {fmin(slice.most.x, ground.most.x), fmin(slice.most.y, ground.most.y), 0}};
    return both.least.x < both.most.x && both.least.y < both.most.y ? both : slice;
}

/* Texels come in steps of size and lie on a grid fixed to the world, so that the edges of shadows
 * do not crawl as the eye moves. Returns their size. */
static double snap(double *least, double *most, double eye, int side) {
    const int margin = 8; /* texels, for the filter */
    double texel = exp2(ceil(3 * log2(fmax(*most - *least, 1e-3) / (side - 2 * margin))) / 3);
    *least = (floor(((*least + *most) / 2 + eye) / texel) - side / 2.0) * texel - eye;
    *most = *least + side * texel;
    return texel;
}

static vec4 row(vec axis, double least, double most, double low) {
    double scale = (1 - low) / (most - least);
    return vec_row(vec_scale(axis, scale), low - least * scale);
}

void render_shadows_fit(render_shadows *shadows, const render_scene *scene, const render_eye *eye,
                        vec sun, render_frame *frame) {
    vec *axes = shadows->axes;
    axes[0] = vec_unit(vec_cross(fabs(sun.y) < 0.999 ? (vec){0, 1, 0} : (vec){1, 0, 0}, sun));
    axes[1] = vec_cross(sun, axes[0]);
    axes[2] = sun;
    double nearest = INFINITY, farthest = 0, highest = -INFINITY;
    for (int i = 0; i < scene->draw_count; i++) {
        box bounds = scene->draws[i].bounds;
        highest = fmax(highest, box_reach(bounds, eye->position, sun));
        if (scene->draws[i].seen) {
            nearest = fmin(nearest, box_distance(bounds, eye->position));
            farthest = fmax(farthest, box_reach(bounds, eye->position, eye->forward));
        }
    }
    frame->cascade_count = 0;
    if (farthest == 0)
        return;
    nearest = fmin(fmax(nearest, 0.25 * eye->focus), farthest / 1.01);
    double ratio = fmax(least_ratio, pow(farthest / nearest, 1.0 / MAX_CASCADES));
    int side = shadows->maps.desc.width;
    vec origin = along(axes, eye->position);
    double from = 0, to = nearest;
    for (int i = 0; i < MAX_CASCADES && to < farthest; i++) {
        to *= ratio;
        box *b = &shadows->cascades[i];
        *b = fit_slice(shadows, scene, eye, from, fmin(to, farthest));
        double texel = fmax(snap(&b->least.x, &b->most.x, origin.x, side),
                            snap(&b->least.y, &b->most.y, origin.y, side));
        b->least.z -= 8 * texel;
        b->most.z = fmax(highest, b->least.z) + 8 * texel;
        frame->views[1 + i] = (render_projection){{row(axes[0], b->least.x, b->most.x, -1),
                                                   row(axes[1], b->least.y, b->most.y, -1),
                                                   row(axes[2], b->least.z, b->most.z, 0),
                                                   {0, 0, 0, 1}}};
        /* The shader fades to the next cascade from the first depth to the second. */
        from = 0.8 * to;
        frame->cascades[i] = (vec4){(float)from, (float)to, (float)texel, 0};
        frame->cascade_count++;
    }
    frame->shadow_texel = 1.0f / (float)side;
}

void render_shadows_draw(const render_shadows *shadows, const render_scene *scene,
                         const render_eye *eye, const render_frame *frame, VkPipeline pipeline) {
    int side = shadows->maps.desc.width;
    for (int i = 0; i < frame->cascade_count; i++) {
        const box *cascade = &shadows->cascades[i];
        gpu_pass_begin(scene->gpu, &(gpu_pass){pipeline, side, side, .depth = shadows->layers[i]});
        for (int d = 0; d < scene->draw_count; d++) {
            const render_draw *draw = &scene->draws[d];
            box b = seen_along(shadows->axes, draw->bounds, eye->position);
            if (b.most.x < cascade->least.x || b.least.x > cascade->most.x ||
                b.most.y < cascade->least.y || b.least.y > cascade->most.y ||
                b.most.z < cascade->least.z)
                continue;
            int range = 0;
            while (range + 1 < draw->range_count && ldexp(draw->cell, range) < frame->cascades[i].z)
                range++;
            render_scene_draw(scene, draw, range, eye, 1 + i);
        }
        vkCmdEndRendering(scene->gpu->commands);
    }
}
