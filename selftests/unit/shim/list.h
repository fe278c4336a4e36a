/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's circular lists. */
#ifndef SHIM_LIST_H
#define SHIM_LIST_H

struct list_head {
	struct list_head *next, *prev;
};

static inline void INIT_LIST_HEAD(struct list_head *head)
{
	*head = (struct list_head){ head, head };
}

static inline bool list_empty(const struct list_head *head)
{
	return head->next == head;
}

static inline void list_add_tail(struct list_head *node, struct list_head *head)
{
	*node = (struct list_head){ .next = head, .prev = head->prev };
	node->prev->next = node;
	head->prev = node;
}

static inline void list_del_init(struct list_head *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
	INIT_LIST_HEAD(node);
}

#define list_del	list_del_init

#define shim_entry(node, like, member)	container_of(node, typeof(*(like)), member)

/* Unlike the kernel's, these never take the head for an entry, which UBSan would report. */
#define list_for_each_entry(entry, head, member)					\
	for (struct list_head *at = (head)->next;					\
	     at != (head) && ((entry) = shim_entry(at, entry, member)); at = at->next)

#define list_for_each_entry_safe(entry, spare, head, member)				\
	for (struct list_head *at = (head)->next, *after = at->next;			\
	     at != (head) && ((spare) = shim_entry(at, entry, member), (entry) = (spare)); \
	     at = after, after = at->next)

#endif
