/* A batch's input is one buffer: the blend's and the layers' constants, the materials' sizes, a
 * header for each block, then each block's slots, points and weights. blend.comp reads what is
 * written here. */
#include "batch.h"

#include <string.h>

/* Offsets count the elements of the shader's arrays: quads, words or halves of words. */
typedef struct block_header {
    int32_t width, height, pitch, slot_count;
    int32_t first[2];
    float pixel[2];
    int32_t slots, points, weights, bands;
    int32_t output, output_pitch, shares, frame;
} block_header;

typedef struct slot_header {
    LoamOrigin origins[3];
    int32_t layer, unused[3];
} slot_header;

/* In the shader a layer's last field, its material, is an int with no padding before it, and std140
 * rounds the size up. */
typedef struct packed_layer {
#define LAYER(name, integer) 0,
#define BLEND(name, integer)
    int32_t fields[sizeof((char[]){
#include "world/constants.inc"
    })];
} packed_layer;
#define LAYER_BYTES ((sizeof(packed_layer) + 15) / 16 * 16)

_Static_assert(sizeof(LoamBlend) <= LOAM_BLEND_BYTES, "room for the blend");
_Static_assert(sizeof(block_header) == 64 && sizeof(slot_header) == 64, "four quads each");
_Static_assert(LOAM_UNIFORM_BYTES / LAYER_BYTES >= LOAM_UNIFORM_LAYERS, "uniform buffer");

static size_t align(size_t bytes) {
    return (bytes + 127) / 128 * 128;
}

void loam_batch_init(loam_batch *batch, loam_vulkan *vulkan, const loam_textures *textures) {
    *batch = (loam_batch){.vulkan = vulkan, .textures = textures};
    loam_monitor_init(&batch->monitor);
}

void loam_batch_release(loam_batch *batch) {
    const loam_vulkan *vulkan = batch->vulkan;
    vulkan->vk.DestroyDescriptorPool(vulkan->device, batch->pool, NULL);
    vulkan->vk.DestroyBufferView(vulkan->device, batch->heights, NULL);
    loam_device_buffer_release(vulkan, &batch->upload);
    loam_device_buffer_release(vulkan, &batch->input);
    loam_device_buffer_release(vulkan, &batch->output);
    loam_monitor_release(&batch->monitor);
}

size_t loam_batch_guess_input(const loam_batch_shape *shape) {
    const loam_world *world = shape->world;
    size_t slots = (size_t)LOAM_MIN(world->info.layer_count, 4);
    size_t bands = (size_t)world->info.weight_bands, planes = (size_t)world->frame;
    size_t overlay = loam_world_overlays(world).any ? LOAM_OVERLAY_PLANES : 0;
    size_t guess =
        shape->pixels * (4 * planes + 2 * (slots * bands + overlay)) + shape->blocks * 512;
    /* Every device can bind 128 MiB, of which the headers may take 5. */
    return LOAM_MIN(guess, (size_t)120 << 20);
}

static loam_status create_set(loam_batch *batch, loam_error *error) {
    const loam_vulkan *vulkan = batch->vulkan;
    const char *doing = "making descriptors";
    VkDescriptorPoolSize sizes[LOAM_BINDING_COUNT];
    for (int i = 0; i < LOAM_BINDING_COUNT; i++)
        sizes[i] = loam_pipeline_binding(i);
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = LOAM_BINDING_COUNT,
                                       .pPoolSizes = sizes};
    if (!batch->pool)
        LOAM_VK_CREATE(CreateDescriptorPool, &pool, batch->pool, doing);
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = batch->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &vulkan->set_layout};
    if (!batch->set)
        LOAM_VK_TRY(vulkan->vk.AllocateDescriptorSets(vulkan->device, &set, &batch->set), doing);
    return LOAM_OK;
}

