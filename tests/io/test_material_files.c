/* Material folders under every naming scheme, and masks and splat maps. */
#include "folder.h"

#include <loam/io/material_files.h>
#include <loam/io/splat.h>
#include <math.h>
#include <stdio.h>

#define SIDE 32

/* `names` are separated by spaces. Each file is a flat RGBA image. */
static const char *put_maps(folder *in, const char *subfolder, const char *names) {
    uint8_t pixel[4] = {128, 128, 255, 40};
    while (*names) {
        int length = (int)strcspn(names, " ");
        char name[200];
        snprintf(name, sizeof name, "%s/%.*s", subfolder, length, names);
        folder_put_image(in, name, (loam_image){pixel, 1, 1, 4, LOAM_U8, 0});
        names += length + (names[length] == ' ');
    }
    return folder_path(in, subfolder);
}

/* Each role's file and channel, "-" if it has none, and "dx" at the end for a DirectX normal. */
static loam_status summarise(folder *in, loam_material_files_desc desc, char text[1000]) {
    desc.struct_size = sizeof desc;
    desc.notes = in->notes;
    loam_material_files *files = NULL;
    loam_status status = loam_material_files_read(in->context, &desc, &files, &in->error);
    if (status != LOAM_OK)
        return status;
    int length = 0;
    for (loam_role role = 0; role < LOAM_ROLE_COUNT; role++) {
        loam_map_source source = {sizeof source, .name = "-"};
        loam_material_files_source(files, role, &source);
        length += snprintf(text + length, 150, "%s%s", role ? " " : "", source.name);
        if (source.channel && (source.channel != 'r' || source.invert))
            length += snprintf(text + length, 9, ":%s%c", source.invert ? "-" : "", source.channel);
    }
    loam_material_desc material = {.struct_size = sizeof material};
    loam_material_files_describe(files, &material);
    snprintf(text + length, 9, "%s", material.normal_directx ? " dx" : "");
    loam_material_files_destroy(files);
    return LOAM_OK;
}

static void assert_maps(folder *in, loam_material_files_desc desc, const char *expected) {
    char text[1000];
    assert_ok(in, summarise(in, desc, text));
    assert_string_equal(text, expected);
}

static void assert_refused(folder *in, loam_material_files_desc desc, const char *cause) {
    char text[1000];
    assert_int_not_equal(summarise(in, desc, text), LOAM_OK);
    assert_holds(in->error.message, cause);
}

#define SOURCE(...) ((loam_material_files_desc){.source = __VA_ARGS__})

static void naming_schemes(void **state) {
    folder *in = *state;
    /* The folder's files; then colour, normal, roughness, occlusion, metalness and height. */
    static const char *const schemes[][2] = {
        {"Metal032.png Metal032_1K-JPG_Color.jpg Metal032_1K-JPG_NormalDX.jpg "
         "Metal032_1K-JPG_NormalGL.jpg Metal032_1K-JPG_AmbientOcclusion.jpg Metal032_PREVIEW.jpg",
         "Metal032_1K-JPG_Color.jpg Metal032_1K-JPG_NormalGL.jpg - "
         "Metal032_1K-JPG_AmbientOcclusion.jpg - -"},
        {"Snow008B.png Snow008B_2K_Color.png Snow008B_2K_Metalness.png ._Snow008B_2K_Height.png",
         "Snow008B_2K_Color.png - - - Snow008B_2K_Metalness.png -"},
        {"rough_linen_diff_1k.jpg rough_linen_nor_dx_1k.exr rough_linen_1k.png",
         "rough_linen_diff_1k.jpg rough_linen_nor_dx_1k.exr - - - - dx"},
        {"textures/old_metal_col_4k.jpg textures/old_metal_rough_4k.jpg "
         "textures/old_metal_arm_4k.jpg",
         "textures/old_metal_col_4k.jpg - textures/old_metal_rough_4k.jpg "
         "textures/old_metal_arm_4k.jpg textures/old_metal_arm_4k.jpg:b -"},
        {"ab_2K_Albedo.jpg ab_2K_Gloss.jpg ab_2K_Bump.jpg ab_2K_Displacement.jpg ab_2K_AO.jpg "
         "ab_2K_Cavity.jpg ab_2K_Specular.jpg ab_2K_Normal_LOD0.jpg",
         "ab_2K_Albedo.jpg ab_2K_Normal_LOD0.jpg ab_2K_Gloss.jpg:-r ab_2K_AO.jpg - "
         "ab_2K_Displacement.jpg"},
        {"T_ab_D.png T_ab_N.png T_ab_ORDp.png",
         "T_ab_D.png T_ab_N.png T_ab_ORDp.png:g T_ab_ORDp.png - T_ab_ORDp.png:b"},
        {"s_Base_Color.png s_Normal.png s_Normal_OpenGL.png s_Height.png s_Mixed_AO.png",
         "s_Base_Color.png s_Normal_OpenGL.png - s_Mixed_AO.png - s_Height.png"},
        {"s_BaseColor.png s_OcclusionRoughnessMetallic.png",
         "s_BaseColor.png - s_OcclusionRoughnessMetallic.png:g s_OcclusionRoughnessMetallic.png "
         "s_OcclusionRoughnessMetallic.png:b -"},
        {"dry-g_albedo.png dry-g_normal-dx.png dry-g_metallic.png dry-g_preview.jpg",
         "dry-g_albedo.png dry-g_normal-dx.png - - dry-g_metallic.png - dx"},
        {"g_alb_ht.png g_nrm_rgh.png",
         "g_alb_ht.png g_nrm_rgh.png g_nrm_rgh.png:a - - g_alb_ht.png:a"},
        {"g_BaseMap.png g_MaskMap.png",
         "g_BaseMap.png - g_MaskMap.png:-a g_MaskMap.png:g g_MaskMap.png g_MaskMap.png:b"},
        {"g_diff.jpg g_mask.jpg", "g_diff.jpg - - - - -"},
        {"blue_metallic_albedo.png blue_metallic_roughness.png",
         "blue_metallic_albedo.png - blue_metallic_roughness.png - - -"},
        {"G_COL_2K_METALNESS.png G_DISP16_2K_METALNESS.tif G_METALNESS_2K_METALNESS.png",
         "G_COL_2K_METALNESS.png - - - G_METALNESS_2K_METALNESS.png G_DISP16_2K_METALNESS.tif"},
        {"ALBEDO.PNG height.tif", "ALBEDO.PNG - - - - height.tif"},
        {"rock.png rock_normal_final.png", "rock.png rock_normal_final.png - - - -"},
    };
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        char name[] = {(char)('a' + i), 0};
        assert_maps(in, SOURCE(put_maps(in, name, schemes[i][0])), schemes[i][1]);
    }
    assert_true(loam_folder_is_material(in->context, folder_path(in, "d")));
    assert_false(loam_folder_is_material(in->context, in->root.text));
}

