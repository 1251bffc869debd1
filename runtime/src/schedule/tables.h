/* The tables that let the GPU's schedules share a jagged array evenly. They are derived once with
 * the structure, so that ops need no preparation and can be captured. */
#ifndef C2D_SRC_SCHEDULE_TABLES_H
#define C2D_SRC_SCHEDULE_TABLES_H

#include "rows/structure.h"

/* One block holds all tables. Each schedule lays its own out twice: first to count the bytes, and
 * then in the host's zeroed copy of the block. */
typedef struct c2d_table_block {
    char *host, *device; /* null while counting */
    int64_t bytes;
} c2d_table_block;

typedef struct c2d_table {
    void *host, *device;
} c2d_table;

static inline c2d_table c2d_add_table(c2d_table_block *block, int64_t count, size_t item_bytes)
{
    const int64_t at = block->bytes;
    block->bytes += c2d_ceil_div(count * (int64_t)item_bytes, 16) * 16;
    return block->host ? (c2d_table){block->host + at, block->device + at} : (c2d_table){0};
}

void c2d_lay_out_row_index(c2d_offsets *structure, c2d_table_block *block);
void c2d_lay_out_row_groups(c2d_offsets *structure, c2d_table_block *block);

/* Gives a structure, whose host facts are known, its offsets and tables on the GPU. */
c2d_status c2d_upload_row_tables(c2d_offsets *structure);

#endif
