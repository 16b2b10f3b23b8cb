/* Finds a command and runs it, from the command line or for another command. */
#include "frame.h"
#include "os.h"
#include "render/shot.h"

#include <loam/io/values.h>

#include <stdio.h>
#include <string.h>

static const tool_command *find_command(const char *name) {
    for (int i = 0; tool_commands[i]; i++)
        if (strcmp(tool_commands[i]->name, name) == 0)
            return tool_commands[i];
    return NULL;
}

static loam_status unknown_command(tool_run *tool, const char *name) {
    int count = 0;
    while (tool_commands[count])
        count++;
    const char **names = tool_allocate(tool, (size_t)count + 1, sizeof *names);
    for (int i = 0; i < count; i++)
        names[i] = tool_commands[i]->name;
    if (name[0] == '-')
        return tool_usage(tool, "'%s' is no command; options go after the command's name", name);
    bool close;
    int nearest = loam_name_nearest(name, names, &close);
    if (close)
        return tool_usage(tool, "unknown command '%s': did you mean '%s'?", name, names[nearest]);
    return tool_usage(tool, "unknown command '%s'", name);
}

static loam_status read_command_line(tool_run *tool, int count, const char *const *words) {
    const tool_command *command = find_command(words[0]);
    const char *const dropped[] = {"", "--", words[0]};
    if (!command && count == 1 && tool_is_dropped(words[0])) {
        command = &tool_command_dropped;
        count = LOAM_COUNT(dropped);
        words = dropped;
    }
    if (!command)
        return unknown_command(tool, words[0]);
    tool->state->command = command;
    for (const tool_option *option = command->options; option && option->name; option++)
        tool_add_option(tool, "Options", *option);
    tool_add_shared_options(tool, command->shared);
    LOAM_TRY(tool_parse(tool, count, words));
    tool->state->quiet |= tool_given(tool, "quiet");
    return LOAM_OK;
}

static loam_status run_command(tool_run *tool) {
    tool->state->bar.began = tool_seconds();
    loam_status status = tool->state->command->run(tool);
    tool_hide_bar(tool);
    return status;
}

loam_status tool_call(tool_run *tool, const char *const *words, json_t **json) {
    struct tool_state state = {.caller = tool, .quiet = tool->state->quiet};
    tool_run callee = {
        .context = tool->context, .json = json_object(), .error = tool->error, .state = &state};
    int count = 0;
    while (words[count])
        count++;
    tool_hide_bar(tool);
    loam_status status = read_command_line(&callee, count, words);
    if (status == LOAM_OK)
        status = run_command(&callee);
    tool_release_memory(&callee);
    if (!tool->state->results)
        tool->state->results = json_array();
    if (json_array_append_new(tool->state->results, callee.json) != 0)
        return tool_no_memory(tool);
    json_decref(state.results);
    if (json)
        *json = callee.json;
    return status;
}

static loam_status run_with_context(tool_run *tool) {
    loam_context_desc desc = {.struct_size = sizeof desc,
                              .threads = tool_int(tool, "threads", 0),
                              .isa = (loam_isa)tool_int(tool, "isa", LOAM_ISA_AUTO)};
    loam_context *context;
    LOAM_TRY(loam_context_create(&desc, &context, tool->error));
    tool->context = context;
    loam_status status = run_command(tool);
    loam_context_destroy(context);
    return status;
}

static int run_line(int count, const char *const *words) {
    loam_error error = {0};
    struct tool_state state = {0};
    tool_run tool = {.json = json_object(), .error = &error, .state = &state};
    loam_status status = read_command_line(&tool, count, words);
    bool help = status == LOAM_OK && tool_given(&tool, "help");
    if (help)
        tool_print_help(&tool);
    else if (status == LOAM_OK)
        status = run_with_context(&tool);
    if (status != LOAM_OK) {
        tool_print_error(&tool);
        json_object_set_new(tool.json, "error", tool_json_text(error.message));
    }
    if (!help && tool_given(&tool, "json")) {
        json_dumpf(tool.json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    }
    json_decref(tool.json);
    json_decref(state.results);
    tool_release_memory(&tool);
    if (status == LOAM_OK)
        return 0;
    return state.bad_usage ? 2 : 1;
}

static int dispatch(int count, const char *const *words) {
    if (count == 0) {
        tool_print_overview(stderr);
        return 2;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "version") == 0) {
        printf("loam %s\n", loam_version());
        return 0;
    }
    if (strcmp(words[0], "--help") != 0 && strcmp(words[0], "-h") != 0 &&
        strcmp(words[0], "help") != 0)
        return run_line(count, words);
    if (count > 1)
        return run_line(2, (const char *[]){words[1], "--help"});
    tool_print_overview(stdout);
    return 0;
}

/* After a double click or a drop, the console would close before its text could be read. A program
 * that runs a command in a console of its own is never kept waiting. */
static void keep_console_open(int count, const char *const *words) {
    if ((count > 0 && (find_command(words[0]) || words[0][0] == '-')) || tool_cancelled() ||
        !tool_os_console_is_own())
        return;
    fputs("\nDrop one folder or recipe on loam.exe to view it, or run `loam` in a terminal.\n"
          "Press Enter to close this window.\n",
          stderr);
    fflush(stderr);
    getchar();
}

int tool_main(int count, const char *const *words) {
    render_name_field_views();
    int status = dispatch(count, words);
    if (status != 0)
        keep_console_open(count, words);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("loam: cannot write to standard output");
    return 1;
}
