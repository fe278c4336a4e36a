// SPDX-License-Identifier: GPL-2.0
#include <amdgpu-gl2.h>
#include <string.h>

#include "cdna.h"

/* How a name begins on CDNA and on RDNA.  The first that fits is taken. */
static const struct twin {
	const char *cdna, *rdna;
} twins[] = {
	{ "TCC_EA0_", "GL2C_EA_" },
	{ "TCC_EA1_", "GL2C_EA_" },
	{ "TCC_STREAMING_REQ", "GL2C_STREAM_REQ" },
	{ "TCC_", "GL2C_" },
	{ "TCA_", "GL2A_" },
	{ "TCP_TCC_READ_REQ_LATENCY", "TCP_GL1_READ_LATENCY" },
	{ "TCP_TCC_WRITE_REQ_LATENCY", "TCP_GL1_WRITE_LATENCY" },
	{ "TCP_TCC_READ_REQ", "TCP_GL1_REQ_READ" },
	{ "TCP_TCC_WRITE_REQ", "TCP_GL1_REQ_WRITE" },
	{ "TCP_TCC_ATOMIC_WITH_RET_REQ", "TCP_GL1_REQ_ATOMIC_WITH_RET" },
	{ "TCP_TCC_ATOMIC_WITHOUT_RET_REQ", "TCP_GL1_REQ_ATOMIC_WITHOUT_RET" },
	{ "TCP_TCC_", "TCP_GL1_" },
	{ "WriteSize", "WRITE_SIZE" },
};

static const struct twin *twin_of(const char *name)
{
	for (const struct twin *twin = twins; twin < twins + ARRAY_SIZE(twins); twin++)
		if (!strncasecmp(name, twin->cdna, strlen(twin->cdna)))
			return twin;
	return NULL;
}

bool is_cdna_name(const char *name)
{
	return twin_of(name);
}

/* Say what RDNA has for @name, which may be a pattern.  Returns false for a name not CDNA's. */
bool cdna_hint(const char *name, char *hint, size_t size)
{
	const struct twin *twin = twin_of(name);
	char rdna[GL2_NAME_SIZE];

	if (!twin)
		return false;
	format_to(rdna, sizeof(rdna), "%s%s", twin->rdna, name + strlen(twin->cdna));
	if (gl2_name_is_known(rdna) || strpbrk(rdna, "*?") || !name[strlen(twin->cdna)])
		format_to(hint, size, "that is CDNA's name, and its twin on RDNA is %s", rdna);
	else
		format_to(hint, size,
			  "that is CDNA's name, and RDNA has no twin; see amdgpu-gl2 list '%s*'",
			  twin->rdna);
	return true;
}
