/* Bakes a rectangle of any size in batches of a fixed size. */
#include "world.h"

#include "base/image.h"

#include <string.h>

enum {
    TIMESTAMPS = 4 /* before the upload, and after it, the blend and the download */
};

/* A block of a batch. */
typedef struct entry {
    int64_t index; /* in the plan */
    bool fitted;
    loam_block block; /* what it points to is gone */
    loam_placed placed;
} entry;

typedef struct turn {
    struct bake *bake;
    loam_lane *lane;
    entry *entries;
    size_t count;
} turn;

typedef struct bake {
    loam_vulkan *vulkan;
    loam_plan plan;
    const loam_image *images[LOAM_OUTPUT_COUNT];
    loam_batch_shape shape;
    turn turns[2];
    int64_t started, finished; /* blocks */
    loam_vulkan_timing timing;
} bake;

static loam_status build_block(void *data, loam_arena *arena, int64_t number, loam_error *error) {
    const turn *t = data;
    entry *e = &t->entries[number];
    loam_batch *batch = &t->lane->batch;
    if (loam_batch_full(batch))
        return LOAM_OK;
    LOAM_TRY(loam_plan_block(&t->bake->plan, e->index, arena, &e->block, error));
    /* Side by side, so that a row of neighbours comes back in one piece. */
    int pitch = loam_pad(batch->shape.side);
    e->placed.pixel = (size_t)number * (size_t)pitch;
    e->placed.pitch = (int)t->count * pitch;
    e->fitted = loam_batch_add(batch, &e->block, &e->placed);
    return LOAM_OK;
}

/* Takes the blocks that did not fit the batch before, then new ones. */
static loam_status fill(turn *t, const turn *before, loam_error *error) {
    bake *job = t->bake;
    loam_batch *batch = &t->lane->batch;
    t->count = 0;
    for (size_t i = 0; i < before->count; i++)
        if (!before->entries[i].fitted)
            t->entries[t->count++] = (entry){.index = before->entries[i].index};
    while (t->count < job->shape.blocks && job->started < job->plan.block_count)
        t->entries[t->count++] = (entry){.index = job->started++};
    while (t->count > 0) {
        LOAM_TRY(loam_batch_begin(batch, &job->shape, error));
        LOAM_TRY(loam_parallel_arenas(job->vulkan->context, (int64_t)t->count, build_block, t, NULL,
                                      error));
        if (batch->blocks > 0)
            return loam_batch_end(batch, error);
        /* One block alone has more layers than the batch has room for. */
        job->shape.input =
            LOAM_MAX(job->shape.input, LOAM_MIN(batch->input_refused, 2 * job->shape.input));
        job->shape.shares =
            LOAM_MAX(job->shape.shares, LOAM_MIN(batch->shares_refused, 2 * job->shape.shares));
    }
    return LOAM_OK;
}

static void stamp(const turn *t, uint32_t index) {
    if (t->lane->timestamps)
        t->bake->vulkan->vk.CmdWriteTimestamp(t->lane->commands.buffer,
                                              VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                              t->lane->timestamps, index);
}

static void record_download(const turn *t) {
    const loam_vulkan *vulkan = t->bake->vulkan;
    const loam_lane *lane = t->lane;
    const loam_batch *batch = &lane->batch;
    size_t pixels = t->count * (batch->shape.pixels / batch->shape.blocks);
    VkBufferCopy copies[LOAM_OUTPUT_COUNT + 1];
    uint32_t count = 0;
    for (int i = 0; i < LOAM_OUTPUT_COUNT; i++)
        if (batch->shape.outputs >> i & 1)
            copies[count++] = (VkBufferCopy){batch->outputs_at[i], batch->outputs_at[i],
                                             pixels * loam_output_bytes(i)};
    if (batch->shares_used)
        copies[count++] =
            (VkBufferCopy){batch->shares_at, batch->shares_at, 4 * batch->shares_used};
    vulkan->vk.CmdCopyBuffer(lane->commands.buffer, batch->output.buffer, lane->download.buffer,
                             count, copies);
    loam_commands_barrier(vulkan, lane->commands.buffer, VK_PIPELINE_STAGE_TRANSFER_BIT,
                          VK_ACCESS_TRANSFER_WRITE_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                          VK_ACCESS_HOST_READ_BIT);
}

