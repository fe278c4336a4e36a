// SPDX-License-Identifier: GPL-2.0
/* The control protocol, and the figures that it reports. */
#include "fixture.h"

#define NOT_A_NUMBER	"the value is not a number in range"
#define GET_USAGE	"usage: get KEY | instances BLOCK | accesses BLOCK | reg DWORD_OFFSET | vmids PASID"
#define NOT_AN_OWNER	"is neither pasid=N nor vmid=N, in range"
#define NOT_A_PC	"neither slots=0 to 100 in first place, nor a PC of up to 48 bits"
#define BAD_OPTION	"unknown option or value out of range: "

FIXTURE_VARIANT_ADD(gpu, rx9070) { "rx9070" };

/* Each switch, its default, and another value. */
static const char *const switches[][3] = {
	{ "numbering", "amd", "soc24" },	{ "width", "64", "48" },
	{ "sq_overflow", "wrap", "saturate" },	{ "sq_write_counting", "1", "0" },
	{ "select_clears", "0", "1" },		{ "stale_read", "0", "1" },
	{ "absent_gl2c", "zero", "alias" },	{ "ignore_writes", "0", "1" },
	{ "gated", "0", "1" },			{ "all_ones", "0", "1" },
	{ "index_glitch", "0", "3" },		{ "preset", "0", "18446744073709551615" },
	{ "discovery_gl2c", "32", "0" },	{ "gl2c_fused", "0x0", "0xf0" },
	{ "arrays_fused", "0x0", "0x2" },	{ "perfmon_clock", "1", "0" },
	{ "broadcast_read", "first", "sum" },	{ "select_disturbs", "0", "1" },
	{ "select_deferred", "0", "1" },	{ "gl2c_window", "forced", "always" },
	{ "sq_window", "forced", "opt_in" },	{ "shared_index", "0", "10" },
	{ "ignore_strobe", "0", "1" },		{ "needs_profile", "0", "1" },
	{ "gated_blocks", "0x0", "0x400000000ff" },	{ "gfxoff_stuck", "0", "1" },
	{ "spi_window", "forced", "busy_only" },	{ "memory_window", "forced", "always" },
	{ "graphics_window", "forced", "no_latch" }, { "cb_sticks", "0", "until_reset" },
	{ "compute_pipe", "0", "3" },		{ "cfg_running_read", "live", "torn" },
	{ "cfg_compare", "0", "65535" },	{ "gcvml2_totals", "1", "0" },
	{ "rlc_control", "cp", "own" },		{ "gcea_se_index", "global", "engine" },
	{ "sq_mask", "honoured", "ignored" },	{ "sqg_mask", "honoured", "ignored" },
	{ "mask_reach", "0x0", "0xf1" },	{ "mask_cycles", "0", "1" },
	{ "mask_lag_us", "0", "500" },		{ "mes_vmids", "keep", "rotate" },
	{ "mes_clears", "0", "1" },		{ "vmid_swap", "0", "7" },
	{ "wave_answers", "mostly", "never" },	{ "wave_silence", "any", "ids" },
	{ "empty_slots", "zero", "stale" },	{ "wave_refill", "0", "3" },
	{ "wave_pc", "exact", "ahead" },	{ "wave_bitmaps", "valid", "nothing" },
	{ "gated_simd", "answers", "hangs" },
	{ "sdma_gating", "0", "1" },		{ "sdma_engines", "2", "1" },
	{ "backends_fused", "0x0", "0x20" },
};

