#include "render/shot.h"

#include "inputs.h"
#include "render/scene.h"

#include <string.h>

loam_status render_versus(tool_run *tool, int *method) {
    const char *name = tool_text(tool, "versus", NULL), *known = "";
    *method = -1;
    for (loam_method i = 0; name && loam_method_name(i); i++) {
        if (strcmp(name, loam_method_name(i)) == 0)
            *method = (int)i;
        known = tool_format(tool, "%s%s%s", known, i ? ", " : "", loam_method_name(i));
    }
    if (name && *method < 0)
        return tool_usage(tool, "--versus: \"%s\" is not one of %s", name, known);
    return LOAM_OK;
}

typedef struct override {
    loam_recipe_desc flags;
    int method;
} override;

static loam_status adjust(void *user, loam_blend_desc *blend, loam_layer_desc *layers, int count,
                          loam_error *error) {
    const override *with = user;
    if (with->flags.adjust)
        LOAM_TRY(with->flags.adjust(with->flags.user, blend, layers, count, error));
    if (with->method >= 0)
        blend->method = (loam_method)with->method;
    return LOAM_OK;
}

loam_status render_load(tool_run *tool, int method, int debug, const loam_recipe *previous,
                        loam_recipe **recipe) {
    override with = {tool_recipe_desc(tool, tool->operands[0]), method};
    loam_recipe_desc desc = with.flags;
    desc.adjust = adjust;
    desc.user = &with;
    desc.previous = previous;
    desc.fields = render_debug_field(debug) < 0 ? 0 : 1u << render_debug_field(debug);
    return loam_recipe_load(tool->context, &desc, recipe, tool->error);
}

loam_surface_info render_surface_info(const loam_world *world) {
    loam_world_info about = {.struct_size = sizeof about};
    loam_surface_info info = {.struct_size = sizeof info};
    loam_world_describe(world, &about);
    loam_surface_describe(about.surface, &info);
    return info;
}

loam_status render_floor(tool_run *tool, const loam_world *world, const render_shot *shot,
                         const double place[2], double *altitude) {
    loam_surface_info info = render_surface_info(world);
    vec position = render_surface_of(&info)->position(&info, place, info.highest + 1);
    /* A mesh has no ground under it, so the camera keeps to its middle. */
    *altitude = (info.lowest + info.highest) / 2;
    if (info.kind == LOAM_SURFACE_MESH)
        return LOAM_OK;
    float ground;
    loam_query_desc query = {.struct_size = sizeof query,
                             .count = 1,
                             .positions = (double[]){position.x, position.y, position.z},
                             .altitude = &ground};
    LOAM_TRY(loam_world_query(world, &query, tool->error));
    *altitude = shot->has_water ? fmax(ground, shot->water) : ground;
    return LOAM_OK;
}

static bool on_surface(const loam_surface_info *info, const double place[2]) {
    if (info->kind == LOAM_SURFACE_MESH)
        return true;
    if (info->radius > 0)
        return fabs(place[0]) <= 360 && fabs(place[1]) <= 90;
    return place[0] >= 0 && place[0] <= info->width && place[1] >= 0 && place[1] <= info->depth;
}

loam_status render_shot_clear(tool_run *tool, const loam_world *world, render_shot *shot) {
    loam_surface_info info = render_surface_info(world);
    vec eye = render_camera_eye(&shot->camera, &info, 1, 1).position;
    render_compass compass = render_compass_at(&info, eye);
    double place[2], altitude = shot->has_water ? shot->water : -INFINITY;
    render_surface_of(&info)->place(&info, eye, place);
    /* Voxels have caves and arches, where the eye may well be. */
    if (on_surface(&info, place) && info.kind != LOAM_SURFACE_VOXELS &&
        info.kind != LOAM_SURFACE_MESH)
        LOAM_TRY(render_floor(tool, world, shot, place, &altitude));
    double lift = altitude + fmin(0.1 * shot->camera.distance, 0.5) - compass.altitude;
    if (lift > 0)
        render_camera_move(&shot->camera, &info, vec_step(eye, compass.up, lift));
    return LOAM_OK;
}

static loam_status read_focus(tool_run *tool, const loam_world *world,
                              const loam_surface_info *info, render_shot *shot) {
    const render_surface *surface = render_surface_of(info);
    const double *at;
    int count = tool_numbers(tool, "at", &at);
    if (count == 0 && !tool_given(tool, "distance"))
        return LOAM_OK;
    if (count == 1 || count > 3)
        return tool_usage(tool, "--at takes X,Y or X,Y,ALTITUDE");
    double place[2] = {info->width / 2, info->depth / 2};
    if (info->radius > 0 || info->kind == LOAM_SURFACE_MESH)
        surface->place(info, shot->camera.focus, place);
    if (count > 0)
        memcpy(place, at, sizeof place);
    if (!on_surface(info, place) && info->radius > 0)
        return tool_usage(tool, "--at %g,%g is no longitude and latitude", place[0], place[1]);
    if (!on_surface(info, place) && count < 3)
        return tool_usage(tool, "--at %g,%g is off the surface, which is %g by %g metres", place[0],
                          place[1], info->width, info->depth);
    double altitude = count == 3 ? at[2] : 0;
    if (count < 3)
        LOAM_TRY(render_floor(tool, world, shot, place, &altitude));
    shot->camera.focus = surface->position(info, place, altitude);
    return LOAM_OK;
}