static void write_set(const loam_batch *batch) {
    const loam_vulkan *vulkan = batch->vulkan;
    const loam_textures *textures = batch->textures;
    const VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    VkDescriptorImageInfo images[LOAM_TEXTURE_TABLE + 1][LOAM_STACKS];
    for (int texture = 0; texture < LOAM_TEXTURE_TABLE; texture++) {
        for (int i = 0; i < LOAM_STACKS; i++) {
            const loam_device_image *stack = textures->stacks[i < textures->packing.count ? i : 0];
            images[texture][i] =
                (VkDescriptorImageInfo){vulkan->repeat, stack[texture].view, layout};
        }
    }
    images[LOAM_TEXTURE_TABLE][0] =
        (VkDescriptorImageInfo){vulkan->clamp, textures->tables.view, layout};
    VkDescriptorBufferInfo uniforms = {batch->input.buffer, LOAM_BLEND_BYTES, LOAM_UNIFORM_BYTES};
    VkDescriptorBufferInfo whole = {batch->input.buffer, 0, VK_WHOLE_SIZE};
    VkDescriptorBufferInfo input = {batch->input.buffer, LOAM_BLEND_BYTES, VK_WHOLE_SIZE};
    VkDescriptorBufferInfo output = {batch->output.buffer, 0, VK_WHOLE_SIZE};

    /* Of the three pointers, Vulkan reads the one that suits the type. */
    VkWriteDescriptorSet writes[LOAM_BINDING_COUNT];
    for (int i = 0; i < LOAM_BINDING_COUNT; i++)
        writes[i] =
            (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = batch->set,
                                   .dstBinding = (uint32_t)i,
                                   .descriptorCount = loam_pipeline_binding(i).descriptorCount,
                                   .descriptorType = loam_pipeline_binding(i).type,
                                   .pImageInfo = i <= LOAM_BINDING_TABLE ? images[i] : NULL,
                                   .pBufferInfo = &input,
                                   .pTexelBufferView = &batch->heights};
    writes[LOAM_BINDING_UNIFORMS].pBufferInfo = &uniforms;
    writes[LOAM_BINDING_WORDS].pBufferInfo = &whole;
    writes[LOAM_BINDING_OUTPUT].pBufferInfo = &output;
    vulkan->vk.UpdateDescriptorSets(vulkan->device, LOAM_BINDING_COUNT, writes, 0, NULL);
}

static loam_status make_room(loam_batch *batch, loam_error *error) {
    const loam_vulkan *vulkan = batch->vulkan;
    const loam_batch_shape *shape = &batch->shape;
    batch->sizes_at = (size_t)shape->world->info.layer_count * LAYER_BYTES;
    batch->blocks_at = align(batch->sizes_at + 4 * (size_t)batch->textures->packing.slice_count);
    batch->data_at = align(batch->blocks_at + shape->blocks * sizeof(block_header));
    size_t input =
        LOAM_BLEND_BYTES + LOAM_MAX(batch->data_at + align(shape->input), LOAM_UNIFORM_BYTES);
    size_t output = 0;
    for (int i = 0; i < LOAM_OUTPUT_COUNT; i++) {
        batch->outputs_at[i] = output;
        if (shape->outputs >> i & 1)
            output += align(shape->pixels * loam_output_bytes(i));
    }
    batch->shares_at = output;
    output += 4 * shape->shares;

    const VkPhysicalDeviceLimits *limits = &vulkan->properties.limits;
    size_t heights = shape->outputs >> LOAM_OUTPUT_HEIGHT & 1 ? shape->pixels : 1;
    if (heights > limits->maxTexelBufferElements)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "%s writes the heights of %u texels at a time, and these are %zu: take "
                         "fewer pages in one call, or leave out the height image",
                         vulkan->properties.deviceName, (unsigned)limits->maxTexelBufferElements,
                         heights);
    if (LOAM_MAX(input, output) > LOAM_MIN(limits->maxStorageBufferRange, (uint32_t)INT32_MAX))
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "%zu pixels need a buffer of %zu MiB, which is more than %s can bind: "
                         "take fewer at a time, or use the CPU",
                         shape->pixels, LOAM_MAX(input, output) >> 20,
                         vulkan->properties.deviceName);

    vulkan->vk.DestroyBufferView(vulkan->device, batch->heights, NULL);
    batch->heights = VK_NULL_HANDLE;
    LOAM_TRY(loam_device_buffer_reserve(vulkan, &batch->upload, input, true, error));
    LOAM_TRY(loam_device_buffer_reserve(vulkan, &batch->input, input, false, error));
    LOAM_TRY(loam_device_buffer_reserve(vulkan, &batch->output, output, false, error));
    batch->body = (char *)batch->upload.mapped + LOAM_BLEND_BYTES;
    VkBufferViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = batch->output.buffer,
                                   .format = VK_FORMAT_R16_UINT,
                                   .range = 2 * heights};
    LOAM_VK_CREATE(CreateBufferView, &view, batch->heights, "making a buffer");
    return LOAM_OK;
}

