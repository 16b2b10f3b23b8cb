/* The bindings, and the reads and slots that the library calls. Constants are literals, so a
 * compiler folds whatever the layers have in common. */
#include "material/material.h"
#include "shader/generator.h"

#include <loam/parameters.h>
#include <loam/shading.h>

void loam_print_bindings(loam_shader *shader) {
    PRINT("\n// ==== This recipe ====\n\n"
          "// Arrays of textures, as loam_material.json lists them.\n");
    PUT("samplers");
    for (int i = 0; i < shader->texture_count; i++) {
        const loam_shader_texture *it = &shader->textures[i].about;
        PUT("texture", it->name, WHOLE(i),
            FORMAT("%sfilter_linear%s, repeat_%s", it->srgb ? "source_color, " : "",
                   it->levels > 1 ? "_mipmap_anisotropic" : "",
                   it->repeats ? "enable" : "disable"));
    }
    loam_print_uniforms(shader);
    const double *anchor = shader->desc.anchor;
    const loam_world_info *info = &shader->world->info;
    PUT("pixel", NUMBER(anchor[0]), NUMBER(anchor[1]), NUMBER(anchor[2]), WHOLE(info->layer_count),
        WHOLE(info->layer_count * info->weight_bands));
    if (shader->desc.weights == LOAM_WEIGHTS_GIVEN)
        PUT("pixel_given", WHOLE(shader->painted_count));
    if (loam_shader_rules_apart(shader))
        PUT("pixel_ruled");
    PUT("pixel_end");
    PUT("pixel_variable");
}

static void print_reads(loam_shader *shader) {
    static const char *const names[] = {"color", "surface", "relief"};
    const char *mip = shader->desc.trilinear ? "t.lod" : NULL;
    for (int kind = 0; kind < LOAM_COUNT(names); kind++) {
        bool spread =
            kind == LOAM_TEXTURE_RELIEF && shader->world->info.method == LOAM_METHOD_SETTLE && !mip;
        PUT("read_begin", names[kind], spread ? "loam_tap_spread(tap)" : "tap");
        PUT("count_tap");
        if (!mip)
            PUT("read_gradients");
        for (int i = shader->materials.count - 1; i > 0; i--) {
            const shader_texture *array = shader->arrays + (LOAM_COUNT(names) * i + kind);
            PRINT("    if (material >= %d) {\n        return loam_texel(%s);\n    }\n",
                  array->first,
                  loam_print_read(shader, array, FORMAT("material - %d", array->first), mip));
        }
        PRINT("    return loam_texel(%s);\n}\n",
              loam_print_read(shader, shader->arrays + kind, "material", mip));
    }
    PUT("read_table_begin");
    PUT("count_tap");
    if (shader->table)
        PRINT("    return loam_texel(%s);\n",
              loam_print_read(shader, shader->table, "material", "0.0"));
    else
        PUT("no_table");
    PRINT("}\n");
}

/* The library's name for a choice, where it has one. */
static const char *spell(loam_shader *shader, loam_desc_kind kind, const loam_constant *constant,
                         loam_word word) {
    const loam_parameter *about;
    for (int i = 0; constant->integer && (about = loam_parameters(kind, i)); i++) {
        if (!about->choices || strcmp(about->name, constant->name) != 0)
            continue;
        char *name = (char *)FORMAT("LOAM_%s_%s", about->name, about->choices[word.integer]);
        for (char *letter = name; *letter; letter++)
            *letter = (char)(*letter >= 'a' ? *letter - 32 : *letter);
        if (strstr(loam_library_file(shader, "loam"), name))
            return name;
    }
    return constant->integer ? WHOLE(word.integer) : NUMBER(word.number);
}

/* Fields that start with the same word share a line, as far as they fit; in a lean material, all.
 */
static void print_constants(loam_shader *shader, loam_desc_kind kind, const loam_word *words) {
    const loam_constant *(*constant)(int) =
        kind == LOAM_DESC_LAYER ? loam_layer_constant : loam_blend_constant;
    const char *line = "   ", *last = "";
    for (int i = 0; constant(i); i++) {
        const char *name = constant(i)->name;
        const char *more = FORMAT(" %s.%s = %s;", kind == LOAM_DESC_LAYER ? "layer" : "blend", name,
                                  spell(shader, kind, constant(i), words[i]));
        bool alike = shader->desc.lean || strncmp(name, last, strcspn(name, "._") + 1) == 0;
        if (i > 0 && (!alike || strlen(line) + strlen(more) > 100)) {
            PRINT("%s\n", line);
            line = "   ";
        }
        line = FORMAT("%s%s", line, more);
        last = name;
    }
    PRINT("%s\n", line);
}

