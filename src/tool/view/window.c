#include "view/window.h"

#include "os.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

/* clang-format off */
#define FUNCTIONS(F) \
    F(int, Init, (Uint32)) \
    F(void, Quit, (void)) \
    F(SDL_bool, SetHint, (const char *, const char *)) \
    F(const char *, GetError, (void)) \
    F(const char *, GetCurrentVideoDriver, (void)) \
    F(SDL_Window *, CreateWindow, (const char *, int, int, int, int, Uint32)) \
    F(void, DestroyWindow, (SDL_Window *)) \
    F(void, GetWindowSize, (SDL_Window *, int *, int *)) \
    F(SDL_Surface *, GetWindowSurface, (SDL_Window *)) \
    F(int, UpdateWindowSurface, (SDL_Window *)) \
    F(int, ConvertPixels, (int, int, Uint32, const void *, int, Uint32, void *, int)) \
    F(int, WaitEventTimeout, (SDL_Event *, int)) \
    F(const Uint8 *, GetKeyboardState, (int *))
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a type and a parameter list */
#define DECLARE(type, name, parameters) type(SDLCALL *sdl_##name) parameters;

struct view_window {
    tool_run *tool;
    SDL_Window *window;
    bool started;
    int dragged;   /* pixels, since the left button went down */
    bool painting; /* with it */
    Uint16 held;   /* the modifiers as of the latest event, which SDL's own state is ahead of */
    bool grounded; /* a key of a shortcut is still down */
    FUNCTIONS(DECLARE)
};

static loam_status unavailable(tool_run *tool, const char *cause) {
    return loam_fail(tool->error, LOAM_ERROR_UNAVAILABLE,
                     "cannot open a window: %s. `loam render` draws without one", cause);
}

static bool load(view_window *w) {
    static const char *const names[] = {"libSDL2-2.0.so.0", "libSDL2-2.0.0.dylib", "SDL2.dll"};
    void *library = NULL;
    for (int i = 0; i < LOAM_COUNT(names) && !library; i++)
        library = tool_os_library(names[i]);
    bool found = library != NULL;
#define LOAD(type, name, parameters)                                                               \
    found = found && tool_os_function(library, "SDL_" #name, &w->sdl_##name);
    FUNCTIONS(LOAD)
    return found;
}

loam_status view_window_open(tool_run *tool, const char *title, int width, int height,
                             view_window **window) {
    view_window *w = *window = tool_allocate(tool, 1, sizeof *w);
    w->tool = tool;
    if (!load(w))
        return unavailable(tool, "SDL2 is not installed (libsdl2-2.0-0 on Debian)");
    w->sdl_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    w->sdl_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    w->started = w->sdl_Init(SDL_INIT_VIDEO) == 0;
    /* With no display, SDL settles for a driver whose windows nobody can see. */
    const char *driver = w->started ? w->sdl_GetCurrentVideoDriver() : "dummy";
    if (strcmp(driver, "dummy") == 0 || strcmp(driver, "offscreen") == 0)
        return unavailable(tool, "there is no display");
    /* X11 takes finished pictures as they are, with no need to start OpenGL. */
    if (strcmp(driver, "x11") == 0)
        w->sdl_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    w->window = w->sdl_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                    height, SDL_WINDOW_RESIZABLE);
    return w->window ? LOAM_OK : unavailable(tool, w->sdl_GetError());
}

void view_window_close(view_window *w) {
    if (w && w->window)
        w->sdl_DestroyWindow(w->window);
    if (w && w->started)
        w->sdl_Quit();
}

void view_window_size(const view_window *w, int *width, int *height) {
    w->sdl_GetWindowSize(w->window, width, height);
}

static view_event read_drag(view_window *w, const SDL_MouseMotionEvent *motion) {
    view_event event = {.x = motion->xrel, .y = motion->yrel};
    bool left = motion->state & SDL_BUTTON_LMASK;
    w->dragged += left ? abs(event.x) + abs(event.y) : 0;
    if (motion->state & SDL_BUTTON_RMASK)
        event.kind = VIEW_LOOK;
    else if ((motion->state & SDL_BUTTON_MMASK) || (left && (w->held & KMOD_SHIFT)))
        event.kind = VIEW_PAN;
    else if (left && w->dragged > 3)
        event.kind = VIEW_ORBIT;
    return event;
}

