// SPDX-License-Identifier: GPL-2.0
/* The blocks: their instances, their counters, and the events computed from them. */
#include "lib/audit.h"
#include "lib/fixture.h"

PMU_FIXTURE(blocks);

/* An event of each block, by its PMU and emulator names.  None counts between loads. */
static const char *const typical[NR_KNOWN_BLOCKS][2] = {
	[GL2C] = { "ea_rdreq", "EA_RDREQ" },
	[GRBM] = { "grbm_spi_busy", "SPI_BUSY" },
	[SQ] = { "sq_insts_valu", "INSTS_VALU" },
	[SQG] = { "sqg_items", "ITEMS" },
	[GL2A] = { "gl2a_busy", "BUSY" },
	[GL1C] = { "gl1c_req", "REQ" },
	[TCP] = { "tcp_req", "REQ" },
	[TA] = { "ta_busy", "BUSY" },
};

static u64 typical_truth(enum block b)
{
	return gpu_truth(text("%s %s", block_name(b), typical[b][1]));
}

TEST_F(blocks, all_count_together)
{
	u64 before[NR_KNOWN_BLOCKS] = {};
	int fd[NR_KNOWN_BLOCKS];

	NEEDS_LOAD();
	for (int b = 0; b < NR_KNOWN_BLOCKS; b++) {
		fd[b] = pmu_has_block(b) ? event_open(typical[b][0]) : -1;
		if (emulated())
			before[b] = typical_truth(b);
	}
	some_load();
	for (int b = 0; b < NR_KNOWN_BLOCKS; b++) {
		if (fd[b] < 0) {
			TH_LOG("this GPU's PMU has no %s block", block_name(b));
			continue;
		}
		EXPECT_GT(event_count(fd[b]), 0)
			TH_LOG("%s", typical[b][0]);
		if (emulated())
			EXPECT_EQ(typical_truth(b) - before[b], event_count(fd[b]));
	}
}

static u64 part_truth(enum block b, int position)
{
	return gpu_truth(text("%s %s %d", block_name(b), typical[b][1], position));
}

static void count_parts(struct __test_metadata *_metadata, enum block b)
{
	int positions[MAX_INSTANCES], fd[MAX_INSTANCES], count = pmu_instances(b, positions);
	int whole = event_open(text("%s,disabled", typical[b][0]));
	u64 before[MAX_INSTANCES], sum = 0;

	for (int i = 0; i < count; i++) {
		fd[i] = event_join(text("%s,%s", typical[b][0], instance_term(positions[i])),
				   whole);
		if (emulated())
			before[i] = part_truth(b, positions[i]);
	}
	event_ioctl(whole, PERF_EVENT_IOC_ENABLE, 0);
	some_load();
	event_ioctl(whole, PERF_EVENT_IOC_DISABLE, 0);

	for (int i = 0; i < count; i++) {
		sum += event_count(fd[i]);
		if (emulated())
			EXPECT_EQ(part_truth(b, positions[i]) - before[i], event_count(fd[i]));
		close(fd[i]);
	}
	EXPECT_GT(sum, 0);
	EXPECT_EQ(event_count(whole), sum)
		TH_LOG("%s", typical[b][0]);
	close(whole);
}

TEST_F(blocks, the_parts_add_up_to_the_whole)
{
	NEEDS_LOAD();
	event_open("lost_ns");
	for (int b = 0; b < NR_KNOWN_BLOCKS; b++)
		if (pmu_has_block(b))
			count_parts(_metadata, b);
}

TEST_F(blocks, levels_are_added_up)
{
	struct audit a[3];

	NEEDS_EMULATOR();
	/* This event takes counter 0, so the gauge's pair has to go elsewhere. */
	audit_open(&a[0], "sq_insts_valu", "mixed");
	audit_open(&a[1], "sq_level_waves", "mixed");
	audit_open(&a[2], pmu_has("events/sqg_level_wgp_active") ? "sqg_level_wgp_active" :
			  "sqg_level_waves", "mixed");
	for (int i = 0; i < 3; i++)
		event_ioctl(a[i].fd, PERF_EVENT_IOC_RESET, 0);
	for (int i = 0; i < 3; i++)
		a[i].origin = gpu_truth_of(a[i].spec);

	gpu_load("mixed");
	for (int i = 0; i < 3; i++) {
		EXPECT_TRUE(audit_exact(&a[i]));
		EXPECT_GT(a[i].count, 0);
	}
}

