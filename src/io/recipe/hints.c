/* What to write in place of a key that is misplaced or is another program's word, a value of the
 * wrong shape, or a path that leads nowhere. */
#include "base/os.h"
#include "recipe/tree.h"

#include <loam/io/files.h>
#include <loam/io/values.h>

#include <string.h>

/* A mapping is told by one of its own keys. */
#define TOP "loam"
#define HEIGHTMAP "heightmap"
#define TERRAIN "origin"
#define LAYER "material"
#define GROUP "group"
#define MATERIAL "source"
#define WHERE "slope"
#define CONDITION "above"

#define CONDITION_KEYS "above below between fade breakup season curve toward"

static const struct {
    const char *mapping, *words, *hint;
} hints[] = {
    {TOP, "heightmap width altitude", "it belongs under 'terrain:', indented"},
    {TOP, "materials textures", "they are listed under 'layers'"},
    {TOP, "version", "the first line is 'loam: 1'"},
    {TOP, "water sun season", "it is an option of `loam render`, not a part of the recipe"},
    {HEIGHTMAP, "file path image dem", "the file is named by 'heightmap'"},
    {HEIGHTMAP, "height max_height min_height elevation range",
     "give metres at black and at white, as 'altitude: [0, 200]'"},
    {TERRAIN, "size length", "give metres as 'width', and as 'depth' if cells are not square"},
    {LAYER, "texture textures path file folder source color colour",
     "'material' names a folder, an image or a \"#rrggbb\" colour, and 'tint' multiplies it"},
    {LAYER, "scale size tile_size uv_scale", "'repeat' gives the metres per texture"},
    {LAYER, "opacity weight alpha strength", "'amount' thins a layer, from 0 to 1"},
    {LAYER, "coverage", "write 'cover'"},
    {LAYER, "triplanar", "write 'projection: triplanar'"},
    {LAYER, "rule rules when condition conditions", "conditions go under 'where'"},
    {LAYER, "height elevation", "write 'where: {altitude: {above: 500, fade: 50}}'"},
    {LAYER, "normal occlusion metalness convention",
     "it belongs in the material, as in 'material: {source: Rock, normal: Rock/n.png}'"},
    {LAYER, "palette faces", "it is for a recipe whose surface is 'voxels'"},
    {LAYER, CONDITION_KEYS, "it belongs to a condition, as in 'where: {slope: {above: 30}}'"},
    {GROUP, "name", "an item with 'layers' is a group, and is named by 'group'"},
    {MATERIAL, "albedo diffuse basecolor base_color", "that map is called 'color'"},
    {MATERIAL, "displacement bump", "that map is called 'height'"},
    {MATERIAL, "ao", "that map is called 'occlusion'"},
    {WHERE, "height elevation", "how high the ground lies is its 'altitude'"},
    {WHERE, "angle steepness", "write 'slope'"},
    {WHERE, "or either", "conditions multiply, so for either of two, list them under 'any:'"},
    {WHERE, "not", "swap 'above' and 'below', or add 'curve: [[0, 1], [1, 0]]'"},
    {WHERE, CONDITION_KEYS, "it belongs under a field, such as 'slope:', indented further"},
    {CONDITION, "min from over", "write 'above'"},
    {CONDITION, "max to under", "write 'below'"},
    {CONDITION, "range", "write 'between'"},
    {CONDITION, "blend falloff smooth smoothness softness feather width transition",
     "the width of a condition's edge is its 'fade'"},
    {CONDITION, "scale frequency", "'size' gives the metres across the noise"},
    {CONDITION, "invert", "swap 'above' and 'below', or add 'curve: [[0, 1], [1, 0]]'"},
};

