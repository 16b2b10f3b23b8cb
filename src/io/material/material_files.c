/* Turns a source and the caller's choices into decoded maps. */
#include "material/material_files.h"

#include "base/watch.h"
#include "image/codec.h"
#include "material/folder.h"
#include "material/normal_maps.h"

#include <loam/internal/readers.h>
#include <loam/io/upkeep.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One file, decoded once however many roles it gives. */
typedef struct decoded {
    const char *path;
    uint64_t stamp; /* before it was read */
    loam_image image;
    loam_image_info info;
    loam_error error;
} decoded;

struct loam_material_files {
    const loam_context *context;
    map_plan plans[LOAM_ROLE_COUNT];
    decoded *sources[LOAM_ROLE_COUNT]; /* NULL for a role that no file gave */
    decoded files[LOAM_ROLE_COUNT];
    int file_count;
    uint8_t flat_color[3];
    loam_image spread_color, mended_normal;
    loam_material_desc desc;
    loam_progress progress; /* of the decoding */
};

const char *loam_role_name(loam_role role) {
    static const char *const names[LOAM_ROLE_COUNT] = {"color",     "normal",    "roughness",
                                                       "occlusion", "metalness", "height"};
    return (unsigned)role < LOAM_ROLE_COUNT ? names[role] : NULL;
}

static loam_status plan_flat_color(loam_material_files *files, const char *source,
                                   loam_error *error) {
    if (!loam_io_hex_color(source, files->flat_color))
        return loam_invalid(error, "%s: a colour needs six hexadecimal digits, as in #8a7f6d",
                            source);
    files->desc.color = (loam_image){files->flat_color, 1, 1, 3, LOAM_U8, 0};
    return LOAM_OK;
}

static loam_status plan_image(loam_material_files *files, const char *path, loam_error *error) {
    map_plan *color = &files->plans[LOAM_ROLE_COLOR], *height = &files->plans[LOAM_ROLE_HEIGHT];
    if (!color->settled)
        LOAM_TRY(
            loam_io_map_plan_set(files->context, NULL, path, NULL, LOAM_ROLE_COLOR, color, error));
    if (height->settled)
        return LOAM_OK;
    LOAM_TRY(
        loam_io_map_plan_set(files->context, NULL, path, NULL, LOAM_ROLE_HEIGHT, height, error));
    height->channel = 'a';
    height->if_varied = true;
    return LOAM_OK;
}

static loam_status read_choice(const loam_material_files_desc *desc, int index,
                               loam_map_choice *choice, loam_error *error) {
    *choice = (loam_map_choice){0};
    LOAM_TRY(loam_desc_read(choice, sizeof *choice, loam_desc_at(desc->choices, index),
                            "loam_map_choice", error));
    const char *role = loam_role_name(choice->role);
    if (!role)
        return loam_invalid(error, "%d is not a loam_role", (int)choice->role);
    if (choice->channel && !strchr("rgba", loam_io_lower(choice->channel)))
        return loam_invalid(error, "the %s map's channel must be r, g, b or a", role);
    if (choice->role <= LOAM_ROLE_NORMAL && (choice->channel || choice->invert))
        return loam_invalid(
            error, "the %s map is a whole image, so it takes no channel or inversion", role);
    if (choice->role == LOAM_ROLE_COLOR && choice->omit)
        return loam_invalid(error, "a material cannot do without its color map");
    return LOAM_OK;
}

/* Takes the files that the caller named, before the folder is searched. */
static loam_status settle(loam_material_files *files, const loam_map_choice *choice,
                          const char *folder, loam_error *error) {
    map_plan *plan = &files->plans[choice->role];
    plan->settled = plan->settled || choice->file || choice->omit;
    if (!choice->file || choice->omit)
        return LOAM_OK;
    loam_path inside = {""};
    if (folder && loam_file_stat(choice->file).kind == LOAM_FILE_MISSING)
        LOAM_TRY(loam_path_join(folder, choice->file, &inside, error));
    if (loam_file_stat(inside.text).kind == LOAM_FILE_MISSING)
        folder = NULL;
    map_name parsed;
    loam_io_map_name_parse(loam_path_name(choice->file), NULL, &parsed);
    return loam_io_map_plan_set(files->context, folder, choice->file, parsed.kind, choice->role,
                                plan, error);
}

