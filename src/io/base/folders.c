#include "base/archive.h"
#include "base/io.h"
#include "base/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct collector {
    const loam_context *context;
    loam_listing *listing;
    int capacity;
    loam_status status;
} collector;

static bool collect(void *user, const char *name) {
    collector *into = user;
    loam_listing *listing = into->listing;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return true;
    if (listing->count == LOAM_MAX_FOLDER_ENTRIES) {
        into->status = LOAM_ERROR_LIMIT;
        return false;
    }
    char **names =
        loam_io_grow(into->context, listing->names, listing->count, &into->capacity, sizeof *names);
    if (names) {
        listing->names = names;
        names[listing->count] = loam_io_copy_text(into->context, name);
    }
    if (!names || !names[listing->count]) {
        into->status = LOAM_ERROR_MEMORY;
        return false;
    }
    listing->count++;
    return true;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* An archive names a folder once for each file in it. */
static void sort(const loam_context *context, loam_listing *listing) {
    if (listing->count < 2)
        return;
    qsort(listing->names, (size_t)listing->count, sizeof *listing->names, by_name);
    int kept = 1;
    for (int i = 1; i < listing->count; i++)
        if (strcmp(listing->names[i], listing->names[kept - 1]) == 0)
            loam_context_release(context, listing->names[i]);
        else
            listing->names[kept++] = listing->names[i];
    listing->count = kept;
}

static loam_status list(const char *path, collector *into, loam_error *error) {
    loam_path inside, archive;
    LOAM_TRY(loam_path_join(path, "", &inside, error));
    const char *inner = loam_io_archive_split(inside.text, &archive);
    if (!inner) {
        int code = loam_io_os_list(path, collect, into);
        return code ? loam_io_os_fail(error, code, path, "list the folder") : LOAM_OK;
    }
    loam_status status = loam_io_archive_list(archive.text, inner, collect, into, error);
    if (status != LOAM_OK)
        loam_error_prefix(error, "%s", path);
    return status;
}

bool loam_path_is_folder(const char *path) {
    loam_file_status status;
    if (loam_io_os_stat(path, &status, NULL))
        return loam_file_stat(path).kind == LOAM_FILE_FOLDER;
    return status.kind == LOAM_FILE_FOLDER ||
           (status.kind == LOAM_FILE_REGULAR && loam_path_has_extension(path, "zip"));
}

loam_status loam_folder_list(const loam_context *context, const char *path, loam_listing *listing,
                             loam_error *error) {
    *listing = (loam_listing){0};
    if (!path[0])
        path = ".";
    collector into = {.context = context, .listing = listing};
    loam_status status = list(path, &into, error);
    if (status == LOAM_OK && into.status == LOAM_OK) {
        sort(context, listing);
        return LOAM_OK;
    }
    loam_listing_release(context, listing);
    LOAM_TRY(status);
    if (into.status == LOAM_ERROR_MEMORY)
        return loam_no_memory(error);
    return loam_fail(error, LOAM_ERROR_LIMIT, "%s: a folder may hold up to %d files", path,
                     LOAM_MAX_FOLDER_ENTRIES);
}

void loam_listing_release(const loam_context *context, loam_listing *listing) {
    for (int i = 0; i < listing->count; i++)
        loam_context_release(context, listing->names[i]);
    loam_context_release(context, listing->names);
    *listing = (loam_listing){0};
}

loam_status loam_folder_make(const char *path, loam_error *error) {
    if (!path[0] || loam_file_stat(path).kind == LOAM_FILE_FOLDER)
        return LOAM_OK;
    loam_path part;
    LOAM_TRY(loam_path_join(NULL, path, &part, error));
    size_t length = strlen(path);
    for (size_t end = LOAM_MIN(loam_io_os_drive_length(path) + 1, length); end <= length; end++) {
        if (end < length && !loam_io_os_is_separator(path[end]))
            continue;
        part.text[end] = 0;
        int code = loam_io_os_make_folder(part.text);
        loam_file_kind kind = code ? loam_file_stat(part.text).kind : LOAM_FILE_FOLDER;
        if (kind == LOAM_FILE_MISSING)
            return loam_io_os_fail(error, code, part.text, "make the folder");
        if (kind != LOAM_FILE_MISSING && kind != LOAM_FILE_FOLDER)
            return loam_fail(error, LOAM_ERROR_IO, "%s: is a file, where a folder is needed",
                             part.text);
        part.text[end] = path[end];
    }
    return LOAM_OK;
}
