#include "material/folder.h"

#include "base/archive.h"
#include "base/io.h"

#include <stdio.h>
#include <string.h>

#define MOST_DEPTH 3 /* of the folders of editions */

typedef struct candidate {
    char *name; /* within the material's folder */
    map_name parsed;
    loam_format format; /* by its extension */
    bool readable;
} candidate;

typedef struct search {
    const loam_context *context;
    const char *folder;
    const loam_notes *notes;
    candidate *files;
    int count, capacity;
    char stem[NAME_STEM_SIZE]; /* the colour map's */
    bool shared;               /* the folder holds other materials too */
    bool deep;                 /* the maps are in folders such as "2K" */
    bool starved;              /* memory ran out while a header was read */
} search;

static char channel_for(const map_kind *kind, loam_role role) {
    return (char)(kind && kind->channels[role] != '-' ? kind->channels[role] : 0);
}

loam_status loam_io_map_plan_set(const loam_context *context, const char *folder, const char *name,
                                 const map_kind *kind, loam_role role, map_plan *plan,
                                 loam_error *error) {
    loam_path path;
    LOAM_TRY(loam_path_join(folder, name, &path, error));
    char *copy = loam_io_copy_text(context, path.text);
    if (!copy)
        return loam_no_memory(error);
    loam_context_release(context, plan->path);
    char channel = channel_for(kind, role);
    *plan = (map_plan){.path = copy, .settled = plan->settled};
    plan->name = folder ? copy + strlen(copy) - strlen(name) : loam_path_name(copy);
    if (channel)
        plan->convention = kind->convention;
    if (role > LOAM_ROLE_NORMAL) {
        plan->channel = loam_io_lower((char)(channel ? channel : 'r'));
        plan->invert = channel && plan->channel != channel;
        int roles = 0;
        for (loam_role other = 0; other < LOAM_ROLE_COUNT; other++)
            roles += channel_for(kind, other) != 0;
        plan->grey = channel && roles == 1;
    }
    return LOAM_OK;
}

static loam_status add_file(search *in, const char *subfolder, const char *name,
                            loam_error *error) {
    loam_path inner;
    LOAM_TRY(loam_path_join(subfolder, name, &inner, error));
    candidate *files =
        loam_io_grow(in->context, in->files, in->count, &in->capacity, sizeof *files);
    if (!files)
        return loam_no_memory(error);
    in->files = files;
    files[in->count].name = loam_io_copy_text(in->context, inner.text);
    if (!files[in->count].name)
        return loam_no_memory(error);
    candidate *file = &files[in->count++];
    file->format = loam_format_find(loam_path_extension(name));
    file->readable = loam_format_readable(file->format);
    loam_io_map_name_parse(name, NULL, &file->parsed);
    return LOAM_OK;
}

static loam_status gather(search *in, const char *subfolder, int depth, loam_error *error);

/* Whether the name is that of the only folder in a part of an archive. */
static bool wraps_archive(const char *path, const loam_listing *listing, int index) {
    loam_path inner, archive;
    int folders = 0;
    for (int i = 0; i < listing->count && folders < 2; i++) {
        if (loam_path_join(path, listing->names[i], &inner, NULL) != LOAM_OK ||
            !loam_io_archive_split(inner.text, &archive))
            return false;
        if (i != index && listing->names[i][0] != '.' && !loam_path_is_image(inner.text))
            folders += 2 * loam_path_is_folder(inner.text);
    }
    return folders == 0;
}

static loam_status gather_entry(search *in, const char *subfolder, int depth, const char *path,
                                const loam_listing *listing, int index, loam_error *error) {
    const char *name = listing->names[index];
    /* Hidden files include the "._" twins that macOS leaves in archives. */
    if (name[0] == '.')
        return LOAM_OK;
    if (loam_path_is_image(name))
        return add_file(in, subfolder, name, error);
    bool enter = in->deep ? depth < MOST_DEPTH && (loam_io_names_an_edition(name) ||
                                                   wraps_archive(path, listing, index))
                          : depth == 0 && loam_io_is_among(name, "textures texture maps tex");
    if (!enter)
        return LOAM_OK;
    loam_path inner;
    LOAM_TRY(loam_path_join(subfolder, name, &inner, error));
    return gather(in, inner.text, depth + 1, error);
}

static loam_status gather(search *in, const char *subfolder, int depth, loam_error *error) {
    loam_path path;
    loam_listing listing;
    LOAM_TRY(loam_path_join(in->folder, subfolder, &path, error));
    if (depth > 0 && loam_file_stat(path.text).kind != LOAM_FILE_FOLDER)
        return LOAM_OK;
    LOAM_TRY(loam_folder_list(in->context, depth > 0 ? path.text : in->folder, &listing, error));
    loam_status status = LOAM_OK;
    for (int i = 0; i < listing.count && status == LOAM_OK; i++)
        status = gather_entry(in, subfolder, depth, path.text, &listing, i, error);
    loam_listing_release(in->context, &listing);
    return status;
}

