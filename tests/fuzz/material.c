/* A saved material, and a bake of it. */
#include "fuzz.h"

#include "material/saved.h"

#include <loam/loam.h>

enum {
    SIDE = 4
};

static void bake(const loam_material *material, loam_tiling tiling) {
    loam_canvas_desc canvas = {.struct_size = sizeof canvas, .width = 3, .depth = 3};
    loam_surface *surface;
    require(loam_canvas_create(fuzz_context(), &canvas, &surface, NULL) == LOAM_OK);
    loam_layer_desc layers[2] = {loam_layer_default(), loam_layer_default()};
    layers[0].material = layers[1].material = material;
    layers[0].tiling = tiling;
    layers[1].amount = 0.5f;
    loam_world_desc desc = {sizeof desc, .surface = surface, .layers = layers, .layer_count = 2};
    loam_world *world;
    require(loam_world_create(fuzz_context(), &desc, &world, NULL) == LOAM_OK);
    uint8_t pixels[3][SIDE * SIDE * 3];
    loam_bake_desc maps = {sizeof maps, .view = {.columns = SIDE, .rows = SIDE},
                           .color = {pixels[0], SIDE, SIDE, 3, LOAM_U8, 0},
                           .normal = {pixels[1], SIDE, SIDE, 3, LOAM_U8, 0},
                           .orm = {pixels[2], SIDE, SIDE, 3, LOAM_U8, 0}};
    require(loam_world_bake(world, &maps, NULL) == LOAM_OK);
    loam_world_destroy(world);
    loam_surface_destroy(surface);
}

static void load(const void *bytes, size_t size, int needed_width, bool unchecked) {
    loam_saved_material_desc desc = {sizeof desc,  bytes,          size,
                                     needed_width, .borrow = true, .unchecked = unchecked};
    loam_error error = {0};
    loam_material *material;
    if (!fuzz_succeeded(loam_material_load(fuzz_context(), &desc, &material, &error), &error))
        return;
    loam_material_info info = {.struct_size = sizeof info};
    loam_material_describe(material, &info);
    require(info.first_level < info.levels);
    uint16_t texel[4];
    loam_image last = {texel, 1, 1, 4, LOAM_U16, 0};
    require(loam_material_read(material, LOAM_TEXTURE_RELIEF, info.levels - 1, &last, NULL) ==
            LOAM_OK);
    bake(material, size % 2 ? LOAM_TILING_REPEAT : LOAM_TILING_HISTOGRAM);
    loam_material_destroy(material);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    loam_saved_header *header = malloc(size + !size);
    require(header);
    memcpy(header, data, size);
    load(header, size, 0, false);
    /* No change to a header would pass its checksum, though one made on purpose could. */
    if (size >= sizeof *header) {
        header->sum = loam_saved_header_sum(header);
        load(header, size, (int)(size % 3), true);
    }
    free(header);
    return 0;
}
