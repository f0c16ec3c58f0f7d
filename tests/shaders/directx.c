// For scripts/check-shaders: passes each file that standard input names, SHADER.ENTRY.PROFILE.hlsl, through FXC or DXC.
// The flags are those of wgpu's DirectX 12 backend.

#define COBJMACROS
#include <windows.h>
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *text;
    size_t length;
    UINT encoding;
} Source;

// MinGW has no dxcapi.h, so these declare the methods in use, after the three of IUnknown.
typedef struct DxcResult {
    struct {
        void *unknown[3];
        HRESULT (*GetStatus)(struct DxcResult *, HRESULT *);
        void *GetResult;
        HRESULT (*GetErrorBuffer)(struct DxcResult *, ID3DBlob **);
    } *methods;
} DxcResult;

typedef struct DxcCompiler {
    struct {
        void *unknown[3];
        HRESULT (*Compile)(struct DxcCompiler *, const Source *, LPCWSTR *, UINT32, void *, REFIID, DxcResult **);
    } *methods;
} DxcCompiler;

static const GUID CLSID_DxcCompiler = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID IID_IDxcCompiler3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID IID_IDxcResult = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static void *required(void *pointer, const char *what) {
    if (!pointer) {
        fprintf(stderr, "cannot load %s\n", what);
        exit(1);
    }
    return pointer;
}

static void *function(const char *library, const char *name) {
    return required(GetProcAddress(required(LoadLibraryA(library), library), name), name);
}

static HRESULT fxc(Source source, const char *entry, const char *profile, ID3DBlob **errors) {
    pD3DCompile compile = function("fxc.dll", "D3DCompile");
    ID3DBlob *code = NULL;
    UINT flags = D3DCOMPILE_ENABLE_STRICTNESS;
    HRESULT status = compile(source.text, source.length, "shader", NULL, NULL, entry, profile, flags, 0, &code, errors);
    if (code) {
        ID3D10Blob_Release(code);
    }
    return status;
}

static HRESULT dxc(Source source, const char *entry, const char *profile, ID3DBlob **errors) {
    static DxcCompiler *compiler;
    if (!compiler) {
        HRESULT (*create)(REFCLSID, REFIID, DxcCompiler **) = function("dxc.dll", "DxcCreateInstance");
        create(&CLSID_DxcCompiler, &IID_IDxcCompiler3, &compiler);
        required(compiler, "DXC");
    }
    wchar_t wide_entry[MAX_PATH], wide_profile[MAX_PATH];
    mbstowcs(wide_entry, entry, MAX_PATH);
    mbstowcs(wide_profile, profile, MAX_PATH);
    LPCWSTR flags[] = {L"-E", wide_entry, L"-T", wide_profile, L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    DxcResult *result = NULL;
    HRESULT status = compiler->methods->Compile(compiler, &source, flags, ARRAYSIZE(flags), NULL, &IID_IDxcResult, &result);
    if (result) {
        result->methods->GetStatus(result, &status);
        result->methods->GetErrorBuffer(result, errors);
        IUnknown_Release((IUnknown *)result);
    }
    return status;
}

static Source read_source(const char *path) {
    FILE *file = required(fopen(path, "rb"), path);
    fseek(file, 0, SEEK_END);
    size_t length = ftell(file);
    rewind(file);
    void *text = required(malloc(length), path);
    Source source = {text, fread(text, 1, length, file), CP_UTF8};
    fclose(file);
    return source;
}

// Cuts the part after the last dot off a name, and returns it.
static const char *take_suffix(char *name) {
    char *dot = required(strrchr(name, '.'), name);
    *dot = 0;
    return dot + 1;
}

int main(int count, char **arguments) {
    BOOL is_fxc = count > 1 && strcmp(arguments[1], "fxc") == 0;
    char path[MAX_PATH], name[MAX_PATH];
    while (scanf("%259s", path) == 1) {
        take_suffix(strcpy(name, path));
        const char *profile = take_suffix(name);
        const char *entry = take_suffix(name);
        Source source = read_source(path);
        ID3DBlob *errors = NULL;
        HRESULT status = (is_fxc ? fxc : dxc)(source, entry, profile, &errors);
        printf("%s %s\n", FAILED(status) ? "refused" : "ok", path);
        if (errors) {
            if (FAILED(status)) {
                printf("%.*s\n", (int)ID3D10Blob_GetBufferSize(errors), (char *)ID3D10Blob_GetBufferPointer(errors));
            }
            ID3D10Blob_Release(errors);
        }
        fflush(stdout);
        free((void *)source.text);
    }
    return 0;
}
