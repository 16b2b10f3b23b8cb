/* What the window shows over the picture. */
#include "text/text.h"
#include "view/viewer.h"

#include <loam/io/image.h>
#include <stdio.h>
#include <string.h>

static void enlarge(const loam_image *from, const loam_image *to) {
    for (int y = 0; y < to->height; y++) {
        const uint8_t *row = (const uint8_t *)from->pixels +
                             (size_t)(y * from->height / to->height) * from->width * 3;
        uint8_t *out = (uint8_t *)to->pixels + (size_t)y * to->width * 3;
        if (from->width == to->width)
            memcpy(out, row, (size_t)to->width * 3);
        for (int x = 0; x < to->width && from->width != to->width; x++)
            memcpy(out + x * 3, row + x * from->width / to->width * 3, 3);
    }
}

/* Against the right edge, where no legend is. */
static void write_line(const viewer *view, int y, const char *text) {
    int line = render_line_height(&view->shot), size = line * 4 / 5;
    int width = tool_text_width(text, size) + line, x = view->screen.width - width;
    tool_fill_box(&view->screen, (loam_rect){x, y, width, line}, 0x101418b0);
    tool_text_draw(&view->screen, x + line / 2, y + (line - size) / 2, text, size, 0xffffffff);
}

static void write_error(const viewer *view, const loam_error *error) {
    int line = render_line_height(&view->shot), size = line * 9 / 10, y = 0;
    for (const char *rest = error->message; *rest; y += line) {
        int length = tool_text_fit(rest, size, view->screen.width - line);
        length = LOAM_MIN(length, (int)strcspn(rest, "\n"));
        int word = length;
        while (word > 0 && rest[word] && rest[word] != ' ' && rest[word] != '\n')
            word--;
        length = word > 0 ? word : length;
        char text[sizeof error->message];
        snprintf(text, sizeof text, "%.*s", length, rest);
        tool_fill_box(&view->screen, (loam_rect){0, y, view->screen.width, line}, 0xa01818ff);
        tool_text_draw(&view->screen, line / 2, y, text, size, 0xffffffff);
        rest += length;
        rest += strspn(rest, " \n");
    }
}

loam_status viewer_present(viewer *view) {
    tool_run *tool = view->tool;
    const render_shot *shot = &view->shot;
    if (view->screen.width != shot->width || view->screen.height != shot->height) {
        loam_image_release(tool->context, &view->screen);
        LOAM_TRY(loam_image_allocate(tool->context, shot->width, shot->height, 3, LOAM_U8,
                                     &view->screen, tool->error));
    }
    enlarge(&view->picture.image, &view->screen);
    if (view->brush.out)
        LOAM_TRY(viewer_palette_draw(view));

    char status[160];
    snprintf(status, sizeof status, "%s   %s%sseason %.2f   %.1f ms at %d x %d   h: help",
             loam_method_name(viewer_scene(view)->about.method),
             shot->debug ? render_debug_names[shot->debug] : "", shot->debug ? "   " : "",
             shot->season, view->seconds * 1000, view->picture.image.width,
             view->picture.image.height);
    int line = render_line_height(shot), count = 0;
    write_line(view, shot->height - line, status);
    const char *const *help = view->brush.out ? viewer_brush_help : viewer_help;
    while (view->helps && help[count])
        count++;
    for (int i = 0; i < count; i++)
        write_line(view, shot->height - (count + 1 - i) * line, help[i]);
    if (view->brush.failed.status != LOAM_OK || view->broken.status != LOAM_OK)
        write_error(view,
                    view->brush.failed.status != LOAM_OK ? &view->brush.failed : &view->broken);
    view->exposed = false;
    return view_window_show(view->window, &view->screen);
}
