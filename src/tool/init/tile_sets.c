/* Tells sets of tiles by their names: paths that differ in two numbers, which fill a grid. */
#include "init/init.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct tile_name {
    const char *pattern; /* NULL if the path is no tile's */
    long place[2];
    int index;
} tile_name;

typedef struct number {
    const char *start, *end;
    char letter; /* before it, in lower case */
} number;

/* The last number of `path` that ends by `end`. Its start is NULL if there is none. */
static number last_number(const char *path, const char *end) {
    while (end > path && !strchr(DIGITS, end[-1]))
        end--;
    const char *start = end;
    while (start > path && strchr(DIGITS, start[-1]))
        start--;
    if (start == end || end - start > 9)
        return (number){0};
    start -= start - path >= 2 && start[-1] == '-' && strchr("_xXyY", start[-2]);
    return (number){start, end, (char)(start > path ? start[-1] | ' ' : 0)};
}

static bool is_pair(number a, number b, const char *first, const char *second) {
    return a.letter && b.letter && strchr(first, a.letter) && strchr(second, b.letter);
}

/* World Machine writes _x0_y0, Gaea _y00_x00, Unity _0_0, SRTM N42E001, and web maps 12/654/1583.
 * Where no letter says which is x, the reader tells by the tiles' edges. */
static tile_name name_of(tool_run *tool, const char *path) {
    const char *end = loam_path_extension(path);
    /* A tile that came in an archive is named twice. */
    const char *zip = strstr(path, ".hgt.zip/");
    if (zip) {
        path = tool_format(tool, "%.*s", (int)(zip + 8 - path), path);
        end = loam_path_extension(path);
    }
    tile_name found = {0};
    for (number b = last_number(path, end), a; b.start; b = a) {
        a = last_number(path, b.start);
        if (!a.start)
            break;
        bool plain = b.start - a.end == 1 && strchr("_-/.x", *a.end);
        bool y_first = is_pair(a, b, "yrns", "xcew"), x_first = is_pair(a, b, "xc", "yzr");
        bool lettered = b.start - a.end <= 2 && (y_first || x_first);
        if (!lettered && (!plain || found.pattern || b.end + 1 != end))
            continue;
        found = (tile_name){tool_format(tool, "%.*s{%c}%.*s{%c}%s", (int)(a.start - path), path,
                                        y_first ? 'y' : 'x', (int)(b.start - a.end), a.end,
                                        y_first ? 'x' : 'y', b.end),
                            .place = {strtol(a.start, NULL, 10), strtol(b.start, NULL, 10)}};
        if (lettered)
            break;
    }
    return found;
}

static int by_pattern(const void *first, const void *second) {
    const tile_name *a = first, *b = second;
    int order = strcmp(a->pattern, b->pattern);
    return order ? order : a->index - b->index;
}

/* With most of a grid there, it is a set, and the reader names any tile that is missing. */
static bool fills_grid(const tile_name *names, int count) {
    double cells = 1;
    for (int axis = 0; axis < 2; axis++) {
        long least = names->place[axis], most = least;
        for (int i = 0; i < count; i++) {
            least = TOOL_MIN(least, names[i].place[axis]);
            most = TOOL_MAX(most, names[i].place[axis]);
        }
        cells *= (double)(most - least + 1);
    }
    return count > 1 && 2 * count > cells;
}

void init_join_tiles(init_project *project, int first) {
    tool_run *tool = project->tool;
    init_file *files = project->files;
    tile_name *names =
        tool_allocate(tool, (size_t)(project->file_count - first) + 1, sizeof *names);
    int count = 0;
    for (int i = first; i < project->file_count; i++) {
        /* A column of a web map's tiles waits for the others. */
        names[count] = files[i].tiled ? (tile_name){0} : name_of(tool, files[i].path);
        names[count].index = i;
        const char *pattern = names[count].pattern;
        bool column = pattern && strchr(pattern, '{') < loam_path_name(pattern) &&
                      files[first].folder == files[project->file_count - 1].folder;
        count += pattern && !column;
    }
    qsort(names, (size_t)count, sizeof *names, by_pattern);
    for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && strcmp(names[end].pattern, names[start].pattern) == 0)
            end++;
        if (!fills_grid(names + start, end - start))
            continue;
        for (int i = start; i < end; i++)
            files[names[i].index].path = i == start ? names[i].pattern : NULL;
        files[names[start].index].tiled = true;
    }
    int kept = first;
    for (int i = first; i < project->file_count; i++)
        if (files[i].path)
            files[kept++] = files[i];
    project->file_count = kept;
}

const char *init_tiles_path(const init_project *project, const char *path) {
    char *turned = tool_format(project->tool, "%s", path);
    char *x = strstr(turned, "{x}"), *y = strstr(turned, "{y}");
    if (project->ground.swapped_tiles && x && y) {
        x[1] = 'y';
        y[1] = 'x';
    }
    return turned;
}
