/* ZIP archives, read through libzip. */
#include "base/archive.h"

#include "base/io.h"

#include <string.h>

const char *loam_io_archive_split(const char *path, loam_path *archive) {
    for (size_t end = 0; path[end] && end < LOAM_MAX_PATH; end++) {
        archive->text[end] = 0;
        loam_file_status status;
        if (loam_io_os_is_separator(path[end]) && loam_path_has_extension(archive->text, "zip") &&
            !loam_io_os_stat(archive->text, &status, NULL) && status.kind == LOAM_FILE_REGULAR)
            return path + end + 1;
        archive->text[end] = path[end];
    }
    return NULL;
}

#ifdef LOAM_WITHOUT_ZIP

loam_status loam_io_archive_stat(const char *archive, const char *inner, loam_file_status *status,
                                 loam_error *error) {
    *status = (loam_file_status){0};
    return loam_io_archive_list(archive, inner, NULL, NULL, error);
}

loam_status loam_io_archive_list(const char *archive, const char *inner,
                                 bool (*each)(void *user, const char *name), void *user,
                                 loam_error *error) {
    (void)archive, (void)inner, (void)each, (void)user;
    return io_left_out(error, "ZIP", "ZIP");
}

loam_status loam_io_member_open(const loam_context *context, const char *archive, const char *inner,
                                io_input *input, loam_error *error) {
    (void)context, (void)input;
    return loam_io_archive_list(archive, inner, NULL, NULL, error);
}

void loam_io_member_close(struct archive_member *member) {
    (void)member;
}

loam_status loam_io_member_read(struct archive_member *member, uint64_t at, void *bytes,
                                size_t size, loam_error *error) {
    (void)member, (void)at, (void)bytes, (void)size;
    return io_left_out(error, "ZIP", "ZIP");
}

#else

#include <loam/io/image.h>

#include <zip.h>

/* A header is read without unpacking the rest. */
#define HEAD_BYTES 65536

typedef struct archive_member {
    const loam_context *context;
    zip_t *zip;
    zip_file_t *file;
    os_lock *lock;
    uint8_t *bytes;
    size_t size, filled;
    loam_error failure;
} archive_member;

static loam_status zip_fail(zip_error_t *cause, loam_error *error) {
    int code = zip_error_code_zip(cause);
    if (code == ZIP_ER_MEMORY)
        return loam_no_memory(error);
    bool sound =
        code == ZIP_ER_NOPASSWD || code == ZIP_ER_COMPNOTSUPP || code == ZIP_ER_ENCRNOTSUPP;
    return loam_invalid(error, "the archive cannot be read (%s); %s", zip_error_strerror(cause),
                        sound ? "unpack it, and give the files" : "copy or download it again");
}

static loam_status open_archive(const char *path, zip_t **zip, loam_error *error) {
    int code = 0;
    loam_path room;
    *zip = zip_open(loam_io_os_library_path(path, &room), ZIP_RDONLY, &code);
    if (*zip && zip_get_num_entries(*zip, 0) <= LOAM_MAX_ARCHIVE_ENTRIES)
        return LOAM_OK;
    if (*zip) {
        zip_discard(*zip);
        *zip = NULL;
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "the archive holds more than the limit of %d files; unpack it",
                         LOAM_MAX_ARCHIVE_ENTRIES);
    }
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    loam_status status = zip_fail(&cause, error);
    zip_error_fini(&cause);
    return status;
}

/* Archives made on Windows often have backslashes. Passes over separators and "./", and returns the
 * length of the name that follows. */
static size_t next_part(const char **path) {
    for (;; ++*path) {
        *path += strspn(*path, "/\\");
        size_t length = strcspn(*path, "/\\");
        if (length != 1 || **path != '.')
            return length;
    }
}

/* What follows `inner` in the name of entry `index`; NULL if the entry lies elsewhere. */
static const char *rest_of(zip_t *zip, zip_int64_t index, const char *inner) {
    const char *name = zip_get_name(zip, (zip_uint64_t)index, ZIP_FL_ENC_GUESS);
    for (size_t length = 0; name && (length = next_part(&inner)); inner += length, name += length)
        if (next_part(&name) != length || memcmp(name, inner, length) != 0)
            return NULL;
    return name;
}

static loam_file_kind find_entry(zip_t *zip, const char *inner, zip_stat_t *entry) {
    if (!next_part(&inner))
        return LOAM_FILE_FOLDER;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        const char *rest = rest_of(zip, i, inner);
        if (rest && rest[0])
            return LOAM_FILE_FOLDER;
        if (rest && zip_stat_index(zip, (zip_uint64_t)i, 0, entry) == 0)
            return LOAM_FILE_REGULAR;
    }
    return LOAM_FILE_MISSING;
}

loam_status loam_io_archive_stat(const char *archive, const char *inner, loam_file_status *status,
                                 loam_error *error) {
    *status = (loam_file_status){0};
    zip_t *zip = NULL;
    LOAM_TRY(open_archive(archive, &zip, error));
    zip_stat_t entry = {0};
    loam_io_os_stat(archive, status, NULL);
    status->kind = find_entry(zip, inner, &entry);
    status->size = entry.size;
    zip_discard(zip);
    return LOAM_OK;
}

