/* Every call that libloam-io makes to the operating system. Paths are UTF-8. A function that
 * returns an int gives 0 for success, or else a code for loam_io_os_fail. */
#ifndef LOAM_IO_BASE_OS_H
#define LOAM_IO_BASE_OS_H

#include <loam/io/files.h>

typedef intptr_t os_file;
#define OS_NO_FILE ((os_file)-1)

typedef struct os_identity {
    uint64_t device, number; /* equal for two names of one file */
    uint64_t changed;        /* a time that moves at each save, even if the copy keeps its date */
} os_identity;

/* One system call moves at most this much. */
#define MOST_AT_ONCE ((size_t)1 << 30U)

/* The message is "<path>: cannot <action>: <reason>". */
void loam_io_os_error(loam_error *error, int code, const char *path, const char *action);
#define loam_io_os_fail(error, code, path, action)                                                 \
    (loam_io_os_error(error, code, path, action), LOAM_ERROR_IO)
bool loam_io_os_already_exists(int code);

bool loam_io_os_is_separator(char c);
/* Bytes of the "C:" or "\\server\share" that starts the path; 0 on systems without drives. */
size_t loam_io_os_drive_length(const char *path);
bool loam_io_os_is_absolute(const char *path);
/* The path for a library that opens the file itself, and may not know of Windows' long paths. */
const char *loam_io_os_library_path(const char *path, loam_path *room);
/* The absolute path of something that exists, with no "..". False if that fails. */
bool loam_io_os_full_path(const char *path, loam_path *full);
unsigned loam_io_os_process(void);
void loam_io_os_machine(char *name, size_t size);

/* `identity` may be NULL. */
int loam_io_os_stat(const char *path, loam_file_status *status, os_identity *identity);
int loam_io_os_open(const char *path, os_file *file);
/* Fails if the path exists. */
int loam_io_os_create(const char *path, os_file *file);
/* Reads fewer than `size` bytes only at the file's end. Safe from several threads. */
int loam_io_os_read(os_file file, uint64_t at, void *bytes, size_t size, size_t *got);
int loam_io_os_write(os_file file, uint64_t at, const void *bytes, size_t size);
int loam_io_os_close(os_file file);
/* Fails if the file is read-only on Windows, or another program there still holds it after a short
 * wait. */
int loam_io_os_await_replaceable(const char *path);
/* Replaces `to` in one step; on Windows in two, if it is open. */
int loam_io_os_rename(const char *from, const char *to);
void loam_io_os_remove(const char *path);
int loam_io_os_make_folder(const char *path);
int loam_io_os_free_space(const char *folder, uint64_t *bytes);
/* Calls `each` for every name, until it returns false. */
int loam_io_os_list(const char *path, bool (*each)(void *user, const char *name), void *user);

/* Sets the time of a file's last change to now, if that is allowed. */
void loam_io_os_touch(const char *path);
/* The user's folder for caches, which may not exist yet. False if there is none. */
bool loam_io_os_cache_folder(loam_path *folder);
/* The value of an environment variable. False if it is unset, empty or too long. */
bool loam_io_os_variable(const char *name, loam_path *value);

/* A whole file as read-only memory. It outlives the file's name. */
typedef struct os_mapping {
    void *bytes;
    size_t size;
} os_mapping;

int loam_io_os_map(const char *path, os_mapping *mapping);
/* Takes the pages read so far off this process's account. They come back when they are read. */
void loam_io_os_shed(os_mapping mapping);
void loam_io_os_unmap(os_mapping mapping);

typedef enum os_locking {
    OS_LOCK_TAKEN,
    OS_LOCK_BUSY,
    OS_LOCK_UNKNOWN /* the file system has no locks */
} os_locking;

/* Locks a file against every other opening of it until it is closed, without waiting. */
os_locking loam_io_os_try_lock(os_file file, bool exclusive);

typedef struct os_lock os_lock;
/* NULL when memory runs out. */
os_lock *loam_io_lock_create(const loam_context *context);
void loam_io_lock_destroy(const loam_context *context, os_lock *lock);
void loam_io_lock(os_lock *lock);
void loam_io_unlock(os_lock *lock);

#endif
