/* A material's life: its checks, its memory and the order of its preparation. */
#include "base/image.h"
#include "base/srgb.h"
#include "material/prepare.h"

#include <string.h>

static loam_status check_maps(loam_material_desc *desc, unsigned *maps, loam_error *error) {
    if (!desc->color.pixels)
        return loam_invalid(error, "the material has no colour map, and that one is required");
    if ((unsigned)desc->mip_filter > LOAM_MIP_FILTER_WIDE)
        return loam_invalid(error, "mip_filter is %d, which is no loam_mip_filter",
                            (int)desc->mip_filter);
    if (desc->needed_width < 0)
        return loam_invalid(error, "needed_width is %d: give texels, or 0 for every mip",
                            desc->needed_width);
    loam_channel color = {.image = desc->color}, normal = {.image = desc->normal, .index = 1};
    /* In the order of the loam_map bits. */
    const struct {
        loam_channel *channel;
        const char *name;
    } all[] = {{&color, "the colour map"},
               {&normal, "the normal map"},
               {&desc->roughness, "the roughness map"},
               {&desc->occlusion, "the occlusion map"},
               {&desc->metalness, "the metalness map"},
               {&desc->height, "the height map"}};
    if (desc->normal.pixels && desc->normal.channels == 1)
        return loam_invalid(error,
                            "the normal map is grey: if it is a bump map, give it as height");
    for (int i = 0; i < LOAM_COUNT(all); i++) {
        LOAM_TRY(loam_channel_check(all[i].channel, all[i].name, error));
        if (all[i].channel->image.pixels)
            *maps |= 1u << i;
    }
    return LOAM_OK;
}

uint64_t loam_material_lay_out(loam_material *material, int needed_width,
                               uint64_t ends[LOAM_MAX_MIPS + 1]) {
    loam_material_info *info = &material->info;
    while (LOAM_MAX(info->width, info->height) >> info->levels)
        info->levels++;
    while (needed_width > 0 && info->width >> (info->first_level + 1) >= needed_width)
        info->first_level++;
    uint32_t *texels = material->texels;
    loam_mip *table = &material->table;
    *table = (loam_mip){LOAM_TABLE_WIDTH, LOAM_TABLE_HEIGHT, {texels}};
    uint64_t used = loam_mip_place(table, 0, table->height + 1);
    table->planes[1] = texels ? texels + used : NULL;
    used += LOAM_TABLE_HEIGHT + 1;
    *ends = used * sizeof *texels;
    for (int level = info->levels - 1; level >= 0; level--) {
        loam_mip *mip = &material->mips[level];
        *mip = (loam_mip){.width = LOAM_MAX(info->width >> level, 1),
                          .height = LOAM_MAX(info->height >> level, 1)};
        if (level < info->first_level)
            continue;
        for (int plane = 0; plane < LOAM_PLANE_COUNT; plane++) {
            if (!loam_material_has_plane(material, plane))
                continue;
            mip->planes[plane] = texels ? texels + used : NULL;
            used += loam_mip_place(mip, 0, mip->height + 1);
        }
        *++ends = used * sizeof *texels;
    }
    return *ends;
}

/* With metalness and spread beside either height, a tap reads just one of the two planes. */
static bool finish_row(void *data, int y, loam_arena *scratch) {
    (void)scratch;
    const loam_mip *mip = data;
    size_t row = loam_mip_place(mip, 0, y), end = row + (size_t)mip->width;
    uint32_t *restrict levelled = mip->planes[LOAM_PLANE_LEVELLED];
    const uint32_t *relief = mip->planes[LOAM_PLANE_RELIEF];
    for (size_t at = row; levelled && at < end; at++)
        levelled[at] |= relief[at] & 0xffff0000u;
    for (int plane = 0; plane < LOAM_PLANE_COUNT; plane++) {
        uint32_t *texels = mip->planes[plane];
        if (texels)
            texels[end] = texels[row];
        if (texels && y == 0)
            memcpy(texels + loam_mip_place(mip, 0, mip->height), texels,
                   (end + 1) * sizeof *texels);
    }
    return true;
}

static size_t float_count(const loam_material_desc *desc) {
    const loam_image *height = &desc->height.image;
    return LOAM_MAX(desc->no_ranks ? 1 : (size_t)desc->color.width * (size_t)desc->color.height,
                    height->pixels ? (size_t)height->width * (size_t)height->height : 1);
}

static bool take_scratch(loam_preparation *job) {
    const loam_material *material = job->material;
    loam_arena *arena = &job->arena;
    job->srgb = LOAM_TAKE(arena, loam_srgb_tables, 1);
    job->moments = loam_arena_take(arena, (size_t)material->info.height, sizeof *job->moments);
    job->floats = LOAM_TAKE(arena, float, float_count(job->desc));
    bool done = job->srgb && job->moments && job->floats;
    for (int level = 0; done && level < material->info.levels; level++) {
        const loam_mip *mip = &material->mips[level];
        loam_mip *samples = &job->samples[level];
        *samples =
            (loam_mip){.width = mip->width, .height = (mip->height - 1) / loam_row_step(mip) + 1};
        done = (job->roughness[level] = LOAM_TAKE(arena, loam_roughness, mip->height)) != NULL;
        /* The table reads the colour of every level, and the leans all of level 0. */
        int last = level == 0 ? LOAM_PLANE_RELIEF : LOAM_PLANE_BLUE_RANK;
        for (int plane = 0; done && level < material->info.first_level && plane <= last; plane++)
            if (loam_material_has_plane(material, plane))
                done = (samples->planes[plane] = LOAM_TAKE(
                            arena, uint32_t, loam_mip_place(samples, 0, samples->height))) != NULL;
    }
    return done;
}