static void note_features(loam_pipeline_key *key, const LoamLayer *layer) {
    int32_t *values = key->values;
    values[LOAM_KEY_TILINGS] |= 1 << layer->tiling;
    values[LOAM_KEY_PROJECTIONS] |= 1 << layer->projection;
    values[LOAM_KEY_RELIEF] = LOAM_MAX(values[LOAM_KEY_RELIEF], layer->reads_relief);
    values[LOAM_KEY_USES] |=
        (layer->cosine != 1 ? LOAM_USES_TURNED_LAYERS : 0) |
        (layer->rotate ? LOAM_USES_TURNED_TILES : 0) | (layer->wrap_u > 0 ? LOAM_USES_WRAP : 0) |
        (layer->macro_tint > 0 || layer->macro_roughness > 0 ? LOAM_USES_MACRO : 0) |
        (layer->chroma_cosine != 0 || layer->chroma_sine != 0 ? LOAM_USES_CHROMA : 0) |
        (layer->patches > 0 ? LOAM_USES_PATCHES : 0) | (layer->lip > 0 ? LOAM_USES_THICKNESS : 0) |
        (layer->mapped > 0 ? LOAM_USES_COLOR_MAP : 0) | (layer->nearest ? LOAM_USES_NEAREST : 0) |
        (layer->twin ? LOAM_USES_TWINS : 0) | (layer->far_amount > 0 ? LOAM_USES_FAR : 0) |
        (layer->reads_surface ? LOAM_USES_SURFACE : 0);
}

static void write_layers(loam_batch *batch) {
    const loam_batch_shape *shape = &batch->shape;
    const loam_world *world = shape->world;
    const loam_textures *textures = batch->textures;
    memcpy(batch->upload.mapped, &world->blend, sizeof world->blend);
    batch->key = (loam_pipeline_key){{0}};
    bool banded = world->blend.method == LOAM_METHOD_SETTLE && world->blend.bands > 0;
    batch->key.values[LOAM_KEY_VARIANT] = banded ? 0 : 1 + world->blend.method;
    batch->key.values[LOAM_KEY_STACKS] = textures->packing.count;
    batch->key.values[LOAM_KEY_USES] =
        (world->info.layer_count > LOAM_UNIFORM_LAYERS ? LOAM_USES_MANY_LAYERS : 0) |
        (textures->packing.mixed ? LOAM_USES_MIXED_STACK : 0) |
        (shape->shares ? LOAM_USES_SHARES : 0) | (world->puddles ? LOAM_USES_PUDDLES : 0) |
        (int)shape->outputs * LOAM_USES_OUTPUT;
    for (int i = 0; i < world->info.layer_count; i++) {
        LoamLayer layer = loam_world_constants(world, i, shape->maps);
        int32_t handle = loam_textures_handle(textures, layer.material);
        char *at = batch->body + (size_t)i * LAYER_BYTES;
        memcpy(at, &layer, sizeof(packed_layer));
        memcpy(at + sizeof(packed_layer) - sizeof handle, &handle, sizeof handle);
        note_features(&batch->key, &layer);
    }
    uint32_t *sizes = (uint32_t *)(batch->body + batch->sizes_at);
    for (int i = 0; i < textures->packing.slice_count; i++)
        sizes[i] = (uint32_t)textures->packing.slices[i].width |
                   (uint32_t)textures->packing.slices[i].height << 16;
}

loam_status loam_batch_begin(loam_batch *batch, const loam_batch_shape *shape, loam_error *error) {
    batch->shape = *shape;
    batch->blocks = batch->input_used = batch->shares_used = 0;
    batch->input_refused = batch->shares_refused = 0;
    LOAM_TRY(make_room(batch, error));
    LOAM_TRY(create_set(batch, error));
    write_set(batch);
    write_layers(batch);
    return LOAM_OK;
}

