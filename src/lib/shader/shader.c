/* A generated material's life, and the order in which it is made. */
#include "shader/generator.h"

/* What an engine's own code calls, which a lean material keeps. */
static const char roots[] = "loam_point loam_sample_color loam_sample_world_normal loam_sample_orm "
                            "loam_sample_normal loam_texel_rgb loam_srgb";

static bool is_taken(loam_shader *shader, int layer, const char *word) {
    const char *prefix = FORMAT("loam_%s_", word);
    bool taken = strstr(shader->snippets, prefix) ||
                 strstr(loam_library_file(shader, "loam"), prefix) ||
                 strstr(loam_library_file(shader, "loam_voxels"), prefix);
    for (int i = 0; i < layer; i++)
        taken |= strcmp(shader->words[i], word) == 0;
    return taken && !shader->starved;
}

/* A word has small letters and digits, with single underscores between them. */
static void name_layer(loam_shader *shader, int layer) {
    const char *name = shader->world->rules.layers[layer].name;
    name = name ? name : FORMAT("layer %d", layer);
    shader->labels[layer] = loam_code_quote(shader, name);
    char word[32] = "";
    int length = 0;
    for (bool gap = false; *name && length < LOAM_COUNT(word) - 2; name++) {
        char letter = (char)(*name >= 'A' && *name <= 'Z' ? *name + 32 : *name);
        bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        if (plain && gap && length > 0)
            word[length++] = '_';
        if (plain)
            word[length++] = letter;
        gap = !plain;
    }
    shader->words[layer] = length ? FORMAT("%s", word) : "layer";
    for (int number = layer + 1; is_taken(shader, layer, shader->words[layer]); number++)
        shader->words[layer] = FORMAT("%s%d", length ? word : "layer", number);
}

static shader_part part_of(const char *text, bool library) {
    return (shader_part){text, strlen(text), library};
}

/* The uniforms come first in the text, but are known last. */
static loam_status write_text(loam_shader *shader) {
    loam_list head = {0}, bindings = {0}, supplied = {0}, reads = {0}, tail = {0}, others = {0};
    shader->code = &supplied;
    LOAM_TRY(loam_print_layers(shader));
    shader->code = &reads;
    loam_print_blend(shader);
    loam_print_voxel_read(shader);
    loam_print_props(shader);
    shader->code = &tail;
    LOAM_TRY(loam_print_ground(shader));
    loam_print_placed_reads(shader);
    loam_print_weigh(shader);
    loam_print_overlays(shader);
    loam_print_shade(shader);
    shader->code = &others;
    loam_print_replacements(shader);
    shader->code = &bindings;
    loam_print_bindings(shader);
    shader->code = &head;
    PRINT("// A material written by loam %s%s%s.\n"
          "// Call loam_material(), at the end of this file. The library comes first.\n\n",
          loam_version(), shader->desc.title ? " from " : "",
          loam_code_quote(shader, shader->desc.title ? shader->desc.title : ""));

    /* Godot has no prototypes, so its library leaves a place for what it calls. */
    static const char hook[] = "\nLOAM_SUPPLIED\n";
    const char *library = loam_library_for_surface(shader), *place = strstr(library, hook);
    const shader_part parts[] = {
        {library, place ? (size_t)(place - library) + 1 : strlen(library), true},
        part_of(loam_code_text(&bindings), false),
        part_of(loam_code_text(&supplied), false),
        part_of(place ? place + strlen(hook) : "", true),
        part_of(loam_code_text(&reads), false),
        part_of(shader->world->rules.voxels ? loam_library_file(shader, "loam_voxels") : "", true),
        part_of(loam_code_text(&tail), false)};
    loam_library_link(shader, parts, LOAM_COUNT(parts), loam_code_text(&others), roots);
    shader->info.text = loam_code_text(&head);
    shader->code = NULL;
    return LOAM_OK;
}