static loam_status adjust(loam_material_files *files, const loam_map_choice *choice,
                          const char *source, loam_error *error) {
    map_plan *plan = &files->plans[choice->role];
    if (choice->omit || (!choice->channel && !choice->invert))
        return LOAM_OK;
    if (!plan->path)
        return loam_invalid(error,
                            "%s: has no %s map to take a channel from or invert; name its file",
                            source ? source : "the material", loam_role_name(choice->role));
    if (choice->channel) {
        plan->channel = loam_io_lower(choice->channel);
        plan->if_varied = plan->grey = false;
    }
    plan->invert = plan->invert != choice->invert;
    return LOAM_OK;
}

static loam_status plan_maps(loam_material_files *files, const loam_material_files_desc *desc,
                             loam_error *error) {
    const char *source = desc->source;
    loam_file_kind kind = source ? loam_file_stat(source).kind : LOAM_FILE_MISSING;
    if (source && loam_path_is_folder(source))
        kind = LOAM_FILE_FOLDER;
    files->plans[LOAM_ROLE_NORMAL].settled = desc->normal_from_height;
    loam_map_choice choice;
    for (int i = 0; i < desc->choice_count; i++) {
        LOAM_TRY(read_choice(desc, i, &choice, error));
        if (desc->normal_from_height && choice.role == LOAM_ROLE_NORMAL)
            return loam_invalid(error, "a normal map is either chosen or derived from the height");
        LOAM_TRY(settle(files, &choice, kind == LOAM_FILE_FOLDER ? source : NULL, error));
    }
    if (kind == LOAM_FILE_FOLDER)
        LOAM_TRY(loam_io_folder_plan(files->context, source, &desc->notes, files->plans, error));
    else if (kind != LOAM_FILE_MISSING)
        LOAM_TRY(plan_image(files, source, error));
    else if (source && source[0] == '#')
        LOAM_TRY(plan_flat_color(files, source, error));
    else if (source)
        return loam_fail(error, LOAM_ERROR_IO,
                         "%s: no such folder or file; a material is a folder, an image or a "
                         "\"#rrggbb\" colour",
                         source);
    else if (!files->plans[LOAM_ROLE_COLOR].path)
        return loam_invalid(error, "a material needs a folder, an image, a colour or a color map");
    for (int i = 0; i < desc->choice_count; i++) {
        LOAM_TRY(read_choice(desc, i, &choice, error));
        LOAM_TRY(adjust(files, &choice, source, error));
    }
    return LOAM_OK;
}

static void decode_file(void *data, int index) {
    loam_material_files *files = data;
    decoded *file = &files->files[index];
    file->info.struct_size = sizeof file->info;
    loam_image_read_watched(files->context, file->path, files->progress, &file->image, &file->info,
                            &file->error);
}

static void list_files(loam_material_files *files) {
    for (int role = 0; role < LOAM_ROLE_COUNT; role++) {
        const char *path = files->plans[role].path;
        if (!path)
            continue;
        int index = 0;
        while (index < files->file_count && strcmp(files->files[index].path, path) != 0)
            index++;
        files->file_count = LOAM_MAX(files->file_count, index + 1);
        files->files[index].path = path;
        files->files[index].stamp = loam_io_file_stamp(path);
        files->sources[role] = &files->files[index];
    }
}

static loam_status decode_maps(loam_material_files *files, loam_error *error) {
    loam_context_run(files->context, files->file_count, decode_file, files);
    for (int i = 0; i < files->file_count; i++) {
        const loam_error *failure = &files->files[i].error;
        if (failure->status != LOAM_OK)
            return loam_fail(error, failure->status, "%s", failure->message);
    }
    return LOAM_OK;
}

/* Whether green or blue holds another picture than red. Lossy formats tint a grey one slightly, and
 * some programs leave both empty. */
