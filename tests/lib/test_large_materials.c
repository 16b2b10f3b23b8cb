/* What makes large materials cheap: mips left out, little memory, cancelling, saving and loading.
 */
#include "support/scene.h"

#include <stdatomic.h>
#include <stdio.h>

static loam_material_info describe(const loam_material *material) {
    loam_material_info info = {.struct_size = sizeof info};
    loam_material_describe(material, &info);
    return info;
}

static loam_image read_level(const loam_material *material, loam_texture texture, int level) {
    loam_material_info info = describe(material);
    int width = info.width >> level, height = info.height >> level;
    loam_image image = texture == LOAM_TEXTURE_TABLE
                           ? swatch_image(LOAM_TABLE_WIDTH, LOAM_TABLE_HEIGHT, 4, LOAM_U16)
                           : swatch_image(width ? width : 1, height ? height : 1, 4, LOAM_U16);
    check_ok(loam_material_read(material, texture, level, &image, &check_error));
    return image;
}

/* Under a finer layer, `pixels` across one texture. */
static scene_maps bake(const loam_material *material, int pixels) {
    scene *s = scene_on_canvas(NULL, 64, 64, false);
    loam_layer_desc *layer = scene_add(s, material);
    layer->repeat = 64;
    layer->tiling = LOAM_TILING_HISTOGRAM;
    scene_add_new(s, swatch_flat(1, 1, 1, 0.5))->amount = 0.4f;
    s->view.columns = s->view.rows = pixels;
    return scene_bake(s);
}

/* In every level from `first` on, and in a bake that reads no finer one. */
static void check_same(const loam_material *a, const loam_material *b, int first) {
    loam_material_info info = describe(a), other = describe(b);
    other.first_level = info.first_level;
    assert_memory_equal(&info.width, &other.width,
                        offsetof(loam_material_info, tilt) + 4 - sizeof(size_t));
    for (loam_texture texture = 0; texture <= LOAM_TEXTURE_TABLE; texture++) {
        bool table = texture == LOAM_TEXTURE_TABLE;
        for (int level = table ? 0 : first; level < (table ? 1 : info.levels); level++) {
            loam_image ours = read_level(a, texture, level), theirs = read_level(b, texture, level);
            assert_memory_equal(ours.pixels, theirs.pixels, (size_t)ours.width * ours.height * 8);
        }
    }
    int pixels = (int)fmin(fmax((info.width >> first) - 1, 1), 24);
    scene_maps ours = bake(a, pixels), theirs = bake(b, pixels);
    scene_check_same(&ours, &theirs, 0, 0);
}

static void kept_mips_have_the_same_bits_on_any_threads_and_processor(void **state) {
    (void)state;
    const loam_context *plain = scene_context(
        &(loam_context_desc){sizeof(loam_context_desc), .threads = 1, .isa = LOAM_ISA_SCALAR});
    const loam_context *wide =
        scene_context(&(loam_context_desc){sizeof(loam_context_desc), .threads = 5});
    loam_material_desc descs[] = {swatch_rough(256, 512, 1), swatch_rough(141, 533, 2)};
    for (int k = 0; k < 4; k++) {
        check_case("case %d", k);
        loam_material_desc desc = descs[k % 2];
        desc.mip_filter = k < 2 ? LOAM_MIP_FILTER_BOX : LOAM_MIP_FILTER_WIDE;
        if (k >= 2)
            desc.height.image.pixels = NULL;
        const loam_material *whole = scene_material(plain, desc);
        check_same(whole, scene_material(wide, desc), 0);
        desc.needed_width = 33;
        const loam_material *part = scene_material(wide, desc);
        assert_int_equal(describe(part).first_level, 2);
        check_same(whole, part, 2);
    }
}

static void a_closer_look_sees_the_first_mip_enlarged(void **state) {
    (void)state;
    loam_material_desc desc = swatch_rough(32, 32, 1);
    desc.needed_width = 8;
    const loam_material *material = scene_material(scene_context(NULL), desc);
    loam_image first = read_level(material, LOAM_TEXTURE_COLOR, 2);
    loam_image finest = read_level(material, LOAM_TEXTURE_COLOR, 0);
    for (int i = 0; i < 32 * 32; i++)
        check_near(swatch_get(&finest, i % 32, i / 32, 1),
                   swatch_get(&first, i % 32 / 4, i / 32 / 4, 1), 0);
    scene *s = scene_on_canvas(NULL, 32, 32, false);
    scene_add(s, material);
    scene_maps close = scene_bake(s);
    check_near(swatch_mean(&close.color, 1), swatch_mean(&first, 1), 0.01);
}

