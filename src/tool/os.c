#define _POSIX_C_SOURCE 200809L
#include "os.h"

#include "tool.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool interrupted;

bool tool_cancelled(void) {
    return atomic_load(&interrupted);
}

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

static UINT code_page_before;

/* A second Ctrl-C is left to Windows, which ends the process. It does the same when this returns
 * from the closing of the console, so the command gets time to remove its unfinished files. */
static BOOL WINAPI on_interrupt(DWORD event) {
    bool first = !atomic_exchange(&interrupted, true);
    if (event == CTRL_CLOSE_EVENT)
        Sleep(4000);
    return first;
}

/* The console outlives the tool. */
static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(code_page_before);
}

/* The C library's _isatty takes NUL for one too. */
static bool is_console(DWORD stream) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(stream), &mode);
}

char **tool_os_start(int *count, char **arguments) {
    (void)arguments;
    code_page_before = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    /* Unbuffered, a letter's bytes would reach the console one by one. */
    setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    setvbuf(stderr, NULL, _IOFBF, 1 << 16);
    /* In text mode, a C library may read the bytes in its own locale. */
    if (is_console(STD_OUTPUT_HANDLE))
        _setmode(_fileno(stdout), _O_BINARY);
    if (is_console(STD_ERROR_HANDLE))
        _setmode(_fileno(stderr), _O_BINARY);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
    return tool_os_arguments(count);
}

bool tool_os_stderr_is_terminal(void) {
    return is_console(STD_ERROR_HANDLE);
}

bool tool_os_console_is_own(void) {
    DWORD processes[2];
    return is_console(STD_INPUT_HANDLE) && is_console(STD_ERROR_HANDLE) &&
           GetConsoleProcessList(processes, 2) == 1;
}

double tool_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

double tool_thread_seconds(void) {
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return ((double)user.dwHighDateTime * 4294967296.0 + user.dwLowDateTime) * 1e-7;
}

void *tool_os_library(const char *name) {
    return LoadLibraryA(name);
}

bool tool_os_function(void *library, const char *name, void *pointer) {
    FARPROC function = GetProcAddress(library, name);
    memcpy(pointer, &function, sizeof function);
    return function != NULL;
}

#else
#include <dlfcn.h>
#include <time.h>
#include <unistd.h>

static void on_interrupt(int number) {
    (void)number;
    atomic_store(&interrupted, true);
}

char **tool_os_start(int *count, char **arguments) {
    (void)count;
    /* The first signal asks for a clean stop, and the second ends the process. */
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* A limit on file size then fails a write as a full disk does, with a message. */
    signal(SIGXFSZ, SIG_IGN);
    return arguments;
}

bool tool_os_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

bool tool_os_console_is_own(void) {
    return false;
}

static double seconds_on(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double tool_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double tool_thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

void *tool_os_library(const char *name) {
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

bool tool_os_function(void *library, const char *name, void *pointer) {
    void *function = dlsym(library, name);
    memcpy(pointer, &function, sizeof function);
    return function != NULL;
}
#endif
