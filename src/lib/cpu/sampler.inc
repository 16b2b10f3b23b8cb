/* Trilinear texture reads. Like a GPU's, they place a tap to 1/256 of a texel and of a level, so a
 * pixel on the texel grid is exactly its texel. */

/* A bilinear tap in one mip. */
typedef struct spot {
    vplaces at;
    vfloat weights[4]; /* of the texels at offsets */
    int offsets[4];
    int count; /* 1, 2 or 4: texels with no weight in any lane are left out */
    const loam_mip *mip;
} spot;

/* The spots of the latest colour read. loam_fetch reads the other textures right after it and at
 * the same tap, so they use these again. */
typedef struct spots {
    spot levels[LOAM_MAX_MIPS];
    int count;
} spots;

/* What LoamLayer.material points to while a block is blended. */
typedef struct sampler {
    const loam_material *material;
    spots *latest;
    int relief; /* the plane with the one height that the layer's tiling reads */

    /* loam_layer_sample, or a quicker copy that does for this layer. */
    LoamSample (*sample)(const LoamLayer *restrict layer, const LoamPoint *restrict at,
                         vfloat least);
    /* The layer with each `reads_surface` and `reads_relief`. */
    LoamLayer layers[2][3];
} sampler;

/* The texel before a wrapped coordinate, and how far past its centre the coordinate is. */
LOAM_INLINE vuint texel_before(vfloat coordinate, int size, vfloat *fraction) {
    /* In 1/256 texels, from the centre of texel -1. */
    vuint fixed = vto_uint(coordinate * (float)(size * 256) + 128.5f);
    *fraction = vto_float(fixed & 255u) * (1.0f / 256);
    vuint texel = (fixed >> 8) - 1u;
    return texel + ((0u - (texel >> 31)) & (uint32_t)size);
}

LOAM_INLINE void find_spot(spot *made, const loam_mip *mip, vfloat u, vfloat v, vfloat weight) {
    vfloat right, down;
    int pitch = mip->width + 1;
    vuint x = texel_before(u, mip->width, &right), y = texel_before(v, mip->height, &down);
    made->at = vplaces_of(y * (uint32_t)pitch + x);
    made->mip = mip;
    vfloat lower = weight * down, upper = weight - lower;
    made->weights[1] = upper * right;
    made->weights[0] = upper - made->weights[1];
    made->weights[3] = lower * right;
    made->weights[2] = lower - made->weights[3];
    made->offsets[0] = 0;
    made->offsets[1] = 1;
    made->offsets[2] = pitch;
    made->offsets[3] = pitch + 1;
    made->count = vany(down > 0.0f) ? 4 : vany(right > 0.0f) ? 2 : 1;
}

LOAM_INLINE vuint spot_texel(const spot *tap, int plane, int corner) {
    return vgather(tap->mip->planes[plane] + tap->offsets[corner], &tap->at);
}

/* The next rows of pixels will most likely want the rows of texels below. */
LOAM_INLINE void prefetch_below(const spots *found, int plane) {
#if LOAM_WIDTH > 1
    for (const spot *tap = found->levels; tap < found->levels + found->count; tap++) {
        if (tap->mip->height < 64)
            continue;
        uintptr_t below = (uintptr_t)(tap->mip->planes[plane] + tap->at.base + tap->at.index[0]) +
                          (uintptr_t)tap->offsets[2] * 3 * sizeof(uint32_t);
        /* NOLINTBEGIN(performance-no-int-to-ptr): these may lie past the plane */
        __builtin_prefetch((const void *)below);
        if (LOAM_WIDTH == 16) {
            __builtin_prefetch((const void *)(below + 64));
            __builtin_prefetch((const void *)(below + 128));
        }
        /* NOLINTEND(performance-no-int-to-ptr) */
        __asm__ volatile(""); /* or GCC drops the loop as one with no effect */
    }
#else
    (void)found, (void)plane;
#endif
}

LOAM_INLINE void find_spots(spots *found, const loam_material *material, LoamTap tap) {
    float first = (float)material->info.first_level, top = (float)(material->info.levels - 1);
    vfloat lod = vto_float(vto_uint(vclamp(tap.lod, first, top) * 256.0f + 0.5f)) * (1.0f / 256);
    vfloat u = loam_saturate(tap.u - vfloor(tap.u)), v = loam_saturate(tap.v - vfloor(tap.v));
    int level = (int)vlane(lod, 0);
    while (vany(lod < (float)level))
        level--;
    found->count = 0;
    do {
        vfloat weight = vmax(1.0f - vabs(lod - (float)level), vsplat(0.0f));
        /* A single texel is the same everywhere: aim at its centre. */
        bool single = level == material->info.levels - 1;
        find_spot(&found->levels[found->count++], &material->mips[level], single ? vsplat(0.5f) : u,
                  single ? vsplat(0.5f) : v, weight);
    } while (vany(lod > (float)level++));
}

