/* dxc LIBRARY FILE ARGUMENT...: compiles a file with dxcompiler.dll, and prints what that says. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdio.h>

/* A COM object starts with its table of methods. */
typedef struct object {
    void *const *methods;
} object;

typedef struct buffer {
    const void *bytes;
    size_t size;
    UINT code_page;
} buffer;

/* Their places in IDxcCompiler3, IDxcOperationResult and IDxcBlob. */
enum {
    COMPILE = 3,
    GET_STATUS = 3,
    GET_ERRORS = 5,
    GET_BYTES = 3,
    GET_SIZE = 4
};

typedef HRESULT creator(const GUID *, const GUID *, object **);

#define METHOD(it, place, result, ...) ((result(*)(object *, ##__VA_ARGS__))(it)->methods[place])

static const GUID compiler_class = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID compiler_interface = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID result_interface = {
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

int wmain(int count, wchar_t **words) {
    static char text[1 << 22];
    HMODULE library = count > 2 ? LoadLibraryW(words[1]) : NULL;
    FILE *file = library ? _wfopen(words[2], L"rb") : NULL;
    if (!file) {
        puts("cannot open the library or the file");
        return 2;
    }
    buffer source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
    creator *create = (void *)GetProcAddress(library, "DxcCreateInstance");
    object *compiler, *result, *errors;
    if (FAILED(create(&compiler_class, &compiler_interface, &compiler)) ||
        FAILED(METHOD(compiler, COMPILE, HRESULT, buffer *, wchar_t **, int, void *, const GUID *,
                      object **)(compiler, &source, words + 3, count - 3, NULL, &result_interface,
                                 &result)))
        return 2;
    HRESULT status;
    METHOD(result, GET_STATUS, HRESULT, HRESULT *)(result, &status);
    METHOD(result, GET_ERRORS, HRESULT, object **)(result, &errors);
    if (errors)
        printf("%.*s", (int)METHOD(errors, GET_SIZE, size_t)(errors),
               METHOD(errors, GET_BYTES, char *)(errors));
    return FAILED(status);
}
