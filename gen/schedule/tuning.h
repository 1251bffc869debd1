/* The numbers that schedules are chosen by. They were measured on an H100. */
#ifndef SCHEDULE_TUNING_H
#define SCHEDULE_TUNING_H

enum {
    /* ---- Packs ---- */
    PACK_BYTES = 16,         /* the widest access */
    MOST_THREAD_COST = 2600, /* of a thread's elements together: it bounds the compile time */
    MOST_THREAD_ELEMENTS = 32,
    BYTES_IN_FLIGHT = 32,            /* for a thread that stores as much as it loads */
    BYTES_IN_FLIGHT_REDUCING = 64,   /* and for one that mostly loads */
    BYTES_IN_FLIGHT_GATHERING = 128, /* and for one whose loads give the indices of others */
    WIDEST_GATHER = 8,          /* neighbouring threads' gathers should fall in few cache lines */
    MOST_GATHERING_COST = 1000, /* of a thread's elements, which more threads hide better */
    WIDEST_TRANSPOSE = 4,
    MOST_STRIDED_COST = 200, /* of one element. Beside more, a dense copy costs little. */
    LEAST_BUSY_COST = 40,    /* of one element, from which on instructions count beside bytes */
    REDUCER_COST = 4,

    /* ---- Patches, which live in a GPU's registers, and near an edge on the CPU's stack ---- */
    MOST_PATCHES = 8,
    LARGEST_PATCH_BYTES = 512,
    MOST_PATCH_SCALARS = 128,
    MOST_PATCH_ROWS = 17,
    WIDEST_PATCH_GAP = 4,  /* of columns that are not read */
    MOST_STACK_WORDS = 40, /* of registers, for the patches of a thread's packs */
    TALLEST_STACK = 4,

    /* ---- Tiles ---- */
    MOST_TILES = 8,
    LEAST_SHARED_COST = 250,  /* of one element, with its calls pasted in */
    MOST_PASTED_COST = 1250,  /* which leaves a thread 8 elements */
    MOST_PASTED_SCALARS = 49, /* in a window */
    MOST_SHARING_TILES = 16,  /* with computed arrays, and what those read */
    LEAST_TILED_AREA = 10,    /* of a window on a GPU. Smaller ones are patches. */
    LEAST_TILED_PIXELS = 9,   /* the same, where elements have channels */
    FARTHEST_LONE_READ = 16,  /* that a tile serves, if no loop goes there */
    WIDEST_HALO = 512,
    SPARSEST_WINDOW = 16,       /* elements for each one that is read */
    SURE_TILE_BYTES = 48 << 10, /* of shared memory, which every GPU has */
    MOST_JAMMED_VARIABLES = 48,
    MOST_JAM_UNROLLED_COST = 260, /* of one element */
    TRIPS_AT_ONCE = 4,            /* of a jammed loop that is not unrolled in full */
    WIDEST_TILED_PACK = 8,
    TALLEST_TILED_STACK = 8,
    MOST_TILED_THREAD_BYTES = 128,
    MOST_TILED_THREAD_COST = 10000,
    LEAST_NARROWING_COST = 200, /* of one element */
    LEAST_SEPARATED_AREA = 50,
    LEAST_SEPARATED_LENGTH = 24,
    SEPARATED_STACK = 9,
    BYTE_TILE_BLOCKS = 3, /* on a multiprocessor, if a thread does at most this: */
    BYTE_TILE_THREAD_COST = 6000,
    SEPARATED_BLOCKS = 2, /* on a multiprocessor */

    /* ---- Boxes. The runtime's boxes/choice.c has the numbers that go by sizes. ---- */
    LONGEST_BOX_STEP = 8,
    SLIDING_STEP = 8,
    MOST_BOX_STEP_COST = 600,
    LONGEST_UNROLLED_LINE = 8,
    MOST_UNROLLED_LINES_COST = 2400, /* of all their lengths together */
    BOX_BLOCKS = 4,                  /* on a multiprocessor, or half as many beyond these: */
    MOST_PLAIN_LINE_BYTES = 160,
    MOST_PLAIN_WINDOW_COST = 180,
    MOST_PLAIN_SWEEPS = 4,
    MOST_PLAIN_REDUCTIONS = 2,
    MOST_PLAIN_ROW_COST = 1,
    MOST_PLAIN_GATHER_COST = 120,

