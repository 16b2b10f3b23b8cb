/* Finds the files of a set of tiles, and the one that is meant in an archive. */
#include "elevation/mosaic.h"

#include <string.h>

#define LEAST_STRIDE 32

static bool is_placeholder(const char *pattern) {
    return strncmp(pattern, "{x}", 3) == 0 || strncmp(pattern, "{y}", 3) == 0;
}

/* Whether `name` fits the pattern up to `end`, and with what x and y. */
static bool match(const char *pattern, const char *end, const char *name, int place[2]) {
    for (const char *start = name; pattern < end;) {
        if (!is_placeholder(pattern)) {
            if (*pattern++ != *name++)
                return false;
            continue;
        }
        bool negative = *name == '-';
        int value = 0;
        name += negative;
        for (start = name; loam_io_is_digit(*name) && name - start < 9; name++)
            value = 10 * value + (*name - '0');
        if (name == start)
            return false;
        place[pattern[1] == 'y'] = negative ? -value : value;
        pattern += 3;
    }
    return !*name;
}

typedef struct found_tile {
    char *path;
    int place[2];
} found_tile;

typedef struct finding {
    const loam_context *context;
    found_tile *tiles;
    int count, capacity;
} finding;

static loam_status add(finding *found, const char *path, const int place[2], loam_error *error) {
    if (found->count == LOAM_MAX_FOLDER_ENTRIES)
        return loam_fail(error, LOAM_ERROR_LIMIT, "a set may have up to %d tiles", found->count);
    found_tile *tiles =
        loam_io_grow(found->context, found->tiles, found->count, &found->capacity, sizeof *tiles);
    if (!tiles)
        return loam_no_memory(error);
    found->tiles = tiles;
    tiles[found->count] =
        (found_tile){loam_io_copy_text(found->context, path), {place[0], place[1]}};
    return tiles[found->count++].path ? LOAM_OK : loam_no_memory(error);
}

/* Adds the files that fit `pattern` below `path`, which is changed. Web maps keep x in a folder's
 * name, so any two parts of a pattern may hold a number. */
static loam_status expand(finding *found, loam_path *path, const char *pattern, int depth,
                          const int known[2], loam_error *error) {
    const char *start = pattern, *end = pattern;
    for (; *end && (depth == 2 || !is_placeholder(end)); end++)
        if (loam_io_os_is_separator(*end))
            start = end + 1;
    size_t length = strlen(path->text), fixed = (size_t)((*end ? start : end) - pattern);
    if (length + fixed >= LOAM_MAX_PATH)
        return loam_fail(error, LOAM_ERROR_LIMIT, "a path may have up to %d bytes",
                         LOAM_MAX_PATH - 1);
    memcpy(path->text + length, pattern, fixed);
    length += fixed;
    path->text[length] = 0;
    if (!*end)
        return fixed > 0 && depth > 0 && loam_file_stat(path->text).kind == LOAM_FILE_MISSING
                   ? LOAM_OK
                   : add(found, path->text, known, error);
    while (*end && !loam_io_os_is_separator(*end))
        end++;
    if (depth > 0 && !loam_path_is_folder(path->text))
        return LOAM_OK;
    loam_listing listing;
    LOAM_TRY(loam_folder_list(found->context, path->text, &listing, error));
    loam_status status = LOAM_OK;
    for (int i = 0; i < listing.count && status == LOAM_OK; i++) {
        int place[2] = {known[0], known[1]};
        path->text[length] = 0;
        if (match(start, end, listing.names[i], place) &&
            (status = loam_path_join(path->text, listing.names[i], path, error)) == LOAM_OK)
            status = expand(found, path, end, depth + 1, place, error);
    }
    loam_listing_release(found->context, &listing);
    return status;
}

/* How surely a file in an archive is the elevations; 0 if it cannot be. */
static int likelihood(const char *name) {
    if (name[0] == '.' || (!loam_path_is_elevation(name) &&
                           !loam_format_readable(loam_format_find(loam_path_extension(name)))))
        return 0;
    char lower[256] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
        lower[i] = loam_io_lower(name[i]);
    bool named = strstr(lower, "height") || strstr(lower, "_dem.") || strstr(lower, "_dsm.");
    return 1 + 2 * named + (loam_path_is_elevation(name) || strstr(lower, ".tif"));
}

/* Goes from an archive to the file that it holds, past a lone folder. */
static loam_status enter_archive(const loam_context *context, loam_path *path, int depth,
                                 const loam_notes *notes, loam_error *error) {
    loam_listing listing;
    LOAM_TRY(loam_folder_list(context, path->text, &listing, error));
    int best = 0, rivals = 0, others = 0;
    const char *name = listing.count == 1 ? listing.names[0] : NULL;
    for (int i = 0; i < listing.count; i++) {
        int score = likelihood(listing.names[i]);
        others += score > 0;
        rivals += score == best;
        if (score > best) {
            best = score;
            rivals = 0;
            name = listing.names[i];
        }
    }
    loam_status status = LOAM_OK;
    if (!name)
        status = loam_invalid(error, "%s: holds no heightmap or image at its top", path->text);
    else if (best > 0 && rivals > 0)
        status = loam_invalid(error, "%s: holds several maps; name one, as in %s/%s", path->text,
                              loam_path_name(path->text), name);
    else if (others > 1)
        loam_io_note(notes, LOAM_NOTE_GUESS, "archive-choice",
                     "%s: %s is read; a path may name another file in it", path->text, name);
    if (status == LOAM_OK)
        status = loam_path_join(path->text, name, path, error);
    loam_listing_release(context, &listing);
    LOAM_TRY(status);
    return best == 0 && depth < 4 && loam_file_stat(path->text).kind == LOAM_FILE_FOLDER
               ? enter_archive(context, path, depth + 1, notes, error)
               : LOAM_OK;
}

