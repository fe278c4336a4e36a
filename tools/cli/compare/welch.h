/* SPDX-License-Identifier: GPL-2.0 */
/* Welch's t-test: do two samples, whose variances may differ, have the same mean? */
#ifndef WELCH_H
#define WELCH_H

#define CONFIDENCE_PERCENT	95

/* A long double holds any 64-bit count. */
struct sample {
	long double mean;
	long double squares;	/* the sum of the squared distances from the mean */
	long n;
};

struct welch {
	double p_value;		/* two-sided */
	double margin;		/* half the confidence interval of the difference of the means */
};

void sample_add(struct sample *sample, long double value);
double sample_stddev(const struct sample *sample);
struct welch welch_test(const struct sample *a, const struct sample *b);

#endif
