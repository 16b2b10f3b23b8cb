#include <loam/io/values.h>

#include "image/pixels.h"
#include "recipe/tree.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DIGITS 64
#define MAX_NAME 64 /* longer names are compared by their start */

static char fold(char c) {
    if (c >= 'A' && c <= 'Z')
        return (char)(c - 'A' + 'a');
    return c == '-' || c == ' ' ? '_' : c;
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

static const char *scan_exponent(const char *at, int *exponent) {
    if (*at != 'e' && *at != 'E')
        return at;
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!loam_io_is_digit(*digits))
        return at;
    int size = 0;
    for (; loam_io_is_digit(*digits); digits++)
        size = size < 10000 ? size * 10 + (*digits - '0') : size;
    *exponent += at[1] == '-' ? -size : size;
    return digits;
}

/* strtod reads the locale's decimal mark, so it is handed 125e-2 for 1.25. Returns the end of the
 * number, or NULL. */
static const char *scan_number(const char *at, double *value) {
    char plain[MAX_DIGITS + 16];
    int length = 0, exponent = 0;
    bool negative = *at == '-', point = false;
    at += *at == '-' || *at == '+';
    for (; loam_io_is_digit(*at) || (*at == '.' && !point); at++) {
        if (*at == '.') {
            point = true;
            continue;
        }
        if (length == MAX_DIGITS)
            return NULL;
        plain[length++] = *at;
        exponent -= point;
    }
    if (length == 0)
        return NULL;
    at = scan_exponent(at, &exponent);
    snprintf(plain + length, sizeof plain - (size_t)length, "e%d", exponent);
    *value = strtod(plain, NULL) * (negative ? -1 : 1);
    return isfinite(*value) ? at : NULL;
}

loam_status loam_number_parse(const char *text, double *value, const char **rest,
                              loam_error *error) {
    const char *end = scan_number(skip_spaces(text), value);
    if (end && rest) {
        *rest = skip_spaces(end);
        return LOAM_OK;
    }
    if (end && !*skip_spaces(end))
        return LOAM_OK;
    if (end && end[0] == ',' && loam_io_is_digit(end[1]))
        return loam_invalid(error,
                            "'%.60s' has a comma: write decimals with a point (0.5) and thousands "
                            "with no mark (1500)",
                            text);
    if (strstr(text, "\xe2\x88\x92") || strstr(text, "\xe2\x80\x93"))
        return loam_invalid(error, "'%.60s' has a typographic dash: type a plain minus sign", text);
    if (!*skip_spaces(text))
        return loam_invalid(error, "a number is missing");
    return loam_invalid(error, "'%.60s' is not a number", text);
}

static bool same_name(const char *a, const char *b) {
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return !*a && !*b;
}

loam_status loam_bool_parse(const char *text, bool *value, loam_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (same_name(text, words[i])) {
            *value = i % 2;
            return LOAM_OK;
        }
    }
    return loam_invalid(error, "'%.60s' is neither true nor false", text);
}

