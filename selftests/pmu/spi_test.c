// SPDX-License-Identifier: GPL-2.0
/*
 * SPI keeps each counter's high half below its low half.  The register above a low half
 * is the next counter's high half, which passes for the right one until a low half carries.
 */
#include "lib/fixture.h"

#define SPI_COUNTERS	6

/* Under this load, this event passes 2^32 on every instance, and the slow events do not. */
#define FAST_EVENT	"spi_ra_vgpr_simd_full_csn"
#define CARRY_LOAD	"heavy ms=600"

PMU_FIXTURE(spi);

/* The module reads only the low halves of these events, until one carries. */
static const char *const slow_events[SPI_COUNTERS] = {
	"spi_gs_busy", "spi_hs_wave", "spi_csgn_wave", "spi_csn_busy", "spi_csn_wave",
	"spi_ps0_wave",
};

static u64 truth(const char *event)
{
	return gpu_truth(text("spi %u", event_select(event)));
}

/* The first instance is the least busy one. */
static u64 least_truth(const char *event)
{
	return gpu_truth(text("spi %u 0", event_select(event)));
}

/* Fill the counters in order with one group, and compare each count of a load with the truth. */
static void expect_exact(struct __test_metadata *_metadata, const char *const *events,
			 const char *load)
{
	u64 before[SPI_COUNTERS];
	int fd[SPI_COUNTERS];

	for (int n = 0; n < SPI_COUNTERS; n++) {
		fd[n] = n ? event_join(events[n], fd[0]) :
			    event_open(text("%s,disabled", events[n]));
		before[n] = truth(events[n]);
	}
	event_ioctl(fd[0], PERF_EVENT_IOC_ENABLE, 0);
	gpu_load(load);

	for (int n = 0; n < SPI_COUNTERS; n++) {
		u64 happened = truth(events[n]) - before[n];

		EXPECT_GT(happened, 0);
		EXPECT_EQ(happened, event_count(fd[n]))
			TH_LOG("%s on counter %d", events[n], n);
	}
	for (int n = SPI_COUNTERS - 1; n >= 0; n--)
		close(fd[n]);
}

TEST_F(spi, has_six_counters)
{
	int leader = event_open(text("%s,disabled", slow_events[0]));

	EXPECT_EQ(SPI_COUNTERS, pmu_number("caps/spi_counters"));
	for (int n = 1; n < SPI_COUNTERS; n++)
		EXPECT_GE(event_try(slow_events[n], leader), 0);
	EXPECT_EQ(-EINVAL, event_try(FAST_EVENT, leader));
}

TEST_F(spi, every_counter_is_exact)
{
	NEEDS_EMULATOR();
	expect_exact(_metadata, slow_events, "mixed");
}

/* One counter carries at a time, so neither neighbour's high half can pass for its own. */
TEST_F(spi, each_counter_carries_into_its_own_high_half)
{
	NEEDS_EMULATOR();
	for (int n = 0; n < SPI_COUNTERS; n++) {
		u64 before = least_truth(FAST_EVENT);
		const char *events[SPI_COUNTERS];

		memcpy(events, slow_events, sizeof(events));
		events[n] = FAST_EVENT;
		expect_exact(_metadata, events, CARRY_LOAD);
		EXPECT_GT(least_truth(FAST_EVENT) - before, BIT(32));
	}
}

TEST_F(spi, slow_events_carry_too)
{
	NEEDS_EMULATOR();
	gpu_set("preset", "0xffffff00");
	expect_exact(_metadata, slow_events, "mixed");
}

TEST_HARNESS_MAIN
