#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int read_file(Text *contents, const char *path, size_t limit)
{
    const int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return errno;
    int error = 0;
    while (!error && contents->length <= limit) {
        char chunk[16 << 10];
        const ssize_t count = read(descriptor, chunk, sizeof chunk);
        if (count == 0)
            break;
        if (count > 0)
            text_add_bytes(contents, chunk, (size_t)count);
        else if (errno != EINTR)
            error = errno;
    }
    close(descriptor);
    return error;
}

bool file_matches(Arena *arena, const OutputFile *file)
{
    const size_t length = strlen(file->text);
    Text contents = {.arena = arena};
    return read_file(&contents, file->path, length) == 0 && contents.length == length &&
           equal(text_string(&contents), file->text);
}

static bool complain(const char *doing, const char *path)
{
    fprintf(stderr, "cuda2dgen: error: cannot %s '%s': %s\n", doing, path, strerror(errno));
    return false;
}

static bool make_directories(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* a failure that matters shows in the last one */
        *slash = '/';
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST || complain("make the directory", path);
}

typedef struct Replacement {
    const OutputFile *file;
    char *fresh;  /* the new text, until it takes the file's name */
    char *backup; /* a second name of the old file, until all are replaced */
    bool has_fresh, has_backup, existed, is_done;
} Replacement;

static bool write_fresh(Replacement *replacement)
{
    const char *const path = replacement->file->path;
    const int descriptor = mkstemp(replacement->fresh);
    if (descriptor < 0)
        return complain("write", path);
    replacement->has_fresh = true;
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask); /* some file systems have no modes */

    const char *text = replacement->file->text;
    for (size_t left = strlen(text); left > 0;) {
        const ssize_t count = write(descriptor, text, left);
        if (count < 0) {
            complain("write", path);
            close(descriptor);
            return false;
        }
        text += count;
        left -= (size_t)count;
    }
    return close(descriptor) == 0 || complain("write", path);
}

static bool put_in_place(Replacement *replacement)
{
    const char *const path = replacement->file->path;
    memcpy(replacement->backup, replacement->fresh, strlen(replacement->fresh));
    replacement->has_backup = link(path, replacement->backup) == 0;
    replacement->existed = replacement->has_backup || errno != ENOENT;
    replacement->is_done = rename(replacement->fresh, path) == 0;
    replacement->has_fresh = !replacement->is_done;
    return replacement->is_done || complain("write", path);
}

static void clean_up(const Replacement *replacement, bool undo)
{
    if (undo && replacement->is_done && replacement->has_backup)
        rename(replacement->backup, replacement->file->path);
    else if (replacement->has_backup)
        unlink(replacement->backup);
    if (undo && replacement->is_done && !replacement->existed)
        unlink(replacement->file->path);
    if (replacement->has_fresh)
        unlink(replacement->fresh);
}

bool replace_files(Arena *arena, const char *directory, const OutputFiles *files)
{
    Replacement *const replacements =
        arena_alloc(arena, (size_t)files->count * sizeof *replacements);
    for (int k = 0; k < files->count; k++) {
        char *const fresh = format(arena, "%s/.cuda2dgen-XXXXXX", directory);
        replacements[k] = (Replacement){
            .file = files->items[k], .fresh = fresh, .backup = format(arena, "%s.old", fresh)};
    }
    FOR_EACH (OutputFile, file, *files) {
        char *const parent = format(arena, "%s", file->path);
        *strrchr(parent, '/') = '\0';
        if (!make_directories(parent))
            return false;
    }

    /* With the lock, two runs leave one run's set of files and not a mixture. */
    const int lock = open(directory, O_RDONLY | O_DIRECTORY);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    sigset_t all_signals;
    sigset_t earlier_signals;
    sigfillset(&all_signals);
    signal(SIGXFSZ, SIG_IGN);
    sigprocmask(SIG_BLOCK, &all_signals, &earlier_signals);

    bool succeeded = true;
    for (int k = 0; succeeded && k < files->count; k++)
        succeeded = write_fresh(&replacements[k]);
    for (int k = 0; succeeded && k < files->count; k++)
        succeeded = put_in_place(&replacements[k]);
    for (int k = 0; k < files->count; k++)
        clean_up(&replacements[k], !succeeded);

    sigprocmask(SIG_SETMASK, &earlier_signals, NULL);
    if (lock >= 0)
        close(lock);
    return succeeded;
}
