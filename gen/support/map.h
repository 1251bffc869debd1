/* A hash map from strings, which it does not copy, to pointers. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

typedef struct Map {
    Arena *arena;
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* NULL if the key is absent. */
void *map_get(const Map *map, const char *key);
void map_put(Map *map, const char *key, const void *value);

#endif