static loam_status print_layer(loam_shader *shader, int layer) {
    loam_shading_desc shading = {.struct_size = sizeof shading,
                                 .maps = shader->desc.height ? ~0U : ~(unsigned)LOAM_MAP_HEIGHT};
    memcpy(shading.anchor, shader->desc.anchor, sizeof shading.anchor);
    if (!(shader->drawn.rules.layers[layer].material->info.maps & LOAM_MAP_METALNESS))
        shading.maps &= ~(unsigned)LOAM_MAP_METALNESS;
    loam_word words[LOAM_MAX_CONSTANTS];
    LOAM_TRY(loam_world_layer_constants(&shader->drawn, layer, &shading, words, shader->error));
    for (int i = 0; i < loam_layer_constant_count(); i++) {
        const char *name = loam_layer_constant(i)->name;
        if (strcmp(name, "material") == 0)
            words[i].integer =
                loam_arrays_find(&shader->materials, shader->drawn.rules.layers[layer].material);
        /* A painted mesh may face any way, whatever the world's own surface is. */
        if (strcmp(name, "projection") == 0 && shader->desc.weights == LOAM_WEIGHTS_VERTEX &&
            !loam_shader_on_mesh(shader))
            words[i].integer = LOAM_PROJECTION_TRIPLANAR;
    }
    PUT("layer_begin", FORMAT("loam_%s_layer", shader->words[layer]), shader->labels[layer]);
    print_constants(shader, LOAM_DESC_LAYER, words);
    loam_print_settings(shader, layer);
    PRINT("    return layer;\n}\n");
    return LOAM_OK;
}

static void print_stride(loam_shader *shader, const char *name, double textures) {
    double whole = floor(textures);
    double high = floor((textures - whole) * 1024) / 1024;
    PUT("stride", name, NUMBER(whole), NUMBER(high), NUMBER(textures - whole - high));
}

/* For positions that count from any cell of a grid, chosen at run time. */
static loam_status print_strides(loam_shader *shader) {
    if (shader->world->info.surface->seamless)
        return loam_invalid(shader->error, "a seamless canvas repeats, so it needs no rebasing");
    PUT("strides_begin");
    for (int slot = 0; slot < shader->drawn.info.layer_count; slot++) {
        const LoamLayer *layer = &shader->drawn.layers[shader->drawn.order[slot]];
        const loam_layer_desc *desc = &shader->drawn.rules.layers[shader->drawn.order[slot]];
        double across = (double)SHADER_CELL / desc->repeat;
        double down = across * desc->material->info.width / desc->material->info.height;
        PRINT("    if (slot %s %d) {\n", slot == 0 ? ">=" : "==", slot);
        print_stride(shader, "first_u", across * layer->cosine);
        print_stride(shader, "first_v", down * layer->sine);
        print_stride(shader, "second_u", -across * layer->sine);
        print_stride(shader, "second_v", down * layer->cosine);
        PRINT("    }\n");
    }
    PRINT("    return strides;\n}\n");
    return LOAM_OK;
}

loam_status loam_print_layers(loam_shader *shader) {
    const int *order = shader->drawn.order, count = shader->drawn.info.layer_count;
    print_reads(shader);
    for (int layer = 0; layer < count; layer++)
        LOAM_TRY(print_layer(shader, layer));
    if (shader->desc.rebase)
        LOAM_TRY(print_strides(shader));
    PUT("slot_layer_fit");
    if (shader->desc.rebase)
        PUT("slot_layer_rebase");
    if (shader->desc.seat)
        PUT("slot_layer_seated");
    PUT("slot_layer_begin", FORMAT("loam_%s_layer", shader->words[order[0]]));
    for (int slot = 1; slot < count; slot++)
        PRINT("    if (slot == %d) {\n        layer = loam_%s_layer();\n    }\n", slot,
              shader->words[order[slot]]);
    PUT("slots");
    for (int slot = 0; slot < count; slot++)
        if (order[slot] != slot)
            PRINT("    if (slot == %d) {\n        return %d;\n    }\n", slot, order[slot]);
    PRINT("    return slot;\n}\n");
    return LOAM_OK;
}

void loam_print_blend(loam_shader *shader) {
    loam_word words[LOAM_MAX_CONSTANTS];
    loam_world_blend_constants(&shader->drawn, words);
    PUT("blend_begin");
    print_constants(shader, LOAM_DESC_BLEND, words);
    loam_print_settings(shader, -1);
    PRINT("    return blend;\n}\n");
}
