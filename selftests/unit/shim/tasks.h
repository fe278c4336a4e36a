/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Time, locks and one kernel thread.
 *
 * The test and the thread take turns, so every run is the same.  The thread runs only while
 * the test sleeps, and can be preempted wherever it enables interrupts.  The clock moves only
 * through shim_spend(), and when both of them sleep.
 */
#ifndef SHIM_TASKS_H
#define SHIM_TASKS_H

/**
 * struct shim - the machine
 * @now: the clock
 * @irqs_off: interrupts are disabled
 * @in_nmi: set by a test, to stand for an NMI
 * @starved: set by a test, to keep the thread from running
 * @assertions: how many times lockdep_assert_held() has been called
 * @on_time: called with each step of the clock
 * @on_lock: called at each assertion of a lock, and before each release of a spinlock
 * @on_unlock: called after each release of a spinlock
 */
struct shim {
	u64 now;
	bool irqs_off;
	bool in_nmi;
	bool starved;
	u64 assertions;
	void (*on_time)(u64 ns);
	void (*on_lock)(void);
	void (*on_unlock)(void);
};

extern struct shim shim;

/* Keep the CPU for so long. */
void shim_spend(u64 ns);
/* Sleep for so long. */
void shim_sleep(u64 ns);
/* For the test: sleep until the thread next enables interrupts or sleeps, or until @deadline. */
void shim_step(u64 deadline);
bool shim_in_thread(void);
bool shim_has_thread(void);

typedef s64 ktime_t;

#define HZ			1000
#define NSEC_PER_JIFFY		(NSEC_PER_SEC / HZ)
#define HRTIMER_MODE_REL	0
#define ns_to_ktime(ns)		((ktime_t)(ns))
#define usleep_range(us, ...)	shim_sleep((us) * NSEC_PER_USEC)
#define udelay(us)		shim_spend((us) * NSEC_PER_USEC)

static inline u64 ktime_get_raw_fast_ns(void)
{
	return shim.now;
}

/* There is one CPU. */
#define READ_ONCE(x)			(x)
#define WRITE_ONCE(x, value)		((x) = (value))
#define smp_store_mb			WRITE_ONCE /* no other CPU to order for */
#define xchg(p, value)			__atomic_exchange_n(p, value, __ATOMIC_RELAXED)
#define DEFINE_PER_CPU(type, name)	type(name)
#define this_cpu_read			READ_ONCE
#define __this_cpu_write		WRITE_ONCE
#define in_nmi()			(shim.in_nmi)
#define might_sleep()			shim_require(!shim.irqs_off, "sleeping in atomic context")

#define atomic_t		int
#define atomic_read(p)		(*(p))
#define atomic_inc(p)		(++*(p))
#define atomic_dec(p)		(--*(p))

#define local64_t		struct shim_local
#define wait_queue_head_t	struct shim_queue
#define raw_spinlock_t		struct shim_spinlock

struct shim_local {
	u64 value;
};

#define local64_add(n, local)		((local)->value += (n))

struct task_struct;

struct shim_queue {
	unsigned long wakeups;
};

struct shim_spinlock {
	struct task_struct *owner;
};

/* The sizes are those of x86-64 without lock debugging, which the binding checks. */
struct mutex {
	struct task_struct *owner;
	wait_queue_head_t released;
	long unused[2];
};

struct rw_semaphore {
	long unused[5];
};

bool shim_is_current(const struct task_struct *task);
void shim_assert_held(const struct task_struct *owner, const char *function);
void local_irq_restore(unsigned long flags);
void raw_spin_lock(raw_spinlock_t *lock);
void raw_spin_unlock(raw_spinlock_t *lock);
bool mutex_trylock(struct mutex *mutex);
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

#define __acquires(...)
#define __releases(...)
#define lockdep_assert_held(lock)	shim_assert_held((lock)->owner, __func__)
#define local_irq_save(flags)		((flags) = xchg(&shim.irqs_off, true))
#define raw_spin_lock_init(lock)	memset(lock, 0, sizeof(*(lock)))
#define mutex_init			raw_spin_lock_init
#define mutex_lock_killable(mutex)	(mutex_lock(mutex), 0)

/* Sleep until @queue, which may be NULL, is woken.  Returns false if @deadline has passed. */
bool shim_wait(wait_queue_head_t *queue, u64 deadline);
void schedule_hrtimeout(ktime_t *timeout, int mode);

#define set_current_state(...)
#define init_waitqueue_head		raw_spin_lock_init
#define wake_up(queue)			((queue)->wakeups++)
#define wake_up_all			wake_up

/* No signal is ever sent, so this is 0 only after a timeout. */
#define wait_event_interruptible_hrtimeout(queue, condition, ns) ({	\
	u64 _deadline = shim.now + (ns);				\
	unsigned long _seen;						\
	bool _in_time = true;						\
									\
	while (_seen = (queue).wakeups, !(condition) && _in_time)	\
		if (_seen == (queue).wakeups)				\
			_in_time = shim_wait(&(queue), _deadline);	\
	_in_time;							\
})
#define wait_event_killable_timeout(queue, condition, jiffies) \
	wait_event_interruptible_hrtimeout(queue, condition, (jiffies) * NSEC_PER_JIFFY)

/* The work is done at once.  It can only wake a task, which then waits for its turn. */
struct irq_work {
	void (*fn)(struct irq_work *work);
	bool hard;
};

#define IRQ_WORK_INIT_HARD(function)	((struct irq_work){ .fn = (function), .hard = true })
#define init_irq_work(work, function)	((work)->fn = (function))
#define irq_work_queue(work)		((work)->fn(work))
#define irq_work_sync(work)		((void)(work))

/* One item can be queued at a time.  It runs when the test next sleeps, as part of the test. */
struct work_struct {
	void (*fn)(struct work_struct *work);
};

#define INIT_WORK	init_irq_work

void schedule_work(struct work_struct *work);
void flush_work(struct work_struct *work);

struct task_struct *kthread_create(int (*fn)(void *data), void *data, const char *name, ...);
void wake_up_process(struct task_struct *task);
bool kthread_should_stop(void);
void kthread_stop(struct task_struct *task);

#endif
