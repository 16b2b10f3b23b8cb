/* From a pixel's weights on to the method, and the functions that engines call. */
#include "shader/generator.h"

#include <loam/parameters.h>

enum {
    MOST_UNROLLED_LAYERS = 16 /* past this, code for each takes a driver too long to compile */
};

/* Two layers of one fetch each: waiting to learn which is needed takes longer than reading both. */
static bool is_plain_pair(const loam_shader *shader) {
    bool plain = shader->drawn.info.layer_count == 2 && !shader->drawn.triplanar &&
                 shader->desc.weights != LOAM_WEIGHTS_VERTEX;
    for (int i = 0; i < 2 && plain; i++) {
        const loam_layer_desc *layer = &shader->drawn.rules.layers[i];
        plain = layer->tiling == LOAM_TILING_REPEAT && layer->far_amount == 0 &&
                layer->macro_tint == 0 && layer->macro_roughness == 0 &&
                shader->drawn.layers[i].patches == 0;
    }
    return plain;
}

/* The layer that mixes projections sets a shader's registers. In the second slot it needs fewer if
 * it is sampled before the first is laid; from a later one, its sample would only burden the
 * others. */
static bool samples_ahead(const loam_shader *shader) {
    const loam_world *world = &shader->drawn;
    bool pays = world->info.layer_count > 2;
    for (int slot = 0; slot < world->info.layer_count && pays; slot++) {
        const LoamLayer *layer = &world->layers[world->order[slot]];
        bool triplanar = layer->projection == LOAM_PROJECTION_TRIPLANAR;
        pays = slot == 1 ? triplanar && layer->patches == 0 && layer->lip == 0
                         : !triplanar && layer->far_amount == 0;
    }
    return pays;
}

static bool settles(const loam_shader *shader) {
    return shader->drawn.info.method == LOAM_METHOD_SETTLE && shader->drawn.info.levels == 0;
}

static bool unrolls(const loam_shader *shader) {
    return settles(shader) && !shader->desc.compact &&
           shader->drawn.info.layer_count <= MOST_UNROLLED_LAYERS;
}

/* loam_overlay_settle, with a call for each slot. A driver's time grows with the fields that are in
 * scope at once, so each layer's constants are made inside its own test. */
static void print_slots(loam_shader *shader) {
    const loam_world *world = &shader->drawn;
    PUT("settle_begin");
    if (world->puddles)
        PUT("rain", shader->words[world->order[0]]);
    if (world->color_map) {
        PUT("blend");
        PUT("expected_begin");
        for (int slot = 0; slot < world->info.layer_count; slot++)
            PRINT("    mean = loam_expected_slot(blend, pixel, at, state, mean, %d);\n", slot);
        PRINT("    state = loam_overlay_tint(blend, state, mean, overlay);\n");
    }
    bool ahead = samples_ahead(shader);
    if (ahead)
        PUT("settle_ahead", shader->words[world->order[1]]);
    const char *usual = is_plain_pair(shader) ? "settle_eager" : "settle_slot";
    for (int slot = 0; slot < world->info.layer_count; slot++)
        PUT(ahead && slot == 1 ? "settle_sampled" : usual, WHOLE(slot),
            shader->words[world->order[slot]]);
    if (world->puddles)
        PRINT("    state = loam_overlay_flood(state);\n");
    PUT("settle_end");
}

/* Compilers inline before they fold, so calling loam_blend would take them ten times as long. They
 * will not unroll the loop of `settle` either, and pick each constant from a chain of selections.
 */
static void print_method(loam_shader *shader) {
    const loam_world_info *info = &shader->drawn.info;
    bool settle = info->method == LOAM_METHOD_SETTLE, compact = shader->desc.compact;
    bool overlaid = loam_world_overlays(shader->world).any;
    if (overlaid)
        PUT("read_overlay");
    if (unrolls(shader)) {
        print_slots(shader);
    } else if (overlaid) {
        PUT("settle_looped");
        if (!settles(shader))
            PRINT(
                "    state = loam_overlay_replace(pixel, state, loam_blend(blend, pixel, at));\n");
        PRINT("    state = loam_overlay_flood(state);\n");
        PUT("settle_end");
    } else if (settles(shader)) {
        PUT("settle_begin");
        PUT("settle_loop");
        PUT("settle_end");
    } else if (info->method == LOAM_METHOD_LAPLACIAN && is_plain_pair(shader) && !compact) {
        PRINT("    return loam_blend_laplacian_pair(blend, pixel, at);\n");
    } else {
        PUT(FORMAT("blend_%s%s", loam_method_name(info->method),
                   settle && info->levels > 0 ? "_bands" : ""));
    }
}

/* `given`: the entry point has that argument. */
static void begin_pixel(loam_shader *shader, bool given, const char *needs_height,
                        const char *cell) {
    bool takes = shader->desc.weights == LOAM_WEIGHTS_GIVEN;
    if (takes && !given)
        PUT("given_from_paint");
    cell = given && shader->desc.rebase ? "given.cell" : cell ? cell : FILL("no_cell");
    PUT("pixel_begin", needs_height, cell);
    if (loam_shader_rules_apart(shader))
        PUT("pixel_unmoved");
    if (takes)
        PUT("pixel_take_given", WHOLE(shader->painted_count));
}

