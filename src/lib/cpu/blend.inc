/* The evaluator, looped over a block. */

/* What a method's `pixel` points to. */
typedef struct pixels {
    const loam_block *block;
    const LoamLayer *layers;
    int at, plane;  /* the first lane's place in each plane, and the size of one */
    vfloat *shares; /* per slot; NULL if they are not wanted */
} pixels;

LOAM_INLINE int loam_slot_count(LoamHandle pixel) {
    return ((const pixels *)pixel)->block->slot_count;
}

#define loam_slot_layer(pixel, slot) (((const pixels *)(pixel))->layers[slot])

LOAM_INLINE vfloat loam_slot_weight(LoamHandle pixel, int slot, int band) {
    const pixels *lanes = pixel;
    const uint16_t *weights = lanes->block->slots[slot].weights;
    return vload_short(weights + (ptrdiff_t)band * lanes->plane + lanes->at) * (1.0f / 65536);
}

LOAM_INLINE void loam_slot_share(LoamHandle pixel, int slot, vfloat share) {
    const pixels *lanes = pixel;
    if (lanes->shares)
        lanes->shares[slot] += share;
}

LOAM_INLINE void loam_scale_shares(LoamHandle pixel, vfloat factor) {
    const pixels *lanes = pixel;
    for (int slot = 0; lanes->shares && slot < lanes->block->slot_count; slot++)
        lanes->shares[slot] *= factor;
}

/* clang-format off */
#include "kernels/subset_begin.inc"
#include "../../operators/sampling.glsl"

/* The methods share one copy of the sampling stage. GLSL passes by value, and a point is a kilobyte
 * of vectors, so here they hand it on by its address. */
typedef const LoamPoint *point_address;

LOAM_OUTLINE LoamSample sample_any(const LoamLayer *restrict layer, point_address restrict at,
                                   float least) {
    return loam_layer_sample(*layer, *at, least);
}

/* The commonest layers have one projection, one scale and no macro variation. They get samplers of
 * their own, which skip those loops and give the same bits. */
LOAM_INLINE bool is_plain(const LoamLayer *layer) {
    return layer->projection == LOAM_PROJECTION_PLANAR && layer->cosine == 1 && !layer->rotate &&
           layer->far_amount == 0 && layer->macro_tint == 0 && layer->macro_roughness == 0 &&
           layer->wrap_u == 0;
}

LOAM_INLINE LoamSample sample_plain(LoamLayer layer, bool tiled, point_address at, float least) {
    layer.projection = LOAM_PROJECTION_PLANAR;
    layer.cosine = 1;
    layer.rotate = 0;
    layer.wrap_u = 0;
    LoamPlane plane = loam_plane(layer, *at, 0, least);
    LoamSample s = tiled ? loam_histogram_unrolled(layer, plane) : loam_fetch(layer, plane.tap);
    return loam_layer_adjust(layer, loam_layer_orient(layer, s));
}

LOAM_OUTLINE LoamSample sample_repeat(const LoamLayer *restrict layer, point_address restrict at,
                                      float least) {
    return sample_plain(*layer, false, at, least);
}

LOAM_OUTLINE LoamSample sample_histogram(const LoamLayer *restrict layer, point_address restrict at,
                                         float least) {
    return sample_plain(*layer, true, at, least);
}

LOAM_INLINE LoamSample sample_layer(const LoamLayer *layer, point_address at, float least) {
    return ((const sampler *)layer->material)->sample(layer, at, least);
}

/* A method may switch a layer's reads off before it samples, and changes nothing else. Taking the
 * address of its own copy would have the compiler really make one, for every vector. */
#define stored_layer(layer)                                                                        \
    (&((const sampler *)(layer).material)->layers[(layer).reads_surface != 0][(layer).reads_relief])

LOAM_OUTLINE LoamSample sample_beside(const LoamLayer *layer, point_address at, float x, float y,
                                      float least) {
    LoamPoint moved = loam_point_step(*at, x, y);
    return sample_layer(layer, &moved, least);
}

LOAM_OUTLINE LoamPatches find_patches(const LoamLayer *restrict layer, point_address restrict at,
                                      float least) {
    return loam_layer_patches(*layer, *at, least);
}

#define LoamPoint point_address
#define loam_layer_sample(layer, at, least) sample_layer(stored_layer(layer), at, least)
#define loam_layer_beside(layer, at, x, y, least) sample_beside(stored_layer(layer), at, x, y, least)
#define loam_layer_patches(layer, at, least) find_patches(stored_layer(layer), at, least)
#define loam_point_footprint(at) loam_point_footprint(*(at))
#include "../../operators/methods.glsl"
/* Puddles change a layer's patches. */
#undef loam_layer_patches
#define loam_layer_patches(layer, at, least) find_patches(&(layer), at, least)
#include "../../operators/overlay.glsl"
#undef loam_point_footprint
#undef loam_layer_patches
#undef loam_layer_beside
#undef loam_layer_sample
#undef LoamPoint
#include "kernels/subset_end.inc"
/* clang-format on */

