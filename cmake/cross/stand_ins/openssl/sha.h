#pragma once

#include <sha2.h>

inline void SHA256(const unsigned char* bytes, size_t size, unsigned char* digest) {
    SHA2_CTX state;
    SHA256Init(&state);
    SHA256Update(&state, bytes, size);
    SHA256Final(digest, &state);
}
