#include "baking/tiles.h"

#include "baking/maps.h"

#include <loam/io/upkeep.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECORDS "records"

bake_tile tiles_at(const manifest *bake, int index) {
    static const char *const faces[] = {"", "_px", "_nx", "_py", "_ny", "_pz", "_nz"};
    int side = bake->tile ? bake->tile : LOAM_MAX_VIEW_SIDE;
    int across = (bake->width - 1) / side + 1, down = (bake->height - 1) / side + 1;
    int x = index % across, y = index / across % down;
    bake_tile tile = {.face = bake->cube ? (loam_face)(LOAM_FACE_PX + index / across / down)
                                         : LOAM_FACE_MAP,
                      .rect = {x * side, y * side, LOAM_MIN(side, bake->width - x * side),
                               LOAM_MIN(side, bake->height - y * side)}};
    /* The face comes last, where tools that assemble cube maps look for it. */
    if (bake->tile)
        snprintf(tile.suffix, sizeof tile.suffix, "_x%d_y%d%s", x, y, faces[tile.face]);
    else
        snprintf(tile.suffix, sizeof tile.suffix, "%s", faces[tile.face]);
    return tile;
}

static loam_status record_path(const char *folder, const bake_tile *tile, loam_path *path,
                               loam_error *error) {
    char name[sizeof tile->suffix + 32];
    snprintf(name, sizeof name, RECORDS "/tile%s.json", tile->suffix);
    return loam_path_join(folder, name, path, error);
}

static tile_state read_record(const loam_context *context, const char *folder, const manifest *bake,
                              const bake_tile *tile, uint64_t *digests) {
    loam_path path;
    char *text;
    size_t size;
    if (record_path(folder, tile, &path, NULL) != LOAM_OK ||
        loam_file_read(context, path.text, MANIFEST_MAX_BYTES, &text, &size, NULL) != LOAM_OK)
        return TILE_MISSING;
    uint64_t job = 0;
    bool sound = record_parse(text, size, bake, &job, digests);
    loam_context_release(context, text);
    if (!sound)
        return TILE_DAMAGED;
    return job == bake->job ? TILE_DONE : TILE_OUT_OF_DATE;
}

tile_state tiles_check(const loam_context *context, const char *folder, const manifest *bake,
                       const bake_tile *tile) {
    uint64_t digests[MANIFEST_MAX_MAPS] = {0};
    tile_state state = read_record(context, folder, bake, tile, digests);
    for (int i = 0; state == TILE_DONE && i < bake->map_count; i++) {
        loam_path path;
        uint64_t digest;
        if (maps_path(folder, bake->maps[i], tile->suffix, bake->format, &path, NULL) != LOAM_OK ||
            loam_file_stat(path.text).kind == LOAM_FILE_MISSING)
            state = TILE_MISSING;
        else if (loam_file_digest(context, path.text, &digest, NULL) != LOAM_OK ||
                 digest != digests[i])
            state = TILE_DAMAGED;
    }
    return state;
}

static bool file_holds(const loam_context *context, const char *path, const char *text) {
    uint64_t digest;
    return loam_file_digest(context, path, &digest, NULL) == LOAM_OK &&
           digest == loam_digest(0, text, strlen(text));
}

/* Takes over the reference to `json`. */
static loam_status write_json(tool_run *tool, loam_outputs *outputs, const char *path,
                              json_t *json) {
    char *text = json_dumps(json, JSON_INDENT(1));
    json_decref(json);
    if (!text)
        return tool_no_memory(tool);
    loam_status status = LOAM_OK;
    if (!file_holds(tool->context, path, text))
        status = loam_outputs_add(outputs, path, text, strlen(text), tool->error);
    free(text);
    LOAM_TRY(status);
    return loam_outputs_commit(outputs, tool->error);
}

loam_status tiles_record(tool_run *tool, loam_outputs *outputs, const char *folder,
                         const manifest *bake, const bake_tile *tile) {
    uint64_t digests[MANIFEST_MAX_MAPS];
    loam_path path;
    for (int i = 0; i < bake->map_count; i++) {
        LOAM_TRY(maps_path(folder, bake->maps[i], tile->suffix, bake->format, &path, tool->error));
        LOAM_TRY(loam_file_digest(tool->context, path.text, &digests[i], tool->error));
    }
    LOAM_TRY(record_path(folder, tile, &path, tool->error));
    return write_json(tool, outputs, path.text, record_json(bake, digests));
}

loam_status tiles_read_manifest(tool_run *tool, const char *folder, manifest *parsed, bool *found) {
    *parsed = (manifest){0};
    *found = false;
    loam_path path;
    LOAM_TRY(loam_path_join(folder, MANIFEST_NAME, &path, tool->error));
    if (loam_file_stat(path.text).kind == LOAM_FILE_MISSING)
        return LOAM_OK;
    char *text;
    size_t size;
    LOAM_TRY(
        loam_file_read(tool->context, path.text, MANIFEST_MAX_BYTES, &text, &size, tool->error));
    manifest_verdict verdict = manifest_parse(text, size, parsed);
    loam_context_release(tool->context, text);
    if (verdict == MANIFEST_FOREIGN)
        return tool_fail(tool, "%s: this is not Loam's manifest: choose another folder", path.text);
    if (verdict == MANIFEST_NEWER)
        return tool_fail(tool, "%s: a later Loam wrote this: update Loam, or choose another folder",
                         path.text);
    if (verdict == MANIFEST_DAMAGED)
        tool_warn(tool, "%s is damaged; `loam bake --resume` writes it again", path.text);
    *found = verdict == MANIFEST_GOOD;
    return LOAM_OK;
}

loam_status tiles_write_manifest(tool_run *tool, loam_outputs *outputs, const char *folder,
                                 const manifest *bake) {
    loam_path path;
    LOAM_TRY(loam_path_join(folder, MANIFEST_NAME, &path, tool->error));
    return write_json(tool, outputs, path.text, manifest_json(bake));
}

loam_status tiles_sweep(tool_run *tool, const char *folder) {
    loam_path records;
    LOAM_TRY(loam_path_join(folder, RECORDS, &records, tool->error));
    LOAM_TRY(loam_folder_sweep(tool->context, records.text, tool->error));
    return loam_folder_sweep(tool->context, folder, tool->error);
}
