/* All that goes to standard error: messages, errors and the progress bar. */
#include "frame.h"
#include "os.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LINE_SIZE 2048
#define BAR_CELLS 30
#define BAR_LABEL 20
#define BAR_COLUMNS 76
#define BAR_DELAY 0.4 /* seconds: quick work shows no bar */
#define BAR_INTERVAL 0.1

void tool_hide_bar(tool_run *tool) {
    if (tool->state->bar.visible)
        fprintf(stderr, "\r%*s\r", BAR_COLUMNS, "");
    fflush(stderr);
    tool->state->bar.visible = false;
}

static void draw_bar(tool_run *tool, const char *label, double done) {
    tool_bar *bar = &tool->state->bar;
    double now = tool_seconds();
    if (now - bar->began < BAR_DELAY || now - bar->drawn < BAR_INTERVAL)
        return;
    bar->drawn = now;
    if (tool->state->quiet || !tool_os_stderr_is_terminal())
        return;
    done = done > 0 ? LOAM_MIN(done, 1) : 0;
    char cells[BAR_CELLS + 1] = {0};
    for (int i = 0; i < BAR_CELLS; i++)
        cells[i] = i < done * BAR_CELLS ? '#' : '.';
    int seconds = (int)(now - bar->began);
    fprintf(stderr, "\r%-*.*s [%s] %3.0f%%  %d:%02d ", BAR_LABEL, BAR_LABEL, label, cells,
            done * 100, seconds / 60, seconds % 60);
    fflush(stderr);
    bar->visible = true;
}

loam_status tool_step(tool_run *tool, const char *label, double done) {
    draw_bar(tool, label, done);
    if (!tool_cancelled())
        return LOAM_OK;
    return loam_cancelled(tool->error);
}

static bool report(void *user, double done) {
    tool_run *tool = user;
    const tool_bar *bar = &tool->state->bar;
    draw_bar(tool, bar->label, bar->from + done * (bar->to - bar->from));
    return !tool_cancelled();
}

loam_progress tool_progress(tool_run *tool, const char *label, double from, double to) {
    tool->state->bar.label = label;
    tool->state->bar.from = from;
    tool->state->bar.to = to;
    return (loam_progress){report, tool};
}

/* Names come from users' files, and must not reach a terminal as control codes. */
static void print_line(tool_run *tool, const char *prefix, const char *text) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%s", text);
    for (char *at = line; *at; at++)
        if (((unsigned char)*at < ' ' && *at != '\n') || *at == 0x7f)
            *at = '?';
    tool_hide_bar(tool);
    fflush(stdout);
    fprintf(stderr, "%s%s\n", prefix, line);
    fflush(stderr);
}

json_t *tool_json_text(const char *text) {
    json_t *string = json_string(text);
    if (string || !text)
        return string;
    char ascii[LINE_SIZE];
    snprintf(ascii, sizeof ascii, "%s", text);
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 0x7f)
            *at = '?';
    return json_string(ascii);
}

/* A JSON string is also one of YAML. */
const char *tool_quote(tool_run *tool, const char *text) {
    json_t *string = json_string(text);
    size_t size = json_dumpb(string, NULL, 0, JSON_ENCODE_ANY);
    char *quoted = string ? tool_allocate(tool, size + 1, 1) : NULL;
    json_dumpb(string, quoted, size, JSON_ENCODE_ANY);
    json_decref(string);
    return quoted;
}

static void record(tool_run *tool, const char *key, const char *text) {
    if (!json_object_get(tool->json, key))
        json_object_set_new(tool->json, key, json_array());
    json_array_append_new(json_object_get(tool->json, key), tool_json_text(text));
}

#define FORMAT(text, format)                                                                       \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        loam_text_format(text, sizeof(text), format, arguments);                                   \
        va_end(arguments);                                                                         \
    } while (0)

void tool_say(tool_run *tool, const char *format, ...) {
    char text[LINE_SIZE];
    FORMAT(text, format);
    if (!tool->state->quiet)
        print_line(tool, "", text);
}

void tool_note(tool_run *tool, const char *format, ...) {
    char text[LINE_SIZE];
    FORMAT(text, format);
    record(tool, "notes", text);
    if (!tool->state->quiet)
        print_line(tool, "note: ", text);
}

void tool_warn(tool_run *tool, const char *format, ...) {
    char text[LINE_SIZE];
    FORMAT(text, format);
    record(tool, "warnings", text);
    print_line(tool, "warning: ", text);
}

void tool_mark_usage(tool_run *tool) {
    tool->state->bad_usage = true;
}

void tool_print_error(tool_run *tool) {
    const tool_command *command = tool->state->command;
    print_line(tool, "loam: ", tool->error->message);
    if (!tool->state->bad_usage)
        return;
    if (command)
        fprintf(stderr, "usage: loam %s %s\nSee 'loam %s --help'.\n", command->name, command->usage,
                command->name);
    else
        fputs("See 'loam --help'.\n", stderr);
}
