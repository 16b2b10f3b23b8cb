/* `loam verify`: is a tiled bake complete? */
#include "baking/tiles.h"

#define BATCH 64        /* tiles checked at once */
#define MAX_LISTED 1000 /* of each kind, in the JSON */
#define MAX_PRINTED 10

static const struct {
    const char *key, *words;
} faults[TILE_STATE_COUNT] = {
    [TILE_MISSING] = {"missing", "missing"},
    [TILE_DAMAGED] = {"damaged", "damaged"},
    [TILE_OUT_OF_DATE] = {"out_of_date", "out of date"},
};

typedef struct tile_batch {
    const loam_context *context;
    const char *folder;
    const manifest *bake;
    int first;
    tile_state states[BATCH];
} tile_batch;

static void check_one(void *data, int index) {
    tile_batch *batch = data;
    bake_tile tile = tiles_at(batch->bake, batch->first + index);
    batch->states[index] = tiles_check(batch->context, batch->folder, batch->bake, &tile);
}

static void list_fault(tool_run *tool, const bake_tile *tile, tile_state state, int count) {
    const char *name = tile->suffix[0] ? tile->suffix + 1 : "whole";
    if (count <= MAX_PRINTED)
        tool_say(tool, "%s is %s", name, faults[state].words);
    if (count <= MAX_LISTED)
        json_array_append_new(json_object_get(tool->json, faults[state].key), json_string(name));
}

static loam_status verify(tool_run *tool, const char *folder, const manifest *bake) {
    int total = (int)manifest_tile_count(bake), counts[TILE_STATE_COUNT] = {0};
    for (int state = TILE_MISSING; state < TILE_STATE_COUNT; state++)
        json_object_set_new(tool->json, faults[state].key, json_array());
    tile_batch batch = {tool->context, folder, .bake = bake};
    for (; batch.first < total; batch.first += BATCH) {
        int count = LOAM_MIN(BATCH, total - batch.first);
        LOAM_TRY(tool_step(tool, "checking", (double)batch.first / total));
        loam_context_run(tool->context, count, check_one, &batch);
        for (int i = 0; i < count; i++) {
            bake_tile tile = tiles_at(bake, batch.first + i);
            tile_state state = batch.states[i];
            counts[state]++;
            if (state != TILE_DONE)
                list_fault(tool, &tile, state, counts[state]);
        }
    }
    bool complete = counts[TILE_DONE] == total;
    json_object_update_new(tool->json, json_pack("{s:b, s:i, s:i}", "complete", complete, "total",
                                                 total, "done", counts[TILE_DONE]));
    if (!complete)
        return tool_fail(tool,
                         "%s: of %d tiles, %d missing, %d damaged and %d out of date: run the bake "
                         "again with --resume",
                         folder, total, counts[TILE_MISSING], counts[TILE_DAMAGED],
                         counts[TILE_OUT_OF_DATE]);
    tool_say(tool, total == 1 ? "%s: its %d tile is complete" : "%s: all %d tiles are complete",
             folder, total);
    return LOAM_OK;
}

static loam_status run(tool_run *tool) {
    const char *folder = tool->operands[0];
    if (loam_file_stat(folder).kind == LOAM_FILE_REGULAR)
        return tool_fail(tool, "%s: is no folder: name the one that `loam bake --tile` wrote",
                         folder);
    manifest bake;
    bool found;
    loam_status status = tiles_read_manifest(tool, folder, &bake, &found);
    if (status == LOAM_OK && found)
        status = verify(tool, folder, &bake);
    else if (status == LOAM_OK)
        status = tool_fail(tool, "%s: no sound " MANIFEST_NAME ": `loam bake --tile` writes one",
                           folder);
    manifest_release(&bake);
    return status;
}

const tool_command command_verify = {
    .name = "verify",
    .order = 65,
    .summary = "check that a tiled or sharded bake is complete",
    .usage = "DIR",
    .about = "Reads every tile that the folder's manifest calls for, and compares it with the\n"
             "record left when it was baked. The exit status is 0 only if all are sound.\n",
    .examples = "loam verify tiles\n",
    .operand = "the folder of a tiled bake",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
