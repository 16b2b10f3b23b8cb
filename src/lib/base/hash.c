#include "base/base.h"

uint64_t loam_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    hash ^= 0xcbf29ce484222325u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3u;
    return hash;
}
