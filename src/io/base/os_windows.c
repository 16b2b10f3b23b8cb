/* os.h on Windows. */
#include "base/os.h"

#include "base/io.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <string.h>
#include <wchar.h>
#include <windows.h>

/* Room for a path and the current folder before it. */
#define WIDE_ROOM (2 * LOAM_MAX_PATH)
/* Without the prefix \\?\, a folder's path must leave room for an 8.3 name within MAX_PATH. */
#define LONGEST_PLAIN (MAX_PATH - 13)
/* Virus scanners, indexers and engines open a new file for a moment. */
#define PATIENCE_MS 2000
#define PAUSE_MS 50

typedef struct wide_path {
    wchar_t text[WIDE_ROOM + 16];
} wide_path;

static int last_error(void) {
    return (int)GetLastError();
}

static bool to_utf16(const char *text, wide_path *wide) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide->text, WIDE_ROOM);
}

/* A long path takes the form that has no limit, which must be absolute and hold no "/" or "..". */
static bool widen(const char *path, wide_path *wide) {
    wide_path full;
    if (!to_utf16(path, wide))
        return false;
    DWORD length = GetFullPathNameW(wide->text, WIDE_ROOM, full.text, NULL);
    if (length == 0 || length >= WIDE_ROOM)
        return true; /* the call that follows says what is wrong with it */
    bool network = full.text[0] == L'\\' && full.text[1] == L'\\';
    bool prefixed = network && (full.text[2] == L'?' || full.text[2] == L'.');
    const wchar_t *prefix = prefixed || length <= LONGEST_PLAIN ? L""
                            : network                           ? L"\\\\?\\UNC"
                                                                : L"\\\\?\\";
    size_t size = wcslen(prefix), skipped = size && network ? 1 : 0;
    wmemcpy(wide->text, prefix, size);
    wmemcpy(wide->text + size, full.text + skipped, length + 1 - skipped);
    return true;
}

const char *loam_io_os_library_path(const char *path, loam_path *room) {
    wide_path wide;
    bool fits = widen(path, &wide) && WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, room->text,
                                                          LOAM_MAX_PATH, NULL, NULL);
    return fits ? room->text : path;
}

bool loam_io_os_full_path(const char *path, loam_path *full) {
    wide_path wide, whole;
    DWORD length =
        to_utf16(path, &wide) ? GetFullPathNameW(wide.text, WIDE_ROOM, whole.text, NULL) : 0;
    return length > 0 && length < WIDE_ROOM &&
           WideCharToMultiByte(CP_UTF8, 0, whole.text, -1, full->text, LOAM_MAX_PATH, NULL, NULL);
}

/* Where the system's own words give no remedy; else NULL. */
static const char *plainer_reason(int code) {
    switch (code) {
    case ERROR_SHARING_VIOLATION:
        return "another program has it open; close it there, and try again";
    case ERROR_FILE_READ_ONLY:
        return "it is read-only; check it out, or clear that in its properties";
    case ERROR_INVALID_NAME:
        return "no file matches that, and no name on Windows may hold < > : \" | ? or *";
    default:
        return NULL;
    }
}

void loam_io_os_error(loam_error *error, int code, const char *path, const char *action) {
    wchar_t wide[200] = L"unknown error";
    char reason[600] = "";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, (DWORD)code, 0, wide, LOAM_COUNT(wide), NULL);
    while (length > 0 && wcschr(L" .\r\n", wide[length - 1]))
        wide[--length] = 0;
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, reason, sizeof reason, NULL, NULL);
    loam_error_set(error, LOAM_ERROR_IO, "cannot %s: %s", action,
                   plainer_reason(code) ? plainer_reason(code) : reason);
    loam_error_prefix(error, "%s", path);
}

bool loam_io_os_already_exists(int code) {
    return code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS;
}

bool loam_io_os_is_separator(char c) {
    return c == '/' || c == '\\';
}

size_t loam_io_os_drive_length(const char *path) {
    if (!loam_io_os_is_separator(path[0]) || !loam_io_os_is_separator(path[1]))
        return path[0] && path[1] == ':' ? 2 : 0;
    /* \\server\share and \\?\C: have two parts, and \\?\UNC\server\share has four. */
    const char *end = path + 1;
    for (int parts = _strnicmp(path + 2, "?\\UNC\\", 6) == 0 ? 4 : 2; parts > 0 && *end; parts--)
        end += 1 + strcspn(end + 1, "/\\");
    return (size_t)(end - path);
}

bool loam_io_os_is_absolute(const char *path) {
    return loam_io_os_is_separator(path[0]) || loam_io_os_drive_length(path) > 0;
}

unsigned loam_io_os_process(void) {
    return GetCurrentProcessId();
}

