// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "formula.h"

static long double combine(enum operation operation, long double a, long double b)
{
	switch (operation) {
	case OP_ADD:
		return a + b;
	case OP_SUBTRACT:
		return a - b;
	case OP_MULTIPLY:
		return a * b;
	case OP_DIVIDE:
		return b ? a / b : 0;
	case OP_MAX:
		return max(a, b);
	default:
		return min(a, b);
	}
}

struct formula_result formula_evaluate(const struct formula *formula,
				       const struct formula_values *values)
{
	long double stack[MAX_STEPS + 1], *top = stack;
	struct formula_result result = {};

	*top = 0;
	for_each_step(step, formula) {
		if (step->operation == OP_NUMBER) {
			*++top = step->number;
		} else if (step->operation == OP_EVENT) {
			*++top = values->event(values->context, step->index, step->how);
		} else if (step->operation == OP_VARIABLE) {
			*++top = values->variable[step->index];
		} else {
			if (step->operation == OP_DIVIDE && !*top && !result.zero)
				result.zero = formula->divisors + step->index;
			top--;
			*top = combine(step->operation, top[0], top[1]);
		}
	}
	/* A negative zero would be printed with its sign. */
	result.value = *top ?: 0;
	return result;
}

/* Is the formula one event's sum, times or over what is not an event? */
bool formula_only_scales(const struct formula *formula)
{
	int events = 0;

	for_each_step(step, formula) {
		switch (step->operation) {
		case OP_NUMBER:
		case OP_VARIABLE:
		case OP_MULTIPLY:
			break;
		case OP_EVENT:
			events += step->how == REDUCE_SUM ? 1 : 2;
			break;
		case OP_DIVIDE:
			if (step[-1].operation == OP_NUMBER || step[-1].operation == OP_VARIABLE)
				break;
			return false;
		default:
			return false;
		}
	}
	return events == 1;
}
