#include "base/io.h"
#include "base/os.h"

#include <stdio.h>
#include <string.h>

static loam_status too_long(const char *path, loam_error *error) {
    return loam_fail(error, LOAM_ERROR_LIMIT, "a path may have up to %d bytes: %.80s...",
                     LOAM_MAX_PATH - 1, path);
}

loam_status loam_path_join(const char *folder, const char *name, loam_path *path,
                           loam_error *error) {
    if (!folder || loam_io_os_is_absolute(name))
        folder = "";
    /* "C:" is that drive's current folder, and "C:/" its top. */
    bool bare_drive = loam_io_os_drive_length(folder) == 2 && !folder[2];
    bool separate =
        folder[0] && !bare_drive && !loam_io_os_is_separator(folder[strlen(folder) - 1]);
    loam_path joined;
    int length = snprintf(joined.text, LOAM_MAX_PATH, "%s%s%s", folder, separate ? "/" : "", name);
    if (length < 0 || length >= LOAM_MAX_PATH)
        return too_long(folder[0] ? folder : name, error);
    memcpy(path->text, joined.text, (size_t)length + 1);
    return LOAM_OK;
}

loam_status loam_path_folder(const char *path, loam_path *folder, loam_error *error) {
    size_t length = (size_t)(loam_path_name(path) - path);
    /* A root keeps its separator. */
    size_t root = loam_io_os_drive_length(path) + 1;
    while (length > root && loam_io_os_is_separator(path[length - 1]))
        length--;
    if (length >= LOAM_MAX_PATH)
        return too_long(path, error);
    memmove(folder->text, path, length);
    folder->text[length] = 0;
    return LOAM_OK;
}

const char *loam_path_name(const char *path) {
    path += loam_io_os_drive_length(path);
    const char *name = path;
    for (; *path; path++)
        if (loam_io_os_is_separator(*path))
            name = path + 1;
    return name;
}

const char *loam_path_extension(const char *path) {
    const char *dot = strrchr(loam_path_name(path), '.');
    return dot ? dot + 1 : path + strlen(path);
}

bool loam_path_has_extension(const char *path, const char *extension) {
    return loam_io_same_word(loam_path_extension(path), extension);
}
