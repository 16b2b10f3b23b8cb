/* Files that take their final names only when they are complete. */
#include "base/outputs.h"

#include "base/archive.h"
#include "base/claims.h"
#include "base/io.h"

#include <string.h>

#define LONGEST_NAME 255 /* on every common file system */

struct loam_output {
    loam_outputs *set;
    loam_output *next;
    char *path, *temporary;
    os_file file;
    uint64_t size;
    int failure; /* the system's code for the first write that failed */
    bool closed;
};

/* A folder that a set has written in. */
typedef struct output_folder {
    struct output_folder *next;
    io_claim claim;
    char path[];
} output_folder;

struct loam_outputs {
    const loam_context *context;
    os_lock *lock;
    loam_output *first; /* oldest first, so that a manifest written last appears last */
    os_identity *inputs;
    int input_count, input_capacity;
    output_folder *folders;
};

loam_status loam_outputs_create(const loam_context *context, loam_outputs **outputs,
                                loam_error *error) {
    *outputs = loam_allocate_zeroed(context, 1, sizeof **outputs);
    os_lock *lock = *outputs ? loam_io_lock_create(context) : NULL;
    if (!lock) {
        loam_context_release(context, *outputs);
        *outputs = NULL;
        return loam_no_memory(error);
    }
    **outputs = (loam_outputs){.context = context, .lock = lock};
    return LOAM_OK;
}

loam_status loam_outputs_protect(loam_outputs *outputs, const char *input, loam_error *error) {
    loam_file_status status;
    os_identity identity;
    loam_path archive;
    if (input && loam_io_archive_split(input, &archive))
        input = archive.text;
    if (!input || loam_io_os_stat(input, &status, &identity))
        return LOAM_OK;
    loam_io_lock(outputs->lock);
    os_identity *inputs = loam_io_grow(outputs->context, outputs->inputs, outputs->input_count,
                                       &outputs->input_capacity, sizeof *inputs);
    if (inputs) {
        outputs->inputs = inputs;
        inputs[outputs->input_count++] = identity;
    }
    loam_io_unlock(outputs->lock);
    return inputs ? LOAM_OK : loam_no_memory(error);
}

/* Finds what would make the rename fail or do harm. The caller holds the lock. */
static loam_status check_destination(const loam_outputs *outputs, const char *path,
                                     loam_error *error) {
    const char *name = loam_path_name(path);
    if (!name[0] || strlen(name) > LONGEST_NAME)
        return loam_invalid(error, "%.600s: a file's name needs 1 to %d bytes", path, LONGEST_NAME);
    loam_file_status status;
    os_identity identity;
    if (loam_io_os_stat(path, &status, &identity))
        return LOAM_OK;
    if (status.kind != LOAM_FILE_REGULAR)
        return loam_fail(error, LOAM_ERROR_IO, "%s: is %s, so no file can take its name", path,
                         status.kind == LOAM_FILE_FOLDER ? "a folder" : "a pipe or a device");
    for (int i = 0; i < outputs->input_count; i++)
        if (outputs->inputs[i].device == identity.device &&
            outputs->inputs[i].number == identity.number)
            return loam_invalid(error,
                                "%s: is an input, which the output would overwrite; write to "
                                "another folder",
                                path);
    int code = loam_io_os_await_replaceable(path);
    return code ? loam_io_os_fail(error, code, path, "replace it") : LOAM_OK;
}

/* Closes and frees an output that is in no list, and removes its temporary file if it has one. */
static void release(loam_output *output) {
    const loam_context *context = output->set->context;
    if (output->file != OS_NO_FILE)
        loam_io_os_close(output->file);
    if (output->temporary)
        loam_io_os_remove(output->temporary);
    loam_context_release(context, output->temporary);
    loam_context_release(context, output->path);
    loam_context_release(context, output);
}

/* The first visit to a folder clears what dead runs left there. NULL when memory runs out. */
static io_claim *claim_for(loam_outputs *outputs, const char *path) {
    output_folder *folder = outputs->folders;
    while (folder && strcmp(folder->path, path) != 0)
        folder = folder->next;
    if (folder)
        return &folder->claim;
    folder = loam_allocate_zeroed(outputs->context, 1, sizeof *folder + strlen(path) + 1);
    if (!folder)
        return NULL;
    memcpy(folder->path, path, strlen(path) + 1);
    folder->claim.file = OS_NO_FILE;
    folder->next = outputs->folders;
    outputs->folders = folder;
    loam_io_claims_sweep(path, false, NULL);
    return &folder->claim;
}

static void release_claims_if_idle(loam_outputs *outputs) {
    for (output_folder *folder = outputs->folders; folder && !outputs->first; folder = folder->next)
        loam_io_claim_release(&folder->claim, folder->path);
}

static loam_status create_temporary(loam_output *output, loam_error *error) {
    loam_path folder, temporary;
    LOAM_TRY(loam_path_folder(output->path, &folder, error));
    LOAM_TRY(loam_folder_make(folder.text, error));
    io_claim *claim = claim_for(output->set, folder.text);
    if (!claim)
        return loam_no_memory(error);
    int code = loam_io_claim_create(claim, folder.text, &temporary, &output->file);
    if (code)
        return loam_io_os_fail(error, code, output->path, "create it");
    output->temporary = loam_io_copy_text(output->set->context, temporary.text);
    if (output->temporary)
        return LOAM_OK;
    loam_io_os_remove(temporary.text);
    return loam_no_memory(error);
}

