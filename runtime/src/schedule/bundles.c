/* Groups short rows into bundles, for cuda2d/schedule/bundles.cuh, and cuts the others into
 * segments, for rows.cuh. */
#include "schedule/tables.h"

enum { PART_VALUES = 8192 };

/* Counts the groups, and lists them unless the tables are null. The segments of rows that stay
 * whole start at `first_whole`. */
static c2d_row_groups group_rows(const c2d_offsets *structure, c2d_bundle *bundles,
                                 c2d_segment *segments, int64_t first_whole)
{
    const int64_t *const starts = structure->host.starts;
    c2d_row_groups groups = {.starts = structure->starts};
    for (int64_t first = 0, end = 0; first < structure->rows; first = end) {
        const int64_t limit = c2d_min_i64(first + C2D_BUNDLE_ROWS, structure->rows);
        while (end < limit && starts[end + 1] - starts[first] <= C2D_BUNDLE_VALUES)
            end++;
        if (end > first) {
            if (bundles)
                bundles[groups.bundle_count] =
                    (c2d_bundle){first, starts[first], (int32_t)(end - first),
                                 (int32_t)(starts[end] - starts[first])};
            groups.bundle_count++;
            continue;
        }
        end++;
        const int parts = c2d_parts_of_row(starts[end] - starts[first], PART_VALUES);
        const int64_t at = parts > 1 ? groups.split_count : first_whole++;
        for (int part = 0; segments && part < parts; part++)
            segments[at + part] = (c2d_segment){first, part, parts};
        groups.segment_count += parts;
        groups.split_count += parts > 1 ? parts : 0;
    }
    return groups;
}

void c2d_lay_out_row_groups(c2d_offsets *structure, c2d_table_block *block)
{
    c2d_row_groups *const groups = &structure->groups;
    if (!block->host)
        *groups = group_rows(structure, NULL, NULL, 0);
    const c2d_table bundles = c2d_add_table(block, groups->bundle_count, sizeof(c2d_bundle));
    const c2d_table segments = c2d_add_table(block, groups->segment_count, sizeof(c2d_segment));
    if (block->host)
        *groups = group_rows(structure, bundles.host, segments.host, groups->split_count);
    groups->bundles = bundles.device;
    groups->segments = segments.device;
}