/* The emulated GPU flags such a select on an odd counter. */
TEST_F(blocks, high_sq_selects_take_even_counters)
{
	int leader, fd[4];
	u64 before[4];

	NEEDS_EMULATOR();
	leader = event_open("sq_waves,disabled");
	event_join("sq_insts_valu", leader);
	event_join("sq_insts_salu", leader);
	for (int i = 0; i < 4; i++) {
		fd[i] = event_join(text("block=2,event=%d", 474 + i), leader);
		before[i] = gpu_truth(text("sq %d", 474 + i));
	}
	EXPECT_EQ(-EINVAL, event_try("block=2,event=478", leader));
	event_join("block=2,event=473", leader);

	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	gpu_load("mixed ms=5");
	for (int i = 0; i < 4; i++) {
		EXPECT_GT(event_count(fd[i]), 0);
		EXPECT_EQ(gpu_truth(text("sq %d", 474 + i)) - before[i], event_count(fd[i]));
	}
}

static u64 bucket_bytes(const char *direction, bool compressed)
{
	bool large = pmu_has("events/ea_rdreq_256b");
	u64 bytes = 0;

	if (!large && same(direction, "WR"))
		return 32 * (gpu_truth("gl2c EA_WRREQ") - gpu_truth("gl2c EA_WRREQ_64B")) +
		       64 * gpu_truth("gl2c EA_WRREQ_64B");
	for (int size = compressed ? 128 : 32; size <= (large ? 256 : 128);
	     size += large ? size : 32)
		bytes += size * gpu_truth(text("gl2c EA_%sREQ_%s%dB", direction,
					       compressed ? "COMPRESSED_" : "", size));
	return bytes;
}

TEST_F(blocks, bytes_weigh_the_size_buckets)
{
	static const char *const names[] = {
		"read_bytes", "write_bytes", "read_bytes_compressed", "write_bytes_compressed"
	};

	NEEDS_EMULATOR();
	for (int i = 0; i < (pmu_has("events/read_bytes_compressed") ? 4 : 2); i++) {
		const char *direction = i % 2 ? "WR" : "RD";
		u64 before = bucket_bytes(direction, i / 2);
		int fd = event_open(names[i]);

		gpu_load("mixed");
		EXPECT_GT(event_count(fd), 0);
		EXPECT_EQ(bucket_bytes(direction, i / 2) - before, event_count(fd))
			TH_LOG("%s", names[i]);
		close(fd);
	}
}

TEST_F(blocks, a_gibibyte_read_is_a_gibibyte)
{
	int fd;

	NEEDS_EMULATOR();
	fd = event_open("read_bytes");
	gpu_load("stream mib=1024");
	/* The load makes two requests beyond its data. */
	EXPECT_LE(event_count(fd) - BIT(30), 2 * 256);
}

TEST_F(blocks, bytes_share_counters_with_their_parts)
{
	int leader = event_open("read_bytes,disabled");

	EXPECT_GE(event_try("ea_rdreq_32b", leader), 0);
	EXPECT_GE(event_try("ea_rdreq_128b", leader), 0);
	EXPECT_EQ(-EINVAL, event_try("hit", leader));
}

TEST_F(blocks, traffic_and_hit_rate_fit_one_pass)
{
	struct group_reading r;
	u64 read, written;
	int leader;

	NEEDS_EMULATOR();
	leader = event_open("mem_read_bytes,group");
	event_join("mem_write_bytes", leader);
	event_join("hit", leader);
	event_join("miss", leader);
	read = gpu_truth("gl2c EA_RDREQ_DRAM_32B");
	written = gpu_truth("gl2c EA_WRREQ_DRAM_32B");
	gpu_load("mixed");

	r = group_read(leader);
	EXPECT_EQ(r.enabled, r.running);
	EXPECT_GT(r.member[1].value, 0);
	EXPECT_EQ(32 * (gpu_truth("gl2c EA_RDREQ_DRAM_32B") - read), r.member[0].value);
	EXPECT_EQ(32 * (gpu_truth("gl2c EA_WRREQ_DRAM_32B") - written), r.member[1].value);
}

TEST_HARNESS_MAIN