static void release(search *in) {
    for (int i = 0; i < in->count; i++)
        loam_context_release(in->context, in->files[i].name);
    loam_context_release(in->context, in->files);
    in->files = NULL;
    in->count = in->capacity = 0;
}

static bool names_color(const candidate *file) {
    return file->readable && channel_for(file->parsed.kind, LOAM_ROLE_COLOR) &&
           file->parsed.match >= NAME_LETTER;
}

static bool has_color(const search *in) {
    for (int i = 0; i < in->count; i++)
        if (names_color(&in->files[i]))
            return true;
    return false;
}

/* The images of the folder, and of one named like "textures" inside it; or, if none is a colour
 * map, also of the folders of its editions. */
static loam_status gather_all(search *in, loam_error *error) {
    LOAM_TRY(gather(in, "", 0, error));
    if (has_color(in))
        return LOAM_OK;
    search deeper = {
        .context = in->context, .folder = in->folder, .notes = in->notes, .deep = true};
    loam_status status = gather(&deeper, "", 0, error);
    bool better = status == LOAM_OK && (has_color(&deeper) || in->count == 0);
    release(better ? in : &deeper);
    if (better)
        *in = deeper;
    return status == LOAM_ERROR_MEMORY ? status : LOAM_OK;
}

/* DDS and WebP files are mostly lossy copies of others, so like the rarer words they count only
 * where nothing else gives the role. */
static bool is_spare(const candidate *file) {
    return file->parsed.spare || file->format == LOAM_FORMAT_DDS ||
           file->format == LOAM_FORMAT_WEBP;
}

/* Zeroed if the header cannot be read; decoding will then say why. */
static loam_image_info header_of(search *in, const candidate *file) {
    loam_image_info info = {.struct_size = sizeof info};
    loam_path path;
    if (loam_path_join(in->folder, file->name, &path, NULL) == LOAM_OK &&
        loam_image_read(in->context, path.text, NULL, &info, NULL) == LOAM_ERROR_MEMORY)
        in->starved = true;
    return info;
}

static bool own_stem(const search *in, const candidate *file) {
    return strcmp(file->parsed.stem, in->stem) == 0;
}

/* How well a name fits the role; 0 if it does not. */
static int fit_of(search *in, const candidate *file, loam_role role) {
    const map_name *parsed = &file->parsed;
    char channel = channel_for(parsed->kind, role);
    if (!channel || !file->readable)
        return 0;
    int usual = is_spare(file) ? 0 : 8;
    if (role == LOAM_ROLE_COLOR)
        return usual + (int)parsed->match;
    /* A "heightmap" of another name is likely a terrain's. */
    bool own = own_stem(in, file), nameless = !parsed->stem[0] && role != LOAM_ROLE_HEIGHT;
    if (!own && (in->shared || parsed->match == NAME_LOOSE || (!usual && !nameless)))
        return 0;
    if (parsed->kind->packing || loam_io_lower(channel) == 'a') {
        int channels = header_of(in, file).channels;
        if (channels % 2 != 0 || (parsed->kind->packing && channels == 2))
            return 0;
    }
    return usual + 2 * own + 1 + (parsed->match > NAME_LOOSE);
}

/* Between files of one material and kind: the larger, then the deeper, then the lossless. */
static bool better_file(search *in, const candidate *a, const candidate *b, loam_role role) {
    loam_image_info first = header_of(in, a), second = header_of(in, b);
    if (first.width != second.width)
        return first.width > second.width;
    if (role == LOAM_ROLE_HEIGHT && first.bits != second.bits)
        return first.bits > second.bits;
    if ((first.format == LOAM_FORMAT_JPEG) != (second.format == LOAM_FORMAT_JPEG))
        return second.format == LOAM_FORMAT_JPEG;
    return first.format < second.format;
}

static loam_status ambiguous(const search *in, loam_role role, const candidate *a,
                             const candidate *b, loam_error *error) {
    return loam_invalid(
        error,
        "%s: both %s and %s could be the %s map; give each material a folder of its "
        "own, or name the map in a recipe",
        in->folder, a->name, b->name, loam_role_name(role));
}

