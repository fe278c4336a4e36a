/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A client of amdgpu that submits jobs which do nothing. That is enough for amdgpu to
 * record the process, give it a VMID and count its engine time. Errors are negative errnos.
 */
#ifndef DRM_CLIENT_H
#define DRM_CLIENT_H

#include <linux/types.h>
#include <stdbool.h>

struct drm_submitter {
	int fd;			/* of the render node; closing it frees everything */
	unsigned int pasid;
	__u32 context, buffer;
	__u64 last_job;	/* 0 before the context's first */
};

int drm_client_pasid(int fd);
int drm_client_open(struct drm_submitter *client, int fd);
int drm_client_submit(struct drm_submitter *client);
bool drm_client_idle(const struct drm_submitter *client);

#endif