static loam_status read_camera(tool_run *tool, const loam_world *world,
                               const loam_surface_info *info, render_shot *shot) {
    const render_surface *surface = render_surface_of(info);
    render_camera *camera = &shot->camera;
    bool paired = shot->pair && tool_given(tool, "versus");
    camera->fov = tool_number(tool, "fov", 36);
    camera->heading = tool_number(tool, "heading", info->radius > 0 ? 0 : -25);
    /* In water the corners are out of sight, and there is a horizon to show. */
    bool island = shot->has_water && info->radius == 0;
    camera->pitch = tool_number(tool, "pitch", island ? 14 : surface->pitch);
    LOAM_TRY(
        surface->overview(tool, world, shot->width / (paired ? 2.0 : 1.0) / shot->height, shot));
    LOAM_TRY(read_focus(tool, world, info, shot));
    camera->distance = tool_number(tool, "distance", camera->distance);
    /* Near a planet's ground, straight down shows little of it. */
    bool near_ground = camera->distance < 0.25 * info->radius;
    camera->pitch = tool_number(tool, "pitch", near_ground ? 15 : camera->pitch);
    const double *from;
    if (tool_numbers(tool, "from", &from)) {
        if (tool_given(tool, "distance") || tool_given(tool, "heading") ||
            tool_given(tool, "pitch"))
            return tool_usage(tool, "--from sets --distance, --heading and --pitch: give one or "
                                    "the others");
        double ground = 0;
        if (tool_given(tool, "above-ground"))
            LOAM_TRY(render_floor(tool, world, shot, from, &ground));
        render_camera_move(camera, info, surface->position(info, from, ground + from[2]));
    } else if (tool_given(tool, "above-ground")) {
        return tool_usage(tool, "--above-ground says how to read --from: give that too");
    }
    double pitch = camera->pitch;
    LOAM_TRY(render_shot_clear(tool, world, shot));
    if (camera->pitch != pitch)
        tool_note(tool, "the eye was under the surface, and is lifted to a pitch of %.0f degrees",
                  camera->pitch);
    return LOAM_OK;
}

loam_status render_shot_read(tool_run *tool, const loam_world *world, render_shot *shot) {
    loam_surface_info info = render_surface_info(world);
    bool has_water = tool_given(tool, "water");
    *shot = (render_shot){.width = 1280,
                          .height = 720,
                          .samples = tool_int(tool, "samples", 0),
                          .haze = tool_number(tool, "haze", info.radius == 0 || has_water),
                          .exposure = tool_number(tool, "exposure", 0),
                          .has_water = has_water,
                          .water = tool_number(tool, "water", 0),
                          .relief = tool_number(tool, "relief", 1),
                          .detail = tool_number(tool, "detail", 1),
                          .season = (float)tool_number(tool, "season", 0),
                          .debug = tool_int(tool, "debug", 0),
                          .pair = tool_int(tool, "split", 0) == 1,
                          .cache = tool_given(tool, "cache"),
                          .labels = !tool_given(tool, "no-labels")};
    const double *numbers;
    int count = tool_numbers(tool, "size", &numbers);
    if (count > 0) {
        shot->width = (int)numbers[0];
        shot->height = count > 1 ? (int)numbers[1] : (shot->width * 9 + 8) / 16;
    }
    if (shot->debug == DEBUG_AXES && info.kind != LOAM_SURFACE_VOXELS)
        return tool_usage(tool, "--debug axes is for voxels");
    if (shot->cache && render_surface_of(&info) != &render_terrain)
        return tool_usage(tool, "--cache is for terrains and canvases");
    LOAM_TRY(read_camera(tool, world, &info, shot));

    /* Light from the side shows relief best; a whole planet wants most of its face lit. */
    bool globe = info.radius > 0 && shot->camera.distance >= 0.25 * info.radius;
    double sun[] = {shot->camera.heading - (globe ? 70 : 105), globe ? 42 : 24};
    if (tool_numbers(tool, "sun", &numbers))
        memcpy(sun, numbers, sizeof sun);
    render_compass compass = render_compass_at(&info, shot->camera.focus);
    shot->sun = render_compass_point(&compass, sun[0], sun[1]);
    return LOAM_OK;
}

const char *render_camera_words(tool_run *tool, const loam_surface_info *info,
                                const render_camera *camera) {
    double at[2];
    render_surface_of(info)->place(info, camera->focus, at);
    int digits = info->radius > 0 ? 7 : 2;
    return tool_format(tool, "--at %.*f,%.*f,%.2f --distance %.6g --heading %.1f --pitch %.1f",
                       digits, at[0], digits, at[1],
                       render_compass_at(info, camera->focus).altitude, camera->distance,
                       fmod(camera->heading, 360), camera->pitch);
}