/* Each command, and the error that it earns. */
static const char *const bad_commands[][2] = {
	{ "", "usage: PCI COMMAND [ARGUMENT...]" },
	{ "LOAD spin", "unknown command LOAD" },
	{ "%s%n", "unknown command %s%n" },
	{ "stop now", "now " NOT_AN_OWNER },
	{ "stop 1 2 3 4 5 6 7 8 9 10 11 12", "usage: stop [OWNER]" },
	{ "violations 0", "usage: violations" },
	{ "foreign", "usage: foreign start|stop|reset|perfcounter_stop" },
	{ "foreign pause", "usage: foreign start|stop|reset|perfcounter_stop" },
	{ "load", "usage: load KIND [OPTION=N...]" },
	{ "load spin opt_in=2", BAD_OPTION "opt_in=2" },
	{ "set broadcast_read 1", "broadcast_read: the value must be first, zero or sum" },
	{ "load light", "unknown kind of load light" },
	{ "load mixed mib=1", "only stream and copy take mib" },
	{ "load spin ms=0", BAD_OPTION "ms=0" },
	{ "load spin ms=", BAD_OPTION "ms=" },
	{ "load spin ms=-1", BAD_OPTION "ms=-1" },
	{ "load spin ms=5s", BAD_OPTION "ms=5s" },
	{ "load spin ms=86400001", BAD_OPTION "ms=86400001" },
	{ "load spin 5", BAD_OPTION "5" },
	{ "load stream mib=0", BAD_OPTION "mib=0" },
	{ "load stream mib=0x40000001", BAD_OPTION "mib=0x40000001" },
	{ "load stream mib=99999 ms=1",
	  "faster than one request per clock and instance; give it more ms" },
	{ "load mixed instances=0", "instances must name GL2C instances that are present" },
	{ "load mixed instances=0x100000001",
	  "instances must name GL2C instances that are present" },
	{ "truth gl2c", "usage: truth BLOCK SELECT[,SELECT...] [INSTANCE] [pasid=N|vmids=MASK]" },
	{ "truth sq 4 vmid=1", BAD_OPTION "vmid=1" },
	{ "truth sq 4 vmids=0x10000", BAD_OPTION "vmids=0x10000" },
	{ "truth sq 4 pasid=1 vmids=1", BAD_OPTION "vmids=1" },
	{ "load spin pasid=0", BAD_OPTION "pasid=0" },
	{ "load spin vmid=16", BAD_OPTION "vmid=16" },
	{ "waves pasid=65536 slots=1", "pasid=65536 " NOT_AN_OWNER },
	{ "waves vmid=0 slots=101", "slots=101: " NOT_A_PC },
	{ "waves vmid=0 0x1000000000000", "0x1000000000000: " NOT_A_PC },
	{ "waves vmid=0 slots=90 4:0", "4: a weight is from 1 to 1000000" },
	{ "waves vmid=0 4:1:godot",
	  "4: WAIT is none, load, store, lds, scalar, export, sample, barrier or trap" },
	{ "resident 4 4", "usage: resident [OWNER] [PC]" },
	{ "mes map 0", "usage: mes map|unmap PASID" },
	{ "mes unmap 7", "PASID 7 is not mapped" },
	{ "get vmids 0", "0 is not a PASID" },
	{ "truth gl2c 1,", "gl2c has no select " },
	{ "truth gl2c 1,2,3,4,5,6,7,8,9", "at most 8 selects fit" },
	{ "truth gds 1", "this chip has no gds" },
	{ "set sq_window always", "sq_window: the value must be forced or opt_in" },
	{ "set sdma_engines 3", "sdma_engines: " NOT_A_NUMBER },
	{ "set backends_fused 0xffff",
	  "backends_fused: the mask must name some, but not all, of the chip's render backends" },
	{ "truth tcc 1", "unknown block tcc" },
	{ "truth gl2c NONSENSE", "gl2c has no select NONSENSE" },
	{ "truth gl2c 1024", "gl2c has no select 1024" },
	{ "truth gl2c 0x100000001", "gl2c has no select 0x100000001" },
	{ "truth gl2c 1 32", "gl2c has no instance 32" },
	{ "truth gl2c 1 0x100000000", "gl2c has no instance 0x100000000" },
	{ "truth gl2c 1 first", "gl2c has no instance first" },
	{ "truth sq 2 1", "sq has no instance 1" },
	{ "get", "usage: get KEY" },
	{ "get colour", "unknown key colour" },
	{ "get busy now", "now " NOT_AN_OWNER },
	{ "get gfxoff now", GET_USAGE },
	{ "get reg", GET_USAGE },
	{ "get reg 0x20000", "no register at dword offset 0x20000" },
	{ "get instances tcc", "unknown block tcc" },
	{ "set width", "usage: set SWITCH VALUE" },
	{ "set colour red", "colour: unknown switch" },
	{ "set width 32", "width: the value must be 64 or 48" },
	{ "set gated 2", "gated: the value must be 0 or 1" },
	{ "set preset -1", "preset: " NOT_A_NUMBER },
	{ "set preset 0x", "preset: " NOT_A_NUMBER },
	{ "set preset 18446744073709551616", "preset: " NOT_A_NUMBER },
	{ "set discovery_gl2c 0x100000000", "discovery_gl2c: " NOT_A_NUMBER },
	{ "set gl2c_fused 0xffffffff",
	  "gl2c_fused: the mask must name some, but not all, of the chip's GL2C instances" },
	{ "set arrays_fused 0x100",
	  "arrays_fused: the mask must name some, but not all, of the chip's shader arrays" },
};