static void the_largest_and_deepest_file_wins(void **state) {
    folder *in = *state;
    uint16_t pixels[4] = {0};
    put_maps(in, "m", "a_1K-PNG_Color.png a_disp_1k.png");
    folder_put_image(in, "m/a_2K-JPG_Color.jpg", (loam_image){pixels, 2, 2, 1, LOAM_U8, 0});
    folder_put_image(in, "m/a_disp_1k.tif", (loam_image){pixels, 1, 1, 1, LOAM_U16, 0});
    assert_maps(in, SOURCE(folder_path(in, "m")), "a_2K-JPG_Color.jpg - - - - a_disp_1k.tif");
    assert_holds(in->heard, "and not a_1K-PNG_Color.png");
}

static void choices_settle_what_is_ambiguous(void **state) {
    folder *in = *state;
    const char *two =
        put_maps(in, "m", "rock_color.png rock_height.png sand_color.png sand_normal.png x.png");
    assert_refused(in, SOURCE(two), "both rock_color.png and sand_color.png");
    loam_map_choice choices[] = {
        {sizeof *choices, LOAM_ROLE_COLOR, .file = "sand_color.png"},
        {sizeof *choices, LOAM_ROLE_ROUGHNESS, "x.png", 'b', .invert = true},
        {sizeof *choices, LOAM_ROLE_NORMAL, .omit = true},
        {sizeof *choices, LOAM_ROLE_HEIGHT, .invert = true}};
    assert_maps(in, SOURCE(two, choices, 2, LOAM_CONVENTION_DIRECTX),
                "sand_color.png sand_normal.png x.png:-b - - - dx");
    assert_maps(in, SOURCE(two, choices, 3), "sand_color.png - x.png:-b - - -");
    assert_refused(in, SOURCE(two, choices, 4), "has no height map");
    assert_refused(in, SOURCE(put_maps(in, "n", "a_normal.png")), "has no color map");
    assert_refused(in, SOURCE(folder_path(in, "nowhere")), "no such folder");
    assert_refused(in, SOURCE("#12345g"), "six hexadecimal digits");
}

static void one_image_or_a_colour(void **state) {
    folder *in = *state;
    uint8_t pixels[8] = {1, 2, 3, 255, 4, 5, 6, 255};
    loam_image image = {pixels, 2, 1, 4, LOAM_U8, 0};
    assert_maps(in, SOURCE(folder_put_image(in, "a.png", image)), "a.png - - - - -");
    pixels[7] = 9;
    assert_maps(in, SOURCE(folder_put_image(in, "a.png", image)), "a.png - - - - a.png:a");
    loam_material_files *files = NULL;
    loam_material_files_desc desc = {sizeof desc, .source = "#80fF01"};
    loam_material_desc material = {.struct_size = sizeof material};
    assert_ok(in, loam_material_files_read(in->context, &desc, &files, &in->error));
    loam_material_files_describe(files, &material);
    assert_memory_equal(material.color.pixels, "\x80\xff\x01", 3);
    loam_material_files_destroy(files);
}