static bool is_colored(const loam_image *image) {
    double apart[2] = {0, 0}, filled[2] = {0, 0};
    size_t channels = (size_t)image->channels, count = 0;
    for (int y = 0; y < image->height && channels > 2; y += image->height / 32 + 1)
        for (size_t at = 0; at < (size_t)image->width * channels; at += channels, count++)
            for (size_t c = 0; c < 2; c++) {
                float value = io_sample(io_row(image, y), image->type, at + c + 1);
                apart[c] += fabsf(value - io_sample(io_row(image, y), image->type, at));
                filled[c] += value;
            }
    return fmax(fmin(apart[0], filled[0]), fmin(apart[1], filled[1])) > 0.05 * (double)count;
}

static loam_status take_channel(loam_material_files *files, loam_role role, const loam_notes *notes,
                                loam_channel *channel, loam_error *error) {
    const map_plan *plan = &files->plans[role];
    if (!files->sources[role])
        return LOAM_OK;
    const loam_image *image = &files->sources[role]->image;
    int index = loam_io_channel_index(image, plan->channel);
    if (plan->if_varied) {
        float range[2] = {0, 0};
        if (index >= 0)
            loam_io_channel_range(image, index, range);
        if (range[0] == range[1]) {
            files->sources[role] = NULL;
            return LOAM_OK;
        }
        loam_io_note(notes, LOAM_NOTE_GUESS, "alpha-height",
                     "%s: its alpha varies, so it is taken as height; a recipe can name another "
                     "height map",
                     plan->path);
    }
    if (index < 0)
        return loam_invalid(error, "%s: has no alpha channel to take the %s from", plan->path,
                            loam_role_name(role));
    if (plan->grey && is_colored(image))
        loam_io_note(notes, LOAM_NOTE_WARNING, "map-colored",
                     "%s: is not grey, so it may pack several maps or be a normal map; red is read "
                     "as the %s, and a recipe can name another file or channel",
                     plan->path, loam_role_name(role));
    *channel = (loam_channel){*image, index, plan->invert};
    return LOAM_OK;
}

static loam_status take_normal(loam_material_files *files, const loam_material_files_desc *desc,
                               loam_error *error) {
    const map_plan *plan = &files->plans[LOAM_ROLE_NORMAL];
    const loam_channel *height = &files->desc.height;
    if (desc->normal_from_height && !height->image.pixels)
        return loam_invalid(error, "%s: has no height map to derive a normal map from",
                            desc->source ? desc->source : "the material");
    if (files->sources[LOAM_ROLE_NORMAL]) {
        files->desc.normal = files->sources[LOAM_ROLE_NORMAL]->image;
        LOAM_TRY(loam_io_normal_mend(files->context, &files->desc.normal, plan->path, &desc->notes,
                                     &files->mended_normal, error));
        if (files->mended_normal.pixels)
            files->desc.normal = files->mended_normal;
    }
    map_plan *relief = &files->plans[LOAM_ROLE_HEIGHT];
    if (relief->depth &&
        loam_io_depth_runs_down(height, &files->desc.normal, relief->path, &desc->notes))
        files->desc.height.invert = relief->invert = !relief->invert;
    if (desc->normal_from_height) {
        LOAM_TRY(loam_io_normal_derive(files->context, height, &files->mended_normal, error));
        files->desc.normal = files->mended_normal;
    } else if (height->image.pixels && !plan->path && !plan->settled) {
        loam_io_note(
            &desc->notes, LOAM_NOTE_GUESS, "normal-missing",
            "%s: has no normal map beside it, so the material is shaded flat; in a recipe, "
            "the material's `normal: height` derives one",
            relief->path);
    }
    if (!files->sources[LOAM_ROLE_NORMAL])
        return LOAM_OK;
    loam_convention convention = desc->convention ? desc->convention : plan->convention;
    if (convention == LOAM_CONVENTION_AUTO) {
        loam_normal_fit fit = loam_normal_measure(&files->desc.normal, &files->desc.height);
        convention = loam_normal_convention(&fit);
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "normal-convention",
                     "%s: taken as %s, %s; to override that, end its name in GL or DX, or give the "
                     "convention in a recipe",
                     plan->path, convention == LOAM_CONVENTION_DIRECTX ? "DirectX" : "OpenGL",
                     convention ? "which its slopes fit" : "though its slopes fit either");
    }
    files->desc.normal_directx = convention == LOAM_CONVENTION_DIRECTX;
    return LOAM_OK;
}

