// For Windows. Prints each argument on a line, as the code of each UTF-16 unit. Without any, it gives the
// variable LINE to cmd, as if that were typed.
#include <stdio.h>
#include <stdlib.h>

int _dowildcard = 0;

int wmain(int count, wchar_t** words) {
    if (count == 1) return _wsystem(_wgetenv(L"LINE"));
    for (int i = 1; i < count; ++i) {
        for (const wchar_t* unit = words[i]; *unit != 0; ++unit) printf("%04x", *unit);
        printf("\n");
    }
    return 0;
}
