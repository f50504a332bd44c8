/* Reads a student's answer. Its arithmetic is rewritten as a formula (formula.h) and evaluated. What follows
 * the arithmetic is its unit, and perhaps a remark. */
#include "lab/prediction.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "lab/formula.h"
#include "lab/numerals.h"
#include "lab/units.h"

enum { MAX_FORMULA_BYTES = 4096 };

#define EXAMPLES "write one number or sum, and then any unit, such as 921600, 640 * 360 or 0.92 MB"

/* The length of whichever of these the text starts with, or 0. */
static size_t length_of_any(const char *text, const char *const *starts) {
    for (; *starts; starts++)
        if (strncasecmp(text, *starts, strlen(*starts)) == 0) return strlen(*starts);
    return 0;
}

/* Gives each operator and bracket one spelling, and writes raised digits as a power: 10^6. */
static void respell(const char *text, char plain[MAX_FORMULA_BYTES]) {
    static const struct {
        const char *written;
        char plain;
        bool raised;
    } spellings[] = {
        {"**", '^', false},    {"\u00b7", '*', false}, {"\u22c5", '*', false}, {"\u2212", '-', false},
        {"[", '(', false},     {"]", ')', false},      {"{", '(', false},      {"}", ')', false},
        {"\u207b", '-', true}, {"\u2070", '0', true},  {"\u00b9", '1', true},  {"\u00b2", '2', true},
        {"\u00b3", '3', true}, {"\u2074", '4', true},  {"\u2075", '5', true},  {"\u2076", '6', true},
        {"\u2077", '7', true}, {"\u2078", '8', true},  {"\u2079", '9', true}};
    size_t used = 0;
    for (bool in_power = false; *text && used + 2 < MAX_FORMULA_BYTES;) {
        size_t i = 0;
        while (i < COUNT_OF(spellings) &&
               strncmp(text, spellings[i].written, strlen(spellings[i].written)) != 0)
            i++;
        const bool known = i < COUNT_OF(spellings), raised = known && spellings[i].raised;
        if (raised && !in_power) plain[used++] = '^';
        in_power = raised;
        plain[used++] = (char)(known ? spellings[i].plain : *text);
        text += known ? strlen(spellings[i].written) : 1;
    }
    plain[used] = '\0';
}

/* The parenthesis that closes the one that the text starts with, or null. */
static char *closing_parenthesis(char *text) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth == 0) return text;
    }
    return NULL;
}

/* A comma between digits belongs to a number. */
static bool opens_remark(const char *text, const char *at) {
    if (*at != ',') return *at == ';';
    return at == text || !isdigit((unsigned char)at[-1]) || !isdigit((unsigned char)at[1]);
}

/* Where the result stands in "640 * 360 / 8 = 28800". A remark may have working of its own, so it ends the
 * search, unless no number has come yet: "so, x = 12". */
static char *skip_working(char *text) {
    char *result = text;
    bool has_number = false;
    for (char *at = text; at && *at; at = *at == '(' ? closing_parenthesis(at) : at + 1) {
        if (has_number && opens_remark(text, at)) break;
        if (*at == '=') result = at + 1;
        has_number |= isdigit((unsigned char)*at) != 0;
    }
    return result;
}

/* "w = 640, 4 * w = 2560" looks like a result with a remark, so a wrong answer says what was
 * read. */
static void doubt_named_steps(char *text, prediction *result) {
    const char *taken = skip_working(text), *remark = taken;
    while (*remark && !opens_remark(taken, remark)) remark++;
    if (taken == text || !strchr(remark, '=')) return;
    taken += strspn(taken, " ");
    snprintf(result->doubt, sizeof result->doubt,
             "only \"%.*s\" was read, and the rest taken for a remark; give the result first",
             (int)(remark - taken), taken);
}

/* Passes over the working, and over words that only say "roughly". */
static char *skip_preamble(char *text) {
    static const char *const hedges[] = {" ",       "~",      "\u2248", "about",   "approximately",
                                         "approx.", "approx", "around", "roughly", NULL};
    text = skip_working(text);
    while (length_of_any(text, hedges)) text += length_of_any(text, hedges);
    return text;
}

/* The operator or parenthesis that the text starts with, or 0. An operator counts only if a number follows
 * it, because "4.4x" and "12 / pixel" end in units. A parenthesis after a value opens a unit or a remark. */
static char read_symbol(const char *text, bool after_value, size_t *length) {
    static const char *const times[] = {"x", "\u00d7", NULL};
    char symbol = '*';
    *length = length_of_any(text, times);
    if (*length == 0) {
        symbol = *text;
        *length = 1;
    }
    if (symbol == '(' && after_value) return 0;
    if (symbol == '(' || symbol == ')' || symbol == ' ') return symbol;
    if (!symbol || !strchr("+-*/^", symbol)) return 0;
    const char *next = text + *length + strspn(text + *length, " (-");
    return (char)(numeral_starts(next) ? symbol : 0);
}

