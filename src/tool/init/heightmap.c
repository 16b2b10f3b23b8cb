/* Which file is the heightmap, and what its ground is like. */
#include "init/init.h"
#include "inspect/inspect.h"
#include "inspect/measure.h"

#include <loam/io/splat.h>

#include <math.h>
#include <string.h>

#define HEIGHT_WORDS "height elev dem. dtm dsm altitude srtm topo terrarium terrain-rgb terrain_rgb"
#define MASK_WORDS                                                                                 \
    "mask splat weight flow wear deposit slope path road planet debris sediment water river lake " \
    "curvature convex shade hillshade light shadow detail hole aspect density preview thumb "      \
    "brush icon opacity alpha spec cavity num. msk. stk."
#define PLAUSIBLE 7 /* a score */

static bool read_grey(const init_project *project, const init_file *file, loam_channel *map) {
    tool_run *tool = project->tool;
    loam_elevation_desc desc = {sizeof desc, init_path(project, file->one),
                                .progress = tool_progress(tool, "searching", 0, 1)};
    return loam_mask_open(tool->context, &desc, map, NULL) == LOAM_OK;
}

/* A material's height tiles and has relief up to its edges; a terrain ends, or ends in sea. */
static bool shows_a_terrain(const init_project *project, const init_file *file) {
    tool_run *tool = project->tool;
    loam_channel map;
    if (!read_grey(project, file, &map))
        return false;
    loam_channel edge = map;
    edge.image.height = 1;
    bool terrain = map.image.width % 2 == 1 || !measure_tiles(&map) ||
                   measure_statistics(&edge).deviation < measure_statistics(&map).deviation / 20;
    loam_image_release(tool->context, &map.image);
    return terrain;
}

/* Such a file may be either: "height.png" beside "color.png". */
static double score_beside_color(const init_project *project, const init_file *file, double score) {
    init_kind kind;
    bool of_a_kind = init_kind_by_name(file->family, &kind) ||
                     init_kind_by_name(file->name, &kind) ||
                     init_kind_by_name(loam_path_name(file->folder), &kind);
    if (file->tiled || shows_a_terrain(project, file))
        return score - 1 - 2 * (of_a_kind || init_sibling(project, file, LOAM_ROLE_ROUGHNESS));
    bool named_so = init_mentions(file->path, "terrain landscape world island") || !file->folder[0];
    if (of_a_kind || (!named_so && file->family[0]))
        return 0;
    return named_so && !file->family[0] ? score - 1.5 : PLAUSIBLE - 0.5;
}

/* Whether several pictures of a terrain are named after it, as "Dunes_flow" is after "Dunes". */
static bool is_title(const init_project *project, const init_file *file) {
    int followers = 0;
    for (const init_file *other = project->files; other < project->files + project->file_count;
         other++) {
        const char *rest = init_after_title(other->name, file->name, strcspn(file->name, "."));
        followers +=
            rest != other->name && other->folder == file->folder && init_mentions(rest, MASK_WORDS);
    }
    return followers > 1;
}

/* "Crater_Lake_DEM" is named for a place and "height_slope" for what it shows; "water_height" may
 * be either. */
static double doubt_in_name(const init_project *project, const init_file *file, bool named) {
    init_kind kind;
    const char *name = file->name;
    const char *mask = init_last_mention(name, MASK_WORDS);
    const char *height = init_last_mention(name, HEIGHT_WORDS);
    if (!mask)
        return !named && init_kind_by_name(name, &kind) && !is_title(project, file) ? 4 : 0;
    if (!height || height < mask)
        return 4;
    return init_mentions(height, "heightmap dem. dtm dsm srtm") ? 1 : 2;
}

/* Whether it is named as a material's map other than the height. A lone map of 16-bit grey is
 * neither colour nor normals, whatever "Area_B" or "row0_col0" may suggest. */
static bool is_other_map(const init_project *project, const init_file *file,
                         const loam_image_info *info) {
    bool lone = info->channels == 1 && info->bits > 8;
    for (loam_role role = 0; role < LOAM_ROLE_COUNT; role++)
        lone = lone && !init_sibling(project, file, role);
    for (loam_role role = lone ? LOAM_ROLE_ROUGHNESS : 0; role < LOAM_ROLE_HEIGHT; role++)
        if (loam_path_has_role(file->name, role))
            return true;
    return false;
}

/* The name counts most, then a format or a depth that suits altitudes, then the file's size. It is
 * 0 for a file that cannot be the heightmap, or cannot beat `best`. */