LOAM_INLINE void find_point(const pixels *lanes, int x, int y, LoamPoint *at) {
    const loam_block *block = lanes->block;
    const float *values = block->points + lanes->at;
    const ptrdiff_t plane = lanes->plane;
    if (block->frame >= LOAM_FRAME_FREE) {
        _Static_assert(sizeof *at == LOAM_FRAME_CHARTED * sizeof(vfloat), "a plane per field");
        at->chart = loam_chart_none();
        for (ptrdiff_t k = 0; k < block->frame; k++)
            memcpy((vfloat *)at + k, values + k * plane, sizeof(vfloat));
        return;
    }
    LoamPoint level =
        loam_point_flat((vramp() + ((float)(block->first[0] + x) + 0.5f)) * block->pixel[0],
                        vsplat(((float)(block->first[1] + y) + 0.5f) * block->pixel[1]),
                        vsplat(block->pixel[0]), vsplat(block->pixel[1]));
    if (block->frame == LOAM_FRAME_LIFTED)
        level =
            loam_point_lift(level, vload(values), vload(values + plane), vload(values + 2 * plane));
    *at = level;
}

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Pixels are packed for a little-endian processor"
#endif

/* Each store writes the first `count` lanes at (x, y), if the image is wanted. */
LOAM_INLINE void store_bytes(const loam_image *image, int x, int y, int count, vfloat red,
                             vfloat green, vfloat blue) {
    vuint packed =
        quantise(red, 255) | quantise(green, 255) << 8 | quantise(blue, 255) << 16 | 0xff000000u;
    uint8_t *out = loam_image_at(image, x, y);
    if (image->channels == 4 && count == LOAM_WIDTH) {
        memcpy(out, &packed, sizeof packed);
        return;
    }
#if LOAM_WIDTH == 16
    if (count == LOAM_WIDTH) {
        /* Closes the gaps within each quarter, and then those between the quarters. */
        __m128i within = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
        __m512i between = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
        __m512i bytes = _mm512_shuffle_epi8((__m512i)packed, _mm512_broadcast_i32x4(within));
        _mm512_mask_storeu_epi32(out, 0x0fff, _mm512_permutexvar_epi32(between, bytes));
        return;
    }
#endif
    uint32_t lanes[LOAM_WIDTH];
    memcpy(lanes, &packed, sizeof lanes);
    /* With three channels, each pixel overwrites the fourth byte of the one before. */
    for (int lane = 0; lane < count - 1; lane++, out += image->channels)
        memcpy(out, &lanes[lane], 4);
    memcpy(out, &lanes[count - 1], 3);
    if (image->channels == 4)
        out[3] = 255;
}

LOAM_INLINE void store_shorts(const loam_image *image, int x, int y, int count, vfloat value) {
    uint16_t lanes[LOAM_WIDTH], *out = loam_image_at(image, x, y);
    vstore_short(count == LOAM_WIDTH ? out : lanes, quantise(value, 65535));
    if (count < LOAM_WIDTH)
        memcpy(out, lanes, (size_t)count * sizeof lanes[0]);
}

LOAM_INLINE void store_maps(const loam_bake_desc *outputs, int x, int y, int count, LoamSample s) {
    if (outputs->color.pixels)
        store_bytes(&outputs->color, x, y, count, loam_srgb(s.red), loam_srgb(s.green),
                    loam_srgb(s.blue));
    if (outputs->normal.pixels) {
        LoamTexel normal = loam_sample_normal(s);
        store_bytes(&outputs->normal, x, y, count, normal.r, normal.g, normal.b);
    }
    if (outputs->orm.pixels)
        store_bytes(&outputs->orm, x, y, count, s.occlusion, s.roughness, s.metalness);
    if (outputs->height.pixels)
        store_shorts(&outputs->height, x, y, count, s.height);
}

/* `settle`'s pass, with the colour map and the puddles. */
LOAM_OUTLINE void settle_overlaid(const LoamBlend *blend, const pixels *lanes, const LoamPoint *at,
                                  LoamSettling *state) {
    vfloat planes[LOAM_OVERLAY_PLANES] = {0};
    const uint16_t *values = lanes->block->overlay;
    for (ptrdiff_t k = 0; values && k < LOAM_OVERLAY_PLANES; k++)
        planes[k] = vload_short(values + k * lanes->plane + lanes->at) * (1.0f / 65535);
    *state = loam_overlay_settle(*blend, lanes, at, lanes->layers[0],
                                 (LoamOverlay){planes[0], planes[1], planes[2], planes[3]});
}