/* Copies the arithmetic into `formula`, and returns the rest of the text. Null on failure. */
static char *rewrite_arithmetic(char *text, char formula[MAX_FORMULA_BYTES], prediction *result,
                                problem *error) {
    bool after_value = false;
    for (size_t used = 0; used < MAX_FORMULA_BYTES - 32; used = strlen(formula)) {
        numeral number = {0};
        if (!numeral_starts(text)) {
            const char symbol = read_symbol(text, after_value, &number.length);
            if (!symbol) break;
            if (symbol != ' ') after_value = symbol == ')';
            snprintf(formula + used, MAX_FORMULA_BYTES - used, "%c", symbol);
        } else if (numeral_read(text, &number)) {
            after_value = true;
            snprintf(formula + used, MAX_FORMULA_BYTES - used, "%.17g", number.value);
        } else {
            problem_set(error,
                        "\"%.*s\" is ambiguous: its separators mark neither thousands nor a fraction; %s",
                        (int)number.length, text, EXAMPLES);
            return NULL;
        }
        if (number.ambiguous && !*result->doubt)
            snprintf(result->doubt, sizeof result->doubt,
                     "\"%.*s\" is ambiguous, and was read as %.9g; if you meant %.9g, write that",
                     (int)number.length, text, number.value, number.other_value);
        text += number.length;
    }
    return text;
}

/* Whether a remark, or nothing, follows. After a bare number, more digits are a second answer: "12, 16". */
static bool only_remark_follows(const char *text, bool after_unit) {
    text += strspn(text, " .");
    if (*text != ',' && *text != ';') return *text == '\0';
    return after_unit || !numeral_starts(text + strspn(text, ",; "));
}

/* Reads what follows the arithmetic, and cuts the remark off it. Words in parentheses are part of the unit if
 * they give one that was still missing, as in "4390 (MiB/s)". */
static bool read_unit_and_remark(char *text, unit *given) {
    char *end = text + strcspn(text, ",;(");
    if (*end == '(' && end > text && end[-1] == '^') end += 1 + strcspn(end + 1, ",;("); /* s^(-1) */
    char *close = *end == '(' ? closing_parenthesis(end) : NULL;
    /* With no blank before it, the parenthesis of "2(3 + 4)" is a product that we do not read. */
    if (close && end == text && text[-1] != ' ' && numeral_starts(end + 1)) return false;
    if (!only_remark_follows(close ? close + 1 : end, close || end > text)) return false;
    *end = '\0';
    if (strcmp(text, "\u00d7") == 0) return unit_read("times", given);
    if (!unit_read(text, given)) return false;
    if (!close || given->kind != UNIT_NONE) return true;
    *end = ' ';
    *close = '\0';
    unit whole;
    if (unit_read(text, &whole) && (whole.kind != UNIT_THINGS || whole.scale != given->scale))
        *given = whole;
    else
        *end = '\0';
    return true;
}

static bool convert(unit given, const char *given_text, const char *asked_text, prediction *result,
                    problem *error) {
    unit asked;
    unit_read(asked_text, &asked);
    const bool other_kind = given.kind != UNIT_NONE && asked.kind != UNIT_NONE && given.kind != asked.kind;
    const bool other_per = given.per != PER_UNSAID && asked.per != PER_UNSAID && given.per != asked.per;
    if (other_kind || other_per)
        return problem_set(error,
                           "the answer is in \"%s\", but the question asks for %s; give it in that unit",
                           given_text, asked_text);
    /* A number without a unit is in the question's unit already, and a bare "k" only multiplies it. */
    result->value *= given.kind == UNIT_NONE ? given.scale : given.scale / asked.scale;
    const bool decimal_bytes = given.kind == UNIT_BYTES && fmod(given.scale, 1000) == 0;
    if (decimal_bytes && !*result->doubt)
        snprintf(result->doubt, sizeof result->doubt,
                 "kB, MB and GB are powers of 1000; if you meant powers of 1024, write KiB, MiB or GiB");
    return true;
}

/* A sheet of one's own asks for "372 * (ANSWER)", and any answer may stand there, with its working, unit and
 * remark. This blanks the factor and its parentheses, and returns it; or 1, if the text has another form. */
static double take_factor(char *text) {
    numeral factor;
    if (!numeral_starts(text) || !numeral_read(text, &factor) || skip_working(text) != text) return 1;
    char *open = text + factor.length + strspn(text + factor.length, " ");
    size_t length = 0;
    if (*open != '*' && read_symbol(open, true, &length) != '*') return 1;
    open += *open == '*' ? 1 : length;
    open += strspn(open, " ");
    char *close = *open == '(' ? closing_parenthesis(open) : NULL;
    if (!close || !strchr(",;(", close[1 + strspn(close + 1, " .")])) return 1;
    memset(text, ' ', (size_t)(open - text) + 1);
    *close = ' ';
    return factor.value;
}

bool prediction_read(const char *text, const char *asked_unit, prediction *result, problem *error) {
    *result = (prediction){0};
    char plain[MAX_FORMULA_BYTES] = "", formula[MAX_FORMULA_BYTES] = "";
    respell(text, plain);
    const double factor = take_factor(plain);
    doubt_named_steps(plain, result);
    char *unit_text = rewrite_arithmetic(skip_preamble(plain), formula, result, error);
    if (!unit_text) return false;
    unit given;
    if (!*formula || !read_unit_and_remark(unit_text, &given) ||
        !formula_evaluate(formula, &(formula_inputs){0}, &result->value, error) || !isfinite(result->value))
        return problem_set(error, "\"%s\" is not a number; %s", text, EXAMPLES);
    result->value *= factor;
    return convert(given, unit_text, asked_unit, result, error);
}