static loam_status choose(search *in, loam_role role, const candidate **chosen, loam_error *error) {
    const candidate *best = NULL, *rival = NULL;
    int best_fit = 0;
    for (int i = 0; i < in->count; i++)
        best_fit = LOAM_MAX(best_fit, fit_of(in, &in->files[i], role));
    for (int i = 0; i < in->count && best_fit > 0; i++) {
        const candidate *file = &in->files[i];
        if (fit_of(in, file, role) != best_fit)
            continue;
        if (best && strcmp(file->parsed.stem, best->parsed.stem) != 0)
            return ambiguous(in, role, best, file, error);
        if (!best || file->parsed.order < best->parsed.order) {
            best = file;
            rival = NULL;
        } else if (file->parsed.order == best->parsed.order) {
            bool better = better_file(in, file, best, role);
            rival = better ? best : file;
            best = better ? file : best;
        }
    }
    if (rival)
        loam_io_note(in->notes, LOAM_NOTE_GUESS, "map-choice",
                     "%s: took %s as the %s map, and not %s; a recipe can name another", in->folder,
                     best->name, loam_role_name(role), rival->name);
    else if (best && (best->parsed.match == NAME_LOOSE || best->parsed.kind->packing))
        loam_io_note(in->notes, LOAM_NOTE_GUESS, "map-choice",
                     "%s: took the %s map from %s%s%s; a recipe can name another", in->folder,
                     loam_role_name(role), best->name, best->parsed.kind->packing ? ", as " : "",
                     best->parsed.kind->packing ? best->parsed.kind->packing : "");
    *chosen = best;
    return LOAM_OK;
}

/* A folder without images is often the one above the materials. */
static loam_status no_images(const search *in, loam_error *error) {
    loam_listing listing;
    LOAM_TRY(loam_folder_list(in->context, in->folder, &listing, error));
    loam_path inner;
    bool found = false;
    for (int i = 0; i < listing.count && !found; i++)
        found = loam_path_join(in->folder, listing.names[i], &inner, NULL) == LOAM_OK &&
                loam_folder_is_material(in->context, inner.text);
    loam_listing_release(in->context, &listing);
    if (found)
        return loam_invalid(error, "%s: holds material folders; name one of them, such as %s",
                            in->folder, inner.text);
    return loam_invalid(
        error,
        "%s: holds no PNG, JPEG, TIFF, EXR, WebP, DDS, TGA or BMP image; give the folder "
        "that holds one material's maps",
        in->folder);
}

/* Whether other maps are named after it, as "rock_n.png" is after "rock.png". */
static bool names_others(const search *in, const candidate *file) {
    for (const candidate *other = in->files; other < in->files + in->count; other++)
        if (other != file && other->parsed.kind && other->parsed.match > NAME_LOOSE &&
            strcmp(other->parsed.stem, file->parsed.stem) == 0)
            return true;
    return false;
}

/* With no file named as colour, an image with no role in its name is taken: the only one that other
 * maps are named after, or else the only one. */
static loam_status choose_unnamed(const search *in, const candidate **chosen, loam_error *error) {
    bool readable = false, followed = false;
    for (const candidate *file = in->files; file && file < in->files + in->count; file++) {
        readable = readable || file->readable;
        followed = followed || (file->readable && !is_spare(file) &&
                                file->parsed.match == NAME_NONE && names_others(in, file));
    }
    for (int turn = 0; turn < 4 && !*chosen; turn++)
        for (int i = 0; i < in->count; i++) {
            const candidate *file = &in->files[i];
            if (!file->readable || is_spare(file) != turn / 2 ||
                file->parsed.match != (turn % 2 ? NAME_LOOSE : NAME_NONE) ||
                (followed && !names_others(in, file)))
                continue;
            if (*chosen)
                return ambiguous(in, LOAM_ROLE_COLOR, *chosen, &in->files[i], error);
            *chosen = &in->files[i];
        }
    /* Reading such a file will name its format and the remedy. */
    for (int i = 0; i < in->count && !*chosen; i++)
        if (!in->files[i].readable && channel_for(in->files[i].parsed.kind, LOAM_ROLE_COLOR)) {
            *chosen = &in->files[i];
            return LOAM_OK;
        }
    if (!readable)
        return no_images(in, error);
    if (!*chosen)
        return loam_invalid(error,
                            "%s: has no color map; its name should end in color, albedo, basecolor "
                            "or diff, or a recipe can name it",
                            in->folder);
    loam_io_note(in->notes, LOAM_NOTE_GUESS, "map-choice",
                 "%s: no file is named as the color map, so %s is taken; a recipe can name another",
                 in->folder, (*chosen)->name);
    return LOAM_OK;
}

