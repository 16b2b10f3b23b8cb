/* Materials of one size share texture arrays, so any number of them takes few descriptors. Where
 * there are more sizes than stacks, the smallest materials share the last stack, each in the corner
 * of its mips, and the shader filters those itself. */
#include "textures.h"

#include "world/world.h"

enum {
    STAGING_BYTES = 32 << 20,
    MOST_PIECES = 512
};

int loam_textures_handle(const loam_textures *textures, const loam_material *material) {
    const loam_array_slice *slices = textures->packing.slices;
    int i = loam_arrays_find(&textures->packing, material);
    return i < 0 ? -1 : slices[i].array | slices[i].index << 3 | i << 11;
}

static loam_status check_sizes(const loam_vulkan *vulkan, const loam_world *world,
                               const loam_arrays *packing, loam_error *error) {
    uint32_t limit = vulkan->properties.limits.maxImageDimension2D;
    for (int i = 0; i < world->info.layer_count; i++) {
        const loam_array_slice *slice =
            &packing->slices[loam_arrays_find(packing, world->layers[i].material)];
        if ((uint32_t)LOAM_MAX(slice->width, slice->height) > limit)
            return loam_fail(error, LOAM_ERROR_LIMIT,
                             "the material of layer %d is %d x %d, and the textures of %s end at "
                             "%u a side: use a smaller one, or the CPU",
                             i + 1, slice->width, slice->height, vulkan->properties.deviceName,
                             (unsigned)limit);
    }
    return LOAM_OK;
}

static loam_status create_images(const loam_vulkan *vulkan, loam_textures *textures,
                                 loam_error *error) {
    for (int i = 0; i < textures->packing.count; i++) {
        const loam_array *array = &textures->packing.arrays[i];
        for (int texture = 0; texture < LOAM_TEXTURE_TABLE; texture++) {
            loam_device_image_desc desc = {loam_texture_format(texture),
                                           array->width,
                                           array->height,
                                           array->count,
                                           array->levels,
                                           false};
            LOAM_TRY(loam_device_image_create(vulkan, desc, &textures->stacks[i][texture], error));
        }
    }
    loam_device_image_desc tables = {loam_texture_format(LOAM_TEXTURE_TABLE), LOAM_TABLE_WIDTH,
                                     LOAM_TABLE_HEIGHT, .layers = textures->packing.slice_count};
    return loam_device_image_create(vulkan, tables, &textures->tables, error);
}

/* One level of one texture of one material. */
typedef struct piece {
    int number, texture, level, width, height;
    size_t offset; /* in the staging buffer */
} piece;

typedef struct upload {
    loam_vulkan *vulkan;
    const loam_textures *textures;
    loam_commands commands;
    loam_device_buffer staging;
    piece pieces[MOST_PIECES];
    int count;
    size_t used;
} upload;

static void change_layouts(const upload *up, bool filled) {
    const loam_textures *textures = up->textures;
    VkImageMemoryBarrier barriers[LOAM_STACKS * LOAM_TEXTURE_TABLE + 1];
    int count = textures->packing.count * LOAM_TEXTURE_TABLE + 1;
    for (int i = 0; i < count; i++) {
        const loam_device_image *image = &textures->tables;
        if (i + 1 < count)
            image = &textures->stacks[i / LOAM_TEXTURE_TABLE][i % LOAM_TEXTURE_TABLE];
        barriers[i] = (VkImageMemoryBarrier){
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .srcAccessMask = filled ? VK_ACCESS_TRANSFER_WRITE_BIT : 0,
            .dstAccessMask = filled ? VK_ACCESS_SHADER_READ_BIT : VK_ACCESS_TRANSFER_WRITE_BIT,
            .oldLayout = filled ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_UNDEFINED,
            .newLayout = filled ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
                                : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = image->image,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                 VK_REMAINING_ARRAY_LAYERS}};
    }
    up->vulkan->vk.CmdPipelineBarrier(up->commands.buffer, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      filled ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                             : VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      0, 0, NULL, 0, NULL, (uint32_t)count, barriers);
}

