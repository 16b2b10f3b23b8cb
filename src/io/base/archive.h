/* ZIP archives as folders: "Rock.zip/maps/color.jpg" is a file, and "Rock.zip/" a folder. Nothing
 * is ever written by a name that an archive holds. */
#ifndef LOAM_IO_BASE_ARCHIVE_H
#define LOAM_IO_BASE_ARCHIVE_H

#include "base/input.h"

/* If `path` leads into an archive, gives that file and returns the rest of the path; else NULL. */
const char *loam_io_archive_split(const char *path, loam_path *archive);

/* Errors do not name the file. */
loam_status loam_io_archive_stat(const char *archive, const char *inner, loam_file_status *status,
                                 loam_error *error);
/* Calls `each` for the names in a folder until it returns false. Names may come more than once. */
loam_status loam_io_archive_list(const char *archive, const char *inner,
                                 bool (*each)(void *user, const char *name), void *user,
                                 loam_error *error);
/* Sets the input's member and its sizes. */
loam_status loam_io_member_open(const loam_context *context, const char *archive, const char *inner,
                                io_input *input, loam_error *error);
void loam_io_member_close(struct archive_member *member);
/* The range lies within the member. After a failure, every later call fails alike. */
loam_status loam_io_member_read(struct archive_member *member, uint64_t at, void *bytes,
                                size_t size, loam_error *error);

#endif
