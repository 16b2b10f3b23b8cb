/* Holds a file open until standard input ends, and then prints its size.
 * usage: hold FILE firmly|loosely; only "loosely" lets others move or delete it. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(int count, char **words) {
    if (count != 3)
        return 2;
    DWORD sharing = FILE_SHARE_READ | (strcmp(words[2], "loosely") == 0 ? FILE_SHARE_DELETE : 0);
    HANDLE file = CreateFileA(words[1], GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return 1;
    puts("held");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    printf("%lu\n", GetFileSize(file, NULL));
    return 0;
}
