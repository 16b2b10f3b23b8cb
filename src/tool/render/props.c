#include "render/props.h"

#include "notes.h"

#include <loam/io/values.h>
#include <string.h>

#define USUAL_REACH 0.4 /* metres */

enum {
    GROUND_SIDE = 64 /* texels of the weights under one */
};

/* RECIPE@X,Y, and for a seated one perhaps ,REACH. */
static loam_status parse(const render_scene *scene, const char *flag, const char *text,
                         render_prop *prop) {
    tool_run *tool = scene->tool;
    bool seated = strcmp(flag, "seat") == 0;
    const char *mark = strrchr(text, '@'), *rest = mark;
    double numbers[3] = {0, 0, seated ? USUAL_REACH : 0};
    int count = 0;
    while (rest && *rest == (count ? ',' : '@') && count < 2 + seated &&
           loam_number_parse(rest + 1, &numbers[count], &rest, NULL) == LOAM_OK)
        count++;
    if (count < 2 || !rest || *rest || mark == text || (seated && !(numbers[2] > 0)))
        return tool_usage(tool, "--%s: '%s' is not of the form RECIPE@X,Y%s", flag, text,
                          seated ? " or RECIPE@X,Y,REACH" : "");
    if (numbers[0] < 0 || numbers[0] > scene->info.width || numbers[1] < 0 ||
        numbers[1] > scene->info.depth)
        return tool_usage(tool, "--%s: %g,%g is off the surface, which is %g by %g metres", flag,
                          numbers[0], numbers[1], scene->info.width, scene->info.depth);
    *prop = (render_prop){tool_format(tool, "%.*s", (int)(mark - text), text),
                          {numbers[0], numbers[1]},
                          numbers[2],
                          .source = prop};
    return LOAM_OK;
}

static loam_status describe(tool_run *tool, const render_prop *prop, loam_world_desc *world,
                            loam_mesh_info *mesh) {
    *world = (loam_world_desc){.struct_size = sizeof *world};
    *mesh = (loam_mesh_info){.struct_size = sizeof *mesh};
    loam_recipe_describe(prop->source->recipe, world);
    if (loam_mesh_describe(world->surface, mesh, NULL) == LOAM_OK)
        return LOAM_OK;
    return tool_fail(tool, "%s: a prop's recipe needs a `mesh`", prop->path);
}

/* The ground settles into the first layer's heights or, if it has none, the baked normals'. */
static loam_status bake(const render_scene *scene, const render_shot *shot, render_prop *prop) {
    tool_run *tool = scene->tool;
    loam_recipe_desc source = {sizeof source, prop->path, .notes = tool_notes(tool)};
    loam_world_desc world;
    loam_mesh_info mesh;
    LOAM_TRY(loam_recipe_load(tool->context, &source, &prop->recipe, tool->error));
    LOAM_TRY(describe(tool, prop, &world, &mesh));
    int side = 1 << (int)render_clamp(ceil(log2(shot->height * shot->detail)), 6, 11);
    size_t area = (size_t)side * side;
    uint8_t *bytes = render_allocate(scene, area, 11);
    if (!bytes)
        return LOAM_ERROR_MEMORY;
    loam_material_info first = {.struct_size = sizeof first};
    loam_material_describe(world.layers[0].material, &first);
    loam_bake_desc maps = {.struct_size = sizeof maps,
                           .view = {.columns = side, .rows = side},
                           .season = shot->season,
                           .color = {bytes + 2 * area, side, side, 3, LOAM_U8, 0},
                           .normal = {bytes + 5 * area, side, side, 3, LOAM_U8, 0},
                           .orm = {bytes + 8 * area, side, side, 3, LOAM_U8, 0}};
    if (first.maps & LOAM_MAP_HEIGHT)
        maps.height = (loam_image){bytes, side, side, 1, LOAM_U16, 0};
    loam_material_desc material = {.struct_size = sizeof material,
                                   .color = maps.color,
                                   .normal = maps.normal,
                                   .occlusion = {maps.orm, 0, false},
                                   .roughness = {maps.orm, 1, false},
                                   .metalness = {maps.orm, 2, false},
                                   .height = {maps.height, 0, false}};
    loam_status status = loam_world_bake(loam_recipe_world(prop->recipe), &maps, tool->error);
    if (status == LOAM_OK)
        status = loam_material_create(tool->context, &material, &prop->baked, tool->error);
    loam_context_release(tool->context, bytes);
    return status;
}

