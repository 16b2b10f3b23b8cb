/* What the recipe parser says of bad text, and what a reload shares. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <loam/io/recipe.h>
#include <loam/io/values.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEAD "loam: 1\ncanvas: {width: 10}\nlayers:\n"
#define LAYER HEAD "  - material: rock\n"

static loam_status check(void **state, const char *text, loam_error *error) {
    loam_recipe_desc desc = {.struct_size = sizeof desc, .path = "r.yaml", .text = text};
    return loam_recipe_check(*state, &desc, error);
}

static void errors_give_the_line_and_the_cause(void **state) {
    static const struct {
        const char *text;
        int line;
        const char *cause;
    } cases[] = {
        {LAYER "    repaet: 2\n", 5, "unknown key 'repaet': did you mean 'repeat'?"},
        {LAYER "    normal-strength: 2\n", 5, "did you mean 'normal_strength'?"},
        {LAYER "    puddles: 2\n", 5, "the keys here are material, name, where"},
        {LAYER "    slope: {below: 2}\n", 5, "belongs just under 'where:'"},
        {LAYER "    scale: 2\n", 5, "'repeat' gives the metres"},
        {LAYER "    color: red\n", 5, "'tint' multiplies it"},
        {LAYER "    method: height\n", 5, "under the recipe's 'blend:'"},
        {LAYER "    where:\n      slope:\n      below: 2\n", 7, "indented further"},
        {LAYER "    where:\n      noise: {}\n      repeat: 2\n", 7, "belongs to a layer"},
        {LAYER "    where: {height: {above: 2}}\n", 5, "'altitude'"},
        {LAYER "    where: {slope: {min: 2}}\n", 5, "write 'above'"},
        {LAYER "    where: {aspect: south}\n", 5, "such as {toward: south"},
        {LAYER "    where: {aspect: {toward: suoth}}\n", 5, "did you mean 'south'?"},
        {LAYER "    cover: 30\n", 5, "write 30%"},
        {LAYER "    tint: [255, 128, 0]\n", 5, "0 to 255 as \"#rrggbb\""},
        {LAYER "  repeat: 2\n", 5, "does not line up"},
        {"loam: 1\nterrain: {heightmap: h.png, height: 9}\n", 2, "'altitude: [0, 200]'"},
        {"loam: 1\nterrain: h.png\n", 2, "such as {heightmap: valley.png"},
        {LAYER "    where:\n      slop: {below: 2}\n", 6, "did you mean 'slope'?"},
        {LAYER "    where: {slope: {below:30}}\n", 5, "a colon and a space"},
        {LAYER "    where: {slope: 30}\n", 5, "such as {below: 30, fade: 10}"},
        {LAYER "    where: {slope: {below: 30m}}\n", 5, "not an amount of slope"},
        {LAYER "    where: {slope: {below: p101}}\n", 5, "p0 to p100"},
        {LAYER "    where: {slope: {above: 40, below: 30}}\n", 5, "swap them"},
        {LAYER "    where: {slope: {below: 3, fade: -1}}\n", 5, "cannot be negative"},
        {LAYER "    where: {noise: {curve: [[1, 0], [0, 1]]}}\n", 5, "must rise"},
        {LAYER "    where: {mask: {above: 0.5}}\n", 5, "'file' is missing"},
        {LAYER "    repeat: 2\n    repeat: 3\n", 6, "given twice, here and on line 5"},
        {LAYER "    tiling: hexx\n", 5, "did you mean 'hex'?"},
        {LAYER "    amount: 2\n", 5, "from 0 to 1"},
        {LAYER "    amount: .nan\n", 5, "not a number"},
        {LAYER "    amount:\n", 5, "the value is missing"},
        {LAYER "    amount: 0,5\n", 5, "decimals with a point"},
        {LAYER "    offset: 0,5\n", 5, "in brackets"},
        {LAYER "    offset: [0,5, 0,5]\n", 5, "decimals with a point"},
        {LAYER "    where: {slope: {below: 30,5, fade: 2,5}}\n", 5, "decimals with a point"},
        {LAYER "    tint: #aabbcc\n", 5, "put the colour in quotes"},
        {HEAD "  - {material: #aabbcc}\n", 4, "put the colour in quotes"},
        {HEAD "  - material: #aabbcc\n", 4, "put the colour in quotes"},
        {LAYER "\trepeat: 2\n", 5, "a tab"},
        {LAYER "  \xc2\xa0\xc2\xa0repeat: 2\n", 5, "no-break space"},
        {HEAD "  - material: \xe2\x80\x9crock\xe2\x80\x9d\n", 4, "curly quotes"},
        {HEAD "  - material: \"maps\\rock\"\n", 4, "backslash"},
        {HEAD "  - material: \"maps\\soil\"\n", 4, "backslash"},
        {LAYER "    name: caf\xe9 au lait\n", 5, "save the recipe as UTF-8"},
        {LAYER "    name: ../up\n", 5, "cannot be part of a file's name"},
        {LAYER "    name: 'a\\b'\n", 5, "cannot be part of a file's name"},
        {LAYER "    name: \xc3\x89t\xc3\xa9\n  - {name: \xc3\xa9T\xc3\xa9, material: b}\n", 6,
         "taken"},
        {HEAD "  - name: rock\n", 4, "'material' is missing"},
        {HEAD "  - {group: a, layers: [{group: b, layers: []}]}\n", 4, "cannot hold a group"},
        {HEAD "  material: rock\n", 3, "a list of layers"},
        {HEAD "  - &a [*a]\n", 4, "no &a before it"},
        {LAYER "---\nloam: 1\n", 6, "second document"},
        {LAYER "terrain: {heightmap: h.png}\n", 2, "one surface"},
        {"```yaml\n" LAYER, 1, "delete it"},
        {"loam: 2\nnew_key: 1\n", 1, "update Loam"},
        {"canvas: {width: 1}\n", 1, "'loam: 1'"},
        {"loam: 1\nlayers: []\n", 1, "the surface is missing"},
        {"loam: 1\nterrain: {heightmap: h.png, altitude: [0, 1], scale: 2}\n", 2, "not both"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        loam_error error = {0};
        char place[32];
        int length = snprintf(place, sizeof place, "r.yaml:%d: ", cases[i].line);
        if (check(state, cases[i].text, &error) != LOAM_ERROR_INVALID ||
            strncmp(error.message, place, (size_t)length) != 0 ||
            !strstr(error.message, cases[i].cause))
            fail_msg("expected %s...%s, got: %s", place, cases[i].cause, error.message);
        assert_int_equal(check(state, cases[i].text, NULL), LOAM_ERROR_INVALID);
    }
    assert_int_equal(check(state, LAYER, NULL), LOAM_OK);
}

static loam_status check_repeated(void **state, const char *head, const char *part, int count) {
    size_t head_size = strlen(head), part_size = strlen(part);
    char *text = test_calloc(head_size + part_size * (size_t)count + 1, 1);
    memcpy(text, head, head_size + 1);
    for (int i = 0; i < count; i++)
        memcpy(text + head_size + part_size * (size_t)i, part, part_size + 1);
    loam_status status = check(state, text, NULL);
    test_free(text);
    return status;
}

static void limits_hold(void **state) {
    const char *layer = "  - {material: a}\n";
    assert_int_equal(check_repeated(state, HEAD, layer, LOAM_MAX_LAYERS), LOAM_OK);
    assert_int_equal(check_repeated(state, HEAD, layer, LOAM_MAX_LAYERS + 1), LOAM_ERROR_LIMIT);
    assert_int_equal(check_repeated(state, LAYER, "#", LOAM_MAX_RECIPE_BYTES), LOAM_ERROR_LIMIT);
    assert_int_equal(check_repeated(state, "define: ", "[", 100000), LOAM_ERROR_LIMIT);
    const char *where = LAYER "    where:\n      noise:\n", *condition = "        - {}\n";
    assert_int_equal(check_repeated(state, where, condition, LOAM_MAX_CONDITIONS), LOAM_OK);
    assert_int_not_equal(check_repeated(state, where, condition, LOAM_MAX_CONDITIONS + 1), LOAM_OK);
    /* Each line is ten times the one before. */
    const char *tenfold = "  - &a [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]\n";
    assert_int_equal(check_repeated(state, LAYER "define:\n  - &a x\n", tenfold, 4), LOAM_OK);
    assert_int_equal(check_repeated(state, LAYER "define:\n  - &a x\n", tenfold, 30),
                     LOAM_ERROR_LIMIT);
}