LOAM_INLINE LoamTexel texel_scaled(LoamTexel sum, float r, float g, float b, float a) {
    return (LoamTexel){sum.r * (1 / r), sum.g * (1 / g), sum.b * (1 / b), sum.a * (1 / a)};
}

#define FOR_EACH_CORNER(found)                                                                     \
    for (const spot *tap_at = (found)->levels; tap_at < (found)->levels + (found)->count;          \
         tap_at++)                                                                                 \
        for (int corner = 0; corner < tap_at->count; corner++)

LOAM_INLINE LoamTexel loam_read_color(LoamHandle material, LoamTap tap) {
    const sampler *source = material;
    find_spots(source->latest, source->material, tap);
    prefetch_below(source->latest, LOAM_PLANE_RED_GREEN);
    prefetch_below(source->latest, LOAM_PLANE_BLUE_RANK);
    LoamTexel sum = {0};
    FOR_EACH_CORNER(source->latest) {
        vuint first = spot_texel(tap_at, LOAM_PLANE_RED_GREEN, corner);
        vuint second = spot_texel(tap_at, LOAM_PLANE_BLUE_RANK, corner);
        vfloat weight = tap_at->weights[corner];
        sum.r += weight * vto_float(first & 65535u);
        sum.g += weight * vto_float(first >> 16);
        sum.b += weight * vto_float(second & 65535u);
        sum.a += weight * vto_float(second >> 16);
    }
    return texel_scaled(sum, 65535, 65535, 65535, 255);
}

LOAM_INLINE LoamTexel loam_read_surface(LoamHandle material, LoamTap tap) {
    (void)tap;
    const sampler *source = material;
    prefetch_below(source->latest, LOAM_PLANE_SURFACE);
    LoamTexel sum = {0};
    FOR_EACH_CORNER(source->latest) {
        vuint texel = spot_texel(tap_at, LOAM_PLANE_SURFACE, corner);
        vfloat weight = tap_at->weights[corner];
        sum.r += weight * vto_float(texel & 255u);
        sum.g += weight * vto_float(texel >> 8 & 255u);
        sum.b += weight * vto_float(texel >> 16 & 255u);
        sum.a += weight * vto_float(texel >> 24);
    }
    return texel_scaled(sum, 255, 255, 255, 255);
}

LOAM_INLINE LoamTexel loam_read_relief(LoamHandle material, LoamTap tap) {
    (void)tap;
    const sampler *source = material;
    prefetch_below(source->latest, source->relief);
    LoamTexel sum = {0};
    FOR_EACH_CORNER(source->latest) {
        vuint texel = spot_texel(tap_at, source->relief, corner);
        vfloat weight = tap_at->weights[corner];
        sum.r += weight * vto_float(texel & 65535u);
        sum.g += weight * vto_float(texel >> 16 & 255u);
        sum.b += weight * vto_float(texel >> 24);
    }
    sum.a = sum.r;
    return texel_scaled(sum, 65535, 255, 255, 65535);
}

/* Lanes are all over a row of the table, but mostly in the same row, which eight vectors hold. */
LOAM_INLINE vuint table_texel(const spot *tap, int corner) {
#if LOAM_WIDTH == 16
    vuint place = tap->at.index + tap->at.base;
    uint32_t start = place[0] / (LOAM_TABLE_WIDTH + 1) * (LOAM_TABLE_WIDTH + 1);
    vuint index = place - start;
    if (!vany((vint)(index >= LOAM_TABLE_WIDTH))) {
        const uint32_t *row = tap->mip->planes[0] + start + tap->offsets[corner];
        vplaces within = vplaces_near(index);
        vfloat quarters[4];
        for (ptrdiff_t k = 0; k < 4; k++)
            quarters[k] = vfrom_bits(vgather(row + 32 * k, &within));
        vint odd = (vint)((index & 32u) != 0);
        return vbits(vselect((vint)((index & 64u) != 0), vselect(odd, quarters[3], quarters[2]),
                             vselect(odd, quarters[1], quarters[0])));
    }
#endif
    return spot_texel(tap, 0, corner);
}

/* The operators stay between the outer texels' centres, so nothing wraps. */
LOAM_INLINE LoamTexel loam_read_table(LoamHandle material, vfloat u, vfloat v) {
    const loam_mip *table = &((const sampler *)material)->material->table;
    spot tap;
    find_spot(&tap, table, u, v, vsplat(1.0f));
    LoamTexel sum = {0};
    for (int corner = 0; corner < tap.count; corner++) {
        vuint texel = table_texel(&tap, corner);
        sum.r += tap.weights[corner] * vto_float(texel & 65535u);
        sum.g += tap.weights[corner] * vto_float(texel >> 16);
    }
    /* The roughness is the same all along a row, and a column of it is stored as a row. */
    vfloat down;
    vplaces row = vplaces_of(texel_before(v, LOAM_TABLE_HEIGHT, &down));
    sum.b = vto_float(vgather(table->planes[1], &row)) * (1.0f - down) +
            vto_float(vgather(table->planes[1] + 1, &row)) * down;
    return texel_scaled(sum, 65535, 65535, 65535, 1);
}
