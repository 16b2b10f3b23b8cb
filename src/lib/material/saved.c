/* A prepared material as bytes: a header, and then its texels as they lie in memory. */
#include "material/saved.h"

#include "base/arena.h"

#include <loam/internal/vectorise.h>

#include <string.h>

static const char magic[8] = "LOAMMAT";

enum {
    PIECE = 4 << 20, /* bytes that are summed, or written, at once */
    LANES = 64
};

static inline uint32_t stir(uint32_t lane, const unsigned char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    lane = (lane + word) * 0x9e3779b1u;
    return lane << 13 | lane >> 19;
}

/* Every step can be undone, so a change to any one word always shows. */
LOAM_VECTORISED(sum_piece, (const unsigned char *bytes, size_t size, uint64_t *sum),
                (bytes, size, sum)) {
    uint32_t lanes[LANES];
    for (uint32_t k = 0; k < LANES; k++)
        lanes[k] = k + 1;
    size_t at = 0;
    for (; at + sizeof lanes <= size; at += sizeof lanes)
        for (size_t k = 0; k < LANES; k++)
            lanes[k] = stir(lanes[k], bytes + at + 4 * k);
    for (int k = 0; at < size; at += 4, k++)
        lanes[k] = stir(lanes[k], bytes + at);
    for (int k = 0; k < LANES; k++) {
        *sum = (*sum + lanes[k]) * 0x9e3779b97f4a7c15u;
        *sum ^= *sum >> 32;
    }
}

uint64_t loam_saved_header_sum(const loam_saved_header *header) {
    uint64_t sum = 0;
    sum_piece(LOAM_ISA_SCALAR, (const unsigned char *)header, offsetof(loam_saved_header, sum),
              &sum);
    return sum;
}

/* Sums the table and each level that is kept. */
static loam_status sum_parts(const loam_material *material, const unsigned char *texels,
                             const uint64_t *ends, const loam_progress *progress, uint64_t *sums,
                             loam_error *error) {
    int last = material->info.levels - material->info.first_level;
    uint64_t at = 0;
    for (int part = 0; part <= last; part++) {
        for (sums[part] = 0; at < ends[part]; at = LOAM_MIN(at + PIECE, ends[part])) {
            sum_piece(loam_context_isa(material->context), texels + at,
                      (size_t)LOAM_MIN(ends[part] - at, PIECE), &sums[part]);
            if (progress->report &&
                !progress->report(progress->user, (double)at / (double)ends[last]))
                return loam_cancelled(error);
        }
    }
    return LOAM_OK;
}

loam_status loam_material_save(const loam_material *material, loam_writer write, void *user,
                               loam_error *error) {
    if (!material || !write)
        return loam_invalid(error, "loam_material_save needs a material and a writer");
    const loam_material_info *info = &material->info;
    loam_saved_header header = {.version = LOAM_MATERIAL_FORMAT,
                                .width = (uint32_t)info->width,
                                .height = (uint32_t)info->height,
                                .first_level = (uint32_t)info->first_level,
                                .maps = info->maps,
                                .planes = material->planes,
                                .rank_source = info->rank_source,
                                .tilt = info->tilt,
                                .luma_deviation = material->luma_deviation,
                                .levelled_deviation = material->levelled_deviation};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(header.mean, material->mean, sizeof header.mean);
    memcpy(header.least, material->least, sizeof header.least);
    memcpy(header.most, material->most, sizeof header.most);
    memcpy(header.deviation, material->deviation, sizeof header.deviation);
    memcpy(header.lean, material->lean, sizeof header.lean);
    loam_material copy = *material;
    uint64_t ends[LOAM_MAX_MIPS + 1];
    size_t size = (size_t)loam_material_lay_out(&copy, 0, ends);
    const unsigned char *texels = (const unsigned char *)material->texels;
    LOAM_TRY(sum_parts(material, texels, ends, &(loam_progress){0}, header.sums, error));
    header.sum = loam_saved_header_sum(&header);

    static const char zeros[LOAM_OVERREAD];
    loam_error reason = {0};
    loam_status status = write(user, &header, sizeof header, &reason);
    for (size_t at = 0; status == LOAM_OK && at < size; at += PIECE)
        status = write(user, texels + at, LOAM_MIN(size - at, PIECE), &reason);
    if (status == LOAM_OK)
        status = write(user, zeros, sizeof zeros, &reason);
    if (status != LOAM_OK && !reason.message[0])
        return loam_fail(error, status, "the writer failed, and did not say why");
    return loam_reader_result(status, &reason, error);
}

static loam_status damaged(const char *how, loam_error *error) {
    return loam_invalid(error, "the saved material is %s: copy it again, or prepare it afresh",
                        how);
}

/* Slopes are the largest statistics, at up to 16. */
static bool take_statistics(float *to, const float *from, int count, float most) {
    bool sound = true;
    for (int i = 0; i < count; i++) {
        sound &= fabsf(from[i]) <= most;
        to[i] = from[i];
    }
    return sound;
}