void loam_io_os_machine(char *name, size_t size) {
    DWORD room = (DWORD)size;
    GetComputerNameA(name, &room);
}

os_locking loam_io_os_try_lock(os_file file, bool exclusive) {
    OVERLAPPED start = {0};
    DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    if (LockFileEx((HANDLE)file, flags, 0, 1, 0, &start))
        return OS_LOCK_TAKEN;
    return last_error() == ERROR_LOCK_VIOLATION ? OS_LOCK_BUSY : OS_LOCK_UNKNOWN;
}

static int open_file(const char *path, DWORD access, DWORD creation, DWORD flags, os_file *file) {
    wide_path wide;
    if (!widen(path, &wide))
        return last_error();
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    *file = (os_file)CreateFileW(wide.text, access, sharing, NULL, creation, flags, NULL);
    return *file == OS_NO_FILE ? last_error() : 0;
}

int loam_io_os_stat(const char *path, loam_file_status *status, os_identity *identity) {
    *status = (loam_file_status){0};
    os_file file = OS_NO_FILE;
    int code = open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, &file);
    if (code)
        return code;
    BY_HANDLE_FILE_INFORMATION info = {0};
    bool known = GetFileInformationByHandle((HANDLE)file, &info);
    FILE_BASIC_INFO times = {0};
    GetFileInformationByHandleEx((HANDLE)file, FileBasicInfo, &times, sizeof times);
    CloseHandle((HANDLE)file);
    bool folder = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    status->kind = !known ? LOAM_FILE_OTHER : folder ? LOAM_FILE_FOLDER : LOAM_FILE_REGULAR;
    status->size = (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow;
    /* Windows counts tenths of a microsecond from 1601. */
    uint64_t ticks =
        (uint64_t)info.ftLastWriteTime.dwHighDateTime << 32 | info.ftLastWriteTime.dwLowDateTime;
    status->modified = (int64_t)((ticks - 116444736000000000ULL) * 100);
    if (identity)
        *identity = (os_identity){info.dwVolumeSerialNumber,
                                  (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                                  (uint64_t)times.ChangeTime.QuadPart};
    return 0;
}

int loam_io_os_open(const char *path, os_file *file) {
    return open_file(path, GENERIC_READ, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, file);
}

int loam_io_os_create(const char *path, os_file *file) {
    return open_file(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, file);
}

static OVERLAPPED position(uint64_t at) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)at;
    place.OffsetHigh = (DWORD)(at >> 32);
    return place;
}

int loam_io_os_read(os_file file, uint64_t at, void *bytes, size_t size, size_t *got) {
    for (*got = 0; *got < size;) {
        OVERLAPPED place = position(at + *got);
        DWORD moved = 0, wanted = (DWORD)LOAM_MIN(size - *got, MOST_AT_ONCE);
        if (!ReadFile((HANDLE)file, (char *)bytes + *got, wanted, &moved, &place))
            return last_error() == ERROR_HANDLE_EOF ? 0 : last_error();
        if (!moved)
            break;
        *got += moved;
    }
    return 0;
}

int loam_io_os_write(os_file file, uint64_t at, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        OVERLAPPED place = position(at + done);
        DWORD moved = 0, wanted = (DWORD)LOAM_MIN(size - done, MOST_AT_ONCE);
        if (!WriteFile((HANDLE)file, (const char *)bytes + done, wanted, &moved, &place))
            return last_error();
        done += moved;
    }
    return 0;
}

int loam_io_os_free_space(const char *folder, uint64_t *bytes) {
    wide_path wide;
    ULARGE_INTEGER available;
    if (!widen(folder, &wide) || !GetDiskFreeSpaceExW(wide.text, &available, NULL, NULL))
        return last_error();
    *bytes = available.QuadPart;
    return 0;
}

int loam_io_os_close(os_file file) {
    return CloseHandle((HANDLE)file) ? 0 : last_error();
}

