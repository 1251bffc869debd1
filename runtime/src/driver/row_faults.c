#include "driver/row_faults.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/shared.h"
#include "base/types.h"
#include "driver/gpu.h"

c2d_status c2d_report_rows(const c2d_row_fault *fault, int64_t most_values)
{
    if (!fault->exists)
        return C2D_OK;
    const int64_t row = fault->row;
    if (fault->source == C2D_FROM_OTHER_PLAN)
        return C2D_FAIL(
            C2D_ERROR_SHAPE,
            "work that was planned for %" PRId64 " rows has met %" PRId64
            ", and was not done; a graph keeps the number of rows that it was captured with",
            fault->start, fault->end);
    if (fault->start < 0 || fault->start > C2D_LARGEST_SIZE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row %" PRId64 " starts at %" PRId64 ", which is negative or too large",
                        row, fault->start);
    if (fault->end < fault->start && fault->source == C2D_FROM_LENGTHS)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "row %" PRId64 " has the negative length %" PRId64, row,
                        fault->end - fault->start);
    if (fault->end < fault->start)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row %" PRId64 " starts at %" PRId64 " but ends at %" PRId64
                        "; offsets must not decrease",
                        row, fault->start, fault->end);
    if (fault->end > C2D_LARGEST_SIZE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the number of values overflows at row %" PRId64, row);
    return C2D_FAIL(C2D_ERROR_ARGUMENT,
                    "%srow %" PRId64 " ends at %" PRId64 ", but there is room for only %" PRId64
                    " values",
                    fault->source == C2D_FROM_FILTER ? "a filter has kept too much: " : "", row,
                    fault->end, most_values);
}

/* It is never freed, since a watch may outlive the copy of the runtime that started it. */
struct c2d_watch_list {
    pthread_mutex_t lock; /* for all that the watches hold */
    c2d_watch *first;
};

struct c2d_watch {
    struct c2d_watch_list *list;
    c2d_watch *next, **link; /* the second is what points to this one */
    c2d_row_notice *notice;
    unsigned long long context; /* with which the notice's memory goes */
    int64_t most_values;
    c2d_stream stream;
    pthread_t thread;
    bool concerns_all;
};

static c2d_status find_list(struct c2d_watch_list **list)
{
    if ((*list = c2d_shared_watches))
        return C2D_OK;
    struct c2d_watch_list *made;
    C2D_TRY(c2d_host_alloc(&made, 1, sizeof *made));
    pthread_mutex_init(&made->lock, NULL);
    if (atomic_compare_exchange_strong(&c2d_shared_watches, list, made))
        *list = made;
    else
        free(made);
    return C2D_OK;
}

c2d_status c2d_start_watch(c2d_watch **watch, int64_t most_values)
{
    struct c2d_watch_list *list;
    c2d_watch *made;
    void *notice = NULL;
    C2D_TRY(find_list(&list));
    C2D_TRY(c2d_host_alloc(&made, 1, sizeof *made));
    const c2d_status status = c2d_gpu_alloc_pinned(&notice, sizeof *made->notice);
    if (status != C2D_OK) {
        free(made);
        return status;
    }
    memset(notice, 0, sizeof *made->notice);
    pthread_mutex_lock(&list->lock);
    *made = (c2d_watch){list,
                        list->first,
                        &list->first,
                        notice,
                        c2d_gpu_context_id(),
                        most_values,
                        .thread = pthread_self()};
    if (list->first)
        list->first->link = &made->next;
    *watch = list->first = made;
    pthread_mutex_unlock(&list->lock);
    return C2D_OK;
}

c2d_status c2d_end_watch(c2d_watch *watch)
{
    if (!watch)
        return C2D_OK;
    const c2d_status reported =
        watch->context == c2d_gpu_context_id() ? c2d_report_notice(watch) : C2D_OK;
    pthread_mutex_lock(&watch->list->lock);
    *watch->link = watch->next;
    if (watch->next)
        watch->next->link = watch->link;
    pthread_mutex_unlock(&watch->list->lock);
    const c2d_status freed = c2d_gpu_free_pinned(watch->notice);
    free(watch);
    return freed != C2D_OK ? freed : reported;
}

c2d_row_notice *c2d_notice_for(c2d_watch *watch, c2d_stream stream, bool is_captured)
{
    pthread_mutex_lock(&watch->list->lock);
    watch->stream = stream;
    watch->thread = pthread_self();
    watch->concerns_all |= is_captured;
    pthread_mutex_unlock(&watch->list->lock);
    return watch->notice;
}

static bool has_fault(const c2d_watch *watch)
{
    return __atomic_load_n(&watch->notice->is_posted, __ATOMIC_ACQUIRE);
}

static c2d_status take_fault(const c2d_watch *watch)
{
    const c2d_row_fault fault = watch->notice->fault;
    __atomic_store_n(&watch->notice->is_posted, 0, __ATOMIC_RELEASE);
    return c2d_report_rows(&fault, watch->most_values);
}

c2d_status c2d_report_notice(c2d_watch *watch)
{
    pthread_mutex_lock(&watch->list->lock);
    const c2d_status status = has_fault(watch) ? take_fault(watch) : C2D_OK;
    pthread_mutex_unlock(&watch->list->lock);
    return status;
}

static const c2d_watch *first_with_fault(const struct c2d_watch_list *list, c2d_stream stream)
{
    const unsigned long long context = list->first ? c2d_gpu_context_id() : 0;
    for (const c2d_watch *watch = list->first; watch; watch = watch->next) {
        const bool concerns = watch->concerns_all || watch->stream == stream ||
                              pthread_equal(watch->thread, pthread_self());
        if (concerns && watch->context == context && has_fault(watch))
            return watch;
    }
    return NULL;
}

bool c2d_has_notices(c2d_stream stream)
{
    struct c2d_watch_list *const list = c2d_shared_watches;
    if (!list)
        return false;
    pthread_mutex_lock(&list->lock);
    const bool has_any = first_with_fault(list, stream) != NULL;
    pthread_mutex_unlock(&list->lock);
    return has_any;
}

c2d_status c2d_report_notices(c2d_stream stream)
{
    struct c2d_watch_list *const list = c2d_shared_watches;
    if (!list)
        return C2D_OK;
    pthread_mutex_lock(&list->lock);
    const c2d_watch *const watch = first_with_fault(list, stream);
    const c2d_status status = watch ? take_fault(watch) : C2D_OK;
    pthread_mutex_unlock(&list->lock);
    return status;
}
