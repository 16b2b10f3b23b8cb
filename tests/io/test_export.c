/* What the files hold is tested through the tool, in tests/cli/test_export.py. */
#include "folder.h"

#include <loam/io/export.h>

#include <string.h>

static loam_recipe *recipe;
static loam_export_desc asked;

static void load(folder *in) {
    static const char text[] = "loam: 1\ncanvas: {width: 16}\nlayers:\n"
                               "- {name: a, material: '#ff0000'}\n"
                               "- {name: b, material: '#00ff00', amount: 0.5}\n"
                               "- {name: c, material: '#0000ff', amount: 0.2}\n";
    loam_recipe_desc desc = {.struct_size = sizeof desc, .path = "r.yaml", .text = text};
    assert_ok(in, loam_recipe_load(in->context, &desc, &recipe, &in->error));
    asked = (loam_export_desc){.struct_size = sizeof asked,
                               .recipe = recipe,
                               .folder = in->root.text,
                               .size = 33,
                               .texture_size = 4};
}

static loam_status write_export(folder *in) {
    loam_outputs *outputs;
    loam_status status = loam_outputs_create(in->context, &outputs, &in->error);
    if (status != LOAM_OK)
        return status;
    /* A weight map of the usual size would make this slow. */
    static const loam_shader_desc small = {.struct_size = sizeof small, .map_size = 4};
    asked.material = asked.target && strcmp(asked.target, "godot") == 0 ? &small : NULL;
    status = loam_export_write(outputs, &asked, &in->error);
    loam_outputs_destroy(outputs);
    return status;
}

static void memory_may_run_out_anywhere(void **state) {
    folder *in = *state;
    load(in);
    for (int i = 0; (asked.target = loam_export_target_name(i)); i++)
        folder_starve(in, write_export);
    loam_recipe_destroy(recipe);
}

static bool report(void *user, double done) {
    double *marks = user; /* the last report, and where to stop */
    assert_true(done >= marks[0] - 1e-9 && done <= 1);
    marks[0] = done;
    return done < marks[1];
}

static void progress_rises_to_one_and_can_cancel(void **state) {
    folder *in = *state;
    load(in);
    for (int i = 0; (asked.target = loam_export_target_name(i)); i++) {
        double marks[2] = {0, 2};
        asked.progress = (loam_progress){report, marks};
        assert_ok(in, write_export(in));
        assert_true(marks[0] > 0.999);
        marks[0] = 0;
        marks[1] = 0.5;
        assert_int_equal(write_export(in), LOAM_ERROR_CANCELLED);
    }
    assert_int_equal(write_export(in), LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "no such target");
    loam_recipe_destroy(recipe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(memory_may_run_out_anywhere),
        FOLDER_TEST(progress_rises_to_one_and_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
