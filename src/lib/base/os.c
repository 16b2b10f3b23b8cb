#ifndef _WIN32
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#endif
#include "base/os.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

void loam_monitor_init(loam_monitor *monitor) {
    InitializeSRWLock((SRWLOCK *)&monitor->lock);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

void loam_monitor_release(loam_monitor *monitor) {
    (void)monitor;
}

void loam_monitor_enter(loam_monitor *monitor) {
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void loam_monitor_leave(loam_monitor *monitor) {
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void loam_monitor_wait(loam_monitor *monitor) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->changed, (SRWLOCK *)&monitor->lock,
                              INFINITE, 0);
}

void loam_monitor_wake_all(loam_monitor *monitor) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

static DWORD WINAPI thread_main(void *argument) {
    loam_thread *thread = argument;
    thread->run(thread->data);
    return 0;
}

bool loam_thread_start(loam_thread *thread, void (*run)(void *data), void *data) {
    thread->run = run;
    thread->data = data;
    thread->handle = CreateThread(NULL, 0, thread_main, thread, 0, NULL);
    return thread->handle != NULL;
}

void loam_thread_join(loam_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void loam_prefer_large_pages(void *memory, size_t size) {
    (void)memory, (void)size;
}

int loam_processor_count(void) {
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

#else
#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void loam_monitor_init(loam_monitor *monitor) {
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

void loam_monitor_release(loam_monitor *monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void loam_monitor_enter(loam_monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
}

void loam_monitor_leave(loam_monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void loam_monitor_wait(loam_monitor *monitor) {
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

void loam_monitor_wake_all(loam_monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

static void *thread_main(void *argument) {
    loam_thread *thread = argument;
    thread->run(thread->data);
    return NULL;
}

bool loam_thread_start(loam_thread *thread, void (*run)(void *data), void *data) {
    thread->run = run;
    thread->data = data;
    return pthread_create(&thread->handle, NULL, thread_main, thread) == 0;
}

void loam_thread_join(loam_thread *thread) {
    pthread_join(thread->handle, NULL);
}

void loam_prefer_large_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20, gap = -(uintptr_t)memory % page;
    if (size >= 2 * page)
        madvise((char *)memory + gap, (size - gap) / page * page, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

int loam_processor_count(void) {
#ifdef __linux__
    /* A batch system hands a job a few of the machine's processors through this mask. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}
#endif