TEST_F(gpu, switches_read_back)
{
	for (size_t i = 0; i < ARRAY_SIZE(switches); i++) {
		EXPECT_STREQ(format("ok %s", switches[i][1]), ctl("get %s", switches[i][0]));
		EXPECT_STREQ("ok", ctl("set %s %s", switches[i][0], switches[i][2]));
		EXPECT_STREQ(format("ok %s", switches[i][2]), ctl("get %s", switches[i][0]));
	}
}

TEST_F(gpu, bad_commands_are_refused_and_change_nothing)
{
	u64 state = ask("get state");

	ask("load spin ms=7");
	for (size_t i = 0; i < ARRAY_SIZE(bad_commands); i++)
		EXPECT_STREQ(format("error %s", bad_commands[i][1]), ctl("%s", bad_commands[i][0]));

	pass_ms(100);
	EXPECT_EQ(7 * CLOCKS_PER_MS, true_count(GRBM, GRBM_GUI_ACTIVE, 0));
	EXPECT_EQ(state, ask("get state"));
	for (size_t i = 0; i < ARRAY_SIZE(switches); i++)
		EXPECT_STREQ(format("ok %s", switches[i][1]), ctl("get %s", switches[i][0]));
}

TEST_F(gpu, long_word_gets_a_reply_that_fits)
{
	const char *reply = send_line(format("- get %04000d", 0));

	EXPECT_EQ(0, strncmp("error unknown key 000", reply, 21));
	EXPECT_LT(strlen(reply), 256);
}

TEST_F(gpu, line_names_its_gpu)
{
	bench_add_gpu("navi33");
	EXPECT_STREQ("ok rx9070", send_line("- get chip"));
	EXPECT_STREQ("ok rx9070", send_line("0000:00:04.0 get chip"));
	EXPECT_STREQ("ok navi33", send_line(" 0000:00:05.0\tget  chip\r"));
	EXPECT_STREQ("error no emulated GPU at 0000:00:06.0", send_line("0000:00:06.0 get chip"));
	EXPECT_STREQ("error usage: PCI COMMAND [ARGUMENT...]", send_line(""));

	EXPECT_STREQ("ok", send_line("0000:00:05.0 load spin"));
	EXPECT_EQ(0, ask("get busy"));
}

TEST_F(gpu, stop_ends_the_load)
{
	ask("load spin ms=100");
	pass_ms(3);
	EXPECT_EQ(1, ask("get busy"));
	ask("stop");
	EXPECT_EQ(0, ask("get busy"));
	pass_ms(3);
	ask("stop");
	EXPECT_EQ(3 * CLOCKS_PER_MS, true_count(GRBM, GRBM_GUI_ACTIVE, 0));
}

