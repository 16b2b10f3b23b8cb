/* Paths, folders and files, alike on POSIX and Windows. Every path is UTF-8. For reading, a
 * path may lead into a ZIP archive, as "Rock.zip/maps/color.jpg" does. */
#ifndef LOAM_IO_FILES_H
#define LOAM_IO_FILES_H

#include "../base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_MAX_PATH 4096 /* bytes, with the final zero */

typedef struct loam_path {
    char text[LOAM_MAX_PATH];
} loam_path;

/* `name` inside `folder`; just `name` if that is absolute or `folder` is NULL or empty. Either may
 * point into `path`. */
LOAM_API loam_status loam_path_join(const char *folder, const char *name, loam_path *path,
                                    loam_error *error);
/* The folder that holds `path`: empty for a bare name. */
LOAM_API loam_status loam_path_folder(const char *path, loam_path *folder, loam_error *error);
/* What follows the last separator. Points into `path`. */
LOAM_API const char *loam_path_name(const char *path);
/* What follows the name's last dot, or "". Points into `path`. */
LOAM_API const char *loam_path_extension(const char *path);
/* `extension` has no dot. Letter case is ignored. */
LOAM_API bool loam_path_has_extension(const char *path, const char *extension);

typedef enum loam_file_kind {
    LOAM_FILE_MISSING = 0,
    LOAM_FILE_REGULAR = 1,
    LOAM_FILE_FOLDER = 2,
    LOAM_FILE_OTHER = 3 /* a pipe or a device */
} loam_file_kind;

typedef struct loam_file_status {
    loam_file_kind kind;
    uint64_t size;    /* bytes */
    int64_t modified; /* nanoseconds since 1970 */
} loam_file_status;

/* Follows links. */
LOAM_API loam_file_status loam_file_stat(const char *path);
/* Whether both exist and are one file, under whatever names or links. */
LOAM_API bool loam_file_same(const char *a, const char *b);
/* Reads a file of at most `limit` bytes, and adds a zero that `size` does not count. Free `bytes`
 * with loam_context_release. */
LOAM_API loam_status loam_file_read(const loam_context *context, const char *path, size_t limit,
                                    char **bytes, size_t *size, loam_error *error);

#define LOAM_MAX_FOLDER_ENTRIES 4194304
#define LOAM_MAX_ARCHIVE_ENTRIES 16384
/* A file in an archive is unpacked into memory. Past 256 MiB it may be this many times its packed
 * size, and it is under 4 GiB. */
#define LOAM_MAX_ARCHIVE_EXPANSION 100

typedef struct loam_listing {
    int count;
    char **names; /* in byte order, without "." and ".." */
} loam_listing;

/* Whether it can be listed: a folder, a .zip file or a folder in one. */
LOAM_API bool loam_path_is_folder(const char *path);
LOAM_API loam_status loam_folder_list(const loam_context *context, const char *path,
                                      loam_listing *listing, loam_error *error);
LOAM_API void loam_listing_release(const loam_context *context, loam_listing *listing);
/* Makes the folder and its parents. One that is there already is fine. */
LOAM_API loam_status loam_folder_make(const char *path, loam_error *error);

/* A set of files that appear together. Each is written under a hidden temporary name beside its
 * final one, and renamed by loam_outputs_commit, so a failure or a kill never leaves half a file
 * under a final name or damages an earlier result. Any number of threads may write files of one
 * set, one thread to a file. Temporary files that dead processes of this machine left in a folder
 * are removed when a set first writes there. */
typedef struct loam_outputs loam_outputs;
typedef struct loam_output loam_output;

LOAM_API loam_status loam_outputs_create(const loam_context *context, loam_outputs **outputs,
                                         loam_error *error);
/* From now on, an output that would replace this file is refused. */
LOAM_API loam_status loam_outputs_protect(loam_outputs *outputs, const char *input,
                                          loam_error *error);
/* Gives every file closed so far its final name. The set can then take more. */
LOAM_API loam_status loam_outputs_commit(loam_outputs *outputs, loam_error *error);
/* Removes every file that was not committed, open or closed. */
LOAM_API void loam_outputs_destroy(loam_outputs *outputs);

/* Starts a file, making its folder if need be. `output` belongs to the set. */
LOAM_API loam_status loam_output_open(loam_outputs *outputs, const char *path, loam_output **output,
                                      loam_error *error);
/* Appends. After a failure, loam_output_close fails too, so checking there alone is enough. */
LOAM_API loam_status loam_output_write(loam_output *output, const void *bytes, size_t size,
                                       loam_error *error);
/* Ends the use of `output`. On failure the file is removed. */
LOAM_API loam_status loam_output_close(loam_output *output, loam_error *error);
/* Ends the use of `output` and removes its file. Accepts NULL. */
LOAM_API void loam_output_discard(loam_output *output);
/* Open, write and close in one call. */
LOAM_API loam_status loam_outputs_add(loam_outputs *outputs, const char *path, const void *bytes,
                                      size_t size, loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