static loam_status stage_piece(void *data, int worker, int64_t index, loam_error *error) {
    (void)worker;
    const upload *up = data;
    const piece *p = &up->pieces[index];
    loam_image image = {(char *)up->staging.mapped + p->offset,
                        p->width,
                        p->height,
                        4,
                        p->texture < LOAM_TEXTURE_RELIEF ? LOAM_U8 : LOAM_U16,
                        0};
    return loam_material_read(up->textures->packing.slices[p->number].material, p->texture,
                              p->level, &image, error);
}

/* Sends the pieces so far, and begins the commands again unless they were the last. */
static loam_status flush(upload *up, bool last, loam_error *error) {
    loam_vulkan *vulkan = up->vulkan;
    LOAM_TRY(loam_device_buffer_reserve(vulkan, &up->staging, up->used, true, error));
    LOAM_TRY(loam_parallel(vulkan->context, up->count, stage_piece, up, NULL, error));
    for (const piece *p = up->pieces; p < up->pieces + up->count; p++) {
        const loam_array_slice *entry = &up->textures->packing.slices[p->number];
        bool table = p->texture == LOAM_TEXTURE_TABLE;
        VkImage image = table ? up->textures->tables.image
                              : up->textures->stacks[entry->array][p->texture].image;
        VkBufferImageCopy copy = {
            .bufferOffset = p->offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, (uint32_t)p->level,
                                 (uint32_t)(table ? p->number : entry->index), 1},
            .imageExtent = {(uint32_t)p->width, (uint32_t)p->height, 1}};
        vulkan->vk.CmdCopyBufferToImage(up->commands.buffer, up->staging.buffer, image,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    }
    if (last)
        change_layouts(up, true);
    up->count = 0;
    up->used = 0;
    LOAM_TRY(loam_commands_submit(vulkan, &up->commands, error));
    LOAM_TRY(loam_commands_wait(vulkan, &up->commands, error));
    return last ? LOAM_OK : loam_commands_begin(vulkan, &up->commands, error);
}

static loam_status add_piece(upload *up, piece p, loam_error *error) {
    size_t bytes = (size_t)p.width * (size_t)p.height * (p.texture < LOAM_TEXTURE_RELIEF ? 4 : 8);
    if (up->count == MOST_PIECES || (up->count > 0 && up->used + bytes > STAGING_BYTES))
        LOAM_TRY(flush(up, false, error));
    p.offset = up->used;
    up->pieces[up->count++] = p;
    up->used += (bytes + 63) / 64 * 64;
    return LOAM_OK;
}

static loam_status send_all(upload *up, loam_error *error) {
    LOAM_TRY(loam_commands_begin(up->vulkan, &up->commands, error));
    change_layouts(up, false);
    for (int i = 0; i < up->textures->packing.slice_count; i++) {
        const loam_array_slice *entry = &up->textures->packing.slices[i];
        for (int level = 0; level < entry->levels; level++) {
            int width = LOAM_MAX(entry->width >> level, 1);
            int height = LOAM_MAX(entry->height >> level, 1);
            for (int texture = 0; texture < LOAM_TEXTURE_TABLE; texture++)
                LOAM_TRY(add_piece(up, (piece){i, texture, level, width, height, 0}, error));
        }
        piece table = {i, LOAM_TEXTURE_TABLE, 0, LOAM_TABLE_WIDTH, LOAM_TABLE_HEIGHT, 0};
        LOAM_TRY(add_piece(up, table, error));
    }
    return flush(up, true, error);
}

loam_status loam_textures_upload(loam_vulkan *vulkan, const loam_world *world,
                                 loam_textures *textures, loam_error *error) {
    loam_arrays_group(world->rules.layers, world->info.layer_count, LOAM_STACKS,
                      &textures->packing);
    LOAM_TRY(check_sizes(vulkan, world, &textures->packing, error));
    LOAM_TRY(create_images(vulkan, textures, error));
    upload up = {.vulkan = vulkan, .textures = textures};
    loam_status status = send_all(&up, error);
    loam_commands_release(vulkan, &up.commands);
    loam_device_buffer_release(vulkan, &up.staging);
    return status;
}

void loam_textures_release(const loam_vulkan *vulkan, loam_textures *textures) {
    for (int i = 0; i < textures->packing.count; i++)
        for (int texture = 0; texture < LOAM_TEXTURE_TABLE; texture++)
            loam_device_image_release(vulkan, &textures->stacks[i][texture]);
    loam_device_image_release(vulkan, &textures->tables);
}
