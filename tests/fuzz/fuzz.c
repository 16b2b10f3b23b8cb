#include "fuzz.h"

#define MOST_BYTES (16 << 20)

static void *allocate(void *user, size_t size) {
    (void)user;
    return size <= MOST_BYTES ? malloc(size) : NULL;
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

const loam_context *fuzz_context(void) {
    static loam_context *context;
    loam_context_desc desc = {sizeof desc, .threads = 1, .allocator = {allocate, release, NULL}};
    require(context || loam_context_create(&desc, &context, NULL) == LOAM_OK);
    return context;
}

static void check_note(void *user, const loam_note *note) {
    (void)user;
    require(note->code[0] && note->text[0] && !strchr(note->text, '\n'));
}

const loam_notes fuzz_notes = {check_note, NULL};

bool fuzz_succeeded(loam_status status, const loam_error *error) {
    if (status == LOAM_OK)
        return true;
    require(error->status == status && error->message[0]);
    require(memchr(error->message, '\0', sizeof error->message));
    return false;
}
