/* A window that shows pictures and reports what the user does. SDL2 is opened at run time, so the
 * tool starts on machines that lack it. */
#ifndef LOAM_TOOL_VIEW_WINDOW_H
#define LOAM_TOOL_VIEW_WINDOW_H

#include "tool.h"

typedef struct view_window view_window;

typedef enum view_event_kind {
    VIEW_NOTHING,
    VIEW_QUIT,
    VIEW_EXPOSED, /* or resized */
    VIEW_KEY,
    VIEW_CLICK, /* at x, y */
    VIEW_ORBIT, /* a drag with the left button, by x, y */
    VIEW_LOOK,  /* the right */
    VIEW_PAN,   /* the middle, or the left with Shift */
    VIEW_WHEEL, /* by y */
    /* While the left button paints, at x, y. */
    VIEW_PRESS,
    VIEW_POINT, /* with the button down or up */
    VIEW_RELEASE,
    VIEW_UNDO,
    VIEW_REDO,
    VIEW_SAVE
} view_event_kind;

typedef struct view_event {
    view_event_kind kind;
    int x, y;
    char key; /* as typed */
} view_event;

/* Call view_window_close even after a failure. */
loam_status view_window_open(tool_run *tool, const char *title, int width, int height,
                             view_window **window);
void view_window_close(view_window *window);
void view_window_size(const view_window *window, int *width, int *height);
/* Waits up to `seconds` for one. Returns false if there is none. If the left button
 * `paints`, it orbits only with Ctrl. */
bool view_window_event(view_window *window, double seconds, bool paints, view_event *event);
/* From -1 to 1 to the right, up and ahead, by the keys that are held: A D, Q E and S W. */
void view_window_flight(view_window *window, double flight[3]);
/* `picture` has three channels. */
loam_status view_window_show(view_window *window, const loam_image *picture);

#endif
