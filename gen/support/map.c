#include "support/map.h"

#include "support/text.h"

typedef struct MapEntry {
    const char *key;
    const void *value;
} MapEntry;

static MapEntry *slot_for(const Map *map, const char *key)
{
    uint64_t hash = 0;
    for (const char *c = key; *c; c++)
        hash = ((hash ^ hash >> 29) + (unsigned char)*c) * 0x9e3779b97f4a7c15;
    size_t index = (hash >> 32) & (map->capacity - 1);
    while (map->entries[index].key && !equal(map->entries[index].key, key))
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

void *map_get(const Map *map, const char *key)
{
    return map->count ? (void *)slot_for(map, key)->value : NULL;
}

static void grow(Map *map)
{
    const Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = arena_alloc(map->arena, map->capacity * sizeof(MapEntry));
    for (size_t index = 0; index < old.capacity; index++)
        if (old.entries[index].key)
            *slot_for(map, old.entries[index].key) = old.entries[index];
}

void map_put(Map *map, const char *key, const void *value)
{
    if (4 * map->count >= 3 * map->capacity)
        grow(map);
    MapEntry *const slot = slot_for(map, key);
    map->count += !slot->key;
    *slot = (MapEntry){key, value};
}