static loam_status submit(const turn *t, loam_error *error) {
    loam_vulkan *vulkan = t->bake->vulkan;
    loam_lane *lane = t->lane;
    LOAM_TRY(
        loam_device_buffer_reserve(vulkan, &lane->download, lane->batch.output.size, true, error));
    VkQueryPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = TIMESTAMPS};
    if (vulkan->timestamp_bits && !lane->timestamps)
        LOAM_VK_CREATE(CreateQueryPool, &pool, lane->timestamps, "making a timer");
    LOAM_TRY(loam_commands_begin(vulkan, &lane->commands, error));
    if (lane->timestamps)
        vulkan->vk.CmdResetQueryPool(lane->commands.buffer, lane->timestamps, 0, TIMESTAMPS);
    stamp(t, 0);
    loam_batch_record_upload(&lane->batch, lane->commands.buffer);
    stamp(t, 1);
    loam_batch_record_blend(&lane->batch, lane->commands.buffer);
    stamp(t, 2);
    record_download(t);
    stamp(t, 3);
    return loam_commands_submit(vulkan, &lane->commands, error);
}

static void unpack_pixels(const char *from, size_t bytes, int count, const loam_image *image, int x,
                          int y) {
    char *to = loam_image_at(image, x, y);
    if (image->channels != 3) {
        memcpy(to, from, (size_t)count * bytes);
        return;
    }
    /* Each store's fourth byte is overwritten by the next. */
    ptrdiff_t last = count - 1;
    for (ptrdiff_t i = 0; i < last; i++)
        memcpy(to + 3 * i, from + 4 * i, 4);
    memcpy(to + 3 * last, from + 4 * last, 3);
}

/* Whether `next` goes on from the end of `e`, both in the download and in the images. */
static bool continues(const entry *e, const entry *next) {
    return next->fitted && next->block.y == e->block.y &&
           next->block.x == e->block.x + e->block.width &&
           next->placed.pixel == e->placed.pixel + (size_t)e->block.width;
}

/* One row of every block. */
static loam_status unpack_row(void *data, int worker, int64_t row, loam_error *error) {
    (void)worker;
    (void)error;
    const turn *t = data;
    const loam_batch *batch = &t->lane->batch;
    const char *download = t->lane->download.mapped;
    for (const entry *e = t->entries, *end = e + t->count; e < end; e++) {
        const entry *first = e;
        if (!e->fitted || row >= e->block.height)
            continue;
        while (e + 1 < end && continues(e, e + 1))
            e++;
        int x = first->block.x, count = e->block.x + e->block.width - x;
        size_t pixel = first->placed.pixel + (size_t)(row * first->placed.pitch);
        for (int i = 0; i < LOAM_OUTPUT_COUNT; i++)
            if (batch->shape.outputs >> i & 1)
                unpack_pixels(download + batch->outputs_at[i] + pixel * loam_output_bytes(i),
                              loam_output_bytes(i), count, t->bake->images[i], x,
                              first->block.y + (int)row);
    }
    return LOAM_OK;
}

static void unpack_share(const loam_block *block, const float *from, const loam_image *image) {
    for (int y = 0; image->pixels && y < block->height; y++) {
        char *to = loam_image_at(image, block->x, block->y + y);
        for (int x = 0; x < block->width; x++) {
            float share = from[y * block->pitch + x];
            uint16_t value = (uint16_t)(LOAM_CLAMP(share, 0.0f, 1.0f) * 65535.0f + 0.5f);
            memcpy(to + 2 * x, &value, sizeof value);
        }
    }
}

static loam_status unpack_shares(void *data, int worker, int64_t number, loam_error *error) {
    (void)worker;
    (void)error;
    const turn *t = data;
    const entry *e = &t->entries[number];
    const loam_batch *batch = &t->lane->batch;
    const char *download = t->lane->download.mapped;
    for (int slot = 0; e->fitted && slot < e->block.slot_count; slot++)
        unpack_share(&e->block,
                     (const float *)(download + e->placed.shares) +
                         slot * e->block.pitch * e->block.height,
                     &t->bake->plan.desc.shares[loam_batch_layer(batch, &e->placed, slot)]);
    return LOAM_OK;
}