    /* ---- Loops across planes ---- */
    SHEETS_IN_A_PASS = 4,
    /* For one statement and one plane of results, which may have few threads. */
    SHEETS_IN_A_LONG_PASS = 8,

    /* ---- Jammed loops on the CPU, measured on an AMD EPYC ---- */
    TRIPS_IN_A_PASS = 3,
    MOST_VALUES_IN_A_CHEAP_TRIP = 32, /* whose time goes to loading and storing its variables */

    /* ---- Buffered loops on the CPU. The runtime's call/tables.h has the first two as well. ----
     */
    MOST_BUFFERED = 2048, /* elements */
    MOST_LINES = 256,
    FEWEST_BUFFERED = 32,
    BUFFERED_BYTES = 40 << 10, /* about what the first cache holds */
    MOST_BUFFERS = 256,
    CACHE_LINE_BYTES = 64,
    MOST_TRIPS_FETCHED = 32,
    TABLED_COLUMNS = 96, /* of a run with several tables of them, which its many lines then share */
    ROWS_OF_A_TALL_RUN = 64,
    USUAL_TRIPS = 16,      /* of a loop whose bounds the host does not know */
    COST_OF_A_WEIGHT = 12, /* which takes about as long as moving an element */
    WEIGHT_OF_A_SCAN = 3,  /* each of whose steps waits for the one before */
    GREATEST_WEIGHT = 8,
    /* That the CPU's boxes take at once. A group of lines needs room for all their places. */
    LANES_OF_LINES = 32,
    LANES_OF_ELEMENTS = 64,

    /* ---- Waves; see the runtime's cpu/waves.h ---- */
    FARTHEST_NEAR_ROW = 16,

    /* ---- Slices ---- */
    MOST_SLICES = 16,
    LARGEST_SLICE_BYTES = 64, /* for each element */
    LARGEST_SLICE_SCALE = 8,
    MOST_SLICE_EXTRAS = 8, /* columns beyond the pack's own, which are loaded singly */
    SLICED_BLOCKS = 5,     /* on a multiprocessor, if a thread loads and does at most this: */
    SLICED_THREAD_BYTES = 128,
    SLICED_THREAD_COST = 256,
    SHORTEST_ODD_PERIOD = 256, /* of a remainder that packs do not fit into evenly */

    /* ---- Recurrences, whose threads are few, and so must each have many loads in flight ---- */
    LINE_STEP_BYTES = 256,
    MOST_LINE_ELEMENTS = 64,
    MOST_PACKS_ALONG_J = 8,
    MOST_PACKS_ALONG_I = 32,
    MOST_PATCHED_PACKS = 16,

    /* ---- Reductions ---- */
    SCAN_COST = 8,
    WIDEST_COLUMN_SCAN = 4,
    BYTES_IN_FLIGHT_SCANNING = 128, /* down columns, where there may be few blocks */
    BYTES_IN_FLIGHT_FILTERING = 128,
    MOST_FILTERED_PACKS = 8,
    MOST_WHOLE_PLACE_COST = 24, /* of an element whose guard is worth a second copy of its code */
    MOST_COLUMN_REDUCERS = 16,  /* in a thread */
    MOST_BUNDLE_BYTES = 20      /* of shared memory for each value. More would cost occupancy. */
};

/* Bricks. A multiprocessor holds 512 threads that have 128 registers and such a room each. */
enum {
    BRICK_UNIT = 4, /* cells of a row that move together */
    WIDEST_BRICK = 8,
    BRICK_REGISTERS = 96,       /* for fields */
    MOST_BRICK_REGISTERS = 112, /* for those of the smallest */
    MOST_ROOM_BYTES = 432,
    MOST_BRICK_COST = 2400 /* of a trip, which is all unrolled */
};

#endif