/* `kind` ends the names of their snippets: "", "_given" or "_moved". */
static void print_entries(loam_shader *shader, const char *kind) {
    const loam_surface_info *surface = shader->surface;
    bool given = strcmp(kind, "_given") == 0, moved = strcmp(kind, "_moved") == 0;
    PUT(*kind ? FORMAT("entry%s", kind) : "entry_material");
    begin_pixel(shader, given, "false", NULL);
    if (moved)
        PUT("pixel_moved");
    PUT("material_end");
    if (shader->desc.rebase && !given) {
        PUT("entry_rebased");
        begin_pixel(shader, given, "false", "cell");
        PUT("material_end");
    }
    if (!shader->desc.lean || shader->desc.height) {
        PUT(given ? "entry_displacement_given" : "entry_displacement");
        begin_pixel(shader, given, "true", NULL);
        PUT(settles(shader) ? "displacement_settled" : "displacement_end");
    }
    if (shader->desc.lean && !shader->desc.debug)
        return;
    PUT(FORMAT("entry_debug%s", kind));
    begin_pixel(shader, given, "view == LOAM_DEBUG_HEIGHT", NULL);
    if (moved)
        PUT("pixel_moved");
    PUT("debug_end", NUMBER(surface->kind == LOAM_SURFACE_PLANET),
        NUMBER(surface->radius + surface->lowest),
        NUMBER(fmax(surface->highest - surface->lowest, 1e-6)));
}

void loam_print_shade(loam_shader *shader) {
    const loam_world_info *info = &shader->world->info;
    PUT("shade_begin", shader->gullies.split ? "loam_shade_carved" : "loam_shade");
    if (!unrolls(shader))
        PUT("blend");
    if (info->method == LOAM_METHOD_LAPLACIAN) {
        PUT("coarsest_band");
        /* Steps come after filtering, so their coarse band bounds nothing. */
        if ((!loam_shader_widens(shader) || !shader->rules.split) &&
            !loam_world_overlays(shader->world).any)
            PUT("lone_layer");
        PUT("finer_bands");
    }
    /* Not a loop in the shader: that takes SwiftShader minutes to compile around live rules. */
    for (int band = 0; band < info->weight_bands && info->method != LOAM_METHOD_LAPLACIAN; band++)
        PUT("weigh_band", WHOLE(band));
    print_method(shader);
    PRINT("}\n");
    if (shader->gullies.split)
        PUT("shade_carved");
    if (shader->desc.weights == LOAM_WEIGHTS_GIVEN) {
        PUT("given", WHOLE(shader->painted_count));
        print_entries(shader, "_given");
    }
    if (loam_shader_on_mesh(shader))
        print_entries(shader, "_moved");
    if (shader->desc.seat) {
        PUT("entry_seat");
        begin_pixel(shader, false, "false", NULL);
        PUT("seat_end");
    }
    print_entries(shader, "");
}

/* Stubs for what no layer uses. Drivers would fold it away, but only after inlining it. */
static void print_stubs(loam_shader *shader) {
    const loam_world *world = &shader->drawn;
    bool patches = false, lip = false, recolor = false;
    for (int i = 0; i < world->info.layer_count; i++) {
        const loam_layer_desc *given = &shader->world->rules.layers[i];
        patches |= world->layers[i].patches > 0;
        lip |= world->layers[i].lip > 0;
        recolor |= given->hue != 0 || given->saturation != 1;
    }
    bool lean = shader->desc.lean, heights = shader->desc.height || shader->desc.debug;
    const struct {
        const char *snippet;
        bool used;
    } stubs[] = {{"no_patches", patches},
                 {"no_lip", lip},
                 {"no_recolor", recolor || !lean},
                 {"no_gain", world->color_map || !lean},
                 {"no_heights", heights || world->puddles || !lean},
                 {"no_triplanar", world->triplanar || shader->desc.seat || !lean ||
                                      shader->desc.weights == LOAM_WEIGHTS_VERTEX}};
    for (int i = 0; i < LOAM_COUNT(stubs); i++)
        if (!stubs[i].used)
            PUT(stubs[i].snippet);
}

void loam_print_replacements(loam_shader *shader) {
    unsigned tilings = 0;
    bool macro = false, far_scale = false, loops = false;
    for (int i = 0; i < shader->drawn.info.layer_count; i++) {
        const loam_layer_desc *layer = &shader->drawn.rules.layers[i];
        tilings |= 1u << layer->tiling;
        macro |= layer->macro_tint > 0 || layer->macro_roughness > 0;
        far_scale |= layer->far_amount > 0;
        loops |=
            far_scale || layer->projection == LOAM_PROJECTION_TRIPLANAR || layer->thickness > 0;
    }
    PUT("tile_begin");
    for (loam_tiling tiling = 0; loam_tiling_name(tiling); tiling++)
        if (tilings >> tiling & 1)
            PUT(tiling == LOAM_TILING_HISTOGRAM && !loops
                    ? "histogram_unrolled"
                    : FORMAT("tile_%s", loam_tiling_name(tiling)));
    PRINT("    return loam_fetch(layer, plane.tap);\n}\n");
    /* Whether the relief is read depends on the weights, which a pair's colours must not wait for.
     */
    if (!is_plain_pair(shader))
        PUT("relief_leads");
    print_stubs(shader);
    if (!macro)
        PUT("no_macro_noise");
    if (!far_scale)
        PUT("no_tile_scales");
}