/* Whether the world will find each plane that the maps and ranks lead it to read. */
static bool has_its_planes(const loam_saved_header *header) {
    unsigned needed = loam_material_planes(header->maps, header->rank_source != LOAM_RANK_NONE);
    return header->planes == needed || header->planes == (needed | 1u << LOAM_PLANE_RELIEF);
}

static bool take_header(loam_material *material, const loam_saved_header *header) {
    if (header->sum != loam_saved_header_sum(header) || header->width - 1 >= LOAM_MAX_IMAGE_SIDE ||
        header->height - 1 >= LOAM_MAX_IMAGE_SIDE || header->first_level >= LOAM_MAX_MIPS ||
        LOAM_MAX(header->width, header->height) >> header->first_level == 0 ||
        header->maps >= 2 * LOAM_MAP_HEIGHT || !(header->maps & LOAM_MAP_COLOR) ||
        header->rank_source > LOAM_RANK_COLOR || !has_its_planes(header))
        return false;
    material->info = (loam_material_info){.width = (int)header->width,
                                          .height = (int)header->height,
                                          .maps = header->maps,
                                          .rank_source = (loam_rank_source)header->rank_source,
                                          .first_level = (int)header->first_level};
    material->planes = header->planes;
    const int all = LOAM_CHANNEL_COUNT;
    return take_statistics(&material->info.tilt, &header->tilt, 1, 90) &&
           take_statistics(&material->luma_deviation, &header->luma_deviation, 1, 1) &&
           take_statistics(&material->levelled_deviation, &header->levelled_deviation, 1, 2) &&
           take_statistics(material->mean, header->mean, all, 17) &&
           take_statistics(material->least, header->least, all, 17) &&
           take_statistics(material->most, header->most, all, 17) &&
           take_statistics(material->deviation, header->deviation, all, 17) &&
           take_statistics(material->lean, header->lean, all, 128);
}

static loam_status load(loam_material *material, const loam_saved_material_desc *desc,
                        loam_error *error) {
    loam_saved_header header = {0};
    memcpy(&header, desc->bytes, LOAM_MIN(desc->size, sizeof header));
    if (memcmp(header.magic, magic, sizeof magic) != 0)
        return loam_invalid(error, "these bytes are not a material that loam_material_save wrote");
    if (desc->size < sizeof header)
        return damaged("cut short", error);
    if (header.version > LOAM_MATERIAL_FORMAT)
        return loam_invalid(error,
                            "the material was saved in version %lu of the format, and this release "
                            "reads up to %d: update Loam, or prepare it afresh",
                            (unsigned long)header.version, LOAM_MATERIAL_FORMAT);
    if (header.version == 0 || !take_header(material, &header))
        return damaged("damaged", error);
    uint64_t ends[LOAM_MAX_MIPS + 1], sums[LOAM_MAX_MIPS + 1];
    if (desc->size - sizeof header < loam_material_lay_out(material, 0, ends) + LOAM_OVERREAD)
        return damaged("cut short", error);

    size_t size = (size_t)loam_material_lay_out(material, desc->needed_width, ends) + LOAM_OVERREAD;
    const unsigned char *texels = (const unsigned char *)desc->bytes + sizeof header;
    size_t parts = (size_t)(material->info.levels - material->info.first_level) + 1;
    if (!desc->unchecked) {
        LOAM_TRY(sum_parts(material, texels, ends, &desc->progress, sums, error));
        if (memcmp(sums, header.sums, parts * sizeof *sums) != 0)
            return damaged("damaged", error);
    }
    if (!desc->borrow) {
        if (!(material->memory = loam_context_allocate(material->context, size)))
            return loam_fail(error, LOAM_ERROR_MEMORY,
                             "out of memory: a copy of the saved material needs %.0f MiB; set "
                             "`borrow` or `needed_width`",
                             ceil((double)size / (1 << 20)));
        texels = memcpy(material->memory, texels, size);
    }
    material->texels = (uint32_t *)texels;
    loam_material_lay_out(material, 0, ends);
    loam_material_summarise(material);
    material->release = desc->release;
    material->user = desc->user;
    return LOAM_OK;
}

loam_status loam_material_load(const loam_context *context, const loam_saved_material_desc *desc,
                               loam_material **material, loam_error *error) {
    if (!context || !material)
        return loam_invalid(error, "loam_material_load needs a context and a place for the result");
    *material = NULL;
    loam_saved_material_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_saved_material_desc", error));
    if (!ours.bytes || ours.needed_width < 0)
        return loam_invalid(error, "bytes is NULL, or needed_width is negative");
    if (ours.borrow && (uintptr_t)ours.bytes % sizeof(uint32_t) != 0)
        return loam_invalid(error, "bytes that are borrowed must be aligned to 4");
    loam_material *made = loam_allocate_zeroed(context, 1, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    made->context = context;
    loam_status status = load(made, &ours, error);
    if (status == LOAM_OK)
        *material = made;
    else
        loam_material_destroy(made);
    return status;
}