TEST_F(gpu, truth_takes_several_selects)
{
	u64 hit, select_25;

	run_load("mixed", 1);
	hit = ask("truth gl2c HIT 3");
	select_25 = ask("truth gl2c 25 3");
	EXPECT_STREQ(format("ok %llu 0 %llu", hit, select_25), ctl("truth gl2c HIT,0,25 3"));
}

TEST_F(gpu, truth_does_not_depend_on_when_it_was_asked_for)
{
	bench_add_gpu("rx9070");
	for (int i = 0; i < 50; i++) {
		const char *load = i % 2 ? "load stream ms=3" : "load heavy ms=1";

		ask("%s", load);
		send_line(format("0000:00:05.0 %s", load));
		pass_ms(2);
		ASSERT_NE(0, ask("truth gl2c HIT"));
	}
	EXPECT_STREQ(format("ok %llu", ask("truth gl2c HIT")),
		     send_line("0000:00:05.0 truth gl2c HIT"));
}

TEST_F(gpu, largest_load_does_not_overflow)
{
	run_load("stream mib=0x40000000", 86400000);
	EXPECT_EQ(BIT(50) / 256 + 2, ask("truth gl2c EA_RDREQ"));
	EXPECT_EQ(86400000 * CLOCKS_PER_MS, true_count(GRBM, GRBM_GUI_ACTIVE, 0));
}

TEST_F(gpu, accesses_are_counted_but_peeks_are_not)
{
	program(SQ, 0, SQ_WAVES);
	wr(SQ_CTRL, 0x55);
	rd(GRBM_STATUS);
	rd(CONFIG_MEMSIZE);
	EXPECT_EQ(0x55, ask("get reg %#x", SQ_CTRL));
	EXPECT_EQ(0, ask("get reg %#x", blocks[GL2C].low[0]));
	EXPECT_EQ(1, ask("get reads"));
	EXPECT_EQ(2, ask("get writes"));
	EXPECT_EQ(1, ask("get select_writes"));

	/* SetSoftMinByFreq, then GetSmuVersion. */
	wr(SMU_MESSAGE, 0x19);
	wr(SMU_MESSAGE, 0x02);
	EXPECT_EQ(1, ask("get clock_requests"));
}

TEST_F(gpu, state_covers_all_that_must_be_put_back)
{
	static const u32 registers[] = {
		GRBM_GFX_INDEX, MGCG_OVERRIDE, CP_PERFMON_CNTL, SQ_CTRL, SQ_CTRL2, SQG_CTRL,
		SQG_CTRL2, 0xdb86, 0xd841, 0xd9ce, 0xd9d7, 0xdb96, 0xdba6, 0xdb45, 0xdac2,
		0xde32, 0xdcc0, 0xdd37, 0xdd38, 0xc96,
	};
	u64 state = ask("get state");

	for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
		u32 value = rd(registers[i]);

		wr(registers[i], 1);
		EXPECT_NE(state, ask("get state"));
		wr(registers[i], value);
		EXPECT_EQ(state, ask("get state"));
	}

	/* Down to one SIMD of one WGP. */
	wr(GRBM_GFX_INDEX, index_of(SQ, 31) + 3);
	program(SQ, 0, SQ_WAVES);
	wr(GRBM_GFX_INDEX, BROADCAST);
	EXPECT_NE(state, ask("get state"));
}

TEST(unsupported_chip_has_no_counters)
{
	static const char *const commands[] = {
		"load spin", "truth gl2c 1", "set gated 1", "foreign start",
	};

	bench_open("unsupported");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		EXPECT_STREQ("error this chip's counters are not modelled", ctl("%s", commands[i]));
	EXPECT_STREQ("ok 0x0", ctl("get instances gl2c"));
	EXPECT_STREQ("ok unsupported", ctl("get chip"));
}

TEST_HARNESS_MAIN
