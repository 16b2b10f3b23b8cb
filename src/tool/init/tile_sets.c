/* Tells sets of tiles by their names: paths that differ in two numbers, which fill a grid. */
#include "init/init.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct tile_name {
    const char *pattern; /* NULL if the path is no tile's */
    long place[2];
    int index;
} tile_name;

#define SEPARATORS "_-/., ()[]"
#define MOST_PAIRS 8    /* of numbers, that are tried in one path */
#define LEAST_STRIDE 32 /* as the reader of tiles has it */

typedef struct number {
    const char *start, *end;
    char letter; /* that stands for the word before it, in lower case; 0 if none does */
} number;

/* "x0", "x_0" and "row0" name axes. */
static char axis_before(const char *path, const char *start) {
    const char *end = start - (start > path && strchr("_ ", start[-1])), *word = end;
    while (word > path && (word[-1] | ' ') >= 'a' && (word[-1] | ' ') <= 'z')
        word--;
    if (end - word == 3 && init_mentions((char[]){word[0], word[1], word[2], 0}, "row col"))
        return (char)(*word | ' ');
    return (char)(word < end && (end == start || end - word == 1) ? end[-1] | ' ' : 0);
}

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
    return (number){start, end, axis_before(path, start)};
}

static bool is_pair(number a, number b, const char *first, const char *second) {
    return a.letter && b.letter && strchr(first, a.letter) && strchr(second, b.letter);
}

/* Whether only separators, and perhaps an axis's name, stand between two numbers. */
static bool are_neighbours(number a, number b, bool lettered) {
    size_t gap = (size_t)(b.start - a.end);
    if (lettered)
        return gap <= 5;
    return (gap <= 2 && strspn(a.end, SEPARATORS) >= gap) || (gap == 1 && *a.end == 'x');
}

/* The ways to read a path as a tile's, in the order in which they are tried. */
enum {
    LETTERED,                      /* the last two numbers that name their axes */
    PLAIN,                         /* the last two, then the two before, and so on */
    TRAILING = PLAIN + MOST_PAIRS, /* the two that end it, which may give a single row */
    READING_COUNT
};

/* World Machine writes _x0_y0, Gaea _y00_x00, Unity _0_0, SRTM N42E001, web maps 12/654/1583, and
 * surveys their eastings and northings. Where no letter says which is x, the reader tells by the
 * tiles' places or edges. */
static tile_name name_of(tool_run *tool, const char *path, int reading) {
    /* A tile that came in an archive is named twice. */
    const char *zip = strstr(path, ".hgt.zip/");
    if (zip)
        path = tool_format(tool, "%.*s", (int)(zip + 8 - path), path);
    const char *end = loam_path_extension(path);
    int pair = PLAIN;
    for (number b = last_number(path, end), a; b.start; b = a, pair++) {
        a = last_number(path, b.start);
        if (!a.start)
            break;
        bool y_first = is_pair(a, b, "yrns", "xcew");
        bool lettered = y_first || is_pair(a, b, "xc", "yzr") || is_pair(a, b, "u", "v");
        bool wanted = reading == TRAILING ? b.end + 1 == end : reading == pair;
        /* The 2 of "Rock_01_2K" is a resolution. */
        if (reading == LETTERED ? !lettered : !wanted || (*b.end | ' ') == 'k')
            continue;
        y_first = y_first && reading == LETTERED;
        if (are_neighbours(a, b, reading == LETTERED))
            return (tile_name){tool_format(tool, "%.*s{%c}%.*s{%c}%s", (int)(a.start - path), path,
                                           y_first ? 'y' : 'x', (int)(b.start - a.end), a.end,
                                           y_first ? 'x' : 'y', b.end),
                               .place = {strtol(a.start, NULL, 10), strtol(b.start, NULL, 10)}};
    }
    return (tile_name){0};
}

static int by_pattern(const void *first, const void *second) {
    const tile_name *a = first, *b = second;
    int order = strcmp(a->pattern, b->pattern);
    return order ? order : a->index - b->index;
}

/* With most of a grid there, it is a set, and the reader names any tile that is missing. */
static bool fills_grid(const tile_name *names, int count, int least_side) {
    long spans[2], strides[] = {LONG_MAX, LONG_MAX};
    for (int axis = 0; axis < 2; axis++) {
        long least = names->place[axis], most = least;
        for (int i = 0; i < count; i++) {
            least = LOAM_MIN(least, names[i].place[axis]);
            most = LOAM_MAX(most, names[i].place[axis]);
        }
        for (int i = 0; i < count; i++)
            if (names[i].place[axis] > least)
                strides[axis] = LOAM_MIN(strides[axis], names[i].place[axis] - least);
        spans[axis] = most - least;
    }
    long stride = strides[0] == strides[1] && strides[0] >= LEAST_STRIDE ? strides[0] : 1;
    long across = spans[0] / stride + 1, down = spans[1] / stride + 1;
    return count > 1 && LOAM_MIN(across, down) >= least_side &&
           2.0 * count > (double)across * (double)down;
}

static void join(init_project *project, int first, int reading, tile_name *names) {
    tool_run *tool = project->tool;
    init_file *files = project->files;
    int count = 0;
    for (int i = first; i < project->file_count; i++) {
        /* A column of a web map's tiles waits for the others. */
        names[count] = files[i].tiled ? (tile_name){0} : name_of(tool, files[i].path, reading);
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
        if (!fills_grid(names + start, end - start,
                        reading == LETTERED || reading == TRAILING ? 1 : 2))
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

void init_join_tiles(init_project *project, int first) {
    tile_name *names =
        tool_allocate(project->tool, (size_t)(project->file_count - first) + 1, sizeof *names);
    for (int reading = 0; reading < READING_COUNT; reading++)
        join(project, first, reading, names);
}

bool init_numbered_alike(const char *a, const char *b) {
    if (strcmp(a, b) == 0)
        return false;
    for (;; a++, b++) {
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
        if (*a != *b || !*a)
            return *a == *b;
    }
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