static void numbers_are_read_exactly(void **state) {
    (void)state;
    static const char *const good[] = {"0.1", "-1.25e2", "+.5", "7.", "1737400", "6.02E+23"};
    static const char *const bad[] = {"", ".", "-", "1e", "1e999", "0x10", "inf", "1.2.3", "1 2"};
    double value;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        assert_int_equal(loam_number_parse(good[i], &value, NULL, NULL), LOAM_OK);
        assert_true(value == strtod(good[i], NULL));
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(loam_number_parse(bad[i], &value, NULL, NULL), LOAM_ERROR_INVALID);
}

static loam_recipe *load(void **state, const char *text, const loam_recipe *previous,
                         loam_world_desc *world) {
    loam_recipe_desc desc = {.struct_size = sizeof desc, .text = text, .previous = previous};
    loam_recipe *recipe;
    loam_error error;
    if (loam_recipe_load(*state, &desc, &recipe, &error) != LOAM_OK)
        fail_msg("%s", error.message);
    world->struct_size = sizeof *world;
    loam_recipe_describe(recipe, world);
    return recipe;
}

static void write_grey(void **state, const char *path, int width, uint8_t grey) {
    uint8_t pixels[4] = {grey, grey, grey, grey};
    loam_image image = {pixels, width, 1, 1, LOAM_U8, 0};
    loam_outputs *outputs;
    assert_int_equal(loam_outputs_create(*state, &outputs, NULL), LOAM_OK);
    assert_int_equal(loam_image_write(outputs, path, &image, NULL, NULL), LOAM_OK);
    assert_int_equal(loam_outputs_commit(outputs, NULL), LOAM_OK);
    loam_outputs_destroy(outputs);
}