/* A material takes its colour's size, so a flat colour must be as large as the maps given with it.
 */
static loam_status spread_flat_color(loam_material_files *files, loam_error *error) {
    const loam_image *largest = &files->desc.color;
    for (int i = 0; i < files->file_count; i++)
        if (files->files[i].image.width > largest->width)
            largest = &files->files[i].image;
    loam_image *color = &files->spread_color;
    LOAM_TRY(loam_image_allocate(files->context, largest->width, largest->height, 3, LOAM_U8, color,
                                 error));
    for (size_t i = 0; i < (size_t)color->width * (size_t)color->height; i++)
        memcpy((uint8_t *)color->pixels + 3 * i, files->flat_color, 3);
    files->desc.color = *color;
    return LOAM_OK;
}

loam_status loam_io_material_files_plan(const loam_context *context,
                                        const loam_material_files_desc *desc,
                                        loam_material_files **files, loam_error *error) {
    if (!(*files = loam_allocate_zeroed(context, 1, sizeof **files)))
        return loam_no_memory(error);
    (*files)->context = context;
    if ((unsigned)desc->convention > LOAM_CONVENTION_DIRECTX)
        return loam_invalid(error, "%d is not a loam_convention", (int)desc->convention);
    if (desc->choice_count < 0 || (desc->choice_count > 0 && !desc->choices))
        return loam_invalid(error, "choice_count does not match choices");
    LOAM_TRY(plan_maps(*files, desc, error));
    list_files(*files);
    return LOAM_OK;
}

const char *loam_io_material_files_path(const loam_material_files *files, loam_role role) {
    return (unsigned)role < LOAM_ROLE_COUNT ? files->plans[role].path : NULL;
}

loam_status loam_io_material_files_digest(const loam_material_files *files,
                                          const loam_material_files_desc *desc,
                                          loam_progress progress, uint64_t *digest,
                                          loam_error *error) {
    uint64_t contents[LOAM_ROLE_COUNT] = {0};
    for (int i = 0; i < files->file_count; i++)
        LOAM_TRY(loam_io_file_digest(files->context, files->files[i].path, progress, &contents[i],
                                     error));
    *digest = loam_digest(*digest, contents, sizeof contents);
    for (int role = 0; role < LOAM_ROLE_COUNT; role++) {
        const map_plan *plan = &files->plans[role];
        const int settings[] = {plan->path ? (int)(files->sources[role] - files->files) : -1,
                                plan->channel,
                                plan->invert,
                                plan->if_varied,
                                plan->grey,
                                plan->depth,
                                plan->settled,
                                (int)plan->convention,
                                (int)desc->convention,
                                desc->normal_from_height};
        *digest = loam_digest(*digest, settings, sizeof settings);
    }
    *digest = loam_digest(*digest, files->flat_color, sizeof files->flat_color);
    return LOAM_OK;
}

loam_status loam_io_material_files_outline(loam_material_files *files,
                                           const loam_material_files_desc *desc,
                                           loam_material_desc *maps, double *bytes,
                                           loam_error *error) {
    loam_image shapes[LOAM_ROLE_COUNT], any = {files->flat_color, 1, 1, 3, LOAM_U8, 0};
    *maps = (loam_material_desc){sizeof *maps, .color = any};
    *bytes = 0;
    for (int i = 0; i < files->file_count; i++) {
        loam_image_info info = {.struct_size = sizeof info};
        LOAM_TRY(loam_image_read(files->context, files->files[i].path, NULL, &info, error));
        shapes[i] = (loam_image){any.pixels, info.width, info.height, 3, LOAM_U8, 0};
        *bytes +=
            (double)info.width * info.height * info.channels * (double)io_sample_size(info.type);
        if (info.width > maps->color.width)
            maps->color = shapes[i];
    }
    loam_image *images[LOAM_ROLE_COUNT] = {&maps->color,           &maps->normal,
                                           &maps->roughness.image, &maps->occlusion.image,
                                           &maps->metalness.image, &maps->height.image};
    for (int role = 0; role < LOAM_ROLE_COUNT; role++)
        if (files->sources[role])
            *images[role] = shapes[files->sources[role] - files->files];
    if (desc->normal_from_height)
        maps->normal = maps->height.image;
    return LOAM_OK;
}

