#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr and gettid */
#include "base/threads.h"

enum { TASKS_WORTH_A_NEW_THREAD = 8 };

typedef struct task_list {
    c2d_task *task;
    const void *work;
    int64_t count;
} task_list;

static void run_in_turn(task_list list)
{
    for (int64_t number = 0; number < list.count; number++)
        list.task(list.work, number);
}

#ifdef _OPENMP
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "cuda2d/element/arithmetic.h"

enum { FORKED_WITHOUT_EXEC = 0x40 }; /* among the kernel's flags in /proc/self/stat */

/* The process in which this copy of the runtime was loaded, unless that was a forked one. */
static pid_t unforked_process;

__attribute__((constructor)) static void note_process(void)
{
    unsigned flags = 0;
    FILE *const status = fopen("/proc/self/stat", "re");
    if (status) {
        if (fscanf(status, "%*d (%*[^)]) %*c %*d %*d %*d %*d %*d %u", &flags) != 1)
            flags = 0;
        fclose(status);
    }
    unforked_process = flags & FORKED_WITHOUT_EXEC ? 0 : getpid();
}

/* OpenMP's idle threads go on running its code, so it must stay when a plug-in is unloaded. */
__attribute__((constructor)) static void keep_openmp_loaded(void)
{
    Dl_info library;
    if (dladdr(__extension__(void *) omp_get_max_threads, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

typedef struct team {
    task_list list;
    int threads;
} team;

static void *lead_team(void *argument)
{
    const team *const own = argument;
#pragma omp parallel for schedule(static) num_threads(own->threads)
    for (int64_t number = 0; number < own->list.count; number++)
        own->list.task(own->list.work, number);
    return NULL;
}

/* GCC's OpenMP keeps a team for each thread that has led one, whoever's loop that was. The thread
 * that survives a fork would wait for its lost team for ever, so a new thread leads in its place.
 */
static void run_in_parallel(task_list list)
{
    team wanted = {list, omp_get_max_threads()};
    const pid_t process = getpid();
    if (process == unforked_process || process != gettid()) {
        lead_team(&wanted);
        return;
    }
    wanted.threads = (int)c2d_min_i64(wanted.threads, list.count / TASKS_WORTH_A_NEW_THREAD);
    pthread_t leader;
    if (wanted.threads > 1 && pthread_create(&leader, NULL, lead_team, &wanted) == 0)
        pthread_join(leader, NULL);
    else
        run_in_turn(list);
}

int c2d_thread_count(void) { return omp_get_max_threads(); }
#else
#define run_in_parallel run_in_turn

int c2d_thread_count(void) { return 1; }
#endif

int c2d_most_useful_tasks(void) { return TASKS_WORTH_A_NEW_THREAD * c2d_thread_count(); }

void c2d_run_tasks(c2d_task *task, const void *work, int64_t count)
{
    const task_list list = {task, work, count};
    if (count > 1)
        run_in_parallel(list);
    else
        run_in_turn(list);
}
