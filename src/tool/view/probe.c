/* What a click prints. */
#include "view/viewer.h"

static void print(tool_run *tool, const render_scene *scene, vec position,
                  const loam_query_desc *found) {
    double place[2];
    scene->surface->place(&scene->info, position, place);
    int digits = scene->info.radius > 0 ? 7 : 2;
    tool_say(tool, "at %.*f,%.*f: altitude %.2f m, slope %.1f degrees", digits, place[0], digits,
             place[1], *found->altitude, *found->slope);
    json_t *layers = json_array();
    for (int i = 0; i < scene->about.layer_count; i++) {
        if (found->weights[i] == 0 && found->shares[i] == 0)
            continue;
        const char *name = loam_recipe_layer_name(scene->recipe, i);
        tool_say(tool, "  %-16s weight %.3f  share %.3f", name, found->weights[i],
                 found->shares[i]);
        json_array_append_new(layers,
                              json_pack("{s:o, s:f, s:f}", "name", tool_json_text(name), "weight",
                                        found->weights[i], "share", found->shares[i]));
    }
    json_array_append_new(json_object_get(tool->json, "clicks"),
                          json_pack("{s:[ff], s:f, s:f, s:o}", "at", place[0], place[1], "altitude",
                                    *found->altitude, "slope", *found->slope, "layers", layers));
}

static render_panel *panel_at(viewer *view, int x) {
    render_picture *picture = &view->picture;
    render_panel *last = &picture->panels[picture->panel_count - 1];
    return (x + 0.5) * picture->image.width / view->shot.width < last->left ? picture->panels
                                                                            : last;
}

loam_status viewer_pick(viewer *view, int x, int y, bool *hit, vec *position) {
    render_picture *picture = &view->picture;
    double across = (x + 0.5) * picture->image.width / view->shot.width;
    double down = (y + 0.5) * picture->image.height / view->shot.height;
    *hit = false;
    if (x < 0 || y < 0 || across >= picture->image.width || down >= picture->image.height)
        return LOAM_OK;
    render_panel *panel = panel_at(view, x);
    LOAM_TRY(render_panel_pick(panel, (int)across - panel->left, (int)down, hit, position));
    /* The picture may be coarser than the window, and its samples are jittered. So go along the
     * pointer's own ray, to the altitude that was found or else to its depth. */
    const render_eye *eye = &panel->eye;
    vec ray = render_eye_ray(eye, across - panel->left, down),
        way = vec_sub(*position, eye->position);
    vec up = render_compass_at(&panel->scene->info, *position).up;
    double depth = vec_dot(way, eye->forward), level = vec_dot(way, up) / vec_dot(ray, up);
    *position =
        vec_step(eye->position, ray, fabs(level - depth) < 8 * depth * eye->pixel ? level : depth);
    return LOAM_OK;
}

loam_status viewer_probe(viewer *view, int x, int y) {
    const render_panel *panel = panel_at(view, x);
    bool hit;
    vec position;
    LOAM_TRY(viewer_pick(view, x, y, &hit, &position));
    if (!hit) {
        tool_say(view->tool, "there is no ground there");
        return LOAM_OK;
    }
    float weights[LOAM_MAX_LAYERS], shares[LOAM_MAX_LAYERS], altitude, slope;
    loam_query_desc query = {.struct_size = sizeof query,
                             .count = 1,
                             .positions = (double[]){position.x, position.y, position.z},
                             .footprint = vec_length(vec_sub(position, panel->eye.position)) *
                                          panel->eye.pixel,
                             .season = view->shot.season,
                             .weights = weights,
                             .shares = shares,
                             .altitude = &altitude,
                             .slope = &slope};
    LOAM_TRY(loam_world_query(panel->scene->world, &query, view->tool->error));
    print(view->tool, panel->scene, position, &query);
    return LOAM_OK;
}