/* One look at what would keep the file from being moved or deleted. */
static int obstacle(const char *path) {
    wide_path wide;
    DWORD attributes = widen(path, &wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return 0;
    if (attributes & FILE_ATTRIBUTE_READONLY)
        return ERROR_FILE_READ_ONLY;
    os_file file = OS_NO_FILE;
    int code = open_file(path, DELETE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT, &file);
    if (!code)
        loam_io_os_close(file);
    return code == ERROR_SHARING_VIOLATION ? code : 0;
}

int loam_io_os_await_replaceable(const char *path) {
    int code = obstacle(path);
    for (int waited = 0; code == ERROR_SHARING_VIOLATION && waited < PATIENCE_MS;
         waited += PAUSE_MS) {
        Sleep(PAUSE_MS);
        code = obstacle(path);
    }
    return code;
}

/* Windows replaces no file that is open or mapped, but moves one whose readers allow that. They
 * keep the old contents. */
static int replace_open_file(const wide_path *from, const wide_path *to) {
    wide_path aside = *from;
    wmemcpy(aside.text + wcslen(aside.text), L".part", 6);
    if (!MoveFileExW(to->text, aside.text, 0))
        return last_error();
    int code = MoveFileExW(from->text, to->text, 0) ? 0 : last_error();
    if (code)
        MoveFileExW(aside.text, to->text, 0);
    else
        DeleteFileW(aside.text);
    return code;
}

int loam_io_os_rename(const char *from, const char *to) {
    wide_path a, b;
    if (!widen(from, &a) || !widen(to, &b))
        return last_error();
    if (MoveFileExW(a.text, b.text, MOVEFILE_REPLACE_EXISTING))
        return 0;
    int code = last_error();
    if (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION)
        return code;
    if ((code = loam_io_os_await_replaceable(from)) || (code = loam_io_os_await_replaceable(to)))
        return code;
    return MoveFileExW(a.text, b.text, MOVEFILE_REPLACE_EXISTING) ? 0 : replace_open_file(&a, &b);
}

void loam_io_os_remove(const char *path) {
    wide_path wide;
    if (widen(path, &wide))
        DeleteFileW(wide.text);
}

int loam_io_os_make_folder(const char *path) {
    wide_path wide;
    return widen(path, &wide) && CreateDirectoryW(wide.text, NULL) ? 0 : last_error();
}

int loam_io_os_list(const char *path, bool (*each)(void *user, const char *name), void *user) {
    wide_path wide;
    if (!widen(path, &wide))
        return last_error();
    size_t length = wcslen(wide.text);
    if (length > 0 && wide.text[length - 1] == L'\\')
        length--;
    wmemcpy(wide.text + length, L"\\*", 3);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide.text, &found);
    /* An empty drive has not even "." to find. */
    if (search == INVALID_HANDLE_VALUE)
        return last_error() == ERROR_FILE_NOT_FOUND ? 0 : last_error();
    char name[3 * MAX_PATH + 1];
    do
        WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, name, sizeof name, NULL, NULL);
    while (each(user, name) && FindNextFileW(search, &found));
    FindClose(search);
    return 0;
}

void loam_io_os_touch(const char *path) {
    os_file file = OS_NO_FILE;
    if (open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, &file))
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime((HANDLE)file, NULL, NULL, &now);
    CloseHandle((HANDLE)file);
}

bool loam_io_os_variable(const char *name, loam_path *value) {
    wide_path wide_name, wide;
    DWORD length = to_utf16(name, &wide_name)
                       ? GetEnvironmentVariableW(wide_name.text, wide.text, LOAM_MAX_PATH)
                       : 0;
    return length > 0 && length < LOAM_MAX_PATH &&
           WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, value->text, LOAM_MAX_PATH, NULL, NULL);
}

bool loam_io_os_cache_folder(loam_path *folder) {
    return loam_io_os_variable("LOCALAPPDATA", folder);
}

int loam_io_os_map(const char *path, os_mapping *mapping) {
    os_file file = OS_NO_FILE;
    int code = loam_io_os_open(path, &file);
    if (code)
        return code;
    LARGE_INTEGER size = {0};
    HANDLE section = GetFileSizeEx((HANDLE)file, &size)
                         ? CreateFileMappingW((HANDLE)file, NULL, PAGE_READONLY, 0, 0, NULL)
                         : NULL;
    *mapping = (os_mapping){section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0) : NULL,
                            (size_t)size.QuadPart};
    code = mapping->bytes ? 0 : last_error();
    if (section)
        CloseHandle(section);
    CloseHandle((HANDLE)file);
    return code;
}

/* Unlocking pages that are not locked takes them out of the working set. */
void loam_io_os_shed(os_mapping mapping) {
    VirtualUnlock(mapping.bytes, mapping.size);
}

void loam_io_os_unmap(os_mapping mapping) {
    UnmapViewOfFile(mapping.bytes);
}

struct os_lock {
    SRWLOCK lock;
};

os_lock *loam_io_lock_create(const loam_context *context) {
    os_lock *lock = loam_context_allocate(context, sizeof *lock);
    if (lock)
        InitializeSRWLock(&lock->lock);
    return lock;
}

void loam_io_lock_destroy(const loam_context *context, os_lock *lock) {
    loam_context_release(context, lock);
}

void loam_io_lock(os_lock *lock) {
    AcquireSRWLockExclusive(&lock->lock);
}

void loam_io_unlock(os_lock *lock) {
    ReleaseSRWLockExclusive(&lock->lock);
}

#endif
