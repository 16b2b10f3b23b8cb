/* The command line on Windows, whose shells hand it over as one string with wildcards unexpanded.
 */
#include "os.h"

#ifdef _WIN32
#include "tool.h"

#include <loam/io/files.h>

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <shellapi.h>
#include <shlwapi.h>

typedef struct word_list {
    const loam_context *context;
    char **words; /* ends with NULL, and lasts as long as the process */
    int count;
    bool failed;
} word_list;

static void append(word_list *list, const char *word) {
    char **words = realloc(list->words, ((size_t)list->count + 2) * sizeof *words);
    char *copy = words ? _strdup(word) : NULL;
    list->words = words ? words : list->words;
    list->failed |= !copy;
    if (copy) {
        words[list->count++] = copy;
        words[list->count] = NULL;
    }
}

static bool matches(const char *name, const char *pattern) {
    wchar_t wide_name[MAX_PATH], wide_pattern[MAX_PATH];
    return (name[0] != '.' || pattern[0] == '.') &&
           MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, MAX_PATH) &&
           MultiByteToWideChar(CP_UTF8, 0, pattern, -1, wide_pattern, MAX_PATH) &&
           PathMatchSpecW(wide_name, wide_pattern);
}

/* Appends every file that the path matches, in order of name. Any part may have wildcards. */
static void append_matches(word_list *list, const char *path) {
    size_t start = strncmp(path, "\\\\?\\", 4) == 0 ? 4 : 0;
    start += strcspn(path + start, "*?");
    if (!path[start]) {
        if (loam_file_stat(path).kind != LOAM_FILE_MISSING)
            append(list, path);
        return;
    }
    const char *rest = path + start + strcspn(path + start, "/\\");
    while (start > 0 && !strchr("/\\:", path[start - 1]))
        start--;
    loam_path folder, pattern, match;
    snprintf(folder.text, LOAM_MAX_PATH, "%.*s", (int)start, path);
    snprintf(pattern.text, LOAM_MAX_PATH, "%.*s", (int)(rest - path - start), path + start);
    loam_listing listing;
    if (loam_folder_list(list->context, folder.text, &listing, NULL) != LOAM_OK)
        return;
    for (int i = 0; i < listing.count; i++) {
        const char *name = listing.names[i];
        if (matches(name, pattern.text) && !strpbrk(name, "*?") &&
            snprintf(match.text, LOAM_MAX_PATH, "%s%s%s", folder.text, name, rest) < LOAM_MAX_PATH)
            append_matches(list, match.text);
    }
    loam_listing_release(list->context, &listing);
}

/* A word that matches nothing stays as it is. */
static void append_expanded(word_list *list, const char *word) {
    int before = list->count;
    loam_context *context;
    loam_context_desc desc = {.struct_size = sizeof desc, .threads = 1};
    if (before > 0 && word[0] != '-' && strpbrk(word, "*?") &&
        loam_context_create(&desc, &context, NULL) == LOAM_OK) {
        list->context = context;
        append_matches(list, word);
        loam_context_destroy(context);
    }
    if (list->count == before)
        append(list, word);
}

/* Shells complete a folder's name as "my land\", and by Windows' rules that backslash makes the
 * quote part of the name. Where the text is a folder, or ends the line, this doubles it. `mended`
 * has room for twice the line. */
static void mend_quoted_folders(const wchar_t *line, wchar_t *mended) {
    const wchar_t *opened = NULL;
    for (size_t backslashes = 0; *line; *mended++ = *line++) {
        bool escaped = backslashes % 2 == 1;
        backslashes = *line == L'\\' ? backslashes + 1 : 0;
        if (*line != L'"')
            continue;
        *mended = 0;
        if (escaped && opened &&
            (!line[1] ||
             (line[1] == L' ' && GetFileAttributesW(opened) != INVALID_FILE_ATTRIBUTES))) {
            *mended++ = L'\\';
            escaped = false;
        }
        if (!escaped)
            opened = opened ? NULL : mended + 1;
    }
    *mended = 0;
}

char **tool_os_arguments(int *count) {
    size_t length = wcslen(GetCommandLineW()) + 1;
    wchar_t *line = calloc(2 * length, sizeof *line);
    char *word = malloc(3 * length);
    wchar_t **wide = NULL;
    if (line && word) {
        mend_quoted_folders(GetCommandLineW(), line);
        wide = CommandLineToArgvW(line, count);
    }
    word_list list = {0};
    for (int i = 0; wide && i < *count; i++) {
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, word, (int)(3 * length), NULL, NULL);
        append_expanded(&list, word);
    }
    LocalFree(wide);
    free(word);
    free(line);
    *count = list.count;
    return list.failed ? NULL : list.words;
}
#endif
