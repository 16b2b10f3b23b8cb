/* The demo's pictures. Each is drawn by ordinary commands, which a user can run again. */
#include "demo.h"
#include "inputs.h"
#include "text/text.h"

#include <loam/io/image.h>
#include <string.h>

#define MAX_WORDS 48

typedef struct picture {
    const char *name;
    const char *caption;
    const char *recipe;
    int width, height; /* at the full size */
    const char *flags;
    bool versus; /* of a flat picture: put a cross-fade beside it */
} picture;

static const picture flat_pictures[] = {
    {"map", "the island from above", "island.yaml", 1024, 1024, "", false},
    {"closeup", "snow on cobbles, beside a cross-fade", "closeup.yaml", 800, 800, "", true},
    {"path", "the path over grass, beside a cross-fade", "island.yaml", 800, 800,
     "--region 441.5,694,5,5", true},
};

static const picture rendered_pictures[] = {
    {"hero", "the thaw on the cape, half of it cross-faded", "island.yaml", 1600, 896,
     "--from 424.4,805,22.65 --at 425.6,795,21.2 --fov 62 --sun 262,20 --season 0.5 --water 0 "
     "--relief 1.4 --exposure -0.15 --versus linear --split wipe",
     false},
    {"island", "the island from the sea", "island.yaml", 1280, 720,
     "--at 500,570,15 --distance 880 --heading -18 --pitch 17 --sun 245,22 --water 0", false},
    {"planet", "a planet with no painted map", "planet.yaml", 896, 896, "--at 25,22 --water 0",
     false},
    {"blocks", "a block landscape", "blocks.yaml", 1280, 720,
     "--at 12,12.5,4.7 --distance 31 --heading -24 --pitch 27 --sun 215,33 --water 1.7", false},
    {"boulders", "a boulder seated in the ground, right of one that is not", "island.yaml", 1280,
     720,
     "--at 450,690 --distance 6.5 --heading 0 --pitch 17 --sun 235,30 --water 0 "
     "--prop @448.55,690 --seat @451.45,690,0.55",
     false},
};

/* Runs `command` on a picture's recipe, with `more` flags after the picture's own. A word that
 * starts with @ is a place for the boulder. */
static loam_status call(const demo *run, const char *command, const picture *what, const char *more,
                        const char *output) {
    char *flags = tool_format(run->tool, "%s %s --size %dx%d --quiet", what->flags, more,
                              what->width * run->size / DEMO_FULL_SIZE,
                              what->height * run->size / DEMO_FULL_SIZE);
    const char *words[MAX_WORDS + 1] = {command, demo_path(run, what->recipe), "-o", output};
    int count = 4;
    for (char *word = strtok(flags, " "); word && count < MAX_WORDS; word = strtok(NULL, " "))
        words[count++] =
            word[0] == '@' ? demo_path(run, tool_format(run->tool, "boulder.yaml%s", word)) : word;
    return tool_call(run->tool, words, NULL);
}

static const char *picture_path(const demo *run, const picture *what) {
    return demo_path(run, tool_format(run->tool, "pictures/%s.jpg", what->name));
}

static void announce(const demo *run, const picture *what) {
    const char *path = picture_path(run, what);
    tool_say(run->tool, "%s%*s%s", path, 10 - (int)strlen(what->name), "", what->caption);
    json_array_append_new(json_object_get(run->tool->json, "pictures"), tool_json_text(path));
}

/* Bakes into baked/<name><suffix>, and copies the lit preview into `panel`. */
static loam_status bake_panel(const demo *run, const picture *what, const char *suffix,
                              const char *flags, const loam_image *panel) {
    tool_run *tool = run->tool;
    const char *folder = demo_path(run, tool_format(tool, "baked/%s%s", what->name, suffix));
    LOAM_TRY(call(run, "bake", what, flags, folder));
    loam_image preview = {0};
    const char *path = tool_format(tool, "%s/preview.png", folder);
    LOAM_TRY(loam_image_read(tool->context, path, &preview, NULL, tool->error));
    bool fits = preview.width == panel->width && preview.height == panel->height &&
                preview.channels == 3 && preview.type == LOAM_U8;
    size_t row = 3 * (size_t)panel->width;
    for (int y = 0; fits && y < panel->height; y++)
        memcpy((char *)panel->pixels + y * panel->stride, (char *)preview.pixels + y * row, row);
    loam_image_release(tool->context, &preview);
    return fits ? LOAM_OK : tool_fail(tool, "%s is not the picture that was just baked", path);
}

static void label(const loam_image *panel, const char *text) {
    int size = LOAM_MAX(panel->height / 30, 10);
    loam_rect box = {size, size, tool_text_width(text, size) + size, size * 3 / 2};
    tool_fill_box(panel, box, 0x000000a0);
    tool_text_draw(panel, size * 3 / 2, size * 5 / 4, text, size, 0xffffffff);
}

static loam_status fill_sheet(const demo *run, const picture *what, const loam_image *sheet) {
    loam_image panel = *sheet;
    panel.stride = 3 * (ptrdiff_t)sheet->width;
    if (!what->versus)
        return bake_panel(run, what, "", "", &panel);
    panel.width /= 2;
    LOAM_TRY(bake_panel(run, what, "_linear", "--method linear", &panel));
    label(&panel, "cross-fade");
    panel.pixels = (char *)panel.pixels + 3 * panel.width;
    LOAM_TRY(bake_panel(run, what, "", "", &panel));
    label(&panel, "Loam");
    tool_fill_box(&panel, (loam_rect){0, 0, 2, panel.height}, 0x000000ff);
    return LOAM_OK;
}

static loam_status save(const demo *run, const picture *what, const loam_image *sheet) {
    tool_run *tool = run->tool;
    loam_outputs *outputs = NULL;
    LOAM_TRY(loam_outputs_create(tool->context, &outputs, tool->error));
    loam_status status =
        loam_image_write(outputs, picture_path(run, what), sheet, NULL, tool->error);
    return tool_finish_outputs(tool, outputs, status);
}

static loam_status draw_flat(const demo *run, const picture *what) {
    tool_run *tool = run->tool;
    int width = what->width * run->size / DEMO_FULL_SIZE * (what->versus ? 2 : 1);
    int height = what->height * run->size / DEMO_FULL_SIZE;
    loam_image sheet = {0};
    LOAM_TRY(loam_image_allocate(tool->context, width, height, 3, LOAM_U8, &sheet, tool->error));
    loam_status status = fill_sheet(run, what, &sheet);
    if (status == LOAM_OK)
        status = save(run, what, &sheet);
    loam_image_release(tool->context, &sheet);
    return status;
}

loam_status demo_draw_pictures(const demo *run, bool flat_only) {
    tool_run *tool = run->tool;
    json_object_set_new(tool->json, "pictures", json_array());
    for (int i = 0; i < LOAM_COUNT(flat_pictures); i++) {
        LOAM_TRY(draw_flat(run, &flat_pictures[i]));
        announce(run, &flat_pictures[i]);
    }
    for (int i = 0; i < LOAM_COUNT(rendered_pictures) && !flat_only; i++) {
        const picture *what = &rendered_pictures[i];
        loam_status status = call(run, "render", what, "", picture_path(run, what));
        if (status == LOAM_ERROR_UNAVAILABLE) {
            tool_note(tool, "no %s3D pictures: %s", i > 0 ? "more " : "", tool->error->message);
            break;
        }
        LOAM_TRY(status);
        announce(run, what);
    }
    return LOAM_OK;
}
