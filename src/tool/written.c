#include "written.h"

#include "frame.h"

#include <loam/io/files.h>

#include <string.h>

#define MAX_TEXT_BYTES (1 << 28)

const char *const *tool_arguments(tool_run *tool) {
    const struct tool_state *state = tool->state;
    const char **words = tool_allocate(tool, (size_t)state->slot_count + 2, sizeof *words);
    int count = 0;
    words[count++] = state->command->name;
    for (const tool_slot *slot = state->slots; slot < state->slots + state->slot_count; slot++) {
        const char *name = slot->option.name;
        if (!slot->texts || strcmp(name, "output") == 0 ||
            strcmp(slot->section, TOOL_GENERAL_SECTION) == 0)
            continue;
        words[count++] = slot->option.type == OPTION_SWITCH
                             ? tool_format(tool, "--%s", name)
                             : tool_format(tool, "--%s=%s", name, slot->texts[0]);
    }
    return words;
}

loam_status tool_read_written(tool_run *tool, const char *folder, const char *name, char **text) {
    loam_path path;
    size_t size;
    LOAM_TRY(loam_path_join(folder, name, &path, tool->error));
    return loam_file_read(tool->context, path.text, MAX_TEXT_BYTES, text, &size, tool->error);
}

loam_status tool_report_files(tool_run *tool, const char *folder, const char *manifest) {
    char *text;
    LOAM_TRY(tool_read_written(tool, folder, manifest, &text));
    json_object_update_new(tool->json, json_loads(text, 0, NULL));
    loam_context_release(tool->context, text);
    const json_t *files = json_object_get(tool->json, "files");
    double bytes = 0, saving = json_number_value(json_object_get(tool->json, "compression_saves"));
    for (size_t i = 0; i < json_array_size(files); i++) {
        loam_path path;
        LOAM_TRY(loam_path_join(folder, json_string_value(json_array_get(files, i)), &path,
                                tool->error));
        bytes += (double)loam_file_stat(path.text).size;
    }
    tool_say(tool, "wrote %zu files to %s, %.1f MB%s", json_array_size(files), folder, bytes / 1e6,
             saving > 0
                 ? tool_format(tool, "; --compress would save %.1f MB of textures", saving / 1e6)
                 : "");
    return LOAM_OK;
}
