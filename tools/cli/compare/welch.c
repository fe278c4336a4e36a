// SPDX-License-Identifier: GPL-2.0
#include <float.h>
#include <math.h>

#include "welch.h"

#define MAX_TERMS	10000
#define MAX_STEPS	50
#define PRECISION	(500 * DBL_EPSILON)

/* Welford's method, which loses nothing when the spread is small beside the mean. */
void sample_add(struct sample *sample, long double value)
{
	long double distance = value - sample->mean;

	sample->mean += distance / ++sample->n;
	sample->squares += distance * (value - sample->mean);
}

/* NAN for fewer than two values. */
double sample_stddev(const struct sample *sample)
{
	return sample->n < 2 ? NAN : sqrtl(sample->squares / (sample->n - 1));
}

static double log_beta(double a, double b)
{
	return lgammal(a) + lgammal(b) - lgammal((long double)a + b);
}

/*
 * The regularised incomplete beta function of @x, where @y is 1 - @x.  This is its continued
 * fraction (DLMF 8.17.22) by Lentz's method, which converges quickly on one side of the mean.
 */
static double incomplete_beta(double a, double b, double x, double y)
{
	double fraction = 1, upper = 1, lower = 0;

	if (x > (a + 1) / (a + b + 2) && y <= (b + 1) / (a + b + 2))
		return 1 - incomplete_beta(b, a, y, x);

	for (int i = 1; i < MAX_TERMS; i++) {
		int m = i / 2;
		double term = x * (i % 2 ? -(a + m) * (a + b + m) : m * (b - m)) /
			      ((a + i - 1) * (a + i));

		upper = 1 + term / upper;
		lower = 1 / (1 + term * lower);
		fraction *= upper * lower;
		if (i % 2 && fabs(upper * lower - 1) < PRECISION)
			break;
	}
	return exp(a * log(x) + b * log(y) - log_beta(a, b)) / (a * fraction);
}

/* The chance that Student's t is further than @t from zero. */
static double tails(double t, double freedom)
{
	return incomplete_beta(freedom / 2, 0.5, 1 / (1 + t * t / freedom),
			       1 / (1 + freedom / (t * t)));
}

static double density(double t, double freedom)
{
	return exp(-(freedom + 1) / 2 * log1p(t * t / freedom) - log_beta(freedom / 2, 0.5)) /
	       sqrt(freedom);
}

/* The t whose tails have this @chance.  They are convex, so Newton's method rises to it. */
static double critical_t(double chance, double freedom)
{
	double t = 1, step = 1;

	for (int i = 0; i < MAX_STEPS && step > sqrt(PRECISION); i++) {
		step = (tails(t, freedom) - chance) / (2 * density(t, freedom));
		t += step;
	}
	return t;
}

/* Each sample needs two values. */
struct welch welch_test(const struct sample *a, const struct sample *b)
{
	long double of_a = a->squares / (a->n - 1) / a->n, of_b = b->squares / (b->n - 1) / b->n;
	long double variance = of_a + of_b, difference = b->mean - a->mean;
	double freedom;

	if (!variance)
		return (struct welch){ .p_value = !difference };

	freedom = variance * variance / (of_a * of_a / (a->n - 1) + of_b * of_b / (b->n - 1));
	return (struct welch) {
		.p_value = tails(difference / sqrtl(variance), freedom),
		.margin = critical_t(1 - CONFIDENCE_PERCENT / 100.0, freedom) * sqrtl(variance),
	};
}