static const struct {
    const char *keys, *example;
} shapes[] = {
    {"terrain", "{heightmap: valley.png, width: 2000, altitude: [0, 300]}"},
    {"planet", "{heightmap: moon.tif, radius: 1737 km}"},
    {"voxels", "{file: park.vox}"},
    {"mesh", "{file: rock.gltf}"},
    {"canvas", "{width: 10}"},
    {"raw", "{size: [513, 513], type: uint16le}"},
    {"layers", "{material: Rock}"},
    {"where", "{slope: {below: 30, fade: 10}}"},
    {"altitude", "{above: 500, fade: 50}"},
    {"slope latitude", "{below: 30, fade: 10} or {between: [10, 30]}"},
    {"aspect", "{toward: south, below: 60, fade: 30}"},
    {"noise", "{above: 0.5, fade: 0.2, size: 50}"},
    {"curvature cavity flow", "{above: p90, fade: p5}"},
    {"mask", "{file: path.png}"},
    {"blend", "{method: settle}"},
};

static bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool has_key(const char *const *known, const char *key) {
    while (*known && strcmp(*known, key) != 0)
        known++;
    return *known != NULL;
}

static bool is_field(const char *key) {
    const char *name;
    for (int i = 0; (name = loam_field_name((loam_field)i)); i++)
        if (strcmp(name, key) == 0)
            return true;
    return false;
}

const char *loam_hint_for_key(const char *key, const char *const *known) {
    for (int i = 0; i < LOAM_COUNT(hints); i++)
        if (has_key(known, hints[i].mapping) && is_among(key, hints[i].words))
            return hints[i].hint;
    bool item = has_key(known, LAYER) || has_key(known, GROUP);
    if (is_field(key) && (item || has_key(known, CONDITION)))
        return "it is a condition, so it belongs just under 'where:'";
    if (loam_parameter_find(LOAM_DESC_BLEND, key) && (item || has_key(known, TOP)))
        return "it belongs under the recipe's 'blend:', and holds for all layers";
    if (loam_parameter_find(LOAM_DESC_LAYER, key) && !has_key(known, HEIGHTMAP))
        return "it belongs to a layer, in line with its 'material'";
    if (is_among(key, "layers blend splat stacking"))
        return "it belongs at the top of the recipe, not indented";
    return NULL;
}

const char *loam_hint_for_shape(const char *key) {
    for (int i = 0; i < LOAM_COUNT(shapes); i++)
        if (is_among(key, shapes[i].keys))
            return shapes[i].example;
    return NULL;
}

/* The entry of `folder` that `name` is a slip for, or the start of. */
static const char *nearest_entry(recipe_store *store, const char *folder, const char *name) {
    loam_listing listing;
    if (loam_folder_list(store->context, folder[0] ? folder : ".", &listing, NULL) != LOAM_OK)
        return NULL;
    const char **names = loam_store_take(store, (size_t)listing.count + 1, sizeof *names);
    const char *found = NULL;
    for (int i = 0; names && i < listing.count; i++)
        names[i] = listing.names[i];
    bool close = false;
    int nearest = names ? loam_name_nearest(name, names, &close) : -1;
    if (close)
        found = loam_store_format(store, "%s", names[nearest]);
    loam_listing_release(store->context, &listing);
    return found;
}

const char *loam_hint_for_path(const recipe_parser *parser, const char *path) {
    if (path[0] == '#' || strchr(path, '{') || loam_file_stat(path).kind != LOAM_FILE_MISSING)
        return "";
    if (path[0] && path[1] == ':' && !loam_io_os_is_absolute(path))
        return " (that is a Windows drive: give the path relative to the recipe)";
    if (strncmp(path, "~/", 2) == 0 || strstr(path, "/~/"))
        return " (only a shell knows ~: give the path in full, or relative to the recipe)";
    /* Back up to the first part that is missing. */
    char *folder = loam_store_format(parser->store, "%s", path), *slash;
    if (!folder)
        return "";
    while ((slash = strrchr(folder, '/'))) {
        *slash = '\0';
        if (loam_file_stat(folder).kind != LOAM_FILE_MISSING)
            break;
    }
    const char *name = slash ? slash + 1 : folder;
    const char *near = nearest_entry(parser->store, slash ? folder : "", name);
    const char *hint =
        near ? loam_store_format(parser->store, " (for '%s', did you mean '%s'?)", name, near)
             : NULL;
    return hint ? hint : " (paths count from the recipe's folder)";
}
