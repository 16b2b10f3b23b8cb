#include "unused_flags.h"

#include "baking/advice.h"
#include "frame.h"
#include "inputs.h"

#include <loam/io/image.h>
#include <loam/io/values.h>

#include <string.h>

/* What a run has that some flag needs. */
typedef struct run_facts {
    unsigned methods; /* a bit for each that is used */
    bool bands, masks, seasons, tiles, macro, far, patches, voxels;
} run_facts;

static void look_at_rule(run_facts *run, const loam_condition *conditions, int count) {
    for (int i = 0; i < count; i++) {
        run->masks |= conditions[i].field == LOAM_FIELD_MASK;
        run->seasons |= conditions[i].season.value != 0;
    }
}

static bool uses(const run_facts *run, loam_method method) {
    return run->methods >> method & 1;
}

static run_facts look_at(const tool_run *tool, const loam_world_desc *world) {
    run_facts run = {.methods = 1u << world->blend->method,
                     .masks = tool_given(tool, "mask") || tool_given(tool, "splat")};
    int versus;
    if (loam_choice_parse(tool_text(tool, "versus", ""),
                          loam_parameter_find(LOAM_DESC_BLEND, "method")->choices, &versus,
                          NULL) == LOAM_OK)
        run.methods |= 1u << versus;
    run.bands = uses(&run, LOAM_METHOD_LAPLACIAN) ||
                (uses(&run, LOAM_METHOD_SETTLE) && world->blend->levels > 0);
    for (int i = 0; i < world->layer_count; i++) {
        const loam_layer_desc *layer = &world->layers[i];
        look_at_rule(&run, layer->conditions, layer->condition_count);
        run.masks |= layer->paint.image.pixels != NULL;
        run.tiles |= layer->tiling != LOAM_TILING_REPEAT;
        run.macro |= layer->macro_tint > 0 || layer->macro_roughness > 0;
        run.patches |= (layer->patches < 0 ? world->blend->patches : layer->patches) > 0;
        run.far |= layer->far_amount > 0;
    }
    if (world->puddles) {
        look_at_rule(&run, world->puddles->conditions, world->puddles->condition_count);
        run.masks |= world->puddles->paint.image.pixels != NULL;
    }
    for (int i = 0; i < world->group_count; i++)
        look_at_rule(&run, world->groups[i].conditions, world->groups[i].condition_count);
    loam_surface_info surface = {.struct_size = sizeof surface};
    if (world->surface)
        loam_surface_describe(world->surface, &surface);
    run.voxels = surface.kind == LOAM_SURFACE_VOXELS;
    return run;
}

static void warn(tool_run *tool, const char *flag, const char *needs) {
    tool_warn(tool, "--%s does nothing here; it needs %s", flag, needs);
}

void tool_warn_of_unused_flags(tool_run *tool, const loam_world_desc *world,
                               const loam_recipe *recipe) {
    run_facts run = look_at(tool, world);
    /* A recipe's `masks` may have seasons and images of their own. */
    bool more_rules = recipe && loam_recipe_mask_name(recipe, 0);
    run.masks |= more_rules;
    run.seasons |= more_rules;
    bool settle = uses(&run, LOAM_METHOD_SETTLE), voxel = uses(&run, LOAM_METHOD_VOXEL);
    loam_format format = loam_format_find(tool_text(tool, "format", "png"));
    const char *target = tool_text(tool, "for", tool_text(tool, "lang", ""));
    bool for_godot = strcmp(target, "godot") == 0 || strcmp(target, "terrain3d") == 0;
    const char *bands = "--method laplacian", *tiles = "a --tiling other than repeat";
    const struct {
        const char *flag;
        bool works;
        const char *needs;
    } flags[] = {
        {"softness", settle, "--method settle"},
        {"firmness", settle, "--method settle"},
        {"patches", settle, "--method settle"},
        {"patch-size", settle && run.patches, "--patches"},
        {"thickness", settle, "--method settle"},
        {"depth", uses(&run, LOAM_METHOD_HEIGHT), "--method height"},
        {"contrast", uses(&run, LOAM_METHOD_HEIGHTLERP), "--method heightlerp"},
        {"mode", uses(&run, LOAM_METHOD_LANDSCAPE), "--method landscape"},
        {"levels", settle || run.bands, "--method laplacian or settle"},
        {"skip-levels", run.bands, bands},
        {"mask-levels", run.bands, bands},
        {"corner", voxel, "--method voxel"},
        {"sharpness", voxel, "--method voxel"},
        {"zone", run.voxels, "voxels"},
        {"feather", run.masks, "a mask or a splat map"},
        {"channel", tool_given(tool, "mask"), "--mask"},
        {"splat-alpha", tool_given(tool, "splat"), "--splat"},
        {"season", run.seasons, "a condition with a 'season' in the recipe"},
        {"rotate", run.tiles, tiles},
        {"seed", run.tiles || run.macro, tiles},
        {"macro-size", run.macro, "--macro-tint or --macro-roughness"},
        {"far-scale", run.far, "--far-amount"},
        {"compress",
         format == LOAM_FORMAT_TIFF || format == LOAM_FORMAT_DDS || format == LOAM_FORMAT_KTX2 ||
             for_godot,
         "--format tiff, dds or ktx2"},
    };
    for (int i = 0; i < LOAM_COUNT(flags); i++)
        if (!flags[i].works && tool_given(tool, flags[i].flag))
            warn(tool, flags[i].flag, flags[i].needs);
}

void tool_warn_of_unused_recipe_flags(tool_run *tool, const loam_recipe *recipe) {
    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(recipe, &world);
    tool_warn_of_unused_flags(tool, &world, recipe);
    advise_on_layers(tool, &world, tool_notes(tool));
}

void tool_warn_of_other_flags(tool_run *tool, const char *const *used, const char *needs) {
    for (int i = 0, index; i < tool->state->slot_count; i++) {
        const tool_slot *slot = &tool->state->slots[i];
        if (slot->texts && strcmp(slot->section, TOOL_GENERAL_SECTION) != 0 &&
            loam_choice_parse(slot->option.name, used, &index, NULL) != LOAM_OK)
            warn(tool, slot->option.name, needs);
    }
}