static loam_status prepare(loam_preparation *job) {
    loam_material *material = job->material;
    if (!take_scratch(job))
        return loam_no_memory(job->error);
    loam_srgb_tables_init(job->srgb);
    LOAM_TRY(loam_material_pack(job));
    loam_material_measure(job);
    LOAM_TRY(loam_material_tabulate(job));
    if (!job->desc->no_ranks)
        LOAM_TRY(loam_material_rank(job));
    for (int level = material->info.levels - 1; level >= material->info.first_level; level--) {
        loam_mip *mip = &material->mips[level];
        LOAM_TRY(loam_each_row(job, level == material->info.first_level, loam_mip_size(mip),
                               finish_row, mip));
    }
    return LOAM_OK;
}

void loam_material_summarise(loam_material *material) {
    loam_material_info *info = &material->info;
    memcpy(info->mean_color, material->mean, sizeof info->mean_color);
    info->height_mean = material->mean[LOAM_HEIGHT];
    info->height_deviation = material->deviation[LOAM_HEIGHT];
}

unsigned loam_material_planes(unsigned maps, bool ranks) {
    bool surface = maps & (LOAM_MAP_NORMAL | LOAM_MAP_ROUGHNESS | LOAM_MAP_OCCLUSION);
    bool relief = (maps & (LOAM_MAP_METALNESS | LOAM_MAP_HEIGHT)) || ranks;
    return 1u << LOAM_PLANE_RED_GREEN | 1u << LOAM_PLANE_BLUE_RANK |
           (unsigned)surface << LOAM_PLANE_SURFACE | (unsigned)relief << LOAM_PLANE_RELIEF |
           (maps & LOAM_MAP_HEIGHT ? 1u << LOAM_PLANE_LEVELLED : 0);
}

static loam_status fill(loam_material *material, const loam_material_desc *desc,
                        loam_error *error) {
    uint64_t ends[LOAM_MAX_MIPS + 1];
    uint64_t bytes = loam_material_lay_out(material, desc->needed_width, ends);
    /* The largest materials are more than a 32-bit machine can count. */
    if (bytes <= PTRDIFF_MAX - LOAM_OVERREAD)
        material->texels = material->memory =
            loam_context_allocate(material->context, (size_t)bytes + LOAM_OVERREAD);
    loam_status status = LOAM_ERROR_MEMORY;
    if (material->memory) {
        loam_material_lay_out(material, 0, ends);
        memset(material->texels, 0, (size_t)ends[0]);
        memset((char *)material->texels + bytes, 0, LOAM_OVERREAD);
        loam_preparation job = {material, desc, loam_context_isa(material->context),
                                .arena = {.context = material->context}, .error = error};
        status = prepare(&job);
        loam_arena_release(&job.arena);
    }
    if (status != LOAM_ERROR_MEMORY)
        return status;
    const double mebibyte = 1 << 20;
    /* Beside the raster of floats, one a quarter its size and the rows that are sampled. */
    double scratch = 5.0 * (double)float_count(desc) + 8192.0 * desc->color.width;
    return loam_fail(error, status,
                     "out of memory: a material of %d x %d texels needs %.0f MiB, and about %.0f "
                     "MiB more while it is prepared; free some memory, or use smaller maps",
                     desc->color.width, desc->color.height, ceil((double)bytes / mebibyte),
                     ceil(scratch / mebibyte) + 1);
}

/* Makes the last level alone, from one grey texel in place of each map. */
static loam_status fill_without_texels(loam_material *material, loam_error *error) {
    uint8_t grey = 128;
    loam_material_info wanted = material->info;
    loam_material_desc plain = {.color = {&grey, 1, 1, 1, LOAM_U8, 0}, .no_ranks = true};
    plain.height.image = plain.color;
    material->info = (loam_material_info){.width = 1, .height = 1};
    LOAM_TRY(fill(material, &plain, error));
    material->info = wanted;
    while (LOAM_MAX(wanted.width, wanted.height) >> (material->info.first_level + 1))
        material->info.first_level++;
    loam_material_lay_out(material, 0, (uint64_t[LOAM_MAX_MIPS + 1]){0});
    return LOAM_OK;
}

loam_status loam_material_create(const loam_context *context, const loam_material_desc *desc,
                                 loam_material **material, loam_error *error) {
    if (!context || !material)
        return loam_invalid(error,
                            "loam_material_create needs a context and a place for the result");
    *material = NULL;
    loam_material_desc ours = {0};
    unsigned maps = 0;
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_material_desc", error));
    LOAM_TRY(check_maps(&ours, &maps, error));
    loam_material *made = loam_allocate_zeroed(context, 1, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    made->context = context;
    made->info =
        (loam_material_info){.width = ours.color.width, .height = ours.color.height, .maps = maps};
    made->planes = loam_material_planes(maps, !ours.no_ranks);
    loam_status status =
        ours.no_texels ? fill_without_texels(made, error) : fill(made, &ours, error);
    if (status == LOAM_OK)
        *material = made;
    else
        loam_material_destroy(made);
    return status;
}

void loam_material_destroy(loam_material *material) {
    if (!material)
        return;
    if (material->release)
        material->release(material->user);
    loam_context_release(material->context, material->memory);
    loam_context_release(material->context, material);
}

void loam_material_describe(const loam_material *material, loam_material_info *info) {
    loam_desc_write(info, &material->info, sizeof material->info);
}
