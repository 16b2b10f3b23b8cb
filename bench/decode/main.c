/* Decodes each image that is named and does nothing else: the floor for bench/materials.py. */
#include <loam/io/image.h>

#include <stdio.h>

int main(int count, char **paths) {
    loam_error error;
    loam_context *context = NULL;
    loam_status status = loam_context_create(NULL, &context, &error);
    for (int i = 1; i < count && status == LOAM_OK; i++) {
        loam_image image;
        status = loam_image_read(context, paths[i], &image, NULL, &error);
        loam_image_release(context, &image);
    }
    loam_context_destroy(context);
    if (status != LOAM_OK)
        fprintf(stderr, "%s\n", error.message);
    return status != LOAM_OK;
}