static loam_status add_times(const turn *t, loam_error *error) {
    const loam_vulkan *vulkan = t->bake->vulkan;
    loam_vulkan_timing *timing = &t->bake->timing;
    timing->batches++;
    if (!t->lane->timestamps)
        return LOAM_OK;
    uint64_t ticks[TIMESTAMPS];
    LOAM_VK_TRY(vulkan->vk.GetQueryPoolResults(vulkan->device, t->lane->timestamps, 0, TIMESTAMPS,
                                               sizeof ticks, ticks, sizeof ticks[0],
                                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                "reading its timer");
    uint64_t mask = UINT64_MAX >> (64 - vulkan->timestamp_bits);
    double tick = vulkan->properties.limits.timestampPeriod * 1e-9;
    timing->blend += (double)((ticks[2] - ticks[1]) & mask) * tick;
    timing->transfer += (double)((ticks[1] - ticks[0] + ticks[3] - ticks[2]) & mask) * tick;
    return LOAM_OK;
}

static loam_status empty(turn *t, loam_error *error) {
    bake *job = t->bake;
    LOAM_TRY(loam_commands_wait(job->vulkan, &t->lane->commands, error));
    LOAM_TRY(add_times(t, error));
    const loam_context *context = job->vulkan->context;
    LOAM_TRY(loam_parallel(context, job->shape.side, unpack_row, t, NULL, error));
    if (job->shape.shares)
        LOAM_TRY(loam_parallel(context, (int64_t)t->count, unpack_shares, t, NULL, error));
    job->finished += (int64_t)t->lane->batch.blocks;
    const loam_progress *progress = &job->plan.desc.progress;
    double done = (double)job->finished / (double)job->plan.block_count;
    if (progress->report && !progress->report(progress->user, done))
        return loam_cancelled(error);
    return LOAM_OK;
}

static loam_status run(bake *job, loam_error *error) {
    /* A bake that failed may have left work behind. */
    for (int i = 0; i < 2; i++)
        LOAM_TRY(loam_commands_wait(job->vulkan, &job->turns[i].lane->commands, error));
    for (int i = 0; job->finished < job->plan.block_count; i = 1 - i) {
        turn *t = &job->turns[i], *before = &job->turns[1 - i];
        LOAM_TRY(fill(t, before, error));
        if (t->count > 0)
            LOAM_TRY(submit(t, error));
        if (before->count > 0)
            LOAM_TRY(empty(before, error));
    }
    return LOAM_OK;
}

static void choose_shape(bake *job, int batch_pixels) {
    const loam_plan *plan = &job->plan;
    const loam_bake_desc *desc = &plan->desc;
    loam_batch_shape *shape = &job->shape;
    job->images[LOAM_OUTPUT_HEIGHT] = &desc->height;
    job->images[LOAM_OUTPUT_COLOR] = &desc->color;
    job->images[LOAM_OUTPUT_NORMAL] = &desc->normal;
    job->images[LOAM_OUTPUT_ORM] = &desc->orm;
    *shape = (loam_batch_shape){.world = plan->world, .maps = plan->maps, .side = plan->side};
    for (int i = 0; i < LOAM_OUTPUT_COUNT; i++)
        shape->outputs |= job->images[i]->pixels ? 1u << i : 0;

    /* Room for the shares of four layers a pixel more than doubles the output. */
    int area = loam_pad(plan->side) * plan->side;
    uint32_t pixels = (uint32_t)batch_pixels / (desc->shares ? 4 : 1);
    /* Heights go through a texel buffer, which on some devices ends at the largest block's area. */
    if (desc->height.pixels)
        pixels = LOAM_MIN(pixels, job->vulkan->properties.limits.maxTexelBufferElements);
    int most = LOAM_CLAMP((int)pixels / area, 1, LOAM_MAX_BATCH_BLOCKS);
    shape->blocks = (size_t)LOAM_MIN(plan->block_count, most);
    shape->pixels = shape->blocks * (size_t)area;
    shape->input = loam_batch_guess_input(shape);
    if (desc->shares)
        shape->shares = shape->pixels * (size_t)LOAM_MIN(plan->world->info.layer_count, 4);
}

loam_status loam_vulkan_bake(loam_vulkan_world *world, const loam_bake_desc *desc,
                             loam_vulkan_timing *timing, loam_error *error) {
    if (!world)
        return loam_invalid(error, "the world is NULL");
    bake job = {.vulkan = world->vulkan};
    if (timing)
        loam_desc_write(timing, &job.timing, sizeof job.timing);
    LOAM_TRY(loam_plan_init(&job.plan, world->world, desc, error));
    /* The CPU bakes what needs no blend, and the two maps that the shader does not write. */
    const loam_bake_desc *asked = &job.plan.desc;
    if (!job.plan.blends || asked->displacement.pixels || asked->puddles.pixels)
        return loam_world_bake(world->world, desc, error);

    choose_shape(&job, world->batch_pixels);
    const loam_context *context = world->vulkan->context;
    entry *entries = loam_allocate_zeroed(context, 2 * job.shape.blocks, sizeof *entries);
    if (!entries)
        return loam_no_memory(error);
    for (int i = 0; i < 2; i++)
        job.turns[i] = (turn){&job, &world->lanes[i], entries + (size_t)i * job.shape.blocks, 0};
    loam_status status = run(&job, error);
    loam_context_release(context, entries);
    if (timing)
        loam_desc_write(timing, &job.timing, sizeof job.timing);
    return status;
}