loam_status loam_io_material_files_decode(loam_material_files *files,
                                          const loam_material_files_desc *desc,
                                          loam_progress progress, loam_error *error) {
    files->progress = progress;
    LOAM_TRY(decode_maps(files, error));
    loam_material_desc *made = &files->desc;
    if (files->sources[LOAM_ROLE_COLOR])
        made->color = files->sources[LOAM_ROLE_COLOR]->image;
    LOAM_TRY(take_channel(files, LOAM_ROLE_ROUGHNESS, &desc->notes, &made->roughness, error));
    LOAM_TRY(take_channel(files, LOAM_ROLE_OCCLUSION, &desc->notes, &made->occlusion, error));
    LOAM_TRY(take_channel(files, LOAM_ROLE_METALNESS, &desc->notes, &made->metalness, error));
    LOAM_TRY(take_channel(files, LOAM_ROLE_HEIGHT, &desc->notes, &made->height, error));
    LOAM_TRY(take_normal(files, desc, error));
    return files->sources[LOAM_ROLE_COLOR] ? LOAM_OK : spread_flat_color(files, error);
}

loam_status loam_material_files_read(const loam_context *context,
                                     const loam_material_files_desc *desc,
                                     loam_material_files **files, loam_error *error) {
    return loam_material_files_read_watched(context, desc, (loam_progress){0}, files, error);
}

loam_status loam_material_files_read_watched(const loam_context *context,
                                             const loam_material_files_desc *desc,
                                             loam_progress progress, loam_material_files **files,
                                             loam_error *error) {
    *files = NULL;
    io_watch watch = {.hook = progress};
    loam_material_files_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_material_files_desc", error));
    loam_material_files *made;
    loam_status status = loam_io_material_files_plan(context, &ours, &made, error);
    if (status == LOAM_OK)
        status = loam_io_material_files_decode(
            made, &ours, (loam_progress){loam_io_watch_report, &watch}, error);
    if (status == LOAM_OK)
        *files = made;
    else
        loam_material_files_destroy(made);
    return status;
}

void loam_material_files_destroy(loam_material_files *files) {
    if (!files)
        return;
    for (int i = 0; i < LOAM_ROLE_COUNT; i++) {
        loam_context_release(files->context, files->plans[i].path);
        loam_image_release(files->context, &files->files[i].image);
    }
    loam_image_release(files->context, &files->mended_normal);
    loam_image_release(files->context, &files->spread_color);
    loam_context_release(files->context, files);
}

void loam_material_files_describe(const loam_material_files *files, loam_material_desc *desc) {
    loam_desc_write(desc, &files->desc, sizeof files->desc);
}

bool loam_material_files_source(const loam_material_files *files, loam_role role,
                                loam_map_source *source) {
    if ((unsigned)role >= LOAM_ROLE_COUNT || !files->sources[role])
        return false;
    const map_plan *plan = &files->plans[role];
    loam_map_source found = {.path = plan->path,
                             .name = plan->name,
                             .channel = plan->channel,
                             .invert = plan->invert,
                             .bits = files->sources[role]->info.bits};
    loam_desc_write(source, &found, sizeof found);
    return true;
}

void loam_io_material_files_tell(const loam_material_files *files, const io_sources *sources) {
    for (int i = 0; i < files->file_count; i++)
        sources->add(sources->user, files->files[i].path, files->files[i].stamp);
}
