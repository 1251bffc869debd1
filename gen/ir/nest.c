#include "ir/nest.h"

#include "ir/walks.h"

bool has_role(const Affine *sum, NestRole role)
{
    for (int k = 0; k < sum->count; k++)
        if (sum->summands[k].axis && sum->summands[k].axis->role == role)
            return true;
    return false;
}

bool has_axis(const Affine *sum, const NestAxis *axis)
{
    for (int k = 0; k < sum->count; k++)
        if (sum->summands[k].axis == axis)
            return true;
    return false;
}

bool tile_moves_along_line(const Nest *nest, const NestTile *tile)
{
    bool does = false;
    FOR_EACH_AXIS (d)
        does |= moves_along_line(nest, &tile->indices[d]);
    return does;
}

const NestTile *tile_of_target(const Nest *nest, const Target *target)
{
    FOR_EACH (NestTile, tile, nest->tiles) {
        if (tile->is_target && tile->array == target->access->array)
            return tile;
    }
    return NULL;
}

static bool reads_tile(const void *tile, const Value *value)
{
    return value->kind == VALUE_READ && value->access->tile == tile;
}

bool uses_tile(const Nest *nest, Block block, const NestTile *tile)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_STORE && tile_of_target(nest, statement->target) == tile)
            return true;
    }
    return any_in_block(block, reads_tile, tile);
}

static bool is_that_axis(const void *dimension, const Value *value)
{
    return is_axis(value, *(const Dimension *)dimension);
}

bool uses_axis(Block block, Dimension dimension)
{
    return any_in_block(block, is_that_axis, &dimension);
}

int count_uses_of_axis(const NestTile *tile, const NestAxis *axis)
{
    int count = 0;
    FOR_EACH_AXIS (d) {
        for (int k = 0; k < tile->indices[d].count; k++)
            count += tile->indices[d].summands[k].axis == axis;
    }
    return count;
}

bool is_reversed(const NestTile *tile)
{
    bool is = false;
    FOR_EACH_AXIS (d) {
        for (int k = 0; k < tile->indices[d].count; k++)
            is |= tile->indices[d].summands[k].axis &&
                  tile->indices[d].summands[k].factor.constant < 0;
    }
    return is;
}

bool is_open_loop(const Statement *statement)
{
    return statement->kind == STATEMENT_WHILE ||
           (statement->kind == STATEMENT_LOOP && !is_walk(statement) && !constant_trips(statement));
}

bool has_open_loop(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (is_open_loop(statement) || has_open_loop(statement->body) ||
            has_open_loop(statement->otherwise))
            return true;
    }
    return false;
}
