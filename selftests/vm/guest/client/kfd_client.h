/* SPDX-License-Identifier: GPL-2.0 */
/* A client of KFD with one queue, for which MES gives the process a VMID. */
#ifndef KFD_CLIENT_H
#define KFD_CLIENT_H

int kfd_client_open(int render_fd);

#endif