static view_event read_key(view_window *w, const SDL_Keysym *key) {
    bool command = key->mod & (KMOD_CTRL | KMOD_GUI), shift = key->mod & KMOD_SHIFT;
    w->grounded |= command;
    if (key->sym == SDLK_RETURN || key->sym == SDLK_KP_ENTER)
        return (view_event){VIEW_KEY, .key = '\r'};
    return (view_event){.kind = key->sym == SDLK_ESCAPE ? VIEW_QUIT
                                : !command              ? VIEW_NOTHING
                                : key->sym == SDLK_z    ? (shift ? VIEW_REDO : VIEW_UNDO)
                                : key->sym == SDLK_y    ? VIEW_REDO
                                : key->sym == SDLK_s    ? VIEW_SAVE
                                                        : VIEW_NOTHING};
}

static view_event read_button(view_window *w, const SDL_MouseButtonEvent *button, bool paints) {
    view_event event = {VIEW_NOTHING, button->x, button->y, 0};
    if (button->button != SDL_BUTTON_LEFT)
        return event;
    if (button->state == SDL_PRESSED) {
        w->dragged = 0;
        w->painting = paints && !(w->held & (KMOD_CTRL | KMOD_SHIFT));
        event.kind = w->painting ? VIEW_PRESS : VIEW_NOTHING;
    } else {
        event.kind = w->painting ? VIEW_RELEASE : w->dragged <= 3 ? VIEW_CLICK : VIEW_NOTHING;
        w->painting = false;
    }
    return event;
}

bool view_window_event(view_window *w, double seconds, bool paints, view_event *event) {
    SDL_Event e;
    if (!w->sdl_WaitEventTimeout(&e, (int)(seconds * 1000)))
        return false;
    *event = (view_event){.kind = VIEW_NOTHING};
    if (e.type == SDL_KEYDOWN || e.type == SDL_KEYUP)
        w->held = e.key.keysym.mod;
    if (e.type == SDL_QUIT)
        event->kind = VIEW_QUIT;
    else if (e.type == SDL_KEYDOWN)
        *event = read_key(w, &e.key.keysym);
    else if (e.type == SDL_WINDOWEVENT)
        event->kind = VIEW_EXPOSED;
    else if (e.type == SDL_TEXTINPUT)
        *event = (view_event){VIEW_KEY, .key = e.text.text[0]};
    else if (e.type == SDL_MOUSEWHEEL)
        *event = (view_event){VIEW_WHEEL, .y = e.wheel.y};
    else if (e.type == SDL_MOUSEMOTION && (w->painting || (paints && !e.motion.state)))
        *event = (view_event){VIEW_POINT, .x = e.motion.x, .y = e.motion.y};
    else if (e.type == SDL_MOUSEMOTION)
        *event = read_drag(w, &e.motion);
    else if (e.type == SDL_MOUSEBUTTONDOWN || e.type == SDL_MOUSEBUTTONUP)
        *event = read_button(w, &e.button, paints);
    return true;
}

void view_window_flight(view_window *w, double flight[3]) {
    const Uint8 *held = w->sdl_GetKeyboardState(NULL);
    w->grounded &=
        held[SDL_SCANCODE_S] || held[SDL_SCANCODE_W] || (w->held & (KMOD_CTRL | KMOD_GUI));
    flight[0] = !w->grounded * (held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A]);
    flight[1] = !w->grounded * (held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q]);
    flight[2] = !w->grounded * (held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]);
}

loam_status view_window_show(view_window *w, const loam_image *picture) {
    SDL_Surface *surface = w->sdl_GetWindowSurface(w->window);
    if (!surface || w->sdl_ConvertPixels(
                        LOAM_MIN(picture->width, surface->w), LOAM_MIN(picture->height, surface->h),
                        SDL_PIXELFORMAT_RGB24, picture->pixels, picture->width * 3,
                        surface->format->format, surface->pixels, surface->pitch) != 0)
        return tool_fail(w->tool, "cannot draw in the window: %s", w->sdl_GetError());
    /* This fails only while the window is being resized, and another picture follows that. */
    (void)w->sdl_UpdateWindowSurface(w->window);
    return LOAM_OK;
}
