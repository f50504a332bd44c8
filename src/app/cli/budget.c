#include "cli/budget.h"

#include "support/numbers.h"
#include "support/spelling.h"

bool read_budget(const invocation *call, int64_t *budget_bytes, problem *error) {
    const char *const text = option_value(call, "budget");
    *budget_bytes = -1;
    if (!text || parse_integer(text, 0, INT64_MAX, budget_bytes, error)) return true;
    problem_append(error, "; give bytes, such as 20MB or 512KiB");
    return problem_prefix(error, "--budget: ");
}

bool check_budget(const invocation *call, int64_t budget_bytes, budget_claim worst, problem *error) {
    if (budget_bytes < 0) return true;
    const uint64_t budget = (uint64_t)budget_bytes;
    if (worst.bytes <= budget && worst.warnings->scene_incomplete)
        return problem_set(error,
                           "--budget: a part of \"%s\" is missing, so its bill is too low to pass a budget; "
                           "mend what the warnings name",
                           worst.scene);
    if (worst.bytes > budget)
        return problem_set(
            error, "over budget: frame %u moves %s (%s bytes), which is %s more than the budget of %s",
            worst.frame, format_bytes(worst.bytes).text, format_count(worst.bytes).text,
            format_bytes(worst.bytes - budget).text, format_bytes(budget).text);
    fprintf(call->text, "\nWithin the budget of %s, with %s to spare.\n", format_bytes(budget).text,
            format_bytes(budget - worst.bytes).text);
    return true;
}
