#include "schedule/footprint.h"

#include "ir/walks.h"

#define LARGE_SIZE 0x1p24 /* for the sizes that are set at run time */

enum { MOST_COUNTED_READS = 256, LONGEST_STRIDE = 1 << 16 };

static double likely_size(const Size *size)
{
    if (size->kind != SIZE_DERIVED)
        return size->kind == SIZE_FIXED ? (double)size->value : LARGE_SIZE;
    const double a = likely_size(size->left);
    const double b = likely_size(size->right);
    const char *const how = size->derivation;
    if (is_one_of(how, "min max rem"))
        return (a < b) == equal(how, "MAX") ? b : a;
    return equal(how, "ADD")   ? a + b
           : equal(how, "SUB") ? a - b
           : equal(how, "MUL") ? a * b
           : b != 0            ? a / b
                               : 0;
}

static bool is_set_at_run_time(const Size *size)
{
    return size->kind == SIZE_NAMED || size->kind == SIZE_NAMED_LENGTHS;
}

/* The array's elements for each of the domain's. Sizes of other names can be anything, so there an
 * index's own pace decides. */
static double share_of(const Access *access, Domain domain)
{
    double share = 1;
    FOR_EACH_DIMENSION (d) {
        const Index *const index = &access->indices[d];
        const Size *const size = size_in(access->array, d);
        const Size *const walked = size_along(domain, index->axis);
        const double ours = likely_size(size_along(domain, d));
        const double pace = (double)index->scale / (double)index->divisor;
        const double theirs = is_set_at_run_time(size) && size != walked && index->scale
                                  ? likely_size(walked) * (pace < 0 ? -pace : pace)
                                  : likely_size(size);
        share *= ours > 0 ? theirs / ours : 1;
    }
    return share;
}

typedef struct Counter {
    const Array *array;
    Domain domain;
    const Access *seen[MOST_COUNTED_READS];
    int seen_count;
    double trips;        /* of the loops around the statement */
    bool has_open_loop;  /* around a read, whose trips are set at run time */
    double reads, share; /* for each element of the domain */
} Counter;

static bool count_read(void *context, const Value *read)
{
    Counter *const counter = context;
    if (read->kind != VALUE_READ || read->access->array != counter->array ||
        read->access->is_history || read->access->is_rare ||
        counter->seen_count == MOST_COUNTED_READS)
        return true;
    const Index *const indices = read->access->indices;
    for (int k = 0; k < counter->seen_count; k++)
        if (same_index(&counter->seen[k]->indices[ROWS], &indices[ROWS]) &&
            same_index(&counter->seen[k]->indices[COLS], &indices[COLS]))
            return true;
    counter->seen[counter->seen_count++] = read->access;
    double reads = read->outermost_loop ? counter->trips : 1;
    counter->has_open_loop |= reads >= LARGE_SIZE;
    FOR_EACH_DIMENSION (d)
        reads /= read->varies_along[d] ? 1 : likely_size(size_along(counter->domain, d));
    const double share = share_of(read->access, counter->domain);
    counter->reads += reads;
    counter->share = share > counter->share ? share : counter->share;
    return true;
}

static void count_block(Counter *counter, Block block)
{
    const double outer_trips = counter->trips;
    FOR_EACH (Statement, statement, block) {
        walk_value(statement->value, count_read, counter);
        walk_value(statement->last, count_read, counter);
        if (statement->kind == STATEMENT_LOOP) {
            const Range range = statement->variable->loop->range;
            const double trips = (double)(range.high - range.low + 1);
            counter->trips *= trips < LARGE_SIZE ? trips : LARGE_SIZE;
        }
        count_block(counter, statement->body);
        count_block(counter, statement->otherwise);
        counter->trips = outer_trips;
    }
}

Footprint footprint_of(const Program *program, const KernelPlan *kernel)
{
    const Domain domain = kernel->stages.items[0]->stage->domain;
    Footprint footprint = {0};
    for (int k = 0; k < program->arrays.count + program->sheets.count; k++) {
        const int sheet = k - program->arrays.count;
        const Array *const array =
            sheet < 0 ? program->arrays.items[k] : &program->sheets.items[sheet]->array;
        if (sheet >= 0 && array->planes == domain.planes) /* another plane's elements read it too */
            continue;
        Counter counter = {.array = array, .domain = domain, .trips = 1};
        FOR_EACH (StagePlan, plan, kernel->stages) {
            if (!same_domain(plan->stage->domain, domain))
                continue;
            count_block(&counter, plan->stage->body);
            FOR_EACH (StagePlan, computed, plan->computed)
                count_block(&counter, computed->body);
            FOR_EACH (const Target, target, plan->stage->targets)
                footprint.bytes +=
                    target->access->array == array && !target->combines ? element_bytes(array) : 0;
        }
        const double elements = counter.reads < counter.share ? counter.reads : counter.share;
        if (counter.has_open_loop && elements >= LARGE_SIZE / LONGEST_STRIDE)
            PUSH(program->arena, footprint.open_reads, array);
        else
            footprint.bytes += element_bytes(array) * elements;
    }
    return footprint;
}
