// SPDX-License-Identifier: GPL-2.0
/* Time, locks and one kernel thread, which is a coroutine of the test's. */
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sanitizer/asan_interface.h>
#include <ucontext.h>

/**
 * struct task_struct - the test, or the thread
 * @context: where the task goes on
 * @stack: for ASan
 * @stack_size: likewise
 * @queue: what the task sleeps on, or NULL
 * @wakeups: those of @queue when the task went to sleep
 * @deadline: when the task can run regardless
 * @fn: the thread's function, until that returns
 * @data: for @fn
 * @should_stop: kthread_stop() has been called
 */
struct task_struct {
	ucontext_t context;
	const void *stack;
	size_t stack_size;
	wait_queue_head_t *queue;
	unsigned long wakeups;
	u64 deadline;
	int (*fn)(void *data);
	void *data;
	bool should_stop;
};

/* The module takes a time of zero to mean never. */
struct shim shim = { .now = 100 * NSEC_PER_SEC };

static struct task_struct test, *thread, *running = &test;
static wait_queue_head_t thread_exit;
static struct work_struct *queued_work;
static char thread_stack[64 << 10];
static int (*swap_context)(ucontext_t *from, const ucontext_t *to);

bool shim_is_current(const struct task_struct *task)
{
	return task == running;
}

bool shim_in_thread(void)
{
	return running != &test;
}

bool shim_has_thread(void)
{
	return thread;
}

void shim_spend(u64 ns)
{
	shim.now += ns;
	if (shim.on_time && ns)
		shim.on_time(ns);
}

static void switch_to(struct task_struct *next)
{
	struct task_struct *self = running;
	bool exits = self == thread && !self->fn;
	void *fake_stack;

	running = next;
	__sanitizer_start_switch_fiber(exits ? NULL : &fake_stack, next->stack, next->stack_size);
	swap_context(&self->context, &next->context);
	__sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}

static bool was_woken(const struct task_struct *task)
{
	return task->queue && task->queue->wakeups != task->wakeups;
}

static bool can_run(const struct task_struct *task)
{
	return was_woken(task) || shim.now >= task->deadline;
}

static void prepare_to_wait(wait_queue_head_t *queue, u64 deadline)
{
	might_sleep();
	running->queue = queue;
	running->wakeups = queue ? queue->wakeups : 0;
	running->deadline = deadline;
}

void schedule_work(struct work_struct *work)
{
	shim_require(!queued_work || queued_work == work, "a second work item");
	queued_work = work;
}

void flush_work(struct work_struct *work)
{
	might_sleep();
	shim_require(!shim_in_thread(), "the lease thread must not wait for a work item");
	while (queued_work == work)
		xchg(&queued_work, NULL)->fn(work);
}

/* For the test: give the thread a turn, or else move the clock to the next deadline. */
static void schedule_once(u64 deadline)
{
	bool has_cpu = thread && thread->fn && !shim.starved;

	if (queued_work) {
		flush_work(queued_work);
		return;
	}
	if (has_cpu && can_run(thread)) {
		switch_to(thread);
		return;
	}
	if (has_cpu)
		deadline = min(deadline, thread->deadline);
	shim_require(deadline != U64_MAX, "deadlock");
	shim_spend(deadline - shim.now);
}

bool shim_wait(wait_queue_head_t *queue, u64 deadline)
{
	prepare_to_wait(queue, deadline);
	if (shim_in_thread())
		switch_to(&test);
	else
		while (!can_run(&test))
			schedule_once(deadline);
	return shim.now < deadline;
}

void shim_sleep(u64 ns)
{
	u64 deadline = shim.now + ns;

	while (shim_wait(NULL, deadline))
		;
}

void shim_step(u64 deadline)
{
	prepare_to_wait(NULL, shim.now);
	if (shim.now < deadline)
		schedule_once(deadline);
}

void schedule_hrtimeout(ktime_t *timeout, int mode)
{
	shim_wait(NULL, shim.now + *timeout);
}

void local_irq_restore(unsigned long flags)
{
	shim.irqs_off = flags;
	if (!flags && shim_in_thread() && can_run(&test))
		shim_wait(NULL, shim.now);
}

void shim_assert_held(const struct task_struct *owner, const char *function)
{
	shim_require(owner == running, "%s() lacks a lock that it asserts", function);
	shim.assertions++;
	if (shim.on_lock)
		shim.on_lock();
}

void raw_spin_lock(raw_spinlock_t *lock)
{
	shim_require(shim.irqs_off && !lock->owner, "deadlock on a spinlock");
	lock->owner = running;
}

void raw_spin_unlock(raw_spinlock_t *lock)
{
	lockdep_assert_held(lock);
	lock->owner = NULL;
	if (shim.on_unlock)
		shim.on_unlock();
}

bool mutex_trylock(struct mutex *mutex)
{
	if (mutex->owner)
		return false;
	mutex->owner = running;
	return true;
}

void mutex_lock(struct mutex *mutex)
{
	might_sleep();
	shim_require(!shim_in_thread(), "the lease thread must not wait for a mutex of ours");
	while (!mutex_trylock(mutex))
		shim_wait(&mutex->released, U64_MAX);
}

void mutex_unlock(struct mutex *mutex)
{
	lockdep_assert_held(mutex);
	mutex->owner = NULL;
	wake_up(&mutex->released);
}

static void run_thread(void)
{
	__sanitizer_finish_switch_fiber(NULL, &test.stack, &test.stack_size);
	if (!thread->should_stop)
		thread->fn(thread->data);
	thread->fn = NULL;
	wake_up(&thread_exit);
	switch_to(&test);
}

struct task_struct *kthread_create(int (*fn)(void *data), void *data, const char *name, ...)
{
	shim_require(!thread, "a second thread");
	thread = kzalloc(sizeof(*thread), GFP_KERNEL);
	if (!thread)
		return (void *)-ENOMEM;

	/* ASan's wrapper prints a warning, and forgets the bounds of the sleeper's variables. */
	if (!swap_context)
		swap_context = dlsym(dlopen(LIBC_SO, RTLD_LAZY), "swapcontext");

	*thread = (struct task_struct){ .stack = thread_stack, .stack_size = sizeof(thread_stack),
					.deadline = U64_MAX, .fn = fn, .data = data };
	__asan_unpoison_memory_region(thread_stack, sizeof(thread_stack));
	getcontext(&thread->context);
	thread->context.uc_stack.ss_sp = thread_stack;
	thread->context.uc_stack.ss_size = sizeof(thread_stack);
	makecontext(&thread->context, run_thread, 0);
	return thread;
}

void wake_up_process(struct task_struct *task)
{
	task->deadline = shim.now;
}

bool kthread_should_stop(void)
{
	return running->should_stop;
}

void kthread_stop(struct task_struct *task)
{
	task->should_stop = true;
	wake_up_process(task);
	shim_require(shim_wait(&thread_exit, shim.now + 10 * NSEC_PER_SEC), "the thread hangs");
	kfree(task);
	thread = NULL;
}
