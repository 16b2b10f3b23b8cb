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

loam_status loam_folder_list(const loam_context *context, const char *path, loam_listing *listing,
                             loam_error *error) {
    *listing = (loam_listing){0};
    if (!path[0])
        path = ".";
    collector into = {.context = context, .listing = listing};
    int code = loam_io_os_list(path, collect, &into);
    if (!code && into.status == LOAM_OK) {
        if (listing->count > 1)
            qsort(listing->names, (size_t)listing->count, sizeof *listing->names, by_name);
        return LOAM_OK;
    }
    loam_listing_release(context, listing);
    if (code)
        return loam_io_os_fail(error, code, path, "list the folder");
    if (into.status == LOAM_ERROR_MEMORY)
        return io_no_memory(error);
    return io_fail(error, LOAM_ERROR_LIMIT, "%s: a folder may hold up to %d files", path,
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
    IO_TRY(loam_path_join(NULL, path, &part, error));
    size_t length = strlen(path);
    for (size_t end = IO_MIN(loam_io_os_drive_length(path) + 1, length); end <= length; end++) {
        if (end < length && !loam_io_os_is_separator(path[end]))
            continue;
        part.text[end] = 0;
        int code = loam_io_os_make_folder(part.text);
        loam_file_kind kind = code ? loam_file_stat(part.text).kind : LOAM_FILE_FOLDER;
        if (kind == LOAM_FILE_MISSING)
            return loam_io_os_fail(error, code, part.text, "make the folder");
        if (kind != LOAM_FILE_MISSING && kind != LOAM_FILE_FOLDER)
            return io_fail(error, LOAM_ERROR_IO, "%s: is a file, where a folder is needed",
                           part.text);
        part.text[end] = path[end];
    }
    return LOAM_OK;
}