static loam_status check(const loam_shader_desc *desc, loam_error *error) {
    if (!desc->world)
        return loam_invalid(error, "the shader has no world");
    if ((unsigned)desc->language > LOAM_LANGUAGE_GODOT ||
        (unsigned)desc->weights > LOAM_WEIGHTS_GIVEN ||
        (unsigned)desc->quality > LOAM_QUALITY_PHONE)
        return loam_invalid(error, "language, weights or quality is not one of its enum's values");
    if (desc->layers < 0 || desc->layers > 8)
        return loam_invalid(error, "layers is %d: give 1 to 8, or 0", desc->layers);
    if (desc->texture_size < 0 || desc->map_size < 0 || desc->map_size > 8192)
        return loam_invalid(error,
                            "texture_size is %d and map_size %d: give texels, for maps up "
                            "to 8192, or 0",
                            desc->texture_size, desc->map_size);
    for (int k = 0; k < 3; k++)
        if (!(fabs(desc->anchor[k]) <= LOAM_MAX_METRES))
            return loam_invalid(error, "the anchor is not a finite place");
    return loam_season_check(desc->season, error);
}

static loam_status generate(loam_shader *shader) {
    shader->snippets = loam_library_file(shader, "templates/material");
    for (int layer = 0; layer < shader->world->info.layer_count; layer++)
        name_layer(shader, layer);
    LOAM_TRY(loam_shader_check_props(shader));
    loam_preset_choose(shader);
    LOAM_TRY(loam_shader_split(shader));
    LOAM_TRY(loam_shader_add_overlays(shader));
    LOAM_TRY(loam_shader_add_placed(shader));
    LOAM_TRY(loam_preset_apply(shader));
    LOAM_TRY(loam_shader_add_materials(shader));
    LOAM_TRY(write_text(shader));
    return shader->starved ? loam_no_memory(shader->error) : LOAM_OK;
}

loam_status loam_shader_create(const loam_shader_desc *desc, loam_shader **result,
                               loam_error *error) {
    if (!result)
        return loam_invalid(error, "loam_shader_create needs a place for the result");
    *result = NULL;
    loam_shader_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_shader_desc", error));
    LOAM_TRY(check(&ours, error));
    loam_shader *shader = loam_allocate_zeroed(ours.world->context, 1, sizeof *shader);
    if (!shader)
        return loam_no_memory(error);
    shader->desc = ours;
    shader->world = ours.world;
    shader->surface = &ours.world->info.surface->info;
    shader->error = error;
    shader->memory.context = ours.world->context;
    loam_status status = generate(shader);
    loam_split_destroy(shader->painting.split);
    loam_split_destroy(shader->rules.split);
    loam_split_destroy(shader->color_map.split);
    loam_split_destroy(shader->puddles.split);
    if (status == LOAM_OK)
        *result = shader;
    else
        loam_shader_destroy(shader);
    return status;
}

void loam_shader_destroy(loam_shader *shader) {
    if (!shader)
        return;
    for (int i = 0; i < LOAM_MAX_LAYERS; i++)
        loam_material_destroy(shader->shrunk[i]);
    loam_arena_release(&shader->drawn.memory);
    loam_arena_release(&shader->memory);
    loam_context_release(shader->memory.context, shader);
}

void loam_shader_describe(const loam_shader *shader, loam_shader_info *info) {
    loam_desc_write(info, &shader->info, sizeof shader->info);
}

static const void *item_at(const loam_list *list, int index, size_t size) {
    return index >= 0 && (size_t)index < list->size / size ? (char *)list->items + index * size
                                                           : NULL;
}

const loam_shader_parameter *loam_shader_parameter_at(const loam_shader *shader, int index) {
    return item_at(&shader->parameters, index, sizeof(loam_shader_parameter));
}

const loam_shader_note *loam_shader_note_at(const loam_shader *shader, int index) {
    return item_at(&shader->notes, index, sizeof(loam_shader_note));
}
