/* The manifest of a tiled bake, and the record that each finished tile leaves. docs/large-worlds.md
 * gives both formats. The parsers take bytes and open no file. */
#ifndef LOAM_TOOL_BAKING_MANIFEST_H
#define LOAM_TOOL_BAKING_MANIFEST_H

#include <jansson.h>
#include <loam/io/recipe.h>

#define MANIFEST_VERSION 1
#define MANIFEST_NAME "manifest.json"
#define MANIFEST_MAX_BYTES (16 << 20)
#define MANIFEST_MAX_TILES 16777216
#define MANIFEST_MAX_MAPS (3 * LOAM_MAX_LAYERS + 32)

typedef struct manifest {
    uint64_t world;    /* digest of the recipe, its files, the flags laid over it and the survey */
    uint64_t job;      /* and of that with all that is asked of the bake */
    int width, height; /* pixels of the whole picture, or of each cube face */
    int tile;          /* pixels a side; 0 for one file per map */
    bool cube;
    loam_format format;
    const char *maps[MANIFEST_MAX_MAPS];
    int map_count;
    loam_recipe_survey survey;

    json_t *owner; /* after parsing, these hold the names and the thresholds */
    double *thresholds;
} manifest;

typedef enum manifest_verdict {
    MANIFEST_GOOD,
    MANIFEST_DAMAGED,
    MANIFEST_FOREIGN, /* sound JSON, but another program's */
    MANIFEST_NEWER
} manifest_verdict;

/* Call manifest_release whatever the verdict. */
manifest_verdict manifest_parse(const char *text, size_t size, manifest *parsed);
void manifest_release(manifest *parsed);
json_t *manifest_json(const manifest *bake);
int64_t manifest_tile_count(const manifest *bake);

/* `digests` has one for each of the manifest's maps. */
json_t *record_json(const manifest *bake, const uint64_t *digests);
/* Returns false if it is damaged. `digests` is filled only if `*job` is the manifest's. */
bool record_parse(const char *text, size_t size, const manifest *bake, uint64_t *job,
                  uint64_t *digests);

#endif