static void a_material_without_texels_gives_the_same_weights(void **state) {
    (void)state;
    loam_material_desc desc = swatch_rough(64, 32, 1);
    scene_maps maps[2];
    for (int k = 0; k < 2; k++) {
        scene *s = scene_on_canvas(NULL, 48, 48, false);
        s->blend.method = LOAM_METHOD_LAPLACIAN;
        loam_material_info info = describe(scene_add_new(s, desc)->material);
        assert_true(info.width == 64 && info.height == 32 && info.levels == 7);
        scene_add(s, s->layers[0].material);
        scene_mask(s, swatch_blotches(48, 48, 2, 1));
        maps[k] = scene_bake(s);
        desc.no_texels = true;
    }
    check_near(swatch_difference(&maps[0].weights[1], &maps[1].weights[1]), 0, 0);
    check_near(swatch_deviation(&maps[1].color, 0), 0, 0.004);
}

static atomic_size_t live, peak;
static size_t limit;

static void *allocate(void *user, size_t size) {
    (void)user;
    size_t *block = size <= limit ? malloc(size + 16) : NULL;
    if (!block)
        return NULL;
    size_t now = atomic_fetch_add(&live, *block = size) + size;
    if (now > peak)
        peak = now;
    return (char *)block + 16;
}

static void release(void *user, void *memory) {
    (void)user;
    size_t *block = (size_t *)((char *)memory - 16);
    live -= *block;
    free(block);
}

static const loam_context *counted_context(size_t largest) {
    limit = largest;
    peak = 0;
    return scene_context(
        &(loam_context_desc){sizeof(loam_context_desc), 1, .allocator = {allocate, release, NULL}});
}

/* Every map is the same bytes. */
static loam_material_desc noise(int side) {
    loam_image image = swatch_image(side, side, 3, LOAM_U8);
    uint32_t seed = 1;
    for (size_t i = 0; i < (size_t)side * side * 3; i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)((seed = seed * 1664525 + 1013904223) >> 24);
    loam_channel channel = {.image = image};
    return (loam_material_desc){sizeof(loam_material_desc), image, image, channel, channel,
                                .height = channel};
}

static void preparing_holds_no_float_copy_of_each_map(void **state) {
    (void)state;
    loam_material_desc desc = noise(2048);
    desc.needed_width = 64;
    scene_material(counted_context(SIZE_MAX / 2), desc);
    /* Its nine channels as floats would be 36. */
    check_between((double)peak / (2048.0 * 2048), 4, 11);
}

static void running_out_says_how_much_is_needed(void **state) {
    (void)state;
    loam_material_desc desc = noise(512);
    loam_material *material;
    check_fails(loam_material_create(counted_context(4 << 20), &desc, &material, &check_error),
                LOAM_ERROR_MEMORY, "512 x 512 texels needs 7 MiB");
}

typedef struct watch {
    int calls, last_call;
    double done;
    bool fell;
} watch;

static bool report(void *user, double done) {
    watch *seen = user;
    seen->fell |= done < seen->done;
    seen->done = done;
    return ++seen->calls != seen->last_call;
}

static void progress_rises_to_one_and_can_cancel_anywhere(void **state) {
    (void)state;
    const loam_context *context = counted_context(SIZE_MAX / 2);
    watch whole = {0};
    loam_material_desc desc = noise(200);
    desc.progress = (loam_progress){report, &whole};
    scene_material(context, desc);
    assert_true(whole.done == 1 && !whole.fell && whole.calls > 50);
    size_t before = live;
    for (int last = 1; last <= whole.calls; last += 7) {
        watch part = {.last_call = last};
        desc.progress.user = &part;
        loam_material *material;
        check_fails(loam_material_create(context, &desc, &material, &check_error),
                    LOAM_ERROR_CANCELLED, "cancelled");
        assert_true(!material && part.calls == last && live == before);
    }
}

typedef struct saved {
    unsigned char *bytes;
    size_t size, room;
} saved;

static loam_status append(void *user, const void *bytes, size_t size, loam_error *error) {
    (void)error;
    saved *to = user;
    if (size > to->room - to->size)
        return LOAM_ERROR_IO;
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    return LOAM_OK;
}