static loam_status plan_color(search *in, map_plan *plan, loam_error *error) {
    if (!plan->settled) {
        const candidate *file = NULL;
        LOAM_TRY(choose(in, LOAM_ROLE_COLOR, &file, error));
        if (!file)
            LOAM_TRY(choose_unnamed(in, &file, error));
        LOAM_TRY(loam_io_map_plan_set(in->context, in->folder, file->name, NULL, LOAM_ROLE_COLOR,
                                      plan, error));
    }
    map_name color = {0};
    if (plan->path)
        loam_io_map_name_parse(loam_path_name(plan->path), NULL, &color);
    memcpy(in->stem, color.stem, sizeof in->stem);
    return LOAM_OK;
}

static bool has_usual_color(const search *in) {
    for (int i = 0; i < in->count; i++)
        if (names_color(&in->files[i]) && !is_spare(&in->files[i]))
            return true;
    return false;
}

/* Warns if the file would have given a map that the material now lacks. */
static bool report_unreadable(const search *in, const candidate *file,
                              const map_plan plans[LOAM_ROLE_COUNT]) {
    for (loam_role role = 0; role < LOAM_ROLE_COUNT && !file->readable; role++) {
        loam_path path;
        loam_error cause = {0};
        if (!channel_for(file->parsed.kind, role) || plans[role].path || plans[role].settled ||
            loam_path_join(in->folder, file->name, &path, NULL) != LOAM_OK ||
            loam_image_read(in->context, path.text, NULL, NULL, &cause) == LOAM_OK)
            continue;
        loam_io_note(in->notes, LOAM_NOTE_WARNING, "map-unreadable",
                     "%s; until then the material has no %s map", cause.message,
                     loam_role_name(role));
        return true;
    }
    return false;
}

static void report_unused(const search *in, const map_plan plans[LOAM_ROLE_COUNT]) {
    char names[1200] = "", rest[32] = "";
    int unnamed = 0;
    for (const candidate *file = in->files; file && file < in->files + in->count; file++) {
        bool used = in->shared && !own_stem(in, file);
        for (int role = 0; role < LOAM_ROLE_COUNT; role++)
            used = used || (plans[role].path && (strcmp(plans[role].name, file->name) == 0));
        if (used || report_unreadable(in, file, plans))
            continue;
        size_t length = strlen(names);
        if (length + strlen(file->name) + 3 > sizeof names)
            snprintf(rest, sizeof rest, " and %d more", ++unnamed);
        else
            snprintf(names + length, sizeof names - length, "%s%s", length ? ", " : "", file->name);
    }
    if (names[0])
        loam_io_note(in->notes, LOAM_NOTE_GUESS, "maps-unused", "%s: not used: %s%s", in->folder,
                     names, rest);
}

static loam_status plan_all(search *in, map_plan plans[LOAM_ROLE_COUNT], loam_error *error) {
    LOAM_TRY(gather_all(in, error));
    /* Not every kind of these is read. */
    for (candidate *file = in->files; file && file < in->files + in->count; file++)
        if (file->format == LOAM_FORMAT_DDS || file->format == LOAM_FORMAT_WEBP)
            file->readable = header_of(in, file).width > 0;
    LOAM_TRY(plan_color(in, &plans[LOAM_ROLE_COLOR], error));
    const candidate *other = NULL;
    for (int i = 0; i < in->count; i++) {
        candidate *file = &in->files[i];
        loam_io_map_name_parse(loam_path_name(file->name), in->stem, &file->parsed);
        if (!names_color(file) || (is_spare(file) && has_usual_color(in)))
            continue;
        if (other && strcmp(file->parsed.stem, other->parsed.stem) != 0)
            in->shared = true;
        other = file;
    }
    for (loam_role role = LOAM_ROLE_NORMAL; role < LOAM_ROLE_COUNT; role++) {
        const candidate *file = NULL;
        if (!plans[role].settled)
            LOAM_TRY(choose(in, role, &file, error));
        if (file)
            LOAM_TRY(loam_io_map_plan_set(in->context, in->folder, file->name, file->parsed.kind,
                                          role, &plans[role], error));
        if (file)
            plans[role].depth = file->parsed.kind->depth;
    }
    report_unused(in, plans);
    return LOAM_OK;
}

loam_status loam_io_folder_plan(const loam_context *context, const char *folder,
                                const loam_notes *notes, map_plan plans[LOAM_ROLE_COUNT],
                                loam_error *error) {
    search in = {.context = context, .folder = folder, .notes = notes};
    loam_status status = plan_all(&in, plans, error);
    release(&in);
    return in.starved ? loam_no_memory(error) : status;
}

bool loam_folder_is_material(const loam_context *context, const char *path) {
    search in = {.context = context, .folder = path};
    bool found = gather_all(&in, NULL) == LOAM_OK && has_color(&in);
    release(&in);
    return found;
}