static double score_of(const init_project *project, const init_file *file, double best) {
    tool_run *tool = project->tool;
    const char *path = init_path(project, file->one);
    /* Gaea gives each output a folder, and one name. */
    const char *name = file->tiled || init_mentions(file->name, "out.") ? file->path : file->name;
    bool named = init_mentions(name, HEIGHT_WORDS);
    bool bare = loam_path_is_elevation(path) || loam_path_has_extension(path, "bin");
    loam_image_info info = {.struct_size = sizeof info, .bits = 16};
    if (!bare && !init_is_readable(path))
        return named ? PLAUSIBLE : 5;
    if (!bare)
        loam_image_read(tool->context, path, NULL, &info, NULL);
    double size = (double)loam_file_stat(path).size * (file->tiled ? 4 : 1);
    double score = 8 + 2 * named - doubt_in_name(project, file, named) + bare * 0.5 +
                   size / (size + 1e6) / 2 +
                   (info.bits > 8 && !loam_path_has_extension(path, "r8"));
    if (bare)
        return score;
    if (is_other_map(project, file, &info))
        return 0;
    if (loam_path_has_role(file->name, LOAM_ROLE_HEIGHT) &&
        init_sibling(project, file, LOAM_ROLE_COLOR))
        return score - 1 > best ? score_beside_color(project, file, score) : 0;
    if (info.channels <= 1)
        return score;
    loam_encoding encoding = LOAM_ENCODING_PLAIN;
    if (inspect_holds_altitudes(tool, path, &encoding))
        return score + 2 * (encoding != LOAM_ENCODING_PLAIN);
    return named ? PLAUSIBLE - 1 : 0;
}

/* Between files whose names do not tell: masks are mostly black or white, or grainy. 0 to 1. */
static double groundedness(const init_project *project, const init_file *file) {
    tool_run *tool = project->tool;
    loam_channel map;
    if (loam_file_stat(init_path(project, file->one)).size > 1 << 28 ||
        !read_grey(project, file, &map))
        return 1;
    map_statistics found = measure_statistics(&map);
    /* For a map of the same shapes, grain falls with the square of its side. */
    double grain = found.grain * pow(map.image.width / 64.0, 2);
    loam_image_release(tool->context, &map.image);
    return found.deviation > 0 ? 1 / (1 + sqrt(grain)) : 0;
}

static void find_heightmap(init_project *project) {
    double *scores = tool_allocate(project->tool, (size_t)project->file_count + 1, sizeof *scores);
    double best = 0, best_overall = 0;
    for (int i = 0; i < project->file_count && !tool_cancelled(); i++) {
        scores[i] = score_of(project, &project->files[i], best);
        best = fmax(best, scores[i]);
    }
    int close = 0;
    for (int i = 0; i < project->file_count; i++) {
        close += scores[i] > best - 0.5;
        project->heightmap_count += scores[i] >= fmin(best, PLAUSIBLE) && scores[i] > 0;
    }
    for (int i = 0; i < project->file_count; i++) {
        if (scores[i] <= fmax(best - 0.5, 0))
            continue;
        double overall =
            scores[i] + (close > 1 && close <= 16 ? groundedness(project, &project->files[i]) : 0);
        if (overall > best_overall)
            project->heightmap = project->files[i].path;
        best_overall = fmax(best_overall, overall);
    }
}

static const char *with_slashes(tool_run *tool, const char *path) {
    char *copy = tool_format(tool, "%s", path);
    for (char *at = copy; (at = strchr(at, '\\'));)
        *at = '/';
    return copy;
}

loam_status init_choose_heightmap(init_project *project) {
    tool_run *tool = project->tool;
    const char *flag = tool_given(tool, "mesh") ? "mesh" : "heightmap";
    const char *given = tool_text(tool, flag, NULL), *mesh = project->mesh;
    project->mesh = NULL;
    if (given) {
        /* A shell completes the path from where it stands, with FOLDER before it. */
        const char *prefix = with_slashes(tool, init_path(project, ""));
        const char *inner = with_slashes(tool, given);
        if (strncmp(inner, prefix, strlen(prefix)) == 0)
            inner += strlen(prefix);
        if (!init_is_nameable(inner))
            return tool_usage(tool, "--%s: a recipe cannot hold that name; rename the file", flag);
        *(tool_given(tool, "mesh") ? &project->mesh : &project->heightmap) = inner;
        return LOAM_OK;
    }
    find_heightmap(project);
    LOAM_TRY(tool_step(tool, "searching", 1));
    if (mesh && project->heightmap) {
        tool_note(tool, "%s: not used, as there is a heightmap; --mesh dresses it instead", mesh);
    } else if (mesh) {
        tool_note(tool, "%s: taken as the mesh%s", project->mesh = mesh,
                  project->mesh_count > 1 ? ", as the largest; --mesh names another" : "");
        return LOAM_OK;
    }
    if (!project->heightmap)
        return tool_fail(tool,
                         "%s: has no heightmap; put one there (grey PNG, TIFF, EXR, .hgt or .r16), "
                         "or name it with --heightmap",
                         project->folder);
    if (project->heightmap_count > 1)
        tool_note(tool,
                  "%s: taken as the heightmap, of %d that might be; --heightmap names another",
                  project->heightmap, project->heightmap_count);
    else
        tool_note(tool, "%s: taken as the heightmap", project->heightmap);
    return LOAM_OK;
}

