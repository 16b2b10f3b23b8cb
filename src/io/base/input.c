#include "base/input.h"

#include "base/archive.h"
#include "base/io.h"

#include <loam/io/upkeep.h>

#include <stdio.h>
#include <string.h>

#define LOADED_PIECE ((size_t)1 << 22U)

uint64_t loam_io_file_stamp(const char *path) {
    loam_path archive;
    loam_file_status status;
    os_identity identity = {0};
    loam_io_os_stat(loam_io_archive_split(path, &archive) ? archive.text : path, &status,
                    &identity);
    uint64_t facts[] = {status.kind, status.size, (uint64_t)status.modified, identity.changed};
    return loam_digest(0, facts, sizeof facts);
}

static loam_status open_plain(io_input *input, loam_error *error) {
    loam_file_status status;
    int code = loam_io_os_stat(input->path, &status, NULL);
    /* Opening a pipe could wait for ever. */
    if (!code && status.kind != LOAM_FILE_REGULAR)
        return loam_fail(error, LOAM_ERROR_IO, "%s: is %s, where a file is needed", input->path,
                         status.kind == LOAM_FILE_FOLDER ? "a folder" : "a pipe or a device");
    if (!code)
        code = loam_io_os_open(input->path, &input->file);
    input->size = input->stored = status.size;
    return code ? loam_io_os_fail(error, code, input->path, "open it") : LOAM_OK;
}

loam_status loam_io_input_open(const loam_context *context, const char *path, io_input *input,
                               loam_error *error) {
    *input = (io_input){.path = path};
    if (!path || !path[0])
        return loam_invalid(error, "a file's name is empty");
    input->stamp = loam_io_file_stamp(path);
    loam_path archive;
    const char *inner = loam_io_archive_split(path, &archive);
    loam_status status = inner ? loam_io_member_open(context, archive.text, inner, input, error)
                               : open_plain(input, error);
    if (inner && status != LOAM_OK)
        loam_error_prefix(error, "%s", path);
    input->open = status == LOAM_OK;
    return status;
}

void loam_io_input_close(io_input *input) {
    if (input->member)
        loam_io_member_close(input->member);
    else if (input->open)
        loam_io_os_close(input->file);
    input->member = NULL;
    input->open = false;
}

loam_status loam_io_input_take(const io_input *input, uint64_t at, void *bytes, size_t size,
                               size_t *got, loam_error *error) {
    const loam_progress *progress = &input->progress;
    if (progress->report &&
        !progress->report(progress->user, at < input->size ? (double)at / (double)input->size : 1))
        return loam_cancelled(error);
    if (input->member || input->bytes) {
        at = LOAM_MIN(at, input->size);
        *got = (size_t)LOAM_MIN(size, input->size - at);
        if (input->member)
            return loam_io_member_read(input->member, at, bytes, *got, error);
        memcpy(bytes, input->bytes + at, *got);
        return LOAM_OK;
    }
    int code = loam_io_os_read(input->file, at, bytes, size, got);
    return code ? loam_io_os_fail(error, code, "the system", "read it") : LOAM_OK;
}

loam_status loam_io_input_read(const io_input *input, uint64_t at, void *bytes, size_t size,
                               loam_error *error) {
    size_t got = 0;
    LOAM_TRY(loam_io_input_take(input, at, bytes, size, &got, error));
    if (got < size)
        return loam_invalid(error, "the file ends too early; copy or download it again");
    return LOAM_OK;
}

bool loam_io_input_starts(const io_input *input, const char *bytes, size_t size) {
    char head[32];
    return size <= sizeof head && loam_io_input_read(input, 0, head, size, NULL) == LOAM_OK &&
           memcmp(head, bytes, size) == 0;
}

loam_status loam_io_input_verdict(const io_input *input, loam_status status, loam_error *error) {
    if (loam_io_file_stamp(input->path) != input->stamp)
        return loam_fail(error, LOAM_ERROR_IO, IO_CHANGED);
    if (input->member)
        LOAM_TRY(loam_io_member_read(input->member, 0, NULL, 0, error));
    return status;
}

loam_status loam_io_input_load(const loam_context *context, const io_input *input, size_t limit,
                               char **bytes, loam_error *error) {
    *bytes = NULL;
    if (input->size > limit || input->size >= SIZE_MAX)
        return loam_fail(error, LOAM_ERROR_LIMIT, "has %llu bytes; the limit is %zu",
                         (unsigned long long)input->size, limit);
    char *content = loam_context_allocate(context, (size_t)input->size + 1);
    if (!content)
        return loam_no_memory(error);
    /* In pieces, between which it can be cancelled. */
    loam_status status = LOAM_OK;
    for (size_t at = 0; at < input->size && status == LOAM_OK; at += LOADED_PIECE)
        status = loam_io_input_read(input, at, content + at,
                                    LOAM_MIN(LOADED_PIECE, (size_t)input->size - at), error);
    if (status != LOAM_OK) {
        loam_context_release(context, content);
        return status;
    }
    content[input->size] = 0;
    *bytes = content;
    return LOAM_OK;
}

static loam_status write_temporary(const char *bytes, size_t size, loam_path *path,
                                   loam_error *error) {
    loam_path folder;
    bool named = loam_io_os_variable("TMPDIR", &folder) || loam_io_os_variable("TEMP", &folder);
    os_file file = OS_NO_FILE;
    int code = 0;
    unsigned serial = 0;
    do {
        char name[48];
        snprintf(name, sizeof name, "loam-%u-%u.tmp", loam_io_os_process(), serial++);
        LOAM_TRY(loam_path_join(named ? folder.text : "/tmp", name, path, error));
        code = loam_io_os_create(path->text, &file);
    } while (loam_io_os_already_exists(code));
    if (code)
        return loam_io_os_fail(error, code, path->text, "create it");
    code = loam_io_os_write(file, 0, bytes, size);
    loam_io_os_close(file);
    if (code)
        loam_io_os_remove(path->text);
    return code ? loam_io_os_fail(error, code, path->text, "write it") : LOAM_OK;
}

loam_status loam_io_input_spill(const loam_context *context, const io_input *input, loam_path *path,
                                loam_error *error) {
    char *bytes = NULL;
    LOAM_TRY(loam_io_input_load(context, input, UINT32_MAX, &bytes, error));
    loam_status status = write_temporary(bytes, (size_t)input->size, path, error);
    loam_context_release(context, bytes);
    return status;
}

loam_status loam_file_read(const loam_context *context, const char *path, size_t limit,
                           char **bytes, size_t *size, loam_error *error) {
    *bytes = NULL;
    io_input input;
    LOAM_TRY(loam_io_input_open(context, path, &input, error));
    loam_status status = loam_io_input_load(context, &input, limit, bytes, error);
    loam_io_input_close(&input);
    if (status != LOAM_OK)
        loam_error_prefix(error, "%s", path);
    if (size)
        *size = status == LOAM_OK ? (size_t)input.size : 0;
    return status;
}

loam_file_status loam_file_stat(const char *path) {
    loam_file_status status;
    loam_path archive;
    const char *inner = loam_io_archive_split(path, &archive);
    if (inner)
        loam_io_archive_stat(archive.text, inner, &status, NULL);
    else
        loam_io_os_stat(path, &status, NULL);
    return status;
}

bool loam_file_same(const char *a, const char *b) {
    loam_file_status status;
    os_identity first = {0}, second = {0};
    return !loam_io_os_stat(a, &status, &first) && !loam_io_os_stat(b, &status, &second) &&
           first.device == second.device && first.number == second.number;
}