static loam_status set_tile(const loam_context *context, const char *named, const loam_notes *notes,
                            tile_file *tile, loam_error *error) {
    loam_path path;
    LOAM_TRY(loam_path_join(NULL, named, &path, error));
    if (loam_path_has_extension(named, "zip") && loam_file_stat(named).kind == LOAM_FILE_REGULAR)
        LOAM_TRY(enter_archive(context, &path, 0, notes, error));
    *tile = (tile_file){loam_io_copy_text(context, path.text), loam_io_file_stamp(path.text)};
    return tile->path ? LOAM_OK : loam_no_memory(error);
}

/* From one tile's number to the next's. Coordinates and offsets in pixels go up by the tile's size,
 * on both axes alike; any other gap is of tiles that are missing. */
static int stride_of(const finding *found, const int least[2]) {
    int strides[] = {INT32_MAX, INT32_MAX};
    for (int i = 0; i < 2 * found->count; i++) {
        int offset = found->tiles[i / 2].place[i % 2] - least[i % 2];
        strides[i % 2] = offset > 0 ? LOAM_MIN(strides[i % 2], offset) : strides[i % 2];
    }
    for (int i = 0; i < 2 * found->count; i++)
        if ((found->tiles[i / 2].place[i % 2] - least[i % 2]) % strides[0] != 0)
            return 1;
    return strides[0] == strides[1] && strides[0] >= LEAST_STRIDE ? strides[0] : 1;
}

static loam_status arrange(const finding *found, const loam_elevation_desc *desc, tile_set *tiles,
                           loam_error *error) {
    if (found->count == 0)
        return loam_fail(error, LOAM_ERROR_IO, "no file has such a name");
    int least[2] = {INT32_MAX, INT32_MAX}, most[2] = {INT32_MIN, INT32_MIN};
    for (int i = 0; i < found->count; i++)
        for (int axis = 0; axis < 2; axis++) {
            least[axis] = LOAM_MIN(least[axis], found->tiles[i].place[axis]);
            most[axis] = LOAM_MAX(most[axis], found->tiles[i].place[axis]);
        }
    int stride = stride_of(found, least);
    int across = (most[0] - least[0]) / stride + 1, down = (most[1] - least[1]) / stride + 1;
    if ((int64_t)across * down > LOAM_MAX_FOLDER_ENTRIES)
        return loam_invalid(error, "its %d tiles are too few for %d x %d; number them one by one",
                            found->count, across, down);
    tiles->files =
        loam_allocate_zeroed(found->context, (size_t)across * (size_t)down, sizeof *tiles->files);
    if (!tiles->files)
        return loam_no_memory(error);
    tiles->across = across;
    tiles->down = down;
    for (const found_tile *tile = found->tiles; tile < found->tiles + found->count; tile++) {
        tile_file *slot = &tiles->files[(tile->place[1] - least[1]) / stride * across +
                                        (tile->place[0] - least[0]) / stride];
        if (slot->path)
            return loam_invalid(error, "%s and %s are the same tile; remove one",
                                loam_path_name(slot->path), loam_path_name(tile->path));
        LOAM_TRY(set_tile(found->context, tile->path, tile == found->tiles ? &desc->notes : NULL,
                          slot, error));
    }
    for (int i = 0; i < across * down; i++)
        if (!tiles->files[i].path)
            return loam_invalid(
                error, "the tile with x %d and y %d is missing from the %d x %d set",
                least[0] + i % across * stride, least[1] + i / across * stride, across, down);
    return loam_io_tiles_turn(found->context, tiles,
                              (tile_turn){.reversed = {desc->mirror, desc->flip_tiles}}, error);
}

loam_status loam_io_tiles_turn(const loam_context *context, tile_set *tiles, tile_turn turn,
                               loam_error *error) {
    int count = tiles->across * tiles->down;
    tile_file *files = loam_allocate_zeroed(context, (size_t)count, sizeof *files);
    if (!files)
        return loam_no_memory(error);
    int across = turn.swapped ? tiles->down : tiles->across, down = count / across;
    for (int i = 0; i < count; i++) {
        int x = turn.swapped ? i / tiles->across : i % tiles->across;
        int y = turn.swapped ? i % tiles->across : i / tiles->across;
        files[(turn.reversed[1] ? down - 1 - y : y) * across +
              (turn.reversed[0] ? across - 1 - x : x)] = tiles->files[i];
    }
    loam_context_release(context, tiles->files);
    *tiles = (tile_set){files, across, down};
    return LOAM_OK;
}

loam_status loam_io_tiles_find(const loam_context *context, const loam_elevation_desc *desc,
                               tile_set *tiles, loam_error *error) {
    *tiles = (tile_set){0};
    finding found = {.context = context};
    loam_path path = {""};
    bool set = (strstr(desc->path, "{x}") || strstr(desc->path, "{y}")) &&
               loam_file_stat(desc->path).kind == LOAM_FILE_MISSING;
    const int origin[2] = {0, 0};
    loam_status status = set ? expand(&found, &path, desc->path, 0, origin, error)
                             : add(&found, desc->path, origin, error);
    if (status == LOAM_OK)
        status = arrange(&found, desc, tiles, error);
    for (int i = 0; i < found.count; i++)
        loam_context_release(context, found.tiles[i].path);
    loam_context_release(context, found.tiles);
    if (status != LOAM_OK && set)
        loam_error_prefix(error, "%s", desc->path);
    return status;
}

void loam_io_tiles_release(const loam_context *context, tile_set *tiles) {
    for (int i = 0; i < tiles->across * tiles->down; i++)
        loam_context_release(context, tiles->files[i].path);
    loam_context_release(context, tiles->files);
    *tiles = (tile_set){0};
}