LOAM_OUTLINE void finish_overlaid(const LoamBlend *blend, const pixels *lanes, LoamSettling *state,
                                  LoamSample *s) {
    if (!loam_overlay_settles(*blend))
        *state = loam_overlay_replace(lanes, *state, *s);
    *state = loam_overlay_flood(*state);
    *s = state->sum;
}

LOAM_INLINE void store_settled(const loam_bake_desc *outputs, int x, int y, int count,
                               const LoamSettling *state) {
    if (outputs->puddles.pixels)
        store_shorts(&outputs->puddles, x, y, count, state->wet);
    if (outputs->displacement.pixels) {
        vfloat lift = state->lift + 0.0f;
        memcpy(loam_image_at(&outputs->displacement, x, y), &lift, (size_t)count * sizeof(float));
    }
}

/* A store that waits for memory holds up every later one. */
LOAM_INLINE void prefetch_maps(const loam_bake_desc *outputs, int x, int y) {
    const loam_image *maps[] = {&outputs->color, &outputs->normal, &outputs->orm, &outputs->height};
    for (int k = 0; k < LOAM_COUNT(maps); k++)
        if (maps[k]->pixels)
            loam_image_prefetch(maps[k], x, y, LOAM_WIDTH + 1);
}

static void blend_row(const LoamBlend *blend, pixels *lanes, int y, const loam_bake_desc *outputs) {
    const loam_block *block = lanes->block;
    bool overlaid = block->overlay || outputs->puddles.pixels || outputs->displacement.pixels;
    for (int x = 0; x < block->width; x += LOAM_WIDTH) {
        int count = LOAM_MIN(block->width - x, LOAM_WIDTH);
        lanes->at = y * block->pitch + x;
        if (lanes->shares)
            memset(lanes->shares, 0, (size_t)block->slot_count * sizeof(vfloat));
        if (LOAM_WIDTH > 1 && y + 1 < block->height)
            prefetch_maps(outputs, block->x + x, block->y + y + 1);
        LoamPoint at;
        find_point(lanes, x, y, &at);
        LoamSettling state;
        LoamSample s = loam_sample_zero();
        if (overlaid)
            settle_overlaid(blend, lanes, &at, &state);
        if (!overlaid || !loam_overlay_settles(*blend))
            s = loam_blend(*blend, lanes, &at);
        if (overlaid) {
            LoamSample finished = s;
            finish_overlaid(blend, lanes, &state, &finished);
            s = finished;
            store_settled(outputs, block->x + x, block->y + y, count, &state);
        }
        store_maps(outputs, block->x + x, block->y + y, count, s);
        for (int slot = 0; lanes->shares && slot < block->slot_count; slot++) {
            const loam_image *image = &outputs->shares[block->slots[slot].layer];
            if (image->pixels)
                store_shorts(image, block->x + x, block->y + y, count, lanes->shares[slot]);
        }
    }
}

static bool blend_block(const LoamBlend *blend, LoamLayer *layers, const loam_block *block,
                        const loam_bake_desc *outputs, loam_arena *arena) {
    spots *latest = LOAM_TAKE(arena, spots, 1);
    sampler *samplers = LOAM_TAKE(arena, sampler, block->slot_count);
    vfloat *shares = LOAM_TAKE(arena, vfloat, block->slot_count);
    if (!latest || !samplers || !shares)
        return false;
    for (int slot = 0; slot < block->slot_count; slot++) {
        const loam_material *material = layers[slot].material;
        bool levelled =
            layers[slot].tiling != LOAM_TILING_REPEAT && material->info.maps & LOAM_MAP_HEIGHT;
        int tiling = is_plain(&layers[slot]) ? layers[slot].tiling : -1;
        sampler *made = &samplers[slot];
        made->material = material;
        made->latest = latest;
        made->relief = levelled ? LOAM_PLANE_LEVELLED : LOAM_PLANE_RELIEF;
        made->sample = tiling == LOAM_TILING_REPEAT      ? sample_repeat
                       : tiling == LOAM_TILING_HISTOGRAM ? sample_histogram
                                                         : sample_any;
        layers[slot].material = made;
        for (int k = 0; k < 6; k++) {
            LoamLayer *copy = &made->layers[k / 3][k % 3];
            *copy = layers[slot];
            copy->reads_surface = k / 3;
            copy->reads_relief = k % 3;
        }
    }
    pixels lanes = {.block = block,
                    .layers = layers,
                    .plane = block->pitch * block->height,
                    .shares = outputs->shares ? shares : NULL};
    for (int y = 0; y < block->height; y++)
        blend_row(blend, &lanes, y, outputs);
    return true;
}