bool loam_batch_add(loam_batch *batch, const loam_block *block, loam_placed *placed) {
    size_t plane = (size_t)block->pitch * (size_t)block->height, count = (size_t)block->slot_count;
    size_t slot_bytes = align(count * sizeof(slot_header));
    size_t point_bytes = (size_t)block->frame * plane * sizeof(float);
    size_t weight_bytes = count > 1 ? (size_t)block->bands * plane * sizeof(uint16_t) : 0;
    size_t overlay_bytes = block->overlay ? LOAM_OVERLAY_PLANES * plane * sizeof(uint16_t) : 0;
    size_t bytes = align(slot_bytes + point_bytes + count * weight_bytes + overlay_bytes);
    size_t shares = batch->shape.shares ? count * plane : 0;

    loam_monitor_enter(&batch->monitor);
    size_t number = batch->blocks;
    placed->slots = batch->data_at + batch->input_used;
    placed->shares = batch->shares_at + 4 * batch->shares_used;
    bool fits = batch->input_used + bytes <= batch->shape.input &&
                batch->shares_used + shares <= batch->shape.shares;
    batch->blocks += fits;
    *(fits ? &batch->input_used : &batch->input_refused) += bytes;
    *(fits ? &batch->shares_used : &batch->shares_refused) += shares;
    batch->key.values[LOAM_KEY_FRAMES] |= 1 << block->frame;
    loam_monitor_leave(&batch->monitor);
    if (!fits)
        return false;

    char *upload = batch->body;
    size_t points = placed->slots + slot_bytes, weights = points + point_bytes;
    ((block_header *)(upload + batch->blocks_at))[number] =
        (block_header){.width = block->width,
                       .height = block->height,
                       .pitch = block->pitch,
                       .slot_count = block->slot_count,
                       .first = {block->first[0], block->first[1]},
                       .pixel = {block->pixel[0], block->pixel[1]},
                       .slots = (int32_t)(placed->slots / 16),
                       .points = (int32_t)(points / 4),
                       .weights = (int32_t)(weights / 2),
                       .bands = block->bands,
                       .output = (int32_t)placed->pixel,
                       .output_pitch = placed->pitch,
                       .shares = (int32_t)(placed->shares / 4),
                       .frame = block->frame};
    if (point_bytes)
        memcpy(upload + points, block->points, point_bytes);
    if (overlay_bytes)
        memcpy(upload + weights + count * weight_bytes, block->overlay, overlay_bytes);
    for (size_t i = 0; i < count; i++) {
        slot_header slot = {.layer = block->slots[i].layer};
        memcpy(slot.origins, block->slots[i].origins, sizeof slot.origins);
        ((slot_header *)(upload + placed->slots))[i] = slot;
        if (weight_bytes)
            memcpy(upload + weights + i * weight_bytes, block->slots[i].weights, weight_bytes);
    }
    return true;
}

bool loam_batch_full(loam_batch *batch) {
    loam_monitor_enter(&batch->monitor);
    bool full = batch->input_refused > 0;
    loam_monitor_leave(&batch->monitor);
    return full;
}

int loam_batch_layer(const loam_batch *batch, const loam_placed *placed, int slot) {
    return ((const slot_header *)(batch->body + placed->slots))[slot].layer;
}

loam_status loam_batch_end(loam_batch *batch, loam_error *error) {
    return loam_pipeline_get(batch->vulkan, &batch->key, &batch->pipeline, error);
}

void loam_batch_record_upload(const loam_batch *batch, VkCommandBuffer commands) {
    VkBufferCopy copy = {0, 0, LOAM_BLEND_BYTES + batch->data_at + batch->input_used};
    batch->vulkan->vk.CmdCopyBuffer(commands, batch->upload.buffer, batch->input.buffer, 1, &copy);
    loam_commands_barrier(batch->vulkan, commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                          VK_ACCESS_TRANSFER_WRITE_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                          VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT);
}

void loam_batch_record_blend(const loam_batch *batch, VkCommandBuffer commands) {
    const loam_vulkan *vulkan = batch->vulkan;
    loam_push_constants constants = {(int32_t)(batch->sizes_at / 4),
                                     (int32_t)(batch->blocks_at / 16),
                                     (int32_t)(batch->outputs_at[LOAM_OUTPUT_COLOR] / 4),
                                     (int32_t)(batch->outputs_at[LOAM_OUTPUT_NORMAL] / 4),
                                     (int32_t)(batch->outputs_at[LOAM_OUTPUT_ORM] / 4)};
    uint32_t side = (uint32_t)batch->shape.side;
    vulkan->vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, batch->pipeline);
    vulkan->vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, vulkan->layout, 0, 1,
                                     &batch->set, 0, NULL);
    vulkan->vk.CmdPushConstants(commands, vulkan->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                sizeof constants, &constants);
    vulkan->vk.CmdDispatch(commands, (side + LOAM_GROUP_WIDTH - 1) / LOAM_GROUP_WIDTH,
                           (side + LOAM_GROUP_HEIGHT - 1) / LOAM_GROUP_HEIGHT,
                           (uint32_t)batch->blocks);
    loam_commands_barrier(vulkan, commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                          VK_ACCESS_SHADER_WRITE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                          VK_ACCESS_TRANSFER_READ_BIT);
}
