/* Everything that libloam asks of the operating system. */
#ifndef LOAM_LIB_OS_H
#define LOAM_LIB_OS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
/* An SRWLOCK, a CONDITION_VARIABLE and a HANDLE are each one pointer. */
typedef void *loam_os_lock;
typedef void *loam_os_signal;
typedef void *loam_os_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t loam_os_lock;
typedef pthread_cond_t loam_os_signal;
typedef pthread_t loam_os_handle;
#endif

/* A lock, and a way to wait for what it guards to change. */
typedef struct loam_monitor {
    loam_os_lock lock;
    loam_os_signal changed;
} loam_monitor;

void loam_monitor_init(loam_monitor *monitor);
void loam_monitor_release(loam_monitor *monitor);
void loam_monitor_enter(loam_monitor *monitor);
void loam_monitor_leave(loam_monitor *monitor);
void loam_monitor_wait(loam_monitor *monitor);
void loam_monitor_wake_all(loam_monitor *monitor);

/* Must stay where it is from start to join. */
typedef struct loam_thread {
    loam_os_handle handle;
    void (*run)(void *data);
    void *data;
} loam_thread;

bool loam_thread_start(loam_thread *thread, void (*run)(void *data), void *data);
void loam_thread_join(loam_thread *thread);

/* Asks for large pages behind memory that is about to be filled, which saves most of its page
 * faults. Only Linux gives them to any program. */
void loam_prefer_large_pages(void *memory, size_t size);

/* How many processors this process may use. */
int loam_processor_count(void);

#endif