static void bare_normals_are_told_by_their_slopes(void **state) {
    folder *in = *state;
    static float height[SIDE][SIDE], normal[SIDE][SIDE][3];
    put_maps(in, "m", "a_color.png");
    for (int run = 0; run < 8; run++) {
        bool directx = run % 2, signed_values = run / 2 == 1, has_height = run >= 4;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                float east = (float)(x - 16) / 8, north = (float)(16 - y) / 8;
                float dome = expf(-east * east - north * north);
                float n[3] = {east * dome, directx ? -north * dome : north * dome, 1};
                height[y][x] = run >= 6 ? 1 - dome : dome;
                for (int c = 0; c < 3; c++)
                    normal[y][x][c] = signed_values ? n[c] : 0.5F + n[c] / 2;
            }
        folder_put_image(in, "m/a_normal.exr", (loam_image){normal, SIDE, SIDE, 3, LOAM_F32, 0});
        if (has_height)
            folder_put_image(in, "m/a_height.exr",
                             (loam_image){height, SIDE, SIDE, 1, LOAM_F32, 0});
        char text[1000];
        in->heard[0] = 0;
        assert_ok(in, summarise(in, SOURCE(folder_path(in, "m")), text));
        assert_int_equal(strstr(text, " dx") != NULL, directx);
        assert_holds(in->heard, "which its slopes fit");
        assert_int_equal(strstr(in->heard, "-1 to 1") != NULL, signed_values);
    }
}

static void assert_splat(folder *in, const char *path, loam_splat_alpha alpha, int weights,
                         int empty) {
    loam_splat_desc desc = {sizeof desc, &path, 1, alpha, .notes = in->notes};
    loam_splat *splat = NULL;
    int count = 0;
    assert_ok(in, loam_splat_read(in->context, &desc, &splat, &in->error));
    loam_splat_channels(splat, &count);
    assert_int_equal(count, weights);
    assert_int_equal(loam_splat_empty_texels(splat), empty);
    loam_splat_destroy(splat);
}

static void splat_alpha_is_a_weight_unless_opaque(void **state) {
    folder *in = *state;
    uint8_t weighted[] = {200, 55, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0};
    uint8_t opaque[] = {200, 55, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0};
    const char *a = folder_put_image(in, "a.png", (loam_image){weighted, 3, 1, 4, LOAM_U8, 0});
    const char *b = folder_put_image(in, "b.png", (loam_image){opaque, 3, 1, 4, LOAM_U8, 0});
    assert_splat(in, a, LOAM_SPLAT_ALPHA_AUTO, 4, 1);
    assert_holds(in->heard, "alpha is taken as a weight");
    assert_holds(in->heard, "1 texel has no weight");
    assert_splat(in, a, LOAM_SPLAT_ALPHA_IGNORE, 3, 2);
    assert_splat(in, b, LOAM_SPLAT_ALPHA_AUTO, 3, 1);
    assert_holds(in->heard, "alpha is opaque");
    assert_splat(in, b, LOAM_SPLAT_ALPHA_WEIGHT, 4, 1);
}

static void a_mask_may_be_in_alpha(void **state) {
    folder *in = *state;
    uint8_t pixels[] = {255, 255, 255, 0, 255, 255, 255, 255};
    const char *path = folder_put_image(in, "a.png", (loam_image){pixels, 2, 1, 4, LOAM_U8, 0});
    loam_channel mask;
    assert_ok(in, loam_mask_read(in->context, path, 0, &in->notes, &mask, &in->error));
    assert_int_equal(mask.index, 3);
    assert_holds(in->heard, "[mask-channel]");
    loam_image_release(in->context, &mask.image);
    path = folder_put_image(in, "b.png", (loam_image){pixels, 2, 1, 3, LOAM_U8, 0});
    assert_int_equal(loam_mask_read(in->context, path, 'a', NULL, &mask, &in->error),
                     LOAM_ERROR_INVALID);
}

static loam_status read_folder(folder *in) {
    char text[1000];
    return summarise(in, SOURCE(folder_path(in, "m")), text);
}

static void memory_may_run_out_anywhere(void **state) {
    put_maps(*state, "m", "a_color.png a_color.jpg textures/a_normal.exr a_mask.tif");
    folder_starve(*state, read_folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(naming_schemes),
        FOLDER_TEST(the_largest_and_deepest_file_wins),
        FOLDER_TEST(choices_settle_what_is_ambiguous),
        FOLDER_TEST(one_image_or_a_colour),
        FOLDER_TEST(bare_normals_are_told_by_their_slopes),
        FOLDER_TEST(splat_alpha_is_a_weight_unless_opaque),
        FOLDER_TEST(a_mask_may_be_in_alpha),
        FOLDER_TEST(memory_may_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
