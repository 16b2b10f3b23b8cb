/* os.h on POSIX systems. */
#ifndef _WIN32
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#define _DARWIN_C_SOURCE
#define _DEFAULT_SOURCE /* for madvise */
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/os.h"

#include "base/io.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

void loam_io_os_error(loam_error *error, int code, const char *path, const char *action) {
    char reason[200];
    loam_error_set(error, LOAM_ERROR_IO, "cannot %s: %s", action,
                   strerror_r(code, reason, sizeof reason) ? "unknown error" : reason);
    loam_error_prefix(error, "%s", path);
}

bool loam_io_os_already_exists(int code) {
    return code == EEXIST;
}

bool loam_io_os_is_separator(char c) {
    return c == '/';
}

size_t loam_io_os_drive_length(const char *path) {
    (void)path;
    return 0;
}

bool loam_io_os_is_absolute(const char *path) {
    return path[0] == '/';
}

const char *loam_io_os_library_path(const char *path, loam_path *room) {
    (void)room;
    return path;
}

bool loam_io_os_full_path(const char *path, loam_path *full) {
    char *found = realpath(path, NULL);
    bool fits = found && loam_path_join(NULL, found, full, NULL) == LOAM_OK;
    free(found);
    return fits;
}

unsigned loam_io_os_process(void) {
    return (unsigned)getpid();
}

void loam_io_os_machine(char *name, size_t size) {
    if (gethostname(name, size - 1) != 0)
        name[0] = 0;
}

os_locking loam_io_os_try_lock(os_file file, bool exclusive) {
    if (flock((int)file, exclusive ? LOCK_EX | LOCK_NB : LOCK_SH | LOCK_NB) == 0)
        return OS_LOCK_TAKEN;
    return errno == EWOULDBLOCK ? OS_LOCK_BUSY : OS_LOCK_UNKNOWN;
}

int loam_io_os_stat(const char *path, loam_file_status *status, os_identity *identity) {
    *status = (loam_file_status){0};
    struct stat info;
    if (stat(path, &info) != 0)
        return errno;
    status->kind = S_ISDIR(info.st_mode) ? LOAM_FILE_FOLDER : LOAM_FILE_OTHER;
    if (S_ISREG(info.st_mode))
        status->kind = LOAM_FILE_REGULAR;
    status->size = (uint64_t)info.st_size;
    status->modified =
        (int64_t)((uint64_t)info.st_mtim.tv_sec * 1000000000 + (uint64_t)info.st_mtim.tv_nsec);
    if (identity)
        *identity = (os_identity){(uint64_t)info.st_dev, (uint64_t)info.st_ino,
                                  (uint64_t)info.st_ctim.tv_sec * 1000000000 +
                                      (uint64_t)info.st_ctim.tv_nsec};
    return 0;
}

int loam_io_os_open(const char *path, os_file *file) {
    *file = open(path, O_RDONLY | O_CLOEXEC);
    return *file < 0 ? errno : 0;
}

int loam_io_os_create(const char *path, os_file *file) {
    *file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return *file < 0 ? errno : 0;
}

int loam_io_os_read(os_file file, uint64_t at, void *bytes, size_t size, size_t *got) {
    for (*got = 0; *got < size;) {
        size_t wanted = LOAM_MIN(size - *got, MOST_AT_ONCE);
        ssize_t moved = pread((int)file, (char *)bytes + *got, wanted, (off_t)(at + *got));
        if (moved == 0)
            break;
        if (moved > 0)
            *got += (size_t)moved;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int loam_io_os_write(os_file file, uint64_t at, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t wanted = LOAM_MIN(size - done, MOST_AT_ONCE);
        ssize_t moved = pwrite((int)file, (const char *)bytes + done, wanted, (off_t)(at + done));
        if (moved == 0)
            return ENOSPC;
        if (moved > 0)
            done += (size_t)moved;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int loam_io_os_free_space(const char *folder, uint64_t *bytes) {
    struct statvfs info;
    if (statvfs(folder, &info) != 0)
        return errno;
    /* Mounts of remote storage may report no size at all. */
    *bytes = info.f_blocks ? (uint64_t)info.f_bavail * info.f_frsize : UINT64_MAX;
    return 0;
}

int loam_io_os_close(os_file file) {
    return close((int)file) == 0 ? 0 : errno;
}

int loam_io_os_await_replaceable(const char *path) {
    (void)path;
    return 0;
}

int loam_io_os_rename(const char *from, const char *to) {
    return rename(from, to) == 0 ? 0 : errno;
}

void loam_io_os_remove(const char *path) {
    unlink(path);
}

int loam_io_os_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

int loam_io_os_list(const char *path, bool (*each)(void *user, const char *name), void *user) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    const struct dirent *entry = NULL;
    do {
        errno = 0;
        entry = readdir(folder); /* NOLINT(concurrency-mt-unsafe): no other thread has `folder` */
    } while (entry && each(user, entry->d_name));
    int code = entry ? 0 : errno;
    closedir(folder);
    return code;
}

void loam_io_os_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool loam_io_os_variable(const char *name, loam_path *value) {
    const char *text = getenv(name); /* NOLINT(concurrency-mt-unsafe): Loam sets none */
    return text && text[0] && loam_path_join(NULL, text, value, NULL) == LOAM_OK;
}

bool loam_io_os_cache_folder(loam_path *folder) {
#ifdef __APPLE__
    const char *name = "Library/Caches";
#else
    const char *name = ".cache";
    if (loam_io_os_variable("XDG_CACHE_HOME", folder) && loam_io_os_is_absolute(folder->text))
        return true;
#endif
    return loam_io_os_variable("HOME", folder) &&
           loam_path_join(folder->text, name, folder, NULL) == LOAM_OK;
}

int loam_io_os_map(const char *path, os_mapping *mapping) {
    os_file file = OS_NO_FILE;
    int code = loam_io_os_open(path, &file);
    if (code)
        return code;
    struct stat info;
    if (fstat((int)file, &info) != 0) {
        code = errno;
    } else if ((uint64_t)info.st_size > PTRDIFF_MAX) {
        code = ENOMEM;
    } else {
        mapping->size = (size_t)info.st_size;
        mapping->bytes = mmap(NULL, mapping->size, PROT_READ, MAP_SHARED, (int)file, 0);
        code = mapping->bytes == MAP_FAILED ? errno : 0;
    }
    close((int)file);
    return code;
}

void loam_io_os_shed(os_mapping mapping) {
    madvise(mapping.bytes, mapping.size, MADV_DONTNEED);
}

void loam_io_os_unmap(os_mapping mapping) {
    munmap(mapping.bytes, mapping.size);
}

struct os_lock {
    pthread_mutex_t mutex;
};

os_lock *loam_io_lock_create(const loam_context *context) {
    os_lock *lock = loam_context_allocate(context, sizeof *lock);
    if (lock && pthread_mutex_init(&lock->mutex, NULL) == 0)
        return lock;
    loam_context_release(context, lock);
    return NULL;
}

void loam_io_lock_destroy(const loam_context *context, os_lock *lock) {
    if (lock)
        pthread_mutex_destroy(&lock->mutex);
    loam_context_release(context, lock);
}

void loam_io_lock(os_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

void loam_io_unlock(os_lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

#endif
