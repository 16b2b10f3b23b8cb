/* A file open for reading at any position, from any thread. It may lie inside a ZIP archive. */
#ifndef LOAM_IO_BASE_INPUT_H
#define LOAM_IO_BASE_INPUT_H

#include "base/os.h"

typedef struct io_input {
    const char *path; /* borrowed */
    os_file file;
    struct archive_member *member; /* in place of `file` */
    const char *bytes;             /* or these, borrowed, in one that is not open */
    uint64_t size;
    uint64_t stored; /* bytes on the disk, where an archive has packed it */
    uint64_t stamp;  /* when it was opened */
    bool open;
    loam_progress progress; /* if set, it hears where each read starts, and may cancel it */
} io_input;

/* Its errors name the file. */
loam_status loam_io_input_open(const loam_context *context, const char *path, io_input *input,
                               loam_error *error);
/* Accepts a zeroed or closed one. */
void loam_io_input_close(io_input *input);
/* Reads fewer than `size` bytes only at the file's end. Errors do not name the file. */
loam_status loam_io_input_take(const io_input *input, uint64_t at, void *bytes, size_t size,
                               size_t *got, loam_error *error);
/* Reads exactly `size` bytes. Errors do not name the file. */
loam_status loam_io_input_read(const io_input *input, uint64_t at, void *bytes, size_t size,
                               loam_error *error);
/* All of the file and a zero after it. Errors do not name the file. */
loam_status loam_io_input_load(const loam_context *context, const io_input *input, size_t limit,
                               char **bytes, loam_error *error);
/* For a library that can only open a path: writes a member of an archive to the system's temporary
 * folder, under a name of Loam's own. Remove it afterwards. */
loam_status loam_io_input_spill(const loam_context *context, const io_input *input, loam_path *path,
                                loam_error *error);
/* Whether the file starts with these bytes, of which there are at most 32. */
bool loam_io_input_starts(const io_input *input, const char *bytes, size_t size);
/* Passes on the status of a reading, unless the file has changed since it was opened or its archive
 * has failed: that is then the cause of whatever came of it. Errors do not name the file. */
loam_status loam_io_input_verdict(const io_input *input, loam_status status, loam_error *error);

/* loam_file_digest, which `progress` may cancel. */
loam_status loam_io_file_digest(const loam_context *context, const char *path,
                                loam_progress progress, uint64_t *digest, loam_error *error);

/* A number that changes whenever the file, or the archive that holds it, is saved. */
uint64_t loam_io_file_stamp(const char *path);

/* Hears of each file that a reader used, with the stamp that it had before it was read. */
typedef struct io_sources {
    void (*add)(void *user, const char *path, uint64_t stamp);
    void *user;
} io_sources;

#define IO_CHANGED "changed while Loam was reading it; try again once it is saved"

#endif
