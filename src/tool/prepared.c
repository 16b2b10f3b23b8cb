#include "prepared.h"

#include <loam/io/image.h>
#include <string.h>

static int find(const loam_constant *(*constant)(int), const char *name) {
    int index = 0;
    while (strcmp(constant(index)->name, name) != 0)
        index++;
    return index;
}

int prepared_layer_field(const char *name) {
    return find(loam_layer_constant, name);
}

loam_word prepared_blend_word(const loam_world *world, const char *name) {
    loam_word words[LOAM_MAX_CONSTANTS];
    loam_world_blend_constants(world, words);
    return words[find(loam_blend_constant, name)];
}

loam_status prepared_level(tool_run *tool, const loam_material *material, loam_texture texture,
                           int level, loam_type type, loam_image *image) {
    loam_material_info info = {.struct_size = sizeof info};
    loam_material_describe(material, &info);
    bool table = texture == LOAM_TEXTURE_TABLE;
    int width = table ? LOAM_TABLE_WIDTH : LOAM_MAX(info.width >> level, 1);
    int height = table ? LOAM_TABLE_HEIGHT : LOAM_MAX(info.height >> level, 1);
    LOAM_TRY(loam_image_allocate(tool->context, width, height, 4, type, image, tool->error));
    return loam_material_read(material, texture, level, image, tool->error);
}