static loam_status join_set(loam_output *output, loam_error *error) {
    loam_output **last = &output->set->first;
    for (; *last; last = &(*last)->next)
        if (strcmp((*last)->path, output->path) == 0)
            return loam_invalid(error, "%s: two outputs have this name", output->path);
    LOAM_TRY(check_destination(output->set, output->path, error));
    LOAM_TRY(create_temporary(output, error));
    *last = output;
    return LOAM_OK;
}

loam_status loam_output_open(loam_outputs *outputs, const char *path, loam_output **output,
                             loam_error *error) {
    *output = NULL;
    loam_output *made = loam_context_allocate(outputs->context, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    *made = (loam_output){
        .set = outputs, .path = loam_io_copy_text(outputs->context, path), .file = OS_NO_FILE};
    loam_io_lock(outputs->lock);
    loam_status status = made->path ? join_set(made, error) : loam_no_memory(error);
    loam_io_unlock(outputs->lock);
    if (status == LOAM_OK)
        *output = made;
    else
        release(made);
    return status;
}

bool loam_io_output_write_at(loam_output *output, uint64_t at, const void *bytes, size_t size) {
    if (!output->failure)
        output->failure = loam_io_os_write(output->file, at, bytes, size);
    output->size = LOAM_MAX(output->size, at + size);
    return !output->failure;
}

loam_status loam_io_output_check(const loam_output *output, loam_error *error) {
    return output->failure ? loam_io_os_fail(error, output->failure, output->path, "write it")
                           : LOAM_OK;
}

loam_status loam_output_write(loam_output *output, const void *bytes, size_t size,
                              loam_error *error) {
    loam_io_output_write_at(output, output->size, bytes, size);
    return loam_io_output_check(output, error);
}

loam_status loam_output_close(loam_output *output, loam_error *error) {
    /* A network file system may report a full disk only now. */
    int code = loam_io_os_close(output->file);
    output->file = OS_NO_FILE;
    if (!output->failure)
        output->failure = code;
    loam_status status = loam_io_output_check(output, error);
    if (status != LOAM_OK) {
        loam_output_discard(output);
        return status;
    }
    os_lock *lock = output->set->lock;
    loam_io_lock(lock);
    output->closed = true;
    loam_io_unlock(lock);
    return LOAM_OK;
}

void loam_output_discard(loam_output *output) {
    if (!output)
        return;
    loam_io_lock(output->set->lock);
    loam_output **link = &output->set->first;
    while (*link != output)
        link = &(*link)->next;
    *link = output->next;
    loam_outputs *outputs = output->set;
    release(output);
    release_claims_if_idle(outputs);
    loam_io_unlock(outputs->lock);
}

loam_status loam_outputs_add(loam_outputs *outputs, const char *path, const void *bytes,
                             size_t size, loam_error *error) {
    loam_output *output = NULL;
    LOAM_TRY(loam_output_open(outputs, path, &output, error));
    loam_io_output_write_at(output, 0, bytes, size);
    return loam_output_close(output, error);
}

static loam_status rename_closed(loam_outputs *outputs, loam_error *error) {
    for (const loam_output *output = outputs->first; output; output = output->next)
        if (output->closed)
            LOAM_TRY(check_destination(outputs, output->path, error));
    for (loam_output **link = &outputs->first; *link;) {
        loam_output *output = *link;
        if (!output->closed) {
            link = &output->next;
            continue;
        }
        int code = loam_io_os_rename(output->temporary, output->path);
        if (code)
            return loam_io_os_fail(error, code, output->path, "replace it");
        loam_context_release(outputs->context, output->temporary);
        output->temporary = NULL;
        *link = output->next;
        release(output);
    }
    return LOAM_OK;
}

loam_status loam_outputs_commit(loam_outputs *outputs, loam_error *error) {
    loam_io_lock(outputs->lock);
    loam_status status = rename_closed(outputs, error);
    release_claims_if_idle(outputs);
    loam_io_unlock(outputs->lock);
    return status;
}

void loam_outputs_destroy(loam_outputs *outputs) {
    if (!outputs)
        return;
    for (loam_output *output = outputs->first, *next = NULL; output; output = next) {
        next = output->next;
        release(output);
    }
    for (output_folder *folder = outputs->folders, *next = NULL; folder; folder = next) {
        next = folder->next;
        loam_io_claim_release(&folder->claim, folder->path);
        loam_context_release(outputs->context, folder);
    }
    loam_io_lock_destroy(outputs->context, outputs->lock);
    loam_context_release(outputs->context, outputs->inputs);
    loam_context_release(outputs->context, outputs);
}

const loam_context *loam_io_outputs_context(const loam_outputs *outputs) {
    return outputs->context;
}

const char *loam_io_output_path(const loam_output *output) {
    return output->path;
}

uint64_t loam_io_output_size(const loam_output *output) {
    return output->size;
}
