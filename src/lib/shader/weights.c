/* loam_weigh: from a point to its layers' weights. */
#include "shader/generator.h"
#include "surface/voxels.h"

#include <loam/planet.h>

const char *loam_print_channel(loam_shader *shader, const shader_map *map, int channel) {
    return FORMAT("%s%d.%c", map->variable, channel / 4, "rgba"[channel % 4]);
}

/* A vertex colour's alpha comes last, since it is 1 all over a mesh that was never painted. */
const char *loam_print_given(loam_shader *shader, int index) {
    if (shader->painting.split)
        return loam_print_channel(shader, &shader->painting, index);
    if (shader->desc.weights == LOAM_WEIGHTS_GIVEN)
        return FILL("given_weight", WHOLE(index));
    if (index > 0)
        return FORMAT("loam_saturate(paint.%c)", "rgba"[index - 1]);
    const char *rest = "1.0";
    for (int i = 1; i < shader->painted_count; i++)
        rest = FORMAT("%s - %s", rest, loam_print_given(shader, i));
    return FORMAT("max(%s, 0.0)", rest);
}

static void print_place(loam_shader *shader, const loam_shader_texture *map) {
    const loam_surface_info *surface = shader->surface;
    const double *anchor = shader->desc.anchor;
    if (surface->kind == LOAM_SURFACE_PLANET) {
        double meridian[2];
        loam_planet_place(shader->world->info.surface, (const double[3]){0, 0, 1}, false, meridian);
        PUT("place_planet", NUMBER(meridian[0]), NUMBER(1 / (LOAM_PI * surface->radius)),
            NUMBER(map->width), NUMBER(map->height));
        return;
    }
    PUT(loam_shader_on_mesh(shader) ? "place_mesh" : "place_flat", NUMBER(1 / surface->width),
        NUMBER(1 / surface->depth), NUMBER(surface->origin[0] - anchor[0]),
        NUMBER(surface->origin[1] - anchor[2]));
    double density = fmax(map->width / surface->width, map->height / surface->depth);
    bool widen = loam_shader_widens(shader);
    if (shader->desc.trilinear) {
        PUT("place_flat_mip", NUMBER(density * density), widen ? "least * least" : "0.0");
        return;
    }
    if (widen)
        PUT("place_flat_widen");
    PUT("place_flat_gradients");
}

void loam_print_maps(loam_shader *shader) {
    const shader_map *maps[] = {&shader->painting, &shader->rules};
    bool placed = false;
    for (int i = 0; i < LOAM_COUNT(maps); i++) {
        const shader_texture *texture = maps[i]->texture;
        if (texture && !placed)
            print_place(shader, &texture->about);
        placed |= texture != NULL;
        for (int slice = 0; texture && slice < texture->about.slices; slice++)
            PUT("read_map", FORMAT("%s%d", maps[i]->variable, slice),
                loam_print_read(shader, texture, WHOLE(slice),
                                shader->desc.trilinear ? "mip" : NULL));
    }
}

void loam_print_voxel_read(loam_shader *shader) {
    if (!shader->world->rules.voxels)
        return;
    const int *size = ((const loam_voxels *)shader->world->info.surface)->grid.bounds.size;
    PUT("voxels", NUMBER(size[0]), NUMBER(size[1]), NUMBER(size[2]),
        FILL("load", "loam_voxels", "x", "z", "y * 0.25"),
        FILL("load", "loam_kinds", "value", "up + 1.0", "0"));
    PRINT("\n");
}

static void print_votes(loam_shader *shader) {
    const loam_voxels *voxels = (const loam_voxels *)shader->world->info.surface;
    const char *offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] =
            NUMBER(shader->desc.anchor[axis] / voxels->size - voxels->grid.bounds.corner[axis]);
    PUT("voxel_face", NUMBER(voxels->size), offset[0], offset[1], offset[2]);
    PUT(shader->world->info.method == LOAM_METHOD_VOXEL ? "voxel_neighbours" : "voxel_votes");
}

/* Counting the painted layers costs a fifth of sorting them, which few pixels need. */
static void keep_strongest(loam_shader *shader, int count) {
    const char *const *words = shader->words;
    PUT("float", "painted", "0.0");
    for (int i = 0; i < count; i++)
        PRINT("    painted += loam_saturate(w_%s * 1e9);\n", words[i]);
    PUT("strongest_begin", NUMBER(shader->desc.layers));
    for (int i = 0; i < count; i++)
        PRINT("        strongest = loam_strongest_add(strongest, w_%s, %d);\n", words[i], i);
    PUT("strongest_cut", WHOLE(shader->desc.layers));
    for (int i = 0; i < count; i++)
        PRINT("        w_%s = loam_strongest_weight(w_%s, %d, cut);\n", words[i], words[i], i);
    PRINT("    }\n");
}

/* Steepens each layer's opacity over those before it, and stacks them again. */
static void steepen(loam_shader *shader, int count) {
    const char *const *words = shader->words;
    PUT("float", "steep", "max(loam_material_blend().coarsest / least, 1.0)");
    PUT("float", "running", FORMAT("w_%s", words[0]));
    for (int i = 1; i < count; i++)
        PRINT("    running += w_%s;\n"
              "    w_%s = loam_rule_steepen(w_%s / max(running, 1e-9), steep);\n",
              words[i], words[i], words[i]);
    PRINT("    w_%s = 1.0;\n", words[0]);
    for (int i = count - 1; i > 0; i--)
        PRINT("    w_%s *= w_%s;\n    w_%s -= w_%s;\n", words[i], words[0], words[0], words[i]);
}

void loam_print_weigh(loam_shader *shader) {
    const loam_world_info *info = &shader->world->info;
    const char *const *words = shader->words;
    int count = info->layer_count;
    PUT("weigh_begin");
    loam_print_maps(shader);
    if (shader->world->rules.voxels)
        print_votes(shader);
    for (int i = 0; i < count; i++)
        PUT("float", FORMAT("w_%s", words[i]),
            shader->rules.split ? "0.0" : loam_print_given(shader, i));
    loam_print_steps(shader);
    if (!shader->rules.split ||
        (shader->world->rules.voxels && info->method != LOAM_METHOD_VOXEL)) {
        const char *sum = FORMAT("w_%s", words[0]);
        for (int i = 1; i < count; i++)
            sum = FORMAT("%s +%sw_%s", sum, i % 6 ? " " : "\n        ", words[i]);
        PRINT("    if (%s <= 0.0) {\n        w_%s = 1.0;\n    }\n", sum, words[0]);
    }
    if (count > shader->desc.layers && info->method != LOAM_METHOD_VOXEL)
        keep_strongest(shader, count);
    if (info->method == LOAM_METHOD_LAPLACIAN && !loam_shader_widens(shader))
        steepen(shader, count);
    for (int slot = 0; slot < count; slot++)
        PUT("keep_weight", WHOLE(slot), FORMAT("w_%s", words[shader->drawn.order[slot]]));
    PRINT("}\n");
}