static loam_saved_material_desc save(const loam_material *material) {
    saved to = {check_allocate(1 << 18, 1), 0, 1 << 18};
    check_ok(loam_material_save(material, append, &to, &check_error));
    return (loam_saved_material_desc){sizeof(loam_saved_material_desc), to.bytes, .size = to.size};
}

static void destroy(void *material) {
    loam_material_destroy(material);
}

static const loam_material *load(loam_saved_material_desc desc) {
    loam_material *material;
    check_ok(loam_material_load(scene_context(NULL), &desc, &material, &check_error));
    check_keep(material, destroy);
    return material;
}

static void a_saved_material_loads_the_same(void **state) {
    (void)state;
    for (int k = 0; k < 4; k++) {
        loam_material_desc desc = swatch_rough(61, 48, 3);
        if (k % 2)
            desc = (loam_material_desc){sizeof desc, desc.color, .no_ranks = k == 1};
        desc.needed_width = k == 2 ? 30 : 0;
        const loam_material *material = scene_material(scene_context(NULL), desc);
        loam_saved_material_desc bytes = save(material);
        const loam_material *copy = load(bytes);
        bytes.borrow = true;
        bytes.needed_width = 15;
        assert_int_equal(describe(load(bytes)).first_level, 2);
        check_same(material, load(bytes), 2);
        memset((void *)bytes.bytes, 0, bytes.size);
        check_same(material, copy, k == 2);
    }
}

static void count(void *user) {
    ++*(int *)user;
}

static void damage_is_refused_unless_it_lies_in_mips_left_out(void **state) {
    (void)state;
    const loam_context *context = scene_context(NULL);
    const loam_material *whole = scene_material(context, swatch_rough(16, 16, 1));
    loam_saved_material_desc desc = save(whole);
    int releases = 0;
    desc.release = count;
    desc.user = &releases;
    unsigned char *bytes = (unsigned char *)desc.bytes;
    const size_t size = desc.size, padding = 256;
    loam_material *material;
    for (size_t at = 0; at < size - padding; at += at < 448 ? 1 : 37) {
        check_case("byte %zu", at);
        bytes[at] ^= 16;
        check_fails(loam_material_load(context, &desc, &material, &check_error), LOAM_ERROR_INVALID,
                    at < 8    ? "not a material"
                    : at < 12 ? "update Loam"
                              : "damaged");
        bytes[at] ^= 16;
    }
    for (desc.size = size - 1; desc.size > 8; desc.size /= 3)
        check_fails(loam_material_load(context, &desc, &material, &check_error), LOAM_ERROR_INVALID,
                    "cut short");
    desc.size = size;
    bytes[size - padding - 1] ^= 1;
    desc.needed_width = 8;
    check_ok(loam_material_load(context, &desc, &material, &check_error));
    assert_int_equal(releases, 0);
    loam_material_destroy(material);
    assert_int_equal(releases, 1);
    check_fails(loam_material_save(whole, append, &(saved){bytes, 0, 500}, &check_error),
                LOAM_ERROR_IO, "writer failed");
}

/* It was saved from these maps. */
static void version_1_loads(void **state) {
    (void)state;
    loam_material_desc desc = noise(4);
    const loam_material *fresh = scene_material(scene_context(NULL), desc);
    unsigned char *bytes = check_allocate(1 << 14, 1);
    FILE *file = fopen(SAVED_MATERIALS "/version_1", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, 1 << 14, file);
    fclose(file);
    const loam_material *old =
        load((loam_saved_material_desc){sizeof(loam_saved_material_desc), bytes, .size = size});
    for (loam_texture texture = 0; texture < LOAM_TEXTURE_TABLE; texture++) {
        loam_image ours = read_level(fresh, texture, 0), theirs = read_level(old, texture, 0);
        check_near(swatch_difference(&ours, &theirs), 0, 0);
    }
    check_near(describe(old).height_mean, swatch_mean(&desc.color, 0), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK_TEST(kept_mips_have_the_same_bits_on_any_threads_and_processor),
        CHECK_TEST(a_closer_look_sees_the_first_mip_enlarged),
        CHECK_TEST(a_material_without_texels_gives_the_same_weights),
        CHECK_TEST(preparing_holds_no_float_copy_of_each_map),
        CHECK_TEST(running_out_says_how_much_is_needed),
        CHECK_TEST(progress_rises_to_one_and_can_cancel_anywhere),
        CHECK_TEST(a_saved_material_loads_the_same),
        CHECK_TEST(damage_is_refused_unless_it_lies_in_mips_left_out),
        CHECK_TEST(version_1_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
