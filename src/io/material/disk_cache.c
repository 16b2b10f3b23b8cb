#include "material/disk_cache.h"

#include "base/io.h"
#include "base/os.h"

#include <loam/internal/materials.h>
#include <loam/io/upkeep.h>
#include <loam/io/values.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".loam-material"
#define MEBIBYTE ((uint64_t)1 << 20U)
#define SPARE_BYTES (256 * MEBIBYTE) /* of the disk, which are left for the job's own files */

_Static_assert(sizeof(cache_notes) % 64 == 0, "texels start on a cache line");

static uint64_t limit_of(const loam_disk_cache *cache) {
    return cache->limit ? cache->limit : LOAM_DISK_CACHE_LIMIT;
}

static bool path_of(const cache_entry *entry, loam_path *path) {
    char name[40];
    snprintf(name, sizeof name, "%016" PRIx64 SUFFIX, entry->key);
    return loam_path_join(entry->cache.folder, name, path, NULL) == LOAM_OK;
}

static uint64_t digest_notes(const cache_entry *entry) {
    return loam_digest(entry->key, (const char *)&entry->notes + sizeof entry->notes.digest,
                       sizeof entry->notes - sizeof entry->notes.digest);
}

typedef struct mapped {
    const loam_context *context;
    os_mapping mapping;
    loam_progress progress; /* while it is checked */
} mapped;

/* The check reads all of each mip, where a close-up reads little. */
static bool shed_checked(void *user, double done) {
    const mapped *file = user;
    loam_io_os_shed(file->mapping);
    return file->progress.report(file->progress.user, done);
}

static void unmap(void *user) {
    mapped *file = user;
    loam_io_os_unmap(file->mapping);
    loam_context_release(file->context, file);
}

static loam_material *map_entry(cache_entry *entry, const char *path, bool just_written) {
    mapped *file = loam_allocate_zeroed(entry->context, 1, sizeof *file);
    if (!file || loam_file_stat(path).kind != LOAM_FILE_REGULAR ||
        loam_io_os_map(path, &file->mapping)) {
        loam_context_release(entry->context, file);
        return NULL;
    }
    file->context = entry->context;
    file->progress = entry->progress;
    loam_material *material = NULL;
    if (file->mapping.size > sizeof entry->notes) {
        memcpy(&entry->notes, file->mapping.bytes, sizeof entry->notes);
        loam_saved_material_desc desc = {sizeof desc,
                                         (char *)file->mapping.bytes + sizeof entry->notes,
                                         file->mapping.size - sizeof entry->notes,
                                         entry->needed_width,
                                         .borrow = true,
                                         .unchecked = just_written,
                                         .release = unmap,
                                         .user = file,
                                         .progress = {shed_checked, file}};
        if (entry->notes.digest == digest_notes(entry))
            loam_material_load(entry->context, &desc, &material, NULL);
    }
    if (!material) {
        unmap(file);
        return NULL;
    }
    loam_material_info info = {.struct_size = sizeof info};
    loam_material_describe(material, &info);
    int needed = entry->needed_width;
    if (info.first_level == 0 || (needed > 0 && info.width >> info.first_level >= needed))
        return material;
    loam_material_destroy(material);
    return NULL;
}

loam_material *loam_io_cache_find(cache_entry *entry) {
    loam_path path;
    loam_material *material = path_of(entry, &path) ? map_entry(entry, path.text, false) : NULL;
    if (material)
        loam_io_os_touch(path.text);
    else
        entry->notes = (cache_notes){0};
    return material;
}

typedef struct listed {
    const char *name;
    loam_file_status status;
} listed;

static int newest_first(const void *left, const void *right) {
    const listed *a = left, *b = right;
    return (a->status.modified < b->status.modified) - (a->status.modified > b->status.modified);
}

/* Removes the entries longest unused, until the rest fit. Other files are never touched. */
static void evict(const cache_entry *entry) {
    const char *folder = entry->cache.folder;
    loam_listing listing;
    if (loam_folder_list(entry->context, folder, &listing, NULL) != LOAM_OK)
        return;
    listed *all = loam_allocate_zeroed(entry->context, (size_t)listing.count + 1, sizeof *all);
    size_t count = 0;
    loam_path path;
    for (int i = 0; all && i < listing.count; i++) {
        const char *name = listing.names[i];
        if (strspn(name, "0123456789abcdef") == 16 && strcmp(name + 16, SUFFIX) == 0 &&
            loam_path_join(folder, name, &path, NULL) == LOAM_OK)
            all[count++] = (listed){name, loam_file_stat(path.text)};
    }
    if (count > 1)
        qsort(all, count, sizeof *all, newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        if ((total += all[i].status.size) > limit_of(&entry->cache) &&
            loam_path_join(folder, all[i].name, &path, NULL) == LOAM_OK)
            loam_io_os_remove(path.text);
    loam_context_release(entry->context, all);
    loam_listing_release(entry->context, &listing);
}

loam_outputs *loam_io_cache_begin(const cache_entry *entry, uint64_t bytes, loam_output **output) {
    loam_path path;
    loam_outputs *outputs = NULL;
    if (bytes <= limit_of(&entry->cache) &&
        loam_folder_space(entry->cache.folder) >= bytes + SPARE_BYTES && path_of(entry, &path) &&
        loam_outputs_create(entry->context, &outputs, NULL) == LOAM_OK &&
        loam_output_open(outputs, path.text, output, NULL) == LOAM_OK)
        return outputs;
    loam_outputs_destroy(outputs);
    return NULL;
}

typedef struct writing {
    loam_output *output;
    const loam_progress *progress;
} writing;

static loam_status write_piece(void *user, const void *bytes, size_t size, loam_error *error) {
    const writing *to = user;
    if (!to->progress->report(to->progress->user, 0))
        return LOAM_ERROR_CANCELLED;
    return loam_output_write(to->output, bytes, size, error);
}

loam_material *loam_io_cache_add(cache_entry *entry, loam_outputs *outputs, loam_output *output,
                                 const loam_material *material) {
    entry->notes.digest = digest_notes(entry);
    loam_output_write(output, &entry->notes, sizeof entry->notes, NULL);
    loam_path path;
    bool stored = loam_material_save(material, write_piece, &(writing){output, &entry->progress},
                                     NULL) == LOAM_OK &&
                  loam_output_close(output, NULL) == LOAM_OK &&
                  loam_outputs_commit(outputs, NULL) == LOAM_OK && path_of(entry, &path);
    loam_outputs_destroy(outputs);
    loam_material *again = stored ? map_entry(entry, path.text, true) : NULL;
    evict(entry);
    return again;
}

loam_status loam_disk_cache_of_user(loam_disk_cache *cache, loam_path *folder, loam_error *error) {
    *cache = (loam_disk_cache){0};
    double mebibytes = 0;
    if (loam_io_os_variable("LOAM_CACHE_SIZE", folder)) {
        if (loam_number_parse(folder->text, &mebibytes, NULL, NULL) != LOAM_OK || mebibytes < 0 ||
            mebibytes > 1e12)
            return loam_invalid(error, "LOAM_CACHE_SIZE is '%.100s': give mebibytes, such as 4096",
                                folder->text);
        cache->limit = (uint64_t)(mebibytes * (double)MEBIBYTE) + 1;
    }
    if (loam_io_os_variable("LOAM_CACHE", folder))
        cache->folder = loam_io_same_word(folder->text, "off") ? NULL : folder->text;
    else if (loam_io_os_cache_folder(folder) &&
             loam_path_join(folder->text, "loam", folder, NULL) == LOAM_OK)
        cache->folder = folder->text;
    return LOAM_OK;
}
