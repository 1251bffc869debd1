/* Records are used again but never freed, so that a stale pointer to one can still be followed. */

#include <pthread.h>
#include <stdlib.h>

#include "base/error.h"
#include "spec/record.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static c2d_record *idle;

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void drop_lock(void) { pthread_mutex_unlock(&lock); }

/* Another thread must not be holding the lock when a process forks. */
__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

c2d_status c2d_begin_record(c2d_record **record, int array_count)
{
    c2d_holding *holdings;
    C2D_TRY(c2d_host_alloc(&holdings, array_count, sizeof *holdings));
    take_lock();
    *record = idle;
    idle = idle ? idle->next_idle : NULL;
    const c2d_status status = *record ? C2D_OK : c2d_host_alloc(record, 1, sizeof **record);
    if (*record)
        (*record)->holdings = holdings;
    else
        free(holdings);
    drop_lock();
    return status;
}

c2d_holding *c2d_end_record(c2d_record *record, uint64_t serial)
{
    take_lock();
    c2d_holding *const holdings = record && record->serial == serial ? record->holdings : NULL;
    if (holdings) {
        *record = (c2d_record){.serial = serial + 1, .next_idle = idle};
        idle = record;
    }
    drop_lock();
    return holdings;
}

__attribute__((destructor)) static void free_idle_records(void)
{
    take_lock();
    while (idle) {
        c2d_record *const next = idle->next_idle;
        free(idle);
        idle = next;
    }
    drop_lock();
}