#define THREE HEAD "- material: recipe_a.png\n- material: recipe_b.png\n- material: recipe_a.png\n"

static void a_reload_shares_what_has_not_changed(void **state) {
    write_grey(state, "recipe_a.png", 2, 10);
    write_grey(state, "recipe_b.png", 2, 20);
    loam_world_desc before, after;
    loam_recipe *first = load(state, THREE, NULL, &before);
    assert_ptr_equal(before.layers[0].material, before.layers[2].material);
    assert_string_equal(loam_recipe_file(first, 1), "recipe_b.png");
    assert_null(loam_recipe_file(first, 2));
    uint64_t stamp = loam_recipe_stamp(first);
    assert_true(loam_recipe_stamp(first) == stamp);

    write_grey(state, "recipe_b.png", 4, 255);
    assert_true(loam_recipe_stamp(first) != stamp);
    loam_recipe *second = load(state, THREE "  amount: 0.5\n", first, &after);
    assert_ptr_equal(after.surface, before.surface);
    assert_ptr_equal(after.layers[0].material, before.layers[0].material);
    assert_ptr_not_equal(after.layers[1].material, before.layers[1].material);
    loam_recipe_destroy(first);

    double coverage[3];
    assert_int_equal(loam_world_coverage(loam_recipe_world(second), 0, coverage, NULL), LOAM_OK);
    assert_float_equal(coverage[2], 0.5, 1e-3);
    loam_recipe_destroy(second);
    remove("recipe_a.png");
    remove("recipe_b.png");
}

static void put_mask(size_t side) {
    static const uint8_t samples[16];
    FILE *file = fopen("recipe_mask.r8", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(samples, side, side, file), side);
    assert_int_equal(fclose(file), 0);
}

/* The mask's note comes once every file has been read. */
static void save_mask_again(void *user, const loam_note *note) {
    (void)user;
    (void)note;
    put_mask(4);
}

static void a_file_saved_after_it_was_read_is_noticed(void **state) {
    loam_recipe_desc desc = {
        .struct_size = sizeof desc,
        .text = HEAD "  - material: '#000000'\n  - {material: '#ffffff', mask: recipe_mask.r8}\n"};
    loam_recipe *recipe;
    loam_error error;
    put_mask(3);
    assert_int_equal(loam_recipe_load(*state, &desc, &recipe, &error), LOAM_OK);
    assert_int_equal(loam_recipe_check_files(recipe, &error), LOAM_OK);
    put_mask(2);
    assert_int_equal(loam_recipe_check_files(recipe, &error), LOAM_ERROR_IO);
    loam_recipe_destroy(recipe);
    desc.notes.report = save_mask_again;
    assert_int_equal(loam_recipe_load(*state, &desc, &recipe, &error), LOAM_ERROR_IO);
    assert_non_null(strstr(error.message, "recipe_mask.r8: changed while"));
    remove("recipe_mask.r8");
}

static int create_context(void **state) {
    return loam_context_create(NULL, (loam_context **)state, NULL) != LOAM_OK;
}

static int destroy_context(void **state) {
    loam_context_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_give_the_line_and_the_cause),
        cmocka_unit_test(limits_hold),
        cmocka_unit_test(numbers_are_read_exactly),
        cmocka_unit_test(a_file_saved_after_it_was_read_is_noticed),
        cmocka_unit_test(a_reload_shares_what_has_not_changed),
    };
    return cmocka_run_group_tests(tests, create_context, destroy_context);
}
