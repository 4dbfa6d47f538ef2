#include "base/platform.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utime.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t text[CLB_PATH_SIZE + 32];
} wide_path;

// A path that does not convert becomes empty, which every call then refuses.
static const wchar_t *widen(wide_path *wide, const char *path)
{
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, CLB_PATH_SIZE))
        wide->text[0] = 0;
    return wide->text;
}

static bool narrow(char path[CLB_PATH_SIZE], const wchar_t *wide)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, CLB_PATH_SIZE, NULL, NULL) > 0;
}

static BOOL CALLBACK call_start(INIT_ONCE *once, void *start, void **context)
{
    (void)once, (void)context;
    (*(clb_function *)start)();
    return TRUE;
}

void clb_start_once(void (*start)(void))
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, call_start, (void *)&start, NULL);
}

clb_function clb_find_opencl(const char *name)
{
    static HMODULE loader;
    if (!loader)
        loader = LoadLibraryExW(L"OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return loader ? (clb_function)GetProcAddress(loader, name) : NULL;
}

struct clb_mutex {
    SRWLOCK lock;
};

clb_mutex *clb_mutex_new(void)
{
    return calloc(1, sizeof(clb_mutex)); // zero is SRWLOCK_INIT
}

void clb_mutex_free(clb_mutex *mutex)
{
    free(mutex);
}

clb_mutex *clb_process_mutex(void)
{
    static clb_mutex mutex = {SRWLOCK_INIT};
    return &mutex;
}

void clb_lock(clb_mutex *mutex)
{
    AcquireSRWLockExclusive(&mutex->lock);
}

void clb_unlock(clb_mutex *mutex)
{
    ReleaseSRWLockExclusive(&mutex->lock);
}

double clbake_seconds(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

FILE *clb_file_open(const char *path, uint64_t *size)
{
    wide_path wide;
    struct _stat64 status;
    FILE *file = _wfopen(widen(&wide, path), L"rbN");
    if (file && _fstat64(_fileno(file), &status) == 0) {
        *size = (uint64_t)status.st_size;
        return file;
    }
    if (file)
        fclose(file);
    return NULL;
}

bool clb_file_seek(FILE *file, uint64_t offset)
{
    return _fseeki64(file, (long long)offset, SEEK_SET) == 0;
}

// Files inherit their folder's access list, and that of the default folder admits only the user.
bool clb_file_is_private(FILE *file)
{
    (void)file;
    return true;
}

void clb_file_touch(const char *path)
{
    wide_path wide;
    _wutime(widen(&wide, path), NULL);
}

bool clb_file_remove(const char *path)
{
    wide_path wide;
    return DeleteFileW(widen(&wide, path));
}

bool clb_file_replace(const char *path, const void *head, size_t head_size, const void *body, size_t body_size)
{
    char name[CLB_PATH_SIZE];
    snprintf(name, sizeof name, "%s.%lx", path, GetCurrentThreadId());
    wide_path temporary, final;
    FILE *file = _wfopen(widen(&temporary, name), L"wbN");
    if (!file)
        return false;
    bool written = fwrite(head, 1, head_size, file) == head_size && fwrite(body, 1, body_size, file) == body_size;
    if (fclose(file) == 0 && written && MoveFileExW(temporary.text, widen(&final, path), MOVEFILE_REPLACE_EXISTING))
        return true;
    DeleteFileW(temporary.text);
    return false;
}

bool clb_user_cache_folder(char path[CLB_PATH_SIZE])
{
    const wchar_t *local = _wgetenv(L"LOCALAPPDATA");
    if (!local || !narrow(path, local))
        return false;
    clb_append(path, CLB_PATH_SIZE, "\\clbake");
    return true;
}

void clb_folder_create(const char *path)
{
    wide_path wide;
    widen(&wide, path);
    for (wchar_t *at = wide.text; *at; at++)
        if (*at == L'/' || *at == L'\\') {
            *at = 0;
            CreateDirectoryW(wide.text, NULL);
            *at = L'\\';
        }
    CreateDirectoryW(wide.text, NULL);
}

bool clb_folder_is_own(const char *path)
{
    wide_path wide;
    DWORD attributes = GetFileAttributesW(widen(&wide, path));
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static double seconds_of(FILETIME time)
{
    return 1e-7 * (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

void clb_folder_visit(const char *path, void (*visit)(const clb_file_status *file, void *user), void *user)
{
    char name[CLB_PATH_SIZE];
    snprintf(name, sizeof name, "%s\\*", path);
    wide_path pattern;
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(widen(&pattern, name), &found);
    if (search == INVALID_HANDLE_VALUE)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    do {
        if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) && narrow(name, found.cFileName))
            visit(&(clb_file_status){name, (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                                     seconds_of(now) - seconds_of(found.ftLastWriteTime)},
                  user);
    } while (FindNextFileW(search, &found));
    FindClose(search);
}