loam_status loam_io_archive_list(const char *archive, const char *inner,
                                 bool (*each)(void *user, const char *name), void *user,
                                 loam_error *error) {
    zip_t *zip = NULL;
    LOAM_TRY(open_archive(archive, &zip, error));
    zip_stat_t entry;
    bool folder = find_entry(zip, inner, &entry) == LOAM_FILE_FOLDER, going = folder;
    for (zip_int64_t i = 0; going && i < zip_get_num_entries(zip, 0); i++) {
        const char *rest = rest_of(zip, i, inner);
        size_t length = rest ? next_part(&rest) : 0;
        if (length == 0 || length >= LOAM_MAX_PATH)
            continue;
        loam_path name;
        memcpy(name.text, rest, length);
        name.text[length] = 0;
        going = strcmp(name.text, "__MACOSX") == 0 || each(user, name.text);
    }
    zip_discard(zip);
    return folder ? LOAM_OK : loam_fail(error, LOAM_ERROR_IO, "the archive has no such folder");
}

static loam_status open_member(archive_member *member, const char *archive, const char *inner,
                               io_input *input, loam_error *error) {
    LOAM_TRY(open_archive(archive, &member->zip, error));
    zip_stat_t entry = {0};
    if (find_entry(member->zip, inner, &entry) != LOAM_FILE_REGULAR)
        return loam_fail(error, LOAM_ERROR_IO, "the archive has no such file");
    loam_file_status whole;
    loam_io_os_stat(archive, &whole, NULL);
    input->size = entry.size;
    input->stored = LOAM_MIN(entry.comp_size, whole.size);
    uint64_t most = LOAM_CLAMP(input->stored * LOAM_MAX_ARCHIVE_EXPANSION, LOAM_MAX_FREE_EXPANSION,
                               (uint64_t)UINT32_MAX);
    if (entry.size > most)
        return loam_fail(
            error, LOAM_ERROR_LIMIT,
            "its %llu bytes in the archive would unpack to %llu MiB, past the limit of "
            "%llu MiB; if it is not damaged, unpack it and give the file",
            (unsigned long long)input->stored, (unsigned long long)entry.size >> 20U,
            (unsigned long long)most >> 20U);
    member->size = (size_t)entry.size;
    member->file = zip_fopen_index(member->zip, entry.index, 0);
    return member->file ? LOAM_OK : zip_fail(zip_get_error(member->zip), error);
}

loam_status loam_io_member_open(const loam_context *context, const char *archive, const char *inner,
                                io_input *input, loam_error *error) {
    archive_member *member = loam_allocate_zeroed(context, 1, sizeof *member);
    if (!member)
        return loam_no_memory(error);
    member->context = context;
    member->lock = loam_io_lock_create(context);
    loam_status status =
        member->lock ? open_member(member, archive, inner, input, error) : loam_no_memory(error);
    if (status == LOAM_OK)
        input->member = member;
    else
        loam_io_member_close(member);
    return status;
}

void loam_io_member_close(archive_member *member) {
    if (member->file)
        zip_fclose(member->file);
    if (member->zip)
        zip_discard(member->zip);
    loam_io_lock_destroy(member->context, member->lock);
    loam_context_release(member->context, member->bytes);
    loam_context_release(member->context, member);
}

/* Unpacks up to `end`. No more is ever unpacked than the archive declared. */
static loam_status fill(archive_member *member, size_t end, loam_error *error) {
    uint8_t *bytes = loam_context_allocate(member->context, end), spare = 0;
    if (!bytes)
        return loam_no_memory(error);
    if (member->bytes)
        memcpy(bytes, member->bytes, member->filled);
    loam_context_release(member->context, member->bytes);
    member->bytes = bytes;
    zip_int64_t wanted = (zip_int64_t)(end - member->filled);
    zip_int64_t got = zip_fread(member->file, bytes + member->filled, (zip_uint64_t)wanted);
    /* The checksum is compared by the read that finds the end. */
    zip_int64_t more =
        got == wanted && end == member->size ? zip_fread(member->file, &spare, 1) : 0;
    if (got < 0 || more < 0)
        return zip_fail(zip_file_get_error(member->file), error);
    if (got < wanted || more > 0)
        return loam_invalid(error, "has another size than its archive says; download that again");
    member->filled = end;
    return LOAM_OK;
}

loam_status loam_io_member_read(archive_member *member, uint64_t at, void *bytes, size_t size,
                                loam_error *error) {
    loam_io_lock(member->lock);
    loam_status status = member->failure.status;
    if (status == LOAM_OK && at + size > member->filled)
        status =
            fill(member, at + size > HEAD_BYTES ? member->size : LOAM_MIN(member->size, HEAD_BYTES),
                 &member->failure);
    if (status == LOAM_OK && size > 0)
        memcpy(bytes, member->bytes + at, size);
    if (status != LOAM_OK && error)
        *error = member->failure;
    loam_io_unlock(member->lock);
    return status;
}

#endif