static int least_of(int a, int b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. */
static int edits_between(const char *a, const char *b) {
    int rows = 0, columns = 0;
    while (rows < MAX_NAME && a[rows])
        rows++;
    while (columns < MAX_NAME && b[columns])
        columns++;
    unsigned char cost[MAX_NAME + 1][MAX_NAME + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i > 0 && j > 0)
                best = least_of(least_of(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                best = least_of(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

int loam_name_nearest(const char *text, const char *const *names, bool *close) {
    size_t length = strlen(text);
    int nearest = -1, fewest = 0;
    for (int i = 0; names[i]; i++) {
        int edits = edits_between(text, names[i]);
        /* An abbreviation is as good as one slip. */
        if (length >= 3 && strncmp(text, names[i], length) == 0)
            edits = least_of(edits, 1);
        if (nearest < 0 || edits < fewest) {
            nearest = i;
            fewest = edits;
        }
    }
    /* Those who slip more than once still get the first letter right. */
    if (close)
        *close = nearest >= 0 && (size_t)fewest <= (length + 2) / 3 &&
                 (fewest <= 1 ||
                  ((size_t)fewest <= (length + 3) / 4 && fold(text[0]) == fold(names[nearest][0])));
    return nearest;
}

loam_status loam_choice_parse(const char *text, const char *const *choices, int *index,
                              loam_error *error) {
    char list[400] = "";
    for (int i = 0; choices[i]; i++) {
        if (same_name(text, choices[i])) {
            *index = i;
            return LOAM_OK;
        }
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", choices[i]);
    }
    bool close;
    int nearest = loam_name_nearest(text, choices, &close);
    if (close)
        return loam_invalid(error, "'%.60s' is not one of %s: did you mean '%s'?", text, list,
                            choices[nearest]);
    return loam_invalid(error, "'%.60s' is not one of %s", text, list);
}

const loam_parameter *loam_parameter_find(loam_desc_kind kind, const char *name) {
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(kind, i)); i++)
        if (strcmp(parameter->name, name) == 0)
            break;
    return parameter;
}

static loam_status parse_hex_color(const char *text, float *color, loam_error *error) {
    uint8_t bytes[3];
    if (!loam_io_hex_color(text, bytes))
        return loam_invalid(error, "'%.60s' is not a colour: write it as #rrggbb", text);
    for (int k = 0; k < 3; k++)
        color[k] = loam_srgb_to_linear((float)bytes[k] / 255);
    return LOAM_OK;
}

double loam_unit_size(const char *unit, const char *suffix) {
    static const struct {
        const char *unit, *suffix;
        double size;
    } units[] = {{"m", "m", 1},       {"m", "km", 1000}, {"m", "cm", 0.01},     {"m", "mm", 0.001},
                 {"m", "ft", 0.3048}, {"deg", "deg", 1}, {"deg", "\xc2\xb0", 1}};
    for (int i = 0; i < LOAM_COUNT(units); i++)
        if (strcmp(unit, units[i].unit) == 0 && strcmp(suffix, units[i].suffix) == 0)
            return units[i].size;
    return !*suffix;
}

/* What may follow a number: a percent sign, or a unit of the kind that the parameter's help names.
 */
static const char *skip_unit(const loam_parameter *parameter, const char *rest, double *value) {
    if (*rest == '%' && parameter->least == 0 && parameter->most <= 16) {
        *value /= 100;
        return skip_spaces(rest + 1);
    }
    const char *unit = strstr(parameter->help, "metres")    ? "m"
                       : strstr(parameter->help, "degrees") ? "deg"
                                                            : "";
    double size = loam_unit_size(unit, rest);
    if (size == 0)
        return rest;
    *value *= size;
    return rest + strlen(rest);
}

/* Numbers past the range are most often percentages, or a colour picker's 0 to 255. */
static loam_status check_range(const loam_parameter *parameter, double value, loam_error *error) {
    if (parameter->type == LOAM_PARAMETER_COLOR && value > parameter->most && value <= 255)
        return loam_invalid(
            error,
            "%s is %g, but its numbers are linear, with 1 for white: write a colour "
            "of 0 to 255 as \"#rrggbb\"",
            parameter->name, value);
    if (parameter->most == 1 && value >= 2 && value <= 100)
        return loam_invalid(error, "%s is %g: give a value from 0 to 1, or write %g%%",
                            parameter->name, value, value);
    return loam_parameter_check(parameter, value, error);
}

static loam_status parse_numbers(const loam_parameter *parameter, const char *text, double *values,
                                 loam_error *error) {
    const char *rest = text;
    for (int k = 0; k < parameter->count; k++) {
        LOAM_TRY(loam_number_parse(rest, &values[k], &rest, error));
        rest = skip_unit(parameter, rest, &values[k]);
        if (*rest == (k + 1 < parameter->count ? ',' : '\0'))
            rest++;
        else if (parameter->count == 1)
            return loam_number_parse(text, &values[k], NULL, error);
        else
            return loam_invalid(error,
                                "'%.60s' should be %d numbers with commas between; decimals take a "
                                "point",
                                text, parameter->count);
    }
    for (int k = 0; k < parameter->count; k++) {
        LOAM_TRY(check_range(parameter, values[k], error));
        if (parameter->type == LOAM_PARAMETER_INT && values[k] != floor(values[k]))
            return loam_invalid(error, "'%.60s' is not a whole number", text);
    }
    return LOAM_OK;
}

loam_status loam_parameter_parse(const loam_parameter *parameter, const char *text, void *desc,
                                 loam_error *error) {
    void *field = (char *)desc + parameter->offset;
    if (parameter->type == LOAM_PARAMETER_BOOL)
        return loam_bool_parse(text, field, error);
    if (parameter->type == LOAM_PARAMETER_CHOICE)
        return loam_choice_parse(text, parameter->choices, field, error);
    if (parameter->type == LOAM_PARAMETER_COLOR && text[0] == '#')
        return parse_hex_color(text, field, error);
    double values[3] = {0};
    LOAM_TRY(parse_numbers(parameter, text, values, error));
    for (int k = 0; k < parameter->count; k++) {
        if (parameter->type == LOAM_PARAMETER_INT)
            ((int *)field)[k] = (int)values[k];
        else
            ((float *)field)[k] = (float)values[k];
    }
    return LOAM_OK;
}