static loam_status measure_ground(init_project *project, loam_elevation *elevation) {
    tool_run *tool = project->tool;
    const loam_elevation_info *ground = &project->ground;
    double shore = ground->lowest < 0 && ground->highest > 0
                       ? 0
                       : ground->lowest + (ground->highest - ground->lowest) / 100;
    int columns = ground->columns, rows = LOAM_MIN(ground->rows, 2);
    float *row = tool_allocate(tool, 2 * (size_t)columns, sizeof *row);
    for (int j = 0; j < INIT_GRID; j++) {
        int y = (int)((j + 0.5) * (ground->rows - rows + 1) / INIT_GRID);
        LOAM_TRY(loam_elevation_read(elevation, 0, y, columns, rows, row, tool->error));
        for (int x = 0; x < columns; x++)
            project->land += (row[x] >= shore) / ((double)INIT_GRID * columns);
        for (int i = 0; i < INIT_GRID; i++) {
            const float *at = row + (int)((i + 0.5) * (columns - 1) / INIT_GRID);
            project->altitudes[j][i] = *at;
            project->slopes[j][i] = hypotf(at[columns > 1] - *at, at[(rows - 1) * columns] - *at);
        }
    }
    return LOAM_OK;
}

/* The recipe will do what the warning of terraces asks. */
static void hear(void *user, const loam_note *note) {
    loam_notes notes = tool_notes(user);
    if (strcmp(note->code, "heightmap-8-bit") != 0)
        notes.report(notes.user, note);
}

static void mark_used(init_project *project, const loam_elevation *elevation) {
    const char *path;
    for (init_file *file = project->files; file < project->files + project->file_count; file++) {
        const char *one = init_path(project, file->one);
        for (int i = 0; !file->used && (path = loam_elevation_file(elevation, i)); i++)
            file->used = file->terrains = strcmp(path, one) == 0;
    }
}

/* Exporters start every file's name with the project's, and "Rocky Hills" says nothing of rock. */
static void find_subjects(init_project *project) {
    const char *title = loam_path_name(project->heightmap);
    const char *end = init_last_mention(title, HEIGHT_WORDS " disp out.");
    size_t length = end ? (size_t)(end - title) : strcspn(title, ".{");
    for (init_file *file = project->files; file < project->files + project->file_count; file++)
        file->subject = init_after_title(file->name, title, length);
}

/* Tiles with one number each, as UDIMs have, do not say how they lie. */
static void warn_of_loose_tiles(const init_project *project) {
    int alike = 0;
    for (const init_file *file = project->files; file < project->files + project->file_count;
         file++)
        alike += init_numbered_alike(file->path, project->heightmap);
    if (alike >= 3)
        tool_warn(project->tool,
                  "%s: %d more files are numbered like it; if they are tiles of one terrain, "
                  "rename them like height_x0_y0 to have them joined",
                  project->heightmap, alike);
}

loam_status init_read_heightmap(init_project *project) {
    tool_run *tool = project->tool;
    loam_elevation_desc *desc = &project->asked;
    *desc = (loam_elevation_desc){.struct_size = sizeof *desc,
                                  .path = init_path(project, project->heightmap),
                                  .width = tool_number(tool, "width", 0),
                                  .notes = {hear, tool}};
    const double *numbers;
    desc->has_altitude = tool_numbers(tool, "altitude", &numbers) > 0;
    if (desc->has_altitude)
        memcpy(desc->altitude, numbers, sizeof desc->altitude);
    loam_elevation *elevation;
    LOAM_TRY(inspect_open_heightmap(tool, desc, &elevation));
    loam_elevation_info *ground = &project->ground;
    ground->struct_size = sizeof *ground;
    loam_elevation_describe(elevation, ground);
    loam_terrain_desc terrain = {.struct_size = sizeof terrain};
    loam_elevation_terrain(elevation, &terrain);
    project->southern = terrain.latitude[0] < 0;
    mark_used(project, elevation);
    find_subjects(project);
    if (!tool_given(tool, "heightmap"))
        warn_of_loose_tiles(project);
    loam_status status = measure_ground(project, elevation);
    loam_elevation_destroy(elevation);
    if (ground->terraced)
        tool_note(tool,
                  "%s: has only 8 bits of detail, so the recipe smooths its terraces; an "
                  "export with 16 bits would be better",
                  project->heightmap);
    if (ground->columns / 2 == ground->rows - ground->columns % 2 && ground->file_count == 1)
        tool_note(tool,
                  "%s: is twice as wide as it is deep; if it maps a whole planet, write `planet:` "
                  "for `terrain:`, with a `radius` for the `width`",
                  project->heightmap);
    project->heightmap = init_tiles_path(project, project->heightmap);
    return status;
}