static loam_status add(render_scene *scene, const render_shot *shot, const char *flag,
                       const char *text) {
    if (scene->surface != &render_terrain)
        return tool_usage(scene->tool, "--%s is for terrains and canvases", flag);
    if (scene->prop_count == RENDER_MAX_PROPS)
        return tool_usage(scene->tool, "a picture takes up to %d props", RENDER_MAX_PROPS);
    if (shot->cache)
        return tool_usage(scene->tool, "--cache draws no props");
    if (!scene->props &&
        !(scene->props = render_allocate(scene, RENDER_MAX_PROPS, sizeof *scene->props)))
        return LOAM_ERROR_MEMORY;
    render_prop *prop = &scene->props[scene->prop_count++];
    LOAM_TRY(parse(scene, flag, text, prop));
    for (const render_prop *earlier = scene->props; earlier < prop; earlier++)
        if (strcmp(earlier->path, prop->path) == 0)
            prop->source = earlier->source;
    if (prop->source != prop)
        return LOAM_OK;
    LOAM_TRY(bake(scene, shot, prop));
    return render_material_add(scene, prop->baked);
}

loam_status render_props_load(render_scene *scene, const render_shot *shot) {
    static const char *const flags[] = {"prop", "seat"};
    for (int k = 0; k < LOAM_COUNT(flags); k++) {
        const char *const *texts;
        for (int i = 0, count = tool_list(scene->tool, flags[k], &texts); i < count; i++)
            LOAM_TRY(add(scene, shot, flags[k], texts[i]));
    }
    return LOAM_OK;
}

/* The mesh's origin goes on the ground. */
loam_status render_props_create(render_scene *scene, const render_shot *shot) {
    for (int i = 0, first = 0; i < scene->prop_count; i++) {
        render_prop *prop = &scene->props[i];
        render_model *model = &prop->model;
        loam_world_desc world;
        loam_mesh_info mesh;
        double altitude;
        LOAM_TRY(describe(scene->tool, prop, &world, &mesh));
        LOAM_TRY(
            render_floor(scene->tool, scene->world, &(render_shot){0}, prop->place, &altitude));
        model->draw.origin = scene->surface->position(&scene->info, prop->place, altitude);
        double side =
            fmaxf(fmaxf(mesh.most[0] - mesh.least[0], mesh.most[2] - mesh.least[2]), 0.01f);
        model->view = (loam_view){GROUND_SIDE,
                                  GROUND_SIDE,
                                  LOAM_FACE_MAP,
                                  prop->place[0] + mesh.least[0],
                                  prop->place[1] + mesh.least[2],
                                  side,
                                  side};
        model->levels = 1;
        LOAM_TRY(render_model_create(scene, shot, &mesh, first, model));
        first += mesh.triangle_count;
        render_model_table *table = model->constants.mapped;
        table->material = render_material_handle(scene, prop->source->baked);
        table->span = (float)side;
        table->reach = (float)prop->reach;
        table->corner =
            (vec3){mesh.least[0], (float)(scene->info.lowest - altitude), mesh.least[2]};
    }
    return LOAM_OK;
}

void render_props_destroy(render_scene *scene) {
    for (int i = 0; i < scene->prop_count; i++) {
        render_model_destroy(scene, &scene->props[i].model);
        loam_material_destroy(scene->props[i].baked);
        loam_recipe_destroy(scene->props[i].recipe);
    }
    loam_context_release(scene->tool->context, scene->props);
}

loam_status render_props_gather(render_scene *scene, const render_shot *shot,
                                const render_eye *eye) {
    for (int i = 0; i < scene->prop_count; i++)
        LOAM_TRY(render_model_gather(scene, shot, eye, &scene->props[i].model));
    return LOAM_OK;
}
