/* `loam FOLDER` and `loam RECIPE`: what dropping either on the tool runs. */
#include "frame.h"

#include <loam/io/files.h>

#include <string.h>

#define LARGEST_RECIPE (16U << 20U)

static bool is_yaml(const char *path) {
    return loam_path_has_extension(path, "yaml") || loam_path_has_extension(path, "yml");
}

bool tool_is_dropped(const char *word) {
    loam_file_kind kind = loam_file_stat(word).kind;
    return kind == LOAM_FILE_FOLDER || (kind == LOAM_FILE_REGULAR && is_yaml(word));
}

/* A recipe with a mistake counts too, so that `view` reports it. Zeros are dropped first, since
 * PowerShell saves text as UTF-16. */
static bool is_recipe(tool_run *tool, const char *path) {
    char *text;
    size_t size, kept = 0;
    if (!is_yaml(path) ||
        loam_file_read(tool->context, path, LARGEST_RECIPE, &text, &size, NULL) != LOAM_OK)
        return false;
    for (size_t i = 0; i < size; i++)
        if (text[i])
            text[kept++] = text[i];
    text[kept] = 0;
    bool found = strstr(text, "loam:") || strstr(text, "\"loam\":");
    loam_context_release(tool->context, text);
    return found;
}

/* Leaves `recipe` alone if the folder has none. */
static loam_status find_recipe(tool_run *tool, const char *folder, const char **recipe) {
    loam_listing listing;
    LOAM_TRY(loam_folder_list(tool->context, folder, &listing, tool->error));
    int count = 0;
    int64_t newest = INT64_MIN;
    for (int i = 0; i < listing.count; i++) {
        loam_path path;
        if (listing.names[i][0] == '.' ||
            loam_path_join(folder, listing.names[i], &path, NULL) != LOAM_OK ||
            !is_recipe(tool, path.text))
            continue;
        count++;
        int64_t modified = loam_file_stat(path.text).modified;
        if (modified > newest) {
            newest = modified;
            *recipe = tool_format(tool, "%s", path.text);
        }
    }
    loam_listing_release(tool->context, &listing);
    if (count > 1)
        tool_note(tool, "%s: taken as the last saved of %d recipes; drop or name another to see it",
                  *recipe, count);
    return LOAM_OK;
}

static loam_status run(tool_run *tool) {
    const char *path = tool->operands[0], *recipe = NULL;
    if (loam_file_stat(path).kind == LOAM_FILE_REGULAR)
        recipe = path;
    else
        LOAM_TRY(find_recipe(tool, path, &recipe));
    if (!recipe) {
        LOAM_TRY(tool_call(tool, (const char *[]){"init", "--", path, NULL}, NULL));
        LOAM_TRY(find_recipe(tool, path, &recipe));
    }
    return tool_call(tool, (const char *[]){"view", "--", recipe, NULL}, NULL);
}

const tool_command tool_command_dropped = {
    .name = "", .usage = "FOLDER", .least_operands = 1, .most_operands = 1, .run = run};
