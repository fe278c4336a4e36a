# SPDX-License-Identifier: GPL-2.0

obj-m := amdgpu_gl2.o

# From the top down: a file calls only those that come after it.
amdgpu_gl2-y := amdgpu_gl2_main.o
amdgpu_gl2-y += $(addprefix sysfs/, counting.o sampling.o events.o common.o)
amdgpu_gl2-y += amdgpu_gl2_pmu.o
amdgpu_gl2-y += $(addprefix sampling/, pmu.o sampler.o event.o draw.o)
amdgpu_gl2-y += $(addprefix perf/, base.o internals.o)
amdgpu_gl2-y += $(addprefix counters/, counters.o open.o schedule.o poll.o commit.o losses.o \
				       mask_trial.o filter.o watch.o assign.o event.o turn.o \
				       judge.o probe.o handover.o clock_ref.o reselect.o \
				       refresh.o busy.o program.o update.o claim.o process.o \
				       mask.o health.o setup.o read.o read_set.o blocks.o window.o \
				       block.o selects.o control.o enables.o saved_reg.o lost.o \
				       total.o slots.o)
amdgpu_gl2-y += $(addprefix gpu/, gpu.o lease.o owners.o clock.o harvest.o perfmon.o index.o \
				  log.o lock.o)
amdgpu_gl2-y += $(addprefix binding/, probe.o host.o clients.o locks.o power.o clock.o \
				      contention.o hook.o state.o validate.o symbols.o \
				      builtin_btf.o offsets.o btf.o)
amdgpu_gl2-y += $(addprefix hw/, chips.o gfx11.o gfx12.o events.o waves.o topology.o block.o)

ccflags-y := -I$(src) -I$(obj) -include $(src)/compat.h

# $(call gl2-has,HEADER,EXPRESSION,MACRO): define MACRO if the expression compiles.
gl2-has = $(shell echo 'int n = sizeof($(strip $(2)));' | \
	$(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -w \
	-DKBUILD_MODNAME='"test"' -include $(1) -fsyntax-only -x c - 2> /dev/null && echo -D$(3))

ccflags-y += $(call gl2-has,linux/perf_event.h,(struct pmu){}.pmu_cpu_context,HAVE_PMU_CPU_CONTEXT)
ccflags-y += $(call gl2-has,linux/perf_event.h, \
		    (struct perf_sample_data){}.dyn_size,HAVE_SAMPLE_DYN_SIZE)
ccflags-y += $(call gl2-has,linux/hrtimer.h,&hrtimer_setup,HAVE_HRTIMER_SETUP)

clean-files := binding/builtin_btf.gen

# The directory in /lib/modules that holds amdgpu.
AMDGPU_RELEASE ?= $(KERNELRELEASE)

$(obj)/binding/builtin_btf.o: $(obj)/binding/builtin_btf.gen
$(obj)/binding/builtin_btf.gen: FORCE
	$(Q)$(src)/scripts/module/derive-btf.sh $(AMDGPU_RELEASE) $(abspath $(objtree)) $@
