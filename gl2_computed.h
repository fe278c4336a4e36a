/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The events that the module computes.  The block field of their config is
 * GL2_BLOCK_COMPUTED.
 *
 * GL2_COMPUTED(id, number, name, flags, unit, description)
 *
 * number       the event field of the config.  Numbers are a user interface
 * flags        0, or INFERRED as in the event lists
 *
 * GL2_FORMULA(id, { GL2C event, weight }, ...)
 *
 * One way to compute an event, as a weighted sum.  A chip uses the first formula for
 * which it has every term.  lost_ns needs no counter, and has no formula.
 *
 * This list is included once for each use, with both macros defined by the includer,
 * so it has no guard.
 */

GL2_COMPUTED(LOST_NS, 0, "lost_ns", 0, "ns", "Time in which events were not counted")

GL2_COMPUTED(READ_BYTES, 1, "read_bytes", 0, "bytes",
	     "Uncompressed bytes read by L2, by the size buckets")
GL2_FORMULA(READ_BYTES, { "ea_rdreq_32b", 32 }, { "ea_rdreq_64b", 64 },
	    { "ea_rdreq_128b", 128 }, { "ea_rdreq_256b", 256 })
GL2_FORMULA(READ_BYTES, { "ea_rdreq_32b", 32 }, { "ea_rdreq_64b", 64 },
	    { "ea_rdreq_96b", 96 }, { "ea_rdreq_128b", 128 })

GL2_COMPUTED(WRITE_BYTES, 2, "write_bytes", 0, "bytes",
	     "Uncompressed bytes written by L2, by the size buckets")
GL2_FORMULA(WRITE_BYTES, { "ea_wrreq_32b", 32 }, { "ea_wrreq_64b", 64 },
	    { "ea_wrreq_128b", 128 }, { "ea_wrreq_256b", 256 })
/* Where there are two sizes, every write is 32 bytes and the larger are 32 more. */
GL2_FORMULA(WRITE_BYTES, { "ea_wrreq", 32 }, { "ea_wrreq_64b", 32 })

GL2_COMPUTED(READ_BYTES_COMPRESSED, 3, "read_bytes_compressed", 0, "bytes",
	     "Bytes of compressed blocks read by L2")
GL2_FORMULA(READ_BYTES_COMPRESSED, { "ea_rdreq_compressed_128b", 128 },
	    { "ea_rdreq_compressed_256b", 256 })

GL2_COMPUTED(WRITE_BYTES_COMPRESSED, 4, "write_bytes_compressed", 0, "bytes",
	     "Bytes of compressed blocks written by L2")
GL2_FORMULA(WRITE_BYTES_COMPRESSED, { "ea_wrreq_compressed_128b", 128 },
	    { "ea_wrreq_compressed_256b", 256 })

GL2_COMPUTED(MEM_READ_BYTES, 5, "mem_read_bytes", INFERRED, "bytes",
	     "Bytes that L2 read from local memory or the Infinity Cache (inferred)")
GL2_FORMULA(MEM_READ_BYTES, { "ea_rdreq_dram_32b", 32 })

GL2_COMPUTED(MEM_WRITE_BYTES, 6, "mem_write_bytes", INFERRED, "bytes",
	     "Bytes that L2 wrote to local memory or the Infinity Cache (inferred)")
GL2_FORMULA(MEM_WRITE_BYTES, { "ea_wrreq_dram_32b", 32 })
